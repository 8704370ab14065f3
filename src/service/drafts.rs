//! Rules that are still being written. They count for one request, and leave nothing behind.

use std::path::Path;
use std::sync::Arc;

use super::Service;
use super::rules::module_name;
use crate::datalog::{self, Goal, Input};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::Watch;
use crate::patterns::Pattern;
use crate::progress::Quiet;

/// A text that has been checked.
pub struct Draft {
    /// None for a goal by itself.
    pub module: Option<String>,
    pub goals: Vec<Goal>,
    pub pattern: Option<Pattern>,
    pub warnings: Vec<Diagnostic>,
}

impl Service {
    /// Runs `job` with `source`, which is preprocessed, in the place of the rule file `path`. With no path, it is read
    /// as at the prompt.
    pub fn with_draft<T>(
        &mut self,
        path: Option<&Path>,
        source: Arc<Source>,
        job: impl FnOnce(&mut Self, Draft) -> Result<T>,
    ) -> Result<T> {
        self.engine.take_warnings();
        if path.is_none() && matches!(self.classify(&source)?, Input::Goal) {
            let warnings = Quiet::default();
            let goals = vec![self.goal(&source, &warnings)?];
            return job(self, Draft { module: None, goals, pattern: None, warnings: warnings.into_warnings() });
        }
        let has_pattern = !datalog::parse(&source)?.patterns.is_empty();
        let module = path.map_or(datalog::PROMPT.into(), |path| module_name(path, has_pattern, &self.rule_files));
        let earlier = self.saved_module(&module);
        // The watch turns a stop into an error, so the earlier rules always come back.
        let result = Watch { limits: self.setup.limits, ..Watch::default() }.run(|| {
            self.set_modules(vec![(module.clone(), source)]).map_err(super::versions::hint_at_before)?;
            let goals = self.engine.goals(&module)?;
            let pattern = self.patterns()?.into_iter().find(|pattern| pattern.module == module);
            let draft = Draft { module: Some(module.clone()), goals, pattern, warnings: self.engine.take_warnings() };
            job(self, draft)
        });
        self.restore_modules(vec![(module, earlier)]).and(result)
    }
}
