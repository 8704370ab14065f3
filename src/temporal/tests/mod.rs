mod oracle;
mod runs;

use std::collections::BTreeMap;
use std::io::Cursor;

use fastrand::Rng;

use self::oracle::RandomProperty;
use super::*;
use crate::datalog::{Engine, Origin};
use crate::diagnostic::Source;
use crate::embedded;
use crate::trace::{Reader, facts};

type Verdicts = BTreeMap<Vec<u32>, Verdict>;

fn reader(trace: &str) -> Reader {
    Reader::new("trace", Cursor::new(trace.to_owned())).unwrap()
}

fn parsed(text: &str) -> Specification {
    parse(&Source::new("test.tl", text)).unwrap_or_else(|error| panic!("{error}"))
}

fn monitored(specification: &Specification, trace: &str) -> Verdicts {
    let (roles, mut reader, mut verdicts) = (Roles::default(), reader(trace), Verdicts::new());
    let mut checker = Checker::new(vec![(&specification.properties[0], &roles)]);
    let mut listener = |_, found: monitor::Conclusion<'_>| {
        let objects = found.objects.0.iter().flatten().map(|object| object.get()).collect();
        assert_eq!(verdicts.insert(objects, found.verdict), None, "an instance has two verdicts");
    };
    while let Some(event) = reader.next_event().unwrap() {
        checker.step(&event, |_, _| true, &mut listener).unwrap();
    }
    checker.finish(&mut listener);
    verdicts
}

fn lowered(specification: &Specification, trace: &str) -> Verdicts {
    let mut engine = Engine::new();
    let embedded = |path| embedded::under(path).map(|(path, text)| Source::new(path, text)).next().unwrap();
    engine.declare(&crate::facts::schema()).unwrap();
    let wanted =
        facts::Wanted { relations: facts::RELATIONS.iter().map(|&name| name.into()).collect(), ..Default::default() };
    for (name, cells) in facts::load(&mut reader(trace), &wanted).unwrap() {
        engine.insert_cells(name, cells).unwrap();
    }
    engine.add_module("temporal.order", embedded("rules/temporal/order.dl"), Origin::Library).unwrap();
    engine.add_module("meaning", Source::new("meaning.dl", lower(specification)), Origin::Generated).unwrap();
    let mut verdicts = Verdicts::new();
    for verdict in [Verdict::Holds, Verdict::Violated, Verdict::Pending] {
        let table = engine.relation("meaning", &format!("p_{}", verdict.name()));
        for row in table.unwrap_or_else(|error| panic!("{error}\n{}", specification.source.text)).rows() {
            assert_eq!(verdicts.insert(row.to_vec(), verdict), None, "an instance has two verdicts");
        }
    }
    assert_eq!(verdicts, monitored(specification, trace), "{}", specification.source.text);
    verdicts
}

/// Compares `evaluate` with the direct evaluator, and makes sure that the cases were not all alike.
fn agrees_with_the_semantics(cases: u64, evaluate: fn(&Specification, &str) -> Verdicts) {
    let mut seen = [0; 3];
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let (property, (run, trace)) = (RandomProperty::new(rng), runs::random_run(rng));
        let (text, expected) = (property.text(), property.verdicts(&run));
        let events: Vec<&str> = trace.lines().filter(|line| line.contains("thread")).collect();
        assert_eq!(evaluate(&parsed(&text), &trace), expected, "seed {seed}\n{text}\n{}", events.join("\n"));
        expected.values().for_each(|&verdict| seen[verdict as usize] += 1);
    }
    assert!(seen.iter().all(|&count| count > cases / 10), "{seen:?}");
}

#[test]
fn monitors_agree_with_the_semantics() {
    agrees_with_the_semantics(3000, monitored);
}

#[test]
fn the_lowering_agrees_with_the_semantics_and_the_monitors() {
    agrees_with_the_semantics(300, lowered);
}

#[test]
fn a_violating_expression_becomes_the_minimal_automaton_of_valid_use() {
    let specification = load("collection-iterator".as_ref()).unwrap();
    let dfa = Dfa::of(&specification.properties[0]).unwrap();
    let names: Vec<&str> = dfa.states.iter().map(|state| &*state.name).collect();
    assert_eq!(names, ["start", "after create", "after update", "violated"]);
    let walk =
        |events: &[usize]| dfa.states[events.iter().fold(0, |state, &event| dfa.states[state].next[event])].verdict;
    assert_eq!(walk(&[1, 0, 2, 2, 1]), Verdict::Holds);
    assert_eq!(walk(&[0, 2, 1, 1, 2, 0]), Verdict::Violated);
}

#[test]
fn spelled_names_mean_exactly_themselves() {
    for (class, method) in
        [("a.B$C", "a.B#<init>(int[],a.B$C)"), ("Plain", "Plain#new(lower)"), ("a.B$$Lambda/0x1", "a.B#do it()")]
    {
        let text = format!("property p(s: {}) {{ never s.{}; }}", spell_class(class), spell_method(method));
        let call = |class: &str, id| {
            format!("{{\"event\":\"invoke\",\"method\":\"{method}\",\"object\":\"@{id}\",\"class\":\"{class}\"}}\n")
        };
        let verdicts = monitored(&parsed(&text), &(call(class, 1) + &call(&format!("x.{class}"), 2)));
        assert_eq!(verdicts, Verdicts::from([(vec![1], Verdict::Violated)]), "{text}");
    }
}

#[test]
fn mistakes_are_named() {
    let deep = format!("property p(s) {{ assert {} s.a(); }}", "next ".repeat(100_000));
    for (text, message) in [
        ("", "states nothing to check"),
        ("property p(s) { never t.a(); }", "`t` is not a parameter"),
        ("property p(s) { event open = s.a(); never opne; }", "did you mean `open`?"),
        ("property p(s, t) { never s.a() t.a(); }", "no event ties `t` to an earlier parameter"),
        ("property p(s, t) { never s.a() not by t; }", "must name `t` before"),
        ("property p(s, s) { never s.a(); }", "the name `s` is taken"),
        ("property p(any s) { never s.a(); }", "marked `any` come last"),
        ("property p(a, b, c, d, e) { never a.a(); }", "at most 4 parameters"),
        ("property p(s) { never s.a() in s; }", "is a thread"),
        ("property p(s) { never s.a(.., s); }", "`..` stands last"),
        ("property p(s) { never s.@role(); }", "roles have a meaning only"),
        ("property p(s) { never s.(); }", "a name must follow each dot"),
        (
            "property p(s) { machine { initial a; a -> open: s.a(); opne -> a: s.b(); } }",
            "nothing leads to the state `opne`",
        ),
        ("property p(s) { machine { a -> b: s.a(); } }", "needs an `initial` state"),
        ("property p { assert true; }", "names no event"),
        ("behavior p(s) { assert s.a(); }", "belongs beside its pattern's rule"),
        (&deep, "limit of 1000 operators"),
    ] {
        let error = parse(&Source::new("test.tl", text)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
