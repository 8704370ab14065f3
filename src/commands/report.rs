//! `rolecall report`.

use std::path::PathBuf;

use super::options::Sources;
use super::patterns::Search;
use super::{Console, Outcome, Session};
use crate::diagnostic::Result;
use crate::files;
use crate::progress::Progress;
use crate::render::count;
use crate::render::report::Report;
use crate::service::Service;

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

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    files::check_not_input(&args.out, &args.search.trace)?;
    let service = args.sources.load(session, console)?;
    let overview = service.overview(&args.search.request(), &args.charts, &args.mappings, console)?;
    console.stage("drawing", 0);
    let title = &args.title.unwrap_or_else(|| project_name(service));
    let mappings = &args.mappings.join(", ");
    let report = Report { title, service, overview: &overview, mappings, shows_source: !args.no_source };
    files::write_text(&args.out, &report.html())?;
    console.note(&format!("wrote {} to {}", count(overview.found.instances.len(), "instance"), args.out.display()));
    Ok(Outcome::Holds)
}

/// The last part of the first path that says more than where sources are kept.
fn project_name(service: &Service) -> String {
    let path = service.paths().first().and_then(|path| path.canonicalize().ok()).unwrap_or_default();
    let mut names = path.iter().rev().map(|name| name.to_string_lossy());
    names.find(|name| !matches!(&**name, "src" | "main" | "java")).unwrap_or_default().into_owned()
}
