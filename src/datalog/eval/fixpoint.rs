//! Semi-naive evaluation of relations that are recursive with each other, or of a single one.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::growth::Progress;
use super::guard::{Guard, Halt};
use super::layout::{growing, passed_column, turn_if_sparse};
use super::machine::{Data, Machine, Share};
use super::profile::{Profile, RuleProfile};
use crate::datalog::plan::{self, Extent, Plan, Request, Version};
use crate::datalog::rule::{Id, Rule, Variable};
use crate::datalog::store::{Growing, Relation, Sink, Trie, Word};
use crate::diagnostic::Result;

/// A plan that costs less than this runs on the calling thread.
const PARALLEL_COST: f64 = if cfg!(test) { 40.0 } else { 20_000.0 };

/// A rule, with at most one of its recursive atoms chosen to read only fresh rows.
struct Variant {
    rule: Arc<Rule>,
    head: usize,
    /// The atom's place in the body, and its member.
    fresh: Option<(usize, usize)>,
    /// The members that the rule reads.
    reads: Vec<usize>,
    /// The variables whose computation has failed.
    faulty: Vec<Variable>,
    /// By the magnitudes of the fresh and of all rows.
    plans: Vec<((u32, u32), Arc<Ready>)>,
    time: Duration,
    rows: usize,
    runs: usize,
}

/// A plan whose indexes exist.
struct Ready {
    plan: Plan,
    inputs: Vec<Feed>,
}

enum Feed {
    Whole(Arc<Trie>),
    /// A member, and one of its views.
    Known(usize, usize),
    Fresh,
}

pub struct Fixpoint<'a> {
    finished: &'a FxHashMap<Id, Relation>,
    guard: &'a Guard,
    members: FxHashMap<Id, usize>,
    /// None until a rule has decided which column is stored as sets.
    relations: Vec<Option<Growing>>,
    progress: Vec<Progress>,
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
        variants.extend(choices.map(|fresh| {
            let (rule, reads) = (rule.clone(), reads.clone());
            Variant {
                rule,
                head,
                fresh,
                reads,
                faulty: Vec::new(),
                plans: Vec::new(),
                time: Duration::ZERO,
                rows: 0,
                runs: 0,
            }
        }));
    }
    let is_recursive = variants.iter().any(|variant| variant.fresh.is_some());
    let start = |(&id, &arity): (&Id, &usize)| {
        is_recursive.then(|| growing(arity, passed_column(id, arity, rules, &members).unwrap_or(arity - 1), true))
    };
    let (relations, progress) =
        (ids.iter().zip(&arities).map(start).collect(), ids.iter().map(|_| Progress::default()).collect());
    let is_linear = ids.len() == 1 && variants.iter().all(|variant| variant.reads.len() <= 1);
    let may_turn = is_linear && passed_column(ids[0], arities[0], rules, &members).is_some();
    let mut fixpoint = Fixpoint { finished, guard, members, relations, progress };
    let outcome = fixpoint.run(&mut variants, &facts, may_turn);
    guard.working.store(0, Relaxed);
    if let Some(profile) = profile {
        variants.iter().filter(|variant| variant.runs > 0).for_each(|variant| profile.add(variant.report()));
    }
    let finish = |(relation, arity): (Option<Growing>, usize)| {
        relation.map_or_else(|| Relation::listed(arity, Vec::new()), Relation::derived)
    };
    outcome.map(|()| fixpoint.relations.into_iter().zip(arities).map(finish).collect())
}

impl Variant {
    fn report(&self) -> RuleProfile {
        let plan =
            self.plans.iter().map(|(_, ready)| &ready.plan).max_by(|left, right| left.cost.total_cmp(&right.cost));
        RuleProfile::new(&self.rule, plan, self.plans.len(), self.time, self.rows, self.runs)
    }
}

