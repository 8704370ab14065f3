//! The programs.

use std::path::Path;

use crate::{inputs, peers};

pub struct Workload {
    pub name: &'static str,
    /// Relations of numbers, by name and width.
    pub given: &'static [(&'static str, usize)],
    pub derived: &'static [(&'static str, usize)],
    /// Each head, with the atoms of its body.
    pub rules: &'static [(&'static str, &'static [&'static str])],
    /// Writes the given relations into the current folder.
    pub inputs: fn(Option<&Path>),
    pub ascent: fn(peers::Report),
    pub datafrog: fn(peers::Report),
}

const POINTS_TO: Workload = Workload {
    name: "points-to",
    given: &[("alloc", 2), ("assign", 2), ("load", 3), ("store", 3)],
    derived: &[("vpt", 2), ("fpt", 3)],
    rules: &[
        ("vpt(v, h)", &["alloc(v, h)"]),
        ("vpt(t, h)", &["vpt(s, h)", "assign(t, s)"]),
        ("fpt(o, f, h)", &["store(b, f, s)", "vpt(b, o)", "vpt(s, h)"]),
        ("vpt(t, h)", &["load(t, b, f)", "vpt(b, o)", "fpt(o, f, h)"]),
    ],
    inputs: inputs::random_heap,
    ascent: peers::ascent::points_to,
    datafrog: peers::datafrog::points_to,
};

pub const ALL: [Workload; 7] = [
    Workload {
        name: "closure-dense",
        given: &[("edge", 2)],
        derived: &[("tc", 2)],
        rules: &[("tc(x, y)", &["edge(x, y)"]), ("tc(x, z)", &["tc(y, z)", "edge(x, y)"])],
        inputs: |_| inputs::random_graph(2000, 6000),
        ascent: peers::ascent::closure_backwards,
        datafrog: peers::datafrog::closure_backwards,
    },
    Workload {
        name: "closure-sparse",
        given: &[("edge", 2)],
        derived: &[("tc", 2)],
        rules: &[("tc(x, y)", &["edge(x, y)"]), ("tc(x, z)", &["tc(x, y)", "edge(y, z)"])],
        inputs: inputs::hierarchy,
        ascent: peers::ascent::closure_forwards,
        datafrog: peers::datafrog::closure_forwards,
    },
    Workload {
        name: "same-generation",
        given: &[("edge", 2)],
        derived: &[("sg", 2)],
        rules: &[
            ("sg(x, y)", &["edge(p, x)", "edge(p, y)", "x != y"]),
            ("sg(x, y)", &["sg(a, b)", "edge(a, x)", "edge(b, y)"]),
        ],
        inputs: |_| inputs::random_graph(2000, 4000),
        ascent: peers::ascent::same_generation,
        datafrog: peers::datafrog::same_generation,
    },
    Workload {
        name: "triangle",
        given: &[("edge", 2)],
        derived: &[("tri", 3)],
        rules: &[("tri(a, b, c)", &["edge(a, b)", "edge(b, c)", "edge(c, a)"])],
        inputs: inputs::skewed_graph,
        ascent: peers::ascent::triangles,
        datafrog: peers::datafrog::triangles,
    },
    POINTS_TO,
    Workload {
        name: "java-call-graph",
        given: &[("call", 2), ("overrides", 2), ("root", 1)],
        derived: &[("edge", 2), ("reach", 2)],
        rules: &[
            ("edge(a, b)", &["call(a, b)"]),
            ("edge(a, m)", &["call(a, o)", "overrides(m, o)"]),
            ("reach(r, r)", &["root(r)"]),
            ("reach(r, b)", &["reach(r, a)", "edge(a, b)"]),
        ],
        inputs: inputs::java_calls,
        ascent: peers::ascent::call_graph,
        datafrog: peers::datafrog::call_graph,
    },
    Workload { name: "java-points-to", inputs: inputs::java_heap, ..POINTS_TO },
];

impl Workload {
    /// `directive` is `.printsize` or `.output`. With `change`, the rule at that place has that body.
    pub fn program(&self, directive: &str, change: Option<(usize, &[&str])>) -> String {
        let declared = |relations: &[(&str, usize)], directive: &str| -> String {
            let columns = |width| ["a: number", "b: number", "c: number"][..width].join(", ");
            relations
                .iter()
                .map(|&(name, width)| format!(".decl {name}({})\n{directive} {name}\n", columns(width)))
                .collect()
        };
        let rule = |(place, &(head, body)): (usize, &(&str, &[&str]))| {
            format!(
                "{head} :- {}.\n",
                change.filter(|change| change.0 == place).map_or(body, |change| change.1).join(", ")
            )
        };
        declared(self.given, ".input")
            + &declared(self.derived, directive)
            + &self.rules.iter().enumerate().map(rule).collect::<String>()
    }
}
