//! Pattern instances: grouped for people, or whole for programs.

pub mod listing;
#[cfg(test)]
mod reference;

use std::io;

use itertools::Itertools;
use serde_json::json;

use super::table::{self, Cell, Grid, row};
use super::{Format, Style, printable, short_name, written};
use crate::order::Ordered;
use crate::patterns::{Instance, Pattern, Player, Role, Scale};

/// As JSON, or else with a row for each player.
pub fn write_instances(out: &mut dyn io::Write, instances: &[Instance], format: Format) -> io::Result<()> {
    if format != Format::Json {
        return write_rows(out, instances, None, format);
    }
    serde_json::to_writer_pretty(&mut *out, &Document { instances })?;
    writeln!(out)
}

/// Only one instance at a time is held as JSON.
#[derive(serde::Serialize)]
struct Document<'a> {
    #[serde(serialize_with = "each_as_json")]
    instances: &'a [Instance],
}

fn each_as_json<S: serde::Serializer>(instances: &&[Instance], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(instances.iter().map(as_json))
}

/// The roles that `class` and its members play.
pub fn roles(class: &str, instances: &[Instance], format: Format, style: Style) -> String {
    let is_own = |player: &Player| player.class() == class;
    if format != Format::Table {
        return written(|out| write_rows(out, instances, Some(class), format));
    }
    let mut grid = Grid::new(["pattern", "instance", "role", "element", "confidence", "at"]);
    for instance in instances {
        for (role, player) in instance.cast().filter(|(_, player)| is_own(player)) {
            let confidence = Cell::number(instance.confidence());
            grid.push(row![&instance.pattern, title(instance), &role.name, name(player), confidence, place(player)]);
        }
    }
    grid.render(format, style)
}

/// The sum behind a confidence, a line for each term.
pub fn confidence(instance: &Instance, style: Style) -> Vec<String> {
    let reasons = instance.reasons.iter().map(|reason| {
        let weight = format!("{:+.2}", f64::from(reason.weight) / 100.0);
        let weight = if reason.weight < 0 { style.bad(&weight) } else { style.good(&weight) };
        format!("{weight}  {}  {}", printable(&reason.sentence), style.dim(&format!("[{}]", reason.name)))
    });
    let sum = (instance.scale == Scale::LogOdds)
        .then(|| format!("{}  in all, as log-odds: a probability of {}", instance.sum(), instance.confidence()));
    std::iter::once(format!("{}  it has the structure", instance.base)).chain(reasons).chain(sum).collect()
}

pub fn catalog(patterns: &[Pattern], format: Format, style: Style) -> String {
    let is_brief = format == Format::Table;
    let more = if is_brief { &[][..] } else { &["roles", "variants", "file"] };
    let mut grid = Grid::new(["pattern", "family", "intent"].iter().chain(more).copied());
    for pattern in patterns {
        let roles: Vec<_> = pattern.roles.iter().map(|role| role.name.text.as_str()).collect();
        let mut cells = vec![pattern.id.clone(), pattern.family().to_owned(), pattern.title_and_intent().1];
        if !is_brief {
            cells.extend([roles.join(" "), pattern.variant_names().join(" "), pattern.source.name.clone()]);
        }
        grid.push(cells.into_iter().map(Cell::from));
    }
    grid.render(format, style)
}

/// The short names of the anchors.
pub fn title(instance: &Instance) -> String {
    instance.anchors().map(name).join(", ")
}

fn name(player: &Player) -> String {
    short_name(player.element.as_str())
}

fn place(player: &Player) -> String {
    match player.place {
        None => "(library)".into(),
        Some(place) if place.line == 0 => place.file.to_string(),
        Some(place) => format!("{}:{}", place.file, place.line),
    }
}

/// A row for each player, or for each that belongs to `class`.
fn write_rows(out: &mut dyn io::Write, instances: &[Instance], class: Option<&str>, format: Format) -> io::Result<()> {
    let headers = ["pattern", "instance", "role", "element", "file", "line", "confidence", "evidence", "dynamic"];
    let rows = instances.iter().flat_map(|instance| {
        let own = instance.cast().filter(|(_, it)| class.is_none_or(|class| it.class() == class));
        own.ordered_by_key(|&(role, _)| &role.name).into_iter().map(|(role, player)| {
            let Instance { pattern, id, evidence, dynamic, .. } = instance;
            let (file, line) = player.place.map_or(("", 0), |place| (place.file.as_str(), place.line));
            let confidence = Cell::number(instance.confidence());
            row![pattern, id, &role.name, player.element, file, line, confidence, evidence.name(), dynamic.name()]
        })
    });
    table::write(out, &headers.map(String::from), rows, format, Style::PLAIN)
}

fn as_json(instance: &Instance) -> serde_json::Value {
    let player = |player: &Player| {
        let (file, line) = player.place.map(|place| (place.file, place.line)).unzip();
        json!({"element": player.element, "file": file, "line": line})
    };
    let role = |role: &Role| json!({"role": role.name, "anchor": role.is_anchor, "players": role.players.iter().map(player).collect::<Vec<_>>()});
    let reasons = instance.reasons.iter().map(
        |reason| json!({"name": reason.name, "weight": f64::from(reason.weight) / 100.0, "sentence": reason.sentence}),
    );
    json!({
        "pattern": instance.pattern,
        "instance": instance.id,
        "confidence": instance.confidence().as_f64(),
        "scale": instance.scale.name(),
        "base": instance.base.as_f64(),
        "reasons": reasons.collect::<Vec<_>>(),
        "evidence": instance.evidence.name(),
        "dynamic": instance.dynamic.name(),
        "variants": instance.variants,
        "test_code": instance.is_test_code(),
        "roles": instance.roles.iter().map(role).collect::<Vec<_>>(),
    })
}
