//! One pattern tried on one event.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Frame, Stack};
use crate::facts::names::{class_of, member_of, without_module};
use crate::symbol::Symbol;
use crate::temporal::ast::{Action, Call, Context, Literal, Pattern, Phase, Property, Setting, Term};
use crate::temporal::instances::ObjectId;
use crate::temporal::monitor::Hit;
use crate::temporal::names::{NameKind, Roles};
use crate::trace::{Caller, ClassId, Event, MethodId, Object, Value, What};

/// Whether `call` can be a call of `method`, going by the method's signature alone.
pub fn names(call: &Call, method: Symbol, roles: &Roles) -> bool {
    let method = method.as_str();
    call.method.is_member(method, roles, |player| member_of(&without_module(player)) == member_of(method))
        && call.takes_arguments_of(method, roles)
}

/// One property tried on one event. Each way to match is handed to `found`.
pub struct PatternMatch<'a> {
    pub subject: u32,
    pub property: &'a Property,
    pub roles: &'a Roles,
    pub event: &'a Event<'a>,
    pub(super) stack: &'a Stack,
    pub cache: &'a RefCell<FxHashMap<[u32; 4], bool>>,
}

impl PatternMatch<'_> {
    pub fn pattern(&self, pattern: &Pattern, hit: Hit, found: &mut dyn FnMut(Hit)) -> Option<()> {
        let (event, depth) = (self.event, self.stack.frames.len());
        let hit = match &pattern.thread {
            &Term::Parameter(at) => Hit { objects: hit.objects.with(at, ObjectId::new(!event.thread.0)?)?, ..hit },
            Term::Literal(Literal::Text(name)) if event.catalog[event.thread].name.as_str() != name => return None,
            _ => hit,
        };
        let mut in_context = |hit| self.context(&pattern.context, depth, event.caller(), hit, found);
        match (&pattern.action, event.what) {
            (Action::Call(wanted, phase), What::Call(call) | What::Return(call, _) | What::Throw(call, _)) => {
                let hit = match (phase, event.what) {
                    (Phase::Return(term), What::Return(_, value)) => self.term(term, value, hit)?,
                    (Phase::Throw(term), What::Throw(_, thrown)) => {
                        self.term(term, thrown.map_or(Value::Null, Value::Object), hit)?
                    }
                    _ => hit,
                };
                let is_inside = || {
                    call.receiver.is_some()
                        && self.stack.frames.iter().rev().any(|frame| frame.receiver == call.receiver)
                };
                self.call(wanted, call.method, call.receiver, event.args, hit, &mut |hit| {
                    if !(self.property.from_outside && is_inside()) {
                        in_context(hit);
                    }
                });
            }
            (Action::Write { holder, value, .. }, What::Write(write)) => {
                let hit = self.holder(holder, write.target, Some(event.catalog[write.field].class), hit)?;
                in_context(self.term(value, write.value, hit)?);
            }
            (Action::Collected(term), What::Collect(object)) => found(self.term(term, Value::Object(object), hit)?),
            _ => {}
        }
        None
    }

    /// For a call that `caller` made with `depth` calls under way.
    fn context(&self, context: &[Context], depth: usize, caller: Caller, hit: Hit, found: &mut dyn FnMut(Hit)) {
        let Some((first, rest)) = context.split_first() else { return found(hit) };
        let mut is_met = false;
        let mut go_on = |depth, caller, hit| {
            is_met = true;
            if !first.negated {
                self.context(rest, depth, caller, hit, found);
            }
        };
        match &first.setting {
            Setting::By(term) => {
                let class = caller.method.map(|method| self.event.catalog[method].class);
                self.holder(term, caller.object, class, hit).into_iter().for_each(|hit| go_on(depth, caller, hit));
            }
            Setting::Within { call, direct } => {
                for at in if *direct { depth.saturating_sub(1) } else { 0 }..depth {
                    let Frame { method, receiver, caller, args } = &self.stack.frames[at];
                    let key = [call.method.span.start, u32::MAX, method.0];
                    if self.cached(key, || names(call, self.event.catalog[*method].name, self.roles)) {
                        let args = &self.stack.args[args.clone()];
                        self.call(call, *method, *receiver, args, hit, &mut |hit| go_on(at, *caller, hit));
                    }
                }
            }
        }
        if first.negated && !is_met {
            self.context(rest, depth, caller, hit, found);
        }
    }

    fn call(
        &self,
        wanted: &Call,
        method: MethodId,
        receiver: Option<Object>,
        args: &[Value],
        hit: Hit,
        found: &mut dyn FnMut(Hit),
    ) {
        let catalog = self.event.catalog;
        let Some(hit) = self.holder(&wanted.receiver, receiver, Some(catalog[method].class), hit) else { return };
        if wanted.method.kind == NameKind::Role {
            let class = receiver.map_or(catalog[method].class, |receiver| receiver.class);
            let is_played = || {
                let mut players = wanted.method.players(self.roles).map(without_module);
                let (ancestry, signature) = (catalog.ancestry(class), catalog[method].signature.as_str());
                let is_inherited =
                    |player: &str| ancestry.iter().any(|&class| catalog[class].name.as_str() == class_of(player));
                players.any(|player| member_of(&player) == signature && is_inherited(&player))
            };
            if !self.cached([wanted.method.span.start, class.0, method.0], is_played) {
                return;
            }
        }
        let (terms, places) = wanted.arguments.placed(args.len());
        // The method's signature has settled their number, and a trace may leave arguments out.
        for first in 0..places.end.max(1) {
            let unify = |hit, (at, term): (usize, &Term)| match term {
                Term::Type(_) | Term::Anything => Some(hit),
                _ => self.term(term, *args.get(first + at)?, hit),
            };
            terms.iter().enumerate().try_fold(hit, unify).into_iter().for_each(&mut *found);
        }
    }

    /// An object, or where there is none the class of the static member.
    #[inline]
    pub fn holder(&self, term: &Term, object: Option<Object>, class: Option<ClassId>, hit: Hit) -> Option<Hit> {
        match (term, object) {
            (Term::Type(name), None) => {
                name.is_class(self.event.catalog[class?].name.as_str(), self.roles).then_some(hit)
            }
            _ => self.term(term, object.map_or(Value::Null, Value::Object), hit),
        }
    }

    #[inline]
    fn term(&self, term: &Term, value: Value, mut hit: Hit) -> Option<Hit> {
        let is_met = match (term, value) {
            (Term::Anything, _) | (Term::NotNull, Value::Object(_)) | (Term::Literal(Literal::Null), Value::Null) => {
                true
            }
            (&Term::Parameter(at), Value::Object(object)) => {
                hit.objects = hit.objects.with(at, ObjectId::new(object.id)?)?;
                hit.classes[at] = object.class;
                let parameter = &self.property.parameters[at];
                let admits = || parameter.admits(object.class, self.event.catalog, self.roles);
                self.cached([parameter.span.start, object.class.0, 0], admits)
            }
            (Term::Type(name), Value::Object(Object { class, .. })) => self
                .cached([name.span.start, class.0, 0], || name.is_ancestor_of(class, self.event.catalog, self.roles)),
            (Term::Literal(Literal::Boolean(wanted)), Value::Bool(truth)) => *wanted == truth,
            (Term::Literal(Literal::Integer(wanted)), Value::Int(number)) => *wanted == number,
            (Term::Literal(Literal::Text(wanted)), Value::Object(string)) => {
                self.event.catalog.text(string) == Some(wanted)
            }
            _ => false,
        };
        is_met.then_some(hit)
    }

    #[inline]
    fn cached(&self, [place, class, method]: [u32; 3], find: impl FnOnce() -> bool) -> bool {
        *self.cache.borrow_mut().entry([self.subject, place, class, method]).or_insert_with(find)
    }
}
