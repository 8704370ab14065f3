//! A chart in the visual vocabulary of LePUS3.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{abridged, conclusion};
use crate::codechart::{Chart, Claim, Predicate, Term, Value, Verdict};
use crate::facts::names::Sort;
use crate::render::graph::{Graph, Head, Line, Node, NodeId, Shape};
use crate::render::{Style, short_name};

const VALUES_SHOWN: usize = 4;

pub struct Sketch {
    pub graph: Graph,
    /// What each node stands for.
    pub terms: Vec<Term>,
}

impl Sketch {
    /// Variables show their values as the text gives them.
    pub fn of_text(chart: &Chart) -> Self {
        let details = |index: usize| match chart.written_value(index) {
            _ if chart.variables[index].is_constant => String::new(),
            (Some(selection), names) => format!("{selection} of {}", short_name(names[0])),
            (None, names) if names.len() <= VALUES_SHOWN => names.into_iter().map(short_name).join("\n"),
            (None, names) => format!("{}\nand {} more", short_name(names[0]), names.len() - 1),
        };
        sketch(chart, None, &details)
    }
}

/// With a verdict, variables show their values, and what fails is red.
pub fn picture(chart: &Chart, verdict: Option<&Verdict>) -> Graph {
    let details = |index: usize| {
        let (variable, value) = (&chart.variables[index], verdict.and_then(|it| it.assignment[index].as_ref()));
        let says_more = |value: &&Value| !value.elements().is_empty() && !variable.name.starts_with('{');
        let value = value.filter(|value| !variable.is_constant || says_more(value));
        value.map(|value| abridged(value, VALUES_SHOWN).join("\n")).unwrap_or_default()
    };
    sketch(chart, verdict, &details).graph
}

fn sketch(chart: &Chart, verdict: Option<&Verdict>, details: &dyn Fn(usize) -> String) -> Sketch {
    let fails = |formula: usize| {
        verdict.iter().flat_map(|verdict| &verdict.judgements).any(|one| one.formula == formula && !one.holds())
    };
    let claims = || chart.formulas.iter().enumerate().map(|(index, formula)| (formula.claim, fails(index)));

    let terms = drawn_terms(chart);
    let mut nodes: FxHashMap<Term, Node> = terms.iter().map(|&term| (term, node(chart, term, details))).collect();
    for (claim, failed) in claims() {
        let (term, mark) = match claim {
            Claim::Declaration(variable) => (Term::Variable(variable), None),
            // That a term is of its sort shows in its shape.
            Claim::Relation { relation, from, to: None, .. } => {
                (from, Some(relation).filter(|one| !one.bodies.is_empty()))
            }
            Claim::Relation { .. } => continue,
        };
        if let Some(node) = nodes.get_mut(&term) {
            node.failed |= failed;
            node.caption.extend(mark.map(|relation| format!("▽ {}\n", relation.name)));
        }
    }

    let mut graph = Graph::new(verdict.map_or(chart.name.clone(), |verdict| conclusion(verdict, Style::PLAIN)));
    let mut ids: FxHashMap<Term, NodeId> = FxHashMap::default();
    for &term in &terms {
        let node = nodes.remove(&term).unwrap_or_default();
        let id = match term {
            Term::Variable(_) => graph.node(node),
            Term::Superimposed { class, .. } => graph.inset(ids[&Term::Variable(class)], node),
        };
        ids.insert(term, id);
    }
    let inherits = |from: Term, to: Term| {
        claims().any(|(claim, _)| {
            matches!(claim, Claim::Relation { relation, .. } if relation.name == "Inherit")
                && claim.terms().eq([from, to])
        })
    };
    for (claim, failed) in claims() {
        let Claim::Relation { predicate, relation, is_closure, from, to: Some(to) } = claim else { continue };
        let head = if predicate == Predicate::Isomorphic { Head::Double } else { Head::Arrow };
        let line = Line { head, backward: inherits(host(from), host(to)), failed, ..Line::default() };
        graph.edge(ids[&from], ids[&to], format!("{}{}", relation.name, if is_closure { "+" } else { "" }), line);
    }
    Sketch { graph, terms }
}

fn host(term: Term) -> Term {
    match term {
        Term::Superimposed { class, .. } => Term::Variable(class),
        variable => variable,
    }
}

/// Each term once, a class before what is superimposed on it. A signature stands alone only where it must.
fn drawn_terms(chart: &Chart) -> Vec<Term> {
    let claims = || chart.formulas.iter().map(|formula| formula.claim);
    let related = || claims().filter(|claim| matches!(claim, Claim::Relation { .. })).flat_map(Claim::terms);
    let is_superimposed = |term: &Term| {
        related()
            .any(|other| matches!(other, Term::Superimposed { signature, .. } if Term::Variable(signature) == *term))
    };
    let declared = claims().filter(|claim| matches!(claim, Claim::Declaration(_))).flat_map(Claim::terms);
    declared
        .filter(|term| !is_superimposed(term))
        .chain(related().flat_map(|term| [host(term), term]))
        .unique()
        .collect()
}

fn node(chart: &Chart, term: Term, details: &dyn Fn(usize) -> String) -> Node {
    let (Term::Variable(index) | Term::Superimposed { signature: index, .. }) = term;
    let variable = &chart.variables[index];
    let shape = match variable.domain.sort {
        Sort::Class if variable.domain.is_hierarchy => Shape::Triangle,
        Sort::Class => Shape::Box,
        _ => Shape::Ellipse,
    };
    let is_plain_constant = variable.is_constant && variable.domain.dimension == 0;
    Node {
        details: details(index),
        shadows: variable.domain.powers().min(2) as u8,
        filled: variable.is_constant,
        ..Node::new(
            shape,
            if is_plain_constant { short_name(&variable.name) } else { variable.name.replace(", ", ",\n") },
        )
    }
}
