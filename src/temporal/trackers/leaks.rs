//! `resource-leak` and `executor-leak`: what is opened is closed, by itself or through what wraps it.
//!
//! The blame follows the resource. While a method returns it, or an object that can close it, the caller is in charge.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::closeables::{self, Closeables};
use super::holders::Holders;
use super::{BuiltIn, ByObject, Log, Memo, Tracker, enters_jdk, exits, resources, take_charges};
use crate::temporal::Verdict;
use crate::temporal::findings::Failure;
use crate::temporal::step::{Site, Step};
use crate::trace::{Call, Catalog, Event, Method, Object, Origin, Value, What, grown, is_mock};

pub const RESOURCES: BuiltIn = BuiltIn {
    name: "resource-leak",
    sentence: "{r} is never closed",
    parameters: &["r"],
    events: &["opened", "received", "left_open"],
    can_be_provoked: false,
    start: || Box::new(Leaks::new(resources::opens_resource, true)),
};

pub const EXECUTORS: BuiltIn = BuiltIn {
    name: "executor-leak",
    sentence: "{e} is never shut down",
    parameters: &["e"],
    events: &["started", "received", "left_running"],
    can_be_provoked: false,
    start: || Box::new(Leaks::new(resources::starts_executor, false)),
};

const CLOSEABLE: [&str; 3] = ["java.lang.AutoCloseable", "java.io.Closeable", "java.util.concurrent.ExecutorService"];
const CONTAINERS: [&str; 3] = ["java.util.Optional", "java.util.Collection", "java.util.Map"];
/// An object is known to hold so many open resources, and a resource to have so many holders.
const MOST_LINKS: usize = 32;
const MOST_DOUBTFUL: usize = 10_000;

fn is_stream(catalog: &Catalog, object: Object) -> bool {
    catalog.is_among(object.class, &["java.util.stream.BaseStream"])
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Opens,
    Closes,
    /// Another method that is meant to release something.
    Releases,
    /// It puts its arguments into its receiver.
    Stores,
    /// It puts them into its result.
    Gathers,
    /// It constructs an object from arguments that are not seen.
    Reflects,
    Other,
}

struct Resource {
    object: Object,
    opened: Step,
    /// The last return of it, or of a holder, to the user's code.
    received: Option<Step>,
    /// It has only stayed in the object that opened it, which may be meant to close it by itself.
    is_kept_inside: bool,
    /// The end of a holder's `close` that did not close it.
    left_open: Option<Step>,
    holders: Vec<Object>,
    /// The call that is in charge of it has not ended.
    is_in_use: bool,
    /// It is a stream that a function has made for another stream, as for `flatMap`, which closes it.
    is_for_a_stream: bool,
    /// It is a pool with no core threads. An object that keeps such a one has chosen not to shut it down.
    ends_by_itself: bool,
}

#[derive(Default)]
struct Links {
    /// The ids of the resources that the object is, or holds.
    held: SmallVec<[u32; 2]>,
    /// What it closes in code that is not seen.
    wrapped: SmallVec<[Object; 1]>,
    /// When a `close` of its own last began.
    closed_at: u64,
}

struct Leaks {
    opens: fn(&str, &Method) -> bool,
    /// `None` if the project's own classes are no resources.
    closeables: Option<Closeables>,
    /// Those of them that were left open. Their class is judged at the end.
    doubtful: Vec<Failure>,
    are_own: Memo<bool>,
    meanings: Memo<Meaning>,
    can_release: Memo<bool>,
    open: BTreeMap<u32, Resource>,
    /// Where the resources that have been closed were opened.
    closed_from: FxHashSet<Option<Site>>,
    links: ByObject<Links>,
    holders: Holders,
    /// By thread: the open calls that are in charge of a resource, the innermost last.
    in_charge: Vec<Vec<(u64, u32)>>,
}

impl Leaks {
    fn new(opens: fn(&str, &Method) -> bool, has_own: bool) -> Self {
        let (closeables, doubtful, are_own) = (has_own.then(Closeables::default), Vec::new(), Memo::default());
        let (meanings, can_release, open, closed_from, links, holders, in_charge) = Default::default();
        Self {
            opens,
            closeables,
            doubtful,
            are_own,
            meanings,
            can_release,
            open,
            closed_from,
            links,
            holders,
            in_charge,
        }
    }

