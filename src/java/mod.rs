//! From Java sources and class files to facts.

mod inputs;
mod resolve;
mod source;
mod types;

pub use inputs::{Extraction, Inputs, Provenance, SourceFile, SourceSet, Survey};

use crate::diagnostic::Result;
use crate::progress::Progress;

/// The facts are the same at any thread count, with or without the cache.
pub fn extract(_inputs: &Inputs, _progress: &dyn Progress) -> Result<Extraction> {
    Err(crate::diagnostic::Diagnostic::error("no-java", "found no Java"))
}
