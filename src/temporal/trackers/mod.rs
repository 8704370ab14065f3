//! The built-in properties that need more than an automaton: counts, chains of wrappers, or the values of fields.

mod closeables;
mod has_next;
mod hash_keys;
mod holders;
mod leaks;
mod locks;
mod resources;
mod wrappers;

pub use wrappers::WRAPPERS;

use super::Verdict;
use super::automaton::State;
use super::findings::{Failure, Leniency, Outline};
use super::step::{EventSummary, Step};
use crate::symbol::sym;
use crate::trace::{Call, Catalog, Contexts, Event, Object, Origin, What, grown};

pub trait Tracker {
    fn step(&mut self, event: &Event, log: &mut Log);

    /// The trace ends. If it `is_cut`, the program may have gone on.
    fn finish(&mut self, _is_cut: bool, _catalog: &Catalog, _log: &mut Log) {}
}

/// What a tracker has found.
#[derive(Default)]
pub struct Results {
    pub matched: u64,
    pub instances: u64,
    pub failures: Vec<Failure>,
}

pub struct Log<'l> {
    pub contexts: &'l mut Contexts,
    pub results: &'l mut Results,
}

impl Log<'_> {
    /// `name` is a place in [`BuiltIn::events`].
    fn step(&mut self, event: &Event, name: u32) -> Step {
        Step { summary: EventSummary::of(event, Some(self.contexts)), event: name, reached: State::START }
    }

    fn fail(&mut self, verdict: Verdict, objects: &[Object], steps: Vec<Step>, blamed: usize) {
        self.results.failures.push(Failure::new(verdict, objects, steps, blamed));
    }
}

pub struct BuiltIn {
    pub name: &'static str,
    sentence: &'static str,
    parameters: &'static [&'static str],
    events: &'static [&'static str],
    /// Whether a test may break it on purpose, to see what is thrown.
    can_be_provoked: bool,
    pub start: fn() -> Box<dyn Tracker>,
}

pub const TRACKERS: [BuiltIn; 5] =
    [has_next::HAS_NEXT, leaks::RESOURCES, leaks::EXECUTORS, locks::LOCKS, hash_keys::HASH_KEYS];

impl BuiltIn {
    pub fn outline(&self) -> Outline {
        Outline {
            name: self.name.replace('-', "_"),
            sentence: Some(self.sentence.to_owned()),
            parameters: self.parameters.iter().map(|&name| (name.to_owned(), false)).collect(),
            events: self.events.iter().map(|&name| name.to_owned()).collect(),
        }
    }

    pub fn leniency(&self) -> Leniency {
        Leniency { to_libraries: true, to_provocation: self.can_be_provoked }
    }
}

/// An answer for each class or method, which is worked out once.
struct Memo<T>(Vec<Option<T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Memo<T> {
    #[inline]
    fn get(&mut self, id: u32, find: impl FnOnce() -> T) -> T {
        *grown(&mut self.0, id as usize).get_or_insert_with(find)
    }
}

/// Something about each live object. An entry is good until its slot goes to another object.
#[derive(Default)]
struct ByObject<T>(Vec<(u32, T)>);

impl<T: Default> ByObject<T> {
    #[inline]
    fn get(&self, object: Object) -> Option<&T> {
        self.0.get(object.slot as usize).filter(|entry| entry.0 == object.id).map(|entry| &entry.1)
    }

    #[inline]
    fn known(&mut self, object: Object) -> Option<&mut T> {
        self.0.get_mut(object.slot as usize).filter(|entry| entry.0 == object.id).map(|entry| &mut entry.1)
    }

    #[inline]
    fn entry(&mut self, object: Object) -> &mut T {
        let entry = grown(&mut self.0, object.slot as usize);
        if entry.0 != object.id {
            *entry = (object.id, T::default());
        }
        &mut entry.1
    }
}

/// Whether the call goes from other code into the JDK. What the JDK does inside is then the same, traced or not.
#[inline]
fn enters_jdk(event: &Event, call: &Call) -> bool {
    event.catalog.origin(call.method) == Origin::Jdk && event.origin() != Some(Origin::Jdk)
}

/// Whether the thread stops the JVM, so that its open calls will never release anything.
#[inline]
fn exits(event: &Event) -> bool {
    matches!(event.what, What::Call(call) if event.catalog[call.method].name == sym!("java.lang.System#exit(int)"))
}

/// Takes out the objects that `call` is in charge of. `in_charge` has a thread's calls and objects, the innermost last.
#[inline]
fn take_charges(in_charge: &mut Vec<(u64, u32)>, call: &Call) -> Vec<(u64, u32)> {
    let count = in_charge.iter().rev().take_while(|it| it.0 == call.index).count();
    in_charge.split_off(in_charge.len() - count)
}

fn name_of(catalog: &Catalog, call: &Call) -> &'static str {
    catalog[call.method].simple_name.as_str()
}

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}
