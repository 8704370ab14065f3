//! The attributes of `runtime.xsd`, as read off a trace's events.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::discover::value::{Scalar, Value};
use crate::named::named;
use crate::symbol::Symbol;
use crate::trace::{self, Catalog, ClassId, Event, What};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Participant {
    /// The receiver, the owner of a field, or the object that is built or collected.
    Subject,
    Caller,
    /// What is returned, thrown or written.
    Outcome,
    Argument(usize),
}

named! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub enum Aspect {
        Name = "",
        Id = "id",
        Class = "class",
        Types = "types",
        Value = "value",
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    /// The method or field, as `a.B.m`.
    Dotted,
    /// The method or field, as in the facts.
    Member,
    /// The class of a constructor.
    Declarer,
    CallerMethod,
    Thread,
    Of(Participant, Aspect),
}

impl Attribute {
    pub fn named(name: &str) -> Option<Self> {
        let (participant, aspect) = name.split_once('_').unwrap_or((name, ""));
        let participant = match (name, participant) {
            ("method_name" | "field_name", _) => return Some(Self::Dotted),
            ("method" | "field", _) => return Some(Self::Member),
            ("constructor_name", _) => return Some(Self::Declarer),
            ("caller_method", _) => return Some(Self::CallerMethod),
            ("thread", _) => return Some(Self::Thread),
            (_, "callee" | "instance" | "owner") => Participant::Subject,
            (_, "caller") => Participant::Caller,
            (_, "return" | "exception" | "new") => Participant::Outcome,
            _ => Participant::Argument(participant.strip_prefix("arg")?.parse().ok()?),
        };
        Aspect::named(aspect).map(|aspect| Self::Of(participant, aspect))
    }

    pub fn follows_from_member(self) -> bool {
        matches!(self, Self::Dotted | Self::Member | Self::Declarer)
    }

    pub fn follows_from_classes(self) -> bool {
        matches!(self, Self::Of(Participant::Subject | Participant::Caller, Aspect::Class | Aspect::Types))
    }
}

/// The method or field of an event, or the class of a collected object.
pub fn member(event: &Event) -> Symbol {
    match event.what {
        What::Call(call) | What::Return(call, _) | What::Throw(call, _) => event.catalog[call.method].name,
        What::Write(write) => event.catalog[write.field].name,
        What::Collect(object) => event.catalog[object.class].name,
    }
}

#[inline]
fn value_of(event: &Event, participant: Participant) -> Option<trace::Value> {
    let object = match (participant, event.what) {
        (Participant::Argument(index), _) => return event.args.get(index).copied(),
        (Participant::Outcome, What::Return(_, value)) => return Some(value),
        (Participant::Outcome, What::Write(write)) => return Some(write.value),
        (Participant::Outcome, What::Throw(_, exception)) => exception,
        (Participant::Outcome, _) => None,
        (Participant::Caller, _) => event.caller().object,
        (Participant::Subject, What::Call(call) | What::Return(call, _) | What::Throw(call, _)) => call.receiver,
        (Participant::Subject, What::Write(write)) => write.target,
        (Participant::Subject, What::Collect(object)) => Some(object),
    };
    object.map(trace::Value::Object)
}

#[inline]
pub fn class_of(event: &Event, participant: Participant) -> Option<ClassId> {
    let static_caller = || {
        event.caller().method.filter(|_| participant == Participant::Caller).map(|method| event.catalog[method].class)
    };
    value_of(event, participant).and_then(trace::Value::object).map(|object| object.class).or_else(static_caller)
}

/// Texts that many events share are made once.
#[derive(Default)]
pub struct Texts {
    plain: FxHashMap<Symbol, Value>,
    dotted: FxHashMap<Symbol, Value>,
    types: FxHashMap<ClassId, Value>,
}

fn dotted(member: Symbol) -> String {
    member.as_str().split('(').next().unwrap_or_default().replace('#', ".")
}

impl Texts {
    /// An attribute that a schema gives another type than `string` is absent unless it is of that type.
    #[inline(always)]
    pub fn read(&mut self, event: &Event, attribute: Attribute, scalar: Scalar) -> Value {
        let value = match attribute {
            Attribute::Of(participant, Aspect::Id) => value_of(event, participant)
                .and_then(trace::Value::object)
                .map_or(Value::Absent, |object| Value::Integer(object.id.into())),
            _ => self.text(event, attribute).unwrap_or_default(),
        };
        if scalar == Scalar::String { value } else { scalar.read(&value.as_text()).unwrap_or_default() }
    }

    fn plain(&mut self, text: Symbol) -> Value {
        self.plain.entry(text).or_insert_with(|| Value::text(text.as_str())).clone()
    }

    fn types(&mut self, catalog: &Catalog, class: ClassId) -> Value {
        self.types.entry(class).or_insert_with(|| Value::text(&catalog.ancestor_names(class).join(" "))).clone()
    }

    fn text(&mut self, event: &Event, attribute: Attribute) -> Option<Value> {
        let catalog = event.catalog;
        Some(match attribute {
            Attribute::Dotted => {
                self.dotted.entry(member(event)).or_insert_with_key(|&name| Value::text(&dotted(name))).clone()
            }
            Attribute::Member => self.plain(member(event)),
            Attribute::Declarer => self.plain(catalog[catalog[event.call()?.method].class].name),
            Attribute::CallerMethod => self.plain(catalog[event.caller().method?].name),
            Attribute::Thread => self.plain(catalog[event.thread].name),
            Attribute::Of(participant, Aspect::Class) => self.plain(catalog[class_of(event, participant)?].name),
            Attribute::Of(participant, Aspect::Types) => self.types(catalog, class_of(event, participant)?),
            Attribute::Of(participant, Aspect::Value) => match value_of(event, participant)? {
                trace::Value::Void | trace::Value::Null => return None,
                trace::Value::Bool(truth) => Value::text(&truth.to_string()),
                trace::Value::Int(number) => Value::Integer(number),
                trace::Value::Float(number) => Value::text(&number.to_string()),
                trace::Value::Object(object) => Value::text(catalog.text(object)?),
            },
            Attribute::Of(participant, _) => {
                Value::text(&match value_of(event, participant).and_then(trace::Value::object) {
                    Some(object) => format!("{}@{}", catalog[object.class].name, object.id),
                    None if participant == Participant::Caller => {
                        format!("{}@{}", dotted(catalog[event.caller().method?].name), catalog[event.thread].name)
                    }
                    None => return None,
                })
            }
        })
    }
}
