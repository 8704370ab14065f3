//! A model and its formula for SPIN.
//!
//! SPIN's paths are infinite: it repeats the last state, which changes no formula without `next`. As some builds of
//! SPIN refuse `X`, `next` is said with a bit that flips at each event.

use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::find_path;
use super::interactions::Interactions;
use super::messages::Action;
use super::model::{Edge, Model};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Ordered;
use crate::temporal::ast::{Body, Formula, Node};
use crate::temporal::{Automaton, Property, refined};

const MAX_FORMULA_BYTES: usize = 100_000;

/// The edges of each node.
type Graph = Vec<Vec<Edge>>;

fn comment(text: &str) -> String {
    format!("/* {} */", text.replace("*/", "* /").replace("/*", "/ *").replace(char::is_control, " "))
}

pub fn promela(title: &str, property: &Property, interactions: &Interactions) -> Result<String> {
    let mut model = Model::new(interactions);
    // The witness gets its nodes first, in case there is no room for all.
    find_path(&mut model, &mut Automaton::new(property))?;
    let graph = merged(unfolded(&mut model));
    let Body::Formula(formula) = &property.body else { unreachable!("a behaviour is a formula") };
    let mut lines = vec![
        comment(title),
        comment(
            "The claim denies the behaviour, so a counterexample shows it: spin -a FILE; cc -o pan pan.c; ./pan -a",
        ),
        comment("States that allow the same events are merged, and a step names one of the methods that make it"),
    ];
    lines.extend(model.cut.map(|cut| comment(&format!("The model is cut short: {cut}"))));
    lines.push("bool started, tick, done;".into());
    lines.extend(property.events.iter().enumerate().map(|(at, event)| format!("bool e{at}; {}", comment(&event.name))));
    lines.push("\nactive proctype interactions() {".into());
    for (node, edges) in graph.iter().enumerate() {
        lines.push(format!("n{node}: if"));
        for edge in edges {
            let Some(message) = edge.message.filter(|_| !edge.events.is_empty()).map(|at| &interactions.messages[at])
            else {
                lines.push(format!("    :: !done -> goto n{}", edge.to));
                continue;
            };
            let events: String =
                (0..property.events.len()).map(|at| format!("e{at} = {}; ", edge.events.contains(&at))).collect();
            let member = if let Action::Write { field, .. } = message.action {
                field
            } else {
                interactions.frames[message.frame].method
            };
            let step = format!("d_step {{ {events}started = true; tick = !tick }}");
            lines.push(format!("    :: {step}; goto n{} {}", edge.to, comment(member.as_str())));
        }
        lines.push(
            if node == 0 { "    :: done = true; goto end\n    fi;" } else { "    :: done -> goto end\n    fi;" }.into(),
        );
    }
    let claim = format!("!((<> done) && (!started U (started && {})))", in_spin(formula)?);
    lines.push(format!("end: skip\n}}\n\nltl never_shown {{ {claim} }}\n"));
    Ok(lines.join("\n"))
}

/// The whole model, with its nodes numbered breadth first.
fn unfolded(model: &mut Model<'_>) -> Graph {
    let (mut order, mut numbers, mut graph) = (vec![0], FxHashMap::from_iter([(0, 0)]), Graph::new());
    while let Some(&node) = order.get(graph.len()) {
        let renumbered = |edge: &Edge| {
            let to = *numbers.entry(edge.to).or_insert_with(|| {
                order.push(edge.to);
                order.len() - 1
            });
            Edge { to, ..edge.clone() }
        };
        graph.push(model.edges(node).iter().map(renumbered).collect());
    }
    graph
}

/// One node for each class of bisimilar ones. Most differ only in their objects, and SPIN cannot get through 50,000.
fn merged(mut graph: Graph) -> Graph {
    let step = |edge: &Edge, class_of: &[usize]| (edge.events.clone(), class_of[edge.to]);
    let steps = |node: usize, class_of: &[usize]| graph[node].iter().map(|it| step(it, class_of)).distinct();
    let class_of = refined((0..graph.len()).map(|node| usize::from(node > 0)).collect(), steps);
    let mut classes = Graph::new();
    for (node, edges) in graph.iter_mut().enumerate() {
        if class_of[node] == classes.len() {
            let mut seen = FxHashSet::default();
            edges.retain(|edge| seen.insert(step(edge, &class_of)));
            classes.push(edges.drain(..).map(|edge| Edge { to: class_of[edge.to], ..edge }).collect());
        }
    }
    classes
}

fn in_spin(formula: &Formula) -> Result<String> {
    let mut texts: Vec<String> = Vec::new();
    for &node in &formula.nodes {
        let text = match node {
            Node::True => "true".into(),
            Node::Event(event) => format!("e{event}"),
            Node::Not(a) => format!("(!{})", texts[a]),
            Node::And(a, b) => format!("({} && {})", texts[a], texts[b]),
            Node::Until(a, b) if formula.nodes[a] == Node::True => format!("(<> {})", texts[b]),
            Node::Until(a, b) => format!("({} U {})", texts[a], texts[b]),
            Node::Next(a) => {
                format!("((tick && (tick U (!tick && {0}))) || (!tick && (!tick U (tick && {0}))))", texts[a])
            }
            Node::Previously(_) | Node::Since(..) => unreachable!("a behaviour has no past operator"),
        };
        if text.len() > MAX_FORMULA_BYTES {
            return Err(Diagnostic::error(
                "limit",
                format!("in Promela, the formula is over the limit of {MAX_FORMULA_BYTES} bytes"),
            ));
        }
        texts.push(text);
    }
    Ok(texts.swap_remove(formula.root))
}
