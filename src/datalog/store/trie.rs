//! An index that never changes: a level for each column, and a set of values at each node.

use super::sort::sort_rows;
use super::words::{Word, seek};
use crate::relation::Value;

pub struct Trie {
    /// The relation's columns that the levels hold.
    pub columns: Vec<usize>,
    pub levels: Vec<Level>,
}

/// The nodes of one depth, in the order of their paths. The level's `n`th value leads to the next level's `n`th node.
#[derive(Default)]
pub struct Level {
    words: Vec<Word>,
    /// Where each node's words start, then where the last ends. Empty if each node has one word.
    starts: Vec<u32>,
    /// How many values come before each word. Empty if each word has one value, and on the last level.
    ranks: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct Node<'a> {
    pub words: &'a [Word],
    /// The place of the first word in its level.
    pub offset: usize,
}

impl<'a> Node<'a> {
    /// The place of the word that holds `value`.
    #[inline(always)]
    pub fn find(self, value: Value) -> Option<usize> {
        let wanted = Word::of(value);
        let place = seek(self.words, wanted.block);
        self.words.get(place).filter(|word| word.block == wanted.block && word.bits & wanted.bits != 0).map(|_| place)
    }

    /// The node below `value`, which is in the word at `place`. `levels` starts with this node's level.
    #[inline(always)]
    pub fn child(self, levels: &'a [Level], place: usize, value: Value) -> Self {
        let (level, next) = (&levels[0], &levels[1]);
        let index = match level.ranks.get(self.offset + place) {
            Some(rank) => (rank + (self.words[place].bits & ((1 << (value & 31)) - 1)).count_ones()) as usize,
            None => self.offset + place,
        };
        let (start, end) = match next.starts.get(index..index + 2) {
            Some(&[start, end]) => (start as usize, end as usize),
            _ => (index, index + 1),
        };
        Self { words: &next.words[start..end], offset: start }
    }
}

impl Level {
    #[inline(always)]
    fn add(&mut self, word: Word, starts_node: bool) {
        if starts_node {
            self.starts.push(self.words.len() as u32);
        }
        match self.words.last_mut() {
            Some(last) if !starts_node && last.block == word.block => last.bits |= word.bits,
            _ => self.words.push(word),
        }
    }

    /// Gives every block a word where that is cheap, so that a value is found without a search.
    fn fill_gaps(&mut self) {
        let (Some(first), Some(last)) = (self.words.first(), self.words.last()) else { return };
        let span = (last.block - first.block) as usize + 1;
        if self.words.len() > 8 && span > self.words.len() && span <= 8 * self.words.len() {
            let mut dense: Vec<Word> = (first.block..=last.block).map(|block| Word { block, bits: 0 }).collect();
            self.words.iter().for_each(|word| dense[(word.block - first.block) as usize] = *word);
            self.words = dense;
        }
    }

    fn finish(&mut self, is_last: bool) {
        if self.starts.len() == self.words.len() {
            self.starts = Vec::new();
        } else {
            self.starts.push(self.words.len() as u32);
        }
        if !is_last && !self.words.iter().all(|word| word.bits.is_power_of_two()) {
            let rank =
                |before: &mut u32, word: &Word| Some(std::mem::replace(before, *before + word.bits.count_ones()));
            self.ranks = self.words.iter().scan(0, rank).collect();
        }
    }
}

/// The levels of sorted rows, whose last word is what `word` makes of a row's last cells.
#[inline(always)]
fn levels_of(rows: &[u32], width: usize, last: usize, word: impl Fn(&[u32]) -> Word) -> Vec<Level> {
    let mut levels: Vec<Level> = (0..=last).map(|_| Level::default()).collect();
    let (upper, [leaves]) = levels.split_at_mut(last) else { unreachable!("there is a last level") };
    leaves.words.reserve(rows.len() / width);
    let mut previous: Option<&[u32]> = None;
    for row in rows.chunks_exact(width) {
        let mut starts_node = previous.is_none();
        for (depth, level) in upper.iter_mut().enumerate() {
            if starts_node || previous.is_some_and(|previous| previous[depth] != row[depth]) {
                level.add(Word::of(row[depth]), std::mem::replace(&mut starts_node, true));
            }
        }
        leaves.add(word(&row[last..]), starts_node);
        previous = Some(row);
    }
    levels
}

