//! Testing patterns on fixtures, each of which takes the place of the loaded program.

use super::{Search, Service};
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::rows;
use crate::patterns::{Coverage, Fixture};
use crate::progress::{Progress, Quiet};
use crate::{files, java};

pub struct FixtureResults {
    /// For each fixture.
    pub failures: Vec<Vec<Diagnostic>>,
    /// The clauses that held in none, if coverage was asked for.
    pub idle: Vec<Diagnostic>,
}

impl Service {
    pub fn test(
        mut self,
        fixtures: &[Fixture],
        wants_coverage: bool,
        progress: &dyn Progress,
    ) -> Result<FixtureResults> {
        let mut coverage =
            wants_coverage.then(|| Coverage::new(&self.engine, &self.patterns()?, fixtures)).transpose()?;
        progress.stage("testing", fixtures.len());
        let mut failures = Vec::new();
        for fixture in fixtures {
            failures.push(self.failures_of(fixture)?);
            coverage.iter_mut().try_for_each(|coverage| coverage.record(&mut self.engine, fixture))?;
            progress.step();
        }
        Ok(FixtureResults { failures, idle: coverage.map_or_else(Vec::new, Coverage::into_failures) })
    }

    fn failures_of(&mut self, fixture: &Fixture) -> Result<Vec<Diagnostic>> {
        let folder = tempfile::tempdir().map_err(|error| Diagnostic::io("write to", &std::env::temp_dir(), error))?;
        let path = folder.path().join("Fixture.java");
        files::write_text(&path, &fixture.java)?;
        let inputs = java::Inputs { paths: vec![path], use_cache: false, ..self.setup.java.clone() };
        self.load_program(inputs, &Quiet::default())?;
        let problem =
            |row: rows::FileProblem| fixture.failure_at(row.line as u32, format!("this is not Java: {}", row.message));
        let problems: Vec<_> = self.facts().rows().map(problem).collect();
        if !problems.is_empty() {
            return Ok(problems);
        }
        Ok(fixture.compare(&self.find(&Search::structure_of(fixture.patterns.clone()), &Quiet::default())?.instances))
    }
}
