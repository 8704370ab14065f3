//! What an engine did with each refactoring, and its distinct bugs.

use serde_json::json;

use crate::order::{Order, Ordered};
use crate::refactor::campaign::{Bug, Case, Finding, Ledger};
use crate::refactor::engine::Response;
use crate::render::table::{Cell, Grid, row};
use crate::render::{Format, Style, count};

fn median(mut times: Vec<u64>) -> u64 {
    times.order_by(Ord::cmp);
    times.get(times.len() / 2).copied().unwrap_or(0)
}

fn bug_grid<'b>(bugs: impl Iterator<Item = &'b Bug<'b>>) -> Grid {
    let mut grid = Grid::new(["engine", "refactoring", "finding", "cause", "cases", "example"]);
    for Bug { cases, smallest, folder } in bugs {
        let finding =
            if smallest.finding == Some(Finding::CompileError) { "compile-error" } else { "changed-behavior" };
        let Case { stance, refactoring, cause, .. } = smallest;
        grid.push(row![stance.name(), refactoring, finding, cause, *cases, folder.display().to_string()]);
    }
    grid
}

/// CSV has a row for each bug.
pub fn campaign(ledger: &Ledger, format: Format, style: Style) -> String {
    let bugs = ledger.bugs();
    let mut tally =
        Grid::new(["refactoring", "programs", "passed", "warned", "refused", "failed", "untested", "passed_wrongly"]);
    for refactoring in ledger.cases.iter().map(|case| case.refactoring.as_str()).distinct() {
        let number = |counts: &dyn Fn(&Case) -> bool| {
            Cell::number(ledger.cases.iter().filter(|it| it.refactoring == refactoring && counts(it)).count())
        };
        let stances = Response::ALL.map(|stance| number(&|case| case.stance == stance));
        let last = [
            number(&|case| case.finding == Some(Finding::Untested)),
            number(&|case| case.stance == Response::Passed && case.is_bug()),
        ];
        tally.push([refactoring.into(), number(&|_| true)].into_iter().chain(stances).chain(last));
    }
    let checked = || ledger.cases.iter().filter(|case| case.finding.is_some());
    let (engine_ms, check_ms) =
        (median(checked().map(|it| it.engine_ms).collect()), median(checked().map(|it| it.check_ms).collect()));
    match format {
        Format::Csv => bug_grid(bugs.iter()).render(format, style),
        Format::Json => {
            let tally: serde_json::Value =
                serde_json::from_str(&tally.render(format, style)).expect("a grid writes JSON");
            format!(
                "{:#}",
                json!({"refactorings": tally, "bugs": bugs, "median_ms": {"engine": engine_ms, "check": check_ms}})
            )
        }
        Format::Table => {
            let mut text = tally.render(format, style);
            for (stance, heading) in
                [(Response::Passed, "that the engine passed as fine"), (Response::Warned, "that the engine warned of")]
            {
                let own = || bugs.iter().filter(|bug| bug.smallest.stance == stance);
                text +=
                    &format!("\n{}\n", style.bold(&format!("{} {heading}", count(own().count(), "distinct problem"))));
                text += &own().next().map(|_| bug_grid(own()).render(format, style)).unwrap_or_default();
            }
            text + &format!("\nThe median case took the engine {engine_ms} ms, and the check {check_ms} ms.")
        }
    }
}
