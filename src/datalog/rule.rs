//! Checked rules. Constants and the parts of expressions have registers as variables do, so a body is flat.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;

use super::ast::{Aggregator, Comparison};
use super::functions::Function;
use super::info::{ColumnInfo, Place};
use super::types::Type;
use crate::diagnostic::{Source, Span};
use crate::relation::{Kind, Value};
use crate::symbol::Symbol;

/// A place in [`Rule::registers`].
pub type Variable = usize;

/// A relation of the catalogue, or one that lasts for an evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

impl Id {
    pub const FIRST_TEMPORARY: Self = Self(1 << 31);
}

/// One head and one alternative of a clause.
#[derive(Clone, Debug)]
pub struct Rule {
    /// What messages and profiles call the head.
    pub label: Arc<str>,
    pub source: Arc<Source>,
    pub span: Span,
    /// The place in its module's clauses; none for goals and closures.
    pub clause: Option<usize>,
    pub head: Atom,
    pub body: Vec<Condition>,
    pub registers: Vec<Register>,
    /// Whole numbers wrap around, floats may be infinite or NaN, and a bad regular expression only warns.
    pub follows_souffle: bool,
}

/// Rules for [`Id::FIRST_TEMPORARY`], which has a column for each variable that every alternative has.
#[derive(Clone)]
pub struct Query {
    pub columns: Vec<ColumnInfo>,
    pub rules: Vec<Arc<Rule>>,
    pub reads: Vec<Id>,
}

#[derive(Clone, Debug)]
pub struct Register {
    pub role: Role,
    pub kind: Kind,
    pub type_name: Symbol,
    /// Known before the rule runs.
    pub value: Option<Value>,
    /// Its first mention.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Named(Symbol),
    Wildcard,
    Constant,
    Computed,
}

/// An atom of a relation without columns has one argument, the constant 0.
#[derive(Clone, Debug, Hash)]
pub struct Atom {
    pub predicate: Id,
    pub arguments: Vec<Variable>,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub test: Test,
    /// The literal that it came from, which may have given several.
    pub span: Span,
}

#[derive(Clone, Debug, Hash)]
pub enum Test {
    Present(Atom),
    Absent(Atom),
    Compare(Comparison, Variable, Variable),
    Compute(Computation),
    Aggregate(Aggregate),
}

/// Binds `result`, or checks it if it is bound.
#[derive(Clone, Debug, Hash)]
pub struct Computation {
    pub function: Function,
    pub result: Variable,
    pub operands: Vec<Variable>,
}

#[derive(Clone, Debug, Hash)]
pub struct Aggregate {
    pub aggregator: Aggregator,
    pub result: Variable,
    pub target: Option<Variable>,
    /// The variables that it shares with what surrounds it.
    pub parameters: Vec<Variable>,
    pub body: Vec<Condition>,
}

// Places are left out of hashes, as moving a rule changes no row.
impl Hash for Register {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.role, self.kind, self.value).hash(hasher);
    }
}

impl Hash for Condition {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.test.hash(hasher);
    }
}

impl Register {
    pub fn new(role: Role, kind: Kind, value: Option<Value>, span: Span) -> Self {
        Self { role, kind, type_name: Type::name_of(kind), value, span }
    }

    pub fn name(&self) -> Option<&'static str> {
        if let Role::Named(name) = self.role { Some(name.as_str()) } else { None }
    }
}

impl Test {
    /// The variables that must be bound before it can run. For an equation, either side will do.
    pub fn inputs(&self, registers: &[Register]) -> Vec<Variable> {
        match self {
            Self::Present(_) => Vec::new(),
            Self::Absent(atom) => {
                atom.arguments.iter().copied().filter(|&at| registers[at].role != Role::Wildcard).collect()
            }
            Self::Compare(_, left, right) => vec![*left, *right],
            Self::Compute(computation) => computation.operands.clone(),
            Self::Aggregate(aggregate) => aggregate.parameters.clone(),
        }
    }

    /// The variables that it can bind.
    pub fn outputs(&self) -> &[Variable] {
        match self {
            Self::Present(atom) => &atom.arguments,
            Self::Compute(Computation { result, .. }) | Self::Aggregate(Aggregate { result, .. }) => {
                std::slice::from_ref(result)
            }
            Self::Absent(_) | Self::Compare(..) => &[],
        }
    }

    pub fn variables(&self, registers: &[Register]) -> Vec<Variable> {
        [&self.inputs(registers)[..], self.outputs()].concat()
    }

