//! The table of `patterns`: its overview, its families, its width and its filters.

use crate::support::{Run, Scratch, command};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        instances_with_one_supertype_are_one_entry,
        a_long_list_is_cut_to_a_line_for_each_design,
        no_line_is_wider_than_the_terminal,
        test_code_is_counted_and_listed_on_request,
        packages_and_modules_choose_instances,
    ]
}

const RULES: &str = ".pattern kind(anchor class, base*, operation*)
kind(class, base, method) :- Inherit(class, base), Declares(class, method), !Constructor(method).";

fn run(scratch: &Scratch, columns: &str, flags: &[&str]) -> Run {
    scratch.write("mine/kind.dl", RULES);
    let mut command = command();
    command.current_dir(scratch.path("")).env("COLUMNS", columns).args(["patterns", "app", "--rules", "mine"]);
    Run::of(command.args(flags), "")
}

fn kinds(base: &str, names: &[&str]) -> String {
    let class = |name| format!("\nclass {name} extends {base} {{ void work() {{}} }}");
    format!("class {base} {{}}{}", names.iter().map(class).collect::<String>())
}

fn instances_with_one_supertype_are_one_entry() {
    let files = [("app/Cache.java", kinds("Cache", &["Lru", "Fifo"])), ("app/Log.java", kinds("Log", &["FileLog"]))];
    let scratch = Scratch::with(&files.each_ref().map(|(path, text)| (*path, text.as_str())));
    let expected = "3 instances.

kind (3 instances)

  Cache: a family of 2, confidence 0.50
    class      Fifo   Cache.java:3
               Lru    Cache.java:2
    base       Cache  Cache.java:1
    operation  Fifo#work(), Lru#work()

  FileLog: confidence 0.50
    class      FileLog  Log.java:2
    base       Log      Log.java:1
    operation  work()   Log.java:2
";
    assert_eq!(run(&scratch, "100", &[]).exits(0).stdout, expected);
    let summary = run(&scratch, "100", &["--summary", "--format", "csv"]).exits(0);
    assert_eq!(summary.stdout, "pattern,instances,in_tests,main\nkind,3,0,\"Cache (2), FileLog\"\n");
    assert!(!run(&scratch, "100", &["--summary"]).prints("Cache (2), FileLog").stdout.contains("confidence"));
    assert_eq!(run(&scratch, "100", &["--details"]).stdout.matches(": confidence").count(), 3);
}

fn a_long_list_is_cut_to_a_line_for_each_design() {
    let text: String = (0..8).map(|n| kinds(&format!("Base{n}"), &[&format!("Kind{n}")]) + "\n").collect();
    let scratch = Scratch::with(&[("app/All.java", &text)]);
    let brief = run(&scratch, "100", &[]).prints("3 more; `--pattern kind` shows").prints("0.50  Kind7  All.java:15");
    assert_eq!(brief.stdout.matches(": confidence").count(), 5);
    assert_eq!(run(&scratch, "100", &["--pattern", "kind"]).stdout.matches(": confidence").count(), 8);
}

fn no_line_is_wider_than_the_terminal() {
    let names: Vec<String> = (1..9).map(|n| format!("K{}", "Long".repeat(4 * n))).collect();
    let text = kinds(&"Base".repeat(30), &names.iter().map(String::as_str).collect::<Vec<_>>());
    let scratch = Scratch::with(&[(&format!("app/{}All.java", "deep/".repeat(20)), &text)]);
    for columns in [60, 80, 120] {
        for flags in [&[][..], &["--details"], &["--summary"]] {
            let text = run(&scratch, &columns.to_string(), flags).exits(0).stdout;
            assert!(text.lines().all(|line| line.chars().count() <= columns), "{columns}:\n{text}");
        }
    }
    run(&scratch, "80", &[]).prints("…  All.java:9");
    run(&scratch, "300", &[]).prints("deep/All.java:2");
}

fn test_code_is_counted_and_listed_on_request() {
    let scratch = Scratch::with(&[("app/src/test/java/Stub.java", &kinds("Stub", &["Fake"]))]);
    run(&scratch, "100", &[]).prints("Fake: confidence 0.50, test code");
    scratch.write("app/src/main/java/Job.java", kinds("Job", &["Real"]));
    assert!(!run(&scratch, "100", &[]).prints("1 instance. --tests adds 1 in test code.").stdout.contains("Fake"));
    let both = run(&scratch, "100", &["--tests"]).prints("Fake").stdout;
    assert!(both.find("Real") < both.find("Fake"), "{both}");
    run(&scratch, "100", &["--format", "json"]).prints("\"test_code\": true");
    assert!(!run(&scratch, "100", &["--format", "csv", "--no-tests"]).prints("Real").stdout.contains("Fake"));
}

fn packages_and_modules_choose_instances() {
    let scratch = Scratch::with(&[("app/settings.gradle", "include 'core', 'web'")]);
    for (module, package, name) in [("core", "a.b", "One"), ("core", "a.bc", "Two"), ("web", "a.b.c", "Three")] {
        scratch.write(&format!("app/{module}/build.gradle"), "");
        let text = format!("package {package}; {}", kinds("Base", &[name]));
        scratch.write(&format!("app/{module}/src/main/java/{name}.java"), text);
    }
    let found = |flags: &[&str]| {
        let text = run(&scratch, "100", &[flags, &["--format", "csv"]].concat()).exits(0).stdout;
        ["One", "Two", "Three"].map(|name| text.contains(name))
    };
    assert_eq!(found(&["--package", "a.b"]), [true, false, true]);
    assert_eq!(found(&["--module", "core"]), [true, true, false]);
    assert_eq!(found(&["--module", "core", "--package", "a.b"]), [true, false, false]);
    run(&scratch, "100", &["--package", "bc"]).exits(2).complains("did you mean `a.bc`?");
    run(&scratch, "100", &["--module", "wep"]).exits(2).complains("did you mean `web`?");
}
