//! The streaming monitor of one property: an automaton's state for each instance.
//!
//! Instances form a tree. One that has met only its first objects runs as well, and each longer
//! one starts as a copy of it, so no event is ever looked at again.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Verdict;
use super::ast::{MAX_PARAMETERS, Mask, Property, below, level};
use super::automaton::{Automaton, State};
use super::instances::{Id, Instances, ObjectId, Tuple};
use super::step::{EventSummary, Step};
use crate::diagnostic::Result;
use crate::trace::{ClassId, Object};

/// Bounds on the search that proves an instance of a collected object to be done with.
const MAX_LATER_EVENTS: usize = 6;
const MAX_LATER_STATES: usize = 64;

/// One way in which a trace's event matches one of a property's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit {
    pub event: usize,
    pub objects: Tuple,
    pub classes: Classes,
}

impl Hit {
    /// With no objects yet.
    pub fn of(event: usize) -> Self {
        Self { event, objects: Tuple::default(), classes: [ClassId(0); MAX_PARAMETERS] }
    }

    /// With the object of the first parameter.
    #[inline]
    pub fn on(event: usize, object: Object) -> Self {
        Self {
            event,
            objects: Tuple([ObjectId::new(object.id), None, None, None]),
            classes: [object.class; MAX_PARAMETERS],
        }
    }
}

/// The classes of a [`Tuple`]'s objects.
pub type Classes = [ClassId; MAX_PARAMETERS];

#[derive(Clone)]
struct Run {
    state: State,
    classes: Classes,
    collected: Mask,
    /// A way to `state` with its loops cut out, by the latest events.
    steps: SmallVec<[Step; 1]>,
}

pub struct Conclusion<'a> {
    pub verdict: Verdict,
    pub objects: Tuple,
    pub classes: Classes,
    /// The events that led to the verdict; never none.
    pub steps: &'a [Step],
}

/// Is told the verdict of each instance once, as soon as it is sure.
pub type Listener<'l> = dyn FnMut(Conclusion<'_>) + 'l;

/// Sums up the present event. Most events change no state, and are not asked for.
type Summarise<'s> = dyn FnMut() -> EventSummary + 's;

pub struct Monitor<'p> {
    property: &'p Property,
    owners: usize,
    /// The parameters that each event can add to an instance, if it names them.
    binding: Vec<Mask>,
    automaton: Automaton,
    instances: Instances<Run>,
    is_stable: FxHashMap<(State, Mask), bool>,
    is_done: FxHashMap<(usize, State, Mask), bool>,
    selected: Vec<Id>,
}

impl<'p> Monitor<'p> {
    pub fn new(property: &'p Property) -> Self {
        let mut instances = Instances::new(property);
        instances.insert(Tuple::default(), Run::new());
        let first = |event| Mask::from(property.binds(event, 1, 0));
        Self {
            property,
            owners: property.owners(),
            binding: (0..property.events.len()).map(|event| !1 | first(event)).collect(),
            automaton: Automaton::new(property),
            instances,
            is_stable: FxHashMap::default(),
            is_done: FxHashMap::default(),
            selected: Vec::new(),
        }
    }

    /// Reads one event of the trace. `hits` are distinct and sorted.
    #[inline]
    pub fn step(&mut self, hits: &[Hit], summary: &mut Summarise, listener: &mut Listener) -> Result<()> {
        // Most events concern one object, and a property that has no other.
        if let ([hit], 1) = (hits, self.property.parameters.len())
            && hit.objects.0[0].is_some()
        {
            return match self.instances.find(hit.objects) {
                Some(id) => self.advance(id, &[hit.event], summary, false, listener).map(drop),
                None if self.binding[hit.event] & 1 == 0 => Ok(()),
                None => {
                    let run = Run { classes: hit.classes, ..self.instances.get(0).1.clone() };
                    let id = self.instances.insert(hit.objects, run);
                    self.advance(id, &[hit.event], summary, true, listener).map(drop)
                }
            };
        }
        self.deliver(hits, summary, listener)
    }

