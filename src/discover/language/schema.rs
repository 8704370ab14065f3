//! Event types, and reading them from XML Schema.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::discover::value::Scalar;
use crate::files::xml::Element;

const DERIVATION_LIMIT: usize = 32;
const STEP_LIMIT: usize = 10_000;
const NESTING_LIMIT: usize = 100;
const NUMBERS: &[&str] = &[
    "decimal",
    "integer",
    "int",
    "long",
    "short",
    "byte",
    "float",
    "double",
    "nonNegativeInteger",
    "positiveInteger",
    "nonPositiveInteger",
    "negativeInteger",
    "unsignedLong",
    "unsignedInt",
    "unsignedShort",
    "unsignedByte",
];
const STRINGS: &[&str] = &[
    "string",
    "normalizedString",
    "token",
    "language",
    "Name",
    "NCName",
    "QName",
    "ID",
    "IDREF",
    "IDREFS",
    "NMTOKEN",
    "NMTOKENS",
    "anyURI",
    "anySimpleType",
    "hexBinary",
    "base64Binary",
    "date",
    "time",
    "dateTime",
    "duration",
];

pub struct EventType {
    pub name: String,
    pub attributes: Vec<Attribute>,
    /// Has `anyAttribute`: an attribute that a rule names is added as a string.
    pub is_open: bool,
}

pub struct Attribute {
    pub name: String,
    pub scalar: Scalar,
    pub is_required: bool,
}

impl EventType {
    pub fn slot(&self, name: &str) -> Option<usize> {
        self.attributes.iter().position(|attribute| attribute.name == name)
    }
}

/// The type of a variable or an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Scalar(Scalar),
    /// By its place among the mapping's event types.
    Event(usize),
    /// That of `()`, which fits wherever a value may be missing.
    Empty,
}

impl Type {
    pub fn name(self, events: &[EventType]) -> &str {
        match self {
            Self::Scalar(scalar) => scalar.name(),
            Self::Event(index) => &events[index].name,
            Self::Empty => "()",
        }
    }
}

/// An event type for each top-level element, with the place of its name.
pub fn read(source: &Arc<Source>) -> Result<Vec<(EventType, Span)>> {
    let root = Element::parse(&source.text, NESTING_LIMIT).map_err(|(offset, cause)| {
        source.error("xml", Span::new(offset, offset + 1), format!("the schema cannot be read: {cause}"))
    })?;
    let mut schema = Schema { source, root: &root, steps: 0 };
    if schema.root.name != "schema" {
        return Err(schema.error(schema.root, "the root element of an XML Schema is `schema`".into()));
    }
    let mut events = Vec::new();
    for node in &schema.root.children {
        match &*node.name {
            "element" => {
                let name = schema.name_of(node)?.to_owned();
                let mut event = EventType { name, attributes: Vec::new(), is_open: false };
                schema.steps = 0;
                schema.gather(node, &mut event, 0)?;
                events.push((event, start_of(node)));
            }
            "include" | "import" | "redefine" => {
                let error = schema.error(node, "a schema cannot bring in another".into());
                return Err(error.help("import each schema in the mapping"));
            }
            _ => {}
        }
    }
    Ok(events)
}

fn start_of(node: &Element) -> Span {
    Span::new(node.offset, node.offset + 1 + node.name.len())
}

fn local(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

struct Schema<'a> {
    source: &'a Arc<Source>,
    root: &'a Element,
    steps: usize,
}

impl<'a> Schema<'a> {
    fn error(&self, node: &Element, message: String) -> Diagnostic {
        self.source.error("schema", start_of(node), message)
    }

    fn name_of(&self, node: &'a Element) -> Result<&'a str> {
        node.attribute("name").ok_or_else(|| self.error(node, format!("this `{}` has no name", node.name)))
    }

    fn definition(&self, tag: &str, name: &str) -> Option<&'a Element> {
        self.root.children.iter().find(|node| node.name == tag && node.attribute("name") == Some(local(name)))
    }

    fn referred(&self, node: &Element, tag: &str, name: &str) -> Result<&'a Element> {
        self.definition(tag, name).ok_or_else(|| self.error(node, format!("the schema defines no {tag} `{name}`")))
    }

    /// Adds the attributes that `node` declares, inherits or refers to. Child elements are not part of an event.
    fn gather(&mut self, node: &'a Element, event: &mut EventType, depth: usize) -> Result<()> {
        self.steps += 1;
        if depth > DERIVATION_LIMIT || self.steps > STEP_LIMIT {
            return Err(self.error(node, format!("the type of `{}` is circular, or too large", event.name)));
        }
        if let Some(base) = node.attribute("type").or(node.attribute("base")) {
            match self.definition("complexType", base) {
                Some(definition) => self.gather(definition, event, depth + 1)?,
                None if local(base) == "anyType" => event.is_open = true,
                None => self.scalar_named(node, base, depth).map(drop)?,
            }
        }
        if let Some(group) = node.attribute("ref") {
            self.gather(self.referred(node, "attributeGroup", group)?, event, depth + 1)?;
        }
        for child in &node.children {
            match &*child.name {
                "complexType" | "complexContent" | "simpleContent" | "extension" | "restriction" | "attributeGroup" => {
                    self.gather(child, event, depth + 1)?;
                }
                "anyAttribute" => event.is_open = true,
                "attribute" => {
                    let declared =
                        child.attribute("ref").map_or(Ok(child), |name| self.referred(child, "attribute", name))?;
                    let (name, scalar) = (self.name_of(declared)?.to_owned(), self.scalar_of(declared, 0)?);
                    event.attributes.retain(|inherited| inherited.name != name);
                    if child.attribute("use") != Some("prohibited") {
                        let is_required = child.attribute("use") == Some("required");
                        event.attributes.push(Attribute { name, scalar, is_required });
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn scalar_of(&self, node: &'a Element, depth: usize) -> Result<Scalar> {
        let restriction = node.descendants().find(|inner| inner.name == "restriction");
        let name = node.attribute("type").or_else(|| restriction?.attribute("base"));
        name.map_or(Ok(Scalar::String), |name| self.scalar_named(node, name, depth))
    }

    fn scalar_named(&self, node: &'a Element, name: &str, depth: usize) -> Result<Scalar> {
        match (self.definition("simpleType", name), local(name)) {
            (Some(definition), _) if depth < DERIVATION_LIMIT => self.scalar_of(definition, depth + 1),
            (Some(_), _) => Err(self.error(node, format!("the type `{name}` is circular"))),
            (None, "boolean") => Ok(Scalar::Boolean),
            (None, name) if NUMBERS.contains(&name) => Ok(Scalar::Number),
            (None, name) if STRINGS.contains(&name) => Ok(Scalar::String),
            (None, _) => {
                let known = NUMBERS.iter().chain(STRINGS).copied();
                Err(self.error(node, format!("unknown type `{name}`")).suggest(local(name), known))
            }
        }
    }
}
