//! `rolecall doctor`.

use super::options::Sources;
use super::{Console, Outcome, Session};
use crate::diagnostic::Result;
use crate::render;

/// Say what was read, skipped or not resolved, and how to mend it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall doctor . --classpath 'lib/*'")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
}

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    let service = args.sources.load(session, console)?;
    console.print(&render::doctor::survey(service.survey(), service.provenance(), console.format(), console.style()));
    Ok(Outcome::Holds)
}
