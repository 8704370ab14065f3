//! From a type as it is written to the type that it means at one place.

use std::sync::Arc;

use super::class::Field;
use super::hierarchy::Consulted;
use super::table::Table;
use super::ty::{ClassId, Type};
use crate::java::source::{Flags, NamedType, Nesting, TypeRef};
use crate::symbol::Symbol;

#[derive(Clone, Copy)]
pub struct Scope<'s> {
    pub table: &'s Table<'s>,
    pub input: usize,
    pub class: ClassId,
    /// The place is among the supertypes or type parameters of `class`, where its members are not in scope.
    pub is_header: bool,
    /// The local classes and the method's type variables, the latest last.
    pub locals: &'s [(Symbol, Type)],
}

/// What can stand before a dot in the name of a type.
#[derive(Clone)]
pub enum Qualifier {
    Package(String),
    Type(Type),
}

impl Table<'_> {
    /// The body of a class from source.
    pub fn scope_of(&self, class: ClassId) -> Scope<'_> {
        let input = self.class(class).input.expect("a class from source has an input");
        Scope { table: self, input, class, is_header: false, locals: &[] }
    }

    /// What stands before that body.
    pub(super) fn header_of(&self, class: ClassId) -> Scope<'_> {
        Scope { is_header: true, ..self.scope_of(class) }
    }
}

fn latest(locals: &[(Symbol, Type)], name: Symbol) -> Option<Type> {
    locals.iter().rfind(|local| local.0 == name).map(|local| local.1.clone())
}

impl<'s> Scope<'s> {
    pub fn resolve(&self, ty: &TypeRef) -> Type {
        match ty {
            TypeRef::Primitive(primitive) => Type::Primitive(*primitive),
            TypeRef::Named(named) => self.named(named),
            TypeRef::Array(element) => self.resolve(element).array(),
            TypeRef::Wildcard => Type::Wildcard,
            TypeRef::Extends(bound) => Type::Extends(Arc::new(self.resolve(bound))),
            TypeRef::Super(bound) => Type::Super(Arc::new(self.resolve(bound))),
            TypeRef::Several(parts) => Type::Intersection(parts.iter().map(|part| self.resolve(part)).collect()),
            TypeRef::Inferred => Type::Unknown,
        }
    }

    pub fn named(&self, named: &NamedType) -> Type {
        match self.qualifier(named) {
            Qualifier::Type(ty) => ty,
            Qualifier::Package(path) => self.with_arguments(Type::plain(self.missing(&path)), &named.arguments),
        }
    }

    /// The class that `path` would name if it could be found.
    pub fn missing(&self, path: &str) -> ClassId {
        let table = self.table;
        let (first, rest) = path.split_once('.').unwrap_or((path, ""));
        if !rest.is_empty() && !first.starts_with(char::is_uppercase) {
            return table.missing_class(self.input, path);
        }
        let mut bodies = table.enclosing(self.class).skip(usize::from(self.is_header));
        let may_be_inherited = bodies.any(|class| table.trace_ancestry(class).is_incomplete);
        let outermost = table.missing_simple_name(self.input, Symbol::intern(first), may_be_inherited);
        rest.split_terminator('.').fold(outermost, |outer, name| self.missing_member(outer, name))
    }

    pub fn missing_member(&self, outer: ClassId, name: &str) -> ClassId {
        self.table.class_named(Some(self.input), &format!("{}${name}", self.table.name(outer)))
    }

    pub(super) fn qualifier(&self, named: &NamedType) -> Qualifier {
        let qualifier = named.qualifier.as_ref().map(|qualifier| self.qualifier(qualifier));
        match (self.select(qualifier.as_ref(), named.name), qualifier) {
            (Some(Qualifier::Type(ty)), _) => Qualifier::Type(self.with_arguments(ty, &named.arguments)),
            (Some(package), _) => package,
            (None, Some(Qualifier::Type(Type::Class(outer, _)))) => {
                let missing = Type::plain(self.missing_member(outer, named.name.as_str()));
                Qualifier::Type(self.with_arguments(missing, &named.arguments))
            }
            (None, _) => Qualifier::Type(Type::Unknown),
        }
    }

    /// A type if there is one, else a package. None if the qualifier is a type without such a member.
    /// An inner class has the type arguments of its enclosing classes, and not yet its own.
    pub fn select(&self, qualifier: Option<&Qualifier>, name: Symbol) -> Option<Qualifier> {
        self.table.files[self.input].looked_up().insert(name);
        Some(match qualifier {
            None => self.simple(name).map_or_else(|| Qualifier::Package(name.to_string()), Qualifier::Type),
            Some(Qualifier::Package(package)) => match self.table.class_in_package(self.input, package, name) {
                Some(class) => Qualifier::Type(Type::plain(class)),
                None => Qualifier::Package(format!("{package}.{name}")),
            },
            Some(Qualifier::Type(outer)) => Qualifier::Type(self.member(outer, name)?),
        })
    }

