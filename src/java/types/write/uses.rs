//! Where a class is named.

use super::super::class::{ClassId, VariableId};
use super::super::scope::Scope;
use super::super::ty::Type;
use super::{Place, Writer};
use crate::facts::rows;
use crate::java::source::ConstantExpr;
use crate::symbol::{Symbol, sym};

impl Writer<'_> {
    pub fn class_use(&mut self, place: Place, id: ClassId, usage: Symbol) {
        let (class, file) = (self.table.name(id), self.file());
        self.facts.add(rows::TypeUse { entity: place.entity, class, usage, file, line: place.line as i32 });
        self.report_if_missing(place, id);
    }

    pub fn report_if_missing(&mut self, Place { entity, line }: Place, class: ClassId) {
        if self.table.is_missing(class) {
            let (name, file, site) = (self.table.name(class), self.file(), self.facts.new_node());
            self.facts.add(rows::Unresolved { entity, kind: sym!("class"), name, file, line: line as i32, site });
        }
    }

    pub fn type_use(&mut self, place: Place, ty: &Type, usage: Symbol) {
        match ty {
            Type::Class(class, _) => {
                self.class_use(place, *class, usage);
                self.argument_uses(place, ty);
            }
            _ => ty.parts().iter().for_each(|part| self.type_use(place, part, usage)),
        }
    }

    pub fn argument_uses(&mut self, place: Place, ty: &Type) {
        ty.arguments().iter().for_each(|argument| self.type_use(place, argument, sym!("type-argument")));
    }

    pub(super) fn bounds(&mut self, place: Place, variables: &[VariableId]) {
        let table = self.table;
        for bound in variables.iter().map(|&variable| table.bound(variable)).filter(|bound| *bound != table.object()) {
            self.type_use(place, &bound, sym!("type-argument"));
        }
    }

    /// A field's type, a method's result or a supertype.
    pub(super) fn declared_type(&mut self, place: Place, ty: &Type, usage: Symbol) {
        self.type_use(place, ty, usage);
        self.type_arguments(place.entity, ty);
    }

    fn type_arguments(&mut self, entity: Symbol, ty: &Type) {
        let table = self.table;
        if let Type::Class(generic, Some(arguments)) = ty {
            let own = arguments.iter().skip(table.shape(*generic).inherited_parameters);
            for (argument, index) in own.zip(0..) {
                let class = table.declared_name(if let Type::Super(bound) = argument { bound } else { argument });
                self.facts.add(rows::TypeArgument { entity, generic: table.name(*generic), index, class });
            }
        }
        ty.parts().iter().for_each(|part| self.type_arguments(entity, part));
    }

    /// A constant's initialiser and an annotation run in no method, yet depend on the classes whose constants they use.
    pub(super) fn constant_uses(&mut self, place: Place, scope: Scope, expression: &ConstantExpr) {
        match expression {
            ConstantExpr::Value(_) => {}
            ConstantExpr::Name(named) => {
                if let Some(field) = scope.field_named(named, self.consulted).filter(|field| field.owner != scope.class)
                {
                    self.class_use(Place { line: named.line, ..place }, field.owner, sym!("constant"));
                }
            }
            ConstantExpr::Unary(_, operand) | ConstantExpr::Cast(_, operand) => {
                self.constant_uses(place, scope, operand)
            }
            ConstantExpr::Chain(first, rest) => {
                self.constant_uses(place, scope, first);
                rest.iter().for_each(|(_, operand)| self.constant_uses(place, scope, operand));
            }
            ConstantExpr::Conditional(parts) => parts.iter().for_each(|part| self.constant_uses(place, scope, part)),
        }
    }
}
