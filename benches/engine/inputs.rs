//! Seeded random inputs, and inputs from the facts of real Java.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use fastrand::Rng;
use rolecall::{Options, Project, Value};

const SEED: u64 = 42;
const ROOTS: usize = 200;

fn write<R: AsRef<[u32]> + Ord>(relation: &str, rows: impl IntoIterator<Item = R>) {
    let line = |row: &R| row.as_ref().iter().map(u32::to_string).collect::<Vec<_>>().join("\t") + "\n";
    let text: String = rows.into_iter().collect::<BTreeSet<_>>().iter().map(line).collect();
    std::fs::write(format!("{relation}.facts"), text).unwrap();
}

pub fn random_graph(nodes: u32, edges: u32) {
    let mut random = Rng::with_seed(SEED);
    write("edge", (0..edges).map(|_| [random.u32(..nodes), random.u32(..nodes)]));
}

/// Each node has an earlier one as its parent, and a fifth have another.
pub fn hierarchy(_: Option<&Path>) {
    const NODES: u32 = 200_000;
    let mut random = Rng::with_seed(SEED);
    let with_second_parent: Vec<u32> = (0..NODES / 5).map(|_| random.u32(1..NODES)).collect();
    write("edge", (1..NODES).chain(with_second_parent).map(|child| [child, random.u32(..child)]));
}

/// A few nodes have most of the edges.
pub fn skewed_graph(_: Option<&Path>) {
    let mut random = Rng::with_seed(SEED);
    let mut node = || (random.f64().powi(3) * 50_000.0) as u32;
    write("edge", (0..300_000).map(|_| [node(), node()]));
}

/// Twenty programs that share nothing, of 1,000 variables, 100 objects and 10 fields.
pub fn random_heap(_: Option<&Path>) {
    fastrand::seed(SEED);
    let statements = |each: u32| (0..20).flat_map(move |program| (0..each).map(move |index| (program, index)));
    let (variable, field) = (|program: u32| program * 1000 + fastrand::u32(..1000), || fastrand::u32(..10));
    write("alloc", statements(100).map(|(it, object)| [variable(it), it * 100 + object]));
    write("assign", statements(1200).map(|(it, _)| [variable(it), variable(it)]));
    write("load", statements(200).map(|(it, _)| [variable(it), variable(it), field()]));
    write("store", statements(200).map(|(it, _)| [variable(it), field(), variable(it)]));
}

struct Java {
    project: Project,
    numbers: HashMap<String, u32>,
}

impl Java {
    fn load(path: Option<&Path>, rules: &str) -> Self {
        let project = match path {
            Some(path) => Project::load([path], Options::default()),
            None => {
                let home = PathBuf::from(std::env::var_os("JAVA_HOME").expect("give --java, or set JAVA_HOME"));
                Project::load([home.join("lib").join("src.zip")], Options::default().include("**/java.desktop/**"))
            }
        };
        let mut project = project.unwrap_or_else(|error| panic!("{error}"));
        project.add_rules("inputs", rules).unwrap_or_else(|error| panic!("{error}"));
        Self { project, numbers: HashMap::new() }
    }

    /// The answers, with each name replaced by a number.
    fn rows(&mut self, goal: &str) -> Vec<Vec<u32>> {
        let mut number = |value: Value<'_>| match value {
            Value::Number(number) => number as u32,
            other => {
                let next = self.numbers.len() as u32;
                *self.numbers.entry(format!("{other:?}")).or_insert(next)
            }
        };
        self.project.query(goal).unwrap().rows().map(|row| row.into_iter().map(&mut number).collect()).collect()
    }
}

pub fn java_calls(path: Option<&Path>) {
    let mut java = Java::load(path, "");
    let methods = java.rows("Method(m)");
    write("root", methods.iter().step_by(methods.len().div_ceil(ROOTS)));
    write("call", java.rows("Call(a, b)"));
    write("overrides", java.rows("Override(m, o)"));
}

/// Andersen's analysis with the calls as the compiler binds them; a value is a variable, and a `new` an object.
pub fn java_heap(path: Option<&Path>) {
    let rules = r#"
        assign(to, from) :- CallSite(_, method, _, _, site), Argument(site, index, from), ParameterValue(to, method, index).
        assign(site, from) :- CallSite(_, method, _, _, site), Returned(method, from).
        assign(this, from) :- CallSite(_, method, _, _, site), this_of(method, this), (Receiver(site, from) ; CallKind(site, "new"), from = site).
        this_of(method, this) :-
            (CallSite(method, _, _, _, site) ; FieldRead(method, _, _, _, site) ; FieldWrite(method, _, _, _, site)),
            Receiver(site, this), ThisValue(this, _).
        load(site, base, field) :- FieldRead(_, field, _, _, site), Receiver(site, base).
        store(base, field, from) :- FieldWrite(_, field, _, _, site), Receiver(site, base), Stored(site, from).
    "#;
    let mut java = Java::load(path, rules);
    write("alloc", java.rows("CallKind(v, \"new\"), h = v"));
    write("assign", java.rows("assign(t, s)"));
    write("load", java.rows("load(t, b, f)"));
    write("store", java.rows("store(b, f, s)"));
}
