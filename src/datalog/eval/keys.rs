//! Joins on computed values. An atom that is tied to the rest only by what is computed from it, as `s(b)` is in
//! `s(a), s(b), f(a) = f(b)`, gets a helper that has the computed value as a column, and so can be indexed by it.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::datalog::ast::Comparison;
use crate::datalog::functions::Function;
use crate::datalog::plan::inverses;
use crate::datalog::rule::{Atom, Condition, Id, Rule, Test, Variable, flatten};

struct Rewriter<'r> {
    rule: &'r Rule,
    fresh: &'r mut dyn FnMut() -> Id,
    helpers: Vec<Arc<Rule>>,
}

/// A way to compute a variable: the place of a condition, its inputs and the variable.
type Derivation = (usize, Vec<Variable>, Variable);

/// The rules, and those of their helpers. None if none needs one.
pub fn with_key_relations(
    rules: &[Arc<Rule>],
    heads: &FxHashSet<Id>,
    fresh: &mut dyn FnMut() -> Id,
) -> Option<Vec<Arc<Rule>>> {
    let mut rewritten = Vec::new();
    for rule in rules {
        if !flatten(&rule.body).iter().any(|condition| matches!(condition.test, Test::Compute(_))) {
            rewritten.push(rule.clone());
            continue;
        }
        let (mut rewriter, mut body) = (Rewriter { rule, fresh, helpers: Vec::new() }, rule.body.clone());
        let atoms = rule.positive_atoms().map(|(_, atom)| atom);
        // Each recursive atom leads a join. Else the planner picks the atom that does.
        let mut leaders = atoms.clone().filter(|atom| heads.contains(&atom.predicate)).collect_vec();
        if leaders.is_empty() && atoms.clone().all(|atom| rewriter.unreached(&body, &atom.arguments).is_some()) {
            leaders.extend(atoms.take(1));
        }
        leaders.iter().for_each(|leader| rewriter.connect(&mut body, &leader.arguments));
        rewriter.connect_aggregates(&mut body);
        rewritten.push(if rewriter.helpers.is_empty() {
            rule.clone()
        } else {
            Arc::new(rule.derive(rule.head.clone(), body))
        });
        rewritten.extend(rewriter.helpers);
    }
    (rewritten.len() > rules.len()).then_some(rewritten)
}

impl Rewriter<'_> {
    fn is_constant(&self, variable: Variable) -> bool {
        self.rule.registers[variable].value.is_some()
    }

    fn derivations(&self, body: &[Condition]) -> Vec<Derivation> {
        let mut found: Vec<Derivation> = Vec::new();
        for (place, Condition { test, .. }) in body.iter().enumerate() {
            if matches!(test, Test::Compute(computation) if computation.function != Function::Range) {
                for way in inverses(test, &self.rule.registers).iter().chain([test]) {
                    let inputs = way.inputs(&self.rule.registers).into_iter().filter(|&input| !self.is_constant(input));
                    found.push((place, inputs.collect(), way.outputs()[0]));
                }
            }
        }
        found.retain(|(_, inputs, result)| !inputs.is_empty() && !self.is_constant(*result));
        found
    }

    /// The variables that lookups and computations lead to from `start`.
    fn reach(&self, body: &[Condition], derivations: &[Derivation], start: &[Variable]) -> Vec<bool> {
        let mut reached = vec![false; self.rule.registers.len()];
        let mut next = start.to_vec();
        while next.iter().any(|&variable| !reached[variable] && !self.is_constant(variable)) {
            next.drain(..).for_each(|variable| reached[variable] = !self.is_constant(variable));
            let has_all = |inputs: &[Variable]| inputs.iter().all(|&input| reached[input]);
            next.extend(derivations.iter().filter(|way| has_all(&way.1)).map(|way| way.2));
            for Condition { test, .. } in body {
                match *test {
                    Test::Present(ref atom) if atom.arguments.iter().any(|&at| reached[at]) => {
                        next.extend(&atom.arguments)
                    }
                    Test::Compare(Comparison::Equal, left, right) if reached[left] || reached[right] => {
                        next.extend([left, right])
                    }
                    Test::Aggregate(ref aggregate) if has_all(&aggregate.parameters) => next.push(aggregate.result),
                    _ => {}
                }
            }
        }
        reached
    }

    /// An atom that is not reached although a value computed from it is: its place, and those of the computations.
    fn unreached(&self, body: &[Condition], start: &[Variable]) -> Option<(usize, Vec<usize>)> {
        let derivations = self.derivations(body);
        let reached = self.reach(body, &derivations, start);
        body.iter().enumerate().find_map(|(place, condition)| {
            let Test::Present(atom) = &condition.test else { return None };
            let mut own = Some(atom.arguments.clone()).filter(|own| own.iter().all(|&at| !reached[at]))?;
            let mut used = Vec::new();
            let is_next =
                |way: &Derivation, own: &[Variable]| !own.contains(&way.2) && way.1.iter().all(|at| own.contains(at));
            while let Some(way) = derivations.iter().find(|way| is_next(way, &own)) {
                own.push(way.2);
                used.push(way);
            }
            own.retain(|&variable| reached[variable] && !self.rule.registers[variable].kind.is_float());
            let mut places = Vec::new();
            for (place, inputs, result) in used.into_iter().rev() {
                if own.contains(result) {
                    own.extend(inputs);
                    places.push(*place);
                }
            }
            (!places.is_empty()).then(|| (place, places.into_iter().unique().collect()))
        })
    }

    fn connect(&mut self, body: &mut Vec<Condition>, start: &[Variable]) {
        while let Some((place, computations)) = self.unreached(body, start) {
            let part = [place].iter().chain(&computations).map(|&at| body[at].clone()).collect_vec();
            let variables = part.iter().flat_map(|condition| condition.test.variables(&self.rule.registers));
            let arguments = variables.filter(|&variable| !self.is_constant(variable)).unique().collect();
            let head = Atom { predicate: (self.fresh)(), arguments };
            body[place].test = Test::Present(head.clone());
            computations.into_iter().sorted().rev().for_each(|at| drop(body.remove(at)));
            self.helpers.push(Arc::new(self.rule.derive(head, part)));
        }
    }

    fn connect_aggregates(&mut self, body: &mut [Condition]) {
        for condition in body {
            if let Test::Aggregate(aggregate) = &mut condition.test {
                self.connect(&mut aggregate.body, &aggregate.parameters);
                self.connect_aggregates(&mut aggregate.body);
            }
        }
    }
}
