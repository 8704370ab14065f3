//! Answers in the user's cache folder. Each is named by two hashes: of the build's top files, and of all its files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::{Answer, Project};
use crate::diagnostic::{Diagnostic, Result};
use crate::java::checkout::conventions::{OUTPUT_FOLDERS, name_of};
use crate::java::checkout::{gradle, maven};
use crate::{cache, files};

const ENDINGS: [&str; 5] = [".gradle", ".gradle.kts", ".lockfile", "gradle.properties", maven::FILE];
/// Beside the top build file; all in them configures the build.
const SETTINGS_FOLDERS: [&str; 2] = [".mvn", "gradle"];

fn folder() -> Option<PathBuf> {
    Some(files::cache_folder()?.join("builds"))
}

impl Answer {
    /// The latest answer for the build whose top is `root`, if its files are as they were then.
    pub(in crate::java::checkout) fn stored_for(root: &Path) -> Option<Self> {
        let stored = fs::read_dir(folder()?).ok()?;
        let top = hash(root, build_files_in(root).collect());
        let mut candidates: Vec<_> = stored.flatten().filter(|it| name_of(&it.path()).starts_with(&top)).collect();
        candidates.sort_by_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok());
        candidates.iter().rev().find_map(|entry| {
            let mut projects: Vec<Project> = serde_json::from_slice(&cache::read(&entry.path())?).ok()?;
            projects.iter_mut().flat_map(Project::paths).for_each(|path| *path = from(root, path));
            Some(Self { root: root.to_owned(), projects }).filter(|answer| *answer.file_name() == entry.file_name())
        })
    }

    pub(in crate::java::checkout) fn store(&self) -> Result<()> {
        let no_folder = || Diagnostic::error("no-cache", "there is no cache folder").help("set ROLECALL_CACHE to one");
        let mut projects = self.projects.clone();
        for path in projects.iter_mut().flat_map(Project::paths) {
            *path = path.strip_prefix(&self.root).unwrap_or(path).to_owned();
        }
        let path = folder().ok_or_else(no_folder)?.join(self.file_name());
        cache::write(&path, |out| Ok(serde_json::to_writer(out, &projects)?))
    }

    fn file_name(&self) -> String {
        let root = &self.root;
        let of_projects = self.projects.iter().flat_map(|it| build_files_in(&it.folder).chain(it.build_files.clone()));
        let shared = SETTINGS_FOLDERS.map(|name| root.join(name)).into_iter();
        let shared: Vec<PathBuf> = shared.chain(gradle::Build::of(root).logic()).collect();
        let all = of_projects.chain(shared.iter().flat_map(|folder| files_below(folder))).collect();
        format!("{}-{}.json", hash(root, build_files_in(root).collect()), hash(root, all))
    }
}

/// Without the `/` at the end that joining an empty path leaves.
fn from(root: &Path, path: &Path) -> PathBuf {
    root.join(path).components().collect()
}

fn build_files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| ENDINGS.iter().any(|ending| name_of(path).ends_with(ending)) && path.is_file())
}

/// Less what a run of the build leaves there.
fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_written = |path: &Path| {
        files::has_extension(path, "jar")
            || OUTPUT_FOLDERS.contains(&&*name_of(path)) && !path.ancestors().any(|it| it.ends_with("src/main"))
    };
    let mut walk = ignore::WalkBuilder::new(folder);
    let walk = walk.standard_filters(false).hidden(true).filter_entry(move |entry| !is_written(entry.path())).build();
    walk.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file())
}

fn hash(root: &Path, files: BTreeSet<PathBuf>) -> String {
    let mut hasher = Xxh3::new();
    for file in files {
        let content = fs::read(&file).unwrap_or_default();
        hasher.update(file.strip_prefix(root).unwrap_or(&file).as_os_str().as_encoded_bytes());
        hasher.update(&(content.len() as u64).to_le_bytes());
        hasher.update(&content);
    }
    format!("{:016x}", hasher.digest())
}
