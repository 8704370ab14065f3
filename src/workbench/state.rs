//! What the worker, the watcher and the server share.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::Options;
use super::documents::Documents;
use crate::diagnostic::{Diagnostic, Result};
use crate::progress::Progress;
use crate::render::page::{self, Structure};
use crate::service::{Census, Glossary, Service, Snapshot};
use crate::{discover, limits};

/// A question for the service.
pub struct Job {
    pub cancel: Arc<AtomicBool>,
    #[allow(clippy::type_complexity)]
    pub work: Box<dyn FnOnce(&mut Service, &Shared) -> Result<Json> + Send>,
    pub reply: tokio::sync::oneshot::Sender<Result<Json>>,
}

pub struct Shared {
    pub options: Options,
    pub documents: Documents,
    /// None only wakes the worker.
    pub jobs: Sender<Option<Job>>,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    pub program: Option<Arc<Program>>,
    pub census: Option<Arc<(Census, Arc<Program>)>>,
    pub glossary: Arc<Glossary>,
    pub revisions: Revisions,
    pub due: Due,
    pub activity: Option<Activity>,
    /// Of the last reading: what kept it from being whole, and its warnings.
    pub problems: Vec<Diagnostic>,
    /// Rule files that were saved from the page count until the server ends.
    pub saved_rules: Vec<std::path::PathBuf>,
}

pub struct Program {
    pub snapshot: Snapshot,
    pub read_at: Mutex<SystemTime>,
    pub structure: OnceLock<Structure>,
}

/// Each counts the changes of one thing. The page asks again for what has changed.
#[derive(Default, Serialize)]
pub struct Revisions {
    pub program: u64,
    pub patterns: u64,
    pub files: u64,
    pub trace: u64,
}

/// What the worker does next, unasked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Due {
    #[default]
    Reading,
    /// The pattern at this place of the catalogue. Questions are answered between two.
    Pattern(usize),
    Nothing,
    /// The user stopped it, so what is shown may be out of date.
    Stopped,
    End,
}

#[derive(Serialize)]
pub struct Activity {
    pub stage: String,
    pub done: usize,
    pub steps: usize,
    #[serde(skip)]
    pub cancel: Arc<AtomicBool>,
    /// Whether a change to the sources makes it pointless.
    #[serde(skip)]
    pub is_search: bool,
}

impl Shared {
    pub fn new(options: Options, documents: Documents, jobs: Sender<Option<Job>>) -> Self {
        Self { options, documents, jobs, state: Mutex::default() }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn read_again(&self) {
        let mut state = self.state();
        if state.due != Due::End {
            state.due = Due::Reading;
        }
        state.activity.iter().filter(|it| it.is_search).for_each(|it| it.cancel.store(true, Relaxed));
        _ = self.jobs.send(None);
    }

    /// The worker cleans up, as by removing its copy of a revision. A second call does not wait for that.
    pub fn end(&self) {
        let mut state = self.state();
        if std::mem::replace(&mut state.due, Due::End) == Due::End {
            std::process::exit(0);
        }
        state.activity.iter().for_each(|it| it.cancel.store(true, Relaxed));
        _ = self.jobs.send(None);
    }

    pub fn to_json(&self) -> Json {
        let (state, given) = (self.state(), &self.options.mappings);
        let joined = (!given.is_empty()).then(|| given.join(", "));
        let mappings = joined.into_iter().chain(discover::built_in_mappings().map(str::to_owned));
        json!({
            "title": self.documents.title(), "folder": self.documents.folder().to_string_lossy(),
            "revisions": state.revisions, "activity": state.activity, "problems": page::problems(&state.problems),
            "isStale": state.due == Due::Stopped, "trace": self.options.trace.as_ref().map(|it| it.to_string_lossy()),
            "mappings": Vec::from_iter(itertools::Itertools::unique(mappings)),
        })
    }
}

/// Shows a job's progress on the page, and keeps its warnings.
pub struct Reporter<'a> {
    shared: &'a Shared,
    warnings: Mutex<Vec<Diagnostic>>,
}

impl<'a> Reporter<'a> {
    pub fn to(shared: &'a Shared) -> Self {
        Self { shared, warnings: Mutex::default() }
    }

    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Progress for Reporter<'_> {
    fn stage(&self, name: &str, steps: usize) {
        limits::enter_stage(name);
        if let Some(activity) = self.shared.state().activity.as_mut().filter(|it| !it.is_search) {
            (activity.stage, activity.done, activity.steps) = (name.into(), 0, steps);
        }
    }

    fn step(&self) {
        limits::checkpoint();
        self.shared.state().activity.iter_mut().filter(|it| !it.is_search).for_each(|it| it.done += 1);
    }

    fn warn(&self, warning: Diagnostic) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }
}
