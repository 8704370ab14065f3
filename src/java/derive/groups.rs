//! Rows by a key. Most keys have one or two values, which take no allocation.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::facts::{Facts, Row};

/// The values for each key among the rows that `pair` accepts, in the order of the rows.
pub fn grouped<R: Row, K: Hash + Eq, V>(facts: &Facts, pair: impl FnMut(R) -> Option<(K, V)>) -> Groups<K, V> {
    facts.rows().filter_map(pair).collect()
}

pub struct Groups<K, V>(pub FxHashMap<K, SmallVec<[V; 2]>>);

impl<K: Hash + Eq, V> FromIterator<(K, V)> for Groups<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut groups = Self(FxHashMap::default());
        pairs.into_iter().for_each(|(key, value)| groups.0.entry(key).or_default().push(value));
        groups
    }
}

impl<K: Hash + Eq + Copy, V: Copy> Groups<K, V> {
    pub fn of(&self, key: K) -> impl Iterator<Item = V> + Clone + use<'_, K, V> {
        self.0.get(&key).into_iter().flatten().copied()
    }

    /// In no order.
    pub fn pairs(&self) -> impl Iterator<Item = (K, V)> + Clone {
        self.0.iter().flat_map(|(&key, values)| values.iter().map(move |&value| (key, value)))
    }

    pub fn has(&self, key: K) -> bool {
        self.0.contains_key(&key)
    }
}
