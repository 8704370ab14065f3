//! Rebuilds choices, loops and `try` statements from jumps and handlers.
//!
//! Compilers lay out each statement in one piece, so a block is a range of instructions. Code of any
//! other shape still gives properly nested blocks, as each is cut to fit the one around it.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::artefacts::Fold;
use super::frames::Analysed;
use super::uses::Action;
use crate::classfile::Op;
use crate::symbol::{Symbol, sym};

/// The most tests that are looked at as one condition.
const CONDITION_LIMIT: usize = 64;

pub struct Region {
    pub kind: Symbol,
    /// It stands earlier in the list.
    pub parent: usize,
    pub range: Range<usize>,
    /// The jumps that decide a choice or a loop.
    pub tests: Vec<usize>,
    /// Where control goes when it runs off the end.
    exit: usize,
    /// The innermost loop that it is, or is in.
    looped: Option<usize>,
}

#[derive(Default)]
pub struct Regions {
    /// The first is the whole body.
    pub list: Vec<Region>,
    /// The region that each instruction stands directly in.
    pub owners: Vec<usize>,
    /// Conditions that only give `true` or `false`: their tests, and the instruction that pushes 1.
    pub booleans: Vec<(Vec<usize>, usize)>,
}

impl Regions {
    /// How many times the flow of control forks in the source.
    pub fn decisions(&self, body: &Analysed, folds: &[Fold]) -> usize {
        let forks = |at: usize| match body.op(at) {
            _ if folds[at] == Fold::Nothing => 0,
            Op::If { .. } => 1,
            Op::Switch(_) => case_starts(body, at).into_iter().unique().count() - 1,
            _ => 0,
        };
        let catches = self.list.iter().filter(|region| region.kind == sym!("catch")).count();
        // A comparison that only gives `true` or `false` is compiled to a jump too.
        ((0..folds.len()).map(forks).sum::<usize>() + catches).saturating_sub(self.booleans.len())
    }

    /// Whether a jump from `at` leaves a loop.
    pub fn breaks(&self, at: usize, target: usize) -> bool {
        self.list[self.owners[at]].looped.is_some_and(|looped| !self.list[looped].range.contains(&target))
    }
}

struct Try {
    kind: Symbol,
    /// Where each handler starts, and whether it is a `finally`.
    handlers: Vec<(usize, bool)>,
}

struct Builder<'b> {
    body: &'b Analysed,
    folds: &'b [Fold],
    regions: Regions,
    /// The last jump back to each instruction, until its loop is made.
    loops: Vec<Option<usize>>,
    /// By their start, the outermost last.
    tries: BTreeMap<usize, Vec<Try>>,
}

pub fn find(body: &Analysed, folds: &[Fold]) -> Regions {
    let count = body.code.ops.len();
    let whole = Region { kind: sym!("body"), parent: 0, range: 0..count, tests: Vec::new(), exit: count, looped: None };
    let regions = Regions { list: vec![whole], owners: vec![0; count], booleans: Vec::new() };
    let mut builder = Builder { body, folds, regions, loops: vec![None; count], tries: tries(body, folds) };
    for at in (0..count).filter(|&at| folds[at] != Fold::Nothing) {
        // A pattern whose guard fails jumps back to its switch.
        let restarts = |target: usize| {
            body.uses
                .get(target + 2)
                .and_then(Option::as_deref)
                .is_some_and(|it| matches!(it.action, Action::TypeSwitch(_)))
        };
        for target in body.code.targets(at).filter(|&target| target <= at && !restarts(target)) {
            builder.loops[target] = Some(at);
        }
    }
    let mut next = 0;
    while let Some(region) = builder.regions.list.get(next) {
        if region.kind != sym!("choice") {
            builder.scan(next);
        }
        next += 1;
    }
    builder.regions
}

/// Where the cases of a switch start, its default first.
fn case_starts(body: &Analysed, switch: usize) -> Vec<usize> {
    let mut targets: Vec<usize> = body.code.targets(switch).collect();
    if let Some(tests) = body.string_tests(switch) {
        targets.splice(1.., tests.into_iter().filter_map(|test| body.op(test).target()));
    }
    targets
}

