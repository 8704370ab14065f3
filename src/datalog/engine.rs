//! The engine's face.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::ast;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::relation::{Kind, Table, Value};
use crate::symbol::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Embedded: parsed and checked when first needed.
    Library,
    /// Written by the user: its names go through the [`Vocabulary`], and goals see its relations.
    User,
    /// Lowered from another language.
    Generated,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub timeout: Option<Duration>,
    /// In bytes.
    pub max_memory: Option<usize>,
}

/// What a text constant stands for.
pub enum Naming {
    AsTyped,
    Stored(String),
    /// The engine adds the place to both.
    Warning(Diagnostic),
    Error(Diagnostic),
}

/// The inserted facts.
#[derive(Clone, Copy)]
pub struct FactView<'a>(&'a Engine);

impl<'a> FactView<'a> {
    /// The rows, in no order; none if the relation was never inserted.
    pub fn rows(self, _relation: &str) -> impl Iterator<Item = &'a [Value]> + use<'a> {
        std::iter::empty()
    }

    /// The rows that hold `value` in `column`, through an index that is kept.
    pub fn rows_with(self, _relation: &str, _column: usize, _value: Value) -> Vec<Vec<Value>> {
        Vec::new()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

/// What the engine's owner knows about the values in the facts.
pub trait Vocabulary: Send + Sync {
    /// The stored name that a user means by `typed` in a column of the type `type_name`.
    fn resolve(&self, facts: FactView<'_>, type_name: &str, typed: &str) -> Naming;
    /// The source line behind a row of a relation, a derived one too.
    fn locate(&self, facts: FactView<'_>, relation: &RelationInfo, row: &[Value]) -> Option<Place>;
    /// How a symbol of the type `type_name` reads in a sentence.
    fn shorten(&self, type_name: &str, symbol: Symbol) -> String;
}

#[derive(Clone, Debug)]
pub struct RelationInfo {
    pub name: String,
    /// `None` for facts.
    pub module: Option<String>,
    pub columns: Vec<ColumnInfo>,
    pub doc: ast::Doc,
    /// Whether a goal can name it without its module.
    pub is_visible: bool,
}

#[derive(Clone, Debug)]
pub struct ColumnInfo {
    pub name: String,
    pub kind: Kind,
    pub type_name: String,
}

/// A checked goal.
pub struct Goal {
    pub source: Arc<Source>,
    pub span: Span,
    /// One for each variable, in the order of the text.
    pub columns: Vec<ColumnInfo>,
}

pub enum Input {
    Goal,
    Rules,
}

#[derive(Default)]
pub struct Engine {
    cancelled: Arc<AtomicBool>,
}

fn pending<T>() -> Result<T> {
    Err(Diagnostic::error("unbuilt", "the engine is not built yet"))
}

impl Engine {
    pub fn new() -> Self {
        Self::default()
    }
    pub fn set_limits(&mut self, _: Limits) {}
    pub fn set_vocabulary(&mut self, _: Arc<dyn Vocabulary>) {}
    /// Setting it stops the running evaluation with the code `cancelled`, which clears it.
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        Vec::new()
    }
    pub fn declare(&mut self, source: &Arc<Source>) -> Result<()> {
        super::parse(source).map(drop)
    }
    pub fn insert(&mut self, _name: &str, _: Table) -> Result<()> {
        Ok(())
    }
    /// Drops the rows of a fact relation; reading it is then the error `missing-facts`, with this help.
    pub fn set_missing(&mut self, _name: &str, _help: &str) {}
    pub fn has_facts(&self, _name: &str) -> bool {
        false
    }
    pub fn facts(&self) -> FactView<'_> {
        FactView(self)
    }
    pub fn add_module(&mut self, _name: &str, _: Arc<Source>, _: Origin) -> Result<()> {
        Ok(())
    }
    pub fn remove_module(&mut self, _name: &str) {}
    /// Lets goals name the module's public relations. Those of users' modules they always can.
    pub fn expose(&mut self, _module: &str) {}
    /// Checks a module now, and not when it is first needed.
    pub fn check(&mut self, _module: &str) -> Result<()> {
        Ok(())
    }
    pub fn module(&self, _name: &str) -> Result<&ast::Module> {
        pending()
    }
    pub fn modules(&self) -> impl Iterator<Item = (&str, Origin)> {
        std::iter::empty()
    }
    /// Every fact relation and every relation of every module.
    pub fn relations(&mut self) -> Result<Vec<RelationInfo>> {
        pending()
    }
    /// The relation that `name` means in `module`.
    pub fn describe(&mut self, _module: &str, _name: &str) -> Result<RelationInfo> {
        pending()
    }
    /// Whether `module` defines a relation of this name.
    pub fn defines(&self, _module: &str, _name: &str) -> bool {
        false
    }
    /// The distinct rows, in no order, of the relation that `name` means in `module`.
    pub fn relation(&mut self, _module: &str, _name: &str) -> Result<Table> {
        pending()
    }
    /// The ways in which the body of a clause, given by its place in [`ast::Module::clauses`], holds.
    pub fn solutions(&mut self, _module: &str, _clause: usize) -> Result<Table> {
        pending()
    }
    /// Tells rules from a goal at the prompt. The error `unfinished` asks for another line.
    pub fn classify(&self, _: &Arc<Source>) -> Result<Input> {
        pending()
    }
    pub fn goal(&mut self, source: &Arc<Source>) -> Result<Goal> {
        super::syntax::parse_goal(source).and_then(|_| pending())
    }
    /// A goal that sees what `module` sees, its constants taken as they are.
    pub fn goal_in(&mut self, _module: &str, _: &Arc<Source>) -> Result<Goal> {
        pending()
    }
    /// The `?-` goals of a module.
    pub fn goals(&mut self, _module: &str) -> Result<Vec<Goal>> {
        pending()
    }
    /// The distinct answers, in no order.
    pub fn query(&mut self, _: &Goal) -> Result<Table> {
        pending()
    }
    /// The fact relations that a goal reads.
    pub fn needs(&mut self, _: &Goal) -> Result<Vec<String>> {
        pending()
    }
    pub fn relation_needs(&mut self, _module: &str, _name: &str) -> Result<Vec<String>> {
        pending()
    }
}
