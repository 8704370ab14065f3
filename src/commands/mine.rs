//! `rolecall mine`.

use std::path::PathBuf;

use super::options::Sources;
use super::{Console, Outcome, Session};
use crate::diagnostic::Result;
use crate::files;
use crate::mine::{self, Monitoring, Options};
use crate::progress::Progress;
use crate::render::{Style, mine as render};
use crate::trace::Reader;

/// Mine the usage protocols of classes from traces, as state machines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall mine run.rct --class BufferedWriter --save writer.tl")]
pub struct Args {
    /// Traces, whose models are united; `-` is stdin
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
    /// A class to mine [default: the project's main classes]
    #[arg(long = "class", value_name = "NAME")]
    classes: Vec<String>,
    /// Mine test code and libraries too
    #[arg(long, conflicts_with = "classes")]
    all_classes: bool,
    /// Let each field make states, settings and counters too
    #[arg(long)]
    all_fields: bool,
    /// Monitor no subcomponent: the baseline
    #[arg(long, conflicts_with_all = ["specifications", "monitor", "evaluate"])]
    null_abstraction: bool,
    /// A specification of subcomponents, such as a saved model; it goes before the built-in ones
    #[arg(long = "spec", value_name = "SPEC")]
    specifications: Vec<PathBuf>,
    /// Leave out close, collection-iterator and map-iterator
    #[arg(long)]
    no_built_in: bool,
    /// Which objects with a specification are monitored [default: all]
    #[arg(long, value_name = "WHICH")]
    monitor: Option<Monitor>,
    /// Calls on objects of this type count for whoever handed them out, as those on iterators do
    #[arg(long, value_name = "TYPE")]
    related: Vec<String>,
    /// Leave out the calls on iterators and enumerations
    #[arg(long)]
    no_related: bool,
    /// Tell states apart by these fields only: `count` or `Buffer#count`
    #[arg(long = "field", value_name = "NAME")]
    fields: Vec<String>,
    /// Leave this field out of the states
    #[arg(long = "ignore-field", value_name = "NAME")]
    ignored_fields: Vec<String>,
    /// Leave out the calls that end in an exception, also outside tests
    #[arg(long)]
    no_throws: bool,
    /// Give up a model that has more states, and name the fields that cause it
    #[arg(long, value_name = "N", default_value_t = mine::DEFAULT_MAX_STATES as u32, value_parser = clap::value_parser!(u32).range(2..))]
    max_states: u32,
    /// Report the share of the baseline's random walks that each model rejects
    #[arg(long)]
    evaluate: bool,
    /// The seed of those walks [default: 0]
    #[arg(long, value_name = "N", requires = "evaluate")]
    seed: Option<u64>,
    /// Also write the models as a specification, for `trace check` and `--spec`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// How to print the models
    #[arg(long, value_name = "FORMAT", default_value = "table")]
    format: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Monitor {
    /// Each, from its creation on
    All,
    /// Only those that are stored in a field before anyone uses them
    Fresh,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Output {
    Table,
    Csv,
    Json,
    Dot,
    Svg,
}

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    args.save.iter().try_for_each(|out| files::check_not_input(out, &args.traces))?;
    let options = Options {
        classes: args.classes,
        all_classes: args.all_classes,
        all_fields: args.all_fields,
        monitoring: match args.monitor {
            _ if args.null_abstraction => Monitoring::Off,
            Some(Monitor::Fresh) => Monitoring::Fresh,
            Some(Monitor::All) | None => Monitoring::All,
        },
        specifications: args.specifications,
        without_built_in: args.no_built_in,
        related: args.related,
        without_related: args.no_related,
        fields: args.fields,
        ignored_fields: args.ignored_fields,
        without_throws: args.no_throws,
        max_states: Some(args.max_states as usize),
        evaluate: args.evaluate.then(|| args.seed.unwrap_or(0)),
    };
    console.stage("mining", 0);
    let mined = mine::mine(args.traces.iter().map(|path| Reader::open_or_stdin(path)), &options, console)?;
    if session.is_at_prompt() {
        Sources::default().load_if_any(session, console)?.set_models(&mined)?;
    }
    if let Some(path) = &args.save {
        files::write_generated(path, &render::specification(&mined.models))?;
    }
    console.print(&match args.format {
        Output::Table => render::table(&mined, options.classes.is_empty(), console.style()),
        Output::Csv => render::csv(&mined),
        Output::Json => render::json(&mined),
        Output::Dot => render::graph(&mined.models).dot(),
        Output::Svg => render::graph(&mined.models)
            .svg()
            .map_err(|error| error.help("choose classes with --class, or use --format dot"))?,
    });
    if !mined.violations.is_empty() && !matches!(args.format, Output::Table | Output::Json) {
        console.note(render::violations(&mined, Style::PLAIN).trim_end());
    }
    Ok(Outcome::Holds)
}
