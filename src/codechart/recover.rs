//! Writes chart files: for an assignment, for a pattern instance, and for a package.

mod draft;

use draft::Draft;
use itertools::Itertools;

use super::assignment::{has_fact, inheritable, operations, partners, signature_of, subclasses};
use super::chart::Domain;
use super::structure::sorted;
use super::syntax::{Expression, spell};
use super::{Assignment, Chart, Term, Value};
use crate::datalog::{Engine, FactView};
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::hierarchy::reachable;
use crate::facts::names::{Sort, class_of, member_name, short_name};
use crate::patterns::{Instance, PlayerKind};
use crate::symbol::{Symbol, sym};

const LINE_WIDTH: usize = 100;

pub(super) fn assignment_text(name: &str, value: &Value) -> String {
    let line = format!("{name} = {}\n", value.text(spell));
    if line.len() <= LINE_WIDTH || value.elements().is_empty() {
        return line;
    }
    let elements: Vec<String> = value.elements().iter().map(|element| element.text(spell)).collect();
    format!("{name} = {{\n    {}\n}}\n", elements.join(",\n    "))
}

/// The text of `chart`, with `assignment` in full names. A `subclasses of` stays, to take in those still to come.
pub fn pinned(chart: &Chart, assignment: &Assignment) -> String {
    let mut text = chart.source.text.clone();
    chart.assignment_spans.iter().rev().for_each(|span| text.replace_range(span.range(), ""));
    text = format!("{}\n\n", text.trim_end());
    for (variable, value) in chart.variables.iter().zip(assignment).filter(|(variable, _)| !variable.is_constant) {
        text += &match (variable.given.as_ref().map(|given| &given.expression), value) {
            (Some(Expression::Selection { what, class }), _) => {
                format!("{} = {} of {}\n", variable.name, what.text, spell(&class.text))
            }
            (_, Some(value)) => assignment_text(&variable.name, value),
            (_, None) => String::new(),
        };
    }
    text
}

/// A variable for each role, and the formulas that hold between them.
pub fn recover_instance(engine: &mut Engine, instance: &Instance) -> Result<String> {
    let players = |kind| {
        let roles = instance.roles.iter().map(move |role| {
            (
                &role.name,
                role.players.iter().filter(|player| player.kind() == kind).map(|player| player.element).collect(),
            )
        });
        roles.filter(|(_, players): &(_, Vec<Symbol>)| !players.is_empty())
    };
    let is_named = |class: &Symbol| is_named(engine.facts(), *class);
    let mut draft = Draft::default();
    let mut classes = Vec::new();
    for (role, players) in players(PlayerKind::Class) {
        classes.extend(draft.role(role, Sort::Class, players.into_iter().filter(is_named)));
    }
    let mut terms: Vec<Term> = classes.iter().copied().map(Term::Variable).collect();
    for (role, mut methods) in players(PlayerKind::Method) {
        methods.retain(|method| is_named(&Symbol::intern(class_of(method.as_str()))));
        let signature = draft.role(role, Sort::Signature, methods.into_iter().map(signature_of));
        let pairs = signature.into_iter().cartesian_product(&classes);
        terms.extend(pairs.map(|(signature, &class)| Term::Superimposed { signature, class }));
    }
    let anchors: Vec<String> = instance.anchors().map(|anchor| short_name(anchor.element.as_str())).collect();
    let title = format!("The {} of {}.", instance.pattern.replace('-', " "), anchors.join(" and "));
    draft.write(engine, &title, &terms, &terms)
}

/// An anonymous or local class has a number in its name, which changes with the code around it.
fn is_named(facts: FactView<'_>, class: Symbol) -> bool {
    let nesting = |class| facts.rows_with("Nested", 0, class).pop();
    let around = reachable([class.id()], |inner| nesting(inner).map(|row| row[1]));
    around.filter_map(nesting).all(|row| row[2] == sym!("member").id())
}

/// The package's hierarchies with their abstract operations, its other classes, and what holds between them.
pub fn recover_package(engine: &mut Engine, package: &str) -> Result<String> {
    let facts = engine.facts();
    let classes = sorted(partners(facts, "InPackage", Symbol::intern(package), 0));
    let classes: Vec<Symbol> = classes.into_iter().filter(|&class| is_named(facts, class)).collect();
    if classes.is_empty() {
        let packages = facts.rows("InPackage").map(|row| Symbol::from_id(row[1]).as_str());
        let (ending, others): (Vec<_>, Vec<_>) = packages.partition(|known| known.ends_with(&format!(".{package}")));
        let error = Diagnostic::error("unknown-name", format!("no analysed class is in a package `{package}`"));
        return Err(match ending.iter().min() {
            Some(whole) => error.suggest_these(&[whole]),
            None => error.suggest(package, others),
        });
    }
    let family = |root: Symbol| subclasses(facts, root).into_iter().filter(|class| classes.contains(class));
    let below_another: Vec<Symbol> = classes.iter().flat_map(|&class| family(class)).collect();

    let mut draft = Draft::default();
    let (mut sources, mut targets) = (Vec::new(), Vec::new());
    for &class in &classes {
        let name = short_name(class.as_str());
        let is_root = !below_another.contains(&class) && family(class).next().is_some();
        let (variable, signatures) = if is_root {
            let members = Value::set_of(family(class).chain([class]));
            let hierarchy = draft.variable(&format!("{name}Hierarchy"), Domain::HIERARCHY, members);
            let is_abstract =
                |signature: &Symbol| has_fact(facts, "Abstract", Symbol::intern(&format!("{class}#{signature}")));
            let demanded: Vec<Symbol> = operations(facts, class).into_iter().filter(is_abstract).collect();
            if !demanded.is_empty() {
                let signature =
                    draft.variable(&format!("{name}Ops"), Domain::new(Sort::Signature, 1), Value::set_of(demanded));
                targets.push(Term::Superimposed { signature, class: hierarchy });
            }
            (hierarchy, operations(facts, class))
        } else {
            (
                draft.variable(&name, Domain::new(Sort::Class, 0), Value::One(class)),
                inheritable(facts, class).map(signature_of).collect(),
            )
        };
        if !below_another.contains(&class) {
            targets.push(Term::Variable(variable));
        } else {
            sources.push(Term::Variable(variable));
        }
        for signature in sorted(signatures) {
            let name = member_name(signature.as_str());
            let signature = draft.variable(name, Domain::new(Sort::Signature, 0), Value::One(signature));
            sources.push(Term::Superimposed { signature, class: variable });
        }
    }
    sources.extend(&targets);
    draft.write(engine, &format!("The package {package}."), &sources, &targets)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::relation::{Column, Kind, Table};

    #[test]
    fn a_class_is_named_unless_one_around_it_is_not_even_if_they_form_a_ring() {
        let cells = "A B member B A member C D member D A local".split(' ').map(|cell| Symbol::intern(cell).id());
        let mut engine = Engine::new();
        engine.insert("Nested", Table::from_cells(vec![Column::new("", Kind::Symbol); 3], cells.collect())).unwrap();
        assert_eq!(["A", "C"].map(|class| is_named(engine.facts(), Symbol::intern(class))), [true, false]);
    }
}