/// The levels of a trie that is not finished, for some of the values of its first column.
pub struct Branch(Vec<Level>);

impl Branch {
    /// Sorts the rows.
    pub fn of_word_rows(rows: &mut Vec<u32>, arity: usize) -> Self {
        sort_rows(rows, arity + 1, arity);
        let word = |cells: &[u32]| Word { block: cells[0], bits: cells[1] };
        Self(if arity == 2 { levels_of(rows, 3, 1, word) } else { levels_of(rows, arity + 1, arity - 1, word) })
    }

    pub fn of_rows(mut rows: Vec<Value>, arity: usize) -> Self {
        sort_rows(&mut rows, arity, arity);
        let word = |cells: &[u32]| Word::of(cells[0]);
        Self(if arity == 2 { levels_of(&rows, 2, 1, word) } else { levels_of(&rows, arity, arity - 1, word) })
    }
}

impl Trie {
    /// From word rows in the order of `columns`, which it sorts.
    pub fn build(columns: &[usize], rows: &mut Vec<u32>) -> Self {
        Self::join(columns, [Branch::of_word_rows(rows, columns.len())])
    }

    /// From at least one branch. Each has later blocks of the first column than the one before.
    pub fn join(columns: &[usize], branches: impl IntoIterator<Item = Branch>) -> Self {
        let join = |Branch(mut levels): Branch, Branch(more): Branch| {
            for (level, more) in levels.iter_mut().zip(more) {
                level.starts.extend(more.starts.iter().map(|start| start + level.words.len() as u32));
                level.words.extend(more.words);
            }
            levels[0].starts.truncate(1);
            Branch(levels)
        };
        let Branch(mut levels) = branches.into_iter().reduce(join).expect("there is a branch");
        levels[0].fill_gaps();
        levels.iter_mut().enumerate().for_each(|(depth, level)| level.finish(depth + 1 == columns.len()));
        Self { columns: columns.to_vec(), levels }
    }

    pub fn shrink(&mut self) {
        for level in &mut self.levels {
            level.words.shrink_to_fit();
            level.starts.shrink_to_fit();
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { words: &self.levels[0].words, offset: 0 }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.levels[self.levels.len() - 1].words.iter().map(|word| word.bits.count_ones() as usize).sum()
    }

    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| 8 * level.words.len() + 4 * (level.starts.len() + level.ranks.len())).sum()
    }

    /// Visits the rows whose first levels hold `prefix`. A row's cells stand at the places of their columns.
    pub fn each_row(&self, prefix: &[Value], visit: &mut dyn FnMut(&[Value])) {
        let mut row = vec![0; self.columns.iter().max().map_or(0, |last| last + 1)];
        self.walk(self.root(), 0, prefix, &mut row, visit);
    }

    fn walk(&self, node: Node<'_>, depth: usize, prefix: &[Value], row: &mut [Value], visit: &mut dyn FnMut(&[Value])) {
        let mut enter = |place, value| {
            row[self.columns[depth]] = value;
            if depth + 1 == self.levels.len() {
                visit(row);
            } else {
                self.walk(node.child(&self.levels[depth..], place, value), depth + 1, prefix, row, visit);
            }
        };
        match prefix.get(depth) {
            Some(&value) => node.find(value).into_iter().for_each(|place| enter(place, value)),
            None => {
                let words = node.words.iter().enumerate();
                words.for_each(|(place, word)| word.values().for_each(|value| enter(place, value)));
            }
        }
    }
}
