//! The one thread that owns the service. It answers requests first, and between them keeps up with the edits.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use lsp_server::Request;
use serde_json::{Value as Json, json};

use super::client::wording;
use super::documents::{Chore, Document, Shared, range};
use super::java::{Roles, SHOW_PLAYERS};
use super::meaning::{Cursor, built_in_folder};
use super::problems::{Published, mistake};
use crate::check::{Baseline, Config};
use crate::diagnostic::{Diagnostic, Result, Span, without_panic};
use crate::editing::Lines;
use crate::limits::Limits;
use crate::order::Order;
use crate::patterns::Instance;
use crate::progress::Quiet;
use crate::render::count;
use crate::service::{Glossary, Search, Service, Setup};

/// Java is read again once typing has paused for so long.
const PAUSE: Duration = Duration::from_millis(400);

pub enum Task {
    Request(Request, Arc<AtomicBool>),
    Edited(PathBuf),
    Closed(Document),
    Saved,
    End,
}

/// What is done next unasked. Each leads to the one after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Reading,
    Patterns,
    Checks,
    Nothing,
}

struct Worker<'a> {
    shared: &'a Shared,
    setup: Setup,
    service: Service,
    config: Option<Config>,
    glossary: Option<Glossary>,
    instances: Vec<Instance>,
    published: Published,
    /// Our files whose diagnostics are out of date.
    edited: BTreeSet<PathBuf>,
    /// Requests for lenses, which wait for the patterns.
    deferred: Vec<(Request, Arc<AtomicBool>)>,
    due: Due,
    due_at: Instant,
    /// What the user was last told of the project, so that it is not said at each edit.
    complaints: Vec<String>,
}

pub fn work(setup: Setup, shared: &Shared, tasks: &Receiver<Task>) -> Result<()> {
    let service = Service::load(&Setup { limits: setup.limits, ..Setup::default() }, &Quiet::default())?;
    let (config, glossary, instances, published, edited, deferred, complaints) = Default::default();
    let (due, due_at) = (Due::Reading, Instant::now() + PAUSE / 4);
    let mut worker = Worker {
        shared,
        setup,
        service,
        config,
        glossary,
        instances,
        published,
        edited,
        deferred,
        due,
        due_at,
        complaints,
    };
    loop {
        // Patterns and checks are shown in Java files alone.
        let has_java = shared.state().documents.values().any(Document::is_java);
        let has_chore = worker.due == Due::Reading || worker.due < Due::Nothing && has_java;
        let patience = match has_chore {
            _ if !worker.edited.is_empty() => Duration::ZERO,
            true => worker.due_at.saturating_duration_since(Instant::now()),
            false => Duration::MAX,
        };
        match tasks.recv_timeout(patience) {
            Ok(Task::End) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Ok(task) => worker.take(task),
            Err(RecvTimeoutError::Timeout) => match worker.edited.pop_first() {
                Some(path) => worker.diagnose(path),
                None => worker.do_chore(),
            },
        }
    }
}

