//! A version of the sources that is named by a folder or by a Git revision.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::diagnostic::{Diagnostic, Result};
use crate::java::git;

/// How an index marks a submodule.
const SUBMODULE_MODE: &str = "160000 ";

/// The folder `name`; else the current folder as it is in that revision, copied into `scratch`.
pub fn folder_of(name: &Path, scratch: &Path) -> Result<PathBuf> {
    if name.exists() {
        return Ok(name.to_owned());
    }
    fs::create_dir_all(scratch).map_err(|error| Diagnostic::io("create", scratch, error))?;
    let folder = copy(&name.to_string_lossy(), scratch).map_err(|cause| {
        Diagnostic::error("no-version", format!("{} is neither a folder nor a Git revision", name.display()))
            .help(cause)
    })?;
    if folder.is_dir() {
        return Ok(folder);
    }
    Err(Diagnostic::error("no-version", format!("the revision {} does not have the current folder", name.display())))
}

/// Copies the whole revision, as a module's build needs the files around it.
fn copy(name: &str, scratch: &Path) -> Result<PathBuf, String> {
    let (here, tree, index) = (Path::new("."), scratch.join("tree"), scratch.join("index"));
    let revision = output(git(here).args(["rev-parse", "--verify", "--end-of-options", name]))?;
    let is_subtree = output(git(here).args(["cat-file", "-t", &revision]))? == "tree";
    let below = if is_subtree { String::new() } else { output(git(here).args(["rev-parse", "--show-prefix"]))? };
    let top = output(git(here).args(["rev-parse", "--show-toplevel"]))?;
    check_out(Path::new(&top), &revision, &tree, &index)?;
    // The copy is a repository that tracks all its files, so that `.gitignore` drops none of them.
    output(git(scratch).args(["init", "--quiet", "--template=", "tree"]))?;
    output(git(&tree).args(["add", "--force", "--intent-to-add", "--all"]))?;
    Ok(tree.join(below))
}

/// With an index of our own, the user's index and working tree are left alone.
fn check_out(repository: &Path, revision: &str, tree: &Path, index: &Path) -> Result<(), String> {
    let run = |arguments: &[&str]| output(git(repository).env("GIT_INDEX_FILE", index).args(arguments));
    run(&["read-tree", "--no-sparse-checkout", revision])?;
    run(&["checkout-index", "--all", &format!("--prefix={}/", tree.display())])?;
    let entries = run(&["ls-files", "--stage", "-z"])?;
    for entry in entries.split('\0').filter_map(|entry| entry.strip_prefix(SUBMODULE_MODE)) {
        // One that is not checked out is empty in the working tree too.
        if let Some((commit, path)) = entry.split_once(" 0\t")
            && repository.join(path).join(".git").exists()
        {
            check_out(&repository.join(path), commit, &tree.join(path), index)
                .map_err(|cause| format!("in the submodule {path}: {cause}"))?;
        }
    }
    Ok(())
}

fn output(git: &mut Command) -> Result<String, String> {
    let output = git.output().map_err(|error| format!("cannot run git: {error}"))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
