//! Oversized input, under the limits of the flags and under a cap on memory, which only Linux enforces.

use std::fs::File;
use std::process::Command;

use crate::support::{Run, Scratch, command};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let trials = trials![
        a_file_over_its_limit_is_refused,
        memory_that_ends_is_an_error_and_no_signal,
        a_stage_that_runs_no_rule_obeys_the_limits,
        a_stage_that_waits_for_ever_obeys_the_time_limit,
        the_prompt_goes_on_after_a_limit
    ];
    trials.into_iter().map(|trial| trial.with_ignored_flag(!cfg!(target_os = "linux"))).collect()
}

/// Runs with 1 GB of address space and no JDK.
fn capped(folder: &Scratch, line: &str) -> Run {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "ulimit -v 1000000 && exec \"$0\" -j1 --no-cache \"$@\"", env!("CARGO_BIN_EXE_rolecall")]);
    Run::of(shell.args(line.split(' ')).env_clear().current_dir(folder.path("")), "")
}

/// It is sparse, and takes no room.
fn make_huge(folder: &Scratch, name: &str) {
    File::create(folder.path(name)).unwrap().set_len(8 << 30).unwrap();
}

fn a_file_over_its_limit_is_refused() {
    let folder = Scratch::with(&[("A.java", "class A {}"), ("events.xml", "<events/>")]);
    for (name, line) in [
        ("Huge.java", "doctor Huge.java"),
        ("Huge.class", "doctor Huge.class"),
        ("huge.jar", "doctor huge.jar"),
        ("huge.dl", "run huge.dl"),
        ("huge.chart", "verify huge.chart A.java"),
        ("huge.tl", "trace check huge.tl --show"),
        ("huge.step", "discover huge.step events.xml"),
        ("huge.arch", "discover client-server events.xml --documented huge.arch"),
        ("huge.toml", "check --config huge.toml"),
        ("huge.rct", "trace info huge.rct"),
        ("huge.xml", "discover client-server huge.xml"),
    ] {
        make_huge(&folder, name);
        let run = capped(&folder, line).exits(2).complains(name);
        assert!(!run.stderr.contains("out-of-memory"), "{line}: {}", run.stderr);
    }
}

fn memory_that_ends_is_an_error_and_no_signal() {
    let folder = Scratch::with(&[("A.java", "class A {}")]);
    capped(&folder, "export A.java --out facts").exits(0);
    make_huge(&folder, "facts/Class.csv");
    capped(&folder, "query Class(c) facts").exits(2).complains("error[out-of-memory]");
}

/// Far more than can be read in a few milliseconds, or held in 64 MiB.
fn large_program() -> Scratch {
    let folder = Scratch::with(&[("small/A.java", "class A {}")]);
    let body = "int f(int a) { return f(a + 1) * f(a - 1); } ".to_owned() + &"{ f(f(1) + f(2)); } ".repeat(5000);
    (0..40).for_each(|number| folder.write(&format!("large/C{number}.java"), format!("class C{number} {{ {body} }}")));
    folder
}

fn a_stage_that_runs_no_rule_obeys_the_limits() {
    let folder = large_program();
    folder.rolecall(["doctor", "large", "--timeout", "50ms"]).exits(2).complains("over the time limit of 50ms");
    folder.rolecall(["doctor", "large", "--max-memory", "64M"]).exits(2).complains("over the memory limit of 64 MiB");
    folder.rolecall(["doctor", "small", "--max-memory", "64M", "--timeout", "1h"]).exits(0);
}

/// Nobody ever writes to the pipe, so the command comes to no checkpoint.
fn a_stage_that_waits_for_ever_obeys_the_time_limit() {
    let folder = Scratch::with(&[("p.dl", ".decl r(x: number)\n.input r\n.output r")]);
    Run::of(Command::new("mkfifo").arg(folder.path("r.facts")), "").exits(0);
    folder.rolecall(["run", "p.dl", "--timeout", "50ms"]).exits(2).complains("over the time limit of 50ms");
}

fn the_prompt_goes_on_after_a_limit() {
    let folder = large_program();
    for (limit, complaint) in [("--timeout 50ms", "error[timeout]"), ("--max-memory 64M", "error[memory]")] {
        let script = format!(":doctor large {limit}\n:query 'Class(c)' {}\n", limit.replace("50ms", "1h"));
        Run::of(command().current_dir(folder.path("")).arg("small"), &script).exits(2).complains(complaint).prints("A");
    }
}
