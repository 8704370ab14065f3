//! A finished relation, with the indexes that have been asked of it.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::trie::Branch;
use super::{ALL_BLOCKS, Growing, Statistics, Trie, sorting_space};
use crate::datalog::rule::Id;
use crate::relation::{Column, Table, Value};

/// Fewer rows than this are not worth a thread of their own when they are indexed.
const SHARE_ROWS: usize = if cfg!(test) { 4 } else { 1 << 15 };

/// A relation with more rows is indexed in shares even by one thread, as sorting takes twice the room of what is sorted.
const LARGE_SHARE_ROWS: usize = 1 << 20;

/// What outlasts an evaluation.
#[derive(Default)]
pub struct Store {
    /// Facts, and derived relations that are complete.
    pub relations: FxHashMap<Id, Relation>,
    /// The help for facts that are declared but not there.
    pub missing: FxHashMap<Id, String>,
    /// Derived relations whose rules are not checked any more, each with the revision that it had.
    pub parked: FxHashMap<Id, (u64, Relation)>,
    /// Closures that were too large to compute on the off chance.
    pub oversized: FxHashSet<Id>,
    /// The next value of `autoinc()`.
    pub counter: Value,
}

/// Cells, row after row, which their owner may go on reading.
pub type Cells = Arc<dyn AsRef<[Value]> + Send + Sync>;

/// A relation without columns is stored with one, which holds 0.
pub struct Relation {
    pub arity: usize,
    rows: Rows,
    indexes: Mutex<Vec<Arc<Trie>>>,
    statistics: OnceLock<Statistics>,
}

enum Rows {
    /// As they were inserted, so perhaps with repeats.
    Listed(Cells),
    Derived(Growing),
}

impl Relation {
    fn new(arity: usize, rows: Rows) -> Self {
        Self { arity, rows, indexes: Mutex::default(), statistics: OnceLock::new() }
    }

    pub fn listed(arity: usize, cells: Vec<Value>) -> Self {
        Self::shared(arity, Arc::new(cells))
    }

    pub fn shared(arity: usize, cells: Cells) -> Self {
        Self::new(arity, Rows::Listed(cells))
    }

    /// The cells as they were inserted; none for a derived relation.
    pub fn cells(&self) -> &[Value] {
        if let Rows::Listed(cells) = &self.rows { (**cells).as_ref() } else { &[] }
    }

    /// Takes over the indexes of a relation that has the same rows.
    pub fn adopt_indexes(&mut self, same: Self) {
        (self.indexes, self.statistics) = (same.indexes, same.statistics);
    }

    pub fn from_table(table: Table) -> Self {
        match table.columns().len() {
            0 => Self::listed(1, vec![0; table.len().min(1)]),
            arity => Self::listed(arity, table.into_cells()),
        }
    }

    pub fn derived(mut rows: Growing) -> Self {
        rows.seal();
        Self::new(rows.columns.len(), Rows::Derived(rows))
    }

    /// The number of rows, repeats included.
    pub fn size(&self) -> usize {
        match &self.rows {
            Rows::Listed(_) => self.cells().len() / self.arity,
            Rows::Derived(rows) => rows.len(),
        }
    }

    /// About how many steps it takes to go through it.
    pub fn words(&self) -> usize {
        if let Rows::Derived(rows) = &self.rows { rows.word_count() } else { self.size() }
    }

    /// The number of distinct rows.
    pub fn count(&self) -> usize {
        if let Rows::Derived(rows) = &self.rows { rows.len() } else { self.whole_index().len() }
    }

    pub fn bytes(&self) -> usize {
        let rows = match &self.rows {
            Rows::Listed(_) => size_of_val(self.cells()),
            Rows::Derived(rows) => rows.bytes(),
        };
        rows + self.indexes().iter().map(|index| index.bytes()).sum::<usize>()
    }

    pub fn statistics(&self) -> &Statistics {
        self.statistics.get_or_init(|| match &self.rows {
            Rows::Listed(_) => Statistics::of_cells(self.cells(), self.arity),
            Rows::Derived(rows) => Statistics::of_growing(rows),
        })
    }

