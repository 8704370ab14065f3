//! Recording real JVMs.

mod agents;
mod build_tools;
mod cache;
#[cfg(unix)]
mod endings;
mod formats;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use libtest_mimic::Trial;

use crate::support::{self, Run, Scratch, Tool, project};

pub fn trials() -> Vec<Trial> {
    let own = trials![
        events_on_the_default_jdk needs Jdk,
        events_on_jdk_25 needs Jdk & Jdk25,
        jdk_classes_on_the_default_jdk needs Jdk,
        jdk_classes_on_jdk_25 needs Jdk & Jdk25,
        a_halted_program_leaves_a_cut_trace_that_was_read_live needs Jdk,
        a_method_that_cannot_grow_runs_as_it_is needs Jdk,
        each_jvm_of_a_script_or_with_the_options_adds_a_run needs Jdk,
        mistakes_are_named_and_cost_no_trace needs Jdk,
        classes_with_no_file_report_each_call_once needs Jdk,
        characters_are_recorded_only_where_strings_are needs Jdk,
        short_lived_objects_do_not_pile_up needs Jdk,
    ];
    let parts = [
        own,
        agents::trials(),
        build_tools::trials(),
        cache::trials(),
        #[cfg(unix)]
        endings::trials(),
        formats::trials(),
    ];
    parts.into_iter().flatten().collect()
}

fn compile(sources: &[PathBuf], classes: &Path) {
    let mut javac = Command::new(Tool::Jdk.path().join("bin/javac"));
    Run::of(javac.args(["-J-XX:TieredStopAtLevel=1", "--release", "17", "-d"]).arg(classes).args(sources), "").exits(0);
}

static TOUR: LazyLock<PathBuf> = LazyLock::new(|| {
    let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tour");
    compile(&["Tour", "Link"].map(|name| project(&format!("tests/cases/recorder/app/{name}.java"))), &classes);
    classes
});

fn java(jdk: Tool, arguments: &str) -> Vec<OsString> {
    let start = [jdk.path().join("bin/java").into(), "-Xverify:all".into(), "-cp".into(), TOUR.clone().into()];
    start.into_iter().chain(arguments.split(' ').map(Into::into)).collect()
}

fn recorder(scratch: &Scratch, options: &str, command: &[OsString]) -> Command {
    let mut recorder = support::command();
    recorder.current_dir(scratch.path("")).args(["trace", "record", "--out", "run.rct"]);
    recorder.args(options.split_whitespace()).arg("--").args(command);
    recorder
}

