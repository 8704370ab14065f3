//! What is done about a plan that turns out slow: other orders are tried, and a part of the join is done ahead.
//!
//! Deriving a row twice changes nothing, so a run can be stopped at any point and started again in another way.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::fixpoint::{Fixpoint, Member};
use super::guard::Halt;
use super::machine::Budget;
use super::profile::{Action, PlanStep};
use super::split::Split;
use super::variant::{Choice, Prepared, Variant};
use super::with_stack;
use crate::datalog::plan::Plan;
use crate::datalog::rule::{Id, Rule, Test, Variable};
use crate::datalog::store::Relation;

/// A trial has so many ticks, and so many more for each word that the rule is bound to read.
const TRIAL_TICKS: (usize, usize) = if cfg!(test) { (4, 0) } else { (100_000, 4) };
const OTHER_ORDERS: usize = 3;
/// What is spent on a way out is at most this share of what the slow plan would take.
const STAKE: f64 = if cfg!(test) { 4.0 } else { 0.125 };
/// Of more variables that a split could do away with, only the first are weighed.
const SPLIT_LIMIT: usize = 12;

/// None if the run came to its end, else how many ticks it would have taken.
fn overrun(outcome: Result<(), Halt>) -> Result<Option<f64>, Halt> {
    match outcome {
        Err(Halt::Overrun(ticks)) => Ok(Some(ticks)),
        other => other.map(|()| None),
    }
}

impl Fixpoint<'_, '_> {
    /// Derives the variant's rows, and gives the choice for the next time.
    pub(super) fn run_or_adapt(&mut self, variant: &mut Variant, choice: Choice) -> Result<Choice, Halt> {
        let has_options = !choice.is_settled && variant.faulty.is_empty() && choice.ready.plan.binds().count() > 2;
        let trial = if has_options { self.trial(variant) } else { Budget::Unlimited };
        let Some(first_ticks) = overrun(self.execute(variant, &choice.ready, trial))? else { return Ok(choice) };
        let mut best = (first_ticks, choice.ready.clone());
        // If the planner foresaw the cost, it knows of no better order.
        if choice.ready.plan.cost < STAKE * first_ticks
            && let Some(ready) = self.try_other_orders(variant, trial, &mut best)?
        {
            return Ok(Choice { ready, is_settled: false });
        }
        if self.try_split(variant, best.0)? {
            return Ok(choice);
        }
        let is_clearly_better = 3.0 * best.0 < first_ticks;
        if is_clearly_better && overrun(self.execute(variant, &best.1, Budget::Fixed(first_ticks as u64)))?.is_none() {
            return Ok(Choice { ready: best.1, is_settled: true });
        }
        self.execute(variant, &choice.ready, Budget::Unlimited).map(|()| Choice { is_settled: true, ..choice })
    }

    fn trial(&self, variant: &Variant) -> Budget {
        let words = match variant.delta {
            Some((_, member)) => self.members[member].rounds.delta_words(),
            None => {
                let relations = &self.evaluator.store.relations;
                variant
                    .rule
                    .positive_atoms()
                    .filter_map(|(_, atom)| relations.get(&atom.predicate))
                    .map(Relation::words)
                    .sum()
            }
        };
        Budget::Trial((TRIAL_TICKS.0 + TRIAL_TICKS.1 * words) as u64)
    }

    /// The first plan that passes its trial. `best` is the one that looks quickest among those that do not.
    fn try_other_orders(
        &mut self,
        variant: &mut Variant,
        trial: Budget,
        best: &mut (f64, Arc<Prepared>),
    ) -> Result<Option<Arc<Prepared>>, Halt> {
        let mut avoided = vec![best.1.plan.opening.clone()];
        for _ in 0..OTHER_ORDERS {
            let plan = self.plan(variant, &avoided);
            if avoided.contains(&plan.opening) || plan.setup > STAKE * best.0 {
                break;
            }
            avoided.push(plan.opening.clone());
            let ready = self.prepare(plan)?;
            match overrun(self.execute(variant, &ready, trial))? {
                None => return Ok(Some(ready)),
                Some(ticks) if ticks < best.0 => *best = (ticks, ready),
                Some(_) => {}
            }
        }
        Ok(None)
    }

