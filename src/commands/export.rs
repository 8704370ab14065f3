//! `rolecall export`.

use std::path::PathBuf;

use super::options::Sources;
use super::{Console, Outcome, Session};
use crate::diagnostic::Result;
use crate::render::count;

/// Write each fact table as a CSV file, in a folder that loads again as a PATH
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall export src --out facts")]
pub struct Args {
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    sources: Sources,
}

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    let tables = args.sources.load(session, console)?.export(&args.out, console)?;
    console.note(&format!("wrote {} to {}", count(tables, "table"), args.out.display()));
    Ok(Outcome::Holds)
}
