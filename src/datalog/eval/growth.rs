//! The rows of a relation that is being derived: all so far, those of the last round, and the maps that rules read.

use rayon::prelude::*;

use crate::datalog::plan::Extent;
use crate::datalog::store::{Growing, Rearrangement, Statistics, Trie, word_rows};

/// Fewer fresh cells than this are not worth waking threads for.
const PARALLEL_CELLS: usize = if cfg!(test) { 16 } else { 8192 };

/// What rules read of a growing relation. It stays the same during a round, while they add to the relation itself.
#[derive(Default)]
pub struct Progress {
    /// The columns of the fresh word rows.
    columns: Vec<usize>,
    pub parts: Vec<Part>,
    pub views: Vec<Growing>,
    pub rows: usize,
    pub fresh_rows: usize,
    statistics: Option<Statistics>,
}

/// Some of the last round's rows.
pub struct Part {
    rows: Vec<u32>,
    tries: Vec<Trie>,
}

impl Part {
    fn arranged(&self, from: &[usize], to: &[usize]) -> Vec<u32> {
        let (rearrangement, mut rows) = (Rearrangement::new(from, to), Vec::with_capacity(self.rows.len()));
        word_rows(&self.rows, from.len()).for_each(|(key, word)| rearrangement.apply(key, &[word], &mut rows));
        rows
    }

    pub fn trie(&self, columns: &[usize]) -> Option<&Trie> {
        self.tries.iter().find(|trie| trie.columns.starts_with(columns))
    }
}

impl Progress {
    /// Starts a round with what `relation` gained in the last.
    pub fn advance(&mut self, relation: &mut Growing) {
        let mut parts: Vec<Vec<u32>> = relation.take_fresh().collect();
        if parts.len() > 1 && parts.iter().map(Vec::len).sum::<usize>() < PARALLEL_CELLS {
            parts = vec![parts.concat()];
        }
        self.columns.clone_from(&relation.columns);
        self.parts.clear();
        self.parts.extend(parts.into_iter().map(|rows| Part { rows, tries: Vec::new() }));
        self.fresh_rows = relation.len() - std::mem::replace(&mut self.rows, relation.len());
        for view in &mut self.views {
            let (columns, writer) = (view.columns.clone(), view.writer());
            let add = |part: &Part| writer.add(part.arranged(&self.columns, &columns));
            if self.parts.len() > 1 { self.parts.par_iter().for_each(add) } else { self.parts.iter().for_each(add) }
        }
    }

    pub fn index_fresh(&mut self, columns: &[usize]) {
        let build = |part: &mut Part| {
            let trie = match columns == self.columns {
                true => Trie::build(columns, &mut part.rows),
                false => Trie::build(columns, &mut part.arranged(&self.columns, columns)),
            };
            part.tries.push(trie);
        };
        match &mut self.parts[..] {
            [first, ..] if first.trie(columns).is_some() => {}
            [only] => build(only),
            parts => parts.par_iter_mut().for_each(build),
        }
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

    /// Samples again whenever the relation has doubled.
    pub fn refresh_statistics(&mut self, relation: &Growing) {
        if self.statistics.as_ref().is_none_or(|old| 2.0 * old.rows < relation.len() as f64) {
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
            + self.parts.iter().map(|part| 10 * part.rows.len()).sum::<usize>()
    }
}
