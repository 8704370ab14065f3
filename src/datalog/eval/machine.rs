//! Runs a plan on one thread. Each step calls the rest of the steps once for each way in which it holds.

use std::sync::atomic::Ordering::Relaxed;

use regex::Regex;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::guard::{Guard, Halt};
use crate::datalog::ast::Aggregator;
use crate::datalog::functions::{Function, whole, widen};
use crate::datalog::plan::{Cursor, Outcome, Plan, Step, Subquery};
use crate::datalog::rule::{Rule, Variable};
use crate::datalog::store::{Growing, Level, Node, Sink, Trie, Word};
use crate::relation::{Kind, Value};

/// The guard is asked after about this many values.
pub const TICKS: u64 = 1 << 13;
/// A subquery that took this many values is worth remembering.
const MEMO_TICKS: u64 = 32;
const MEMO_LIMIT: usize = 1 << 18;

/// What an input of a plan reads.
#[derive(Clone, Copy)]
pub enum Data<'a> {
    Trie(&'a Trie),
    Known(&'a Growing),
}

#[derive(Clone, Copy, Default)]
pub struct Slot<'a> {
    pub node: Node<'a>,
    /// How far the step that reads the node has got in it.
    pub place: usize,
    /// The node's level, and those below.
    levels: &'a [Level],
    known: Option<&'a Growing>,
}

/// One of `of` parts of the outermost step's values.
#[derive(Clone, Copy)]
pub struct Share {
    pub index: usize,
    pub of: usize,
}

impl Share {
    /// So many shares go over the same words, each with other bits.
    pub const BY_BITS: usize = 4;
}

#[derive(Clone, Copy, Default)]
pub struct Accumulator {
    pub count: u64,
    value: Value,
    /// Wider than a float, so that the order of the terms does not show.
    sum: f64,
    whole_sum: i128,
}

type Memo = FxHashMap<SmallVec<[Value; 4]>, Option<Value>>;

pub struct Machine<'a, 'w> {
    pub rule: &'a Rule,
    pub guard: &'a Guard,
    pub share: Share,
    pub sink: Sink<'a, 'w>,
    pub registers: Vec<Value>,
    pub slots: Vec<Slot<'a>>,
    pub accumulator: Accumulator,
    pub halt: Option<Halt>,
    pub patterns: FxHashMap<Value, Result<Regex, String>>,
    memos: Vec<Memo>,
    /// Scratch space for a lookup.
    key: Vec<Value>,
    ticks: u64,
    next_check: u64,
}

impl<'a, 'w> Machine<'a, 'w> {
    pub fn new(rule: &'a Rule, plan: &Plan, sink: Sink<'a, 'w>, guard: &'a Guard) -> Self {
        Self {
            rule,
            guard,
            share: Share { index: 0, of: 1 },
            sink,
            registers: rule.registers.iter().map(|register| register.value.unwrap_or(0)).collect(),
            slots: vec![Slot::default(); plan.slots],
            accumulator: Accumulator::default(),
            halt: None,
            patterns: FxHashMap::default(),
            memos: vec![Memo::default(); plan.subqueries],
            key: Vec::new(),
            ticks: 0,
            next_check: TICKS,
        }
    }

    /// `data` has an item for each of the plan's inputs. True if the run has halted.
    pub fn run_task(&mut self, plan: &Plan, data: impl Iterator<Item = Data<'a>>, share: Share) -> bool {
        for (input, data) in plan.inputs.iter().zip(data) {
            let slots = &mut self.slots[input.slot..];
            match data {
                Data::Known(known) => slots[0].known = Some(known),
                Data::Trie(trie) => {
                    slots[0].node = trie.root();
                    (0..input.columns.len()).for_each(|depth| slots[depth].levels = &trie.levels[depth..]);
                }
            }
        }
        self.share = share;
        // A side condition may read the delta rows, which differ between tasks.
        self.memos.iter_mut().for_each(Memo::clear);
        let stack = (64 << 10) + 4096 * self.registers.len();
        stacker::maybe_grow(stack, 2 * stack, || self.run(&plan.steps));
        self.halt.is_some()
    }

    /// The number of new rows, and what stopped the run, if anything did.
    pub fn finish(mut self) -> (usize, Option<Halt>) {
        if self.halt.is_none() {
            self.sink.flush();
        }
        self.guard.working.fetch_add(self.sink.grown, Relaxed);
        (self.sink.added, self.halt)
    }

    /// Counts work. True if the run must stop.
    #[inline(always)]
    pub fn tick(&mut self, work: usize) -> bool {
        self.ticks += work as u64;
        self.ticks >= self.next_check && self.ask_guard()
    }

    #[cold]
    fn ask_guard(&mut self) -> bool {
        self.next_check = self.ticks + TICKS;
        self.guard.working.fetch_add(std::mem::take(&mut self.sink.grown), Relaxed);
        self.halt = self.guard.check(0).err();
        self.halt.is_some()
    }

