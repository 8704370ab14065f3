//! The facts of the analysed program, from Java and from exported folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Workspace;
use super::vocabulary::JavaVocabulary;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::{Facts, RELATIONS, stored};
use crate::java;
use crate::progress::Progress;
use crate::relation::Table;

impl Workspace {
    /// Puts the program of `inputs` in the place of the loaded one. If it cannot be read, nothing changes.
    pub fn load_program(&mut self, inputs: java::Inputs, progress: &dyn Progress) -> Result<()> {
        let (exports, paths): (Vec<PathBuf>, _) =
            inputs.paths.iter().cloned().partition(|path| stored::is_export(path));
        let (mut facts, mut survey, mut provenance) = Default::default();
        if !paths.is_empty() {
            java::Extraction { facts, survey, provenance } =
                java::extract(&java::Inputs { paths, ..inputs.clone() }, progress)?;
        } else if !exports.is_empty() && (!inputs.include.is_empty() || !inputs.exclude.is_empty()) {
            let error =
                Diagnostic::error("usage", "`--include` and `--exclude` choose among Java files, not exported facts");
            return Err(error.help("give them to `export`"));
        }
        let mut lacks = Vec::new();
        for folder in &exports {
            let export = stored::read(folder, progress)?;
            if Facts::is_empty(&facts) {
                facts = export.facts
            } else {
                facts.append(&export.facts)
            }
            let help = format!("{} lacks it; export the sources again", folder.display());
            lacks.extend(export.lacks.into_iter().map(|name| (name, help.clone())));
        }

        if !exports.is_empty() && exports.len() == inputs.paths.len() {
            survey = java::Survey::of_export(&facts);
        }
        for (name, table) in tables(&facts) {
            match lacks.iter().find(|(lacking, _)| *lacking == name) {
                Some((_, help)) => self.engine.set_missing(name, help),
                None if inputs.paths.is_empty() => self.engine.set_missing(name, "no Java is loaded; name a PATH"),
                None => self.engine.insert(name, table)?,
            }
        }
        let facts = Arc::new(facts);
        let dictionary = Arc::new(java::Dictionary::new(facts.clone(), &survey, &provenance));
        self.set_vocabulary(JavaVocabulary::new(facts, dictionary, self.vocabulary.traced.clone()));
        (self.setup.java, self.survey, self.provenance) = (inputs, survey, provenance);
        Ok(())
    }

    pub fn has_program(&self) -> bool {
        !self.setup.java.paths.is_empty()
    }

    /// Writes each table of the program's facts, and says how many there are.
    pub fn export(&self, folder: &Path, progress: &dyn Progress) -> Result<usize> {
        progress.stage("writing tables", 0);
        let known: Vec<_> = tables(self.facts()).filter(|(name, _)| self.engine.has_facts(name)).collect();
        stored::write(folder, &known).map(|()| known.len())
    }
}

fn tables(facts: &Facts) -> impl Iterator<Item = (&'static str, Table)> {
    let tables = RELATIONS.iter().zip(&facts.tables);
    tables.map(|(layout, cells)| (layout.name, Table::from_cells(layout.columns(), cells.clone())))
}