    #[inline]
    fn meaning(&mut self, catalog: &Catalog, call: &Call) -> Meaning {
        let method = &catalog[call.method];
        self.meanings.get(call.method.0, || match (catalog[method.class].name.as_str(), method.simple_name.as_str()) {
            (class, _) if (self.opens)(class, method) => Meaning::Opens,
            (_, "close" | "shutdown" | "shutdownNow") | ("java.util.Timer", "cancel") => Meaning::Closes,
            ("java.lang.reflect.Constructor", "newInstance") => Meaning::Reflects,
            (class, name) if resources::gathers(class, name) => Meaning::Gathers,
            (_, name) if resources::releases(name) => Meaning::Releases,
            (class, name)
                if class.starts_with("java.")
                    && super::starts_with_any(name, &["add", "put", "set", "push", "offer", "compareAndSet"]) =>
            {
                if class == "java.lang.System" || name == "addShutdownHook" {
                    Meaning::Other
                } else {
                    Meaning::Stores
                }
            }
            _ => Meaning::Other,
        })
    }

    /// The open resources that the object is, or holds.
    fn held(&self, object: Object) -> SmallVec<[u32; 2]> {
        self.links
            .get(object)
            .iter()
            .flat_map(|links| &links.held)
            .copied()
            .filter(|id| self.open.contains_key(id))
            .collect()
    }

    fn hold(&mut self, holder: Object, object: Object) {
        for id in self.held(object) {
            let held = &mut self.links.entry(holder).held;
            held.retain(|known| *known != id && self.open.contains_key(known));
            if held.len() == MOST_LINKS {
                held.remove(0);
            }
            held.push(id);
            if let Some(resource) =
                self.open.get_mut(&id).filter(|it| it.holders.len() < MOST_LINKS && !it.holders.contains(&holder))
            {
                resource.holders.push(holder);
            }
        }
    }

    fn wrap(&mut self, wrapper: Object, object: Object) {
        self.hold(wrapper, object);
        let wrapped = &mut self.links.entry(wrapper).wrapped;
        if wrapper != object && wrapped.len() < MOST_LINKS && !wrapped.contains(&object) {
            wrapped.push(object);
        }
    }

    /// Code that is not seen has closed the object in `call`. A `close` that was seen meanwhile speaks for itself.
    fn close_through(&mut self, object: Object, call: u64) {
        let mut pending = vec![object];
        while let Some(object) = pending.pop() {
            self.closed_from.extend(self.open.remove(&object.id).map(|resource| resource.opened.summary.site));
            let wrapped = self.links.known(object).map(|links| std::mem::take(&mut links.wrapped)).unwrap_or_default();
            pending.extend(
                wrapped.into_iter().filter(|&inner| self.links.get(inner).is_none_or(|links| links.closed_at < call)),
            );
        }
    }

    fn give_up(&mut self, object: Object) {
        self.held(object).iter().for_each(|id| _ = self.open.remove(id));
    }

    fn opened(&mut self, event: &Event, call: &Call, object: Object, log: &mut Log) {
        let class = event.catalog[object.class].name.as_str();
        let is_daemon = class == "java.util.Timer" && event.args.last() == Some(&Value::Bool(true));
        if class == "java.io.ByteArrayInputStream" || is_mock(class) || self.open.contains_key(&object.id) || is_daemon
        {
            return;
        }
        log.results.matched += 1;
        log.results.instances += 1;
        let (opened, holders, is_in_use) = (log.step(event, 0), vec![object], call.caller.call != 0);
        let is_for_a_stream = is_stream(event.catalog, object)
            && event.open_calls().filter_map(|outer| outer.receiver).any(|it| is_stream(event.catalog, it));
        let ends_by_itself =
            class == "java.util.concurrent.ThreadPoolExecutor" && event.args.first() == Some(&Value::Int(0));
        let (received, is_kept_inside, left_open) = Default::default();
        self.open.insert(
            object.id,
            Resource {
                object,
                opened,
                received,
                is_kept_inside,
                left_open,
                holders,
                is_in_use,
                is_for_a_stream,
                ends_by_itself,
            },
        );
        self.links.entry(object).held.push(object.id);
        grown(&mut self.in_charge, event.thread.0 as usize).extend(is_in_use.then_some((call.caller.call, object.id)));
    }

