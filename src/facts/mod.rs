//! The fact base: its schema, its rows, the names in it, and its stored form.

#[cfg(test)]
mod generated;
pub mod names;
pub mod sheet;
mod store;
pub mod stored;

pub use store::{Cell, CellType, Facts, Node, RELATIONS, Row, rows};
