//! Subtyping and the conversions of an invocation (JLS 4.10, 5.3). Asking about a variable bounds it.

use super::Solver;
use crate::java::source::{Flags, Primitive};
use crate::java::types::{ClassId, Type};

/// Subtyping with wildcards need not end. Past these, the answer is yes.
const DEPTH_LIMIT: usize = 60;
const STEP_LIMIT: usize = 20_000;

impl Solver<'_> {
    fn limited(&mut self, question: impl FnOnce(&mut Self) -> bool) -> bool {
        self.steps = if self.depth == 0 { 0 } else { self.steps + 1 };
        if self.depth == DEPTH_LIMIT || self.steps > STEP_LIMIT {
            return true;
        }
        self.depth += 1;
        let answer = question(self);
        self.depth -= 1;
        answer
    }

    /// Accepts what cannot be decided. Variables that it would have told about become unknown.
    fn assume(&mut self, other: &Type) -> bool {
        self.has_assumed = true;
        for variable in self.open_variables(other) {
            self.add_lower(variable, &Type::Unknown);
        }
        true
    }

    pub fn unboxed(&self, ty: &Type) -> Option<Primitive> {
        match self.shallow(ty) {
            Type::Primitive(primitive) => Some(primitive),
            Type::Class(class, _) => {
                Primitive::ALL[..8].iter().copied().find(|&it| self.table.known.boxes[it as usize] == class)
            }
            Type::Variable(variable) => self.unboxed(&self.table.bound(variable)),
            Type::Capture(capture) => self.unboxed(&capture.upper),
            Type::Intersection(parts) => parts.iter().find_map(|part| self.unboxed(part)),
            _ => None,
        }
    }

    pub fn boxed(&self, ty: Type) -> Type {
        ty.primitive().map_or(ty, |primitive| self.table.boxed(primitive))
    }

    /// A strict or a loose invocation context.
    pub fn is_compatible(&mut self, from: &Type, to: &Type, may_box: bool) -> bool {
        match (self.shallow(from), self.shallow(to)) {
            (Type::Primitive(Primitive::Void), _) => false,
            (Type::Unknown, other) | (other, Type::Unknown) => self.assume(&other),
            (Type::Primitive(from), Type::Primitive(to)) => from.widens_to(to),
            (Type::Primitive(from), to) => may_box && self.is_subtype(&self.table.boxed(from), &to),
            (_, Type::Primitive(_)) if !may_box => false,
            (Type::Inferred(variable), Type::Primitive(to)) if !self.has_box_bound(variable) => {
                self.is_same(from, &self.table.boxed(to))
            }
            (from, Type::Primitive(to)) => match self.solve(&from) {
                Type::Unknown => self.assume(&from),
                from => self.unboxed(&from).is_some_and(|from| from.widens_to(to)),
            },
            (from, to) => self.is_subtype(&from, &to),
        }
    }

    /// A raw type counts as a subtype of its parameterisations.
    pub fn is_subtype(&mut self, sub: &Type, sup: &Type) -> bool {
        match (sub, sup) {
            (Type::Class(a, _), Type::Class(b, None)) if a == b || *b == self.table.known.object => true,
            _ => self.limited(|this| this.subtype(&this.shallow(sub), &this.shallow(sup))),
        }
    }

    fn subtype(&mut self, sub: &Type, sup: &Type) -> bool {
        match (sub, sup) {
            (Type::Primitive(sub), Type::Primitive(sup)) => sub.widens_to(*sup),
            (Type::Unknown, Type::Class(class, _)) if *class == self.table.known.object => true,
            (Type::Inferred(_), Type::Unknown) => true,
            (Type::Unknown, other) | (other, Type::Unknown) => self.assume(other),
            (Type::Primitive(_), _) | (_, Type::Primitive(_)) => false,
            (Type::Null, _) => true,
            _ if sub == sup => true,
            (Type::Inferred(a), Type::Inferred(b)) => self.add_upper(*a, sup) && self.add_lower(*b, sub),
            (Type::Inferred(variable), _) => self.add_upper(*variable, sup),
            (_, Type::Inferred(variable)) => self.add_lower(*variable, sub),
            (_, Type::Intersection(parts)) => parts.iter().all(|part| self.is_subtype(sub, part)),
            (_, Type::Capture(capture)) if capture.lower.as_ref().is_some_and(|lower| self.attempt(sub, lower)) => true,
            (Type::Intersection(parts), _) => parts.iter().any(|part| self.attempt(part, sup)),
            (Type::Variable(variable), _) => self.is_subtype(&self.table.bound(*variable), sup),
            (Type::Capture(capture), _) => self.is_subtype(&capture.upper, sup),
            (Type::Array(sub), Type::Array(sup)) if sub.primitive().is_some() => sub == sup,
            (Type::Array(sub), Type::Array(sup)) => self.is_subtype(sub, sup),
            (_, Type::Class(class, _)) => self.is_subclass(sub, sup, *class),
            _ => false,
        }
    }

    /// Leaves no bounds behind if the answer is no.
    fn attempt(&mut self, sub: &Type, sup: &Type) -> bool {
        let mark = self.mark();
        let holds = self.is_subtype(sub, sup);
        if !holds {
            self.roll_back(mark);
        }
        holds
    }

    fn is_subclass(&mut self, sub: &Type, sup: &Type, class: ClassId) -> bool {
        let table = self.table;
        let found = match sub.class() {
            Some(own) if !table.inherits(own, class) => {
                return table.ancestry(own).types.iter().any(|ancestor| table.may_be_same(ancestor.0, class))
                    || (self.may_extend(own, class) && self.assume(sup));
            }
            Some(_) if sup.arguments().is_empty() => return true,
            _ => table.as_super(&self.capture(sub), class),
        };
        found.is_some_and(|found| {
            found.arguments().iter().zip(sup.arguments()).all(|(it, range)| self.is_within(it, range))
        })
    }

    /// Whether `own` could reach `class` by way of a class that is missing.
    fn may_extend(&self, own: ClassId, class: ClassId) -> bool {
        let (table, ancestry) = (self.table, self.table.ancestry(own));
        if !ancestry.is_incomplete || table.shape(class).flags.has(Flags::FINAL) || table.inherits(class, own) {
            return false;
        }
        let ancestors = ancestry.types.iter().map(|ancestor| ancestor.0);
        let may_lead_there = |ancestor| table.is_missing(ancestor) && !table.inherits(class, ancestor);
        if table.is_missing(class) || table.shape(class).kind.is_interface() {
            return ancestors.clone().any(may_lead_there);
        }
        let mut superclasses = ancestors.take_while(|&ancestor| ancestor != table.known.object);
        !table.shape(own).kind.is_interface() && superclasses.any(may_lead_there)
    }

    /// Whether the type argument `range` contains `argument` (JLS 4.5.1).
    fn is_within(&mut self, argument: &Type, range: &Type) -> bool {
        match (argument, range) {
            (_, Type::Wildcard) => true,
            (Type::Extends(bound), Type::Extends(limit)) => self.is_subtype(bound, limit),
            (Type::Super(bound), Type::Super(limit)) => self.is_subtype(limit, bound),
            (_, Type::Extends(limit)) if argument.is_wildcard() => self.is_subtype(&self.table.object(), limit),
            _ if argument.is_wildcard() => false,
            (_, Type::Extends(limit)) => self.is_subtype(argument, limit),
            (_, Type::Super(limit)) => self.is_subtype(limit, argument),
            _ => self.is_same(argument, range),
        }
    }

    pub fn is_same(&mut self, a: &Type, b: &Type) -> bool {
        self.limited(|this| this.same(&this.shallow(a), &this.shallow(b)))
    }

    fn same(&mut self, a: &Type, b: &Type) -> bool {
        let object = self.table.object();
        match (a, b) {
            _ if a == b => true,
            (Type::Unknown, other) | (other, Type::Unknown) => self.assume(other),
            (Type::Inferred(variable), other) | (other, Type::Inferred(variable)) => {
                other.primitive().is_none() && !other.is_wildcard() && self.assign(*variable, other.clone())
            }
            (Type::Class(this, _), Type::Class(that, _)) => {
                self.table.may_be_same(*this, *that)
                    && a.arguments().len() == b.arguments().len()
                    && a.arguments().iter().zip(b.arguments()).all(|(a, b)| self.is_same(a, b))
            }
            (Type::Array(a), Type::Array(b))
            | (Type::Extends(a), Type::Extends(b))
            | (Type::Super(a), Type::Super(b)) => self.is_same(a, b),
            (Type::Wildcard, Type::Extends(bound)) | (Type::Extends(bound), Type::Wildcard) => {
                self.is_same(bound, &object)
            }
            // Captures and intersections are only approximated.
            (Type::Capture(_), Type::Capture(_)) => true,
            (Type::Intersection(_), Type::Intersection(_)) => self.attempt(a, b) || self.attempt(b, a),
            _ => false,
        }
    }
}
