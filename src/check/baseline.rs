//! The violations that a project has agreed to live with.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::without_module;
use crate::files;

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default)]
pub struct Baseline {
    pub keys: BTreeSet<Key>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    pub rule: String,
    pub symbols: Vec<String>,
}

impl Key {
    /// Leaves out what changes with the code around a violation: modules, and the numbers of anonymous classes.
    pub fn new(rule: &str, symbols: &[impl AsRef<str>]) -> Self {
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$[0-9]+").expect("the pattern is well formed"));
        let steady = |symbol: &str| NUMBER.replace_all(&without_module(symbol), regex::NoExpand("$0")).into_owned();
        Self { rule: rule.into(), symbols: symbols.iter().map(|symbol| steady(symbol.as_ref())).collect() }
    }
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
struct Stored {
    violations: Vec<Key>,
}

impl Baseline {
    /// A file that does not exist freezes nothing.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let source = files::read_source(path)?;
        let malformed = |cause: String| {
            Diagnostic::error("bad-baseline", format!("{} is no baseline: {cause}", path.display()))
                .help("mend it, or delete it and run `rolecall check --update-baseline`")
        };
        let Versioned { version } = serde_json::from_str(&source.text).map_err(|error| malformed(error.to_string()))?;
        if version != VERSION {
            let message = format!("{} is of version {version}, and this rolecall reads {VERSION}", path.display());
            return Err(Diagnostic::error("unknown-version", message));
        }
        let Stored { violations } = serde_json::from_str(&source.text).map_err(|error| malformed(error.to_string()))?;
        Ok(Self { keys: violations.iter().map(|key| Key::new(&key.rule, &key.symbols)).collect() })
    }

    /// One sorted line for each violation, so that branches merge well.
    pub fn write(&self, path: &Path) -> Result<()> {
        files::write_atomically(path, |out| {
            write!(out, "{{\n  \"version\": {VERSION},\n  \"violations\": [")?;
            for (index, key) in self.keys.iter().enumerate() {
                write!(out, "{}\n    {}", if index == 0 { "" } else { "," }, serde_json::to_string(key)?)?;
            }
            writeln!(out, "\n  ]\n}}")
        })
    }
}
