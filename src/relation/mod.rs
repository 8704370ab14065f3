//! Tables of values: what extractors write, what the engine reads and answers, what renderers show.

mod interned;
mod kind;
pub mod record;

use std::cmp::Ordering;

use rayon::slice::ParallelSliceMut;

pub use self::kind::{Kind, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
}

impl Column {
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self { name: name.into(), kind }
    }
}

/// Rows of equal length, stored one after another, in no order and perhaps repeated until sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    columns: Vec<Column>,
    cells: Vec<Value>,
    /// Kept apart, as a table with no columns may still have a row.
    len: usize,
}

impl Table {
    pub fn new(columns: Vec<Column>) -> Self {
        Self::from_cells(columns, Vec::new())
    }

    pub fn from_cells(columns: Vec<Column>, cells: Vec<Value>) -> Self {
        let len = cells.len().checked_div(columns.len()).unwrap_or(0);
        debug_assert_eq!(len * columns.len(), cells.len());
        Self { columns, cells, len }
    }

    pub fn push(&mut self, row: &[Value]) {
        debug_assert_eq!(row.len(), self.columns.len());
        self.cells.extend_from_slice(row);
        self.len += 1;
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn row(&self, index: usize) -> &[Value] {
        &self.cells[index * self.columns.len()..][..self.columns.len()]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Value]> + Clone {
        (0..self.len).map(|index| self.row(index))
    }

    pub fn into_cells(self) -> Vec<Value> {
        self.cells
    }

    /// The distinct rows, in the order of [`Kind::compare`].
    pub fn sorted(&self) -> Self {
        let mut rows: Vec<&[Value]> = self.rows().collect();
        rows.par_sort_unstable_by(|left, right| {
            compare_rows(self.columns.iter().map(|column| column.kind), left, right)
        });
        rows.dedup();
        Self { columns: self.columns.clone(), cells: rows.concat(), len: rows.len() }
    }
}

pub fn compare_rows(kinds: impl Iterator<Item = Kind>, left: &[Value], right: &[Value]) -> Ordering {
    let mut orders = kinds.zip(left.iter().zip(right)).map(|(kind, (&left, &right))| kind.compare(left, right));
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}
