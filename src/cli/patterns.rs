//! `rolecall patterns`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::options::Sources;
use super::{Console, Outcome};
use crate::behavior::{self, Witness};
use crate::diagnostic::Result;
use crate::patterns::{Instance, Selection};
use crate::render::{self, Format, Style, count};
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
    /// Leave out test code: the instances that need it, and its players in the others
    #[arg(long)]
    no_tests: bool,
    /// Also say of each instance whether this recorded run confirms it
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Skip the static check of behaviour
    #[arg(long, conflicts_with = "depth")]
    structure_only: bool,
    /// How many calls deep the static check of behaviour looks
    #[arg(long, value_name = "N", default_value_t = behavior::DEFAULT_DEPTH as u8, value_parser = clap::value_parser!(u8).range(1..=32))]
    depth: u8,
}

pub struct Found {
    pub instances: Vec<Instance>,
    /// The paths that the static stage found, by the ids of their instances.
    pub witnesses: BTreeMap<String, Witness>,
    /// How many weak candidates are left out.
    hidden: usize,
}

impl Search {
    /// The instances to show among those that are `wanted`.
    pub fn run(
        &self,
        workspace: &mut Workspace,
        console: &Console,
        wanted: impl Fn(&Instance) -> bool,
    ) -> Result<Found> {
        let mut instances = workspace.instances(&Selection { patterns: self.patterns.clone(), all: true }, console)?;
        if self.no_tests {
            instances.retain(|instance| !instance.is_test_code());
            instances.iter_mut().for_each(Instance::drop_test_players);
        }
        instances.retain(wanted);
        let hide = |instances: &mut Vec<Instance>| {
            instances.extract_if(.., |instance| instance.is_weak() && !self.all).count()
        };
        let (mut hidden, mut witnesses) = (hide(&mut instances), BTreeMap::new());
        if !self.structure_only {
            let outcomes = workspace.check_models(&mut instances, self.depth.into(), console)?;
            for (instance, outcome) in instances.iter().zip(outcomes) {
                if let behavior::Outcome::Shown(witness) = outcome {
                    witnesses.insert(instance.id.clone(), witness);
                }
            }
            hidden += hide(&mut instances);
        }
        // What a run refutes stays in sight, with its verdict.
        if let Some(trace) = &self.trace {
            workspace.validate_trace(&mut instances, trace, console)?;
        }
        Ok(Found { instances, witnesses, hidden })
    }
}

impl Found {
    /// A table of nothing is not printed, as the summary says as much.
    pub fn print(&self, render: impl FnOnce(&[Instance], Format, Style) -> String, console: &Console) {
        if !self.instances.is_empty() || console.format() != Format::Table {
            console.print(&render(&self.instances, console.format(), console.style()));
        }
    }

    pub fn print_instances(&self, details: bool, console: &Console) {
        console.write(|out| {
            render::patterns::write_instances(out, &self.instances, details, console.format(), console.style())
        });
    }

    /// Ends a table with `summary`, and with word of what flags would add or leave out.
    pub fn sum_up(&self, mut summary: String, console: &Console) {
        if self.hidden > 0 {
            summary += &format!("; --all adds {}", count(self.hidden, "weak candidate"));
        }
        let in_tests = self.instances.iter().filter(|instance| instance.is_test_code()).count();
        if in_tests > 0 {
            summary += &format!("; --no-tests leaves out {in_tests} in test code");
        }
        if console.format() == Format::Table {
            console.note(&summary);
        }
    }
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut workspace = args.sources.load(console)?;
    let found = args.search.run(&mut workspace, console, |_| true)?;
    found.print_instances(args.details, console);
    found.sum_up(count(found.instances.len(), "instance"), console);
    Ok(Outcome::Holds)
}
