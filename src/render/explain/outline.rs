//! The few steps of a proof that a reader needs first.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::datalog::Place;
use crate::datalog::explain::{Claim, Proofs, Step};
use crate::facts::hierarchy::reachable;
use crate::facts::names::class_of;
use crate::relation::Kind;
use crate::symbol::Symbol;

/// For one answer. A chain that was asked for keeps all of its links.
const LINES: usize = 10;

/// The things that a claim names. A class says nothing new beside one of its members.
fn things(claim: &Claim) -> Vec<&'static str> {
    let symbols = claim.row.iter().flatten().filter(|(kind, _)| *kind == Kind::Symbol);
    let all = symbols.map(|&(_, value)| Symbol::from_id(value).as_str()).unique().collect_vec();
    let is_implied = |name: &str| all.iter().any(|&other| other != name && class_of(other) == name);
    all.iter().copied().filter(|name| !is_implied(name)).collect()
}

/// A closure, or a path that rests on summaries alone.
fn is_chain(step: &Step, steps: &[Step]) -> bool {
    let premises = step.premises.iter().map(|&premise| &steps[premise].claim);
    step.claim.relation.as_ref().is_some_and(|name| name.ends_with('+'))
        || premises.filter(|claim| claim.relation.is_some()).map(|claim| claim.is_summary).dedup().eq([true])
}

struct Outline<'a> {
    whole: &'a [Step],
    /// Each with its place in the whole proof.
    kept: Vec<(usize, Step)>,
    visited: FxHashSet<usize>,
    things: FxHashSet<&'static str>,
    places: FxHashSet<&'a Place>,
}

impl<'a> Outline<'a> {
    /// Its own, or else the nearest one below it.
    fn place(&self, step: usize) -> Option<&'a Place> {
        let whole = self.whole;
        reachable([step], |step| whole[step].premises.iter().copied()).find_map(|step| whole[step].claim.place.as_ref())
    }

    /// A step of a built-in rule earns its line by relating two things, one of which is new, or by a new place.
    fn is_telling(&self, step: usize) -> bool {
        let (claim, place) = (&self.whole[step].claim, self.place(step));
        let things = things(claim);
        let is_new =
            things.iter().any(|it| !self.things.contains(it)) || place.is_some_and(|it| !self.places.contains(it));
        claim.sentence.is_some() && !claim.is_negated && place.is_some() && things.len() > 1 && is_new
    }

    /// Only what the user wrote keeps the names of its relation and its clause.
    fn keep(&mut self, step: usize, is_asked: bool) -> usize {
        let (Step { claim, reason, .. }, place) = (&self.whole[step], self.place(step));
        self.things.extend(things(claim));
        self.places.extend(place);
        let said_twice = place.map(|place| format!(" at {place}")).unwrap_or_default();
        let claim = Claim {
            sentence: claim.sentence.as_ref().map(|sentence| sentence.replacen(&said_twice, "", 1)),
            relation: claim.relation.clone().filter(|_| is_asked),
            place: place.cloned(),
            ..claim.clone()
        };
        self.kept.push((step, Step { claim, reason: reason.clone().filter(|_| is_asked), premises: Vec::new() }));
        self.kept.len() - 1
    }

    /// Goes down level by level. The premises of a folded step take its place.
    fn of_answer(&mut self, roots: &[usize]) -> Vec<usize> {
        let (whole, first) = (self.whole, self.kept.len());
        let tops = roots.iter().map(|&root| self.keep(root, true)).collect_vec();
        let mut waiting: VecDeque<_> = roots.iter().zip(&tops).map(|(&root, &top)| (root, top, true)).collect();
        while let Some((step, parent, was_asked)) = waiting.pop_front() {
            let is_link = was_asked && is_chain(&whole[step], whole);
            let is_asked = is_link || whole[step].reason.as_ref().is_some_and(|reason| !reason.is_built_in);
            for &premise in &whole[step].premises {
                let (is_fresh, has_room) = (self.visited.insert(premise), self.kept.len() - first < LINES);
                let is_kept = if is_link && whole[step].reason.as_ref().is_none_or(|reason| reason.is_built_in) {
                    whole[premise].claim.relation.is_some()
                } else {
                    is_link || is_fresh && has_room && (is_asked || self.is_telling(premise))
                };
                let line = is_kept.then(|| self.keep(premise, is_asked));
                self.kept[parent].1.premises.extend(line);
                if is_fresh && !is_link {
                    waiting.push_back((premise, line.unwrap_or(parent), is_asked));
                }
            }
        }
        // Where nothing stood out, the premises are all that there is to say.
        for (&root, &top) in roots.iter().zip(&tops) {
            if self.kept[top].1.premises.is_empty() && first == 0 {
                let premises = whole[root].premises.iter().take(LINES.saturating_sub(self.kept.len()));
                self.kept[top].1.premises = premises.map(|&premise| self.keep(premise, false)).collect();
            }
        }
        tops
    }
}

/// With how many steps are folded away.
pub fn outline(proofs: &Proofs) -> (Proofs, usize) {
    let (visited, things, places) = Default::default();
    let mut outline = Outline { whole: &proofs.steps, kept: Vec::new(), visited, things, places };
    // Answers that differ only in what their sentences leave out would read alike.
    let words = |&root: &usize| proofs.steps[root].claim.sentence.as_ref().unwrap_or(&proofs.steps[root].claim.text);
    let distinct = proofs.answers.iter().unique_by(|(_, roots)| roots.iter().map(words).join("\n"));
    let answers = distinct.map(|(row, roots)| (row.clone(), outline.of_answer(roots))).collect();
    let (shown, steps): (FxHashSet<usize>, _) = outline.kept.into_iter().unzip();
    let roots = proofs.answers.iter().flat_map(|(_, roots)| roots.iter().copied());
    let all = reachable(roots, |step| proofs.steps[step].premises.iter().copied()).count();
    (Proofs { steps, answers, total: proofs.total }, all - shown.len())
}
