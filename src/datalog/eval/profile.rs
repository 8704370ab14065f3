//! Where the time of an evaluation went.

use std::time::Duration;

use crate::datalog::ast::Aggregator;
use crate::datalog::info::Place;
use crate::datalog::plan::{Input, Outcome, Step, Version};
use crate::datalog::rule::{Rule, Variable};

#[derive(Default)]
pub struct Profile {
    /// In the order in which they finished.
    pub rules: Vec<RuleProfile>,
}

/// A rule with several recursive atoms has one for each.
pub struct RuleProfile {
    pub relation: String,
    pub place: Place,
    /// With the planning and the indexes that it was the first to need.
    pub time: Duration,
    /// Those that were new.
    pub rows: usize,
    pub runs: usize,
    /// How often a plan was chosen.
    pub plans: usize,
    /// The costliest one.
    pub plan: Vec<PlanStep>,
}

#[derive(Clone)]
pub struct PlanStep {
    /// How many side conditions and aggregates it is inside.
    pub depth: usize,
    pub action: Action,
}

#[derive(Clone)]
pub enum Action {
    /// A variable, the atoms whose values are intersected, and whether comparisons narrow them.
    Bind(String, Vec<Reading>, bool),
    /// A value, and the atom that must have it.
    Seek(String, Reading),
    Test(String),
    /// A part of the join, which is done first.
    Ahead,
    Exists,
    Absent,
    Aggregate(String),
}

#[derive(Clone)]
pub struct Reading {
    pub atom: String,
    /// It reads only the last round's rows.
    pub is_fresh: bool,
}

pub(super) fn describe(rule: &Rule, inputs: &[Input], steps: &[Step], depth: usize, lines: &mut Vec<PlanStep>) {
    let name = |variable: Variable| {
        rule.registers[variable].name().map_or_else(|| rule.excerpt(rule.registers[variable].span), str::to_owned)
    };
    let reading = |slot: usize| {
        let input = &inputs[inputs.partition_point(|input| input.slot <= slot) - 1];
        let atom = if input.span == rule.span && rule.clause.is_some() {
            "the demand".into()
        } else {
            rule.excerpt(input.span)
        };
        Reading { atom, is_fresh: input.version == Version::Delta }
    };
    for step in steps {
        let action = match step {
            Step::Bind(bind) => Action::Bind(
                name(bind.variable),
                bind.sources.iter().map(|cursor| reading(cursor.slot)).collect(),
                !bind.bounds.is_empty(),
            ),
            Step::Seek(cursor, variable) => Action::Seek(name(*variable), reading(cursor.slot)),
            Step::Compare(comparison, _, left, right) => {
                Action::Test(format!("{} {} {}", name(*left), comparison.sign(), name(*right)))
            }
            Step::Copy { from, to } => Action::Test(format!("{} = {}", name(*to), name(*from))),
            Step::Compute(compute) => Action::Test(rule.excerpt(rule.registers[compute.computation.result].span)),
            Step::Subquery(subquery) => match subquery.outcome {
                Outcome::MustHold(false) => Action::Absent,
                _ if subquery.aggregator == Aggregator::Any => Action::Exists,
                _ => Action::Aggregate(format!("{:?}", subquery.aggregator).to_lowercase()),
            },
            Step::Fail => Action::Test("false".into()),
            Step::Lookup(..) | Step::Gather(..) | Step::List(..) | Step::Emit(..) => continue,
        };
        lines.push(PlanStep { depth, action });
        if let Step::Subquery(subquery) = step {
            describe(rule, inputs, &subquery.steps, depth + 1, lines);
        }
    }
}
