//! Recording beside Mockito and JaCoCo.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use libtest_mimic::Trial;

use super::{log, recorder};
use crate::support::{Run, Scratch, Tool, project};

pub fn trials() -> Vec<Trial> {
    trials![each_call_on_a_mock_is_one_event needs Jdk & Maven, jacoco_and_the_recorder_do_not_see_each_other needs Jdk & Maven]
}

static JARS: LazyLock<PathBuf> = LazyLock::new(|| {
    let jars = Path::new(env!("CARGO_TARGET_TMPDIR")).join("agents");
    let mut maven = Command::new(Tool::Maven.path());
    maven.args(["-q", "dependency:copy-dependencies", "-Dmdep.stripVersion", "-f"]);
    maven.arg(project("tests/cases/recorder/agents/pom.xml")).arg(format!("-DoutputDirectory={}", jars.display()));
    Run::of(&mut maven, "").exits(0);
    jars
});

/// Compiles the program for `release`, and gives the command that runs it with `options`.
fn program(scratch: &Scratch, name: &str, release: &str, options: &[String]) -> Vec<OsString> {
    let class_path = std::env::join_paths([scratch.path(""), JARS.join("*")]).unwrap();
    let mut javac = Command::new(Tool::Jdk.path().join("bin/javac"));
    javac.args(["--release", release, "-cp"]).arg(&class_path).arg("-d").arg(scratch.path(""));
    Run::of(javac.arg(project(&format!("tests/cases/recorder/agents/{name}.java"))), "").exits(0);
    let start = [Tool::Jdk.path().join("bin/java").into(), "-XX:TieredStopAtLevel=1".into(), "-cp".into(), class_path];
    start.into_iter().chain(options.iter().map(Into::into)).chain([name.into()]).collect()
}

fn each_call_on_a_mock_is_one_event() {
    let scratch = Scratch::with(&[]);
    let command = program(&scratch, "Mocked", "17", &[]);
    Run::of(&mut recorder(&scratch, "--strings Mocked$Till#label", &command), "").exits(0);
    let log = log(&scratch);
    let events = log.lines().skip_while(|line| !line.contains("Mocked.use(")).skip(1);
    let events = events.filter(|line| !line.contains("collected ")).map(|line| line.trim_start_matches("main "));
    let subclass = regex::Regex::new(r"Mocked\$|\$MockitoMock\$\w+").unwrap();
    let events: Vec<_> = events.map(|line| subclass.replace_all(line, "")).collect();
    let expected = [
        "Till.add(1, 0.5) (Mocked.java:33)",
        "return 7",
        "Till.add(2, 0.5) (Mocked.java:34)",
        "Till.total = 2 (Mocked.java:12)",
        "return 2",
        "Till.add(3, 0.5) (Mocked.java:35)",
        "Till.total = 3 (Mocked.java:12)",
        "return 3",
        r#"Till.label("asked") (Mocked.java:36)"#,
        r#"return "told""#,
        "Till.isOpen() (Mocked.java:37)",
        "return true",
        "Bank.pay(4) (Mocked.java:38)",
        "return",
        "Bank.fee() (Mocked.java:39)",
        "return 0.0",
        "Till.add(-1, 0.5) (Mocked.java:40)",
        "throw IllegalStateException",
    ];
    assert_eq!(events[..expected.len()], expected);
}

fn jacoco_and_the_recorder_do_not_see_each_other() {
    let agent = |options| format!("-javaagent:{}={options}", JARS.join("org.jacoco.agent-runtime.jar").display());
    // JaCoCo adds other code to classes from before Java 11.
    for release in ["8", "17"] {
        let scratch = Scratch::with(&[]);
        let calls = |options: &[String]| {
            Run::of(&mut recorder(&scratch, "", &program(&scratch, "Covered", release, options)), "").exits(0);
            scratch.rolecall(["trace", "info", "run.rct", "--methods"]).exits(0).prints("Long#valueOf").stdout
        };
        assert_eq!(calls(&[agent("classdumpdir=seen")]), calls(&[]));
        // Its report finds a class by the bytes that it saw.
        let seen = std::fs::read_dir(scratch.path("seen")).unwrap().flatten().map(|entry| std::fs::read(entry.path()));
        let class = std::fs::read(scratch.path("Covered.class")).unwrap();
        assert!(seen.flatten().any(|bytes| bytes == class));
    }
}
