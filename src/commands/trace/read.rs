//! `rolecall trace info`, `show` and `export`.

use std::io;
use std::path::{Path, PathBuf};

use crate::commands::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::trace::{self, Event, Form, Reader, Summary, Value, What};
use crate::{files, render};

fn finish(reader: &Reader, console: &Console) -> Result<Outcome> {
    reader.warnings().iter().for_each(|warning| console.report(warning));
    Ok(Outcome::Holds)
}

/// Count the events of a trace
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall trace info run.rct --methods")]
pub struct InfoArgs {
    /// A trace: binary, JSON Lines, CSV, or a folder of runs; `-` is stdin
    trace: PathBuf,
    /// List the methods by how often they were called, to see what to leave out
    #[arg(long)]
    methods: bool,
}

pub fn info(args: InfoArgs, console: &Console) -> Result<Outcome> {
    let mut reader = Reader::open_or_stdin(&args.trace)?;
    let summary = Summary::of(&mut reader)?;
    let grid = if args.methods { render::trace::methods(&summary) } else { render::trace::summary(&summary, &reader) };
    console.write(|out| grid.write(out, console.format(), console.style()));
    finish(&reader, console)
}

/// Print the events of a trace as an indented log
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rolecall trace show run.rct --object 12\n  rolecall trace show run.rct --from 500 --limit 40"
)]
pub struct ShowArgs {
    /// A trace: binary, JSON Lines, CSV, or a folder of runs; `-` is stdin
    trace: PathBuf,
    /// Start at this event
    #[arg(long, value_name = "EVENT", default_value_t = 1)]
    from: u64,
    /// Stop after this many
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Only the events that mention the object with this id
    #[arg(long, value_name = "ID", value_parser = |text: &str| text.rsplit('@').next().unwrap_or(text).parse::<u32>())]
    object: Option<u32>,
    /// Only the events of this thread
    #[arg(long, value_name = "NAME")]
    thread: Option<String>,
    /// Wait for more events until the run ends
    #[arg(long)]
    follow: bool,
}

impl ShowArgs {
    fn selects(&self, event: &Event) -> bool {
        let (subject, value) = match event.what {
            What::Call(call) => (call.receiver, None),
            What::Return(call, value) => (call.receiver, value.object()),
            What::Throw(call, exception) => (call.receiver, exception),
            What::Write(write) => (write.target, write.value.object()),
            What::Collect(object) => (Some(object), None),
        };
        let mut mentioned = event.args.iter().copied().map(Value::object).chain([subject, value]).flatten();
        event.index >= self.from
            && self.object.is_none_or(|id| mentioned.any(|object| object.id == id))
            && self.thread.as_ref().is_none_or(|name| event.catalog[event.thread].name.as_str() == name)
    }
}

pub fn show(args: ShowArgs, console: &Console) -> Result<Outcome> {
    if console.format() != render::Format::Table {
        let error = Diagnostic::error("usage", "`trace show` prints only a log");
        return Err(error.help("`trace export` writes CSV and JSON Lines"));
    }
    let mut reader = if args.follow { Reader::follow_run(&args.trace) } else { Reader::open_or_stdin(&args.trace) }?;
    let (mut read, mut shown, mut depths) = (Ok(()), 0, Vec::new());
    console.write(|out| {
        while args.limit != Some(shown)
            && let Ok(Some(event)) = reader.next_event().map_err(|error| read = Err(error))
        {
            let open = trace::grown(&mut depths, event.thread.0 as usize);
            let depth = if let What::Collect(_) = event.what { 0 } else { *open };
            *open = event.call().map_or(*open, |call| call.depth as usize + usize::from(call.index == event.index));
            if args.selects(&event) {
                shown += 1;
                writeln!(out, "{}", render::trace::event(&event, depth))?;
                if args.follow {
                    out.flush()?;
                }
            }
        }
        Ok(())
    });
    read?;
    if shown == 0 && reader.events_read() > 0 {
        let message = format!("none of the {} events is among those asked for", reader.events_read());
        let threads = reader.catalog().threads.iter().map(|thread| thread.name.as_str());
        let warning = Diagnostic::warning("no-match", message);
        let misspelt = args.thread.filter(|name| threads.clone().all(|known| known != name));
        console.report(&misspelt.iter().fold(warning, |warning, name| warning.suggest(name, threads.clone())));
    }
    finish(&reader, console)
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExportFormat {
    #[value(alias = "json")]
    Jsonl,
    Csv,
    Binary,
}

/// Write a trace as JSON Lines or CSV, or one of those as a binary trace
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall trace export run.rct --out run.csv")]
pub struct ExportArgs {
    /// A trace: binary, JSON Lines, CSV, or a folder of runs; `-` is stdin
    trace: PathBuf,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// [default: csv for FILE.csv, binary for FILE.rct, else jsonl]
    #[arg(long, value_name = "FORMAT")]
    format: Option<ExportFormat>,
}

pub fn export(args: ExportArgs, console: &Console) -> Result<Outcome> {
    args.out.iter().try_for_each(|out| files::check_not_input(out, [&args.trace]))?;
    let ending = args.out.as_deref().and_then(Path::extension).and_then(|it| it.to_str()).map(str::to_lowercase);
    let form = match (args.format, ending.as_deref()) {
        (Some(ExportFormat::Csv), _) | (None, Some("csv")) => Form::Csv,
        (Some(ExportFormat::Binary), _) | (None, Some("rct")) => Form::Binary,
        _ => Form::JsonLines,
    };
    let mut reader = Reader::open_or_stdin(&args.trace)?;
    let mut damage = None;
    let mut write = |out: &mut dyn io::Write| {
        trace::export(&mut reader, form, out).unwrap_or_else(|error| {
            damage = Some(error);
            Err(io::ErrorKind::InvalidData.into())
        })
    };
    let written = match &args.out {
        Some(path) => files::check_output_of_kind(path, "rct").and_then(|()| files::write_atomically(path, write)),
        None => {
            console.write(&mut write);
            Ok(())
        }
    };
    damage.map_or(written, Err).and_then(|()| finish(&reader, console))
}
