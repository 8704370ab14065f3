//! Whether a refactoring keeps behaviour: for one change, and for all that an engine makes of generated programs.

pub mod campaign;
pub mod categorise;
pub mod check;
pub mod engine;
pub mod generate;
