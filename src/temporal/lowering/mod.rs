//! A specification as Datalog over the trace facts. This text is what the specification means.
//!
//! For a property `p`, `p_holds`, `p_violated` and `p_pending` have a row for each instance.

mod body;
mod events;

use super::ast::{Mask, Property, Specification, below, level};

pub fn lower(specification: &Specification) -> String {
    let mut text =
        format!("//! The meaning of {}.\n.use temporal.order\n", specification.source.name.replace('\n', " "));
    for property in &specification.properties {
        let mut lowering = Lowering { property, text: &mut text };
        lowering.heading(&format!("## {}", property.name));
        lowering.events();
        lowering.instances();
        lowering.slices();
        lowering.body();
    }
    text
}

struct Lowering<'a> {
    property: &'a Property,
    text: &'a mut String,
}

impl Lowering<'_> {
    fn heading(&mut self, title: &str) {
        self.text.extend(["\n// ", title, "\n"]);
    }

    fn rule(&mut self, head: &str, body: &[String]) {
        let separator = if head.len() + body.join(", ").len() > 115 { "\n    " } else { " " };
        self.text.extend([head, " :-", separator, &body.join(&format!(",{separator}")), ".\n"]);
    }

    /// Parameters get a suffix, which keeps them apart from our own variables and from keywords.
    fn variable(&self, parameter: usize) -> String {
        format!("{}_", self.property.parameters[parameter].name)
    }

    /// `relation` of this property, over the parameters in `mask` and then `more`.
    fn atom(&self, relation: &str, mask: Mask, more: &[&str]) -> String {
        let parameters = (0..level(mask)).filter(|at| mask & (1 << at) != 0).map(|at| self.variable(at));
        let columns: Vec<String> = parameters.chain(more.iter().map(|&column| column.to_owned())).collect();
        format!("{}_{relation}({})", self.property.name, columns.join(", "))
    }

    /// `relation` over an instance, and then `more`.
    fn of_instance(&self, relation: &str, more: &[&str]) -> String {
        self.atom(relation, below(self.property.owners()), more)
    }

    /// That pattern number `pattern` matches at the time `t`.
    fn matched(&self, pattern: usize, mask: Mask) -> String {
        self.atom(&format!("match{pattern}"), mask, &["t"])
    }

    /// That the first `count` objects have been an instance since `time`.
    fn created(&self, count: usize, time: &str) -> String {
        self.atom(&format!("born{count}"), below(count), &[time])
    }

    fn instances(&mut self) {
        let property = self.property;
        for (at, parameter) in property.parameters.iter().enumerate() {
            self.heading(&format!("`{}` joins an instance at the first event that ties it in", parameter.name));
            let tie = |time: &str| self.atom(&format!("tie{}", at + 1), below(at + 1), &[time]);
            let (tie, any_tie, each_tie) = (tie("t"), tie("_"), tie("u"));
            for (index, (event, pattern)) in property.patterns().enumerate() {
                if property.binds(event, pattern.mask, at) {
                    let mut body = vec![self.matched(index, pattern.mask)];
                    if at > 0 {
                        body.extend([self.created(at, "birth"), "birth <= t".into()]);
                    }
                    body.extend(self.distinct(below(at), at));
                    self.rule(&tie, &body);
                }
            }
            self.rule(&self.created(at + 1, "t"), &[any_tie, format!("t = min u : {{ {each_tie} }}")]);
        }
    }

    /// That `parameter` stands for another object than each of `others`.
    fn distinct(&self, others: Mask, parameter: usize) -> Vec<String> {
        let is_thread = |at: usize| self.property.parameters[at].is_thread;
        let others = (0..level(others)).filter(|&at| others & (1 << at) != 0 && is_thread(at) == is_thread(parameter));
        others.map(|at| format!("{} != {}", self.variable(at), self.variable(parameter))).collect()
    }

    fn slices(&mut self) {
        let property = self.property;
        self.heading("The slice of an instance: the events of its objects, from when it has met them");
        for (index, (event, pattern)) in property.patterns().enumerate() {
            let depth = level(pattern.mask);
            let mut body = vec![self.matched(index, pattern.mask)];
            if depth > 0 {
                body.extend([self.created(depth, "birth"), "birth <= t".into()]);
            }
            if depth < property.owners() {
                body.push(self.created(property.owners(), "_"));
            }
            self.rule(&self.of_instance(&format!("event{event}"), &["t"]), &body);
        }
        let slice = |time| self.of_instance("slice", &[time]);
        let (at_t, at_v, ever) = (slice("t"), slice("v"), slice("_"));
        for event in 0..property.events.len() {
            self.rule(&at_t, &[self.of_instance(&format!("event{event}"), &["t"])]);
        }
        self.rule(&self.of_instance("instance", &[]), std::slice::from_ref(&ever));
        self.rule(&self.of_instance("first", &["t"]), &[ever.clone(), format!("t = min v : {{ {at_v} }}")]);
        self.rule(&self.of_instance("last", &["t"]), &[ever, format!("t = max v : {{ {at_v} }}")]);
        self.rule(&self.of_instance("step", &["t", "u"]), &[at_t, format!("u = min v : {{ {at_v}, v > t }}")]);
    }
}
