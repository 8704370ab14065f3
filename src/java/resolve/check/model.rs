//! What checking passes around: scopes, candidates, and expressions that still wait for their target type.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::java::source::{Call, ExprId, Flags, Lambda, LocalId, Primitive};
use crate::java::types::{ClassId, Method, Type};
use crate::symbol::Symbol;

#[derive(Clone)]
pub enum Operand<'t> {
    /// A call of a generic method has open variables in its type, and may have arguments that still wait.
    Value(Type, Waiting<'t>),
    Function(Function<'t>),
    /// The values of a conditional or a switch expression.
    Branches(Vec<Operand<'t>>),
}

#[derive(Clone)]
pub enum Function<'t> {
    Lambda(Rc<LambdaOperand<'t>>),
    Reference(Rc<ReferenceOperand<'t>>),
}

/// Work that needs some inference variables to be solved first.
#[derive(Clone)]
pub enum Task<'t> {
    /// `is_fitted` says that it has given its bounds already, and only its target remains to be noted.
    Function { function: Function<'t>, target: Type, is_fitted: bool },
    /// The body of `new A<>() { .. }`.
    Class { index: u32, environment: Environment, supertype: Type, parameters: Box<[Type]> },
}

pub type Waiting<'t> = Vec<Task<'t>>;

impl From<Type> for Operand<'_> {
    fn from(ty: Type) -> Self {
        Self::Value(ty, Vec::new())
    }
}

impl Operand<'_> {
    pub(super) fn primitive(&self) -> Option<Primitive> {
        if let Self::Value(ty, _) = self { ty.primitive() } else { None }
    }
}

pub struct ReferenceOperand<'t> {
    pub id: ExprId,
    pub call: &'t Call,
    pub search: Search<'t>,
    /// It begins with a type, and so a function's first parameter may be the receiver.
    pub is_on_type: bool,
    /// Only one method can be meant, and its types are known.
    pub is_exact: bool,
}

pub struct LambdaOperand<'t> {
    pub id: ExprId,
    pub lambda: &'t Lambda,
    pub environment: Environment,
    pub fits_value: bool,
    /// A lambda that states its parameters' types is checked at once, since its body does not depend on its target.
    pub results: Option<Vec<Operand<'t>>>,
}

#[derive(Clone)]
pub struct Candidate<'t> {
    pub method: &'t Method,
    /// The captured type of which it is a member.
    pub site: Type,
}

#[derive(Clone, Default)]
pub struct Search<'t> {
    pub site: Type,
    pub candidates: SmallVec<[Candidate<'t>; 2]>,
    pub type_arguments: Vec<Type>,
    /// The class's own type arguments are to be inferred.
    pub is_diamond: bool,
    /// A missing class may have further candidates.
    pub is_incomplete: bool,
    /// How many of the first candidates are imported by name. If one of these applies, the others do not count.
    pub imported_by_name: usize,
}

impl Candidate<'_> {
    pub(super) fn takes(&self, arguments: usize) -> bool {
        let parameters = self.method.parameters.len();
        arguments == parameters || (self.method.flags.has(Flags::VARARGS) && arguments + 1 >= parameters)
    }
}

impl Search<'_> {
    pub(super) fn empty(site: Type, is_incomplete: bool) -> Self {
        Self { site, is_incomplete, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub enum Entry {
    Local(Symbol, LocalId),
    /// The body of a class, where its members are in scope.
    Class(ClassId),
}

/// What is in scope at one place. It is cheap to keep, for a lambda whose body must wait.
#[derive(Clone)]
pub struct Environment {
    /// The innermost of the checker's entries.
    pub entry: Option<u32>,
    pub class: ClassId,
    /// Local classes and the method's type variables.
    pub types: Rc<[(Symbol, Type)]>,
}

/// Where the value of a `return` goes.
pub enum Results<'t> {
    Declared(Type),
    /// A lambda's, whose type may still have to be inferred.
    Gathered(Vec<Operand<'t>>),
}
