use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{Run, Scratch, Tool, command, project, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        a_violation_shows_its_events_threads_and_lines,
        pending_is_a_warning_and_no_match_an_error,
        findings_at_one_place_are_folded,
        findings_in_ignored_code_do_not_count,
        a_parameter_can_be_a_thread,
        an_ambiguous_class_lists_the_choices,
        the_first_version_of_the_language_is_read,
        the_lowering_runs_as_rules,
        the_library_relates_events_and_calls,
        planted_misuses_are_found_and_right_uses_are_not needs Jdk,
        unmet_duties_are_found_at_the_line_to_blame needs Jdk,
        findings_name_their_tests_and_the_users_frames needs Jdk,
    ]
}

const LATE_WRITE: &str = "tests/cases/temporal/late-write.jsonl";

fn check(specification: &str, trace: &str, flags: &[&str]) -> Run {
    let scratch = Scratch::with(&[("spec.tl", specification), ("run.jsonl", trace)]);
    scratch.rolecall([&["trace", "check", "spec.tl", "run.jsonl"], flags].concat())
}

/// A call that returns at once, for each `thread class#method object`.
fn calls(calls: &[&str]) -> String {
    let line = |call: &&str| {
        let [thread, method, object] = call.split(' ').collect::<Vec<_>>()[..] else { panic!("{call}") };
        format!("{{\"event\":\"invoke\",\"thread\":\"{thread}\",\"method\":\"{method}()\",\"object\":\"@{object}\"}}\n")
    };
    calls.iter().map(line).collect()
}

