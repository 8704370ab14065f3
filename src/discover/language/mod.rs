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

pub use load::built_in_mappings;
pub use rule::Rule;
pub use schema::{EventType, Type};

use crate::diagnostic::{Diagnostic, Result};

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

impl Mapping {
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
