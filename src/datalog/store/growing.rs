//! A relation that takes new rows: a map from all columns but one to the set of values in that one.

use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::keys::{Keys, prefetch};
use super::words::{Set, Word, merge, seek};
use super::{Node, Rearrangement, sorting_space};
use crate::relation::Value;

/// Fewer words than this are not worth waking threads for.
const PARALLEL_WORDS: usize = if cfg!(test) { 8 } else { 4096 };

/// How many keys ahead their memory is asked for.
const LOOKAHEAD: usize = 8;

pub struct Growing {
    /// The key's columns, then the sets' column.
    pub columns: Vec<usize>,
    /// Split by the key's first cell, so that threads can write at once.
    shards: Vec<Shard>,
}

#[derive(Default)]
pub(super) struct Shard {
    keys: Keys,
    /// By the number of their key.
    sets: Vec<Set>,
    rows: usize,
    words: usize,
    /// Word rows of what was added since they were last taken, if anybody takes them.
    delta: Option<Vec<u32>>,
    /// Scratch space.
    gaps: Vec<(usize, Word)>,
    places: Vec<u32>,
}

/// Keys with their sets.
type Groups<'i, 'a> = &'i mut dyn Iterator<Item = (&'a [Value], &'a [Word])>;

/// Lets several threads add rows, each through its own sink.
pub struct Writer<'a> {
    pub(super) width: usize,
    pub(super) shards: Vec<Mutex<&'a mut Shard>>,
}

#[inline(always)]
pub fn shard_of(key: &[Value], shards: usize) -> usize {
    key.first().map_or(0, |first| ((first >> 3).wrapping_mul(0x85EB_CA6B) >> 20) as usize & (shards - 1))
}

impl Shard {
    /// Adds a batch of sets, and gives the number of new rows. `entries` has each key, then the number of its words.
    ///
    /// Waiting for memory is most of the cost, so all keys are found first, and each set is fetched ahead of its turn.
    pub(super) fn insert(&mut self, width: usize, entries: &[u32], mut words: &[Word]) -> usize {
        let (before, stride) = (self.rows, width + 1);
        self.places.clear();
        for (at, entry) in entries.chunks_exact(stride).enumerate() {
            if let Some(later) = entries.get((at + LOOKAHEAD) * stride..(at + LOOKAHEAD) * stride + width) {
                self.keys.prefetch(later);
            }
            self.places.push(self.keys.add(&entry[..width]));
        }
        self.sets.resize_with(self.keys.len(), Set::new);
        for (at, entry) in entries.chunks_exact(stride).enumerate() {
            if let Some(&[near, .., far]) =
                self.places[at..].first_chunk::<{ 2 * LOOKAHEAD }>().map(|it| &it[LOOKAHEAD..])
            {
                prefetch(&self.sets[far as usize]);
                prefetch(self.sets[near as usize].as_ptr());
            }
            let incoming;
            (incoming, words) = words.split_at(entry[width] as usize);
            merge(&mut self.sets[self.places[at] as usize], incoming, &mut self.gaps, |word| {
                self.rows += word.bits.count_ones() as usize;
                if let Some(delta) = &mut self.delta {
                    entry[..width].iter().for_each(|&cell| delta.push(cell));
                    delta.extend([word.block, word.bits]);
                }
            });
            self.words += self.gaps.len();
        }
        self.rows - before
    }

    fn groups(&self, width: usize) -> impl Iterator<Item = (&[Value], &[Word])> {
        self.sets.iter().enumerate().map(move |(place, set)| (self.keys.key(place, width), &set[..]))
    }

    /// An estimate, with room for the slack of doubling.
    pub(super) fn bytes(&self) -> usize {
        let delta = self.delta.as_ref().map_or(0, Vec::len);
        12 * self.words + 36 * self.sets.len() + self.keys.bytes() + 12 * delta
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

    #[inline(always)]
    pub fn get(&self, key: &[Value]) -> Option<&[Word]> {
        let shard = &self.shards[shard_of(key, self.shards.len())];
        Some(&shard.sets[shard.keys.find(key)? as usize])
    }

    pub fn contains(&self, row: &[Value]) -> bool {
        let key: SmallVec<[Value; 8]> = self.columns[..row.len() - 1].iter().map(|&column| row[column]).collect();
        self.get(&key).is_some_and(|words| Node { words, offset: 0 }.find(row[self.set_column()]).is_some())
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

    /// The word rows whose first column has a value in one of these blocks.
    pub fn word_rows(&self, columns: &[usize], blocks: Range<u32>) -> Vec<u32> {
        let (rearrangement, mut rows) = (Rearrangement::new(&self.columns, columns), Vec::new());
        let first = self.columns.iter().position(|&column| column == columns[0]).expect("no column is made up");
        for (key, words) in self.groups() {
            match key.get(first) {
                Some(cell) if !blocks.contains(&(cell >> 5)) => {}
                Some(_) => rearrangement.apply(key, words, &mut rows),
                None => rearrangement.apply(key, &words[seek(words, blocks.start)..seek(words, blocks.end)], &mut rows),
            }
        }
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

    /// How far the delta of each shard has got, for [`Self::delta_since`].
    pub fn delta_marks(&self) -> Vec<usize> {
        self.shards.iter().map(|shard| shard.delta.as_ref().map_or(0, Vec::len)).collect()
    }

    pub fn delta_since(&self, marks: &[usize]) -> Vec<u32> {
        let tails = self.shards.iter().zip(marks).filter_map(|(shard, &mark)| shard.delta.as_ref()?.get(mark..));
        tails.collect::<Vec<_>>().concat()
    }

    /// Frees what only adding and [`Self::get`] need.
    pub fn seal(&mut self) {
        self.shards.iter_mut().for_each(|shard| shard.keys.seal());
    }
}
