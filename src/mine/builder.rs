//! The union of the models of all objects of one class, while it grows. It spans traces, so it uses names and not ids.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{self, Code, Codes};
use super::model::{Abstract, Letter, Model, State, Transition};
use super::specs::Specs;
use crate::diagnostic::Diagnostic;
use crate::facts::hierarchy::reachable;
use crate::facts::names::{member_name, short_name};
use crate::order::{Order, Ordered};
use crate::symbol::Symbol;

/// The state before the constructor.
pub const INITIAL: u32 = 0;

/// A [`Letter`], in symbols.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Call {
    /// The class itself, or a related type.
    pub receiver: Symbol,
    pub signature: Symbol,
}

pub struct ModelBuilder {
    pub class: Symbol,
    /// The name and the type of each field that counts.
    pub fields: Vec<(Symbol, Symbol)>,
    /// Numbered from 1.
    states: FxHashMap<Codes, u32>,
    endings: Vec<u64>,
    transitions: FxHashMap<(u32, u32, Call), u64>,
    pub related_results: FxHashSet<(Symbol, Symbol)>,
    pub subclasses: BTreeSet<&'static str>,
    state_limit: usize,
}

impl ModelBuilder {
    pub fn new(class: Symbol, state_limit: usize) -> Self {
        let (fields, states, transitions, related_results, subclasses) = Default::default();
        Self { class, fields, states, endings: vec![0], transitions, related_results, subclasses, state_limit }
    }

    pub fn is_too_large(&self) -> bool {
        self.endings.len() > self.state_limit
    }

    pub fn is_empty(&self) -> bool {
        self.transitions.is_empty()
    }

    /// A model that is too large stops growing, and is thrown away at the end.
    pub fn state(&mut self, codes: &Codes) -> u32 {
        match self.states.get(codes) {
            Some(&state) => state,
            None if self.is_too_large() => INITIAL,
            None => {
                self.endings.push(0);
                self.states.insert(codes.clone(), self.endings.len() as u32 - 1);
                self.endings.len() as u32 - 1
            }
        }
    }

    #[inline]
    pub fn count(&mut self, from: u32, call: Call, to: u32) {
        *self.transitions.entry((from, to, call)).or_insert(0) += 1;
    }

    pub fn end(&mut self, state: u32) {
        self.endings[state as usize] += 1;
    }

    fn field_names(&self) -> Vec<String> {
        let simple = |field: &(Symbol, Symbol)| member_name(field.0.as_str());
        let is_unique = |field| self.fields.iter().filter(|other| simple(other) == simple(field)).count() == 1;
        self.fields
            .iter()
            .map(|field| if is_unique(field) { simple(field).to_owned() } else { short_name(field.0.as_str()) })
            .collect()
    }

