//! Finding a chart: a file, or one of `rules/charts/`.

use std::path::Path;

use super::Chart;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::embedded;
use crate::files::Unsaved;

pub const EXTENSION: &str = "chart";

/// The names and texts of the built-in charts.
fn texts() -> impl Iterator<Item = (&'static str, &'static str)> {
    embedded::by_name("rules/charts/", ".chart")
}

fn parse((name, text): (&str, &str)) -> Result<Chart> {
    Chart::parse(name, Source::new(format!("{name}.{EXTENSION}"), text))
}

pub fn built_in() -> Result<Vec<Chart>> {
    texts().map(parse).collect()
}

/// A file if there is one at `reference`, else the built-in chart of that name, in any case and with any dashes.
pub fn open(reference: &Path, unsaved: &Unsaved) -> Result<Chart> {
    if reference.is_file() {
        let name = reference.file_stem().unwrap_or_default().to_string_lossy();
        return Chart::parse(&name, unsaved.read_source(reference)?);
    }
    built_in_named(&reference.to_string_lossy())
}

pub fn built_in_named(typed: &str) -> Result<Chart> {
    let found = texts().find(|(name, _)| name.eq_ignore_ascii_case(&typed.replace(['-', '_'], "")));
    found.map(parse).unwrap_or_else(|| {
        Err(Diagnostic::error("unknown-chart", format!("`{typed}` is neither a file nor a built-in chart"))
            .suggest(typed, texts().map(|(name, _)| name))
            .help("`rolecall chart list` shows the built-in charts"))
    })
}
