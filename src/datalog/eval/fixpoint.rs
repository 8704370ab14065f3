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
use super::stratum::Stratum;
use super::variant::Variant;
use crate::datalog::rule::{Id, Rule};
use crate::datalog::store::{Growing, Relation, Word};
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
            for &delta in if choices.is_empty() { &[None][..] } else { &choices } {
                delta.inspect(|&(_, member)| members[member].readers.push(variants.len()));
                variants.push(Variant::new(rule.clone(), places[&rule.head.predicate], delta, &places));
            }
        }
        if variants.iter().any(|variant| variant.delta.is_some()) {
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
        let own = members.into_iter().zip(&stratum.layouts[..stratum.own]);
        let relations = own.map(|(member, layout)| {
            member.relation.map_or_else(|| Relation::listed(layout.arity, Vec::new()), Relation::derived)
        });
        outcome.map(|()| relations.collect())
    }
}

impl Fixpoint<'_, '_> {
    fn run(&mut self, variants: &mut [Variant], facts: &[&Arc<Rule>]) -> Result<()> {
        variants.iter_mut().filter(|variant| variant.delta.is_none()).try_for_each(|variant| self.derive(variant))?;
        facts.chunk_by(|left, right| left.head.predicate == right.head.predicate).for_each(|same| self.add_facts(same));
        self.members[0].relation.iter_mut().filter(|_| self.stratum.may_transpose).for_each(transpose_if_sparse);
        while let Some(turn) = self.waiting.pop_front() {
            self.advance(turn);
            for reader in 0..self.members[turn].readers.len() {
                let variant = &mut variants[self.members[turn].readers[reader]];
                if variant.reads.iter().all(|&read| self.members[read].rounds.rows > 0) && !self.is_covered(variant) {
                    self.derive(variant)?;
                }
            }
            self.members[turn].rounds.finish();
        }
        Ok(())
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
            let mut rows = Vec::new();
            for rule in facts {
                let cell =
                    |column: &usize| rule.registers[rule.head.arguments[*column]].value.expect("a fact has constants");
                let word = Word::of(cell(&relation.set_column()));
                rows.extend(relation.columns[..arity - 1].iter().map(cell).chain([word.block, word.bits]));
            }
            relation.writer().add(rows);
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
        if !member.is_waiting && !member.readers.is_empty() && member.len() > member.rounds.rows {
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
