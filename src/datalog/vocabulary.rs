//! What the engine asks its owner about values.

use super::catalog::Catalog;
use super::info::{Place, RelationInfo};
use super::store::{Relation, Store};
use crate::diagnostic::Diagnostic;
use crate::relation::Value;
use crate::symbol::Symbol;

/// Where a user wrote a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Written {
    /// For the facts at hand.
    InGoalOrAtPrompt,
    /// Perhaps for other facts too.
    InRuleFile,
}

/// What a text constant stands for.
#[derive(Clone)]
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
        self.relation(relation).into_iter().flat_map(|relation| relation.cells().chunks_exact(relation.arity))
    }

    /// The distinct rows that hold `value` in `column`, through an index that is kept.
    pub fn rows_with(self, relation: &str, column: usize, value: Value) -> Vec<Vec<Value>> {
        self.relation(relation).map(|relation| relation.rows_with(&[(column, value)])).unwrap_or_default()
    }
}
