//! Formulas and automata as rules over an instance's slice.

use super::Lowering;
use crate::temporal::ast::{Body, Formula, Guard, Machine, Node, Signed};
use crate::temporal::regular::{machine_of, searcher_of};

impl Lowering<'_> {
    pub(super) fn body(&mut self) {
        let [instance, holds, violated] = ["instance", "holds", "violated"].map(|name| self.of_instance(name, &[]));
        let first = self.of_instance("first", &["t"]);
        match &self.property.body {
            Body::Formula(formula) => {
                self.heading("Where each part of the formula is true of the trace as it stands");
                self.formula(formula, false);
                self.heading("Where it could still come true, if the trace went on");
                self.formula(formula, true);
                self.heading("Verdicts");
                let [is_true, could_be] =
                    [false, true].map(|optimistic| self.part(formula, (formula.root, true), optimistic, "t"));
                self.rule(&holds, &[first.clone(), is_true]);
                self.rule(&violated, &[first, format!("!{could_be}")]);
            }
            Body::Never(regex) => {
                self.machine(&searcher_of(regex));
                self.rule(&violated, &[self.of_instance("accepts", &["_"])]);
                self.rule(&holds, &[instance.clone(), format!("!{violated}")]);
            }
            Body::Matches(regex) => self.protocol(&machine_of(regex)),
            Body::Machine(machine) => self.protocol(machine),
        }
        self.rule(&self.of_instance("pending", &[]), &[instance, format!("!{holds}"), format!("!{violated}")]);
    }

    /// That a part of the formula is true at `time`; if `optimistic`, with all that lies beyond the end granted.
    fn part(&self, formula: &Formula, (at, sign): Signed, optimistic: bool, time: &str) -> String {
        match formula.nodes[at] {
            Node::Not(operand) => self.part(formula, (operand, !sign), optimistic, time),
            Node::True if sign => self.of_instance("slice", &[time]),
            Node::Event(event) if sign => self.of_instance(&format!("event{event}"), &[time]),
            _ => {
                let name =
                    format!("{}_{}{at}", if optimistic { "maybe" } else { "is" }, if sign { "true" } else { "false" });
                self.of_instance(&name, &[time])
            }
        }
    }

    fn formula(&mut self, formula: &Formula, optimistic: bool) {
        let [slice, first, last] = ["slice", "first", "last"].map(|name| self.of_instance(name, &["t"]));
        let (forward, backward) = (self.of_instance("step", &["t", "u"]), self.of_instance("step", &["u", "t"]));
        for (at, sign) in formula.signed_nodes() {
            let part = |node, time| self.part(formula, (node, sign), optimistic, time);
            // The ways in which `node` is true at the neighbouring position, or there is none to object.
            let neighbour = |node, is_future: bool| {
                let (step, edge) = if is_future { (&forward, &last) } else { (&backward, &first) };
                let edge = (!sign || (optimistic && is_future)).then(|| vec![edge.clone()]);
                [vec![step.clone(), part(node, "u")]].into_iter().chain(edge).collect::<Vec<_>>()
            };
            let bodies = match formula.nodes[at] {
                Node::Not(_) => vec![],
                Node::True | Node::Event(_) if sign => vec![],
                Node::True => vec![vec![slice.clone(), "t < 0".into()]],
                Node::Event(_) => {
                    vec![vec![slice.clone(), format!("!{}", self.part(formula, (at, true), optimistic, "t"))]]
                }
                Node::And(a, b) if sign => vec![vec![part(a, "t"), part(b, "t")]],
                Node::And(a, b) => vec![vec![part(a, "t")], vec![part(b, "t")]],
                Node::Next(a) => neighbour(a, true),
                Node::Previously(a) => neighbour(a, false),
                node @ (Node::Until(a, b) | Node::Since(a, b)) => {
                    let (at_once, meanwhile) = if sign { (vec![b], a) } else { (vec![a, b], b) };
                    let onward = neighbour(at, matches!(node, Node::Until(..))).into_iter();
                    let onward = onward.map(|body| [vec![part(meanwhile, "t")], body].concat());
                    [at_once.into_iter().map(|node| part(node, "t")).collect()].into_iter().chain(onward).collect()
                }
            };
            let head = part(at, "t");
            bodies.iter().for_each(|body| self.rule(&head, body));
        }
    }

    fn protocol(&mut self, machine: &Machine) {
        self.machine(machine);
        let last = self.of_instance("last", &["t"]);
        self.rule(&self.of_instance("holds", &[]), &[last.clone(), self.of_instance("accepts", &["t"])]);
        self.rule(&self.of_instance("violated", &[]), &[last, format!("!{}", self.of_instance("in", &["t", "_"]))]);
    }

    fn machine(&mut self, machine: &Machine) {
        self.heading("The automaton, and the states that it can be in after each event");
        for (relation, states) in [("initial", &machine.initial), ("final", &machine.finals)] {
            for state in states {
                let fact = self.atom(relation, 0, &[&state.to_string()]);
                self.text.extend([&fact, ".\n"]);
            }
        }
        let ready = |state: &str| self.of_instance("ready", &["t", state]);
        let is_in = |time: &str, state: &str| self.of_instance("in", &[time, state]);
        let mut rules = vec![
            (ready("state"), vec![self.of_instance("first", &["t"]), self.atom("initial", 0, &["state"])]),
            (ready("state"), vec![self.of_instance("step", &["u", "t"]), is_in("u", "state")]),
            (self.of_instance("accepts", &["t"]), vec![is_in("t", "state"), self.atom("final", 0, &["state"])]),
        ];
        for transition in &machine.transitions {
            let event = |event| self.of_instance(&format!("event{event}"), &["t"]);
            let guard = match transition.guard {
                Guard::Any => None,
                Guard::Is(wanted) => Some(event(wanted)),
                Guard::IsNot(unwanted) => Some(format!("!{}", event(unwanted))),
            };
            let body = [ready(&transition.from.to_string())].into_iter().chain(guard).collect();
            rules.push((is_in("t", &transition.to.to_string()), body));
        }
        rules.iter().for_each(|(head, body)| self.rule(head, body));
        self.heading("Verdicts");
    }
}
