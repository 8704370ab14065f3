//! Rows and conditions in the words of their rules.

use super::{Claim, Explainer, Reason};
use crate::datalog::ast::{Aggregator, Clause, Comparison};
use crate::datalog::catalog::{Origin, Predicate};
use crate::datalog::info::{Place, RelationInfo};
use crate::datalog::rule::{Atom, Condition, Id, Register, Rule, Test};
use crate::datalog::template::fill_all;
use crate::datalog::vocabulary::FactView;
use crate::lexer::quote;
use crate::relation::{Kind, Value};
use crate::symbol::Symbol;

/// The atom that a literal is, if it is one, and whether it is negated. What comes before it computes its arguments.
pub fn main_atom(literal: &[Condition]) -> Option<(&Atom, bool)> {
    let tests = literal.iter().map(|condition| &condition.test);
    let mut tests = tests.filter(|test| !matches!(test, Test::Compute(_) | Test::Aggregate(_)));
    match (tests.next(), tests.next()) {
        (Some(Test::Present(atom)), None) => Some((atom, false)),
        (Some(Test::Absent(atom)), None) => Some((atom, true)),
        _ => None,
    }
}

impl Explainer<'_, '_> {
    fn facts(&self) -> FactView<'_> {
        FactView { catalog: self.evaluator.catalog, store: self.evaluator.store }
    }

    fn short(&self, kind: Kind, type_name: &str, value: Value) -> String {
        match &self.vocabulary {
            Some(vocabulary) if kind == Kind::Symbol => vocabulary.shorten(type_name, Symbol::from_id(value)),
            _ => kind.show(value).to_string(),
        }
    }

    /// As a rule would have it.
    fn constant(&self, kind: Kind, type_name: &str, value: Value) -> String {
        let short = self.short(kind, type_name, value);
        if kind == Kind::Symbol { quote(&short) } else { short }
    }

    /// As a sentence would have it.
    fn phrase(&self, kind: Kind, type_name: &str, value: Value) -> String {
        let vocabulary = self.vocabulary.as_ref().filter(|_| kind != Kind::Symbol);
        vocabulary
            .and_then(|vocabulary| vocabulary.phrase(self.facts(), type_name, value))
            .unwrap_or_else(|| self.short(kind, type_name, value))
    }

    fn clause(&self, rule: &Rule) -> Option<&Clause> {
        let catalog = self.evaluator.catalog;
        catalog.outline(catalog.get(rule.head.predicate)?.info.module.as_ref()?).ok()?.syntax.clauses.get(rule.clause?)
    }

    pub(super) fn reason(&self, rule: &Rule) -> Option<Reason> {
        let variant = self.clause(rule)?.variant.as_ref().map(|name| name.text.clone());
        let catalog = self.evaluator.catalog;
        let module = catalog[rule.head.predicate].info.module.as_ref()?;
        Some(Reason { place: rule.place(), variant, is_built_in: catalog.modules[module].origin == Origin::Library })
    }

    pub(super) fn clause_sentence(&self, rule: &Rule) -> Option<String> {
        Some(fill_all(self.clause(rule)?.doc.sentence()?, |hole| {
            let mut named = rule.registers.iter().filter(|register| register.name() == Some(hole));
            named.find_map(|register| Some(self.phrase(register.kind, register.type_name.as_str(), register.value?)))
        }))
    }

    /// The first clause speaks for a relation without a sentence of its own only if no other clause has one.
    fn template<'p>(&self, predicate: &'p Predicate) -> Option<&'p str> {
        let sentence = predicate.info.doc.sentence()?;
        let mut own = predicate.rules.iter().filter_map(|rule| self.clause(rule)?.doc.sentence());
        (own.next() != Some(sentence) || own.all(|other| other == sentence)).then_some(sentence)
    }

    /// `names` are what the rule at hand calls the cells, for those that are not known.
    pub(super) fn claim(&self, id: Id, row: &[Option<Value>], names: &[Option<&str>]) -> Claim {
        let catalog = self.evaluator.catalog;
        let Some(predicate) = catalog.get(id) else { return Claim::default() };
        let (columns, name) = (&predicate.info.columns, |column: usize| names.get(column).copied().flatten());
        let cell = |column: usize| match row[column] {
            Some(value) => self.constant(columns[column].kind, &columns[column].type_name, value),
            None => name(column).unwrap_or("_").to_owned(),
        };
        let speaker = if catalog.is_closure(id) { &catalog[predicate.reads[0]] } else { predicate };
        let sentence = self.template(speaker).map(|template| {
            let sentence = fill_all(template, |hole| {
                let column = speaker.info.columns.iter().position(|column| column.name == hole)?;
                row[column].map(|value| self.phrase(columns[column].kind, &columns[column].type_name, value))
            });
            if catalog.is_closure(id) { sentence + ", directly or not" } else { sentence }
        });
        let whole: Option<Vec<Value>> = row[..columns.len()].iter().copied().collect();
        Claim {
            text: format!("{}({})", predicate.info.name, (0..columns.len()).map(cell).collect::<Vec<_>>().join(", ")),
            sentence,
            relation: Some(predicate.info.name.clone()),
            row: columns.iter().zip(row).map(|(column, value)| Some((column.kind, (*value)?))).collect(),
            is_negated: false,
            is_summary: predicate.is_summary,
            place: whole.and_then(|whole| self.vocabulary.as_ref()?.locate(self.facts(), &predicate.info, &whole)),
        }
    }

    /// The line of what a missing row would be about.
    pub(super) fn place_of_missing(&self, id: Id, row: &[Option<Value>]) -> Option<Place> {
        let info = &self.evaluator.catalog[id].info;
        let (columns, values): (Vec<_>, Vec<Value>) =
            info.columns.iter().zip(row).filter_map(|(column, value)| Some((column.clone(), (*value)?))).unzip();
        let known = RelationInfo { name: String::new(), columns, ..info.clone() };
        self.vocabulary.as_ref()?.locate(self.facts(), &known, &values)
    }

    pub(super) fn literal_claim(&self, rule: &Rule, literal: &[Condition]) -> Claim {
        if let Some((atom, is_negated)) = main_atom(literal) {
            let names: Vec<_> = atom.arguments.iter().map(|&argument| rule.registers[argument].name()).collect();
            let claim = self.claim(atom.predicate, &rule.values(&atom.arguments), &names);
            return if is_negated {
                Claim { text: format!("!{}", claim.text), is_negated, place: None, ..claim }
            } else {
                claim
            };
        }
        let mut settings: Vec<String> = Vec::new();
        let names_total = matches!(literal[0].test, Test::Compare(Comparison::Equal, left, right) if rule.registers[left].value == rule.registers[right].value);
        for condition in literal {
            for variable in condition.test.variables(&rule.registers) {
                let register @ Register { kind, type_name, .. } = &rule.registers[variable];
                let is_total = matches!(&condition.test, Test::Aggregate(aggregate) if aggregate.result == variable && aggregate.aggregator != Aggregator::Any);
                if let Some((name, value)) =
                    register.name().or((is_total && !names_total).then_some("the aggregate")).zip(register.value)
                {
                    let setting = format!("{name} is {}", self.phrase(*kind, type_name.as_str(), value));
                    settings.extend((!settings.contains(&setting)).then_some(setting));
                }
            }
        }
        let text = rule.excerpt(literal[0].span) + if rule.is_in_head(literal) { " is the missing row" } else { "" };
        Claim {
            text: if settings.is_empty() { text } else { format!("{text}, where {}", settings.join(", ")) },
            ..Claim::default()
        }
    }
}
