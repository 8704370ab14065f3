//! What the table knows of a class. Each layer is worked out once, when it is first needed.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use super::ty::{ClassId, Type, VariableId};
use crate::classfile::ClassFile;
use crate::java::source::{ClassDecl, ClassKind, Constant, ConstantExpr, Flags, Nesting};
use crate::symbol::{Symbol, sym};

pub(super) struct Variable {
    pub name: Symbol,
    /// The class whose header or members give it its bounds.
    pub owner: ClassId,
    pub bound: OnceLock<Type>,
}

pub(super) enum Origin {
    /// At this place in its input's outline.
    Source(usize),
    /// Declared in a body, where these local classes and type variables were in scope.
    Local(Box<[(Symbol, Type)]>),
    Compiled,
    /// In this library, or else in the JDK.
    Library(Option<usize>, OnceLock<Option<Box<ClassFile>>>),
    Missing,
}

pub(super) struct Class {
    /// The name in facts: the binary name, with `@module` where that is needed.
    pub name: Symbol,
    pub origin: Origin,
    /// The input that declares it.
    pub input: Option<usize>,
    pub shape: OnceLock<Shape>,
    pub header: OnceLock<Header>,
    /// Set while a source's header is being resolved, which may lead back to it.
    pub is_in_progress: AtomicBool,
    /// A library or the language has asked for it, and not an input.
    pub is_named_outside: AtomicBool,
    pub ancestry: OnceLock<Ancestry>,
    pub members: OnceLock<Members>,
    /// For each view of the class path: the class of this name in its libraries.
    pub versions: OnceLock<Box<[Version]>>,
}

pub(super) type Version = OnceLock<Option<Box<Class>>>;

impl Class {
    pub fn new(name: Symbol, origin: Origin, input: Option<usize>) -> Self {
        let (shape, header, ancestry, members, versions, is_in_progress, is_named_outside) = Default::default();
        Self { name, origin, input, shape, header, is_in_progress, is_named_outside, ancestry, members, versions }
    }
}

/// What can be said of a class without resolving any name.
#[derive(Default)]
pub struct Shape {
    pub simple_name: Symbol,
    pub package: Symbol,
    pub kind: ClassKind,
    pub nesting: Nesting,
    pub flags: Flags,
    pub outer: Option<ClassId>,
    /// The type parameters of the enclosing classes of an inner class, then its own.
    pub parameters: Box<[VariableId]>,
    pub inherited_parameters: usize,
    pub member_classes: Vec<(Symbol, ClassId)>,
}

#[derive(Default)]
pub struct Header {
    pub superclass: Option<Type>,
    pub interfaces: Vec<Type>,
}

pub struct Ancestry {
    /// The class, its superclasses, then its interfaces, in terms of its own type parameters. For an interface,
    /// `Object` comes last.
    pub types: Vec<(ClassId, Type)>,
    /// Some supertype is missing, so there may be more.
    pub is_incomplete: bool,
}

/// Fields and methods stand in the order of their declarations; what the table adds comes after them.
#[derive(Default)]
pub struct Members {
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    fields_by_name: Vec<(u32, u32)>,
    methods_by_name: Vec<(u32, u32)>,
}

pub struct Field {
    pub owner: ClassId,
    pub name: Symbol,
    pub flags: Flags,
    pub ty: Type,
    pub(super) initialiser: Option<Box<ConstantExpr>>,
    pub(super) constant: OnceLock<Option<Constant>>,
    pub(super) fact_name: OnceLock<Symbol>,
}

#[derive(Clone)]
pub struct Method {
    pub owner: ClassId,
    pub name: Symbol,
    pub flags: Flags,
    pub variables: Box<[VariableId]>,
    pub parameters: Box<[Type]>,
    pub result: Type,
    pub throws: Box<[Type]>,
    /// For a method of Lombok's `@Delegate`: what gives the receiver, and the name of the method that it calls.
    pub delegate: Option<(Delegate, Symbol)>,
    pub(super) fact_name: OnceLock<Symbol>,
}

/// A member with Lombok's `@Delegate`, by its place in its class.
#[derive(Clone, Copy)]
pub enum Delegate {
    Field(usize),
    Method(usize),
}

impl Delegate {
    pub fn line(self, class: &ClassDecl) -> u32 {
        match self {
            Self::Field(at) => class.fields[at].line,
            Self::Method(at) => class.methods[at].line,
        }
    }
}

impl Shape {
    pub fn own_parameters(&self) -> &[VariableId] {
        &self.parameters[self.inherited_parameters..]
    }
}

impl Header {
    pub fn supertypes(&self) -> impl DoubleEndedIterator<Item = &Type> {
        self.superclass.iter().chain(&self.interfaces)
    }
}

fn by_name(names: impl Iterator<Item = Symbol>) -> Vec<(u32, u32)> {
    let mut index: Vec<(u32, u32)> = names.map(Symbol::id).zip(0..).collect();
    index.sort_unstable();
    index
}

fn named(index: &[(u32, u32)], name: Symbol) -> impl Iterator<Item = usize> {
    let from = &index[index.partition_point(|entry| entry.0 < name.id())..];
    from.iter().take_while(move |entry| entry.0 == name.id()).map(|entry| entry.1 as usize)
}

impl Members {
    pub(super) fn new(fields: Vec<Field>, methods: Vec<Method>) -> Self {
        let fields_by_name = by_name(fields.iter().map(|field| field.name));
        let methods_by_name = by_name(methods.iter().map(|method| method.name));
        Self { fields, methods, fields_by_name, methods_by_name }
    }

    pub fn field(&self, name: Symbol) -> Option<&Field> {
        named(&self.fields_by_name, name).next().map(|at| &self.fields[at])
    }

    pub fn methods_named(&self, name: Symbol) -> impl Iterator<Item = &Method> {
        named(&self.methods_by_name, name).map(|at| &self.methods[at])
    }
}

impl Field {
    pub(super) fn new(owner: ClassId, name: Symbol, flags: Flags, ty: Type) -> Self {
        Self { owner, name, flags, ty, initialiser: None, constant: OnceLock::new(), fact_name: OnceLock::new() }
    }
}

impl Method {
    /// One that is not generic, returns nothing and throws nothing.
    pub fn new(owner: ClassId, name: Symbol, flags: Flags, parameters: Box<[Type]>) -> Self {
        let (variables, throws, fact_name) = Default::default();
        Self { owner, name, flags, variables, parameters, result: Type::VOID, throws, delegate: None, fact_name }
    }

    pub fn is_static(&self) -> bool {
        self.flags.has(Flags::STATIC)
    }

    pub fn is_constructor(&self) -> bool {
        self.name == sym!("<init>")
    }
}
