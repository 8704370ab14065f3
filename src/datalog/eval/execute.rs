//! One rule's run: its plan, the indexes that the plan reads, and the threads that share the work.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::fixpoint::{Fixpoint, Member};
use super::guard::Halt;
use super::layout::growing;
use super::machine::{Budget, Data, Machine, Run, Share};
use super::variant::{Choice, InputData, Prepared, Variant};
use crate::datalog::plan::{self, Plan, RelationSize, Request, Version};
use crate::datalog::rule::{Id, Variable};
use crate::datalog::store::{Growing, Sink};

/// A plan that costs less than this runs on the calling thread.
const PARALLEL_COST: f64 = if cfg!(test) { 40.0 } else { 20_000.0 };
/// Statistics are reviewed after so many ticks, and so many more for each word that the sample is drawn from.
const REVIEW_TICKS: (u64, u64) = if cfg!(test) { (8, 0) } else { (50_000, 16) };

impl Fixpoint<'_, '_> {
    pub(super) fn apply(&mut self, variant: &mut Variant) -> Result<(), Halt> {
        let started = self.evaluator.profile.is_some().then(Instant::now);
        let mut outcome = self.try_apply(variant);
        // The fault may have come from a row that the rest of the body rules out.
        while let Err(Halt::Fault(variable, _)) = outcome
            && !variant.faulty.contains(&variable)
        {
            variant.faulty.push(variable);
            variant.choices.clear();
            outcome = self.try_apply(variant);
        }
        variant.time += started.map_or(Duration::ZERO, |started| started.elapsed());
        variant.runs += 1;
        outcome
    }

    pub(super) fn try_apply(&mut self, variant: &mut Variant) -> Result<(), Halt> {
        self.evaluator.guard.check(0)?;
        let magnitude = |rows: usize| rows.max(16).ilog2() / 2;
        let delta_rows = variant.delta.map_or(0, |(_, member)| self.members[member].rounds.delta_rows);
        self.review_statistics(variant);
        let reads = || variant.reads.iter().map(|&read| &self.members[read].rounds);
        let rows = reads().map(|rounds| rounds.rows).sum();
        let sizes = (magnitude(delta_rows), magnitude(rows), reads().map(|rounds| rounds.surprises).sum());
        if variant.choices.iter().all(|choice| choice.0 != sizes) {
            let plan = self.plan(variant, &[]);
            variant.choices.push((sizes, Choice { ready: self.prepare(plan)?, is_settled: false }));
        }
        let place = variant.choices.iter().rposition(|choice| choice.0 == sizes).expect("it was just added");
        variant.choices[place].1 = self.run_or_adapt(variant, variant.choices[place].1.clone())?;
        Ok(())
    }

    /// A rule that works hard may rest on a sample that no longer fits. Each review waits for twice the work.
    fn review_statistics(&mut self, variant: &mut Variant) {
        let words = || variant.reads.iter().map(|&read| self.members[read].words() as u64).sum::<u64>();
        if variant.ticks > 2 * variant.reviewed_at + REVIEW_TICKS.0 && variant.ticks > REVIEW_TICKS.1 * words() {
            variant.reviewed_at = variant.ticks;
            for &read in &variant.reads {
                let Member { relation, rounds, .. } = &mut self.members[read];
                relation.iter().for_each(|relation| rounds.review_statistics(relation));
            }
        }
    }

    pub(super) fn plan(&mut self, variant: &Variant, avoided: &[Vec<Variable>]) -> Plan {
        for &read in &variant.reads {
            let Member { relation, rounds, .. } = &mut self.members[read];
            relation.iter().for_each(|relation| rounds.refresh_statistics(relation));
        }
        let relation_size = |id: Id| match self.places.get(&id) {
            Some(&member) => self.members[member].rounds.relation_size(self.relation(member)),
            None => {
                let relation = &self.evaluator.store.relations[&id];
                let (statistics, orders) = (relation.statistics(), relation.orders());
                RelationSize { statistics, rows: relation.size() as f64, delta_rows: None, orders }
            }
        };
        let (rule, delta, faulty) = (&*variant.rule, variant.delta.map(|(place, _)| place), &variant.faulty[..]);
        let set_column = self.members[variant.head].relation.as_ref().map(Growing::set_column);
        plan::compile::plan(&Request { rule, delta, set_column, faulty, avoided, relation_size: &relation_size })
    }

    fn relation(&self, member: usize) -> &Growing {
        self.members[member].relation.as_ref().expect("a recursive relation exists from the start")
    }

    pub(super) fn prepare(&mut self, mut plan: Plan) -> Result<Arc<Prepared>, Halt> {
        if matches!(plan.steps[0], plan::Step::Fail) {
            plan.inputs.clear();
        }
        self.build_indexes(&plan)?;
        let input_data = |input: &plan::Input| match (input.version, self.places.get(&input.predicate)) {
            (_, None) => InputData::Whole(self.evaluator.store.relations[&input.predicate].index(&input.columns)),
            (Version::Delta, _) => InputData::Delta,
            (_, Some(&member)) if self.relation(member).columns == input.columns => InputData::Member(member),
            (_, Some(&member)) => InputData::View(member, self.members[member].rounds.view(&input.columns)),
        };
        Ok(Arc::new(Prepared { inputs: plan.inputs.iter().map(input_data).collect(), plan }))
    }

