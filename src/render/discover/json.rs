//! An architecture as JSON, one element a line.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::discover::{Architecture, Element, Findings};

/// Written as it is walked, as there may be very many.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

struct Properties<'a>(&'a Element);

impl Serialize for Properties<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.properties.iter().map(|(name, value)| (name, value)))
    }
}

#[derive(Clone, Copy)]
enum Position {
    Component,
    Connector(usize),
    Port,
    Role(usize, usize),
}

#[derive(Clone, Copy)]
struct Described<'a> {
    architecture: &'a Architecture,
    element: &'a Element,
    position: Position,
    origins: bool,
}

#[derive(Serialize)]
struct Port<'a> {
    component: &'a str,
    port: &'a str,
}

impl Serialize for Described<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { architecture, element, .. } = *self;
        let parts = |position: fn(usize, usize) -> Position, owner| {
            List(element.parts.iter().enumerate().map(move |(index, element)| Self {
                element,
                position: position(owner, index),
                ..*self
            }))
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &element.name)?;
        map.serialize_entry("type", &element.type_name)?;
        map.serialize_entry("properties", &Properties(element))?;
        match self.position {
            Position::Component => map.serialize_entry("ports", &parts(|_, _| Position::Port, 0))?,
            Position::Connector(index) => {
                let ends =
                    architecture.attachments_of(index).iter().map(|end| &architecture.components[end.component].name);
                map.serialize_entry("ends", &List(ends))?;
                map.serialize_entry("roles", &parts(Position::Role, index))?;
            }
            Position::Port => {}
            Position::Role(connector, role) => {
                let ports = architecture.attachments_at(connector, role).iter().map(|end| {
                    let component = &architecture.components[end.component];
                    Port { component: &component.name, port: &component.parts[end.port].name }
                });
                map.serialize_entry("attached", &List(ports))?;
            }
        }
        if self.origins {
            let origins = element
                .origins
                .iter()
                .map(|origin| json!({"event": origin.event, "what": origin.what, "line": origin.line}));
            map.serialize_entry("origins", &List(origins))?;
        }
        map.end()
    }
}

fn list(out: &mut dyn Write, name: &str, items: impl Iterator<Item: Serialize>) -> io::Result<()> {
    write!(out, "  \"{name}\": [")?;
    let mut line = Vec::new();
    for item in items {
        let separator: &[u8] = if line.is_empty() { b"\n    " } else { b",\n    " };
        line.clear();
        line.extend(separator);
        serde_json::to_writer(&mut line, &item)?;
        out.write_all(&line)?;
    }
    writeln!(out, "{}],", if line.is_empty() { "" } else { "\n  " })
}

pub fn write(out: &mut dyn Write, findings: &Findings, origins: bool) -> io::Result<()> {
    let architecture = &findings.architecture;
    let describe = |element, position| Described { architecture, element, position, origins };
    writeln!(out, "{{")?;
    list(out, "components", architecture.components.iter().map(|element| describe(element, Position::Component)))?;
    let connectors = architecture.connectors.iter().enumerate();
    list(out, "connectors", connectors.map(|(index, element)| describe(element, Position::Connector(index))))?;
    if let Some(discrepancies) = &findings.discrepancies {
        let described = discrepancies.iter().map(|discrepancy| {
            let documented = discrepancy.documented.as_ref().map(|(name, line)| json!({"name": name, "line": line}));
            let (kind, elements) = (discrepancy.kind.name(), discrepancy.names(architecture));
            json!({"kind": kind, "message": discrepancy.message, "elements": elements, "documented": documented})
        });
        list(out, "discrepancies", described)?;
    }
    if let Some(violations) = &findings.violations {
        list(out, "violations", violations.iter().map(|(rule, message)| json!({"rule": rule, "message": message})))?;
    }
    writeln!(out, "  \"events\": {},\n  \"tokens\": {}\n}}", findings.events, findings.tokens)
}
