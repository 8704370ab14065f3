//! The engine beside Ascent and hand-planned datafrog. Each reads the same files in a process of its own, and their
//! tuples are compared.

#[cfg(unix)]
mod compare;
mod inputs;
mod peers;
#[cfg(unix)]
mod process;
mod workloads;

use std::path::PathBuf;

use clap::Parser;

// The peers get the allocator that the engine has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Options {
    /// Only these workloads
    names: Vec<String>,
    /// Take a workload's input from the folder of its name in this one, if it is there
    #[arg(long)]
    inputs: Option<PathBuf>,
    /// The Java for the two workloads over real facts [default: java.desktop in the src.zip of JAVA_HOME]
    #[arg(long)]
    java: Option<PathBuf>,
    /// Measure this binary, and not the one that was built with the benchmark
    #[arg(long, default_value = env!("CARGO_BIN_EXE_rolecall"))]
    rolecall: PathBuf,
    /// Also try every order of the atoms in each rule
    #[arg(long)]
    orders: bool,
    /// Also compare the wall time of two threads with that of one
    #[arg(long)]
    threads: bool,
    /// Runs of each contender, in turns; the fastest counts
    #[arg(long, default_value_t = 3)]
    runs: usize,
    /// Be the child process that does this job for one workload in the current folder
    #[arg(long, hide = true)]
    child: Option<String>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let options = Options::parse();
    let chosen =
        workloads::ALL.iter().filter(|it| options.names.is_empty() || options.names.iter().any(|name| name == it.name));
    let chosen: Vec<_> = chosen.collect();
    assert!(chosen.len() >= options.names.len(), "the workloads are {:?}", workloads::ALL.each_ref().map(|it| it.name));
    match options.child.as_deref() {
        Some("inputs") => (chosen[0].inputs)(options.java.as_deref()),
        Some(job) => {
            let solve = if job.starts_with("ascent") { chosen[0].ascent } else { chosen[0].datafrog };
            solve(peers::Report { with_digest: job.ends_with("digest") });
        }
        #[cfg(unix)]
        None => compare::all(&chosen, &options),
        #[cfg(not(unix))]
        None => eprintln!("CPU time and peak memory are measured on Unix only"),
    }
}
