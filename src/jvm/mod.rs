//! Running Java programs with rewritten bytecode. Classes are rewritten here; `jvm/` holds what runs in the JVM.

mod hierarchy;
mod origins;
mod probes;
mod recording;
pub mod rewrite;
mod selection;
mod serve;
mod signals;
mod support;
pub mod wire;

use std::path::{Path, PathBuf};

pub use hierarchy::{Hierarchy, method_name};
pub use probes::Rewriter;
pub use recording::{Recording, argument_file};
pub use selection::{Selection, covers};
pub use serve::serve;
pub use support::{Support, class_entry, classes_in, option, require_jdk, scratch_folder};

/// The cache folder, or `scratch` if there is none, it cannot be written to, or it is not to be used.
pub fn cache_or(scratch: &Path, no_cache: bool) -> PathBuf {
    let usable = |cache: PathBuf| {
        let own = cache.join("jvm");
        std::fs::create_dir_all(&own)
            .and_then(|()| tempfile::tempfile_in(&own))
            .and_then(|_| std::path::absolute(cache))
            .ok()
    };
    crate::files::cache_folder().filter(|_| !no_cache).and_then(usable).unwrap_or_else(|| scratch.to_owned())
}
