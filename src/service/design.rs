//! What changed in the design since the earlier version.

use super::results::{file_and_line, text};
use super::versions::of_earlier;
use super::{Search, Service};
use crate::codechart::Verdict;
use crate::datalog::Engine;
use crate::design::{self, Api, Change, Claim, Comparison, Design, Note, PackageGraph, Subject, Use, Witness};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::facts::{rows, supply};
use crate::lexer::quote;
use crate::order::Ordered;
use crate::patterns::{self, Instance};
use crate::progress::Progress;
use crate::relation::{Table, Value};
use crate::symbol::{Symbol, grouped};
use crate::versions::owner;

impl Service {
    pub fn compare(&mut self, progress: &dyn Progress) -> Result<Comparison> {
        self.with_earlier(|later, earlier| {
            let (mut comparison, before) = (Comparison::default(), &of_earlier(progress));
            if !earlier.facts().differs_only_in_lines(later.facts()) {
                let (old, new) = (earlier.design(before)?, later.design(progress)?);
                progress.stage("comparing", 0);
                comparison = Comparison::of(&old, &new, &mut Both([earlier, later], progress))?;
            }
            let charts = later.chart_verdicts()?;
            // The project may have had a configuration that can no longer be read.
            let old_charts = earlier.chart_verdicts().unwrap_or_default();
            for (name, _) in charts.iter().filter(|(_, verdict)| verdict.is_err()) {
                if old_charts.iter().any(|(old, verdict)| old == name && verdict.is_err()) {
                    let message = format!("the chart `{name}` fits neither version, so nothing is said of it");
                    progress.warn(Diagnostic::warning("chart-skipped", message).help("`rolecall check` says why"));
                }
            }
            comparison.add_charts(&old_charts, &charts);
            let problems = earlier.survey.problems.iter().chain(&later.survey.problems);
            comparison.unread = problems.map(|problem| problem.file.clone()).distinct();
            Ok(comparison)
        })
    }

    fn design(&mut self, progress: &dyn Progress) -> Result<Design> {
        let search = Search { all: false, no_tests: true, ..Search::everything() };
        let instances = self.find(&search, progress)?.instances;
        let mut ask = |goal| self.rows_of(goal, progress);
        let (uses, promises) = (ask("design.main_use(m, t, f, l)")?, ask("design.promise(e, a, v)")?.sorted());
        let first = |table: Table| table.into_cells().into_iter().map(Symbol::from_id).collect();
        let api = Api {
            entities: first(ask("design.api(e)")?),
            restating: first(ask("design.restates(e)")?),
            promises: grouped(promises.rows().map(symbols).map(|[entity, aspect, value]| (entity, (aspect, value)))),
        };
        let endpoints = ask(r#"frameworks.web.Endpoint(v, p, m), Declares(_c, m), !InModule(_c, _, "test")"#)?;
        let uses = uses.rows().map(|row| {
            let [member, target, file] = symbols(row);
            Use { member, target, file, line: row[3] as i32 }
        });
        let packages = PackageGraph::of(uses, self.for_checks().1);
        Ok(Design {
            version: self.version(),
            instances,
            packages,
            api,
            endpoints: endpoints.rows().map(symbols).collect(),
        })
    }

    fn chart_verdicts(&mut self) -> Result<Vec<(String, Result<Verdict>)>> {
        let charts = self.config()?.into_iter().flat_map(|config| config.charts);
        Ok(charts.map(|chart| (chart.name.clone(), self.verify(&chart))).collect())
    }

    pub(super) fn supply_design_changes(&mut self, progress: &dyn Progress) -> Result<()> {
        let changes = self.compare(progress)?.changes;
        let row = |entry: &Change| {
            let ([subject, other], (file, line)) = (entry.subject.cells(), file_and_line(entry.first_place()));
            let [topic, change, subject, other, sentence] =
                [entry.subject.topic().name(), entry.direction.name(), &subject, &other, &entry.sentence()].map(text);
            rows::DesignChange { topic, change, subject, other, sentence, file, line }
        };
        let breaking = |entry: &Change| match entry.subject {
            Subject::Api { element, breaking: true, .. } => {
                Some(rows::BreakingChange { element, change: text(entry.direction.name()) })
            }
            _ => None,
        };
        supply(&mut self.engine, changes.iter().map(row))?;
        supply(&mut self.engine, changes.iter().filter_map(breaking))
    }
}

fn symbols(row: &[Value]) -> [Symbol; 3] {
    [0, 1, 2].map(|at| Symbol::from_id(row[at]))
}

/// The earlier version and the later one.
struct Both<'a>([&'a mut Service; 2], &'a dyn Progress);

impl Witness for Both<'_> {
    fn candidate(&mut self, is_earlier: bool, pattern: &str, anchors: &[Symbol]) -> Result<Option<Instance>> {
        let player = anchors.first().map(|&anchor| owner(anchor));
        let search = Search { patterns: vec![pattern.into()], player, no_tests: true, ..Search::everything() };
        let mut found = self.0[usize::from(!is_earlier)].find(&search, self.1)?.instances.into_iter();
        Ok(found.find(|instance| instance.anchors().map(|it| it.element).eq(anchors.iter().copied())))
    }

    fn failing_conditions(&mut self, pattern: &str, was: Claim, now: Claim) -> Result<Vec<Note>> {
        let [earlier, later] = &mut self.0;
        let catalog = later.patterns()?;
        let pattern = patterns::lookup(&catalog, pattern)?;
        let goal = |engine: &mut Engine, claim: Claim| {
            let anchor = pattern.anchors().next().expect("a pattern has an anchor");
            let (role, player) = claim.player.unwrap_or((&anchor.name.text, claim.anchors[0]));
            let anchors: Vec<_> = claim.anchors.iter().map(|anchor| quote(anchor.as_str())).collect();
            let text = pattern.goal_for_player(engine, &anchors, role, &quote(player.as_str()));
            engine.goal_in(&pattern.module, &Source::new("diff", text))
        };
        let (was, now) = (goal(&mut earlier.engine, was)?, goal(&mut later.engine, now)?);
        let Some(refutation) = later.engine.whynot(&now)? else { return Ok(Vec::new()) };
        Ok(design::causes(&earlier.engine.why(&was, 1)?, &refutation))
    }
}
