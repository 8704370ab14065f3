//! Which events of which properties an event of a trace is, and with what objects.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::ast::{Action, Call, Context, Literal, Pattern, Phase, Property, Setting, Term};
use super::instances::ObjectId;
use super::monitor::Hit;
use super::names::{Name, NameKind, Roles};
use crate::facts::names::{class_of, member_of, without_module};
use crate::symbol::Symbol;
use crate::trace::{self, Caller, Catalog, ClassId, Event, MethodId, Object, Value, What};

/// The index of a property, that of its event, and one of the event's patterns.
type Candidate<'p> = (usize, usize, &'p Pattern);

struct Frame {
    method: MethodId,
    receiver: Option<Object>,
    caller: Caller,
    args: Range<usize>,
}

#[derive(Default)]
struct Stack {
    frames: Vec<Frame>,
    args: Vec<Value>,
}

/// Must be shown every event of the trace, in order, as it keeps the open calls of each thread.
pub struct Matcher<'p> {
    subjects: Vec<(&'p Property, &'p Roles)>,
    is_dropped: Vec<bool>,
    /// By method, then by entry, return and throw.
    by_method: Vec<[Vec<Candidate<'p>>; 3]>,
    /// Long lists of `by_method`, less those that a receiver's class rules out.
    by_receiver: FxHashMap<(MethodId, usize, Option<ClassId>), Vec<Candidate<'p>>>,
    by_field: Vec<Vec<Candidate<'p>>>,
    on_collection: Vec<Candidate<'p>>,
    /// `None` if no property looks at them.
    stacks: Option<Vec<Stack>>,
    keeps_args: bool,
    /// What names were found to stand for: by property, the name's place in its text, a class and a method.
    answers: RefCell<FxHashMap<[u32; 4], bool>>,
    hits: Vec<(usize, Hit)>,
}

impl<'p> Matcher<'p> {
    pub fn new(subjects: Vec<(&'p Property, &'p Roles)>) -> Self {
        let contexts =
            || subjects.iter().flat_map(|(property, _)| property.patterns()).flat_map(|(_, pattern)| &pattern.context);
        let has_stacks = contexts().any(|context| context.call().is_some())
            || subjects.iter().any(|(property, _)| property.from_outside);
        let mut matcher = Self {
            is_dropped: vec![false; subjects.len()],
            by_method: Vec::new(),
            by_receiver: FxHashMap::default(),
            by_field: Vec::new(),
            on_collection: Vec::new(),
            stacks: has_stacks.then(Vec::new),
            keeps_args: contexts().filter_map(Context::call).any(|call| call.terms().count() > 1),
            answers: RefCell::default(),
            hits: Vec::new(),
            subjects,
        };
        matcher.on_collection = matcher.candidates(|action, _| matches!(action, Action::Collected(_)));
        matcher
    }

    fn candidates(&self, fits: impl Fn(&Action, &Roles) -> bool) -> Vec<Candidate<'p>> {
        let mut found = Vec::new();
        for (subject, &(property, roles)) in self.subjects.iter().enumerate().filter(|(at, _)| !self.is_dropped[*at]) {
            let fitting = property.patterns().filter(|(_, pattern)| fits(&pattern.action, roles));
            found.extend(fitting.map(|(event, pattern)| (subject, event, pattern)));
        }
        found
    }

    pub fn drop_property(&mut self, subject: usize) {
        self.is_dropped[subject] = true;
        self.by_receiver.clear();
        let lists = self.by_method.iter_mut().flatten().chain(&mut self.by_field).chain([&mut self.on_collection]);
        lists.for_each(|candidates| candidates.retain(|candidate| candidate.0 != subject));
    }

    #[cold]
    fn learn(&mut self, catalog: &Catalog) {
        for method in &catalog.methods[self.by_method.len()..] {
            let all = self
                .candidates(|action, roles| matches!(action, Action::Call(call, _) if names(call, method.name, roles)));
            let mut by_phase: [Vec<Candidate<'p>>; 3] = Default::default();
            for candidate in all {
                let phase = match candidate.2.action {
                    Action::Call(_, Phase::Return(_)) => 1,
                    Action::Call(_, Phase::Throw(_)) => 2,
                    _ => 0,
                };
                by_phase[phase].push(candidate);
            }
            self.by_method.push(by_phase);
        }
        for name in catalog.fields[self.by_field.len()..].iter().map(|field| field.name.as_str()) {
            let is_named =
                |field: &Name, roles: &Roles| field.is_member(name, roles, |player| without_module(player) == name);
            let found = self
                .candidates(|action, roles| matches!(action, Action::Write { field, .. } if is_named(field, roles)));
            self.by_field.push(found);
        }
    }

    /// The matches, each with the index of its property: distinct and sorted.
    #[inline]
    pub fn hits(&mut self, event: &Event<'_>) -> &[(usize, Hit)] {
        let catalog = event.catalog;
        if self.by_method.len() < catalog.methods.len() || self.by_field.len() < catalog.fields.len() {
            self.learn(catalog);
        }
        let thread = event.thread.0 as usize;
        if let Some(stacks) = &mut self.stacks {
            if stacks.len() <= thread {
                stacks.resize_with(thread + 1, Stack::default);
            }
            if let Some(call) = event.call() {
                stacks[thread].cut_to(call.depth as usize);
            }
        }
        let trial = |subject: usize| {
            let (property, roles) = self.subjects[subject];
            let stack = self.stacks.as_ref().map_or(&NO_STACK, |stacks| &stacks[thread]);
            Trial { subject: subject as u32, property, roles, event, stack, answers: &self.answers }
        };
        let candidates = match event.what {
            What::Write(write) => &self.by_field[write.field.0 as usize],
            What::Collect(_) => &self.on_collection,
            What::Call(call) | What::Return(call, _) | What::Throw(call, _) => {
                let phase = usize::from(matches!(event.what, What::Return(..)))
                    + 2 * usize::from(matches!(event.what, What::Throw(..)));
                let all = &self.by_method[call.method.0 as usize][phase];
                let can_receive = |&&(subject, index, pattern): &&Candidate<'p>| {
                    let receiver = pattern.calls().next().map_or(&Term::Anything, |call| &call.receiver);
                    trial(subject)
                        .holder(receiver, call.receiver, Some(catalog[call.method].class), Hit::of(index))
                        .is_some()
                };
                let key = (call.method, phase, call.receiver.map(|receiver| receiver.class));
                match all.len() {
                    ..=2 => all,
                    _ => {
                        self.by_receiver.entry(key).or_insert_with(|| all.iter().filter(can_receive).copied().collect())
                    }
                }
            }
        };
        self.hits.clear();
        for &(subject, index, pattern) in candidates {
            trial(subject).pattern(pattern, Hit::of(index), &mut |hit| self.hits.push((subject, hit)));
        }
        if self.hits.len() > 1 {
            self.hits.sort_unstable();
            self.hits.dedup_by_key(|(subject, hit)| (*subject, hit.event, hit.objects));
        }
        if let (Some(stacks), What::Call(call)) = (&mut self.stacks, event.what) {
            stacks[thread].push(call, if self.keeps_args { event.args } else { &[] });
        }
        &self.hits
    }
}

