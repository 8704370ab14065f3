//! Facts in a form that does not depend on this process's symbols.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::facts::{CellType, Facts, RELATIONS};
use crate::relation::Value;
use crate::symbol::Symbol;

#[derive(Serialize, Deserialize)]
pub struct PackedFacts {
    symbols: Vec<Symbol>,
    /// With places in `symbols` for symbols.
    tables: Vec<Vec<Value>>,
    node_count: u32,
}

fn for_each_symbol(tables: &mut [Vec<Value>], mut change: impl FnMut(&mut Value)) {
    RELATIONS.iter().zip(tables).for_each(|(layout, rows)| layout.change(rows, CellType::Symbol, &mut change));
}

impl PackedFacts {
    pub fn of(facts: &Facts) -> Self {
        let (mut symbols, mut places, mut tables) = (Vec::new(), FxHashMap::default(), facts.tables.clone());
        for_each_symbol(&mut tables, |cell| {
            *cell = *places.entry(*cell).or_insert_with(|| {
                symbols.push(Symbol::from_id(*cell));
                symbols.len() as Value - 1
            });
        });
        Self { symbols, tables, node_count: facts.node_count }
    }

    pub fn unpack(mut self) -> Facts {
        for_each_symbol(&mut self.tables, |cell| *cell = self.symbols[*cell as usize].id());
        Facts { tables: self.tables, node_count: self.node_count }
    }
}
