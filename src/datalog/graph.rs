//! Cycles among relations.

use std::collections::VecDeque;

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rule::Id;

pub type Graph = FxHashMap<Id, Vec<Id>>;

/// The strongly connected components, each after those that it has edges to. Edges out of the graph are ignored.
pub fn components(graph: &Graph) -> Vec<Vec<Id>> {
    // Kosaraju's algorithm needs no recursion, which long chains of rules would overflow. It starts at the last node.
    let mut indexed = DiGraph::<Id, ()>::new();
    let nodes: FxHashMap<Id, _> = graph.keys().sorted().rev().map(|&id| (id, indexed.add_node(id))).collect();
    for (from, successors) in graph {
        successors.iter().filter_map(|to| nodes.get(to)).for_each(|&to| _ = indexed.add_edge(nodes[from], to, ()));
    }
    let members = |component: Vec<_>| component.into_iter().map(|node| indexed[node]).sorted().collect();
    kosaraju_scc(&indexed).into_iter().map(members).collect()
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
