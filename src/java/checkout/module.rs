//! A part of a checkout that is compiled together.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::gradle::Script;
use super::maven::Pom;
use super::repository::Coordinates;
use super::resolved::Project;

#[derive(Clone, Default)]
pub struct Module {
    /// For an archive, its path.
    pub folder: PathBuf,
    /// What says that it is a module: `Maven`, `Gradle`, `Ant`, `module-info`; or `folder` and `archive`.
    pub build: &'static str,
    pub pom: Option<Arc<Pom>>,
    pub script: Script,
    /// What its build tool said, if `resolve` has asked it.
    pub resolved: Option<Arc<Project>>,
    pub declared_encoding: Option<String>,
    /// For a source folder with other versions of a module's classes, such as an Android flavour: what to call it.
    pub variant: Option<String>,
    pub dependencies: Vec<usize>,
    /// The libraries that its build or its archive gives it, in the order in which they shadow each other.
    pub jars: Vec<PathBuf>,
    /// As in [`crate::java::BuildModule`].
    pub processors: Vec<PathBuf>,
    pub test_engine: Vec<PathBuf>,
}

impl Module {
    pub fn is(&self, id: &Coordinates) -> bool {
        self.pom.as_ref().is_some_and(|pom| pom.id.group == id.group && pom.id.artifact == id.artifact)
    }

    /// Whether a build says what it holds and what it depends on.
    pub fn is_of_build(&self) -> bool {
        !matches!(self.build, "folder" | "archive")
    }

    /// Whether `resolve` could tell more of it.
    pub fn is_unresolved(&self) -> bool {
        matches!(self.build, "Maven" | "Gradle") && self.resolved.is_none()
    }

    /// A module for its source folder `root`, which has other versions of its classes. `own` is its own place.
    pub fn variant(&self, own: usize, root: &Path) -> Self {
        let parts = root.strip_prefix(&self.folder).unwrap_or(root).iter().map(|part| part.to_string_lossy());
        let telling = parts.filter(|part| !matches!(&**part, "/" | "src" | "main" | "java"));
        let name = [self.name().into()].into_iter().chain(telling).collect::<Vec<_>>().join("/");
        let dependencies = [own].into_iter().chain(self.dependencies.iter().copied()).collect();
        Self { folder: root.to_owned(), variant: Some(name), dependencies, ..self.clone() }
    }

    fn folder_name(&self) -> String {
        let name = if self.build == "archive" { self.folder.file_stem() } else { self.folder.file_name() };
        name.map_or("root".to_owned(), |name| name.to_string_lossy().into_owned())
    }

    pub fn name(&self) -> String {
        let artifact = self.pom.as_ref().map(|pom| pom.id.artifact.clone()).filter(|name| !name.is_empty());
        self.variant.clone().or(artifact).unwrap_or_else(|| self.folder_name())
    }

    /// The label of the encoding that its build declares for its sources.
    pub fn encoding(&self) -> Option<String> {
        self.resolved.as_ref().and_then(|project| project.encoding.clone()).or_else(|| self.declared_encoding.clone())
    }
}
