//! The model checker: a search of the product of a model and a formula's automaton.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::interactions::Interactions;
use super::model::{Edge, Events, Model, subsets};
use crate::diagnostic::Result;
use crate::order::Ordered;
use crate::temporal::{Automaton, State, Verdict};

/// With more events than this in one message, trying each subset costs more than building the model.
const MAX_JOINT_EVENTS: usize = 4;

/// Whether the formula could hold if the messages came in any order and on any objects. If not, no model need be built.
pub fn may_satisfy(interactions: &Interactions, automaton: &mut Automaton) -> Result<bool> {
    let mut letters: Vec<Events> = Vec::new();
    for message in &interactions.messages {
        let events: Events =
            message.event_matches.iter().map(|matched| matched.event).sorted_unstable().dedup().collect();
        if events.len() > MAX_JOINT_EVENTS {
            return Ok(true);
        }
        letters.extend(subsets(&events).skip(1));
    }
    let letters = letters.distinct();
    let (mut open, mut seen) = (vec![State::START], FxHashSet::from_iter([State::START]));
    while let Some(state) = open.pop() {
        match automaton.verdict(state) {
            Verdict::Holds => return Ok(true),
            Verdict::Violated => {}
            Verdict::Pending => {
                for events in &letters {
                    open.extend(Some(automaton.step(state, events)?).filter(|&next| seen.insert(next)));
                }
            }
        }
    }
    Ok(false)
}

/// A node of the model, and a state of the automaton.
type Place = (usize, State);
/// The place before, and the number of the edge from it.
type Way = Option<(Place, usize)>;

/// The cheapest whole path whose events satisfy the formula.
pub fn find_path(model: &mut Model<'_>, automaton: &mut Automaton) -> Result<Option<Vec<Edge>>> {
    // For each place, its least cost so far.
    let mut best: FxHashMap<Place, (usize, Way)> = FxHashMap::default();
    best.insert((0, State::START), (0, None));
    let mut open = BinaryHeap::from([Reverse((0, (0, State::START)))]);
    while let Some(Reverse((cost, here @ (node, state)))) = open.pop() {
        crate::limits::check()?;
        let (least, way) = best[&here];
        if cost > least {
            continue;
        }
        if node == 0 && automaton.verdict(state) == Verdict::Holds {
            let backwards = std::iter::successors(way, |(from, _)| best[from].1);
            let mut path: Vec<Edge> = backwards.map(|((node, _), edge)| model.edges(node)[edge].clone()).collect();
            path.reverse();
            return Ok(Some(path));
        }
        for (at, edge) in model.edges(node).iter().enumerate() {
            let next = if edge.events.is_empty() { state } else { automaton.step(state, &edge.events)? };
            if automaton.verdict(next) == Verdict::Violated {
                continue;
            }
            let (known, cost) = (best.entry((edge.to, next)).or_insert((usize::MAX, None)), cost + edge.cost);
            if cost < known.0 {
                *known = (cost, Some((here, at)));
                open.push(Reverse((cost, (edge.to, next))));
            }
        }
    }
    Ok(None)
}
