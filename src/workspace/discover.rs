//! Discovered architectures as facts, and their style constraints.

use super::Workspace;
use crate::diagnostic::{Diagnostic, Result};
use crate::discover::{self, Findings};

impl Workspace {
    /// Replaces the architecture that rules see.
    pub fn set_architecture(&mut self, findings: &Findings) -> Result<()> {
        let tables = discover::tables(&findings.architecture, findings.discrepancies.as_deref().unwrap_or_default());
        tables.into_iter().try_for_each(|(name, table)| self.engine.insert(name, table))
    }

    /// The rule and the message of each violation that the user's rules declare.
    pub fn style_violations(&mut self) -> Result<Vec<(String, String)>> {
        let rules = self.declared_violations()?;
        if rules.is_empty() {
            let error =
                Diagnostic::error("no-constraints", "the rules declare no violation, so there is nothing to check");
            return Err(error.help("write `.violation name(columns)` before a rule"));
        }
        let mut found: Vec<_> = rules
            .iter()
            .flat_map(|rule| rule.violations.iter().map(|one| (rule.id.clone(), one.message.clone())))
            .collect();
        found.sort_unstable();
        Ok(found)
    }
}
