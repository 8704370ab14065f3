//! A rule as two: one for a part of its body, and one that reads that part.

use itertools::Itertools;

use crate::datalog::rule::{Atom, Condition, Id, Rule, Test, Variable};
use crate::diagnostic::Span;

pub struct Split {
    pub part: Rule,
    /// Its last atom reads the part.
    pub rest: Rule,
    /// The places in the old body of the conditions of each.
    pub inside: Vec<usize>,
    pub outside: Vec<usize>,
}

impl Split {
    /// The part has the atoms with `variable`. None if the rest needs the variable too.
    pub fn without(rule: &Rule, variable: Variable, id: Id) -> Option<Self> {
        let atoms = rule.positive_atoms().filter(|(_, atom)| atom.arguments.contains(&variable));
        Self::of(rule, &atoms.map(|(place, _)| place).collect_vec(), id)
            .filter(|split| !split.part.head.arguments.contains(&variable))
    }

    /// The part has these atoms, and the tests that need no more than they bind. None unless that is a join, and
    /// leaves another.
    pub fn of(rule: &Rule, atoms: &[usize], id: Id) -> Option<Self> {
        let mut bound = rule.known();
        atoms.iter().flat_map(|&place| rule.body[place].test.outputs()).for_each(|&variable| bound[variable] = true);
        let is_inside = |&place: &usize| match &rule.body[place].test {
            Test::Aggregate(_) => false,
            test => test.variables(&rule.registers).iter().all(|&variable| bound[variable]),
        };
        let (inside, outside): (Vec<usize>, Vec<usize>) = (0..rule.body.len()).partition(is_inside);
        if atoms.len() < 2 || rule.positive_atoms().all(|(place, _)| inside.contains(&place)) {
            return None;
        }
        let [part, mut rest] =
            [&inside, &outside].map(|places| places.iter().map(|&at| rule.body[at].clone()).collect_vec());
        let wanted = rest.iter().flat_map(|condition| condition.test.variables(&rule.registers));
        let is_handed_on = |&variable: &Variable| bound[variable] && rule.registers[variable].value.is_none();
        let arguments = wanted.chain(rule.head.arguments.iter().copied()).filter(is_handed_on).unique().collect_vec();
        if arguments.is_empty() {
            return None;
        }
        let head = Atom { predicate: id, arguments };
        let starts = part.iter().map(|condition| condition.span.start);
        let span = Span { start: starts.min()?, end: part.iter().map(|condition| condition.span.end).max()? };
        rest.push(Condition { test: Test::Present(head.clone()), span });
        Some(Self { part: rule.derive(head, part), rest: rule.derive(rule.head.clone(), rest), inside, outside })
    }
}
