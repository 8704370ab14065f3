//! The calls and writes of a model, with what is known of their objects, and the events that they may be.

use itertools::Itertools;
use smallvec::SmallVec;

use super::scope::Scope;
use crate::symbol::Symbol;
use crate::temporal::ast::{self, Call, Context, Literal, MAX_PARAMETERS, Pattern, Phase, Setting, Term};

/// An object as far as the code tells. Equal ids are the same object, unless it is `repeated`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub id: u32,
    pub origin: Origin,
    pub class: Option<Symbol>,
    /// It arises in a loop, so it may be another each time.
    pub repeated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A new object or an entry's `this`: no two of these are the same.
    Own,
    /// Held by, or given to, the object of this id, and taken to be another one.
    Beside(u32),
    Unknown,
}

impl Object {
    pub fn may_be(self, other: Self) -> bool {
        match (self.origin, other.origin) {
            _ if self.id == other.id => true,
            (Origin::Own, Origin::Own) => false,
            (ours, theirs) => ours != Origin::Beside(other.id) && theirs != Origin::Beside(self.id),
        }
    }
}

/// One call in the tree of calls below an entry.
pub struct Frame {
    pub method: Symbol,
    pub receiver: Option<Object>,
    /// `None` for null.
    pub arguments: Vec<Option<Object>>,
    pub parent: Option<usize>,
    pub depth: usize,
    /// Of the call, in the parent's method.
    pub line: u32,
}

#[derive(Clone, Copy)]
pub enum Action {
    Call,
    /// With an object that stands for the result.
    Return(Object),
    Throw(Object),
    Write {
        field: Symbol,
        holder: Option<Object>,
        value: Option<Object>,
        line: u32,
    },
}

pub struct Message {
    /// The call that begins or ends, or the one that makes the write.
    pub frame: usize,
    pub action: Action,
    pub readings: Vec<Reading>,
}

pub type Binding = [Option<Object>; MAX_PARAMETERS];

/// An event that a message may be, if its parameters stand for these objects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reading {
    pub event: usize,
    pub objects: Binding,
    /// Whether the objects are all that it depends on.
    pub is_sure: bool,
}

type Readings = SmallVec<[Reading; 2]>;

pub fn readings(scope: &Scope<'_>, frames: &[Frame], frame: usize, action: Action) -> Vec<Reading> {
    let reader = Reader { scope, frames };
    let of_pattern = |(event, pattern): (usize, &Pattern)| {
        let is_sure = !scope.property.from_outside && matches!(pattern.thread, Term::Anything);
        reader.pattern(pattern, frame, action, Reading { event, objects: Binding::default(), is_sure })
    };
    scope.property.patterns().flat_map(of_pattern).unique().collect()
}

struct Reader<'a> {
    scope: &'a Scope<'a>,
    frames: &'a [Frame],
}

impl Reader<'_> {
    fn pattern(&self, pattern: &Pattern, frame: usize, action: Action, reading: Reading) -> Readings {
        let call = |call, reading: Option<Reading>| {
            reading.map_or_else(Readings::new, |reading| self.call(call, frame, reading))
        };
        let (readings, parent) = match (&pattern.action, action) {
            (ast::Action::Call(wanted, Phase::Entry), Action::Call) => {
                (call(wanted, Some(reading)), self.frames[frame].parent)
            }
            (ast::Action::Call(wanted, Phase::Return(term)), Action::Return(object))
            | (ast::Action::Call(wanted, Phase::Throw(term)), Action::Throw(object)) => {
                (call(wanted, self.term(term, Some(object), reading)), self.frames[frame].parent)
            }
            (
                ast::Action::Write { holder, field, value },
                Action::Write { field: written, holder: target, value: stored, .. },
            ) if self.scope.is_named(field, written) => {
                let reading = self.holder(holder, target, written, reading);
                (reading.and_then(|reading| self.term(value, stored, reading)).into_iter().collect(), Some(frame))
            }
            _ => return Readings::new(),
        };
        readings.into_iter().flat_map(|reading| self.context(&pattern.context, parent, reading)).collect()
    }

    /// For something that is done directly in the frame `parent`.
    fn context(&self, context: &[Context], parent: Option<usize>, reading: Reading) -> Readings {
        let Some((first, rest)) = context.split_first() else { return [reading].into_iter().collect() };
        let trial = Reading { is_sure: reading.is_sure || first.negated, ..reading };
        let mut met: SmallVec<[(Reading, Option<usize>); 2]> = SmallVec::new();
        match (&first.setting, parent) {
            (Setting::By(term), Some(at)) => {
                let Frame { receiver, method, .. } = self.frames[at];
                met.extend(self.holder(term, receiver, method, trial).map(|reading| (reading, parent)));
            }
            // Whoever calls an entry is not in the model.
            (Setting::By(_), None) => met.push((Reading { is_sure: false, ..reading }, None)),
            (Setting::Within { call, direct }, _) => {
                let around = std::iter::successors(parent, |&at| self.frames[at].parent.filter(|_| !direct));
                for at in around {
                    met.extend(self.call(call, at, trial).into_iter().map(|reading| (reading, self.frames[at].parent)));
                }
            }
        }
        if !first.negated {
            met.into_iter().flat_map(|(reading, parent)| self.context(rest, parent, reading)).collect()
        } else if met.iter().any(|(reading, _)| reading.is_sure) {
            Readings::new()
        } else {
            self.context(rest, parent, Reading { is_sure: reading.is_sure && met.is_empty(), ..reading })
        }
    }

    fn call(&self, wanted: &Call, frame: usize, reading: Reading) -> Readings {
        let Frame { method, receiver, arguments, .. } = &self.frames[frame];
        let reading =
            self.scope.is_call_of(wanted, *method).then(|| self.holder(&wanted.receiver, *receiver, *method, reading));
        let Some(reading) = reading.flatten() else { return Readings::new() };
        let (terms, places) = wanted.arguments.placed(arguments.len());
        let unify = |reading, (term, &argument): (&Term, _)| match term {
            Term::Type(_) => Some(reading),
            _ => self.term(term, argument, reading),
        };
        places.filter_map(|first| terms.iter().zip(&arguments[first..]).try_fold(reading, unify)).collect()
    }

    fn holder(&self, term: &Term, object: Option<Object>, member: Symbol, reading: Reading) -> Option<Reading> {
        match (term, object) {
            (Term::Type(name), None) => {
                name.is_class(self.scope.program.declarer(member).as_str(), self.scope.roles).then_some(reading)
            }
            _ => self.term(term, object, reading),
        }
    }

    fn term(&self, term: &Term, object: Option<Object>, mut reading: Reading) -> Option<Reading> {
        match (term, object) {
            (Term::Anything, _) | (Term::Literal(Literal::Null), None) => {}
            (_, None) => return None,
            (&Term::Parameter(at), Some(object)) => {
                let is_taken = |(other, known): (usize, &Option<Object>)| {
                    other != at && known.is_some_and(|known| known.id == object.id)
                };
                let known = reading.objects[at].unwrap_or(object);
                if !self.scope.may_play(at, object.class)
                    || !known.may_be(object)
                    || reading.objects.iter().enumerate().any(is_taken)
                {
                    return None;
                }
                reading.is_sure &= known.id == object.id;
                reading.objects[at] = Some(known);
            }
            (Term::Type(name), Some(Object { class: Some(class), .. })) if self.scope.is_surely(class, name) => {}
            _ => reading.is_sure = false,
        }
        Some(reading)
    }
}
