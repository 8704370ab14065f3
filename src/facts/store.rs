//! Typed rows of the schema's relations, and the container that extractors fill.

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

impl Cell for Symbol {
    const TYPE: CellType = CellType::Symbol;
    fn pack(self) -> Value {
        self.id()
    }
    fn unpack(value: Value) -> Self {
        Self::from_id(value)
    }
}

impl Cell for i32 {
    const TYPE: CellType = CellType::Number;
    fn pack(self) -> Value {
        self as u32
    }
    fn unpack(value: Value) -> Self {
        value as i32
    }
}

impl Cell for Node {
    const TYPE: CellType = CellType::Node;
    fn pack(self) -> Value {
        self.0
    }
    fn unpack(value: Value) -> Self {
        Self(value)
    }
}

pub trait Row: Sized {
    /// The place of its relation in [`RELATIONS`].
    const INDEX: usize;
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
}

macro_rules! relations {
    ($($index:literal $name:ident { $($column:ident: $type:ty),* })*) => {
        /// A struct for each relation, with a field for each column.
        pub mod rows {
            use super::{Cell, Node, Row, Symbol, Value};
            $(
                #[derive(Clone, Copy)]
                pub struct $name { $(pub $column: $type),* }

                impl Row for $name {
                    const INDEX: usize = $index;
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

        /// The relations that are extracted from Java, in the schema's order.
        pub const RELATIONS: &[Layout] = &[$(
            Layout { name: stringify!($name), cells: &[$(<$type>::TYPE),*], fields: &[$(stringify!($column)),*] }
        ),*];
    };
}

include!("rows.rs");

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

    pub fn new_node(&mut self) -> Node {
        self.node_count += 1;
        Node(self.node_count - 1)
    }

    /// Adds the rows of `other`, whose nodes are numbered on from ours.
    pub fn append(&mut self, other: &Self) {
        for ((layout, ours), theirs) in RELATIONS.iter().zip(&mut self.tables).zip(&other.tables) {
            let start = ours.len();
            ours.extend_from_slice(theirs);
            for (column, _) in layout.cells.iter().enumerate().filter(|(_, cell)| **cell == CellType::Node) {
                let nodes = ours[start..].iter_mut().skip(column).step_by(layout.cells.len());
                nodes.for_each(|node| *node += self.node_count);
            }
        }
        self.node_count += other.node_count;
    }
}
