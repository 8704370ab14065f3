//! The statements and expressions of one file, in flat arenas, so that depth costs no stack to drop or store.

macro_rules! arenas {
    ($($id:ident => $field:ident: $item:ty, $add:ident;)*) => {$(
        impl Index<$id> for Bodies {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }

        impl Bodies {
            pub fn $add(&mut self, item: $item) -> $id {
                self.$field.push(item);
                $id(self.$field.len() as u32 - 1)
            }
        }
    )*};
}

arenas! {
    ExprId => expressions: Expr, add_expression;
    StmtId => statements: Stmt, add_statement;
    LocalId => locals: Local, add_local;
}

use std::ops::{Index, Range};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::outline::{Binary, ClassDecl, ExprId, LocalId, Mention, Primitive, StmtId, TypeRef, Unary};
use crate::symbol::Symbol;

/// Ordered so that `min` is "and" and `max` is "or".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Completion {
    Never,
    /// It depends on whether a loop's condition is a constant, which only resolution tells.
    UnlessEndless,
    Possible,
}

/// Runs a step of a recursion over statements or expressions, on a new stack if this one is nearly used up.
pub fn deeper<R>(step: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(512 << 10, 8 << 20, step)
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Bodies {
    pub expressions: Vec<Expr>,
    pub statements: Vec<Stmt>,
    /// For each statement.
    pub completions: Vec<Completion>,
    /// For each statement; 0 for one that is not written as such.
    pub lines: Vec<u32>,
    pub mentions: FxHashMap<StmtId, Box<[Mention]>>,
    pub locals: Vec<Local>,
    /// Local and anonymous classes, and their members.
    pub classes: Vec<ClassDecl>,
}

/// A local variable or a parameter.
#[derive(Debug, Serialize, Deserialize)]
pub struct Local {
    pub name: Symbol,
    /// A method's parameter has its type in the outline instead.
    pub ty: TypeRef,
    pub is_final: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Expr {
    Null,
    Boolean(bool),
    Text {
        text: Symbol,
        line: u32,
    },
    /// A `char` too. The `value` of a `float` or `double` is the bits of an `f64`.
    Number {
        ty: Primitive,
        value: i64,
        line: u32,
    },
    ClassLiteral(Box<TypeRef>),
    Name {
        name: Symbol,
        line: u32,
    },
    Select {
        target: ExprId,
        name: Symbol,
        line: u32,
    },
    This {
        qualifier: Option<ExprId>,
    },
    Super {
        qualifier: Option<ExprId>,
    },
    /// An array or generic type before `::`.
    Type(Box<TypeRef>),
    Call(Box<Call>),
    /// `this(..)` or `super(..)`, as the name says; the target is the enclosing instance.
    ConstructorCall(Box<Call>),
    New(Box<New>),
    /// The name of a constructor is `<init>`. There are no arguments.
    Reference(Box<Call>),
    Lambda(Box<Lambda>),
    NewArray(Box<NewArray>),
    Index {
        array: ExprId,
        index: ExprId,
    },
    Unary {
        operator: Unary,
        operand: ExprId,
    },
    Binary {
        operator: Binary,
        left: ExprId,
        right: ExprId,
    },
    /// `&&` or `||`. `guards_effect` says that the right side calls or assigns.
    Logical {
        is_and: bool,
        guards_effect: bool,
        left: ExprId,
        right: ExprId,
    },
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// A compound assignment, or `++` or `--`.
    Update {
        target: ExprId,
        operand: Option<ExprId>,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Cast {
        ty: Box<TypeRef>,
        operand: ExprId,
    },
    InstanceOf {
        operand: ExprId,
        pattern: Box<Pattern>,
    },
    Switch(Box<Switch>),
    /// What could be saved of text with a syntax error.
    Broken(Box<Fragments>),
}

/// Boxed as a whole, so that it does not make each [`Expr`] larger.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Fragments(pub Vec<ExprId>);

#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub target: Option<ExprId>,
    pub name: Symbol,
    pub line: u32,
    pub type_arguments: Box<[TypeRef]>,
    pub arguments: Box<[ExprId]>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct New {
    pub enclosing: Option<ExprId>,
    /// Those of a generic constructor.
    pub type_arguments: Box<[TypeRef]>,
    pub ty: TypeRef,
    pub is_diamond: bool,
    pub line: u32,
    pub arguments: Box<[ExprId]>,
    /// A place in [`Bodies::classes`].
    pub body: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Lambda {
    pub parameters: Box<[LocalId]>,
    pub body: LambdaBody,
    pub line: u32,
    /// All that it declares.
    pub locals: Range<u32>,
    /// Whether it may stand for a method that returns nothing, and for one that returns a value. A block that fits
    /// both fits the second only if it cannot complete.
    pub fits_void: bool,
    pub fits_value: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum LambdaBody {
    Expression(ExprId),
    Block(StmtId),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct NewArray {
    /// [`TypeRef::Inferred`] for a bare initialiser.
    pub ty: TypeRef,
    pub lengths: Box<[ExprId]>,
    pub items: Box<[ExprId]>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Pattern {
    /// It has no name in a record pattern, a plain `instanceof` and `_`.
    pub variable: LocalId,
    pub components: Box<[Pattern]>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Switch {
    pub selector: ExprId,
    pub cases: Box<[Case]>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Case {
    pub constants: Vec<ExprId>,
    pub patterns: Vec<Pattern>,
    pub guard: Option<ExprId>,
    pub is_default: bool,
    /// With `->`: it never falls through.
    pub is_rule: bool,
    pub body: Vec<StmtId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Stmt {
    Block(Box<[StmtId]>),
    Expression(ExprId),
    /// An expression that the language adds to a constructor.
    Implied(ExprId),
    Variable {
        local: LocalId,
        value: Option<ExprId>,
    },
    /// A place in [`Bodies::classes`].
    Class(u32),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    Loop(Box<Loop>),
    ForEach {
        local: LocalId,
        iterable: ExprId,
        body: StmtId,
    },
    Switch(Box<Switch>),
    Labelled {
        label: Symbol,
        body: StmtId,
    },
    Break(Option<Symbol>),
    Continue(Option<Symbol>),
    Yield(ExprId),
    Return(Option<ExprId>),
    Throw(ExprId),
    Try(Box<Try>),
    Synchronized {
        lock: ExprId,
        body: StmtId,
    },
    Assert {
        condition: ExprId,
        message: Option<ExprId>,
    },
}

/// `while`, `do` or the basic `for`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Loop {
    pub setup: Vec<StmtId>,
    /// None for a loop that only a jump ends.
    pub condition: Option<ExprId>,
    pub tests_first: bool,
    /// False for a `do` whose body always jumps out.
    pub reaches_test: bool,
    pub is_left_by_break: bool,
    pub updates: Vec<ExprId>,
    pub body: StmtId,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Try {
    /// Each is a variable or an expression, with its line.
    pub resources: Vec<(StmtId, u32)>,
    pub body: StmtId,
    pub catches: Vec<(LocalId, StmtId)>,
    /// The blocks of `catches` that hold a comment.
    pub commented: Vec<StmtId>,
    pub finally: Option<StmtId>,
}

impl Bodies {
    pub fn completion(&self, statement: StmtId) -> Completion {
        self.completions[statement.0 as usize]
    }
}
