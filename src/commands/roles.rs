//! `rolecall roles`.

use super::options::Sources;
use super::patterns::Search;
use super::{Console, Outcome, Session};
use crate::diagnostic::Result;
use crate::facts::names::Sort;
use crate::render::{self, count, short_name};
use crate::service;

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

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    let service = args.sources.load(session, console)?;
    let player = service.names().resolve(&args.class, Sort::Class)?;
    let found = service.find(&service::Search { player: Some(player), ..args.search.request() }, console)?;
    let class = player.as_str();
    found.print(|all, format, style| render::patterns::roles(class, all, format, style), console);
    found.sum_up(format!("{} plays in {}", short_name(class), count(found.instances.len(), "instance")), console);
    Ok(Outcome::Holds)
}
