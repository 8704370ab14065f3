//! `rolecall behavior`.

use std::path::{Path, PathBuf};

use super::options::Sources;
use super::{Console, Outcome, Session};
use crate::behavior::{self, DEFAULT_DEPTH};
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::Sort;
use crate::files;
use crate::patterns::Instance;
use crate::render::sequence::{self, Checked};
use crate::render::{self, count};
use crate::service::Search;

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

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    if args.out.is_some() && matches!(args.format, Format::Table | Format::Csv | Format::Json) {
        return Err(Diagnostic::error("usage", "`--out` needs `--format mermaid`, `plantuml`, `svg` or `promela`"));
    }
    let service = args.sources.load(session, console)?;
    let classes =
        args.classes.iter().map(|class| service.names().resolve(class, Sort::Class)).collect::<Result<Vec<_>>>()?;
    let mut instances =
        service.find(&Search { all: args.all, ..Search::structure_of(args.patterns) }, console)?.instances;
    instances.retain(|instance| classes.iter().all(|&class| instance.anchors().any(|anchor| anchor.element == class)));
    let sequences = service.sequences(&instances, args.depth.into(), args.trace.as_deref(), console)?;
    let all: Vec<Checked<'_>> = sequences
        .iter()
        .map(|(at, behavior, outcome)| Checked { instance: &instances[*at], behavior, outcome })
        .collect();

    let diagrams = |draw: fn(&behavior::Witness) -> String| {
        all.iter().filter_map(|one| Some((one.instance, draw(one.outcome.witness()?)))).collect()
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
            let shown: Vec<Instance> = all.iter().map(|one| one.instance.clone()).collect();
            let models = all.iter().zip(service.promela(&shown, args.depth.into())?);
            deliver(models.filter_map(|(one, model)| Some((one.instance, model?))).collect(), "pml")?;
        }
    }
    if args.format == Format::Table && args.trace.is_some() {
        console.note(&format!("{}: the run shows {}", count(instances.len(), "candidate"), all.len()));
    } else if args.format == Format::Table {
        let shown = all.iter().filter(|one| one.outcome.witness().is_some()).count();
        let rejected = all.iter().filter(|one| matches!(one.outcome, behavior::Outcome::Absent(_))).count();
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
