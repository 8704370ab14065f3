//! A relation that takes new rows: a map from all columns but one to the set of values in that one.

use std::sync::Mutex;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rayon::prelude::*;

use super::words::{Set, Word, merge};
use super::{Rearrangement, sorting_space};
use crate::relation::Value;

/// Fewer words than this are not worth waking threads for.
const PARALLEL_WORDS: usize = if cfg!(test) { 8 } else { 4096 };

pub struct Growing {
    /// The key's columns, then the sets' column.
    pub columns: Vec<usize>,
    /// Split by the key's first cell, so that threads can write at once.
    shards: Vec<Shard>,
}

#[derive(Default)]
pub(super) struct Shard {
    /// The hash of each key, and its place in `keys` and `sets`.
    table: HashTable<(u32, u32)>,
    keys: Vec<Value>,
    sets: Vec<Set>,
    rows: usize,
    words: usize,
    /// Word rows of what was added since they were last taken, if anybody takes them.
    delta: Option<Vec<u32>>,
    gaps: Vec<(usize, Word)>,
}

/// Keys with their sets.
type Groups<'i, 'a> = &'i mut dyn Iterator<Item = (&'a [Value], &'a [Word])>;

/// Lets several threads add rows, each through its own sink.
pub struct Writer<'a> {
    pub(super) width: usize,
    pub(super) shards: Vec<Mutex<&'a mut Shard>>,
}

/// One to one for keys of one cell, which therefore need no comparing.
#[inline(always)]
fn hash(key: &[Value]) -> u32 {
    key.iter().fold(0, |hash: u32, &cell| (hash.rotate_left(15) ^ cell).wrapping_mul(0x9E37_79B1))
}

#[inline(always)]
fn spread(hash: u32) -> u64 {
    let wide = u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    wide ^ (wide >> 32)
}

#[inline(always)]
pub fn shard_of(key: &[Value], shards: usize) -> usize {
    key.first().map_or(0, |first| ((first >> 3).wrapping_mul(0x85EB_CA6B) >> 20) as usize & (shards - 1))
}

#[inline(always)]
fn is_entry(keys: &[Value], key: &[Value], hash: u32, entry: (u32, u32)) -> bool {
    entry.0 == hash && (key.len() < 2 || keys[entry.1 as usize * key.len()..].iter().zip(key).all(|(a, b)| a == b))
}

impl Shard {
    /// Gives the number of new rows.
    #[inline]
    pub(super) fn insert(&mut self, key: &[Value], words: &[Word]) -> usize {
        let hash = hash(key);
        let place = match self.table.entry(
            spread(hash),
            |&entry| is_entry(&self.keys, key, hash, entry),
            |entry| spread(entry.0),
        ) {
            Entry::Occupied(entry) => entry.get().1 as usize,
            Entry::Vacant(entry) => {
                entry.insert((hash, self.sets.len() as u32));
                self.keys.extend_from_slice(key);
                self.sets.push(Set::new());
                self.sets.len() - 1
            }
        };
        let mut added = 0;
        merge(&mut self.sets[place], words, &mut self.gaps, |word| {
            added += word.bits.count_ones() as usize;
            if let Some(delta) = &mut self.delta {
                key.iter().for_each(|&cell| delta.push(cell));
                delta.extend([word.block, word.bits]);
            }
        });
        self.rows += added;
        self.words += self.gaps.len();
        added
    }

    fn groups(&self, width: usize) -> impl Iterator<Item = (&[Value], &[Word])> {
        self.sets.iter().enumerate().map(move |(place, set)| (&self.keys[place * width..][..width], &set[..]))
    }

    /// An estimate, with room for the slack of doubling.
    pub(super) fn bytes(&self) -> usize {
        let delta = self.delta.as_ref().map_or(0, Vec::len);
        12 * self.words + 36 * self.sets.len() + 6 * self.keys.len() + 10 * self.table.capacity() + 12 * delta
    }
}

impl Growing {
    pub fn new(columns: Vec<usize>, keeps_delta: bool) -> Self {
        let threads = rayon::current_num_threads();
        let count = if threads == 1 || columns.len() == 1 { 1 } else { (8 * threads).next_power_of_two().min(64) };
        let shard = |_| Shard { delta: keeps_delta.then(Vec::new), ..Shard::default() };
        Self { columns, shards: (0..count).map(shard).collect() }
    }

    pub fn set_column(&self) -> usize {
        self.columns[self.columns.len() - 1]
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.rows).sum()
    }

    pub fn word_count(&self) -> usize {
        self.shards.iter().map(|shard| shard.words).sum()
    }

    pub fn bytes(&self) -> usize {
        self.shards.iter().map(Shard::bytes).sum()
    }

    #[inline]
    pub fn get(&self, key: &[Value]) -> Option<&[Word]> {
        let (shard, hash) = (&self.shards[shard_of(key, self.shards.len())], hash(key));
        let entry = shard.table.find(spread(hash), |&entry| is_entry(&shard.keys, key, hash, entry))?;
        Some(&shard.sets[entry.1 as usize])
    }

    pub fn groups(&self) -> impl Iterator<Item = (&[Value], &[Word])> {
        self.shards.iter().flat_map(|shard| shard.groups(self.columns.len() - 1))
    }

    /// Gives `job` the groups of each shard, and the number of rows before them in [`Self::groups`].
    pub(super) fn map_shards<T: Send>(&self, job: impl Fn(usize, Groups<'_, '_>) -> T + Sync) -> Vec<T> {
        let of_shard = |place: usize| {
            let before = self.shards[..place].iter().map(|shard| shard.rows).sum();
            job(before, &mut self.shards[place].groups(self.columns.len() - 1))
        };
        let places = 0..self.shards.len();
        match self.word_count() < PARALLEL_WORDS {
            true => places.map(of_shard).collect(),
            false => places.into_par_iter().map(of_shard).collect(),
        }
    }

    /// What putting the rows in the order of `columns` takes for a moment, in bytes.
    pub fn index_space(&self, columns: &[usize]) -> usize {
        sorting_space(if columns.last() == self.columns.last() { self.word_count() } else { self.len() }, columns.len())
    }

    pub fn word_rows(&self, columns: &[usize]) -> Vec<u32> {
        let (rearrangement, mut rows) = (Rearrangement::new(&self.columns, columns), Vec::new());
        self.groups().for_each(|(key, words)| rearrangement.apply(key, words, &mut rows));
        rows
    }

    pub fn writer(&mut self) -> Writer<'_> {
        Writer { width: self.columns.len() - 1, shards: self.shards.iter_mut().map(Mutex::new).collect() }
    }

    /// The word rows added since the last call, shard by shard.
    pub fn take_delta(&mut self) -> impl Iterator<Item = Vec<u32>> {
        self.shards
            .iter_mut()
            .filter_map(|shard| shard.delta.as_mut().filter(|rows| !rows.is_empty()))
            .map(std::mem::take)
    }

    /// Frees what only adding and [`Self::get`] need.
    pub fn seal(&mut self) {
        self.shards.iter_mut().for_each(|shard| shard.table = HashTable::new());
    }
}
