//! `lock-leak`: a lock is released as often as it is taken.

use std::collections::BTreeMap;

use super::{BuiltIn, ByObject, Log, Memo, Tracker, enters_jdk, exits, name_of, starts_with_any, take_charges};
use crate::facts::names::has_verb;
use crate::temporal::Verdict;
use crate::temporal::step::Step;
use crate::trace::{Call, Catalog, Event, Object, Origin, ThreadId, Value, What, grown, is_mock};

pub const LOCKS: BuiltIn = BuiltIn {
    name: "lock-leak",
    sentence: "{l} is never released",
    parameters: &["l"],
    events: &["taken", "kept"],
    can_be_provoked: false,
    start: || Box::<Locks>::default(),
};

const SEMAPHORE: &str = "java.util.concurrent.Semaphore";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    /// Unless it returns false, or the stamp 0.
    Takes,
    /// The same.
    Releases,
    MakesSemaphore,
    Other,
}

fn meaning(class: &str, name: &str) -> Meaning {
    match (class.strip_prefix("java.util.concurrent.locks."), name) {
        (None, _) if class != SEMAPHORE => Meaning::Other,
        (None, "<init>") => Meaning::MakesSemaphore,
        (None, "acquire" | "acquireUninterruptibly" | "tryAcquire") => Meaning::Takes,
        (None, "release") => Meaning::Releases,
        (Some("StampedLock"), "tryReadLock" | "tryWriteLock") => Meaning::Takes,
        (Some("StampedLock"), _) if starts_with_any(name, &["readLock", "writeLock"]) => Meaning::Takes,
        (_, "lock" | "lockInterruptibly" | "tryLock") => Meaning::Takes,
        _ if starts_with_any(name, &["unlock", "tryUnlock", "tryConvertToOptimisticRead"]) => Meaning::Releases,
        _ => Meaning::Other,
    }
}

/// Whether a method of this name is meant to return with a lock held.
fn is_for_locking(name: &str) -> bool {
    has_verb(name, &["lock", "acquire", "tryLock", "tryAcquire", "enter", "begin"])
        || name.ends_with("Lock") && !has_verb(name, &["with", "run", "do", "call", "test"])
}

struct Hold {
    lock: Object,
    /// It is a semaphore's.
    is_permit: bool,
    thread: ThreadId,
    /// The call that is to release it.
    in_charge: u64,
    taken: Step,
    /// The return to that call from a method that locks.
    handed_over: Option<Step>,
    /// The end of that call.
    kept: Option<Step>,
}

#[derive(Default)]
struct Locks {
    meanings: Memo<Meaning>,
    /// By lock, the latest last.
    holds: BTreeMap<u32, Vec<Hold>>,
    /// By thread: the open calls that have taken a lock, the innermost last.
    in_charge: Vec<Vec<(u64, u32)>>,
    /// Whether a semaphore serves as a lock: it begins with permits, and only calls that have one give one back.
    is_lock: ByObject<bool>,
}

impl Locks {
    /// The call releases a semaphore of which it has no permit. So that carries signals, as do those that it waited for.
    fn signal(&mut self, event: &Event, call: &Call, semaphore: Object) {
        let in_charge =
            grown(&mut self.in_charge, event.thread.0 as usize).iter().filter(|it| it.0 == call.caller.call);
        let awaited = in_charge.filter_map(|it| self.holds.get(&it.1)?.first()).filter(|hold| hold.is_permit);
        for semaphore in Vec::from_iter(awaited.map(|hold| hold.lock).chain([semaphore])) {
            *self.is_lock.entry(semaphore) = false;
            self.holds.remove(&semaphore.id);
        }
    }

    /// Whether the call on a semaphore counts as one on a lock.
    fn uses_as_lock(&mut self, event: &Event, call: &Call, semaphore: Object, meaning: Meaning) -> bool {
        let has_permit = |hold: &Hold| hold.thread == event.thread && hold.kept.is_none();
        match meaning {
            Meaning::MakesSemaphore => {
                *self.is_lock.entry(semaphore) = matches!(event.args.first(), Some(Value::Int(1..)));
                return false;
            }
            Meaning::Releases if !self.holds.get(&semaphore.id).is_some_and(|holds| holds.iter().any(has_permit)) => {
                self.signal(event, call, semaphore)
            }
            _ => {}
        }
        // A test takes permits to block others.
        self.is_lock.get(semaphore) == Some(&true) && event.origin() != Some(Origin::Test)
    }

