//! Declarations as they are written: all that other files can depend on.

use serde::{Deserialize, Serialize};

use super::flags::Flags;
use crate::classfile::Module;
pub use crate::classfile::Nesting;
use crate::facts::names::PRIMITIVES;
use crate::symbol::{Symbol, sym};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unary {
    Not,
    Plus,
    Minus,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Binary {
    pub fn compares(self) -> bool {
        self as u8 >= Self::Equal as u8
    }

    pub fn shifts(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned)
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// The empty text for the unnamed package.
    pub package: Symbol,
    pub imports: Vec<Import>,
    /// Top-level and member classes, each after the class around it.
    pub classes: Vec<ClassDecl>,
    pub module: Option<Module>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Import {
    pub kind: ImportKind,
    pub path: Box<[Symbol]>,
    /// 0 for one that the language implies.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImportKind {
    Single,
    OnDemand,
    Static,
    StaticOnDemand,
    Module,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ClassKind {
    #[default]
    Class,
    Interface,
    Enum,
    Record,
    Annotation,
}

/// Implied modifiers and members are filled in.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ClassDecl {
    /// Empty for an anonymous class.
    pub name: Symbol,
    pub binary_name: Symbol,
    pub kind: ClassKind,
    pub nesting: Nesting,
    pub flags: Flags,
    pub line: u32,
    /// Its first and last line, if it is written out.
    pub span: Option<[u32; 2]>,
    pub annotations: Vec<Annotation>,
    pub mentions: Box<[Mention]>,
    pub type_parameters: Vec<TypeParameter>,
    pub superclass: Option<TypeRef>,
    pub interfaces: Vec<TypeRef>,
    pub fields: Vec<FieldDecl>,
    pub methods: Vec<MethodDecl>,
    /// Places in the list that holds this class.
    pub member_classes: Vec<u32>,
    /// In the order in which they run.
    pub initialisers: Vec<Initialiser>,
}

/// A place among the expressions of a file's bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExprId(pub u32);

/// A place among the statements of a file's bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StmtId(pub u32);

/// A place among the variables of a file's bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LocalId(pub u32);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Initialiser {
    Field { index: u32, value: ExprId },
    Block { is_static: bool, block: StmtId },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TypeParameter {
    pub name: Symbol,
    pub bounds: Vec<TypeRef>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FieldDecl {
    pub name: Symbol,
    pub flags: Flags,
    pub line: u32,
    /// Its first and last line, if it is written out.
    pub span: Option<[u32; 2]>,
    pub annotations: Vec<Annotation>,
    pub mentions: Box<[Mention]>,
    pub ty: TypeRef,
    /// The initialiser of a final field, if it has the form of a constant expression.
    pub constant: Option<Box<ConstantExpr>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct MethodDecl {
    /// `<init>` for a constructor.
    pub name: Symbol,
    pub flags: Flags,
    pub line: u32,
    /// Its first and last line, if it is written out.
    pub span: Option<[u32; 2]>,
    pub annotations: Vec<Annotation>,
    pub mentions: Box<[Mention]>,
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<Parameter>,
    pub result: TypeRef,
    pub throws: Vec<TypeRef>,
    pub code: Option<Code>,
    /// Of an annotation's element.
    pub default: Option<Box<ElementValue>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: Symbol,
    pub ty: TypeRef,
    pub annotations: Vec<Annotation>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Code {
    /// The other parameters follow it.
    pub first_parameter: LocalId,
    pub block: StmtId,
}

/// In the order of [`PRIMITIVES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
    Void,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TypeRef {
    Primitive(Primitive),
    Named(Box<NamedType>),
    Array(Box<TypeRef>),
    Wildcard,
    Extends(Box<TypeRef>),
    Super(Box<TypeRef>),
    /// The types of an intersection cast or a multi-catch.
    Several(Box<[TypeRef]>),
    /// `var`, an implicit lambda parameter, or text that could not be parsed.
    Inferred,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedType {
    pub qualifier: Option<Box<NamedType>>,
    pub name: Symbol,
    pub arguments: Box<[TypeRef]>,
    pub line: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Annotation {
    pub ty: NamedType,
    pub elements: Vec<(Symbol, ElementValue)>,
}

/// Something that names classes and has no effect on types or values. It belongs to the innermost statement, member
/// or class around it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Mention {
    /// Wherever it stands, on a declaration too.
    Annotation(Annotation),
    /// For what stands before its last dot.
    Qualified(NamedType),
    Permitted(NamedType),
    /// A service that a module uses.
    Uses(NamedType),
    /// A service, and what a module provides it with.
    Provides(NamedType, NamedType),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ElementValue {
    /// A constant, or the name of an enum constant.
    Constant(ConstantExpr),
    Class(TypeRef),
    Annotation(Annotation),
    Array(Vec<ElementValue>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ConstantExpr {
    Value(Constant),
    Name(NamedType),
    Unary(Unary, Box<ConstantExpr>),
    /// Applied from the left, so that a long sum is not a deep tree.
    Chain(Box<ConstantExpr>, Vec<(Binary, ConstantExpr)>),
    Cast(Primitive, Box<ConstantExpr>),
    Conditional(Box<[ConstantExpr; 3]>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    Boolean(bool),
    /// A `byte`, `short`, `char`, `int` or `long`.
    Integral(Primitive, i64),
    Floating(Primitive, f64),
    Text(Box<str>),
}

impl Annotation {
    /// The value of an element, or its items if it is an array.
    pub fn values(&self, element: &str) -> &[ElementValue] {
        self.elements.iter().find(|(name, _)| name.as_str() == element).map_or(&[], |(_, value)| value.items())
    }
}

impl ElementValue {
    /// Itself, unless it is an array.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { std::slice::from_ref(self) }
    }
}

impl ImportKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Single => "single",
            Self::OnDemand => "on-demand",
            Self::Static => "static",
            Self::StaticOnDemand => "static-on-demand",
            Self::Module => "module",
        }
    }
}

/// As in class files, a package or a module is described by something like a class, with a name that no class can have.
pub fn is_info(simple_name: Symbol) -> bool {
    simple_name == sym!("package-info") || simple_name == sym!("module-info")
}

impl ClassKind {
    pub fn is_interface(self) -> bool {
        matches!(self, Self::Interface | Self::Annotation)
    }
}

impl Primitive {
    pub const ALL: [Self; 9] = {
        use Primitive::*;
        [Boolean, Byte, Short, Char, Int, Long, Float, Double, Void]
    };

    pub fn name(self) -> &'static str {
        PRIMITIVES.get(self as usize).map_or("void", |primitive| primitive.1)
    }

    pub fn box_name(self) -> &'static str {
        PRIMITIVES.get(self as usize).map_or("java.lang.Void", |primitive| primitive.2)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|primitive| primitive.name() == name)
    }

    pub fn is_numeric(self) -> bool {
        !matches!(self, Self::Boolean | Self::Void)
    }

    /// Identity or a widening primitive conversion.
    pub fn widens_to(self, other: Self) -> bool {
        self == other || (self.is_numeric() && other.is_numeric() && self < other && other != Self::Char)
    }

    /// Binary numeric promotion.
    pub fn promoted_with(self, other: Self) -> Self {
        self.max(other).max(Self::Int)
    }
}

impl NamedType {
    pub fn simple(name: Symbol, line: u32) -> Self {
        Self { qualifier: None, name, arguments: Box::default(), line }
    }

    pub fn member(self, name: Symbol) -> Self {
        Self { line: self.line, qualifier: Some(Box::new(self)), name, arguments: Box::default() }
    }

    pub fn dotted(&self) -> String {
        match &self.qualifier {
            Some(qualifier) => format!("{}.{}", qualifier.dotted(), self.name),
            None => self.name.to_string(),
        }
    }
}

impl TypeRef {
    /// A type that the language or Lombok supplies, by its qualified name.
    pub fn qualified(name: &str, arguments: Vec<TypeRef>, line: u32) -> Self {
        let mut parts = name.split('.').map(Symbol::intern);
        let first = NamedType::simple(parts.next().expect("split yields at least one part"), line);
        Self::Named(Box::new(NamedType { arguments: arguments.into(), ..parts.fold(first, NamedType::member) }))
    }

    /// The line of the first name in it.
    pub fn line(&self) -> Option<u32> {
        match self {
            Self::Named(named) => Some(named.line),
            Self::Array(inner) | Self::Extends(inner) | Self::Super(inner) => inner.line(),
            Self::Several(parts) => parts.first()?.line(),
            Self::Primitive(_) | Self::Wildcard | Self::Inferred => None,
        }
    }

    pub fn array(self, dimensions: usize) -> Self {
        (0..dimensions).fold(self, |element, _| Self::Array(Box::new(element)))
    }
}

/// The parts of a qualified name, with dots between them.
pub fn dotted(path: &[Symbol]) -> String {
    path.iter().map(|part| part.as_str()).collect::<Vec<_>>().join(".")
}
