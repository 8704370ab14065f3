//! Discovered architectures as facts, and their style constraints.

use super::Workspace;
use crate::diagnostic::Result;
use crate::discover::{self, Findings};

impl Workspace {
    /// Replaces the architecture that rules see.
    pub fn set_architecture(&mut self, findings: &Findings) -> Result<()> {
        let tables = discover::tables(&findings.architecture, findings.discrepancies.as_deref().unwrap_or_default());
        tables.into_iter().try_for_each(|(name, table)| self.engine.insert(name, table))
    }
}