    fn release(&mut self, event: &Event, call: &Call, lock: Object) {
        let Some(holds) = self.holds.get_mut(&lock.id) else { return };
        // Of several holds, a method releases its own before one that a callee has leaked.
        let fit = |hold: &Hold| (hold.thread == event.thread, hold.in_charge == call.caller.call, hold.kept.is_none());
        if let Some(best) = (0..holds.len()).max_by_key(|&at| fit(&holds[at])) {
            let hold = holds.remove(best);
            grown(&mut self.in_charge, hold.thread.0 as usize).pop_if(|last| *last == (hold.in_charge, lock.id));
        }
        if holds.is_empty() {
            self.holds.remove(&lock.id);
        }
    }

    /// A call that has taken the lock ends.
    fn leave(&mut self, event: &Event, call: &Call, lock: u32, log: &mut Log) {
        let mut holds = self.holds.get_mut(&lock).into_iter().flatten();
        let Some(hold) = holds.find(|hold| hold.in_charge == call.index && hold.kept.is_none()) else { return };
        let (is_meant, has_result) = match event.what {
            What::Return(_, result) => {
                let is_guard = |it: Object| event.catalog.is_among(it.class, &["java.lang.AutoCloseable"]);
                let is_meant = is_for_locking(name_of(event.catalog, call)) || result.object().is_some_and(is_guard);
                (is_meant, result.object().is_some_and(|it| event.catalog[it.class].origin != Origin::Jdk))
            }
            _ => (false, false),
        };
        if hold.is_permit && (is_meant || has_result) {
            // A pool or a limiter lends it out, for as long as the caller likes.
            *self.is_lock.entry(hold.lock) = false;
            self.holds.remove(&lock);
        } else if is_meant && call.caller.line != 0 && !event.catalog[call.method].is_test {
            (hold.in_charge, hold.handed_over) = (call.caller.call, Some(log.step(event, 0)));
            self.in_charge[event.thread.0 as usize].push((call.caller.call, lock));
        } else {
            hold.kept = Some(log.step(event, 1));
        }
    }
}

fn conclude(holds: Vec<Hold>, is_cut: bool, log: &mut Log) {
    // A thread that is still inside the call in charge, as one that waits for work is, has done nothing wrong.
    for hold in holds.into_iter().filter(|hold| hold.kept.is_some() || hold.in_charge == 0) {
        let verdict = if is_cut { Verdict::Pending } else { Verdict::Violated };
        let blamed = usize::from(hold.handed_over.is_some());
        log.fail(
            verdict,
            &[hold.lock],
            [Some(hold.taken), hold.handed_over, hold.kept].into_iter().flatten().collect(),
            blamed,
        );
    }
}

impl Tracker for Locks {
    fn step(&mut self, event: &Event, log: &mut Log) {
        let call = match event.what {
            What::Return(call, _) | What::Throw(call, _) => call,
            What::Collect(lock) => return conclude(self.holds.remove(&lock.id).unwrap_or_default(), false, log),
            What::Call(_) if exits(event) => {
                let own = self.holds.values_mut().flatten().filter(|hold| hold.thread == event.thread);
                return own.for_each(|hold| _ = hold.kept.get_or_insert_with(|| log.step(event, 1)));
            }
            What::Call(_) | What::Write(_) => return,
        };
        let method = &event.catalog[call.method];
        let meaning = self
            .meanings
            .get(call.method.0, || meaning(event.catalog[method.class].name.as_str(), method.simple_name.as_str()));
        let is_permit = meaning != Meaning::Other && event.catalog[method.class].name.as_str() == SEMAPHORE;
        if let (What::Return(_, result), Some(lock)) = (event.what, call.receiver)
            && meaning != Meaning::Other
            && !matches!(result, Value::Bool(false) | Value::Int(0))
            && enters_jdk(event, call)
            && !is_mock(event.catalog[lock.class].name.as_str())
            && (!is_permit || self.uses_as_lock(event, call, lock, meaning))
        {
            log.results.matched += 1;
            if meaning == Meaning::Releases {
                self.release(event, call, lock);
            } else {
                log.results.instances += 1;
                let (thread, in_charge, taken) = (event.thread, call.caller.call, log.step(event, 0));
                self.holds.entry(lock.id).or_default().push(Hold {
                    lock,
                    is_permit,
                    thread,
                    in_charge,
                    taken,
                    handed_over: None,
                    kept: None,
                });
                grown(&mut self.in_charge, thread.0 as usize).push((in_charge, lock.id));
            }
        }
        for (_, lock) in take_charges(grown(&mut self.in_charge, event.thread.0 as usize), call) {
            self.leave(event, call, lock, log);
        }
    }

    fn finish(&mut self, is_cut: bool, _: &Catalog, log: &mut Log) {
        std::mem::take(&mut self.holds).into_values().for_each(|holds| conclude(holds, is_cut, log));
    }
}
