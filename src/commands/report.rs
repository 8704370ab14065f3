//! `rolecall report`.

use std::path::PathBuf;

use super::options::Sources;
use super::patterns::Search;
use super::{Console, Outcome, Session};
use crate::diagnostic::Result;
use crate::files;
use crate::progress::Progress;
use crate::render::count;
use crate::render::page::report::Report;
use crate::service::project_folder;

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
    let (search, mappings) = (&args.search.request(), &args.mappings);
    let overview = &service.overview(search, &args.charts, mappings, console)?;
    console.stage("drawing", 0);
    let folder = project_folder(service.paths());
    let title = &args.title.unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into_owned());
    files::write_text(&args.out, &Report { title, overview, search, mappings, shows_source: !args.no_source }.html())?;
    let instances = count(overview.census.found.instances.len(), "instance");
    console.note(&format!("wrote {instances} to {}", args.out.display()));
    Ok(Outcome::Holds)
}
