//! `rolecall fmt`.

use std::path::{Path, PathBuf};

use super::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::editing::{self, FileKind};
use crate::files;
use crate::order::Ordered;
use crate::render::count;

/// Format rule files, charts, specifications and mappings
///
/// Only white space changes. A file with a syntax error is left as it is.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall fmt --check rules charts")]
pub struct Args {
    /// Files that end in .dl, .chart, .tl or .step, and folders with them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing; name the files that are not in form, and exit 1 if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let found = args.paths.iter().map(|path| files_in(path)).collect::<Result<Vec<_>>>()?.concat().distinct();
    let (mut errors, mut changed) = (Vec::new(), 0);
    for path in &found {
        match format(path, args.check) {
            Ok(false) => continue,
            Ok(true) => console.print(&path.display().to_string()),
            Err(error) => errors.push(error),
        }
        changed += 1;
    }
    Diagnostic::all(errors)?;
    let verb = if args.check { "not in form" } else { "formatted" };
    console.note(&format!("{changed} of {} {verb}", count(found.len(), "file")));
    Ok(Outcome::of(!args.check || changed == 0))
}

/// In a folder, those that Git does not ignore.
fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in ignore::Walk::new(path) {
        let file = entry.map_err(|error| Diagnostic::io("read", path, error))?.into_path();
        found.extend((file.is_file() && FileKind::of(&file).is_some()).then_some(file));
    }
    if found.is_empty() {
        let verb = if path.is_dir() { "holds" } else { "is" };
        return Err(Diagnostic::error(
            "no-files",
            format!("{} {verb} no .dl, .chart, .tl or .step file", path.display()),
        ));
    }
    Ok(found)
}

/// Whether the file was not in form.
fn format(path: &Path, only_checks: bool) -> Result<bool> {
    let source = files::read_source(path)?;
    let text = editing::format(FileKind::of(path).expect("it was found by its ending"), &source)?;
    if text != source.text && !only_checks {
        files::rewrite_source(path, &text)?;
    }
    Ok(text != source.text)
}
