//! Any body as a deterministic automaton, built as far as it is walked.

use rustc_hash::FxHashMap;

use super::Verdict;
use super::ast::{Body, Machine, Property, Transition};
use super::progression::{Progression, Residual, TooLarge};
use super::regular::{machine_of, searcher_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Order;

const MAX_STATES: usize = 100_000;
/// States times events.
const MAX_STEPS: usize = 16_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State(pub u32);

impl State {
    /// Before the first event.
    pub const START: Self = Self(0);
    const UNKNOWN: Self = Self(u32::MAX);
}

enum Engine {
    Formula(Progression),
    /// Its transitions are sorted by their source. If `finals_violate`, it searches for a match.
    Machine {
        machine: Machine,
        finals_violate: bool,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Content {
    Residual(Residual),
    /// Sorted, and empty for a violation.
    States(Vec<usize>),
}

pub struct Automaton {
    name: String,
    engine: Engine,
    event_count: usize,
    contents: Vec<Content>,
    /// Each state's verdict, and whether no event can change it.
    verdicts: Vec<(Verdict, bool)>,
    ids: FxHashMap<Content, State>,
    /// By state, then by event.
    single_steps: Vec<State>,
    joint_steps: FxHashMap<(State, Vec<usize>), State>,
}

impl Automaton {
    pub fn new(property: &Property) -> Self {
        let regular = |mut machine: Machine, finals_violate| {
            machine.transitions.order_by_key(|transition| transition.from);
            Engine::Machine { machine, finals_violate }
        };
        let engine = match &property.body {
            Body::Formula(formula) => Engine::Formula(Progression::new(formula)),
            Body::Never(regex) => regular(searcher_of(regex), true),
            Body::Matches(regex) => regular(machine_of(regex), false),
            Body::Machine(machine) => regular(machine.clone(), false),
        };
        let start = match &engine {
            Engine::Formula(progression) => Content::Residual(progression.start()),
            Engine::Machine { machine, .. } => set_of(machine.initial.clone()),
        };
        let mut automaton = Self {
            name: property.name.clone(),
            engine,
            event_count: property.events.len(),
            contents: Vec::new(),
            verdicts: Vec::new(),
            ids: FxHashMap::default(),
            single_steps: Vec::new(),
            joint_steps: FxHashMap::default(),
        };
        automaton.intern(start);
        automaton
    }

    /// The verdict if the slice ended here.
    pub fn verdict(&self, state: State) -> Verdict {
        self.verdicts[state.0 as usize].0
    }

    pub fn is_settled(&self, state: State) -> bool {
        self.verdicts[state.0 as usize].1
    }

    /// The states of the written machine that `state` stands for.
    pub fn machine_states(&self, state: State) -> &[usize] {
        match &self.contents[state.0 as usize] {
            Content::States(states) => states,
            Content::Residual(_) => &[],
        }
    }

    /// Reads a position at which `events` matched: sorted indices, at least one.
    #[inline]
    pub fn step(&mut self, state: State, events: &[usize]) -> Result<State> {
        match *events {
            [event] => {
                let slot = state.0 as usize * self.event_count + event;
                if self.single_steps[slot] == State::UNKNOWN {
                    self.single_steps[slot] = self.explore(state, events)?;
                }
                Ok(self.single_steps[slot])
            }
            _ => {
                let key = (state, events.to_vec());
                if let Some(&next) = self.joint_steps.get(&key) {
                    return Ok(next);
                }
                let next = self.explore(state, events)?;
                self.joint_steps.insert(key, next);
                Ok(next)
            }
        }
    }

    #[cold]
    fn explore(&mut self, state: State, events: &[usize]) -> Result<State> {
        if self.is_settled(state) {
            return Ok(state);
        }
        let next = match (&self.engine, &self.contents[state.0 as usize]) {
            _ if self.contents.len() >= MAX_STATES || self.single_steps.len() >= MAX_STEPS => Err(TooLarge),
            (Engine::Formula(progression), Content::Residual(before)) => {
                progression.step(before, events).map(Content::Residual)
            }
            (Engine::Machine { machine, finals_violate }, _) => {
                let leaving = self.machine_states(state).iter().flat_map(|&from| leaving(&machine.transitions, from));
                let reached: Vec<usize> =
                    leaving.filter(|step| step.guard.admits(events)).map(|step| step.to).collect();
                let is_found = *finals_violate && reached.iter().any(|state| machine.finals.contains(state));
                Ok(set_of(if is_found { Vec::new() } else { reached }))
            }
            (Engine::Formula(_), Content::States(_)) => unreachable!("a formula's states are residuals"),
        };
        next.map(|content| self.intern(content)).map_err(|TooLarge| self.too_large())
    }

    fn too_large(&self) -> Diagnostic {
        Diagnostic::error("limit", format!("the automaton of `{}` outgrows the limit on its size", self.name))
            .help(format!("it may have {MAX_STATES} states, and {MAX_STEPS} pairs of a state and an event"))
            .help("state it as several smaller properties")
    }

    fn intern(&mut self, content: Content) -> State {
        if let Some(&known) = self.ids.get(&content) {
            return known;
        }
        self.verdicts.push(match (&content, &self.engine) {
            (Content::Residual(residual), _) => (residual.verdict(), residual.is_settled()),
            (Content::States(states), _) if states.is_empty() => (Verdict::Violated, true),
            (Content::States(states), Engine::Machine { machine, finals_violate: false })
                if !states.iter().any(|state| machine.finals.contains(state)) =>
            {
                (Verdict::Pending, false)
            }
            (Content::States(_), _) => (Verdict::Holds, false),
        });
        let state = State(self.contents.len() as u32);
        self.contents.push(content.clone());
        self.ids.insert(content, state);
        self.single_steps.resize(self.contents.len() * self.event_count, State::UNKNOWN);
        state
    }
}

fn set_of(mut states: Vec<usize>) -> Content {
    states.sort_unstable();
    states.dedup();
    Content::States(states)
}

fn leaving(transitions: &[Transition], from: usize) -> impl Iterator<Item = &Transition> {
    let first = transitions.partition_point(|transition| transition.from < from);
    transitions[first..].iter().take_while(move |transition| transition.from == from)
}
