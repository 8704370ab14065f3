//! A trace's facts beside the static ones. The trace is read again for each relation that rules come to need.

use std::path::Path;

use super::Workspace;
use crate::diagnostic::Result;
use crate::progress::Progress;
use crate::trace::facts::{self, RELATIONS, Wanted};
use crate::trace::{Reader, Summary};

impl Workspace {
    /// Makes `path` the trace that rules see, and returns how many events it has.
    pub fn load_trace(&mut self, path: &Path, progress: &dyn Progress) -> Result<u64> {
        progress.stage("reading the trace", 0);
        let mut reader = Reader::open(path)?;
        Summary::of(&mut reader)?;
        reader.warnings().into_iter().for_each(|warning| progress.warn(warning));
        let catalog = reader.catalog();
        let members = catalog.methods.iter().map(|it| it.name).chain(catalog.fields.iter().map(|it| it.name));
        let names = catalog.classes.iter().map(|class| class.name).chain(members);
        self.set_traced_names(names.filter(|name| !name.as_str().is_empty()).collect());
        self.forget_trace();
        self.trace = Some(path.to_owned());
        Ok(reader.events_read())
    }

    /// Makes it an error to read a trace's relation, until one is loaded.
    pub(super) fn forget_trace(&mut self) {
        self.trace = None;
        for relation in RELATIONS {
            self.engine.set_missing(relation, "give a trace with `--trace FILE`, or `:trace FILE` at the prompt");
        }
    }

    /// Loads those of the relations that are the trace's and are not loaded yet.
    pub fn supply_trace_facts(&mut self, needed: &[String], progress: &dyn Progress) -> Result<()> {
        let is_lacking = |name: &&String| RELATIONS.contains(&name.as_str()) && !self.engine.has_facts(name);
        let relations: Vec<String> = needed.iter().filter(is_lacking).cloned().collect();
        let Some(path) = self.trace.as_ref().filter(|_| !relations.is_empty()) else { return Ok(()) };
        progress.stage("loading the trace's facts", 0);
        let wanted = Wanted { relations, max_memory: self.setup.limits.max_memory };
        for (name, table) in facts::load(&mut Reader::open(path)?, &wanted)? {
            self.engine.insert(name, table)?;
        }
        Ok(())
    }
}
