//! The stretch of a recorded run that confirms a candidate, as a sequence diagram.

use rustc_hash::FxHashMap;

use super::witness::{Arrow, Lifeline, Witness};
use crate::diagnostic::Result;
use crate::order::Order;
use crate::symbol::Symbol;
use crate::temporal::{Conclusion, Property};
use crate::trace::{Call, Caller, Catalog, ClassId, Event, EventKind, Object, Reader, ThreadId, What};

/// Of a longer chain of calls that leads to an event, the outermost are left out.
const CALLS_TO_AN_EVENT: usize = 8;

/// The objects and events of a run for which a behaviour holds.
#[derive(Clone)]
pub struct Match {
    /// The id of each parameter's object.
    objects: Vec<Option<u32>>,
    /// An event's index in the trace, and that of the property's event which it is.
    steps: Vec<(u64, usize)>,
}

impl Match {
    pub fn of(found: &Conclusion<'_>) -> Self {
        Self {
            objects: found.objects.0.iter().map(|id| id.map(u32::from)).collect(),
            steps: found.steps.iter().map(|step| (step.summary.index, step.event as usize)).collect(),
        }
    }
}

/// An object, and the class that stands for it where the member is static.
type Target = (Option<Object>, ClassId);

/// A diagram for each scene, in one pass that ends with the last of them.
pub fn replay(matches: &[(&Property, Match)], reader: &mut Reader) -> Result<Vec<Witness>> {
    let mut drawings: Vec<_> = matches.iter().map(|(property, matched)| Drawing::new(property, matched)).collect();
    let steps =
        matches.iter().enumerate().flat_map(|(at, (_, matched))| matched.steps.iter().map(move |&step| (step, at)));
    let mut steps: Vec<_> = steps.collect();
    steps.order_by(|left, right| right.cmp(left));
    let mut stacks: FxHashMap<ThreadId, Vec<Call>> = FxHashMap::default();
    while !steps.is_empty()
        && let Some(event) = reader.next_event()?
    {
        let stack = stacks.entry(event.thread).or_default();
        if let What::Call(call) = event.what {
            stack.push(*call);
        }
        while let Some(((_, name), at)) = steps.pop_if(|((index, _), _)| *index == event.index) {
            drawings[at].draw(&event, stack, name);
        }
        if matches!(event.what, What::Return(..) | What::Throw(..)) {
            stack.pop();
        }
    }
    Ok(drawings.into_iter().map(|drawing| drawing.witness).collect())
}

struct Drawing<'a> {
    property: &'a Property,
    matched: &'a Match,
    /// The calls that have an arrow, by their events.
    drawn: Vec<u64>,
    witness: Witness,
}

impl<'a> Drawing<'a> {
    fn new(property: &'a Property, matched: &'a Match) -> Self {
        Self { property, matched, drawn: Vec::new(), witness: Witness::empty() }
    }

    fn parameter_of(&self, object: Option<Object>) -> Option<usize> {
        self.matched.objects.iter().position(|&id| id.is_some() && id == object.map(|object| object.id))
    }

    fn lifeline(&mut self, (object, class): Target, catalog: &Catalog) -> usize {
        let name = self.parameter_of(object).map(|at| self.property.parameters[at].name.clone());
        self.witness.lifeline(Lifeline { name, class: Some(catalog[object.map_or(class, |it| it.class)].name) })
    }

    fn arrow(
        &mut self,
        kind: EventKind,
        caller: Caller,
        target: Target,
        member: Symbol,
        depth: usize,
        catalog: &Catalog,
    ) {
        let class = caller.method.map(|method| catalog[method].class);
        let from = class.map_or(0, |class| self.lifeline((caller.object, class), catalog));
        let to = self.lifeline(target, catalog);
        let (from, to) = if matches!(kind, EventKind::Return | EventKind::Throw) { (to, from) } else { (from, to) };
        let place = class.and_then(|class| catalog[class].file).filter(|_| caller.line > 0).zip(Some(caller.line));
        self.witness.arrows.push(Arrow { from, to, kind, member, depth, place, events: Vec::new() });
    }

    fn draw(&mut self, event: &Event<'_>, stack: &[Call], name: usize) {
        let catalog = event.catalog;
        let own = stack.len() - usize::from(event.call().is_some());
        let first = stack.iter().position(|call| self.parameter_of(call.receiver).is_some()).unwrap_or(own);
        let calls = &stack[first.max(stack.len().saturating_sub(CALLS_TO_AN_EVENT))..];
        for (depth, call) in calls.iter().enumerate() {
            if !self.drawn.contains(&call.index) {
                self.drawn.push(call.index);
                self.call(EventKind::Call, call, depth, catalog);
            }
        }
        match event.what {
            What::Call(_) => {}
            What::Return(call, _) | What::Throw(call, _) => self.call(event.kind(), call, calls.len() - 1, catalog),
            What::Write(write) => {
                let (field, depth) = (&catalog[write.field], calls.len());
                self.arrow(EventKind::Write, write.caller, (write.target, field.class), field.name, depth, catalog);
            }
            What::Collect(_) => return,
        }
        if let Some(arrow) = self.witness.arrows.last_mut() {
            arrow.events.push(self.property.events[name].name.clone());
        }
    }

    fn call(&mut self, kind: EventKind, call: &Call, depth: usize, catalog: &Catalog) {
        let method = &catalog[call.method];
        self.arrow(kind, call.caller, (call.receiver, method.class), method.name, depth, catalog);
    }
}
