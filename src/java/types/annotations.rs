//! Annotations with their names resolved and their constants evaluated, from source and class files alike.

use super::class::Origin;
use super::compiled::type_named;
use super::hierarchy::Consulted;
use super::scope::Scope;
use super::table::Table;
use super::ty::{ClassId, Type};
use crate::classfile;
use crate::facts::names::member_of;
use crate::java::source::{self, Binary, ConstantExpr, ElementValue, Flags};
use crate::symbol::Symbol;

#[derive(Clone)]
pub struct Annotation {
    pub class: ClassId,
    /// In their order. An array gives a pair for each item.
    pub elements: Vec<(Symbol, Value)>,
    /// The elements that it sets, those with empty arrays too.
    pub written: Vec<Symbol>,
}

#[derive(Clone)]
pub enum Value {
    /// A constant, or the name of an enum constant.
    Text(Symbol),
    /// A text with `{NAME}` in the place of each constant that was not found.
    Unresolved(Symbol),
    Class(Type),
    Annotation(Annotation),
}

impl Table<'_> {
    /// `user` is the class in whose file it stands.
    pub(super) fn compiled_annotation(&self, user: ClassId, annotation: &classfile::Annotation) -> Annotation {
        let elements = annotation.elements.iter().map(|(element, item)| (*element, self.compiled_value(user, item)));
        let class = self.class_named_by(user, annotation.class.as_str());
        Annotation { class, elements: elements.collect(), written: annotation.written.clone() }
    }

    fn compiled_value(&self, user: ClassId, value: &classfile::ElementValue) -> Value {
        let named = |name: &str| self.class_named_by(user, name);
        match *value {
            classfile::ElementValue::Constant(text) => Value::Text(text),
            classfile::ElementValue::Enum { class, name } => self.enum_constant(named(class.as_str()), name),
            classfile::ElementValue::Class(name) => Value::Class(type_named(name.as_str(), named)),
            classfile::ElementValue::Annotation(ref it) => Value::Annotation(self.compiled_annotation(user, it)),
        }
    }

    fn enum_constant(&self, class: ClassId, name: Symbol) -> Value {
        Value::Text(Symbol::intern(&format!("{}#{name}", self.name(class))))
    }

    /// Those on a class that is not declared in a body.
    pub(super) fn annotations_of(&self, class: ClassId) -> Vec<Annotation> {
        if let Origin::Source(at) = self.class(class).origin {
            let written = self.declaration(class, at).annotations.iter();
            return written.filter_map(|it| self.header_of(class).annotation(it, &Consulted::default())).collect();
        }
        let compiled = self.class_file(class).into_iter().flat_map(|file| &file.annotations.own);
        compiled.map(|it| self.compiled_annotation(class, it)).collect()
    }

    /// The defaults of an annotation type's elements. An array gives a pair for each item.
    pub(super) fn defaults(&self, class: ClassId) -> Vec<(Symbol, Value)> {
        let Origin::Source(at) = self.class(class).origin else {
            let methods = self.class_file(class).into_iter().flat_map(|file| &file.methods);
            let items = methods.flat_map(|method| method.default.iter().map(|item| (method.name, item)));
            return items.map(|(element, item)| (element, self.compiled_value(class, item))).collect();
        };
        let methods = self.declaration(class, at).methods.iter();
        let written = methods.filter_map(|method| Some((method.name, method.default.as_deref()?)));
        self.scope_of(class).elements(class, written, &Consulted::default())
    }

    /// The values of an annotation on an annotation type. `name` is a simple name in `java.lang.annotation`.
    fn meta(&self, class: ClassId, name: &str) -> Vec<(Symbol, Value)> {
        // With no JDK, a class that is imported on demand keeps its simple name.
        let is_wanted =
            |it: &Annotation| self.name(it.class).as_str().trim_start_matches("java.lang.annotation.") == name;
        self.annotations_of(class).into_iter().find(is_wanted).map(|it| it.elements).unwrap_or_default()
    }

    /// The constants of `ElementType` in the `@Target` of an annotation type, as far as they are known.
    pub(super) fn targets(&self, class: ClassId) -> Vec<&'static str> {
        let constant = |(_, value)| match value {
            Value::Text(name) | Value::Unresolved(name) => Some(member_of(name.as_str()).trim_matches(['{', '}'])),
            _ => None,
        };
        self.meta(class, "Target").into_iter().filter_map(constant).collect()
    }

    /// The annotation type that holds the repetitions of this one (JLS 9.6.3).
    pub(super) fn container(&self, class: ClassId) -> Option<ClassId> {
        if let [(_, Value::Class(ty))] = &self.meta(class, "Repeatable")[..] { ty.class() } else { None }
    }

    /// Whether an annotation on a record's component passes to its `FIELD`, `METHOD` or `PARAMETER` (JLS 8.10.3).
    pub(super) fn passes_to(&self, class: ClassId, target: Symbol) -> bool {
        let targets = self.targets(class);
        targets.is_empty() || targets.contains(&target.as_str()) || targets.contains(&"TYPE_USE")
    }
}

impl Scope<'_> {
    pub(super) fn annotation(&self, written: &source::Annotation, consulted: &Consulted) -> Option<Annotation> {
        let class = self.named(&written.ty).class()?;
        let elements =
            self.elements(class, written.elements.iter().map(|(element, value)| (*element, value)), consulted);
        Some(Annotation { class, elements, written: written.elements.iter().map(|it| it.0).collect() })
    }

    fn elements<'v>(
        &self,
        class: ClassId,
        written: impl Iterator<Item = (Symbol, &'v ElementValue)>,
        consulted: &Consulted,
    ) -> Vec<(Symbol, Value)> {
        let items = written.flat_map(|(element, value)| value.items().iter().map(move |item| (element, item)));
        items
            .filter_map(|(element, item)| Some((element, self.element_value((class, element), item, consulted)?)))
            .collect()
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
        let unresolved = || Value::Unresolved(Symbol::intern(&self.with_gaps(expression, consulted)));
        let ConstantExpr::Name(named) = expression else { return Some(unresolved()) };
        Some(match self.field_named(named, consulted) {
            Some(field) if field.flags.has(Flags::ENUM_CONSTANT) => Value::Text(table.field_fact_name(field)),
            Some(_) => unresolved(),
            // The constant of a missing class still has a name.
            None => self
                .class_before(named, None, consulted)
                .map_or_else(unresolved, |it| table.enum_constant(it, named.name)),
        })
    }

    /// What is known of a concatenation of constants.
    fn with_gaps(&self, expression: &ConstantExpr, consulted: &Consulted) -> String {
        match (self.evaluate(expression, None, consulted), expression) {
            (Some(constant), _) => constant.to_string(),
            (_, ConstantExpr::Chain(first, rest)) if rest.iter().all(|part| part.0 == Binary::Add) => {
                let parts = [&**first].into_iter().chain(rest.iter().map(|part| &part.1));
                parts.map(|part| self.with_gaps(part, consulted)).collect()
            }
            (_, ConstantExpr::Name(named)) => match self.class_before(named, None, consulted) {
                Some(class) => format!("{{{}#{}}}", self.table.name(class), named.name),
                None => format!("{{{}}}", named.name),
            },
            _ => "{}".into(),
        }
    }
}
