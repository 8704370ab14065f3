//! What happened in a run, as readers see it.

use std::hash::{Hash, Hasher};

use super::stacks::Frame;
use super::{Catalog, ClassId, FieldId, MethodId, Origin, ThreadId};
use crate::named::named;

/// An object of the traced program. Objects are equal when their ids are.
#[derive(Clone, Copy, Debug)]
pub struct Object {
    /// From 1, and never used for another object of the trace.
    pub id: u32,
    /// Its run-time class. Where a subclass that is not traced is being built, this is the traced
    /// superclass until that constructor's own `super(...)` has returned.
    pub class: ClassId,
    /// A small index for tables of live objects. It is used again after the object's [`What::Collect`].
    pub slot: u32,
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// The result of a `void` method or a constructor.
    Void,
    Null,
    Bool(bool),
    /// Any integral type, `char` included.
    Int(i64),
    Float(f64),
    Object(Object),
}

impl Value {
    pub fn object(self) -> Option<Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }
}

/// The code that made a call or wrote a field.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Caller {
    /// The index of the innermost call that was open on the thread; 0 if there was none.
    pub call: u64,
    /// For code in a lambda, the method that the lambda is written in.
    pub method: Option<MethodId>,
    /// Its `this`.
    pub object: Option<Object>,
    /// 0 if it is not known, as when the caller is not traced.
    pub line: u32,
}

/// One execution of a method or constructor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    /// The index of its [`What::Call`] event.
    pub index: u64,
    /// The method that ran if it is traced, else the one that the call resolves to.
    pub method: MethodId,
    /// None for a static method. A constructor's is the object being built.
    pub receiver: Option<Object>,
    pub caller: Caller,
    /// How many calls were open on the thread before it.
    pub depth: u32,
    /// Whether the method is traced, so that the events inside it are seen.
    pub traced: bool,
    /// Whether it is the outermost constructor of its receiver, not a `super(...)` or `this(...)`.
    pub constructs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Write {
    pub field: FieldId,
    /// None for a static field.
    pub target: Option<Object>,
    pub value: Value,
    pub caller: Caller,
}

/// Calls and their ends nest properly on each thread. Calls may still be open when the trace ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum What<'a> {
    Call(&'a Call),
    Return(&'a Call, Value),
    /// The exception is not known where its own event was lost, as in a stack overflow.
    Throw(&'a Call, Option<Object>),
    Write(&'a Write),
    /// No later event mentions the object.
    Collect(Object),
}

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum EventKind {
        Call = "call",
        Return = "return",
        Throw = "throw",
        Write = "write",
        Collect = "collect",
    }
}

#[derive(Clone, Copy)]
pub struct Event<'a> {
    /// Its place in the one global order, from 1.
    pub index: u64,
    /// For [`What::Collect`], that of the event before.
    pub thread: ThreadId,
    pub what: What<'a>,
    /// The arguments of the call, at its end too.
    pub args: &'a [Value],
    pub catalog: &'a Catalog,
    pub(super) frames: &'a [Frame],
}

impl<'a> Event<'a> {
    /// The call that begins or ends.
    pub fn call(&self) -> Option<&'a Call> {
        match self.what {
            What::Call(call) | What::Return(call, _) | What::Throw(call, _) => Some(call),
            What::Write(_) | What::Collect(_) => None,
        }
    }

    /// The calls that are open on its thread, the outermost first. The call that begins or ends is the last.
    pub fn open_calls(&self) -> impl DoubleEndedIterator<Item = &'a Call> + Clone + use<'a> {
        self.frames.iter().filter(|frame| !frame.hidden).map(|frame| &frame.call)
    }

    /// Whose code makes the call or the write.
    #[inline]
    pub fn origin(&self) -> Option<Origin> {
        self.caller().method.map(|method| self.catalog.origin(method))
    }

    pub fn caller(&self) -> Caller {
        match self.what {
            What::Write(write) => write.caller,
            _ => self.call().map(|call| call.caller).unwrap_or_default(),
        }
    }

    #[inline]
    pub fn kind(&self) -> EventKind {
        match self.what {
            What::Call(_) => EventKind::Call,
            What::Return(..) => EventKind::Return,
            What::Throw(..) => EventKind::Throw,
            What::Write(_) => EventKind::Write,
            What::Collect(_) => EventKind::Collect,
        }
    }
}
