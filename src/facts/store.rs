//! Typed rows of the schema's relations, and the container that extractors fill.

use std::ops::Range;

use itertools::Itertools;

use crate::datalog::Engine;
use crate::diagnostic::Result;
use crate::relation::{Column, Kind, Value};
use crate::symbol::Symbol;

/// A site, value or block. Each [`Facts`] numbers its own from 0; appending renumbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellType {
    Symbol,
    Number,
    Node,
}

pub trait Cell: Copy {
    const TYPE: CellType;
    fn pack(self) -> Value;
    fn unpack(value: Value) -> Self;
}

macro_rules! cells {
    ($($type:ty: $cell:ident, $pack:expr, $unpack:expr;)*) => {$(
        impl Cell for $type {
            const TYPE: CellType = CellType::$cell;
            fn pack(self) -> Value {
                $pack(self)
            }
            fn unpack(value: Value) -> Self {
                $unpack(value)
            }
        }
    )*};
}

cells! {
    Symbol: Symbol, Symbol::id, Symbol::from_id;
    i32: Number, i32::cast_unsigned, u32::cast_signed;
    u32: Number, u32::from, u32::from;
    Node: Node, |node: Node| node.0, Node;
}

pub trait Row: Sized {
    /// The place of its relation in [`LAYOUTS`].
    const INDEX: usize;
    /// The places of the relations under the same heading of the schema.
    const SECTION: Range<usize>;
    fn write(self, cells: &mut Vec<Value>);
    fn read(cells: &[Value]) -> Self;
}

pub struct Layout {
    pub name: &'static str,
    pub cells: &'static [CellType],
    fields: &'static [&'static str],
}

impl Layout {
    pub fn columns(&self) -> Vec<Column> {
        let kind = |cell| if cell == CellType::Symbol { Kind::Symbol } else { Kind::Number };
        let column = |(field, &cell): (&&str, _)| Column::new(field.trim_end_matches('_'), kind(cell));
        self.fields.iter().zip(self.cells).map(column).collect()
    }

    /// Visits the cells of one type in `rows`.
    pub fn change(&self, rows: &mut [Value], wanted: CellType, mut change: impl FnMut(&mut Value)) {
        for column in self.cells.iter().positions(|&cell| cell == wanted) {
            rows.iter_mut().skip(column).step_by(self.cells.len()).for_each(&mut change);
        }
    }
}

macro_rules! relations {
    ($($index:literal in $first:literal $end:literal $name:ident { $($column:ident: $type:ty),* })*) => {
        /// A struct for each relation, with a field for each column.
        pub mod rows {
            use super::{Cell, Node, Row, Symbol, Value};
            $(
                #[derive(Clone, Copy)]
                pub struct $name { $(pub $column: $type),* }

                impl Row for $name {
                    const INDEX: usize = $index;
                    const SECTION: std::ops::Range<usize> = $first..$end;
                    #[inline]
                    fn write(self, cells: &mut Vec<Value>) {
                        cells.extend_from_slice(&[$(self.$column.pack()),*]);
                    }
                    #[inline]
                    fn read(cells: &[Value]) -> Self {
                        let &[$($column),*] = cells else { unreachable!("rows are cut to their width") };
                        Self { $($column: Cell::unpack($column)),* }
                    }
                }
            )*
        }

        /// Every relation, in the schema's order.
        pub const LAYOUTS: &[Layout] = &[$(
            Layout { name: stringify!($name), cells: &[$(<$type>::TYPE),*], fields: &[$(stringify!($column)),*] }
        ),*];
    };
}

include!(concat!(env!("OUT_DIR"), "/rows.rs"));

/// The relations that are extracted from Java.
pub const RELATIONS: &[Layout] = LAYOUTS.split_at(rows::Event::INDEX).0;

/// Makes `rows` the facts of their relation.
pub fn supply<R: Row>(engine: &mut Engine, rows: impl IntoIterator<Item = R>) -> Result<()> {
    let mut cells = Vec::new();
    rows.into_iter().for_each(|row| row.write(&mut cells));
    engine.insert_cells(LAYOUTS[R::INDEX].name, cells)
}

/// Rows for the relations under one heading of the schema.
pub struct Section {
    first: usize,
    tables: Vec<Vec<Value>>,
}

impl Section {
    pub fn around<R: Row>() -> Self {
        Self { first: R::SECTION.start, tables: vec![Vec::new(); R::SECTION.len()] }
    }

    pub fn add<R: Row>(&mut self, row: R) {
        row.write(&mut self.tables[R::INDEX - self.first]);
    }

    pub fn into_tables(self) -> Vec<(&'static str, Vec<Value>)> {
        LAYOUTS[self.first..].iter().map(|layout| layout.name).zip(self.tables).collect()
    }
}

/// Rows for each of [`RELATIONS`]. A row may be added twice; readers treat tables as sets.
#[derive(Clone)]
pub struct Facts {
    /// The cells of each relation, row after row.
    pub tables: Vec<Vec<Value>>,
    /// Every [`Node`] in the tables is below this.
    pub node_count: u32,
}

impl Default for Facts {
    fn default() -> Self {
        Self { tables: vec![Vec::new(); RELATIONS.len()], node_count: 0 }
    }
}

impl Facts {
    pub fn add<R: Row>(&mut self, row: R) {
        row.write(&mut self.tables[R::INDEX]);
    }

    pub fn rows<R: Row>(&self) -> impl ExactSizeIterator<Item = R> {
        self.tables[R::INDEX].chunks_exact(RELATIONS[R::INDEX].cells.len()).map(R::read)
    }

    pub fn is_empty(&self) -> bool {
        self.tables.iter().all(Vec::is_empty)
    }

    /// Whether the two have the same rows in the same order, but for the numbers of lines.
    pub fn differs_only_in_lines(&self, other: &Self) -> bool {
        RELATIONS.iter().zip(&self.tables).zip(&other.tables).all(|((layout, ours), theirs)| {
            let is_line: Vec<bool> = layout.fields.iter().map(|field| field.ends_with("line")).collect();
            let mut cells = ours.iter().zip(theirs).zip(is_line.iter().cycle());
            ours.len() == theirs.len() && cells.all(|((our, their), &is_line)| is_line || our == their)
        })
    }

    pub fn new_node(&mut self) -> Node {
        self.node_count += 1;
        Node(self.node_count - 1)
    }

    /// Adds the rows of `other`, whose nodes are numbered on from ours.
    pub fn append(&mut self, other: &Self) {
        for ((layout, ours), theirs) in RELATIONS.iter().zip(&mut self.tables).zip(&other.tables) {
            let start = ours.len();
            ours.extend_from_slice(theirs);
            layout.change(&mut ours[start..], CellType::Node, |node| *node += self.node_count);
        }
        self.node_count += other.node_count;
    }
}
