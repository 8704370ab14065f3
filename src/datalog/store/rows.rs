//! Word rows, and changing the order of their columns.

use super::words::Word;
use crate::relation::Value;

/// Turns keyed sets whose columns are in one order into word rows whose columns are in another.
pub struct Rearrangement {
    /// For each wanted column, its place in a key; the key's length stands for the set.
    places: Vec<usize>,
    keeps_sets: bool,
    reads_sets: bool,
}

impl Rearrangement {
    pub fn new(from: &[usize], to: &[usize]) -> Self {
        let place = |wanted| from.iter().position(|column| column == wanted).expect("no column is made up");
        let places: Vec<usize> = to.iter().map(place).collect();
        Self { keeps_sets: from.last() == to.last(), reads_sets: places.contains(&(from.len() - 1)), places }
    }

    #[inline]
    pub fn apply(&self, key: &[Value], words: &[Word], rows: &mut Vec<u32>) {
        let (&last, leading) = self.places.split_last().expect("an index has a column");
        let mut push = |member: Value| {
            let cell = |place: usize| key.get(place).copied().unwrap_or(member);
            let word = Word::of(cell(last));
            rows.extend(leading.iter().map(|&place| cell(place)));
            rows.extend([word.block, word.bits]);
        };
        if self.keeps_sets {
            for word in words {
                rows.extend(leading.iter().map(|&place| key[place]));
                rows.extend([word.block, word.bits]);
            }
        } else if self.reads_sets {
            words.iter().flat_map(|word| word.values()).for_each(push);
        } else {
            push(0);
        }
    }
}

/// The key and the word of each word row of a relation with `arity` columns.
pub fn word_rows(rows: &[u32], arity: usize) -> impl Iterator<Item = (&[Value], Word)> {
    rows.chunks_exact(arity + 1).map(move |row| (&row[..arity - 1], Word { block: row[arity - 1], bits: row[arity] }))
}
