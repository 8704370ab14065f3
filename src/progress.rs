//! How long work reports to whoever is watching, without printing.

use crate::diagnostic::Diagnostic;
use crate::limits;

/// Each stage and each step is also a [`limits::checkpoint`], which an implementation must call.
pub trait Progress: Sync {
    /// A new stage begins, of `steps` steps; 0 if that is not known.
    fn stage(&self, name: &str, steps: usize);
    fn step(&self);
    fn warn(&self, warning: Diagnostic);
}

/// Shows no progress and keeps the warnings.
#[derive(Default)]
pub struct Quiet(std::sync::Mutex<Vec<Diagnostic>>);

impl Quiet {
    pub fn into_warnings(self) -> Vec<Diagnostic> {
        self.0.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

impl Progress for Quiet {
    fn stage(&self, name: &str, _: usize) {
        limits::enter_stage(name);
    }

    fn step(&self) {
        limits::checkpoint();
    }

    fn warn(&self, warning: Diagnostic) {
        self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner).push(warning);
    }
}
