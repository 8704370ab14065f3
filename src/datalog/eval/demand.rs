//! Decides which atoms of a rule read only the part of their relation that the rest of the rule asks for.
//!
//! In a goal, that is any atom that leads to recursion and is tied to a constant. In other rules it is only a
//! closure, or a relation that nothing needs in full, as a whole relation is kept and serves every later rule.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Evaluator, with_stack};
use crate::datalog::ast::Comparison;
use crate::datalog::graph::reach;
use crate::datalog::rule::{Atom, Condition, Id, Rule, Test, Variable, bind_all, each_atom};
use crate::diagnostic::Result;

/// A whole closure is tried within this many bytes, and so many more for each row of its relation.
const TRIAL_BYTES: usize = 16 << 20;
const TRIAL_BYTES_FOR_A_ROW: usize = 100;

/// More parts of one relation than this are likely to cost more than the whole.
const NARROW_READS: usize = 2;

/// Conditions that are linked by variables, and what they bind.
pub struct Context {
    pub conditions: Vec<Condition>,
    pub bound: Vec<bool>,
}

/// Only atoms and equations pass demand on: a function could ask for new values for ever.
pub fn passes_demand(rule: &Rule, condition: &Condition) -> bool {
    match condition.test {
        Test::Present(_) => true,
        Test::Compare(Comparison::Equal, left, _) => !rule.registers[left].kind.is_float(),
        _ => false,
    }
}

impl Context {
    /// The conditions of `context` that variables link to `start`.
    pub fn of(rule: &Rule, context: &[Condition], start: &[Variable]) -> Self {
        let mut bound = rule.known();
        let (mut linked, mut waiting, mut conditions) = (start.to_vec(), context.to_vec(), Vec::new());
        while let Some(variable) = linked.pop() {
            let has_it = |condition: &mut Condition| {
                !bound[variable] && condition.test.variables(&rule.registers).contains(&variable)
            };
            for condition in waiting.extract_if(.., has_it) {
                linked.extend(condition.test.variables(&rule.registers));
                conditions.push(condition);
            }
        }
        bind_all(&conditions, &rule.registers, &mut bound);
        Self { conditions, bound }
    }

    fn is_narrow(&self, rule: &Rule) -> bool {
        self.conditions.iter().any(|Condition { test, .. }| {
            matches!(test, Test::Present(atom) if atom.predicate >= Id::FIRST_TEMPORARY)
                || test.variables(&rule.registers).iter().any(|&variable| rule.registers[variable].value.is_some())
        })
    }
}

/// A way to ask for part of a relation.
struct Demand {
    columns: Vec<usize>,
    conditions: Vec<Condition>,
}

