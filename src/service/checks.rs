//! The checks of a project.

use std::path::{Path, PathBuf};

use super::Service;
use crate::check::{self, Baseline, Config, Excuses, Matcher, Question, Report, class_patterns};
use crate::datalog::{Engine, Goal};
use crate::diagnostic::{Diagnostic, Result};
use crate::progress::Progress;

impl Service {
    /// The nearest `rolecall.toml`, in or above the loaded paths or the working folder.
    pub fn config(&self) -> Result<Option<Config>> {
        Config::find(&self.setup.java.paths).map(|path| Config::read(&path, &self.setup.java.unsaved)).transpose()
    }

    /// The same for paths that are not loaded yet, and without regard to the working folder.
    pub fn config_above(&self, paths: &[PathBuf]) -> Result<Option<Config>> {
        let found = paths.iter().find_map(|path| Config::above(path));
        found.map(|path| Config::read(&path, &self.setup.java.unsaved)).transpose()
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
    pub fn violations(&mut self, config: &Config, baseline: &Baseline, progress: &dyn Progress) -> Result<Report> {
        progress.stage("checking", 0);
        let mut rules: Vec<_> = self.verify_all(config)?.iter().map(check::of_chart).collect();
        config.warnings().for_each(|warning| progress.warn(warning));
        let vocabulary = self.vocabulary.clone();
        let matcher = Matcher::new(&vocabulary.facts, &vocabulary.dictionary);
        let excuses = Excuses::new(config, &vocabulary.facts, &matcher);
        let (engine, program) = self.for_checks();
        rules.extend(check::boundaries(engine, config, baseline, program, &matcher, &excuses)?);
        let library = if config.checks().next().is_some() { self.questions()? } else { Vec::new() };
        for line @ (name, settings) in config.checks() {
            let Some(question) = library.iter().find(|it| it.is_check && it.name == *name.get_ref()) else { continue };
            let module = question.with_limit(&mut self.engine, config, settings.limit.as_ref())?;
            self.supply_results_for_checks(&module, progress)?;
            let (engine, program) = self.for_checks();
            rules.push(Question::check(engine, &module, line, config, program, &matcher)?);
        }
        rules.extend(self.declared_violations(progress)?);
        self.pass_on_warnings(progress);
        Report::new(rules, self.for_checks().1, config, baseline, &excuses, &library)
    }

    /// The library of questions, sorted by name.
    pub fn questions(&self) -> Result<Vec<Question>> {
        check::questions(&self.engine)
    }

    /// Holds the class patterns of the user's rules and of `goal` against the program, if a `needed` relation asks for that.
    pub(super) fn supply_class_patterns(&mut self, needed: &[String], goal: Option<&Goal>) -> Result<()> {
        if needed.iter().all(|name| !class_patterns::RELATIONS.contains(&&**name)) {
            return Ok(());
        }
        let matcher = Matcher::new(&self.vocabulary.facts, &self.vocabulary.dictionary);
        class_patterns::supply(&mut self.engine, goal, &matcher)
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

    pub(super) fn for_checks(&mut self) -> (&mut Engine, check::Program<'_>) {
        let Self { engine, vocabulary, survey, setup, .. } = self;
        let (facts, names, dictionary) = (&*vocabulary.facts, vocabulary.names(), &*vocabulary.dictionary);
        (engine, check::Program { facts, names, dictionary, survey, inputs: &setup.java })
    }
}
