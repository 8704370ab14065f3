//! A monitor for each object that has a specification, whose state its owners see in place of "not null".
//!
//! A subcomponent has one state, so the events of all its related objects, such as its iterators, go to one monitor.

use smallvec::SmallVec;

use super::Monitoring;
use super::code::{Code, FIRST_MONITORED, NOT_NULL};
use super::model::{Lapse, Violation};
use super::objects::{Holder, Objects};
use super::specs::{Events, Specs};
use super::stacks::{Stacks, is_protocol};
use crate::temporal::Matcher;
use crate::trace::{Call, ClassId, Event, MethodId, Object, Value, What, grown};

const UNSEEN: Code = 0;
/// Its owners see "not null" from now on.
const STOPPED: Code = NOT_NULL;
/// An object that many share, such as the empty iterator, follows only so many of them, the latest.
const LINK_LIMIT: usize = 4;

#[derive(Clone, Copy, Default)]
struct ClassPlan {
    is_known: bool,
    /// [`UNSEEN`] if the class has no specification.
    start: Code,
    needs_constructor: bool,
    can_be_related: bool,
}

/// From a related object to the subcomponent that it came from.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Link {
    slot: u32,
    id: u32,
}

#[derive(Default)]
struct Monitor {
    id: u32,
    class: u32,
    state: Code,
    /// Why it has stopped, unless that is for want of its constructor.
    lapse: Option<Box<Lapse>>,
    holders: SmallVec<[Holder; 1]>,
    links: SmallVec<[Link; 2]>,
}

impl Monitor {
    fn stop(&mut self, lapse: Lapse) {
        (self.state, self.lapse) = (STOPPED, Some(Box::new(lapse)));
    }
}

pub struct Monitors<'s> {
    specs: &'s Specs,
    matcher: Matcher<'s>,
    monitoring: Monitoring,
    classes: Vec<ClassPlan>,
    /// By method: what its entry and its end may be.
    methods: Vec<Option<[Events; 2]>>,
    /// By slot.
    monitors: Vec<Monitor>,
    trace: String,
    pub violations: Vec<Violation>,
}

impl<'s> Monitors<'s> {
    pub fn new(specs: &'s Specs, monitoring: Monitoring, trace: &str) -> Self {
        let matcher = Matcher::new(specs.all.iter().map(|spec| (&spec.property, &specs.roles)).collect());
        let (classes, methods, monitors, violations) = Default::default();
        Self { specs, matcher, monitoring, classes, methods, monitors, trace: trace.to_owned(), violations }
    }

    #[inline]
    fn plan(&mut self, event: &Event, class: ClassId) -> ClassPlan {
        match self.classes.get(class.0 as usize) {
            Some(&plan) if plan.is_known => plan,
            _ => self.learn(event, class),
        }
    }

    #[cold]
    fn learn(&mut self, event: &Event, class: ClassId) -> ClassPlan {
        let (spec, can_be_related) =
            (self.specs.of_class(event.catalog, class), self.specs.relates(event.catalog, class));
        let (start, needs_constructor) = spec.map_or((UNSEEN, false), |spec| (spec.start, spec.needs_constructor));
        let plan = ClassPlan { is_known: true, start, needs_constructor, can_be_related };
        *grown(&mut self.classes, class.0 as usize) = plan;
        plan
    }

    /// The monitor of an object, which starts where the object is first seen.
    #[inline]
    fn monitor(&mut self, object: Object, plan: ClassPlan, is_constructed: bool) -> &mut Monitor {
        let monitor = grown(&mut self.monitors, object.slot as usize);
        if monitor.id != object.id {
            (monitor.id, monitor.class) = (object.id, object.class.0);
            monitor.state = if plan.needs_constructor && !is_constructed { STOPPED } else { plan.start };
            monitor.lapse = None;
            monitor.holders.clear();
            monitor.links.clear();
        }
        monitor
    }

