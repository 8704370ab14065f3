//! The answers that need only the text of a file.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::documents::{Document, range};
use crate::datalog;
use crate::diagnostic::Span;
use crate::editing::{self, FileKind, Lines, Mention, PieceKind, Sort, mentions, pieces};
use crate::render::count;
use crate::service::OfferKind;

pub const COUNT_ROWS: &str = "rolecall.countRows";
pub const TOKEN_TYPES: [&str; 13] = [
    "function",
    "variable",
    "type",
    "namespace",
    "event",
    "enumMember",
    "class",
    "keyword",
    "operator",
    "number",
    "string",
    "comment",
    "macro",
];

/// Its type of token, and its kind of symbol in an outline.
fn presentation(sort: Sort) -> (&'static str, u8) {
    match sort {
        Sort::Relation => ("function", 12),
        Sort::Variable => ("variable", 13),
        Sort::Type => ("type", 23),
        Sort::Module => ("namespace", 2),
        Sort::Event => ("event", 24),
        Sort::State => ("enumMember", 22),
        Sort::Unit => ("class", 5),
    }
}

pub fn completion_kind(kind: OfferKind) -> u8 {
    match kind {
        OfferKind::Member => 2,
        OfferKind::Relation => 3,
        OfferKind::Variable => 6,
        OfferKind::Class => 7,
        OfferKind::Module => 9,
        OfferKind::Keyword => 14,
    }
}

/// No edit for a text with a syntax error, which its diagnostics show.
pub fn formatting(document: &Document, kind: FileKind) -> Json {
    let old = &document.source.text;
    let Some(new) = editing::format(kind, &document.source).ok().filter(|new| new != old) else { return json!([]) };
    let new = if document.has_returns { new.replace('\n', "\r\n") } else { new };
    json!([{"range": range(&Lines::of(old), Span::new(0, old.len())), "newText": new}])
}

pub fn outline(document: &Document, kind: FileKind) -> Json {
    let (all, lines) = (mentions(kind, &document.source), Lines::of(&document.source.text));
    let defined =
        all.iter().filter(|it| it.defines.is_some() && (it.sort != Sort::Variable || kind == FileKind::Chart));
    let by_scope = defined.unique_by(|it| (&it.name, it.scope, it.sort as u8)).into_group_map_by(|it| it.scope);
    fn symbols(
        scope: Option<Span>,
        all: &std::collections::HashMap<Option<Span>, Vec<&Mention>>,
        lines: &Lines<'_>,
    ) -> Json {
        let symbol = |it: &&Mention| {
            let children = if it.sort == Sort::Unit { symbols(it.defines, all, lines) } else { json!([]) };
            let [whole, name] = [it.defines.unwrap_or(it.span), it.span].map(|span| range(lines, span));
            let kind = presentation(it.sort).1;
            json!({"name": it.name, "kind": kind, "range": whole, "selectionRange": name, "children": children})
        };
        all.get(&scope).into_iter().flatten().map(symbol).collect()
    }
    symbols(None, &by_scope, &lines)
}

pub fn semantic_tokens(document: &Document, kind: FileKind) -> Json {
    let (text, named) = (&document.source.text, mentions(kind, &document.source));
    let (lines, mut last, mut data) = (Lines::of(text), editing::Position::default(), Vec::new());
    for piece in pieces(kind, text) {
        let next = named.get(named.partition_point(|it| (it.span.start as usize) < piece.start));
        let mention = next.filter(|it| (it.span.start as usize) < piece.end() && piece.kind == PieceKind::Word);
        let (name, span) = match (piece.kind, mention) {
            (_, Some(it)) => (presentation(it.sort).0, it.span),
            (PieceKind::Fixed, _) if piece.text.contains(char::is_alphabetic) => ("keyword", piece.span()),
            (PieceKind::Fixed, _) if !"()[]{},.;".contains(piece.text) => ("operator", piece.span()),
            (PieceKind::Number, _) => ("number", piece.span()),
            (PieceKind::Text, _) => ("string", piece.span()),
            (PieceKind::Comment, _) => ("comment", piece.span()),
            (PieceKind::Directive, _) => ("macro", piece.span()),
            _ => continue,
        };
        let number = TOKEN_TYPES.iter().position(|it| *it == name).expect("the legend has it");
        let (mut start, defines) = (span.start as usize, mention.is_some_and(|it| it.defines.is_some()));
        // A token ends with its line.
        for part in text[span.range()].split('\n') {
            let here = lines.position(start);
            let step = here.character - if here.line == last.line { last.character } else { 0 };
            data.extend([here.line - last.line, step, part.encode_utf16().count(), number, defines.into()]);
            (last, start) = (here, start + part.len() + 1);
        }
    }
    json!({"data": data})
}

/// Above each rule and goal: its rows if they were counted, else an offer to count them.
pub fn row_lenses(document: &Document, kind: FileKind) -> Json {
    if kind != FileKind::Rules {
        return json!([]);
    }
    let (module, lines) = (datalog::parse_recovering(&document.source).0, Lines::of(&document.source.text));
    let rules = module.clauses.iter().filter(|it| !it.body.is_empty() && !it.is_subsumption).map(|it| it.span);
    let lens = |span: Span| {
        let title = document.counts.get(&span.start).map_or("count rows".into(), |&rows| count(rows, "row"));
        let command = json!({"title": title, "command": COUNT_ROWS, "arguments": [document.uri, span.start]});
        json!({"range": range(&lines, Span { end: span.start, ..span }), "command": command})
    };
    rules.chain(module.goals.iter().map(|it| it.span)).sorted_by_key(|span| span.start).map(lens).collect()
}
