//! The rows of a relation that is being derived: all so far, those of the last round, and the maps that rules read.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::guard::{Guard, Halt};
use crate::datalog::plan::RelationSize;
use crate::datalog::store::{Growing, Rearrangement, Statistics, Trie, shard_of, sorting_space, word_rows};

/// Fewer delta cells than this are not worth waking threads for.
const PARALLEL_CELLS: usize = if cfg!(test) { 16 } else { 8192 };

/// Small deltas wait together, in pieces of about so many cells.
const BACKLOG_CELLS: usize = 1 << 16;

/// What rules read of a growing relation besides the relation itself.
#[derive(Default)]
pub struct Rounds {
    /// The columns of the delta word rows.
    columns: Vec<usize>,
    /// The last round's rows, split by their first column.
    parts: Vec<Mutex<Vec<u32>>>,
    /// In all of `parts`.
    cells: usize,
    /// One for each order of columns that the round has needed.
    indexes: Vec<DeltaIndex>,
    pub views: Vec<View>,
    pub rows: usize,
    pub delta_rows: usize,
    statistics: Option<Statistics>,
    /// How often a new sample has shown that the old one misled.
    pub surprises: usize,
}

/// The relation in another order, or some of its columns. It catches up only when it is read.
pub struct View {
    pub rows: Growing,
    /// The word rows that it lacks. None if it is to be made anew.
    backlog: Option<Vec<Vec<u32>>>,
    /// In all of `backlog`.
    cells: usize,
}

/// The delta rows as tries that share no value of their first column, so that no work is done for two of them.
struct DeltaIndex {
    columns: Vec<usize>,
    /// One that a part gives by itself is left to the thread that reads it.
    tries: Vec<OnceLock<Trie>>,
}

fn arranged(rows: &[u32], from: &[usize], to: &[usize]) -> Vec<u32> {
    let (rearrangement, mut arranged) = (Rearrangement::new(from, to), Vec::with_capacity(rows.len()));
    word_rows(rows, from.len()).for_each(|(key, word)| rearrangement.apply(key, &[word], &mut arranged));
    arranged
}

/// Word rows in `count` partitions, by their first cell.
fn partitioned(rows: &[u32], arity: usize, count: usize) -> Vec<Vec<u32>> {
    let mut partitions: Vec<Vec<u32>> = (0..count).map(|_| Vec::with_capacity(rows.len() / count)).collect();
    for row in rows.chunks_exact(arity + 1) {
        partitions[shard_of(row, count)].extend(row.iter().copied());
    }
    partitions
}

impl View {
    fn blank(columns: Vec<usize>) -> Self {
        Self { rows: Growing::new(columns, false), backlog: None, cells: 0 }
    }

    pub fn catch_up(&mut self, relation: &Growing, guard: &Guard) -> Result<(), Halt> {
        let (columns, before) = (self.rows.columns.clone(), self.rows.bytes());
        match self.backlog.replace(Vec::new()) {
            None => {
                guard.check(relation.index_space(&columns))?;
                self.rows = relation.rearranged(columns, false);
            }
            Some(backlog) if backlog.is_empty() => return Ok(()),
            Some(backlog) => {
                let writer = self.rows.writer();
                let add = |part: Vec<u32>| writer.add(arranged(&part, &relation.columns, &columns));
                if self.cells < PARALLEL_CELLS {
                    backlog.into_iter().for_each(add);
                } else {
                    backlog.into_par_iter().with_max_len(1).for_each(add);
                }
            }
        }
        self.cells = 0;
        guard.working.fetch_add(self.rows.bytes().saturating_sub(before), Relaxed);
        Ok(())
    }
}

impl Rounds {
    /// Starts a round with what `relation` gained in the last.
    pub fn advance(&mut self, relation: &mut Growing) {
        let mut parts: Vec<Vec<u32>> = relation.take_delta().collect();
        self.cells = parts.iter().map(Vec::len).sum();
        if parts.len() > 1 && self.cells < PARALLEL_CELLS {
            parts = vec![parts.concat()];
        }
        self.columns.clone_from(&relation.columns);
        self.delta_rows = relation.len() - std::mem::replace(&mut self.rows, relation.len());
        for view in &mut self.views {
            let Some(backlog) = &mut view.backlog else { continue };
            view.cells += self.cells;
            match (backlog.last_mut(), &parts[..]) {
                _ if view.cells > PARALLEL_CELLS + 2 * self.cells + relation.word_count() * self.columns.len() => {
                    *view = View::blank(view.rows.columns.clone());
                }
                (Some(last), [only]) if last.len() < BACKLOG_CELLS => last.extend(only),
                _ => backlog.extend_from_slice(&parts),
            }
        }
        // The largest go first, so that no thread is left alone with one at the end.
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        self.parts.extend(parts.into_iter().map(Mutex::new));
    }