impl Worker<'_> {
    fn run<T>(
        &mut self,
        cancel: &Arc<AtomicBool>,
        limits: Limits,
        job: impl FnOnce(&mut Service) -> Result<T>,
    ) -> Result<T> {
        without_panic(|| self.service.within(limits, cancel, job))
    }

    fn read_soon(&mut self) {
        (self.due, self.due_at) = (Due::Reading, Instant::now() + PAUSE);
    }

    fn take(&mut self, task: Task) {
        match task {
            Task::Request(request, cancel) => self.answer(request, cancel),
            Task::Edited(path) => {
                let Some(document) = self.shared.state().documents.get(&path).cloned() else { return };
                let was = self.service.text_of(&path);
                // A file that was never saved is no part of the project yet.
                if self.service.set_unsaved(&path, Some(&document.source.text)).is_ok()
                    && document.is_java()
                    && was.as_ref() != Some(&document.source.text)
                {
                    self.read_soon();
                }
                self.edited.extend(document.kind.map(|_| path));
            }
            Task::Closed(document) => {
                _ = self.service.set_unsaved(&document.path, None);
                if self.service.text_of(&document.path).as_ref() != Some(&document.source.text) {
                    self.read_soon();
                }
                if self.published.mistakes.remove(&document.path).is_some() {
                    self.published.send(&document.path, self.shared);
                }
            }
            Task::Saved | Task::End => self.read_soon(),
        }
    }

    fn diagnose(&mut self, path: PathBuf) {
        let Some(document) = self.shared.state().documents.get(&path).cloned() else { return };
        let Some(kind) = document.kind.filter(|_| !path.starts_with(built_in_folder())) else { return };
        let found = self.run(&Arc::default(), self.setup.limits, |it| Ok(it.diagnose(kind, &path, &document.source)));
        let found = found.unwrap_or_else(|error| vec![error]);
        self.published.mistakes.insert(path.clone(), found.iter().map(|it| mistake(&document, it)).collect());
        self.published.send(&path, self.shared);
    }

    fn do_chore(&mut self) {
        let (shared, cancel, due) = (self.shared, Arc::<AtomicBool>::default(), self.due);
        shared.state().chore = Some(Chore { cancel: cancel.clone(), yields: due != Due::Reading });
        let (result, next) = match due {
            Due::Reading => (shared.client.during("Reading the project", || self.read(&cancel)), Due::Patterns),
            Due::Patterns => (shared.client.during("Finding patterns", || self.find(&cancel)), Due::Checks),
            Due::Checks | Due::Nothing => (self.check(&cancel), Due::Nothing),
        };
        shared.state().chore = None;
        match result {
            Err(error) if error.code() == "cancelled" => return,
            Err(error) => self.complain(&error),
            Ok(()) => {}
        }
        self.due = next;
        if due == Due::Patterns {
            std::mem::take(&mut self.deferred).into_iter().for_each(|(request, cancel)| self.answer(request, cancel));
            shared.client.renew_lenses();
        }
    }

    /// A folder of rules alone is a project too, and an open file shows its own errors.
    fn complain(&mut self, error: &Diagnostic) {
        let place = error.spans().next().map(|(source, span)| source.place_of(span.start as usize));
        let is_open =
            |file: &str| self.published.mistakes.contains_key(&PathBuf::from(file).canonicalize().unwrap_or_default());
        let text = place.map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default() + &wording(error);
        if error.code() != "no-java"
            && !place.is_some_and(|(file, _)| is_open(file))
            && !self.complaints.contains(&text)
        {
            self.shared.client.show(&text, true);
            self.complaints.push(text);
        }
    }

    fn read(&mut self, cancel: &Arc<AtomicBool>) -> Result<()> {
        let config = self.service.config_above(&self.setup.java.paths);
        self.config = config.inspect_err(|error| self.complain(error)).unwrap_or_default();
        let setup = self.config.iter().fold(self.setup.clone(), Setup::with_config);
        let read = self.run(cancel, Limits { timeout: None, ..setup.limits }, |service| {
            let program = service.reload_program(&setup.java, &Quiet::default());
            program.and(service.replace_rules(&setup.rules))
        });
        (self.glossary, self.instances) = Default::default();
        self.edited
            .extend(self.shared.state().documents.values().filter(|it| it.kind.is_some()).map(|it| it.path.clone()));
        read
    }

    fn find(&mut self, cancel: &Arc<AtomicBool>) -> Result<()> {
        if self.service.has_program() {
            let search = Search { all: false, ..Search::everything() };
            self.instances = self.run(cancel, self.setup.limits, |it| it.find(&search, &Quiet::default()))?.instances;
            self.instances.order_by_key(|it| std::cmp::Reverse(it.confidence()));
        }
        Ok(())
    }

    fn check(&mut self, cancel: &Arc<AtomicBool>) -> Result<()> {
        let (config, limits) = (self.config.as_ref().filter(|_| self.service.has_program()), self.setup.limits);
        let violations = |config: &Config, it: &mut Service| {
            it.violations(config, &Baseline::read(&config.baseline)?, &Quiet::default())
        };
        let report =
            config.map(|config| without_panic(|| self.service.within(limits, cancel, |it| violations(config, it))));
        self.published.set_violations(report.transpose()?.as_ref(), self.service.provenance(), self.shared);
        Ok(())
    }

    fn answer(&mut self, request: Request, cancel: Arc<AtomicBool>) {
        if cancel.load(Relaxed) {
            return;
        } else if request.method.ends_with("codeLens") && self.due <= Due::Patterns {
            return self.deferred.push((request, cancel));
        }
        let Self { shared, service, instances, glossary, setup, .. } = self;
        let job = |service: &mut Service| respond(&request, service, instances, glossary, shared);
        let result = without_panic(|| service.within(setup.limits, &cancel, job));
        // A request that was cancelled has had its answer.
        if shared.state().requests.remove(&request.id).is_some() {
            shared.client.reply(request.id, result);
        }
    }
}

