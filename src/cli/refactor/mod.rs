//! `rolecall refactor`.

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
    Generate(generate::Args),
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    match args.command {
        Command::Generate(args) => generate::run(args, console),
    }
}
