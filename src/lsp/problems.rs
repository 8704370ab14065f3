//! Errors and violations as diagnostics, and the fixes for misspelt names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::client::wording;
use super::documents::{Document, Shared, uri_of};
use crate::check::{Report, Standing};
use crate::diagnostic::Diagnostic;
use crate::editing::Lines;
use crate::java::Provenance;

/// What the editor shows, by file.
#[derive(Default)]
pub struct Published {
    pub mistakes: BTreeMap<PathBuf, Vec<Json>>,
    violations: BTreeMap<PathBuf, Vec<Json>>,
}

impl Published {
    pub fn send(&self, path: &Path, shared: &Shared) {
        let all: Vec<_> = [&self.mistakes, &self.violations].iter().filter_map(|it| it.get(path)).flatten().collect();
        let uri = shared.state().documents.get(path).map_or_else(|| uri_of(path), |it| it.uri.clone());
        shared.client.tell("textDocument/publishDiagnostics", json!({"uri": uri, "diagnostics": all}));
    }

    pub fn set_violations(&mut self, report: Option<&Report>, provenance: &Provenance, shared: &Shared) {
        let earlier = std::mem::take(&mut self.violations);
        for rule in report.iter().flat_map(|it| &it.rules) {
            let placed = rule.reported().map(|it| (it.place.as_ref().unwrap_or(&rule.defined_at), it));
            for (file, found) in crate::order::groups(placed.map(|(place, it)| (&place.file, (place.line, it)))) {
                let source = provenance.source(file);
                let Ok(path) = source.map_or(Path::new(file), |it| &it.path).canonicalize() else { continue };
                let text =
                    source.map_or_else(|| crate::files::read_text(&path, None), |it| it.text()).unwrap_or_default();
                let lines = Lines::of(&text);
                self.violations.entry(path).or_default().extend(found.into_iter().map(|(line, violation)| {
                    let line = line.saturating_sub(1) as usize;
                    let (whole, width) = (lines.line(line), |text: &str| text.encode_utf16().count());
                    let ends = [width(whole) - width(whole.trim_start()), width(whole)];
                    let [start, end] = ends.map(|character| json!({"line": line, "character": character}));
                    json!({
                        "range": {"start": start, "end": end}, "source": "rolecall", "code": rule.id,
                        "severity": if violation.standing == Standing::Warning { 2 } else { 1 }, "message": violation.message,
                    })
                }));
            }
        }
        let paths = earlier.keys().chain(self.violations.keys().filter(|path| !earlier.contains_key(*path)));
        paths.filter(|path| earlier.get(*path) != self.violations.get(*path)).for_each(|path| self.send(path, shared));
    }
}

/// One that points into another file, or nowhere, stands at the start of this one.
pub fn mistake(document: &Document, diagnostic: &Diagnostic) -> Json {
    let is_here = |(source, span): &(&crate::diagnostic::Source, crate::diagnostic::Span)| {
        source.place_of(span.start as usize).0 == document.source.name
    };
    let (place, mut message) = (diagnostic.spans().find(is_here), wording(diagnostic));
    if let Some((source, span)) = diagnostic.spans().next().filter(|first| !is_here(first)) {
        let (file, line) = source.place_of(span.start as usize);
        message = format!("{file}:{line}: {message}");
    }
    let ends = place.map(|(source, span)| [span.start, span.end].map(|offset| source.position_of(offset as usize)));
    let [start, end] = ends.unwrap_or_default().map(|[line, character]| json!({"line": line, "character": character}));
    let written = place.map_or("", |(source, span)| source.text.get(span.range()).unwrap_or_default());
    let respelt = |name: &String| match written.chars().next() {
        Some('"') => crate::lexer::quote(name),
        Some(sigil @ ('$' | '@')) if !name.starts_with(sigil) => format!("{sigil}{name}"),
        _ => name.clone(),
    };
    let fixes: Vec<_> = diagnostic.suggestions().iter().filter(|_| !written.is_empty()).map(respelt).collect();
    json!({
        "range": {"start": start, "end": end}, "severity": if diagnostic.is_error() { 1 } else { 2 },
        "source": "rolecall", "code": diagnostic.code(), "message": message, "data": fixes,
    })
}

/// The editor gives a diagnostic back with the spellings that we put into it.
pub fn fixes(params: &Json) -> Json {
    let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
    let ours =
        params["context"]["diagnostics"].as_array().into_iter().flatten().filter(|it| it["source"] == "rolecall");
    let spellings = ours.flat_map(|it| it["data"].as_array().into_iter().flatten().map(move |text| (it, text)));
    let fix = |(diagnostic, text): (&Json, &Json)| {
        let title = format!("Change to {}", text.as_str().unwrap_or_default());
        let edit = json!({"changes": {uri: [{"range": diagnostic["range"], "newText": text}]}});
        json!({"title": title, "kind": "quickfix", "diagnostics": [diagnostic], "edit": edit})
    };
    spellings.map(fix).collect()
}
