//! `rolecall.toml`.

pub(super) mod tables;
mod validate;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{Glob, GlobSet};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use self::tables::{Entry, Name, Settings, Written};
use self::validate::validate;
use super::plantuml::Diagram;
use crate::codechart::{self, Chart};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::facts::{Facts, rows};
use crate::files::Unsaved;
use crate::order::Ordered;
use crate::symbol::{Symbol, sym};
use crate::{files, java};

pub const FILE_NAME: &str = "rolecall.toml";
const VERSION: i64 = 1;
const BASELINE: &str = "rolecall-baseline.json";

pub struct Config {
    pub source: Arc<Source>,
    /// The folder of the file. The paths here are joined to it.
    pub root: PathBuf,
    pub inputs: java::Inputs,
    pub rules: Vec<PathBuf>,
    pub charts: Vec<Chart>,
    pub baseline: PathBuf,
    pub(super) allow_unreadable: GlobSet,
    pub(super) tables: Written,
    /// One for each `[[diagram]]`.
    pub(super) diagrams: Vec<Diagram>,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

pub(super) fn span_of<T>(spanned: &Spanned<T>) -> Span {
    Span::new(spanned.span().start, spanned.span().end)
}

/// A path with `/`, from the working folder if it lies below that.
pub fn shown_path(path: &Path) -> String {
    let here = std::env::current_dir().and_then(std::fs::canonicalize).unwrap_or_default();
    let whole = path.is_absolute().then(|| path.canonicalize().ok()).flatten();
    let path = whole.as_deref().and_then(|whole| whole.strip_prefix(&here).ok()).unwrap_or(path);
    let parts: PathBuf = path.components().filter(|part| *part != std::path::Component::CurDir).collect();
    parts.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn mistake(source: &Arc<Source>, span: Span, message: impl Into<String>) -> Diagnostic {
    source.error("bad-config", span, message)
}

fn parse<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T> {
    toml::from_str(&source.text).map_err(|error| {
        let range = error.span().unwrap_or_default();
        mistake(source, Span::new(range.start, range.end), error.message())
    })
}

impl Config {
    /// The file that governs `paths`: the nearest in or above one of them, else in or above the working folder.
    pub fn find(paths: &[PathBuf]) -> Option<PathBuf> {
        let mut starts = paths.iter().map(PathBuf::as_path).chain([Path::new(".")]);
        starts.find_map(Self::above).map(|file| shown_path(&file).into())
    }

    /// The nearest in or above `path`, by its whole name.
    pub fn above(path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()?.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())
    }

    /// Where the paths in SARIF start: the top of the Git repository that holds `sources`, else the working folder,
    /// else the folder of the file. A submodule counts as a part of the repository that has this file.
    pub fn repository_root(&self, sources: &[PathBuf]) -> PathBuf {
        let whole = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let top = |path: &Path| path.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned);
        let (root, here) = (whole(&self.root), whole(Path::new(".")));
        let source = sources.first().map_or(root.clone(), |source| whole(source));
        let around_both = Some(here).filter(|here| root.starts_with(here));
        let mut folders = [top(&root), top(&source), around_both].into_iter().flatten();
        folders.find(|folder| source.starts_with(folder)).unwrap_or(root)
    }

    pub fn read(path: &Path, unsaved: &Unsaved) -> Result<Self> {
        Self::parse(unsaved.read_source(path)?, path.parent().unwrap_or(Path::new("")), unsaved)
    }

    /// What holds where there is no file.
    pub fn blank() -> Result<Self> {
        Self::parse(Source::new(FILE_NAME, format!("version = {VERSION}")), Path::new(""), &Unsaved::default())
    }

    /// The error for a job that needs the file.
    pub fn missing() -> Diagnostic {
        Diagnostic::error("no-config", format!("there is no {FILE_NAME} here or above"))
            .help("`rolecall init` writes one")
    }

