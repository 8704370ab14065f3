//! The module and the source set that a file's place gives it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::gradle::{self, Script};
use super::maven::{Pom, Poms};
use super::repository::{Coordinates, Repository};
use super::walk::{GRADLE_FILES, MAVEN_FILE};
use crate::java::SourceSet;

#[derive(Default)]
pub struct Module {
    /// For an archive, its path.
    pub folder: PathBuf,
    /// What says that it is a module: `Maven`, `Gradle`, `module-info`; or `folder` and `archive`.
    pub build: &'static str,
    pub pom: Option<Arc<Pom>>,
    pub script: Script,
    pub dependencies: Vec<usize>,
    /// The libraries that its build or its archive gives it, in the order in which they shadow each other.
    pub jars: Vec<PathBuf>,
}

impl Module {
    pub fn is(&self, id: &Coordinates) -> bool {
        self.pom.as_ref().is_some_and(|pom| pom.id.group == id.group && pom.id.artifact == id.artifact)
    }

    /// Whether a build says what it holds and what it depends on.
    pub fn is_of_build(&self) -> bool {
        !matches!(self.build, "folder" | "archive")
    }

    pub fn folder_name(&self) -> String {
        let name = if self.build == "archive" { self.folder.file_stem() } else { self.folder.file_name() };
        name.map_or("root".to_owned(), |name| name.to_string_lossy().into_owned())
    }

    pub fn name(&self) -> String {
        let artifact = self.pom.as_ref().map(|pom| pom.id.artifact.clone()).filter(|name| !name.is_empty());
        artifact.unwrap_or_else(|| self.folder_name())
    }

    pub fn encoding(&self) -> Option<String> {
        self.pom.as_ref().and_then(|pom| pom.encoding()).or_else(|| self.script.encoding.clone())
    }

    /// The source set of the files in `folder`.
    fn source_set(&self, folder: &Path) -> SourceSet {
        let [main, test] = self.pom.as_ref().map(|pom| pom.source_folders(&self.folder)).unwrap_or_default();
        let holds = |named: &PathBuf| super::canonical(named).is_ok_and(|named| folder.starts_with(named));
        if test.iter().chain(&self.script.test_folders).any(holds) {
            return SourceSet::Test;
        }
        if main.iter().any(holds) {
            return SourceSet::Main;
        }
        let names: Vec<_> =
            folder.strip_prefix(&self.folder).unwrap_or(folder).iter().map(|name| name.to_string_lossy()).collect();
        match &names.iter().map(|name| &**name).collect::<Vec<_>>()[..] {
            ["src", "generated", ..] | ["src", "main", "generated", ..] => SourceSet::Generated,
            ["generated" | "generated-src" | "generated-sources" | "src-gen", ..] => SourceSet::Generated,
            ["src", set, "java", ..]
                if set.to_lowercase().contains("test") || matches!(*set, "it" | "jmh" | "jcstress") =>
            {
                SourceSet::Test
            }
            ["test" | "tests" | "src-test", ..] => SourceSet::Test,
            _ => SourceSet::Main,
        }
    }
}

pub struct Layout {
    pub modules: Vec<Module>,
    pub poms: Poms,
    /// Build files that could not be read, with the causes.
    pub problems: Vec<(String, String)>,
    by_folder: FxHashMap<PathBuf, usize>,
    places: FxHashMap<PathBuf, (usize, SourceSet)>,
}

impl Layout {
    pub fn new() -> Self {
        let poms = Poms::new(Repository::of_user());
        Self {
            modules: Vec::new(),
            poms,
            problems: Vec::new(),
            by_folder: Default::default(),
            places: Default::default(),
        }
    }

    /// The module and source set of the sources in `folder`, which was reached from `root`.
    pub fn place(&mut self, folder: &Path, root: &Path) -> (usize, SourceSet) {
        if let Some(&known) = self.places.get(folder) {
            return known;
        }
        let (home, build) = home_of(folder, root);
        let module = self.module(home, build);
        let place = (module, self.modules[module].source_set(folder));
        self.places.insert(folder.to_owned(), place);
        place
    }

    pub fn module(&mut self, folder: &Path, build: &'static str) -> usize {
        if let Some(&known) = self.by_folder.get(folder) {
            return known;
        }
        let mut module = Module { folder: folder.to_owned(), build, ..Module::default() };
        match build {
            "Maven" => match self.poms.at(&folder.join(MAVEN_FILE)) {
                Ok(pom) => module.pom = Some(pom),
                Err(cause) => self.problems.push((folder.join(MAVEN_FILE).display().to_string(), cause)),
            },
            "Gradle" => module.script = Script::of(folder),
            _ => {}
        }
        self.by_folder.insert(folder.to_owned(), self.modules.len());
        self.modules.push(module);
        self.modules.len() - 1
    }
}

fn build_in(folder: &Path) -> Option<&'static str> {
    if folder.join(MAVEN_FILE).is_file() {
        return Some("Maven");
    }
    GRADLE_FILES.iter().any(|name| folder.join(name).is_file()).then_some("Gradle")
}

/// The folder of the module that `folder` is in. Above `root`, only the usual `src` layout leads to one.
fn home_of<'a>(folder: &'a Path, root: &'a Path) -> (&'a Path, &'static str) {
    let mut described = None;
    for candidate in folder.ancestors() {
        let mut below = folder.strip_prefix(candidate).unwrap_or(folder).iter();
        let is_under_src = below.next().is_some_and(|name| name == "src");
        let is_inside = candidate.starts_with(root);
        if let Some(build) = (is_inside || is_under_src).then(|| build_in(candidate)).flatten() {
            return (candidate, build);
        }
        if is_under_src
            && below.nth(1).is_some_and(|name| name == "java")
            && candidate.join("src").join("main").is_dir()
        {
            return (candidate, if gradle::root_of(candidate).is_some() { "Gradle" } else { "folder" });
        }
        if is_inside && described.is_none() && candidate.join("module-info.java").is_file() {
            described = Some((candidate, "module-info"));
        }
    }
    described.unwrap_or((root, "folder"))
}
