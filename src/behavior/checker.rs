//! The model checker: a search of the product of a model and a formula's automaton.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::interactions::Interactions;
use super::model::{Edge, Events, Model, subsets};
use crate::diagnostic::Result;
use crate::temporal::{Automaton, State, Verdict};

/// A message that can be more events than this at once is not worth taking apart.
const MAX_JOINT_EVENTS: usize = 4;

/// Whether the formula could hold if the messages came in any order and on any objects. If not, no model need be built.
pub fn has_the_events(interactions: &Interactions, automaton: &mut Automaton) -> Result<bool> {
    let mut letters: Vec<Events> = Vec::new();
    for message in &interactions.messages {
        let mut events: Events = message.readings.iter().map(|reading| reading.event).collect();
        events.sort_unstable();
        events.dedup();
        if events.len() > MAX_JOINT_EVENTS {
            return Ok(true);
        }
        for part in subsets(&events).skip(1) {
            if !letters.contains(&part) {
                letters.push(part);
            }
        }
    }
    let edge = |events| Edge { to: 0, events, message: None, cost: 1 };
    let any_order = Model { edges: vec![letters.into_iter().map(edge).collect()], bindings: Vec::new(), cut: None };
    Ok(find_path(&any_order, automaton)?.is_some())
}

/// The cheapest whole path whose events satisfy the formula.
pub fn find_path<'m>(model: &'m Model, automaton: &mut Automaton) -> Result<Option<Vec<&'m Edge>>> {
    let mut came_by = FxHashMap::default();
    let mut open = BinaryHeap::from([Reverse((0, (0, State::START), None))]);
    while let Some(Reverse((cost, here @ (node, state), way))) = open.pop() {
        match came_by.entry(here) {
            Entry::Occupied(_) => continue,
            Entry::Vacant(entry) => entry.insert(way),
        };
        if node == 0 && automaton.verdict(state) == Verdict::Holds {
            let backwards = std::iter::successors(way, |(from, _): &((usize, State), usize)| came_by[from]);
            let mut path: Vec<&Edge> = backwards.map(|((node, _), edge)| &model.edges[node][edge]).collect();
            path.reverse();
            return Ok(Some(path));
        }
        for (at, edge) in model.edges[node].iter().enumerate() {
            let next = if edge.events.is_empty() { state } else { automaton.step(state, &edge.events)? };
            if automaton.verdict(next) != Verdict::Violated && !came_by.contains_key(&(edge.to, next)) {
                open.push(Reverse((cost + edge.cost, (edge.to, next), Some((here, at)))));
            }
        }
    }
    Ok(None)
}
