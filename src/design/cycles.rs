//! Tangles of packages that formed, dissolved, grew or shrank.

use std::collections::{BTreeMap, BTreeSet};

use super::change::listed;
use super::packages::{Edge, Package, PackageGraph, Speller, witness};
use super::{Change, Direction, Note, Subject};
use crate::facts::hierarchy::reachable;

/// Of the new edges in one tangle, so many are shown with their cycle.
const EDGES_SHOWN: usize = 5;

pub(super) struct Cycles<'a> {
    pub after: &'a PackageGraph,
    /// The earlier version's edges, by their later names.
    pub known: BTreeSet<Edge>,
    pub speller: Speller,
    /// The known edges on the cycles that were shown.
    pub context: BTreeSet<Edge>,
}

fn members(tangle: &[Edge]) -> BTreeSet<Package> {
    tangle.iter().map(|edge| edge.0).collect()
}

/// A shortest cycle that starts with `edge`, which is in the tangle.
fn cycle_through((from, to): Edge, tangle: &[Edge]) -> Vec<Package> {
    let mut onward = BTreeMap::new();
    let users = |used| {
        let users: Vec<_> = tangle.iter().filter(|edge| edge.1 == used).map(|edge| edge.0).collect();
        users.iter().for_each(|&user| _ = onward.entry(user).or_insert(used));
        users
    };
    _ = reachable([from], users).find(|&package| package == to);
    let back = std::iter::successors(Some(to), |&package| (package != from).then(|| onward[package]));
    [from].into_iter().chain(back).collect()
}

impl Cycles<'_> {
    /// Two tangles are one if they have two packages in common.
    pub fn compare(&mut self, before: &[Vec<Edge>]) -> Vec<Change> {
        let old: Vec<_> = before.iter().map(|tangle| members(tangle)).collect();
        let (mut changes, mut is_kept) = (Vec::new(), vec![false; old.len()]);
        let all_tangled = members(&self.after.tangles.concat());
        for tangle in &self.after.tangles {
            let (packages, mut earlier) = (members(tangle), BTreeSet::new());
            for (at, other) in old.iter().enumerate().filter(|(_, other)| other.intersection(&packages).count() > 1) {
                is_kept[at] = true;
                earlier.extend(other);
            }
            let joined = Vec::from_iter(packages.difference(&earlier).copied());
            let left = Vec::from_iter(earlier.difference(&packages).copied());
            let mut notes = self.closings(tangle);
            let (direction, heading) = match earlier.is_empty() {
                true => (Direction::Added, format!("{} now depend on each other", self.list(&joined))),
                false => {
                    (Direction::Changed, format!("the tangle of {}", self.list(&Vec::from_iter(packages.clone()))))
                }
            };
            let (split, freed): (Vec<_>, Vec<_>) = left.iter().partition(|package| all_tangled.contains(*package));
            for (lead, packages) in [("drawn in", &joined), ("freed", &freed), ("split off", &split)] {
                let is_news = direction == Direction::Changed && !packages.is_empty();
                notes.extend(is_news.then(|| format!("{lead}: {}", self.list(packages)).into()));
            }
            if direction == Direction::Added || !notes.is_empty() {
                let subject = Subject::Cycle { packages: Vec::from_iter(packages), joined, left };
                changes.push(Change { notes, ..Change::new(direction, subject, heading) });
            }
        }
        for (packages, _) in old.into_iter().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
            let packages = Vec::from_iter(packages);
            let heading = format!("{} no longer depend on each other", self.list(&packages));
            let subject = Subject::Cycle { left: packages.clone(), packages, joined: Vec::new() };
            changes.push(Change::new(Direction::Removed, subject, heading));
        }
        changes
    }

    fn list(&self, packages: &[Package]) -> String {
        listed(packages.iter().map(|package| self.speller.package(package)))
    }

    /// The cycle that each new edge closes, and the use that makes the edge.
    fn closings(&mut self, tangle: &[Edge]) -> Vec<Note> {
        let (mut notes, mut shown) = (Vec::new(), BTreeSet::new());
        // The lightest edge of a cycle is the likeliest slip.
        let new = tangle.iter().filter(|edge| !self.known.contains(*edge));
        for &edge in crate::order::Ordered::ordered_by_key(new, |edge| self.after.edges[edge].1) {
            if shown.contains(&edge) || notes.len() == EDGES_SHOWN {
                continue;
            }
            let (cycle, cause) = (cycle_through(edge, tangle), witness(&self.after.edges[&edge], Direction::Added));
            shown.extend(cycle.windows(2).map(|step| (step[0], step[1])));
            notes.push(Note { text: format!("new cycle {}, as {}", self.speller.path(&cycle), cause.text), ..cause });
        }
        self.context.extend(shown.intersection(&self.known));
        notes
    }
}
