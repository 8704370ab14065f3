//! Codecharts (LePUS3): designs stated as formulas over classes and methods.
//!
//! A chart lowers to Datalog, which alone says what its relations and superimpositions mean. Rust adds
//! only what is no query: matching, and the search for sets.

mod assignment;
mod chart;
mod checker;
mod detect;
mod edit;
pub mod layout;
mod library;
mod lower;
mod matching;
mod recover;
mod relations;
mod structure;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
mod verify;

pub use assignment::{Assignment, Value};
pub use chart::{Chart, Claim, Predicate, Term, Variable};
pub use checker::DOMAINS;
pub use detect::{Detection, detect};
pub use edit::{Edit, edit};
pub use library::{EXTENSION, built_in, built_in_named, open};
pub use lower::lower;
pub use recover::{pinned, recover_instance, recover_package};
pub use relations::RELATIONS;
pub use syntax::declared_variables;
pub use verify::{Finding, FindingKind, Judgement, Verdict, lower_with_matchings, verify};
