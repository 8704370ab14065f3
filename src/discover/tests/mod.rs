mod conformance;
mod language;
mod net;
mod xml;

use std::io::Cursor;

use super::{Architecture, Events, Findings, Mapping};
use crate::diagnostic::Result;
use crate::progress::Quiet;

/// The mapping of a text, beside which the `files` lie.
fn load_with(text: &str, files: &[(&str, &str)]) -> Result<Mapping> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain(&[("main.step", text)]) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    Mapping::load(&[folder.path().join("main.step").to_str().unwrap()])
}

fn load(text: &str) -> Mapping {
    load_with(text, &[]).unwrap_or_else(|error| panic!("{error}"))
}

fn try_run(mapping: &Mapping, events: impl Into<Vec<u8>>) -> Result<Findings> {
    super::discover(mapping, Events::new("events".into(), Cursor::new(events.into()))?, None, &Quiet::default())
}

fn run(mapping: &Mapping, events: &str) -> Findings {
    try_run(mapping, events).unwrap_or_else(|error| panic!("{error}"))
}

/// A line for each component and connector, without the events that made it.
fn outline(architecture: &Architecture) -> Vec<String> {
    let line = |element: &super::Element| {
        let properties: String = element.properties.iter().map(|(name, value)| format!(" {name}={value}")).collect();
        format!("{} {}", element.name, element.type_name).trim_end().to_owned() + &properties
    };
    let connectors = architecture.connectors.iter().enumerate().map(|(index, connector)| {
        let ends: Vec<_> = architecture.ends(index).map(|(end, _)| &*architecture.components[end].name).collect();
        format!("{} ({})", line(connector), ends.join(" "))
    });
    architecture.components.iter().map(line).chain(connectors).collect()
}

/// A mapping that passes the builder's own events straight on to it.
fn direct() -> Mapping {
    let kinds = ["component", "connector", "port", "role"];
    let events = ["create", "update", "remove"].iter().flat_map(|verb| kinds.map(|kind| format!("{verb}_{kind}")));
    let rule = |event: String| {
        format!("rule Pass_{event} {{ input {{ {event} $e; }} output {{ {event} $o; }} action {{? let $o := $e ?}} }}")
    };
    load(&events.chain(["attach".into(), "detach".into()]).map(rule).collect::<String>())
}
