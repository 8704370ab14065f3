//! The command line. It owns the exit codes.

mod behavior;
mod chart;
mod check;
mod confirm;
mod console;
mod discover;
mod doctor;
mod export;
mod init;
mod mine;
mod options;
mod patterns;
mod query;
mod refactor;
mod repl;
mod report;
mod roles;
mod rules;
mod run;
mod trace;
mod trace_check;
mod verify;
mod why;
mod whynot;

use std::process::ExitCode;

use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand, value_parser};
use console::Console;

use crate::diagnostic::{Diagnostic, Result};
use crate::render::Format;

/// Generated Java nests deeply, and so does the code that walks it.
const STACK_BYTES: usize = 64 << 20;

/// How a command that could do its job ended. One that could not returns a diagnostic, which is exit 2.
pub enum Outcome {
    Holds,
    DoesNotHold,
    /// The status of a program that we ran for the user.
    PassedOn(u8),
}

/// Says which class plays which design-pattern role in Java code, and why
#[derive(Parser)]
#[command(name = "rolecall", version, max_term_width = 100)]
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
    Whynot(whynot::Args),
    Export(export::Args),
    Doctor(doctor::Args),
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
}

/// Gives `--format` to each command that has none of its own with more values.
fn with_format(command: clap::Command) -> clap::Command {
    let command = command.mut_subcommands(with_format);
    if command.get_arguments().any(|argument| argument.get_long() == Some("format")) {
        return command;
    }
    let format = Arg::new("format").long("format").value_name("FORMAT").value_parser(value_parser!(Format));
    command.arg(format.help("How to print results [default: table]").help_heading(None))
}

fn format_in(matches: &ArgMatches) -> Option<Format> {
    let inner = matches.subcommand().and_then(|(_, inner)| format_in(inner));
    inner.or_else(|| matches.try_get_one("format").ok().flatten().copied())
}

fn run(command: Command, console: &Console) -> Result<Outcome> {
    let threads = console.global.jobs.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build_global();
    pool.map_err(|error| Diagnostic::error("threads", format!("cannot start threads: {error}")))?;
    rayon::scope(|_| match command {
        Command::Repl(args) => repl::run(args, console),
        Command::Patterns(args) => patterns::run(args, console),
        Command::Roles(args) => roles::run(args, console),
        Command::Query(args) => query::run(args, console),
        Command::Why(args) => why::run(args, console),
        Command::Whynot(args) => whynot::run(args, console),
        Command::Export(args) => export::run(args, console),
        Command::Doctor(args) => doctor::run(args, console),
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
    })
}

pub fn main() -> ExitCode {
    let matches = with_format(CommandLine::command()).get_matches();
    let line = CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let console = Console::new(line.global, format_in(&matches).unwrap_or_default());
    let result = run(line.command, &console);
    console.end_progress();
    match result.and_then(|outcome| console.finish().map(|()| outcome)) {
        Ok(Outcome::Holds) => ExitCode::SUCCESS,
        Ok(Outcome::DoesNotHold) => ExitCode::from(1),
        Ok(Outcome::PassedOn(status)) => ExitCode::from(status),
        Err(error) => {
            console.report(&error);
            ExitCode::from(2)
        }
    }
}
