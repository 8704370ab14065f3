//! Capture conversion, and least upper and greatest lower bounds (JLS 5.1.10, 4.10.4).

use std::sync::Arc;

use smallvec::SmallVec;

use super::Solver;
use crate::java::types::{Capture, ClassId, Type};

/// The least upper bound of `Integer` and `String` is infinite. Type arguments below this depth are `?`.
const NESTING_LIMIT: usize = 2;

pub type Views = SmallVec<[Type; 1]>;

impl Solver<'_> {
    pub fn capture(&mut self, ty: &Type) -> Type {
        let Type::Class(class, Some(arguments)) = ty else { return self.upper_of_wildcard(ty) };
        if !arguments.iter().any(Type::is_wildcard) {
            return ty.clone();
        }
        let table = self.table;
        let parameters = &table.shape(*class).parameters;
        let mut captured = arguments.to_vec();
        for (at, argument) in arguments.iter().enumerate().filter(|(_, argument)| argument.is_wildcard()) {
            let declared =
                parameters.get(at).map(|&parameter| table.bound(parameter).substitute(parameters, &captured));
            let declared = self.bounded(self.upper_of_wildcard(&declared.unwrap_or_else(|| table.object())));
            captured[at] = Type::Capture(Arc::new(match argument {
                Type::Extends(bound) => Capture { upper: self.narrowed(bound, declared), lower: None },
                Type::Super(bound) => Capture { upper: declared, lower: Some((**bound).clone()) },
                _ => Capture { upper: declared, lower: None },
            }));
        }
        Type::Class(*class, Some(captured.into()))
    }

    fn upper_of_wildcard(&self, ty: &Type) -> Type {
        match ty {
            Type::Extends(bound) => (**bound).clone(),
            Type::Wildcard | Type::Super(_) => self.table.object(),
            _ => ty.clone(),
        }
    }

    /// What is both a `written` and a `declared`. Only classes are compared, as either may have open variables.
    pub fn narrowed(&self, written: &Type, declared: Type) -> Type {
        let table = self.table;
        let covers = |sub: &Type, sup: &Type| sup.class().is_some_and(|class| table.as_super(sub, class).is_some());
        if covers(written, &declared) || matches!(written, Type::Inferred(_) | Type::Unknown) || *written == declared {
            written.clone()
        } else if covers(&declared, written) {
            declared
        } else {
            Type::intersection(vec![written.clone(), declared])
        }
    }

    /// The captured class and array types whose members a value of `ty` has.
    pub fn views(&mut self, ty: &Type) -> Views {
        match ty {
            Type::Class(..) | Type::Array(_) => {
                Views::from([self.capture(&self.table.on_class_path_of(self.input, ty))])
            }
            Type::Variable(variable) => self.views(&self.table.bound(*variable)),
            Type::Capture(capture) => self.views(&capture.upper),
            Type::Intersection(parts) => parts.iter().flat_map(|part| self.views(part)).collect(),
            _ if ty.is_wildcard() => self.views(&self.upper_of_wildcard(ty)),
            _ => Views::new(),
        }
    }

    /// Subtyping that needs no unchecked conversion and no assumption.
    fn is_surely_subtype(&mut self, sub: &Type, sup: &Type) -> bool {
        let assumed = std::mem::take(&mut self.has_assumed);
        let holds = self.probe(|this| this.is_subtype(sub, sup)) && !self.is_unchecked(sub, sup);
        !std::mem::replace(&mut self.has_assumed, assumed) && holds
    }

    /// Whether passing a `from` for a `to` takes an unchecked conversion (JLS 5.1.9).
    pub fn is_unchecked(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Array(from), Type::Array(to)) => self.is_unchecked(from, to),
            (_, Type::Class(class, Some(arguments))) if arguments.iter().any(|it| *it != Type::Wildcard) => {
                self.table.as_super(from, *class).is_some_and(|found| self.table.is_raw(&found))
            }
            _ => false,
        }
    }

    pub fn greatest_lower_bound(&mut self, types: Vec<Type>) -> Type {
        let mut lowest: Vec<Type> = Vec::new();
        for ty in types {
            if !lowest.iter().any(|kept| self.is_surely_subtype(kept, &ty)) {
                lowest.retain(|kept| !self.is_surely_subtype(&ty, kept));
                lowest.push(ty);
            }
        }
        lowest.sort_by_key(|ty| ty.class().is_some_and(|class| self.table.shape(class).kind.is_interface()));
        if lowest.is_empty() { self.table.object() } else { Type::intersection(lowest) }
    }

    pub fn least_upper_bound(&mut self, types: Vec<Type>) -> Type {
        self.least_within(types, NESTING_LIMIT)
    }

    fn least_within(&mut self, types: Vec<Type>, nesting: usize) -> Type {
        let mut highest: Vec<Type> = Vec::new();
        for ty in types.into_iter().filter(|ty| *ty != Type::Null) {
            if ty == Type::Unknown {
                return ty;
            }
            if !highest.iter().any(|kept| self.is_surely_subtype(&ty, kept)) {
                highest.retain(|kept| !self.is_surely_subtype(kept, &ty));
                highest.push(ty);
            }
        }
        if highest.len() <= 1 {
            return highest.pop().unwrap_or(Type::Null);
        }
        let element = |ty: &Type| {
            if let Type::Array(it) = ty { Some((**it).clone()).filter(|it| it.primitive().is_none()) } else { None }
        };
        if let Some(elements) = highest.iter().map(element).collect() {
            return self.least_within(elements, nesting).array();
        }
        let table = self.table;
        let views: Vec<ClassId> =
            highest.iter().flat_map(|ty| self.views(ty)).filter_map(|view| view.class()).collect();
        let mut shared: Vec<ClassId> = Vec::new();
        for &(class, _) in views.iter().flat_map(|&view| &table.ancestry(view).types) {
            if !shared.iter().any(|&kept| table.inherits(kept, class))
                && highest.iter().all(|ty| table.as_super(ty, class).is_some())
            {
                shared.retain(|&kept| !table.inherits(class, kept));
                shared.push(class);
            }
        }
        if shared.iter().all(|&class| class == table.known.object) {
            return if views.iter().any(|&view| table.ancestry(view).is_incomplete) {
                Type::Unknown
            } else {
                table.object()
            };
        }
        Type::intersection(
            shared.into_iter().map(|class| self.least_parameterisation(class, &highest, nesting)).collect(),
        )
    }

    fn least_parameterisation(&mut self, class: ClassId, types: &[Type], nesting: usize) -> Type {
        let views: Vec<Type> = types.iter().filter_map(|ty| self.table.as_super(ty, class)).collect();
        let count = views.iter().map(|view| view.arguments().len()).min().unwrap_or(0);
        let argument = |at: usize| {
            let column = views.iter().map(|view| &view.arguments()[at]);
            match &views[0].arguments()[at] {
                first if column.clone().all(|other| other == first) => first.clone(),
                _ if nesting == 0 => Type::Wildcard,
                _ => {
                    let bounds = column.map(|argument| self.upper_of_wildcard(argument)).collect();
                    Type::Extends(Arc::new(self.least_within(bounds, nesting - 1)))
                }
            }
        };
        Type::Class(class, (count > 0).then(|| (0..count).map(argument).collect()))
    }
}
