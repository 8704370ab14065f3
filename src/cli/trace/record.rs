//! `rolecall trace record`, `options` and `serve`.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use crate::cli::{Console, Outcome};
use crate::diagnostic::Result;
use crate::jvm::{self, Recording, Selection};

// A doc comment here would become the help of each command that has these flags.
#[derive(clap::Args)]
struct What {
    /// Trace only these packages or classes, the JDK's too [default: all classes from outside the JDK]
    #[arg(long, value_name = "PREFIX", value_delimiter = ',', value_parser = prefix)]
    include: Vec<String>,
    /// With --include, trace all classes from outside the JDK as well
    #[arg(long)]
    with_class_path: bool,
    /// Do not trace these packages or classes
    #[arg(long, value_name = "PREFIX", value_delimiter = ',', value_parser = prefix)]
    exclude: Vec<String>,
    /// Record the text of the strings that these methods or fields get and give, as in 'java.sql.*#execute*'
    #[arg(long, value_name = "GLOB")]
    strings: Vec<String>,
}

fn prefix(text: &str) -> Result<String, String> {
    let name = text.trim().trim_end_matches('*');
    if name.is_empty() || name.contains(['*', '#', '(', ' ', '\\']) {
        return Err("expected the start of a class's name, such as `java.io` or `shop.Order`".into());
    }
    Ok(text.trim().replace('/', "."))
}

impl What {
    fn recording(self, console: &Console) -> Recording {
        let Self { include, with_class_path, exclude, strings } = self;
        let selection = Selection { class_path: with_class_path || include.is_empty(), include, exclude, strings };
        Recording {
            selection,
            jdk: console.global.jdk.clone(),
            no_cache: console.global.no_cache,
            divert_output: false,
        }
    }
}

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
    what: What,
    /// `java` and its arguments, or `mvn`, `gradle` or a script
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

/// Ctrl-C reaches the program too, which may still have hooks to run and classes to load.
pub fn outlive_interrupts() {
    // It fails only where a handler is set already, as at the prompt.
    let _ = ctrlc::set_handler(|| {});
}

pub fn record(args: RecordArgs, console: &Console) -> Result<Outcome> {
    let running = args.what.recording(console).start(&args.out, &args.command, console)?;
    console.end_progress();
    outlive_interrupts();
    running.wait(console).map(|status| Outcome::PassedOn(as_a_shell_has_it(status)))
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
    what: What,
}

pub fn options(args: OptionsArgs, console: &Console) -> Result<Outcome> {
    console.print(&jvm::argument_file(&args.what.recording(console).options_for(&args.out, console)?));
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
    outlive_interrupts();
    jvm::serve(&args.settings, io::stdin().lock(), io::stdout().lock(), console).map(|()| Outcome::Holds)
}
