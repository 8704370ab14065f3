//! `rolecall doctor`.

use super::options::Sources;
use super::{Console, Outcome};
use crate::diagnostic::Result;
use crate::render;

/// Say what was read, skipped or not resolved, and how to mend it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall doctor . --classpath 'lib/*'")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let workspace = args.sources.load(console)?;
    console.print(&render::doctor::survey(&workspace.survey, &workspace.provenance, console.format(), console.style()));
    Ok(Outcome::Holds)
}
