//! A trace's facts beside the static ones. The trace is read again for each relation that rules come to need.

use std::path::Path;

use super::Service;
use crate::datalog::{Engine, Goal};
use crate::diagnostic::Result;
use crate::progress::Progress;
use crate::relation::Table;
use crate::trace::demand::{self, Members};
use crate::trace::facts::{self, RELATIONS, Wanted};
use crate::trace::{Reader, Summary};

const NO_TRACE: &str = "give a trace with `--trace FILE`, or `:trace FILE` at the prompt";

impl Service {
    /// Makes `path` the trace that rules see, and returns how many events it has.
    pub fn load_trace(&mut self, path: &Path, progress: &dyn Progress) -> Result<u64> {
        progress.stage("reading the trace", 0);
        let mut reader = Reader::open(path)?;
        Summary::of(&mut reader)?;
        reader.warnings().into_iter().for_each(|warning| progress.warn(warning));
        let catalog = reader.catalog();
        let members = catalog.methods.iter().map(|it| it.name).chain(catalog.fields.iter().map(|it| it.name));
        let names = catalog.classes.iter().map(|class| class.name).chain(members);
        self.set_vocabulary(self.vocabulary.with_traced(names.filter(|name| !name.as_str().is_empty()).collect()));
        self.forget_trace();
        self.trace = Some(path.to_owned());
        Ok(reader.events_read())
    }

    /// Makes it an error to read a trace's relation, until one is loaded.
    pub(super) fn forget_trace(&mut self) {
        self.trace = None;
        RELATIONS.iter().for_each(|relation| self.engine.set_missing(relation, NO_TRACE));
    }

    /// Loads, whole, those of the relations that are the trace's and are not loaded yet.
    pub(super) fn supply_trace_facts(&mut self, needed: &[String], progress: &dyn Progress) -> Result<()> {
        self.load_trace_facts(&self.lacking(needed, Members::default()), progress)
    }

    /// Answers a goal, for which only the events of the methods and fields that it names are loaded.
    pub(super) fn answer(&mut self, goal: &Goal, progress: &dyn Progress) -> Result<Table> {
        if self.trace.is_none() {
            return self.evaluate(goal, progress, Engine::query);
        }
        let (needed, members) = (self.engine.needs(goal)?, demand::members(&self.engine.conjunctions(goal)?));
        let wanted = self.lacking(&needed, members);
        let answers =
            self.load_trace_facts(&wanted, progress).and_then(|()| self.evaluate(goal, progress, Engine::query));
        // No other goal may take a part for the whole.
        let partial = wanted.relations.iter().filter(|relation| wanted.members.contains_key(*relation));
        partial.for_each(|relation| self.engine.set_missing(relation, NO_TRACE));
        answers
    }

    fn lacking(&self, needed: &[String], members: Members) -> Wanted {
        let is_lacking = |name: &&String| RELATIONS.contains(&name.as_str()) && !self.engine.has_facts(name);
        let relations = needed.iter().filter(is_lacking).cloned().collect();
        Wanted { relations, members, max_memory: self.setup.limits.max_memory }
    }

    fn load_trace_facts(&mut self, wanted: &Wanted, progress: &dyn Progress) -> Result<()> {
        let Some(path) = self.trace.as_ref().filter(|_| !wanted.relations.is_empty()) else { return Ok(()) };
        progress.stage("loading the trace's facts", 0);
        let tables = facts::load(&mut Reader::open(path)?, wanted)?;
        tables.into_iter().try_for_each(|(name, cells)| self.engine.insert_cells(name, cells))
    }
}