    pub fn parse(source: Arc<Source>, root: &Path, unsaved: &Unsaved) -> Result<Self> {
        match parse::<Versioned>(&source)?.version {
            Some(version) if *version.get_ref() == VERSION => {}
            Some(other) => {
                return Err(mistake(&source, span_of(&other), format!("this rolecall reads version {VERSION}")));
            }
            None => return Err(mistake(&source, Span::default(), format!("`version = {VERSION}` must come first"))),
        }
        let written: Written = parse(&source)?;
        validate(&source, &written)?;
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        let joined = |path: &str| -> PathBuf {
            let path = root.join(path.replace('\\', "/"));
            path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(&path).to_owned()
        };
        let existing = |paths: &[Spanned<String>]| -> Result<Vec<PathBuf>> {
            let exists = |written: &Spanned<String>| match joined(written.get_ref()) {
                path if path.exists() => Ok(path),
                path => Err(mistake(&source, span_of(written), format!("{} does not exist", path.display()))),
            };
            paths.iter().map(exists).collect()
        };
        let glob = |text: &Spanned<String>| {
            Glob::new(text.get_ref()).map_err(|error| mistake(&source, span_of(text), error.to_string()))
        };
        let globs = written.allow_unreadable.iter().map(glob).collect::<Result<Vec<_>>>()?;
        let charts_in = |path: &PathBuf| files::with_extension(path, codechart::EXTENSION);
        let charts = existing(&written.charts)?.iter().map(charts_in).collect::<Result<Vec<_>>>()?.concat().distinct();
        let files = existing(&written.diagram.iter().map(|table| table.file.clone()).collect::<Vec<_>>())?;
        let diagrams = files.iter().map(|path| Diagram::read(path, unsaved)).collect::<Result<_>>()?;
        Ok(Self {
            inputs: java::Inputs {
                // They may be built later, or be replaced on the command line, so they are not looked for yet.
                paths: if written.sources.is_empty() {
                    vec![root.into()]
                } else {
                    written.sources.iter().map(|path| joined(path)).collect()
                },
                classpath: written.classpath.iter().map(|path| joined(path)).collect(),
                encoding: written.encoding.clone(),
                include: written.include.clone(),
                exclude: written.exclude.clone(),
                source_sets: written.source_sets.clone(),
                ..java::Inputs::default()
            },
            rules: existing(&written.rules)?,
            charts: charts.iter().map(|path| codechart::open(path, unsaved)).collect::<Result<_>>()?,
            baseline: joined(written.baseline.as_deref().unwrap_or(BASELINE)),
            allow_unreadable: GlobSet::new(globs)
                .map_err(|error| Diagnostic::error("bad-config", error.to_string()))?,
            tables: written,
            diagrams,
            root: root.into(),
            source,
        })
    }

    /// The lines of `[checks]`.
    pub fn checks(&self) -> impl Iterator<Item = (&Name, &Settings)> {
        self.tables.checks.iter().map(|(name, Entry(settings))| (name, settings))
    }

    /// What is doubtful in its diagrams.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.diagrams.iter().flat_map(|diagram| diagram.warnings.clone())
    }

    /// The classes and `package-info`s that the built-in checks pass over.
    pub(super) fn left_out(&self, facts: &Facts) -> FxHashSet<Symbol> {
        let source_sets = (facts.rows::<rows::InModule>().map(|row| (row.class, row.source_set)))
            .chain(facts.rows::<rows::PackageInfo>().map(|row| (row.info, row.source_set)));
        source_sets
            .filter(|&(_, set)| !self.tables.include_tests && set == sym!("test"))
            .map(|(class, _)| class)
            .collect()
    }

    pub(super) fn mistake(&self, span: Span, message: &str) -> Diagnostic {
        mistake(&self.source, span, message)
    }

    pub(super) fn unknown_check<'a>(&self, name: &Name, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        self.mistake(span_of(name), "no check has this name").suggest(name.get_ref(), known)
    }
}
