//! Gathering the class path: `--classpath`, the archives in the tree, and the dependencies of the build.

use std::path::{Path, PathBuf};
use std::{env, fs};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::classfile::{Archive, Library};
use crate::diagnostic::{Diagnostic, Result};
use crate::java::survey::Survey;

pub struct Libraries {
    release: u32,
    opened: Vec<Library>,
    paths: Vec<PathBuf>,
    seen: FxHashSet<PathBuf>,
}

/// Whether an archive in the tree is a library, and not the project's own product or a build tool.
pub fn is_library(path: &str, is_outside_output: bool) -> bool {
    let mut names = path.rsplit('/');
    let (name, folder) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
    (name.ends_with(".jar") || name.ends_with(".war") || folder == "lib")
        && name != "gradle-wrapper.jar"
        && (is_outside_output || matches!(folder, "dependency" | "lib"))
}

impl Libraries {
    pub fn new(release: u32) -> Self {
        Self { release, opened: Vec::new(), paths: Vec::new(), seen: FxHashSet::default() }
    }

    /// The entries of `--classpath`, each of which must be there.
    pub fn add_named(&mut self, entries: &[PathBuf], survey: &mut Survey) -> Result<()> {
        let split =
            |entry: &PathBuf| if entry.exists() { vec![entry.clone()] } else { env::split_paths(entry).collect() };
        for entry in entries.iter().flat_map(split).filter(|entry| !entry.as_os_str().is_empty()) {
            let is_wildcard = entry.ends_with("*") || entry.ends_with("*.jar");
            let named = if is_wildcard { entry.with_file_name(".") } else { entry.clone() };
            let path =
                super::canonical(&named).map_err(|error| Diagnostic::io("read the class path entry", &entry, error))?;
            if path.is_dir() {
                if !is_wildcard {
                    self.opened.push(Library::folder(&path));
                    self.paths.push(path.clone());
                }
                self.add_found(jars_in(&path), survey);
            } else if self.seen.insert(path.clone()) {
                let archive = Archive::open(&path, self.release);
                self.keep(
                    path,
                    archive.map_err(|cause| Diagnostic::io("read the class path entry", &entry, cause))?,
                    survey,
                );
            }
        }
        Ok(())
    }

    /// Archives that nobody named, so that a bad one is only skipped.
    pub fn add_found(&mut self, mut paths: Vec<PathBuf>, survey: &mut Survey) {
        paths.retain(|path| self.seen.insert(path.clone()));
        let opened: Vec<_> = paths.par_iter().map(|path| Archive::open(path, self.release)).collect();
        for (path, archive) in paths.into_iter().zip(opened) {
            match archive {
                Ok(archive) => self.keep(path, archive, survey),
                Err(cause) => survey.skip(path.display().to_string(), cause),
            }
        }
    }

    fn keep(&mut self, path: PathBuf, archive: Archive, survey: &mut Survey) {
        let place = self.opened.len();
        self.add_nested(&archive, survey);
        self.opened.insert(place, Library::Archive(archive));
        self.paths.push(path);
    }

    pub fn add_nested(&mut self, archive: &Archive, survey: &mut Survey) {
        for nested in archive.nested(self.release) {
            match nested {
                Ok(nested) => self.opened.push(Library::Archive(nested)),
                Err((name, cause)) => survey.skip(name, cause),
            }
        }
    }

    pub fn finish(self) -> (Vec<Library>, Vec<PathBuf>) {
        (self.opened, self.paths)
    }
}

fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut jars: Vec<PathBuf> =
        entries.filter(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar"))).collect();
    jars.sort();
    jars
}