    pub fn applies(&self, wanted: Function) -> bool {
        matches!(self, Self::Compute(computation) if computation.function == wanted)
    }

    /// Whether it computes one of `variables`, itself or inside an aggregate.
    pub fn computes_any(&self, variables: &[Variable]) -> bool {
        match self {
            Self::Compute(computation) => variables.contains(&computation.result),
            Self::Aggregate(Aggregate { result, body, .. }) => {
                variables.contains(result) || body.iter().any(|inner| inner.test.computes_any(variables))
            }
            _ => false,
        }
    }
}

/// Visits each atom of `body`, with its literal's span and whether it is outside negations and aggregates.
pub fn each_atom<'a>(body: &'a [Condition], visit: &mut dyn FnMut(&'a Atom, Span, bool)) {
    for condition in body {
        match &condition.test {
            Test::Present(atom) => visit(atom, condition.span, true),
            Test::Absent(atom) => visit(atom, condition.span, false),
            Test::Aggregate(aggregate) => each_atom(&aggregate.body, &mut |atom, span, _| visit(atom, span, false)),
            _ => {}
        }
    }
}

/// The conditions of `body`, then those inside its aggregates.
pub fn flatten(body: &[Condition]) -> Vec<&Condition> {
    let mut all: Vec<&Condition> = body.iter().collect();
    for condition in body {
        if let Test::Aggregate(aggregate) = &condition.test {
            all.extend(flatten(&aggregate.body));
        }
    }
    all
}

/// Marks what `body` binds, given what `bound` marks already.
pub fn bind_all(body: &[Condition], registers: &[Register], bound: &mut [bool]) {
    let mut waiting: Vec<&Test> = body.iter().map(|condition| &condition.test).collect();
    loop {
        let before = waiting.len();
        waiting.retain(|test| match **test {
            Test::Compare(Comparison::Equal, left, right) if bound[left] || bound[right] => {
                (bound[left], bound[right]) = (true, true);
                false
            }
            Test::Compute(Computation { function: Function::Record(_), result, ref operands }) if bound[result] => {
                operands.iter().for_each(|&field| bound[field] = true);
                false
            }
            _ if test.inputs(registers).iter().all(|&input| bound[input]) => {
                test.outputs().iter().for_each(|&output| bound[output] = true);
                false
            }
            _ => true,
        });
        if waiting.len() == before {
            return;
        }
    }
}

impl Rule {
    /// Which registers have a value before the rule runs.
    pub fn known(&self) -> Vec<bool> {
        self.registers.iter().map(|register| register.value.is_some()).collect()
    }

    /// A rule with the same registers and place.
    pub fn derive(&self, head: Atom, body: Vec<Condition>) -> Self {
        let (label, source, registers) = (self.label.clone(), self.source.clone(), self.registers.clone());
        let mut rule = Self { label, source, head, body, registers, ..*self };
        if rule.head.arguments.is_empty() {
            rule.head.arguments.push(rule.registers.len());
            rule.registers.push(Register::new(Role::Constant, Kind::Number, Some(0), rule.span));
        }
        rule
    }

    pub fn kinds<'a>(&'a self, variables: &'a [Variable]) -> impl Iterator<Item = Kind> {
        variables.iter().map(|&variable| self.registers[variable].kind)
    }

    /// A further variable of this kind.
    pub fn add_variable(&mut self, kind: Kind) -> Variable {
        self.registers.push(Register::new(Role::Computed, kind, None, self.span));
        self.registers.len() - 1
    }

    pub fn condition(&self, test: Test) -> Condition {
        Condition { test, span: self.span }
    }

    pub fn positive_atoms(&self) -> impl Iterator<Item = (usize, &Atom)> + Clone {
        self.body.iter().enumerate().filter_map(|(place, condition)| match &condition.test {
            Test::Present(atom) => Some((place, atom)),
            _ => None,
        })
    }

    /// How often a variable stands in the head and the body.
    pub fn mentions(&self, variable: Variable) -> usize {
        let body = self.body.iter().flat_map(|condition| condition.test.variables(&self.registers));
        body.chain(self.head.arguments.iter().copied()).filter(|&other| other == variable).count()
    }

    pub fn place(&self) -> Place {
        let (file, line) = self.source.place_of(self.span.start as usize);
        Place { file: file.into(), line: line as u32 }
    }

    /// The text of a span, on one line.
    pub fn excerpt(&self, span: Span) -> String {
        self.text(span).lines().map(str::trim).join(" ")
    }

    pub fn text(&self, span: Span) -> &str {
        &self.source.text[span.range()]
    }
}