fn json(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

fn a_violation_shows_its_events_threads_and_lines() {
    let run = rolecall(["trace", "check", "close", LATE_WRITE, "--format", "csv"]).exits(1);
    rolecall(["trace", "check", LATE_WRITE, "close"]).exits(2).complains("the specification comes before it");
    assert_eq!(
        run.stdout.lines().collect::<Vec<_>>(),
        [
            "property,verdict,finding,objects,alike,event,thread,name,kind,member,caller,file,line,test,place",
            "close,violated,1,s=java.io.FileWriter@1,0,6,main,closed,return,java.io.Writer#close(),app.Log#rotate(),app/Log.java,20,,Log#add(int) at app/Log.java:12",
            "close,violated,1,s=java.io.FileWriter@1,0,7,worker,write,call,java.io.Writer#write(int),app.Log#add(int),app/Log.java,12,,Log#add(int) at app/Log.java:12",
        ]
    );
}

fn pending_is_a_warning_and_no_match_an_error() {
    let (specification, trace) = (
        "property p(f: a.File) { assert always (f.open() implies eventually f.close()); }",
        calls(&["main a.File#open 1"]),
    );
    check(specification, &trace, &[]).exits(0).prints("p: pending").complains("is pending for 1 instance");
    check(specification, &calls(&["main a.File#open 1", "main a.File#close 1"]), &[]).exits(0).prints("p: holds");
    check("property p(f) { never f.opne(); }", &trace, &[])
        .exits(2)
        .complains("nothing was checked")
        .complains("did you mean `open`");
    check(&format!("{specification} property q(f) {{ never f.seek(); }}"), &trace, &[])
        .exits(0)
        .prints("q: no-match")
        .complains("matches `q`");
    rolecall(["trace", "check", "colse", LATE_WRITE]).exits(2).complains("the built-in specifications are");
}

fn findings_at_one_place_are_folded() {
    let trace = calls(&["main a.File#seek 1", "main a.File#seek 2", "main a.File#seek 3"]);
    check("property p(f) { never f.seek(); }", &trace, &[])
        .exits(1)
        .prints("f = File@1")
        .prints("and 2 more at this place");
    let all = json(&check("property p(f) { never f.seek(); }", &trace, &["--all", "--format", "json"]));
    assert_eq!(all["properties"][0]["findings"][2]["objects"]["f"], "a.File@3");
}

fn findings_in_ignored_code_do_not_count() {
    let trace = fs::read_to_string(project(LATE_WRITE)).unwrap();
    let ignoring = |prefixes| Run::of(command().args(["trace", "check", "close", "-", "--ignore", prefixes]), &trace);
    ignoring("java,app.Lo").exits(1).prints("violated (1 of 2 instances;");
    ignoring("java,app").exits(0).prints("holds (2 instances, 1 ignored;");
}

fn a_parameter_can_be_a_thread() {
    let specification = "property p(l, t) { matches (l.lock() in t l.unlock() in t)*; }";
    let trace = calls(&["one a.Lock#lock 1", "one a.Lock#unlock 1", "one a.Lock#lock 2", "two a.Lock#unlock 2"]);
    check(specification, &trace, &[]).exits(1).prints("l = Lock@2, t = two").prints("1 of 3 instances, and 1 pending");
}

fn an_ambiguous_class_lists_the_choices() {
    let trace = calls(&["main a.File#seek 1", "main b.File#seek 2"]);
    check("property p(f: File) { never f.seek(); }", &trace, &[]).exits(2).complains("`a.File`, `b.File`");
}

fn the_first_version_of_the_language_is_read() {
    let run = rolecall(["trace", "check", "tests/cases/formats/v1/specification.tl", LATE_WRITE, "--format", "json"])
        .exits(1);
    let report = json(&run);
    let violated: Vec<&Value> =
        report["properties"].as_array().unwrap().iter().map(|property| &property["violated"]).collect();
    assert_eq!(violated, [1, 1, 0, 1]);
}

fn answers(goal: &str, trace: &str, rules: &str) -> String {
    let scratch = Scratch::with(&[("run.jsonl", trace), ("meaning.dl", rules), ("src/A.java", "class A {}")]);
    let run = scratch
        .rolecall(["query", goal, "src", "--trace", "run.jsonl", "--rules", "meaning.dl", "--format", "csv"])
        .exits(0);
    run.stdout.lines().skip(1).collect::<Vec<_>>().join(" ")
}

fn the_lowering_runs_as_rules() {
    let trace = fs::read_to_string(project(LATE_WRITE)).unwrap();
    let lowered = |specification| rolecall(["trace", "check", specification, "--datalog"]).exits(0).stdout;
    assert_eq!(answers("close_violated(bad), close_holds(good)", &trace, &lowered("close")), "1,2");
    let goal = "formula_violated(_, t), forbidden_violated(a), expression_holds(a), protocol_violated(a)";
    assert_eq!(answers(goal, &trace, &lowered("tests/cases/formats/v1/specification.tl")), "worker,1");
}

fn the_library_relates_events_and_calls() {
    // Calls 1..7 and, inside it, 2..3 on one thread; 4..5 and 6..8 on another.
    let call = |thread: &str, object| {
        format!("{{\"event\":\"call\",\"thread\":\"{thread}\",\"method\":\"a.B#m()\",\"object\":\"@{object}\"}}\n")
    };
    let end = |thread: &str| format!("{{\"event\":\"return\",\"thread\":\"{thread}\"}}\n");
    let trace =
        [call("a", 1), call("a", 2), end("a"), call("b", 2), end("b"), call("b", 3), end("a"), end("b")].concat();
    for (goal, expected) in [
        ("next(7, e)", "8"),
        ("before(e, 3)", "1 2"),
        ("during(e, 1)", "2 3"),
        ("directly_called_by(callee, caller)", "2,1"),
        ("same_thread(4, e)", "4 5 6 8"),
        ("same_object(2, e), !same_thread(2, e)", "4 5"),
        ("call_before(a, b)", "2,4 2,6 4,6"),
        ("call_meets(a, b)", "2,4 4,6"),
        ("call_overlaps(a, b)", "1,6"),
        ("call_during(a, b)", "2,1 4,1"),
        ("CallEnd(c, e), interval_before(c, e, 6, 8)", "2,3 4,5"),
        ("CallEnd(c, e), interval_meets(c, e, 5, 8)", "4,5"),
        ("CallEnd(c, e), interval_overlaps(c, e, 6, 8)", "1,7"),
        ("CallEnd(c, e), interval_starts(c, e, 4, 8)", "4,5"),
        ("CallEnd(c, e), interval_during(c, e, 2, 8)", "4,5"),
        ("CallEnd(c, e), interval_finishes(c, e, 2, 8)", "6,8"),
        ("CallEnd(c, e), interval_equals(c, e, 2, 3)", "2,3"),
    ] {
        assert_eq!(answers(goal, &trace, "unused(1)."), expected, "{goal}");
    }
}

/// Compiles `sources`, and records a run of them as `run.trace`.
pub fn record(scratch: &Scratch, sources: &[std::path::PathBuf], flags: &[&str], program: &[&str]) {
    let bin = Tool::Jdk.path().join("bin");
    if !scratch.path("classes").exists() {
        Run::of(Command::new(bin.join("javac")).arg("-d").arg(scratch.path("classes")).args(sources), "").exits(0);
    }
    let mut record = command();
    record.current_dir(scratch.path("")).args(["trace", "record", "--out", "run.trace"]).args(flags);
    Run::of(record.arg("--").arg(bin.join("java")).args(["-cp", "classes"]).args(program), "").exits(0);
}

fn planted_misuses_are_found_and_right_uses_are_not() {
    let (scratch, source) = (Scratch::with(&[]), project("tests/cases/temporal/Uses.java"));
    let text = fs::read_to_string(&source).unwrap();
    let with_jdk = ["--include", "Uses", "--include", "java.io", "--include", "java.util"];
    for flags in [&[][..], &with_jdk] {
        record(&scratch, std::slice::from_ref(&source), flags, &["Uses", "wrong"]);
        for name in ["close", "collection-iterator", "map-iterator", "has-next"] {
            let report = json(&scratch.rolecall(["trace", "check", name, "run.trace", "--format", "json"]).exits(1));
            let findings = report["properties"][0]["findings"].as_array().unwrap().iter();
            let last = findings.map(|finding| finding["events"].as_array().unwrap().last().unwrap());
            let found: Vec<u64> = last.map(|event| event["line"].as_u64().unwrap()).collect();
            let planted = (1..).zip(text.lines()).filter(|(_, line)| line.ends_with(&format!("// {name}")));
            assert_eq!(found, planted.map(|(number, _)| number).collect::<Vec<u64>>(), "{name} {flags:?}\n{report:#}");
        }
    }
}

fn unmet_duties_are_found_at_the_line_to_blame() {
    let (scratch, source) = (Scratch::with(&[]), project("tests/cases/temporal/Duties.java"));
    let text = fs::read_to_string(&source).unwrap();
    for flags in [&[][..], &["--include", "Duties", "--include", "java.io", "--include", "java.util"]] {
        record(&scratch, std::slice::from_ref(&source), flags, &["-Xverify:all", "Duties"]);
        let report = json(&scratch.rolecall(["trace", "check", "all", "run.trace", "--format", "json"]).exits(1));
        for property in report["properties"].as_array().unwrap() {
            let name = property["name"].as_str().unwrap().replace('_', "-");
            let findings = property["findings"].as_array().unwrap().iter();
            let mut found: Vec<u64> = findings.map(|finding| finding["frames"][0]["line"].as_u64().unwrap()).collect();
            found.sort_unstable();
            let planted = (1..).zip(text.lines()).filter(|(_, line)| line.ends_with(&format!("// {name}")));
            assert_eq!(found, planted.map(|(number, _)| number).collect::<Vec<u64>>(), "{flags:?}\n{property:#}");
        }
    }
    scratch.rolecall(["trace", "check", "executor-leak", "run.trace"]).exits(1).prints("1 kept by static fields");
    scratch.rolecall(["trace", "check", "executor-leak", "run.trace", "--strict"]).exits(1).prints("Duties.java:14");
    scratch.rolecall(["trace", "check", "lock-leak", "--show"]).exits(2).complains("has no text");
}

/// Compiles the suite as Maven would, and gives a way to record a class of it.
pub fn suite(scratch: &Scratch) -> impl Fn(&str, &[&str]) {
    let (bin, suite) = (Tool::Jdk.path().join("bin"), project("tests/cases/temporal/suite"));
    let sources = ["main/shop/Ledger.java", "test/shop/LedgerChecks.java", "test/org/junit/Test.java"];
    let mut javac = Command::new(bin.join("javac"));
    Run::of(javac.arg("-d").arg(scratch.path("target/test-classes")).args(sources.map(|it| suite.join(it))), "")
        .exits(0);
    fs::create_dir_all(scratch.path("target/classes/shop")).unwrap();
    fs::rename(scratch.path("target/test-classes/shop/Ledger.class"), scratch.path("target/classes/shop/Ledger.class"))
        .unwrap();
    let class_path = std::env::join_paths(["target/classes", "target/test-classes"]).unwrap().into_string().unwrap();
    move |out, program| {
        let start = ["trace", "record", "--out", out, "--exclude", "org.junit", "--", "java", "-cp", &class_path];
        scratch.rolecall([&start, program].concat()).exits(0);
    }
}

fn findings_name_their_tests_and_the_users_frames() {
    let scratch = Scratch::with(&[(
        "made.tl",
        "property p(l: Ledger) { assert always (l.new(..) returns _ implies eventually l.close()); }",
    )]);
    suite(&scratch)("run.rct", &["org.junit.Test$Runner", "shop.LedgerChecks"]);
    scratch.rolecall(["trace", "export", "run.rct", "--out", "run.csv"]).exits(0);
    for trace in ["run.rct", "run.csv"] {
        let check = |name, flags: &[&str]| scratch.rolecall([&["trace", "check", name, trace], flags].concat());
        let in_main =
            json(&check("resource-leak", &["--no-tests", "--format", "json"]).exits(1))["properties"][0].take();
        let [finding] = &in_main["findings"].as_array().unwrap()[..] else { panic!("{in_main:#}") };
        let mut tests: Vec<&str> =
            finding["tests"].as_array().unwrap().iter().map(|test| test.as_str().unwrap()).collect();
        tests.sort_unstable();
        assert_eq!(tests, ["shop.LedgerChecks#adds()", "shop.LedgerChecks#refusesAfterClose()"]);
        let files: Vec<&Value> = finding["frames"].as_array().unwrap().iter().map(|frame| &frame["file"]).collect();
        assert_eq!(files, ["shop/Ledger.java", "shop/LedgerChecks.java"]);
        assert_eq!((&finding["alike"], &in_main["in_test_code"]), (&1.into(), &1.into()));

        check("resource-leak", &[]).exits(1).prints("test:  LedgerChecks#forgetsToClose()");
        check("close", &[]).exits(0).prints("1 provoked by tests");
        check("close", &["--strict"]).exits(1).prints("LedgerChecks#refusesAfterClose()");
        let made = json(&check("made.tl", &["--format", "json"]).exits(0));
        assert_eq!(made["properties"][0]["findings"][0]["events"][0]["caller"], "shop.LedgerChecks#forgetsToClose()");
    }
}
