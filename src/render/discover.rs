//! A discovered architecture as tables, JSON, Acme and a picture.

mod acme;
mod json;
mod picture;

use std::io::{self, Write};

pub use acme::write as write_acme;
pub use json::write as write_json;
pub use picture::graph;

use super::table::{Grid, row};
use super::{Format, Style, count, escape_xml, printable, short_name};
use crate::discover::{Architecture, Element, Findings, Origin};

/// A discrepancy lists so many of the elements that show it.
const LISTED: usize = 5;

fn properties(element: &Element) -> String {
    element.properties.iter().flat_map(|(name, value)| [" ", name, "=", value]).skip(1).collect()
}

/// `a, b -> c` where a connector has a direction, else `a, b`.
fn ends(architecture: &Architecture, connector: usize) -> String {
    let mut sides: [String; 3] = Default::default();
    for (component, direction) in architecture.ends(connector) {
        let side = &mut sides[direction as usize];
        side.extend([if side.is_empty() { "" } else { ", " }, &architecture.components[component].name]);
    }
    let [sources, unstated, sinks] = sides;
    if sources.is_empty() && sinks.is_empty() {
        return unstated;
    }
    let rest = if unstated.is_empty() { unstated } else { format!("; {unstated}") };
    format!("{sources} -> {sinks}{rest}").trim().to_owned()
}

fn origin(origin: &Origin) -> String {
    let line = if origin.line == 0 { String::new() } else { format!(" at line {}", origin.line) };
    format!("event {}: {}{line}", origin.event, short_name(origin.what.as_str()))
}

/// An event that leaves the net, as XML.
pub fn operation(name: &str, attributes: &[(&str, String)]) -> String {
    let attributes: String =
        attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", escape_xml(&printable(value)))).collect();
    format!("<{name}{attributes}/>")
}

/// A row for each component, connector, discrepancy and violation.
pub fn write_csv(out: &mut dyn Write, findings: &Findings) -> io::Result<()> {
    let architecture = &findings.architecture;
    let mut grid = Grid::new(["kind", "name", "type", "ends", "details"]);
    for element in &architecture.components {
        grid.push(row!["component", &*element.name, &*element.type_name, "", properties(element)]);
    }
    for (index, element) in architecture.connectors.iter().enumerate() {
        grid.push(row![
            "connector",
            &*element.name,
            &*element.type_name,
            ends(architecture, index),
            properties(element)
        ]);
    }
    for discrepancy in findings.discrepancies.iter().flatten() {
        for name in discrepancy.names(architecture) {
            grid.push(row!["discrepancy", name, discrepancy.kind.name(), "", &discrepancy.message]);
        }
    }
    for (rule, message) in findings.violations.iter().flatten() {
        grid.push(row!["violation", rule, "", "", message]);
    }
    grid.write(out, Format::Csv, Style::PLAIN)
}

/// With `origins`, also the events that made each component and connector.
pub fn write_table(out: &mut dyn Write, findings: &Findings, origins: bool, style: Style) -> io::Result<()> {
    let architecture = &findings.architecture;
    let mut components = Grid::new(["component", "type", "properties"]);
    for element in &architecture.components {
        components.push(row![&*element.name, &*element.type_name, properties(element)]);
    }
    let mut connectors = Grid::new(["connector", "type", "ends", "properties"]);
    for (index, element) in architecture.connectors.iter().enumerate() {
        connectors.push(row![&*element.name, &*element.type_name, ends(architecture, index), properties(element)]);
    }
    let mut events = Grid::new(["element", "made by"]);
    for element in architecture.components.iter().chain(&architecture.connectors).filter(|_| origins) {
        element.origins.iter().for_each(|made| events.push(row![&*element.name, origin(made)]));
    }
    for grid in [components, connectors, events].iter().filter(|grid| !grid.is_empty()) {
        grid.write(out, Format::Table, style).and_then(|()| writeln!(out))?;
    }
    out.write_all(verdict(findings, style).as_bytes())
}

/// The discrepancies, the violations and a summary.
pub fn verdict(findings: &Findings, style: Style) -> String {
    let mut lines = Vec::new();
    let architecture = &findings.architecture;
    for discrepancy in findings.discrepancies.iter().flatten() {
        lines.push(format!(
            "{} {}",
            style.bad(&format!("{}:", discrepancy.kind.name())),
            printable(&discrepancy.message)
        ));
        for element in discrepancy.subjects.iter().take(LISTED).map(|subject| subject.element(architecture)) {
            let made = element.creation().map(|made| format!(" ({})", origin(made))).unwrap_or_default();
            lines.push(format!("  {}", printable(&format!("{}{made}", element.name))));
        }
        if discrepancy.subjects.len() > LISTED {
            lines.push(format!("  and {} more", discrepancy.subjects.len() - LISTED));
        }
        if let Some((name, line)) = &discrepancy.documented {
            lines.push(format!("  {}", style.dim(&printable(&format!("{name} is documented on line {line}")))));
        }
    }
    for (rule, message) in findings.violations.iter().flatten() {
        lines.push(format!("{} {}", style.bad(&format!("{rule}:")), printable(message)));
    }
    let (components, connectors) =
        (count(architecture.components.len(), "component"), count(architecture.connectors.len(), "connector"));
    let mut summary = format!("{components} and {connectors} from {}", count(findings.events as usize, "event"));
    let verdicts = [
        (findings.discrepancies.as_ref().map(Vec::len), "discrepancy"),
        (findings.violations.as_ref().map(Vec::len), "style violation"),
    ];
    for (found, noun) in verdicts {
        match found {
            None => {}
            Some(0) => summary += &format!("; {}", style.good(&format!("no {noun}"))),
            Some(found) => summary += &format!("; {}", style.bad(&count(found, noun))),
        }
    }
    lines.push(summary);
    lines.join("\n") + "\n"
}
