//! The engine against a naive evaluator, and its behaviour rule by rule.

mod errors;
mod extensions;
mod language;
mod naive;
mod properties;
mod random;

use super::{Engine, Origin};
use crate::diagnostic::{Result, Source};
use crate::relation::Table;

fn engine(rules: &str) -> Result<Engine> {
    let mut engine = Engine::new();
    engine.add_module("main", Source::new("main.dl", rules), Origin::User)?;
    engine.check("main")?;
    Ok(engine)
}

/// Rows in order, with `;` between them and a space between their cells.
fn show(table: &Table) -> String {
    let cells = |row: &[u32]| {
        table.columns().iter().zip(row).map(|(column, &cell)| column.kind.show(cell).to_string()).collect::<Vec<_>>()
    };
    table.sorted().rows().map(|row| cells(row).join(" ")).collect::<Vec<_>>().join("; ")
}

fn ask(engine: &mut Engine, goal: &str) -> Result<String> {
    let goal = engine.goal(&Source::new("goal", goal))?;
    Ok(show(&engine.query(&goal)?))
}

#[track_caller]
fn answers(rules: &str, goal: &str) -> String {
    engine(rules).and_then(|mut engine| ask(&mut engine, goal)).unwrap_or_else(|error| panic!("{error}"))
}
