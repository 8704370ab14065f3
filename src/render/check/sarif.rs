//! SARIF 2.1.0. Frozen violations are left out, since viewers differ on whether a suppressed result is an alert.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::findings::{Finding, findings, from_root};
use crate::check::{Report, Rule};
use crate::datalog::Place;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Paths start from `root`.
pub fn sarif(report: &Report, root: &Path) -> String {
    let descriptor = |rule: &Rule| json!({"id": rule.id, "shortDescription": message(&rule.description), "defaultConfiguration": {"level": "error"}});
    let result = |finding @ Finding { rule, rule_index, violation, hash, repeat }: Finding<'_>| {
        json!({
            "ruleId": rule.id,
            "ruleIndex": rule_index,
            "level": if finding.is_warning() { "warning" } else { "error" },
            "message": message(&violation.message),
            "locations": [{"physicalLocation": location(finding.place(), root)}],
            // GitHub reads only the second, and merges the results that share it.
            "partialFingerprints": {
                "symbols/v1": format!("{hash:016x}"),
                "primaryLocationLineHash": format!("{hash:016x}:{repeat}"),
            },
        })
    };
    let results: Vec<Value> = findings(report).map(result).collect();
    let notes = super::other_languages(report).map(|text| json!({"level": "warning", "message": message(&text)}));
    let run = json!({
        "tool": {"driver": {
            "name": "rolecall",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": report.rules.iter().map(descriptor).collect::<Vec<_>>(),
        }},
        "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": Vec::from_iter(notes)}],
        "results": results,
    });
    format!("{:#}\n", json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

/// A single brace would start a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn location(Place { file, line }: &Place, root: &Path) -> Value {
    let file = &from_root(file, root);
    let is_absolute = Path::new(file).is_absolute();
    let path = utf8_percent_encode(file, ESCAPED).to_string();
    let path = if is_absolute { path.replace("%3A", ":") } else { path };
    let mut location = match is_absolute {
        true => json!({"artifactLocation": {"uri": format!("file:///{}", path.trim_start_matches('/'))}}),
        false => json!({"artifactLocation": {"uri": path, "uriBaseId": "%SRCROOT%"}}),
    };
    if *line > 0 {
        location["region"] = json!({"startLine": line});
    }
    location
}
