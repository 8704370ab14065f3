//! `rolecall trace`.

mod check;
mod read;
mod record;
mod traced;

pub use traced::{Traced, prefix};

use std::path::Path;

use super::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::trace::Reader;

/// Record a run of a Java program, look at it, and check it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall trace record --out run.rct -- java -cp classes shop.Main\n  \
                        rolecall trace check close run.rct")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Record(record::RecordArgs),
    Options(record::OptionsArgs),
    Check(check::Args),
    Info(read::InfoArgs),
    Show(read::ShowArgs),
    Export(read::ExportArgs),
    #[command(hide = true)]
    Serve(record::ServeArgs),
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    match args.command {
        Command::Record(args) => record::record(args, console),
        Command::Options(args) => record::options(args, console),
        Command::Check(args) => check::run(args, console),
        Command::Info(args) => read::info(args, console),
        Command::Show(args) => read::show(args, console),
        Command::Export(args) => read::export(args, console),
        Command::Serve(args) => record::serve(args, console),
    }
}

/// For a file that could not be read as the `wanted` kind: a better error, if it is a trace.
pub fn unless_swapped(error: Diagnostic, path: &Path, wanted: &str) -> Diagnostic {
    if !path.is_file() || !Reader::open(path).is_ok_and(|mut reader| matches!(reader.next_event(), Ok(Some(_)))) {
        return error;
    }
    Diagnostic::error("usage", format!("{} is a trace; the {wanted} comes before it", path.display()))
}
