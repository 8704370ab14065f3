//! The files of an analysed program that compiling and running it take.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashSet;

use crate::diagnostic::Result;
use crate::java::SourceFile;
use crate::symbol::Symbol;

#[derive(Clone, Debug)]
pub struct JavaFile {
    /// What the facts call it.
    pub name: String,
    pub path: PathBuf,
    pub text: String,
}

impl JavaFile {
    /// Without any `module-info.java`, as they are compiled onto one class path.
    pub fn read_all<'s>(sources: impl Iterator<Item = &'s SourceFile>) -> Result<Vec<Self>> {
        let read = |it: &SourceFile| Ok(Self { name: it.file.to_string(), path: it.path.clone(), text: it.text()? });
        sources.filter(|source| !source.path.ends_with("module-info.java")).map(read).collect()
    }

    fn package(&self) -> &str {
        static PACKAGE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?m)^\s*package\s+([\w.]+)\s*;").expect("it is well formed"));
        PACKAGE.captures(&self.text).and_then(|found| found.get(1)).map_or("", |name| name.as_str())
    }

    pub fn stem(&self) -> &str {
        self.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// The class that it is named after.
    pub fn class(&self) -> Symbol {
        Symbol::intern(format!("{}.{}", self.package(), self.stem()).trim_start_matches('.'))
    }

    /// All that may be a name in it.
    pub fn words(&self) -> FxHashSet<&str> {
        self.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect()
    }

    fn root(&self) -> Option<&Path> {
        let package: PathBuf = self.package().split('.').collect();
        self.path.parent().filter(|folder| folder.ends_with(&package))?.ancestors().nth(package.components().count())
    }
}

/// The folders whose files a build would copy beside the classes: each root of the sources, and the `resources` beside it.
pub fn resource_folders(files: &[JavaFile]) -> Vec<PathBuf> {
    let roots: Vec<_> = files.iter().filter_map(JavaFile::root).unique().collect();
    let resources = roots.iter().filter(|root| root.ends_with("java")).map(|root| root.with_file_name("resources"));
    resources.chain(roots.iter().map(PathBuf::from)).filter(|folder| folder.is_dir()).collect()
}
