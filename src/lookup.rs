//! A hash table of numbers, each of which stands for something that is kept elsewhere.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Half of a hash is kept beside each number, so that growing reads nothing else, and the table stays small enough for
/// the processor's cache.
#[derive(Clone, Default)]
pub struct Lookup(HashTable<(u32, u32)>);

#[inline]
pub fn hash(value: impl Hash) -> u32 {
    FxBuildHasher.hash_one(value) as u32
}

#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Lookup {
    #[inline]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        self.0.find(spread(hash), |&(kept, id)| kept == hash && is_wanted(id)).map(|&(_, id)| id)
    }

    pub fn insert(&mut self, hash: u32, id: u32) {
        self.0.insert_unique(spread(hash), (hash, id), |entry| spread(entry.0));
    }

    pub fn remove(&mut self, hash: u32, id: u32) {
        if let Ok(entry) = self.0.find_entry(spread(hash), |&entry| entry == (hash, id)) {
            entry.remove();
        }
        // A table that was once full makes every miss slow, and most look-ups miss.
        if self.0.len() < self.0.capacity() / 8 && self.0.capacity() > 256 {
            self.0.shrink_to(2 * self.0.len(), |entry| spread(entry.0));
        }
    }
}
