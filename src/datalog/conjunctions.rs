//! How a goal reads the facts, for those who can supply a part of a large relation.

use super::ast::Comparison;
use super::rule::{Atom, Condition, Rule, Test};
use super::{Engine, Goal};
use crate::diagnostic::Result;
use crate::relation::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    Constant(Value),
    /// The same number is the same variable throughout a [`Conjunction`].
    Variable(usize),
}

#[derive(Clone)]
pub struct FactAtom {
    pub relation: String,
    pub arguments: Vec<Argument>,
}

/// The body of a rule or an aggregate. A row for one of `reads` matters only where all of `given` hold.
pub struct Conjunction {
    pub reads: Vec<FactAtom>,
    pub given: Vec<FactAtom>,
}

impl Engine {
    /// Every place where the goal reads a fact relation, directly or not.
    pub fn conjunctions(&mut self, goal: &Goal) -> Result<Vec<Conjunction>> {
        let (query, mut found) = (self.current(goal)?, Vec::new());
        let below = self.catalog.with_reads(query.reads.iter().copied());
        for rule in below.iter().flat_map(|&id| &self.catalog[id].rules).chain(&query.rules) {
            self.add_conjunctions(&rule.body, &arguments_of(rule), Vec::new(), &mut found);
        }
        Ok(found)
    }

    fn add_conjunctions(
        &self,
        body: &[Condition],
        arguments: &[Argument],
        mut given: Vec<FactAtom>,
        found: &mut Vec<Conjunction>,
    ) {
        let fact = |atom: &Atom| {
            self.catalog.is_fact(atom.predicate).then(|| FactAtom {
                relation: self.catalog.key(atom.predicate).name.clone(),
                arguments: atom.arguments.iter().map(|&register| arguments[register]).collect(),
            })
        };
        let mut reads = Vec::new();
        for condition in body {
            if let Test::Present(atom) | Test::Absent(atom) = &condition.test {
                reads.extend(fact(atom));
                given.extend(fact(atom).filter(|_| matches!(condition.test, Test::Present(_))));
            }
        }
        for condition in body {
            if let Test::Aggregate(aggregate) = &condition.test {
                self.add_conjunctions(&aggregate.body, arguments, given.clone(), found);
            }
        }
        found.push(Conjunction { reads, given });
    }
}

/// What each register stands for, once those that the body says are equal are made one.
fn arguments_of(rule: &Rule) -> Vec<Argument> {
    let own =
        rule.registers.iter().enumerate().map(|(at, it)| it.value.map_or(Argument::Variable(at), Argument::Constant));
    let mut arguments: Vec<Argument> = own.collect();
    for condition in &rule.body {
        if let Test::Compare(Comparison::Equal, left, right) = condition.test {
            let (old, new) = match (arguments[left], arguments[right]) {
                (old @ Argument::Variable(_), new) | (new, old @ Argument::Variable(_)) => (old, new),
                _ => continue,
            };
            arguments.iter_mut().filter(|argument| **argument == old).for_each(|argument| *argument = new);
        }
    }
    arguments
}
