//! SARIF 2.1.0. Frozen violations are left out, since viewers differ on whether a suppressed result is an alert.

use std::path::Path;

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::check::{Key, Report, Rule, Violation};
use crate::datalog::Place;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn sarif(report: &Report) -> String {
    let descriptor = |rule: &Rule| json!({"id": rule.id, "shortDescription": message(&rule.description), "defaultConfiguration": {"level": "error"}});
    let rules = report.rules.iter().enumerate();
    let results = rules.flat_map(|(index, rule)| rule.failures().map(move |violation| result(index, rule, violation)));
    let run = json!({
        "tool": {"driver": {
            "name": "rolecall",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": report.rules.iter().map(descriptor).collect::<Vec<_>>(),
        }},
        "invocations": [{"executionSuccessful": true}],
        "results": results.collect::<Vec<_>>(),
    });
    format!("{:#}\n", json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

/// A single brace would start a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn result(index: usize, rule: &Rule, violation: &Violation) -> Value {
    let mut result = json!({
        "ruleId": rule.id,
        "ruleIndex": index,
        "level": "error",
        "message": message(&violation.message),
        "locations": [{"physicalLocation": location(violation.place.as_ref().unwrap_or(&rule.defined_at))}],
    });
    if !violation.symbols.is_empty() {
        let key = json!(Key::new(&rule.id, &violation.symbols)).to_string();
        result["partialFingerprints"] = json!({"symbols/v1": format!("{:016x}", xxh3_64(key.as_bytes()))});
    }
    result
}

fn location(Place { file, line }: &Place) -> Value {
    let is_absolute = Path::new(file).is_absolute();
    let encode = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        b':' if is_absolute => ":".into(),
        _ => format!("%{byte:02X}"),
    };
    let path: String = file.bytes().map(encode).collect();
    let mut location = match is_absolute {
        true => json!({"artifactLocation": {"uri": format!("file:///{}", path.trim_start_matches('/'))}}),
        false => json!({"artifactLocation": {"uri": path, "uriBaseId": "%SRCROOT%"}}),
    };
    if *line > 0 {
        location["region"] = json!({"startLine": line});
    }
    location
}
