//! From Java text to a compact, owned form. No syntax tree outlives [`parse`].

mod annotations;
mod bodies;
mod completion;
mod declarations;
mod expressions;
mod flags;
mod implicit;
mod literals;
mod lombok;
mod lower;
mod outline;
mod prepare;
mod repair;
mod statements;
mod tree;
mod type_refs;

use serde::{Deserialize, Serialize};

pub use bodies::*;
pub use completion::Completion;
pub use flags::Flags;
pub use lombok::{LombokConfig, LombokConfigs};
pub use outline::*;

/// One file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Unit {
    pub outline: Outline,
    pub bodies: Bodies,
    /// Syntax errors. The rest of the file was read.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub line: u32,
    pub message: String,
}

/// Reads the decoded text of the file `stem`.java. Fails only for a file that is past a limit.
pub fn parse(text: &str, stem: &str, lombok: &LombokConfig) -> Result<Unit, Problem> {
    let tree = tree::Tree::parse(text)?;
    Ok(deeper(|| lower::lower(&tree, stem, lombok)))
}

/// Runs a step of a recursion over statements or expressions, on a new stack if this one is nearly used up.
pub fn deeper<R>(step: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(512 << 10, 8 << 20, step)
}
