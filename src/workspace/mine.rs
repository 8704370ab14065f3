//! Mined models as facts.

use super::Workspace;
use crate::diagnostic::Result;
use crate::mine::{self, Mined};

impl Workspace {
    /// Replaces the models that rules see.
    pub fn set_models(&mut self, mined: &Mined) -> Result<()> {
        mine::tables(mined).into_iter().try_for_each(|(name, table)| self.engine.insert(name, table))
    }
}
