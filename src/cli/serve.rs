//! `rolecall serve`.

use std::path::PathBuf;

use crate::commands::options::Sources;
use crate::commands::{Console, Outcome};
use crate::diagnostic::Result;
use crate::workbench::{self, Options};

/// Open the workbench: explore, ask and draw Codecharts in a browser
///
/// The first line of the output is its address. It serves until Ctrl-C.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall serve .", mut_arg("paths", |paths| paths.required(true)))]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// The port on 127.0.0.1; 0 picks a free one [default: 7653 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not start a browser
    #[arg(long)]
    no_open: bool,
    /// A recorded run to show; it may still be recorded, or be recorded later
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Offer this mapping for the trace's architecture, besides the built-in ones
    #[arg(long = "mapping", value_name = "MAPPING", requires = "trace")]
    mappings: Vec<String>,
}

pub fn run(Args { sources, port, no_open, trace, mappings }: Args, console: &Console) -> Result<Outcome> {
    let options = Options { setup: sources.setup(console), trace, mappings, port, opens_browser: !no_open };
    workbench::serve(options, |address| console.print(address), |warning| console.report(&warning))?;
    Ok(Outcome::Holds)
}
