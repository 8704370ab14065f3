//! Relations that are recursive with each other, with their rules in the form that derives the fewest rows twice.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::layout::passed_columns;
use super::sieve::Sieve;
use super::split::Split;
use crate::datalog::rule::{Atom, Id, Rule, Test, Variable};

#[derive(Clone, Copy)]
pub struct Layout {
    pub id: Id,
    pub arity: usize,
    /// If the stratum is recursive.
    pub set_column: usize,
}

#[derive(Clone)]
pub struct Stratum {
    /// Of its own relations, then of the helpers that rewriting has added.
    pub layouts: Vec<Layout>,
    pub own: usize,
    pub rules: Vec<Arc<Rule>>,
    pub sieves: Vec<Sieve>,
    /// It is one linear recursion that passes sets on.
    pub may_transpose: bool,
    /// For a transitive relation: the helper that has its steps, and the rule that strings them together.
    closures: FxHashMap<Id, (Id, Arc<Rule>)>,
}

/// The two atoms that are all of a rule's body, in both orders.
fn atom_pairs(rule: &Rule) -> impl Iterator<Item = [(usize, &Atom); 2]> {
    let pair = rule.positive_atoms().collect_array().filter(|_| rule.body.len() == 2);
    pair.into_iter().flat_map(|[first, second]| [[first, second], [second, first]])
}

/// If `moved` is the head but for one column, that column. All arguments of the two are different variables otherwise.
fn moved_column(rule: &Rule, moved: &Atom) -> Option<usize> {
    let (head, is_variable) = (&rule.head.arguments, |&at: &Variable| rule.registers[at].value.is_none());
    let mut differing =
        (0..head.len()).filter(|&at| moved.predicate != rule.head.predicate || moved.arguments[at] != head[at]);
    let column = differing.next().filter(|_| moved.predicate == rule.head.predicate && differing.next().is_none())?;
    let all = || head.iter().chain([&moved.arguments[column]]);
    (all().all_unique() && all().all(is_variable)).then_some(column)
}

impl Stratum {
    pub fn new(members: &[Id], mut rules: Vec<Arc<Rule>>, sieves: Vec<Sieve>) -> Self {
        rules.extend(sieves.iter().flat_map(Sieve::rules).cloned());
        let arities = rules.iter().map(|rule| (rule.head.predicate, rule.head.arguments.len()));
        let arities: FxHashMap<Id, usize> = arities.chain(sieves.iter().map(|it| (it.kept, it.kept_arity()))).collect();
        let passed = passed_columns(&rules);
        let layout = |&id: &Id| Layout {
            id,
            arity: arities[&id],
            set_column: passed.get(&id).copied().flatten().unwrap_or(arities[&id] - 1),
        };
        let is_linear =
            |rule: &Arc<Rule>| rule.positive_atoms().filter(|atom| atom.1.predicate == members[0]).count() <= 1;
        let may_transpose = members.len() == 1 && passed[&members[0]].is_some() && rules.iter().all(is_linear);
        let layouts = members.iter().map(layout).collect();
        Self { layouts, own: members.len(), rules, sieves, may_transpose, closures: FxHashMap::default() }
    }

    /// The helper that takes the rows which `rule` is the first to derive.
    pub fn steps_from(&self, rule: &Arc<Rule>) -> Option<Id> {
        self.closures
            .get(&rule.head.predicate)
            .filter(|closure| !Arc::ptr_eq(&closure.1, rule))
            .map(|closure| closure.0)
    }

    /// None if there is nothing to gain. `fresh` gives the ids of helpers.
    pub fn rewritten(&self, fresh: &mut dyn FnMut() -> Id) -> Option<Self> {
        let layouts: FxHashMap<Id, Layout> = self.layouts.iter().map(|layout| (layout.id, *layout)).collect();
        let is_nonlinear =
            |rule: &Arc<Rule>| rule.positive_atoms().filter(|atom| layouts.contains_key(&atom.1.predicate)).count() > 1;
        let nonlinear = self.rules.iter().positions(is_nonlinear).collect_vec();
        let mut stratum = (!nonlinear.is_empty() && self.sieves.is_empty()).then(|| self.clone())?;
        nonlinear.iter().for_each(|&place| stratum.linearise(place, layouts[&self.rules[place].head.predicate], fresh));
        nonlinear.iter().for_each(|&place| stratum.follow_steps(place));
        nonlinear.iter().for_each(|&place| stratum.keep_edges(place, &layouts, fresh));
        (stratum.layouts.len() > self.own).then_some(stratum)
    }

