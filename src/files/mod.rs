//! Finding, reading and writing files.

mod text;
mod unsaved;
mod write;
pub mod xml;

use std::path::{Path, PathBuf};

pub use text::{Encoding, TextStream, decode, decode_data, decode_owned_data, encoding_named, read_source, read_text};
pub use unsaved::Unsaved;
pub use write::{
    Drafts, check_not_input, check_output, check_output_of_kind, check_writable, replace_rule_file, rewrite_source,
    write_atomically, write_generated, write_output, write_text,
};

use crate::diagnostic::{Diagnostic, Result};

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The file `path` itself, or the files below the folder that have the extension, sorted; there must be one.
pub fn with_extension(path: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    let mut walk = ignore::WalkBuilder::new(path);
    for entry in walk.standard_filters(false).hidden(true).follow_links(true).sort_by_file_path(Path::cmp).build() {
        let file = entry.map_err(|error| Diagnostic::io("read", path, error))?.into_path();
        if has_extension(&file, extension) && !file.is_dir() {
            found.push(file);
        }
    }
    if found.is_empty() {
        return Err(Diagnostic::error("no-files", format!("{} holds no `.{extension}` file", path.display())));
    }
    Ok(found)
}

/// Every file below a folder that can be listed, hidden ones too, sorted.
pub fn below(folder: &Path) -> Vec<PathBuf> {
    let mut walk = ignore::WalkBuilder::new(folder);
    let entries = walk.standard_filters(false).sort_by_file_path(Path::cmp).build().flatten();
    entries.map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// Where caches live: `ROLECALL_CACHE`, else the user's cache folder.
pub fn cache_folder() -> Option<PathBuf> {
    std::env::var_os("ROLECALL_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("rolecall")))
}

/// Fails unless the project's file at `path` holds `text`; with `ROLECALL_BLESS` set, writes it instead.
#[cfg(test)]
pub fn assert_generated(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::fs::read_to_string(&file).ok().as_deref() != Some(text) {
        assert!(
            std::env::var_os("ROLECALL_BLESS").is_some(),
            "{path} is out of date: ROLECALL_BLESS=1 cargo test generated"
        );
        std::fs::write(&file, text).unwrap();
    }
}
