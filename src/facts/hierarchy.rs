//! The class hierarchy, and the one walk that serves it and every other graph of names.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Facts, rows};
use crate::symbol::{Symbol, grouped};

/// `starts`, then all that `next` leads to from them: breadth first, each once, and only as far as it is read.
pub fn reachable<N: Copy + Eq + Hash, I: IntoIterator<Item = N>>(
    starts: impl IntoIterator<Item = N>,
    mut next: impl FnMut(N) -> I,
) -> impl Iterator<Item = N> {
    /// Most classes have fewer supertypes than this, and their walk allocates nothing.
    const FEW: usize = 16;
    let (mut found, mut seen, mut place) = (SmallVec::<[N; FEW]>::new(), FxHashSet::default(), 0);
    let mut add = move |found: &mut SmallVec<_>, node: N| {
        let (first, is_few) = (&found[..found.len().min(FEW)], found.len() < FEW);
        if !first.contains(&node) && (is_few || seen.insert(node)) {
            found.push(node);
        }
    };
    starts.into_iter().for_each(|start| add(&mut found, start));
    std::iter::from_fn(move || {
        let node = *found.get(place)?;
        place += 1;
        next(node).into_iter().for_each(|other| add(&mut found, other));
        Some(node)
    })
}

/// The direct supertypes of the analysed classes, and of the library classes that they use.
pub struct Hierarchy(FxHashMap<Symbol, Vec<Symbol>>);

impl Hierarchy {
    pub fn of(facts: &Facts) -> Self {
        let own = facts.rows().map(|row: rows::Inherit| (row.class, row.super_));
        let of_libraries = facts.rows().map(|row: rows::LibraryInherit| (row.class, row.super_));
        Self(grouped(own.chain(of_libraries)))
    }

    pub fn is_a(&self, class: Symbol, ancestor: Symbol) -> bool {
        self.ancestors(class).contains(&ancestor)
    }

    pub fn parents(&self, class: Symbol) -> &[Symbol] {
        self.0.get(&class).map_or(&[], Vec::as_slice)
    }

    /// The class, then its supertypes, the nearest first.
    pub fn ancestors(&self, class: Symbol) -> impl Iterator<Item = Symbol> {
        reachable([class], |class| self.parents(class).iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_is_breadth_first_and_ends_in_a_cycle() {
        assert!(reachable([1, 1], |node| [node * 2 % 100, (node * 2 + 1) % 100]).eq((1..100).chain([0])));
    }
}
