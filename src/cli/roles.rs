//! `rolecall roles`.

use super::options::Sources;
use super::patterns::Search;
use super::{Console, Outcome};
use crate::diagnostic::Result;
use crate::facts::names::Sort;
use crate::patterns::Instance;
use crate::render::{self, count, short_name};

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
    let found = args.search.run(&mut workspace, console, plays_in)?;
    found.print(|all, format, style| render::patterns::roles(class, all, format, style), console);
    found.sum_up(format!("{} plays in {}", short_name(class), count(found.instances.len(), "instance")), console);
    Ok(Outcome::Holds)
}
