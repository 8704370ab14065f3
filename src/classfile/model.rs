//! A class as its source declared it: what the compiler added (bridges, accessors, lambda bodies,
//! hidden fields and parameters) is left out. Class names are binary names with dots.

use serde::{Deserialize, Serialize};

use crate::symbol::Symbol;

/// The access flags of the JVM specification.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access(pub u16);

impl Access {
    pub const PUBLIC: u16 = 0x1;
    pub const PRIVATE: u16 = 0x2;
    pub const PROTECTED: u16 = 0x4;
    pub const STATIC: u16 = 0x8;
    pub const FINAL: u16 = 0x10;
    pub const SYNCHRONIZED: u16 = 0x20;
    pub const VOLATILE: u16 = 0x40;
    pub const BRIDGE: u16 = 0x40;
    pub const TRANSIENT: u16 = 0x80;
    pub const VARARGS: u16 = 0x80;
    pub const NATIVE: u16 = 0x100;
    pub const INTERFACE: u16 = 0x200;
    pub const ABSTRACT: u16 = 0x400;
    pub const SYNTHETIC: u16 = 0x1000;
    pub const ANNOTATION: u16 = 0x2000;
    pub const ENUM: u16 = 0x4000;

    /// Whether any of `flags` is set.
    pub fn has(self, flags: u16) -> bool {
        self.0 & flags != 0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// By its keyword; `void` too.
    Primitive(Symbol),
    Class(ClassType),
    Array(Box<Type>),
    Variable(Symbol),
    /// `?`
    Wildcard,
    Extends(Box<Type>),
    Super(Box<Type>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClassType {
    pub name: Symbol,
    pub arguments: Vec<Type>,
    /// `Outer<A>` of `Outer<A>.Inner<B>`.
    pub outer: Option<Box<ClassType>>,
}

#[derive(Clone, Debug)]
pub struct TypeParameter {
    pub name: Symbol,
    /// The first gives the erasure.
    pub bounds: Vec<Type>,
}

#[derive(Clone, Debug)]
pub struct Annotation {
    pub class: Symbol,
    /// In their order. An array gives a pair for each item.
    pub elements: Vec<(Symbol, ElementValue)>,
    /// The elements that it sets, those with empty arrays too.
    pub written: Vec<Symbol>,
}

#[derive(Clone, Debug)]
pub enum ElementValue {
    /// As text.
    Constant(Symbol),
    Enum {
        class: Symbol,
        name: Symbol,
    },
    /// Such as `java.lang.String[]`.
    Class(Symbol),
    Annotation(Annotation),
}

/// The annotations within one declaration, outside its code.
#[derive(Clone, Debug, Default)]
pub struct Annotations {
    /// On the declaration, or on the type of a field or a result outside its type arguments.
    pub own: Vec<Annotation>,
    /// On other types, on type parameters, and on a field's record component.
    pub other: Vec<Annotation>,
    /// It has the attribute that `@Deprecated` and the Javadoc tag both give.
    pub is_deprecated: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Nesting {
    #[default]
    TopLevel,
    Member,
    Local,
    Anonymous,
}

#[derive(Clone, Debug)]
pub struct Enclosure {
    pub kind: Nesting,
    pub outer: Symbol,
    /// None for an anonymous class.
    pub simple_name: Option<Symbol>,
    /// The name and JVM descriptor of the method of `outer` that holds a local or anonymous class
    /// (see [`ClassFile::method`]); none in an initialiser.
    pub method: Option<(Symbol, Symbol)>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Symbol,
    pub access: Access,
    pub declared: Type,
    /// Such as `java.lang.String[]`.
    pub erased: Symbol,
    /// The value of a compile-time constant, as text.
    pub constant: Option<Symbol>,
    pub annotations: Annotations,
}

#[derive(Clone, Debug)]
pub struct Method {
    /// `<init>` and `<clinit>` included.
    pub name: Symbol,
    pub access: Access,
    /// As the JVM has it, with hidden parameters.
    pub descriptor: Symbol,
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<Type>,
    /// One for each of `parameters`, such as `int[]`.
    pub erased_parameters: Vec<Symbol>,
    /// How many hidden parameters (an outer instance, an enum's name and ordinal) stand before them.
    pub hidden_before: u8,
    pub result: Type,
    pub erased_result: Symbol,
    pub throws: Vec<Type>,
    pub annotations: Annotations,
    /// For each of `parameters`, up to the last that has any.
    pub parameter_annotations: Vec<Vec<Annotation>>,
    /// Empty unless it was compiled with `-parameters`.
    pub parameter_names: Vec<Symbol>,
    /// The default of an annotation's element, or its items.
    pub default: Vec<ElementValue>,
    /// The first line of its code, or 0.
    pub line: u32,
}

#[derive(Clone, Debug, Default)]
pub struct ClassFile {
    pub name: Symbol,
    /// For a nested class, the flags that its source gave it. `SYNTHETIC` marks a compiler's helper.
    pub access: Access,
    pub type_parameters: Vec<TypeParameter>,
    /// None only for `java.lang.Object`.
    pub superclass: Option<ClassType>,
    pub interfaces: Vec<ClassType>,
    pub nesting: Option<Enclosure>,
    /// Simple and binary names of the member classes that it declares.
    pub member_classes: Vec<(Symbol, Symbol)>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    pub annotations: Annotations,
    /// The names of a record's components, which are among `fields` too.
    pub record_components: Option<Vec<Symbol>>,
    /// Empty unless it is sealed.
    pub permitted: Vec<Symbol>,
    pub module: Option<Module>,
    /// The `file` of its facts: its package's folders and its source file's name, `a/b/Outer.java`.
    pub file: Symbol,
}

impl ClassFile {
    /// What a `module-info` uses or provides, and provides it with.
    pub fn services(&self) -> impl Iterator<Item = Symbol> {
        self.module.iter().flat_map(|it| it.uses.iter().copied().chain(it.provides.iter().flatten().copied()))
    }

    pub fn method(&self, name: Symbol, descriptor: Symbol) -> Option<&Method> {
        self.methods.iter().find(|method| method.name == name && method.descriptor == descriptor)
    }
}

/// What a `module-info` says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Module {
    pub name: Symbol,
    /// 0 in a class file.
    pub line: u32,
    pub requires: Vec<Requirement>,
    /// A package and a module, or the empty text for all modules.
    pub exports: Vec<[Symbol; 2]>,
    /// The same. An open module has the package `*`.
    pub opens: Vec<[Symbol; 2]>,
    /// Services, and services with their providers. A source has them among its mentions, still to be resolved.
    pub uses: Vec<Symbol>,
    pub provides: Vec<[Symbol; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Requirement {
    pub module: Symbol,
    pub is_transitive: bool,
    pub is_static: bool,
}

impl Module {
    /// The packages that every module sees.
    pub fn public_packages(self) -> impl Iterator<Item = Symbol> {
        self.exports.into_iter().filter(|[_, to]| to.as_str().is_empty()).map(|[package, _]| package)
    }

    pub fn required_transitively(self) -> impl Iterator<Item = Symbol> {
        self.requires.into_iter().filter(|it| it.is_transitive).map(|it| it.module)
    }
}

/// Pairs `first` with each of `others`, or with the empty text if there are none.
pub fn paired(first: Symbol, others: Vec<Symbol>) -> Vec<[Symbol; 2]> {
    if others.is_empty() { vec![[first, Symbol::default()]] } else { others.iter().map(|&it| [first, it]).collect() }
}

/// `a.b` of `a.b.C$D`; empty in the unnamed package.
pub fn package_of(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}
