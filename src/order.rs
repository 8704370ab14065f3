//! Stable sorting for code that is not hot.
//!
//! The standard sorts are compiled anew for each closure, at over 10 KB each, which adds up in the build time.
//! These share one copy. A loop that must be fast calls the standard ones.

use std::cmp::Ordering;

/// The swaps that sort a list: for each place in turn, the place to swap it with.
fn swaps(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sorted: Vec<usize> = (0..length).collect();
    sorted.sort_by(|&left, &right| compare(left, right));
    let (mut place_of, mut item_at): (Vec<usize>, Vec<usize>) = ((0..length).collect(), (0..length).collect());
    for (place, item) in sorted.iter_mut().enumerate() {
        let (from, displaced) = (place_of[*item], item_at[place]);
        (item_at[from], place_of[displaced], *item) = (displaced, from, from);
    }
    sorted
}

pub trait Order<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|left, right| key(left).cmp(&key(right)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &mut |left, right| compare(&self[left], &self[right]));
        swaps.into_iter().enumerate().for_each(|(place, other)| self.swap(place, other));
    }
}

pub trait Ordered: IntoIterator + Sized {
    fn ordered_by_key<K: Ord>(self, key: impl FnMut(&Self::Item) -> K) -> Vec<Self::Item> {
        let mut items = Vec::from_iter(self);
        items.order_by_key(key);
        items
    }

    /// Sorted, and each once.
    fn distinct(self) -> Vec<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut items = Vec::from_iter(self);
        items.order_by(Ord::cmp);
        items.dedup();
        items
    }
}

impl<I: IntoIterator> Ordered for I {}

/// Each key once, sorted, with its values in the order in which they came.
pub fn groups<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut pairs, mut groups) = (Vec::from_iter(pairs), Vec::<(K, Vec<V>)>::new());
    pairs.order_by(|left, right| left.0.cmp(&right.0));
    for (key, value) in pairs {
        match groups.last_mut() {
            Some((last, values)) if *last == key => values.push(value),
            _ => groups.push((key, vec![value])),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..60 {
            let mut items = Vec::from_iter((0..length).map(|place| (random.u8(..9), place)));
            let ordered = items.clone().ordered_by_key(|item| item.0);
            items.sort();
            assert_eq!(ordered, items);
        }
    }
}
