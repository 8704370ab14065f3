//! The part of the program that one candidate's behaviour can be seen in, and where it is entered.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Cut;
use super::program::Program;
use crate::facts::hierarchy::reachable;
use crate::order::Ordered;
use crate::symbol::{Symbol, sym};
use crate::temporal::ast::{Action, Call, Term};
use crate::temporal::{Name, NameKind, Property, Roles};

/// Following more methods than this back from the events cuts the model short.
const MAX_METHODS: usize = 2000;

pub struct Scope<'a> {
    pub program: &'a Program,
    pub property: &'a Property,
    pub roles: &'a Roles,
    /// For each parameter that has types, the static types that its objects can have.
    static_types: Vec<Option<FxHashSet<Symbol>>>,
    players: FxHashMap<&'a str, FxHashSet<Symbol>>,
    participants: FxHashSet<Symbol>,
    event_members: FxHashSet<Symbol>,
    /// How many calls lie between the body of a method and the nearest event, that one included.
    distances: FxHashMap<Symbol, usize>,
    /// For a callee, the overriders worth telling apart from it.
    overriders: FxHashMap<Symbol, Vec<Symbol>>,
    awaits_creation: bool,
    /// For a callee, whether a participant overrides it.
    is_narrowed: FxHashMap<Symbol, bool>,
    frontier: Vec<Symbol>,
    horizon: usize,
}

impl<'a> Scope<'a> {
    pub fn new(program: &'a Program, property: &'a Property, roles: &'a Roles) -> Self {
        Self::without_events(program, property, roles).with_events()
    }

    fn with_events(mut self) -> Self {
        self.event_members = self.members().collect();
        self.frontier = self.event_members.iter().copied().collect();
        self
    }

    /// False if every model is cut short. An event such as `_.*(..)` is most of a large program, which this finds out
    /// without listing it.
    pub fn may_be_whole(program: &'a Program, property: &'a Property, roles: &'a Roles) -> bool {
        let scope = Self::without_events(program, property, roles);
        let users = |member| program.users.of(member);
        scope.unmodelled_calls().is_none()
            && scope.members().flat_map(users).unique().nth(MAX_METHODS).is_none()
            && scope.with_events().widen(usize::MAX)
    }

    fn without_events(program: &'a Program, property: &'a Property, roles: &'a Roles) -> Self {
        let classes = roles.values().flatten().map(|&player| program.declarer(player));
        let mut scope = Self {
            program,
            property,
            roles,
            static_types: Vec::new(),
            players: super::library::roles_in(property)
                .map(|role| (&*role.text, roles[&role.text].iter().copied().collect()))
                .collect(),
            participants: program.with_supertypes(classes).collect(),
            event_members: FxHashSet::default(),
            distances: FxHashMap::default(),
            overriders: FxHashMap::default(),
            awaits_creation: property
                .patterns()
                .any(|(_, pattern)| matches!(&pattern.action, Action::Call(call, _) if call.method.text == "<init>")),
            is_narrowed: FxHashMap::default(),
            frontier: Vec::new(),
            horizon: 0,
        };
        let typed =
            property.parameters.iter().map(|parameter| (!parameter.types.is_empty()).then_some(&parameter.types));
        scope.static_types = typed.map(|types| scope.static_types_of(types?)).collect();
        scope
    }

    fn static_types_of(&self, types: &[Name]) -> Option<FxHashSet<Symbol>> {
        let mut classes = Vec::new();
        for name in types {
            match name.kind {
                NameKind::Role => classes.extend(&self.players[&*name.text]),
                _ => classes
                    .extend(self.program.classes.iter().filter(|class| name.is_class(class.as_str(), self.roles))),
            }
        }
        let is_anything =
            classes.iter().any(|&class| class == sym!("java.lang.Object") || !self.program.is_known(class));
        (!is_anything).then(|| self.program.with_supertypes(self.program.with_subtypes(classes)).collect())
    }

    /// The methods whose calls, and the fields whose writes, may be events.
    fn members(&self) -> impl Iterator<Item = Symbol> {
        self.property.patterns().flat_map(|(_, pattern)| self.members_of(&pattern.action))
    }

