//! A version of the sources that is named by a folder or by a Git revision.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::diagnostic::{Diagnostic, Result};

/// The folder `name`; else the current folder as it is in that revision, copied into `scratch`.
pub fn folder_of(name: &Path, scratch: &Path) -> Result<PathBuf> {
    if name.exists() {
        return Ok(name.to_owned());
    }
    let unknown = |cause: String| {
        Diagnostic::error("no-version", format!("{} is neither a folder nor a Git revision", name.display()))
            .help(cause)
    };
    std::fs::create_dir_all(scratch).map_err(|error| Diagnostic::io("create", scratch, error))?;
    // With an index of our own, the user's index and working tree are left alone.
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        let output = git.args(arguments).env("GIT_INDEX_FILE", scratch.join("index")).stdin(Stdio::null()).output();
        let output = output.map_err(|error| unknown(format!("cannot run git: {error}")))?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(unknown(text(&output.stderr))) }
    };
    let revision = git(&["rev-parse", "--verify", "--end-of-options", &name.to_string_lossy()])?;
    let is_subtree = git(&["cat-file", "-t", &revision])? == "tree";
    let below = if is_subtree { String::new() } else { git(&["rev-parse", "--show-prefix"])? };
    let (top, tree) = (git(&["rev-parse", "--show-toplevel"])?, scratch.join("tree"));
    git(&["-C", &top, "read-tree", "--no-sparse-checkout", &format!("{revision}:{below}")])?;
    git(&["-C", &top, "checkout-index", "--all", &format!("--prefix={}/", tree.display())])?;
    Ok(tree)
}
