//! Where the values of a column come from, so that the engine's owner can tell a constant that nothing can equal.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Engine;
use super::ast::Comparison;
use super::info::RelationInfo;
use super::rule::{Atom, Id, Rule, Test, Variable, each_atom, flatten};
use crate::diagnostic::{Result, Source, Span};
use crate::relation::Kind;
use crate::symbol::Symbol;

pub enum ValueSource {
    /// A fact relation, and the index of one of its columns.
    Column(RelationInfo, usize),
    /// A text in the head of a rule.
    Text(Symbol),
    /// A computed value, or a row of a table that a rule file writes out.
    Other,
}

/// A text that a user wrote in a rule.
pub struct Constant {
    pub text: Symbol,
    pub type_name: Symbol,
    pub source: Arc<Source>,
    pub span: Span,
    /// The sources of the values that it is compared with.
    pub compared_with: Vec<ValueSource>,
    /// The constants of the atom that it stands in, each with the name of its type.
    pub neighbours: Vec<(Symbol, Symbol)>,
}

/// A relation and the index of one of its columns.
type Column = (Id, usize);

impl Engine {
    /// The texts in the user's rules that a relation depends on, its own among them.
    pub fn constants(&mut self, module: &str, name: &str) -> Result<Vec<Constant>> {
        let id = self.lookup(module, name)?;
        let below = self.catalog.with_reads([id]);
        let is_users = |id: &&Id| self.catalog.key(**id).module.as_ref().is_some_and(|it| self.catalog.is_users(it));
        let rules: Vec<&Arc<Rule>> = below.iter().filter(is_users).flat_map(|&id| &self.catalog[id].rules).collect();
        let mut constants = Vec::new();
        for rule in &rules {
            for (variable, register) in rule.registers.iter().enumerate() {
                // What an `inline` relation brought along has the place of the atom that it replaced.
                let Some(text) = text_of(rule, variable).filter(|_| rule.text(register.span).starts_with('"')) else {
                    continue;
                };
                let mut columns = columns_of(rule, variable);
                for (column, _) in rule.head.arguments.iter().enumerate().filter(|(_, at)| **at == variable) {
                    columns.extend(rules.iter().flat_map(|reader| joined(reader, (rule.head.predicate, column))));
                }
                let atom = atoms(rule).into_iter().find(|atom| atom.arguments.contains(&variable));
                let typed = |&at: &Variable| Some((text_of(rule, at)?, rule.registers[at].type_name));
                constants.push(Constant {
                    text,
                    type_name: register.type_name,
                    source: rule.source.clone(),
                    span: register.span,
                    compared_with: self.sources_of(columns),
                    neighbours: atom.into_iter().flat_map(|atom| &atom.arguments).filter_map(typed).collect(),
                });
            }
        }
        Ok(constants)
    }

    /// Where the values in a column of a relation come from.
    pub fn value_sources(&mut self, module: &str, name: &str, column: usize) -> Result<Vec<ValueSource>> {
        self.lookup(module, name).map(|id| self.sources_of(vec![(id, column)]))
    }

    pub fn fact_info(&self, name: &str) -> Option<&RelationInfo> {
        self.catalog.fact(name).map(|id| &self.catalog[id].info)
    }

    /// Of the atoms that bind a variable one is followed, so there may be fewer values than these sources have.
    fn sources_of(&self, mut pending: Vec<Column>) -> Vec<ValueSource> {
        let (mut sources, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some((id, column)) = pending.pop() {
            if !seen.insert((id, column)) {
                continue;
            }
            if self.catalog.is_fact(id) {
                sources.push(ValueSource::Column(self.catalog[id].info.clone(), column));
            }
            for rule in &self.catalog[id].rules {
                let variable = rule.head.arguments[column];
                let binder = rule.positive_atoms().find_map(|(_, atom)| {
                    Some((atom.predicate, atom.arguments.iter().position(|&at| at == variable)?))
                });
                match (text_of(rule, variable), binder) {
                    (Some(text), _) if !rule.body.is_empty() => sources.push(ValueSource::Text(text)),
                    (None, Some(binder)) => pending.push(binder),
                    _ => sources.push(ValueSource::Other),
                }
            }
        }
        sources
    }
}

fn text_of(rule: &Rule, variable: Variable) -> Option<Symbol> {
    let register = &rule.registers[variable];
    register.value.filter(|_| register.kind == Kind::Symbol).map(Symbol::from_id)
}

fn atoms(rule: &Rule) -> Vec<&Atom> {
    let mut atoms = Vec::new();
    each_atom(&rule.body, &mut |atom, _, _| atoms.push(atom));
    atoms
}

/// The columns in the body that hold `variable`, or one that it is compared with.
fn columns_of(rule: &Rule, variable: Variable) -> Vec<Column> {
    let compared = flatten(&rule.body).into_iter().filter_map(|condition| match condition.test {
        Test::Compare(Comparison::Equal | Comparison::NotEqual, left, right) if left == variable => Some(right),
        Test::Compare(Comparison::Equal | Comparison::NotEqual, left, right) if right == variable => Some(left),
        _ => None,
    });
    let variables: Vec<Variable> = compared.chain([variable]).collect();
    let mut columns = Vec::new();
    for atom in atoms(rule) {
        let places = atom.arguments.iter().enumerate().filter(|(_, at)| variables.contains(at));
        columns.extend(places.map(|(column, _)| (atom.predicate, column)));
    }
    columns
}

/// The other columns that the body joins with `column`.
fn joined(rule: &Rule, column: Column) -> Vec<Column> {
    let reads = atoms(rule).into_iter().filter(|atom| atom.predicate == column.0);
    reads.flat_map(|atom| columns_of(rule, atom.arguments[column.1])).filter(|other| *other != column).collect()
}
