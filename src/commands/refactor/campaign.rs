//! `rolecall refactor campaign`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::check::Testing;
use super::generate::Programs;
use crate::commands::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::refactor::campaign::{Campaign, Finding, Ledger, Settings};
use crate::refactor::engine::{CommandEngine, Engine, Jdt};
use crate::refactor::generate::{self, Constraints};
use crate::{java, jvm, render};

/// Test a refactoring engine on generated programs; run it again to go on after an interruption
///
/// This RUNS the programs that the engine returns, under the guards of `refactor check`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rolecall refactor campaign --refactoring pull-up-method --methods 3 --sample 500 --out jdt"
)]
pub struct Args {
    /// The folder for the cases and for an example of each bug
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Only this refactoring; may be repeated [default: all that have a preset]
    #[arg(long = "refactoring", value_name = "NAME", value_delimiter = ',')]
    refactorings: Vec<String>,
    /// Where Eclipse's JDT language server is installed [default: that of jdtls on PATH]
    #[arg(long, value_name = "DIR", conflicts_with = "engine")]
    jdtls: Option<PathBuf>,
    /// How long the engine may take for a case
    #[arg(long, value_name = "TIME", default_value = "60", value_parser = crate::limits::duration)]
    engine_timeout: Duration,
    /// The most tests to search for in each case, besides a call of each method that reaches the change
    #[arg(long, value_name = "N", default_value_t = 8)]
    max_tests: usize,
    #[command(flatten)]
    testing: Testing,
    /// A command that rewrites the folder given as its last argument [default: Eclipse JDT]
    #[arg(last = true, value_name = "ENGINE")]
    engine: Vec<OsString>,
    #[command(flatten)]
    programs: Programs,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let names =
        if args.refactorings.is_empty() { generate::presets().map(Into::into).collect() } else { args.refactorings };
    let own = args.programs.constraint_sources(None)?;
    if let Some(unknown) =
        names.iter().find(|name| generate::preset(name).is_none() && (own.is_empty() || args.engine.is_empty()))
    {
        let error = Diagnostic::error("unknown-refactoring", format!("`{unknown}` has no preset"));
        return Err(error
            .suggest(unknown, generate::presets())
            .help("another refactoring needs an engine of your own, and a `--constraint` that defines `target`"));
    }
    let constraints = |name: &String| {
        Constraints::new(
            crate::service::empty_engine(console.global.limits())?,
            &args.programs.constraint_sources(Some(name))?,
        )
    };
    let constraints = names.iter().map(constraints).collect::<Result<Vec<_>>>()?;

    let (scratch, selection, time_limit) = (jvm::scratch_folder()?, args.programs.selection(), args.engine_timeout);
    let scratch = scratch.path();
    let mut checker =
        args.testing.checker(java::Inputs::default(), args.max_tests, selection.seed, scratch, console)?;
    // Generated programs need no other module, and reading them all is a third of javac's work on a small program.
    checker.compiler_options = &["--limit-modules", "java.base"];
    checker.trusts_internals = true;
    let mut engine: Box<dyn Engine> = match args.engine.is_empty() {
        true => Box::new(Jdt::new(args.jdtls.as_deref(), checker.jdk.clone(), scratch.join("engine"), time_limit)?),
        false => Box::new(CommandEngine { words: args.engine.clone(), time_limit, scratch: scratch.join("engine") }),
    };
    let words = args.engine.iter().map(|word| word.to_string_lossy().into_owned());
    let settings =
        Settings { engine: words.collect(), selection, constraints: own.iter().map(|it| it.text.clone()).collect() };
    let mut ledger = Ledger::open(&args.out, &settings)?;
    let mut campaign =
        Campaign { engine: &mut *engine, checker: &mut checker, ledger: &mut ledger, selection, scratch };
    for (name, mut constraints) in names.iter().zip(constraints) {
        crate::limits::paused(|| campaign.run(name, &mut constraints, console))?;
    }

    console.print(&render::refactor::campaign(&ledger, console.format(), console.style()));
    if ledger.cases.iter().all(|case| case.finding.is_none_or(|finding| finding == Finding::Untested)) {
        let error = Diagnostic::error("no-test", "no change was checked");
        let said = ledger.cases.iter().find_map(|case| case.messages.first());
        return Err(error.help(match said {
            Some(said) => format!("the engine said: {said}"),
            None if ledger.cases.is_empty() => "no program meets the constraints; widen the scope".into(),
            None => "the engine refused every program".into(),
        }));
    }
    Ok(Outcome::of(ledger.bugs().is_empty()))
}