fn tries(body: &Analysed, folds: &[Fold]) -> BTreeMap<usize, Vec<Try>> {
    let mut covered = BTreeMap::<usize, (Range<usize>, bool)>::new();
    for handler in body.code.handlers.iter().filter(|handler| handler.start < handler.target) {
        let (range, _) = covered.entry(handler.target).or_insert((handler.start..handler.end, handler.class == 0));
        *range = range.start.min(handler.start)..range.end.max(handler.end);
    }
    let (mut tries, mut ends) = (BTreeMap::<usize, Vec<Try>>::new(), BTreeMap::new());
    for (target, (range, is_finally)) in covered {
        let is_lock = body.is_unlocking(target);
        let only_suppresses = body.suppressing(target).is_some_and(|(_, end)| body.closing(end).is_none());
        if folds[range.start] == Fold::Nothing && folds[target] == Fold::Nothing && !is_lock || only_suppresses {
            continue;
        }
        let nested = tries.entry(range.start).or_default();
        let has_same_range = ends.insert(range.start, range.end) == Some(range.end);
        match nested.last_mut().filter(|inner| inner.kind == sym!("try") && !is_lock && (has_same_range || is_finally))
        {
            Some(inner) => inner.handlers.push((target, is_finally)),
            None => nested.push(Try {
                kind: if is_lock { sym!("synchronized") } else { sym!("try") },
                handlers: vec![(target, is_finally)],
            }),
        }
    }
    tries
}

