//! Oversized input under a cap on memory, which only Linux enforces.

use std::fs::File;
use std::process::Command;

use crate::support::{Run, Scratch};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let trials = trials![a_file_over_its_limit_is_refused, memory_that_ends_is_an_error_and_no_signal];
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
