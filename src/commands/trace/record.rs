//! `rolecall trace record`, `options` and `serve`.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use super::Traced;
use crate::commands::{Console, Outcome};
use crate::diagnostic::Result;
use crate::jvm;

/// Run a program and record its events
///
/// The program keeps its input, output and exit status. For Maven and Gradle, the JVMs that run the tests are
/// recorded; for any other command, every JVM that it starts.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall trace record --out run.rct -- java -cp classes shop.Main\n  \
                        rolecall trace record --out tests.rct --include shop -- mvn test")]
pub struct RecordArgs {
    /// The trace to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    traced: Traced,
    /// `java` and its arguments, or `mvn`, `gradle` or a script
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn record(args: RecordArgs, console: &Console) -> Result<Outcome> {
    let running = args.traced.recording(console).start(&args.out, &args.command, console)?;
    console.end_progress();
    running.wait(console).map(|ended| Outcome::PassedOn(as_a_shell_has_it(ended.status)))
}

fn as_a_shell_has_it(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)
}

/// Print JVM options that attach the recorder, for an IDE, a server or a build file
///
/// Each JVM that gets them writes its run into the folder, which can then be read as one trace.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall trace options --out traces --include shop > record.args\n  \
                        java @record.args -cp classes shop.Main")]
pub struct OptionsArgs {
    /// The folder for the runs
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    traced: Traced,
}

pub fn options(args: OptionsArgs, console: &Console) -> Result<Outcome> {
    console.print(&jvm::argument_file(&args.traced.recording(console).options_for(&args.out, console)?));
    Ok(Outcome::Holds)
}

/// Rewrite classes for the agent that started this command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall trace serve settings.json")]
pub struct ServeArgs {
    /// What `trace record` or `trace options` wrote
    settings: PathBuf,
}

pub fn serve(args: ServeArgs, console: &Console) -> Result<Outcome> {
    jvm::serve(&args.settings, io::stdin().lock(), io::stdout().lock(), console).map(|()| Outcome::Holds)
}
