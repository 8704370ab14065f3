//! The workloads as Ascent compiles them. Results are leaked, as freeing them is no part of the job.

use std::mem::ManuallyDrop;

use ascent::ascent_run;

use super::{Report, read};

fn pairs(relation: &str) -> Vec<(u32, u32)> {
    read(relation, |[a, b, _]| (a, b))
}

fn triples(relation: &str) -> Vec<(u32, u32, u32)> {
    read(relation, Into::into)
}

pub fn closure_backwards(report: Report) {
    let result = ManuallyDrop::new(ascent_run! {
        relation edge(u32, u32) = pairs("edge");
        relation tc(u32, u32);
        tc(x, y) <-- edge(x, y);
        tc(x, z) <-- tc(y, z), edge(x, y);
    });
    report.of("tc", &result.tc, |(a, b)| [a, b, 0]);
}

pub fn closure_forwards(report: Report) {
    let result = ManuallyDrop::new(ascent_run! {
        relation edge(u32, u32) = pairs("edge");
        relation tc(u32, u32);
        tc(x, y) <-- edge(x, y);
        tc(x, z) <-- tc(x, y), edge(y, z);
    });
    report.of("tc", &result.tc, |(a, b)| [a, b, 0]);
}

pub fn same_generation(report: Report) {
    let result = ManuallyDrop::new(ascent_run! {
        relation edge(u32, u32) = pairs("edge");
        relation sg(u32, u32);
        sg(x, y) <-- edge(p, x), edge(p, y), if x != y;
        sg(x, y) <-- sg(a, b), edge(a, x), edge(b, y);
    });
    report.of("sg", &result.sg, |(a, b)| [a, b, 0]);
}

pub fn triangles(report: Report) {
    let result = ManuallyDrop::new(ascent_run! {
        relation edge(u32, u32) = pairs("edge");
        relation tri(u32, u32, u32);
        tri(a, b, c) <-- edge(a, b), edge(b, c), edge(c, a);
    });
    report.of("tri", &result.tri, Into::into);
}

pub fn points_to(report: Report) {
    let result = ManuallyDrop::new(ascent_run! {
        relation alloc(u32, u32) = pairs("alloc");
        relation assign(u32, u32) = pairs("assign");
        relation load(u32, u32, u32) = triples("load");
        relation store(u32, u32, u32) = triples("store");
        relation vpt(u32, u32);
        relation fpt(u32, u32, u32);
        vpt(v, h) <-- alloc(v, h);
        vpt(t, h) <-- vpt(s, h), assign(t, s);
        fpt(o, f, h) <-- store(b, f, s), vpt(b, o), vpt(s, h);
        vpt(t, h) <-- load(t, b, f), vpt(b, o), fpt(o, f, h);
    });
    report.of("vpt", &result.vpt, |(a, b)| [a, b, 0]);
    report.of("fpt", &result.fpt, Into::into);
}

pub fn call_graph(report: Report) {
    let result = ManuallyDrop::new(ascent_run! {
        relation call(u32, u32) = pairs("call");
        relation overrides(u32, u32) = pairs("overrides");
        relation root(u32) = read("root", |[a, ..]| (a,));
        relation edge(u32, u32);
        relation reach(u32, u32);
        edge(a, b) <-- call(a, b);
        edge(a, m) <-- call(a, o), overrides(m, o);
        reach(r, r) <-- root(r);
        reach(r, b) <-- reach(r, a), edge(a, b);
    });
    report.of("edge", &result.edge, |(a, b)| [a, b, 0]);
    report.of("reach", &result.reach, |(a, b)| [a, b, 0]);
}
