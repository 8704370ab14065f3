//! The flow library and the call graph. The fixtures say what is expected in comments, which `seen.dl` explains.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Run, Scratch, Tool, project, rolecall, trial};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let mut trials = trials![
        class_files_give_the_calls_and_flows_of_their_source needs Jdk,
        a_path_of_calls_is_its_shortest_chain needs Jdk,
        a_flow_has_a_line_for_each_step needs Jdk,
        rows_in_a_file_of_the_users_describe_a_library needs Jdk,
        a_faulty_row_is_refused_at_its_place,
        an_export_without_the_newer_facts_has_a_call_graph needs Jdk,
    ];
    for fixture in fs::read_dir(project("tests/cases/flow")).unwrap().map(|entry| entry.unwrap().path()) {
        if fixture.extension().is_some_and(|extension| extension == "java") {
            let name = format!("flow::{}", fixture.file_stem().unwrap().display());
            trials.push(trial(&name, &[Tool::Jdk], move || meets_comments(&fixture, &fixture, |_| true)));
        }
    }
    trials
}

#[track_caller]
fn meets_comments(fixture: &Path, program: &Path, is_checked: impl Fn(&str) -> bool) {
    let goal = ["query", "seen(kind, line, text)", "--rules", "tests/cases/flow/seen.dl", "--format", "json"];
    let run = rolecall(goal.into_iter().chain(program.to_str())).exits(0);
    let rows: Vec<serde_json::Value> = serde_json::from_str(&run.stdout).unwrap();
    let (comment, source) = (regex::Regex::new(r"// ([a-z]+): (.*)").unwrap(), fs::read_to_string(fixture).unwrap());
    let comments = source.lines().zip(1..).filter_map(|(text, line)| Some((line, comment.captures(text)?)));
    let (mut checked, mut faults) = (0, Vec::new());
    for (line, found) in comments.filter(|(_, found)| is_checked(&found[1])) {
        let expected: BTreeSet<&str> = found[2].split(' ').filter(|word| *word != "none").collect();
        let here = rows.iter().filter(|row| row["kind"] == found[1] && row["line"] == line);
        let seen: BTreeSet<&str> = here.map(|row| row["text"].as_str().unwrap()).collect();
        faults.extend((seen != expected).then(|| format!("line {line}: {} but saw {seen:?}", &found[0])));
        checked += 1;
    }
    assert!(checked > 0 && faults.is_empty(), "{}\n{}", fixture.display(), faults.join("\n"));
}

fn class_files_give_the_calls_and_flows_of_their_source() {
    for name in ["Objects", "Containers"] {
        let (fixture, classes) = (project(&format!("tests/cases/flow/{name}.java")), Scratch::with(&[]));
        let mut javac = Command::new(Tool::Jdk.path().join("bin/javac"));
        Run::of(javac.arg(&fixture).arg("-d").arg(classes.path("")), "").exits(0);
        // A class file has no lines for declarations.
        meets_comments(&fixture, &classes.path(""), |kind| kind == "calls" || kind == "gets");
    }
}

const APP: &str = "class App {
    static Object kept;
    public static void main(String[] args) {
        detour();
        Job job = new Slow();
        job.run();
        keep(new Object());
    }
    static void detour() { further(); }
    static void further() { new Slow().run(); }
    static void keep(Object value) {
        kept = value;
    }
    static void work() {
        sink(kept);
    }
    static void sink(Object value) {}
}
interface Job { void run(); }
class Slow implements Job { public void run() { App.work(); } }
";

fn why(goal: &str) -> String {
    Scratch::with(&[("App.java", APP)]).rolecall(["why", goal, "."]).exits(0).stdout
}

