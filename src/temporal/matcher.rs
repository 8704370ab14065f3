//! Which events of which properties an event of a trace is, and with what objects.

mod pattern_match;

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use self::pattern_match::{PatternMatch, names};
use super::ast::{Action, Context, Pattern, Phase, Property, Term};
use super::monitor::Hit;
use super::names::{Name, Roles};
use crate::facts::names::without_module;
use crate::trace::{self, Caller, Catalog, ClassId, Event, MethodId, Object, Value, What};

/// The index of a property, that of its event, and one of the event's patterns.
type Candidate<'p> = (usize, usize, &'p Pattern);

#[derive(Default)]
struct MethodCandidates<'p> {
    candidates: Vec<Candidate<'p>>,
    /// A class of receiver for which the only candidate is known to match every time.
    shortcut: Option<ClassId>,
}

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
#[derive(Default)]
pub struct Matcher<'p> {
    subjects: Vec<(&'p Property, &'p Roles)>,
    is_dropped: Vec<bool>,
    /// By method, then by entry, return and throw.
    by_method: Vec<[MethodCandidates<'p>; 3]>,
    /// Long lists of `by_method`, less those that a receiver's class rules out.
    by_receiver: FxHashMap<(MethodId, usize, Option<ClassId>), Vec<Candidate<'p>>>,
    by_field: Vec<Vec<Candidate<'p>>>,
    on_collection: Vec<Candidate<'p>>,
    /// `None` if no property looks at them.
    stacks: Option<Vec<Stack>>,
    keeps_args: bool,
    /// What names were found to stand for: by property, the name's place in its text, a class and a method.
    cache: RefCell<FxHashMap<[u32; 4], bool>>,
    hits: Vec<(usize, Hit)>,
}

