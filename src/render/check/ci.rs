//! The formats of CI services: GitHub's workflow commands, GitLab's Code Quality report, and JUnit XML.
//!
//! Frozen violations are left out of all three.

use std::fmt::Write;
use std::path::Path;

use itertools::Itertools;
use serde_json::json;

use super::findings::{findings, from_root};
use super::{conclusion, located};
use crate::check::{Report, Rule, Standing};
use crate::order::Ordered;
use crate::render::{Style, count, escape_xml, printable};

pub fn github(report: &Report, root: &Path) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let mut text = String::new();
    // A step shows only its first annotations, so errors come first.
    for finding in findings(report).ordered_by_key(|finding| finding.is_warning()) {
        let (level, place) = (if finding.is_warning() { "warning" } else { "error" }, finding.place());
        let line = if place.line > 0 { format!(",line={}", place.line) } else { String::new() };
        let (file, title) = (property(&from_root(&place.file, root)), property(&finding.rule.id));
        let message = printable(&data(&finding.violation.message)).into_owned();
        let _ = writeln!(text, "::{level} file={file}{line},title={title}::{message}");
    }
    text + &conclusion(report, Style::PLAIN)
}

pub fn gitlab(report: &Report, root: &Path) -> String {
    let issues = findings(report).map(|finding| {
        let place = finding.place();
        json!({
            "description": finding.violation.message,
            "check_name": finding.rule.id,
            // GitLab shows one issue of those that share it.
            "fingerprint": format!("{:016x}{:08x}", finding.hash, finding.repeat),
            "severity": if finding.is_warning() { "minor" } else { "major" },
            "location": {"path": from_root(&place.file, root), "lines": {"begin": place.line.max(1)}},
        })
    });
    format!("{:#}\n", serde_json::Value::from_iter(issues))
}

/// A test case for each check. Warnings are its output.
pub fn junit(report: &Report) -> String {
    let failed = report.rules.iter().filter(|rule| rule.failures().next().is_some()).count();
    let counts = format!(r#"name="rolecall" tests="{}" failures="{failed}" errors="0" time="0""#, report.rules.len());
    let cases: String = report.rules.iter().map(test_case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts} skipped=\"0\">\n\
         {cases}  </testsuite>\n</testsuites>\n"
    )
}

fn test_case(rule: &Rule) -> String {
    let (warnings, failures): (Vec<_>, Vec<_>) = rule.reported().partition(|it| it.standing == Standing::Warning);
    let [warned, failed] =
        [&warnings, &failures].map(|all| escape_xml(&all.iter().map(|it| located(rule, it)).join("\n")));
    let mut text = format!(r#"    <testcase classname="rolecall" name="{}" time="0">"#, escape_xml(&rule.id));
    if !failures.is_empty() {
        let message = escape_xml(&format!("{}: {}", count(failures.len(), "violation"), printable(&rule.description)));
        let _ = write!(text, "\n      <failure type=\"violation\" message=\"{message}\">{failed}</failure>\n    ");
    }
    if !warnings.is_empty() {
        let _ = write!(text, "\n      <system-out>{warned}</system-out>\n    ");
    }
    text + "</testcase>\n"
}
