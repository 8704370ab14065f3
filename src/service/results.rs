//! What Rust computes goes back into the engine as relations, when a goal needs them.

use super::{Search, Service};
use crate::check::{Baseline, Config};
use crate::codechart::Verdict;
use crate::datalog::Place;
use crate::diagnostic::{Diagnostic, Result};
use crate::discover::{self, Findings};
use crate::mine::{self, Mined};
use crate::patterns::{Instance, Pattern};
use crate::progress::Progress;
use crate::relation::Value;
use crate::symbol::Symbol;

const OF_PATTERNS: [&str; 5] = ["PatternRole", "Candidate", "Confidence", "Evidence", "ModelVerdict"];
const OF_CHARTS: [&str; 2] = ["FormulaVerdict", "ChartFinding"];
const RUN_VERDICT: &str = "RunVerdict";
const VIOLATION: &str = "Violation";

fn text(text: &str) -> Value {
    Symbol::intern(text).id()
}

fn file_and_line(place: Option<&Place>) -> [Value; 2] {
    place.map_or([text(""), 0], |place| [text(&place.file), place.line])
}

impl Service {
    /// Computes those of the `needed` relations that are results. The engine keeps what it derived from equal rows.
    pub(super) fn supply_results(&mut self, needed: &[String], progress: &dyn Progress) -> Result<()> {
        let needs = |names: &[&str]| needed.iter().any(|name| names.contains(&name.as_str()));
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

    fn set_rows<const N: usize>(&mut self, name: &str, rows: impl Iterator<Item = [Value; N]>) -> Result<()> {
        self.engine.insert_cells(name, rows.flatten().collect())
    }

    fn supply_instances(&mut self, progress: &dyn Progress) -> Result<()> {
        let (catalog, found) = (self.patterns()?, self.find(&Search::everything(), progress)?);
        let roles = catalog.iter().flat_map(|it| it.roles.iter().map(|role| [text(&it.id), text(&role.name.text)]));
        self.set_rows("PatternRole", roles)?;
        let players = found.instances.iter().flat_map(|instance| {
            let (pattern, id) = (text(&instance.pattern), text(&instance.id));
            instance.cast().map(move |(role, player)| [player.element.id(), text(&role.name), pattern, id])
        });
        self.set_rows("Candidate", players)?;
        let confidences = found.instances.iter().map(|it| [text(&it.id), it.confidence().hundredths() as Value]);
        self.set_rows("Confidence", confidences)?;
        let evidence = found.instances.iter().flat_map(|instance| {
            let base = ("base", instance.base.hundredths(), "it has the pattern's structure");
            let reasons = instance.reasons.iter().map(|reason| (&*reason.name, reason.weight, &*reason.sentence));
            let row = |(name, points, sentence)| [text(&instance.id), text(name), points as Value, text(sentence)];
            [base].into_iter().chain(reasons).map(row)
        });
        self.set_rows("Evidence", evidence)?;
        let verdicts = found.outcomes.iter().filter_map(|(id, outcome)| Some([text(id), text(outcome.name()?)]));
        self.set_rows("ModelVerdict", verdicts)
    }

    pub(super) fn set_run_verdicts(&mut self, instances: &[Instance]) -> Result<()> {
        self.set_rows(RUN_VERDICT, instances.iter().map(|it| [text(&it.id), text(it.dynamic.name())]))
    }

    fn set_chart_verdicts(&mut self, verdicts: &[Verdict]) -> Result<()> {
        let (mut formulas, mut findings) = (Vec::new(), Vec::new());
        for Verdict { chart, judgements, .. } in verdicts {
            for judgement in judgements {
                let (name, formula) = (text(&chart.name), text(&chart.text(chart.formulas[judgement.formula].claim)));
                formulas.push([name, formula, text(if judgement.holds() { "holds" } else { "fails" })]);
                findings.extend(judgement.findings.iter().map(|finding| {
                    let [file, line] = file_and_line(finding.place.as_ref());
                    [name, formula, text(finding.kind.name()), text(&finding.sentence), file, line]
                }));
            }
        }
        self.set_rows("FormulaVerdict", formulas.into_iter())?;
        self.set_rows("ChartFinding", findings.into_iter())
    }

    fn supply_violations(&mut self, progress: &dyn Progress) -> Result<()> {
        let config = self.config()?.map_or_else(Config::blank, Ok)?;
        self.add_rules(&config.rules)?;
        let report = self.violations(&config, &Baseline::read(&config.baseline)?, progress)?;
        let mut rows = Vec::new();
        self.violation_goals.clear();
        for (rule, violation) in report.rules.iter().flat_map(|rule| rule.violations.iter().map(move |it| (rule, it))) {
            let [file, line] = file_and_line(violation.place.as_ref());
            let subject = violation.symbols.first().map_or("", String::as_str);
            let [check, subject, message, standing] =
                [&rule.id, subject, &violation.message, violation.standing.name()].map(text);
            let row = [check, subject, message, standing, file, line];
            self.violation_goals.extend(violation.goal.clone().map(|goal| (row.to_vec(), goal)));
            rows.push(row);
        }
        self.set_rows(VIOLATION, rows.into_iter())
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
