//! `rolecall run`.

use std::path::PathBuf;

use super::{Console, Outcome};
use crate::datalog::souffle::{Options, Program};
use crate::diagnostic::Result;
use crate::progress::Progress;
use crate::{files, render};

/// Run a plain Datalog program, with Soufflé's files and flags
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall run paths.dl -F facts -D out")]
pub struct Args {
    #[arg(value_name = "PROGRAM.dl")]
    program: PathBuf,
    /// Where `.input` relations are read from [default: .]
    #[arg(short = 'F', long, value_name = "DIR")]
    fact_dir: Option<PathBuf>,
    /// Where `.output` relations are written; - is stdout [default: .]
    #[arg(short = 'D', long, value_name = "DIR", allow_hyphen_values = true)]
    output_dir: Option<PathBuf>,
    /// A further folder to look for included files in
    #[arg(short = 'I', long, value_name = "DIR")]
    include_dir: Vec<PathBuf>,
    /// Macros for the preprocessor, such as "SIZE=3 DEBUG"
    #[arg(short = 'M', long = "macro", value_name = "MACROS", value_delimiter = ' ')]
    macros: Vec<String>,
    /// The bits of a number, an unsigned number and a float
    #[arg(long, value_name = "BITS", default_value = "32", value_parser = ["32", "64"])]
    word_size: String,
    /// Show no warnings
    #[arg(short = 'w', long)]
    no_warn: bool,
    /// Show the time, rows and plan of each rule on stderr
    #[arg(long)]
    profile: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let Args { fact_dir: facts, output_dir: output, include_dir: include_folders, macros, .. } = args;
    let options = Options { facts, output, include_folders, macros, is_wide: args.word_size == "64" };
    let mut program = Program::new(files::read_source(&args.program)?, &options)?;
    program.engine.set_limits(console.global.limits());
    if args.profile {
        program.engine.start_profile();
    }
    console.stage("evaluating", 0);
    let outcome = program.evaluate();
    console.end_progress();
    if !args.no_warn {
        program.engine.take_warnings().into_iter().for_each(|warning| console.warn(warning));
    }
    if let Some(profile) = program.engine.take_profile() {
        console.note(&render::profile::profile(&profile, console.format()));
    }
    outcome?;
    program.write(|write| console.write(write))?;
    // The process ends here, and freeing millions of sets one by one would only hold that up.
    std::mem::forget(program);
    Ok(Outcome::Holds)
}