    /// Names the fields whose leaving out merges the most states, one after the other.
    pub fn too_many_states(&self, diagnostic: fn(&'static str, String) -> Diagnostic) -> Diagnostic {
        let (names, mut dropped, mut causes) = (self.field_names(), Vec::new(), Vec::new());
        let left_without = |dropped: &[usize]| {
            let without = |codes: &Codes| {
                let mut codes = codes.clone();
                for &field in dropped {
                    code::set(&mut codes, field, 0);
                }
                codes
            };
            1 + self.states.keys().map(without).collect::<FxHashSet<_>>().len()
        };
        let mut varying: Vec<usize> = (0..names.len()).filter(|&field| !self.column(field).all_equal()).collect();
        while causes.len() < 8 && left_without(&dropped) > self.state_limit.div_ceil(4).max(2) {
            let with = |field: usize| left_without(&[&dropped[..], &[field]].concat());
            let Some(best) = (0..varying.len()).min_by_key(|&at| with(varying[at])) else { break };
            let field = varying.remove(best);
            let joint = if causes.is_empty() { "without" } else { "then" };
            causes.push(format!("{joint} `{}` ({})", names[field], with(field)));
            dropped.push(field);
        }
        let flags: Vec<String> = dropped.iter().map(|&field| format!("--ignore-field {}", names[field])).collect();
        let error = diagnostic(
            "too-many-states",
            format!("the model of {} outgrows the limit of {} states", self.class, self.state_limit),
        );
        if causes.is_empty() {
            return error.help("raise --max-states");
        }
        error
            .help(format!("these fields cause it; so many states are left {}", causes.join(", ")))
            .help(format!("try {}, or raise --max-states", flags.join(" ")))
    }

    fn column(&self, field: usize) -> impl Iterator<Item = Code> {
        self.states.keys().map(move |codes| codes.get(field).copied().unwrap_or(0))
    }

    fn values(&self, specs: &Specs) -> Vec<Vec<Abstract>> {
        let mut values = vec![Vec::new(); self.endings.len()];
        for (field, (_, type_name)) in self.fields.iter().enumerate() {
            let codes = self.column(field).distinct();
            let of_monitors = codes.iter().filter(|&&code| code >= code::FIRST_MONITORED);
            let specs_here = of_monitors.map(|&code| specs.state(code).spec).distinct();
            let monitored = |code| match specs.state(code) {
                state if specs_here.len() > 1 => format!("{} of {}", state.name, specs.all[state.spec].property.name),
                state => state.name.clone(),
            };
            for (&state, code) in self.states.values().zip(self.column(field)) {
                values[state as usize].push(code::meaning(code, type_name.as_str(), codes.iter().copied(), monitored));
            }
        }
        values
    }

    /// States are numbered by a breadth-first search in the order of names, so the order of events does not show.
    pub fn finish(&self, specs: &Specs) -> Model {
        let (fields, values) = (self.field_names(), self.values(specs));
        let letter = |call: Call| Letter {
            related: (call.receiver != self.class).then(|| call.receiver.as_str()),
            signature: call.signature.as_str(),
        };
        let transition = |(&(from, to, call), &count): (&(u32, u32, Call), &u64)| Transition {
            from: from as usize,
            letter: letter(call),
            to: to as usize,
            count,
        };
        let mut transitions: Vec<Transition> = self.transitions.iter().map(transition).collect();
        transitions.order_by_key(|transition| (transition.from, transition.letter, &values[transition.to]));

        let successors = |state| {
            let leaving = &transitions[transitions.partition_point(|transition| transition.from < state)..];
            leaving.iter().take_while(move |transition| transition.from == state).map(|transition| transition.to)
        };
        let order: Vec<usize> = reachable([0], successors).collect();
        let numbers: FxHashMap<usize, usize> = order.iter().copied().zip(0..).collect();
        for transition in &mut transitions {
            (transition.from, transition.to) = (numbers[&transition.from], numbers[&transition.to]);
        }
        transitions.order_by(Ord::cmp);

        let varies = |&field: &usize| order[1..].iter().any(|&state| values[state][field] != values[order[1]][field]);
        let varying: Vec<usize> = (0..fields.len()).filter(varies).collect();
        let state = |&state: &usize| {
            let label = match state {
                0 => "initial".to_owned(),
                _ if varying.is_empty() => "alive".to_owned(),
                _ => varying.iter().map(|&field| phrase(&fields[field], &values[state][field])).join(", "),
            };
            State { label, values: values[state].clone(), endings: self.endings[state] }
        };
        let related_results =
            self.related_results.iter().map(|(method, related)| (method.as_str(), related.as_str())).distinct();
        let (states, subclasses) = (order.iter().map(state).collect(), self.subclasses.iter().copied().collect());
        Model { class: self.class.as_str(), fields, states, transitions, related_results, subclasses }
    }
}

fn phrase(field: &str, value: &Abstract) -> String {
    match value {
        Abstract::True => field.to_owned(),
        Abstract::False => format!("not {field}"),
        Abstract::Monitored(state) => format!("{field} [{state}]"),
        other => format!("{field} {}", other.name()),
    }
}
