//! The Datalog engine. It knows no Java.

pub mod ast;
mod engine;
mod functions;
mod syntax;

pub use engine::*;
pub use syntax::parse;
