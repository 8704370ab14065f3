//! The files of an analysed program that compiling and running it take.

use std::path::PathBuf;

use crate::classfile::package_of;
use crate::diagnostic::Result;
use crate::facts::names::without_module;
use crate::facts::{Facts, rows};
use crate::java::{Provenance, SourceFile};
use crate::order::Ordered;

#[derive(Clone, Debug)]
pub struct JavaFile {
    /// Its path, with `/`.
    pub name: String,
    pub text: String,
}

impl JavaFile {
    /// Without any `module-info.java`, as they are compiled onto one class path.
    pub fn read_all<'s>(sources: impl Iterator<Item = &'s SourceFile>) -> Result<Vec<Self>> {
        let read = |source: &SourceFile| Ok(Self { name: source.file.to_string(), text: source.text()? });
        sources.filter(|source| !source.path.ends_with("module-info.java")).map(read).collect()
    }
}

/// The libraries, and then the folders whose files a build would copy beside the classes: each root of the sources,
/// and the `resources` beside it.
pub fn runtime_path(facts: &Facts, provenance: &Provenance) -> Vec<PathBuf> {
    let classes: rustc_hash::FxHashSet<_> = facts.rows::<rows::Class>().map(|row| row.class).collect();
    let root_of = |row: rows::Location| {
        let (file, class) = (provenance.path_of(row.file.as_str())?, without_module(row.entity.as_str()));
        let package: PathBuf = package_of(&class).split('.').collect();
        let folder = file.parent().filter(|folder| folder.ends_with(&package))?;
        folder.ancestors().nth(package.components().count())
    };
    let roots =
        facts.rows::<rows::Location>().filter(|row| classes.contains(&row.entity)).filter_map(root_of).distinct();
    let resources = roots.iter().filter(|root| root.ends_with("java")).map(|root| root.with_file_name("resources"));
    let folders = resources.chain(roots.iter().map(PathBuf::from)).filter(|folder| folder.is_dir());
    provenance.classpath.iter().cloned().chain(folders).collect()
}
