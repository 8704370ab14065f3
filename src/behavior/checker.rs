//! The model checker: a search of the product of a model and a formula's automaton.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::model::{Edge, Model};
use crate::diagnostic::Result;
use crate::temporal::{Automaton, State, Verdict};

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
