//! The checks of a project.

use std::path::Path;

use super::Service;
use crate::check::{self, Baseline, Config, Report};
use crate::datalog::Engine;
use crate::diagnostic::{Diagnostic, Result};
use crate::progress::Progress;

impl Service {
    /// The nearest `rolecall.toml`, in or above the loaded paths or the working folder.
    pub fn config(&self) -> Result<Option<Config>> {
        Config::find(&self.setup.java.paths).map(|path| Config::read(&path, &self.setup.java.unsaved)).transpose()
    }

    pub(super) fn required_config(&self) -> Result<Config> {
        self.config()?.ok_or_else(Config::missing)
    }

    /// Every chart and rule of a project, with files named as the user would open them.
    pub fn check(&mut self, config: &Config, baseline: &Baseline, progress: &dyn Progress) -> Result<Report> {
        let mut report = self.violations(config, baseline, progress)?;
        for place in report.places_mut() {
            // A file that was skipped is not among the sources.
            let skipped = || self.setup.java.paths.iter().map(|root| root.join(&place.file)).find(|it| it.is_file());
            if let Some(path) = self.provenance.path_of(&place.file).map(Path::to_owned).or_else(skipped) {
                place.file = check::shown_path(&path);
            }
        }
        Ok(report)
    }

    /// The same, with files named as in the facts.
    pub(super) fn violations(
        &mut self,
        config: &Config,
        baseline: &Baseline,
        progress: &dyn Progress,
    ) -> Result<Report> {
        progress.stage("checking", 0);
        let mut rules: Vec<_> = self.verify_all(config)?.iter().map(check::of_chart).collect();
        let (engine, program) = self.for_checks();
        rules.extend(check::boundaries(engine, config, baseline, program)?);
        rules.extend(self.declared_violations(progress)?);
        self.pass_on_warnings(progress);
        Report::new(rules, self.for_checks().1, config, baseline)
    }

    /// The rule and the message of each violation that the user's rules declare.
    pub fn style_violations(&mut self, progress: &dyn Progress) -> Result<Vec<(String, String)>> {
        let rules = self.declared_violations(progress)?;
        if rules.is_empty() {
            let error =
                Diagnostic::error("no-constraints", "the rules declare no violation, so there is nothing to check");
            return Err(error.help("write `.violation name(columns)` before a rule"));
        }
        let mut found: Vec<_> = rules
            .iter()
            .flat_map(|rule| rule.violations.iter().map(|one| (rule.id.clone(), one.message.clone())))
            .collect();
        found.sort_unstable();
        Ok(found)
    }

    /// What each `.violation` of the user's rule files finds.
    fn declared_violations(&mut self, progress: &dyn Progress) -> Result<Vec<check::Rule>> {
        let mut rules = Vec::new();
        for file in self.rule_files.clone() {
            self.supply_results_for_checks(&file.module, progress)?;
            let (engine, program) = self.for_checks();
            rules.extend(check::declared(engine, &file.module, program)?);
        }
        Ok(rules)
    }

    fn for_checks(&mut self) -> (&mut Engine, check::Program<'_>) {
        let Self { engine, vocabulary, survey, setup, .. } = self;
        let (facts, names, dictionary) = (&*vocabulary.facts, vocabulary.names(), &*vocabulary.dictionary);
        (engine, check::Program { facts, names, dictionary, survey, inputs: &setup.java })
    }
}
