//! A Datalog query engine over Java program facts. It reads a checkout without building it, and says which class
//! plays which design-pattern role.
//!
//! ```
//! use rolecall::{Options, Project};
//!
//! let mut shop = Project::load(["examples/shop/src"], Options::default())?;
//! let instances = shop.patterns()?;
//! let composite = instances.iter().find(|it| it.pattern() == "composite" && !it.is_weak()).unwrap();
//! assert!(composite.players().any(|it| (it.role(), it.element()) == ("leaf", "shop.catalog.Product")));
//! # Ok::<(), rolecall::Error>(())
//! ```
//!
//! Work runs on rayon's global pool. Names are interned for the life of the process.

#![warn(missing_docs)]

mod api;
mod behavior;
mod cache;
mod check;
mod classfile;
mod cli;
mod codechart;
mod commands;
mod confirm;
mod datalog;
mod design;
mod diagnostic;
mod discover;
mod editing;
mod embedded;
mod facts;
mod files;
#[cfg(test)]
mod fuzz;
mod java;
mod jvm;
mod lexer;
mod limits;
mod lookup;
mod lsp;
mod mine;
mod named;
mod order;
mod patterns;
mod progress;
mod refactor;
mod relation;
mod render;
mod repl;
mod service;
mod symbol;
mod temporal;
mod testgen;
mod trace;
mod versions;
mod workbench;

pub use api::{Answers, Error, Instance, Options, Player, Project, Span, Value, Verdict};
#[doc(hidden)]
pub use cli::main as run_command_line;