    #[inline]
    fn is_own(&mut self, catalog: &Catalog, object: Object) -> bool {
        self.closeables.is_some()
            && self.are_own.get(object.class.0, || closeables::is_own_closeable(catalog, object.class))
    }

    /// The object is given a value, or keeps it.
    fn note_content(&mut self, catalog: &Catalog, object: Object, value: Value) {
        if let (Some(closeables), Value::Object(value)) = (&mut self.closeables, value) {
            let habits = closeables.of(object);
            habits.is_wrapper = habits.is_wrapper || closeables::is_content(catalog, value.class);
        }
    }

    fn close_own(&mut self, event: &Event, call: &Call, object: Object) {
        let closed = self.open.remove(&object.id);
        if let Some(habits) = self.closeables.as_mut().map(|it| it.of(object)) {
            habits.closed += u64::from(closed.is_some());
            habits.has_effect |= event.index > call.index + 1;
        }
        self.closed_from.extend(closed.map(|resource| resource.opened.summary.site));
    }

    /// What may be in an array, whose elements are not seen: what the innermost calls are in charge of, the latest first.
    fn at_hand(&mut self, event: &Event) -> Vec<Object> {
        let calls: SmallVec<[u64; 3]> = event.open_calls().rev().take(3).map(|call| call.index).collect();
        let in_charge = grown(&mut self.in_charge, event.thread.0 as usize).iter().rev();
        let in_charge = in_charge.take_while(|it| calls.contains(&it.0)).take(MOST_LINKS);
        in_charge.filter_map(|it| Some(self.open.get(&it.1)?.object)).collect()
    }

    /// An object is written to a field of `holder`.
    fn store(&mut self, event: &Event, holder: Object, object: Object) {
        let catalog = event.catalog;
        self.holders.store(holder, object);
        if self.is_own(catalog, holder) {
            self.note_content(catalog, holder, Value::Object(object));
        }
        if self.open.is_empty() {
            return;
        } else if self.open.get(&object.id).is_some_and(|resource| resource.ends_by_itself) {
            self.open.remove(&object.id);
        }
        self.hold(holder, object);
        if let Some(element) = catalog[object.class].name.as_str().strip_suffix("[]") {
            for resource in self.at_hand(event) {
                if element != "java.lang.Object" && catalog.is_among(resource.class, &[element]) {
                    self.hold(holder, resource);
                    self.closeables.iter_mut().for_each(|it| it.of(holder).is_wrapper = true);
                }
            }
        }
    }

    /// A call into the JDK, or into a library that is not traced, ends.
    fn unseen_call(&mut self, event: &Event, call: &Call, meaning: Meaning, result: Value) {
        let (catalog, method) = (event.catalog, &event.catalog[call.method]);
        let is_jdk = catalog.origin(call.method) == Origin::Jdk;
        if let (Meaning::Closes, Some(receiver)) = (meaning, call.receiver) {
            return self.close_through(receiver, call.index);
        }
        let made = if method.is_constructor { call.receiver } else { result.object() };
        let wrapper = |this: &Self, object| {
            made.filter(|&made| {
                made != object && !this.held(object).is_empty() && catalog.is_among(made.class, &CLOSEABLE)
            })
        };
        for object in event.args.iter().filter_map(|argument| argument.object()) {
            if self.held(object).is_empty() {
                continue;
            }
            let is_taken = match is_jdk {
                true => resources::jdk_takes_over(catalog[method.class].name.as_str(), method),
                false => !resources::only_uses(method),
            };
            match (wrapper(self, object), call.receiver) {
                (Some(wrapper), _) if is_jdk || method.is_constructor => self.wrap(wrapper, object),
                _ if meaning == Meaning::Gathers => made.into_iter().for_each(|made| self.wrap(made, object)),
                _ if is_taken => self.give_up(object),
                (_, Some(container)) if meaning == Meaning::Stores => self.wrap(container, object),
                _ => {}
            }
        }
        if let Some((receiver, wrapper)) = call.receiver.and_then(|receiver| Some((receiver, wrapper(self, receiver)?)))
            && resources::result_closes_receiver(catalog, method, receiver.class, wrapper.class)
        {
            self.wrap(wrapper, receiver);
        }
        match (meaning, call.receiver, made) {
            (Meaning::Gathers, Some(container), Some(made)) if made != container => self.wrap(made, container),
            (Meaning::Reflects, _, Some(made))
                if (catalog[made.class].origin == Origin::Jdk || !catalog[made.class].is_traced)
                    && catalog.is_among(made.class, &CLOSEABLE) =>
            {
                self.at_hand(event).into_iter().take(1).for_each(|resource| self.wrap(made, resource))
            }
            // Whoever reads a stream does not return it.
            (_, Some(stream), _)
                if !self.held(stream).is_empty() && made.is_none_or(|made| !is_stream(catalog, made)) =>
            {
                for id in self.held(stream) {
                    self.open.entry(id).and_modify(|resource| resource.is_for_a_stream = false);
                }
            }
            _ => {}
        }
        // The elements of an array, as in `closeQuietly(a, b)`, are not seen.
        if !is_jdk && matches!(meaning, Meaning::Closes | Meaning::Releases) && method.signature.as_str().contains("[]")
        {
            call.caller.object.into_iter().for_each(|this| self.give_up(this));
            let in_charge = grown(&mut self.in_charge, event.thread.0 as usize);
            in_charge.iter().filter(|it| it.0 == call.caller.call).for_each(|it| _ = self.open.remove(&it.1));
        }
    }

