//! The violations that a project has agreed to live with.

mod coverage;
mod freezing;
mod keys;
mod renames;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::Path;

pub(super) use coverage::is_narrowed;
pub use freezing::Comparison;
pub use keys::Key;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::files;

const VERSION: u32 = 2;

#[derive(Clone, Debug, Default)]
pub struct Baseline {
    entries: BTreeMap<Key, Amount>,
}

/// How much there is of the violations of one key.
#[derive(Clone, Debug, Default)]
struct Amount {
    count: usize,
    /// For each column of numbers in a `.violation`, its values from the greatest down.
    numbers: Vec<Vec<f64>>,
}

impl Amount {
    fn is_within(&self, limit: &Self) -> bool {
        let columns = self.numbers.iter().zip(&limit.numbers);
        self.count <= limit.count
            && self.numbers.len() <= limit.numbers.len()
            && columns.flat_map(|(values, limits)| values.iter().zip(limits)).all(|(value, limit)| value <= limit)
    }
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
struct Stored {
    violations: Vec<Line>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    rule: String,
    symbols: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    module: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unresolved: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unlimited: bool,
    /// 1 if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<NonZero<usize>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    numbers: Vec<Vec<f64>>,
}

impl Baseline {
    /// A file that does not exist freezes nothing.
    pub fn read(path: &Path) -> Result<Self> {
        let mut baseline = Self::default();
        if !path.exists() {
            return Ok(baseline);
        }
        let source = files::read_source(path)?;
        let malformed = |cause: String| {
            Diagnostic::error("bad-baseline", format!("{} is no baseline: {cause}", path.display()))
                .help("mend it, or delete it and run `rolecall check --update-baseline`")
        };
        let Versioned { version } = serde_json::from_str(&source.text).map_err(|error| malformed(error.to_string()))?;
        if !(1..=VERSION).contains(&version) {
            let message = format!("{} is of version {version}, and this rolecall reads 1 to {VERSION}", path.display());
            return Err(Diagnostic::error("unknown-version", message));
        }
        let Stored { violations } = serde_json::from_str(&source.text).map_err(|error| malformed(error.to_string()))?;
        for Line { rule, symbols, module, unresolved, unlimited, count, numbers } in violations {
            let key = match version == 1 || unlimited {
                true => Key::unlimited(&rule, &symbols),
                false => Key { rule, symbols, module, unresolved, is_unlimited: false },
            };
            baseline.allow(key, Amount { count: count.map_or(1, NonZero::get), numbers });
        }
        Ok(baseline)
    }

    /// Of two amounts for one key, the greater stands.
    fn allow(&mut self, key: Key, amount: Amount) {
        if self.entries.get(&key).is_none_or(|known| !amount.is_within(known)) {
            self.entries.insert(key, amount);
        }
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn has_edge(&self, rule: &str, from: &str, to: &str) -> bool {
        let unlimited = Key::unlimited(rule, &[from, to]);
        self.entries.contains_key(&unlimited) || self.entries.contains_key(&Key { is_unlimited: false, ..unlimited })
    }

    /// One sorted line for each entry, so that branches merge well.
    pub fn write(&self, path: &Path) -> Result<()> {
        // A file that holds anything else was refused when it was read.
        files::check_writable(path)?;
        files::write_atomically(path, |out| {
            write!(out, "{{\n  \"version\": {VERSION},\n  \"violations\": [")?;
            for (index, (key, amount)) in self.entries.clone().into_iter().enumerate() {
                let Key { rule, symbols, module, unresolved, is_unlimited: unlimited } = key;
                let count = NonZero::new(amount.count).filter(|count| count.get() > 1);
                let line = Line { rule, symbols, module, unresolved, unlimited, count, numbers: amount.numbers };
                write!(out, "{}\n    {}", if index == 0 { "" } else { "," }, serde_json::to_string(&line)?)?;
            }
            writeln!(out, "\n  ]\n}}")
        })
    }
}
