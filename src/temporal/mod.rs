//! Temporal specifications: their language, their lowering to Datalog, and streaming monitors.
//!
//! The lowering defines what a property means. The monitors must give the same verdicts, and the
//! tests compare both with a direct evaluator.

pub mod ast;
mod automaton;
mod builder;
mod check;
mod dfa;
mod instances;
mod lowering;
mod matcher;
mod monitor;
mod names;
mod parse;
mod progression;
mod regular;
#[cfg(test)]
mod tests;

pub use ast::{Property, Specification};
pub use automaton::{Automaton, State};
pub use check::{Checker, Finding, Listing, Moment, Occurrence, Report, Tally, check};
pub use dfa::{Dfa, refined};
pub use lowering::lower;
pub use matcher::Matcher;
pub use monitor::Conclusion;
pub use names::{Name, NameKind, Roles, spell_class, spell_method};
#[cfg(test)]
pub use parse::parse;
pub use parse::{load, parse_behaviors};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The events so far are wrong, whatever follows.
    Violated,
    /// Something is still owed at the end of the trace.
    Pending,
    /// The trace as it stands satisfies it.
    Holds,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Violated => "violated",
            Self::Pending => "pending",
            Self::Holds => "holds",
        }
    }
}
