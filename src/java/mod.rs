//! From Java sources and class files to facts.

mod builtin;
mod bytecode;
mod cache;
mod checkout;
mod derive;
mod dictionary;
mod fingerprint;
mod inputs;
mod pipeline;
mod resolve;
mod shadowing;
mod source;
pub mod survey;
mod types;
mod units;
mod values;

pub use checkout::{Answer, BuildTool, Request, git, is_test_output, resolve_builds};
pub use dictionary::{Dictionary, Spelling, is_slip};
pub use fingerprint::Fingerprint;
pub use inputs::{BuildModule, Inputs, Provenance, SourceFile, SourceSet};
pub use pipeline::{Extraction, extract};
pub use survey::Survey;
