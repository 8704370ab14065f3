//! A property as a whole, minimal automaton of its valid uses, for those who need its states by name.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Verdict;
use super::ast::{Body, Property};
use super::automaton::{Automaton, State};
use crate::diagnostic::Result;

/// It reads one event at a time. State 0 is the start, and a violated state is never left.
pub struct Dfa {
    pub states: Vec<DfaState>,
}

pub struct DfaState {
    /// The names that a written machine gives it, or else `start`, `violated`, or `after` and the event that
    /// first leads to it. No two are the same.
    pub name: String,
    pub verdict: Verdict,
    /// For each of the property's events.
    pub next: Vec<usize>,
}

impl Dfa {
    pub fn of(property: &Property) -> Result<Self> {
        let mut automaton = Automaton::new(property);
        // States are numbered as they are found, so this is a breadth-first search.
        let mut steps: Vec<Vec<usize>> = Vec::new();
        let mut entered_by = vec![None];
        while steps.len() < entered_by.len() {
            let mut row = Vec::new();
            for event in 0..property.events.len() {
                row.push(automaton.step(State(steps.len() as u32), &[event])?.0 as usize);
                if row[event] == entered_by.len() {
                    entered_by.push(Some(event));
                }
            }
            steps.push(row);
        }
        let verdict = |state: usize| automaton.verdict(State(state as u32));
        let successors = |state: usize, class_of: &[usize]| Vec::from_iter(steps[state].iter().map(|&to| class_of[to]));
        let class_of = refined((0..steps.len()).map(|state| verdict(state) as usize).collect(), successors);
        let (mut states, mut names) = (Vec::new(), FxHashSet::default());
        for (state, row) in steps.iter().enumerate() {
            if class_of[state] < states.len() {
                continue;
            }
            let mut name = match (&property.body, entered_by[state]) {
                _ if verdict(state) == Verdict::Violated => "violated".to_owned(),
                (Body::Machine(machine), _) => {
                    let written = automaton.machine_states(State(state as u32)).iter();
                    written.map(|&at| machine.states[at].as_str()).join(" or ")
                }
                (_, Some(event)) => format!("after {}", property.events[event].name),
                (_, None) => "start".to_owned(),
            };
            if !names.insert(name.clone()) {
                name = format!("{name} ({})", states.len());
            }
            states.push(DfaState { name, verdict: verdict(state), next: row.iter().map(|&to| class_of[to]).collect() });
        }
        Ok(Self { states })
    }
}

/// Moore's refinement: splits the classes until the states of each have the same `future`, which is given a state and
/// the present classes. Classes are numbered in the order of their first states.
pub fn refined<F: Hash + Eq>(mut class_of: Vec<usize>, future: impl Fn(usize, &[usize]) -> F) -> Vec<usize> {
    loop {
        let mut classes = FxHashMap::default();
        let refine = |(state, &class): (usize, &usize)| {
            let count = classes.len();
            *classes.entry((class, future(state, &class_of))).or_insert(count)
        };
        let finer: Vec<usize> = class_of.iter().enumerate().map(refine).collect();
        if finer == class_of {
            return class_of;
        }
        class_of = finer;
    }
}
