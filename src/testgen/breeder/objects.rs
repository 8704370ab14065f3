//! Objects that take more than one call to make: filled containers, the products of builders, and near copies.

use std::sync::Arc;

use super::{Breeder, NESTING, Statements};
use crate::facts::names::is_jdk;
use crate::symbol::{Symbol, sym};
use crate::testgen::test::{Callable, Input, Statement, Test};

impl Breeder<'_> {
    /// One of the JDK's collections or maps, with items of the classes that its type arguments name.
    pub(super) fn container(
        &mut self,
        statements: &mut Statements,
        wanted: Symbol,
        elements: &[Symbol],
        depth: u32,
    ) -> Option<usize> {
        if elements.is_empty() || !is_jdk(wanted.as_str()) || depth >= NESTING || self.chance(10) {
            return None;
        }
        let is_filler = |it: &&Arc<Callable>| {
            matches!(it.name.as_str(), "add" | "put") && it.parameters == vec![sym!("java.lang.Object"); elements.len()]
        };
        let mut makers = self.catalog.producers(wanted).direct.clone();
        makers.retain(|maker| maker.input_types().next().is_none());
        let maker = self.rng.choice(makers)?;
        let filler = self.catalog.methods_of(maker.result).iter().find(is_filler)?.clone();
        let made = self.call(statements, maker, None, depth);
        for _ in 0..self.rng.usize(..4) {
            let items = elements.iter().map(|&element| self.value(statements, element, depth + 1, true));
            let inputs = [Input::Variable(made)].into_iter().chain(items).collect();
            statements.push(Statement { callable: filler.clone(), inputs });
        }
        Some(made)
    }

    /// Calls a setter of an object, one that matters to the goals if there is any. Returns the object to go on with,
    /// which a fluent setter gives.
    pub(super) fn configure(&mut self, statements: &mut Statements, object: usize, depth: u32) -> usize {
        let class = statements[object].callable.result;
        let mut setters = self.preparations.clone();
        setters.retain(|it| it.receiver.is_some_and(|receiver| self.catalog.is_subtype(class, receiver)));
        if setters.is_empty() || self.chance(30) {
            setters = self.catalog.methods_of(class).to_vec();
            setters.retain(|it| it.result == class || it.result == sym!("void") && !it.parameters.is_empty());
        }
        let Some(setter) = self.rng.choice(setters) else { return object };
        let is_fluent = setter.result == class;
        let set = self.call(statements, setter, Some(object), depth);
        if is_fluent { set } else { object }
    }

    /// Makes a builder, takes a few steps, and asks it for the product.
    pub(super) fn build(&mut self, statements: &mut Statements, wanted: Symbol, depth: u32) -> Option<usize> {
        let mut finishers = self.catalog.producers(wanted).indirect.clone();
        finishers.retain(|it| {
            let methods = self.catalog.methods_of(it.class);
            let is_step = |step: &&Arc<Callable>| !step.parameters.is_empty() && step.result == it.class;
            it.parameters.is_empty() && it.class != it.result && methods.iter().any(|step| is_step(&step))
        });
        let finisher = self.rng.choice(finishers).filter(|_| depth < NESTING)?;
        let mut builder = self.make(statements, finisher.class, depth + 1)?;
        for _ in 0..self.rng.usize(1..4) {
            builder = self.configure(statements, builder, depth + 1);
        }
        Some(self.call(statements, finisher, Some(builder), depth))
    }

    /// Gives a call that takes an object like its receiver, as `equals` does, a copy that is made a little differently.
    pub(super) fn with_twin(&mut self, test: &Test, open: &[usize]) -> Option<Test> {
        let old = &test.statements;
        let mut pairs = Vec::new();
        for (at, statement) in old.iter().enumerate() {
            if let [Input::Variable(first), _] = statement.inputs[..]
                && let Some(wanted) = statement.callable.input_types().nth(1)
                && !is_jdk(statement.callable.class.as_str())
                && self.fits(old, first, wanted)
            {
                pairs.push((at, first));
            }
        }
        let (at, first) = self.rng.choice(pairs)?;
        let made = Test { package: test.package, statements: old[..at].to_vec() };
        let twin = self.mutate_literal(&made).filter(|_| self.chance(60)).unwrap_or_else(|| self.mutate(&made, open));
        let mut statements = made.statements;
        self.append_remapped(&mut statements, &twin.statements, Vec::new());
        let like = |other: &usize| statements[*other].callable == old[first].callable;
        let other = (at..statements.len()).filter(like).min_by_key(|other| other.abs_diff(at + first))?;
        let inputs = vec![Input::Variable(first), Input::Variable(other)];
        statements.push(Statement { callable: old[at].callable.clone(), inputs });
        Some(self.finish(statements))
    }
}
