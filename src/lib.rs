//! A Datalog query engine over Java program facts.

mod behavior;
mod check;
mod classfile;
mod cli;
mod codechart;
mod datalog;
mod diagnostic;
mod discover;
mod embedded;
mod facts;
mod files;
mod java;
mod jvm;
mod lexer;
mod mine;
mod patterns;
mod progress;
mod refactor;
mod relation;
mod render;
mod repl;
mod symbol;
mod temporal;
mod testgen;
mod trace;
mod workspace;

#[doc(hidden)]
pub use cli::main as run_command_line;
