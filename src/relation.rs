//! Tables of values: what extractors write, what the engine reads and answers, what renderers show.

use std::cmp::Ordering;
use std::fmt;

use rayon::slice::ParallelSliceMut;

use crate::symbol::Symbol;

/// One cell: a symbol's id, or the bits of a number. Its column's [`Kind`] says which.
pub type Value = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Symbol,
    Number,
    Unsigned,
    Float,
}

impl Kind {
    /// The order that users see: symbols by their text, numbers by their size.
    pub fn compare(self, left: Value, right: Value) -> Ordering {
        match self {
            _ if left == right => Ordering::Equal,
            Self::Symbol => Symbol::from_id(left).as_str().cmp(Symbol::from_id(right).as_str()),
            Self::Number => (left as i32).cmp(&(right as i32)),
            Self::Unsigned => left.cmp(&right),
            Self::Float => f32::from_bits(left).total_cmp(&f32::from_bits(right)),
        }
    }

    pub fn show(self, value: Value) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::Symbol => f.write_str(Symbol::from_id(value).as_str()),
            Self::Number => write!(f, "{}", value as i32),
            Self::Unsigned => write!(f, "{value}"),
            Self::Float => write!(f, "{}", f32::from_bits(value)),
        })
    }

    pub fn parse(self, text: &str) -> Option<Value> {
        match self {
            Self::Symbol => Some(Symbol::intern(text).id()),
            Self::Number => text.parse::<i32>().ok().map(|number| number as u32),
            Self::Unsigned => text.parse().ok(),
            Self::Float => text.parse().ok().map(f32::to_bits),
        }
    }
}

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
            let cells = self.columns.iter().zip(left.iter().zip(*right));
            let mut orders = cells.map(|(column, (&left, &right))| column.kind.compare(left, right));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
        rows.dedup();
        Self { columns: self.columns.clone(), cells: rows.concat(), len: rows.len() }
    }
}
