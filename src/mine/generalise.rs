//! What a model allows although no run did it, and what it forbids although a test did.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::builder::{Call, Counts, ModelBuilder};
use super::model::{Abstract, Letter};
use super::naming;
use super::relevance::{Basis, Judgement, RARE};
use crate::order::{Ordered, groups};

/// Between states, each named by the first of the builder's states that has its label.
pub type Edges = BTreeMap<(usize, Letter, usize), Counts>;

pub fn letter(builder: &ModelBuilder, call: Call) -> Letter {
    Letter {
        related: (call.receiver != builder.class).then(|| call.receiver.as_str()),
        signature: call.signature.as_str(),
    }
}

fn is_close(letter: Letter) -> bool {
    letter.related.is_none() && naming::closes(letter.signature)
}

/// The methods that are allowed everywhere: getters, which change nothing, and setters, which change no state.
fn accessors(builder: &ModelBuilder, fields: &[String], edges: &Edges) -> [Vec<Letter>; 2] {
    let mut totals: BTreeMap<Letter, (Counts, bool)> = BTreeMap::new();
    for (&(from, letter, to), &counts) in edges.iter().filter(|(edge, _)| edge.0 != 0 && edge.1.related.is_none()) {
        let (total, moves) = totals.entry(letter).or_default();
        total.join(counts);
        *moves |= from != to;
    }
    let refused: FxHashSet<Letter> = builder.refusals.keys().map(|&(_, call)| letter(builder, call)).collect();
    let free = totals.into_iter().filter(|(letter, _)| !refused.contains(letter));
    let (mut getters, mut setters) = (Vec::new(), Vec::new());
    for (letter, (counts, moves)) in free {
        if naming::reads(letter.signature, fields) && (counts.all - counts.pure) * RARE <= counts.all {
            getters.push(letter);
        } else if naming::sets(letter.signature, fields) && !moves {
            setters.push(letter);
        }
    }
    [getters, setters]
}

struct Guesser<'g> {
    judgement: &'g Judgement,
    /// All but the initial one.
    states: Vec<usize>,
    open: FxHashSet<usize>,
}

impl Guesser<'_> {
    fn values(&self, state: usize) -> impl Iterator<Item = usize> {
        self.judgement.columns.iter().flatten().map(move |column| column.of_state[state])
    }

    /// The states that a call leads to from `state`, if it does to the fields what it did in the most similar states.
    fn targets(&self, state: usize, steps: &[(usize, usize)]) -> BTreeSet<usize> {
        let distance = |a: usize, b: &[usize]| self.values(a).zip(b).filter(|(a, b)| a != *b).count();
        let here = Vec::from_iter(self.values(state));
        let target = |&(from, to): &(usize, usize)| {
            let effects = self.values(from).zip(self.values(to)).zip(&here);
            let wanted = Vec::from_iter(effects.map(|((from, to), &here)| if from == to { here } else { to }));
            let alike = self.states.iter().filter(|it| self.open.contains(it) == self.open.contains(&to));
            alike.copied().min_set_by_key(|&it| distance(it, &wanted))
        };
        steps.iter().min_set_by_key(|step| distance(step.0, &here)).into_iter().flat_map(target).collect()
    }

    /// A call that has taken the last one may also leave some: a sign does not say how many there are.
    fn leave_some(&self, edges: &mut Edges) {
        let only_counts = |from: usize, to: usize| {
            let mut columns = self.judgement.columns.iter().flatten();
            columns.all(|column| column.at(from) == column.at(to) || *column.at(to) == Abstract::Zero)
        };
        let taking = edges.keys().filter(|it| it.0 != 0 && naming::takes(it.1.signature) && only_counts(it.0, it.2));
        for (state, letter, _) in Vec::from_iter(taking.copied()) {
            edges.entry((state, letter, state)).or_default();
        }
    }

    /// Allows each call in each state before `close`, unless a field bans it there.
    fn fill(&self, declared: impl Iterator<Item = Letter>, edges: &mut Edges) {
        let name = |letter: Letter| (letter.related, naming::name(letter.signature));
        let seen = || edges.keys().filter(|edge| self.open.contains(&edge.0) && edge.0 != 0);
        let by_letter = BTreeMap::from_iter(groups(seen().map(|edge| (edge.1, (edge.0, edge.2)))));
        let by_name = BTreeMap::from_iter(groups(seen().map(|edge| (name(edge.1), (edge.0, edge.2)))));
        let letters = edges.keys().filter(|edge| edge.0 != 0).map(|edge| edge.1).chain(declared).distinct();
        for (&state, letter) in self.states.iter().filter(|it| self.open.contains(it)).cartesian_product(letters) {
            let own = by_letter.get(&letter);
            if own.is_some_and(|steps| steps.iter().any(|step| step.0 == state))
                || self.judgement.bans(state, name(letter))
            {
                continue;
            }
            // An overload that no run has called is taken to be like the others.
            let targets = own.or(by_name.get(&name(letter))).map_or([state].into(), |steps| self.targets(state, steps));
            edges.extend(targets.into_iter().map(|to| ((state, letter, to), Counts::default())));
        }
    }
}

