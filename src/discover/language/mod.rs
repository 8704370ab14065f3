//! DiscoSTEP: from the text of a mapping to the places and transitions of its net.

mod functions;
mod load;
mod parse;
mod rule;
mod schema;
pub mod syntax;
mod typing;
mod wiring;

use std::path::Path;
use std::sync::Arc;

pub use load::built_in_mappings;
pub use parse::LANGUAGE;
pub use rule::Rule;
pub use schema::{EventType, Type};

use crate::diagnostic::{Diagnostic, Result, Source};

/// A well-typed mapping.
pub struct Mapping {
    pub(super) events: Vec<EventType>,
    pub(super) places: Vec<Place>,
    pub(super) rules: Vec<Rule>,
    /// The methods whose string values a recording should keep.
    pub strings: Vec<String>,
    pub(super) warnings: Vec<Diagnostic>,
}

/// The event stream feeds a place that has no producer, and the builder empties one that has no consumer.
pub struct Place {
    pub kind: Type,
    pub has_producer: bool,
    /// Rules and their inputs, in the order of declaration.
    pub consumers: Vec<(usize, usize)>,
}

pub fn check_syntax(source: &Arc<Source>) -> Result<()> {
    parse::mapping(source).map(drop)
}

/// The event types that every mapping knows, each with its attributes.
pub fn standard_events() -> Result<Vec<(String, Vec<String>)>> {
    let described = |it: EventType| (it.name, it.attributes.into_iter().map(|attribute| attribute.name).collect());
    Ok(load::Loaded::new()?.events.into_iter().map(described).collect())
}

impl Mapping {
    /// Checks a text that need not be saved. Its imports are looked for in `folder`.
    pub fn warnings_of(source: Arc<Source>, folder: &Path) -> Result<Vec<Diagnostic>> {
        let mut loaded = load::Loaded::new()?;
        loaded.mapping(source, folder)?;
        Ok(wiring::wire(loaded)?.warnings)
    }

    /// Joins mappings, each a file or a built-in name, into one net.
    pub fn load(names: &[impl AsRef<str>]) -> Result<Self> {
        let mut loaded = load::Loaded::new()?;
        for name in names {
            loaded.import(Path::new(""), name.as_ref())?;
        }
        let mapping = wiring::wire(loaded)?;
        if mapping.rules.is_empty() {
            return Err(Diagnostic::error("no-rules", "the mapping has no rule"));
        }
        Ok(mapping)
    }
}
