//! Charts, and the checks of a project.

use std::path::Path;

use super::{RuleFile, Workspace};
use crate::check::{self, Baseline, Config, Report};
use crate::codechart::{self, Assignment, Chart, Detection, Verdict};
use crate::datalog::Engine;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::Sort;
use crate::patterns::{Instance, Selection};
use crate::progress::Progress;

const CHOICES_SHOWN: usize = 20;

impl Workspace {
    /// What the names in a chart stand for in the loaded program.
    pub fn assignment(&self, chart: &Chart) -> Result<Assignment> {
        chart.resolve(self.names(), self.engine.facts())
    }

    /// Fails for a chart with an open variable.
    pub fn verify(&mut self, chart: &Chart) -> Result<Verdict> {
        let open = chart.open_variables();
        if !open.is_empty() {
            let message = format!("{} leaves `{}` without a value", chart.source.name, open.join("`, `"));
            let help = "assign each, or let `rolecall chart pin` find the values and write them down";
            return Err(Diagnostic::error("open-variable", message).help(help));
        }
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

    /// The one instance that `typed` names: a pattern, and after each `:` one of its anchor classes.
    pub fn named_instance(&mut self, typed: &str, progress: &dyn Progress) -> Result<Instance> {
        let (pattern, anchors) = typed.split_once(':').unwrap_or((typed, ""));
        let anchors = anchors.split(':').filter(|anchor| !anchor.is_empty());
        let anchors = anchors.map(|anchor| self.names().resolve(anchor, Sort::Class)).collect::<Result<Vec<_>>>()?;
        let all = self.instances(&Selection { patterns: vec![pattern.into()], all: true }, progress)?;
        let has_anchors = |one: &&Instance| anchors.iter().all(|&class| one.anchors().any(|own| own.element == class));
        let is_exact = |one: &&Instance| one.anchors().map(|own| own.element).eq(anchors.iter().copied());
        let fitting: Vec<&Instance> = all.iter().filter(has_anchors).collect();
        let (code, problem, choices) = match (all.iter().find(is_exact), &fitting[..]) {
            (Some(only), _) | (None, &[only]) => return Ok(only.clone()),
            (None, []) => ("unknown-instance", "names no instance", all.iter().collect()),
            (None, _) => ("ambiguous-name", "names more than one instance", fitting),
        };
        let error = Diagnostic::error(code, format!("`{typed}` {problem}"));
        let list: String = choices.iter().take(CHOICES_SHOWN).map(|choice| format!("\n{}", choice.id)).collect();
        Err(if list.is_empty() { error } else { error.help(format!("write one of:{list}")) })
    }

    /// The verdicts on the charts that a configuration names.
    pub fn verify_all(&mut self, config: &Config) -> Result<Vec<Verdict>> {
        let (mut verdicts, mut errors) = (Vec::new(), Vec::new());
        for chart in &config.charts {
            match self.verify(chart) {
                Ok(verdict) => verdicts.push(verdict),
                Err(error) => errors.push(error),
            }
        }
        Diagnostic::all(errors).map(|()| verdicts)
    }

    /// Every chart and rule of a project, with files named as the user would open them.
    pub fn check(&mut self, config: &Config, baseline: &Baseline, progress: &dyn Progress) -> Result<Report> {
        progress.stage("checking", 0);
        let mut rules: Vec<_> = self.verify_all(config)?.iter().map(check::of_chart).collect();
        let (engine, _, program) = self.for_checks();
        rules.extend(check::boundaries(engine, config, baseline, program)?);
        rules.extend(self.declared_violations()?);
        self.pass_on_warnings(progress);
        let mut report = Report::new(rules, self.for_checks().2, config, baseline)?;
        for place in report.places_mut() {
            // A file that was skipped is not among the sources.
            let skipped = || self.setup.java.paths.iter().map(|root| root.join(&place.file)).find(|it| it.is_file());
            if let Some(path) = self.provenance.path_of(&place.file).map(Path::to_owned).or_else(skipped) {
                place.file = check::shown_path(&path);
            }
        }
        Ok(report)
    }

    /// What each `.violation` of the user's rule files finds.
    pub fn declared_violations(&mut self) -> Result<Vec<check::Rule>> {
        let (engine, files, program) = self.for_checks();
        let found = files.iter().map(|file| check::declared(engine, &file.module, program));
        Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    pub fn for_checks(&mut self) -> (&mut Engine, &[RuleFile], check::Program<'_>) {
        let Self { engine, rule_files, vocabulary, survey, setup, .. } = self;
        let (facts, names, dictionary) = (&*vocabulary.facts, vocabulary.names(), &*vocabulary.dictionary);
        (engine, rule_files, check::Program { facts, names, dictionary, survey, inputs: &setup.java })
    }
}
