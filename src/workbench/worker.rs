//! The one thread that owns the service. It keeps the results up to date, and answers questions in between.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use super::state::{Activity, Due, Job, Program, Reporter, Shared};
use super::watch::Watcher;
use crate::diagnostic::{Diagnostic, Result, without_panic};
use crate::limits::Limits;
use crate::progress::Quiet;
use crate::service::{Search, Service, Setup};

struct Worker<'a> {
    shared: &'a Arc<Shared>,
    service: Service,
    watcher: Watcher,
}

pub fn work(shared: &Arc<Shared>, jobs: &Receiver<Option<Job>>) -> Result<()> {
    let empty = Setup { limits: shared.options.setup.limits, ..Setup::default() };
    let mut worker =
        Worker { shared, service: Service::load(&empty, &Quiet::default())?, watcher: Watcher::new(shared) };
    loop {
        let due = shared.state().due;
        let job = match due {
            Due::End => return Ok(()),
            // An answer must be about the files as they are.
            Due::Reading => None,
            Due::Pattern(_) => jobs.try_iter().flatten().next(),
            Due::Nothing | Due::Stopped => jobs.recv().unwrap_or_default(),
        };
        match (job, due) {
            (Some(job), _) => worker.answer(job),
            (None, Due::Reading) => worker.read()?,
            (None, Due::Pattern(at)) => worker.search(at),
            (None, _) => {}
        }
    }
}

impl Worker<'_> {
    fn run<T>(&mut self, activity: Activity, limits: Limits, job: impl FnOnce(&mut Service) -> Result<T>) -> Result<T> {
        let cancel = activity.cancel.clone();
        self.shared.state().activity = Some(activity);
        let result = without_panic(|| self.service.within(limits, &cancel, job));
        self.shared.state().activity.take_if(|it| !it.is_search || result.is_err());
        result
    }

    fn answer(&mut self, Job { cancel, work, reply }: Job) {
        if !cancel.load(Relaxed) {
            let shared = self.shared;
            _ = reply.send(self.run(activity("answering", cancel), shared.options.setup.limits, |it| work(it, shared)));
        }
    }

    /// What is wrong with the configuration or the rules keeps nothing else from being shown.
    fn read(&mut self) -> Result<()> {
        let (shared, read_at) = (self.shared, SystemTime::now());
        shared.state().due = Due::Pattern(0);
        let (mut setup, mut problems) = (shared.options.setup.clone(), Vec::new());
        match shared.documents.config() {
            Ok(config) => setup = config.iter().fold(setup, Setup::with_config),
            Err(error) => problems.push(error),
        }
        setup.rules.extend(shared.state().saved_rules.iter().filter(|path| path.is_file()).cloned());
        problems.extend(self.watcher.follow(&setup).err());
        let (earlier, progress) = (shared.state().program.clone(), Reporter::to(shared));
        let limits = Limits { timeout: None, ..setup.limits };
        let read = self.run(activity("reading", Arc::default()), limits, |service| {
            service.reload_program(&setup.java, &progress)?;
            problems.extend(service.replace_rules(&setup.rules).err());
            service.pass_on_warnings(&progress);
            Ok((service.snapshot(earlier.as_ref().map(|it| &it.snapshot), &progress)?, service.glossary()?))
        });
        let mut state = shared.state();
        state.problems = [problems, progress.take_warnings()].concat();
        let (snapshot, glossary) = match read {
            Ok(read) => read,
            Err(error) if earlier.is_none() && error.code() != "cancelled" => return Err(error),
            Err(error) => {
                drop(state);
                self.give_up(error);
                return Ok(());
            }
        };
        state.glossary = Arc::new(glossary);
        state.revisions.files += 1;
        if let Some(same) = earlier.filter(|it| Arc::ptr_eq(&it.snapshot.facts, &snapshot.facts)) {
            *same.read_at.lock().unwrap_or_else(PoisonError::into_inner) = read_at;
        } else {
            let program = Program { snapshot, read_at: Mutex::new(read_at), structure: Default::default() };
            state.program = Some(Arc::new(program));
            state.revisions.program += 1;
        }
        Ok(())
    }

    /// Finds the instances of one pattern, which the service keeps. After the last, all are published.
    fn search(&mut self, at: usize) {
        let (shared, patterns) = (self.shared, self.service.patterns().unwrap_or_default());
        let (progress, limits) = (Reporter::to(shared), shared.options.setup.limits);
        let activity = Activity {
            done: at,
            steps: patterns.len(),
            is_search: true,
            ..activity("finding patterns", Arc::default())
        };
        let found = self.run(activity, limits, |service| {
            if let Some(pattern) = patterns.get(at) {
                let search = Search { patterns: vec![pattern.id.clone()], ..Search::everything() };
                return service.find(&search, &progress).map(|_| None);
            }
            let trace = shared.options.trace.clone().filter(|trace| service.load_trace(trace, &progress).is_ok());
            service.census(&Search { trace, ..Search::everything() }, &progress).map(Some)
        });
        let census = match found {
            Ok(census) => census,
            Err(error) => return self.give_up(error),
        };
        let mut state = shared.state();
        if state.due == Due::Pattern(at) {
            state.due = if census.is_some() { Due::Nothing } else { Due::Pattern(at + 1) };
        }
        if let Some((census, program)) = census.zip(state.program.clone()) {
            (state.census, state.activity) = (Some(Arc::new((census, program))), None);
            state.revisions.patterns += 1;
        }
    }

    fn give_up(&self, error: Diagnostic) {
        let mut state = self.shared.state();
        if matches!(state.due, Due::Pattern(_)) {
            state.due = Due::Stopped;
            state.problems.extend(Some(error).filter(|it| it.code() != "cancelled"));
        }
    }
}

fn activity(stage: &str, cancel: Arc<AtomicBool>) -> Activity {
    Activity { stage: stage.into(), done: 0, steps: 0, cancel, is_search: false }
}
