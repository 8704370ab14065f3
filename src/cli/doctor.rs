//! `rolecall doctor`.

use super::options::Sources;
use super::{Console, Outcome};
use crate::diagnostic::Result;
use crate::java::Survey;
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
    let exported = workspace.survey.modules.is_empty().then(|| Survey::of_export(workspace.facts()));
    let survey = exported.as_ref().unwrap_or(&workspace.survey);
    console.print(&render::doctor::survey(survey, &workspace.provenance, console.format(), console.style()));
    Ok(Outcome::Holds)
}
