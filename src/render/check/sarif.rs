//! SARIF 2.1.0. Frozen violations are left out, since viewers differ on whether a suppressed result is an alert.

use std::collections::HashMap;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::check::{Report, Rule, Violation};
use crate::datalog::Place;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Paths start from `root`.
pub fn sarif(report: &Report, root: &Path) -> String {
    let descriptor = |rule: &Rule| json!({"id": rule.id, "shortDescription": message(&rule.description), "defaultConfiguration": {"level": "error"}});
    let (mut results, mut repeats) = (Vec::new(), HashMap::<u64, usize>::new());
    for (index, rule) in report.rules.iter().enumerate() {
        for violation in rule.failures() {
            let hash = fingerprint(rule, violation);
            let repeat = repeats.entry(hash).and_modify(|count| *count += 1).or_insert(1);
            results.push(json!({
                "ruleId": rule.id,
                "ruleIndex": index,
                "level": "error",
                "message": message(&violation.message),
                "locations": [{"physicalLocation": location(violation.place.as_ref().unwrap_or(&rule.defined_at), root)}],
                // GitHub reads only the second, and merges the results that share it.
                "partialFingerprints": {
                    "symbols/v1": format!("{hash:016x}"),
                    "primaryLocationLineHash": format!("{hash:016x}:{repeat}"),
                },
            }));
        }
    }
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

/// Of what a violation is about, and not of where it stands.
fn fingerprint(rule: &Rule, violation: &Violation) -> u64 {
    let identity = match &violation.key {
        Some(key) => {
            json!({"rule": key.rule, "symbols": key.symbols}).to_string() + key.module.as_deref().unwrap_or_default()
        }
        None => json!([rule.id, violation.message]).to_string(),
    };
    xxh3_64(identity.as_bytes())
}

fn location(Place { file, line }: &Place, root: &Path) -> Value {
    // The source that a class file names may be nowhere on disk.
    let on_disk = Path::new(file).canonicalize().ok();
    let path = on_disk.as_deref().map(|path| path.strip_prefix(root).unwrap_or(path));
    let file = &path.map_or(file.clone(), |path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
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
