//! Expressions that have been checked as far as they can be without knowing what type is wanted of them (JLS 15.2).

use std::collections::VecDeque;

use super::super::infer::Variables;
use super::Checker;
use super::model::{Function, Operand, Task, Waiting};
use crate::java::source::{ExprId, Primitive, deeper};
use crate::java::types::Type;

impl<'t> Checker<'t> {
    /// The type of an expression that stands alone.
    pub(super) fn expression(&mut self, id: ExprId) -> Type {
        let operand = self.operand(id);
        self.settle(operand)
    }

    /// Checks an expression whose value goes to a place of the type `target`.
    pub(super) fn assigned(&mut self, id: ExprId, target: &Type) {
        let operand = self.operand_for(id, target);
        self.assign(&operand, target);
    }

    pub(super) fn assign(&mut self, operand: &Operand<'t>, target: &Type) {
        if !matches!(operand, Operand::Value(_, waiting) if waiting.is_empty()) {
            let mut waiting = Vec::new();
            self.fit(operand, target, true, &mut waiting);
            self.finish(waiting);
        }
    }

    pub(super) fn settle(&mut self, operand: Operand<'t>) -> Type {
        match operand {
            Operand::Value(ty @ (Type::Class(_, None) | Type::Primitive(_)), waiting) if waiting.is_empty() => ty,
            Operand::Value(ty, waiting) => {
                self.finish(waiting);
                self.solver.solve(&ty)
            }
            Operand::Function(_) => {
                self.assign(&operand, &Type::Unknown);
                Type::Unknown
            }
            Operand::Branches(branches) => {
                let types: Vec<Type> = branches.into_iter().map(|branch| self.settle(branch)).collect();
                let unboxed: Option<Vec<Primitive>> = types.iter().map(|ty| self.solver.unboxed(ty)).collect();
                match unboxed.as_deref() {
                    _ if types.iter().all(|ty| *ty == types[0]) => types.into_iter().next().unwrap_or(Type::Unknown),
                    Some(all @ [first, ..]) if all.iter().all(|it| it == first) => Type::Primitive(*first),
                    Some(all) if all.iter().all(|it| matches!(it, Primitive::Byte | Primitive::Short)) => {
                        Type::Primitive(Primitive::Short)
                    }
                    Some(all) if all.iter().all(|it| it.is_numeric()) => {
                        Type::Primitive(all.iter().fold(Primitive::Int, |a, &b| a.promoted_with(b)))
                    }
                    _ => self.solver.least_upper_bound(types.into_iter().map(|ty| self.solver.boxed(ty)).collect()),
                }
            }
        }
    }

    /// Whether `operand` is compatible with `target`. It adds every bound that it can either way, and everything
    /// that is still to be checked goes to `waiting`.
    pub(super) fn fit(
        &mut self,
        operand: &Operand<'t>,
        target: &Type,
        may_box: bool,
        waiting: &mut Waiting<'t>,
    ) -> bool {
        match operand {
            Operand::Value(ty, own) => {
                waiting.extend(own.iter().cloned());
                let ty = self.solver.capture(ty);
                self.solver.is_compatible(&ty, target, may_box)
            }
            Operand::Branches(branches) => {
                branches.iter().fold(true, |fits, it| self.fit(it, target, may_box, waiting) & fits)
            }
            Operand::Function(function) => {
                let (fits, is_fitted) = deeper(|| self.fit_function(function, target, waiting));
                waiting.push(Task::Function { function: function.clone(), target: target.clone(), is_fitted });
                fits
            }
        }
    }

    /// Whether it fits, and whether that could be told in full without solving any variable.
    fn fit_function(&mut self, function: &Function<'t>, target: &Type, waiting: &mut Waiting<'t>) -> (bool, bool) {
        let target = self.solver.shallow(target);
        let Some(descriptor) = self.descriptor(&target) else {
            let is_unseen =
                target == Type::Unknown || target.class().is_some_and(|it| self.table.ancestry(it).is_incomplete);
            self.solver.has_assumed |= is_unseen;
            return (is_unseen || matches!(target, Type::Inferred(_)), false);
        };
        match function {
            Function::Lambda(lambda) => self.fit_lambda(lambda, &descriptor, waiting),
            Function::Reference(reference) => self.fit_reference(reference, &descriptor),
        }
    }

    /// Does what waits, each task after those that can tell it something (JLS 18.5.2.2).
    pub(super) fn finish(&mut self, waiting: Waiting<'t>) {
        let (mut open, mut last) = (VecDeque::new(), Vec::new());
        let mut arrived = waiting;
        loop {
            let (functions, others): (Vec<_>, Vec<_>) =
                arrived.drain(..).partition(|task| matches!(task, Task::Function { is_fitted: false, .. }));
            functions.into_iter().rev().for_each(|task| open.push_front(task));
            last.extend(others);
            let next = self.next_ready(&open);
            let Some(task) = open.remove(next).or_else(|| last.pop()) else { return };
            deeper(|| self.run(task, &mut arrived));
        }
    }

    fn next_ready(&mut self, open: &VecDeque<Task<'t>>) -> usize {
        const LOOKAHEAD: usize = 8;
        if open.len() < 2 {
            return 0;
        }
        let flow = |task: &Task| {
            let Task::Function { target, .. } = task else { return Default::default() };
            match self.descriptor(&self.solver.shallow(target)) {
                Some(it) => (
                    it.parameters.iter().flat_map(|ty| self.solver.sources(ty)).collect(),
                    self.solver.open_variables(&it.result),
                ),
                None => (self.solver.sources(target), Default::default()),
            }
        };
        let flows: Vec<(Variables, Variables)> = open.iter().take(LOOKAHEAD).map(flow).collect();
        let feeds =
            |from: usize, to: usize| from != to && flows[from].1.iter().any(|output| flows[to].0.contains(output));
        (0..flows.len()).find(|&task| !(0..flows.len()).any(|other| feeds(other, task))).unwrap_or(0)
    }

    fn run(&mut self, task: Task<'t>, waiting: &mut Waiting<'t>) {
        match task {
            Task::Function { function, target, is_fitted } => {
                let target = match self.solver.shallow(&target) {
                    open @ Type::Inferred(_) => self.solver.solve(&open),
                    target => target,
                };
                let descriptor = self.descriptor(&target);
                match function {
                    Function::Lambda(lambda) => self.finish_lambda(&lambda, descriptor, is_fitted, waiting),
                    Function::Reference(reference) => self.finish_reference(&reference, descriptor),
                }
            }
            Task::Class { index, environment, supertype, parameters } => {
                let supertype = self.solver.solve(&supertype);
                let parameters = parameters.iter().map(|ty| self.solver.solve(ty)).collect();
                self.within(environment, |this| this.local_class(index, Some((supertype, parameters))));
            }
        }
    }
}