    fn member(&self, outer: &Type, name: Symbol) -> Option<Type> {
        let table = self.table;
        let class = outer.class().or_else(|| table.erasure(outer).class())?;
        let member = table.member_class(class, name)?;
        let shape = table.shape(member);
        let view = match shape.outer {
            _ if shape.inherited_parameters == 0 => None,
            Some(owner) if owner != class => {
                let ancestor = table.trace_ancestry(class).types.into_iter().find(|ancestor| ancestor.0 == owner);
                ancestor.map(|ancestor| table.seen_from(outer, &ancestor.1))
            }
            _ => Some(outer.clone()),
        };
        Some(Type::Class(
            member,
            view.and_then(|view| if let Type::Class(_, arguments) = view { arguments } else { None }),
        ))
    }

    /// Adds a class's own type arguments to those of its enclosing classes.
    pub fn with_arguments(&self, ty: Type, written: &[TypeRef]) -> Type {
        let Type::Class(class, _) = ty else { return ty };
        if written.is_empty() {
            return if ty.arguments().is_empty() || !self.table.is_raw(&ty) { ty } else { Type::plain(class) };
        }
        let inherited = ty.arguments().iter().cloned().chain(std::iter::repeat(Type::Wildcard));
        let inherited = inherited.take(self.table.shape(class).inherited_parameters);
        Type::Class(class, Some(inherited.chain(written.iter().map(|argument| self.resolve(argument))).collect()))
    }

    fn simple(&self, name: Symbol) -> Option<Type> {
        latest(self.locals, name).or_else(|| match self.is_header {
            true => self.type_parameter(self.class, name).or_else(|| self.around(self.class, name)),
            false => self.within(self.class, name),
        })
    }

    fn type_parameter(&self, class: ClassId, name: Symbol) -> Option<Type> {
        let mut parameters = self.table.shape(class).own_parameters().iter().copied();
        parameters.find(|&variable| self.table.variable(variable).name == name).map(Type::Variable)
    }

    fn within(&self, class: ClassId, name: Symbol) -> Option<Type> {
        self.table.files[self.input].remembered(Some(class), name, || {
            (self.type_parameter(class, name))
                .or_else(|| self.member(&self.table.own_type(class), name))
                .or_else(|| self.around(class, name))
        })
    }

    fn around(&self, class: ClassId, name: Symbol) -> Option<Type> {
        let (table, shape) = (self.table, self.table.shape(class));
        if shape.nesting == Nesting::Local && shape.simple_name == name {
            return Some(Type::plain(class));
        }
        latest(table.surroundings(class), name).or_else(|| match shape.outer {
            Some(outer) => self.within(outer, name),
            None => table.files[self.input]
                .remembered(None, name, || table.class_in_file(self.input, name).map(Type::plain)),
        })
    }

    /// The class from which `name` is imported as `field`; with no field, one that is not wholly seen and should have it.
    pub fn importer(&self, name: Symbol, field: Option<&Field>, consulted: &Consulted) -> Option<ClassId> {
        let table = self.table;
        let imported = |on_demand| table.static_imports(self.input, name, on_demand);
        let Some(field) = field else { return imported(false).find(|&class| table.ancestry(class).is_incomplete) };
        let has_it = |&class: &ClassId| table.field(class, name, consulted).is_some_and(|it| std::ptr::eq(it, field));
        imported(false).chain(imported(true)).find(has_it)
    }

    /// The class through which `named` reaches `field`: its qualifier, or that of its import.
    pub(super) fn class_before(
        &self,
        named: &NamedType,
        field: Option<&Field>,
        consulted: &Consulted,
    ) -> Option<ClassId> {
        match &named.qualifier {
            Some(qualifier) => self.named(qualifier).class(),
            None => self.importer(named.name, field, consulted),
        }
    }

    /// Whether a class that is not wholly seen could supply a field `name`, by inheritance or an import.
    pub fn may_hide_field(&self, name: Symbol) -> bool {
        let table = self.table;
        let imported = [false, true].into_iter().flat_map(|it| table.static_imports(self.input, name, it));
        table.enclosing(self.class).chain(imported).any(|class| table.ancestry(class).is_incomplete)
    }

    pub fn imported_field(&self, name: Symbol, consulted: &Consulted) -> Option<&'s Field> {
        let table = self.table;
        let mut classes =
            [false, true].into_iter().flat_map(|on_demand| table.static_imports(self.input, name, on_demand));
        let is_usable = |field: &&Field| {
            field.flags.has(Flags::STATIC) && table.is_accessible(self.class, field.owner, field.owner, field.flags)
        };
        classes.find_map(|class| table.field(class, name, consulted).filter(is_usable))
    }
}
