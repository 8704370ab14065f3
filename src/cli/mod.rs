//! The command line. It owns the exit codes.

mod behavior;
mod chart;
mod check;
mod confirm;
mod console;
mod discover;
mod doctor;
mod export;
mod grammar;
mod init;
mod last_resort;
mod manual;
mod mine;
mod options;
mod patterns;
mod query;
mod refactor;
mod repl;
mod report;
mod resolve;
mod roles;
mod rules;
mod run;
mod trace;
mod trace_check;
mod verify;
mod why;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use console::Console;

use crate::diagnostic::{Diagnostic, Result};

/// Generated Java nests deeply, and so does the code that walks it.
const STACK_BYTES: usize = 64 << 20;

/// How a command that could do its job ended. One that could not returns a diagnostic, which is exit 2.
pub enum Outcome {
    Holds,
    DoesNotHold,
    /// The status of a program that we ran for the user.
    PassedOn(u8),
}

const EXAMPLES: &str = "\
Examples:
  rolecall patterns src    list the pattern instances
  rolecall src             load the sources and open the prompt

Exit status: 0 done, and what was checked holds; 1 it does not hold; 2 the job could not be done.";

/// Says which class plays which design-pattern role in Java code, and why
#[derive(Parser)]
#[command(name = "rolecall", bin_name = "rolecall", version, max_term_width = 100, after_help = EXAMPLES)]
#[command(override_usage = "rolecall PATH...\n       rolecall COMMAND [OPTIONS]", subcommand_value_name = "COMMAND")]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: options::Global,
}

#[derive(Subcommand)]
enum Command {
    Repl(repl::Args),
    Patterns(patterns::Args),
    Roles(roles::Args),
    Query(query::Args),
    Why(why::Args),
    Whynot(why::NotArgs),
    Export(export::Args),
    Doctor(doctor::Args),
    Resolve(resolve::Args),
    Run(run::Args),
    Rules(rules::Args),
    Verify(verify::Args),
    Chart(chart::Args),
    Init(init::Args),
    Check(check::Args),
    Report(report::Args),
    Trace(trace::Args),
    Confirm(confirm::Args),
    Behavior(behavior::Args),
    Discover(discover::Args),
    Mine(mine::Args),
    Refactor(refactor::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

fn start_threads(console: &Console) -> Result<()> {
    let threads = console.global.jobs.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build_global();
    pool.map_err(|error| Diagnostic::error("threads", format!("cannot start threads: {error}")))
}

fn run(command: Command, console: &Console) -> Result<Outcome> {
    // The prompt watches each statement by itself.
    let is_prompt = matches!(command, Command::Repl(_));
    let work = || match command {
        Command::Repl(args) => repl::run(args, console),
        Command::Patterns(args) => patterns::run(args, console),
        Command::Roles(args) => roles::run(args, console),
        Command::Query(args) => query::run(args, console),
        Command::Why(args) => why::run(args, console),
        Command::Whynot(args) => why::run_not(args, console),
        Command::Export(args) => export::run(args, console),
        Command::Doctor(args) => doctor::run(args, console),
        Command::Resolve(args) => resolve::run(args, console),
        Command::Run(args) => run::run(args, console),
        Command::Rules(args) => rules::run(args, console),
        Command::Verify(args) => verify::run(args, console),
        Command::Chart(args) => chart::run(args, console),
        Command::Init(args) => init::run(args, console),
        Command::Check(args) => check::run(args, console),
        Command::Report(args) => report::run(args, console),
        Command::Trace(args) => trace::run(args, console),
        Command::Confirm(args) => confirm::run(args, console),
        Command::Behavior(args) => behavior::run(args, console),
        Command::Discover(args) => discover::run(args, console),
        Command::Mine(args) => mine::run(args, console),
        Command::Refactor(args) => refactor::run(args, console),
        Command::Completions(args) => manual::completions(args, console),
        Command::Man(args) => manual::man(args, console),
    };
    let result =
        last_resort::catching_bugs(|| if is_prompt { work() } else { last_resort::within_limits(console, work) });
    console.end_progress();
    result.and_then(|outcome| console.finish().map(|()| outcome))
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    last_resort::exit_when_memory_ends();
    let words = std::env::args_os().collect();
    let (line, format) = grammar::parse_with_default_command(words).unwrap_or_else(|error| error.exit());
    let console = Console::new(line.global, format);
    // On a thread of the pool, for the size of its stack.
    match start_threads(&console).and_then(|()| rayon::scope(|_| run(line.command, &console))) {
        Ok(Outcome::Holds) => ExitCode::SUCCESS,
        Ok(Outcome::DoesNotHold) => ExitCode::from(1),
        Ok(Outcome::PassedOn(status)) => ExitCode::from(status),
        Err(error) => {
            console.report(&error);
            ExitCode::from(2)
        }
    }
}
