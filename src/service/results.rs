//! What Rust computes goes back into the engine as relations, when a goal needs them.

use super::{Search, Service};
use crate::check::{Baseline, Config};
use crate::codechart::Verdict;
use crate::datalog::Place;
use crate::diagnostic::{Diagnostic, Result};
use crate::discover::{self, Findings};
use crate::facts::{Row, rows, supply};
use crate::mine::{self, Mined};
use crate::patterns::{Instance, Pattern};
use crate::progress::Progress;
use crate::symbol::Symbol;

const OF_PATTERNS: [&str; 5] = ["PatternRole", "Candidate", "Confidence", "Evidence", "ModelVerdict"];
const OF_CHARTS: [&str; 2] = ["FormulaVerdict", "ChartFinding"];
const RUN_VERDICT: &str = "RunVerdict";
const VIOLATION: &str = "Violation";

pub(super) fn text(text: &str) -> Symbol {
    Symbol::intern(text)
}

pub(super) fn file_and_line(place: Option<&Place>) -> (Symbol, i32) {
    place.map(|place| (text(&place.file), place.line as i32)).unwrap_or_default()
}

impl Service {
    /// Computes those of the `needed` relations that are results. The engine keeps what it derived from equal rows.
    pub(super) fn supply_results(&mut self, needed: &[String], progress: &dyn Progress) -> Result<()> {
        let needs = |names: &[&str]| needed.iter().any(|name| names.contains(&name.as_str()));
        self.supply_versions(needed, progress)?;
        if needs(&[VIOLATION]) {
            self.supply_violations(progress)?;
        }
        if needs(&OF_PATTERNS) {
            self.supply_instances(progress)?;
        }
        if needs(&[RUN_VERDICT]) && self.trace.is_some() {
            self.find(&Search { trace: self.trace.clone(), ..Search::everything() }, progress)?;
        }
        if needs(&OF_CHARTS) {
            let verdicts = self.verify_all(&self.required_config()?)?;
            self.set_chart_verdicts(&verdicts)?;
        }
        Ok(())
    }

    /// Before the `.violation` rules of `module` run.
    pub(super) fn supply_results_for_checks(&mut self, module: &str, progress: &dyn Progress) -> Result<()> {
        let text = self.engine.module(module)?.clone();
        for declared in &text.violations {
            let names: Vec<&str> = declared.over.iter().chain([&declared.name]).map(|name| &*name.text).collect();
            let needed = self.engine.needs_of(module, |name| names.contains(&name))?;
            if needed.iter().any(|name| name == VIOLATION) {
                let error = Diagnostic::error("circular-result", "a check reads `Violation`, which is made from it");
                return Err(error.at(&text.source, declared.name.span, "").help("read the other check's own relation"));
            }
            self.supply_results(&needed, progress)?;
            self.supply_class_patterns(&needed, None)?;
        }
        Ok(())
    }

    /// The results are made from all patterns, so none of those can read them.
    pub(super) fn refuse_results_in(&mut self, pattern: &Pattern) -> Result<()> {
        let is_result = |name: &&String| {
            OF_PATTERNS.iter().chain(&OF_CHARTS).chain(&[RUN_VERDICT, VIOLATION]).any(|result| result == name)
        };
        let relations = pattern.relations(self.engine.module(&pattern.module)?);
        let needed = self.engine.needs_of(&pattern.module, |name| relations.iter().any(|own| own == name))?;
        self.supply_class_patterns(&needed, None)?;
        needed.iter().find(is_result).map_or(Ok(()), |result| {
            let message =
                format!("the pattern `{}` depends on `{result}`, which is computed after patterns", pattern.id);
            Err(Diagnostic::error("circular-result", message)
                .at(&pattern.source, pattern.relation.span, "")
                .help("to build on another pattern, `.use` it and read its own relation"))
        })
    }

    /// Verdicts of runs cannot be made again unasked, and speak of one version of the program.
    pub(super) fn forget_results(&mut self) {
        self.findings = Default::default();
        self.engine.set_missing(RUN_VERDICT, "give a trace with `--trace FILE`, or run `:confirm` at the prompt");
    }

