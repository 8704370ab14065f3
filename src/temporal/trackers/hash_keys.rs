//! `hash-key`: a key keeps its hash code while it is in a hash map or a hash set.
//!
//! A change shows in three ways: a field that `hashCode` reads gets another value, a collection of the JDK that the hash
//! code rests on is modified, or `hashCode` gives another answer. It is a violation once the map is used again.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{BuiltIn, ByObject, Log, Memo, Tracker, enters_jdk, starts_with_any};
use crate::symbol::sym;
use crate::temporal::Verdict;
use crate::temporal::step::Step;
use crate::trace::{Call, Event, FieldId, Object, Origin, Value, What, Write, grown};

pub const HASH_KEYS: BuiltIn = BuiltIn {
    name: "hash-key",
    sentence: "{k} is changed while it is a key in {m}",
    parameters: &["m", "k"],
    events: &["put", "change", "use"],
    can_be_provoked: false,
    start: || Box::<HashKeys>::default(),
};

const TABLES: [&str; 8] = [
    "java.util.Collections$SynchronizedMap",
    "java.util.Collections$SynchronizedSet",
    "java.util.HashMap",
    "java.util.HashSet",
    "java.util.Hashtable",
    "java.util.WeakHashMap",
    "java.util.concurrent.ConcurrentHashMap",
    "java.util.concurrent.ConcurrentHashMap$KeySetView",
];
/// The JDK's classes whose hash codes follow their content.
const CONTAINERS: [&str; 5] =
    ["java.util.List", "java.util.Set", "java.util.Map", "java.util.Date", "java.util.BitSet"];
/// A hash code is followed through so many objects.
const MOST_PARTS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    HashCode,
    Equals,
    /// Of its first argument.
    Inserts,
    /// Of keys that show only by the calls of their `hashCode`.
    InsertsMany,
    Removes,
    RemovesMany,
    /// Another change of a container.
    Modifies,
    /// A method of `Collections` that changes its first argument.
    Rearranges,
    /// It may return a new table, whose keys show by the calls of their `hashCode`.
    Collects,
    /// A stream will hash its elements for its own sake.
    Distinct,
    View,
    Consults,
    Other,
}

