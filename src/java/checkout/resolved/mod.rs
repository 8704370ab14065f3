//! What a project's own Maven or Gradle says of its modules, kept until a build file changes.
//!
//! An answer is found by the content of the build files, and not by where they are. So it serves every copy of
//! the checkout, such as the earlier revision in `refactor check`.

mod store;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::conventions;
use crate::java::SourceSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BuildTool {
    Maven,
    Gradle,
}

impl BuildTool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Maven => "Maven",
            Self::Gradle => "Gradle",
        }
    }
}

/// A build, as its tool described it.
pub struct Answer {
    pub root: PathBuf,
    /// Sorted by folder.
    pub projects: Vec<Project>,
}

/// A module, as the programs in `jvm/builds` write it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Project {
    pub tool: BuildTool,
    pub folder: PathBuf,
    /// Where its build writes. An entry of a class path that is in there stands for this module.
    pub output: PathBuf,
    pub encoding: Option<String>,
    source_sets: Vec<NamedSet>,
    pub class_path: Vec<PathBuf>,
    build_files: Vec<PathBuf>,
    pub missing: Vec<Missing>,
}

#[derive(Clone, Serialize, Deserialize)]
struct NamedSet {
    name: String,
    folders: Vec<PathBuf>,
}

/// A library that could not be fetched.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Missing {
    pub library: String,
    pub cause: String,
}

impl Project {
    pub fn source_roots(&self) -> impl Iterator<Item = (PathBuf, SourceSet)> {
        let roots = self.source_sets.iter().flat_map(|set| set.folders.iter().map(|root| (root, set.name.as_str())));
        roots.map(|(root, name)| (root.clone(), conventions::declared_set(&[name], root, &self.folder)))
    }

    /// The jars on its class path that are no module's product.
    pub fn libraries<'a>(&'a self, build: &'a Answer) -> impl Iterator<Item = &'a PathBuf> {
        self.class_path.iter().filter(|entry| !build.projects.iter().any(|project| entry.starts_with(&project.output)))
    }

    pub(super) fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let sources = self.source_sets.iter_mut().flat_map(|set| &mut set.folders);
        [&mut self.folder, &mut self.output]
            .into_iter()
            .chain(sources)
            .chain(&mut self.class_path)
            .chain(&mut self.build_files)
    }
}
