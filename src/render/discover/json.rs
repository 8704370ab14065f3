//! An architecture as JSON, one element a line.

use std::io::{self, Write};
use std::rc::Rc;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::discover::{Element, Findings};

/// A component, a connector, a port or a role. Each has its own of the optional fields.
#[derive(Serialize)]
struct Described<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    type_name: &'a str,
    #[serde(serialize_with = "as_map")]
    properties: &'a [(Rc<str>, Rc<str>)],
    #[serde(skip_serializing_if = "Option::is_none")]
    ports: Option<Vec<Self>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ends: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    roles: Option<Vec<Self>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attached: Option<Vec<Port<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origins: Option<Value>,
}

#[derive(Serialize)]
struct Port<'a> {
    component: &'a str,
    port: &'a str,
}

fn as_map<S: Serializer>(pairs: &[(Rc<str>, Rc<str>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

fn describe(element: &Element, with_origins: bool) -> Described<'_> {
    let Element { name, type_name, properties, origins, .. } = element;
    let origins = origins.iter().map(|it| json!({"event": it.event, "what": it.what, "line": it.line}));
    let (origins, (ports, ends, roles, attached)) = (with_origins.then(|| origins.collect()), Default::default());
    Described { name, type_name, properties, ports, ends, roles, attached, origins }
}

/// Items are written as they are made, as there may be very many.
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
    let components = architecture.components.iter().map(|element| {
        let ports = Some(element.parts.iter().map(|port| describe(port, origins)).collect());
        Described { ports, ..describe(element, origins) }
    });
    let connectors = architecture.connectors.iter().enumerate().map(|(index, element)| {
        let ends = architecture.ends(index).map(|(component, _)| &*architecture.components[component].name);
        let roles = element.parts.iter().enumerate().map(|(role, part)| {
            let ports = architecture.attachments_at(index, role).iter().map(|end| {
                let component = &architecture.components[end.component];
                Port { component: &component.name, port: &component.parts[end.port].name }
            });
            Described { attached: Some(ports.collect()), ..describe(part, origins) }
        });
        Described { ends: Some(ends.collect()), roles: Some(roles.collect()), ..describe(element, origins) }
    });
    writeln!(out, "{{")?;
    list(out, "components", components)?;
    list(out, "connectors", connectors)?;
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
