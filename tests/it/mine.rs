use serde_json::{Value, json};

use crate::support::{Run, Scratch, Tool, command, project, rolecall};

const FIGURE_4: &str = "examples/protocol/buffered.jsonl";

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        the_papers_trace_gives_its_two_models,
        a_saved_model_checks_a_run_and_sharpens_the_next_class_up,
        the_first_saved_format_still_opens,
        names_that_mean_nothing_or_too_much_are_refused,
        pictures_and_facts_hold_the_model,
        a_live_wrapper_gets_a_closed_state_that_catches_a_misuse needs Jdk,
        the_iterator_protocol_of_hash_set_is_recovered needs Jdk,
        a_test_suite_gives_the_protocols_of_main_classes needs Jdk,
        small_programs_catch_misuses_and_accept_new_legal_uses needs Jdk,
    ]
}

fn only_model(run: Run) -> Value {
    let mut mined: Value = serde_json::from_str(&run.exits(0).stdout).unwrap();
    assert_eq!(mined["models"].as_array().unwrap().len(), 1);
    mined["models"][0].take()
}

/// Whether some path reads these methods, each given by its name.
fn allows(model: &Value, calls: &str) -> bool {
    let mut states = vec![json!(0)];
    for name in calls.split(' ') {
        let fits = |step: &&Value| {
            states.contains(&step["from"]) && step["method"].as_str().unwrap().starts_with(&format!("{name}("))
        };
        states = model["transitions"].as_array().unwrap().iter().filter(fits).map(|step| step["to"].clone()).collect();
    }
    !states.is_empty()
}

fn the_papers_trace_gives_its_two_models() {
    let mine = |flags: &[&str]| {
        only_model(rolecall(
            [&["mine", FIGURE_4, "--class", "BufferedOutputStream", "--format", "json"], flags].concat(),
        ))
    };
    let outline = |model: &Value| {
        let steps = model["transitions"].as_array().unwrap().iter();
        let steps: Vec<_> =
            steps.map(|step| format!("{} {} {}", step["from"], step["method"].as_str().unwrap(), step["to"])).collect();
        let states = model["states"].as_array().unwrap().iter();
        format!(
            "{}; final {}",
            steps.join(", "),
            states.filter(|state| state["final"] == true).map(|state| state["id"].to_string()).collect::<String>()
        )
    };
    let (baseline, sharper) = (mine(&["--null-abstraction"]), mine(&[]));
    assert_eq!(
        outline(&baseline),
        "0 <init>(java.io.OutputStream) 1, 1 write(int) 2, 2 close() 1, 2 write(int) 2; final 1"
    );
    assert_eq!(
        outline(&sharper),
        "0 <init>(java.io.OutputStream) 1, 1 write(int) 2, 2 close() 3, 2 write(int) 2; final 3"
    );
    assert_eq!(
        (&sharper["states"][0]["initial"], &sharper["transitions"][0]["receiver"]),
        (&json!(true), &json!("java.io.BufferedOutputStream"))
    );
    assert_eq!(mine(&["--monitor", "fresh"]), sharper);
}

