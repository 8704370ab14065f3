//! An architecture as the relations of the schema.

use super::architecture::{Architecture, Element};
use super::conformance::Discrepancy;
use crate::relation::Value;
use crate::symbol::Symbol;

fn symbols<const N: usize>(texts: [&str; N]) -> [Value; N] {
    texts.map(|text| Symbol::intern(text).id())
}

/// The cells of each relation.
pub fn tables(architecture: &Architecture, discrepancies: &[Discrepancy]) -> Vec<(&'static str, Vec<Value>)> {
    let [mut properties, mut origins, mut attachments, mut departures]: [Vec<Value>; 4] = Default::default();
    let mut describe = |kind, name, part, element: &Element| {
        for (property, value) in &element.properties {
            properties.extend(symbols([kind, name, part, property, value]));
        }
        for origin in &*element.origins {
            let number = |number: u64| number.min(i32::MAX as u64) as Value;
            origins.extend(symbols([kind, name, part]));
            origins.extend([number(origin.event), origin.what.id(), number(origin.line.into())]);
        }
    };
    let mut tables = Vec::new();
    for (elements, [kind, part_kind], [relation, part_relation]) in [
        (&architecture.components, ["component", "port"], ["Component", "ComponentPort"]),
        (&architecture.connectors, ["connector", "role"], ["Connector", "ConnectorRole"]),
    ] {
        let (mut wholes, mut parts) = (Vec::new(), Vec::new());
        for element in elements {
            wholes.extend(symbols([&element.name, &element.type_name]));
            describe(kind, &element.name, "", element);
            for part in &element.parts {
                parts.extend(symbols([&element.name, &part.name, &part.type_name]));
                describe(part_kind, &element.name, &part.name, part);
            }
        }
        tables.extend([(relation, wholes), (part_relation, parts)]);
    }
    for attachment in &architecture.attachments {
        let (component, connector) =
            (&architecture.components[attachment.component], &architecture.connectors[attachment.connector]);
        let (port, role) = (&component.parts[attachment.port], &connector.parts[attachment.role]);
        let direction = role.property("direction").unwrap_or("");
        attachments.extend(symbols([&component.name, &port.name, &connector.name, &role.name, direction]));
    }
    for discrepancy in discrepancies {
        for name in discrepancy.names(architecture) {
            departures.extend(symbols([discrepancy.kind.name(), name, &discrepancy.message]));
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
