//! The program as it was last read, for those who look at it while the service works on.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Service;
use crate::diagnostic::Result;
use crate::facts::{Facts, rows};
use crate::java::{Provenance, Survey};
use crate::progress::Progress;
use crate::symbol::Symbol;

#[derive(Clone)]
pub struct Snapshot {
    pub facts: Arc<Facts>,
    pub provenance: Provenance,
    pub survey: Survey,
    /// Between the analysed classes, by the class that uses and the class that is used.
    pub dependencies: Arc<FxHashMap<(Symbol, Symbol), Uses>>,
}

#[derive(Clone, Copy)]
pub struct Uses {
    pub count: u32,
    pub first_line: u32,
}

impl Service {
    /// Takes from an `earlier` one what is still true.
    pub fn snapshot(&mut self, earlier: Option<&Snapshot>, progress: &dyn Progress) -> Result<Snapshot> {
        let facts = self.vocabulary.facts.clone();
        if let Some(same) = earlier.filter(|earlier| Arc::ptr_eq(&earlier.facts, &facts)) {
            return Ok(same.clone());
        }
        let own: FxHashSet<Symbol> = facts.rows().map(|row: rows::Class| row.class).collect();
        let mut dependencies = FxHashMap::default();
        for row in self.rows_of("checks.dependencies.dependency(class, member, target, _, _, line)", progress)?.rows() {
            let (pair, line) = ((Symbol::from_id(row[0]), Symbol::from_id(row[2])), row[3]);
            if own.contains(&pair.0) && own.contains(&pair.1) {
                let uses = dependencies.entry(pair).or_insert(Uses { count: 0, first_line: line });
                *uses = Uses { count: uses.count + 1, first_line: uses.first_line.min(line) };
            }
        }
        let (provenance, survey) = (self.provenance.clone(), self.survey.clone());
        Ok(Snapshot { facts, provenance, survey, dependencies: Arc::new(dependencies) })
    }
}

/// The folder of the first path, or the nearest above it that is more than a place for sources.
pub fn project_folder(paths: &[PathBuf]) -> PathBuf {
    let path = paths.first().and_then(|path| path.canonicalize().ok()).unwrap_or_default();
    let holds_only_sources = |name: &std::ffi::OsStr| ["src", "main", "java"].iter().any(|it| name == *it);
    let mut folders = path.ancestors().filter(|it| it.is_dir() && !it.file_name().is_some_and(holds_only_sources));
    folders.next().unwrap_or(&path).to_owned()
}
