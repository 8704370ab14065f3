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

use clap::{Parser, Subcommand};
use console::Console;

/// How a command that could do its job ended. One that could not returns a diagnostic, which is exit 2.
pub enum Outcome {
    Holds,
    DoesNotHold,
    /// The status of a program that we ran for the user.
    PassedOn(u8),
}

#[derive(Parser)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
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

pub fn main() -> ExitCode {
    let console = Console;
    let result = match CommandLine::parse().command {
        Command::Repl(args) => repl::run(args, &console),
        Command::Patterns(args) => patterns::run(args, &console),
        Command::Roles(args) => roles::run(args, &console),
        Command::Query(args) => query::run(args, &console),
        Command::Why(args) => why::run(args, &console),
        Command::Whynot(args) => whynot::run(args, &console),
        Command::Export(args) => export::run(args, &console),
        Command::Doctor(args) => doctor::run(args, &console),
        Command::Run(args) => run::run(args, &console),
        Command::Rules(args) => rules::run(args, &console),
        Command::Verify(args) => verify::run(args, &console),
        Command::Chart(args) => chart::run(args, &console),
        Command::Init(args) => init::run(args, &console),
        Command::Check(args) => check::run(args, &console),
        Command::Report(args) => report::run(args, &console),
        Command::Trace(args) => trace::run(args, &console),
        Command::Confirm(args) => confirm::run(args, &console),
        Command::Behavior(args) => behavior::run(args, &console),
        Command::Discover(args) => discover::run(args, &console),
        Command::Mine(args) => mine::run(args, &console),
        Command::Refactor(args) => refactor::run(args, &console),
    };
    match result {
        Ok(Outcome::Holds) => ExitCode::SUCCESS,
        Ok(Outcome::DoesNotHold) => ExitCode::from(1),
        Ok(Outcome::PassedOn(status)) => ExitCode::from(status),
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}
