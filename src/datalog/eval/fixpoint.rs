//! Semi-naive evaluation of relations that are recursive with each other, or of a single one.
//!
//! Relations take turns. In its turn, what a relation has gained is joined with all that the others have by then, so a
//! rule whose relations gained nothing costs nothing.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::Evaluator;
use super::growth::Rounds;
use super::guard::Halt;
use super::layout::{growing, transpose_if_sparse};
use super::sieve::{Memory, Policy};
use super::stratum::{Layout, Stratum};
use super::variant::Variant;
use crate::datalog::rule::{Id, Rule};
use crate::datalog::store::{Growing, Relation};
use crate::diagnostic::Result;

/// A helper may have so many words, and so many times those of all else that is read and derived.
const HELPER_WORDS: (usize, usize) = if cfg!(test) { (8, 0) } else { (1 << 20, 8) };

#[derive(Default)]
pub struct Member {
    /// None until a rule has decided which column is stored as sets.
    pub relation: Option<Growing>,
    pub rounds: Rounds,
    /// The variants that read its delta rows.
    readers: Vec<usize>,
    /// If its rows are offered to a sieve: the sieve's place in the stratum, and its memory.
    sieve: Option<(usize, Memory)>,
    is_waiting: bool,
    bytes: usize,
}

pub struct Fixpoint<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    stratum: &'e Stratum,
    /// Places in `members`.
    pub places: FxHashMap<Id, usize>,
    pub members: Vec<Member>,
    /// The members that have gained rows since their last turn.
    waiting: VecDeque<usize>,
    /// Of all members, as of their last turns.
    bytes: usize,
}

impl Member {
    pub fn len(&self) -> usize {
        self.relation.as_ref().map_or(0, Growing::len)
    }

    pub fn words(&self) -> usize {
        self.relation.as_ref().map_or(0, Growing::word_count)
    }
}

impl Evaluator<'_> {
    /// The stratum's own relations, in their order. All else that its rules read is in the store.
    pub(super) fn fixpoint(&mut self, stratum: &Stratum) -> Result<Vec<Relation>> {
        let places: FxHashMap<Id, usize> = stratum.layouts.iter().map(|layout| layout.id).zip(0..).collect();
        let mut members: Vec<Member> = stratum.layouts.iter().map(|_| Member::default()).collect();
        let (mut variants, mut facts) = (Vec::new(), Vec::new());
        for rule in &stratum.rules {
            if rule.body.is_empty() {
                facts.push(rule);
                continue;
            }
            let recursive = rule.positive_atoms().filter(|(_, atom)| places.contains_key(&atom.predicate));
            let choices: Vec<_> = recursive.map(|(place, atom)| Some((place, places[&atom.predicate]))).collect();
            // Only rows that are being offered can be rejected.
            let rejects = stratum.sieves.iter().flat_map(|sieve| sieve.rules()).any(|other| Arc::ptr_eq(other, rule));
            for &delta in
                if choices.is_empty() { &[None][..] } else { &choices[..if rejects { 1 } else { choices.len() }] }
            {
                delta.inspect(|&(_, member)| members[member].readers.push(variants.len()));
                variants.push(Variant::new(rule.clone(), places[&rule.head.predicate], delta, &places));
            }
        }
        for (place, sieve) in stratum.sieves.iter().enumerate() {
            members[places[&sieve.offered]].sieve = Some((place, Memory::default()));
        }
        if !stratum.sieves.is_empty() || variants.iter().any(|variant| variant.delta.is_some()) {
            for (member, layout) in members.iter_mut().zip(&stratum.layouts) {
                member.relation = Some(growing(layout.arity, layout.set_column, true));
            }
        }
        let mut fixpoint = Fixpoint { evaluator: self, stratum, places, members, waiting: VecDeque::new(), bytes: 0 };
        let outcome = fixpoint.run(&mut variants, &facts);
        let Fixpoint { evaluator, members, .. } = fixpoint;
        evaluator.guard.working.store(0, Relaxed);
        if let Some(profile) = &mut evaluator.profile {
            profile.rules.extend(variants.iter().filter_map(Variant::report));
        }
        let mut classes = FxHashMap::default();
        for (place, memory) in members.iter().flat_map(|member| &member.sieve) {
            let sieve = &stratum.sieves[*place];
            classes.extend(matches!(sieve.policy, Policy::Classes).then(|| (sieve.kept, memory.final_classes())));
        }
        let own = members.into_iter().zip(&stratum.layouts[..stratum.own]);
        let relations = own.map(|(member, layout)| match (classes.remove(&layout.id), member.relation) {
            (None, Some(rows)) if member.sieve.is_none() => Relation::derived(rows),
            (cells, _) => Relation::listed(layout.arity, cells.unwrap_or_default()),
        });
        outcome.map(|()| relations.collect())
    }
}

