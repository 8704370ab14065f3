//! `rolecall check`.

use std::path::PathBuf;

use super::options::Sources;
use super::{Console, Outcome, Session};
use crate::check::{Baseline, Config, Standing};
use crate::diagnostic::Result;
use crate::files;
use crate::render::{self, Format, count};
use crate::service::{Service, Setup};

/// Check every chart and rule of a project, for CI
///
/// The project is that of the nearest rolecall.toml, in or above a PATH or the working folder. With no PATH, or
/// the folder of that file, its `sources` are checked; any other PATH takes their place.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall check --sarif rolecall.sarif")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// The configuration [default: the nearest rolecall.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// An earlier version, for rules about a change: a folder, or a Git revision of the sources
    #[arg(long, value_name = "VERSION")]
    before: Option<PathBuf>,
    /// How to print results
    #[arg(long, value_enum, default_value = "table")]
    format: CheckFormat,
    /// Write SARIF 2.1.0 to this file as well
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    /// Write a report to a file as well, such as junit=target/rolecall.xml
    #[arg(long, value_name = "FORMAT=FILE", value_parser = report_file)]
    report: Vec<(CheckFormat, PathBuf)>,
    /// Fail on excuses that excuse nothing, and on entries of the baseline that are fixed
    #[arg(long)]
    strict: bool,
    /// Freeze all present violations in the baseline
    #[arg(long, group = "baseline")]
    update_baseline: bool,
    /// Drop fixed violations from the baseline, and add none
    #[arg(long, group = "baseline")]
    prune_baseline: bool,
    /// Report frozen violations too
    #[arg(long, group = "baseline")]
    no_baseline: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CheckFormat {
    Table,
    Csv,
    Json,
    Sarif,
    Junit,
    Github,
    Gitlab,
    Markdown,
}

fn report_file(text: &str) -> Result<(CheckFormat, PathBuf), String> {
    let (format, file) = text.split_once('=').filter(|(_, file)| !file.is_empty()).ok_or("expected FORMAT=FILE")?;
    let format = clap::ValueEnum::from_str(format, false).map_err(|_| format!("`{format}` is no value of --format"))?;
    Ok((format, file.into()))
}

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    let config = configuration(&args, session)?;
    let mut baseline = if args.no_baseline { Baseline::default() } else { Baseline::read(&config.baseline)? };
    let setup = Setup { before: args.before.clone(), ..setup(&args.sources, &config, session, console) };
    let service = session.service(&setup, console)?;
    let mut report = service.check(&config, &baseline, console)?;
    if args.update_baseline || args.prune_baseline {
        if report.count(Standing::Unchecked) > 0 {
            console.note("the baseline stays as it is until everything can be checked");
        } else {
            baseline = if args.update_baseline { report.baseline.updated } else { report.baseline.pruned };
            baseline.write(&config.baseline)?;
            console.note(&format!("wrote {} to {}", count(baseline.entry_count(), "entry"), config.baseline.display()));
            report = service.check(&config, &baseline, &crate::progress::Quiet::default())?;
        }
    }
    if args.strict {
        report.tighten(&config);
    }
    let has_no_place_for_it = matches!(args.format, CheckFormat::Csv | CheckFormat::Junit | CheckFormat::Gitlab);
    if let Some(unread) = render::check::other_languages(&report).filter(|_| has_no_place_for_it) {
        console.note(&unread);
    }
    let root = config.repository_root(service.paths());
    let rendered = |format, style| match format {
        CheckFormat::Table => render::check::report(&report, Format::Table, style),
        CheckFormat::Csv => render::check::report(&report, Format::Csv, style),
        CheckFormat::Json => render::check::report(&report, Format::Json, style),
        CheckFormat::Sarif => render::check::sarif(&report, &root),
        CheckFormat::Junit => render::check::junit(&report),
        CheckFormat::Github => render::check::github(&report, &root),
        CheckFormat::Gitlab => render::check::gitlab(&report, &root),
        CheckFormat::Markdown => render::check::markdown(&report, &root),
    };
    console.print(&rendered(args.format, console.style()));
    for (format, path) in args.report.into_iter().chain(args.sarif.map(|path| (CheckFormat::Sarif, path))) {
        files::write_text(&path, &rendered(format, render::Style::PLAIN))?;
    }
    Ok(Outcome::of(report.passes()))
}

fn configuration(args: &Args, session: &Session) -> Result<Config> {
    let loaded = session.prompt.as_deref().filter(|_| args.sources.paths.is_empty());
    match args.config.clone().or_else(|| Config::find(loaded.map_or(&args.sources.paths, Service::paths))) {
        Some(path) => Config::read(&path, &Default::default()),
        None if !args.sources.rules.is_empty() || session.is_at_prompt() => Config::blank(),
        None => Err(Config::missing().help("or name rule files with `--rules`")),
    }
}

/// The command line adds to the configuration. At the prompt, the program is the one that is loaded.
fn setup(sources: &Sources, config: &Config, session: &Session, console: &Console) -> Setup {
    let mut setup = sources.setup(console);
    if setup.java.paths.is_empty() && !session.is_at_prompt() {
        setup.java.paths.push(config.root.clone());
    }
    setup.with_config(config)
}