fn respond(
    Request { method, params, .. }: &Request,
    service: &mut Service,
    instances: &[Instance],
    glossary: &mut Option<Glossary>,
    shared: &Shared,
) -> Result<Json> {
    if params["command"] == SHOW_PLAYERS {
        Roles { service, instances }.offer_players(params["arguments"][0].as_str().unwrap_or_default(), shared);
        return Ok(Json::Null);
    }
    let uri = params.pointer("/textDocument/uri").unwrap_or(&params["arguments"][0]);
    let Some(document) = &shared.document(uri) else { return Ok(Json::Null) };
    let Some(kind) = document.kind else {
        let mut roles = Roles { service, instances };
        return if method.ends_with("hover") {
            roles.hover(document, document.offset(params)?)
        } else {
            Ok(roles.lenses(document))
        };
    };
    if let Some(start) = params["arguments"][1].as_u64() {
        let counting = || service.count_rows(&document.path, &document.source, start as u32, &Quiet::default());
        let rows = shared.client.during("Counting rows", counting)?;
        let is_same = |it: &&mut Document| Arc::ptr_eq(&it.source, &document.source);
        shared.state().documents.get_mut(&document.path).filter(is_same).map(|it| it.counts.insert(start as u32, rows));
        shared.client.renew_lenses();
        shared.client.show(&count(rows, "row"), false);
        return Ok(json!(rows));
    }
    let mut cursor = Cursor { offset: document.offset(params)?, service, shared, document, kind };
    match method.trim_start_matches("textDocument/") {
        "hover" => Ok(cursor.hover().unwrap_or_default()),
        "definition" => cursor.definition(),
        "references" => cursor.references(params["context"]["includeDeclaration"] == true),
        "rename" => cursor.rename(params["newName"].as_str().unwrap_or_default()),
        _ => {
            let (Cursor { service, offset, .. }, text) = (cursor, &document.source.text);
            let glossary = match glossary {
                Some(known) => known,
                None => glossary.insert(service.glossary()?),
            };
            let found =
                glossary.complete(kind, text, offset, &service.roles_beside(&document.path).unwrap_or_default());
            let range = range(&Lines::of(text), Span::new(offset - found.typed, offset));
            let item = |(rank, it): (usize, &crate::service::Offer)| {
                json!({
                    "label": it.text, "kind": super::text::completion_kind(it.kind), "detail": it.detail,
                    "documentation": it.meaning, "sortText": format!("{rank:03}"),
                    "filterText": text[offset - found.typed..offset], "textEdit": {"range": range, "newText": it.text},
                })
            };
            Ok(json!({"isIncomplete": true, "items": found.offers.iter().enumerate().map(item).collect::<Json>()}))
        }
    }
}
