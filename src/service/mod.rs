//! The one service behind every front end: requests go in, and data comes out. It owns the loaded facts and rules,
//! chains the stages, and never prints.

mod answers;
mod charts;
mod checks;
mod design;
mod drafts;
mod editor;
mod explain;
mod fixtures;
mod glossary;
mod library_rows;
mod overview;
mod patterns;
mod program;
mod proposal;
mod results;
mod rules;
mod snapshot;
mod traces;
mod versions;
mod vocabulary;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use answers::{Answer, Selection, SortKey};
pub use drafts::Draft;
pub use editor::RuleText;
pub use explain::Explanation;
pub use glossary::{Completion, Glossary, Offer, OfferKind};
pub use overview::{Census, Overview};
pub use patterns::{Found, Search};
pub use rules::RuleFile;
use rustc_hash::FxHashMap;
pub use snapshot::{Snapshot, project_folder};
use vocabulary::JavaVocabulary;

use crate::check::Config;
use crate::datalog::profile::Profile;
use crate::datalog::{Engine, Goal, Input};
use crate::diagnostic::{Result, Source};
use crate::facts::Facts;
use crate::facts::names::Names;
use crate::limits::{Limits, Watch};
use crate::progress::Progress;
use crate::relation::{Table, Value};
use crate::{facts, java};

/// What a service is loaded from.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Its paths may be none, and may name exported folders too.
    pub java: java::Inputs,
    /// The user's rule files, and folders of them.
    pub rules: Vec<PathBuf>,
    pub limits: Limits,
    /// An earlier version for rules to ask about: a folder, or a Git revision of the paths.
    pub before: Option<PathBuf>,
}

impl Setup {
    /// With what a configuration says of the inputs and the rules. Its own folder stands for its `sources`.
    pub fn with_config(mut self, config: &Config) -> Self {
        let (java, written, root) = (&mut self.java, config.inputs.clone(), config.root.canonicalize().ok());
        let meant =
            |path: &PathBuf| if path.canonicalize().ok() == root { written.paths.clone() } else { vec![path.clone()] };
        java.paths = java.paths.iter().flat_map(meant).collect();
        java.classpath.extend(written.classpath);
        java.include.extend(written.include);
        java.exclude.extend(written.exclude);
        java.source_sets.extend(written.source_sets);
        java.encoding = java.encoding.take().or(written.encoding);
        self.rules.extend(config.rules.iter().cloned());
        self
    }
}

#[derive(Default)]
pub struct Service {
    engine: Engine,
    setup: Setup,
    rule_files: Vec<RuleFile>,
    survey: java::Survey,
    provenance: java::Provenance,
    /// Of the Java that is loaded, unless there are exported facts too.
    fingerprint: Option<java::Fingerprint>,
    /// The trace whose facts rules see.
    trace: Option<PathBuf>,
    findings: patterns::Findings,
    /// For the rows of `Violation` that a rule gave: its module, and the goal that is the rule's own row.
    violation_goals: FxHashMap<Vec<Value>, (String, String)>,
    vocabulary: Arc<JavaVocabulary>,
    earlier: Option<Box<versions::Earlier>>,
    /// `BeforeCall` and the rest, which are declared only where there are two versions.
    versioned: Vec<versions::Versioned>,
}

/// An engine that knows the schema and the built-in rules, and holds no facts.
pub fn empty_engine(limits: Limits) -> Result<Engine> {
    let mut engine = Engine::new();
    engine.set_limits(limits);
    engine.declare(&facts::schema())?;
    rules::add_library(&mut engine).map(|()| engine)
}

impl Service {
    pub fn load(setup: &Setup, progress: &dyn Progress) -> Result<Self> {
        let mut service = Self::load_as(setup, setup.before.is_some(), progress)?;
        setup.before.iter().try_for_each(|version| service.load_earlier(version, progress))?;
        Ok(service)
    }

    fn load_as(setup: &Setup, is_one_of_two: bool, progress: &dyn Progress) -> Result<Self> {
        let mut service = Self { engine: empty_engine(setup.limits)?, setup: setup.clone(), ..Self::default() };
        service.setup.java.unsaved = Default::default();
        service.forget_trace();
        if is_one_of_two {
            service.versioned = versions::declare(&mut service.engine)?;
        }
        // A mistake in a rule should not wait for a long extraction; only its names need the facts.
        service.reload_rules()?;
        service.engine.take_warnings();
        service.reload(progress)?;
        Ok(service)
    }

