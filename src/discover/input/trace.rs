//! Our own traces as a mapping's events.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::attributes::{Attribute, Participant, Texts, class_of, member};
use crate::diagnostic::{Diagnostic, Result};
use crate::discover::architecture::Origin;
use crate::discover::net::{Net, Route};
use crate::discover::value::{Scalar, Value};
use crate::symbol::Symbol;
use crate::trace::{ClassId, Event, Reader, What};

const KINDS: [&str; 6] = ["enter", "call", "throw", "init", "set", "free"];

/// The place in [`KINDS`] of an event, and the number of its method, field or class.
#[inline]
fn classify(event: &Event) -> (usize, u32) {
    match event.what {
        What::Call(call) => (0, call.method.0),
        What::Return(call, _) if call.constructs => (3, call.method.0),
        What::Return(call, _) => (1, call.method.0),
        What::Throw(call, _) => (2, call.method.0),
        What::Write(write) => (4, write.field.0),
        What::Collect(object) => (5, object.class.0),
    }
}

/// What is known of all events of one method, field or class.
#[derive(Default)]
enum Relevance<'p> {
    #[default]
    Unknown,
    Unused,
    Wanted(Box<Wanted<'p>>),
}

struct Wanted<'p> {
    member: Symbol,
    route: Route<'p>,
    /// By the classes of the receiver and the caller, if triggers ask about those.
    by_classes: Option<FxHashMap<[Option<ClassId>; 2], Route<'p>>>,
}

/// The events of one type.
struct EventFeed<'p> {
    route: Route<'p>,
    /// By slot; `None` for one that a trace does not have.
    attributes: Vec<Option<(Attribute, Scalar)>>,
    relevance: Vec<Relevance<'p>>,
    values: Vec<Value>,
}

/// Feeds the net, and gives the number of events.
pub fn feed(reader: &mut Reader, net: &mut Net, warnings: &mut Vec<Diagnostic>) -> Result<u64> {
    let mut feeds: [Vec<EventFeed>; KINDS.len()] = Default::default();
    for route in Route::all(net.mapping, net.plan) {
        let event = &net.mapping.events[route.event];
        let lacks = |what: String| {
            Diagnostic::warning("not-in-trace", format!("the mapping reads {what}, which traces do not have"))
        };
        let Some(kind) = KINDS.iter().position(|kind| *kind == event.name) else {
            warnings.push(lacks(format!("`{}` events", event.name)).help(format!("traces have {}", KINDS.join(", "))));
            continue;
        };
        let attributes: Vec<_> =
            event.attributes.iter().map(|known| Some((Attribute::named(&known.name)?, known.scalar))).collect();
        let unknown = route.slots.iter().filter(|&&slot| attributes[slot].is_none());
        warnings.extend(unknown.map(|&slot| lacks(format!("`{}/@{}`", event.name, event.attributes[slot].name))));
        let values = vec![Value::Absent; attributes.len()];
        feeds[kind].push(EventFeed { route, values, attributes, relevance: Vec::new() });
    }
    if feeds.iter().all(Vec::is_empty) {
        return Ok(0);
    }
    let mut texts = Texts::default();
    while let Some(event) = reader.next_event()? {
        let (kind, member) = classify(&event);
        for event_feed in &mut feeds[kind] {
            if !matches!(event_feed.relevance.get(member as usize), Some(Relevance::Unused)) {
                let fed = event_feed.feed(&event, member as usize, &mut texts, net);
                fed.map_err(|error| error.help(format!("the event is number {} of the trace", event.index)))?;
            }
        }
    }
    warnings.extend(reader.warnings());
    Ok(reader.events_read())
}

/// Narrows `route` by the attributes of `event` that are `known`.
fn narrow<'p>(
    route: &Route<'p>,
    attributes: &[Option<(Attribute, Scalar)>],
    known: fn(Attribute) -> bool,
    (event, texts, net): (&Event, &mut Texts, &Net),
) -> Result<Route<'p>> {
    let (mut slots, mut values) = (Vec::new(), vec![Value::Absent; attributes.len()]);
    for &slot in &route.slots {
        if let Some((attribute, scalar)) = attributes[slot].filter(|(attribute, _)| known(*attribute)) {
            values[slot] = texts.read(event, attribute, scalar);
            slots.push(slot);
        }
    }
    route.narrow(net.mapping, net.plan, &slots, &values)
}

impl<'p> EventFeed<'p> {
    #[cold]
    fn relevance_of(&self, event: &Event, texts: &mut Texts, net: &Net) -> Result<Relevance<'p>> {
        let route = narrow(&self.route, &self.attributes, Attribute::follows_from_member, (event, texts, net))?;
        // Of constructors, there is only the outermost one's `init`.
        let is_constructor = event.call().is_some_and(|call| event.catalog[call.method].is_constructor);
        let is_inner = is_constructor && matches!(KINDS[classify(event).0], "enter" | "call");
        if route.is_empty() || is_inner {
            return Ok(Relevance::Unused);
        }
        let mut asks_classes = false;
        for filter in route.filters() {
            filter.reads(|_, slot| {
                asks_classes |=
                    slot.and_then(|slot| self.attributes[slot]).is_some_and(|known| known.0.follows_from_classes())
            });
        }
        Ok(Relevance::Wanted(Box::new(Wanted {
            member: member(event),
            route,
            by_classes: asks_classes.then(FxHashMap::default),
        })))
    }

    fn feed(&mut self, event: &Event, member: usize, texts: &mut Texts, net: &mut Net<'p>) -> Result<()> {
        if matches!(self.relevance.get(member), None | Some(Relevance::Unknown)) {
            *crate::trace::grown(&mut self.relevance, member) = self.relevance_of(event, texts, net)?;
        }
        let Relevance::Wanted(wanted) = &mut self.relevance[member] else { return Ok(()) };
        let route = match &mut wanted.by_classes {
            None => &wanted.route,
            Some(routes) => match routes
                .entry([Participant::Subject, Participant::Caller].map(|participant| class_of(event, participant)))
            {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let known =
                        |attribute: Attribute| attribute.follows_from_member() || attribute.follows_from_classes();
                    new.insert(narrow(&wanted.route, &self.attributes, known, (event, texts, net))?)
                }
            },
        };
        if route.is_empty() {
            return Ok(());
        }
        for &slot in &route.slots {
            if let Some((attribute, scalar)) = self.attributes[slot] {
                self.values[slot] = texts.read(event, attribute, scalar);
            }
        }
        net.feed(route, &self.values, Origin { event: event.index, line: event.caller().line, what: wanted.member })?;
        route.slots.iter().for_each(|&slot| self.values[slot] = Value::Absent);
        Ok(())
    }
}
