//! Notices the files that the user saves, and a trace that grows.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::state::Shared;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::has_extension;
use crate::service::Setup;

/// An editor saves in several steps, which count as one change.
const BURST: Duration = Duration::from_millis(40);
/// A trace that has not grown for so long is taken to be whole.
const TRACE_REST: Duration = Duration::from_secs(2);
const READ: [&str; 12] = ["java", "class", "jar", "war", "ear", "zip", "csv", "dl", "tl", "toml", "gradle", "kts"];
const SHOWN: [&str; 4] = ["chart", "json", "puml", "step"];

pub struct Watcher {
    inner: notify::Result<RecommendedWatcher>,
    followed: Vec<PathBuf>,
    shared: Arc<Shared>,
}

impl Watcher {
    pub fn new(shared: &Arc<Shared>) -> Self {
        let ((sender, events), listener) = (mpsc::channel(), shared.clone());
        std::thread::spawn(move || listen(&listener, &events));
        Self { inner: notify::recommended_watcher(sender), followed: Vec::new(), shared: shared.clone() }
    }

    /// Adds the places of `setup` that are not watched yet.
    pub fn follow(&mut self, setup: &Setup) -> Result<()> {
        let failed = |error: &notify::Error| {
            Diagnostic::warning("no-watch", format!("changes to files will not be noticed: {error}"))
        };
        let (inner, folder) = (self.inner.as_mut().map_err(|error| failed(error))?, self.shared.documents.folder());
        let given = setup.java.paths.iter().chain(&setup.rules).chain(&self.shared.options.trace);
        for path in [folder].into_iter().chain(given.map(PathBuf::as_path)) {
            let path = std::path::absolute(path).unwrap_or_default();
            // A file that is saved is often replaced, so its folder is watched.
            let Some(place) = path.ancestors().find(|it| it.is_dir()).and_then(|it| it.canonicalize().ok()) else {
                continue;
            };
            if !self.followed.iter().any(|known| place.starts_with(known)) {
                let mode = if path.is_dir() { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
                inner.watch(&place, mode).map_err(|error| failed(&error))?;
                self.followed.extend(path.is_dir().then_some(place));
            }
        }
        Ok(())
    }
}

fn is_read(path: &Path, kind: EventKind) -> bool {
    let is_folder =
        path.extension().is_none() && !matches!(kind, EventKind::Modify(notify::event::ModifyKind::Data(_)));
    // Editors, and we too, write a hidden file first.
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    is_folder && !is_hidden || path.ends_with("pom.xml") || READ.iter().any(|ending| has_extension(path, ending))
}

fn listen(shared: &Shared, events: &mpsc::Receiver<notify::Result<Event>>) {
    let mut grown_at: Option<Instant> = None;
    loop {
        let first = match events.recv_timeout(TRACE_REST) {
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
            first => first.ok(),
        };
        std::thread::sleep(BURST);
        let changes: Vec<Event> = first.into_iter().chain(events.try_iter()).flatten().collect();
        let paths = changes.iter().filter(|it| !it.kind.is_access());
        let paths = paths.flat_map(|event| event.paths.iter().map(|path| (path, event.kind)));
        let paths: Vec<_> = paths.filter(|(path, _)| !path.iter().any(|name| name == ".git")).collect();
        let trace = shared.options.trace.as_ref().and_then(|it| it.canonicalize().ok());
        if paths.iter().any(|(path, _)| trace.as_ref().is_some_and(|trace| path.starts_with(trace))) {
            shared.state().revisions.trace += 1;
            grown_at = Some(Instant::now());
        }
        let must_read = changes.iter().any(Event::need_rescan) || paths.iter().any(|&(path, kind)| is_read(path, kind));
        if must_read || paths.iter().any(|(path, _)| SHOWN.iter().any(|ending| has_extension(path, ending))) {
            shared.state().revisions.files += 1;
        }
        if grown_at.take_if(|time| time.elapsed() >= TRACE_REST).is_some() || must_read {
            shared.read_again();
        }
    }
}
