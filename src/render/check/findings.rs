//! The violations as other tools want them: each with a steady fingerprint, and a path from the top of the repository.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use crate::check::{Report, Rule, Standing, Violation};
use crate::datalog::Place;

#[derive(Clone, Copy)]
pub(super) struct Finding<'a> {
    pub rule: &'a Rule,
    pub rule_index: usize,
    pub violation: &'a Violation,
    /// Of what the violation is about, and not of where it stands.
    pub hash: u64,
    /// Counts those with the same hash, from 1.
    pub repeat: usize,
}

impl Finding<'_> {
    pub fn place(&self) -> &Place {
        self.violation.place.as_ref().unwrap_or(&self.rule.defined_at)
    }

    pub fn is_warning(&self) -> bool {
        self.violation.standing == Standing::Warning
    }
}

/// All that are not frozen.
pub(super) fn findings(report: &Report) -> impl Iterator<Item = Finding<'_>> {
    let mut repeats = FxHashMap::<u64, usize>::default();
    let all =
        report.rules.iter().enumerate().flat_map(|(index, rule)| rule.reported().map(move |it| (index, rule, it)));
    all.map(move |(rule_index, rule, violation)| {
        let identity = match &violation.key {
            Some(key) => {
                json!({"rule": key.rule, "symbols": key.symbols}).to_string()
                    + key.module.as_deref().unwrap_or_default()
            }
            None => json!([rule.id, violation.message]).to_string(),
        };
        let hash = xxh3_64(identity.as_bytes());
        let repeat = *repeats.entry(hash).and_modify(|count| *count += 1).or_insert(1);
        Finding { rule, rule_index, violation, hash, repeat }
    })
}

/// A file as it is named from `root`; absolute if it lies elsewhere.
pub(super) fn from_root(file: &str, root: &Path) -> String {
    // The source that a class file names may be nowhere on disk.
    let on_disk = Path::new(file).canonicalize().ok();
    let path = on_disk.as_deref().map(|path| path.strip_prefix(root).unwrap_or(path));
    path.map_or(file.into(), |path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}
