mod spin;

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::support::{Run, Scratch, project, rolecall};
use crate::temporal::record;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let mut trials = trials![
        each_pattern_has_a_real_one_confirmed_and_an_impostor_rejected needs Jdk,
        the_model_knows_order_alternatives_loops_and_objects,
        a_model_that_is_cut_short_keeps_its_candidate,
        many_clients_do_not_hide_a_behaviour,
        states_that_allow_the_same_events_are_exported_once,
        a_trace_confirms_refutes_or_leaves_alone,
        a_witness_is_drawn_in_each_language,
        a_mistake_in_a_behaviour_names_its_place,
    ];
    trials.extend(spin::trials());
    trials
}

/// A pattern whose candidates are the classes with a method `first()`.
const RULE: &str = "\
.pattern relay(anchor host, first*, second*)
relay(host, first, second) :-
    Declares(host, first), SimpleName(first, \"first\"), Declares(host, second), SimpleName(second, \"second\").
";

const IN_ONE_RUN: &str = "
/// it takes both steps in one run
behavior both(h: @host) {
    event ends = _.run(..) returns _;
    assert eventually (h.@first() within _.run(..) and (not ends until h.@second()));
}
trigger runs(h: @host) { assert eventually h.run(..) returns _; }
";

/// A folder with the pattern above, and a candidate for each name and further members.
fn hosts(behavior: &str, classes: &[(&str, &str)]) -> Scratch {
    let class = |(name, members): &(&str, &str)| {
        format!("class {name} {{ private void first() {{}} private void second() {{}} {members} }}\n")
    };
    let code: String = classes.iter().map(class).collect();
    Scratch::with(&[("rules/relay.dl", RULE), ("rules/relay.tl", behavior), ("src/Hosts.java", &code)])
}

fn relay(scratch: &Scratch, command: &str, flags: &[&str]) -> Run {
    scratch.rolecall([&[command, "src", "--rules", "rules", "--pattern", "relay"], flags].concat())
}

/// The `outcome` of each instance, by its id.
fn outcomes(run: Run) -> BTreeMap<String, String> {
    let report: Value = serde_json::from_str(&run.exits(0).stdout).unwrap();
    let text = |instance: &Value, key: &str| instance[key].as_str().unwrap().to_owned();
    report["instances"].as_array().unwrap().iter().map(|one| (text(one, "instance"), text(one, "outcome"))).collect()
}

/// The `confidence,evidence,dynamic` of each instance in the CSV of `patterns`, by its id.
fn stages(run: Run) -> BTreeMap<String, [String; 3]> {
    let text = run.exits(0).stdout;
    let rows = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap);
    rows.map(|row| (row[1].to_owned(), [6, 7, 8].map(|at| row[at].to_owned()))).collect()
}

fn assert_outcomes(cases: &[(&str, &str, &str)], flags: &[&str]) {
    let scratch = hosts(IN_ONE_RUN, &cases.iter().map(|&(name, members, _)| (name, members)).collect::<Vec<_>>());
    let expected = cases.iter().map(|&(name, _, outcome)| (format!("relay:{name}"), outcome.to_owned())).collect();
    assert_eq!(outcomes(relay(&scratch, "behavior", &[flags, &["--format", "json"]].concat())), expected);
    let kept = cases.iter().filter(|case| case.2 != "absent");
    let expected: BTreeMap<_, _> =
        kept.map(|case| (format!("relay:{}", case.0), if case.2 == "shown" { "model" } else { "structure" })).collect();
    let found = stages(relay(&scratch, "patterns", &[flags, &["--format", "csv"]].concat()));
    assert_eq!(found.iter().map(|(id, stage)| (id.clone(), &*stage[1])).collect::<BTreeMap<_, _>>(), expected);
}

fn the_model_knows_order_alternatives_loops_and_objects() {
    let cases = [
        ("InOrder", "void run() { first(); second(); }", "shown"),
        ("Reversed", "void run() { second(); first(); }", "absent"),
        ("Either", "void run(boolean b) { if (b) first(); else second(); }", "absent"),
        ("Leaves", "void run(boolean b) { if (b) { first(); return; } second(); }", "absent"),
        ("Looping", "void run(boolean b) { while (b) { second(); first(); } }", "shown"),
        ("Finally", "void run() { try { first(); return; } finally { second(); } }", "shown"),
        ("Lambda", "void run() { first(); java.util.List.of(1).forEach(x -> second()); }", "shown"),
        ("Anonymous", "void run() { first(); new Thread() { public void start() { second(); } }; }", "shown"),
        ("Others", "Others next; void run() { first(); next.second(); }", "absent"),
        ("Whole", "void run() { first(); help(); } private void help() {}", "absent"),
        ("Dead", "private void run() { first(); second(); }", "absent"),
        (
            "Through",
            "void run() { first(); new Way().back(this); } static class Way { void back(Through t) { t.second(); } }",
            "shown",
        ),
    ];
    assert_outcomes(&cases, &[]);
}

fn a_model_that_is_cut_short_keeps_its_candidate() {
    let deep = "void run() { first(); a(); } private void a() { b(); } private void b() { c(); } private void c() { second(); }";
    assert_outcomes(&[("Deep", deep, "shown")], &[]);
    let cases = [
        ("Deep", deep, "cut-short"),
        ("Unknown", "void run(Missing m) { first(); m.visit(this); }", "cut-short"),
        ("Hidden", "void run() { first(); help(); } private void help() { Missing.visit(this); }", "cut-short"),
    ];
    assert_outcomes(&cases, &["--depth", "3"]);
}

