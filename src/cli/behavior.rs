//! `rolecall behavior`.

use std::path::{Path, PathBuf};

use super::options::Sources;
use super::{Console, Outcome};
use crate::behavior::{self, DEFAULT_DEPTH};
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::Sort;
use crate::files;
use crate::patterns::{Instance, Selection};
use crate::progress::Progress;
use crate::render::sequence::{self, Checked};
use crate::render::{self, count};

/// Show how pattern instances behave, as sequence diagrams found in the code or in a run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall behavior src --pattern observer --class Inventory --format mermaid")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// Only this pattern, such as factory-method; may be repeated
    #[arg(long = "pattern", value_name = "ID", value_delimiter = ',')]
    patterns: Vec<String>,
    /// Only instances with this class as an anchor; may be repeated
    #[arg(long = "class", value_name = "NAME")]
    classes: Vec<String>,
    /// Weak candidates too
    #[arg(long)]
    all: bool,
    /// Show the instances that this recorded run confirms, with the calls that do
    #[arg(long, value_name = "FILE", conflicts_with = "depth")]
    trace: Option<PathBuf>,
    /// How deep calls may nest in the model
    #[arg(long, value_name = "N", default_value_t = DEFAULT_DEPTH as u8, value_parser = clap::value_parser!(u8).range(1..=32))]
    depth: u8,
    /// How to print results; promela is the model and the formula, for SPIN
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// Write a file for each instance into this folder; for diagrams and Promela
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
    Mermaid,
    Plantuml,
    Svg,
    Promela,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    if args.out.is_some() && matches!(args.format, Format::Table | Format::Csv | Format::Json) {
        return Err(Diagnostic::error("usage", "`--out` needs `--format mermaid`, `plantuml`, `svg` or `promela`"));
    }
    let mut workspace = args.sources.load(console)?;
    let classes =
        args.classes.iter().map(|class| workspace.names().resolve(class, Sort::Class)).collect::<Result<Vec<_>>>()?;
    let mut instances = workspace.instances(&Selection { patterns: args.patterns, all: args.all }, console)?;
    instances.retain(|instance| classes.iter().all(|&class| instance.anchors().any(|anchor| anchor.element == class)));
    console.stage("checking behaviour", 0);
    let behaviors = workspace.behaviors(&instances)?;
    let outcomes: Vec<_> = match &args.trace {
        None => behaviors.check_all(args.depth.into())?.into_iter().enumerate().collect(),
        Some(trace) => {
            let confirmed = workspace.replay(&instances, trace, console)?.into_iter();
            confirmed.map(|(at, witness)| (at, behavior::Outcome::Shown(witness))).collect()
        }
    };
    let checked = |at: usize, outcome| {
        Some((at, Checked { instance: &instances[at], behavior: behaviors.behavior(at)?, outcome }))
    };
    let (places, all): (Vec<usize>, Vec<Checked<'_>>) =
        outcomes.iter().filter_map(|(at, outcome)| checked(*at, outcome)).unzip();

    let diagrams = |draw: fn(&behavior::Witness) -> String| {
        all.iter().filter_map(|one| Some((one.instance, draw(one.witness()?)))).collect()
    };
    let list = |format| console.print(&sequence::outcomes(&all, format, console.style()));
    let deliver = |documents, extension| deliver(documents, extension, args.out.as_deref(), console);
    match args.format {
        Format::Table => list(render::Format::Table),
        Format::Csv => list(render::Format::Csv),
        Format::Json => list(render::Format::Json),
        Format::Mermaid => deliver(diagrams(sequence::mermaid), "mmd")?,
        Format::Plantuml => deliver(diagrams(sequence::plantuml), "puml")?,
        Format::Svg => deliver(diagrams(sequence::svg), "svg")?,
        Format::Promela => {
            let model = |&at: &usize| {
                behaviors.promela(at, args.depth.into()).map(|text| Some((&instances[at], text?))).transpose()
            };
            deliver(places.iter().filter_map(model).collect::<Result<_>>()?, "pml")?;
        }
    }
    if args.format == Format::Table && args.trace.is_some() {
        console.note(&format!("{}: the run shows {}", count(instances.len(), "candidate"), all.len()));
    } else if args.format == Format::Table {
        let shown = all.iter().filter(|one| one.witness().is_some()).count();
        let rejected = outcomes.iter().filter(|(_, outcome)| matches!(outcome, behavior::Outcome::Absent)).count();
        let (total, cut, others) =
            (count(instances.len(), "candidate"), all.len() - shown - rejected, instances.len() - all.len());
        console.note(&format!(
            "{total}: {shown} shown, {rejected} rejected, {cut} cut short, {others} with no behaviour to show"
        ));
    }
    Ok(Outcome::Holds)
}

fn deliver(
    documents: Vec<(&Instance, String)>,
    extension: &str,
    folder: Option<&Path>,
    console: &Console,
) -> Result<()> {
    match (&documents[..], folder) {
        ([], _) => Err(Diagnostic::error("no-instance", "no instance has this to show")
            .help("without `--format`, the command says why")),
        ([(_, only)], None) => {
            console.print(only);
            Ok(())
        }
        (several, None) => {
            let ids: Vec<&str> = several.iter().take(5).map(|(instance, _)| &*instance.id).collect();
            Err(Diagnostic::error(
                "several-instances",
                format!("{} match, such as {}", count(several.len(), "instance"), ids.join(", ")),
            )
            .help("pick one with `--pattern` and `--class`, or write them all with `--out DIR`"))
        }
        (all, Some(folder)) => {
            let mut taken = rustc_hash::FxHashSet::default();
            for (instance, text) in all {
                let safe = |character: char| {
                    if character.is_ascii_alphanumeric() || character == '.' { character } else { '-' }
                };
                let stem: String = instance.id.chars().map(safe).take(200).collect();
                let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
                let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
                files::write_text(&folder.join(format!("{name}.{extension}")), text)?;
            }
            console.note(&format!("wrote {} to {}", count(all.len(), "file"), folder.display()));
            Ok(())
        }
    }
}
