//! The architecture of a running system, after DiscoTect (Schmerl, Aldrich, Garlan, Kazman and Yan).
//!
//! A mapping becomes a coloured Petri net; events go in as tokens, and what leaves the net builds the architecture.

mod architecture;
mod builder;
mod conformance;
mod documented;
mod expression;
mod facts;
mod input;
mod language;
mod net;
mod table;
#[cfg(test)]
mod tests;
mod value;

pub use architecture::{Architecture, Direction, Element, Origin};
pub use builder::Watcher;
pub use conformance::{Discrepancy, Subject, compare};
pub use documented::Documented;
pub use facts::tables;
pub use input::Events;
pub use language::{LANGUAGE, Mapping, built_in_mappings, check_syntax, standard_events};

use crate::diagnostic::{Diagnostic, Result};
use crate::progress::Progress;

pub struct Findings {
    pub architecture: Architecture,
    pub events: u64,
    /// The tokens that were left in the net.
    pub tokens: u64,
    /// Once the architecture has been compared with a documented one.
    pub discrepancies: Option<Vec<Discrepancy>>,
    /// The rule and the message of each, once style constraints have been checked.
    pub violations: Option<Vec<(String, String)>>,
}

impl Findings {
    pub fn hold(&self) -> bool {
        self.discrepancies.as_ref().is_none_or(Vec::is_empty) && self.violations.as_ref().is_none_or(Vec::is_empty)
    }
}

pub fn discover(
    mapping: &Mapping,
    events: Events,
    watcher: Option<Watcher>,
    progress: &dyn Progress,
) -> Result<Findings> {
    mapping.warnings.iter().for_each(|warning| progress.warn(warning.clone()));
    let plan = net::Plan::new(mapping);
    let mut net = net::Net::new(mapping, &plan, builder::Builder::new(mapping, watcher));
    let mut warnings = Vec::new();
    let events = events.feed(&mut net, &mut warnings)?;
    let tokens = net.waiting;
    let (architecture, refused) = net.into_builder().finish();
    if architecture.components.is_empty() && architecture.connectors.is_empty() {
        let warning = Diagnostic::warning(
            "nothing-found",
            format!("the mapping made no component or connector of {events} events"),
        );
        warnings.push(warning.help("is the code that it looks for recorded, and was it run?"));
    }
    warnings.into_iter().chain(refused).for_each(|warning| progress.warn(warning));
    Ok(Findings { architecture, events, tokens, discrepancies: None, violations: None })
}