impl Builder<'_> {
    fn live(&self, at: usize) -> Op {
        if self.folds.get(at) == Some(&Fold::Nothing) { Op::Nop } else { self.body.op(at) }
    }

    fn is_call(&self, at: usize) -> bool {
        self.folds[at] == Fold::Itself
            && self.body.uses[at].as_ref().is_some_and(|it| matches!(it.action, Action::Call(_)))
    }

    /// Where control arrives from `at`, past any jumps.
    fn landing(&self, mut at: usize) -> usize {
        for _ in 0..8 {
            let Op::Goto(target) = self.body.op(at) else { break };
            at = target as usize;
        }
        at
    }

    /// Adds a block of a statement that ends at `statement_end`.
    fn add(&mut self, kind: Symbol, parent: usize, range: Range<usize>, statement_end: usize) -> usize {
        let (around, index) = (&self.regions.list[parent], self.regions.list.len());
        let range = range.start.min(around.range.end)..range.end.min(around.range.end);
        let (exit, looped) = match statement_end < around.range.end {
            _ if kind == sym!("loop") => (self.landing(range.start), Some(index)),
            true => (self.landing(statement_end), around.looped),
            false => (around.exit, around.looped),
        };
        self.regions.list.push(Region { kind, parent, range, tests: Vec::new(), exit, looped });
        index
    }

    fn scan(&mut self, region: usize) {
        let Range { start: mut at, end } = self.regions.list[region].range;
        while at < end {
            let last_handler = self.tries.get(&at).and_then(|nested| Some(nested.last()?.handlers.last()?.0));
            at = if let Some(last) = self.loops[at].take_if(|last| last_handler.is_none_or(|handler| handler <= *last))
            {
                self.add(sym!("loop"), region, at..last + 1, last + 1);
                last + 1
            } else if let Some(statement) = self.tries.get_mut(&at).and_then(Vec::pop) {
                self.try_statement(region, at, &statement)
            } else {
                self.regions.owners[at] = region;
                match self.live(at) {
                    Op::If { .. } => self.choice(region, at),
                    Op::Switch(_) => self.switch(region, at),
                    _ => at + 1,
                }
            };
        }
    }

    /// Where the statement ends whose part `range` closes with a jump to past the part at `next`.
    fn jumps_past(&self, region: usize, range: Range<usize>, next: usize) -> Option<usize> {
        let around = &self.regions.list[region];
        let last = range.rev().find(|&at| self.folds[at] != Fold::Nothing)?;
        let Op::Goto(target) = self.body.op(last) else { return None };
        let target = target as usize;
        match (next + 1..around.range.end).contains(&target) {
            true => Some(target),
            false => (next < around.range.end && (target == around.range.end || self.landing(target) == around.exit))
                .then_some(around.range.end),
        }
    }

    /// The end of the code from `start` on that nothing falls or jumps out of.
    fn natural_end(&self, start: usize, limit: usize) -> usize {
        let mut furthest = start;
        let is_last = |&at: &usize| {
            furthest =
                self.body.code.targets(at).filter(|_| self.body.op(at).falls_through()).fold(furthest, usize::max);
            !self.body.op(at).falls_through() && furthest <= at
        };
        (start..limit).find(is_last).map_or(limit, |last| last + 1)
    }

    fn try_statement(&mut self, region: usize, start: usize, statement: &Try) -> usize {
        let limit = self.regions.list[region].range.end;
        let (first, (last, is_finally)) = (statement.handlers[0].0, statement.handlers[statement.handlers.len() - 1]);
        let end = match self.body.rethrow(last).filter(|_| is_finally || self.folds[last] == Fold::Nothing) {
            Some(rethrow) => rethrow + 1,
            None => self.jumps_past(region, start..first, last).unwrap_or_else(|| self.natural_end(last, limit)),
        };
        // What is left of the handler that closes a resource belongs to the `try`.
        let is_written =
            |handler: &&(usize, bool)| self.folds.get(handler.0 + usize::from(handler.1)) != Some(&Fold::Nothing);
        let written: Vec<(usize, bool)> = statement.handlers.iter().filter(is_written).copied().collect();
        let start_of = |index: usize| written.get(index).map_or(end, |handler| handler.0);
        self.add(statement.kind, region, start..start_of(0), end);
        for (index, &(handler, is_finally)) in written.iter().enumerate() {
            self.add(
                if is_finally { sym!("finally") } else { sym!("catch") },
                region,
                handler..start_of(index + 1),
                end,
            );
        }
        end.max(start + 1)
    }

    /// The tests from `first` on that `&&` and `||` join: each leads to a later one or to one of two ends.
    fn condition(&self, first: usize, limit: usize) -> Vec<usize> {
        let (mut tests, mut joined) = (vec![first], 1);
        for at in first + 1..limit {
            let target = |test: &usize| self.body.op(*test).target();
            match self.live(at) {
                _ if tests.len() == CONDITION_LIMIT || self.loops[at].is_some() || self.tries.contains_key(&at) => {
                    break;
                }
                Op::If { .. } => tests.push(at),
                Op::Goto(_) | Op::Switch(_) => break,
                _ if self.body.flow.empties[at] => break,
                _ => continue,
            }
            let stays = |test| target(test) == target(&at) || tests.iter().any(|other| target(test) == Some(other + 1));
            if tests.iter().all(stays) {
                joined = tests.len();
            }
        }
        tests.truncate(joined);
        tests
    }

    fn choice(&mut self, region: usize, first: usize) -> usize {
        let Range { start, end: limit } = self.regions.list[region].range;
        let tests = self.condition(first, limit);
        let then = tests[tests.len() - 1] + 1;
        let target = self.body.op(then - 1).target().unwrap_or(limit);
        self.regions.owners[first..then].fill(region);
        // A call to the right of `&&` or `||` may not run.
        for pair in tests.windows(2) {
            if (pair[0] + 1..pair[1]).any(|at| self.is_call(at)) {
                self.branches(region, vec![pair[0]], &[pair[0] + 1, pair[1], pair[1]]);
            }
        }
        if self.regions.list[region].kind == sym!("loop") && (then == limit || !(start..limit).contains(&target)) {
            self.regions.list[region].tests.extend(tests);
            return then;
        }
        if let ([Op::Int(1), Op::Goto(_), Op::Int(0)], true) =
            ([0, 1, 2].map(|next| self.body.op(then + next)), target == then + 2)
        {
            self.regions.booleans.push((tests, then));
            return then;
        }
        let otherwise = if (then..limit).contains(&target) { target } else { limit };
        let end = self.jumps_past(region, then..otherwise, otherwise).unwrap_or(otherwise);
        self.branches(region, tests, &[then, otherwise, end])
    }

    fn switch(&mut self, region: usize, at: usize) -> usize {
        let limit = self.regions.list[region].range.end;
        let inside = |target: usize| if (at + 1..limit).contains(&target) { target } else { limit };
        let mut bounds: Vec<usize> = case_starts(self.body, at).into_iter().map(inside).collect();
        let default = bounds[0];
        bounds.sort_unstable();
        bounds.dedup();
        let last = bounds[bounds.len() - 1];
        let past = bounds.windows(2).filter_map(|case| self.jumps_past(region, case[0]..case[1], last)).max();
        // With no jump past it, a last `default` cannot be told from the code after the switch.
        bounds.push(past.unwrap_or_else(|| if last == default { last } else { self.natural_end(last, limit) }));
        bounds[0] = at + 1;
        self.branches(region, vec![at], &bounds)
    }

    /// Adds a choice with a branch between each two `bounds`, and gives its end.
    fn branches(&mut self, region: usize, tests: Vec<usize>, bounds: &[usize]) -> usize {
        let end = bounds[bounds.len() - 1];
        let choice = self.add(sym!("choice"), region, bounds[0]..end, end);
        self.regions.list[choice].tests = tests;
        for branch in bounds.windows(2) {
            self.add(sym!("branch"), choice, branch[0]..branch[1], end);
        }
        end
    }
}