/// The trace's log with no event numbers, object ids or indentation, which depend on the JDK.
fn log(scratch: &Scratch) -> String {
    let shown = scratch.rolecall(["trace", "show", "run.rct"]).exits(0).stdout;
    let noise = regex::Regex::new(r"(?m)^ *\d+  |@\d+").unwrap();
    let lines = noise.replace_all(&shown, "");
    lines.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[track_caller]
fn assert_logged(log: &str, lines: &[&str]) {
    let expected: String = lines.iter().map(|line| format!("main {line}\n")).collect();
    let log: String = log.split_inclusive('\n').filter(|line| !line.contains("collected ")).collect();
    let near = log.find(lines[0]).map_or("", |at| &log[at..log.floor_char_boundary(at + 900)]);
    assert!(log.contains(&expected), "expected\n{expected}found\n{near}");
}

fn count(scratch: &Scratch, column: &str) -> u64 {
    let info = scratch.rolecall(["trace", "info", "run.rct", "--format", "json"]).exits(0).stdout;
    serde_json::from_str::<serde_json::Value>(&info).unwrap()[0][column].as_u64().unwrap()
}

fn characters_are_recorded_only_where_strings_are() {
    let login = r#"import java.io.*;
        public class Login {
            static char last;
            static byte check(char letter, byte unit, int tries) { last = letter; return unit; }
            public static void main(String[] words) throws IOException {
                String secret = words[0];
                check(secret.charAt(0), secret.getBytes()[0], 7);
                new OutputStream() { public void write(int unit) {} }.write(new StringReader(secret).read());
                Character.isLetter(secret.codePointAt(0));
            }
        }"#;
    let scratch = Scratch::with(&[("Login.java", login)]);
    compile(&[scratch.path("Login.java")], &scratch.path("classes"));
    let command = ["java", "-Xverify:all", "-cp", "classes", "Login", "z"].map(OsString::from);
    let recorded = |options| {
        Run::of(&mut recorder(&scratch, options, &command), "").exits(0);
        log(&scratch)
    };
    let plain = recorded("");
    assert!(!plain.contains("122") && plain.contains("Login.check(1, 1, 7)") && plain.contains(".write(1)"), "{plain}");
    let asked = recorded("--strings Login#check");
    assert_logged(&asked, &["Login.check(122, 122, 7) (Login.java:7)", "Login.last = 1 (Login.java:4)", "return 122"]);
}

fn events_on_the_default_jdk() {
    events(Tool::Jdk);
}

fn events_on_jdk_25() {
    events(Tool::Jdk25);
}

fn events(jdk: Tool) {
    let scratch = Scratch::with(&[]);
    let parts = "app.Tour values exceptions constructors lambdas loaders threads overflow garbage echo exit";
    let command = java(jdk, parts);
    let plain = Run::of(Command::new(&command[0]).args(&command[1..]), "typed\n").exits(3).prints("typed");
    let traced = Run::of(&mut recorder(&scratch, "--strings app.Tour#mix", &command), "typed\n");
    assert_eq!((traced.status, traced.stdout, traced.stderr), (plain.status, plain.stdout, plain.stderr));

    let log = log(&scratch);
    assert_logged(
        &log,
        &[
            "Tour.total = 7 (Tour.java:32)",
            "Tour.label = String (Tour.java:33)",
            r#"Tour.mix(-1, Tour, 1099511627776, true, "text", 0.5, 65, null, Tour) (Tour.java:34)"#,
            "return 1099511627776.0",
        ],
    );
    let thrown = "throw NumberFormatException";
    assert_logged(
        &log,
        &["Tour.fail(0) (Tour.java:41)", "Integer.parseInt(String) (Tour.java:39)", thrown, thrown, thrown],
    );
    assert_logged(
        &log,
        &[
            "Tour$Base.<init>(0) (Tour.java:74)",
            "Tour$Derived.prepare() (Tour.java:64)",
            "Tour$Derived.ready = 1 (Tour.java:79)",
        ],
    );
    assert_logged(
        &log,
        &["throw IllegalArgumentException", "throw IllegalArgumentException", "new Tour$Names() (Tour.java:107)"],
    );
    assert_logged(&log, &["new Tour$Size(1) (Tour.java:97)"]);
    assert_logged(&log, &["Tour$$Lambda$IntSupplier.getAsInt() (Tour.java:118)", "Tour.next() (Tour.java:117)"]);
    assert_logged(&log, &["Tour$Plugin.run() (Tour.java:162)", "PrintStream.println(String) (Tour.java:155)"]);
    // The collector may report between any two events.
    let ending: Vec<&str> = log
        .lines()
        .filter(|line| !line.contains("collected "))
        .skip_while(|line| !line.contains("System.exit(3)"))
        .collect();
    assert!(
        ending.starts_with(&["main System.exit(3) (Tour.java:202)", "hook Tour.next()"]),
        "the hook is not traced: {ending:?}"
    );

    // The lock orders the writes of the four threads, and so must the trace.
    let bumps = log.lines().filter(|line| line.ends_with("(Tour.java:127)"));
    let written: Vec<u32> = bumps.map(|line| line.split(' ').nth(3).unwrap().parse().unwrap()).collect();
    assert_eq!(written, (1..=8000).collect::<Vec<_>>());
    assert_eq!(count(&scratch, "threads"), 6);
    assert!(log.matches("collected Tour$Base\n").count() >= 5000);
    // After the overflows only `main`, `Method.invoke`, `Tour.exit` and `System.exit` are left open.
    assert_eq!(count(&scratch, "calls"), count(&scratch, "returns") + count(&scratch, "throws") + 4);

    // An object keeps one id from its outermost constructor on, even when a library's constructor lets it out.
    let shown = scratch.rolecall(["trace", "show", "run.rct", "--limit", "200"]).stdout;
    let names = regex::Regex::new(r"Tour\$Names@\d+").unwrap();
    let ids: Vec<_> = names.find_iter(&shown).map(|found| found.as_str()).collect();
    assert_eq!(ids, [ids[0]; 3]);
}

fn jdk_classes_on_the_default_jdk() {
    jdk_classes(Tool::Jdk);
}

fn jdk_classes_on_jdk_25() {
    jdk_classes(Tool::Jdk25);
}

/// `Link` makes the JVM verify each class of the packages. The compiler stands for a large library.
fn jdk_classes(jdk: Tool) {
    let scratch = Scratch::with(&[]);
    let options = "--include java.io,java.util,app.Tour,com.sun.tools.javac.comp";
    let linked = Run::of(
        &mut recorder(&scratch, options, &java(jdk, "app.Link java.io java.util com.sun.tools.javac.comp")),
        "",
    );
    assert!(linked.exits(0).stdout.trim().parse::<u32>().unwrap() > 1500);

    Run::of(&mut recorder(&scratch, options, &java(jdk, "app.Tour streams constructors threads overflow")), "")
        .exits(0);
    let log = log(&scratch);
    assert_logged(&log, &["Tour$1.write(1) (Tour.java:191)"]);
    assert!(log.contains("Tour$1.out = ByteArrayOutputStream (FilterOutputStream.java:"));
    assert!(log.contains("ByteArrayOutputStream.count = 1 (ByteArrayOutputStream.java:"));
    assert!(log.contains("Tour$Names.map = HashMap (HashSet.java:"));
}

fn a_halted_program_leaves_a_cut_trace_that_was_read_live() {
    let scratch = Scratch::with(&[]);
    let mut command = recorder(&scratch, "", &java(Tool::Jdk, "app.Tour halt"));
    let mut running = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !scratch.path("run.rct").exists() {
        assert!(running.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    scratch.rolecall(["trace", "show", "run.rct", "--follow", "--limit", "8"]).exits(0).prints(".read()");
    running.stdin.take().unwrap().write_all(b"\n").unwrap();
    let ended = running.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(9));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("is cut short"));
    scratch.rolecall(["trace", "show", "run.rct"]).exits(0).prints("Tour@6.halt()").complains("is cut short");
}

fn a_method_that_cannot_grow_runs_as_it_is() {
    let calls = "n += Math.abs(n - 1);".repeat(4000);
    let source = format!(
        "class Big {{ static int n; static void big() {{ {calls} small(); }} static void small() {{}}
         public static void main(String[] none) {{ big(); System.out.println(\"ran\"); }} }}"
    );
    let scratch = Scratch::with(&[("Big.java", &source)]);
    compile(&[scratch.path("Big.java")], &scratch.path(""));
    let command = [Tool::Jdk.path().join("bin/java").into(), "Big".into()];
    let warning = "Big#big() runs untraced: its code would be too long";
    Run::of(&mut recorder(&scratch, "", &command), "").exits(0).prints("ran").complains(warning);
    scratch.rolecall(["trace", "show", "run.rct"]).prints("Big.small()").complains(warning);
}

fn each_jvm_of_a_script_or_with_the_options_adds_a_run() {
    let scratch = Scratch::with(&[]);
    let options = scratch.rolecall(["trace", "options", "--out", "the runs", "--include", "app"]).exits(0).stdout;
    scratch.write("record.args", options);
    for part in ["values", "lambdas"] {
        let command = java(Tool::Jdk, &format!("@record.args app.Tour {part}"));
        Run::of(Command::new(&command[0]).args(&command[1..]).current_dir(scratch.path("")), "").exits(0);
    }
    let has_both = |run: Run| run.exits(0).prints("main      Tour@6.values()").prints("main#2      Tour@16.lambdas()");
    has_both(scratch.rolecall(["trace", "show", "the runs"]));
    formats::assert_round_trips(&scratch, "the runs");
    if cfg!(unix) {
        let mut script = ["sh", "-c", r#""$@" values && "$@" lambdas"#, "sh"].map(OsString::from).to_vec();
        script.extend(java(Tool::Jdk, "app.Tour"));
        Run::of(&mut recorder(&scratch, "", &script), "").exits(0);
        has_both(scratch.rolecall(["trace", "show", "run.rct"]));
    }
}

fn mistakes_are_named_and_cost_no_trace() {
    let scratch = Scratch::with(&[]);
    let run = |options: &str, command: &[OsString]| Run::of(&mut recorder(&scratch, options, command), "");
    run("--include ap", &java(Tool::Jdk, "app.Tour")).exits(0).complains("`--include ap` matched no class");
    scratch.write("run.rct", "earlier");
    run("", &java(Tool::Jdk, "app.Tuor")).exits(1).complains("still holds the earlier trace");
    run("", &java(Tool::Jdk, "--no-such-option")).exits(1).complains("the JVM did not start");
    run("--include a*b", &["java".into()]).exits(2).complains("expected the start of a class's name");
    run("--strings a[", &["java".into()]).exits(2).complains("--strings");
    run("", &["no-such-program".into()]).exits(2).complains("cannot run no-such-program");
    run("", &[env!("CARGO_BIN_EXE_rolecall").into(), "--version".into()]).exits(2).complains("nothing was recorded");
    assert_eq!(scratch.read("run.rct"), "earlier");
    run("", &java(Tool::Jdk, "app.Tour values")).exits(0);
    assert!(count(&scratch, "calls") > 0);
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

fn classes_with_no_file_report_each_call_once() {
    let source = "class Solo { public static void main(String[] none) { new Part(); Other.run(); } }
        class Base {} class Part extends Base {} class Other { static void run() {} }";
    let scratch = Scratch::with(&[("Solo.java", source)]);
    let command = [Tool::Jdk.path().join("bin/java").into(), "-XX:TieredStopAtLevel=1".into(), "Solo.java".into()];
    Run::of(&mut recorder(&scratch, "", &command), "").exits(0);
    let built = ["new Part() (Solo.java:1)", "Base.<init>() (Solo.java:2)", "return", "return"];
    assert_logged(&log(&scratch), &[&built[..], &["Other.run() (Solo.java:1)", "return", "return"]].concat());
}

fn short_lived_objects_do_not_pile_up() {
    let source = "class Litter { static java.util.List<Object> kept = new java.util.ArrayList<>();
        public static void main(String[] keeps) {
            for (int i = 0; i < 600_000; i++) { Object it = new Litter(); if (keeps.length > 0) kept.add(it); }
        } }";
    let scratch = Scratch::with(&[("Litter.java", source)]);
    compile(&[scratch.path("Litter.java")], &scratch.path(""));
    let run = |arguments: &[&str]| {
        let command = [Tool::Jdk.path().join("bin/java").into()].into_iter().chain(arguments.iter().map(Into::into));
        Run::of(&mut recorder(&scratch, "", &command.collect::<Vec<_>>()), "")
    };
    for heap in ["-Xmx24m", "-Xmx1g"] {
        assert_eq!(run(&[heap, "Litter"]).exits(0).stderr, "");
        assert!(count(&scratch, "most_alive") < 200_000);
    }
    // Whether the program or the recorder is the first to find the heap full is up to the collector.
    let full = run(&["-Xmx24m", "Litter", "keeps"]);
    assert!(full.status == Some(0) || full.stderr.contains("OutOfMemoryError"), "{full:?}");
    if full.stderr.contains("is cut short") {
        scratch.rolecall(["trace", "info", "run.rct"]).exits(0).complains("the heap is full");
    }
}
