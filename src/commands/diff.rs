//! `rolecall diff`.

use super::options::Sources;
use super::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::render;
use crate::service::Service;

/// Say what a change does to the design
///
/// It compares patterns, dependencies, cycles, public API, endpoints and charts.
/// Nothing is built or run, and test code is left out. The exit status is 0 whatever changed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall diff HEAD~1 . --format markdown")]
#[command(override_usage = "rolecall diff [OPTIONS] <BEFORE> <AFTER>")]
#[command(mut_arg("paths", |paths| paths.value_name("VERSION").help("BEFORE and AFTER: each a folder, or a Git revision of the current folder")))]
pub struct Args {
    /// How to print results; Markdown fits a comment on a pull request
    #[arg(long, value_enum, default_value = "table")]
    format: DiffFormat,
    #[command(flatten)]
    sources: Sources,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DiffFormat {
    Table,
    Csv,
    Json,
    Markdown,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let [before, after] = &args.sources.paths[..] else {
        let error = Diagnostic::error("usage", "`diff` takes two versions, BEFORE and AFTER");
        return Err(error.help("`rolecall diff HEAD .` compares the last commit with the working tree"));
    };
    let mut service = Service::load_versions(&args.sources.setup(console), before, after, console)?;
    let comparison = service.compare(console)?;
    console.print(&match args.format {
        DiffFormat::Table => render::diff::text(&comparison, console.style()),
        DiffFormat::Csv => render::diff::csv(&comparison),
        DiffFormat::Json => render::diff::json(&comparison),
        DiffFormat::Markdown => render::diff::markdown(&comparison),
    });
    Ok(Outcome::Holds)
}
