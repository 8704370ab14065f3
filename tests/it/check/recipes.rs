//! The recipes of `docs/build-tools.md`, each run by its own tool.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::{LAYERS, LEAKY_CORE, SOUND_CORE, app};
use crate::support::{Run, Scratch, Tool, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        maven_runs_the_gate needs Maven & ExecPlugin & Jdk,
        gradle_runs_the_gate needs Gradle & Jdk,
        pre_commit_runs_the_gate needs PreCommit & Git,
    ]
}

/// The first block in this language.
fn recipe(language: &str) -> String {
    let page = fs::read_to_string(project("docs/build-tools.md")).unwrap();
    page.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.into()
}

fn run(scratch: &Scratch, tool: Tool, args: &str) -> Run {
    let own = Path::new(env!("CARGO_BIN_EXE_rolecall")).parent().unwrap().to_owned();
    let path = env::join_paths([own].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let mut command = Command::new(tool.path());
    command.current_dir(scratch.path("")).args(args.split(' ')).env("PATH", path);
    Run::of(command.env("ROLECALL_CACHE", scratch.path(".cache")).env("PRE_COMMIT_HOME", scratch.path(".hooks")), "")
}

fn passes_and_fails(scratch: &Scratch, tool: Tool, args: &str) {
    run(scratch, tool, args).exits(0);
    scratch.write("src/Core.java", LEAKY_CORE);
    run(scratch, tool, args).exits(1).prints("the layer core may not use web");
}

fn maven_runs_the_gate() {
    let scratch = app(LAYERS, SOUND_CORE);
    let head = "<modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>a</artifactId><version>1</version>";
    let build = format!("<build><plugins>{}</plugins></build>", recipe("xml"));
    scratch.write("pom.xml", format!("<project>{head}<packaging>pom</packaging>{build}</project>"));
    passes_and_fails(&scratch, Tool::Maven, "--offline --batch-mode verify");
    let report = scratch.read("target/rolecall.xml");
    assert!(report.contains("<failure"), "{report}");
}

fn gradle_runs_the_gate() {
    let scratch = app(LAYERS, SOUND_CORE);
    scratch.write("settings.gradle", "rootProject.name = 'app'");
    scratch.write("build.gradle", format!("plugins {{ id 'base' }}\n{}", recipe("groovy")));
    passes_and_fails(&scratch, Tool::Gradle, "--offline --no-daemon check");
}

fn pre_commit_runs_the_gate() {
    let scratch = app(LAYERS, SOUND_CORE);
    scratch.write(".pre-commit-config.yaml", recipe("yaml"));
    run(&scratch, Tool::Git, "init").exits(0);
    run(&scratch, Tool::Git, "add .").exits(0);
    passes_and_fails(&scratch, Tool::PreCommit, "run --all-files");
}
