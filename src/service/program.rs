//! The facts of the analysed program, from Java and from exported folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Service;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::{Facts, Layout, RELATIONS, rows, stored};
use crate::java;
use crate::progress::Progress;
use crate::relation::{Table, Value};

/// One of the facts' tables, which the engine reads in place.
struct SharedTable(Arc<Facts>, usize);

impl AsRef<[Value]> for SharedTable {
    fn as_ref(&self) -> &[Value] {
        &self.0.tables[self.1]
    }
}

impl Service {
    /// Puts the program of `inputs` in the place of the loaded one. If it cannot be read, nothing changes.
    pub(super) fn load_program(&mut self, inputs: java::Inputs, progress: &dyn Progress) -> Result<()> {
        let (exports, paths): (Vec<PathBuf>, _) =
            inputs.paths.iter().cloned().partition(|path| stored::is_export(path));
        let (mut facts, mut survey, mut provenance) = Default::default();
        let mut fingerprint = None;
        if !paths.is_empty() {
            let sources = java::Inputs { paths, ..inputs.clone() };
            if let Some(loaded) = self.fingerprint.as_ref().filter(|_| exports.is_empty())
                && loaded.is_current(&sources, progress)?
            {
                self.survey.warnings(self.provenance.jdk.is_some()).into_iter().for_each(|it| progress.warn(it));
                self.setup.java = inputs;
                return Ok(());
            }
            let found = java::extract(&sources, progress)?;
            (facts, survey, provenance) = (found.facts, found.survey, found.provenance);
            fingerprint = exports.is_empty().then_some(found.fingerprint);
        } else if !exports.is_empty() && (!inputs.include.is_empty() || !inputs.exclude.is_empty()) {
            let error =
                Diagnostic::error("usage", "`--include` and `--exclude` choose among Java files, not exported facts");
            return Err(error.help("give them to `export`"));
        }
        let mut lacks = Vec::new();
        for folder in exports.iter().unique_by(|folder| folder.canonicalize().ok()) {
            let export = stored::read(folder, progress)?;
            if Facts::is_empty(&facts) {
                facts = export.facts
            } else {
                check_disjoint(&facts, &export.facts, folder, progress)?;
                facts.append(&export.facts)
            }
            let help = format!("{} lacks it; export the sources again", folder.display());
            lacks.extend(export.lacks.into_iter().map(|name| (name, help.clone())));
        }

        if !exports.is_empty() && exports.len() == inputs.paths.len() {
            survey = java::Survey::of_export(&facts);
        }
        let facts = Arc::new(facts);
        for (index, layout @ &Layout { name, .. }) in RELATIONS.iter().enumerate() {
            match lacks.iter().find(|(lacking, _)| *lacking == name) {
                Some((_, help)) => self.engine.set_missing(name, help),
                None if inputs.paths.is_empty() => self.engine.set_missing(name, "no Java is loaded; name a PATH"),
                None => {
                    self.engine.insert_shared(name, &layout.columns(), Arc::new(SharedTable(facts.clone(), index)))?
                }
            }
        }
        let dictionary = Arc::new(java::Dictionary::new(facts.clone(), &survey, &provenance));
        self.set_vocabulary(self.vocabulary.with_program(facts, dictionary));
        (self.setup.java, self.survey, self.provenance, self.fingerprint) = (inputs, survey, provenance, fingerprint);
        self.forget_results();
        Ok(())
    }

    pub fn has_program(&self) -> bool {
        !self.setup.java.paths.is_empty()
    }

    /// Writes each table of the program's facts, and says how many there are.
    pub fn export(&self, folder: &Path, progress: &dyn Progress) -> Result<usize> {
        progress.stage("writing tables", 0);
        let tables = RELATIONS.iter().zip(&self.facts().tables).filter(|(it, _)| self.engine.has_facts(it.name));
        let known: Vec<_> =
            tables.map(|(layout, cells)| (layout.name, Table::from_cells(layout.columns(), cells.clone()))).collect();
        stored::write(folder, &known).map(|()| known.len())
    }
}

/// The facts of two versions of one class would make a program that never was.
fn check_disjoint(loaded: &Facts, export: &Facts, folder: &Path, progress: &dyn Progress) -> Result<()> {
    let known: FxHashSet<_> = loaded.rows().map(|row: rows::Class| row.class).collect();
    let shared = export.rows().map(|row: rows::Class| row.class).filter(|class| known.contains(class));
    let (folder, two_versions) =
        (folder.display(), "for two versions, use `rolecall diff BEFORE AFTER`, or give one to `--before`");
    let Some(class) = shared.map(|class| class.as_str()).min() else {
        let warning =
            Diagnostic::warning("merged-facts", format!("{folder} and the other paths are read as one program"));
        progress.warn(
            warning.help("each was resolved alone, so export their sources together to see all calls between them"),
        );
        return Ok(());
    };
    Err(Diagnostic::error("overlapping-facts", format!("{folder} and another path both have the class `{class}`"))
        .help(two_versions))
}