impl<'p> Matcher<'p> {
    pub fn new(subjects: Vec<(&'p Property, &'p Roles)>) -> Self {
        let contexts =
            || subjects.iter().flat_map(|(property, _)| property.patterns()).flat_map(|(_, pattern)| &pattern.context);
        let has_stacks = contexts().any(|context| context.call().is_some())
            || subjects.iter().any(|(property, _)| property.from_outside);
        let keeps_args = contexts().filter_map(Context::call).any(|call| call.terms().count() > 1);
        let (is_dropped, stacks) = (vec![false; subjects.len()], has_stacks.then(Vec::new));
        let mut matcher = Self { is_dropped, stacks, keeps_args, subjects, ..Self::default() };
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

    /// The properties that have a parameter whose types take in the class.
    pub fn concerned_with(&self, class: ClassId, catalog: &Catalog) -> Vec<usize> {
        let is_concerned = |&subject: &usize| {
            let (property, roles) = self.subjects[subject];
            let is_a = |name: &Name| name.is_ancestor_of(class, catalog, roles);
            property.parameters.iter().any(|parameter| parameter.types.is_empty() || parameter.types.iter().any(is_a))
        };
        (0..self.subjects.len()).filter(is_concerned).collect()
    }

    pub fn drop_property(&mut self, subject: usize) {
        self.is_dropped[subject] = true;
        self.by_receiver.clear();
        let by_method = self.by_method.iter_mut().flatten().map(|listed| &mut listed.candidates);
        let lists = by_method.chain(&mut self.by_field).chain([&mut self.on_collection]);
        lists.for_each(|candidates| candidates.retain(|candidate| candidate.0 != subject));
    }

    #[cold]
    fn learn(&mut self, catalog: &Catalog) {
        for method in &catalog.methods[self.by_method.len()..] {
            let all = self
                .candidates(|action, roles| matches!(action, Action::Call(call, _) if names(call, method.name, roles)));
            let mut by_phase: [MethodCandidates<'p>; 3] = Default::default();
            for candidate in all {
                let phase = match candidate.2.action {
                    Action::Call(_, Phase::Return(_)) => 1,
                    Action::Call(_, Phase::Throw(_)) => 2,
                    _ => 0,
                };
                by_phase[phase].candidates.push(candidate);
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
            let stack = trace::grown(stacks, thread);
            if let Some(call) = event.call() {
                stack.cut_to(call.depth as usize);
            }
        }
        self.hits.clear();
        match event.what {
            What::Call(call) | What::Return(call, _) | What::Throw(call, _) => {
                let MethodCandidates { candidates, shortcut } = &self.by_method[call.method.0 as usize][phase(event)];
                match (&candidates[..], call.receiver.filter(|receiver| Some(receiver.class) == *shortcut)) {
                    ([], _) => {}
                    (&[(subject, index, _)], Some(receiver)) => self.hits.push((subject, Hit::on(index, receiver))),
                    _ => self.try_candidates(event),
                }
            }
            What::Write(_) | What::Collect(_) => self.try_candidates(event),
        }
        if let (Some(stacks), What::Call(call)) = (&mut self.stacks, event.what) {
            stacks[thread].push(call, if self.keeps_args { event.args } else { &[] });
        }
        &self.hits
    }

    /// Those that `count`, by the indices of their property and of its event.
    #[inline]
    pub fn hits_where(&mut self, event: &Event<'_>, counts: impl Fn(usize, usize) -> bool) -> &[(usize, Hit)] {
        self.hits(event);
        self.hits.retain(|(subject, hit)| counts(*subject, hit.event));
        &self.hits
    }

    fn try_candidates(&mut self, event: &Event<'_>) {
        let (catalog, thread) = (event.catalog, event.thread.0 as usize);
        let pattern_match = |subject: usize| {
            let (property, roles) = self.subjects[subject];
            let stack = self.stacks.as_ref().map_or(&NO_STACK, |stacks| &stacks[thread]);
            PatternMatch { subject: subject as u32, property, roles, event, stack, cache: &self.cache }
        };
        let candidates = match event.what {
            What::Write(write) => &self.by_field[write.field.0 as usize],
            What::Collect(_) => &self.on_collection,
            What::Call(call) | What::Return(call, _) | What::Throw(call, _) => {
                let phase = phase(event);
                let all = &self.by_method[call.method.0 as usize][phase].candidates;
                let can_receive = |&&(subject, index, pattern): &&Candidate<'p>| {
                    let receiver = pattern.calls().next().map_or(&Term::Anything, |call| &call.receiver);
                    pattern_match(subject)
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
        for &(subject, index, pattern) in candidates {
            pattern_match(subject).pattern(pattern, Hit::of(index), &mut |hit| self.hits.push((subject, hit)));
        }
        if self.hits.len() > 1 {
            self.hits.sort_unstable();
            self.hits.dedup_by_key(|(subject, hit)| (*subject, hit.event, hit.objects));
        }
        if let (Some(call), [_]) = (event.call(), &self.hits[..]) {
            let MethodCandidates { candidates, shortcut } = &mut self.by_method[call.method.0 as usize][phase(event)];
            if matches!(candidates[..], [(subject, _, pattern)] if is_plain(self.subjects[subject].0, pattern)) {
                *shortcut = call.receiver.map(|receiver| receiver.class);
            }
        }
    }
}

#[inline]
fn phase(event: &Event<'_>) -> usize {
    match event.what {
        What::Return(..) => 1,
        What::Throw(..) => 2,
        _ => 0,
    }
}

/// Whether it asks for nothing but a method, and the first parameter as the receiver.
fn is_plain(property: &Property, pattern: &Pattern) -> bool {
    let is_free = |term: &Term| matches!(term, Term::Anything);
    let is_alone =
        |terms: &[&Term]| matches!(terms, [Term::Parameter(0), rest @ ..] if rest.iter().all(|term| is_free(term)));
    !property.from_outside
        && pattern.context.is_empty()
        && is_free(&pattern.thread)
        && is_alone(&pattern.action.terms())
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
