//! A rule file as it was written. Every span points into [`Module::source`].

use std::sync::Arc;

pub use super::template::fill;
use crate::diagnostic::{Source, Span};

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub source: Arc<Source>,
    /// The `//!` lines, without their marks.
    pub header: String,
    pub uses: Vec<Name>,
    pub types: Vec<TypeDeclaration>,
    pub declarations: Vec<Declaration>,
    pub clauses: Vec<Clause>,
    pub goals: Vec<Goal>,
    pub io_directives: Vec<IoDirective>,
    pub pragmas: Vec<(String, Option<String>)>,
    pub private: Vec<Name>,
    pub closures: Vec<Closure>,
    pub patterns: Vec<Pattern>,
    pub confidence: Option<Weight>,
    pub odds: Option<Weight>,
    pub rivals: Vec<Rival>,
    pub violations: Vec<Violation>,
    /// These three are empty once components are expanded.
    pub components: Vec<Component>,
    pub instances: Vec<Instance>,
    pub overrides: Vec<Name>,
}

/// `.comp Name<T> : Base<T> { ... }`
#[derive(Clone, Debug)]
pub struct Component {
    pub head: ComponentType,
    pub bases: Vec<ComponentType>,
    pub body: Module,
}

#[derive(Clone, Debug)]
pub struct ComponentType {
    pub name: Name,
    pub parameters: Vec<Name>,
}

/// `.init name = Component<T>`
#[derive(Clone, Debug)]
pub struct Instance {
    pub name: Name,
    pub of: ComponentType,
}

/// A name, perhaps with dots in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// The `///` lines before an item, without their marks. The first is a sentence with `{variable}` holes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Doc(pub Vec<String>);

impl Doc {
    pub fn sentence(&self) -> Option<&str> {
        self.0.first().map(String::as_str).filter(|line| !line.is_empty())
    }

    /// The lines after the sentence, as one paragraph.
    pub fn details(&self) -> String {
        self.0.get(1..).unwrap_or_default().join(" ").trim().to_owned()
    }
}

#[derive(Clone, Debug)]
pub struct TypeDeclaration {
    pub doc: Doc,
    pub name: Name,
    pub definition: TypeDefinition,
}

#[derive(Clone, Debug)]
pub enum TypeDefinition {
    /// `.type A <: B`
    Subset(Name),
    /// `.type A = B | C`; with one member, another name for it.
    Union(Vec<Name>),
    /// `.type A = [x: B]` has one branch, with no name. `.type A = B {x: C} | D {}` has two.
    Branches(Vec<(Option<Name>, Vec<Attribute>)>),
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub doc: Doc,
    pub name: Name,
    pub columns: Vec<Attribute>,
    /// Such as `inline` and `btree`.
    pub qualifiers: Vec<Name>,
    /// The columns of each `choice-domain`.
    pub domains: Vec<Vec<Name>>,
}

impl Declaration {
    pub fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|written| written.text == qualifier)
    }
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Name,
    pub type_name: Name,
}

/// `.input`, `.output`, `.printsize` or `.limitsize`, for one relation.
#[derive(Clone, Debug)]
pub struct IoDirective {
    pub direction: Direction,
    pub relation: Name,
    pub parameters: Vec<(Name, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    PrintSize,
    LimitSize,
}

/// `.closure relation through other`
#[derive(Clone, Debug)]
pub struct Closure {
    pub relation: Name,
    pub through: Vec<Name>,
}

/// `.pattern name(anchor a, b*, c*?)`
#[derive(Clone, Debug)]
pub struct Pattern {
    pub doc: Doc,
    pub name: Name,
    pub roles: Vec<Role>,
}

#[derive(Clone, Debug)]
pub struct Role {
    pub name: Name,
    pub is_anchor: bool,
    pub is_set: bool,
    pub is_optional: bool,
}

/// `.rival weight role = pattern.role`
#[derive(Clone, Debug)]
pub struct Rival {
    pub weight: Weight,
    pub role: Name,
    pub other: Name,
}

/// The number of a `.confidence`, `.odds`, `.evidence` or `.rival`.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    pub value: f64,
    pub span: Span,
}

