//! The entities that a chart's variables stand for.

use std::cmp::Ordering;

use itertools::Itertools;

use super::chart::{Chart, GivenValue};
use super::structure::sorted;
use super::syntax::{Expression, Name};
use crate::datalog::FactView;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::hierarchy::reachable;
use crate::facts::names::{Names, Sort, member_of, short_name};
use crate::order::Ordered;
use crate::symbol::{Symbol, sym};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    One(Symbol),
    /// Sorted, and no element twice.
    Set(Vec<Value>),
}

/// A value for each of [`Chart::variables`]; none for one that is open.
pub type Assignment = Vec<Option<Value>>;

impl Value {
    pub fn set(elements: impl IntoIterator<Item = Self>) -> Self {
        Self::Set(elements.distinct())
    }

    pub fn set_of(entities: impl IntoIterator<Item = Symbol>) -> Self {
        Self::set(entities.into_iter().map(Self::One))
    }

    pub fn elements(&self) -> &[Self] {
        match self {
            Self::One(_) => &[],
            Self::Set(elements) => elements,
        }
    }

    /// The entities at any depth, sorted and each once.
    pub fn entities(&self) -> Vec<Symbol> {
        match self {
            Self::One(entity) => vec![*entity],
            Self::Set(elements) => sorted(elements.iter().flat_map(Self::entities)),
        }
    }

    /// `{a, b}`, with each name as `spell` gives it.
    pub fn text(&self, spell: fn(&str) -> String) -> String {
        match self {
            Self::One(entity) => spell(entity.as_str()),
            Self::Set(elements) => {
                format!("{{{}}}", elements.iter().map(|element| element.text(spell)).join(", "))
            }
        }
    }

    pub fn short_text(&self) -> String {
        self.text(short_name)
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::One(left), Self::One(right)) => left.as_str().cmp(right.as_str()),
            _ => self.elements().cmp(other.elements()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Chart {
    /// Looks up the names that the chart was given. All that match nothing are reported together.
    pub fn resolve(&self, names: &Names, facts: FactView<'_>) -> Result<Assignment> {
        let mut resolver = Resolver { names, facts, errors: Vec::new() };
        let values = self.variables.iter().map(|variable| {
            let given = variable.given.as_ref()?;
            resolver.value(given, &given.expression, variable.domain.sort)
        });
        let assignment = values.collect();
        Diagnostic::all(resolver.errors).map(|()| assignment)
    }
}

struct Resolver<'a> {
    names: &'a Names,
    facts: FactView<'a>,
    errors: Vec<Diagnostic>,
}

impl Resolver<'_> {
    fn entity(&mut self, given: &GivenValue, name: &Name, sort: Sort) -> Option<Symbol> {
        let found = self.names.resolve(&name.text, sort);
        found.map_err(|error| self.errors.push(error.at(&given.source, name.span, ""))).ok()
    }

    fn value(&mut self, given: &GivenValue, expression: &Expression, sort: Sort) -> Option<Value> {
        match expression {
            Expression::Word(name) | Expression::Constant(name) => self.entity(given, name, sort).map(Value::One),
            Expression::Set(elements, _) => {
                Some(Value::set(elements.iter().filter_map(|one| self.value(given, one, sort))))
            }
            Expression::Selection { what, class } => {
                let class = self.entity(given, class, Sort::Class)?;
                let entities = match &*what.text {
                    "signatures" => operations(self.facts, class),
                    "hierarchy" => subclasses(self.facts, class).into_iter().chain([class]).collect(),
                    _ => subclasses(self.facts, class),
                };
                if entities.is_empty() {
                    let error =
                        Diagnostic::error("empty-set", format!("{class} has no {} in the analysed code", what.text));
                    self.errors.push(error.at(&given.source, expression.span(), "a chart's sets are not empty"));
                }
                Some(Value::set_of(entities))
            }
        }
    }
}

/// The symbols in column `wanted` of the rows that have `key` in the other of the first two columns.
pub(super) fn partners(facts: FactView<'_>, relation: &str, key: Symbol, wanted: usize) -> Vec<Symbol> {
    facts.rows_with(relation, 1 - wanted, key.id()).iter().map(|row| Symbol::from_id(row[wanted])).collect()
}

pub(super) fn has_fact(facts: FactView<'_>, relation: &str, key: Symbol) -> bool {
    !facts.rows_with(relation, 0, key.id()).is_empty()
}

/// The analysed classes below `class`, at any depth.
pub(super) fn subclasses(facts: FactView<'_>, class: Symbol) -> Vec<Symbol> {
    let below = |above| ["Inherit", "LibraryInherit"].map(|relation| partners(facts, relation, above, 0)).concat();
    reachable([class], below).skip(1).filter(|&below| has_fact(facts, "Class", below)).collect()
}

/// The signatures of the instance methods that `class` declares and that subclasses can inherit.
pub(super) fn operations(facts: FactView<'_>, class: Symbol) -> Vec<Symbol> {
    let is_static = |method| partners(facts, "Modifier", method, 1).contains(&sym!("static"));
    inheritable(facts, class).filter(|&method| !is_static(method)).map(signature_of).collect()
}

pub(super) fn inheritable(facts: FactView<'_>, class: Symbol) -> impl Iterator<Item = Symbol> {
    partners(facts, "Member", class, 1).into_iter().filter(move |&method| has_fact(facts, "Inheritable", method))
}

pub(super) fn signature_of(method: Symbol) -> Symbol {
    Symbol::intern(member_of(method.as_str()))
}
