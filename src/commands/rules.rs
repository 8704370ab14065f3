//! `rolecall rules`.

mod test;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::Sources;
use super::{Console, Outcome, Session};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::render::table::Grid;
use crate::render::{self, Format};
use crate::service::Service;
use crate::{files, patterns};

/// Work with built-in and custom rules
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall rules copy observer my-rules/")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the patterns and the library of questions, or the modules that rules can use
    #[command(after_help = "Example:\n  rolecall rules list --rules my-rules")]
    List {
        /// List the modules of rules that are no pattern, such as java.fields
        #[arg(long)]
        modules: bool,
        /// List only the questions; without this, CSV and JSON have only the patterns
        #[arg(long, conflicts_with = "modules")]
        questions: bool,
        #[command(flatten)]
        own: OwnRules,
    },
    /// Print the file of a pattern, a question or a module
    #[command(after_help = "Example:\n  rolecall rules show java.fields")]
    Show {
        /// A pattern such as observer, a question such as long-methods, or a module such as java.fields
        name: String,
        /// Print the pattern's behaviour, and not its rules
        #[arg(long)]
        behavior: bool,
        #[command(flatten)]
        own: OwnRules,
    },
    /// Copy a built-in file, with its behaviour, to change it and pass it to --rules
    #[command(after_help = "Example:\n  rolecall rules copy observer my-rules/")]
    Copy {
        /// A pattern such as observer, a question such as long-methods, or a module such as java.fields
        name: String,
        /// A folder, or a file that ends in .dl
        #[arg(value_name = "DESTINATION", default_value = ".")]
        to: PathBuf,
        /// Replace a file that is there
        #[arg(long)]
        force: bool,
    },
    Test(test::Args),
}

#[derive(Default, clap::Args)]
struct OwnRules {
    /// Your own rules and patterns
    #[arg(long, value_name = "FILE_OR_DIR")]
    rules: Vec<PathBuf>,
}

impl OwnRules {
    fn into_sources(self) -> Sources {
        Sources { rules: self.rules, ..Sources::default() }
    }
}

pub fn run(args: Args, session: &mut Session, console: &Console) -> Result<Outcome> {
    match args.action {
        Action::List { modules, questions, own } => {
            let service = own.into_sources().load_if_any(session, console)?;
            let (format, style) = (console.format(), console.style());
            let patterns = || service.patterns().map(|all| render::patterns::catalog(&all, format, style));
            let library = || service.questions().map(|all| render::check::questions(&all, format, style));
            console.print(&match format {
                _ if modules => other_modules(service)?.render(format, style),
                _ if questions => library()?,
                Format::Table => format!("{}\n\n{}", patterns()?.trim_end(), library()?),
                _ => patterns()?,
            });
        }
        Action::Show { name, behavior, own } => {
            let sources = files_of(&name, own.into_sources().load_if_any(session, console)?)?;
            let lacks = || Diagnostic::error("no-behavior", format!("`{name}` has no behaviour"));
            show(sources.get(usize::from(behavior)).ok_or_else(lacks)?, console);
        }
        Action::Copy { name, to, force } => {
            let sources = files_of(&name, OwnRules::default().into_sources().load_if_any(session, console)?)?;
            let paths = copy(&sources, to, force)?;
            paths.iter().for_each(|path| console.note(&format!("wrote {}", path.display())));
            console.note(&format!("use it with --rules {}", paths[0].display()));
        }
        Action::Test(args) => return test::run(args, console),
    }
    Ok(Outcome::Holds)
}

fn other_modules(service: &Service) -> Result<Grid> {
    let mut grid = Grid::new(["module", "about"]);
    for name in service.modules() {
        let module = service.module(name)?;
        if module.patterns.is_empty() {
            grid.push([name.into(), module.header.lines().next().unwrap_or_default().trim().into()]);
        }
    }
    Ok(grid)
}

/// The rule file, then the behaviour if it is a pattern that has one.
fn files_of(name: &str, service: &Service) -> Result<Vec<Arc<Source>>> {
    let catalog = service.patterns()?;
    let (modules, questions) = (|| service.modules().into_iter(), service.questions()?);
    let name = questions.iter().find(|question| question.name == name).map_or(name, |question| &question.module);
    match patterns::lookup(&catalog, name) {
        Ok(pattern) => {
            Ok([pattern.source.clone()].into_iter().chain(service.behavior_of(pattern, &catalog)?).collect())
        }
        Err(_) if modules().any(|module| module == name) => Ok(vec![service.module(name)?.source.clone()]),
        Err(unknown) => {
            let others = modules().filter(|module| module.contains('.'));
            Err(unknown.suggest(name, others.chain(questions.iter().map(|question| &*question.name))))
        }
    }
}

fn show(source: &Source, console: &Console) {
    if console.format() == Format::Table {
        return console.print(&source.text);
    }
    let mut grid = Grid::new(["file", "text"]);
    grid.push([source.name.as_str().into(), source.text.as_str().into()]);
    console.print(&grid.render(console.format(), console.style()));
}

fn copy(sources: &[Arc<Source>], to: PathBuf, force: bool) -> Result<Vec<PathBuf>> {
    let is_file = files::has_extension(&to, "dl") && !to.is_dir();
    let rules = if is_file { to } else { to.join(Path::new(&sources[0].name).file_name().unwrap_or_default()) };
    let path = |source: &Arc<Source>| rules.with_extension(Path::new(&source.name).extension().unwrap_or_default());
    let paths: Vec<_> = sources.iter().map(path).collect();
    if let Some(taken) = paths.iter().find(|path| path.exists() && !force) {
        let error = Diagnostic::error("exists", format!("{} is there already", taken.display()));
        return Err(error.help("name another place, or replace it with --force"));
    }
    for (path, source) in paths.iter().zip(sources) {
        files::check_writable(path)?;
        files::write_atomically(path, |out| out.write_all(source.text.as_bytes()))?;
    }
    Ok(paths)
}
