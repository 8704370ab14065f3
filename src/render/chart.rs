//! Verdicts on charts, and detected assignments.

mod picture;

use itertools::Itertools;
pub use picture::{Sketch, picture};
use serde_json::json;

use super::table::{Cell, Grid, row};
use super::{Format, Style, count, printable};
use crate::codechart::{Assignment, Chart, Detection, Finding, FindingKind, Judgement, Value, Verdict};
use crate::datalog::Place;

const WITNESSES_SHOWN: usize = 8;
const ELEMENTS_SHOWN: usize = 12;

fn formula_text(chart: &Chart, judgement: &Judgement) -> String {
    chart.text(chart.formulas[judgement.formula].claim)
}

/// A table shows all that breaks a formula or is exempt from it, and only the first witnesses unless `every_witness`.
pub fn verdict(verdict: &Verdict, every_witness: bool, format: Format, style: Style) -> String {
    match format {
        Format::Table => {
            let judgements = verdict.judgements.iter();
            let lines = judgements.flat_map(|one| judgement_lines(&verdict.chart, one, every_witness, style));
            lines.chain([String::new(), conclusion(verdict, style)]).join("\n")
        }
        Format::Csv => verdict_grid(verdict).render(format, style),
        Format::Json => format!("{:#}", verdict_json(verdict)),
    }
}

fn judgement_lines(chart: &Chart, judgement: &Judgement, every_witness: bool, style: Style) -> Vec<String> {
    let (mark, shown) =
        if judgement.holds() { (style.good("holds"), WITNESSES_SHOWN) } else { (style.bad("FAILS"), 0) };
    let shown = if every_witness { usize::MAX } else { shown };
    let number = format!("({})", judgement.formula + 1);
    let mut lines = vec![format!("{number:>5} {mark}  {}", style.bold(&printable(&formula_text(chart, judgement))))];
    let indented = |text: &str| format!("{:15}{text}", "");
    let others = judgement.findings.iter().filter(|finding| finding.kind != FindingKind::Witness);
    for Finding { sentence, place, .. } in others.chain(judgement.with(FindingKind::Witness).take(shown)) {
        let place = place.iter().map(|place| format!("  {}", style.dim(&printable(&place.to_string()))));
        lines.push(indented(&printable(sentence)) + &place.collect::<String>());
    }
    let hidden = judgement.with(FindingKind::Witness).count().saturating_sub(shown);
    if hidden > 0 && judgement.holds() {
        lines.push(indented(&style.dim(&format!("and {hidden} more (--all shows them)"))));
    }
    lines
}

/// `Composite fails at (11): 1 of 11 formulas`
pub fn conclusion(verdict: &Verdict, style: Style) -> String {
    let (name, formulas) = (printable(&verdict.chart.name), count(verdict.chart.formulas.len(), "formula"));
    let failed = verdict.judgements.iter().filter(|judgement| !judgement.holds());
    let failed: Vec<String> = failed.map(|judgement| format!("({})", judgement.formula + 1)).collect();
    let exempt = match verdict.exempt_methods() {
        0 => String::new(),
        methods => format!("; {} exempt", count(methods, "abstract method")),
    };
    match failed.is_empty() {
        true => format!("{name} {}: {formulas}{exempt}", style.good("holds")),
        false => {
            format!("{name} {} at {}: {} of {formulas}{exempt}", style.bad("fails"), failed.join(", "), failed.len())
        }
    }
}

fn verdict_grid(verdict: &Verdict) -> Grid {
    let mut grid = Grid::new(["number", "formula", "holds", "finding", "element", "message", "file", "line"]);
    for judgement in &verdict.judgements {
        for Finding { kind, sentence, elements, place } in &judgement.findings {
            let (number, formula) = (judgement.formula + 1, formula_text(&verdict.chart, judgement));
            let element = elements.first().map_or("", |element| element.as_str());
            let [file, line] = place_cells(place.as_ref());
            grid.push(row![number, formula, judgement.holds(), kind.name(), element, sentence, file, line]);
        }
    }
    grid
}

pub(super) fn place_cells(place: Option<&Place>) -> [Cell; 2] {
    place.map_or(row!["", ""], |place| row![&place.file, place.line])
}