    fn deliver(&mut self, hits: &[Hit], summary: &mut Summarise, listener: &mut Listener) -> Result<()> {
        let created = self.extend(hits);
        let mut selected = std::mem::take(&mut self.selected);
        let mut deliveries: SmallVec<[(Id, usize); 8]> = SmallVec::new();
        for hit in hits {
            selected.clear();
            self.select(hit.objects, hits.len() == 1, &mut selected);
            deliveries.extend(selected.iter().map(|&id| (id, hit.event)));
        }
        self.selected = selected;
        deliveries.sort_unstable();
        deliveries.dedup();
        for delivery in deliveries.chunk_by(|a, b| a.0 == b.0) {
            let id = delivery[0].0;
            let events: SmallVec<[usize; 2]> = delivery.iter().map(|&(_, event)| event).collect();
            if !self.advance(id, &events, summary, created.binary_search(&id).is_ok(), listener)? {
                self.sleep_if_stable(id, hits[0].objects.mask())?;
            }
        }
        Ok(())
    }

    /// Makes the instances that begin at this event.
    fn extend(&mut self, hits: &[Hit]) -> SmallVec<[Id; 2]> {
        let mut created = SmallVec::new();
        for parameter in 0..self.property.parameters.len() {
            for hit in hits.iter().filter(|hit| self.binding[hit.event] & (1 << parameter) != 0) {
                let earlier = hit.objects.only(below(parameter));
                let Some(object) = hit.objects.0[parameter].filter(|_| parameter == 0 || earlier.mask() != 0) else {
                    continue;
                };
                self.selected.clear();
                self.instances.select(parameter, earlier, false, &mut self.selected);
                for &parent in &self.selected {
                    let longer = self.instances.get(parent).0.with(parameter, object);
                    if let Some(tuple) = longer.filter(|&tuple| self.instances.find(tuple).is_none()) {
                        let mut run = self.instances.get(parent).1.clone();
                        run.classes[parameter] = hit.classes[parameter];
                        created.push(self.instances.insert(tuple, run));
                    }
                }
            }
        }
        created.sort_unstable();
        created
    }

    /// The instances whose slices hold an event that names `objects`.
    fn select(&mut self, objects: Tuple, only_awake: bool, found: &mut Vec<Id>) {
        let depth = level(objects.mask());
        if depth <= self.owners {
            return (depth..=self.owners).for_each(|depth| self.instances.select(depth, objects, only_awake, found));
        }
        self.instances.select(depth, objects, false, found);
        found.retain_mut(|id| {
            let owner = self.instances.get(*id).0.only(below(self.owners));
            self.instances.find(owner).map(|owner| *id = owner).is_some()
        });
    }

    /// Whether the state changed.
    #[inline]
    fn advance(
        &mut self,
        id: Id,
        events: &[usize],
        summary: &mut Summarise,
        is_new: bool,
        listener: &mut Listener,
    ) -> Result<bool> {
        let (tuple, run) = self.instances.get(id);
        let reached = self.automaton.step(run.state, events)?;
        if reached == run.state && !is_new && (reached != State::START || !run.steps.is_empty()) {
            return Ok(false);
        }
        if run.state == State::START {
            run.steps.clear();
        } else if reached != run.state
            && let Some(earlier) = run.steps.iter().position(|step| step.reached == reached)
        {
            run.steps.truncate(earlier.max(1));
        }
        run.state = reached;
        run.steps.push(Step { summary: summary(), event: events[0] as u32, reached });
        if self.automaton.is_settled(reached) && level(tuple.mask()) == self.owners {
            run.conclude(tuple, self.owners, &self.automaton, listener);
            run.steps = SmallVec::new();
        }
        self.instances.wake(id);
        Ok(true)
    }

