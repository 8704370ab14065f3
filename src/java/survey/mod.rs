//! What was read, what was left out and what could not be resolved.

mod missed;
mod warnings;

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{SourceSet, source};
use crate::facts::{Facts, rows};
use crate::symbol::{Symbol, sym};
pub use warnings::RUN_RESOLVE;

#[derive(Clone, Debug)]
pub struct Missed {
    /// Qualified, if an import says how.
    pub name: String,
    pub uses: usize,
    /// The first of them.
    pub file: Symbol,
    pub line: i32,
    pub advice: Advice,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// A file of its name was left out.
    LeftOut(Filter, String),
    /// A library with this package. It may come with this dependency, which is not in the local caches.
    Download {
        package: String,
        dependency: String,
    },
    UseJdk,
    /// A library or source folder with one of these packages.
    AddPackage(Vec<String>),
    /// It can only be in the file's own package: a file is missing, or not generated yet.
    AddSource,
}

/// Why a file is not analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Filter {
    Gitignore,
    /// Generated sources that Git ignores. They do serve for resolution.
    IgnoredGenerated,
    BuildOutput,
    Resources,
    Include,
    Exclude,
    Language(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub file: String,
    pub line: u32,
    pub kind: ProblemKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProblemKind {
    Skipped,
    Syntax,
}

impl Problem {
    pub(super) fn all_in(facts: &Facts) -> impl Iterator<Item = Self> {
        facts.rows::<rows::FileProblem>().map(|row| Self {
            file: row.file.to_string(),
            line: row.line as u32,
            kind: if row.kind == sym!("syntax") { ProblemKind::Syntax } else { ProblemKind::Skipped },
            message: row.message.to_string(),
        })
    }
}

impl ProblemKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Syntax => "syntax",
        }
    }
}

#[derive(Clone, Debug)]
pub struct ModuleSummary {
    pub name: Symbol,
    pub build: &'static str,
    /// How many of its files are in each source set.
    pub files: [usize; 3],
    /// The other modules on its class path.
    pub dependencies: Vec<Symbol>,
}

/// A source folder with other versions of its module's classes, such as an Android flavour.
#[derive(Clone, Debug)]
pub struct Variant {
    pub root: PathBuf,
    pub source_set: SourceSet,
    pub files: Vec<Symbol>,
    /// The module's files that declare the same classes.
    pub replaces: Vec<Symbol>,
}

/// A source file in Kotlin, Groovy or Scala.
#[derive(Clone, Debug)]
pub struct UnreadSource {
    pub language: &'static str,
    pub source_set: SourceSet,
}

#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub source_files: usize,
    pub lines: usize,
    pub class_files: usize,
    pub classes: usize,
    pub resolved_calls: usize,
    pub unresolved_calls: usize,
    pub modules: Vec<ModuleSummary>,
    pub variants: Vec<Variant>,
    /// The files that each filter left out; `--exclude` has an entry for each glob.
    pub left_out: BTreeMap<(Filter, &'static str), Vec<String>>,
    /// Those that would have been analysed if they were Java.
    pub unread_sources: Vec<UnreadSource>,
    pub problems: Vec<Problem>,
    /// There is a Maven or Gradle module for which no answer of `resolve` is stored.
    pub has_unresolved_build: bool,
    /// Named by a build file, and not in the local caches.
    pub missing_dependencies: Vec<String>,
    /// The classes that could not be resolved, the most used first.
    pub missed: Vec<Missed>,
}

impl Survey {
    pub(super) fn report(&mut self, file: &impl ToString, kind: ProblemKind, problem: source::Problem) {
        self.problems.push(Problem { file: file.to_string(), line: problem.line, kind, message: problem.message });
    }

    pub(super) fn skip(&mut self, file: String, message: String) {
        self.problems.push(Problem { file, line: 0, kind: ProblemKind::Skipped, message });
    }

    pub(super) fn leave_out(&mut self, filter: Filter, glob: &'static str, file: &str) {
        self.left_out.entry((filter, glob)).or_default().push(file.to_owned());
    }

    /// Whether `resolve` may find what is missing.
    pub fn suggests_resolve(&self) -> bool {
        let lacks_classes = self.unresolved_calls > 0 || !self.missed.is_empty();
        self.has_unresolved_build && lacks_classes || !self.missing_dependencies.is_empty()
    }

    /// From 0 to 1; 1 if there are no calls.
    pub fn share_resolved(&self) -> f64 {
        1.0 - self.unresolved_calls as f64 / (self.resolved_calls + self.unresolved_calls).max(1) as f64
    }
}

impl Filter {
    /// Its name, and its glob if it has one.
    pub fn with_glob(self, glob: &str) -> String {
        format!("{} {glob}", self.name()).trim_end().to_owned()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gitignore => ".gitignore",
            Self::IgnoredGenerated => ".gitignore (generated; used for resolution)",
            Self::BuildOutput => "build output",
            Self::Resources => "resources",
            Self::Include => "--include",
            Self::Exclude => "--exclude",
            Self::Language(language) => language,
        }
    }
}
