//! The workloads planned by hand for datafrog. Each variable is kept in the order that its join needs.

use datafrog::{Iteration, Relation, RelationLeaper};

use super::{Report, read};

type Pairs = Relation<(u32, u32)>;

fn pairs(relation: &str) -> Pairs {
    read(relation, |[a, b, _]| (a, b))
}

fn swapped(relation: &str) -> Pairs {
    read(relation, |[a, b, _]| (b, a))
}

/// Moves the first column of `start` along `edges` for as long as that gives new pairs.
fn follow(start: Pairs, edges: &Pairs) -> Pairs {
    let mut iteration = Iteration::new();
    let reached = iteration.variable("reached");
    reached.insert(start);
    while iteration.changed() {
        reached.from_join(&reached, edges, |_, &kept, &next| (next, kept));
    }
    reached.complete()
}

pub fn closure_backwards(report: Report) {
    report.of("tc", &follow(pairs("edge"), &swapped("edge")), |(a, b)| [a, b, 0]);
}

pub fn closure_forwards(report: Report) {
    report.of("tc", &follow(swapped("edge"), &pairs("edge")), |(b, a)| [a, b, 0]);
}

pub fn same_generation(report: Report) {
    let edge = pairs("edge");
    let mut iteration = Iteration::new();
    let (generation, half_way) = (iteration.variable("sg"), iteration.variable_indistinct("half way"));
    generation.extend(Relation::from_join(&edge, &edge, |_, &x, &y| (x, y)).iter().filter(|(x, y)| x != y).copied());
    while iteration.changed() {
        half_way.from_join(&generation, &edge, |_, &b, &x| (b, x));
        generation.from_join(&half_way, &edge, |_, &x, &y| (x, y));
    }
    report.of("sg", &generation.complete(), |(a, b)| [a, b, 0]);
}

pub fn triangles(report: Report) {
    let forwards = pairs("edge");
    let backwards = Relation::from_map(&forwards, |&(a, b)| (b, a));
    let leapers = (forwards.extend_with(|&(_, b): &(u32, u32)| b), backwards.extend_with(|&(a, _): &(u32, u32)| a));
    report.of("tri", &Relation::from_leapjoin(&forwards, leapers, |&(a, b), &c| (a, b, c)), Into::into);
}

pub fn points_to(report: Report) {
    let assign = swapped("assign");
    let load: Relation<_> = read("load", |[t, b, f]| (b, (f, t)));
    let store: Relation<_> = read("store", |[b, f, s]| (b, (f, s)));
    let mut iteration = Iteration::new();
    let (variables, fields) = (iteration.variable("vpt"), iteration.variable("fpt"));
    let (stored, loaded) = (iteration.variable("stored"), iteration.variable("loaded"));
    variables.insert(pairs("alloc"));
    while iteration.changed() {
        variables.from_join(&variables, &assign, |_, &h, &t| (t, h));
        stored.from_join(&variables, &store, |_, &o, &(f, s)| (s, (o, f)));
        fields.from_join(&stored, &variables, |_, &place, &h| (place, h));
        loaded.from_join(&variables, &load, |_, &o, &(f, t)| ((o, f), t));
        variables.from_join(&loaded, &fields, |_, &t, &h| (t, h));
    }
    report.of("vpt", &variables.complete(), |(a, b)| [a, b, 0]);
    report.of("fpt", &fields.complete(), |((o, f), h)| [o, f, h]);
}

pub fn call_graph(report: Report) {
    let callers = swapped("call");
    let dispatched = Relation::from_join(&callers, &swapped("overrides"), |_, &a, &m| (a, m));
    let edge = dispatched.merge(Relation::from_map(&callers, |&(b, a)| (a, b)));
    report.of("edge", &edge, |(a, b)| [a, b, 0]);
    report.of("reach", &follow(read("root", |[r, ..]| (r, r)), &edge), |(b, r)| [r, b, 0]);
}
