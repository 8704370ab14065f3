//! Running Java programs with rewritten bytecode. Classes are rewritten here; `jvm/` holds what runs in the JVM.

pub mod bytecode;
mod hierarchy;
mod probes;
mod recording;
mod selection;
mod serve;
mod support;
pub mod wire;

use std::path::{Path, PathBuf};

pub use hierarchy::{Hierarchy, method_name};
pub use probes::Rewriter;
pub use recording::{Recording, argument_file};
pub use selection::{Selection, covers};
pub use serve::serve;
pub use support::{Support, option, require_jdk, scratch_folder};

/// The cache folder, or `scratch` if there is none or it is not to be used.
pub fn cache_or(scratch: &Path, no_cache: bool) -> PathBuf {
    let usable = |cache: PathBuf| std::fs::create_dir_all(&cache).and_then(|()| std::path::absolute(cache)).ok();
    crate::files::cache_folder().filter(|_| !no_cache).and_then(usable).unwrap_or_else(|| scratch.to_owned())
}
