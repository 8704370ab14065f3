//! A body with `;` and `!(...)` as a list of plain conjunctions.

use crate::datalog::ast::{Literal, LiteralKind};
use crate::diagnostic::Span;

pub const ALTERNATIVES_LIMIT: usize = 4096;

/// An atom, a comparison or a truth value.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    pub kind: &'a LiteralKind,
    pub is_negated: bool,
    /// With its `!`, if that stands right before it.
    pub span: Span,
}

type Alternatives<'a> = Vec<Vec<Leaf<'a>>>;

/// None if there are too many.
pub fn alternatives(body: &[Literal]) -> Option<Alternatives<'_>> {
    conjunction(body, false)
}

fn conjunction(body: &[Literal], is_negated: bool) -> Option<Alternatives<'_>> {
    combine(body.iter().map(|literal| single(literal, is_negated, literal.span)), !is_negated)
}

fn single(literal: &Literal, is_negated: bool, span: Span) -> Option<Alternatives<'_>> {
    match &literal.kind {
        LiteralKind::Not(inner) => single(inner, !is_negated, span),
        LiteralKind::Any(choices) => combine(choices.iter().map(|choice| conjunction(choice, is_negated)), is_negated),
        kind => Some(vec![vec![Leaf { kind, is_negated, span }]]),
    }
}

fn combine<'a>(parts: impl Iterator<Item = Option<Alternatives<'a>>>, needs_all: bool) -> Option<Alternatives<'a>> {
    let mut result = if needs_all { vec![Vec::new()] } else { Vec::new() };
    for part in parts {
        let part = part?;
        if (if needs_all { result.len() * part.len() } else { result.len() + part.len() }) > ALTERNATIVES_LIMIT {
            return None;
        }
        match &part[..] {
            _ if !needs_all => result.extend(part),
            [only] => result.iter_mut().for_each(|leaves| leaves.extend(only)),
            _ => {
                result =
                    result.iter().flat_map(|first| part.iter().map(move |then| [&first[..], then].concat())).collect()
            }
        }
    }
    Some(result)
}
