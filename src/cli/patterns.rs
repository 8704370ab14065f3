//! `rolecall patterns`.

use std::path::PathBuf;

use super::options::Sources;
use super::{Console, Outcome};
use crate::behavior;
use crate::diagnostic::Result;
use crate::patterns::{Instance, Selection};
use crate::render::{self, Format, count};
use crate::workspace::Workspace;

/// Find design patterns, and say which class plays which role
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall patterns src --pattern observer --details")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    search: Search,
    /// List every player, and the evidence behind each confidence
    #[arg(long)]
    details: bool,
}

#[derive(clap::Args)]
pub struct Search {
    /// Only this pattern, such as factory-method; may be repeated
    #[arg(long = "pattern", value_name = "ID", value_delimiter = ',')]
    patterns: Vec<String>,
    /// Show weak candidates too
    #[arg(long)]
    all: bool,
    /// Also say of each instance whether this recorded run confirms it
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Skip the static check of behaviour
    #[arg(long, conflicts_with = "depth")]
    pub structure_only: bool,
    /// How many calls deep the static check of behaviour looks
    #[arg(long, value_name = "N", default_value_t = behavior::DEFAULT_DEPTH as u8, value_parser = clap::value_parser!(u8).range(1..=32))]
    pub depth: u8,
}

impl Search {
    /// The instances to show among those that are `wanted`, and how many weak ones are left out.
    pub fn run(
        &self,
        workspace: &mut Workspace,
        console: &Console,
        wanted: impl Fn(&Instance) -> bool,
    ) -> Result<(Vec<Instance>, usize)> {
        let mut instances = workspace.instances(&Selection { patterns: self.patterns.clone(), all: true }, console)?;
        instances.retain(wanted);
        let hide = |instances: &mut Vec<Instance>| {
            instances.extract_if(.., |instance| instance.is_weak() && !self.all).count()
        };
        let mut hidden = hide(&mut instances);
        if !self.structure_only {
            workspace.check_models(&mut instances, self.depth.into(), console)?;
            hidden += hide(&mut instances);
        }
        // What a run refutes stays in sight, with its verdict.
        if let Some(trace) = &self.trace {
            workspace.validate_trace(&mut instances, trace, console)?;
        }
        Ok((instances, hidden))
    }
}

/// Ends a table with `summary`, and with word of what it leaves out.
pub fn sum_up(summary: &str, hidden: usize, console: &Console) {
    match (console.format(), hidden) {
        (Format::Table, 0) => console.note(summary),
        (Format::Table, _) => console.note(&format!("{summary}; --all adds {}", count(hidden, "weak candidate"))),
        _ => {}
    }
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut workspace = args.sources.load(console)?;
    let (instances, hidden) = args.search.run(&mut workspace, console, |_| true)?;
    if !instances.is_empty() || console.format() != Format::Table {
        console.print(&render::patterns::instances(&instances, args.details, console.format(), console.style()));
    }
    sum_up(&count(instances.len(), "instance"), hidden, console);
    Ok(Outcome::Holds)
}
