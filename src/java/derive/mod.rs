//! The facts that follow from other facts, so that sources and class files share one definition of each.
//!
//! Symbols' ids depend on the threads, so nothing here numbers nodes in the order of a hash table.

mod aggregates;
mod calls;
mod containers;
mod hierarchy;
mod jdk_containers;

use crate::facts::{Facts, Row};
use hierarchy::Hierarchy;

/// Needs the facts of the whole program, those of libraries included.
pub fn complete(facts: &mut Facts) {
    let hierarchy = Hierarchy::of(facts);
    let (mut of_calls, mut of_containers) =
        rayon::join(|| calls::derive(facts), || containers::derive(facts, &hierarchy));
    facts.node_count = of_containers.node_count;
    for ((table, calls), containers) in facts.tables.iter_mut().zip(&mut of_calls.tables).zip(&mut of_containers.tables)
    {
        table.append(calls);
        table.append(containers);
    }
    aggregates::derive(facts, &hierarchy);
}

/// The values for each key among the rows that `pair` accepts, in the order of the rows.
fn grouped<R: Row, K: std::hash::Hash + Eq, V>(facts: &Facts, pair: impl FnMut(R) -> Option<(K, V)>) -> Groups<K, V> {
    facts.rows().filter_map(pair).collect()
}

struct Groups<K, V>(rustc_hash::FxHashMap<K, smallvec::SmallVec<[V; 2]>>);

impl<K, V> Default for Groups<K, V> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<K: std::hash::Hash + Eq, V> FromIterator<(K, V)> for Groups<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut groups = Self::default();
        pairs.into_iter().for_each(|(key, value)| groups.0.entry(key).or_default().push(value));
        groups
    }
}

impl<K: std::hash::Hash + Eq, V: Copy> Groups<K, V> {
    fn of(&self, key: K) -> impl Iterator<Item = V> + Clone + use<'_, K, V> {
        self.0.get(&key).into_iter().flatten().copied()
    }

    /// In no order.
    fn pairs(&self) -> impl Iterator<Item = (K, V)> + Clone
    where
        K: Copy,
    {
        self.0.iter().flat_map(|(&key, values)| values.iter().map(move |&value| (key, value)))
    }

    fn has(&self, key: K) -> bool {
        self.0.contains_key(&key)
    }
}