    /// In bytes. A set that is split up takes up to 32 rows for each of its words.
    fn space_to_arrange(&self, columns: &[usize]) -> usize {
        if columns.last() == self.columns.last() { 0 } else { sorting_space(self.delta_rows, columns.len()) }
    }

    /// The number of the index of the delta rows that starts with these columns, and how many tries it has.
    pub fn index_delta(&mut self, columns: &[usize], guard: &Guard) -> Result<(usize, usize), Halt> {
        let known = self.indexes.iter().position(|index| index.columns.starts_with(columns));
        if known.is_none() {
            guard.check(self.space_to_arrange(columns))?;
            let tries = match self.parts.len() == 1 || self.columns[0] == columns[0] {
                true => self.parts.iter().map(|_| OnceLock::new()).collect(),
                false => self.split_anew(columns),
            };
            self.indexes.push(DeltaIndex { columns: columns.to_vec(), tries });
        }
        let index = known.unwrap_or(self.indexes.len() - 1);
        Ok((index, self.indexes[index].tries.len()))
    }

    fn split_anew(&mut self, columns: &[usize]) -> Vec<OnceLock<Trie>> {
        let count = self.parts.len().next_power_of_two();
        let partition = |part: &mut Mutex<Vec<u32>>| {
            let rows = part.get_mut().unwrap_or_else(PoisonError::into_inner);
            partitioned(&arranged(rows, &self.columns, columns), columns.len(), count)
        };
        let partitions: Vec<Vec<Vec<u32>>> = self.parts.par_iter_mut().with_max_len(1).map(partition).collect();
        let build = |part: usize| {
            let pieces: Vec<&[u32]> = partitions.iter().map(|partitions| &partitions[part][..]).collect();
            Trie::build(columns, &mut pieces.concat()).into()
        };
        (0..count).into_par_iter().with_max_len(1).map(build).collect()
    }

    pub fn delta_trie(&self, index: usize, part: usize) -> &Trie {
        let DeltaIndex { columns, tries } = &self.indexes[index];
        tries[part].get_or_init(|| {
            let mut rows = self.parts[part].lock().unwrap_or_else(PoisonError::into_inner);
            match self.columns == *columns {
                true => Trie::build(columns, &mut rows),
                false => Trie::build(columns, &mut arranged(&rows, &self.columns, columns)),
            }
        })
    }

    /// The place in [`Self::views`] of the one with these columns.
    pub fn view(&mut self, columns: &[usize]) -> usize {
        self.views.iter().position(|view| view.rows.columns == columns).unwrap_or_else(|| {
            self.views.push(View::blank(columns.to_vec()));
            self.views.len() - 1
        })
    }

    /// The delta rows, one after another.
    pub fn delta_cells(&self) -> Vec<u32> {
        let (mut cells, mut row) = (Vec::new(), vec![0; self.columns.len()]);
        for part in &self.parts {
            for (key, word) in word_rows(&part.lock().unwrap_or_else(PoisonError::into_inner), row.len()) {
                for value in word.values() {
                    self.columns.iter().zip(key.iter().chain([&value])).for_each(|(&column, &cell)| row[column] = cell);
                    cells.extend(&row);
                }
            }
        }
        cells
    }

    pub fn delta_words(&self) -> usize {
        self.cells / (self.columns.len() + 1)
    }

    /// Frees the delta rows, which every rule has read.
    pub fn finish(&mut self) {
        self.indexes.clear();
        self.parts.clear();
        self.cells = 0;
    }

    /// Samples again whenever the relation has tripled.
    pub fn refresh_statistics(&mut self, relation: &Growing) {
        if self.statistics.as_ref().is_none_or(|old| 3.0 * old.rows < relation.len() as f64) {
            self.statistics = Some(Statistics::of_growing(relation));
        }
    }

    /// Samples again now. The first rows of a recursion are often unlike the later ones: a counter starts with one value.
    pub fn review_statistics(&mut self, relation: &Growing) {
        let Some(old) = self.statistics.as_mut().filter(|old| old.rows < relation.len() as f64) else { return };
        let new = Statistics::of_growing(relation);
        let limit = 2.0 * new.rows / old.rows.max(1.0);
        self.surprises += usize::from(new.distinct.iter().zip(&old.distinct).any(|(new, old)| *new > limit * old));
        *old = new;
    }

    pub fn relation_size(&self, relation: &Growing) -> RelationSize<'_> {
        let views = self.views.iter().filter(|view| view.backlog.is_some());
        RelationSize {
            statistics: self.statistics.as_ref().expect("they are refreshed before planning"),
            rows: relation.len() as f64,
            delta_rows: Some(self.delta_rows as f64),
            orders: views.map(|view| &view.rows).chain([relation]).map(|rows| rows.columns.clone()).collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.views.iter().map(|view| view.rows.bytes() + 4 * view.cells).sum::<usize>() + 10 * self.cells
    }
}