/// `.violation name(columns) over Relation?`
#[derive(Clone, Debug)]
pub struct Violation {
    pub doc: Doc,
    pub name: Name,
    pub columns: Vec<Name>,
    pub over: Option<Name>,
    pub may_be_empty: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Clause {
    pub doc: Doc,
    pub variant: Option<Name>,
    pub evidence: Option<Weight>,
    pub heads: Vec<Atom>,
    /// A conjunction; empty for a fact.
    pub body: Vec<Literal>,
    pub plans: Vec<PlanHint>,
    /// `head <= other :- ...`. The body starts with the two atoms.
    pub is_subsumption: bool,
    /// From the first head to the final dot.
    pub span: Span,
}

/// One order of a `.plan`.
#[derive(Clone, Debug)]
pub struct PlanHint {
    pub version: i128,
    pub order: Vec<i128>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub body: Vec<Literal>,
    /// Without the `?-` and the final dot.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub relation: Name,
    /// Written `R+(a, b)`.
    pub is_closure: bool,
    pub arguments: Vec<Term>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Literal {
    pub kind: LiteralKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum LiteralKind {
    /// `match` and `contains` are atoms too, until names are resolved.
    Atom(Atom),
    Compare(Comparison, Term, Term),
    Truth(bool),
    Not(Box<Literal>),
    /// A disjunction of conjunctions.
    Any(Vec<Vec<Literal>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TermKind {
    Variable(String),
    Wildcard,
    Text(String),
    /// A number, an unsigned number or a float, as its place demands.
    Integer(i128),
    Unsigned(i128),
    Float(f64),
    Nil,
    /// `[a, b]`, or `$Branch(a, b)`.
    Record(Option<Name>, Vec<Term>),
    /// A function or an operator, by the name or sign that it is written with.
    Call(String, Vec<Term>),
    Aggregate(Aggregator, Option<Box<Term>>, Vec<Literal>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aggregator {
    Count,
    Sum,
    Min,
    Max,
    Mean,
    /// Has no syntax: 1 if the body holds at all, else 0.
    Any,
}

impl Clause {
    /// Calls `visit` on each atom of the body, and of any aggregate in a head.
    pub fn each_atom<'a>(&'a self, visit: &mut impl FnMut(&'a Atom)) {
        self.heads.iter().flat_map(|head| &head.arguments).for_each(|term| term.each_atom(visit));
        self.body.iter().for_each(|literal| literal.each_atom(visit));
    }
}

impl Literal {
    /// Calls `visit` on each atom, in the order of the text; negated ones and those of aggregates too.
    pub fn each_atom<'a>(&'a self, visit: &mut impl FnMut(&'a Atom)) {
        match &self.kind {
            LiteralKind::Atom(atom) => {
                visit(atom);
                atom.arguments.iter().for_each(|term| term.each_atom(visit));
            }
            LiteralKind::Compare(_, left, right) => [left, right].iter().for_each(|term| term.each_atom(visit)),
            LiteralKind::Truth(_) => {}
            LiteralKind::Not(inner) => inner.each_atom(visit),
            LiteralKind::Any(choices) => choices.iter().flatten().for_each(|literal| literal.each_atom(visit)),
        }
    }
}

impl Term {
    pub fn each_atom<'a>(&'a self, visit: &mut impl FnMut(&'a Atom)) {
        match &self.kind {
            TermKind::Call(_, arguments) | TermKind::Record(_, arguments) => {
                arguments.iter().for_each(|term| term.each_atom(visit))
            }
            TermKind::Aggregate(_, target, body) => {
                target.iter().for_each(|term| term.each_atom(visit));
                body.iter().for_each(|literal| literal.each_atom(visit));
            }
            _ => {}
        }
    }
}