/// `merged` gives the state that stands for each of the builder's. Gives the getters.
pub fn generalise(builder: &ModelBuilder, judgement: &Judgement, merged: &[usize], edges: &mut Edges) -> Vec<Letter> {
    let [getters, setters] = accessors(builder, &judgement.names, edges);
    let open: FxHashSet<usize> =
        judgement.closed.iter().zip(merged).filter(|(is_closed, _)| !**is_closed).map(|it| *it.1).collect();
    let closing = edges.iter().filter(|(edge, _)| is_close(edge.1));
    let closings = closing.clone().map(|it| it.1.all).sum::<u64>();
    let mut closers = closing.map(|it| it.0.1).distinct();
    // A method that always closes the object may find it closed.
    for (&call, &count) in &builder.closings {
        let letter = letter(builder, call);
        closers
            .extend((count >= edges.iter().filter(|it| it.0.1 == letter).map(|it| it.1.all).sum()).then_some(letter));
    }
    edges.retain(|&(from, letter, to), counts| {
        let is_trial = counts.by_tests == counts.all && counts.all * RARE <= closings;
        open.contains(&from) || from != to || !is_trial || is_close(letter) || getters.contains(&letter)
    });
    let guesser = Guesser { judgement, states: edges.keys().map(|edge| edge.2).distinct(), open };
    if judgement.basis == Basis::Seen {
        closers.clear();
    } else {
        // What no run has called is taken to be like the rest: it needs an object that is not closed.
        let (seen, first_states) =
            (edges.keys().map(|edge| edge.1).distinct(), edges.keys().filter(|edge| edge.0 == 0));
        let first_states = first_states.map(|edge| edge.2).distinct();
        let has_states = guesser.states.len() > 1;
        let declared =
            builder.methods.iter().filter(|_| has_states).map(|&signature| Letter { related: None, signature });
        let (constructors, methods): (Vec<_>, Vec<_>) =
            declared.filter(|it| !seen.contains(it)).partition(|it| it.signature.starts_with("<init>"));
        let is_overload =
            |it: Letter| seen.iter().any(|seen| naming::name(seen.signature) == naming::name(it.signature));
        let is_closable = guesser.states.iter().any(|state| !guesser.open.contains(state));
        let is_known = |it: &Letter| match naming::reads(it.signature, &judgement.names) {
            true => false,
            false if is_close(*it) => !closers.is_empty(),
            false => is_overload(*it) || is_closable && !naming::reopens(it.signature),
        };
        let methods = Vec::from_iter(methods.into_iter().filter(is_known));
        closers.extend(methods.iter().filter(|it| is_close(**it)));
        guesser.fill(methods.into_iter(), edges);
        guesser.leave_some(edges);
        let starts = constructors.into_iter().cartesian_product(first_states);
        edges.extend(starts.map(|(letter, state)| ((0, letter, state), Counts::default())));
    }
    for state in guesser.states {
        for &letter in getters.iter().chain(if guesser.open.contains(&state) { &setters } else { &closers }) {
            edges.entry((state, letter, state)).or_default();
        }
    }
    getters
}
