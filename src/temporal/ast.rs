//! The one syntax tree of specifications and behaviours.
//!
//! Formulas and regular expressions are lists in which operands stand before their operators, so
//! that no walk over them recurses.

use std::sync::Arc;

use super::names::{Name, Roles};
use crate::diagnostic::{Source, Span};
use crate::facts::names::parameters;
use crate::trace::{Catalog, ClassId};

pub const MAX_PARAMETERS: usize = 4;

/// A set of parameters, with a bit for each.
pub type Mask = u8;

#[derive(Clone, Debug)]
pub struct Specification {
    pub source: Arc<Source>,
    /// Never empty.
    pub properties: Vec<Property>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Must hold for every tuple of objects.
    #[default]
    Property,
    /// Confirms a pattern instance if it holds for some tuple.
    Behavior,
    /// If it holds for some tuple, the run gave the pattern instance its chance.
    Trigger,
    /// Tells the pattern from its rivals. A run confirms an instance only if one of these holds too.
    Sign,
    /// What only a rival of the pattern does.
    Rival,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub purpose: Purpose,
    pub name: String,
    /// That of the name.
    pub span: Span,
    /// The `///` comment, with a `{hole}` for any parameter.
    pub sentence: Option<String>,
    pub parameters: Vec<Parameter>,
    /// A behaviour that lists variants of its pattern is for those only.
    pub variants: Vec<String>,
    /// The alphabet: the declared events, then those written in place.
    pub events: Vec<Event>,
    /// Calls count only while no other call on their receiver is under way in their thread.
    pub from_outside: bool,
    pub body: Body,
}

impl Property {
    /// Its sentence, or else its name.
    pub fn claim(&self) -> &str {
        self.sentence.as_ref().unwrap_or(&self.name)
    }

    /// How many parameters, from the first on, tell one instance from another.
    pub fn owners(&self) -> usize {
        self.parameters.iter().take_while(|parameter| !parameter.is_any).count()
    }

    /// Each pattern, with the index of its event.
    pub fn patterns(&self) -> impl Iterator<Item = (usize, &Pattern)> {
        self.events.iter().enumerate().flat_map(|(at, event)| event.patterns.iter().map(move |pattern| (at, pattern)))
    }

    /// Every name of a class, a method or a field in it, and whether it is that of a class.
    pub fn names(&self) -> Vec<(&Name, bool)> {
        let types = self.parameters.iter().flat_map(|parameter| parameter.types.iter().chain(&parameter.except));
        let mut names: Vec<_> = types.map(|name| (name, true)).collect();
        for (_, pattern) in self.patterns() {
            let in_context = pattern.context.iter().flat_map(Context::terms);
            let terms = pattern.action.terms().into_iter().chain(in_context).chain([&pattern.thread]);
            names.extend(terms.filter_map(|term| if let Term::Type(name) = term { Some((name, true)) } else { None }));
            names.extend(pattern.calls().map(|call| (&call.method, false)));
            if let Action::Write { field, .. } = &pattern.action {
                names.push((field, false));
            }
        }
        names
    }

    /// Whether a match of `event` that names `mask` can add the object of `parameter` to an instance.
    pub fn binds(&self, event: usize, mask: Mask, parameter: usize) -> bool {
        let is_tied = match parameter {
            0 => self.events[event].is_starting || !self.events.iter().any(|event| event.is_starting),
            _ => mask & below(parameter) != 0,
        };
        is_tied && mask & (1 << parameter) != 0
    }
}

/// The first `count` parameters.
pub fn below(count: usize) -> Mask {
    (1 << count) - 1
}

/// How many parameters an instance needs to have met all of `mask`.
pub fn level(mask: Mask) -> usize {
    (Mask::BITS - mask.leading_zeros()) as usize
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub span: Span,
    /// The events of all objects that stand here count for one instance.
    pub is_any: bool,
    /// Objects of more than one class must be able to stand here.
    pub is_swappable: bool,
    /// It stands after `in`.
    pub is_thread: bool,
    /// An object must be of one of these, if there are any, and of none of `except`.
    pub types: Vec<Name>,
    pub except: Vec<Name>,
}

impl Parameter {
    /// Whether an object of the class can stand for it.
    pub fn admits(&self, class: ClassId, catalog: &Catalog, roles: &Roles) -> bool {
        let is_among = |names: &[Name]| names.iter().any(|name| name.is_ancestor_of(class, catalog, roles));
        (self.types.is_empty() || is_among(&self.types)) && !is_among(&self.except)
    }
}

#[derive(Clone, Debug)]
pub struct Event {
    /// For an event written in place, its text.
    pub name: String,
    pub is_starting: bool,
    pub patterns: Vec<Pattern>,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub action: Action,
    /// Each speaks of the call of the last `within` before it that is not negated, or else of the action.
    pub context: Vec<Context>,
    pub thread: Term,
    /// The parameters that a match binds.
    pub mask: Mask,
}

impl Pattern {
    /// The action's call, if it has one, and those of the context.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        let own = if let Action::Call(call, _) = &self.action { Some(call) } else { None };
        own.into_iter().chain(self.context.iter().filter_map(Context::call))
    }
}

#[derive(Clone, Debug)]
pub enum Action {
    Call(Call, Phase),
    Write { holder: Term, field: Name, value: Term },
    Collected(Term),
}

