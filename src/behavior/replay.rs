//! The stretch of a recorded run that confirms a candidate, as a sequence diagram.

use rustc_hash::FxHashMap;

use super::witness::{Arrow, Lifeline, Witness};
use crate::diagnostic::Result;
use crate::order::{Order, Ordered};
use crate::symbol::Symbol;
use crate::temporal::{Conclusion, Property};
use crate::trace::{Call, Caller, Catalog, ClassId, Event, EventKind, Object, Reader, ThreadId, What};

/// Of a longer chain of calls that leads to an event, the outermost are left out.
const CALLS_TO_AN_EVENT: usize = 8;

/// The objects and events of a run for which a behaviour holds.
#[derive(Clone)]
pub struct Match {
    /// The id of each parameter's object.
    pub(super) objects: Vec<Option<u32>>,
    /// An event's index in the trace, and that of the property's event which it is.
    pub(super) steps: Vec<(u64, usize)>,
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
    Ok(drawings.into_iter().map(Drawing::finish).collect())
}

struct Drawing<'a> {
    property: &'a Property,
    matched: &'a Match,
    /// The calls that have an arrow, by their events.
    drawn: Vec<u64>,
    /// For each arrow, its event and the calls that are under way around it.
    times: Vec<(u64, Vec<u64>)>,
    witness: Witness,
}

impl<'a> Drawing<'a> {
    fn new(property: &'a Property, matched: &'a Match) -> Self {
        Self { property, matched, drawn: Vec::new(), times: Vec::new(), witness: Witness::empty() }
    }

    fn parameter_of(&self, object: Option<Object>) -> Option<usize> {
        self.matched.objects.iter().position(|&id| id.is_some() && id == object.map(|object| object.id))
    }

    fn lifeline(&mut self, (object, class): Target, catalog: &Catalog) -> usize {
        let name = self.parameter_of(object).map(|at| self.property.parameters[at].name.clone());
        self.witness.lifeline(Lifeline { name, class: Some(catalog[object.map_or(class, |it| it.class)].name) })
    }

    fn arrow(&mut self, kind: EventKind, caller: Caller, target: Target, member: Symbol, catalog: &Catalog) {
        let class = caller.method.map(|method| catalog[method].class);
        let from = class.map_or(0, |class| self.lifeline((caller.object, class), catalog));
        let to = self.lifeline(target, catalog);
        let (from, to) = if matches!(kind, EventKind::Return | EventKind::Throw) { (to, from) } else { (from, to) };
        let place = class.and_then(|class| catalog[class].file).filter(|_| caller.line > 0).zip(Some(caller.line));
        self.witness.arrows.push(Arrow { from, to, kind, member, depth: 0, place, events: Vec::new() });
    }

    fn draw(&mut self, event: &Event<'_>, stack: &[Call], name: usize) {
        let catalog = event.catalog;
        let own = stack.len() - usize::from(event.call().is_some());
        let first = stack.iter().position(|call| self.parameter_of(call.receiver).is_some()).unwrap_or(own);
        let indices = |calls: &[Call]| calls.iter().map(|call| call.index).collect();
        for (at, call) in stack.iter().enumerate().skip(first.max(stack.len().saturating_sub(CALLS_TO_AN_EVENT))) {
            if !self.drawn.contains(&call.index) {
                self.drawn.push(call.index);
                self.times.push((call.index, indices(&stack[..at])));
                self.call(EventKind::Call, call, catalog);
            }
        }
        match event.what {
            What::Call(_) => {}
            What::Return(call, _) | What::Throw(call, _) => {
                self.times.push((event.index, indices(&stack[..own])));
                self.call(event.kind(), call, catalog);
            }
            What::Write(write) => {
                let field = &catalog[write.field];
                self.times.push((event.index, indices(stack)));
                self.arrow(EventKind::Write, write.caller, (write.target, field.class), field.name, catalog);
            }
            What::Collect(_) => return,
        }
        if let Some(arrow) = self.witness.arrows.last_mut() {
            arrow.events.push(self.property.events[name].name.clone());
        }
    }

    fn call(&mut self, kind: EventKind, call: &Call, catalog: &Catalog) {
        let method = &catalog[call.method];
        self.arrow(kind, call.caller, (call.receiver, method.class), method.name, catalog);
    }

    /// A call may turn out to matter only at its return, after what happened inside it. So the arrows are put in the
    /// order of the run, and the lifelines in the order in which those reach them.
    fn finish(self) -> Witness {
        let mut witness = Witness::default();
        let timed = self.times.into_iter().zip(self.witness.arrows).ordered_by_key(|((time, _), _)| *time);
        for ((_, around), arrow) in timed {
            let [from, to] = [arrow.from, arrow.to].map(|at| witness.lifeline(self.witness.lifelines[at].clone()));
            let depth = around.iter().filter(|call| self.drawn.contains(call)).count();
            witness.arrows.push(Arrow { from, to, depth, ..arrow });
        }
        witness
    }
}