    fn members_of<'s>(&'s self, action: &'s Action) -> Box<dyn Iterator<Item = Symbol> + 's> {
        let (holder, name) = match action {
            Action::Call(call, _) => (&call.receiver, &call.method),
            Action::Write { holder, field, .. } => (holder, field),
            Action::Collected(_) => return Box::new(std::iter::empty()),
        };
        if name.kind == NameKind::Role {
            return Box::new(self.players[&*name.text].iter().copied());
        }
        let classes = match holder {
            &Term::Parameter(at) => self.static_types[at].clone(),
            Term::Type(name) => self.static_types_of(std::slice::from_ref(name)),
            _ => None,
        };
        let any = classes.is_none().then_some(&self.program.classes).into_iter().flatten().copied();
        let members =
            classes.into_iter().flatten().chain(any).flat_map(|class| self.program.members.of(class)).copied();
        Box::new(members.filter(move |&member| match action {
            Action::Call(call, _) => member.as_str().ends_with(')') && self.is_call_of(call, member),
            _ => !member.as_str().ends_with(')') && self.is_named(name, member),
        }))
    }

    pub fn is_named(&self, name: &Name, member: Symbol) -> bool {
        match name.kind {
            NameKind::Role => self.players[&*name.text].contains(&member),
            _ => name.is_member(member.as_str(), self.roles, |_| false),
        }
    }

    pub fn is_call_of(&self, call: &Call, method: Symbol) -> bool {
        self.is_named(&call.method, method) && call.takes_arguments_of(method.as_str(), self.roles)
    }

    /// Whether an object of the static type `class` may stand for the parameter.
    pub fn may_bind(&self, parameter: usize, class: Option<Symbol>) -> bool {
        let known = class.filter(|&class| class != sym!("java.lang.Object") && self.program.is_known(class));
        self.static_types[parameter]
            .as_ref()
            .zip(known)
            .is_none_or(|(static_types, class)| static_types.contains(&class))
    }

    pub fn is_subtype_of(&self, class: Symbol, name: &Name) -> bool {
        self.program.with_supertypes([class]).any(|class| name.is_class(class.as_str(), self.roles))
    }

    pub fn is_event_member(&self, member: Symbol) -> bool {
        self.event_members.contains(&member)
    }

    pub fn distance(&self, method: Symbol) -> Option<usize> {
        self.distances.get(&method).copied()
    }

    pub fn overriders(&self, callee: Symbol) -> &[Symbol] {
        self.overriders.get(&callee).map_or(&[], Vec::as_slice)
    }

    fn is_participant(&self, method: Symbol) -> bool {
        self.participants.contains(&self.program.declarer(method))
    }

    /// Finds the methods that are up to `horizon` calls from an event. Says whether there are no others.
    pub fn widen(&mut self, horizon: usize) -> bool {
        let program = self.program;
        while self.horizon < horizon && !self.frontier.is_empty() && self.distances.len() < MAX_METHODS {
            self.horizon += 1;
            let mut next = Vec::new();
            for method in std::mem::take(&mut self.frontier) {
                let mut callers = program.users.of(method).to_vec();
                callers.extend(program.enclosing.of(program.declarer(method)));
                for &root in program.overridden.of(method) {
                    // Dispatch is narrowed to the participants wherever one of them can be the target.
                    let mut classes = program.overriders.of(root).iter().map(|&other| program.declarer(other));
                    let is_narrowed = *self
                        .is_narrowed
                        .entry(root)
                        .or_insert_with(|| classes.any(|class| self.participants.contains(&class)));
                    let is_like_root = self.is_event_member(root) && self.distance(method).is_none();
                    if !is_like_root && (self.is_participant(method) || !is_narrowed) {
                        let known = self.overriders.entry(root).or_default();
                        if known.is_empty() {
                            callers.extend(program.users.of(root));
                        }
                        if let Err(at) = known.binary_search_by_key(&method.as_str(), |known| known.as_str()) {
                            known.insert(at, method);
                        }
                    }
                }
                callers.retain(|&caller| !self.distances.contains_key(&caller));
                next.extend(callers);
            }
            next.retain(|&caller| self.distances.insert(caller, self.horizon).is_none());
            self.frontier = next;
        }
        self.frontier.is_empty()
    }

