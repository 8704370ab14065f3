//! `rolecall discover`.

use std::io;
use std::path::PathBuf;

use super::{Console, Outcome};
use crate::diagnostic::Result;
use crate::discover::{self, Documented, Events, Findings, Mapping, Watcher};
use crate::files;
use crate::progress::Progress;
use crate::render::{Style, discover as render};

/// Find the architecture of a run, and compare it with the documented one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall discover client-server run.trace --with jdbc --documented shop.arch")]
pub struct Args {
    /// A DiscoSTEP file, or a built-in mapping: client-server, jdbc, pipe-and-filter, publish-subscribe
    mapping: String,
    /// A trace or XML events; `-` reads them from stdin as they come
    events: PathBuf,
    /// Apply this mapping too
    #[arg(long, value_name = "MAPPING")]
    with: Vec<String>,
    /// The architecture to compare with, in the short form or in Acme
    #[arg(long, value_name = "FILE")]
    documented: Option<PathBuf>,
    /// Show the events that made each element
    #[arg(long)]
    origins: bool,
    /// Write each change of the architecture to stderr as it happens
    #[arg(long)]
    watch: bool,
    /// How to print the architecture
    #[arg(long, value_name = "FORMAT", default_value = "table")]
    format: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Output {
    Table,
    Csv,
    Json,
    Acme,
    Svg,
    Dot,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mapping = Mapping::load(&[&[args.mapping.clone()], &args.with[..]].concat())?;
    let documented = args.documented.as_deref().map(|path| Documented::parse(files::read_source(path)?)).transpose()?;
    let events = match args.events.to_str() {
        Some("-") => Events::new("stdin".into(), io::stdin())?,
        _ => Events::open(&args.events)?,
    };
    let show = |name: &str, attributes: &[(&str, String)]| console.note(&render::operation(name, attributes));
    console.stage("discovering", 0);
    let mut findings = discover::discover(&mapping, events, args.watch.then_some(&show as Watcher), console)?;
    findings.discrepancies = documented.map(|documented| discover::compare(&findings.architecture, &documented));
    print(&args, &findings, console)?;
    Ok(if findings.hold() { Outcome::Holds } else { Outcome::DoesNotHold })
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
