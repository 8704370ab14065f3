//! `rolecall roles`.

use super::options::Sources;
use super::patterns::{Search, sum_up};
use super::{Console, Outcome};
use crate::diagnostic::Result;
use crate::facts::names::Sort;
use crate::patterns::Instance;
use crate::render::{self, Format, count, short_name};

/// List every role that one class plays
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall roles Bundle src")]
pub struct Args {
    /// Its simple name, if that is unambiguous, or its full name
    class: String,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    search: Search,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut workspace = args.sources.load(console)?;
    let class = workspace.names().resolve(&args.class, Sort::Class)?.as_str();
    let plays_in = |instance: &Instance| instance.cast().any(|(_, player)| player.class() == class);
    let (instances, hidden) = args.search.run(&mut workspace, console, plays_in)?;
    if !instances.is_empty() || console.format() != Format::Table {
        console.print(&render::patterns::roles(class, &instances, console.format(), console.style()));
    }
    sum_up(&format!("{} plays in {}", short_name(class), count(instances.len(), "instance")), hidden, console);
    Ok(Outcome::Holds)
}
