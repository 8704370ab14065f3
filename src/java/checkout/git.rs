//! What Git ignores, and what it tracks all the same.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::conventions::text_of;

/// Git, for the repository that `folder` is in.
pub fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // A hook is given these for its own repository, which need not be this one.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    // The monitor is a program that the repository's configuration names.
    git.current_dir(folder).stdin(Stdio::null()).args(["-c", "core.fsmonitor=false"]);
    git
}

/// The source files below `folder` that Git tracks, in submodules too. None where Git cannot tell.
pub fn tracked_sources(folder: &Path) -> Vec<PathBuf> {
    let sources = ["*.java", "*.kt", "*.scala", "*.groovy"];
    let output = git(folder).args(["ls-files", "-z", "--recurse-submodules", "--"]).args(sources).output();
    let listing = output.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&listing).split_terminator('\0').map(|file| folder.join(file)).collect()
}

pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

pub fn is_ignored(ignores: &[Gitignore], path: &Path, is_folder: bool) -> bool {
    let mut verdicts = ignores.iter().rev().map(|ignore| ignore.matched(path, is_folder));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

pub fn ignores_in(folder: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for file in [folder.join(".git").join("info").join("exclude"), folder.join(".gitignore")] {
        for line in text_of(&file).unwrap_or_default().lines() {
            // Git passes over a pattern that it cannot read, too.
            builder.add_line(None, line).ok();
        }
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The rules between `root` and the top of its repository. Who names an ignored folder wants it read.
pub fn ignores_above(root: &Path) -> Vec<Gitignore> {
    let Some(top) = root.ancestors().position(is_repository) else { return Vec::new() };
    let folders: Vec<&Path> = root.ancestors().take(top + 1).collect();
    let mut ignores = Vec::new();
    for pair in folders.windows(2).rev() {
        ignores.push(ignores_in(pair[1]));
        if is_ignored(&ignores, pair[0], true) {
            return Vec::new();
        }
    }
    ignores
}