    /// The callees whose calls can come to `method`: itself, and what it overrides.
    fn callees_for(&self, method: Symbol) -> impl Iterator<Item = Symbol> {
        let roots = self.program.overridden.of(method).iter().copied();
        [method].into_iter().chain(roots.filter(|&root| self.program.is_analysed(root) || self.is_event_member(root)))
    }

    /// The clients' methods, and each method of a participant that no client leads to and others may call.
    pub fn entries(&self) -> Vec<Symbol> {
        let program = self.program;
        let mut inner: Vec<Symbol> = self.own_methods().collect();
        let mut seen: FxHashSet<Symbol> = inner.iter().copied().collect();
        // Edges go through the callees, as many callers of one with many overriders would make their product.
        let [mut callees, mut targets]: [FxHashMap<Symbol, Vec<Symbol>>; 2] = Default::default();
        let (mut entries, mut at) = (Vec::new(), 0);
        while let Some(&method) = inner.get(at) {
            at += 1;
            for callee in self.callees_for(method) {
                let known = targets.entry(callee).or_default();
                known.push(method);
                for &caller in if known.len() == 1 { program.users.of(callee) } else { &[] } {
                    callees.entry(caller).or_default().push(callee);
                    if seen.insert(caller) {
                        if self.is_participant(caller) { &mut inner } else { &mut entries }.push(caller);
                    }
                }
            }
        }
        inner.retain(|&method| self.is_open(method));
        entries.extend(inner.iter().filter(|&&method| {
            let is_callback = program.overridden.of(method).iter().any(|&root| !program.is_analysed(root));
            is_callback || self.callees_for(method).all(|callee| program.users.of(callee).is_empty())
        }));
        // What is left unreached then are methods that only call each other.
        let called = |method| {
            let callees = callees.get(&method).into_iter().flatten();
            callees.filter_map(|callee| targets.remove(callee)).concat()
        };
        let reached: FxHashSet<Symbol> = reachable(entries.clone(), called).collect();
        entries.extend(inner.iter().filter(|method| !reached.contains(method)));
        self.nearest_first(entries)
    }

    /// Each method of a participant that others may call, whether or not a client does.
    pub fn own_entries(&self) -> Vec<Symbol> {
        self.nearest_first(self.own_methods().filter(|&method| self.is_open(method)).collect())
    }

    /// The events' methods, and those of participants that lead to them.
    fn own_methods(&self) -> impl Iterator<Item = Symbol> {
        self.distances.keys().filter(|&&method| self.is_participant(method)).chain(&self.event_members).copied()
    }

    fn is_open(&self, method: Symbol) -> bool {
        self.program.is_analysed(method) && !self.program.private.contains(&method)
    }

    fn nearest_first(&self, methods: Vec<Symbol>) -> Vec<Symbol> {
        let keyed = methods.into_iter().map(|method| (self.distance(method), method.as_str(), method.id()));
        keyed.distinct().into_iter().map(|(.., id)| Symbol::from_id(id)).collect()
    }

    /// Why calls that the behaviour asks for may be made where no model can see them.
    pub fn unmodelled_calls(&self) -> Option<Cut> {
        let (program, patterns) = (self.program, || self.property.patterns().map(|(_, pattern)| pattern));
        if patterns().any(|pattern| matches!(pattern.action, Action::Collected(_))) {
            return Some(Cut::Collection);
        }
        let players = |call: &Call| self.players.get(&*call.method.text).filter(|_| call.method.kind == NameKind::Role);
        let around =
            || patterns().flat_map(|pattern| &pattern.context).filter_map(|context| players(context.call()?)).flatten();
        let first = |methods: &mut dyn Iterator<Item = &Symbol>| methods.copied().min_by_key(|method| method.as_str());
        let called = patterns().flat_map(|pattern| pattern.calls()).filter_map(players).flatten();
        let mut of_libraries = called.filter(|&&method| !program.is_analysed(method));
        (first(&mut of_libraries).map(Cut::Library))
            .or_else(|| {
                first(&mut around().filter(|method| program.implemented_by_lambdas.contains(method))).map(Cut::Lambda)
            })
            .or_else(|| first(&mut around().filter(|&&method| self.may_hide_events(method))).map(Cut::Unresolved))
    }

    pub fn may_hide_events(&self, method: Symbol) -> bool {
        self.program.hide_calls.contains(&method)
            || (self.awaits_creation && self.program.hide_creations.contains(&method))
    }
}
