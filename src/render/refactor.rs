//! Generated programs, verdicts on refactorings, and campaigns.

mod campaign;
mod verdict;

pub use campaign::campaign;
use itertools::Itertools;
use serde_json::json;
pub use verdict::verdict;

use super::table::{Grid, row};
use super::{Format, Style};
use crate::refactor::engine::Files;
use crate::refactor::generate::{Program, Target};

pub fn programs(programs: &[(Program, Vec<Target>)], format: Format) -> String {
    match format {
        Format::Json => {
            let describe = |(program, targets): &(Program, _)| json!({"id": program.id(), "files": Files::from_iter(program.files()), "targets": targets});
            format!("{:#}", json!({"programs": programs.iter().map(describe).collect::<Vec<_>>()}))
        }
        Format::Csv => {
            let mut grid = Grid::new(["program", "file", "text"]);
            for (program, _) in programs {
                program.files().into_iter().for_each(|(file, text)| grid.push(row![program.id(), file, text]));
            }
            grid.render(format, Style::PLAIN)
        }
        Format::Table => {
            let listing = |(program, _): &(Program, _)| format!("// {}\n{}", program.id(), program.text());
            programs.iter().map(listing).join("\n")
        }
    }
}