/// A log that keeps a gate in a field, and has no state of its own.
fn gate_trace(calls: &[&str]) -> String {
    let mut lines = vec![
        json!({"event": "class", "class": "a.Gate", "fields": ["open:boolean"]}),
        json!({"event": "class", "class": "a.Log", "fields": ["gate:a.Gate"]}),
        json!({"event": "call", "method": "a.Log#<init>()", "object": "@1", "class": "a.Log"}),
        json!({"event": "invoke", "method": "a.Gate#<init>()", "object": "@2", "class": "a.Gate"}),
        json!({"event": "write", "field": "a.Log#gate", "object": "@1", "value": "@2"}),
        json!({"event": "return"}),
    ];
    for name in calls {
        lines.push(json!({"event": "call", "method": format!("a.Log#{name}()"), "object": "@1"}));
        lines.push(json!({"event": "call", "method": format!("a.Gate#{name}()"), "object": "@2"}));
        lines.extend(
            (*name != "pass")
                .then(|| json!({"event": "write", "field": "a.Gate#open", "object": "@2", "value": *name == "open"})),
        );
        lines.extend([json!({"event": "return"}), json!({"event": "return"})]);
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn a_saved_model_checks_a_run_and_sharpens_the_next_class_up() {
    let scratch = Scratch::with(&[
        ("good.jsonl", &gate_trace(&["open", "pass", "shut"])),
        ("bad.jsonl", &gate_trace(&["open", "shut", "pass"])),
    ]);
    scratch.rolecall(["mine", "good.jsonl", "--class", "Gate", "--save", "gate.tl"]).exits(0);
    scratch.rolecall(["trace", "check", "gate.tl", "good.jsonl"]).exits(0);
    scratch.rolecall(["trace", "check", "gate.tl", "bad.jsonl"]).exits(1).prints("pass");

    let log = |flags: &[&str]| {
        only_model(scratch.rolecall([&["mine", "good.jsonl", "--class", "Log", "--format", "json"], flags].concat()))
    };
    assert!(allows(&log(&["--null-abstraction"]), "<init> open shut pass"));
    let bottom_up = log(&[]);
    assert!(allows(&bottom_up, "<init> open pass pass shut open") && !allows(&bottom_up, "<init> open shut pass"));
    assert_eq!(bottom_up["states"][2]["label"], "gate [open]");
    for monitor in ["all", "fresh"] {
        let sharper = log(&["--spec", "gate.tl", "--monitor", monitor]);
        assert!(allows(&sharper, "<init> open pass pass shut open") && !allows(&sharper, "<init> open shut pass"));
        assert_eq!(sharper["states"][2]["label"], "gate [open]");
    }
    scratch
        .rolecall(["mine", "bad.jsonl", "--class", "Log", "--spec", "gate.tl"])
        .exits(0)
        .prints("Gate@2, held by a Log, breaks `mined_Gate`");
}

fn the_first_saved_format_still_opens() {
    rolecall(["trace", "check", "tests/cases/formats/v1/mined.tl", FIGURE_4]).exits(0);
}

fn names_that_mean_nothing_or_too_much_are_refused() {
    rolecall(["mine", FIGURE_4, "--class", "BuferedOutputStream"])
        .exits(2)
        .complains("did you mean `java.io.BufferedOutputStream`");
    rolecall(["mine", FIGURE_4, "--class", "FilterOutputStream"]).exits(2).complains("no object of exactly the class");
    rolecall(["mine", FIGURE_4, "--ignore-field", "cuont"]).exits(2).complains("did you mean `count`");
    let scratch = Scratch::with(&[
        ("two.jsonl", &gate_trace(&[]).replace("a.Log", "b.Gate")),
        ("any.tl", "property p(x) { never x.a(); }"),
    ]);
    scratch.rolecall(["mine", "two.jsonl", "--class", "Gate"]).exits(2).complains("b.Gate");
    scratch.rolecall(["mine", "two.jsonl", "--spec", "any.tl"]).exits(2).complains("any.tl:1");
}

fn pictures_and_facts_hold_the_model() {
    let svg = rolecall(["mine", FIGURE_4, "--format", "svg"])
        .exits(0)
        .prints("close() ×1")
        .prints("out [after closed]")
        .stdout;
    roxmltree::Document::parse(&svg).unwrap();
    rolecall(["mine", FIGURE_4, "--format", "dot"]).exits(0).prints("digraph").prints("write(int) ×1");
    let session = format!(
        ":mine {FIGURE_4} --format csv\n?- ModelTransition(c, _, _, \"close()\", s, _), ModelValue(c, s, \"out\", v), v = \"after closed\", found = 4711.\n"
    );
    Run::of(command().arg("repl"), &session).exits(0).prints("4711");
}

/// Compiles `source`, and records its `main` into `good.rct`, and with an argument into `bad.rct`.
fn record_both(source: &str, main: &str, flags: &[&str]) -> Scratch {
    let scratch = Scratch::with(&[]);
    let mut javac = std::process::Command::new(Tool::Jdk.path().join("bin").join("javac"));
    Run::of(javac.arg("-d").arg(scratch.path("classes")).arg(project(source)), "").exits(0);
    for (out, arguments) in [("good.rct", &[][..]), ("bad.rct", &["misuse"])] {
        scratch
            .rolecall(
                [&["trace", "record", "--out", out], flags, &["--", "java", "-cp", "classes", main], arguments]
                    .concat(),
            )
            .exits(0);
    }
    scratch
}

fn a_live_wrapper_gets_a_closed_state_that_catches_a_misuse() {
    let scratch = record_both("examples/protocol/Wrapper.java", "Wrapper", &[]);
    let baseline = only_model(scratch.rolecall([
        "mine",
        "good.rct",
        "--format",
        "json",
        "--null-abstraction",
        "--save",
        "baseline.tl",
    ]));
    let sharper = only_model(scratch.rolecall(["mine", "good.rct", "--format", "json", "--save", "sharper.tl"]));
    assert!(
        allows(&baseline, "<init> write close write")
            && allows(&sharper, "<init> write close")
            && !allows(&sharper, "<init> write close write")
    );
    scratch.rolecall(["trace", "check", "sharper.tl", "good.rct"]).exits(0);
    scratch.rolecall(["trace", "check", "baseline.tl", "bad.rct"]).exits(0);
    scratch.rolecall(["trace", "check", "sharper.tl", "bad.rct"]).exits(1).prints("Wrapper.java:40");
}

fn the_iterator_protocol_of_hash_set_is_recovered() {
    let scratch =
        record_both("tests/cases/mine/Sets.java", "Sets", &["--include", "java.util.Hash*", "--with-class-path"]);
    let mine = |flags: &[&str]| {
        only_model(scratch.rolecall([&["mine", "good.rct", "--class", "HashSet", "--format", "json"], flags].concat()))
    };
    let (baseline, sharper) = (mine(&["--null-abstraction"]), mine(&["--save", "set.tl"]));
    assert!(allows(&baseline, "<init> add iterator add next"));
    assert!(
        allows(&sharper, "<init> add iterator hasNext next add iterator next")
            && !allows(&sharper, "<init> add iterator add next")
    );
    scratch.rolecall(["trace", "check", "set.tl", "good.rct"]).exits(0);
    scratch.rolecall(["trace", "check", "set.tl", "bad.rct"]).exits(1).prints("Sets.java:21");
}

fn small_programs_catch_misuses_and_accept_new_legal_uses() {
    let source = "tests/cases/mine/Lives.java";
    let scratch = record_both(source, "Lives", &[]);
    scratch
        .rolecall(["mine", "good.rct", "--save", "lives.tl"])
        .exits(0)
        .prints("stage = PAID")
        .prints("not allowed in");
    let report = scratch.rolecall(["trace", "check", "lives.tl", "bad.rct", "--format", "json"]).exits(1).stdout;
    let report: Value = serde_json::from_str(&report).unwrap();
    let findings = report["properties"].as_array().unwrap().iter().flat_map(|it| it["findings"].as_array().unwrap());
    let violations = findings.filter(|finding| finding["verdict"] == "violated");
    let mut found: Vec<u64> = violations.map(|finding| finding["frames"][0]["line"].as_u64().unwrap()).collect();
    found.sort_unstable();
    let text = std::fs::read_to_string(project(source)).unwrap();
    let planted = (1..).zip(text.lines()).filter(|(_, line)| line.ends_with("// misuse"));
    assert_eq!(found, planted.map(|(number, _)| number).collect::<Vec<u64>>());
}

fn a_test_suite_gives_the_protocols_of_main_classes() {
    let scratch = Scratch::with(&[]);
    let record = crate::temporal::suite(&scratch);
    record("tests.rct", &["org.junit.Test$Runner", "shop.LedgerChecks"]);
    record("good.rct", &["shop.LedgerChecks"]);
    record("bad.rct", &["shop.LedgerChecks", "misuse"]);
    let model = only_model(scratch.rolecall(["mine", "tests.rct", "--format", "json", "--save", "ledger.tl"]));
    assert_eq!((&model["class"], model["states"].as_array().unwrap().len()), (&json!("shop.Ledger"), 3));
    scratch.rolecall(["trace", "check", "ledger.tl", "good.rct"]).exits(0);
    scratch.rolecall(["trace", "check", "ledger.tl", "bad.rct"]).exits(1).prints("Ledger#addTwice(String)");
    scratch
        .rolecall(["mine", "tests.rct"])
        .exits(0)
        .prints("getters, allowed in every state: getLines()")
        .prints("no states from title: only constructors and setters change it")
        .prints("no states from lines: no call was seen to depend on it");
    scratch.rolecall(["mine", "tests.rct", "--all-classes"]).exits(0).prints("LedgerChecks");
    scratch.rolecall(["mine", "tests.rct", "--all-fields"]).exits(0).prints("title null, lines > 0");
}