    /// What `holder` sees of the object that it now holds, if that has a specification.
    #[inline]
    pub fn hold(&mut self, event: &Event, part: Object, holder: Holder, objects: &mut Objects) -> Option<Code> {
        let plan = self.plan(event, part.class);
        if plan.start == UNSEEN {
            return None;
        }
        let monitor = self.monitor(part, plan, false);
        if monitor.state < FIRST_MONITORED {
            objects.note_lapse(holder, monitor.lapse.as_deref().unwrap_or(&Lapse::NotSeenConstructed));
            return Some(NOT_NULL);
        }
        // Holders that have let go are dropped before the list would grow.
        if monitor.holders.len() == monitor.holders.capacity() {
            monitor.holders.retain(|holder| objects.holds(*holder, part.id));
        }
        if monitor.holders.last() != Some(&holder) {
            monitor.holders.push(holder);
        }
        Some(monitor.state)
    }

    /// Takes the beginning or the end of a call on an object.
    #[inline]
    pub fn call(&mut self, event: &Event, call: &Call, is_outside: bool, stacks: &Stacks, objects: &mut Objects) {
        let Some(receiver) = call.receiver else { return };
        let plan = self.plan(event, receiver.class);
        if plan.start == UNSEEN && !plan.can_be_related {
            return;
        }
        let is_entry = matches!(event.what, What::Call(_));
        let find = || self.specs.events_of(event.catalog[call.method].name.as_str());
        let events = grown(&mut self.methods, call.method.0 as usize).get_or_insert_with(find)[usize::from(!is_entry)];
        if call.constructs {
            self.monitor(receiver, plan, true);
        } else if is_entry && is_outside && plan.start != UNSEEN && is_protocol(event.catalog, call) {
            self.note_use(event, call, (receiver, plan), stacks, objects);
        }
        if events != 0 {
            self.monitor(receiver, plan, false);
            self.deliver(event, receiver, events, is_outside, objects);
        }
    }

    /// A call from outside begins on a subcomponent, which only its holders may make.
    #[inline]
    fn note_use(
        &mut self,
        event: &Event,
        call: &Call,
        (part, plan): (Object, ClassPlan),
        stacks: &Stacks,
        objects: &mut Objects,
    ) {
        let is_fresh_only = self.monitoring == Monitoring::Fresh;
        let monitor = self.monitor(part, plan, false);
        match (&monitor.holders[..], call.caller.object) {
            _ if monitor.state < FIRST_MONITORED => {}
            ([], _) if is_fresh_only => monitor.stop(Lapse::UsedBeforeStored),
            ([], _) => {}
            ([only], Some(caller)) if only.owner == caller.id => {}
            _ => self.check_caller(event, part, call, stacks, objects),
        }
    }

    /// Steps the receiver's monitor, and those that it is related to, where one of `events` would move them.
    #[inline]
    fn deliver(&mut self, event: &Event, receiver: Object, events: Events, is_outside: bool, objects: &mut Objects) {
        let (specs, monitor) = (self.specs, &self.monitors[receiver.slot as usize]);
        let is_moved = |monitor: &Monitor| {
            monitor.state >= FIRST_MONITORED && {
                let state = specs.state(monitor.state);
                state.moving & events != 0 && (is_outside || !specs.all[state.spec].from_outside)
            }
        };
        if monitor.links.is_empty() && !is_moved(monitor) {
            return;
        }
        let mut moved = SmallVec::<[u32; 4]>::new();
        if is_moved(monitor) {
            moved.push(receiver.slot);
        }
        for link in &monitor.links {
            let monitor = &self.monitors[link.slot as usize];
            if monitor.id == link.id && is_moved(monitor) {
                moved.push(link.slot);
            }
        }
        for slot in moved {
            self.step(event, receiver, slot, objects);
        }
    }