    fn can_release(&mut self, catalog: &Catalog, object: Object) -> bool {
        self.can_release.get(object.class.0, || {
            let ancestry = catalog.ancestry(object.class);
            let is_own =
                |method: &&Method| catalog[method.class].origin == Origin::Main && ancestry.contains(&method.class);
            catalog.is_among(object.class, &CLOSEABLE)
                || catalog.methods.iter().filter(is_own).any(|it| resources::releases(it.simple_name.as_str()))
        })
    }

    /// The call that was in charge of the resource ends.
    fn hand_on(&mut self, event: &Event, call: &Call, id: u32, log: &mut Log) {
        let What::Return(_, result) = event.what else {
            return self.open.get_mut(&id).into_iter().for_each(|it| it.is_in_use = false);
        };
        let mut passes = |object: Option<Object>| {
            object.is_some_and(|it| self.held(it).contains(&id) && self.can_release(event.catalog, it))
        };
        let (is_returned, is_in_receiver) = (passes(result.object()), passes(call.receiver));
        let is_in_container = |it: Object| self.held(it).contains(&id) && event.catalog.is_among(it.class, &CONTAINERS);
        let is_returned = is_returned || result.object().is_some_and(is_in_container);
        let caller = call.caller.method.map(|caller| &event.catalog[event.catalog[caller].class]);
        if is_returned && caller.is_none_or(|class| !class.is_traced || class.origin == Origin::Jdk) {
            // Whoever gets it may close it unseen.
            self.open.remove(&id);
        }
        let Some(resource) = self.open.get_mut(&id) else { return };
        resource.is_kept_inside |= is_in_receiver && !is_returned && !event.catalog[call.method].is_constructor;
        resource.is_in_use = (is_returned || is_in_receiver) && call.caller.call != 0;
        if resource.is_in_use {
            self.in_charge[event.thread.0 as usize].push((call.caller.call, id));
            if event.origin().is_some_and(Origin::is_own) {
                resource.received = Some(log.step(event, 1));
            }
        }
    }

    fn conclude(&mut self, resource: Resource, may_go_on: bool, catalog: &Catalog, log: &mut Log) {
        if resource.is_for_a_stream {
            return;
        }
        let is_permanent = resource.holders.iter().any(|&holder| self.holders.is_permanent(holder));
        // A caller is not at fault who has called `close`, or if nobody has ever got the holder to close it.
        let is_out_of_reach = resource.is_kept_inside && !self.closed_from.contains(&resource.opened.summary.site);
        let received = resource.received.filter(|_| resource.left_open.is_none() && !is_out_of_reach);
        let blamed = usize::from(received.is_some());
        let steps = [Some(resource.opened), received, resource.left_open].into_iter().flatten().collect();
        let verdict = if may_go_on { Verdict::Pending } else { Verdict::Violated };
        let failure = Failure { is_permanent, ..Failure::new(verdict, &[resource.object], steps, blamed) };
        if !self.is_own(catalog, resource.object) {
            log.results.failures.push(failure);
        } else if self.doubtful.len() < MOST_DOUBTFUL {
            self.doubtful.push(failure);
        }
    }