impl Action {
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Call(call, Phase::Entry) => call.terms().collect(),
            Self::Call(call, Phase::Return(last) | Phase::Throw(last)) => call.terms().chain([last]).collect(),
            Self::Write { holder, value, .. } => vec![holder, value],
            Self::Collected(object) => vec![object],
        }
    }
}

#[derive(Clone, Debug)]
pub enum Phase {
    Entry,
    Return(Term),
    Throw(Term),
}

#[derive(Clone, Debug)]
pub struct Call {
    /// A type also stands for the class of a static method.
    pub receiver: Term,
    pub method: Name,
    pub arguments: Arguments,
}

impl Call {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        [&self.receiver].into_iter().chain(self.arguments.placed(0).0)
    }

    /// Whether `method` has the parameters that are asked for.
    pub fn takes_arguments_of(&self, method: &str, roles: &Roles) -> bool {
        let (terms, places) = self.arguments.placed(parameters(method).count());
        let is_declared =
            |(term, class): (&Term, &str)| !matches!(term, Term::Type(name) if !name.is_class(class, roles));
        !places.is_empty() && terms.iter().zip(parameters(method)).all(is_declared)
    }
}

/// Here a type is the declared type of the method's parameter, which picks an overload.
#[derive(Clone, Debug)]
pub enum Arguments {
    /// `(a, b)`
    Exactly(Vec<Term>),
    /// `(a, b, ..)`
    First(Vec<Term>),
    /// `(.., a, ..)`, where `a` is no type.
    Some(Term),
}

impl Arguments {
    /// The terms, and each index that the first of them may have among `count` arguments.
    pub fn placed(&self, count: usize) -> (&[Term], std::ops::Range<usize>) {
        match self {
            Self::Exactly(terms) => (terms, 0..usize::from(terms.len() == count)),
            Self::First(terms) => (terms, 0..usize::from(terms.len() <= count)),
            Self::Some(term) => (std::slice::from_ref(term), 0..count),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Context {
    pub negated: bool,
    pub setting: Setting,
}

#[derive(Clone, Debug)]
pub enum Setting {
    /// The `this` of the code that makes the call or the write.
    By(Term),
    /// A call that is under way in the same thread; if `direct`, with no other in between.
    Within { call: Call, direct: bool },
}

impl Context {
    pub fn call(&self) -> Option<&Call> {
        if let Setting::Within { call, .. } = &self.setting { Some(call) } else { None }
    }

    pub fn terms(&self) -> Vec<&Term> {
        match &self.setting {
            Setting::By(caller) => vec![caller],
            Setting::Within { call, .. } => call.terms().collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Term {
    Anything,
    Parameter(usize),
    Type(Name),
    NotNull,
    Literal(Literal),
}

impl Term {
    pub fn mask(&self) -> Mask {
        if let Self::Parameter(at) = self { 1 << at } else { 0 }
    }
}

pub fn mask_of(terms: Vec<&Term>) -> Mask {
    terms.iter().fold(0, |mask, term| mask | term.mask())
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    Null,
    Boolean(bool),
    Integer(i64),
    Text(String),
}

#[derive(Clone, Debug)]
pub enum Body {
    Formula(Formula),
    /// No stretch of the slice matches.
    Never(Regex),
    /// The whole slice matches.
    Matches(Regex),
    Machine(Machine),
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub nodes: Vec<Node>,
    pub root: usize,
}

/// The operators that all others are written in. Operands are indices of earlier nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    True,
    Event(usize),
    Not(usize),
    And(usize, usize),
    Next(usize),
    Until(usize, usize),
    Previously(usize),
    Since(usize, usize),
}

/// A node, or with `false` its negation.
pub type Signed = (usize, bool);

impl Formula {
    /// What the root depends on once negations are pushed down to the events, operands first.
    pub fn signed_nodes(&self) -> Vec<Signed> {
        let mut needed = vec![[false; 2]; self.nodes.len()];
        needed[self.root][1] = true;
        let mut found = Vec::new();
        for (at, sign) in (0..=self.root).rev().flat_map(|at| [(at, true), (at, false)]) {
            if needed[at][usize::from(sign)] {
                found.push((at, sign));
                for (operand, sign) in self.operands((at, sign)) {
                    needed[operand][usize::from(sign)] = true;
                }
            }
        }
        found.reverse();
        found
    }

    pub fn operands(&self, (at, sign): Signed) -> Vec<Signed> {
        match self.nodes[at] {
            Node::True | Node::Event(_) => vec![],
            Node::Not(a) => vec![(a, !sign)],
            Node::Next(a) | Node::Previously(a) => vec![(a, sign)],
            Node::And(a, b) | Node::Until(a, b) | Node::Since(a, b) => vec![(a, sign), (b, sign)],
        }
    }
}

/// The last part is the whole.
pub type Regex = Vec<Part>;

#[derive(Clone, Copy, Debug)]
pub enum Part {
    One(Guard),
    Then(usize, usize),
    Either(usize, usize),
    /// Once or more.
    Repeated(usize),
    Optional(usize),
}

/// A test of one position of a slice, at which several events may have matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    Any,
    Is(usize),
    IsNot(usize),
}

impl Guard {
    pub fn admits(self, events: &[usize]) -> bool {
        match self {
            Self::Any => true,
            Self::Is(event) => events.contains(&event),
            Self::IsNot(event) => !events.contains(&event),
        }
    }
}

/// It may be nondeterministic.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub states: Vec<String>,
    pub initial: Vec<usize>,
    pub finals: Vec<usize>,
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    pub from: usize,
    pub guard: Guard,
    pub to: usize,
}