    #[inline(always)]
    pub fn descend(&mut self, cursor: Cursor, place: usize, value: Value) {
        if cursor.descends {
            let Slot { node, levels, .. } = self.slots[cursor.slot];
            self.slots[cursor.slot + 1].node = node.child(levels, place, value);
        }
    }

    #[inline(always)]
    pub fn set_key(&mut self, key: &[Variable]) {
        let registers = &self.registers;
        self.sink.set_key(|place| registers[key[place]]);
    }

    /// True if nothing more is wanted: the subquery has its answer, or the run has halted.
    pub fn run(&mut self, mut steps: &[Step]) -> bool {
        while let Some((step, rest)) = steps.split_first() {
            let holds = match step {
                Step::Bind(bind) => return self.bind(bind, rest),
                &Step::Seek(cursor, variable) => {
                    let value = self.registers[variable];
                    self.slots[cursor.slot].node.find(value).map(|place| self.descend(cursor, place, value)).is_some()
                }
                Step::Lookup(slot, key) => {
                    self.key.clear();
                    self.key.extend(key.iter().map(|&variable| self.registers[variable]));
                    let slot = &mut self.slots[*slot];
                    slot.known.and_then(|known| known.get(&self.key)).map(|words| slot.node.words = words).is_some()
                }
                &Step::Compare(comparison, kind, left, right) => {
                    comparison.holds(kind, self.registers[left], self.registers[right])
                }
                &Step::Copy { from, to } => {
                    self.registers[to] = self.registers[from];
                    true
                }
                Step::Compute(compute) if compute.computation.function == Function::Range => {
                    return self.range(compute, rest);
                }
                Step::Compute(compute) => self.compute(compute),
                Step::Subquery(subquery) => self.subquery(subquery),
                Step::Fail => false,
                &Step::Gather(aggregator, target) => return self.gather(aggregator, target),
                Step::Emit(key, member) => {
                    self.set_key(key);
                    self.sink.add(Word::of(self.registers[*member]));
                    false
                }
            };
            if !holds {
                break;
            }
            steps = rest;
        }
        self.halt.is_some()
    }

    fn gather(&mut self, aggregator: Aggregator, target: Option<Variable>) -> bool {
        let accumulator = &mut self.accumulator;
        accumulator.count += 1;
        if let Some(target) = target {
            let (kind, value) = (self.rule.registers[target].kind, self.registers[target]);
            match aggregator {
                Aggregator::Min if accumulator.count > 1 && kind.compare(accumulator.value, value).is_le() => {}
                Aggregator::Max if accumulator.count > 1 && kind.compare(accumulator.value, value).is_ge() => {}
                Aggregator::Min | Aggregator::Max => accumulator.value = value,
                _ if kind == Kind::Float => accumulator.sum += widen(kind, value),
                _ => accumulator.whole_sum += i128::from(whole(kind, value)),
            }
        }
        aggregator == Aggregator::Any
    }

    fn subquery(&mut self, subquery: &Subquery) -> bool {
        let key = |machine: &Self| {
            subquery.parameters.iter().map(|&variable| machine.registers[variable]).collect::<SmallVec<_>>()
        };
        let memo = &self.memos[subquery.number];
        let remembered = if memo.is_empty() { None } else { memo.get(&key(self)).copied() };
        let result = remembered.unwrap_or_else(|| {
            let before = self.ticks;
            let result = self.aggregate(subquery);
            if self.ticks - before >= MEMO_TICKS {
                let (key, memo) = (key(self), &mut self.memos[subquery.number]);
                if memo.len() >= MEMO_LIMIT {
                    memo.clear();
                }
                memo.insert(key, result);
            }
            result
        });
        result.filter(|_| self.halt.is_none()).is_some_and(|result| match subquery.outcome {
            Outcome::MustHold(wanted) => (result != 0) == wanted,
            Outcome::Equals(variable) => self.registers[variable] == result,
            Outcome::Binds(variable) => {
                self.registers[variable] = result;
                true
            }
        })
    }

    fn aggregate(&mut self, subquery: &Subquery) -> Option<Value> {
        let outer = std::mem::take(&mut self.accumulator);
        self.run(&subquery.steps);
        let Accumulator { count, value, sum, whole_sum } = std::mem::replace(&mut self.accumulator, outer);
        let (Outcome::Binds(result) | Outcome::Equals(result)) = subquery.outcome else { return Some(count as Value) };
        let total = sum + whole_sum as f64;
        match subquery.aggregator {
            Aggregator::Sum if self.rule.follows_souffle && self.rule.registers[result].kind != Kind::Float => {
                Some(whole_sum as Value)
            }
            Aggregator::Sum => self.narrow(result, total),
            Aggregator::Count | Aggregator::Any => self.narrow(result, count as f64),
            _ if count == 0 => None,
            Aggregator::Mean => self.narrow(result, total / count as f64),
            Aggregator::Min | Aggregator::Max => Some(value),
        }
    }
}
