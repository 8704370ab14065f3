//! `rolecall refactor check`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::commands::{Console, Outcome};
use crate::diagnostic::Result;
use crate::refactor::categorise::Categoriser;
use crate::refactor::check::{Checker, Verdict};
use crate::testgen::{Budget, Jvm};
use crate::versions::revision;
use crate::{files, java, jvm, render};

/// Test whether two versions behave alike. This RUNS both
///
/// The project's own tests are run, and generated ones with arbitrary arguments. All runs headless in a child JVM in a
/// scratch folder, with guards that refuse changes to other files, new processes, the network and exit. The guards
/// prevent accidents and are no sandbox: do not check code that you would not run.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall refactor check HEAD~1 . --classpath 'lib/*' --save-tests tests")]
pub struct Args {
    /// A source folder, or a Git revision of the current folder
    before: PathBuf,
    /// The same, after the refactoring
    after: PathBuf,
    /// Libraries of both; a list as for `java -cp`
    #[arg(long, value_name = "PATHS")]
    classpath: Vec<PathBuf>,
    /// Read only the files that match
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out the files that match
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// The encoding of the sources [default: found out for each file]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Write the test that shows a difference, or else a suite reduced by coverage, into this folder as Java
    #[arg(long, value_name = "DIR")]
    save_tests: Option<PathBuf>,
    /// The most tests to generate
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    max_tests: usize,
    /// The same seed gives the same tests
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    testing: Testing,
}

#[derive(clap::Args)]
pub struct Testing {
    /// How long to look for a difference, once all is compiled: seconds, or 500ms, 2m
    #[arg(long, value_name = "TIME", default_value = "30", value_parser = crate::limits::duration)]
    budget: Duration,
    /// The most heap that the tests' JVM may take: MiB, or 512M, 4G
    #[arg(long, value_name = "SIZE", default_value = "256M", value_parser = crate::limits::size)]
    heap: usize,
    /// Datalog that adds to `category(name, subject)`
    #[arg(long, value_name = "FILE")]
    categories: Vec<PathBuf>,
}

impl Testing {
    pub fn checker(
        &self,
        inputs: java::Inputs,
        tests: usize,
        seed: u64,
        scratch: &Path,
        console: &Console,
    ) -> Result<Checker> {
        let own = self.categories.iter().map(|path| files::read_source(path)).collect::<Result<Vec<_>>>()?;
        let categoriser = Categoriser::new(crate::service::empty_engine(console.global.limits())?, &own)?;
        let jdk = jvm::require_jdk(console.global.jdk.as_deref())?;
        let cache = jvm::cache_or(scratch, console.global.no_cache);
        Ok(Checker {
            compiler: Jvm::for_compiling(&jdk, &cache, console)?,
            compiler_options: &[],
            runner: Jvm::new(&jdk, &cache, (self.heap >> 20).max(16), console)?,
            // Scratch folders would only fill the cache.
            inputs: java::Inputs { jdk: Some(jdk.home.clone()), use_cache: false, ..inputs },
            budget: Budget { time: self.budget, tests },
            categoriser,
            engine: crate::service::empty_engine(console.global.limits())?,
            trusts_internals: false,
            jdk,
            seed,
        })
    }
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let scratch = jvm::scratch_folder()?;
    let (before, _earlier) = revision::folder_of(&args.before)?;
    let (after, _later) = revision::folder_of(&args.after)?;
    let Args { classpath, include, exclude, encoding, .. } = args;
    let inputs = java::Inputs { classpath, include, exclude, encoding, ..java::Inputs::default() };
    let verdict = args
        .testing
        .checker(inputs, args.max_tests, args.seed, scratch.path(), console)?
        .check(&before, &after, console)?;
    console.print(&render::refactor::verdict(&verdict, console.format(), console.style()));
    let Verdict::Compared(comparison) = verdict else { return Ok(Outcome::DoesNotHold) };
    if let Some(folder) = &args.save_tests {
        let saved = comparison
            .failure
            .as_ref()
            .or(comparison.doubt.as_ref())
            .map_or(comparison.suite.clone(), |failure| failure.files());
        saved.iter().try_for_each(|(path, text)| files::write_generated(&folder.join(path), text))?;
        console.note(&format!("wrote {} to {}", render::count(saved.len(), "file"), folder.display()));
    }
    Ok(if comparison.is_inconclusive() { Outcome::Inconclusive } else { Outcome::of(comparison.failure.is_none()) })
}
