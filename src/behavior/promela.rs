//! A model and its formula for SPIN.
//!
//! SPIN's paths are infinite: it repeats the last state, which changes no formula without `next`. As some builds of
//! SPIN refuse `X`, `next` is said with a bit that flips at each event.

use super::interactions::Interactions;
use super::messages::Deed;
use super::model::Model;
use crate::diagnostic::{Diagnostic, Result};
use crate::temporal::Property;
use crate::temporal::ast::{Body, Formula, Node};

const MAX_FORMULA_BYTES: usize = 100_000;

fn comment(text: &str) -> String {
    format!("/* {} */", text.replace("*/", "* /").replace("/*", "/ *").replace(char::is_control, " "))
}

pub fn promela(title: &str, property: &Property, interactions: &Interactions) -> Result<String> {
    let model = Model::new(interactions);
    let Body::Formula(formula) = &property.body else { unreachable!("a behaviour is a formula") };
    let mut lines = vec![
        comment(title),
        comment(
            "The claim denies the behaviour, so a counterexample shows it: spin -a FILE; cc -o pan pan.c; ./pan -a",
        ),
    ];
    lines.extend(model.cut.map(|cut| comment(&format!("The model is cut short: {cut}"))));
    lines.push("bool started, tick, done;".into());
    lines.extend(property.events.iter().enumerate().map(|(at, event)| format!("bool e{at}; {}", comment(&event.name))));
    lines.push("\nactive proctype interactions() {".into());
    for (node, edges) in model.edges.iter().enumerate() {
        lines.push(format!("n{node}: if"));
        for edge in edges {
            let Some(message) = edge.message.filter(|_| !edge.events.is_empty()).map(|at| &interactions.messages[at])
            else {
                lines.push(format!("    :: !done -> goto n{}", edge.to));
                continue;
            };
            let events: String =
                (0..property.events.len()).map(|at| format!("e{at} = {}; ", edge.events.contains(&at))).collect();
            let member = if let Deed::Write { field, .. } = message.deed {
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
