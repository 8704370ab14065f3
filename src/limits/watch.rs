//! Stops a job, in whatever stage it is, at its limits or when it is cancelled.
//!
//! One thread watches the clock, the memory and the cancel flag. The job's threads only look at its verdict: through
//! [`check`] where they can return an error, and through [`checkpoint`], which unwinds, where they cannot.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::{Limits, Stop, memory_in_use, release_freed_memory};
use crate::diagnostic::{Diagnostic, Result};

const INTERVAL: Duration = Duration::from_millis(10);
/// How long a stopped job may take to come to a checkpoint and clean up.
const GRACE: Duration = Duration::from_secs(1);
/// The process needs about this much to do anything, so a lower limit binds only the rules.
const LEAST_MEMORY: usize = 64 << 20;

/// How a job is watched. Limits that were not given do not apply: the defaults are for rules alone.
#[derive(Default)]
pub struct Watch<'a> {
    pub limits: Limits,
    /// Setting it cancels the job. None takes that of the enclosing job.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Called on another thread with the job's error, if the job goes on well past a limit.
    pub on_overrun: Option<&'a (dyn Fn(Diagnostic) + Sync)>,
}

#[derive(Default)]
struct Job {
    cancel: Option<Arc<AtomicBool>>,
    stop: OnceLock<Stop>,
    stage: Mutex<Option<String>>,
    is_paused: AtomicBool,
}

thread_local! {
    static JOB: RefCell<Option<Arc<Job>>> = const { RefCell::new(None) };
}

fn with_job<T>(look: impl FnOnce(&Arc<Job>) -> T) -> Option<T> {
    JOB.with_borrow(|job| job.as_ref().map(look))
}

fn set_job(job: Option<&Arc<Job>>) {
    JOB.set(job.cloned());
    if rayon::current_thread_index().is_some() {
        rayon::broadcast(|_| JOB.set(job.cloned()));
    }
}

impl Job {
    fn error(&self) -> Option<Diagnostic> {
        let stop = self.stop.get()?;
        Some(stop.error(self.stage.lock().unwrap_or_else(PoisonError::into_inner).as_deref().unwrap_or("working")))
    }
}

impl Watch<'_> {
    /// Runs `work`. Call it on a thread of a rayon pool that runs no other job: all its threads then obey.
    pub fn run<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outer = with_job(Arc::clone);
        let cancel = self.cancel.clone().or_else(|| outer.as_ref()?.cancel.clone());
        if cancel.is_none() && outer.is_none() && self.limits.timeout.is_none() && self.limits.max_memory.is_none() {
            return work();
        }
        let job = Arc::new(Job { cancel, ..Job::default() });
        set_job(Some(&job));
        let outcome = std::thread::scope(|scope| {
            let (_running, ended) = mpsc::channel();
            scope.spawn(|| self.watch(&job, ended));
            catch_unwind(AssertUnwindSafe(work))
        });
        set_job(outer.as_ref());
        if let Some(Stop::Memory(_)) = job.stop.get() {
            // Else what the job freed would count against the next one.
            rayon::broadcast(|_| release_freed_memory());
        }
        outcome.unwrap_or_else(|payload| match payload.downcast::<Diagnostic>() {
            Ok(error) => Err(*error),
            Err(panic) => resume_unwind(panic),
        })
    }

    fn watch(&self, job: &Job, ended: Receiver<()>) {
        let timeout = self.limits.timeout.map_or(Duration::MAX, |_| self.limits.time());
        let max_memory = self.limits.max_memory.map(|_| self.limits.bytes());
        let (mut last, mut spent, mut stopped_at) = (Instant::now(), Duration::ZERO, None);
        while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let step = std::mem::replace(&mut last, Instant::now()).elapsed();
            if job.is_paused.load(Relaxed) {
                continue;
            }
            spent += step;
            let memory = max_memory.and_then(|limit| Some(memory_in_use()? as f64 / limit.max(LEAST_MEMORY) as f64));
            let stop = match (memory, max_memory) {
                _ if job.cancel.as_ref().is_some_and(|cancel| cancel.load(Relaxed)) => Stop::Cancelled,
                (Some(share), Some(limit)) if share > 1.0 => Stop::Memory(limit),
                _ if spent > timeout => Stop::Timeout(timeout),
                _ => continue,
            };
            job.stop.get_or_init(|| stop);
            let is_overrun = spent > *stopped_at.get_or_insert(spent) + GRACE || memory > Some(1.5);
            if let Some((on_overrun, error)) = self.on_overrun.filter(|_| is_overrun).zip(job.error()) {
                return on_overrun(error);
            }
        }
    }
}

/// Why the running job must stop, if it must.
pub fn stop() -> Option<Stop> {
    with_job(|job| job.stop.get().copied()).flatten()
}

/// Fails if the running job must stop.
pub fn check() -> Result<()> {
    with_job(|job| job.error()).flatten().map_or(Ok(()), Err)
}

/// Unwinds to [`Watch::run`] if the running job must stop. Call it only where nothing that outlives the job is half
/// changed.
pub fn checkpoint() {
    if let Err(error) = check() {
        resume_unwind(Box::new(error));
    }
}

/// A checkpoint that names what the job does from now on, such as "checking behaviour".
pub fn enter_stage(name: &str) {
    checkpoint();
    with_job(|job| *job.stage.lock().unwrap_or_else(PoisonError::into_inner) = Some(name.to_lowercase()));
}

/// Runs what must not be cut off, such as a user's program. Its time does not count.
pub fn paused<T>(work: impl FnOnce() -> T) -> T {
    let was_paused = with_job(|job| job.is_paused.swap(true, Relaxed));
    let result = work();
    with_job(|job| job.is_paused.store(was_paused == Some(true), Relaxed));
    result
}
