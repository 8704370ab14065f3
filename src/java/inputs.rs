//! What an extraction is given, and what it gives.

use std::path::{Path, PathBuf};

use crate::classfile::Jdk;
use crate::diagnostic::Result;
use crate::files::{self, Encoding, Unsaved};
use crate::symbol::Symbol;

#[derive(Clone, Debug)]
pub struct Inputs {
    /// Source folders, `.java` and `.class` files, and archives.
    pub paths: Vec<PathBuf>,
    /// Jars and class folders for resolution only. An entry may be a list, as for `java -cp`, and may end in `*`.
    pub classpath: Vec<PathBuf>,
    pub jdk: Option<PathBuf>,
    /// The label of the sources' encoding; found out for each file if none.
    pub encoding: Option<String>,
    /// Globs over a file's path from its root; if there are any, a file must match one.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// `SET=GLOB`: the files that match are `main`, `test` or `generated`, whatever their place says.
    pub source_sets: Vec<String>,
    /// Leaves out the sources of the source set `test`.
    pub skips_tests: bool,
    pub use_cache: bool,
    /// The paths whose cache serves, for a copy or another version of them.
    pub cached_as: Option<Vec<PathBuf>>,
    pub unsaved: Unsaved,
}

impl Default for Inputs {
    fn default() -> Self {
        Self {
            paths: Vec::new(),
            classpath: Vec::new(),
            jdk: None,
            encoding: None,
            include: Vec::new(),
            exclude: Vec::new(),
            source_sets: Vec::new(),
            skips_tests: false,
            use_cache: true,
            cached_as: None,
            unsaved: Unsaved::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SourceSet {
    Main,
    Test,
    Generated,
}

impl SourceSet {
    pub const ALL: [Self; 3] = [Self::Main, Self::Test, Self::Generated];

    pub fn name(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Test => "test",
            Self::Generated => "generated",
        }
    }
}

/// A source file on disk that was analysed.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// What facts call it.
    pub file: Symbol,
    pub path: PathBuf,
    pub source_set: SourceSet,
    /// Its place in [`Provenance::modules`].
    pub module: usize,
    pub encoding: Option<&'static Encoding>,
    pub(super) unsaved: Unsaved,
}

impl SourceFile {
    /// Decoded as for extraction, with LF at the end of each line.
    pub fn text(&self) -> Result<String> {
        self.unsaved.get(&self.path).map_or_else(|| files::read_text(&self.path, self.encoding), Ok)
    }
}

/// What compiling and running one module takes.
#[derive(Clone, Debug)]
pub struct BuildModule {
    pub name: Symbol,
    pub folder: PathBuf,
    /// The other modules that it or its tests may use.
    pub dependencies: Vec<usize>,
    pub class_path: Vec<PathBuf>,
    /// The annotation processors that its build names apart from the class path, with their libraries.
    pub processors: Vec<PathBuf>,
    /// What a build tool adds by itself to run the tests.
    pub test_engine: Vec<PathBuf>,
}

/// What the facts were made from.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// Sorted by `file`, which is different for each.
    pub sources: Vec<SourceFile>,
    /// The archives and class folders that were analysed.
    pub binaries: Vec<PathBuf>,
    /// The archives and class folders that served for resolution, given or found.
    pub classpath: Vec<PathBuf>,
    pub modules: Vec<BuildModule>,
    pub jdk: Option<Jdk>,
}

impl Provenance {
    /// Where the `file` of a fact is on disk; none for class files and for sources inside archives.
    pub fn source(&self, file: &str) -> Option<&SourceFile> {
        let index = self.sources.binary_search_by(|source| source.file.as_str().cmp(file)).ok()?;
        Some(&self.sources[index])
    }

    pub fn path_of(&self, file: &str) -> Option<&Path> {
        Some(&self.source(file)?.path)
    }
}
