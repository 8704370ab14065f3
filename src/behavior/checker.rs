//! The model checker: a search of the product of a model and a formula's automaton.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::model::{Edge, Model};
use crate::diagnostic::Result;
use crate::temporal::{Automaton, State, Verdict};

/// A whole path whose events satisfy the formula, with as few of them as any has.
pub fn find_path<'m>(model: &'m Model, automaton: &mut Automaton) -> Result<Option<Vec<&'m Edge>>> {
    let start = (0, State::START);
    let mut came_by = FxHashMap::default();
    let mut open = VecDeque::from([(start, None)]);
    while let Some((here @ (node, state), way)) = open.pop_front() {
        match came_by.entry(here) {
            Entry::Occupied(_) => continue,
            Entry::Vacant(entry) => entry.insert(way),
        };
        if node == 0 && automaton.verdict(state) == Verdict::Holds {
            let backwards = std::iter::successors(way, |(from, _)| came_by[from]);
            let mut path: Vec<&Edge> = backwards.map(|(_, edge)| edge).collect();
            path.reverse();
            return Ok(Some(path));
        }
        for edge in model.edges[node].iter().rev().filter(|edge| edge.events.is_empty()) {
            open.push_front(((edge.to, state), Some((here, edge))));
        }
        for edge in model.edges[node].iter().filter(|edge| !edge.events.is_empty()) {
            let next = automaton.step(state, &edge.events)?;
            if automaton.verdict(next) != Verdict::Violated {
                open.push_back(((edge.to, next), Some((here, edge))));
            }
        }
    }
    Ok(None)
}
