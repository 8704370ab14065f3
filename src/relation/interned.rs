//! Values that do not fit in a cell, kept once for the life of the process: records, and numbers of 64 bits.

use std::sync::{LazyLock, Mutex, PoisonError};

use crate::lookup::{Lookup, hash};

const SHARDS: usize = 64;

/// The first is the empty one.
static VALUES: LazyLock<boxcar::Vec<Box<[u32]>>> = LazyLock::new(|| boxcar::vec![Box::default()]);
static TABLE: LazyLock<[Mutex<Lookup>; SHARDS]> = LazyLock::new(|| std::array::from_fn(|_| Mutex::default()));

/// The number of these cells, from 1, and whether it is new.
pub fn intern(cells: &[u32]) -> (u32, bool) {
    let hash = hash(cells);
    let mut shard = TABLE[(hash >> 26) as usize].lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = shard.find(hash, |id| get(id) == cells) {
        return (known, false);
    }
    let id = VALUES.push(cells.into()) as u32;
    shard.insert(hash, id);
    (id, true)
}

pub fn get(id: u32) -> &'static [u32] {
    &VALUES[id as usize]
}
