//! The fact base: its schema, its rows, the names in it, and its stored form.

#[cfg(test)]
mod generated;
pub mod hierarchy;
pub mod names;
pub mod sheet;
mod store;
pub mod stored;

pub use store::{Cell, CellType, Facts, LAYOUTS, Layout, Node, RELATIONS, Row, Section, rows, supply};

use std::sync::Arc;

use crate::diagnostic::Source;

const SCHEMA: &str = include_str!("../../facts/schema.dl");

/// The declarations of all fact relations; those of [`RELATIONS`] come first.
pub fn schema() -> Arc<Source> {
    Source::new("facts/schema.dl", SCHEMA)
}
