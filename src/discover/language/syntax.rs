//! The syntax tree of a mapping.

pub use crate::datalog::ast::Name;
use crate::diagnostic::Span;
use crate::discover::value::{Arithmetic, Comparison};
use crate::lexer::LexError;

/// Expressions are walked by recursion.
pub const DEPTH_LIMIT: usize = 100;

pub enum Unit {
    Mapping(Vec<Item>),
    /// What stands between braces in an attribute's value.
    Hole(Expression),
}

pub enum Item {
    Import(Name),
    /// The event types that the mapping reads and emits.
    Interface(Vec<(Direction, Vec<Name>)>),
    /// An event type, with the type and the name of each attribute.
    Event(Name, Vec<(Option<Name>, Name)>),
    /// The methods whose string values a recording should keep.
    Strings(Vec<Name>),
    Member(Member),
}

pub enum Member {
    Rule(Rule),
    Composition(Name, Vec<Member>),
    Variables(Vec<Declaration>),
    Binding(Binding),
}

pub struct Rule {
    pub name: Name,
    pub parts: Vec<RulePart>,
}

pub enum RulePart {
    Variables(Vec<Declaration>),
    Trigger(Span, Expression),
    Action(Vec<(Name, Expression)>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Tokens wait until the rule can use them.
    Waiting,
    /// A token counts only at the moment of its arrival.
    Transient,
    /// A matching token stops the rule from firing.
    Absent,
}

pub struct Declaration {
    pub direction: Direction,
    pub mode: Mode,
    pub kind: Name,
    pub variable: Name,
}

pub struct Binding {
    pub from: Path,
    pub keeps: bool,
    pub to: Path,
}

pub struct Path {
    pub owners: Vec<Name>,
    pub variable: Name,
}

pub struct Expression {
    pub form: Form,
    pub span: Span,
    depth: usize,
}

/// Literals are read from the source, at their span.
pub enum Form {
    Variable(Name),
    Text,
    /// A text that is an attribute's value, where braces enclose expressions.
    Template,
    Number,
    Sequence(Vec<Expression>),
    Attribute(Box<Expression>, Name),
    Call(Name, Vec<Expression>),
    Any(Vec<Expression>),
    All(Vec<Expression>),
    Join(Vec<Expression>),
    Compare(Comparison, Box<[Expression; 2]>),
    Calculate(Arithmetic, Box<[Expression; 2]>),
    Negate(Box<Expression>),
    If(Box<[Expression; 3]>),
    Let(Vec<(Name, Expression)>, Box<Expression>),
    Element {
        name: Name,
        attributes: Vec<(Name, Expression)>,
        closing: Option<Name>,
    },
}

impl Expression {
    pub fn new(form: Form, span: Span) -> Result<Self, LexError> {
        let deepest = |parts: &[Self]| parts.iter().map(|part| part.depth).max().unwrap_or(0);
        let deepest_named = |parts: &[(Name, Self)]| parts.iter().map(|(_, part)| part.depth).max().unwrap_or(0);
        let depth = 1 + match &form {
            Form::Variable(_) | Form::Text | Form::Template | Form::Number => 0,
            Form::Sequence(parts) | Form::Call(_, parts) | Form::Any(parts) | Form::All(parts) | Form::Join(parts) => {
                deepest(parts)
            }
            Form::Attribute(part, _) | Form::Negate(part) => part.depth,
            Form::Compare(_, parts) | Form::Calculate(_, parts) => deepest(&parts[..]),
            Form::If(parts) => deepest(&parts[..]),
            Form::Let(bindings, body) => deepest_named(bindings).max(body.depth),
            Form::Element { attributes, .. } => deepest_named(attributes),
        };
        if depth > DEPTH_LIMIT {
            return Err(LexError {
                span,
                message: format!("this expression nests deeper than the limit of {DEPTH_LIMIT}"),
            });
        }
        Ok(Self { form, span, depth })
    }

    pub fn into_template(mut self) -> Self {
        if matches!(self.form, Form::Text) {
            self.form = Form::Template;
        }
        self
    }
}
