//! Semi-naive evaluation of relations that are recursive with each other, or of a single one.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::growth::Rounds;
use super::guard::{Guard, Halt};
use super::layout::{growing, passed_column, transpose_if_sparse};
use super::machine::{Data, Machine, Share};
use super::profile::{Profile, RuleProfile, describe};
use crate::datalog::plan::{self, Plan, RelationSize, Request, Version};
use crate::datalog::rule::{Id, Rule, Variable};
use crate::datalog::store::{Growing, Relation, Sink, Trie, Word};
use crate::diagnostic::Result;

/// A plan that costs less than this runs on the calling thread.
const PARALLEL_COST: f64 = if cfg!(test) { 40.0 } else { 20_000.0 };

/// A rule, with at most one of its recursive atoms chosen to read only delta rows.
struct Variant {
    rule: Arc<Rule>,
    head: usize,
    /// The atom's place in the body, and its member.
    delta: Option<(usize, usize)>,
    /// The members that the rule reads.
    reads: Vec<usize>,
    history: History,
}

/// What running a variant has shown so far.
#[derive(Default)]
struct History {
    /// The variables whose computation has failed.
    faulty: Vec<Variable>,
    /// By the magnitudes of the delta and of all rows.
    plans: Vec<((u32, u32), Arc<Prepared>)>,
    time: Duration,
    rows: usize,
    runs: usize,
}

/// A plan whose indexes exist.
struct Prepared {
    plan: Plan,
    inputs: Vec<InputData>,
}

enum InputData {
    Whole(Arc<Trie>),
    /// A member, and one of its views.
    Known(usize, usize),
    Delta,
}

pub struct Fixpoint<'a> {
    finished: &'a FxHashMap<Id, Relation>,
    guard: &'a Guard,
    members: FxHashMap<Id, usize>,
    /// None until a rule has decided which column is stored as sets.
    relations: Vec<Option<Growing>>,
    rounds: Vec<Rounds>,
}

/// The relations that `rules` define, in the order of `ids`. All else that they read is `finished`.
pub fn solve(
    ids: &[Id],
    rules: &[Arc<Rule>],
    finished: &FxHashMap<Id, Relation>,
    guard: &Guard,
    profile: Option<&mut Profile>,
) -> Result<Vec<Relation>> {
    let members: FxHashMap<Id, usize> = ids.iter().copied().zip(0..).collect();
    let mut arities = vec![0; ids.len()];
    let (mut variants, mut facts) = (Vec::new(), Vec::new());
    for rule in rules {
        let head = members[&rule.head.predicate];
        arities[head] = rule.head.arguments.len();
        if rule.body.is_empty() {
            facts.push((head, rule));
            continue;
        }
        let recursive: Vec<_> =
            rule.positive_atoms().filter_map(|(place, atom)| Some((place, *members.get(&atom.predicate)?))).collect();
        let reads: Vec<usize> = recursive.iter().map(|atom| atom.1).collect();
        let choices = recursive.iter().copied().map(Some).chain(recursive.is_empty().then_some(None));
        let variant =
            |delta| Variant { rule: rule.clone(), head, delta, reads: reads.clone(), history: History::default() };
        variants.extend(choices.map(variant));
    }
    let is_recursive = variants.iter().any(|variant| variant.delta.is_some());
    let start = |(&id, &arity): (&Id, &usize)| {
        is_recursive.then(|| growing(arity, passed_column(id, arity, rules, &members).unwrap_or(arity - 1), true))
    };
    let (relations, rounds) =
        (ids.iter().zip(&arities).map(start).collect(), ids.iter().map(|_| Rounds::default()).collect());
    let is_linear = ids.len() == 1 && variants.iter().all(|variant| variant.reads.len() <= 1);
    let may_transpose = is_linear && passed_column(ids[0], arities[0], rules, &members).is_some();
    let mut fixpoint = Fixpoint { finished, guard, members, relations, rounds };
    let outcome = fixpoint.run(&mut variants, &facts, may_transpose);
    guard.working.store(0, Relaxed);
    if let Some(profile) = profile {
        profile.rules.extend(variants.iter().filter(|variant| variant.history.runs > 0).map(Variant::report));
    }
    let finish = |(relation, arity): (Option<Growing>, usize)| {
        relation.map_or_else(|| Relation::listed(arity, Vec::new()), Relation::derived)
    };
    outcome.map(|()| fixpoint.relations.into_iter().zip(arities).map(finish).collect())
}

