//! Whether a refactoring keeps behaviour: for one change, and for all that an engine makes of generated programs.

pub mod engine;
pub mod generate;
