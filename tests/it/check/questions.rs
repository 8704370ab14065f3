use super::{check, classes, parsed};
use crate::support::{Scratch, project, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        each_check_finds_what_the_fixture_marks,
        a_check_takes_a_limit_and_classes,
        metrics_are_those_of_the_books,
        rules_have_class_patterns,
        a_copy_of_a_question_is_a_check_of_ones_own,
    ]
}

/// A line of the fixture that breaks checks names them in a comment, after `//!`.
fn each_check_finds_what_the_fixture_marks() {
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("tests/cases/questions"), ".");
    let report = parsed(&scratch.rolecall(["check", "--format", "json"]).exits(1));
    let (mut found, mut marked) = (std::collections::BTreeSet::new(), std::collections::BTreeSet::new());
    for rule in report["rules"].as_array().unwrap() {
        for it in rule["violations"].as_array().unwrap() {
            found.insert(format!("{}:{} {}", it["file"].as_str().unwrap(), it["line"], rule["id"].as_str().unwrap()));
        }
    }
    for file in ["app/Main.java", "app/api/Service.java", "app/internal/Engine.java"] {
        for (line, text) in (1..).zip(scratch.read(file).lines()) {
            let checks = text.split_once("//!").into_iter().flat_map(|(_, checks)| checks.split_whitespace());
            marked.extend(checks.map(|check| format!("{file}:{line} {check}")));
        }
    }
    assert_eq!(found, marked);
}

const CHAIN: [&str; 4] = [
    "a: class A { b.B b; c.C c; class Inner { c.D d; } }",
    "b: class B { c.C c; }",
    "c: class C {}",
    "c: interface D {}",
];

fn a_check_takes_a_limit_and_classes() {
    let with = |line: &str| check(&classes(&format!("[checks]\n{line}"), &CHAIN));
    with("high-fan-out = 'error'").exits(0).prints("ok    high-fan-out: 5 classes checked");
    with("high-fan-out = { limit = 2 }").exits(1).prints("a/A.java:1: A depends on 3 classes");
    with("high-fan-out = { limit = 2, classes = ['b', 'c'] }").exits(0);
    with("high-fan-out = { classes = ['gone'] }").exits(1).prints("`gone` selects no class");
    with("high-fan-in = { limit = 1, severity = 'warning' }").exits(0).prints("2 classes depend on C");
    with("main-sequence = { limit = 0.4, classes = ['c..'] }")
        .exits(1)
        .prints("1 violation")
        .prints("c has a distance of 0.5");
    with("cumulative-dependency = { limit = 1 }").exits(1).prints("dependency of 1.2");
    with("stable-dependencies = 'error'").exits(0);

    let scratch = classes("checks.standard-streams = 'error'", &CHAIN);
    scratch.write("src/test/java/a/ATest.java", "package a; class ATest { { System.out.flush(); } }");
    check(&scratch).exits(0);
}

fn metrics_are_those_of_the_books() {
    let scratch = classes("", &CHAIN);
    let ask = |goal| scratch.rolecall(["query", goal, ".", "--format", "csv"]).exits(0);
    ask("package_dependency(p, q, n)").prints("a,b,1\na,c,2\nb,c,1\n");
    ask("martin_metrics(p, ca, ce, i, a, d)").prints("a,0,2,1,0,0\nb,1,1,0.5,0,0.5\nc,2,0,0,0.5,0.5\n");
    ask("lakos_metrics(ccd, acd, racd, nccd)").prints("6,2,0.666").prints(",1.2\n");
}

fn rules_have_class_patterns() {
    let scratch = classes("rules = ['house.dl']", &CHAIN);
    let ask = |goal| scratch.rolecall(["query", goal, ".", "--format", "csv"]);
    ask(r#"Matches(c, "[a|c].."), !Matches(c, "c.D+")"#).exits(0).prints("c\na.A\na.A$Inner\nc.C\n");
    ask(r#"InSlice("B", "(*)..", s)"#).exits(0).prints("s\nb\n");
    ask(r#"Matches(c, "a/b")"#).exits(2).complains("is no pattern").complains(":1:12");
    ask("Class(c), Matches(c, p)").exits(2).complains("a pattern is a text in quotes");
    scratch.write("house.dl", ".violation odd(c) over Class\nodd(c) :- Matches(c, \"java.lang.Runable+\").");
    check(&scratch).exits(1).prints("house.dl:2: ").prints("did you mean `java.lang.Runnable+`");
    scratch.write("house.dl", ".violation odd(c)\nodd(c) :- Matches(c, 1).\nMatches(c, 1) :- Class(c), Abstract(c).");
    check(&scratch).exits(1).prints("odd(D)");
}

fn a_copy_of_a_question_is_a_check_of_ones_own() {
    rolecall(["rules", "list"]).exits(0).prints("observer").prints("high-fan-out");
    let scratch = classes("rules = ['high-fan-out.dl']", &CHAIN);
    scratch.rolecall(["rules", "copy", "high-fan-out"]).exits(0);
    scratch.write("high-fan-out.dl", scratch.read("high-fan-out.dl").replace("limit(30)", "limit(2)"));
    check(&scratch).exits(1).prints("A depends on 3 classes");
}
