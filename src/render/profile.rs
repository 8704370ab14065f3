//! Time and rows for each rule, and the plans that were chosen.

use serde_json::json;

use super::table::{Cell, Grid, row};
use super::{Format, Style, count, printable};
use crate::datalog::profile::{Action, PlanStep, Profile, Reading, RuleProfile};
use crate::order::Ordered;

/// The table shows the plans of this many of the slowest rules; JSON has them all.
const PLANS_SHOWN: usize = 10;

pub fn profile(profile: &Profile, format: Format) -> String {
    let rules = profile.rules.iter().ordered_by_key(|rule| std::cmp::Reverse(rule.time));
    let milliseconds = |rule: &RuleProfile| rule.time.as_secs_f64() * 1000.0;
    let (rows, time): (usize, f64) =
        (rules.iter().map(|rule| rule.rows).sum(), rules.iter().map(|rule| milliseconds(rule)).sum());
    if format == Format::Json {
        let rules = rules.iter().map(|rule| {
            let plan: Vec<_> = rule.plan.iter().map(|step| json!({"depth": step.depth, "step": describe(step)})).collect();
            json!({
                "relation": rule.relation, "file": rule.place.file, "line": rule.place.line,
                "milliseconds": milliseconds(rule), "rows": rule.rows, "runs": rule.runs, "plans": rule.plans, "plan": plan,
            })
        });
        return format!("{:#}", json!({"milliseconds": time, "rows": rows, "rules": rules.collect::<Vec<_>>()}));
    }
    let place = |rule: &RuleProfile| rule.place.to_string();
    let mut grid = Grid::new(["ms", "rows", "runs", "plans", "relation", "rule"]);
    for rule in &rules {
        let time = Cell::number(format!("{:.1}", milliseconds(rule)));
        grid.push(row![time, rule.rows, rule.runs, rule.plans, &rule.relation, place(rule)]);
    }
    let mut text = grid.render(format, Style { colour: false });
    if format == Format::Table {
        for rule in rules.iter().take(PLANS_SHOWN) {
            text += &format!("\nplan of {} ({})\n", rule.relation, printable(&place(rule)));
            text.extend(
                rule.plan.iter().map(|step| format!("{}{}\n", "  ".repeat(step.depth + 1), printable(&describe(step)))),
            );
        }
        text += &format!("\n{} derived in {time:.1} ms", count(rows, "row"));
    }
    text
}

fn describe(step: &PlanStep) -> String {
    let atom = |reading: &Reading| format!("{}{}", if reading.is_fresh { "new " } else { "" }, reading.atom);
    match &step.action {
        Action::Bind(variable, readings, is_bounded) => {
            let atoms: Vec<String> = readings.iter().map(atom).collect();
            format!("for {variable} in {}{}", atoms.join(" and "), if *is_bounded { ", within its bounds" } else { "" })
        }
        Action::Seek(value, reading) => format!("find {value} in {}", atom(reading)),
        Action::Test(text) => format!("compute {text}"),
        Action::Ahead => "join first, without repeats:".into(),
        Action::Exists => "if there is any:".into(),
        Action::Absent => "if there is none:".into(),
        Action::Aggregate(name) => format!("take the {name} of:"),
    }
}
