//! Cycles among relations.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rule::Id;

pub type Graph = FxHashMap<Id, Vec<Id>>;

/// The strongly connected components, each after those that it has edges to. Edges out of the graph are ignored.
pub fn components(graph: &Graph) -> Vec<Vec<Id>> {
    const FINISHED: usize = usize::MAX;
    let mut roots: Vec<Id> = graph.keys().copied().collect();
    roots.sort_unstable();
    // Gabow's path-based algorithm, without recursion, as chains of rules can be long.
    let mut places: FxHashMap<Id, usize> = FxHashMap::default();
    let (mut open, mut boundaries, mut found) = (Vec::new(), Vec::new(), Vec::new());
    let mut path = vec![(None, roots.iter())];
    while let Some((node, edges)) = path.last_mut() {
        if let Some(&next) = edges.next() {
            match (places.get(&next), graph.get(&next)) {
                (Some(&place), _) => while boundaries.pop_if(|boundary| *boundary > place).is_some() {},
                (None, Some(edges)) => {
                    places.insert(next, open.len());
                    boundaries.push(open.len());
                    open.push(next);
                    path.push((Some(next), edges.iter()));
                }
                (None, None) => {}
            }
        } else {
            if let Some(start) = node.and_then(|node| boundaries.pop_if(|boundary| *boundary == places[&node])) {
                let component = open.split_off(start);
                places.extend(component.iter().map(|&member| (member, FINISHED)));
                found.push(component);
            }
            path.pop();
        }
    }
    found
}

/// A shortest path of at least one edge, with both its ends.
pub fn shortest_path<N: Copy + Eq + std::hash::Hash>(
    from: N,
    to: N,
    mut successors: impl FnMut(N) -> Vec<N>,
) -> Option<Vec<N>> {
    let (mut parents, mut queue) = (FxHashMap::default(), VecDeque::from([from]));
    while let Some(node) = queue.pop_front() {
        for next in successors(node) {
            if next == to {
                let mut path: Vec<N> = std::iter::successors(Some(node), |node| parents.get(node).copied()).collect();
                path.reverse();
                path.push(to);
                return Some(path);
            }
            if next != from && !parents.contains_key(&next) {
                parents.insert(next, node);
                queue.push_back(next);
            }
        }
    }
    None
}

/// `start`, and every node that a path leads to from there.
pub fn reach(start: impl IntoIterator<Item = Id>, mut successors: impl FnMut(Id) -> Vec<Id>) -> FxHashSet<Id> {
    let (mut waiting, mut reached) = (Vec::from_iter(start), FxHashSet::default());
    while let Some(node) = waiting.pop() {
        if reached.insert(node) {
            waiting.extend(successors(node));
        }
    }
    reached
}
