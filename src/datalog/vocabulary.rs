//! What the engine tells its owner about relations, and asks it about values.

use super::ast::Doc;
use super::catalog::Catalog;
use super::eval::Store;
use super::store::Relation;
use crate::diagnostic::Diagnostic;
use crate::relation::{Column, Kind, Value};
use crate::symbol::Symbol;

#[derive(Clone, Debug)]
pub struct RelationInfo {
    pub name: String,
    /// `None` for facts.
    pub module: Option<String>,
    pub columns: Vec<ColumnInfo>,
    pub doc: Doc,
    /// Whether a goal can name it without its module.
    pub is_visible: bool,
}

#[derive(Clone, Debug)]
pub struct ColumnInfo {
    pub name: String,
    pub kind: Kind,
    pub type_name: String,
}

pub(super) fn table_columns(columns: &[ColumnInfo]) -> Vec<Column> {
    columns.iter().map(|column| Column::new(&column.name, column.kind)).collect()
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

impl Place {
    /// From the cells of a row.
    pub fn new(file: Symbol, line: i32) -> Self {
        Self { file: file.to_string(), line: line.max(0) as u32 }
    }
}

impl std::fmt::Display for Place {
    /// A line of 0 is not known.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.line == 0 { f.write_str(&self.file) } else { write!(f, "{}:{}", self.file, self.line) }
    }
}

/// Where a user wrote a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    /// For the facts at hand.
    InGoalOrAtPrompt,
    /// Perhaps for other facts too.
    InRuleFile,
}

/// What a text constant stands for.
pub enum Naming {
    AsTyped,
    Stored(String),
    /// The engine adds the place to both.
    Warning(Diagnostic),
    Error(Diagnostic),
}

/// What the engine's owner knows about the values in the facts.
pub trait Vocabulary: Send + Sync {
    /// The stored name that a user means by `typed` in a column of the type `type_name`.
    fn resolve(&self, facts: FactView<'_>, type_name: &str, typed: &str, written: Written) -> Naming;
    /// The source line behind a row of a relation, a derived one too. For a row that is missing, `relation` has
    /// no name, and only those columns whose values are known.
    fn locate(&self, facts: FactView<'_>, relation: &RelationInfo, row: &[Value]) -> Option<Place>;
    /// How a symbol of the type `type_name` reads in a sentence.
    fn shorten(&self, type_name: &str, symbol: Symbol) -> String;
    /// How a number of the type `type_name` reads in a sentence, if not as its digits.
    fn phrase(&self, _facts: FactView<'_>, _type_name: &str, _number: Value) -> Option<String> {
        None
    }
}

/// The inserted facts. A relation that was never inserted has no rows.
#[derive(Clone, Copy)]
pub struct FactView<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) store: &'a Store,
}

impl<'a> FactView<'a> {
    fn relation(self, name: &str) -> Option<&'a Relation> {
        self.store.relations.get(&self.catalog.fact(name)?)
    }

    /// The rows as they were inserted, repeats included.
    pub fn rows(self, relation: &str) -> impl Iterator<Item = &'a [Value]> + use<'a> {
        self.relation(relation).into_iter().flat_map(Relation::listed_rows)
    }

    /// The distinct rows that hold `value` in `column`, through an index that is kept.
    pub fn rows_with(self, relation: &str, column: usize, value: Value) -> Vec<Vec<Value>> {
        self.relation(relation).map(|relation| relation.rows_with(&[(column, value)])).unwrap_or_default()
    }
}