    fn ended(&mut self, event: &Event, call: &Call, log: &mut Log) {
        let (meaning, is_jdk_call) = (self.meaning(event.catalog, call), enters_jdk(event, call));
        let result = if let What::Return(_, result) = event.what { Some(result) } else { None };
        match (meaning, call.receiver, result) {
            (Meaning::Opens, _, Some(result)) if is_jdk_call => {
                let object = if event.catalog[call.method].is_constructor { call.receiver } else { result.object() };
                object.into_iter().for_each(|object| self.opened(event, call, object, log));
            }
            (Meaning::Stores, Some(container), Some(_)) => {
                event.args.iter().filter_map(|it| it.object()).for_each(|object| self.holders.store(container, object));
            }
            _ => {}
        }
        let own = call.receiver.filter(|&object| self.is_own(event.catalog, object));
        if let (Some(object), Meaning::Closes | Meaning::Releases) = (own, meaning) {
            self.close_own(event, call, object);
        }
        if !self.open.is_empty() {
            if is_jdk_call || !call.traced {
                self.unseen_call(event, call, meaning, result.unwrap_or(Value::Void));
            } else if let (Meaning::Closes | Meaning::Releases, Some(holder)) = (meaning, call.receiver) {
                let is_own = event.catalog.origin(call.method).is_own();
                for id in self.held(holder).into_iter().filter(|_| is_own) {
                    let step = log.step(event, 2);
                    self.open
                        .get_mut(&id)
                        .into_iter()
                        .for_each(|resource| _ = resource.left_open.get_or_insert_with(|| step.clone()));
                }
            }
        }
        for (_, id) in take_charges(grown(&mut self.in_charge, event.thread.0 as usize), call) {
            self.hand_on(event, call, id, log);
        }
        if let Some(object) = own.filter(|_| call.constructs && result.is_some()) {
            self.closeables.iter_mut().for_each(|it| it.of(object).made += 1);
            event.args.iter().for_each(|&argument| self.note_content(event.catalog, object, argument));
            self.opened(event, call, object, log);
        }
    }
}

impl Tracker for Leaks {
    fn step(&mut self, event: &Event, log: &mut Log) {
        match event.what {
            What::Call(_) if exits(event) => {
                for (_, id) in grown(&mut self.in_charge, event.thread.0 as usize) {
                    self.open.get_mut(id).into_iter().for_each(|resource| resource.is_in_use = false);
                }
            }
            What::Call(call) if !self.open.is_empty() => {
                if let (Meaning::Closes, Some(receiver)) = (self.meaning(event.catalog, call), call.receiver) {
                    self.links.entry(receiver).closed_at =
                        if call.traced && event.catalog.origin(call.method) != Origin::Jdk { call.index } else { 0 };
                    // A long run closes most of what it opens, and that need not be remembered.
                    let in_charge = grown(&mut self.in_charge, event.thread.0 as usize);
                    while in_charge.pop_if(|last| !self.open.contains_key(&last.1)).is_some() {}
                }
            }
            What::Call(_) => {}
            What::Return(call, _) | What::Throw(call, _) => self.ended(event, call, log),
            What::Write(write) => match (write.target, write.value) {
                (Some(holder), Value::Object(object)) => self.store(event, holder, object),
                (None, Value::Object(_) | Value::Null) => self.holders.store_static(write.field, write.value.object()),
                _ => {}
            },
            What::Collect(object) => self
                .open
                .remove(&object.id)
                .into_iter()
                .for_each(|resource| self.conclude(resource, false, event.catalog, log)),
        }
    }

    fn finish(&mut self, is_cut: bool, catalog: &Catalog, log: &mut Log) {
        for resource in std::mem::take(&mut self.open).into_values() {
            let may_go_on = is_cut || resource.is_in_use;
            self.conclude(resource, may_go_on, catalog, log);
        }
        let is_wrong = |failure: &Failure| {
            let is_in_test = failure.steps[failure.blamed].summary.origin(catalog) == Some(Origin::Test);
            self.closeables.as_ref().is_some_and(|it| it.must_be_closed(failure.objects[0].1, is_in_test))
        };
        log.results.failures.extend(self.doubtful.drain(..).filter(is_wrong));
    }
}