fn meaning(class: &str, name: &str, signature: &str) -> Meaning {
    match name {
        "sort" | "reverse" | "shuffle" | "swap" | "rotate" | "fill" | "addAll" | "replaceAll"
            if class == "java.util.Collections" =>
        {
            Meaning::Rearranges
        }
        "collect" if class.starts_with("java.util.stream.") => Meaning::Collects,
        "distinct" if class.starts_with("java.util.stream.") => Meaning::Distinct,
        "hashCode" if signature == "hashCode()" => Meaning::HashCode,
        "get" | "getOrDefault" | "contains" | "containsKey" | "isEmpty" => Meaning::Consults,
        "equals" => Meaning::Equals,
        "add" | "put" | "putIfAbsent" | "computeIfAbsent" | "compute" | "merge" => Meaning::Inserts,
        "addAll" | "putAll" | "<init>" => Meaning::InsertsMany,
        "remove" | "computeIfPresent" if signature != "remove()" => Meaning::Removes,
        "keySet" | "values" | "entrySet" | "iterator" => Meaning::View,
        _ if starts_with_any(name, &["clear", "remove", "retain", "poll"]) => Meaning::RemovesMany,
        _ if starts_with_any(name, &["add", "set", "flip", "push", "pop", "sort", "replaceAll"]) => Meaning::Modifies,
        _ => Meaning::Other,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Table,
    Container,
    Other,
}

struct Change {
    step: Step,
    /// The fields that differ, with the values that they had. A change of another kind cannot be seen to be undone.
    fields: Option<SmallVec<[(Object, FieldId, Value); 1]>>,
}

struct Entry {
    key: Object,
    put: Step,
    /// Unknown for the JDK's own classes.
    hash: Option<i64>,
    change: Option<Change>,
}

#[derive(Default)]
struct Table {
    entries: FxHashMap<u32, Entry>,
    /// The keys that may have changed since its last use.
    changed: Vec<u32>,
}

#[derive(Default)]
struct Known {
    /// The values of the fields that a hash code reads.
    fields: SmallVec<[(FieldId, Value); 1]>,
    /// The tables and the keys whose hash codes rest on it.
    supports: SmallVec<[(u32, u32); 1]>,
    /// For a view or an iterator, its table.
    view_of: u32,
    last_write: Option<Box<Step>>,
}

/// A call on a table that is under way, and what the table asked of keys in it.
struct Operation {
    call: u64,
    /// Each key with its hash code, and the objects that were called to compute it.
    hashed: Vec<(Object, i64, SmallVec<[Object; 2]>)>,
    parts: SmallVec<[Object; 2]>,
    /// The containers that a `hashCode` only looked into. Most of their changes do not matter.
    consulted: SmallVec<[Object; 2]>,
    /// The objects that were found equal to one another.
    equal: SmallVec<[Object; 2]>,
}

#[derive(Default)]
struct HashKeys {
    meanings: Memo<Meaning>,
    sorts: Memo<Sort>,
    tables: FxHashMap<u32, Table>,
    known: ByObject<Known>,
    /// By thread, the innermost last.
    operations: Vec<Vec<Operation>>,
    /// By thread: whether a stream has been made distinct, and none collected since.
    is_distinct: Vec<bool>,
}

impl HashKeys {
    #[inline]
    fn sort(&mut self, event: &Event, object: Object) -> Sort {
        self.sorts.get(object.class.0, || match event.catalog {
            catalog if catalog.is_among(object.class, &TABLES) => Sort::Table,
            catalog if catalog[object.class].name == sym!("java.util.IdentityHashMap") => Sort::Other,
            catalog if catalog[object.class].origin == Origin::Jdk && catalog.is_among(object.class, &CONTAINERS) => {
                Sort::Container
            }
            _ => Sort::Other,
        })
    }

    /// Shows `act` each entry whose hash code rests on the object. If that says so, the entry is looked at on the next use.
    fn each_entry(&mut self, object: Object, mut act: impl FnMut(&mut Entry) -> bool) {
        let Some(known) = self.known.known(object) else { return };
        known.supports.retain(|&mut (table, key)| {
            let Some(table) = self.tables.get_mut(&table) else { return false };
            let Some(entry) = table.entries.get_mut(&key) else { return false };
            let was_changed = entry.change.is_some();
            table.changed.extend((act(entry) && !was_changed).then_some(key));
            true
        });
    }

    fn write(&mut self, event: &Event, write: &Write, target: Object, log: &mut Log) {
        let is_key = self.known.get(target).is_some_and(|known| !known.supports.is_empty());
        if is_key {
            self.known.entry(target).last_write = Some(Box::new(log.step(event, 1)));
        }
        if !event.catalog[write.field].is_hashed {
            return;
        }
        let fields = &mut self.known.entry(target).fields;
        let before = match (fields.iter_mut().find(|known| known.0 == write.field), write.value) {
            (Some(known), value) => std::mem::replace(&mut known.1, value),
            (None, value) => {
                fields.push((write.field, value));
                match value {
                    Value::Bool(_) => Value::Bool(false),
                    Value::Int(_) => Value::Int(0),
                    Value::Float(_) => Value::Float(0.0),
                    _ => Value::Null,
                }
            }
        };
        if is_key && before != write.value {
            self.each_entry(target, |entry| {
                let change = entry
                    .change
                    .get_or_insert_with(|| Change { step: log.step(event, 1), fields: Some(SmallVec::new()) });
                let Some(fields) = &mut change.fields else { return true };
                match fields.iter().position(|field| (field.0, field.1) == (target, write.field)) {
                    Some(at) if fields[at].2 == write.value => _ = fields.remove(at),
                    Some(_) => {}
                    None => fields.push((target, write.field, before)),
                }
                if fields.is_empty() {
                    entry.change = None;
                }
                entry.change.is_some()
            });
        }
    }

    /// A key's own answer settles whether it has changed.
    fn rehashed(&mut self, event: &Event, key: Object, hash: i64, log: &mut Log) {
        let last_write = self.known.get(key).and_then(|known| known.last_write.as_deref().cloned());
        self.each_entry(key, |entry| match entry.hash.filter(|_| entry.key == key) {
            Some(before) if before == hash => {
                entry.change = None;
                false
            }
            Some(_) => {
                let step = || last_write.clone().unwrap_or_else(|| log.step(event, 1));
                entry.change =
                    Some(Change { step: entry.change.take().map_or_else(step, |change| change.step), fields: None });
                true
            }
            None => false,
        });
    }

    fn insert(
        &mut self,
        event: &Event,
        table: Object,
        (key, hash): (Object, Option<i64>),
        (called, consulted): (&[Object], &[Object]),
        log: &mut Log,
    ) {
        if self.tables.get(&table.id).is_some_and(|table| table.entries.contains_key(&key.id)) {
            return;
        }
        let mut parts: SmallVec<[Object; 4]> = [key].iter().chain(called).copied().collect();
        let held = parts.iter().filter_map(|&part| self.known.get(part)).flat_map(|known| &known.fields);
        let held: SmallVec<[Object; 4]> = held.filter_map(|field| field.1.object()).collect();
        parts.extend(held.into_iter().filter(|&it| self.sort(event, it) != Sort::Other && !consulted.contains(&it)));
        for part in parts.into_iter().filter(|&part| part != table).take(MOST_PARTS) {
            let supports = &mut self.known.entry(part).supports;
            if supports.len() == supports.capacity() {
                supports
                    .retain(|(table, key)| self.tables.get(table).is_some_and(|table| table.entries.contains_key(key)));
            }
            supports.push((table.id, key.id));
        }
        log.results.instances += 1;
        let entry = Entry { key, put: log.step(event, 0), hash, change: None };
        self.tables.entry(table.id).or_default().entries.insert(key.id, entry);
    }

    /// A call on a table, or on a view of it, has returned.
    fn operate(
        &mut self,
        event: &Event,
        table: Object,
        meaning: Meaning,
        done: Operation,
        result: Value,
        log: &mut Log,
    ) {
        let name = event.call().map_or("", |call| super::name_of(event.catalog, call));
        log.results.matched += 1;
        if let Some(used) = self.tables.get_mut(&table.id).filter(|_| name != "clear") {
            for key in std::mem::take(&mut used.changed) {
                if used.entries.get(&key).is_some_and(|entry| entry.change.is_some())
                    && let Some(Entry { key, put, change: Some(change), .. }) = used.entries.remove(&key)
                {
                    let steps = vec![put, change.step, log.step(event, 2)];
                    log.fail(Verdict::Violated, &[table, key], steps, 1);
                }
            }
        }
        let argument = event.args.first().and_then(|argument| argument.object());
        let has_no_value = result == Value::Null && (name.starts_with("compute") || name == "merge");
        match meaning {
            Meaning::Inserts | Meaning::InsertsMany if !has_no_value => {
                for (key, hash, called) in done.hashed.iter().filter(|hashed| !done.equal.contains(&hashed.0)) {
                    if meaning == Meaning::InsertsMany || Some(*key) == argument {
                        self.insert(event, table, (*key, Some(*hash)), (called, &done.consulted), log);
                    }
                }
                // These do not say whether the key was there.
                let may_be_new = name.starts_with("compute") || name == "merge";
                let is_new =
                    meaning == Meaning::Inserts && (may_be_new || matches!(result, Value::Null | Value::Bool(true)));
                if let Some(key) = argument.filter(|&key| is_new && self.sort(event, key) != Sort::Other) {
                    self.insert(event, table, (key, None), (&[], &[]), log);
                }
            }
            Meaning::Inserts | Meaning::Removes => {
                let Some(entries) = self.tables.get_mut(&table.id).map(|table| &mut table.entries) else { return };
                let gone = argument.iter().chain(&done.equal).filter(|key| entries.remove(&key.id).is_some()).count();
                // The JDK compares its own classes unseen.
                if gone == 0 && !matches!(result, Value::Null | Value::Bool(false)) {
                    entries.retain(|_, entry| entry.hash.is_some());
                }
            }
            Meaning::RemovesMany => _ = self.tables.remove(&table.id),
            _ => {}
        }
    }

    fn returned(
        &mut self,
        event: &Event,
        call: &Call,
        receiver: Object,
        meaning: Meaning,
        result: Value,
        log: &mut Log,
    ) {
        let operations = grown(&mut self.operations, event.thread.0 as usize);
        if let Some(done) = operations.pop_if(|operation| operation.call == call.index) {
            match (meaning, result) {
                (Meaning::Collects, Value::Object(table)) if self.sort(event, table) == Sort::Table => {
                    self.operate(event, table, Meaning::InsertsMany, done, result, log)
                }
                (Meaning::Collects, _) => {}
                _ => self.operate(event, receiver, meaning, done, result, log),
            }
        } else if let Some(operation) = operations.last_mut() {
            // Where the JDK is traced, the table's own methods stand in between.
            let is_asked_by_table = call.caller.call == operation.call && call.caller.line == 0
                || event.origin() == Some(Origin::Jdk) && call.caller.line != 0;
            match (meaning, result) {
                (Meaning::HashCode, Value::Int(hash))
                    if is_asked_by_table && event.catalog.origin(call.method) != Origin::Jdk =>
                {
                    operation.hashed.push((receiver, hash, std::mem::take(&mut operation.parts)));
                }
                (Meaning::HashCode, _) if operation.parts.len() < MOST_PARTS => operation.parts.push(receiver),
                (Meaning::Consults, _) if operation.consulted.len() < MOST_PARTS => operation.consulted.push(receiver),
                (Meaning::Equals, Value::Bool(true)) => {
                    operation.equal.extend(event.args.iter().filter_map(|it| it.object()).chain([receiver]))
                }
                _ => {}
            }
        }
        let view_of = self.known.get(receiver).map_or(0, |known| known.view_of);
        match (meaning, result) {
            (Meaning::HashCode, Value::Int(hash))
                if call.traced
                    && event.open_calls().rev().nth(1).is_none_or(|outer| outer.receiver != Some(receiver)) =>
            {
                self.rehashed(event, receiver, hash, log);
            }
            (Meaning::View, Value::Object(view))
                if view_of != 0
                    || self.tables.contains_key(&receiver.id)
                    || self.sort(event, receiver) == Sort::Table =>
            {
                self.known.entry(view).view_of = if view_of == 0 { receiver.id } else { view_of };
            }
            (Meaning::Removes | Meaning::RemovesMany, _) if view_of != 0 => _ = self.tables.remove(&view_of),
            (_, Value::Bool(true)) if event.catalog[call.method].simple_name == sym!("removeEldestEntry") => {
                if let Some(table) = self.tables.get_mut(&receiver.id) {
                    table.entries.clear();
                }
            }
            _ => {}
        }
        let is_change = match meaning {
            Meaning::Inserts | Meaning::InsertsMany | Meaning::Modifies => result != Value::Bool(false),
            Meaning::Removes | Meaning::RemovesMany => !matches!(result, Value::Bool(false) | Value::Null),
            _ => false,
        };
        if is_change && enters_jdk(event, call) && self.sort(event, receiver) != Sort::Other {
            self.modified(event, receiver, log);
        }
    }

    fn modified(&mut self, event: &Event, container: Object, log: &mut Log) {
        self.each_entry(container, |entry| {
            entry.change.get_or_insert_with(|| Change { step: log.step(event, 1), fields: None }).fields = None;
            true
        });
    }

    #[inline]
    fn meaning(&mut self, event: &Event, call: &Call) -> Meaning {
        let method = &event.catalog[call.method];
        self.meanings.get(call.method.0, || {
            meaning(event.catalog[method.class].name.as_str(), method.simple_name.as_str(), method.signature.as_str())
        })
    }

    /// Whether the keys that are hashed inside this call into the JDK are those of one table.
    fn is_operation(&mut self, event: &Event, call: &Call, receiver: Object) -> bool {
        let meaning = self.meaning(event, call);
        match meaning {
            Meaning::Distinct | Meaning::Collects => {
                let is_distinct = grown(&mut self.is_distinct, event.thread.0 as usize);
                !std::mem::replace(is_distinct, meaning == Meaning::Distinct) && meaning == Meaning::Collects
            }
            _ => self.sort(event, receiver) == Sort::Table,
        }
    }
}

impl Tracker for HashKeys {
    fn step(&mut self, event: &Event, log: &mut Log) {
        match (event.what, event.call().and_then(|call| call.receiver)) {
            (What::Call(call), Some(receiver))
                if enters_jdk(event, call) && self.is_operation(event, call, receiver) =>
            {
                let (hashed, parts, consulted, equal) = Default::default();
                grown(&mut self.operations, event.thread.0 as usize).push(Operation {
                    call: call.index,
                    hashed,
                    parts,
                    consulted,
                    equal,
                });
            }
            (What::Return(call, result), Some(receiver)) => {
                let meaning = self.meaning(event, call);
                self.returned(event, call, receiver, meaning, result, log);
            }
            (What::Return(call, result), None)
                if self.meaning(event, call) == Meaning::Rearranges && result != Value::Bool(false) =>
            {
                let container = event.args.first().and_then(|first| first.object());
                if let Some(container) = container.filter(|&it| self.sort(event, it) != Sort::Other) {
                    self.modified(event, container, log);
                }
            }
            (What::Throw(call, _), _) => {
                _ = grown(&mut self.operations, event.thread.0 as usize).pop_if(|it| it.call == call.index)
            }
            (What::Write(write), _) => {
                write.target.into_iter().for_each(|target| self.write(event, write, target, log))
            }
            (What::Collect(object), _) => {
                self.tables.remove(&object.id);
                self.known.known(object).into_iter().for_each(|known| *known = Known::default());
            }
            _ => {}
        }
    }
}
