//! Makes the open sets as large as the formulas allow, once every other variable has its entity.
//!
//! It starts from all candidates and drops elements until no conflict is left. Then it tries each dropped
//! element again, together with all that were kept, so that nothing can be added to the result.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ACTIVITY;
use super::narrow::{Candidates, Choice, Problem};
use crate::codechart::matching::Matching;
use crate::codechart::structure::{Entities, Extent, sorted};
use crate::codechart::{Assignment, Claim, Predicate, Term, Value};
use crate::datalog::Guard;
use crate::diagnostic::Result;
use crate::symbol::Symbol;

pub const STEP_LIMIT: usize = 5000;

/// Elements that cannot all stay.
type Conflict = Vec<Choice>;
/// Elements that must stay.
type Kept = FxHashSet<Choice>;

#[derive(Clone)]
struct Attempt {
    candidates: Candidates,
    kept: Kept,
}

/// The assignment, if there is one, and the steps that it took. At [`STEP_LIMIT`] they were cut short.
pub fn complete(problem: &Problem<'_>, guard: &Guard, candidates: Candidates) -> Result<(Option<Assignment>, usize)> {
    let mut sets = Sets { problem, guard, steps: 0 };
    let best = sets.distinct(candidates).map(|pool| sets.largest(pool)).transpose()?.flatten();
    Ok((best.map(|best| sets.assignment(&best)), sets.steps))
}

struct Sets<'a> {
    problem: &'a Problem<'a>,
    guard: &'a Guard,
    steps: usize,
}

