//! `rolecall refactor`.

mod campaign;
mod check;
mod generate;

use super::{Console, Outcome};
use crate::diagnostic::Result;

/// Check that a refactoring keeps behaviour, or test a refactoring engine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall refactor check HEAD~1 HEAD")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Check(check::Args),
    Generate(generate::Args),
    Campaign(campaign::Args),
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    match args.command {
        Command::Check(args) => check::run(args, console),
        Command::Generate(args) => generate::run(args, console),
        Command::Campaign(args) => campaign::run(args, console),
    }
}
