//! The fact base: its schema, its rows, the names in it, and its stored form.

mod store;

pub use store::{Cell, CellType, Facts, Node, RELATIONS, Row, rows};
