//! `rolecall report`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::options::Sources;
use super::patterns::Search;
use super::{Console, Outcome};
use crate::diagnostic::Result;
use crate::files;
use crate::progress::Progress;
use crate::render::count;
use crate::render::report::Report;
use crate::workspace::Workspace;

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
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    sources: Sources,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut workspace = args.sources.load(console)?;
    let (instances, _) = args.search.run(&mut workspace, console, |_| true)?;
    console.stage("drawing", 0);
    let report = Report {
        title: &args.title.unwrap_or_else(|| project_name(&workspace)),
        facts: workspace.facts(),
        survey: &workspace.survey,
        provenance: &workspace.provenance,
        patterns: &workspace.patterns()?,
        instances: &instances,
        sequences: BTreeMap::new(),
        exhibits: Vec::new(),
        shows_source: !args.no_source,
    };
    files::write_text(&args.out, &report.html())?;
    console.note(&format!("wrote {} to {}", count(instances.len(), "instance"), args.out.display()));
    Ok(Outcome::Holds)
}

/// The last part of the first path that says more than where sources are kept.
fn project_name(workspace: &Workspace) -> String {
    let path = workspace.setup.java.paths.first().and_then(|path| path.canonicalize().ok()).unwrap_or_default();
    let mut names = path.iter().rev().map(|name| name.to_string_lossy());
    names.find(|name| !matches!(&**name, "src" | "main" | "java")).unwrap_or_default().into_owned()
}