    /// Each holder that the call is not made for falls back to "not null". An object's own iterators act for whoever holds it.
    fn check_caller(&mut self, event: &Event, part: Object, call: &Call, stacks: &Stacks, objects: &mut Objects) {
        let link = Link { slot: part.slot, id: part.id };
        let monitor_of =
            |object: Object| self.monitors.get(object.slot as usize).filter(|monitor| monitor.id == object.id);
        if call.caller.object.and_then(monitor_of).is_some_and(|monitor| monitor.links.contains(&link)) {
            return;
        }
        let monitor = &mut self.monitors[part.slot as usize];
        let name = |method: MethodId| event.catalog[method].name;
        let lapse =
            Lapse::Shared { method: name(call.method), caller: call.caller.method.map(name), line: call.caller.line };
        let mut has_lost_one = false;
        monitor.holders.retain(|holder| {
            let is_owner = stacks.acts_for(event.thread, call, holder.owner);
            has_lost_one |= !is_owner && objects.drop_monitor(*holder, part.id, &lapse);
            is_owner
        });
        if monitor.holders.is_empty() && (has_lost_one || self.monitoring == Monitoring::Fresh) {
            monitor.stop(lapse);
        }
    }

    /// Moves the monitor at `slot` on by a call on `receiver`, which is its object or a related one.
    fn step(&mut self, event: &Event, receiver: Object, slot: u32, objects: &mut Objects) {
        let Monitor { id, state: before, .. } = self.monitors[slot as usize];
        let (spec, mut state, mut related) = (self.specs.state(before).spec, before, SmallVec::<[u32; 2]>::new());
        for (_, hit) in self.matcher.hits(event).iter().filter(|(property, _)| *property == spec) {
            let [first, others @ ..] = hit.objects.0.map(|object| object.map(u32::from));
            if first.map_or(receiver.id != id, |first| first == id) {
                state = self.specs.state(state).next[hit.event];
                related.extend(others.into_iter().flatten().filter(|&other| other != receiver.id));
            }
        }
        let result = if let What::Return(_, result) = event.what { result } else { Value::Void };
        let mentioned = event.args.iter().chain([&result]).filter_map(|value| value.object());
        for object in mentioned.filter(|object| related.contains(&object.id)) {
            let plan = self.plan(event, object.class);
            let links = &mut self.monitor(object, plan, false).links;
            if !links.contains(&Link { slot, id }) {
                links.push(Link { slot, id });
            }
            if links.len() > LINK_LIMIT {
                links.remove(0);
            }
        }
        if self.specs.state(state).is_violation {
            self.log(event, slot, objects);
            let lapse = Lapse::Violated { specification: self.specs.all[spec].property.name.clone() };
            let monitor = &mut self.monitors[slot as usize];
            monitor.holders.drain(..).for_each(|holder| _ = objects.drop_monitor(holder, id, &lapse));
            monitor.stop(lapse);
        } else if state != before {
            let monitor = &mut self.monitors[slot as usize];
            monitor.state = state;
            monitor.holders.retain(|holder| objects.show(*holder, id, state));
        }
    }

    #[cold]
    fn log(&mut self, event: &Event, slot: u32, objects: &Objects) {
        let (monitor, catalog, Some(call)) = (&self.monitors[slot as usize], event.catalog, event.call()) else {
            return;
        };
        let state = self.specs.state(monitor.state);
        let holder = monitor.holders.iter().find(|holder| objects.holds(**holder, monitor.id));
        let violation = Violation {
            specification: self.specs.all[state.spec].property.name.clone(),
            class: catalog[ClassId(monitor.class)].name,
            state: state.name.clone(),
            method: catalog[call.method].name,
            caller: call.caller.method.map(|method| catalog[method].name),
            line: call.caller.line,
            count: 1,
            trace: self.trace.clone(),
            event: event.index,
            object: monitor.id,
            owner: holder.map(|holder| objects.class_of(*holder)),
        };
        add_violation(&mut self.violations, violation);
    }
}

pub fn add_violation(all: &mut Vec<Violation>, new: Violation) {
    let is_alike = |known: &&mut Violation| {
        (known.line, known.method, known.caller, known.class) == (new.line, new.method, new.caller, new.class)
            && (&known.specification, &known.state) == (&new.specification, &new.state)
    };
    match all.iter_mut().find(is_alike) {
        Some(known) => known.count += new.count,
        None => all.push(new),
    }
}
