//! A rule as a fixpoint runs it, with the plans that it has had.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::profile::{PlanStep, RuleProfile, describe};
use crate::datalog::plan::Plan;
use crate::datalog::rule::{Id, Rule, Variable};
use crate::datalog::store::Trie;

/// A rule, with at most one of its recursive atoms chosen to read only delta rows.
pub struct Variant {
    pub rule: Arc<Rule>,
    pub head: usize,
    /// The atom's place in the body, and its member.
    pub delta: Option<(usize, usize)>,
    /// The members that the rule reads.
    pub reads: Vec<usize>,
    /// The variables whose computation has failed.
    pub faulty: Vec<Variable>,
    pub choices: Vec<(Situation, Choice)>,
    /// The work of all its runs, and what that was when its statistics were last reviewed.
    pub ticks: u64,
    pub reviewed_at: u64,
    /// The plans of its parts, if it was ever split.
    pub parts: Vec<PlanStep>,
    pub rows: usize,
    pub time: Duration,
    pub runs: usize,
}

/// What a plan was made for: the magnitudes of the delta and of all rows, and the surprises of the statistics.
pub type Situation = (u32, u32, usize);

#[derive(Clone)]
pub struct Choice {
    pub ready: Arc<Prepared>,
    /// It is slow, but nothing better was found.
    pub is_settled: bool,
}

/// A plan whose indexes exist.
pub struct Prepared {
    pub plan: Plan,
    pub inputs: Vec<InputData>,
}

pub enum InputData {
    Whole(Arc<Trie>),
    /// A member, in its own order of columns.
    Member(usize),
    /// A member, and one of its views.
    View(usize, usize),
    Delta,
}

impl Variant {
    pub fn new(rule: Arc<Rule>, head: usize, delta: Option<(usize, usize)>, places: &FxHashMap<Id, usize>) -> Self {
        let reads = rule.positive_atoms().filter_map(|(_, atom)| places.get(&atom.predicate).copied()).collect();
        let (faulty, choices, parts, time) = Default::default();
        Self { rule, head, delta, reads, faulty, choices, ticks: 0, reviewed_at: 0, parts, rows: 0, time, runs: 0 }
    }

    /// Its costliest plan.
    pub fn steps(&self) -> Vec<PlanStep> {
        let (plans, mut steps) = (self.choices.iter().map(|(_, choice)| &choice.ready.plan), self.parts.clone());
        if let Some(plan) = plans.max_by(|left, right| left.cost.total_cmp(&right.cost)).filter(|_| steps.is_empty()) {
            describe(&self.rule, &plan.inputs, &plan.steps, 0, &mut steps);
        }
        steps
    }

    pub fn report(&self) -> Option<RuleProfile> {
        let Self { ref rule, time, rows, runs, .. } = *self;
        let (relation, plans) = (rule.label.to_string(), self.choices.len());
        (runs > 0).then(|| RuleProfile { relation, place: rule.place(), time, rows, runs, plans, plan: self.steps() })
    }
}