    /// Reads the program and the rule files again. Only what depends on a change is computed anew.
    pub fn reload(&mut self, progress: &dyn Progress) -> Result<()> {
        self.add_paths(&[], progress)
    }

    /// Reads the program of `inputs` in the place of the loaded one. The rules stay as they are.
    pub fn reload_program(&mut self, inputs: &java::Inputs, progress: &dyn Progress) -> Result<()> {
        self.load_program(java::Inputs { unsaved: self.setup.java.unsaved.clone(), ..inputs.clone() }, progress)
    }

    /// Reads these rule files and folders in the place of the loaded ones.
    pub fn replace_rules(&mut self, paths: &[PathBuf]) -> Result<()> {
        self.setup.rules = paths.to_vec();
        self.reload_rules()
    }

    /// As [`Self::reload`], with more Java or exported facts.
    pub fn add_paths(&mut self, added: &[PathBuf], progress: &dyn Progress) -> Result<()> {
        let loaded = &self.setup.java;
        let paths = loaded.paths.iter().filter(|path| !added.contains(path)).chain(added).cloned().collect();
        self.load_program(java::Inputs { paths, ..loaded.clone() }, progress)?;
        self.reload_rules()?;
        self.pass_on_warnings(progress);
        Ok(())
    }

    /// Lays unsaved text over a source, rule, chart or configuration file, or takes it away. A reload reads it.
    pub fn set_unsaved(&mut self, path: &Path, text: Option<&str>) -> Result<()> {
        self.setup.java.unsaved.set(path, text)
    }

    /// The unsaved text of a file, or else what it holds.
    pub fn text_of(&self, path: &Path) -> Option<String> {
        self.setup.java.unsaved.get(path).or_else(|| crate::files::read_text(path, None).ok())
    }

    /// Holds `requests` to `limits`, and stops them once `cancel` is set. The service stays whole either way.
    pub fn within<T>(
        &mut self,
        limits: Limits,
        cancel: &Arc<AtomicBool>,
        requests: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.engine.set_limits(limits);
        let result = Watch { limits, cancel: Some(cancel.clone()), on_overrun: None }.run(|| requests(self));
        self.engine.set_limits(self.setup.limits);
        result
    }

    /// The Java and the exported facts that are loaded.
    pub fn paths(&self) -> &[PathBuf] {
        &self.setup.java.paths
    }

    pub fn survey(&self) -> &java::Survey {
        &self.survey
    }

    /// Empty where the facts come from exported folders.
    pub fn provenance(&self) -> &java::Provenance {
        &self.provenance
    }

    pub fn facts(&self) -> &Facts {
        &self.vocabulary.facts
    }

    pub fn names(&self) -> &Names {
        self.vocabulary.names()
    }

    fn set_vocabulary(&mut self, vocabulary: JavaVocabulary) {
        self.vocabulary = Arc::new(vocabulary);
        self.engine.set_vocabulary(self.vocabulary.clone());
    }

    pub fn pass_on_warnings(&mut self, progress: &dyn Progress) {
        self.engine.take_warnings().into_iter().for_each(|warning| progress.warn(warning));
    }

    /// Tells rules from a goal. The error `unfinished` asks for another line.
    pub fn classify(&self, source: &Arc<Source>) -> Result<Input> {
        self.engine.classify(source)
    }

    /// Checks a goal that a user typed.
    pub fn goal(&mut self, source: &Arc<Source>, progress: &dyn Progress) -> Result<Goal> {
        let goal = self.engine.goal(source);
        self.pass_on_warnings(progress);
        goal.map_err(versions::hint_at_before)
    }

    /// Checks a goal with the names that `module` sees.
    pub fn goal_in(&mut self, module: &str, source: &Arc<Source>) -> Result<Goal> {
        self.engine.goal_in(module, source)
    }

    /// Runs `job` once the facts that `goal` reads are in the engine.
    fn evaluate<T>(
        &mut self,
        goal: &Goal,
        progress: &dyn Progress,
        job: impl FnOnce(&mut Engine, &Goal) -> Result<T>,
    ) -> Result<T> {
        let needed = self.engine.needs(goal)?;
        self.supply_results(&needed, progress)?;
        self.supply_class_patterns(&needed, Some(goal))?;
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

    /// With the cost of each rule, which is wanted most when one was stopped.
    pub fn profile(&mut self, goal: &Goal, progress: &dyn Progress) -> (Result<Table>, Profile) {
        self.engine.start_profile();
        (self.query(goal, progress), self.engine.take_profile().unwrap_or_default())
    }
}