    /// Joins the atoms that have some variable ahead, without it, so that the others see each result only once.
    fn try_split(&mut self, variant: &mut Variant, ticks: f64) -> Result<bool, Halt> {
        let (id, head) = (self.evaluator.temporary(), self.members.len());
        self.members.push(Member::default());
        let cheapest = self.cheapest_split(variant, id, head, STAKE * ticks);
        let done = cheapest.map(|(mut part, plan, rest)| self.run_part(&mut part, plan, ticks).map(|()| (part, rest)));
        let rows = self.members.pop().and_then(|member| member.relation);
        let (part, mut rest, rows) = match (done, rows) {
            (Some(Ok((part, rest))), Some(rows)) => (part, rest, Relation::derived(rows)),
            (Some(Err(halt @ (Halt::Stop(_) | Halt::Deadline))), _) => return Err(halt),
            _ => return Ok(false),
        };
        self.evaluator.store.relations.insert(id, rows);
        let kept = self.evaluator.store.relations[&id].bytes();
        let outcome = with_stack(|| self.try_apply(&mut rest));
        let indexes = self.evaluator.store.relations.remove(&id).map_or(0, |rows| rows.bytes() - kept);
        self.evaluator.guard.kept.fetch_sub(indexes, Relaxed);
        variant.rows += rest.rows;
        variant.ticks += part.ticks + rest.ticks;
        let ahead = part.steps().into_iter().map(|step| PlanStep { depth: step.depth + 1, ..step });
        variant.parts =
            [PlanStep { depth: 0, action: Action::Ahead }].into_iter().chain(ahead).chain(rest.steps()).collect();
        outcome.map(|()| true)
    }

    /// It may take half of the memory that is left.
    fn run_part(&mut self, part: &mut Variant, plan: Plan, ticks: f64) -> Result<(), Halt> {
        let ready = self.prepare(plan)?;
        part.choices.push(((0, 0, 0), Choice { ready: ready.clone(), is_settled: true }));
        let guard = &mut self.evaluator.guard;
        let (working, allowance) = (guard.working.load(Relaxed), guard.allowance);
        guard.allowance = allowance.min(working + guard.room() / 2);
        let outcome = self.execute(part, &ready, Budget::Ahead((4.0 * STAKE * ticks) as u64));
        self.evaluator.guard.allowance = allowance;
        outcome.inspect_err(|_| self.evaluator.guard.working.store(working, Relaxed))
    }

    /// The part, its plan, and the rest.
    fn cheapest_split(
        &mut self,
        variant: &Variant,
        id: Id,
        head: usize,
        limit: f64,
    ) -> Option<(Variant, Plan, Variant)> {
        let rule = &*variant.rule;
        let own =
            |variable: &Variable| rule.registers[*variable].value.is_none() && !rule.head.arguments.contains(variable);
        let variables = rule.positive_atoms().flat_map(|(_, atom)| atom.arguments.clone()).filter(own).unique();
        let mut best: Option<(f64, Variant, Plan, Variant)> = None;
        for split in variables.filter_map(|variable| Split::without(rule, variable, id)).take(SPLIT_LIMIT) {
            let is_delta = |place: &usize| variant.delta.is_some_and(|delta| delta.0 == *place);
            let as_variant = |rule: Rule, places: &[usize], head| {
                let delta = places.iter().position(is_delta).zip(variant.delta.map(|delta| delta.1));
                Variant::new(Arc::new(rule), head, delta, &self.places)
            };
            let part = as_variant(split.part, &split.inside, head);
            let rest = as_variant(split.rest, &split.outside, variant.head);
            let plan = self.plan(&part, &[]);
            // Growing one part from an end of the join lets the sets of a column of the head pass through whole.
            let is_earlier_part = |test: &Test| matches!(test, Test::Present(atom) if atom.predicate.0 + 1 == id.0);
            let goes_on = part.rule.body.iter().any(|condition| is_earlier_part(&condition.test));
            let is_at_end = part.rule.head.arguments.iter().any(|variable| rule.head.arguments.contains(variable));
            let rank = (plan.cost + plan.setup) / if goes_on { 64.0 } else { 1.0 } / if is_at_end { 2.0 } else { 1.0 };
            if plan.cost + plan.setup <= limit && best.as_ref().is_none_or(|best| rank < best.0) {
                best = Some((rank, part, plan, rest));
            }
        }
        best.map(|(_, part, plan, rest)| (part, plan, rest))
    }
}
