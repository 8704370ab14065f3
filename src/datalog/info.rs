//! What the engine tells its owner about relations and places.

use super::ast::Doc;
use crate::relation::{Column, Kind};
use crate::symbol::Symbol;

#[derive(Clone, Debug, Default)]
pub struct RelationInfo {
    pub name: String,
    /// `None` for facts.
    pub module: Option<String>,
    pub columns: Vec<ColumnInfo>,
    pub doc: Doc,
    /// Whether a goal can name it without its module.
    pub is_visible: bool,
}

impl RelationInfo {
    /// With its module, if a goal needs that.
    pub fn name_at_prompt(&self) -> String {
        match &self.module {
            Some(module) if !self.is_visible && !self.name.contains('.') => format!("{module}.{}", self.name),
            _ => self.name.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct ColumnInfo {
    pub name: String,
    pub kind: Kind,
    pub type_name: String,
}

pub(super) fn table_columns(columns: &[ColumnInfo]) -> Vec<Column> {
    columns.iter().map(|column| Column::new(&column.name, column.kind)).collect()
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

impl Place {
    /// From the cells of a row.
    pub fn new(file: Symbol, line: i32) -> Self {
        Self { file: file.to_string(), line: line.max(0) as u32 }
    }
}

impl std::fmt::Display for Place {
    /// A line of 0 is not known.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.line == 0 { f.write_str(&self.file) } else { write!(f, "{}:{}", self.file, self.line) }
    }
}
