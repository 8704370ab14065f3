//! Statements, and the scopes that they open.

use super::Checker;
use super::model::Results;
use crate::java::source::{ClassKind, Expr, ExprId, LocalId, Loop, Stmt, StmtId, Switch, Try, TypeRef, deeper};
use crate::java::types::{Type, constants};

impl<'t> Checker<'t> {
    pub(super) fn statement(&mut self, id: StmtId) {
        if self.bodies.mentions.contains_key(&id) {
            self.found.local_types.insert(id, self.environment.types.clone());
        }
        deeper(|| match self.bodies[id] {
            Stmt::Block(ref statements) => self.scoped(|this| statements.iter().for_each(|&it| this.statement(it))),
            Stmt::Expression(value) | Stmt::Implied(value) | Stmt::Throw(value) => self.check_all([value]),
            Stmt::Variable { local, value } => self.local_variable(local, value),
            Stmt::Class(index) => {
                self.local_class(index, None);
            }
            Stmt::If { condition, then, otherwise } => {
                self.expression(condition);
                self.assuming(condition, true, |this| this.statement(then));
                otherwise
                    .into_iter()
                    .for_each(|otherwise| self.assuming(condition, false, |this| this.statement(otherwise)));
                let completes = self.completes(then);
                if completes != otherwise.is_none_or(|otherwise| self.completes(otherwise)) {
                    self.reveal_bindings(condition, completes);
                }
            }
            Stmt::Loop(ref repeated) => self.repetition(repeated),
            Stmt::ForEach { local, iterable, body } => self.scoped(|this| {
                let source = this.expression(iterable);
                let ty = this.written_type(local).or_else(|| this.iterated(&source));
                if !matches!(source, Type::Array(_)) {
                    this.found.implicit_receivers.insert(iterable, source);
                }
                this.declare(local, ty.unwrap_or(Type::Unknown));
                this.statement(body);
            }),
            Stmt::Switch(ref switch) => self.switch(switch),
            Stmt::Labelled { body, .. } => self.statement(body),
            Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(None) => {}
            Stmt::Yield(value) => {
                let value = self.operand(value);
                self.yields.push(value);
            }
            Stmt::Return(Some(value)) => {
                let value = self.operand(value);
                match &mut self.results {
                    Results::Gathered(results) => results.push(value),
                    Results::Declared(ty) => {
                        let ty = ty.clone();
                        self.assign(&value, &ty);
                    }
                }
            }
            Stmt::Try(ref attempt) => self.attempt(attempt),
            Stmt::Synchronized { lock, body } => {
                self.expression(lock);
                self.statement(body);
            }
            Stmt::Assert { condition, message } => self.check_all([condition].into_iter().chain(message)),
        })
    }

    fn written_type(&self, local: LocalId) -> Option<Type> {
        Some(&self.bodies[local].ty).filter(|ty| !matches!(ty, TypeRef::Inferred)).map(|ty| self.resolve(ty))
    }

    fn local_variable(&mut self, local: LocalId, value: Option<ExprId>) {
        if let Some(ty) = self.written_type(local) {
            self.declare(local, ty.clone());
            value.into_iter().for_each(|value| self.assigned(value, &ty));
        } else {
            let ty = value.map_or(Type::Unknown, |value| self.expression(value));
            self.declare(local, ty);
        }
        if let Some((value, ty)) = value.zip(self.found[local].ty.primitive()).filter(|_| self.bodies[local].is_final) {
            self.found[local].constant = self.constant(value).and_then(|it| constants::convert(it, ty)).map(Box::new);
        }
    }

    fn iterated(&mut self, iterable: &Type) -> Option<Type> {
        let table = self.table;
        self.array_element(iterable).or_else(|| {
            let view =
                self.solver.views(iterable).iter().find_map(|view| table.as_super(view, table.known.iterable))?;
            Some(view.arguments().first().cloned().unwrap_or_else(|| table.object()))
        })
    }

    fn repetition(&mut self, repeated: &Loop) {
        self.scoped(|this| {
            repeated.setup.iter().for_each(|&statement| this.statement(statement));
            this.check_all(repeated.condition);
            if let Some(condition) = repeated.condition.filter(|&condition| this.is_always_true(condition)) {
                this.found.always_true.insert(condition);
            }
            if let Some(condition) = repeated.condition.filter(|_| repeated.tests_first) {
                this.reveal_bindings(condition, true);
            }
            this.statement(repeated.body);
            this.check_all(repeated.updates.iter().copied());
        });
        if let Some(condition) = repeated.condition.filter(|_| !repeated.is_left_by_break) {
            self.reveal_bindings(condition, false);
        }
    }

    fn attempt(&mut self, attempt: &Try) {
        self.scoped(|this| {
            for &(resource, _) in &attempt.resources {
                let ty = match this.bodies[resource] {
                    Stmt::Expression(variable) => this.expression(variable),
                    Stmt::Variable { local, value } => {
                        this.local_variable(local, value);
                        this.found[local].ty.clone()
                    }
                    _ => continue,
                };
                let closing = this.closing(ty);
                this.found.closings.insert(resource, closing);
            }
            this.statement(attempt.body);
        });
        for &(parameter, body) in &attempt.catches {
            self.scoped(|this| {
                let written = this.written_type(parameter).unwrap_or(Type::Unknown);
                let alternatives =
                    if let Type::Intersection(parts) = &written { parts.to_vec() } else { vec![written.clone()] };
                let caught = this.solver.least_upper_bound(alternatives);
                this.declare(parameter, caught);
                this.statement(body);
                this.found.caught.insert(parameter, written);
            });
        }
        attempt.finally.into_iter().for_each(|finally| self.statement(finally));
    }

    pub(super) fn switch(&mut self, switch: &'t Switch) {
        let selector = self.expression(switch.selector);
        let class = self.table.erasure(&selector).class();
        let is_unseen = selector == Type::Unknown || class.is_some_and(|class| self.table.is_missing(class));
        let is_enum = class.is_some_and(|class| self.table.shape(class).kind == ClassKind::Enum);
        self.scoped(|this| {
            for case in &switch.cases {
                for &constant in &case.constants {
                    match this.bodies[constant] {
                        Expr::Name { name, .. } if is_enum => drop(this.select(constant, &selector, name)),
                        // It may be a constant of a missing enum, whatever else the name means here.
                        Expr::Name { .. } if is_unseen => this.found.qualifiers.extend(class.map(|it| (constant, it))),
                        _ => this.check_all([constant]),
                    }
                }
                let inside = |this: &mut Self| {
                    for pattern in &case.patterns {
                        this.pattern(pattern, &selector);
                        this.reveal_pattern(pattern);
                    }
                    this.check_all(case.guard);
                    case.guard.into_iter().for_each(|guard| this.reveal_bindings(guard, true));
                    case.body.iter().for_each(|&statement| this.statement(statement));
                };
                if case.patterns.is_empty() { inside(this) } else { this.scoped(inside) }
            }
        });
    }
}
