//! `rolecall repl`.

use crate::commands::options::Subject;
use crate::commands::{Console, Outcome};
use crate::diagnostic::Result;
use crate::limits::{Limits, Watch};
use crate::repl;

/// Load Java and open the prompt; piped input is read as a script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 'Inherit(c, \"Component\")' | rolecall repl src")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut session = Default::default();
    // The time limit is that of each statement.
    let loading = Watch { limits: Limits { timeout: None, ..console.global.limits() }, ..Watch::default() };
    let service = loading.run(|| args.subject.load_if_any(&mut session, console))?;
    console.end_progress();
    repl::run(service, console)
}
