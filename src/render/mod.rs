//! Results as text, tables and pictures.

pub mod chart;
pub mod check;
pub mod discover;
pub mod doctor;
pub mod explain;
pub mod graph;
pub mod mine;
pub mod patterns;
pub mod profile;
pub mod refactor;
pub mod sequence;
pub mod temporal;
pub mod trace;
