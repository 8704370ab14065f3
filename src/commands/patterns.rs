//! `rolecall patterns`.

use std::path::PathBuf;

use itertools::Itertools;

use super::options::Sources;
use super::{Console, Outcome, Session};
use crate::behavior;
use crate::diagnostic::Result;
use crate::patterns::{Family, Instance};
use crate::render::patterns::listing::{Detail, Listing};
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
    /// Only the overview: each pattern with its count and its main instances
    #[arg(long, conflicts_with = "details")]
    summary: bool,
    /// List test code in the table too, where it is otherwise only counted
    #[arg(long, conflicts_with = "no_tests")]
    tests: bool,
}

#[derive(Clone, clap::Args)]
pub struct Search {
    /// Only this pattern, such as factory-method; may be repeated
    #[arg(long = "pattern", value_name = "ID", value_delimiter = ',')]
    pub patterns: Vec<String>,
    /// Only instances in this package, or below it; may be repeated
    #[arg(long = "package", value_name = "NAME", value_delimiter = ',')]
    packages: Vec<String>,
    /// Only instances in this module of the build; may be repeated
    #[arg(long = "module", value_name = "NAME", value_delimiter = ',')]
    modules: Vec<String>,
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
        let Self { patterns, packages, modules, all, no_tests, trace, structure_only, depth } = self.clone();
        service::Search {
            patterns,
            packages,
            modules,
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

    /// Each by itself, as each has a verdict or evidence of its own.
    pub fn print_each(&self, details: bool, lists_tests: bool, console: &Console) {
        if console.format() != Format::Table {
            return console.write(|out| render::patterns::write_instances(out, &self.instances, console.format()));
        }
        let mut families: Vec<_> = self.instances.iter().map(Family::of_one).collect();
        Family::sort(&mut families);
        let listing = Listing { families: &families, lists_tests, width: console.width(), style: console.style() };
        console.print(&listing.entries(if details { Detail::Players } else { Detail::Roles }));
    }

    /// What is listed, and what a flag would add.
    fn opening(&self, lists_tests: bool) -> Vec<String> {
        let listed = || self.instances.iter().filter(|instance| lists_tests || !instance.is_test_code());
        let (instances, patterns) = (listed().count(), listed().map(|instance| &instance.pattern).dedup().count());
        let mut lines = vec![match patterns {
            0 | 1 => format!("{}.", count(instances, "instance")),
            _ => format!("{instances} instances of {patterns} patterns."),
        }];
        let in_tests = self.instances.len() - instances;
        lines.extend((in_tests > 0).then(|| format!("--tests adds {in_tests} in test code.")));
        lines.extend((self.hidden > 0).then(|| format!("--all adds {}.", count(self.hidden, "weak candidate"))));
        lines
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
    let service = args.sources.load(session, console)?;
    let found = service.find(&args.search.request(), console)?;
    let (format, lists_tests) = (console.format(), args.tests || service.has_only_tests());
    if format != Format::Table && !args.summary {
        found.print_each(args.details, true, console);
        return Ok(Outcome::Holds);
    }
    let families = service.families(&found.instances);
    let listing = Listing { families: &families, lists_tests, width: console.width(), style: console.style() };
    if format != Format::Table {
        console.print(&listing.overview(format));
        return Ok(Outcome::Holds);
    }
    let sentences = found.opening(lists_tests).into_iter().map(|sentence| (sentence.len(), sentence));
    console.print(&render::wrap(sentences.collect(), 0, console.width()).join("\n"));
    if !families.is_empty() && (args.summary || !families.iter().map(|it| &it.members[0].pattern).all_equal()) {
        console.print(&format!("\n{}", listing.overview(format)));
    }
    if !args.summary && families.iter().any(|family| lists_tests || !family.is_test_code()) {
        console.print("\n");
        match args.details || args.search.trace.is_some() {
            true => found.print_each(args.details, lists_tests, console),
            false if args.search.patterns.is_empty() => console.print(&listing.entries(Detail::Brief)),
            false => console.print(&listing.entries(Detail::Roles)),
        }
    }
    Ok(Outcome::Holds)
}