impl Sets<'_> {
    /// An entity that one variable takes by itself, or as its root, is taken by no open variable besides.
    fn distinct(&self, mut candidates: Candidates) -> Option<Attempt> {
        let Problem { chart, given, singles, sets, .. } = self.problem;
        let assigned = chart.variables.iter().enumerate().filter(|(slot, variable)| {
            given[*slot].is_some() && !variable.is_constant && variable.domain.dimension == 0
        });
        let mut kept = FxHashSet::default();
        for slot in singles.iter().copied().chain(assigned.map(|(slot, _)| slot)) {
            let (entity, variable) = (*candidates[slot].iter().next()?, slot % given.len());
            for &other in singles.iter().chain(sets).filter(|&&other| other % given.len() != variable) {
                if candidates[other].contains(&entity) {
                    Rc::make_mut(&mut candidates[other]).remove(&entity);
                }
            }
            kept.insert((variable, entity));
        }
        Some(Attempt { candidates, kept })
    }

    fn elements(&self, candidates: &Candidates) -> Vec<Choice> {
        let of = |&slot: &usize| sorted(candidates[slot].iter().copied()).into_iter().map(move |entity| (slot, entity));
        self.problem.sets.iter().flat_map(of).collect()
    }

    fn assignment(&self, candidates: &Candidates) -> Assignment {
        let value = |slot: usize| match self.problem.sets.contains(&slot) {
            true => Some(Value::set_of(candidates[slot].iter().copied())),
            false => candidates[slot].iter().next().copied().map(Value::One),
        };
        self.problem.given.iter().enumerate().map(|(slot, given)| given.clone().or_else(|| value(slot))).collect()
    }

    fn largest(&mut self, mut pool: Attempt) -> Result<Option<Candidates>> {
        let Some(conflicts) = self.propagate(&mut pool) else { return Ok(None) };
        if conflicts.is_empty() {
            return Ok(Some(pool.candidates));
        }
        let Some(mut best) = self.any(pool.clone())? else { return Ok(None) };
        for (slot, entity) in self.elements(&pool.candidates) {
            if !best[slot].contains(&entity) && self.steps < STEP_LIMIT {
                let mut attempt = pool.clone();
                attempt.kept.extend(self.elements(&best).into_iter().chain([(slot, entity)]));
                best = self.any(attempt)?.unwrap_or(best);
            }
        }
        Ok(Some(best))
    }

    /// Drops the element that is in most conflicts for the size of its set; failing that, keeps it.
    fn any(&mut self, attempt: Attempt) -> Result<Option<Candidates>> {
        let mut pending = vec![attempt];
        while let Some(mut attempt) = pending.pop().filter(|_| self.steps < STEP_LIMIT) {
            self.guard.permit(ACTIVITY)?;
            self.steps += 1;
            let Some(conflicts) = self.propagate(&mut attempt) else { continue };
            let mut weights = FxHashMap::<Choice, usize>::default();
            for &choice in conflicts.iter().flatten() {
                *weights.entry(choice).or_default() += attempt.candidates[choice.0].len();
            }
            let worst = weights.into_iter().max_by_key(|&((slot, entity), weights)| (weights, slot, entity.as_str()));
            let Some(((slot, entity), _)) = worst else { return Ok(Some(attempt.candidates)) };
            let mut without = attempt.clone();
            Rc::make_mut(&mut without.candidates[slot]).remove(&entity);
            attempt.kept.insert((slot, entity));
            pending.extend([attempt, without]);
        }
        Ok(None)
    }

    /// Drops what cannot stay in any case. Gives the conflicts that leave a choice; nothing if one leaves none.
    fn propagate(&self, Attempt { candidates, kept }: &mut Attempt) -> Option<Vec<Conflict>> {
        loop {
            let is_alive = self.problem.narrow(candidates, &self.problem.open_slots());
            if !is_alive || kept.iter().any(|(slot, entity)| !candidates[*slot].contains(entity)) {
                return None;
            }
            let mut conflicts = self.conflicts(candidates, kept);
            for conflict in &mut conflicts {
                conflict.retain(|choice| self.may_go(choice, kept));
                conflict.sort_unstable_by_key(|&(slot, entity)| (slot, entity.id()));
                conflict.dedup();
            }
            if conflicts.iter().all(|conflict| conflict.len() > 1) {
                return Some(conflicts);
            }
            for conflict in conflicts.iter().filter(|conflict| conflict.len() <= 1) {
                let (slot, entity) = conflict.first()?;
                Rc::make_mut(&mut candidates[*slot]).remove(entity);
            }
        }
    }

    fn conflicts(&self, candidates: &Candidates, kept: &Kept) -> Vec<Conflict> {
        let Problem { chart, structure, formulas, .. } = self.problem;
        let (mut conflicts, mut matchings) = (Vec::new(), Vec::new());
        for &formula in formulas {
            let (claim, extent) = (chart.formulas[formula].claim, &structure.extents[formula]);
            let Claim::Relation { predicate, from, to, .. } = claim else { continue };
            claim.terms().for_each(|term| self.missing_methods(term, candidates, &mut conflicts));
            let targets = to.map(|to| self.problem.entities(to, candidates));
            let holds = |entity: Symbol| match &targets {
                Some(targets) => extent.exempt.contains(&entity) || self.problem.reaches(formula, entity, targets),
                None => extent.members.contains(&entity),
            };
            let broken = self.problem.entities(from, candidates).into_iter().filter(|&entity| !holds(entity));
            conflicts.extend(broken.flat_map(|entity| self.causes(from, entity, candidates)));
            matchings.extend(to.filter(|_| predicate == Predicate::Isomorphic).map(|to| ([from, to], extent)));
        }
        if conflicts.is_empty() {
            return matchings
                .into_iter()
                .flat_map(|(terms, extent)| self.unpaired(terms, extent, candidates, kept))
                .collect();
        }
        conflicts
    }

    fn may_go(&self, choice: &Choice, kept: &Kept) -> bool {
        self.problem.sets.contains(&choice.0) && !kept.contains(choice)
    }

    /// Each way in which `entity` comes to be in `term`.
    fn causes(&self, term: Term, entity: Symbol, candidates: &Candidates) -> Vec<Conflict> {
        self.problem.origins(term, entity, candidates).map(|parts| term.variables().zip(parts).collect()).collect()
    }

    fn missing_methods(&self, term: Term, candidates: &Candidates, conflicts: &mut Vec<Conflict>) {
        let Term::Superimposed { signature, class } = term else { return };
        let classes: &Entities = &candidates[class];
        let pairs = candidates[signature].iter().flat_map(|&one| classes.iter().map(move |&other| (one, other)));
        let missing = pairs.filter(|pair| !self.problem.structure.methods.contains_key(pair));
        conflicts.extend(missing.map(|pair| vec![(signature, pair.0), (class, pair.1)]));
    }

    /// Elements that compete for too few partners cannot all stay. Among sets of sets, dropping anything may help.
    fn unpaired(&self, terms: [Term; 2], extent: &Extent, candidates: &Candidates, kept: &Kept) -> Vec<Conflict> {
        let assignment = self.assignment(candidates);
        let values = terms.map(|term| self.problem.structure.interpret(term, &assignment));
        let [Some(left), Some(right)] = &values else { return Vec::new() };
        let matching = Matching::new(left, right, &|from, to| extent.allows(from, to));
        if self.problem.chart.domain(terms[0]).dimension != 1 {
            let is_involved =
                |choice: &Choice| terms.iter().flat_map(|term| term.variables()).any(|slot| slot == choice.0);
            let everything = || self.elements(candidates).into_iter().filter(is_involved).collect();
            return matching.unpaired().take(1).map(|_| everything()).collect();
        }
        // If what must stay cannot be paired even now, no dropping helps. Seeing that keeps the search from
        // trying every subset of the rest.
        for (side, value) in [left, right].into_iter().enumerate() {
            let must_stay = |entity: &Symbol| {
                let causes = self.causes(terms[side], *entity, candidates);
                causes.iter().any(|cause| !cause.iter().any(|choice| self.may_go(choice, kept)))
            };
            let staying = Value::set_of(value.entities().into_iter().filter(must_stay));
            let sides = if side == 0 { [&staying, right] } else { [left, &staying] };
            if Matching::new(sides[0], sides[1], &|from, to| extent.allows(from, to)).pairs().count()
                < staying.elements().len()
            {
                return vec![Conflict::new()];
            }
        }
        let conflict = |(side, rivals): (usize, Vec<&Value>)| {
            let entities = rivals.into_iter().flat_map(Value::entities);
            entities.flat_map(|entity| self.causes(terms[side], entity, candidates)).flatten().collect()
        };
        matching.unpaired().map(conflict).collect()
    }
}
