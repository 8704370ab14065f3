//! Recordings that a signal or a full disk ends.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use libtest_mimic::Trial;

use super::{compile, java, recorder};
use crate::support::{Run, Scratch, Tool};

pub fn trials() -> Vec<Trial> {
    trials![signals_reach_the_program_and_its_hook_is_recorded needs Jdk, a_disk_that_fills_fails_the_recording needs Jdk]
}

const SERVICE: &str = r#"class Service {
    static class Late { static void close() { System.out.println("closed"); } }
    public static void main(String[] none) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Late.close()));
        System.out.println("ready");
        Thread.sleep(120_000);
    }
}"#;

fn in_script(script: &str, command: &[OsString]) -> Vec<OsString> {
    [&["sh", "-c", script, "sh"].map(OsString::from), command].concat()
}

fn signals_reach_the_program_and_its_hook_is_recorded() {
    let scratch = Scratch::with(&[("Service.java", SERVICE)]);
    compile(&[scratch.path("Service.java")], &scratch.path(""));
    let direct = [Tool::Jdk.path().join("bin/java").into(), "Service".into()];
    let wrapped = in_script(r#""$@"; true"#, &direct);
    for (command, signal, to_group) in [
        (&direct[..], libc::SIGTERM, false),
        (&direct, libc::SIGINT, false),
        (&direct, libc::SIGTERM, true),
        (&wrapped, libc::SIGHUP, false),
    ] {
        let mut recorder = recorder(&scratch, "", command);
        // SAFETY: `signal` may be called between `fork` and `exec`. The tests may run with this one ignored.
        unsafe {
            recorder.pre_exec(move || {
                libc::signal(signal, libc::SIG_DFL);
                Ok(())
            })
        };
        let mut running = recorder.process_group(0).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut output, mut said) = (BufReader::new(running.stdout.take().unwrap()), String::new());
        output.read_line(&mut said).unwrap();
        let id = running.id().cast_signed();
        // SAFETY: it touches no memory, and the process and its group are this test's.
        unsafe { libc::kill(if to_group { -id } else { id }, signal) };
        assert_eq!(running.wait().unwrap().code(), Some(128 + signal));
        assert_eq!(scratch.rolecall(["trace", "show", "run.rct"]).exits(0).prints("Late.close()").stderr, "");
        output.read_to_string(&mut said).unwrap();
        assert_eq!(said, "ready\nclosed\n");
    }
}

/// A limit on the size of files stands for the disk: first for the only JVM, then for a second one.
fn a_disk_that_fills_fails_the_recording() {
    let scratch = Scratch::with(&[("run.rct", "earlier")]);
    for script in [r#"ulimit -f 80; "$@""#, r#""$@"; ulimit -f 80; "$@""#] {
        let command = in_script(script, &java(Tool::Jdk, "app.Tour threads"));
        let run = Run::of(&mut recorder(&scratch, "", &command), "").exits(2);
        run.complains("cannot write the trace").complains("still holds the earlier trace");
        assert_eq!(scratch.read("run.rct"), "earlier");
    }
}
