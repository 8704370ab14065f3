//! What the methods of the JDK's containers, and the methods that override them, do with elements.

use super::families::{Families, Family};
use crate::facts::names::{class_of, member_name, parameters};
use crate::symbol::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Receiver,
    Result,
    Argument(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The result is an element of the receiver.
    Takes,
    /// The parameters of the lambda in this argument are elements of the receiver.
    Visits(i32),
    /// The result, or the parameter of the lambda in the first argument, is what the receiver wraps.
    Unwraps,
    UnwrapsInto,
    /// The result shows the operand, so that a change to it changes the operand.
    Shows(Operand),
    /// The first operand is a new container with the elements of the second.
    Copies(Operand, Operand),
    /// The operand gets this argument as an element.
    Adds(Operand, i32),
    /// The operand gets the elements of this argument.
    AddsAll(Operand, i32),
    /// The receiver gets what the lambda in this argument gives.
    AddsResult(i32),
    Removes,
    /// The variable arguments are the elements of the result; a single one may be an array of them.
    Gathers,
}

/// The effects of a call to the method named `callee`.
pub fn effects(callee: &str, families: &Families) -> Vec<Effect> {
    let Some(class) = Symbol::existing(class_of(callee)) else { return Vec::new() };
    let (name, parameters) = (member_name(callee), parameters(callee).collect::<Vec<_>>());
    let is = |family| families.is(class, &[family]);
    let is_container = |parameter: &str| Symbol::existing(parameter).is_some_and(|class| families.stores(class));
    let last = parameters.len() as i32 - 1;
    match (class.as_str(), name) {
        ("java.util.Collections" | "java.util.Arrays" | "java.lang.System" | "java.util.stream.StreamSupport", _) => {
            of_utilities(name, last)
        }
        (_, "<init>") if families.stores(class) => {
            let source = parameters.iter().position(|parameter| is_container(parameter));
            source.map(|index| Effect::Copies(Operand::Result, Operand::Argument(index as i32))).into_iter().collect()
        }
        (_, "of" | "ofEntries") if families.stores(class) || is(Family::Stream) => match parameters[..] {
            [only] if only.ends_with("[]") => vec![Effect::Gathers],
            _ => (0..=last).map(|index| Effect::Adds(Operand::Result, index)).collect(),
        },
        (_, "copyOf") if families.stores(class) => vec![Effect::Copies(Operand::Result, Operand::Argument(0))],
        _ if is(Family::Map) => of_map(name, last),
        _ if is(Family::Collection) => of_collection(name, &parameters),
        _ if is(Family::Stream) => of_stream(name, last),
        _ if is(Family::Iterator) => of_iterator(name, last),
        _ if is(Family::Iterable) => of_iterable(name, last),
        _ if is(Family::Wrapper) => of_wrapper(name),
        _ if is(Family::ListenerList) || is(Family::AtomicArray) => of_other(name, last),
        _ => Vec::new(),
    }
}

use Effect::{Adds, AddsAll, AddsResult, Copies, Removes, Shows, Takes, Visits};
use Operand::{Argument, Receiver, Result};

fn of_iterable(name: &str, last: i32) -> Vec<Effect> {
    match (name, last) {
        ("iterator" | "spliterator", -1) => vec![Shows(Receiver)],
        ("forEach", 0) => vec![Visits(0)],
        _ => Vec::new(),
    }
}

fn of_collection(name: &str, parameters: &[&str]) -> Vec<Effect> {
    let last = parameters.len() as i32 - 1;
    // `add(int, E)`, `insertElementAt(E, int)` and `offer(E, long, TimeUnit)` have it in different places.
    let element = parameters.iter().position(|parameter| *parameter != "int").map_or(last, |index| index as i32);
    match name {
        "get" | "getFirst" | "getLast" | "elementAt" | "firstElement" | "lastElement" | "peek" | "peekFirst"
        | "peekLast" | "element" | "first" | "last" | "floor" | "ceiling" | "lower" | "higher" => vec![Takes],
        "add" | "addElement" | "addFirst" | "addLast" | "addIfAbsent" | "insertElementAt" | "setElementAt" | "set"
        | "push" | "offer" | "offerFirst" | "offerLast" | "put" | "putFirst" | "putLast" | "transfer" => {
            vec![Adds(Receiver, element)]
        }
        "addAll" | "addAllAbsent" => vec![AddsAll(Receiver, last)],
        "remove" if parameters.iter().all(|parameter| *parameter == "int") => vec![Takes, Removes],
        "pop" | "poll" | "pollFirst" | "pollLast" | "take" | "takeFirst" | "takeLast" | "removeFirst"
        | "removeLast" => vec![Takes, Removes],
        "remove"
        | "removeElement"
        | "removeElementAt"
        | "removeAll"
        | "removeAllElements"
        | "retainAll"
        | "clear"
        | "removeFirstOccurrence"
        | "removeLastOccurrence" => vec![Removes],
        "removeIf" => vec![Visits(0), Removes],
        "replaceAll" => vec![Visits(0), AddsResult(0)],
        "sort" => vec![Visits(0)],
        "drainTo" => vec![Copies(Argument(0), Receiver), Removes],
        "listIterator" | "descendingIterator" | "elements" | "stream" | "parallelStream" | "subList" | "subSet"
        | "headSet" | "tailSet" | "descendingSet" | "reversed" => vec![Shows(Receiver)],
        "clone" => vec![Copies(Result, Receiver)],
        "toArray" => vec![Copies(Result, Receiver), Copies(Argument(0), Receiver)],
        "copyInto" => vec![Copies(Argument(0), Receiver)],
        _ => of_iterable(name, last),
    }
}

