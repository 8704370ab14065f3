//! `rolecall rules`.

mod test;

use std::path::PathBuf;
use std::sync::Arc;

use super::options::Sources;
use super::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::render::table::Grid;
use crate::render::{self, Format};
use crate::workspace::Workspace;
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
    /// List the patterns, or the modules that rules can use
    #[command(after_help = "Example:\n  rolecall rules list --rules my-rules")]
    List {
        /// List the modules of rules that are no pattern, such as java.fields
        #[arg(long)]
        modules: bool,
        #[command(flatten)]
        own: OwnRules,
    },
    /// Print the file of a pattern or a module
    #[command(after_help = "Example:\n  rolecall rules show java.fields")]
    Show {
        /// A pattern such as observer, or a module such as java.fields
        name: String,
        #[command(flatten)]
        own: OwnRules,
    },
    /// Copy a built-in file, to change it and pass it to --rules
    #[command(after_help = "Example:\n  rolecall rules copy observer my-rules/")]
    Copy {
        /// A pattern such as observer, or a module such as java.fields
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

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    match args.action {
        Action::List { modules, own } => {
            let workspace = own.into_sources().load_if_any(console)?;
            let (format, style) = (console.format(), console.style());
            console.print(&match modules {
                true => other_modules(&workspace)?.render(format, style),
                false => render::patterns::catalog(&workspace.patterns()?, format, style),
            });
        }
        Action::Show { name, own } => show(&*source_of(&name, &*own.into_sources().load_if_any(console)?)?, console),
        Action::Copy { name, to, force } => {
            let source = source_of(&name, &*OwnRules::default().into_sources().load_if_any(console)?)?;
            let path = copy(&source, to, force)?;
            console.note(&format!("wrote {0}; use it with --rules {0}", path.display()));
        }
        Action::Test(args) => return test::run(args, console),
    }
    Ok(Outcome::Holds)
}

fn other_modules(workspace: &Workspace) -> Result<Grid> {
    let mut names: Vec<_> = workspace.engine.modules().map(|(name, _)| name).collect();
    names.sort_unstable();
    let mut grid = Grid::new(["module", "about"]);
    for name in names {
        let module = workspace.engine.module(name)?;
        if module.patterns.is_empty() {
            grid.push([name.into(), module.header.lines().next().unwrap_or_default().trim().into()]);
        }
    }
    Ok(grid)
}

fn source_of(name: &str, workspace: &Workspace) -> Result<Arc<Source>> {
    let catalog = workspace.patterns()?;
    let modules = || workspace.engine.modules().map(|(name, _)| name);
    match patterns::lookup(&catalog, name) {
        Ok(pattern) => Ok(pattern.source.clone()),
        Err(_) if modules().any(|module| module == name) => Ok(workspace.engine.module(name)?.source.clone()),
        Err(unknown) => Err(unknown.suggest(name, modules().filter(|module| module.contains('.')))),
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

fn copy(source: &Source, to: PathBuf, force: bool) -> Result<PathBuf> {
    let is_file = to.extension().is_some_and(|extension| extension == "dl") && !to.is_dir();
    let path = if is_file { to } else { to.join(source.name.rsplit(['/', '\\']).next().unwrap_or_default()) };
    if path.exists() && !force {
        let error = Diagnostic::error("exists", format!("{} is there already", path.display()));
        return Err(error.help("name another place, or replace it with --force"));
    }
    files::write_text(&path, &source.text).map(|()| path)
}
