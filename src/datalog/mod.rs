//! The Datalog engine. It knows no Java.
//!
//! Text goes through `syntax` to [`ast`], through `check` to flat rules in the `catalog`, and through `plan` to
//! steps that `eval` runs over the `store`.

pub mod ast;
mod catalog;
mod check;
mod conjunctions;
mod constants;
mod engine;
mod eval;
pub mod explain;
mod functions;
mod goal;
mod graph;
mod info;
mod plan;
mod rule;
pub mod souffle;
mod store;
mod syntax;
mod template;
#[cfg(test)]
mod tests;
mod types;
mod vocabulary;

pub use catalog::{Origin, PROMPT};
pub use conjunctions::{Argument, Conjunction, FactAtom};
pub use constants::{Constant, ValueSource};
pub use engine::Engine;
pub use eval::{Guard, profile};
pub use goal::{Goal, Input};
pub use info::{ColumnInfo, Place, RelationInfo};
pub use syntax::{Cursor, DIRECTIVES, LANGUAGE, Preprocessor, parse, parse_recovering};
pub use vocabulary::{FactView, Naming, Vocabulary, Written};