fn of_map(name: &str, last: i32) -> Vec<Effect> {
    match name {
        "get" | "getOrDefault" | "firstKey" | "lastKey" | "firstEntry" | "lastEntry" | "floorEntry"
        | "ceilingEntry" | "lowerEntry" | "higherEntry" | "floorKey" | "ceilingKey" | "lowerKey" | "higherKey" => {
            vec![Takes]
        }
        "put" | "putIfAbsent" | "putFirst" | "putLast" | "replace" => {
            vec![Takes, Adds(Receiver, 0), Adds(Receiver, last)]
        }
        "merge" => vec![Takes, Adds(Receiver, 0), Adds(Receiver, 1), AddsResult(2)],
        "computeIfAbsent" => vec![Takes, Adds(Receiver, 0), AddsResult(1)],
        "compute" | "computeIfPresent" => vec![Takes, Adds(Receiver, 0), Visits(1), AddsResult(1)],
        "putAll" => vec![AddsAll(Receiver, 0)],
        "remove" | "pollFirstEntry" | "pollLastEntry" => vec![Takes, Removes],
        "clear" => vec![Removes],
        "forEach" => vec![Visits(last)],
        "replaceAll" => vec![Visits(0), AddsResult(0)],
        "keySet" | "values" | "entrySet" | "keys" | "elements" | "subMap" | "headMap" | "tailMap" | "descendingMap"
        | "navigableKeySet" | "descendingKeySet" | "reversed" | "sequencedKeySet" | "sequencedValues"
        | "sequencedEntrySet" => vec![Shows(Receiver)],
        "clone" => vec![Copies(Result, Receiver)],
        _ => Vec::new(),
    }
}

fn of_iterator(name: &str, last: i32) -> Vec<Effect> {
    match name {
        "next" | "previous" | "nextElement" => vec![Takes],
        "remove" => vec![Removes],
        "add" | "set" => vec![Adds(Receiver, 0)],
        "forEachRemaining" | "tryAdvance" => vec![Visits(0)],
        "asIterator" | "trySplit" => vec![Shows(Receiver)],
        _ => of_iterable(name, last),
    }
}

fn of_stream(name: &str, last: i32) -> Vec<Effect> {
    match name {
        "filter" | "peek" | "takeWhile" | "dropWhile" | "sorted" => vec![Copies(Result, Receiver), Visits(0)],
        "distinct" | "limit" | "skip" | "parallel" | "sequential" | "unordered" | "toList" | "toArray" | "collect"
        | "iterator" | "spliterator" | "onClose" => vec![Copies(Result, Receiver)],
        "forEach" | "forEachOrdered" | "map" | "mapToInt" | "mapToLong" | "mapToDouble" | "mapToObj" | "flatMap"
        | "flatMapToInt" | "flatMapToLong" | "flatMapToDouble" | "anyMatch" | "allMatch" | "noneMatch" => {
            vec![Visits(0)]
        }
        "findFirst" | "findAny" => vec![Takes],
        "min" | "max" => vec![Takes, Visits(0)],
        "reduce" => vec![Visits(last.min(1))],
        "concat" => vec![Copies(Result, Argument(0)), Copies(Result, Argument(1))],
        _ => Vec::new(),
    }
}

fn of_wrapper(name: &str) -> Vec<Effect> {
    match name {
        "get" | "getKey" | "getValue" | "orElse" | "orElseGet" | "orElseThrow" => vec![Effect::Unwraps],
        "filter" => vec![Effect::Unwraps, Effect::UnwrapsInto],
        "ifPresent" | "ifPresentOrElse" | "map" | "flatMap" => vec![Effect::UnwrapsInto],
        _ => Vec::new(),
    }
}

fn of_other(name: &str, last: i32) -> Vec<Effect> {
    match name {
        "get" => vec![Takes],
        "add" | "set" | "lazySet" | "compareAndSet" | "getAndSet" => vec![Adds(Receiver, last)],
        "remove" => vec![Removes],
        "getListeners" | "getListenerList" => vec![Copies(Result, Receiver)],
        _ => Vec::new(),
    }
}

fn of_utilities(name: &str, last: i32) -> Vec<Effect> {
    match name {
        "asList" => vec![Effect::Gathers],
        "singleton" | "singletonList" | "singletonMap" => (0..=last).map(|index| Adds(Result, index)).collect(),
        "nCopies" => vec![Adds(Result, 1)],
        "fill" => vec![Adds(Argument(0), last)],
        "addAll" => vec![Adds(Argument(0), 1)],
        "arraycopy" => vec![AddsAll(Argument(2), 0), Copies(Argument(2), Argument(0))],
        "copyOf" | "copyOfRange" | "list" | "stream" | "spliterator" | "enumeration" => {
            vec![Copies(Result, Argument(0))]
        }
        "newSetFromMap" | "asLifoQueue" => vec![Shows(Argument(0))],
        _ if ["unmodifiable", "synchronized", "checked"].iter().any(|prefix| name.starts_with(prefix)) => {
            vec![Shows(Argument(0))]
        }
        _ => Vec::new(),
    }
}
