//! The named type of each register, such as `ClassName`, once kinds are settled.

use super::draft::Draft;
use crate::datalog::ast::{Aggregator, Comparison};
use crate::datalog::catalog::Catalog;
use crate::datalog::rule::{Atom, Condition, Role, Test, Variable, flatten};
use crate::datalog::types::Type;
use crate::diagnostic::{Diagnostic, Result, Span};

/// None where any type of the right kind will do, as for a constant or a sum.
pub type RegisterTypes = Vec<Option<Type>>;

struct Inference<'a> {
    draft: &'a Draft,
    types: RegisterTypes,
    /// The first variable that was given two types with no value in common.
    conflict: Option<Diagnostic>,
}

/// Each argument of an atom, with its column's type.
fn typed_arguments<'a>(catalog: &'a Catalog, atom: &'a Atom) -> impl Iterator<Item = (Variable, &'a Type)> {
    let types = catalog.get(atom.predicate).map_or(&[][..], |predicate| &predicate.types);
    atom.arguments.iter().zip(types).filter_map(|(&argument, column)| Some((argument, column.as_ref()?)))
}

impl Inference<'_> {
    fn narrow(&mut self, variable: Variable, to: &Type, span: Span) {
        let rule = &self.draft.rule;
        let register = &rule.registers[variable];
        match &self.types[variable] {
            _ if register.role == Role::Constant => {}
            None => self.types[variable] = Some(to.clone()),
            Some(known) => match known.meet(to) {
                Some(both) => self.types[variable] = Some(both),
                None => {
                    let (text, name) = (rule.text(register.span), to.name);
                    let message = format!("`{text}` cannot be of both the types `{}` and `{name}`", known.name);
                    let error =
                        Diagnostic::error("type", message).at(&rule.source, span, format!("of type `{name}` here"));
                    let error = error.at(&rule.source, register.span, "first mentioned here");
                    let meanings =
                        [known, to].into_iter().filter_map(|named| Some(format!("`{}`: {}", named.name, named.doc?)));
                    let error = meanings.fold(error, Diagnostic::help);
                    self.conflict.get_or_insert(
                        error.help("are two arguments the wrong way round? `as(x, Type)` changes a type"),
                    );
                }
            },
        }
    }

    fn copy(&mut self, from: Variable, to: Variable, span: Span) {
        if let Some(known) = self.types[from].clone() {
            self.narrow(to, &known, span);
        }
    }
}

/// The types, and what is wrong with them, if anything.
pub fn infer(catalog: &Catalog, draft: &Draft) -> (RegisterTypes, Option<Diagnostic>) {
    let types = draft.hints.iter().map(|hint| hint.cast.clone()).collect();
    let (mut inference, conditions) = (Inference { draft, types, conflict: None }, flatten(&draft.rule.body));
    let mut links = Vec::new();
    for &Condition { ref test, span } in conditions {
        match test {
            Test::Present(atom) => {
                typed_arguments(catalog, atom).for_each(|(argument, to)| inference.narrow(argument, to, span))
            }
            Test::Compare(Comparison::Equal, left, right) => {
                links.extend([(*left, *right, span), (*right, *left, span)])
            }
            Test::Aggregate(aggregate) if matches!(aggregate.aggregator, Aggregator::Min | Aggregator::Max) => {
                links.extend(aggregate.target.map(|target| (target, aggregate.result, span)));
            }
            _ => {}
        }
    }
    for &(from, to, span) in links.iter().chain(links.iter().rev()).chain(&links) {
        inference.copy(from, to, span);
    }
    (inference.types, inference.conflict)
}

/// For Soufflé an argument of a head must be within its column's type; for us the two need only overlap.
pub fn check_head(catalog: &Catalog, draft: &Draft, types: &RegisterTypes) -> Result<()> {
    let rule = &draft.rule;
    for (argument, column) in typed_arguments(catalog, &rule.head) {
        let fits =
            |known: &&Type| if catalog.is_strict { known.is_within(column) } else { known.meet(column).is_some() };
        if let Some(known) = types[argument].as_ref().filter(|known| !fits(known)) {
            let span = rule.registers[argument].span;
            let (text, is, head, wanted) = (rule.text(span), known.name, &rule.label, column.name);
            let message = format!("`{text}` is of type `{is}`, but this column of `{head}` is of type `{wanted}`");
            let help = format!("`as({text}, {wanted})` changes its type");
            return Err(Diagnostic::error("type", message).at(&rule.source, span, "").help(help));
        }
    }
    Ok(())
}

/// Gives each constant the type of the column that it stands in, or of what it is compared with.
pub fn type_constants(catalog: &Catalog, draft: &Draft, types: &mut RegisterTypes) {
    let rule = &draft.rule;
    let mut found: Vec<(Variable, Type)> = Vec::new();
    let of_atom = |atom| typed_arguments(catalog, atom).map(|(argument, column)| (argument, column.clone()));
    found.extend(of_atom(&rule.head));
    for condition in flatten(&rule.body) {
        match &condition.test {
            Test::Present(atom) | Test::Absent(atom) => found.extend(of_atom(atom)),
            &Test::Compare(Comparison::Equal | Comparison::NotEqual, left, right) => {
                found.extend(
                    [(left, right), (right, left)].iter().filter_map(|&(to, from)| Some((to, types[from].clone()?))),
                );
            }
            _ => {}
        }
    }
    for (variable, known) in found {
        types[variable].get_or_insert(known);
    }
    // In `c = "Shape"`, only the head or a negation may have told the type of `c`.
    for condition in &rule.body {
        if let Test::Compare(Comparison::Equal, left, right) = condition.test {
            let either = types[left].clone().or(types[right].clone());
            [left, right].iter().for_each(|&side| types[side] = types[side].take().or(either.clone()));
        }
    }
}
