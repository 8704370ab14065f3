//! Runs a plan on one thread. Each step calls the rest of the steps once for each way in which it holds.

use std::sync::atomic::Ordering::Relaxed;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::guard::{Guard, Halt};
use super::totals::{Accumulator, Memo};
use crate::datalog::ast::Aggregator;
use crate::datalog::functions::Function;
use crate::datalog::plan::{Cursor, Plan, Step};
use crate::datalog::rule::{Rule, Variable};
use crate::datalog::store::{Growing, Level, Node, Sink, Trie, Word};
use crate::relation::Value;

/// The guard is asked after about this many values.
pub const TICKS: u64 = if cfg!(test) { 16 } else { 1 << 13 };
/// Storing and indexing this much takes about as long as going over one value.
const BYTES_FOR_A_TICK: u64 = 4;
/// A row of a listing, with its part of the totals.
const LISTED_BYTES: usize = 16;

/// In ticks of one thread.
#[derive(Clone, Copy)]
pub enum Budget {
    Unlimited,
    /// After so many, the run goes on only if it is well on its way.
    Trial(u64),
    Fixed(u64),
    /// For rows that only serve another rule, so that keeping them counts as work too.
    Ahead(u64),
}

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

#[derive(Default)]
pub struct Run {
    /// New rows.
    pub added: usize,
    pub ticks: u64,
    /// What stopped the run, if anything did.
    pub halt: Option<Halt>,
}

pub struct Machine<'a, 'w> {
    pub rule: &'a Rule,
    pub plan: &'a Plan,
    pub guard: &'a Guard,
    pub budget: Budget,
    /// Which of all the tasks this is.
    pub task: Share,
    pub share: Share,
    pub sink: Sink<'a, 'w>,
    pub registers: Vec<Value>,
    pub slots: Vec<Slot<'a>>,
    pub accumulator: Accumulator,
    pub halt: Option<Halt>,
    pub patterns: FxHashMap<Value, Result<Regex, String>>,
    /// By subquery.
    pub memos: Vec<Memo>,
    /// What a listing has found so far.
    pub listed: Vec<(Value, Value)>,
    /// Scratch space for a lookup.
    key: Vec<Value>,
    pub ticks: u64,
    next_check: u64,
}

impl<'a, 'w> Machine<'a, 'w> {
    pub fn new(rule: &'a Rule, plan: &'a Plan, sink: Sink<'a, 'w>, guard: &'a Guard, budget: Budget) -> Self {
        Self {
            rule,
            plan,
            guard,
            budget,
            task: Share { index: 0, of: 1 },
            share: Share { index: 0, of: 1 },
            sink,
            registers: rule.registers.iter().map(|register| register.value.unwrap_or(0)).collect(),
            slots: vec![Slot::default(); plan.slots],
            accumulator: Accumulator::default(),
            halt: None,
            patterns: FxHashMap::default(),
            memos: (0..plan.subqueries).map(|_| Memo::default()).collect(),
            listed: Vec::new(),
            key: Vec::new(),
            ticks: 0,
            next_check: TICKS,
        }
    }

    /// `data` has an item for each of the plan's inputs. True if the run has halted.
    pub fn run_task(&mut self, data: impl Iterator<Item = Data<'a>>, task: Share, share: Share) -> bool {
        let plan = self.plan;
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
        (self.task, self.share) = (task, share);
        // A side condition may read the delta rows, which differ between tasks.
        self.memos.iter_mut().for_each(|memo| memo.results.clear());
        let stack = (64 << 10) + 4096 * self.registers.len();
        stacker::maybe_grow(stack, 2 * stack, || self.run(&plan.steps));
        self.halt.is_some()
    }

    pub fn finish(mut self) -> Run {
        if self.halt.is_none() {
            self.sink.flush();
        }
        self.guard.working.fetch_add(self.sink.grown, Relaxed);
        Run { added: self.sink.added, ticks: self.ticks, halt: self.halt }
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
        let grown = std::mem::take(&mut self.sink.grown);
        self.guard.working.fetch_add(grown, Relaxed);
        if let Budget::Ahead(ticks) = &mut self.budget {
            *ticks = ticks.saturating_sub(grown as u64 / BYTES_FOR_A_TICK);
        }
        self.halt = self.guard.check(0).err().or_else(|| self.overrun());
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
                    let slot = &mut self.slots[*slot];
                    let words = slot.known.and_then(|known| match key[..] {
                        [only] => known.get(&[self.registers[only]]),
                        _ => {
                            self.key.clear();
                            key.iter().for_each(|&variable| self.key.push(self.registers[variable]));
                            known.get(&self.key)
                        }
                    });
                    words.map(|words| slot.node.words = words).is_some()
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
                &Step::Gather(aggregator, target) => {
                    let target = target.map(|target| (self.rule.registers[target].kind, self.registers[target]));
                    self.accumulator.add(aggregator, target);
                    return aggregator == Aggregator::Any;
                }
                &Step::List(variable, target) => {
                    self.listed.push((self.registers[variable], self.registers[target.unwrap_or(variable)]));
                    self.sink.grown += LISTED_BYTES;
                    false
                }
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
}
