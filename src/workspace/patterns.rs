//! Pattern instances, and the fixtures that test patterns.

use super::Workspace;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::rows;
use crate::patterns::{self, Fixture, Instance, Pattern, Places, Selection};
use crate::progress::{Progress, Quiet};
use crate::{files, java};

impl Workspace {
    /// The built-in patterns and the user's, sorted by id.
    pub fn patterns(&self) -> Result<Vec<Pattern>> {
        patterns::catalog(&self.engine)
    }

    /// What the structure of the code gives, sorted by pattern and id.
    pub fn instances(&mut self, selection: &Selection, progress: &dyn Progress) -> Result<Vec<Instance>> {
        let catalog = self.patterns()?;
        let ids = selection.patterns.iter().map(|typed| Ok(&patterns::lookup(&catalog, typed)?.id));
        let ids = ids.collect::<Result<Vec<_>>>()?;
        let chosen: Vec<_> = catalog.iter().filter(|pattern| ids.is_empty() || ids.contains(&&pattern.id)).collect();

        progress.stage("finding patterns", chosen.len());
        let places = Places::of(self.facts());
        let mut instances = Vec::new();
        for pattern in chosen {
            instances.extend(patterns::instances(&mut self.engine, pattern, &places, progress)?);
            progress.step();
        }
        self.pass_on_warnings(progress);
        instances.retain(|instance| selection.all || !instance.is_weak());
        Ok(instances)
    }

    /// Puts `fixture` in the place of the loaded program, and returns its failures.
    pub fn test_fixture(&mut self, fixture: &Fixture) -> Result<Vec<Diagnostic>> {
        self.load_texts(&[&fixture.java])?;
        let problem =
            |row: rows::FileProblem| fixture.failure_at(row.line as u32, format!("this is not Java: {}", row.message));
        let problems: Vec<_> = self.facts().rows().map(problem).collect();
        if !problems.is_empty() {
            return Ok(problems);
        }
        let selection = Selection { patterns: fixture.patterns.clone(), all: true };
        Ok(fixture.compare(&self.instances(&selection, &Quiet::default())?))
    }

    fn load_texts(&mut self, texts: &[&str]) -> Result<()> {
        let folder = tempfile::tempdir().map_err(|error| Diagnostic::io("write to", &std::env::temp_dir(), error))?;
        for (index, text) in texts.iter().enumerate() {
            files::write_text(&folder.path().join(format!("Fixture{index}.java")), text)?;
        }
        let inputs =
            java::Inputs { paths: vec![folder.path().to_owned()], use_cache: false, ..self.setup.java.clone() };
        self.load_program(inputs, &Quiet::default())
    }
}
