//! Verifying, detecting and recovering charts.

use std::path::Path;

use super::Service;
use crate::check::Config;
use crate::codechart::{self, Assignment, Chart, Detection, Verdict};
use crate::diagnostic::{Diagnostic, Result};
use crate::progress::Progress;

impl Service {
    /// A chart file or a built-in chart, with `VAR=VALUE` assignments.
    pub fn chart(&self, reference: &Path, assignments: &[String]) -> Result<Chart> {
        let mut chart = codechart::open(reference, &self.setup.java.unsaved)?;
        chart.assign(assignments).map(|()| chart)
    }

    /// What the names in a chart stand for in the loaded program.
    pub(super) fn assignment(&self, chart: &Chart) -> Result<Assignment> {
        chart.resolve(self.names(), self.engine.facts())
    }

    /// Fails for a chart with an open variable.
    pub fn verify(&mut self, chart: &Chart) -> Result<Verdict> {
        chart.check_assigned()?;
        let assignment = self.assignment(chart)?;
        codechart::verify(&mut self.engine, chart, &assignment)
    }

    pub fn detect(&mut self, chart: &Chart, progress: &dyn Progress) -> Result<Detection> {
        let given = self.assignment(chart)?;
        progress.stage("searching for assignments", 0);
        let detection = codechart::detect(&mut self.engine, chart, &given)?;
        if !detection.is_complete {
            let warning = Diagnostic::warning("search-cut-short", "the search reached its limit, so there may be more");
            progress.warn(warning.help("assign some of the variables"));
        }
        Ok(detection)
    }

    /// The Datalog that a chart compiles to.
    pub fn lower(&mut self, chart: &Chart) -> Result<String> {
        let assignment = self.assignment(chart)?;
        codechart::lower_with_matchings(&mut self.engine, chart, &assignment)
    }

    /// The text of a chart that holds for the package today.
    pub fn recover_package(&mut self, package: &str) -> Result<String> {
        codechart::recover_package(&mut self.engine, package)
    }

    /// The same for an instance such as `composite:Bundle`.
    pub fn recover_instance(&mut self, typed: &str, progress: &dyn Progress) -> Result<String> {
        let instance = self.named_instance(typed, progress)?;
        codechart::recover_instance(&mut self.engine, &instance)
    }

    /// The verdicts on the charts that a configuration names.
    pub(super) fn verify_all(&mut self, config: &Config) -> Result<Vec<Verdict>> {
        let (mut verdicts, mut errors) = (Vec::new(), Vec::new());
        for chart in &config.charts {
            match self.verify(chart) {
                Ok(verdict) => verdicts.push(verdict),
                Err(error) => errors.push(error),
            }
        }
        Diagnostic::all(errors).map(|()| verdicts)
    }
}
