//! Temporal specifications: their language, their lowering to Datalog, and streaming monitors.
//!
//! The lowering defines what a property means. The monitors must give the same verdicts, and the
//! tests compare both with a direct evaluator.

pub mod ast;
mod automaton;
mod builder;
mod check;
mod dfa;
mod findings;
mod instances;
mod lowering;
mod matcher;
mod monitor;
mod names;
mod parse;
mod progression;
mod regular;
mod step;
#[cfg(test)]
mod tests;
mod trackers;

use crate::named::named;

pub use ast::{Property, Specification};
pub use automaton::{Automaton, State};
pub use check::{Checker, Checks, Report, check};
pub use dfa::{Dfa, refined};
pub use findings::{Excuse, Finding, Frame, Listing, Occurrence, Outline, Tally};
pub use lowering::lower;
pub use matcher::Matcher;
pub use monitor::Conclusion;
pub use names::{Name, NameKind, Roles, spell_class, spell_method};
pub use parse::{LANGUAGE, load, parse, parse_behaviors};

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Verdict {
        /// The events so far are wrong, whatever follows.
        Violated = "violated",
        /// The trace ends before an event that is required.
        Pending = "pending",
        /// The trace as it stands satisfies it.
        Holds = "holds",
    }
}
