//! A well-formed chart.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::relations::Relation;
use super::syntax::Expression;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::facts::names::Sort;

#[derive(Clone, Debug)]
pub struct Chart {
    pub name: String,
    pub source: Arc<Source>,
    pub variables: Vec<Variable>,
    /// Declarations too, in the order of the text. People count them from 1.
    pub formulas: Vec<Formula>,
    /// Where the text assigns variables.
    pub(super) assignment_spans: Vec<Span>,
}

/// A constant is a variable that has a value from the start, and is named after it.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub domain: Domain,
    pub is_constant: bool,
    pub(super) given: Option<GivenValue>,
}

#[derive(Clone, Debug)]
pub(super) struct GivenValue {
    pub source: Arc<Source>,
    pub expression: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domain {
    pub sort: Sort,
    /// 0 for one entity, 1 for a set or a hierarchy, 2 for a set of those.
    pub dimension: usize,
    /// The innermost sets are hierarchies.
    pub is_hierarchy: bool,
}

/// By places in [`Chart::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Variable(usize),
    Superimposed { signature: usize, class: usize },
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub claim: Claim,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Declaration(usize),
    Relation { predicate: Predicate, relation: &'static Relation, is_closure: bool, from: Term, to: Option<Term> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    Ground,
    All,
    Total,
    Isomorphic,
}

impl Predicate {
    pub const NAMED: [(&str, Self); 3] = [("ALL", Self::All), ("TOTAL", Self::Total), ("ISOMORPHIC", Self::Isomorphic)];
}

impl Term {
    pub fn variables(self) -> impl Iterator<Item = usize> {
        let (first, second) = match self {
            Self::Variable(variable) => (variable, None),
            Self::Superimposed { signature, class } => (signature, Some(class)),
        };
        std::iter::once(first).chain(second)
    }
}

impl Claim {
    pub fn is_relation(self) -> bool {
        matches!(self, Self::Relation { .. })
    }

    pub fn terms(self) -> impl Iterator<Item = Term> {
        let (first, second) = match self {
            Self::Declaration(variable) => (Term::Variable(variable), None),
            Self::Relation { from, to, .. } => (from, to),
        };
        std::iter::once(first).chain(second)
    }

    pub fn variables(self) -> impl Iterator<Item = usize> {
        self.terms().flat_map(Term::variables)
    }
}

pub(super) fn sort_name(sort: Sort) -> &'static str {
    match sort {
        Sort::Signature => "Signature",
        Sort::Method => "Method",
        _ => "Class",
    }
}

impl Domain {
    pub fn new(sort: Sort, dimension: usize) -> Self {
        Self { sort, dimension, is_hierarchy: false }
    }

    pub const HIERARCHY: Self = Self { sort: Sort::Class, dimension: 1, is_hierarchy: true };

    /// How many times `P` stands in its name.
    pub fn powers(self) -> usize {
        self.dimension - usize::from(self.is_hierarchy)
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base = if self.is_hierarchy { "Hierarchy" } else { sort_name(self.sort) };
        write!(f, "{}{base}{}", "P(".repeat(self.powers()), ")".repeat(self.powers()))
    }
}

impl Chart {
    /// The first paragraph of its `//!` lines.
    pub fn summary(&self) -> String {
        let header = self.source.text.lines().map_while(|line| line.strip_prefix("//!")).map(str::trim);
        header.take_while(|line| !line.is_empty()).join(" ")
    }

    /// The names of the variables that have no value.
    pub fn open_variables(&self) -> Vec<&str> {
        self.variables.iter().filter(|variable| variable.given.is_none()).map(|variable| &*variable.name).collect()
    }

    /// Fails if a variable is open.
    pub fn check_assigned(&self) -> Result<()> {
        let open = self.open_variables();
        if open.is_empty() {
            return Ok(());
        }
        let message = format!("{} leaves `{}` without a value", self.source.name, open.join("`, `"));
        let help = "assign each, or let `rolecall chart pin` find the values and write them down";
        Err(Diagnostic::error("open-variable", message).help(help))
    }

    pub fn domain(&self, term: Term) -> Domain {
        match term {
            Term::Variable(variable) => self.variables[variable].domain,
            Term::Superimposed { .. } => {
                Domain::new(Sort::Method, term.variables().map(|part| self.variables[part].domain.dimension).sum())
            }
        }
    }

    /// A variable or a constant as a formula must write it.
    pub(super) fn spelling(&self, variable: usize) -> &str {
        let Variable { name, is_constant, given, .. } = &self.variables[variable];
        given.as_ref().filter(|_| *is_constant).map_or(name, |it| &it.source.text[it.expression.span().range()])
    }

    /// A variable's value as it is written: a selection such as `subclasses`, if it is one, and its names.
    pub fn written_value(&self, variable: usize) -> (Option<&str>, Vec<&str>) {
        fn names(expression: &Expression) -> Vec<&str> {
            match expression {
                Expression::Word(name) | Expression::Constant(name) => vec![&name.text],
                Expression::Selection { class, .. } => vec![&class.text],
                Expression::Set(elements, _) => elements.iter().flat_map(names).collect(),
            }
        }
        match self.variables[variable].given.as_ref().map(|given| &given.expression) {
            Some(Expression::Selection { what, class }) => (Some(&what.text), vec![&class.text]),
            other => (None, other.map(names).unwrap_or_default()),
        }
    }

    pub fn term_text(&self, term: Term) -> String {
        term.variables().map(|variable| &*self.variables[variable].name).join(" ⊗ ")
    }

    /// A claim in the paper's notation, however it was written.
    pub fn text(&self, claim: Claim) -> String {
        let terms = claim.terms().map(|term| self.term_text(term)).join(", ");
        match claim {
            Claim::Declaration(variable) => format!("{terms} ∈ {}", self.variables[variable].domain),
            Claim::Relation { predicate, relation, is_closure, .. } => {
                let relation = format!("{}{}", relation.name, if is_closure { "+" } else { "" });
                match Predicate::NAMED.iter().find(|named| named.1 == predicate) {
                    Some((predicate, _)) => format!("{predicate}({relation}, {terms})"),
                    None => format!("{relation}({terms})"),
                }
            }
        }
    }
}
