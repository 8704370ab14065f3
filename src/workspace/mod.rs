//! Owns the loaded facts and rules, and chains the stages.

mod behavior;
mod charts;
mod confirm;
mod discover;
mod mine;
mod patterns;
mod program;
mod rules;
mod traces;
mod vocabulary;

use std::path::PathBuf;
use std::sync::Arc;

pub use confirm::{Attempt, Confirmation};
pub use rules::RuleFile;
use vocabulary::JavaVocabulary;

use crate::datalog::{Engine, Goal};
use crate::diagnostic::{Result, Source};
use crate::facts::Facts;
use crate::facts::names::Names;
use crate::limits::Limits;
use crate::progress::Progress;
use crate::relation::Table;
use crate::symbol::Symbol;
use crate::{facts, java};

/// What a workspace is loaded from.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Its paths may be none, and may name exported folders too.
    pub java: java::Inputs,
    /// The user's rule files, and folders of them.
    pub rules: Vec<PathBuf>,
    pub limits: Limits,
}

/// The default has no rules and no schema, and only stands in for one that is lent out.
#[derive(Default)]
pub struct Workspace {
    pub engine: Engine,
    pub setup: Setup,
    pub rule_files: Vec<RuleFile>,
    pub survey: java::Survey,
    /// Empty where the facts come from exported folders.
    pub provenance: java::Provenance,
    /// The trace whose facts rules see.
    pub trace: Option<PathBuf>,
    vocabulary: Arc<JavaVocabulary>,
}

impl Workspace {
    pub fn load(setup: &Setup, progress: &dyn Progress) -> Result<Self> {
        let mut engine = Engine::new();
        engine.set_limits(setup.limits);
        engine.declare(&facts::schema())?;
        rules::add_library(&mut engine)?;
        let mut workspace = Self { engine, setup: setup.clone(), ..Self::default() };
        workspace.forget_trace();
        // A mistake in a rule should not wait for a long extraction; only its names need the facts.
        workspace.reload_rules()?;
        workspace.engine.take_warnings();
        workspace.load_program(setup.java.clone(), progress)?;
        workspace.reload_rules()?;
        workspace.pass_on_warnings(progress);
        Ok(workspace)
    }

    pub fn facts(&self) -> &Facts {
        &self.vocabulary.facts
    }

    pub fn names(&self) -> &Names {
        self.vocabulary.names()
    }

    /// Lets users type the classes, methods and fields that the loaded trace mentions.
    pub fn set_traced_names(&mut self, traced: Vec<Symbol>) {
        self.set_vocabulary(self.vocabulary.with_traced(traced));
    }

    fn set_vocabulary(&mut self, vocabulary: JavaVocabulary) {
        self.vocabulary = Arc::new(vocabulary);
        self.engine.set_vocabulary(self.vocabulary.clone());
    }

    pub fn pass_on_warnings(&mut self, progress: &dyn Progress) {
        self.engine.take_warnings().into_iter().for_each(|warning| progress.warn(warning));
    }

    /// Checks a goal that a user typed.
    pub fn goal(&mut self, source: &Arc<Source>, progress: &dyn Progress) -> Result<Goal> {
        let goal = self.engine.goal(source);
        self.pass_on_warnings(progress);
        goal
    }

    /// Runs `job` once the facts that `goal` reads are in the engine.
    pub fn evaluate<T>(
        &mut self,
        goal: &Goal,
        progress: &dyn Progress,
        job: impl FnOnce(&mut Engine, &Goal) -> Result<T>,
    ) -> Result<T> {
        let needed = self.engine.needs(goal)?;
        self.supply_trace_facts(&needed, progress)?;
        progress.stage("evaluating", 0);
        let result = job(&mut self.engine, goal);
        self.pass_on_warnings(progress);
        result
    }

    /// The answers, sorted.
    pub fn query(&mut self, goal: &Goal, progress: &dyn Progress) -> Result<Table> {
        Ok(self.answer(goal, progress)?.sorted())
    }
}
