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
    HeldBy(u32),
    Unknown,
}

impl Object {
    pub fn may_be(self, other: Self) -> bool {
        match (self.origin, other.origin) {
            _ if self.id == other.id => true,
            (Origin::Own, Origin::Own) => false,
            (ours, theirs) => ours != Origin::HeldBy(other.id) && theirs != Origin::HeldBy(self.id),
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
    pub event_matches: Vec<EventMatch>,
}

pub type Binding = [Option<Object>; MAX_PARAMETERS];

/// An event that a message may be, if its parameters stand for these objects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EventMatch {
    pub event: usize,
    pub objects: Binding,
    /// Whether it is that event for certain, given these objects.
    pub is_certain: bool,
}

type EventMatches = SmallVec<[EventMatch; 2]>;

pub fn event_matches(scope: &Scope<'_>, frames: &[Frame], frame: usize, action: Action) -> Vec<EventMatch> {
    let matcher = Matcher { scope, frames };
    let of_pattern = |(event, pattern): (usize, &Pattern)| {
        let is_certain = !scope.property.from_outside && matches!(pattern.thread, Term::Anything);
        matcher.pattern(pattern, frame, action, EventMatch { event, objects: Binding::default(), is_certain })
    };
    scope.property.patterns().flat_map(of_pattern).unique().collect()
}

struct Matcher<'a> {
    scope: &'a Scope<'a>,
    frames: &'a [Frame],
}

impl Matcher<'_> {
    fn pattern(&self, pattern: &Pattern, frame: usize, action: Action, matched: EventMatch) -> EventMatches {
        let call = |call, matched: Option<EventMatch>| {
            matched.map_or_else(EventMatches::new, |matched| self.call(call, frame, matched))
        };
        let (event_matches, parent) = match (&pattern.action, action) {
            (ast::Action::Call(wanted, Phase::Entry), Action::Call) => {
                (call(wanted, Some(matched)), self.frames[frame].parent)
            }
            (ast::Action::Call(wanted, Phase::Return(term)), Action::Return(object))
            | (ast::Action::Call(wanted, Phase::Throw(term)), Action::Throw(object)) => {
                (call(wanted, self.term(term, Some(object), matched)), self.frames[frame].parent)
            }
            (
                ast::Action::Write { holder, field, value },
                Action::Write { field: written, holder: target, value: stored, .. },
            ) if self.scope.is_named(field, written) => {
                let matched = self.holder(holder, target, written, matched);
                (matched.and_then(|matched| self.term(value, stored, matched)).into_iter().collect(), Some(frame))
            }
            _ => return EventMatches::new(),
        };
        event_matches.into_iter().flat_map(|matched| self.context(&pattern.context, parent, matched)).collect()
    }

    /// For something that is done directly in the frame `parent`.
    fn context(&self, context: &[Context], parent: Option<usize>, matched: EventMatch) -> EventMatches {
        let Some((first, rest)) = context.split_first() else { return [matched].into_iter().collect() };
        let trial = EventMatch { is_certain: matched.is_certain || first.negated, ..matched };
        let mut met: SmallVec<[(EventMatch, Option<usize>); 2]> = SmallVec::new();
        match (&first.setting, parent) {
            (Setting::By(term), Some(at)) => {
                let Frame { receiver, method, .. } = self.frames[at];
                met.extend(self.holder(term, receiver, method, trial).map(|matched| (matched, parent)));
            }
            // Whoever calls an entry is not in the model.
            (Setting::By(_), None) => met.push((EventMatch { is_certain: false, ..matched }, None)),
            (Setting::Within { call, direct }, _) => {
                let around = std::iter::successors(parent, |&at| self.frames[at].parent.filter(|_| !direct));
                for at in around {
                    met.extend(self.call(call, at, trial).into_iter().map(|matched| (matched, self.frames[at].parent)));
                }
            }
        }
        if !first.negated {
            met.into_iter().flat_map(|(matched, parent)| self.context(rest, parent, matched)).collect()
        } else if met.iter().any(|(matched, _)| matched.is_certain) {
            EventMatches::new()
        } else {
            self.context(rest, parent, EventMatch { is_certain: matched.is_certain && met.is_empty(), ..matched })
        }
    }

    fn call(&self, wanted: &Call, frame: usize, matched: EventMatch) -> EventMatches {
        let Frame { method, receiver, arguments, .. } = &self.frames[frame];
        let matched =
            self.scope.is_call_of(wanted, *method).then(|| self.holder(&wanted.receiver, *receiver, *method, matched));
        let Some(matched) = matched.flatten() else { return EventMatches::new() };
        let (terms, places) = wanted.arguments.placed(arguments.len());
        let unify = |matched, (term, &argument): (&Term, _)| match term {
            Term::Type(_) => Some(matched),
            _ => self.term(term, argument, matched),
        };
        places.filter_map(|first| terms.iter().zip(&arguments[first..]).try_fold(matched, unify)).collect()
    }

    fn holder(&self, term: &Term, object: Option<Object>, member: Symbol, matched: EventMatch) -> Option<EventMatch> {
        match (term, object) {
            (Term::Type(name), None) => {
                name.is_class(self.scope.program.declarer(member).as_str(), self.scope.roles).then_some(matched)
            }
            _ => self.term(term, object, matched),
        }
    }

    fn term(&self, term: &Term, object: Option<Object>, mut matched: EventMatch) -> Option<EventMatch> {
        match (term, object) {
            (Term::Anything, _) | (Term::Literal(Literal::Null), None) => {}
            (_, None) => return None,
            (&Term::Parameter(at), Some(object)) => {
                let is_taken = |(other, known): (usize, &Option<Object>)| {
                    other != at && known.is_some_and(|known| known.id == object.id)
                };
                let known = matched.objects[at].unwrap_or(object);
                if !self.scope.may_bind(at, object.class)
                    || !known.may_be(object)
                    || matched.objects.iter().enumerate().any(is_taken)
                {
                    return None;
                }
                matched.is_certain &= known.id == object.id;
                matched.objects[at] = Some(known);
            }
            (Term::Type(name), Some(Object { class: Some(class), .. })) if self.scope.is_subtype_of(class, name) => {}
            _ => matched.is_certain = false,
        }
        Some(matched)
    }
}