    fn supply_instances(&mut self, progress: &dyn Progress) -> Result<()> {
        let (catalog, found) = (self.patterns()?, self.find(&Search::everything(), progress)?);
        let (mut players, mut confidences, mut evidence) = (Vec::new(), Vec::new(), Vec::new());
        for it in &found.instances {
            let (pattern, instance) = (text(&it.pattern), text(&it.id));
            for (role, player) in it.cast() {
                players.push(rows::Candidate { element: player.element, role: text(&role.name), pattern, instance });
            }
            confidences.push(rows::Confidence { instance, percent: it.confidence().hundredths() });
            let base = ("base", it.base.hundredths(), "it has the pattern's structure");
            let reasons = it.reasons.iter().map(|reason| (&*reason.name, reason.weight, &*reason.sentence));
            for (name, points, sentence) in [base].into_iter().chain(reasons) {
                evidence.push(rows::Evidence { instance, name: text(name), points, sentence: text(sentence) });
            }
        }
        let roles = catalog.iter().flat_map(|it| it.roles.iter().map(|role| (text(&it.id), text(&role.name.text))));
        supply(&mut self.engine, roles.map(|(pattern, role)| rows::PatternRole { pattern, role }))?;
        supply(&mut self.engine, players)?;
        supply(&mut self.engine, confidences)?;
        supply(&mut self.engine, evidence)?;
        let verdicts = found.outcomes.iter().filter_map(|(id, outcome)| Some((text(id), text(outcome.name()?))));
        supply(&mut self.engine, verdicts.map(|(instance, verdict)| rows::ModelVerdict { instance, verdict }))
    }

    pub(super) fn set_run_verdicts(&mut self, instances: &[Instance]) -> Result<()> {
        let row = |it: &Instance| rows::RunVerdict { instance: text(&it.id), verdict: text(it.dynamic.name()) };
        supply(&mut self.engine, instances.iter().map(row))
    }

    fn set_chart_verdicts(&mut self, verdicts: &[Verdict]) -> Result<()> {
        let (mut formulas, mut findings) = (Vec::new(), Vec::new());
        for Verdict { chart, judgements, .. } in verdicts {
            for judgement in judgements {
                let (formula, chart) = (text(&chart.text(chart.formulas[judgement.formula].claim)), text(&chart.name));
                let verdict = text(if judgement.holds() { "holds" } else { "fails" });
                formulas.push(rows::FormulaVerdict { chart, formula, verdict });
                for finding in &judgement.findings {
                    let (standing, sentence) = (text(finding.kind.name()), text(&finding.sentence));
                    let (file, line) = file_and_line(finding.place.as_ref());
                    findings.push(rows::ChartFinding { chart, formula, standing, sentence, file, line });
                }
            }
        }
        supply(&mut self.engine, formulas)?;
        supply(&mut self.engine, findings)
    }

    fn supply_violations(&mut self, progress: &dyn Progress) -> Result<()> {
        let config = self.config()?.map_or_else(Config::blank, Ok)?;
        self.add_rules(&config.rules)?;
        let report = self.violations(&config, &Baseline::read(&config.baseline)?, progress)?;
        let mut rows = Vec::new();
        self.violation_goals.clear();
        for (rule, violation) in report.rules.iter().flat_map(|rule| rule.violations.iter().map(move |it| (rule, it))) {
            let (file, line) = file_and_line(violation.place.as_ref());
            let subject = violation.symbols.first().map_or("", String::as_str);
            let [check, subject, message, standing] =
                [&rule.id, subject, &violation.message, violation.standing.name()].map(text);
            let (row, mut cells) = (rows::Violation { check, subject, message, standing, file, line }, Vec::new());
            row.write(&mut cells);
            self.violation_goals.extend(violation.goal.clone().map(|goal| (cells, goal)));
            rows.push(row);
        }
        supply(&mut self.engine, rows)
    }

    /// Replaces the mined models that rules see.
    pub fn set_models(&mut self, mined: &Mined) -> Result<()> {
        mine::tables(mined).into_iter().try_for_each(|(name, cells)| self.engine.insert_cells(name, cells))
    }

    /// Replaces the architecture that rules see.
    pub fn set_architecture(&mut self, findings: &Findings) -> Result<()> {
        let tables = discover::tables(&findings.architecture, findings.discrepancies.as_deref().unwrap_or_default());
        tables.into_iter().try_for_each(|(name, cells)| self.engine.insert_cells(name, cells))
    }
}
