//! Annotations with their names resolved and their constants evaluated, from source and class files alike.

use super::class::Origin;
use super::compiled::type_named;
use super::hierarchy::Consulted;
use super::scope::Scope;
use super::table::Table;
use super::ty::{ClassId, Type};
use crate::classfile;
use crate::facts::names::member_of;
use crate::java::source::{self, ConstantExpr, ElementValue, Flags};
use crate::symbol::Symbol;

pub struct Annotation {
    pub class: ClassId,
    /// In their order. An array gives a pair for each item.
    pub elements: Vec<(Symbol, Value)>,
}

pub enum Value {
    /// A constant, or the name of an enum constant.
    Text(Symbol),
    Class(Type),
    Annotation(Annotation),
}

impl Table<'_> {
    /// `user` is the class in whose file it stands.
    pub(super) fn compiled_annotation(&self, user: ClassId, annotation: &classfile::Annotation) -> Annotation {
        let class = |name: Symbol| self.class_named_by(user, name.as_str());
        let value = |value: &classfile::ElementValue| match *value {
            classfile::ElementValue::Constant(text) => Value::Text(text),
            classfile::ElementValue::Enum { class: owner, name } => self.enum_constant(class(owner), name),
            classfile::ElementValue::Class(name) => {
                Value::Class(type_named(name.as_str(), |name| self.class_named_by(user, name)))
            }
            classfile::ElementValue::Annotation(ref it) => Value::Annotation(self.compiled_annotation(user, it)),
        };
        let elements = annotation.elements.iter().map(|(element, item)| (*element, value(item))).collect();
        Annotation { class: class(annotation.class), elements }
    }

    fn enum_constant(&self, class: ClassId, name: Symbol) -> Value {
        Value::Text(Symbol::intern(&format!("{}#{name}", self.name(class))))
    }

    /// The values of an annotation on an annotation type. `name` is a simple name in `java.lang.annotation`.
    fn meta(&self, class: ClassId, name: &str) -> Vec<(Symbol, Value)> {
        // With no JDK, a class that is imported on demand keeps its simple name.
        let is_wanted = |other: Symbol| other.as_str().trim_start_matches("java.lang.annotation.") == name;
        let found = if let Origin::Source(at) = self.class(class).origin {
            let named = self.declaration(class, at).annotations.iter().filter(|it| it.ty.name.as_str() == name);
            let mut all = named.filter_map(|it| self.header_of(class).annotation(it, &Consulted::default()));
            all.find(|it| is_wanted(self.name(it.class)))
        } else {
            let mut all = self.class_file(class).into_iter().flat_map(|file| &file.annotations.own);
            all.find(|it| is_wanted(it.class)).map(|it| self.compiled_annotation(class, it))
        };
        found.map(|it| it.elements).unwrap_or_default()
    }

    /// The constants of `ElementType` in the `@Target` of an annotation type, as far as they are known.
    pub(super) fn targets(&self, class: ClassId) -> Vec<&'static str> {
        let constant = |(_, value)| if let Value::Text(name) = value { Some(member_of(name.as_str())) } else { None };
        self.meta(class, "Target").into_iter().filter_map(constant).collect()
    }

    /// The annotation type that holds the repetitions of this one (JLS 9.6.3).
    pub(super) fn container(&self, class: ClassId) -> Option<ClassId> {
        if let [(_, Value::Class(ty))] = &self.meta(class, "Repeatable")[..] { ty.class() } else { None }
    }

    /// Whether an annotation on a record's component passes to its `FIELD` or `METHOD` (JLS 8.10.3).
    pub(super) fn passes_to(&self, class: ClassId, target: Symbol) -> bool {
        let targets = self.targets(class);
        targets.is_empty() || targets.contains(&target.as_str()) || targets.contains(&"TYPE_USE")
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
            ElementValue::Class(written) => return Some(Value::Class(self.resolve(written))),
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
