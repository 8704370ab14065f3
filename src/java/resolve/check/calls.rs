//! Calls of methods and constructors.

use super::super::attribution::{Callee, Target};
use super::Checker;
use super::model::{Operand, Search, Task};
use super::names::Meaning;
use super::overloads::Applied;
use crate::java::source::{Call, ClassKind, ExprId, New, TypeRef};
use crate::java::types::{ClassId, Qualifier, Type};
use crate::symbol::sym;

/// How many nested calls are inferred together. The work grows with the cube of it.
const JOINT_INFERENCE_LIMIT: usize = 32;

impl<'t> Checker<'t> {
    pub(super) fn type_arguments(&mut self, id: ExprId, written: &[TypeRef]) -> Vec<Type> {
        let types: Vec<Type> = written.iter().map(|ty| self.resolve(ty)).collect();
        if !types.is_empty() {
            self.found.type_arguments.insert(id, types.clone());
        }
        types
    }

    fn invoke(&mut self, search: &Search<'t>, arguments: &[ExprId]) -> (Callee<'t>, Type, Applied<'t>) {
        self.argument_depth += 1;
        let arguments: Vec<Operand> = arguments.iter().map(|&argument| self.operand(argument)).collect();
        self.argument_depth -= 1;
        if let Some(choice) = self.choose_quickly(search, &arguments) {
            return self.apply(search, &choice, &arguments);
        }
        arguments.iter().for_each(|argument| self.assign(argument, &Type::Unknown));
        let nothing = Applied { parameters: Vec::new(), waiting: Vec::new() };
        (Callee::new(None, search.site.clone()), self.agreed_result(search, arguments.len()), nothing)
    }

    /// The result of an unresolved call is known all the same if each overload has the same one.
    fn agreed_result(&mut self, search: &Search<'t>, arguments: usize) -> Type {
        let mut results =
            search.candidates.iter().filter(|it| it.takes(arguments)).map(|candidate| &candidate.method.result);
        match results.next() {
            Some(first @ (Type::Primitive(_) | Type::Class(_, None)))
                if !search.is_incomplete && results.all(|it| it == first) =>
            {
                first.clone()
            }
            _ => Type::Unknown,
        }
    }

    /// What waits is done at once, unless the context can still tell something about the result.
    fn outcome(&mut self, result: Type, applied: Applied<'t>) -> Operand<'t> {
        if self.argument_depth % JOINT_INFERENCE_LIMIT == JOINT_INFERENCE_LIMIT - 1 {
            return self.settle(Operand::Value(result, applied.waiting)).into();
        }
        if applied.waiting.is_empty() || !self.solver.open_variables(&result).is_empty() {
            return Operand::Value(result, applied.waiting);
        }
        self.finish(applied.waiting);
        self.solver.current(&result).into()
    }

    pub(super) fn call(&mut self, id: ExprId, call: &'t Call) -> Operand<'t> {
        let (mut search, this) = match call.target.map(|target| self.qualifier(target)) {
            Some(Meaning::Value(site) | Meaning::Type(site)) => (self.members(site, call.name, call.target), None),
            _ => self.methods_in_scope(call.name),
        };
        search.type_arguments = self.type_arguments(id, &call.type_arguments);
        let (callee, result, applied) = self.invoke(&search, &call.arguments);
        let is_assertion = call.name == sym!("assert") && call.target.is_none() && call.arguments.len() == 1;
        self.found[id] = match callee.method {
            None if is_assertion => Target::Assertion,
            Some(method) if method.is_static() => Target::Call(Box::new(callee)),
            _ => Target::Call(Box::new(Callee { this, ..callee })),
        };
        self.outcome(result, applied)
    }

    pub(super) fn constructor_call(&mut self, id: ExprId, call: &'t Call) {
        let (table, class) = (self.table, self.environment.class);
        self.check_all(call.target);
        let type_arguments = self.type_arguments(id, &call.type_arguments);
        let site = match &table.header(class).superclass {
            _ if call.name == sym!("this") => table.own_type(class),
            Some(superclass) if table.shape(class).kind != ClassKind::Enum => superclass.clone(),
            _ => return,
        };
        let search = Search { type_arguments, ..self.constructors(site, false, true) };
        let (callee, _, applied) = self.invoke(&search, &call.arguments);
        self.found[id] = Target::Call(Box::new(Callee { this: Some(class), ..callee }));
        self.finish(applied.waiting);
    }

    /// With a diamond, it has only the type arguments of its enclosing classes.
    fn instantiated_type(&mut self, new: &New) -> Type {
        let enclosing = new.enclosing.map(|enclosing| self.expression(enclosing));
        let TypeRef::Named(named) = &new.ty else { return Type::Unknown };
        let outer =
            enclosing.map(|ty| Qualifier::Type(self.solver.views(&ty).into_iter().next().unwrap_or(Type::Unknown)));
        let scope = self.scope();
        if outer.is_none() && (!new.is_diamond || named.qualifier.is_some()) {
            return scope.named(named);
        }
        match scope.select(outer.as_ref(), named.name) {
            Some(Qualifier::Type(ty)) if new.is_diamond => ty,
            Some(Qualifier::Type(ty)) => scope.with_arguments(ty, &named.arguments),
            Some(Qualifier::Package(_)) => scope.named(named),
            None => Type::Unknown,
        }
    }

    pub(super) fn instantiation(&mut self, id: ExprId, new: &'t New) -> Operand<'t> {
        let (table, written) = (self.table, self.instantiated_type(new));
        let interface = written.class().filter(|&class| table.shape(class).kind.is_interface());
        let mut search = match interface {
            Some(_) => self.constructors(table.object(), false, true),
            None => self.constructors(written.clone(), new.is_diamond, new.body.is_some()),
        };
        search.type_arguments = self.type_arguments(id, &new.type_arguments);
        let (callee, result, mut applied) = self.invoke(&search, &new.arguments);
        let result = match (interface, callee.method) {
            (Some(interface), _) if new.is_diamond => self.with_fresh_arguments(interface),
            (None, Some(_)) => result,
            _ => written.clone(),
        };
        let mut parameters: Box<[Type]> = std::mem::take(&mut applied.parameters).into();
        if callee.method.is_none() {
            parameters = new.arguments.iter().map(|_| Type::Unknown).collect();
        }
        self.found[id] = Target::Call(Box::new(Callee { site: written, ..callee }));
        let Some(index) = new.body else { return self.outcome(result, applied) };
        if new.is_diamond {
            applied.waiting.push(Task::Class {
                index,
                environment: self.environment.clone(),
                supertype: result.clone(),
                parameters,
            });
            return self.outcome(result, applied);
        }
        self.finish(applied.waiting);
        let parameters = parameters.iter().map(|ty| self.solver.solve(ty)).collect();
        Type::plain(self.local_class(index, Some((result, parameters)))).into()
    }

    /// The class with an inference variable for each of its type parameters.
    pub(super) fn with_fresh_arguments(&mut self, class: ClassId) -> Type {
        let parameters = &self.table.shape(class).parameters;
        let values: Vec<Type> = parameters.iter().map(|_| self.solver.fresh()).collect();
        for (&parameter, value) in parameters.iter().zip(&values) {
            self.solver.is_subtype(value, &self.table.bound(parameter).substitute(parameters, &values));
        }
        Type::Class(class, (!values.is_empty()).then(|| values.into()))
    }

    /// The call that ends a resource.
    pub(super) fn closing(&mut self, resource: Type) -> Callee<'t> {
        let search = self.members(resource, sym!("close"), None);
        self.invoke(&search, &[]).0
    }
}