    fn indexes(&self) -> MutexGuard<'_, Vec<Arc<Trie>>> {
        self.indexes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The columns of each index there is.
    pub fn orders(&self) -> Vec<Vec<usize>> {
        self.indexes().iter().map(|index| index.columns.clone()).collect()
    }

    pub fn existing_index(&self, columns: &[usize]) -> Option<Arc<Trie>> {
        self.indexes().iter().find(|index| index.columns.starts_with(columns)).cloned()
    }

    /// What building an index takes for a moment, in bytes.
    pub fn index_space(&self, columns: &[usize]) -> usize {
        match &self.rows {
            Rows::Derived(rows) => rows.index_space(columns),
            Rows::Listed(_) => sorting_space(self.size(), columns.len()),
        }
    }

    /// An index whose first levels are `columns`.
    pub fn index(&self, columns: &[usize]) -> Arc<Trie> {
        self.existing_index(columns).unwrap_or_else(|| {
            let branch = |blocks: &Range<u32>| self.branch(columns, blocks.clone());
            let mut index = match &self.shares(columns[0])[..] {
                [all] => Trie::join(columns, [branch(all)]),
                shares => Trie::join(columns, shares.par_iter().map(branch).collect::<Vec<_>>()),
            };
            index.shrink();
            if self.words() > LARGE_SHARE_ROWS {
                crate::limits::release_freed_memory();
            }
            let (index, mut indexes) = (Arc::new(index), self.indexes());
            indexes.retain(|shorter| !columns.starts_with(&shorter.columns));
            indexes.push(index.clone());
            index
        })
    }

    /// Ranges of the blocks of a column that hold about as many rows each.
    fn shares(&self, column: usize) -> Vec<Range<u32>> {
        let most = rayon::current_num_threads().max(self.words().div_ceil(LARGE_SHARE_ROWS)).min(8);
        let count = (self.size() / SHARE_ROWS).clamp(1, most);
        let cuts = (1..count).map(|share| self.statistics().quantile(column, share, count) >> 5);
        let bounds = [ALL_BLOCKS.start].into_iter().chain(cuts).chain([ALL_BLOCKS.end]);
        bounds.dedup().tuple_windows().map(|(start, end)| start..end).collect()
    }

    fn branch(&self, columns: &[usize], blocks: Range<u32>) -> Branch {
        if let Rows::Derived(rows) = &self.rows {
            return Branch::of_word_rows(&mut rows.word_rows(columns, blocks), columns.len());
        }
        let mut rows = Vec::with_capacity(self.size() * columns.len());
        for row in self.cells().chunks_exact(self.arity).filter(|row| blocks.contains(&(row[columns[0]] >> 5))) {
            columns.iter().for_each(|&column| rows.push(row[column]));
        }
        Branch::of_rows(rows, columns.len())
    }

    fn whole_index(&self) -> Arc<Trie> {
        let existing = self.indexes().iter().find(|index| index.columns.len() == self.arity).cloned();
        existing.unwrap_or_else(|| self.index(&(0..self.arity).collect::<Vec<_>>()))
    }

    /// Visits each distinct row.
    pub fn each_row(&self, mut visit: impl FnMut(&[Value])) {
        let Rows::Derived(rows) = &self.rows else { return self.whole_index().each_row(&[], &mut visit) };
        let (mut row, set_column) = (vec![0; self.arity], rows.set_column());
        for (key, words) in rows.groups() {
            rows.columns.iter().zip(key).for_each(|(&column, &cell)| row[column] = cell);
            for value in words.iter().flat_map(|word| word.values()) {
                row[set_column] = value;
                visit(&row);
            }
        }
    }

    /// The distinct rows that have the given value in each of the given columns.
    pub fn rows_with(&self, cells: &[(usize, Value)]) -> Vec<Vec<Value>> {
        let (mut columns, prefix): (Vec<usize>, Vec<Value>) = cells.iter().copied().unzip();
        columns.extend((0..self.arity).filter(|column| cells.iter().all(|cell| cell.0 != *column)));
        let mut rows = Vec::new();
        self.index(&columns).each_row(&prefix, &mut |row| rows.push(row.to_vec()));
        rows
    }

    pub fn to_table(&self, columns: Vec<Column>) -> Table {
        let (width, mut table) = (columns.len(), Table::new(columns));
        self.each_row(|row| table.push(&row[..width]));
        table
    }
}
