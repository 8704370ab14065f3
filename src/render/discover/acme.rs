//! An architecture as an Acme system, with a family for its types. It can be read back as the documented one.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use crate::discover::{Architecture, Element};
use crate::lexer::quote;
use crate::order::Ordered;

const KEYWORDS: &[&str] = &[
    "analysis",
    "and",
    "attachment",
    "attachments",
    "bindings",
    "boolean",
    "component",
    "components",
    "connector",
    "connectors",
    "design",
    "double",
    "element",
    "enum",
    "exists",
    "extended",
    "extends",
    "false",
    "family",
    "float",
    "forall",
    "group",
    "heuristic",
    "import",
    "in",
    "int",
    "invariant",
    "new",
    "or",
    "port",
    "ports",
    "properties",
    "property",
    "record",
    "representation",
    "role",
    "roles",
    "rule",
    "select",
    "self",
    "sequence",
    "set",
    "string",
    "style",
    "system",
    "to",
    "true",
    "type",
    "view",
    "with",
];

/// Hands out Acme identifiers, each once.
#[derive(Default)]
struct Identifiers(FxHashMap<String, usize>);

impl Identifiers {
    fn fresh(&mut self, name: &str) -> String {
        let mut wanted: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if !wanted.starts_with(char::is_alphabetic) || KEYWORDS.contains(&&*wanted.to_lowercase()) {
            wanted.insert_str(0, "a_");
        }
        let mut identifier = wanted.clone();
        while self.0.contains_key(&identifier) {
            let count = self.0.entry(wanted.clone()).or_default();
            *count += 1;
            identifier = format!("{wanted}_{count}");
        }
        self.0.insert(identifier.clone(), 1);
        identifier
    }
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    types: FxHashMap<&'a str, String>,
}

impl Writer<'_> {
    /// Gives the identifiers of the element's parts.
    fn element(
        &mut self,
        kinds: &[&str],
        identifier: &str,
        element: &Element,
        matches: Option<&str>,
    ) -> io::Result<Vec<String>> {
        let indent = if kinds.len() == 2 { "    " } else { "        " };
        write!(self.out, "{indent}{} {identifier}", kinds[0])?;
        match self.types.get(&*element.type_name) {
            Some(name) => write!(self.out, " : {name} = new {name} extended with {{")?,
            None => write!(self.out, " = {{")?,
        }
        let (mut names, mut parts) = (Identifiers::default(), Vec::new());
        let is_bare = element.properties.is_empty() && element.parts.is_empty() && matches.is_none();
        if is_bare {
            return writeln!(self.out, " }};").map(|()| parts);
        }
        writeln!(self.out)?;
        let properties = element.properties.iter().map(|(name, value)| (&**name, &**value));
        for (name, value) in matches.map(|pattern| ("matches", pattern)).into_iter().chain(properties) {
            let (kind, value) = match value {
                "true" | "false" => ("boolean", value.to_owned()),
                _ if value.parse().is_ok_and(|number: i32| number.to_string() == value) => ("int", value.to_owned()),
                _ => ("string", quote(value)),
            };
            writeln!(self.out, "{indent}    Property {} : {kind} = {value};", names.fresh(name))?;
        }
        for part in &element.parts {
            let identifier = names.fresh(&part.name);
            self.element(&kinds[1..], &identifier, part, None)?;
            parts.push(identifier);
        }
        writeln!(self.out, "{indent}}};").map(|()| parts)
    }
}

pub fn write(out: &mut dyn Write, architecture: &Architecture) -> io::Result<()> {
    let groups = [(["Component", "Port"], &architecture.components), (["Connector", "Role"], &architecture.connectors)];
    let (mut names, mut writer) = (Identifiers::default(), Writer { out, types: FxHashMap::default() });
    writeln!(writer.out, "Family Discovered = {{")?;
    for ([kind, part_kind], elements) in groups {
        let parts = elements.iter().flat_map(|element| &element.parts).map(|part| (part_kind, &*part.type_name));
        let used = elements.iter().map(|element| (kind, &*element.type_name)).chain(parts).distinct();
        for (kind, name) in used.into_iter().filter(|(_, name)| !name.is_empty()) {
            let identifier = writer.types.entry(name).or_insert_with(|| names.fresh(name));
            writeln!(writer.out, "    {kind} Type {identifier} = {{ }};")?;
        }
    }
    writeln!(writer.out, "}};\n\nSystem Observed : Discovered = new Discovered extended with {{")?;
    let mut identifiers = [Vec::new(), Vec::new()];
    for ((kinds, elements), identifiers) in groups.into_iter().zip(&mut identifiers) {
        for element in elements {
            // An object's id means nothing in another run: there, its class or its type finds the component.
            let (identifier, pattern) = match element.property("class").filter(|_| element.name.contains('@')) {
                _ if element.is_anonymous() => (names.fresh(&format!("{}_{}", element.type_name, element.name)), None),
                class => (names.fresh(&element.name), Some(class.unwrap_or(&element.name))),
            };
            let pattern = pattern.filter(|_| kinds[0] == "Component");
            identifiers.push((writer.element(&kinds, &identifier, element, pattern)?, identifier));
        }
    }
    for attachment in &architecture.attachments {
        let ((ports, component), (roles, connector)) =
            (&identifiers[0][attachment.component], &identifiers[1][attachment.connector]);
        writeln!(
            writer.out,
            "    Attachment {component}.{} to {connector}.{};",
            ports[attachment.port], roles[attachment.role]
        )?;
    }
    writeln!(writer.out, "}};")
}
