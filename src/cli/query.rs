//! `rolecall query`.

use super::options::Sources;
use super::{Console, Outcome};
use crate::diagnostic::{Result, Source};
use crate::render::table::Grid;

/// Answer one query
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall query 'Inherit+(c, \"Component\"), !Abstract(c)' src")]
pub struct Args {
    /// Conditions joined by commas; the answer has a column for each variable
    goal: String,
    #[command(flatten)]
    sources: Sources,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut workspace = args.sources.load(console)?;
    let goal = workspace.goal(&Source::new("goal", args.goal), console)?;
    let answers = workspace.query(&goal, console)?;
    console.write(|out| Grid::of(&answers, usize::MAX).write(out, console.format(), console.style()));
    Ok(Outcome::Holds)
}
