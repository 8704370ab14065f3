//! The result of `check` as a comment for a pull request.

use std::fmt::Write;
use std::path::Path;

use itertools::Itertools;

use super::findings::from_root;
use super::{conclusion, remarks};
use crate::check::{Report, Rule};
use crate::datalog::Place;
use crate::order::Ordered;
use crate::render::{Style, escape_markdown};

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;
const MOST_LINES_OF_A_CHECK: usize = 25;

pub fn markdown(report: &Report, root: &Path) -> String {
    let mut text = format!("### rolecall check {}\n", escape_markdown(&conclusion(report, Style::PLAIN)));
    let (quiet, others): (Vec<&Rule>, Vec<&Rule>) =
        report.rules.iter().partition(|rule| rule.reported().next().is_none());
    let sections =
        others.ordered_by_key(|rule| rule.failures().next().is_none()).into_iter().map(|rule| section(rule, root));
    let passed = (!quiet.is_empty())
        .then(|| format!("\n✅ {}\n", quiet.iter().map(|rule| escape_markdown(&rule.id)).join(", ")));
    for part in sections.chain(passed) {
        if text.len() + part.len() > MOST_BYTES {
            return text + "\nThe rest does not fit in a comment; `rolecall check` shows it.\n";
        }
        text += &part;
    }
    text
}

fn section(rule: &Rule, root: &Path) -> String {
    let mark = if rule.failures().next().is_some() { "❌" } else { "⚠️" };
    let [id, description] = [&rule.id, &rule.description].map(|text| escape_markdown(text));
    let mut text = format!("\n#### {mark} {id}: {}\n\n{description}\n\n| Where | What |\n|---|---|\n", remarks(rule));
    for violation in rule.reported().take(MOST_LINES_OF_A_CHECK) {
        let Place { file, line } = violation.place.as_ref().unwrap_or(&rule.defined_at);
        let place = Place { file: from_root(file, root), line: *line }.to_string();
        let _ = writeln!(text, "| {} | {} |", escape_markdown(&place), escape_markdown(&violation.message));
    }
    match rule.reported().count().saturating_sub(MOST_LINES_OF_A_CHECK) {
        0 => text,
        more => format!("{text}\nAnd {more} more.\n"),
    }
}
