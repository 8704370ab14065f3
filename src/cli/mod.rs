//! The command line. It owns the exit codes.

mod help;
mod last_resort;
mod lsp;
mod manual;
mod repl;
mod run;
mod serve;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::error::ContextKind;
use clap::{Parser, Subcommand};

use crate::commands::grammar::{grammar, parse};
use crate::commands::{self, Console, Outcome, Session, options};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::STACK_BYTES;
use crate::render::Format;

const EXAMPLES: &str = "\
Examples:
  rolecall patterns src    list the pattern instances
  rolecall serve .         look at them in a browser
  rolecall src             load the sources and open the prompt

Exit status: 0 done, and what was checked holds; 1 it does not hold; 2 the job could not be done.";

/// Says which class plays which design-pattern role in Java code, and why
#[derive(Parser)]
#[command(name = "rolecall", bin_name = "rolecall", version, max_term_width = 100, after_help = EXAMPLES)]
#[command(override_usage = "rolecall PATH...\n       rolecall COMMAND [OPTIONS]", subcommand_value_name = "COMMAND")]
#[command(help_template = help::template())]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: options::Global,
}

#[derive(Subcommand)]
enum Command {
    Repl(repl::Args),
    Serve(serve::Args),
    Lsp(lsp::Args),
    #[command(flatten)]
    Shared(commands::Command),
    Run(run::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

fn start_threads(console: &Console) -> Result<()> {
    let threads = console.global.jobs.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build_global();
    pool.map_err(|error| Diagnostic::error("threads", format!("cannot start threads: {error}")))
}

fn run(command: Command, console: &Console) -> Result<Outcome> {
    commands::finishing(console, || match command {
        // These watch each request by itself.
        Command::Lsp(args) => lsp::run(args, console),
        Command::Serve(args) => serve::run(args, console),
        Command::Repl(args) => repl::run(args, console),
        Command::Shared(command) => {
            last_resort::within_limits(console, || command.run(&mut Session::default(), console))
        }
        Command::Run(args) => last_resort::within_limits(console, || run::run(args, console)),
        Command::Completions(args) => manual::completions(args, console),
        Command::Man(args) => manual::man(args, console),
    })
}

/// `rolecall PATH...` is `rolecall repl PATH...`. A word that is no path stays a mistyped command.
fn parse_with_default_command(mut words: Vec<OsString>) -> Result<(CommandLine, Format), clap::Error> {
    parse(&words, Format::Table).or_else(|error| {
        let is_command = |word: &OsString| grammar::<CommandLine>().find_subcommand(word).is_some();
        if !error.use_stderr() || words.len() < 2 || words[1..].iter().any(is_command) {
            return Err(error);
        }
        let may_be_mistyped = error.get(ContextKind::SuggestedSubcommand).is_some() && !Path::new(&words[1]).exists();
        words.insert(1, "repl".into());
        if may_be_mistyped { Err(error) } else { parse(&words, Format::Table) }
    })
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    last_resort::exit_when_memory_ends();
    let words = std::env::args_os().collect();
    let (line, format) = parse_with_default_command(words).unwrap_or_else(|error| error.exit());
    let console = Console::new(line.global, format);
    // On a thread of the pool, for the size of its stack.
    match start_threads(&console).and_then(|()| rayon::scope(|_| run(line.command, &console))) {
        Ok(Outcome::Holds) => ExitCode::SUCCESS,
        Ok(Outcome::DoesNotHold) => ExitCode::from(1),
        Ok(Outcome::Inconclusive) => ExitCode::from(2),
        Ok(Outcome::PassedOn(status)) => ExitCode::from(status),
        Err(error) => {
            console.report(&error);
            ExitCode::from(2)
        }
    }
}
