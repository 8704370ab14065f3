//! Annotations with their names resolved and their constants evaluated, from source and class files alike.

use super::class::Origin;
use super::hierarchy::Consulted;
use super::scope::Scope;
use super::table::Table;
use super::ty::ClassId;
use crate::classfile;
use crate::java::source::{self, ConstantExpr, ElementValue, Flags};
use crate::symbol::{Symbol, sym};

pub struct Annotation {
    pub class: ClassId,
    /// In their order. An array gives a pair for each item.
    pub elements: Vec<(Symbol, Value)>,
}

pub enum Value {
    /// A constant, or the name of a class or of an enum constant.
    Text(Symbol),
    Annotation(Annotation),
}

/// The items of the `value` of an annotation on an annotation type.
enum Meta<'t> {
    Source(&'t [ElementValue]),
    Compiled(&'t [(Symbol, classfile::ElementValue)]),
}

impl Table<'_> {
    pub(super) fn compiled_annotation(&self, from: usize, annotation: &classfile::Annotation) -> Annotation {
        let class = |name: Symbol| self.class_named(Some(from), name.as_str());
        let value = |value: &classfile::ElementValue| match *value {
            classfile::ElementValue::Constant(text) => Value::Text(text),
            classfile::ElementValue::Enum { class: owner, name } => self.enum_constant(class(owner), name),
            classfile::ElementValue::Class(name) => Value::Text(self.declared_name(&self.linked_type(from, name))),
            classfile::ElementValue::Annotation(ref it) => Value::Annotation(self.compiled_annotation(from, it)),
        };
        let elements = annotation.elements.iter().map(|(element, item)| (*element, value(item))).collect();
        Annotation { class: class(annotation.class), elements }
    }

    fn enum_constant(&self, class: ClassId, name: Symbol) -> Value {
        Value::Text(Symbol::intern(&format!("{}#{name}", self.name(class))))
    }

    /// `name` is a simple name in `java.lang.annotation`.
    fn meta(&self, class: ClassId, name: &str) -> Option<Meta<'_>> {
        // With no JDK, a class that is imported on demand keeps its simple name.
        let is_wanted = |other: Symbol| other.as_str().trim_start_matches("java.lang.annotation.") == name;
        let Origin::Source(at) = self.class(class).origin else {
            let found = self.class_file(class)?.annotations.own.iter().find(|it| is_wanted(it.class))?;
            return Some(Meta::Compiled(&found.elements));
        };
        let scope = self.header_of(class);
        let mut named = self.declaration(class, at).annotations.iter().filter(|it| it.ty.name.as_str() == name);
        let found = named.find(|it| self.type_name(&scope.named(&it.ty)).is_some_and(is_wanted))?;
        Some(Meta::Source(found.values("value")))
    }

    /// The constants of `ElementType` in the `@Target` of an annotation type, if it is known to have one.
    pub(super) fn targets(&self, class: ClassId) -> Option<Vec<Symbol>> {
        let written = |item: &ElementValue| match item {
            ElementValue::Constant(ConstantExpr::Name(named)) => Some(named.name),
            _ => None,
        };
        let compiled = |item: &(_, classfile::ElementValue)| match item.1 {
            classfile::ElementValue::Enum { name, .. } => Some(name),
            _ => None,
        };
        Some(match self.meta(class, "Target")? {
            Meta::Source(items) => items.iter().filter_map(written).collect(),
            Meta::Compiled(items) => items.iter().filter_map(compiled).collect(),
        })
    }

    /// The annotation type that holds the repetitions of this one (JLS 9.6.3).
    pub(super) fn container(&self, class: ClassId) -> Option<ClassId> {
        match self.meta(class, "Repeatable")? {
            Meta::Source([ElementValue::Class(ty)]) => self.header_of(class).resolve(ty).class(),
            Meta::Compiled([(_, classfile::ElementValue::Class(name))]) => {
                Some(self.class_named_by(class, name.as_str()))
            }
            _ => None,
        }
    }

    /// Whether an annotation on a record's component passes to its `FIELD` or `METHOD` (JLS 8.10.3).
    pub(super) fn passes_to(&self, class: ClassId, target: Symbol) -> bool {
        self.targets(class).is_none_or(|targets| targets.contains(&target) || targets.contains(&sym!("TYPE_USE")))
    }
}

impl Scope<'_> {
    pub(super) fn annotation(&self, written: &source::Annotation, consulted: &Consulted) -> Option<Annotation> {
        let class = self.named(&written.ty).class()?;
        let mut elements = Vec::new();
        for &(element, ref value) in &written.elements {
            let items = value.items().iter().filter_map(|item| self.element_value((class, element), item, consulted));
            elements.extend(items.map(|item| (element, item)));
        }
        Some(Annotation { class, elements })
    }

    fn element_value(&self, element: (ClassId, Symbol), value: &ElementValue, consulted: &Consulted) -> Option<Value> {
        let table = self.table;
        let expression = match value {
            ElementValue::Constant(expression) => expression,
            ElementValue::Annotation(nested) => return self.annotation(nested, consulted).map(Value::Annotation),
            ElementValue::Class(written) => return table.type_name(&self.resolve(written)).map(Value::Text),
            ElementValue::Array(_) => return None,
        };
        let declared = table.methods(element.0, element.1, consulted).next().map(|method| &method.result);
        let primitive = declared.and_then(|ty| ty.parts().first().unwrap_or(ty).primitive());
        if let Some(constant) = self.evaluate(expression, primitive, consulted) {
            return Some(Value::Text(Symbol::intern(&constant.to_string())));
        }
        let ConstantExpr::Name(named) = expression else { return None };
        match self.field_named(named, consulted) {
            Some(field) => field.flags.has(Flags::ENUM_CONSTANT).then(|| Value::Text(table.field_fact_name(field))),
            // The constant of a missing class still has a name.
            None => Some(table.enum_constant(self.class_before(named, None, consulted)?, named.name)),
        }
    }
}