    fn build_indexes(&self, plan: &Plan) -> Result<(), Halt> {
        let (finished, guard) = (&self.evaluator.store.relations, &self.evaluator.guard);
        let whole = plan.inputs.iter().filter(|input| input.version == Version::Whole);
        let mut wanted: Vec<(Id, &[usize])> = whole.map(|input| (input.predicate, &input.columns[..])).collect();
        wanted.sort_unstable_by(|left, right| right.cmp(left));
        wanted.dedup_by(|shorter, longer| shorter.0 == longer.0 && longer.1.starts_with(shorter.1));
        wanted.retain(|(id, columns)| finished[id].existing_index(columns).is_none());
        let space = wanted.iter().map(|(id, columns)| finished[id].index_space(columns)).sum();
        guard.check(space)?;
        let build = |(id, columns): &(Id, &[usize])| finished[id].index(columns).bytes();
        let bytes = if space > 1 << 18 { wanted.par_iter().map(build).sum() } else { wanted.iter().map(build).sum() };
        guard.kept.fetch_add(bytes, Relaxed);
        Ok(())
    }

    pub(super) fn execute(&mut self, variant: &mut Variant, ready: &Prepared, budget: Budget) -> Result<(), Halt> {
        let (mut reads_head, mut delta) = (false, (0, 1));
        for (input, data) in ready.plan.inputs.iter().zip(&ready.inputs) {
            match (data, variant.delta) {
                (&InputData::Member(member), _) => reads_head |= member == variant.head,
                (&InputData::View(member, view), _) => {
                    let Member { relation, rounds, .. } = &mut self.members[member];
                    relation
                        .iter()
                        .try_for_each(|relation| rounds.views[view].catch_up(relation, &self.evaluator.guard))?;
                }
                (InputData::Delta, Some((_, member))) => {
                    delta = self.members[member].rounds.index_delta(&input.columns, &self.evaluator.guard)?;
                }
                _ => {}
            }
        }
        // A relation cannot be read while it is written, so then the rows go through another.
        let own = if reads_head { None } else { self.members[variant.head].relation.take() };
        let mut target =
            own.unwrap_or_else(|| growing(variant.rule.head.arguments.len(), ready.plan.set_column, false));
        let Run { mut added, ticks, halt } = self.share_out(variant, ready, delta, &mut target, budget);
        match &mut self.members[variant.head].relation {
            Some(relation) => added = relation.absorb(&target),
            taken => *taken = Some(target),
        }
        variant.rows += added;
        variant.ticks += ticks;
        halt.map_or(Ok(()), Err)
    }

    /// A task is a part of the delta rows, or a share of one. Each thread takes the next task as it gets free.
    fn share_out(
        &self,
        variant: &Variant,
        Prepared { plan, inputs }: &Prepared,
        (index, parts): (usize, usize),
        target: &mut Growing,
        budget: Budget,
    ) -> Run {
        let threads = if plan.cost > PARALLEL_COST || parts > 1 { rayon::current_num_threads() } else { 1 };
        let is_shared = threads > 1 && parts < 2 * threads && plan.binds().next().is_some();
        let shares = if is_shared { Share::BY_BITS * (4 * threads).div_ceil(parts) } else { 1 };
        let (tasks, next_task, writer) = (parts * shares, AtomicUsize::new(0), target.writer());
        let (members, guard, delta) = (&self.members, &self.evaluator.guard, variant.delta.map_or(0, |delta| delta.1));
        let work = |_| {
            let mut machine = Machine::new(&variant.rule, plan, Sink::new(&writer), guard, budget);
            for task in std::iter::repeat_with(|| next_task.fetch_add(1, Relaxed)).take_while(|&task| task < tasks) {
                let data = inputs.iter().map(|input_data| match *input_data {
                    InputData::Whole(ref trie) => Data::Trie(trie),
                    InputData::Member(member) => Data::Known(members[member].relation.as_ref().expect("it is read")),
                    InputData::View(member, view) => Data::Known(&members[member].rounds.views[view].rows),
                    InputData::Delta => Data::Trie(members[delta].rounds.delta_trie(index, task / shares)),
                });
                if machine.run_task(data, Share { index: task, of: tasks }, Share { index: task % shares, of: shares })
                {
                    next_task.store(tasks, Relaxed);
                }
            }
            machine.finish()
        };
        let join = |left: Run, right: Run| Run {
            added: left.added + right.added,
            ticks: left.ticks + right.ticks,
            halt: left.halt.or(right.halt),
        };
        match threads.min(tasks) {
            1 => work(0),
            workers => (0..workers).into_par_iter().with_max_len(1).map(work).reduce(Run::default, join),
        }
    }
}
