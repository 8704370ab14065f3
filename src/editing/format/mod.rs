//! The one form of our files. Only white space changes, and the author's line breaks stay.

mod spacing;
mod structure;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use self::structure::{Item, items};
use super::{FileKind, Piece, PieceKind, parse_specification, pieces};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::{codechart, datalog, discover};

const WIDTH: usize = 120;
const STEP: usize = 4;

/// Fails for a text with a syntax error.
pub fn format(kind: FileKind, source: &Arc<Source>) -> Result<String> {
    let all = pieces(kind, &source.text);
    check_syntax(kind, source, &all)?;
    // These macros can see where their arguments stand, and how they are spaced.
    let makes_text = |it: &Piece<'_>| it.kind == PieceKind::Directive && it.text[1..].replace("##", "").contains('#');
    if source.text.contains("__LINE__") || all.iter().any(makes_text) {
        return Ok(source.text.clone());
    }
    let text = lay_out(kind, items(kind, &source.text, &all));
    if !pieces(kind, &text).iter().map(|it| it.text).eq(all.iter().map(|it| it.text)) {
        return Err(Diagnostic::error("format", format!("{} cannot be formatted without changing it", source.name)));
    }
    Ok(text)
}

fn check_syntax(kind: FileKind, source: &Arc<Source>, all: &[Piece<'_>]) -> Result<()> {
    let has = |wanted| all.iter().find(|it| it.kind == wanted);
    let result = match kind {
        // What its macros make of it depends on the command that reads it.
        FileKind::Rules if has(PieceKind::Directive).is_some() => Ok(()),
        FileKind::Rules => datalog::parse(source).map(drop),
        FileKind::Chart => codechart::syntax::parse(source).map(drop),
        FileKind::Specification => parse_specification(source).map(drop),
        FileKind::Mapping => discover::check_syntax(source),
    };
    let errors = result.as_ref().err().into_iter().flat_map(Diagnostic::each);
    let is_of_syntax = errors.into_iter().any(|it| ["syntax", "unfinished"].contains(&it.code()));
    match has(PieceKind::Unreadable) {
        _ if is_of_syntax => result,
        Some(piece) => Err(source.error("syntax", piece.span(), "this cannot be read")),
        None => Ok(()),
    }
}

/// Where an item was put.
#[derive(Clone, Copy, Default)]
struct Placed {
    column: usize,
    /// Of its line.
    indent: usize,
}

fn lay_out(kind: FileKind, mut items: Vec<Item<'_>>) -> String {
    let (mut text, mut placed, mut start) = (String::new(), vec![Placed::default(); items.len()], 0);
    while start < items.len() {
        let indent = indent_of(kind, &items, &placed, start);
        let (mut end, mut column, mut overflow) = (start, indent, None);
        while end == start || items.get(end).is_some_and(|it| it.breaks == 0) {
            column += usize::from(end > start && items[end].has_space);
            placed[end] = Placed { column, indent };
            column += items[end].piece.text.rsplit('\n').next().unwrap_or_default().width();
            end += 1;
            if column > WIDTH && items[end - 1].is_code() && kind == FileKind::Rules {
                overflow = best_break(&items, &placed, start..end);
                if overflow.is_some() {
                    break;
                }
            }
        }
        if let Some(at) = overflow {
            carry_over(&mut items, at);
            end = at;
        }
        text += &"\n".repeat(if start == 0 { 0 } else { items[start].breaks });
        text += &" ".repeat(indent);
        for (at, item) in items[start..end].iter().enumerate() {
            text += if at > 0 && item.has_space { " " } else { "" };
            text += item.piece.text;
        }
        start = end;
    }
    if text.is_empty() { text } else { text + "\n" }
}

/// Where to end a line that is too long: in the fewest brackets, after a head or an alternative, and as late as can be.
fn best_break(items: &[Item<'_>], placed: &[Placed], line: std::ops::Range<usize>) -> Option<usize> {
    let follows_sign = |&at: &usize| [",", ";", ":-"].contains(&items[at - 1].piece.text) && items[at].is_code();
    let places = (line.start + 1..line.end).filter(|at| follows_sign(at) || items[*at].starts_statement);
    places.max_by_key(|&at| {
        let divides = [":-", ";"].contains(&items[at - 1].piece.text);
        (divides || placed[at].column > WIDTH / 3, std::cmp::Reverse(items[at].depth), divides, at)
    })
}

/// Starts a line at `at`. If the next line goes on with the same list, the two become one.
fn carry_over(items: &mut [Item<'_>], at: usize) {
    let next = (at + 1..items.len()).find(|&next| items[next].breaks > 0);
    if let Some(next) = next.filter(|&it| items[it].opener == items[at].opener && items[it].is_code())
        && items[next - 1].piece.text == ","
    {
        (items[next].breaks, items[next].has_space) = (0, true);
    }
    items[at].breaks = 1;
}

fn indent_of(kind: FileKind, items: &[Item<'_>], placed: &[Placed], at: usize) -> usize {
    // A comment stands as deep as what it is about.
    let item = &items[items[at].subject];
    let continuation = if item.starts_statement { 0 } else { STEP };
    let Some(opener) = item.opener.filter(|_| items[at].piece.kind != PieceKind::Directive) else {
        return if items[at].piece.kind == PieceKind::Directive { 0 } else { continuation };
    };
    let is_aligned = kind == FileKind::Rules && items[opener].groups && items[opener + 1].breaks == 0;
    match placed[opener].indent {
        outer if item.closes && items[at].is_code() => outer,
        outer if items[opener].is_block => outer + STEP + continuation,
        _ if is_aligned => placed[opener + 1].column,
        outer if item.piece.text == "|" => outer + 2 * STEP,
        outer => outer + STEP,
    }
}
