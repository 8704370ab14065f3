//! `has-next`: the code has a reason to think that the element which it takes is there.

use smallvec::SmallVec;

use super::{BuiltIn, ByObject, Log, Memo, Tracker, starts_with_any};
use crate::symbol::sym;
use crate::temporal::Verdict;
use crate::trace::{Call, Event, Object, Origin, Value, What};

pub const HAS_NEXT: BuiltIn = BuiltIn {
    name: "has-next",
    sentence: "{i} is advanced although nothing has said that it has more",
    parameters: &["i"],
    events: &["advance"],
    can_be_provoked: true,
    start: || Box::<HasNext>::default(),
};

/// An iterator over a view of a wrapped map has this many objects behind it.
const MOST_SOURCES: usize = 6;

/// What a method does, going by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Other,
    Next,
    /// On an iterator: true, or an object, says that there is a next element.
    HasNext,
    /// On an iterator: the element that it steps over, or asks the place of, is there.
    Position,
    Size,
    IsEmpty,
    /// True, or an object, says that there is an element.
    Finds,
    Adds,
    Removes,
    Clears,
    Singleton,
    /// A collection of its arguments.
    Of,
}

fn meaning(name: &str, signature: &str) -> Meaning {
    match name {
        "next" if signature == "next()" => Meaning::Next,
        "previous" | "nextIndex" | "previousIndex" => Meaning::Position,
        _ if name.starts_with("hasNext") => Meaning::HasNext,
        "size" | "length" | "count" | "getCount" | "getSize" if signature.ends_with("()") => Meaning::Size,
        "of" => Meaning::Of,
        "isEmpty" => Meaning::IsEmpty,
        "clear" | "removeAll" | "retainAll" | "removeIf" => Meaning::Clears,
        "add" | "addFirst" | "addLast" | "put" | "push" | "offer" => Meaning::Adds,
        "get" | "first" | "last" | "firstKey" | "lastKey" | "element" => Meaning::Finds,
        _ if starts_with_any(name, &["contains", "peek"]) => Meaning::Finds,
        _ if starts_with_any(name, &["remove", "poll", "pop"]) => Meaning::Removes,
        _ if name.starts_with("singleton") => Meaning::Singleton,
        _ => Meaning::Other,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Iterator,
    Container,
    Other,
}

/// What is known of a collection, a map or an iterator.
#[derive(Default)]
struct Knowledge {
    /// It was said to have so many elements, at this event.
    told: (u64, u64),
    /// This call has put so many into it.
    added: (u64, u64),
    /// The objects that handed it out, and theirs.
    sources: SmallVec<[Object; 2]>,
    taken: u64,
    has_more: bool,
    /// The last call of another iterator's `next` that it was advanced for.
    advanced_for: u64,
    /// The last call of `next` that was let pass, although the iterator had not been asked.
    trusted: u64,
    is_counted: bool,
    has_failed: bool,
}

#[derive(Default)]
struct HasNext {
    meanings: Memo<Meaning>,
    sorts: Memo<Sort>,
    known: ByObject<Knowledge>,
}

impl HasNext {
    #[inline]
    fn sort(&mut self, event: &Event, object: Object) -> Sort {
        self.sorts.get(object.class.0, || match event.catalog {
            catalog if catalog.is_among(object.class, &["java.util.Iterator"]) => Sort::Iterator,
            catalog
                if catalog.is_among(object.class, &["java.lang.Iterable", "java.util.Collection", "java.util.Map"]) =>
            {
                Sort::Container
            }
            _ => Sort::Other,
        })
    }

    /// Whether a collection behind the iterator has more elements than were taken, as far as the calling code knows.
    fn is_known(&self, event: &Event, call: &Call, iterator: &Knowledge) -> bool {
        // An answer counts for the job in which it was given: the call that a test, or a library, made into the project.
        let is_main = |call: &&Call| event.catalog.origin(call.method) == Origin::Main;
        let job = event.open_calls().find(is_main).map_or(0, |call| call.index);
        iterator.sources.iter().filter_map(|&source| self.known.get(source)).any(|source| {
            source.told.0 > iterator.taken && source.told.1 > job
                || source.added.0 > iterator.taken && source.added.1 == call.caller.call
        })
    }

    /// A call of `next` begins.
    fn advance(&mut self, event: &Event, call: &Call, iterator: Object, log: &mut Log) {
        let mut outer = event.open_calls().rev().skip(1);
        let parent = outer.clone().next();
        let is_asked = self.known.entry(iterator).has_more;
        // What an iterator does inside its own methods is its own business.
        if parent.is_some_and(|parent| parent.receiver == Some(iterator))
            || !is_asked && outer.clone().any(|it| it.receiver == Some(iterator))
        {
            return;
        }
        log.results.matched += 1;
        // An iterator that wraps another leaves the asking to its own caller.
        let passes_on = |outer: &&Call| {
            let name = event.catalog[outer.method].simple_name.as_str();
            outer.receiver.is_some()
                && outer.receiver == call.caller.object
                && starts_with_any(name, &["next", "previous"])
        };
        let wrapper = if is_asked { None } else { outer.by_ref().take(4).find(passes_on).map(|outer| outer.index) };
        let is_known = is_asked || self.known.get(iterator).is_some_and(|known| self.is_known(event, call, known));
        let known = self.known.entry(iterator);
        let is_passed_on =
            wrapper.is_some_and(|wrapper| std::mem::replace(&mut known.advanced_for, wrapper) != wrapper);
        (known.has_more, known.taken) = (false, known.taken + 1);
        log.results.instances += u64::from(!std::mem::replace(&mut known.is_counted, true));
        // A test knows its data.
        let is_test = event.origin() == Some(Origin::Test);
        // A scanner's `next` is a way to read, and waits for input.
        if is_known || is_test || event.catalog[iterator.class].name == sym!("java.util.Scanner") {
            known.trusted = if is_asked || is_passed_on { 0 } else { call.index };
        } else if !is_passed_on {
            self.fail(event, iterator, log);
        }
    }

    fn fail(&mut self, event: &Event, iterator: Object, log: &mut Log) {
        if !std::mem::replace(&mut self.known.entry(iterator).has_failed, true) {
            let step = log.step(event, 0);
            log.fail(Verdict::Violated, &[iterator], vec![step], 0);
        }
    }

    fn returned(&mut self, event: &Event, call: &Call, receiver: Object, meaning: Meaning, result: Value) {
        let is_yes = matches!(result, Value::Bool(true) | Value::Object(_));
        if self.sort(event, receiver) == Sort::Iterator {
            let known = self.known.entry(receiver);
            match meaning {
                Meaning::HasNext | Meaning::Finds if is_yes => known.has_more = true,
                Meaning::HasNext if event.catalog[call.method].simple_name.as_str() == "hasNext" => {
                    known.has_more = false
                }
                Meaning::Position => known.has_more = true,
                _ => {}
            }
            return;
        }
        let count = match (meaning, result) {
            (Meaning::Size, Value::Int(size)) => size.max(0) as u64,
            (Meaning::IsEmpty, Value::Bool(is_empty)) => u64::from(!is_empty),
            (Meaning::Finds, _) if is_yes => 1,
            (Meaning::Adds, _) if result != Value::Bool(false) => {
                let added = &mut self.known.entry(receiver).added;
                return *added = (if added.1 == call.caller.call { added.0 + 1 } else { 1 }, call.caller.call);
            }
            (Meaning::Removes | Meaning::Clears, _) if !matches!(result, Value::Bool(false) | Value::Null) => {
                let Some(known) = self.known.known(receiver) else { return };
                let gone = if meaning == Meaning::Clears { u64::MAX } else { 1 };
                return (known.told.0, known.added.0) =
                    (known.told.0.saturating_sub(gone), known.added.0.saturating_sub(gone));
            }
            _ => return,
        };
        if !matches!(event.origin(), Some(Origin::Test | Origin::Jdk)) {
            let told = &mut self.known.entry(receiver).told;
            let is_exact = meaning == Meaning::Size || count == 0;
            *told = (if is_exact { count } else { told.0.max(count) }, event.index);
        }
    }

    fn hand_out(&mut self, source: Object, view: Object) {
        let behind = self.known.get(source).map(|known| known.sources.clone()).unwrap_or_default();
        let sources = &mut self.known.entry(view).sources;
        for source in [source].into_iter().chain(behind) {
            if sources.len() < MOST_SOURCES && !sources.contains(&source) {
                sources.push(source);
            }
        }
    }
}

impl Tracker for HasNext {
    fn step(&mut self, event: &Event, log: &mut Log) {
        let Some(call) = event.call() else { return };
        let method = &event.catalog[call.method];
        let meaning =
            self.meanings.get(call.method.0, || meaning(method.simple_name.as_str(), method.signature.as_str()));
        match (event.what, call.receiver) {
            (What::Call(_), Some(iterator))
                if meaning == Meaning::Next && self.sort(event, iterator) == Sort::Iterator =>
            {
                self.advance(event, call, iterator, log);
            }
            (What::Throw(_, Some(exception)), Some(iterator))
                if self.known.get(iterator).is_some_and(|known| known.trusted == call.index)
                    && event.catalog.is_among(exception.class, &["java.util.NoSuchElementException"]) =>
            {
                self.fail(event, iterator, log);
            }
            (What::Return(_, Value::Object(only)), None) if meaning == Meaning::Singleton => {
                self.known.entry(only).told = (1, event.index)
            }
            (What::Return(_, Value::Object(made)), None)
                if meaning == Meaning::Of
                    && event.args.len() > usize::from(method.signature.as_str().contains("[]")) =>
            {
                let per_element = if event.catalog.is_among(made.class, &["java.util.Map"]) { 2 } else { 1 };
                self.known.entry(made).told = ((event.args.len() / per_element) as u64, event.index)
            }
            (What::Return(_, result), Some(receiver)) if meaning != Meaning::Other => {
                self.returned(event, call, receiver, meaning, result)
            }
            (What::Return(_, Value::Object(view)), source) if self.sort(event, view) != Sort::Other => {
                // A view comes from a method without arguments, or from a helper that is given the collection alone.
                let source = match (source, event.args) {
                    (Some(source), [] | [Value::Int(_)]) => Some(source),
                    (_, [only]) => only.object(),
                    _ => None,
                };
                if let Some(source) = source.filter(|&source| source != view) {
                    self.hand_out(source, view);
                }
            }
            _ => {}
        }
    }
}