fn a_path_of_calls_is_its_shortest_chain() {
    let chain = "├─ App#main(String[]) may call Slow#run() (dispatch)  [MayCall]  App.java:6\n\
                 └─ Slow#run() may call App#work() (direct)  [MayCall]  App.java:20\n";
    assert_eq!(why(r#"MayCall+("App#main", "App#work")"#).split_once('\n').unwrap().1, chain);
    let entry = "├─ App#main(String[]) is a `main` method  [EntryPoint]  App.java:3\n";
    assert_eq!(why(r#"Reachable("App#work")"#).split_once('\n').unwrap().1, format!("{entry}{chain}"));
}

fn a_flow_has_a_line_for_each_step() {
    let proof = why(
        r#"CallSite("App#main", "Object#<init>", _, _, new), ParameterValue(end, "App#sink", 0), FlowsTo(new, end)"#,
    );
    let steps = proof.lines().filter(|line| line.contains("[flow_step]"));
    let places: Vec<&str> = steps.filter_map(|line| line.rsplit(' ').next()).collect();
    assert_eq!(places, ["App.java:7", "App.java:12", "App.java:15", "App.java:15"], "{proof}");
}

fn rows_in_a_file_of_the_users_describe_a_library() {
    let shelf =
        "package lib; public class Shelf { public void put(Object item) {} public Object take() { return null; } }";
    let app = "interface Job { void run(); }
        class A implements Job { public void run() {} }
        class B implements Job { public void run() {} }
        class App { public static void main(String[] args) {
            lib.Shelf one = new lib.Shelf(), other = new lib.Shelf();
            one.put(new A()); other.put(new B()); ((Job) one.take()).run();
        } @Hook void hooked() {} }";
    let rows = r#"library.flow("lib.Shelf", "put", "0", "this.element").
        library.flow("lib.Shelf", "take", "this.element", "result")."#;
    let scratch = Scratch::with(&[("Shelf.java", shelf), ("src/App.java", app), ("rows/shelf.dl", rows)]);
    scratch.write("rows/library.dl", r#"library.entry_annotation("Hook")."#);
    let mut javac = Command::new(Tool::Jdk.path().join("bin/javac"));
    Run::of(javac.arg(scratch.path("Shelf.java")).arg("-d").arg(scratch.path("lib")), "").exits(0);
    let reached = |rules: &[&str]| {
        let goal = r#"Reachable(m), Method(m), !Constructor(m)"#;
        scratch
            .rolecall([&["query", goal, "src", "--classpath", "lib", "--format", "csv"], rules].concat())
            .exits(0)
            .stdout
    };
    assert_eq!(reached(&[]), "m\nA#run()\nApp#main(java.lang.String[])\nB#run()\n");
    assert_eq!(reached(&["--rules", "rows"]), "m\nA#run()\nApp#hooked()\nApp#main(java.lang.String[])\n");
}

fn a_faulty_row_is_refused_at_its_place() {
    for (row, cause) in [
        (r#"library.flows("a.B", "put", "0", "this")."#, "did you mean `library.flow`"),
        (r#"library.flow("a.B", "put", "0")."#, "library.flow(class, methods, from, to)"),
        (r#"library.flow("a.B", "put(", "0", "this")."#, "`put(` is no regular expression"),
        (r#"library.flow("a.B", "put", "0", "self.element")."#, "`self` is no operand"),
        (r#"library.flow("a.B", "put", 0, "this")."#, "in quotes"),
    ] {
        let scratch = Scratch::with(&[("App.java", APP), ("rows.dl", row)]);
        let run = scratch.rolecall(["query", "Class(c)", ".", "--rules", "rows.dl"]);
        run.exits(2).complains(cause).complains("rows.dl:1");
    }
}

fn an_export_without_the_newer_facts_has_a_call_graph() {
    let scratch = Scratch::with(&[("src/App.java", APP)]);
    scratch.rolecall(["export", "src", "--out", "facts"]).exits(0);
    for table in ["LiteralValue", "ImplicitCall", "LibraryReturnType"] {
        fs::remove_file(scratch.path(&format!("facts/{table}.csv"))).unwrap();
    }
    let run = scratch.rolecall(["query", r#"MayCall+("App#main", "App#sink")"#, "facts"]).exits(0).prints("true");
    assert_eq!(run.stderr.matches("the answer may lack rows").count(), 1, "{}", run.stderr);
    scratch.rolecall(["query", "LiteralValue(value, text)", "facts"]).exits(2).complains("export the sources again");
}
