//! The classes that annotations, constants and qualified names mention.

use super::super::scope::{Qualifier, Scope};
use super::{Place, Writer};
use crate::classfile;
use crate::facts::rows;
use crate::java::source::{Annotation, ConstantExpr, ElementValue, Mention, NamedType};
use crate::symbol::{Symbol, sym};

impl Writer<'_> {
    pub fn mentions(&mut self, entity: Symbol, scope: Scope, mentions: &[Mention]) {
        for mention in mentions {
            match mention {
                Mention::Annotation(annotation) => self.annotation_uses(entity, scope, annotation),
                Mention::Qualified(named) => self.qualifier_uses(entity, scope, named),
                Mention::Permitted(named) => self.named_use(entity, scope, named, sym!("permits")),
                Mention::Uses(service) => {
                    let module = self.table.outline(self.input).module.as_ref().map(|it| it.name).unwrap_or_default();
                    let service = self.service(entity, scope, service);
                    self.facts.add(rows::ModuleUse { module, service });
                }
                Mention::Provides(service, provider) => {
                    let [service, provider] = [service, provider].map(|named| self.service(entity, scope, named));
                    self.facts.add(rows::ServiceProvider { service, provider });
                }
            }
        }
    }

    fn service(&mut self, entity: Symbol, scope: Scope, named: &NamedType) -> Symbol {
        self.named_use(entity, scope, named, sym!("service"));
        self.table.declared_name(&scope.named(named))
    }

    fn named_use(&mut self, entity: Symbol, scope: Scope, named: &NamedType, usage: Symbol) {
        self.type_use(Place { entity, line: named.line }, &scope.named(named), usage);
        self.qualifier_uses(entity, scope, named);
    }

    /// What a qualified name has and its type lacks: a class that only inherits the next part, and the type arguments
    /// of a missing outer class.
    fn qualifier_uses(&mut self, entity: Symbol, scope: Scope, mut named: &NamedType) {
        let table = self.table;
        while let Some(written) = named.qualifier.as_deref() {
            let place = Place { entity, line: written.line };
            written.arguments.iter().for_each(|it| self.type_use(place, &scope.resolve(it), sym!("type-argument")));
            if let Qualifier::Type(outer) = scope.qualifier(written)
                && let Some(outer) = outer.class()
                && table.member_class(outer, named.name).is_some_and(|it| table.shape(it).outer != Some(outer))
            {
                self.class_use(place, outer, sym!("qualifier"));
            }
            named = written;
        }
    }

    fn annotation_uses(&mut self, entity: Symbol, scope: Scope, annotation: &Annotation) {
        self.named_use(entity, scope, &annotation.ty, sym!("annotation"));
        annotation.elements.iter().for_each(|(_, value)| self.value_uses(entity, scope, value));
    }

    pub(super) fn value_uses(&mut self, entity: Symbol, scope: Scope, value: &ElementValue) {
        match value {
            ElementValue::Constant(expression) => self.constant_uses(entity, scope, expression),
            ElementValue::Annotation(nested) => self.annotation_uses(entity, scope, nested),
            ElementValue::Array(items) => items.iter().for_each(|item| self.value_uses(entity, scope, item)),
            ElementValue::Class(written) => {
                if let Some(line) = written.line() {
                    self.type_use(Place { entity, line }, &scope.resolve(written), sym!("class-literal"));
                }
            }
        }
    }

    /// A constant's initialiser and an annotation run in no method, yet depend on the classes whose constants they use.
    pub(super) fn constant_uses(&mut self, entity: Symbol, scope: Scope, expression: &ConstantExpr) {
        match expression {
            ConstantExpr::Value(_) => {}
            ConstantExpr::Name(named) => self.named_constant(entity, scope, named),
            ConstantExpr::Unary(_, operand) | ConstantExpr::Cast(_, operand) => {
                self.constant_uses(entity, scope, operand)
            }
            ConstantExpr::Chain(first, rest) => {
                self.constant_uses(entity, scope, first);
                rest.iter().for_each(|(_, operand)| self.constant_uses(entity, scope, operand));
            }
            ConstantExpr::Conditional(parts) => parts.iter().for_each(|part| self.constant_uses(entity, scope, part)),
        }
    }

    fn named_constant(&mut self, entity: Symbol, scope: Scope, named: &NamedType) {
        let (place, field) = (Place { entity, line: named.line }, scope.field_named(named, self.consulted));
        let (owner, before) = (field.map(|field| field.owner), scope.class_before(named, field, self.consulted));
        for class in [owner, before.filter(|_| before != owner)].into_iter().flatten().filter(|&it| it != scope.class) {
            self.class_use(place, class, sym!("constant"));
        }
        named.qualifier.iter().for_each(|qualifier| self.qualifier_uses(entity, scope, qualifier));
        if field.is_none() && (before.is_some() || scope.may_hide_field(named.name)) {
            let site = self.facts.new_node();
            self.unresolved(place, sym!("field"), named.name, site);
        }
    }

    pub fn compiled_annotation_uses<'a>(
        &mut self,
        place: Place,
        annotations: impl IntoIterator<Item = &'a classfile::Annotation>,
    ) {
        for annotation in annotations {
            self.linked_use(place, annotation.class, sym!("annotation"));
            annotation.elements.iter().for_each(|(_, value)| self.compiled_value_uses(place, value));
        }
    }

    pub(super) fn compiled_value_uses(&mut self, place: Place, value: &classfile::ElementValue) {
        match *value {
            classfile::ElementValue::Constant(_) => {}
            classfile::ElementValue::Enum { class, .. } => self.linked_use(place, class, sym!("constant")),
            classfile::ElementValue::Class(name) => self.linked_use(place, name, sym!("class-literal")),
            classfile::ElementValue::Annotation(ref nested) => self.compiled_annotation_uses(place, [nested]),
        }
    }

    /// `name` is from a class file.
    pub fn linked_use(&mut self, place: Place, name: Symbol, usage: Symbol) {
        self.type_use(place, &self.table.linked_type(self.input, name), usage);
    }
}
