//! `rolecall trace check`.

use std::path::PathBuf;

use super::{prefix, unless_swapped};
use crate::commands::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::progress::Progress;
use crate::render::{self, count};
use crate::temporal::{self, Checks, Listing, Verdict};
use crate::trace::Reader;

/// Check a trace against a temporal specification
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall trace check all run.rct\n  rolecall trace check orders.tl --datalog")]
pub struct Args {
    /// A `.tl` file; one of close, resource-leak, lock-leak, executor-leak, hash-key, collection-iterator, map-iterator
    /// and has-next; or all
    spec: PathBuf,
    /// A recorded trace, or one in CSV or JSON Lines; `-` is stdin
    #[arg(required_unless_present_any = ["datalog", "show"])]
    trace: Option<PathBuf>,
    /// List every instance that does not hold, not one for each place in the code
    #[arg(long)]
    all: bool,
    /// Pass over what the code of these packages or classes does wrong, as in `--ignore java,sun`
    #[arg(long, value_name = "PREFIX", value_delimiter = ',', value_parser = prefix)]
    ignore: Vec<String>,
    /// Leave out the findings in test code
    #[arg(long)]
    no_tests: bool,
    /// Count what a built-in property lets pass: misuses that a test provokes, those inside libraries, what a
    /// static field keeps open, and any `next` without `hasNext`
    #[arg(long)]
    strict: bool,
    /// Print the rules that define the specification's meaning, and check nothing
    #[arg(long, conflicts_with_all = ["trace", "show"])]
    datalog: bool,
    /// Print the specification, to start your own from, and check nothing
    #[arg(long, conflicts_with = "trace")]
    show: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let swapped = |error| unless_swapped(error, &args.spec, "specification");
    let Some(trace) = args.trace else {
        let specification = temporal::load(&args.spec).map_err(swapped)?;
        console.print(&if args.datalog { temporal::lower(&specification) } else { specification.source.text.clone() });
        return Ok(Outcome::Holds);
    };
    let checks = Checks::load(&args.spec, args.strict).map_err(swapped)?;
    let mut reader = Reader::open_or_stdin(&trace)?;
    console.stage("checking", 0);
    let listing = Listing { all: args.all, ignored: args.ignore, without_tests: args.no_tests, strict: args.strict };
    let report = temporal::check(&checks, &mut reader, &listing)?;
    console.print(&render::temporal::report(&report, console.format(), console.style()));
    report.warnings.iter().for_each(|warning| console.report(warning));
    for tally in &report.tallies {
        let (name, pending) = (&tally.property.name, tally.count(Verdict::Pending));
        if pending > 0 {
            let message =
                format!("the trace ends while `{name}` is pending for {}", count(pending as usize, "instance"));
            console.warn(Diagnostic::warning("pending", message));
        } else if tally.matched > 0 && tally.instances() == 0 && checks.is_from_file() {
            let message = format!("events match `{name}`, but none of them ties its objects into an instance");
            console.warn(Diagnostic::warning("no-instance", message));
        }
    }
    let is_violated = report.tallies.iter().any(|tally| tally.verdict() == Some(Verdict::Violated));
    Ok(Outcome::of(!is_violated))
}
