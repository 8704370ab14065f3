//! Results as text, tables and pictures.

pub mod answer;
pub mod chart;
pub mod check;
pub mod diff;
pub mod discover;
pub mod doctor;
pub mod explain;
pub mod graph;
pub mod mine;
pub mod page;
pub mod patterns;
pub mod profile;
pub mod refactor;
pub mod relations;
pub mod sequence;
pub mod table;
pub mod temporal;
mod text;
pub mod trace;

pub use text::{Style, count, escape_markdown, escape_xml, printable, wrap, written};

pub use crate::facts::names::short_name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
}
