//! An architecture as the relations of the schema.

use super::architecture::{Architecture, Element};
use super::conformance::Discrepancy;
use crate::relation::{Column, Kind, Table, Value};
use crate::symbol::Symbol;

fn table(columns: &[&str]) -> Table {
    let kind = |name: &str| if matches!(name, "event" | "line") { Kind::Number } else { Kind::Symbol };
    Table::new(columns.iter().map(|&name| Column::new(name, kind(name))).collect())
}

fn symbols<const N: usize>(texts: [&str; N]) -> [Value; N] {
    texts.map(|text| Symbol::intern(text).id())
}

pub fn tables(architecture: &Architecture, discrepancies: &[Discrepancy]) -> Vec<(&'static str, Table)> {
    let mut properties = table(&["kind", "element", "part", "property", "value"]);
    let mut origins = table(&["kind", "element", "part", "event", "what", "line"]);
    let mut describe = |kind, name, part, element: &Element| {
        let [kind_id, name_id, part_id] = symbols([kind, name, part]);
        for (property, value) in &element.properties {
            properties.push(&symbols([kind, name, part, property, value]));
        }
        for origin in &*element.origins {
            let number = |number: u64| number.min(i32::MAX as u64) as Value;
            origins.push(&[
                kind_id,
                name_id,
                part_id,
                number(origin.event),
                origin.what.id(),
                number(origin.line.into()),
            ]);
        }
    };
    let mut tables = Vec::new();
    for (elements, [kind, part_kind], [relation, part_relation]) in [
        (&architecture.components, ["component", "port"], ["Component", "ComponentPort"]),
        (&architecture.connectors, ["connector", "role"], ["Connector", "ConnectorRole"]),
    ] {
        let (mut wholes, mut parts) = (table(&[kind, "type"]), table(&[kind, part_kind, "type"]));
        for element in elements {
            wholes.push(&symbols([&element.name, &element.type_name]));
            describe(kind, &element.name, "", element);
            for part in &element.parts {
                parts.push(&symbols([&element.name, &part.name, &part.type_name]));
                describe(part_kind, &element.name, &part.name, part);
            }
        }
        tables.extend([(relation, wholes), (part_relation, parts)]);
    }
    let mut attachments = table(&["component", "port", "connector", "role", "direction"]);
    for attachment in &architecture.attachments {
        let (component, connector) =
            (&architecture.components[attachment.component], &architecture.connectors[attachment.connector]);
        let (port, role) = (&component.parts[attachment.port], &connector.parts[attachment.role]);
        attachments.push(&symbols([
            &component.name,
            &port.name,
            &connector.name,
            &role.name,
            role.property("direction").unwrap_or(""),
        ]));
    }
    let mut departures = table(&["kind", "element", "message"]);
    for discrepancy in discrepancies {
        for name in discrepancy.names(architecture) {
            departures.push(&symbols([discrepancy.kind.name(), name, &discrepancy.message]));
        }
    }
    tables.extend([
        ("Attachment", attachments),
        ("ElementProperty", properties),
        ("ElementOrigin", origins),
        ("Discrepancy", departures),
    ]);
    tables
}