impl Fixpoint<'_> {
    fn run(&mut self, variants: &mut [Variant], facts: &[(usize, &Arc<Rule>)], may_turn: bool) -> Result<()> {
        variants.iter_mut().filter(|variant| variant.fresh.is_none()).try_for_each(|variant| self.apply(variant))?;
        self.add_facts(facts);
        self.relations.iter_mut().flatten().filter(|_| may_turn).for_each(turn_if_sparse);
        while variants.iter().any(|variant| variant.fresh.is_some()) && self.advance(variants)? {
            for variant in variants.iter_mut() {
                let Some((place, member)) = variant.fresh else { continue };
                // If all of an earlier atom's rows are fresh, that atom's variant finds everything.
                let is_all_fresh = |member: &usize| self.progress[*member].rows == self.progress[*member].fresh_rows;
                let earlier = variant.rule.positive_atoms().take_while(|atom| atom.0 < place);
                let is_covered = earlier.filter_map(|(_, atom)| self.members.get(&atom.predicate)).any(is_all_fresh);
                if self.progress[member].fresh_rows > 0
                    && !is_covered
                    && variant.reads.iter().all(|&read| self.progress[read].rows > 0)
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
        for (progress, relation) in self.progress.iter_mut().zip(self.relations.iter_mut().flatten()) {
            progress.advance(relation, self.guard).map_err(|halt| {
                let busiest = variants.iter().max_by_key(|variant| variant.rows).expect("a rule is recursive");
                self.guard.complain(halt, &busiest.rule, relation.len())
            })?;
            bytes += progress.bytes() + relation.bytes();
        }
        self.guard.working.store(bytes, Relaxed);
        Ok(self.progress.iter().any(|progress| progress.fresh_rows > 0))
    }

    fn apply(&mut self, variant: &mut Variant) -> Result<()> {
        let started = Instant::now();
        let mut outcome = self.try_apply(variant);
        // The fault may have come from a row that the rest of the body rules out.
        while let Err(Halt::Fault(variable, _)) = outcome
            && !variant.faulty.contains(&variable)
        {
            variant.faulty.push(variable);
            variant.plans.clear();
            outcome = self.try_apply(variant);
        }
        variant.time += started.elapsed();
        variant.runs += 1;
        let rows = || self.relations[variant.head].as_ref().map_or(0, Growing::len);
        outcome.map_err(|halt| self.guard.complain(halt, &variant.rule, rows()))
    }

    fn try_apply(&mut self, variant: &mut Variant) -> Result<(), Halt> {
        self.guard.check(0)?;
        let magnitude = |rows: usize| rows.max(16).ilog2() / 2;
        let all_rows = variant.reads.iter().map(|&read| self.progress[read].rows).sum();
        let sizes =
            (magnitude(variant.fresh.map_or(0, |(_, member)| self.progress[member].fresh_rows)), magnitude(all_rows));
        let ready = match variant.plans.iter().rfind(|plan| plan.0 == sizes) {
            Some((_, ready)) => ready.clone(),
            None => {
                let ready = Arc::new(self.prepare(variant)?);
                variant.plans.push((sizes, ready.clone()));
                ready
            }
        };
        self.execute(variant, &ready)
    }

    fn prepare(&mut self, variant: &Variant) -> Result<Ready, Halt> {
        for &read in &variant.reads {
            self.relations[read].iter().for_each(|relation| self.progress[read].refresh_statistics(relation));
        }
        let extent = |id: Id| match self.members.get(&id) {
            Some(&member) => self.progress[member].extent(),
            None => {
                let relation = &self.finished[&id];
                Extent {
                    statistics: relation.statistics(),
                    rows: relation.size() as f64,
                    fresh_rows: None,
                    orders: relation.orders(),
                }
            }
        };
        let (rule, fresh) = (&*variant.rule, variant.fresh.map(|(place, _)| place));
        let set_column = self.relations[variant.head].as_ref().map(Growing::set_column);
        let mut plan = plan::plan(&Request { rule, fresh, set_column, faulty: &variant.faulty, extent: &extent });
        if matches!(plan.steps[0], plan::Step::Fail) {
            plan.inputs.clear();
        }
        self.build_indexes(&plan)?;
        let feed = |input: &plan::Input| match input.version {
            Version::Whole => Ok(Feed::Whole(self.finished[&input.predicate].index(&input.columns))),
            Version::Fresh => Ok(Feed::Fresh),
            Version::Known => {
                let member = self.members[&input.predicate];
                let relation = self.relations[member].as_ref().expect("a recursive relation exists from the start");
                self.progress[member].view(&input.columns, relation, self.guard).map(|view| Feed::Known(member, view))
            }
        };
        Ok(Ready { inputs: plan.inputs.iter().map(feed).collect::<Result<_, _>>()?, plan })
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

    /// A task is a part of the fresh rows, or a share of one. Each thread takes the next task as it gets free.
    fn execute(&mut self, variant: &mut Variant, Ready { plan, inputs }: &Ready) -> Result<(), Halt> {
        let fresh_input = plan.inputs.iter().find(|input| input.version == Version::Fresh);
        let member = variant.fresh.map_or(0, |(_, member)| member);
        let (index, parts) = match fresh_input {
            Some(input) => self.progress[member].index_fresh(&input.columns, self.guard)?,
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
                let data = inputs.iter().map(|feed| match feed {
                    Feed::Whole(trie) => Data::Trie(trie),
                    &Feed::Known(member, view) => Data::Known(&self.progress[member].views[view]),
                    Feed::Fresh => Data::Trie(self.progress[member].fresh_trie(index, task / shares)),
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
        variant.rows += added;
        halt.map_or(Ok(()), Err)
    }
}
