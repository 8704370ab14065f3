//! Tangles, the sets of packages that all reach each other, and a small set of edges whose removal undoes each.
//!
//! The smallest such set is NP-hard to find. This orders the packages so that little weight points backwards,
//! and then cuts only those edges that must go.

use std::cmp::Reverse;
use std::collections::VecDeque;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::order::{Order, Ordered};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub from: &'static str,
    pub to: &'static str,
    /// How many uses stand behind it.
    pub weight: usize,
    /// It is in the baseline, and is never cut.
    pub is_frozen: bool,
}

#[derive(Debug)]
pub struct Tangle {
    pub packages: Vec<&'static str>,
    pub edges: Vec<Edge>,
    /// Each with a shortest cycle that it would close if it were put back. No cycle is left but of frozen edges.
    pub cut: Vec<(Edge, Vec<&'static str>)>,
}

impl Tangle {
    /// Whether the baseline has any of its edges.
    pub fn is_frozen(&self) -> bool {
        self.edges.iter().any(|edge| edge.is_frozen)
    }
}

/// Up to this many packages, every order is tried.
const EXACT_LIMIT: usize = 12;

fn packages_of(edges: &[Edge]) -> (Vec<&'static str>, Vec<(usize, usize)>) {
    let packages = edges.iter().flat_map(|edge| [edge.from, edge.to]).distinct();
    let number = |package| packages.partition_point(|known| *known < package);
    let ends = edges.iter().map(|edge| (number(edge.from), number(edge.to))).collect();
    (packages, ends)
}

/// For each node that `start` reaches, the one before it on a shortest path.
fn search(successors: &[Vec<usize>], start: usize) -> Vec<Option<usize>> {
    let (mut before, mut pending) = (vec![None; successors.len()], VecDeque::from([start]));
    while let Some(node) = pending.pop_front() {
        for &next in &successors[node] {
            if before[next].is_none() {
                before[next] = Some(node);
                pending.push_back(next);
            }
        }
    }
    before
}

pub fn find(edges: &[Edge]) -> Vec<Tangle> {
    components(edges).into_iter().map(tangle).collect()
}

/// The edges within each set of packages that all reach each other.
pub fn components(edges: &[Edge]) -> Vec<Vec<Edge>> {
    let (packages, ends) = packages_of(edges);
    let graph = DiGraph::<(), ()>::from_edges(ends.iter().map(|&(from, to)| (from as u32, to as u32)));
    // Each component goes by its first package, so that they come in the order of names.
    let mut first_of = vec![0; packages.len()];
    for component in kosaraju_scc(&graph) {
        let first = component.iter().min().map_or(0, |node| node.index());
        component.iter().for_each(|node| first_of[node.index()] = first);
    }
    let mut inner = vec![Vec::new(); packages.len()];
    for (edge, (from, to)) in edges.iter().zip(ends) {
        inner[first_of[from]].extend((first_of[from] == first_of[to]).then_some(*edge));
    }
    inner.into_iter().filter(|edges| !edges.is_empty()).collect()
}

fn tangle(edges: Vec<Edge>) -> Tangle {
    let (packages, ends) = packages_of(&edges);
    let total: usize = edges.iter().map(|edge| edge.weight).sum();
    let mut weights = vec![vec![0; packages.len()]; packages.len()];
    let mut kept = vec![Vec::new(); packages.len()];
    for (edge, &(from, to)) in edges.iter().zip(&ends) {
        weights[from][to] = if edge.is_frozen { total } else { edge.weight } as i64;
        kept[from].extend(edge.is_frozen.then_some(to));
    }
    let order = if packages.len() <= EXACT_LIMIT { best_order(&weights) } else { sifted_order(&weights) };
    let mut rank = vec![0; packages.len()];
    order.iter().enumerate().for_each(|(place, &node)| rank[node] = place);

    let mut loose: Vec<usize> = (0..edges.len()).filter(|&index| !edges[index].is_frozen).collect();
    loose.order_by_key(|&index| (rank[ends[index].0] > rank[ends[index].1], Reverse(edges[index].weight)));
    loose.retain(|&index| {
        let (from, to) = ends[index];
        let closes_cycle = search(&kept, to)[from].is_some();
        kept[from].extend((!closes_cycle).then_some(to));
        closes_cycle
    });
    loose.sort_unstable();
    let cycle = |(from, to): (usize, usize)| {
        let before = search(&kept, to);
        let back = std::iter::successors(Some(from), |&node| before[node].filter(|_| node != to));
        let mut cycle: Vec<_> = back.chain([from]).map(|node| packages[node]).collect();
        cycle.reverse();
        cycle
    };
    let cut = loose.into_iter().map(|index| (edges[index], cycle(ends[index]))).collect();
    Tangle { packages, edges, cut }
}

/// The order with the least weight backwards, built up from the best order of each subset.
fn best_order(weights: &[Vec<i64>]) -> Vec<usize> {
    let members = |set: usize| (0..weights.len()).filter(move |node| set >> node & 1 == 1);
    let mut best = vec![(0, 0)];
    for set in 1..1usize << weights.len() {
        let ending_in =
            |last: usize| (best[set ^ 1 << last].0 + members(set).map(|node| weights[last][node]).sum::<i64>(), last);
        best.push(members(set).map(ending_in).min().unwrap_or_default());
    }
    let sets =
        std::iter::successors(Some(best.len() - 1), |&set| Some(set ^ 1 << best[set].1).filter(|&rest| rest != 0));
    let mut order: Vec<usize> = sets.map(|set| best[set].1).collect();
    order.reverse();
    order
}

/// Starts with those that use most for how much they are used, and moves each to its best place while that helps.
fn sifted_order(weights: &[Vec<i64>]) -> Vec<usize> {
    let surplus = |one: usize, other: usize| weights[one][other] - weights[other][one];
    let totals =
        Vec::from_iter((0..weights.len()).map(|node| (0..weights.len()).map(|to| surplus(node, to)).sum::<i64>()));
    let mut order = (0..weights.len()).ordered_by_key(|&node| Reverse(totals[node]));
    let mut has_moved = true;
    while std::mem::take(&mut has_moved) {
        for node in 0..weights.len() {
            let old = order.iter().position(|&known| known == node).unwrap_or_default();
            order.remove(old);
            let mut costs = vec![0];
            order.iter().for_each(|&passed| costs.push(costs[costs.len() - 1] + surplus(node, passed)));
            let new = (0..costs.len()).min_by_key(|&place| (costs[place], place != old)).unwrap_or(old);
            order.insert(new, node);
            has_moved |= new != old;
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::symbol::Symbol;

    fn random_edges(random: &mut fastrand::Rng, packages: usize, edges: usize) -> Vec<Edge> {
        let name = |number: usize| Symbol::intern(&format!("p{number}")).as_str();
        let ends: std::collections::BTreeSet<_> =
            (0..edges).map(|_| (random.usize(..packages), random.usize(..packages))).collect();
        let edge = |(from, to)| Edge { from: name(from), to: name(to), weight: random.usize(1..20), is_frozen: false };
        ends.into_iter().filter(|(from, to)| from != to).map(edge).collect()
    }

    fn cut_of(edges: &[Edge]) -> Vec<Edge> {
        find(edges).into_iter().flat_map(|tangle| tangle.cut).map(|(edge, _)| edge).collect()
    }

    fn without(edges: &[Edge], cut: &[Edge]) -> Vec<Edge> {
        edges.iter().copied().filter(|edge| !cut.contains(edge)).collect()
    }

    #[test]
    fn a_cut_leaves_no_cycle_and_has_no_needless_edge() {
        let mut random = fastrand::Rng::with_seed(1);
        for packages in [3, 8, 15, 30].repeat(5) {
            let edges = random_edges(&mut random, packages, packages * 3);
            let cut = cut_of(&edges);
            assert!(find(&without(&edges, &cut)).is_empty());
            for (edge, cycle) in find(&edges).into_iter().flat_map(|tangle| tangle.cut) {
                assert_eq!([cycle[0], cycle[1], cycle[cycle.len() - 1]], [edge.from, edge.to, edge.from]);
                let rest = without(&edges, &cut);
                assert!(cycle[1..].windows(2).all(|step| rest.iter().any(|kept| [kept.from, kept.to] == step)));
            }
        }
    }

    #[test]
    fn the_cut_of_a_small_tangle_is_the_lightest() {
        let mut random = fastrand::Rng::with_seed(2);
        let weight = |cut: &[Edge]| cut.iter().map(|edge| edge.weight).sum::<usize>();
        for _ in 0..15 {
            let edges = random_edges(&mut random, 5, 11);
            let subset = |set: usize| {
                Vec::from_iter((0..edges.len()).filter(|index| set >> index & 1 == 1).map(|index| edges[index]))
            };
            let sufficient = (0..1 << edges.len()).map(subset).filter(|cut| find(&without(&edges, cut)).is_empty());
            assert_eq!(Some(weight(&cut_of(&edges))), sufficient.map(|cut| weight(&cut)).min());
        }
    }

    #[test]
    fn only_new_edges_are_cut_from_a_frozen_tangle() {
        let edge = |from, to, weight, is_frozen| Edge { from, to, weight, is_frozen };
        let frozen = [edge("a", "b", 1, true), edge("b", "a", 1, true)];
        assert_eq!(cut_of(&frozen), []);
        let grown = [frozen[0], frozen[1], edge("b", "c", 9, false), edge("c", "a", 5, false)];
        assert_eq!(cut_of(&grown), [grown[3]]);
    }
}
