//! `rolecall resolve`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

use super::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::java::{self, BuildTool};
use crate::render;

const MISSING_SHOWN: usize = 10;

/// Fetch the libraries with the project's Maven or Gradle. This RUNS its build scripts
///
/// The tool tells each module's source folders and class path, and compiles nothing of the project. All other
/// commands use its answer until a build file changes. Do not resolve a project that you would not build.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rolecall resolve .\n  rolecall resolve . --no-wrapper -- --offline -Pfull")]
pub struct Args {
    /// A folder in a build, or with builds below it
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The tool to ask, where the project has both [default: maven]
    #[arg(long, value_name = "NAME")]
    tool: Option<Tool>,
    /// Run the installed `mvn` or `gradle`, and not the project's `mvnw` or `gradlew`
    #[arg(long)]
    no_wrapper: bool,
    /// Passed on to the tool
    #[arg(last = true, value_name = "ARGUMENT")]
    arguments: Vec<OsString>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Tool {
    Maven,
    Gradle,
}

pub fn run(Args { path, tool, no_wrapper, arguments }: Args, console: &Console) -> Result<Outcome> {
    if console.global.no_cache {
        return Err(Diagnostic::error(
            "usage",
            "`resolve` keeps its answer in the cache, so it cannot take --no-cache",
        ));
    }
    let tool = tool.map(|tool| match tool {
        Tool::Maven => BuildTool::Maven,
        Tool::Gradle => BuildTool::Gradle,
    });
    let request = java::Request { path, tool, use_wrapper: !no_wrapper, arguments, jdk: console.global.jdk.clone() };
    let answers = java::resolve_builds(&request, console)?;
    console.print(&render::doctor::resolved(&answers, &request.path, console.format(), console.style()));
    let projects = answers.iter().flat_map(|answer| &answer.projects);
    let missing: BTreeSet<_> = projects.flat_map(|project| &project.missing).collect();
    if missing.is_empty() {
        return Ok(Outcome::Holds);
    }
    let message = format!("{} could not be fetched; the others will be used", render::count(missing.len(), "library"));
    let causes = missing.iter().take(MISSING_SHOWN).map(|missing| format!("{}: {}", missing.library, missing.cause));
    Err(causes.fold(Diagnostic::error("missing-library", message), Diagnostic::help))
}
