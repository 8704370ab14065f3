//! Method references (JLS 15.13).

use std::rc::Rc;

use super::super::attribution::{Callee, Target};
use super::Checker;
use super::lambdas::Descriptor;
use super::model::{Function, Operand, ReferenceOperand, Search};
use super::names::Meaning;
use super::overloads::Choice;
use crate::java::source::{Call, ExprId, Flags};
use crate::java::types::Type;
use crate::symbol::sym;

impl ReferenceOperand<'_> {
    fn makes_array(&self) -> bool {
        self.call.name == sym!("<init>") && matches!(self.search.site, Type::Array(_))
    }

    /// What an exact reference gives.
    pub(super) fn result(&self) -> &Type {
        match self.search.candidates.first() {
            Some(only) if !only.method.is_constructor() => &only.method.result,
            _ => &self.search.site,
        }
    }
}

impl<'t> Checker<'t> {
    pub(super) fn reference(&mut self, id: ExprId, call: &'t Call) -> Operand<'t> {
        let (site, is_on_type) = match call.target.map(|target| self.qualifier(target)) {
            Some(Meaning::Type(ty)) => (ty, true),
            Some(Meaning::Value(ty)) => (ty, false),
            _ => (Type::Unknown, false),
        };
        let is_raw = is_on_type && self.table.is_raw(&site);
        let mut search = match call.name == sym!("<init>") {
            true => self.constructors(site, is_raw, false),
            false => self.members(site, call.name, call.target),
        };
        search.type_arguments = self.type_arguments(id, &call.type_arguments);
        let is_exact = match search.candidates[..] {
            [ref only] => {
                let is_inferred = !only.method.variables.is_empty() && search.type_arguments.is_empty();
                !is_raw && !is_inferred && !only.method.flags.has(Flags::VARARGS)
            }
            _ => false,
        };
        let is_on_type = is_on_type && call.name != sym!("<init>");
        Operand::Function(Function::Reference(Rc::new(ReferenceOperand { id, call, search, is_on_type, is_exact })))
    }

    /// Whether it fits, and whether types were part of the answer.
    pub(super) fn fit_reference(&mut self, reference: &ReferenceOperand<'t>, descriptor: &Descriptor) -> (bool, bool) {
        let ReferenceOperand { search, is_on_type, .. } = reference;
        let count = descriptor.parameters.len();
        if reference.makes_array() {
            let mut length = descriptor.parameters.iter();
            return (
                count == 1
                    && length.all(|ty| self.solver.is_compatible(ty, &Type::INT, true))
                    && self.gives(&search.site, descriptor),
                true,
            );
        }
        // The parameters that are left for a candidate's own.
        let passed = |is_static: bool| descriptor.parameters.get(usize::from(*is_on_type && !is_static)..);
        if !search
            .candidates
            .iter()
            .any(|it| passed(it.method.is_static()).is_some_and(|passed| it.takes(passed.len())))
        {
            self.solver.has_assumed |= search.is_incomplete;
            return (search.is_incomplete, false);
        }
        if !reference.is_exact {
            // With parameters that are already known, javac rejects a reference that can take none of them.
            let is_known = descriptor.parameters.iter().all(|ty| self.solver.open_variables(ty).is_empty());
            let mark = self.solver.mark();
            let fits = !is_known || search.is_incomplete || self.complete_reference(reference, descriptor).1;
            self.solver.roll_back(mark);
            return (fits, false);
        }
        let only = &search.candidates[0];
        let passed = passed(only.method.is_static()).unwrap_or_default();
        let (parameters, result) = self.instantiate(search, only);
        let mut fits = passed.len() == count || self.solver.is_subtype(&descriptor.parameters[0], &search.site);
        for (passed, parameter) in passed.iter().zip(&parameters) {
            fits &= self.solver.is_compatible(passed, parameter, true);
        }
        let receiver = if passed.len() == count { &search.site } else { &descriptor.parameters[0] };
        let result = self.special_result(only.method, &self.solver.current(receiver)).unwrap_or(result);
        (self.gives(&result, descriptor) && fits, true)
    }

    fn gives(&mut self, result: &Type, descriptor: &Descriptor) -> bool {
        let result = self.solver.capture(result);
        descriptor.result == Type::VOID || self.solver.is_compatible(&result, &descriptor.result, true)
    }

    pub(super) fn finish_reference(&mut self, reference: &ReferenceOperand<'t>, descriptor: Option<Descriptor<'t>>) {
        let ReferenceOperand { search, is_exact, is_on_type, .. } = reference;
        let mut callee = match (&descriptor, &search.candidates[..]) {
            (Some(descriptor), _) if !is_exact && !reference.makes_array() => {
                self.complete_reference(reference, descriptor).0
            }
            (_, [only]) if *is_exact || !search.is_incomplete => {
                let is_unbound = *is_on_type && !only.method.is_static();
                Callee {
                    is_unbound,
                    ..Callee::new(Some(only.method).filter(|it| !self.may_be_hidden(search, it)), search.site.clone())
                }
            }
            _ => Callee::new(None, search.site.clone()),
        };
        callee.function = descriptor.map(|descriptor| descriptor.function);
        self.found[reference.id] = Target::Call(Box::new(callee));
    }

    /// Chooses the method by the function's parameters, and says whether it fits.
    fn complete_reference(&mut self, reference: &ReferenceOperand<'t>, descriptor: &Descriptor) -> (Callee<'t>, bool) {
        let types: Vec<Type> = descriptor.parameters.iter().map(|ty| self.solver.solve(ty)).collect();
        let arguments: Vec<Operand> = types.iter().cloned().map(Operand::from).collect();
        let search = &reference.search;
        let on_first =
            types.first().filter(|_| reference.is_on_type).and_then(|first| self.search_on_first(reference, first));
        let is_static = |search: &Search, choice: &Choice| search.candidates[choice.candidate].method.is_static();
        let direct =
            self.choose(search, &arguments).filter(|choice| !reference.is_on_type || is_static(search, choice));
        let unbound = on_first
            .as_ref()
            .and_then(|it| Some((it, self.choose(it, &arguments[1..]).filter(|choice| !is_static(it, choice))?)));
        let (search, choice, is_unbound) = match (direct, unbound) {
            (Some(direct), Some((search, unbound))) if unbound.is_sure && !direct.is_sure => (search, unbound, true),
            (Some(direct), _) => (search, direct, false),
            (None, Some((search, unbound))) => (search, unbound, true),
            (None, None) => {
                let is_unseen = search.is_incomplete || types.contains(&Type::Unknown);
                return (Callee::new(None, search.site.clone()), self.gives(&Type::Unknown, descriptor) && is_unseen);
            }
        };
        let (callee, result, _) = self.apply(search, &choice, &arguments[usize::from(is_unbound)..]);
        let special = callee.method.filter(|_| is_unbound).and_then(|method| self.special_result(method, &types[0]));
        (Callee { is_unbound, ..callee }, self.gives(&special.unwrap_or(result), descriptor))
    }

    /// The search for a method of which the function's first parameter is the receiver.
    fn search_on_first(&mut self, reference: &ReferenceOperand<'t>, first: &Type) -> Option<Search<'t>> {
        let (table, written) = (self.table, &reference.search.site);
        if !self.solver.probe(|solver| solver.is_subtype(first, &table.erasure(written))) {
            return None;
        }
        let views = self.solver.views(first);
        let parameterised = written
            .class()
            .filter(|_| table.is_raw(written))
            .and_then(|class| views.iter().find_map(|it| table.as_super(it, class)));
        let mut search = reference.search.clone();
        if let Some(site) = parameterised {
            search.candidates.iter_mut().for_each(|candidate| candidate.site = site.clone());
        }
        Some(search)
    }
}
