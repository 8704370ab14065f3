//! What a child process costs.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Cost {
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub peak_mib: f64,
    /// The lines that it printed, sorted.
    pub output: Vec<String>,
}

#[expect(clippy::zombie_processes, reason = "wait4 reaps it")]
pub fn measure(command: &mut Command) -> Cost {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut output = String::new();
    child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        assert!(libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) > 0);
        usage
    };
    assert_eq!(status, 0, "{command:?} failed");
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let mut output: Vec<String> = output.lines().map(str::to_owned).collect();
    output.sort();
    Cost {
        cpu_seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        wall_seconds: start.elapsed().as_secs_f64(),
        peak_mib: usage.ru_maxrss as f64 / if cfg!(target_os = "macos") { 1024.0 * 1024.0 } else { 1024.0 },
        output,
    }
}
