//! What each name and call of a file refers to.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::java::source::{Bodies, Constant, ExprId, LocalId, StmtId};
use crate::java::types::{ClassId, Field, Method, Type};
use crate::symbol::Symbol;

#[derive(Default)]
pub struct Attribution<'t> {
    targets: Vec<Target<'t>>,
    variables: Vec<Variable>,
    /// For each of [`Bodies::classes`].
    pub classes: Vec<Option<ClassId>>,
    /// Type arguments that are written in a call.
    pub type_arguments: FxHashMap<ExprId, Vec<Type>>,
    /// The alternatives that each `catch` names.
    pub caught: FxHashMap<LocalId, Type>,
    /// The call that ends each resource of a `try`.
    pub closings: FxHashMap<StmtId, Callee<'t>>,
    /// The class through which a name reaches a field or member class that it does not declare.
    pub qualifiers: FxHashMap<ExprId, ClassId>,
    /// The local classes and type variables at each statement that has mentions.
    pub local_types: FxHashMap<StmtId, Rc<[(Symbol, Type)]>>,
    /// The accessor that gives each component of a record pattern its value.
    pub accessors: FxHashMap<LocalId, &'t Method>,
    /// The types of the operands on which a `for` calls `iterator`, or a concatenation `toString`.
    pub implicit_receivers: FxHashMap<ExprId, Type>,
    /// The conditions of loops that are constants and true.
    pub always_true: FxHashSet<ExprId>,
}

#[derive(Default)]
pub enum Target<'t> {
    #[default]
    Nothing,
    Local(LocalId),
    /// `this` is the class whose current instance is the implied receiver.
    Field {
        field: &'t Field,
        this: Option<ClassId>,
    },
    UnresolvedField,
    ArrayLength,
    This(ClassId),
    /// A name that means a type, or the type in a cast, a class literal or an array creation.
    Type(Type),
    Call(Box<Callee<'t>>),
    Lambda(Function<'t>),
    /// `assert(x)`, where no method has that name.
    Assertion,
}

pub struct Callee<'t> {
    pub method: Option<&'t Method>,
    /// The type that was searched for it.
    pub site: Type,
    /// The class whose current instance is the implied receiver.
    pub this: Option<ClassId>,
    /// The last arguments are gathered into an array.
    pub is_spread: bool,
    /// For a method reference: what it implements, and whether its first parameter is the receiver.
    pub function: Option<Function<'t>>,
    pub is_unbound: bool,
}

#[derive(Clone, Copy)]
pub struct Function<'t> {
    pub interface: ClassId,
    pub method: &'t Method,
}

pub struct Variable {
    pub ty: Type,
    pub is_reassigned: bool,
    /// The value of a constant variable of type `boolean`, or of an integral type.
    pub constant: Option<Box<Constant>>,
}

impl<'t> Callee<'t> {
    pub fn new(method: Option<&'t Method>, site: Type) -> Self {
        Self { method, site, this: None, is_spread: false, function: None, is_unbound: false }
    }
}

impl Attribution<'_> {
    pub fn new(bodies: &Bodies) -> Self {
        let variable = |_| Variable { ty: Type::Unknown, is_reassigned: false, constant: None };
        Self {
            targets: bodies.expressions.iter().map(|_| Target::Nothing).collect(),
            variables: bodies.locals.iter().map(variable).collect(),
            classes: vec![None; bodies.classes.len()],
            ..Self::default()
        }
    }
}

macro_rules! indexed {
    ($($id:ty => $field:ident: $item:ty;)*) => {$(
        impl<'t> Index<$id> for Attribution<'t> {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }

        impl<'t> IndexMut<$id> for Attribution<'t> {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0 as usize]
            }
        }
    )*};
}

indexed! {
    ExprId => targets: Target<'t>;
    LocalId => variables: Variable;
}

impl Target<'_> {
    /// The class of `this` or `super`.
    pub fn this(&self) -> Option<ClassId> {
        if let Self::This(class) = self { Some(*class) } else { None }
    }
}
