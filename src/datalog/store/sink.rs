//! One thread's way into a [`super::Growing`] relation.

use std::sync::PoisonError;

use super::growing::{Growing, Writer, shard_of};
use super::words::{Word, normalise};
use super::{Rearrangement, sort_rows, word_rows};
use crate::relation::Value;

/// A batch is handed over when it has this many words.
const BATCH_WORDS: usize = 2048;
const HINTS: usize = 4096;
/// With fewer words than this, repeats are left for sorting to remove.
const HINT_THRESHOLD: usize = 16;
/// A word is copied a few times on its way into a set.
const PENDING_WORD_BYTES: usize = 3 * size_of::<Word>();

/// Gathers the values of one key for as long as the key stays the same, and takes a lock only for a batch of keys.
pub struct Sink<'w, 'a> {
    writer: &'w Writer<'a>,
    key: Vec<Value>,
    words: Vec<Word>,
    /// By the low bits of a block: where in `words` it may be.
    hints: Vec<u32>,
    /// `words` is cleared of repeats when it grows to this.
    compact_at: usize,
    batches: Vec<Batch>,
    /// New rows so far.
    pub added: usize,
    /// What the relation has grown by, in bytes, since this was last reset.
    pub grown: usize,
}

#[derive(Default)]
struct Batch {
    /// Each key, then the number of its words.
    keys: Vec<u32>,
    words: Vec<Word>,
}

impl<'w, 'a> Sink<'w, 'a> {
    pub fn new(writer: &'w Writer<'a>) -> Self {
        let batches = writer.shards.iter().map(|_| Batch::default()).collect();
        let key = vec![0; writer.width];
        Self { writer, key, words: Vec::new(), hints: Vec::new(), compact_at: 2 * HINTS, batches, added: 0, grown: 0 }
    }

    /// Names the key of the words that follow, cell by cell.
    #[inline(always)]
    pub fn set_key(&mut self, cell: impl Fn(usize) -> Value) {
        let mut difference = 0;
        for (place, &kept) in self.key.iter().enumerate() {
            difference |= kept ^ cell(place);
        }
        if difference != 0 {
            self.close_key();
            self.key.iter_mut().enumerate().for_each(|(place, kept)| *kept = cell(place));
        }
    }

    #[inline(always)]
    pub fn add(&mut self, word: Word) {
        if self.words.len() >= HINT_THRESHOLD {
            if self.hints.is_empty() || self.words.len() >= self.compact_at {
                self.make_room();
            }
            let mask = self.hints.len() - 1;
            let hint = &mut self.hints[word.block as usize & mask];
            match self.words.get_mut(*hint as usize) {
                Some(kept) if kept.block == word.block => return kept.bits |= word.bits,
                _ => *hint = self.words.len() as u32,
            }
        }
        self.words.push(word);
    }

    #[cold]
    fn make_room(&mut self) {
        normalise(&mut self.words);
        self.hints.resize((2 * self.words.len()).next_power_of_two().max(self.hints.len()).max(HINTS), 0);
        let mask = self.hints.len() - 1;
        self.words.iter().zip(0..).for_each(|(word, place)| self.hints[word.block as usize & mask] = place);
        let more = (2 * self.words.len()).saturating_sub(self.compact_at);
        self.compact_at += more;
        self.grown += PENDING_WORD_BYTES * more;
    }

    fn close_key(&mut self) {
        if self.words.is_empty() {
            return;
        }
        normalise(&mut self.words);
        let shard = shard_of(&self.key, self.batches.len());
        let batch = &mut self.batches[shard];
        self.key.iter().for_each(|&cell| batch.keys.push(cell));
        batch.keys.push(self.words.len() as u32);
        batch.words.append(&mut self.words);
        if batch.words.len() >= BATCH_WORDS {
            let can_wait = batch.words.len() < 8 * BATCH_WORDS;
            self.flush_batch(shard, can_wait);
        }
    }

    /// A batch that can wait does, if another thread is at its shard.
    fn flush_batch(&mut self, shard: usize, can_wait: bool) {
        let (batch, width) = (&mut self.batches[shard], self.key.len());
        let lock = &self.writer.shards[shard];
        let mut shard = match lock.try_lock() {
            Ok(shard) => shard,
            Err(_) if can_wait => return,
            Err(_) => lock.lock().unwrap_or_else(PoisonError::into_inner),
        };
        let before = shard.bytes();
        self.added += shard.insert(width, &batch.keys, &batch.words);
        self.grown += shard.bytes().saturating_sub(before);
        batch.keys.clear();
        batch.words.clear();
    }

    pub fn flush(&mut self) {
        self.close_key();
        for can_wait in [true, false] {
            for shard in 0..self.batches.len() {
                if !self.batches[shard].keys.is_empty() {
                    self.flush_batch(shard, can_wait);
                }
            }
        }
    }
}

impl Writer<'_> {
    /// Adds word rows, in any order.
    pub fn add(&self, mut rows: Vec<u32>) {
        sort_rows(&mut rows, self.width + 2, self.width + 1);
        let mut sink = Sink::new(self);
        for (key, word) in word_rows(&rows, self.width + 1) {
            sink.set_key(|place| key[place]);
            sink.add(word);
        }
        sink.flush();
    }
}

impl Growing {
    /// `cells` has the rows one after another.
    pub fn add_rows(&mut self, cells: &[Value]) {
        let (key, mut rows) = (&self.columns[..self.columns.len() - 1], Vec::new());
        for row in cells.chunks_exact(self.columns.len()) {
            let word = Word::of(row[self.set_column()]);
            rows.extend(key.iter().map(|&column| row[column]).chain([word.block, word.bits]));
        }
        self.writer().add(rows);
    }

    /// Adds the rows of a map with the same columns, and gives the number of new ones.
    pub fn absorb(&mut self, other: &Self) -> usize {
        let writer = self.writer();
        let added = other.map_shards(|_, groups| {
            let mut sink = Sink::new(&writer);
            for (key, words) in groups {
                sink.set_key(|place| key[place]);
                sink.words.extend_from_slice(words);
            }
            sink.flush();
            sink.added
        });
        added.iter().sum()
    }

    /// A map of the same rows, with other columns or another order of them.
    pub fn rearranged(&self, columns: Vec<usize>, keeps_delta: bool) -> Self {
        let rearrangement = Rearrangement::new(&self.columns, &columns);
        let mut copy = Self::new(columns, keeps_delta);
        let writer = copy.writer();
        self.map_shards(|_, groups| {
            let mut rows = Vec::new();
            groups.for_each(|(key, words)| rearrangement.apply(key, words, &mut rows));
            writer.add(rows);
        });
        copy
    }
}
