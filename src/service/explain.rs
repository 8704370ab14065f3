//! Why a goal holds, or why not. To the engine a result is a fact, so its proof is carried on here.

use super::{Search, Service};
use crate::datalog::explain::{Claim, Proofs, Refutation};
use crate::datalog::{Engine, Goal};
use crate::diagnostic::{Result, Source};
use crate::lexer::quote;
use crate::patterns::{self, Instance};
use crate::progress::Progress;
use crate::relation::Value;
use crate::symbol::Symbol;

/// How many witnesses or breaches of a chart's formula a proof shows.
const FINDINGS_SHOWN: usize = 5;

pub enum Explanation {
    /// With the pattern instances whose rows were proved.
    Holds(Proofs, Vec<Instance>),
    Fails(Refutation),
}

/// A goal in a module, and how many of its answers stand behind a result.
struct Premise(String, String, usize);

fn row_of(claim: &Claim) -> Option<(&str, Vec<Value>)> {
    let row = claim.row.iter().map(|cell| cell.map(|(_, value)| value)).collect::<Option<_>>();
    claim.relation.as_deref().zip(row).filter(|_| !claim.is_negated)
}

impl Service {
    /// Proves at most `limit` answers.
    pub fn explain(&mut self, goal: &Goal, limit: usize, progress: &dyn Progress) -> Result<Explanation> {
        if let Some(refutation) = self.evaluate(goal, progress, Engine::whynot)? {
            return Ok(Explanation::Fails(refutation));
        }
        let mut proofs = self.engine.why(goal, limit)?;
        let (mut next, mut instances) = (0, Vec::new());
        while let Some(step) = proofs.steps.get(next) {
            if let Some((relation, row)) = row_of(&step.claim).filter(|_| step.reason.is_none()) {
                for Premise(module, text, limit) in self.premises(relation, &row, progress)? {
                    let goal = self.engine.goal_in(&module, &Source::new("proof", text))?;
                    proofs.attach(next, self.engine.why(&goal, limit)?);
                }
            }
            next += 1;
        }
        for &step in proofs.answers.iter().flat_map(|(_, steps)| steps) {
            let Some((relation, row)) = row_of(&proofs.steps[step].claim) else { continue };
            let found = self.instance_of(relation, &row, progress)?;
            instances.extend(found.filter(|instance| !instances.contains(instance)));
        }
        self.pass_on_warnings(progress);
        Ok(Explanation::Holds(proofs, instances))
    }

    /// Why `player` has a role in an instance.
    pub fn why_plays(
        &mut self,
        instance: &Instance,
        role: &str,
        player: Symbol,
        progress: &dyn Progress,
    ) -> Result<(Goal, Explanation)> {
        let catalog = self.patterns()?;
        let pattern = patterns::lookup(&catalog, &instance.pattern)?;
        let anchors: Vec<String> = instance.anchors().map(|player| quote(player.element.as_str())).collect();
        let text = pattern.goal_for_player(&self.engine, &anchors, role, &quote(player.as_str()));
        let goal = self.engine.goal_in(&pattern.module, &Source::new("why", text))?;
        self.explain(&goal, 1, progress).map(|explanation| (goal, explanation))
    }

    /// What a row of a result was computed from; nothing for any other relation.
    fn premises(&mut self, relation: &str, row: &[Value], progress: &dyn Progress) -> Result<Vec<Premise>> {
        let text = |column: usize| Symbol::from_id(row[column]).as_str();
        let of_results = |goal: String, limit| vec![Premise("results".into(), goal, limit)];
        let id = match relation {
            "Candidate" => text(3),
            "Evidence" => text(0),
            "Confidence" => {
                return Ok(of_results(format!("Evidence({}, name, points, why)", quote(text(0))), usize::MAX));
            }
            "FormulaVerdict" => {
                let [chart, formula] = [text(0), text(1)].map(quote);
                let standing = if text(2) == "holds" { "witness" } else { "breach" };
                let goal = format!("ChartFinding({chart}, {formula}, \"{standing}\", sentence, file, line)");
                return Ok(of_results(goal, FINDINGS_SHOWN));
            }
            "Violation" => {
                let goal = self.violation_goals.get(row).cloned();
                return Ok(Vec::from_iter(goal.map(|(module, goal)| Premise(module, goal, 1))));
            }
            _ => return Ok(Vec::new()),
        };
        let catalog = self.patterns()?;
        let pattern = patterns::lookup(&catalog, id.split(':').next().unwrap_or_default())?;
        let found = self.find(&Search::structure_of(vec![pattern.id.clone()]), progress)?.instances;
        let Some(instance) = found.iter().find(|instance| instance.id == id) else { return Ok(Vec::new()) };
        let anchors: Vec<String> = instance.anchors().map(|player| quote(player.element.as_str())).collect();
        let goal = match relation {
            "Evidence" if pattern.evidence.iter().any(|evidence| evidence.name == text(1)) => {
                format!("{}({})", text(1), anchors.join(", "))
            }
            "Evidence" => return Ok(Vec::new()),
            _ => pattern.goal_for_player(&self.engine, &anchors, text(1), &quote(text(0))),
        };
        Ok(vec![Premise(pattern.module.clone(), goal, 1)])
    }

    /// The instance that a row of `relation` belongs to, if that is a pattern's relation.
    fn instance_of(&mut self, relation: &str, row: &[Value], progress: &dyn Progress) -> Result<Option<Instance>> {
        let catalog = self.patterns()?;
        let Some(pattern) = catalog.iter().find(|pattern| pattern.relation.text == relation) else { return Ok(None) };
        let anchors = || pattern.columns().zip(row).filter(|(role, _)| role.is_anchor).map(|(_, &player)| player);
        let mut instances = self.find(&Search::structure_of(vec![pattern.id.clone()]), progress)?.instances.into_iter();
        Ok(instances.find(|instance| instance.anchors().map(|player| player.element.id()).eq(anchors())))
    }
}
