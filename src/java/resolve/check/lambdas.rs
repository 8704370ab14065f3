//! Lambdas, and the function types that they are checked against (JLS 9.9, 15.27).

use std::rc::Rc;

use super::super::attribution::{self, Target};
use super::Checker;
use super::model::{Function, LambdaOperand, Operand, Results, Waiting};
use crate::java::source::{ExprId, Lambda, LambdaBody, Primitive, TypeRef};
use crate::java::types::Type;

pub struct Descriptor<'t> {
    pub function: attribution::Function<'t>,
    pub parameters: Vec<Type>,
    pub result: Type,
    has_wildcards: bool,
}

impl<'t> Checker<'t> {
    pub(super) fn descriptor(&self, target: &Type) -> Option<Descriptor<'t>> {
        let table = self.table;
        let interface = match target {
            Type::Class(class, _) => *class,
            Type::Intersection(parts) => return parts.iter().find_map(|part| self.descriptor(part)),
            Type::Capture(capture) => return self.descriptor(&self.solver.shallow(capture.lower.as_ref()?)),
            _ => return None,
        };
        let method = table.functional_method(interface, self.consulted)?;
        let has_wildcards = target.arguments().iter().any(Type::is_wildcard);
        let ground = |(argument, &parameter): (&Type, _)| match argument {
            Type::Extends(bound) => self.solver.narrowed(bound, table.erasure(&table.bound(parameter))),
            Type::Super(bound) => (**bound).clone(),
            Type::Wildcard => table.erasure(&table.bound(parameter)),
            _ => argument.clone(),
        };
        let ground = match has_wildcards {
            true => Type::Class(
                interface,
                Some(target.arguments().iter().zip(&table.shape(interface).parameters).map(ground).collect()),
            ),
            false => target.clone(),
        };
        let view = table.as_super(&ground, method.owner)?;
        Some(Descriptor {
            function: attribution::Function { interface, method },
            parameters: method.parameters.iter().map(|ty| table.seen_from(&view, ty)).collect(),
            result: table.seen_from(&view, &method.result),
            has_wildcards,
        })
    }

    pub(super) fn lambda(&mut self, id: ExprId, lambda: &'t Lambda) -> Operand<'t> {
        let written = lambda.parameters.iter().map(|&parameter| &self.bodies[parameter].ty);
        let is_explicit = written.clone().all(|ty| !matches!(ty, TypeRef::Inferred));
        let types = is_explicit.then(|| written.map(|ty| self.resolve(ty)).collect());
        let results = types.map(|types| self.lambda_body(lambda, types));
        Operand::Function(Function::Lambda(Rc::new(LambdaOperand {
            id,
            lambda,
            environment: self.environment.clone(),
            fits_value: self.fits_value(lambda, is_explicit),
            results,
        })))
    }

    fn lambda_body(&mut self, lambda: &'t Lambda, parameters: Vec<Type>) -> Vec<Operand<'t>> {
        self.scoped(|this| {
            let mut types = parameters.into_iter();
            lambda
                .parameters
                .iter()
                .for_each(|&parameter| this.declare(parameter, types.next().unwrap_or(Type::Unknown)));
            let block = match lambda.body {
                LambdaBody::Expression(value) => return vec![this.operand(value)],
                LambdaBody::Block(block) => block,
            };
            let outer = std::mem::replace(&mut this.results, Results::Gathered(Vec::new()));
            this.statement(block);
            match std::mem::replace(&mut this.results, outer) {
                Results::Gathered(results) => results,
                Results::Declared(_) => Vec::new(),
            }
        })
    }

    /// Whether it fits, and whether its body was part of the answer.
    pub(super) fn fit_lambda(
        &mut self,
        operand: &LambdaOperand<'t>,
        descriptor: &Descriptor,
        waiting: &mut Waiting<'t>,
    ) -> (bool, bool) {
        let LambdaOperand { lambda, results, .. } = operand;
        let has_shape = if descriptor.result == Type::VOID { lambda.fits_void } else { operand.fits_value };
        let mut fits = has_shape && lambda.parameters.len() == descriptor.parameters.len();
        let Some(results) = results else { return (fits, false) };
        for (&parameter, wanted) in lambda.parameters.iter().zip(&descriptor.parameters) {
            let written = &self.found[parameter].ty;
            fits &= if descriptor.has_wildcards {
                self.solver.is_subtype(wanted, written)
            } else {
                self.solver.is_same(wanted, written)
            };
        }
        (self.fit_results(results, &descriptor.result, waiting) && fits, true)
    }

    fn fit_results(&mut self, results: &[Operand<'t>], target: &Type, waiting: &mut Waiting<'t>) -> bool {
        let is_void = *target == Type::VOID;
        let target = if is_void { &Type::Unknown } else { target };
        // An `int` constant may be returned for a narrower type.
        let may_narrow = self.solver.unboxed(target).is_some_and(|ty| ty.is_numeric() && ty < Primitive::Int);
        results.iter().fold(true, |fits, result| match result {
            Operand::Value(_, own) if is_void => {
                waiting.extend(own.iter().cloned());
                fits
            }
            _ => {
                (self.fit(result, target, true, waiting) || (may_narrow && result.primitive() == Some(Primitive::Int)))
                    && fits
            }
        })
    }

    pub(super) fn finish_lambda(
        &mut self,
        operand: &LambdaOperand<'t>,
        descriptor: Option<Descriptor<'t>>,
        is_fitted: bool,
        waiting: &mut Waiting<'t>,
    ) {
        if let Some(descriptor) = &descriptor {
            self.found[operand.id] = Target::Lambda(descriptor.function);
        }
        let (parameters, result) = descriptor.map_or((Vec::new(), Type::Unknown), |it| (it.parameters, it.result));
        match &operand.results {
            Some(_) if is_fitted => {}
            Some(results) => {
                self.fit_results(results, &result, waiting);
            }
            None => {
                let parameters = parameters.iter().map(|ty| self.solver.solve(ty)).collect();
                let results =
                    self.within(operand.environment.clone(), |this| this.lambda_body(operand.lambda, parameters));
                self.fit_results(&results, &result, waiting);
            }
        }
    }
}
