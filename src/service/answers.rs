//! An answer as its reader wants it: in an order, cut short, and with nodes in words.

use std::cmp::Ordering;
use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::Service;
use super::vocabulary::{EARLIER_NODE, NODE, node_text};
use crate::datalog::{ColumnInfo, Goal};
use crate::diagnostic::{Diagnostic, Result};
use crate::relation::{Column, Kind, Table, Value};
use crate::symbol::Symbol;

/// `COLUMN`, `COLUMN:asc` or `COLUMN:desc`.
#[derive(Clone, Debug)]
pub struct SortKey {
    column: String,
    is_descending: bool,
}

impl FromStr for SortKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once(':').unwrap_or((text, "asc")) {
            (column, order @ ("asc" | "desc")) => Ok(Self { column: column.into(), is_descending: order == "desc" }),
            _ => Err("expected COLUMN or COLUMN:desc"),
        }
    }
}

/// Which rows of an answer are wanted, and in which order.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The first key decides first. Rows that tie keep the usual order.
    pub sort: Vec<SortKey>,
    pub limit: Option<usize>,
}

pub struct Answer {
    pub rows: Table,
    /// How many rows there are before the limit.
    pub total: usize,
    columns: Vec<ColumnInfo>,
}

impl Selection {
    /// Fails for a key that is a column of none of the goals.
    pub fn check(&self, goals: &[Goal]) -> Result<()> {
        let names = || goals.iter().flat_map(|goal| &goal.columns).map(|column| column.name.as_str());
        let Some(SortKey { column, .. }) = self.sort.iter().find(|key| names().all(|name| name != key.column)) else {
            return Ok(());
        };
        let error = Diagnostic::error("unknown-column", format!("the answer has no column `{column}` to sort by"));
        let known: Vec<_> = names().collect();
        Err(if known.is_empty() { error } else { error.help(format!("its columns are `{}`", known.join("`, `"))) })
    }

    /// `sorted` is the whole answer to `goal`.
    pub fn apply(&self, goal: &Goal, sorted: Table) -> Answer {
        let (total, columns) = (sorted.len(), goal.columns.clone());
        let place = |key: &SortKey| Some((columns.iter().position(|it| it.name == key.column)?, key.is_descending));
        let keys: Vec<_> = self.sort.iter().filter_map(place).collect();
        if keys.is_empty() && self.limit.is_none() {
            return Answer { rows: sorted, total, columns };
        }
        let mut rows: Vec<&[Value]> = sorted.rows().collect();
        rows.sort_by(|left, right| {
            let mut orders = keys.iter().map(|&(at, is_descending)| {
                let order = columns[at].kind.compare(left[at], right[at]);
                if is_descending { order.reverse() } else { order }
            });
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
        // Whether a goal with no variable holds is no matter of rows.
        let limit = self.limit.filter(|_| !columns.is_empty()).unwrap_or(usize::MAX);
        let mut kept = Table::new(sorted.columns().to_vec());
        rows.into_iter().take(limit).for_each(|row| kept.push(row));
        Answer { rows: kept, total, columns }
    }
}

impl Answer {
    /// Whether it speaks of sites, values or blocks, whose numbers hold only until the program is read again.
    pub fn has_nodes(&self) -> bool {
        self.columns.iter().any(|column| [NODE, EARLIER_NODE].contains(&&*column.type_name))
    }

    pub fn column_types(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.type_name.as_str())
    }
}

impl Service {
    /// The first `limit` rows, with each site, value or block as its place and what is written there.
    pub fn in_words(&self, answer: &Answer, limit: usize) -> Table {
        let home = |column: &ColumnInfo| match &*column.type_name {
            NODE => Some(self),
            EARLIER_NODE => self.earlier_version(),
            _ => None,
        };
        let homes: Vec<_> = answer.columns.iter().map(home).collect();
        let column =
            |(it, home): (&ColumnInfo, &Option<_>)| Column::new(&it.name, home.map_or(it.kind, |_| Kind::Symbol));
        let mut table = Table::new(answer.columns.iter().zip(&homes).map(column).collect());
        let mut texts = vec![FxHashMap::<Value, Value>::default(); homes.len()];
        for row in answer.rows.rows().take(limit) {
            crate::limits::checkpoint();
            let cells = row.iter().zip(&homes).zip(&mut texts).map(|((&cell, home), texts)| match home {
                Some(home) => {
                    *texts.entry(cell).or_insert_with(|| Symbol::intern(&node_text(home.engine.facts(), cell)).id())
                }
                None => cell,
            });
            table.push(&cells.collect::<Vec<_>>());
        }
        table
    }
}