    /// `p(x, z) :- p(x, y), p(y, z)` derives a row once for each `y` on its way. It is enough that one of the atoms
    /// reads the *steps*: the rows that other rules were the first to derive.
    fn linearise(&mut self, place: usize, layout: Layout, fresh: &mut dyn FnMut() -> Id) {
        let rule = &self.rules[place];
        let step = atom_pairs(rule).find_map(|[(place, step), (_, rest)]| {
            let (to, from) = (moved_column(rule, step)?, moved_column(rule, rest)?);
            // The other atom passes its sets on.
            (to != from && step.arguments[to] == rest.arguments[from] && from != layout.set_column).then_some(place)
        });
        if let Some(step) = step.filter(|_| !self.closures.contains_key(&layout.id)) {
            let steps = fresh();
            self.read_instead(place, step, steps);
            self.layouts.push(Layout { id: steps, ..layout });
            self.closures.insert(layout.id, (steps, self.rules[place].clone()));
        }
    }

    /// What `q(x, r) :- p(x, y), q(y, r)` carries along a transitive `p`, it carries along its steps.
    fn follow_steps(&mut self, place: usize) {
        let rule = &self.rules[place];
        let found = atom_pairs(rule).find_map(|[(place, path), (_, carried)]| {
            let (steps, _) = self.closures.get(&path.predicate).filter(|_| path.predicate != rule.head.predicate)?;
            let column = moved_column(rule, carried)?;
            let (to, from) = (rule.head.arguments[column], carried.arguments[column]);
            (path.arguments == [to, from] || path.arguments == [from, to]).then_some((place, *steps))
        });
        if let Some((atom, steps)) = found {
            self.read_instead(place, atom, steps);
        }
    }

    fn read_instead(&mut self, place: usize, atom: usize, id: Id) {
        if let Test::Present(atom) = &mut Arc::make_mut(&mut self.rules[place]).body[atom].test {
            atom.predicate = id;
        }
    }

    /// In `p(y, w) :- load(y, x), p(x, z), p(z, w)`, the sets of the last atom flow along edges from `z` to `y`. Finding
    /// those anew for each new row would take all of `p` by its second column, so a helper keeps them.
    fn keep_edges(&mut self, place: usize, layouts: &FxHashMap<Id, Layout>, fresh: &mut dyn FnMut() -> Id) {
        let rule = self.rules[place].clone();
        let set_of = |atom: &Atom| Some(atom.arguments[layouts.get(&atom.predicate)?.set_column]);
        let Some(passed) = set_of(&rule.head).filter(|&passed| rule.mentions(passed) == 2) else { return };
        let carries =
            |(_, atom): &(usize, &Atom)| layouts.contains_key(&atom.predicate) && atom.arguments.contains(&passed);
        let Some((carrier, atom)) = rule.positive_atoms().find(carries) else { return };
        let others = rule.positive_atoms().filter(|other| other.0 != carrier).collect_vec();
        let is_keyed_by_sets = others.iter().any(|(_, other)| {
            other.arguments.len() > 1 && set_of(other).is_some_and(|member| atom.arguments.contains(&member))
        });
        if !is_keyed_by_sets || !is_connected(&rule, others.iter().map(|other| other.1).collect()) {
            return;
        }
        let Some(Split { part, rest, .. }) =
            Split::of(&rule, &others.iter().map(|other| other.0).collect_vec(), fresh())
        else {
            return;
        };
        // A computation could fail on a row that the rest rules out.
        if part.body.iter().any(|condition| matches!(condition.test, Test::Compute(_))) {
            return;
        }
        let Atom { predicate: id, ref arguments } = part.head;
        self.layouts.push(Layout { id, arity: arguments.len(), set_column: arguments.len() - 1 });
        self.rules[place] = Arc::new(rest);
        self.rules.push(Arc::new(part));
    }
}

/// Whether variables link all the atoms.
fn is_connected(rule: &Rule, mut atoms: Vec<&Atom>) -> bool {
    let mut linked = Vec::from_iter(atoms.pop());
    while let Some(atom) = linked.pop() {
        let is_shared =
            |variable: &Variable| rule.registers[*variable].value.is_none() && atom.arguments.contains(variable);
        linked.extend(atoms.extract_if(.., |other| other.arguments.iter().any(is_shared)));
    }
    atoms.is_empty()
}