fn assigned<'a>(chart: &'a Chart, assignment: &'a Assignment) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let variables = chart.variables.iter().zip(assignment).filter(|(variable, _)| !variable.is_constant);
    variables.filter_map(|(variable, value)| Some((&*variable.name, value.as_ref()?)))
}

fn value_json(value: &Value) -> serde_json::Value {
    match value {
        Value::One(entity) => json!(entity),
        Value::Set(elements) => elements.iter().map(value_json).collect(),
    }
}

fn assignment_json(chart: &Chart, assignment: &Assignment) -> serde_json::Value {
    assigned(chart, assignment).map(|(name, value)| (name, value_json(value))).collect()
}

pub fn verdict_json(verdict: &Verdict) -> serde_json::Value {
    let finding = |Finding { kind, sentence, elements, place }: &Finding| {
        let (file, line) = (place.as_ref().map(|place| &place.file), place.as_ref().map(|place| place.line));
        json!({"finding": kind.name(), "message": sentence, "elements": elements, "file": file, "line": line})
    };
    let formula = |judgement: &Judgement| {
        json!({
            "number": judgement.formula + 1,
            "formula": formula_text(&verdict.chart, judgement),
            "holds": judgement.holds(),
            "findings": judgement.findings.iter().map(finding).collect::<Vec<_>>(),
        })
    };
    json!({
        "chart": verdict.chart.name,
        "holds": verdict.holds(),
        "assignment": assignment_json(&verdict.chart, &verdict.assignment),
        "formulas": verdict.judgements.iter().map(formula).collect::<Vec<_>>(),
    })
}

/// A table shows only the first elements of a large set unless `every_element`.
pub fn detection(detection: &Detection, every_element: bool, format: Format, style: Style) -> String {
    let Detection { verdict, assignments, is_complete } = detection;
    let chart = &verdict.chart;
    match format {
        Format::Table => detection_text(detection, every_element, style),
        Format::Csv => {
            let mut grid = Grid::new(["assignment", "variable", "element"]);
            for (number, assignment) in (1_usize..).zip(assignments) {
                for (name, value) in assigned(chart, assignment) {
                    value.entities().into_iter().for_each(|one| grid.push(row![number, name, one]));
                }
            }
            grid.render(format, style)
        }
        Format::Json => {
            let mut report = verdict_json(verdict);
            report["holds"] = json!(!assignments.is_empty());
            report["complete"] = json!(is_complete);
            report["assignments"] = assignments.iter().map(|assignment| assignment_json(chart, assignment)).collect();
            format!("{report:#}")
        }
    }
}

fn detection_text(Detection { verdict, assignments, .. }: &Detection, every_element: bool, style: Style) -> String {
    let chart = &verdict.chart;
    let failed = verdict.judgements.iter().filter(|judgement| !judgement.holds());
    let mut lines: Vec<String> = failed.flat_map(|judgement| judgement_lines(chart, judgement, false, style)).collect();
    let width = chart.variables.iter().filter(|one| !one.is_constant).map(|one| one.name.chars().count()).max();
    for (number, assignment) in (1..).zip(assignments) {
        lines.push(style.bold(&format!("{} {number}", printable(&chart.name))));
        for (name, value) in assigned(chart, assignment) {
            let text = match value {
                Value::One(entity) => entity.to_string(),
                _ => abridged(value, if every_element { usize::MAX } else { ELEMENTS_SHOWN }).join(", "),
            };
            let text = if value.elements().is_empty() { text } else { format!("{{{text}}}") };
            lines.push(format!("  {name:0$} = {1}", width.unwrap_or_default(), printable(&text)));
        }
        lines.push(String::new());
    }
    lines.push(format!("{} of {}", count(assignments.len(), "assignment"), printable(&chart.name)));
    lines.join("\n")
}

/// The short names of a set's elements, with a count in the place of those beyond `limit`.
fn abridged(value: &Value, limit: usize) -> Vec<String> {
    match value.elements() {
        [] => vec![value.short_text()],
        all if all.len() <= limit => all.iter().map(Value::short_text).collect(),
        all => {
            let more = format!("and {} more", all.len() - (limit - 1));
            all[..limit - 1].iter().map(Value::short_text).chain([more]).collect()
        }
    }
}
