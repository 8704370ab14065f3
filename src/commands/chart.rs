//! `rolecall chart`.

use std::path::{Path, PathBuf};

use super::options::Sources;
use super::verify::Subject;
use super::{Console, Outcome, Session};
use crate::codechart::{self, Chart};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::render::table::Grid;
use crate::render::{self, Format};
use crate::service::Service;

/// List, draw, detect, pin and recover Codecharts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall chart pin composite:Bundle src --out charts/bundle.chart")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the built-in charts
    #[command(after_help = "Example:\n  rolecall chart list")]
    List,
    /// Print a chart's text
    #[command(after_help = "Example:\n  rolecall chart show Composite")]
    Show {
        /// A built-in chart, or a chart file
        chart: PathBuf,
    },
    /// Find the assignments of a chart's open variables, with maximal sets
    #[command(after_help = "Example:\n  rolecall chart detect Composite src --assign component=Item")]
    Detect {
        #[command(flatten)]
        subject: Subject,
        /// Show every element of a set
        #[arg(long)]
        all: bool,
    },
    /// Write a chart with its assignment, ready to commit
    ///
    /// CHART may also be an instance that `patterns` finds, such as composite:Bundle. The chart is then
    /// made of the relations between its players.
    #[command(after_help = "Example:\n  rolecall chart pin Composite src --assign composite=Bundle --out bundle.chart")]
    Pin {
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        output: Output,
    },
    /// Write the chart of a package, ready to commit
    #[command(after_help = "Example:\n  rolecall chart recover shop.payment src --out payment.chart")]
    Recover {
        /// The package's whole name
        package: String,
        #[command(flatten)]
        sources: Sources,
        #[command(flatten)]
        output: Output,
    },
    /// Draw a chart; given a PATH, with its values, and its failed formulas in red
    #[command(after_help = "Example:\n  rolecall chart draw charts/bundle.chart src --out bundle.svg")]
    Draw {
        #[command(flatten)]
        subject: Subject,
        /// Write to this file, and not to stdout
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// The picture's format
        #[arg(long, value_enum, default_value = "svg")]
        format: PictureFormat,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PictureFormat {
    Svg,
    Dot,
}

#[derive(clap::Args)]
struct Output {
    /// Write to this file, and not to stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

impl Output {
    fn write(&self, text: &str, console: &Console) -> Result<()> {
        deliver(text, self.out.as_ref(), console, |path, text| match path.is_file() && !self.force {
            true => Err(Diagnostic::io("write", path, "it exists").help("`--force` replaces it")),
            false => files::replace_rule_file(path, "chart", text),
        })
    }
}

fn deliver(
    text: &str,
    out: Option<&PathBuf>,
    console: &Console,
    write: impl Fn(&Path, &str) -> Result<()>,
) -> Result<()> {
    match out {
        Some(path) => write(path, text).map(|()| console.note(&format!("wrote {}", path.display())))?,
        None => console.print(text),
    }
    Ok(())
}

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    match args.command {
        Command::List => {
            let mut grid = Grid::new(["chart", "summary"]);
            for chart in codechart::built_in()? {
                let summary = chart.summary();
                grid.push([chart.name.into(), summary.split_once(": ").map_or(&*summary, |(_, rest)| rest).into()]);
            }
            console.print(&grid.render(console.format(), console.style()));
        }
        Command::Show { chart } => console.print(&codechart::open(&chart, &Default::default())?.source.text),
        Command::Detect { subject, all } => {
            let chart = subject.open()?;
            let detection = subject.sources.load(session, console)?.detect(&chart, console)?;
            console.print(&render::chart::detection(&detection, all, console.format(), console.style()));
        }
        Command::Pin { subject, output } => return pin(&subject, &output, session, console),
        Command::Recover { package, sources, output } => {
            output.write(&sources.load(session, console)?.recover_package(&package)?, console)?;
        }
        Command::Draw { subject, out, format } => {
            let chart = subject.open()?;
            let is_at_prompt = session.is_at_prompt();
            let service = match subject.assign.is_empty() {
                true => subject.sources.load_if_any(session, console)?,
                false => subject.sources.load(session, console)?,
            };
            let is_bare = !service.has_program()
                || is_at_prompt && subject.assign.is_empty() && !chart.open_variables().is_empty();
            let verdict = if is_bare { None } else { Some(service.verify(&chart)?) };
            let picture = render::chart::picture(&chart, verdict.as_ref());
            let text = match format {
                PictureFormat::Svg => picture.svg()?,
                PictureFormat::Dot => picture.dot(),
            };
            deliver(&text, out.as_ref(), console, files::write_text)?;
        }
    }
    Ok(Outcome::Holds)
}

fn pin(subject: &Subject, output: &Output, session: &mut Session, console: &Console) -> Result<Outcome> {
    let typed = subject.chart.to_string_lossy();
    let text = if typed.contains(':') && !typed.contains(['/', '\\']) && !subject.chart.is_file() {
        if !subject.assign.is_empty() {
            return Err(Diagnostic::error("usage", "`--assign` is for a chart; an instance has its players"));
        }
        Some(subject.sources.load(session, console)?.recover_instance(&typed, console)?)
    } else {
        pin_chart(&subject.open()?, subject.sources.load(session, console)?, console)?
    };
    text.map_or(Ok(Outcome::DoesNotHold), |text| output.write(&text, console).map(|()| Outcome::Holds))
}

/// The chart with its one assignment; nothing if it has none.
fn pin_chart(chart: &Chart, service: &mut Service, console: &Console) -> Result<Option<String>> {
    let detection = service.detect(chart, console)?;
    if let [only] = &detection.assignments[..] {
        return Ok(Some(codechart::pinned(chart, only)));
    }
    console.note(&render::chart::detection(&detection, false, Format::Table, render::Style::PLAIN));
    if detection.assignments.is_empty() {
        return Ok(None);
    }
    let error = Diagnostic::error("ambiguous-assignment", "only one assignment can be pinned");
    Err(error.help("choose one by giving some of its values to `--assign`"))
}