/// The clients that are nearest to the events would use up the model before the one that shows the behaviour.
fn many_clients_do_not_hide_a_behaviour() {
    let idle: String =
        (0..60).map(|at| format!("void idle{at}(Busy it) {{ {} }}", "it.start(); ".repeat(40))).collect();
    let members = format!(
        "void start() {{ first(); }} void run() {{ first(); second(); }}
         static class Client {{ {idle} void works(Busy it) {{ it.run(); }} }}"
    );
    let behavior = "behavior b(h: @host) { assert eventually (h.@first() and eventually h.@second()); }";
    let found = outcomes(relay(&hosts(behavior, &[("Busy", &members)]), "behavior", &["--format", "json"]));
    assert_eq!(found["relay:Busy"], "shown");
}

fn states_that_allow_the_same_events_are_exported_once() {
    let states = |bodies: &[&str]| {
        let members: String =
            bodies.iter().enumerate().map(|(at, body)| format!("void m{at}() {{ {body} }}")).collect();
        let behavior = "behavior b(h: @host) { assert eventually (h.@first() and eventually h.@second()); }";
        let model =
            relay(&hosts(behavior, &[("Host", &members)]), "behavior", &["--format", "promela"]).exits(0).stdout;
        model.matches(": if\n").count()
    };
    let (forwards, backwards) = ("first(); second();", "second(); first();");
    assert_eq!(states(&[forwards; 8]), states(&[forwards]));
    assert!(states(&[forwards, backwards]) > states(&[forwards]));
}

fn a_trace_confirms_refutes_or_leaves_alone() {
    let run = "void run() { first(); second(); }";
    let scratch = hosts(IN_ONE_RUN, &[("Does", run), ("Fails", run), ("Idle", run)]);
    let event = |kind: &str, method: &str, object| {
        format!("{{\"event\":\"{kind}\",\"method\":\"{method}()\",\"object\":\"@{object}\"}}\n")
    };
    let both = |class: &str, host, other| {
        let steps =
            event("invoke", &format!("{class}#first"), host) + &event("invoke", &format!("{class}#second"), other);
        event("call", &format!("{class}#run"), host) + &steps + "{\"event\":\"return\"}\n"
    };
    scratch.write("run.jsonl", both("Does", 1, 1) + &both("Fails", 2, 3));
    let found = stages(relay(&scratch, "patterns", &["--trace", "run.jsonl", "--format", "csv"]));
    let found: Vec<&[String]> = found.values().map(|stage| &stage[1..]).collect();
    assert_eq!(found, [["trace", "confirmed"], ["model", "refuted"], ["model", "not-exercised"]]);
}

fn a_witness_is_drawn_in_each_language() {
    let draw = |format| {
        rolecall(["behavior", "tests/cases/behavior/real/Observer.java", "--pattern", "observer", "--format", format])
            .exits(0)
    };
    draw("table")
        .prints("[subject: Observer$Ticker] --> [observer: Observer$PriceListener] changed(int)")
        .prints("Observer.java:14");
    draw("mermaid")
        .prints("sequenceDiagram\n")
        .prints("as subject: Observer#36;Ticker\n")
        .prints("p2->>p3: changed(int) «updates»");
    draw("plantuml").prints("@startuml\n").prints("p2 -> p3 : changed(int) «updates»\n@enduml");
    let svg = draw("svg").stdout;
    assert!(
        roxmltree::Document::parse(&svg)
            .unwrap()
            .descendants()
            .any(|node| node.text() == Some("changed(int) «updates»"))
    );
    rolecall(["behavior", "tests/cases/behavior/real", "--format", "svg"]).exits(2).complains("--out DIR");
}

fn a_mistake_in_a_behaviour_names_its_place() {
    for (behavior, message) in [
        ("behavior b(h) { assert h.@frist(); }", "did you mean `first`?"),
        ("behavior b(h) { assert once h.@first(); }", "future operators only"),
        ("behavior b(h) for \"lazy\" { assert h.@first(); }", "has no variant `lazy`"),
        ("trigger t(h) { assert h.@first(); } behavior b(h) { assert h.@first(); }", "follows its `behavior`"),
    ] {
        relay(&hosts(behavior, &[]), "patterns", &[]).exits(2).complains(message).complains("relay.tl:1");
    }
}

fn each_pattern_has_a_real_one_confirmed_and_an_impostor_rejected() {
    let (scratch, cases) = (Scratch::with(&[]), project("tests/cases/behavior"));
    let files_in = |folder: std::path::PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let sources: Vec<_> = ["real", "impostor"]
        .into_iter()
        .flat_map(|name| files_in(cases.join(name)))
        .chain([cases.join("Main.java")])
        .collect();
    record(&scratch, &sources, &[], &["Main"]);
    let found = stages(scratch.rolecall([
        "patterns",
        cases.to_str().unwrap(),
        "--all",
        "--trace",
        "run.trace",
        "--format",
        "csv",
    ]));
    let behaviors =
        files_in(project("rules/patterns")).flat_map(files_in).filter(|path| path.extension().unwrap() == "tl");
    let patterns: Vec<String> = behaviors.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect();
    assert!(patterns.len() >= 12);
    let mut failures = Vec::new();
    for pattern in patterns {
        let stage = |package: &str| {
            let start = format!("{pattern}:{package}.{}$", pattern.replace('-', ""));
            found
                .iter()
                .find(|(id, _)| id.to_lowercase().starts_with(&start))
                .map(|(_, stage)| stage.each_ref().map(String::as_str))
        };
        match (stage("real"), stage("impostor")) {
            (Some([_, "trace", "confirmed"]), Some([_, "model", "refuted"] | ["0.00", "structure", _])) => {}
            other => failures.push(format!("{pattern}: {other:?}")),
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