impl Evaluator<'_> {
    pub(super) fn leads_to_recursion(&mut self, id: Id) -> bool {
        let Some(predicate) = self.catalog.get(id).filter(|predicate| !predicate.rules.is_empty()) else {
            return false;
        };
        let is_whole = predicate.is_whole || predicate.cycle.iter().any(|&member| self.catalog[member].is_whole);
        if is_whole || predicate.is_optional || self.store.relations.contains_key(&id) {
            return false;
        }
        if let Some(&known) = self.recursion_below.get(&id) {
            return known;
        }
        let mut reads = predicate.rules.iter().flat_map(|rule| rule.positive_atoms());
        let leads = !predicate.cycle.is_empty()
            || with_stack(|| reads.any(|(_, atom)| self.leads_to_recursion(atom.predicate)));
        self.recursion_below.insert(id, leads);
        leads
    }

    /// Finds the relations that computing all of `wanted` reads only with constants, and only a few times.
    pub fn find_demand_only(&mut self, wanted: &[Id]) {
        let mut narrow_reads: FxHashMap<Id, usize> = FxHashMap::default();
        let whole = reach(wanted.iter().copied(), |id| {
            let mut reads = Vec::new();
            for rule in &self.catalog[id].rules {
                each_atom(&rule.body, &mut |atom, _, _| {
                    let given = &atom.arguments[..self.catalog[atom.predicate].types.len()];
                    let count = narrow_reads.entry(atom.predicate).or_default();
                    *count += 1;
                    if *count > NARROW_READS || given.iter().all(|&argument| rule.registers[argument].value.is_none()) {
                        reads.push(atom.predicate);
                    }
                });
            }
            reads
        });
        self.demand_only = narrow_reads.into_keys().filter(|id| !whole.contains(id)).collect();
    }

    fn is_lazy(&mut self, id: Id, heads: &FxHashSet<Id>, is_goal: bool) -> bool {
        let is_plain_closure = self.catalog.is_closure(id) && self.catalog[id].cycle.len() == 1;
        (is_goal || is_plain_closure || self.demand_only.contains(&id))
            && !heads.contains(&id)
            && self.leads_to_recursion(id)
    }

    /// Points atoms of the rule at temporary relations that hold all that the rule can use.
    pub(super) fn narrow_reads(&mut self, rule: &mut Arc<Rule>, heads: &FxHashSet<Id>, is_goal: bool) -> Result<()> {
        let mut has_lazy = false;
        each_atom(&rule.body, &mut |atom, _, _| has_lazy |= self.is_lazy(atom.predicate, heads, is_goal));
        if has_lazy {
            let mut body = rule.body.clone();
            self.narrow_body(rule, &mut body, Vec::new(), heads, is_goal)?;
            Arc::make_mut(rule).body = body;
        }
        Ok(())
    }

    fn narrow_body(
        &mut self,
        rule: &Rule,
        body: &mut [Condition],
        mut context: Vec<Condition>,
        heads: &FxHashSet<Id>,
        is_goal: bool,
    ) -> Result<()> {
        let mut lazy = Vec::new();
        for (place, condition) in body.iter().enumerate() {
            match &condition.test {
                Test::Present(atom) | Test::Absent(atom) if self.is_lazy(atom.predicate, heads, is_goal) => {
                    lazy.push(place)
                }
                Test::Present(atom) if heads.contains(&atom.predicate) => {}
                _ if passes_demand(rule, condition) => context.push(condition.clone()),
                _ => {}
            }
        }
        while !lazy.is_empty() {
            let urgency = |&at: &usize| match &body[lazy[at]].test {
                Test::Present(atom) => 2 - usize::from(!self.asks(rule, atom, &context, true).is_empty()),
                _ => 3,
            };
            let place = lazy.remove((0..lazy.len()).min_by_key(urgency).expect("it is not empty"));
            let (Test::Present(atom) | Test::Absent(atom)) = &mut body[place].test else {
                unreachable!("only atoms are lazy")
            };
            atom.predicate = self.narrow_atom(rule, atom, &context, is_goal)?;
            context.extend(passes_demand(rule, &body[place]).then(|| body[place].clone()));
        }
        body.iter_mut().try_for_each(|condition| match &mut condition.test {
            Test::Aggregate(aggregate) => self.narrow_body(rule, &mut aggregate.body, context.clone(), heads, is_goal),
            _ => Ok(()),
        })
    }

    /// By the constants if there are any; else one for each variable that the context binds.
    fn asks(&self, rule: &Rule, atom: &Atom, context: &[Condition], only_narrow: bool) -> Vec<Demand> {
        let width = self.catalog[atom.predicate].types.len();
        let limit = if self.catalog.is_closure(atom.predicate) { 1 } else { width };
        let columns =
            |bound: &[bool]| (0..width).filter(|&column| bound[atom.arguments[column]]).take(limit).collect::<Vec<_>>();
        let constants = columns(&rule.known());
        if !constants.is_empty() {
            return vec![Demand { columns: constants, conditions: Vec::new() }];
        }
        let ask = |column: usize| {
            let origin = Context::of(rule, context, &atom.arguments[column..=column]);
            let columns = if limit == 1 { vec![column] } else { columns(&origin.bound) };
            let is_usable = origin.bound[atom.arguments[column]]
                && columns[0] == column
                && (!only_narrow || origin.is_narrow(rule));
            is_usable.then_some(Demand { columns, conditions: origin.conditions })
        };
        (0..width).filter_map(ask).collect()
    }

    fn narrow_atom(&mut self, rule: &Rule, atom: &Atom, context: &[Condition], is_goal: bool) -> Result<Id> {
        let id = atom.predicate;
        if self.store.relations.contains_key(&id) {
            return Ok(id);
        }
        let mut asks = self.asks(rule, atom, context, true);
        if self.catalog.is_closure(id) && asks.first().is_none_or(|ask| !is_goal && !ask.conditions.is_empty()) {
            asks = self.asks(rule, atom, context, false);
            if asks.is_empty() || self.try_whole(id)? {
                return Ok(id);
            }
        }
        let mut best: Option<(usize, Id, Vec<usize>)> = None;
        for Demand { columns, conditions } in asks {
            let seeds = self.temporary();
            let head =
                Atom { predicate: seeds, arguments: columns.iter().map(|&column| atom.arguments[column]).collect() };
            let label = format!("demand for {}", self.catalog[id].info.name).into();
            self.solve(vec![Arc::new(Rule { label, ..rule.derive(head, conditions) })], false)?;
            let size = self.store.relations[&seeds].size();
            if best.as_ref().is_none_or(|best| size < best.0) {
                best = Some((size, seeds, columns));
            }
        }
        best.map_or(Ok(id), |(_, seeds, columns)| self.specialise(id, columns, seeds))
    }

    /// Computes all of a closure if it turns out small.
    fn try_whole(&mut self, closure: Id) -> Result<bool> {
        if self.store.oversized.contains(&closure) || self.catalog[closure].cycle.len() > 1 {
            return Ok(false);
        }
        let steps = self.catalog[closure].reads.iter().map(|&step| self.ensure(step).map(|relation| relation.size()));
        self.guard.allowance = TRIAL_BYTES + TRIAL_BYTES_FOR_A_ROW * steps.sum::<Result<usize>>()?;
        let outcome = self.ensure(closure).map(drop);
        self.guard.allowance = usize::MAX;
        match outcome {
            Err(error) if matches!(error.code(), "allowance" | "memory") && crate::limits::stop().is_none() => {
                self.store.oversized.insert(closure);
                Ok(false)
            }
            outcome => outcome.map(|()| true),
        }
    }
}
