//! Relations with their columns and meanings, each under the name that a goal calls it by.

use itertools::Itertools;

use super::table::Grid;
use super::{Format, Style};
use crate::datalog::RelationInfo;

fn origin(relation: &RelationInfo) -> &str {
    relation.module.as_deref().unwrap_or("facts")
}

fn columns(relation: &RelationInfo, with_types: bool) -> String {
    let columns = relation.columns.iter();
    let mut columns =
        columns.map(|it| if with_types { format!("{}: {}", it.name, it.type_name) } else { it.name.clone() });
    columns.join(", ")
}

/// A line for each, under a heading for each module.
pub fn list(relations: &[(String, &RelationInfo)], format: Format, style: Style) -> String {
    if format != Format::Table {
        return details(relations, format, style);
    }
    let mut text = String::new();
    for group in relations.chunk_by(|(_, left), (_, right)| left.module == right.module) {
        text += &format!("{}\n", style.bold(origin(group[0].1)));
        for (name, relation) in group {
            let sentence = style.dim(relation.doc.sentence().unwrap_or_default());
            text += format!("  {:<44}  {sentence}", format!("{name}({})", columns(relation, false))).trim_end();
            text.push('\n');
        }
    }
    text
}

pub fn details(relations: &[(String, &RelationInfo)], format: Format, style: Style) -> String {
    let mut grid = Grid::new(["relation", "module", "columns", "meaning"]);
    let mut text = String::new();
    for (name, relation) in relations {
        let (columns, origin) = (columns(relation, true), origin(relation));
        grid.push([name, origin, &columns, &relation.doc.0.join("\n")].map(Into::into));
        text += &format!("{}({columns})  {}\n", style.bold(name), style.dim(&format!("in {origin}")));
        text.extend(relation.doc.0.iter().map(|line| format!("  {line}\n")));
    }
    if format == Format::Table { text } else { grid.render(format, style) }
}
