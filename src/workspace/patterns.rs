//! Pattern instances, and the fixtures that test patterns.

use super::Workspace;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::rows;
use crate::patterns::{self, Fixture, Instance, Pattern, Places, Selection};
use crate::progress::{Progress, Quiet};
use crate::relation::Value;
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

    /// The instance that a row of `relation` belongs to, if that is a pattern's relation.
    pub fn instance_of(&mut self, relation: &str, row: &[Value], progress: &dyn Progress) -> Result<Option<Instance>> {
        let catalog = self.patterns()?;
        let Some(pattern) = catalog.iter().find(|pattern| pattern.relation.text == relation) else { return Ok(None) };
        let anchors = || pattern.columns().zip(row).filter(|(role, _)| role.is_anchor).map(|(_, &player)| player);
        let mut instances =
            self.instances(&Selection { patterns: vec![pattern.id.clone()], all: true }, progress)?.into_iter();
        Ok(instances.find(|instance| instance.anchors().map(|player| player.element.id()).eq(anchors())))
    }

    /// Puts `fixture` in the place of the loaded program, and returns its failures.
    pub fn test_fixture(&mut self, fixture: &Fixture) -> Result<Vec<Diagnostic>> {
        self.load_text(&fixture.java)?;
        let problem =
            |row: rows::FileProblem| fixture.failure_at(row.line as u32, format!("this is not Java: {}", row.message));
        let problems: Vec<_> = self.facts().rows().map(problem).collect();
        if !problems.is_empty() {
            return Ok(problems);
        }
        let selection = Selection { patterns: fixture.patterns.clone(), all: true };
        Ok(fixture.compare(&self.instances(&selection, &Quiet::default())?))
    }

    fn load_text(&mut self, java: &str) -> Result<()> {
        let folder = tempfile::tempdir().map_err(|error| Diagnostic::io("write to", &std::env::temp_dir(), error))?;
        let path = folder.path().join("Fixture.java");
        files::write_text(&path, java)?;
        let inputs = java::Inputs { paths: vec![path], use_cache: false, ..self.setup.java.clone() };
        self.load_program(inputs, &Quiet::default())
    }
}