impl Fixpoint<'_, '_> {
    fn run(&mut self, variants: &mut [Variant], facts: &[&Arc<Rule>]) -> Result<()> {
        variants.iter_mut().filter(|variant| variant.delta.is_none()).try_for_each(|variant| self.derive(variant))?;
        facts.chunk_by(|left, right| left.head.predicate == right.head.predicate).for_each(|same| self.add_facts(same));
        self.members[0].relation.iter_mut().filter(|_| self.stratum.may_transpose).for_each(transpose_if_sparse);
        let limit =
            |(place, layout): (usize, &Layout)| Some((place, self.evaluator.catalog.get(layout.id)?.size_limit?));
        let limits: Vec<(usize, usize)> = self.stratum.layouts.iter().enumerate().filter_map(limit).collect();
        while let Some(turn) = self.waiting.pop_front() {
            if limits.iter().any(|&(member, rows)| self.members[member].len() >= rows) {
                break;
            }
            self.advance(turn);
            for reader in 0..self.members[turn].readers.len() {
                let variant = &mut variants[self.members[turn].readers[reader]];
                if variant.reads.iter().all(|&read| self.members[read].rounds.rows > 0) && !self.is_covered(variant) {
                    self.derive(variant)?;
                }
            }
            self.sift(turn);
            self.members[turn].rounds.finish();
        }
        Ok(())
    }

    /// Passes the delta rows of a member through its sieve, if it has one.
    fn sift(&mut self, turn: usize) {
        let Some((place, mut memory)) = self.members[turn].sieve.take() else { return };
        let (sieve, cells) = (&self.stratum.sieves[place], self.members[turn].rounds.delta_cells());
        let rejected =
            sieve.rules().first().and_then(|rule| self.members[self.places[&rule.head.predicate]].relation.as_ref());
        let rows = cells.chunks_exact(sieve.kinds.len()).filter(|row| rejected.is_none_or(|rows| !rows.contains(row)));
        let (cells, kept) =
            (sieve.sift(rows.collect(), &mut memory, &mut self.evaluator.store.counter), self.places[&sieve.kept]);
        self.members[turn].sieve = Some((place, memory));
        self.members[kept].relation.iter_mut().for_each(|relation| relation.add_rows(&cells));
        self.wake(kept);
    }

    /// If all of a relation's rows are in its delta, the variant for its first atom finds everything.
    fn is_covered(&self, variant: &Variant) -> bool {
        variant.delta.is_some_and(|(place, member)| {
            let (rounds, id) = (&self.members[member].rounds, self.stratum.layouts[member].id);
            rounds.rows == rounds.delta_rows
                && variant.rule.positive_atoms().any(|(earlier, atom)| earlier < place && atom.predicate == id)
        })
    }

    fn derive(&mut self, variant: &mut Variant) -> Result<()> {
        let (rule, head) = (variant.rule.clone(), variant.head);
        let outcome = self.adding(&rule, |fixpoint| fixpoint.apply(variant)).and_then(|()| self.check_helper(head));
        outcome.map_err(|halt| self.evaluator.guard.error_in(halt, &rule, self.members[head].len()))
    }

    fn add_facts(&mut self, facts: &[&Arc<Rule>]) {
        let (head, arity) = (self.places[&facts[0].head.predicate], facts[0].head.arguments.len());
        self.adding(facts[0], |fixpoint| {
            let relation = fixpoint.members[head].relation.get_or_insert_with(|| growing(arity, arity - 1, false));
            let cells = facts.iter().flat_map(|rule| rule.head.arguments.iter().map(|&at| rule.registers[at].value));
            relation.add_rows(&cells.collect::<Option<Vec<_>>>().expect("a fact has constants"));
        });
    }

    /// Runs a job that adds the rows of a rule to its head, and passes on what is new.
    fn adding<T>(&mut self, rule: &Arc<Rule>, job: impl FnOnce(&mut Self) -> T) -> T {
        let head = self.places[&rule.head.predicate];
        let steps = self.stratum.steps_from(rule).map(|steps| self.places[&steps]);
        let marks = steps.and(self.members[head].relation.as_ref()).map(Growing::delta_marks);
        let result = job(self);
        if let (Some(steps), Some(marks)) = (steps, marks) {
            let rows = self.members[head].relation.as_ref().map(|relation| relation.delta_since(&marks));
            self.members[steps].relation.iter_mut().zip(rows).for_each(|(steps, rows)| steps.writer().add(rows));
            self.wake(steps);
        }
        self.wake(head);
        result
    }

    fn wake(&mut self, place: usize) {
        let member = &mut self.members[place];
        let is_read = !member.readers.is_empty() || member.sieve.is_some();
        if !member.is_waiting && is_read && member.len() > member.rounds.rows {
            member.is_waiting = true;
            self.waiting.push_back(place);
        }
    }

    fn advance(&mut self, place: usize) {
        let Member { relation: Some(relation), rounds, is_waiting, bytes, .. } = &mut self.members[place] else {
            unreachable!("a relation that waits has rows")
        };
        *is_waiting = false;
        rounds.advance(relation);
        self.bytes -= std::mem::replace(bytes, rounds.bytes() + relation.bytes());
        self.bytes += *bytes;
        self.evaluator.guard.working.store(self.bytes, Relaxed);
    }

    /// Gives up if a helper has grown out of all proportion.
    fn check_helper(&self, place: usize) -> Result<(), Halt> {
        let words = self.members[place].words();
        if place < self.stratum.own || words <= HELPER_WORDS.0 {
            return Ok(());
        }
        let atoms = self.stratum.rules.iter().flat_map(|rule| rule.positive_atoms());
        let read =
            atoms.filter_map(|(_, atom)| self.evaluator.store.relations.get(&atom.predicate)).map(Relation::size);
        let others = self.members[..self.stratum.own].iter().map(Member::words).chain(read.max());
        if words > HELPER_WORDS.1 * others.sum::<usize>() { Err(Halt::Allowance) } else { Ok(()) }
    }
}
