//! What is kept of the events that lead to a verdict.

use std::sync::Arc;

use super::automaton::State;
use crate::trace::{Call, Catalog, Contexts, Event, EventKind, MethodId, OpenCall, Origin, ThreadId, What};

/// A place in the code. The line is 0 if it is not known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub method: MethodId,
    pub line: u32,
}

#[derive(Clone)]
pub struct EventSummary {
    pub index: u64,
    pub(super) thread: ThreadId,
    /// A method's or a field's id, by `kind`.
    pub(super) member: u32,
    pub(super) site: Option<Site>,
    pub(super) kind: EventKind,
    /// Its place among the tests of the [`Contexts`].
    pub(super) test: Option<u32>,
    stack: Option<Arc<OpenCall>>,
}

fn site_of(caller: crate::trace::Caller) -> Option<Site> {
    caller.method.map(|method| Site { method, line: caller.line })
}

impl EventSummary {
    pub(super) fn of(event: &Event<'_>, contexts: Option<&mut Contexts>) -> Self {
        let member = match event.what {
            What::Write(write) => write.field.0,
            _ => event.call().map_or(0, |call| call.method.0),
        };
        // An object is made where `new` stands, and not in a constructor that hands the work on.
        let is_inner = |call: &&Call| !call.constructs && event.catalog[call.method].is_constructor;
        let outermost = event.call().filter(is_inner).and_then(|_| event.open_calls().rfind(|call| call.constructs));
        let site = site_of(outermost.map_or(event.caller(), |call| call.caller));
        let (test, stack) = contexts.map(|contexts| (contexts.test(event), contexts.stack(event))).unwrap_or_default();
        Self { index: event.index, thread: event.thread, member, site, kind: event.kind(), test, stack }
    }

    /// The calls that were open, the innermost first.
    pub(super) fn calls(&self) -> impl Iterator<Item = &Call> + Clone {
        self.stack.iter().flat_map(|stack| stack.outwards())
    }

    /// As in a stack trace: where the event was made, then where each call around it was.
    pub(super) fn frames<'s>(&'s self, catalog: &'s Catalog) -> impl Iterator<Item = Site> + 's {
        let mut calls = self.calls();
        if self.kind != EventKind::Write {
            calls.find(|call| call.constructs || !catalog[call.method].is_constructor);
        }
        self.site.into_iter().chain(calls.filter_map(|call| site_of(call.caller)))
    }

    /// Those of the frames that are in the project's code or its tests.
    pub(super) fn own_frames<'s>(&'s self, catalog: &'s Catalog) -> impl Iterator<Item = Site> + 's {
        self.frames(catalog).filter(|site| catalog.origin(site.method).is_own())
    }

    pub(super) fn origin(&self, catalog: &Catalog) -> Option<Origin> {
        self.site.map(|site| catalog.origin(site.method))
    }
}

/// An event that changed an instance's state.
#[derive(Clone)]
pub struct Step {
    pub summary: EventSummary,
    /// The index of the property's event.
    pub event: u32,
    pub(super) reached: State,
}
