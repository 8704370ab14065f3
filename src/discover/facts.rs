//! An architecture as the relations of the schema.

use super::architecture::{Architecture, Element};
use super::conformance::Discrepancy;
use crate::facts::{Section, rows};
use crate::relation::Value;
use crate::symbol::Symbol;

/// `names` are those of the element, and of its port or role. Gives them, and the type.
fn describe(facts: &mut Section, kind: &str, names: [&str; 2], described: &Element) -> [Symbol; 3] {
    let [kind, element, part] = [kind, names[0], names[1]].map(Symbol::intern);
    for (property, value) in &described.properties {
        let (property, value) = (Symbol::intern(property), Symbol::intern(value));
        facts.add(rows::ElementProperty { kind, element, part, property, value });
    }
    for origin in &*described.origins {
        let [event, line] = [origin.event, origin.line.into()].map(|it| i32::try_from(it).unwrap_or(i32::MAX));
        facts.add(rows::ElementOrigin { kind, element, part, event, what: origin.what, line });
    }
    [element, part, Symbol::intern(&described.type_name)]
}

pub fn tables(architecture: &Architecture, discrepancies: &[Discrepancy]) -> Vec<(&'static str, Vec<Value>)> {
    let mut facts = Section::around::<rows::Component>();
    for whole in &architecture.components {
        let [component, _, type_] = describe(&mut facts, "component", [&whole.name, ""], whole);
        facts.add(rows::Component { component, type_ });
        for part in &whole.parts {
            let [_, port, type_] = describe(&mut facts, "port", [&whole.name, &part.name], part);
            facts.add(rows::ComponentPort { component, port, type_ });
        }
    }
    for whole in &architecture.connectors {
        let [connector, _, type_] = describe(&mut facts, "connector", [&whole.name, ""], whole);
        facts.add(rows::Connector { connector, type_ });
        for part in &whole.parts {
            let [_, role, type_] = describe(&mut facts, "role", [&whole.name, &part.name], part);
            facts.add(rows::ConnectorRole { connector, role, type_ });
        }
    }
    for it in &architecture.attachments {
        let (component, connector) = (&architecture.components[it.component], &architecture.connectors[it.connector]);
        let (port, role) = (&component.parts[it.port], &connector.parts[it.role]);
        let direction = Symbol::intern(role.property("direction").unwrap_or(""));
        let [component, port, connector, role] = [component, port, connector, role].map(|it| Symbol::intern(&it.name));
        facts.add(rows::Attachment { component, port, connector, role, direction });
    }
    for discrepancy in discrepancies {
        for name in discrepancy.names(architecture) {
            let [kind, element, message] = [discrepancy.kind.name(), name, &discrepancy.message].map(Symbol::intern);
            facts.add(rows::Discrepancy { kind, element, message });
        }
    }
    facts.into_tables()
}