static NO_STACK: Stack = Stack { frames: Vec::new(), args: Vec::new() };

impl Stack {
    #[inline]
    fn cut_to(&mut self, depth: usize) {
        if let Some(frame) = self.frames.get(depth) {
            self.args.truncate(frame.args.start);
            self.frames.truncate(depth);
        }
    }

    #[inline]
    fn push(&mut self, call: &trace::Call, args: &[Value]) {
        let start = self.args.len();
        self.args.extend_from_slice(args);
        let args = start..self.args.len();
        self.frames.push(Frame { method: call.method, receiver: call.receiver, caller: call.caller, args });
    }
}

/// Whether `call` can be a call of `method`, going by the method's signature alone.
fn names(call: &Call, method: Symbol, roles: &Roles) -> bool {
    let method = method.as_str();
    call.method.is_member(method, roles, |player| member_of(&without_module(player)) == member_of(method))
        && call.takes_arguments_of(method, roles)
}

/// One property tried on one event. Each way to match is handed to `found`.
struct Trial<'a> {
    subject: u32,
    property: &'a Property,
    roles: &'a Roles,
    event: &'a Event<'a>,
    stack: &'a Stack,
    answers: &'a RefCell<FxHashMap<[u32; 4], bool>>,
}

impl Trial<'_> {
    fn pattern(&self, pattern: &Pattern, hit: Hit, found: &mut dyn FnMut(Hit)) -> Option<()> {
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
                    if self.remember(key, || names(call, self.event.catalog[*method].name, self.roles)) {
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
            if !self.remember([wanted.method.span.start, class.0, method.0], is_played) {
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
    fn holder(&self, term: &Term, object: Option<Object>, class: Option<ClassId>, hit: Hit) -> Option<Hit> {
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
                self.remember([parameter.span.start, object.class.0, 0], || {
                    let is_among = |names: &[Name]| names.iter().any(|name| self.is_a(object.class, name));
                    (parameter.types.is_empty() || is_among(&parameter.types)) && !is_among(&parameter.except)
                })
            }
            (Term::Type(name), Value::Object(Object { class, .. })) => {
                self.remember([name.span.start, class.0, 0], || self.is_a(class, name))
            }
            (Term::Literal(Literal::Boolean(wanted)), Value::Bool(truth)) => *wanted == truth,
            (Term::Literal(Literal::Integer(wanted)), Value::Int(number)) => *wanted == number,
            (Term::Literal(Literal::Text(wanted)), Value::Object(string)) => {
                self.event.catalog.text(string) == Some(wanted)
            }
            _ => false,
        };
        is_met.then_some(hit)
    }

    fn is_a(&self, class: ClassId, name: &Name) -> bool {
        let catalog = self.event.catalog;
        catalog.ancestry(class).iter().any(|&class| name.is_class(catalog[class].name.as_str(), self.roles))
    }

    #[inline]
    fn remember(&self, [place, class, method]: [u32; 3], find: impl FnOnce() -> bool) -> bool {
        *self.answers.borrow_mut().entry([self.subject, place, class, method]).or_insert_with(find)
    }
}
