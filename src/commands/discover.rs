//! `rolecall discover`.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use super::options::Sources;
use super::trace::{Traced, unless_swapped};
use super::{Console, Outcome, Session};
use crate::diagnostic::{Diagnostic, Result};
use crate::discover::{self, Documented, Events, Findings, Mapping, Watcher};
use crate::files;
use crate::jvm::{self, Recording};
use crate::progress::{Progress, Quiet};
use crate::render::{Style, discover as render};

/// Find the architecture of a run, and compare it with the documented one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall discover client-server run.rct --with jdbc --documented shop.arch\n  \
                        rolecall discover publish-subscribe --watch -- java -cp classes shop.Main")]
pub struct Args {
    /// A DiscoSTEP file, or a built-in mapping: client-server, jdbc, pipe-and-filter, publish-subscribe
    mapping: String,
    /// A trace or XML events; `-` reads them from stdin as they come
    #[arg(required_unless_present = "command", conflicts_with_all = ["command", "Traced", "out"])]
    events: Option<PathBuf>,
    /// Apply this mapping too
    #[arg(long, value_name = "MAPPING")]
    with: Vec<String>,
    /// The architecture to compare with, in the short form or in Acme
    #[arg(long, value_name = "FILE")]
    documented: Option<PathBuf>,
    /// Style constraints: Datalog rules that declare violations
    #[arg(long, value_name = "FILE_OR_DIR")]
    rules: Vec<PathBuf>,
    /// Show the events that made each element
    #[arg(long)]
    origins: bool,
    /// Write each change of the architecture to stderr as it happens
    #[arg(long)]
    watch: bool,
    /// How to print the architecture
    #[arg(long, value_name = "FORMAT", default_value = "table")]
    format: Output,
    /// Keep the trace in this file
    #[arg(long, value_name = "FILE", help_heading = LIVE)]
    out: Option<PathBuf>,
    /// In place of EVENTS, `java` and its arguments: the program to run and watch
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    #[command(flatten, next_help_heading = LIVE)]
    traced: Traced,
}

const LIVE: &str = "With a COMMAND";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Output {
    Table,
    Csv,
    Json,
    Acme,
    Svg,
    Dot,
}

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    let mapping = Mapping::load(&[std::slice::from_ref(&args.mapping), &args.with].concat());
    let mapping = mapping.map_err(|error| unless_swapped(error, args.mapping.as_ref(), "mapping"))?;
    let documented = args.documented.as_deref().map(|path| Documented::parse(files::read_source(path)?)).transpose()?;
    let sources = Sources { rules: args.rules.clone(), ..Sources::default() };
    let is_at_prompt = session.is_at_prompt();
    let service =
        (is_at_prompt || !args.rules.is_empty()).then(|| sources.load_if_any(session, console)).transpose()?;

    let show = |name: &str, attributes: &[(&str, String)]| console.note(&render::operation(name, attributes));
    let watcher = args.watch.then_some(&show as Watcher);
    let discover = |events| discover::discover(&mapping, events, watcher, console);
    let mut findings = match &args.events {
        None => live(&args, &mapping, watcher, console)?,
        Some(path) if path.as_os_str() == "-" => discover(Events::new("stdin".into(), io::stdin())?)?,
        Some(path) => {
            console.stage("discovering", 0);
            discover(Events::open(path)?)?
        }
    };
    findings.discrepancies = documented.map(|documented| discover::compare(&findings.architecture, &documented));
    if let Some(service) = service {
        service.set_architecture(&findings)?;
        findings.violations = (!args.rules.is_empty()).then(|| service.style_violations(console)).transpose()?;
    }
    print(&args, &findings, console)?;
    let outcome = Outcome::of(findings.hold());
    if !is_at_prompt {
        // The process is about to end, which frees a million small parts at once.
        std::mem::forget(findings);
    }
    Ok(outcome)
}

/// Runs the command under the recorder, and reads the events of its first JVM as they happen.
fn live(args: &Args, mapping: &Mapping, watcher: Option<Watcher>, console: &Console) -> Result<Findings> {
    let scratch = jvm::scratch_folder()?;
    let out = args.out.clone().unwrap_or_else(|| scratch.path().join("live.rct"));
    let mut recording = Recording { divert_output: true, ..args.traced.clone().recording(console) };
    recording.selection.strings.extend(mapping.strings.iter().cloned());
    let running = recording.start(&out, &args.command, console)?;
    console.end_progress();
    let held = Quiet::default();
    let first =
        running.reader().and_then(|it| discover::discover(mapping, Events::Trace(Box::new(it)), watcher, &held));
    if let Some(error) = first.as_ref().err().filter(|_| !running.has_ended()) {
        console.note(&format!("waiting for the program to end, although discovery has failed: {}", error.message()));
    }
    let ended = running.wait(console)?;
    if !ended.status.success() {
        console.warn(Diagnostic::warning("program-failed", format!("the program ended with {}", ended.status)));
    }
    if ended.runs > 1 {
        return discover::discover(mapping, Events::open(&out)?, None, console);
    }
    held.into_warnings().into_iter().for_each(|warning| console.warn(warning));
    first
}

fn print(args: &Args, findings: &Findings, console: &Console) -> Result<()> {
    match args.format {
        Output::Table => console.write(|out| render::write_table(out, findings, args.origins, console.style())),
        Output::Csv => console.write(|out| render::write_csv(out, findings)),
        Output::Json => console.write(|out| render::write_json(out, findings, args.origins)),
        Output::Acme => console.write(|out| render::write_acme(out, &findings.architecture)),
        Output::Svg => console.print(&render::graph(findings).svg()?),
        Output::Dot => console.print(&render::graph(findings).dot()),
    }
    if !findings.hold() && !matches!(args.format, Output::Table | Output::Csv | Output::Json) {
        console.note(render::verdict(findings, Style::PLAIN).trim_end());
    }
    Ok(())
}
