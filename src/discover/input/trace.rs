//! Our own traces as a mapping's events.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::attributes::{Attribute, Party, Texts, class_of, member};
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
enum Verdict<'p> {
    Unknown,
    Useless,
    Wanted(Box<Wanted<'p>>),
}

struct Wanted<'p> {
    member: Symbol,
    route: Route<'p>,
    /// By the classes of the receiver and the caller, if triggers ask about those.
    by_classes: Option<FxHashMap<[Option<ClassId>; 2], Route<'p>>>,
}

/// The events of one type.
struct Inlet<'p> {
    route: Route<'p>,
    /// By slot; `None` for one that a trace does not have.
    attributes: Vec<Option<(Attribute, Scalar)>>,
    verdicts: Vec<Verdict<'p>>,
    values: Vec<Value>,
}

/// Feeds the net, and gives the number of events.
pub fn feed(reader: &mut Reader, net: &mut Net, warnings: &mut Vec<Diagnostic>) -> Result<u64> {
    let mut inlets: [Vec<Inlet>; KINDS.len()] = Default::default();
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
        inlets[kind].push(Inlet {
            route,
            values: vec![Value::Absent; attributes.len()],
            attributes,
            verdicts: Vec::new(),
        });
    }
    if inlets.iter().all(Vec::is_empty) {
        return Ok(0);
    }
    let mut texts = Texts::default();
    while let Some(event) = reader.next_event()? {
        let (kind, member) = classify(&event);
        for inlet in &mut inlets[kind] {
            if !matches!(inlet.verdicts.get(member as usize), Some(Verdict::Useless)) {
                let fed = inlet.feed(&event, member as usize, &mut texts, net);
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

impl<'p> Inlet<'p> {
    #[cold]
    fn judge(&self, event: &Event, texts: &mut Texts, net: &Net) -> Result<Verdict<'p>> {
        let route = narrow(&self.route, &self.attributes, Attribute::follows_from_member, (event, texts, net))?;
        // Of constructors, there is only the outermost one's `init`.
        let is_constructor = event.call().is_some_and(|call| event.catalog[call.method].is_constructor);
        let is_inner = is_constructor && matches!(KINDS[classify(event).0], "enter" | "call");
        if route.is_empty() || is_inner {
            return Ok(Verdict::Useless);
        }
        let mut asks_classes = false;
        for filter in route.filters() {
            filter.reads(|_, slot| {
                asks_classes |=
                    slot.and_then(|slot| self.attributes[slot]).is_some_and(|known| known.0.follows_from_classes())
            });
        }
        Ok(Verdict::Wanted(Box::new(Wanted {
            member: member(event),
            route,
            by_classes: asks_classes.then(FxHashMap::default),
        })))
    }

    fn feed(&mut self, event: &Event, member: usize, texts: &mut Texts, net: &mut Net<'p>) -> Result<()> {
        if matches!(self.verdicts.get(member), None | Some(Verdict::Unknown)) {
            self.verdicts.resize_with(self.verdicts.len().max(member + 1), || Verdict::Unknown);
            self.verdicts[member] = self.judge(event, texts, net)?;
        }
        let Verdict::Wanted(wanted) = &mut self.verdicts[member] else { return Ok(()) };
        let route = match &mut wanted.by_classes {
            None => &wanted.route,
            Some(routes) => match routes.entry([Party::Subject, Party::Caller].map(|party| class_of(event, party))) {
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
