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
mod lombok_config;
mod lower;
mod outline;
mod prepare;
mod repair;
mod statements;
mod tree;
mod type_refs;

pub use bodies::*;
pub use flags::Flags;
pub use lombok_config::{LombokConfig, LombokConfigs};
use lower::Unit;
pub use outline::*;
pub use prepare::Problem;

/// Reads the decoded text of the file `stem`.java. Fails only for a file that is past a limit.
pub fn parse(text: &str, stem: &str, lombok: &LombokConfig) -> Result<Unit, Problem> {
    let tree = tree::Tree::parse(text)?;
    Ok(deeper(|| lower::lower(&tree, stem, lombok)))
}
