//! `rolecall report`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::options::Sources;
use super::patterns::{Found, Search};
use super::{Console, Outcome};
use crate::check::Config;
use crate::diagnostic::Result;
use crate::discover::{self, Events, Mapping};
use crate::progress::Progress;
use crate::render::count;
use crate::render::report::{Exhibit, Report, exhibit};
use crate::trace::Reader;
use crate::workspace::Workspace;
use crate::{codechart, files, mine};

/// Write one HTML page that works offline
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall report src --out report.html")]
pub struct Args {
    /// The file to write
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    /// The heading [default: the name of the first PATH]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Leave out the lines of source code
    #[arg(long)]
    no_source: bool,
    /// Show this chart and its verdict, besides those of the project's rolecall.toml
    #[arg(long = "chart", value_name = "FILE")]
    charts: Vec<PathBuf>,
    /// Show the architecture that this mapping discovers in the trace
    #[arg(long = "mapping", value_name = "MAPPING", requires = "trace")]
    mappings: Vec<String>,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    sources: Sources,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    files::check_not_input(&args.out, &args.search.trace)?;
    let mut workspace = args.sources.load(console)?;
    let Found { instances, witnesses, .. } = args.search.run(&mut workspace, console, |_| true)?;
    let mut exhibits = charts(&args.charts, &mut workspace)?;
    let mut runs = BTreeMap::new();
    if let Some(trace) = &args.search.trace {
        let confirmed = workspace.replay(&instances, trace, console)?;
        runs.extend(confirmed.into_iter().map(|(at, witness)| (instances[at].id.clone(), witness)));
        console.stage("mining", 0);
        exhibits.extend(exhibit::protocols(&mine::mine([Reader::open(trace)], &mine::Options::default(), console)?));
        if !args.mappings.is_empty() {
            let findings = discover::discover(&Mapping::load(&args.mappings)?, Events::open(trace)?, None, console)?;
            exhibits.push(exhibit::architecture(&args.mappings.join(", "), &findings));
        }
    }
    console.stage("drawing", 0);
    let report = Report {
        title: &args.title.unwrap_or_else(|| project_name(&workspace)),
        facts: workspace.facts(),
        survey: &workspace.survey,
        provenance: &workspace.provenance,
        patterns: &workspace.patterns()?,
        instances: &instances,
        witnesses,
        runs,
        exhibits,
        shows_source: !args.no_source,
    };
    files::write_text(&args.out, &report.html())?;
    console.note(&format!("wrote {} to {}", count(instances.len(), "instance"), args.out.display()));
    Ok(Outcome::Holds)
}

fn charts(named: &[PathBuf], workspace: &mut Workspace) -> Result<Vec<Exhibit>> {
    let config = Config::find(&workspace.setup.java.paths).map(|path| Config::read(&path)).transpose()?;
    let mut exhibits = Vec::new();
    // The project's charts may be about code that was not given, which should not cost the whole report.
    for chart in config.iter().flat_map(|config| &config.charts) {
        exhibits.push(exhibit::chart(chart, workspace.verify(chart)));
    }
    for path in named {
        let chart = codechart::open(path)?;
        exhibits.push(exhibit::chart(&chart, Ok(workspace.verify(&chart)?)));
    }
    Ok(exhibits)
}

/// The last part of the first path that says more than where sources are kept.
fn project_name(workspace: &Workspace) -> String {
    let path = workspace.setup.java.paths.first().and_then(|path| path.canonicalize().ok()).unwrap_or_default();
    let mut names = path.iter().rev().map(|name| name.to_string_lossy());
    names.find(|name| !matches!(&**name, "src" | "main" | "java")).unwrap_or_default().into_owned()
}
