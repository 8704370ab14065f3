//! `rolecall.toml`.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{Glob, GlobSet};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::selector::Selector;
use crate::codechart::{self, Chart};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::files::Unsaved;
use crate::order::Ordered;
use crate::{files, java};

pub const FILE_NAME: &str = "rolecall.toml";
pub const TEMPLATE: &str = include_str!("template.toml");
const VERSION: i64 = 1;
const BASELINE: &str = "rolecall-baseline.json";

pub(super) type Selectors = Vec<Spanned<Selector>>;

pub struct Config {
    pub source: Arc<Source>,
    /// The folder of the file. The paths here are joined to it.
    pub root: PathBuf,
    pub inputs: java::Inputs,
    pub rules: Vec<PathBuf>,
    pub charts: Vec<Chart>,
    pub baseline: PathBuf,
    pub(super) allow_unreadable: GlobSet,
    pub(super) include_tests: bool,
    pub(super) layers: Vec<Layer>,
    pub(super) forbidden: Vec<Forbid>,
    pub(super) cycles: Vec<Spanned<Cycles>>,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    #[serde(rename = "version")]
    _version: i64,
    sources: Vec<String>,
    classpath: Vec<String>,
    include: Vec<String>,
    exclude: Vec<String>,
    source_sets: Vec<String>,
    encoding: Option<String>,
    charts: Vec<Spanned<String>>,
    rules: Vec<Spanned<String>>,
    baseline: Option<String>,
    allow_unreadable: Vec<Spanned<String>>,
    include_tests: bool,
    layer: Vec<Layer>,
    forbid: Vec<Forbid>,
    cycles: Vec<Spanned<Cycles>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Layer {
    pub name: Spanned<String>,
    pub classes: Selectors,
    pub may_use: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    pub allow_empty: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Forbid {
    pub name: Spanned<String>,
    pub from: Selectors,
    pub to: Selectors,
    #[serde(default)]
    pub except_from: Selectors,
    #[serde(default)]
    pub except_to: Selectors,
    pub reason: Option<String>,
    #[serde(default)]
    pub allow_empty: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Cycles {
    pub name: Option<String>,
    /// All, if there is none.
    pub classes: Selectors,
    /// How many words of a package's name count.
    pub depth: Option<NonZero<usize>>,
    pub allow_empty: bool,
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
        let starts = paths.iter().map(PathBuf::as_path).chain([Path::new(".")]);
        let mut nearest = starts.filter_map(|start| {
            start.canonicalize().ok()?.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())
        });
        nearest.next().map(|file| shown_path(&file).into())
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

    fn parse(source: Arc<Source>, root: &Path, unsaved: &Unsaved) -> Result<Self> {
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
        Ok(Self {
            inputs: java::Inputs {
                // They may be built later, or be replaced on the command line, so they are not looked for yet.
                paths: if written.sources.is_empty() {
                    vec![root.into()]
                } else {
                    written.sources.iter().map(|path| joined(path)).collect()
                },
                classpath: written.classpath.iter().map(|path| joined(path)).collect(),
                encoding: written.encoding,
                include: written.include,
                exclude: written.exclude,
                source_sets: written.source_sets,
                ..java::Inputs::default()
            },
            rules: existing(&written.rules)?,
            charts: charts.iter().map(|path| codechart::open(path, unsaved)).collect::<Result<_>>()?,
            baseline: joined(written.baseline.as_deref().unwrap_or(BASELINE)),
            allow_unreadable: GlobSet::new(globs)
                .map_err(|error| Diagnostic::error("bad-config", error.to_string()))?,
            include_tests: written.include_tests,
            layers: written.layer,
            forbidden: written.forbid,
            cycles: written.cycles,
            root: root.into(),
            source,
        })
    }
}

fn validate(source: &Arc<Source>, written: &Written) -> Result<()> {
    let names = || written.layer.iter().map(|layer| layer.name.get_ref().as_str());
    let mut errors = Vec::new();
    let mut patterns: Vec<&str> = Vec::new();
    for (index, Layer { name, classes, may_use, .. }) in written.layer.iter().enumerate() {
        if names().take(index).any(|earlier| earlier == name.get_ref()) {
            errors.push(mistake(source, span_of(name), "two layers have this name"));
        }
        if classes.is_empty() || written.layer.len() == 1 {
            let problem =
                if classes.is_empty() { "this layer has no `classes`" } else { "one layer alone forbids nothing" };
            errors.push(mistake(source, span_of(name), problem));
        }
        for pattern in classes.iter().filter(|pattern| patterns.contains(&&*pattern.get_ref().text)) {
            errors.push(mistake(source, span_of(pattern), "an earlier layer has this pattern"));
        }
        patterns.extend(classes.iter().map(|pattern| &*pattern.get_ref().text));
        for used in may_use.iter().flatten().filter(|used| names().all(|known| known != used.get_ref())) {
            errors.push(mistake(source, span_of(used), "no layer has this name").suggest(used.get_ref(), names()));
        }
    }
    let incomplete = written.forbid.iter().filter(|rule| rule.from.is_empty() || rule.to.is_empty());
    errors.extend(incomplete.map(|rule| mistake(source, span_of(&rule.name), "`from` and `to` each need a pattern")));
    Diagnostic::all(errors)
}
