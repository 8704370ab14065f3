//! `rolecall patterns`.

use std::path::PathBuf;

use super::options::Sources;
use super::{Console, Outcome, Session};
use crate::behavior;
use crate::diagnostic::Result;
use crate::patterns::Instance;
use crate::render::{self, Format, Style, count};
use crate::service::{self, Found};

/// Find design patterns, and say which class plays which role
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall patterns src --pattern observer --details")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    pub search: Search,
    /// List every player, and the evidence behind each confidence
    #[arg(long)]
    details: bool,
}

#[derive(Clone, clap::Args)]
pub struct Search {
    /// Only this pattern, such as factory-method; may be repeated
    #[arg(long = "pattern", value_name = "ID", value_delimiter = ',')]
    pub patterns: Vec<String>,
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

impl Search {
    pub fn request(&self) -> service::Search {
        let Self { patterns, all, no_tests, trace, structure_only, depth } = self.clone();
        service::Search {
            patterns,
            all,
            no_tests,
            player: None,
            depth: (!structure_only).then_some(depth.into()),
            trace,
        }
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

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    let found = args.sources.load(session, console)?.find(&args.search.request(), console)?;
    found.print_instances(args.details, console);
    found.sum_up(count(found.instances.len(), "instance"), console);
    Ok(Outcome::Holds)
}
