//! Sets as sparse bitmaps: two bits a value where they are dense, eight bytes where they are not.

use smallvec::SmallVec;

use crate::relation::Value;

/// The values `32 * block + i` for each bit `i` that is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Word {
    pub block: u32,
    pub bits: u32,
}

pub const ALL_BLOCKS: std::ops::Range<u32> = 0..1 << 27;

pub type Set = SmallVec<[Word; 2]>;

impl Word {
    #[inline]
    pub fn of(value: Value) -> Self {
        Self { block: value >> 5, bits: 1 << (value & 31) }
    }

    #[inline]
    pub fn values(self) -> impl Iterator<Item = Value> {
        let mut bits = self.bits;
        std::iter::from_fn(move || {
            let value = (bits != 0).then(|| (self.block << 5) | bits.trailing_zeros());
            bits &= bits.wrapping_sub(1);
            value
        })
    }

    /// Without the values outside `low..=high`.
    #[inline]
    pub fn clipped(mut self, low: Value, high: Value) -> Self {
        if self.block == low >> 5 {
            self.bits &= u32::MAX << (low & 31);
        }
        if self.block == high >> 5 {
            self.bits &= u32::MAX >> (31 - (high & 31));
        }
        self
    }
}

/// The place of the first word whose block is `block` or later, if no gap in the blocks comes before it.
#[inline(always)]
fn without_gaps(words: &[Word], block: u32) -> Option<usize> {
    let place = words.first().map_or(0, |first| block.saturating_sub(first.block)) as usize;
    (place == 0 || words.get(place).is_some_and(|word| word.block == block)).then_some(place)
}

/// The place of the first word whose block is `block` or later.
#[inline(always)]
pub fn seek(words: &[Word], block: u32) -> usize {
    without_gaps(words, block).unwrap_or_else(|| search(words, block))
}

/// Counting a few words has no branch to mispredict.
#[inline(always)]
fn search(words: &[Word], block: u32) -> usize {
    let is_earlier = |word: &Word| word.block < block;
    if words.len() <= 4 {
        words.iter().map(|word| usize::from(is_earlier(word))).sum()
    } else {
        words.partition_point(is_earlier)
    }
}

/// As [`seek`], for a place that is likely to be near the start.
#[inline(always)]
pub fn advance(words: &[Word], block: u32) -> usize {
    without_gaps(words, block).unwrap_or_else(|| {
        let (mut low, mut step) = (0, 4);
        while words.get(low + step).is_some_and(|word| word.block < block) {
            low += step;
            step *= 4;
        }
        low + 1 + search(&words[low + 1..words.len().min(low + step)], block)
    })
}

/// Sorts words, and joins those of one block.
pub fn normalise(words: &mut Vec<Word>) {
    if !words.is_sorted_by(|left, right| left.block < right.block) {
        words.sort_unstable_by_key(|word| word.block);
        words.dedup_by(|next, kept| {
            kept.bits |= if next.block == kept.block { next.bits } else { 0 };
            next.block == kept.block
        });
    }
}

/// Adds `incoming` to `set`, and reports what was not there. `gaps` is scratch space.
#[inline]
pub fn merge(set: &mut Set, incoming: &[Word], gaps: &mut Vec<(usize, Word)>, mut added: impl FnMut(Word)) {
    gaps.clear();
    let (words, mut place) = (&mut set[..], 0);
    // Where the two are alike in size, counting the earlier words of a few at a time mispredicts fewer branches.
    let is_close = words.len() < 16 * incoming.len();
    for &word in incoming {
        if is_close {
            while let Some(few) = words[place..].first_chunk::<4>() {
                let earlier = few.iter().filter(|known| known.block < word.block).count();
                place += earlier;
                if earlier < 4 {
                    break;
                }
            }
        }
        place += advance(&words[place..], word.block);
        match words.get_mut(place) {
            Some(known) if known.block == word.block => {
                let bits = word.bits & !known.bits;
                if bits != 0 {
                    known.bits |= bits;
                    added(Word { bits, ..word });
                }
                place += 1;
            }
            _ => {
                gaps.push((place, word));
                added(word);
            }
        }
    }
    if gaps.is_empty() {
        return;
    }
    let mut end = set.len();
    if let [(place, word)] = gaps[..] {
        return set.insert(place, word);
    }
    set.extend(gaps.iter().map(|gap| gap.1));
    let words = &mut set[..];
    for (earlier, &(place, word)) in gaps.iter().enumerate().rev() {
        if place < end {
            words.copy_within(place..end, place + earlier + 1);
        }
        words[place + earlier] = word;
        end = place;
    }
}
