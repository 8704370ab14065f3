//! The rows of a relation that is being derived: all so far, those of the last round, and the maps that rules read.

use rayon::prelude::*;

use crate::datalog::plan::Extent;
use crate::datalog::store::{Growing, Rearrangement, Statistics, Trie, shard_of, word_rows};

/// Fewer fresh cells than this are not worth waking threads for.
const PARALLEL_CELLS: usize = if cfg!(test) { 16 } else { 8192 };

/// What rules read of a growing relation. It stays the same during a round, while they add to the relation itself.
#[derive(Default)]
pub struct Progress {
    /// The columns of the fresh word rows.
    columns: Vec<usize>,
    /// The last round's rows, split by their first column.
    parts: Vec<Vec<u32>>,
    /// For each order of columns that the round has needed.
    tries: Vec<Vec<Trie>>,
    pub views: Vec<Growing>,
    pub rows: usize,
    pub fresh_rows: usize,
    statistics: Option<Statistics>,
}

fn arranged(rows: &[u32], from: &[usize], to: &[usize]) -> Vec<u32> {
    let (rearrangement, mut arranged) = (Rearrangement::new(from, to), Vec::with_capacity(rows.len()));
    word_rows(rows, from.len()).for_each(|(key, word)| rearrangement.apply(key, &[word], &mut arranged));
    arranged
}

impl Progress {
    /// Starts a round with what `relation` gained in the last.
    pub fn advance(&mut self, relation: &mut Growing) {
        let mut parts: Vec<Vec<u32>> = relation.take_fresh().collect();
        if parts.len() > 1 && parts.iter().map(Vec::len).sum::<usize>() < PARALLEL_CELLS {
            parts = vec![parts.concat()];
        }
        self.columns.clone_from(&relation.columns);
        self.parts = parts;
        self.tries.clear();
        self.fresh_rows = relation.len() - std::mem::replace(&mut self.rows, relation.len());
        for view in &mut self.views {
            let (columns, writer) = (view.columns.clone(), view.writer());
            let add = |part: &Vec<u32>| writer.add(arranged(part, &self.columns, &columns));
            if self.parts.len() > 1 { self.parts.par_iter().for_each(add) } else { self.parts.iter().for_each(add) }
        }
    }

    /// The fresh rows as tries that share no value of their first column, so that no work is done for two of them.
    pub fn fresh_tries(&self, columns: &[usize]) -> Option<&[Trie]> {
        self.tries.iter().map(Vec::as_slice).find(|tries| tries[0].columns.starts_with(columns))
    }

    pub fn index_fresh(&mut self, columns: &[usize]) {
        if self.fresh_tries(columns).is_some() {
            return;
        }
        let from = &self.columns;
        let build = |rows: &mut Vec<u32>| match from == columns {
            true => Trie::build(columns, rows),
            false => Trie::build(columns, &mut arranged(rows, from, columns)),
        };
        self.tries.push(match &mut self.parts[..] {
            [only] => vec![build(only)],
            parts if from[0] == columns[0] => parts.par_iter_mut().map(build).collect(),
            parts => {
                let pieces: Vec<Vec<u32>> = parts.par_iter().map(|rows| arranged(rows, from, columns)).collect();
                let count = parts.len().next_power_of_two();
                let gather = |shard: usize| {
                    let mut own = Vec::new();
                    for row in pieces.iter().flat_map(|piece| piece.chunks_exact(columns.len() + 1)) {
                        if shard_of(row, count) == shard {
                            own.extend_from_slice(row);
                        }
                    }
                    Trie::build(columns, &mut own)
                };
                (0..count).into_par_iter().map(gather).collect()
            }
        });
    }

    /// The place in [`Self::views`] of the map with these columns. A new one starts with all of `relation`.
    pub fn view(&mut self, columns: &[usize], relation: &Growing) -> usize {
        self.views.iter().position(|view| view.columns == columns).unwrap_or_else(|| {
            let mut view = Growing::new(columns.to_vec(), false);
            view.writer().add(relation.word_rows(columns));
            self.views.push(view);
            self.views.len() - 1
        })
    }

    /// Samples again whenever the relation has tripled.
    pub fn refresh_statistics(&mut self, relation: &Growing) {
        if self.statistics.as_ref().is_none_or(|old| 3.0 * old.rows < relation.len() as f64) {
            self.statistics = Some(Statistics::of_growing(relation));
        }
    }

    pub fn extent(&self) -> Extent<'_> {
        Extent {
            statistics: self.statistics.as_ref().expect("they are refreshed before planning"),
            rows: self.rows as f64,
            fresh_rows: Some(self.fresh_rows as f64),
            orders: self.views.iter().map(|view| view.columns.clone()).collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.views.iter().map(Growing::bytes).sum::<usize>()
            + self.parts.iter().map(|part| 10 * part.len()).sum::<usize>()
    }
}
