//! The rows of a relation that is being derived: all so far, those of the last round, and the maps that rules read.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::guard::{Guard, Halt};
use crate::datalog::plan::RelationSize;
use crate::datalog::store::{Growing, Rearrangement, Statistics, Trie, shard_of, sorting_space, word_rows};

/// Fewer delta cells than this are not worth waking threads for.
const PARALLEL_CELLS: usize = if cfg!(test) { 16 } else { 8192 };

/// What rules read of a growing relation. It stays the same during a round, while they add to the relation itself.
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
    pub views: Vec<Growing>,
    pub rows: usize,
    pub delta_rows: usize,
    statistics: Option<Statistics>,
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

impl Rounds {
    /// Starts a round with what `relation` gained in the last.
    pub fn advance(&mut self, relation: &mut Growing, guard: &Guard) -> Result<(), Halt> {
        let mut parts: Vec<Vec<u32>> = relation.take_delta().collect();
        self.cells = parts.iter().map(Vec::len).sum();
        if parts.len() > 1 && self.cells < PARALLEL_CELLS {
            parts = vec![parts.concat()];
        }
        self.columns.clone_from(&relation.columns);
        self.indexes.clear();
        self.parts.clear();
        self.delta_rows = relation.len() - std::mem::replace(&mut self.rows, relation.len());
        if !self.views.is_empty() {
            guard.check(self.views.iter().map(|view| self.space_to_arrange(&view.columns)).max().unwrap_or(0))?;
            let writers: Vec<_> = self.views.iter_mut().map(|view| (view.columns.clone(), view.writer())).collect();
            let add = |part: &Vec<u32>| {
                writers.iter().for_each(|(columns, writer)| writer.add(arranged(part, &self.columns, columns)));
            };
            if parts.len() > 1 { parts.par_iter().with_max_len(1).for_each(add) } else { parts.iter().for_each(add) }
        }
        // The largest go first, so that no thread is left alone with one at the end.
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        self.parts.extend(parts.into_iter().map(Mutex::new));
        Ok(())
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

    /// The place in [`Self::views`] of the map with these columns. A new one starts with all of `relation`.
    pub fn view(&mut self, columns: &[usize], relation: &Growing, guard: &Guard) -> Result<usize, Halt> {
        if let Some(place) = self.views.iter().position(|view| view.columns == columns) {
            return Ok(place);
        }
        guard.check(relation.index_space(columns))?;
        self.views.push(relation.rearranged(columns.to_vec(), false));
        Ok(self.views.len() - 1)
    }

    /// Samples again whenever the relation has tripled.
    pub fn refresh_statistics(&mut self, relation: &Growing) {
        if self.statistics.as_ref().is_none_or(|old| 3.0 * old.rows < relation.len() as f64) {
            self.statistics = Some(Statistics::of_growing(relation));
        }
    }

    pub fn relation_size(&self) -> RelationSize<'_> {
        RelationSize {
            statistics: self.statistics.as_ref().expect("they are refreshed before planning"),
            rows: self.rows as f64,
            delta_rows: Some(self.delta_rows as f64),
            orders: self.views.iter().map(|view| view.columns.clone()).collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.views.iter().map(Growing::bytes).sum::<usize>() + 10 * self.cells
    }
}
