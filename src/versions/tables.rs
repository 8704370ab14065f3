//! A difference as rows, for rules about two versions.

use rustc_hash::FxHashSet;

use super::Difference;
use crate::datalog::Engine;
use crate::diagnostic::Result;
use crate::facts::{Facts, RELATIONS, rows, supply};
use crate::relation::{Kind, Value};
use crate::symbol::Symbol;

/// The relations that `Differs` speaks of.
const COMPARED_RELATIONS: [&str; 9] =
    ["Inherit", "Declares", "Modifier", "Override", "Call", "FieldRead", "FieldWrite", "ReturnType", "FieldType"];

impl Difference {
    /// Sets the rows of `Became`, `BodyChanged`, `Rebound` and `Differs`.
    pub fn supply(&self, engine: &mut Engine, before: &Facts, after: &Facts) -> Result<()> {
        supply(engine, self.matches.pairs.iter().map(|&(before, after)| rows::Became { before, after }))?;
        supply(engine, self.changed_bodies.iter().map(|&(before, after)| rows::BodyChanged { before, after }))?;
        let rebound = self.rebindings.iter().map(|it| {
            let (before, after) = (it.method_before, it.method_after);
            rows::Rebound { before, after, was: it.was, now: it.now, was_via: it.was_via, now_via: it.now_via }
        });
        supply(engine, rebound)?;
        let differs = self.differing_relations(before, after).into_iter().map(|row| row.map(Symbol::intern));
        supply(engine, differs.map(|[relation, change]| rows::Differs { relation, change }))
    }

    /// The rows of `Differs`.
    pub fn differing_relations(&self, before: &Facts, after: &Facts) -> Vec<[&'static str; 2]> {
        let mut differs = Vec::new();
        for (index, layout) in
            RELATIONS.iter().enumerate().filter(|(_, layout)| COMPARED_RELATIONS.contains(&layout.name))
        {
            // The names come first in each of these relations, and the places after them.
            let columns = layout.columns();
            let names = columns.iter().take_while(|it| it.kind == Kind::Symbol && it.name != "file").count();
            let rows = |facts: &Facts, name: &dyn Fn(Symbol) -> Symbol| -> FxHashSet<Vec<Value>> {
                let rows = facts.tables[index].chunks_exact(layout.cells.len());
                rows.map(|row| row[..names].iter().map(|&cell| name(Symbol::from_id(cell)).id()).collect()).collect()
            };
            let old = rows(before, &|name| self.matches.later(name).first().copied().unwrap_or(name));
            let new = rows(after, &|name| name);
            differs.extend((!new.is_subset(&old)).then_some([layout.name, "gained"]));
            differs.extend((!old.is_subset(&new)).then_some([layout.name, "lost"]));
        }
        differs
    }
}