impl Variant {
    fn report(&self) -> RuleProfile {
        let History { ref plans, time, rows, runs, .. } = self.history;
        let costliest =
            plans.iter().map(|(_, ready)| &ready.plan).max_by(|left, right| left.cost.total_cmp(&right.cost));
        let (rule, mut plan) = (&self.rule, Vec::new());
        costliest.inspect(|costliest| describe(rule, &costliest.inputs, &costliest.steps, 0, &mut plan));
        RuleProfile {
            relation: rule.label.to_string(),
            place: rule.place(),
            time,
            rows,
            runs,
            plans: plans.len(),
            plan,
        }
    }
}

impl Fixpoint<'_> {
    fn run(&mut self, variants: &mut [Variant], facts: &[(usize, &Arc<Rule>)], may_transpose: bool) -> Result<()> {
        variants.iter_mut().filter(|variant| variant.delta.is_none()).try_for_each(|variant| self.apply(variant))?;
        self.add_facts(facts);
        self.relations.iter_mut().flatten().filter(|_| may_transpose).for_each(transpose_if_sparse);
        while variants.iter().any(|variant| variant.delta.is_some()) && self.advance(variants)? {
            for variant in variants.iter_mut() {
                let Some((place, member)) = variant.delta else { continue };
                // If all of an earlier atom's rows are in the delta, that atom's variant finds everything.
                let is_all_delta = |member: &usize| self.rounds[*member].rows == self.rounds[*member].delta_rows;
                let earlier = variant.rule.positive_atoms().take_while(|atom| atom.0 < place);
                let is_covered = earlier.filter_map(|(_, atom)| self.members.get(&atom.predicate)).any(is_all_delta);
                if self.rounds[member].delta_rows > 0
                    && !is_covered
                    && variant.reads.iter().all(|&read| self.rounds[read].rows > 0)
                {
                    self.apply(variant)?;
                }
            }
        }
        Ok(())
    }

    fn add_facts(&mut self, facts: &[(usize, &Arc<Rule>)]) {
        for same in facts.chunk_by(|left, right| left.0 == right.0) {
            let arity = same[0].1.head.arguments.len();
            let relation = self.relations[same[0].0].get_or_insert_with(|| growing(arity, arity - 1, false));
            let mut rows = Vec::new();
            for (_, rule) in same {
                let cell =
                    |column: &usize| rule.registers[rule.head.arguments[*column]].value.expect("a fact has constants");
                let word = Word::of(cell(&relation.set_column()));
                rows.extend(relation.columns[..arity - 1].iter().map(cell).chain([word.block, word.bits]));
            }
            relation.writer().add(rows);
        }
    }

    /// Starts a round. False if the last one found nothing.
    fn advance(&mut self, variants: &[Variant]) -> Result<bool> {
        let mut bytes = 0;
        for (rounds, relation) in self.rounds.iter_mut().zip(self.relations.iter_mut().flatten()) {
            rounds.advance(relation, self.guard).map_err(|halt| {
                let busiest = variants.iter().max_by_key(|variant| variant.history.rows).expect("a rule is recursive");
                self.guard.error_in(halt, &busiest.rule, relation.len())
            })?;
            bytes += rounds.bytes() + relation.bytes();
        }
        self.guard.working.store(bytes, Relaxed);
        Ok(self.rounds.iter().any(|rounds| rounds.delta_rows > 0))
    }

    fn apply(&mut self, variant: &mut Variant) -> Result<()> {
        let started = Instant::now();
        let mut outcome = self.try_apply(variant);
        // The fault may have come from a row that the rest of the body rules out.
        while let Err(Halt::Fault(variable, _)) = outcome
            && !variant.history.faulty.contains(&variable)
        {
            variant.history.faulty.push(variable);
            variant.history.plans.clear();
            outcome = self.try_apply(variant);
        }
        variant.history.time += started.elapsed();
        variant.history.runs += 1;
        let rows = || self.relations[variant.head].as_ref().map_or(0, Growing::len);
        outcome.map_err(|halt| self.guard.error_in(halt, &variant.rule, rows()))
    }

    fn try_apply(&mut self, variant: &mut Variant) -> Result<(), Halt> {
        self.guard.check(0)?;
        let magnitude = |rows: usize| rows.max(16).ilog2() / 2;
        let all_rows = variant.reads.iter().map(|&read| self.rounds[read].rows).sum();
        let sizes =
            (magnitude(variant.delta.map_or(0, |(_, member)| self.rounds[member].delta_rows)), magnitude(all_rows));
        let ready = match variant.history.plans.iter().rfind(|plan| plan.0 == sizes) {
            Some((_, ready)) => ready.clone(),
            None => {
                let ready = Arc::new(self.prepare(variant)?);
                variant.history.plans.push((sizes, ready.clone()));
                ready
            }
        };
        self.execute(variant, &ready)
    }

    fn prepare(&mut self, variant: &Variant) -> Result<Prepared, Halt> {
        for &read in &variant.reads {
            self.relations[read].iter().for_each(|relation| self.rounds[read].refresh_statistics(relation));
        }
        let relation_size = |id: Id| match self.members.get(&id) {
            Some(&member) => self.rounds[member].relation_size(),
            None => {
                let relation = &self.finished[&id];
                let (statistics, orders) = (relation.statistics(), relation.orders());
                RelationSize { statistics, rows: relation.size() as f64, delta_rows: None, orders }
            }
        };
        let (rule, delta) = (&*variant.rule, variant.delta.map(|(place, _)| place));
        let set_column = self.relations[variant.head].as_ref().map(Growing::set_column);
        let mut plan = plan::compile::plan(&Request {
            rule,
            delta,
            set_column,
            faulty: &variant.history.faulty,
            relation_size: &relation_size,
        });
        if matches!(plan.steps[0], plan::Step::Fail) {
            plan.inputs.clear();
        }
        self.build_indexes(&plan)?;
        let input_data = |input: &plan::Input| match input.version {
            Version::Whole => Ok(InputData::Whole(self.finished[&input.predicate].index(&input.columns))),
            Version::Delta => Ok(InputData::Delta),
            Version::Known => {
                let member = self.members[&input.predicate];
                let relation = self.relations[member].as_ref().expect("a recursive relation exists from the start");
                self.rounds[member]
                    .view(&input.columns, relation, self.guard)
                    .map(|view| InputData::Known(member, view))
            }
        };
        Ok(Prepared { inputs: plan.inputs.iter().map(input_data).collect::<Result<_, _>>()?, plan })
    }

    fn build_indexes(&self, plan: &Plan) -> Result<(), Halt> {
        let whole = plan.inputs.iter().filter(|input| input.version == Version::Whole);
        let mut wanted: Vec<(Id, &[usize])> = whole.map(|input| (input.predicate, &input.columns[..])).collect();
        wanted.sort_unstable_by(|left, right| right.cmp(left));
        wanted.dedup_by(|shorter, longer| shorter.0 == longer.0 && longer.1.starts_with(shorter.1));
        wanted.retain(|(id, columns)| self.finished[id].existing_index(columns).is_none());
        let space = wanted.iter().map(|(id, columns)| self.finished[id].index_space(columns)).sum();
        self.guard.check(space)?;
        let build = |(id, columns): &(Id, &[usize])| self.finished[id].index(columns).bytes();
        let bytes = if space > 1 << 18 { wanted.par_iter().map(build).sum() } else { wanted.iter().map(build).sum() };
        self.guard.kept.fetch_add(bytes, Relaxed);
        Ok(())
    }

    /// A task is a part of the delta rows, or a share of one. Each thread takes the next task as it gets free.
    fn execute(&mut self, variant: &mut Variant, Prepared { plan, inputs }: &Prepared) -> Result<(), Halt> {
        let delta_input = plan.inputs.iter().find(|input| input.version == Version::Delta);
        let member = variant.delta.map_or(0, |(_, member)| member);
        let (index, parts) = match delta_input {
            Some(input) => self.rounds[member].index_delta(&input.columns, self.guard)?,
            None => (0, 1),
        };
        let threads = if plan.cost > PARALLEL_COST || parts > 1 { rayon::current_num_threads() } else { 1 };
        let is_shared = threads > 1 && parts < 2 * threads && plan.can_be_shared();
        let shares = if is_shared { Share::BY_BITS * (4 * threads).div_ceil(parts) } else { 1 };
        let (tasks, next_task) = (parts * shares, AtomicUsize::new(0));

        let arity = variant.rule.head.arguments.len();
        let writer =
            self.relations[variant.head].get_or_insert_with(|| growing(arity, plan.set_column, false)).writer();
        let work = |_| {
            let mut machine = Machine::new(&variant.rule, plan, Sink::new(&writer), self.guard);
            for task in std::iter::repeat_with(|| next_task.fetch_add(1, Relaxed)).take_while(|&task| task < tasks) {
                let data = inputs.iter().map(|input_data| match input_data {
                    InputData::Whole(trie) => Data::Trie(trie),
                    &InputData::Known(member, view) => Data::Known(&self.rounds[member].views[view]),
                    InputData::Delta => Data::Trie(self.rounds[member].delta_trie(index, task / shares)),
                });
                if machine.run_task(plan, data, Share { index: task % shares, of: shares }) {
                    next_task.store(tasks, Relaxed);
                }
            }
            machine.finish()
        };
        let join = |left: (usize, Option<Halt>), right: (usize, Option<Halt>)| (left.0 + right.0, left.1.or(right.1));
        let (added, halt) = match threads.min(tasks) {
            1 => work(0),
            workers => (0..workers).into_par_iter().with_max_len(1).map(work).reduce(|| (0, None), join),
        };
        variant.history.rows += added;
        halt.map_or(Ok(()), Err)
    }
}
