//! Where a class is named.

use super::super::table::{Declarations, Table};
use super::super::ty::{ClassId, Type, VariableId};
use super::{Place, Writer};
use crate::facts::rows;
use crate::symbol::{Symbol, sym};

impl Writer<'_> {
    pub fn class_use(&mut self, place: Place, id: ClassId, usage: Symbol) {
        let (class, file) = (self.table.name(id), self.file());
        self.facts.add(rows::TypeUse { entity: place.entity, class, usage, file, line: place.line as i32 });
        self.report_if_missing(place, id);
        if let Some(importer) = self.inheriting_importer(id) {
            let (entity, class, usage) = (place.entity, self.table.name(importer), sym!("qualifier"));
            self.facts.add(rows::TypeUse { entity, class, usage, file, line: place.line as i32 });
        }
    }

    /// The class from which a member class is statically imported, if that one only inherits it.
    fn inheriting_importer(&self, member: ClassId) -> Option<ClassId> {
        let Declarations::Source(_) = self.table.input(self.input).declarations else { return None };
        let (table, shape) = (self.table, self.table.shape(member));
        let (outer, name) = (shape.outer?, shape.simple_name);
        let mut imported = [false, true].into_iter().flat_map(|it| table.static_imports(self.input, name, it));
        imported.find(|&class| table.member_class(class, name) == Some(member)).filter(|&class| class != outer)
    }

    pub fn report_if_missing(&mut self, place: Place, class: ClassId) {
        if self.table.is_missing(class) {
            let site = self.facts.new_node();
            self.unresolved(place, sym!("class"), self.table.name(class), site);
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
        self.table.type_arguments(ty, &mut |generic, index, class| {
            self.facts.add(rows::TypeArgument { entity: place.entity, generic, index, class });
        });
    }
}

impl Table<'_> {
    /// Gives each generic class in `ty`, with the place and the erasure of each of its own arguments.
    pub(super) fn type_arguments(&self, ty: &Type, found: &mut dyn FnMut(Symbol, i32, Symbol)) {
        if let Type::Class(generic, Some(arguments)) = ty {
            let own = arguments.iter().skip(self.shape(*generic).inherited_parameters);
            for (argument, index) in own.zip(0..) {
                let class = self.declared_name(if let Type::Super(bound) = argument { bound } else { argument });
                found(self.name(*generic), index, class);
            }
        }
        ty.parts().iter().for_each(|part| self.type_arguments(part, found));
    }
}