    fn sleep_if_stable(&mut self, id: Id, mask: Mask) -> Result<()> {
        let (tuple, &mut Run { state, .. }) = self.instances.get(id);
        if tuple.mask() == mask {
            return Ok(());
        }
        if !self.is_stable.contains_key(&(state, mask)) {
            let mut is_stable = true;
            for (event, _) in self.property.patterns().filter(|(_, pattern)| pattern.mask == mask) {
                is_stable &= self.automaton.step(state, &[event])? == state;
            }
            self.is_stable.insert((state, mask), is_stable);
        }
        if self.is_stable[&(state, mask)] {
            self.instances.put_to_sleep(id, mask);
        }
        Ok(())
    }

    /// Drops the instances of a collected object whose verdicts no later event can change.
    pub fn forget(&mut self, object: ObjectId, listener: &mut Listener) {
        let mut selected = std::mem::take(&mut self.selected);
        for depth in 1..=self.property.parameters.len() {
            for parameter in 0..depth {
                selected.clear();
                let alone = Tuple::default().with(parameter, object).unwrap_or_default();
                self.instances.select(depth, alone, false, &mut selected);
                for &id in &selected {
                    let run = self.instances.get(id).1;
                    run.collected |= 1 << parameter;
                    let key = (depth, run.state, run.collected);
                    let is_done = self.is_done.get(&key).copied().unwrap_or_else(|| self.is_done_with(key));
                    self.is_done.insert(key, is_done);
                    if is_done {
                        let (tuple, run) = self.instances.remove(id);
                        run.conclude(tuple, self.owners, &self.automaton, listener);
                    }
                }
            }
        }
        self.selected = selected;
    }

    fn is_done_with(&mut self, (depth, state, collected): (usize, State, Mask)) -> bool {
        let property = self.property;
        let possible = || property.patterns().filter(|(_, pattern)| pattern.mask & collected == 0);
        let can_bind = |parameter| possible().any(|(event, pattern)| property.binds(event, pattern.mask, parameter));
        // It would be created a second time, or it is still needed as a parent.
        if can_bind(depth - 1) || can_bind(depth) {
            return false;
        } else if depth != self.owners {
            return depth < self.owners || !possible().any(|(_, pattern)| level(pattern.mask) == depth);
        }
        let mut events: Vec<usize> = possible().map(|(event, _)| event).collect();
        events.dedup();
        self.automaton.is_settled(state) || (events.len() <= MAX_LATER_EVENTS && self.keeps_its_verdict(state, &events))
    }

    fn keeps_its_verdict(&mut self, state: State, events: &[usize]) -> bool {
        let mut reached = vec![state];
        for at in 0..MAX_LATER_STATES {
            let Some(&from) = reached.get(at) else { return true };
            for subset in 1..1usize << events.len() {
                let joint: Vec<usize> =
                    (0..events.len()).filter(|at| subset & (1 << at) != 0).map(|at| events[at]).collect();
                match self.automaton.step(from, &joint) {
                    Ok(next) if reached.contains(&next) => {}
                    Ok(next) if self.automaton.verdict(next) == self.automaton.verdict(state) => reached.push(next),
                    _ => return false,
                }
            }
        }
        false
    }

    /// Gives the verdicts that waited for the end of the trace.
    pub fn finish(self, listener: &mut Listener) {
        for (tuple, run) in self.instances.into_items() {
            run.conclude(tuple, self.owners, &self.automaton, listener);
        }
    }
}

impl Run {
    fn new() -> Self {
        Self { state: State::START, classes: [ClassId(0); MAX_PARAMETERS], collected: 0, steps: SmallVec::new() }
    }

    fn conclude(&self, tuple: Tuple, owners: usize, automaton: &Automaton, listener: &mut Listener) {
        // A reported instance has no steps, nor has one without parameters that no event matched.
        if level(tuple.mask()) == owners && !self.steps.is_empty() {
            let verdict = automaton.verdict(self.state);
            listener(Conclusion { verdict, objects: tuple, classes: self.classes, steps: &self.steps });
        }
    }
}
