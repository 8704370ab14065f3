//! `--include`, `--exclude` and `--source-set`.

use globset::{GlobBuilder, GlobSet};

use crate::diagnostic::{Diagnostic, Result};
use crate::java::survey::Filter;
use crate::java::{Inputs, SourceSet};

/// Matches as a line of `.gitignore` does: a folder takes in all below it, and a glob with no `/`
/// before its end matches at any depth.
struct Glob {
    text: &'static str,
    forms: GlobSet,
}

impl Glob {
    fn new(flag: &str, text: &str) -> Result<Self> {
        let written = if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
        let body = written.trim_end_matches('/');
        let anchored = if body.contains('/') {
            body.trim_start_matches("./").trim_start_matches('/').to_owned()
        } else {
            format!("**/{body}")
        };
        let forms = [anchored.clone(), format!("{anchored}/**")]
            .map(|form| GlobBuilder::new(&form).literal_separator(true).build());
        let forms = forms.into_iter().collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        let invalid = |error: globset::Error| {
            Diagnostic::error("invalid-glob", format!("{flag} `{text}` is not a glob: {}", error.kind()))
        };
        Ok(Self { text: crate::symbol::Symbol::intern(text).as_str(), forms: forms.map_err(invalid)? })
    }
}

#[derive(Default)]
pub struct Filters {
    include: Vec<Glob>,
    exclude: Vec<Glob>,
    source_sets: Vec<(SourceSet, Glob)>,
    pub skips_tests: bool,
}

impl Filters {
    pub fn of(inputs: &Inputs) -> Result<Self> {
        let globs = |flag, texts: &[String]| texts.iter().map(|text| Glob::new(flag, text)).collect::<Result<_>>();
        let source_sets = inputs.source_sets.iter().map(|rule| {
            let named = rule
                .split_once('=')
                .and_then(|(name, glob)| Some((SourceSet::ALL.into_iter().find(|set| set.name() == name)?, glob)));
            let (set, glob) = named.ok_or_else(|| {
                Diagnostic::error("invalid-source-set", format!("--source-set `{rule}` is not SET=GLOB"))
                    .help("SET is `main`, `test` or `generated`, as in --source-set 'test=**/*IT.java'")
            })?;
            Ok((set, Glob::new("--source-set", glob)?))
        });
        Ok(Self {
            include: globs("--include", &inputs.include)?,
            exclude: globs("--exclude", &inputs.exclude)?,
            source_sets: source_sets.collect::<Result<_>>()?,
            skips_tests: inputs.skips_tests,
        })
    }

    /// The filter that leaves `file` out, and its glob if a single one is the cause.
    pub fn excluding(&self, file: &str) -> Option<(Filter, &'static str)> {
        if let Some(glob) = self.exclude.iter().find(|glob| glob.forms.is_match(file)) {
            return Some((Filter::Exclude, glob.text));
        }
        let is_included = self.include.is_empty() || self.include.iter().any(|glob| glob.forms.is_match(file));
        (!is_included).then_some((Filter::Include, ""))
    }

    /// The last rule that matches counts.
    pub fn source_set(&self, file: &str) -> Option<SourceSet> {
        self.source_sets.iter().rev().find(|(_, glob)| glob.forms.is_match(file)).map(|&(set, _)| set)
    }
}
