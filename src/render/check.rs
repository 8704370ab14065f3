//! The result of `check`.

mod ci;
mod findings;
mod markdown;
mod sarif;

pub use ci::{github, gitlab, junit};
use itertools::Itertools;
pub use markdown::markdown;
pub use sarif::sarif;
use serde_json::json;

use super::chart::place_cells;
use super::table::{Grid, row};
use super::{Format, Style, count, printable};
use crate::check::{Question, Report, Rule, Standing, Violation};

pub fn report(report: &Report, format: Format, style: Style) -> String {
    match format {
        Format::Table => {
            let lines = report.rules.iter().flat_map(|rule| rule_lines(rule, style));
            lines.chain([String::new(), conclusion(report, style)]).join("\n")
        }
        Format::Csv => {
            let mut grid = Grid::new(["rule", "status", "file", "line", "message"]);
            for rule in &report.rules {
                for Violation { place, message, standing, .. } in &rule.violations {
                    let [file, line] = place_cells(place.as_ref());
                    grid.push(row![&rule.id, standing.name(), file, line, message]);
                }
            }
            grid.render(format, style)
        }
        Format::Json => format!("{:#}", json(report)),
    }
}

pub fn json(report: &Report) -> serde_json::Value {
    let rules: Vec<_> = report.rules.iter().map(rule_json).collect();
    let fixed = report.baseline.fixed.iter().map(|key| json!({"rule": key.rule, "symbols": key.symbols}));
    let unread = report.other_languages.iter().map(|(name, files)| json!({"language": name, "files": files}));
    let (fixed, unread): (Vec<_>, Vec<_>) = (fixed.collect(), unread.collect());
    json!({"passes": report.passes(), "rules": rules, "fixed": fixed, "unread": unread})
}

/// Such as `2 violations, 40 classes checked, 3 frozen`.
fn remarks(rule: &Rule) -> String {
    let (failures, reported) = (rule.failures().count(), rule.reported().count());
    let (warnings, frozen) = (reported - failures, rule.violations.len() - reported);
    let remarks = [
        (failures > 0, count(failures, "violation")),
        (warnings > 0, count(warnings, "warning")),
        (true, format!("{} checked", count(rule.checked.0, rule.checked.1))),
        (frozen > 0, format!("{frozen} frozen")),
        (rule.excused > 0, format!("{} excused", rule.excused)),
        (rule.exempt_methods > 0, format!("{} exempt", count(rule.exempt_methods, "abstract method"))),
    ];
    remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)).join(", ")
}

fn located(rule: &Rule, violation: &Violation) -> String {
    let place = violation.place.as_ref().unwrap_or(&rule.defined_at).to_string();
    format!("{}: {}", printable(&place), printable(&violation.message))
}

fn rule_lines(rule: &Rule, style: Style) -> Vec<String> {
    let fails = rule.failures().next().is_some();
    let mark = match rule.reported().next() {
        None => style.good("ok  "),
        Some(_) if fails => style.bad("FAIL"),
        Some(_) => style.doubtful("warn"),
    };
    let mut lines = vec![format!("{mark}  {}: {}", style.bold(&printable(&rule.id)), remarks(rule))];
    let line = |violation: &Violation| {
        let note = if fails && violation.standing == Standing::Warning { " (warning)" } else { "" };
        format!("      {}{note}", located(rule, violation))
    };
    lines
        .extend(rule.reported().filter(|one| rule.tangles.is_empty() || one.standing == Standing::Unchecked).map(line));
    for tangle in rule.tangles.iter().filter(|tangle| !tangle.cut.is_empty()) {
        let (size, packages) = (count(tangle.packages.len(), rule.checked.1), tangle.packages.join(", "));
        lines.push(format!("      {}: {}", style.bold(&format!("a tangle of {size}")), printable(&packages)));
        let is_inside = |cut: &&Violation| cut.symbols.first().is_some_and(|from| tangle.packages.contains(&&**from));
        lines.extend(rule.reported().filter(is_inside).map(line));
    }
    lines
}

/// The library, for `rules list`.
pub fn questions(questions: &[Question], format: Format, style: Style) -> String {
    let mut grid = Grid::new(["question", "kind", "limit", "about"]);
    for Question { name, is_check, limit, about, .. } in questions {
        let kind = if *is_check { "check" } else { "relations" };
        grid.push(row![name, kind, limit.as_deref().unwrap_or_default(), about]);
    }
    grid.render(format, style)
}

fn conclusion(report: &Report, style: Style) -> String {
    let failed = report.rules.iter().filter(|rule| rule.failures().next().is_some()).count();
    let checks = count(report.rules.len(), "check");
    let verdict = if failed == 0 {
        style.good(&format!("passed: {checks}"))
    } else {
        style.bad(&format!("failed: {failed} of {checks}"))
    };
    let (fixed, unseen) = (report.baseline.fixed.len(), report.baseline.unseen);
    let warnings = report.count(Standing::Warning);
    let remarks = [
        (warnings > 0).then(|| count(warnings, "warning")),
        other_languages(report),
        (fixed > 0).then(|| format!("{} fixed, which --prune-baseline drops", count(fixed, "baseline entry"))),
        (unseen > 0)
            .then(|| format!("{} kept for code or checks that this run did not see", count(unseen, "baseline entry"))),
    ];
    [verdict].into_iter().chain(remarks.into_iter().flatten()).join("; ")
}

/// Such as `2 Kotlin files not checked`.
pub fn other_languages(report: &Report) -> Option<String> {
    let counts = report.other_languages.iter().map(|(language, &files)| count(files, &format!("{language} file")));
    let counts: Vec<String> = counts.collect();
    (!counts.is_empty()).then(|| format!("{} not checked", counts.join(", ")))
}

fn rule_json(rule: &Rule) -> serde_json::Value {
    let violations = rule.violations.iter().map(|Violation { place, message, symbols, standing, .. }| {
        let (file, line) = (place.as_ref().map(|place| &place.file), place.as_ref().map(|place| place.line));
        json!({"status": standing.name(), "message": message, "file": file, "line": line, "symbols": symbols})
    });
    let tangles = rule.tangles.iter().map(|tangle| {
        let edges = tangle.edges.iter().map(|edge| {
            let is_cut = tangle.cut.iter().any(|(cut, _)| cut == edge);
            json!({"from": edge.from, "to": edge.to, "uses": edge.weight, "cut": is_cut, "frozen": edge.is_frozen})
        });
        json!({"packages": tangle.packages, "edges": edges.collect::<Vec<_>>()})
    });
    json!({
        "id": rule.id,
        "description": rule.description,
        "passes": rule.failures().next().is_none(),
        "defined": rule.defined_at,
        "summary": remarks(rule),
        "checked": rule.checked.0,
        "exempt": rule.exempt_methods,
        "excused": rule.excused,
        "violations": violations.collect::<Vec<_>>(),
        "tangles": tangles.collect::<Vec<_>>(),
    })
}
