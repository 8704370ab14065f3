//! A body with `;` and `!(...)` as a list of plain conjunctions.

use std::sync::Arc;

use crate::datalog::ast::{Aggregator, Literal, LiteralKind, Term, TermKind};
use crate::diagnostic::{Diagnostic, Source, Span};

const ALTERNATIVES_LIMIT: usize = 4096;
/// Of one alternative, as planning takes quadratic time.
const CONDITIONS_LIMIT: usize = 2000;
/// Of all alternatives together.
const TOTAL_LIMIT: usize = 1 << 18;

/// A limit that a body is over, and what it counts.
pub struct TooLarge(usize, &'static str);

impl TooLarge {
    pub fn error_for(self, source: &Arc<Source>, span: Span) -> Diagnostic {
        let error = Diagnostic::error("too-large", format!("this has more than the limit of {} {}", self.0, self.1));
        error.at(source, span, "").help("give some of them a relation of their own")
    }
}

/// An atom, a comparison or a truth value.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    pub literal: &'a Literal,
    pub is_negated: bool,
    /// With its `!`, if that stands right before it.
    pub span: Span,
}

type Alternatives<'a> = Vec<Vec<Leaf<'a>>>;

pub fn alternatives(body: &[Literal]) -> Result<Alternatives<'_>, TooLarge> {
    conjunction(body, false)
}

fn conjunction(body: &[Literal], is_negated: bool) -> Result<Alternatives<'_>, TooLarge> {
    let parts = body.iter().map(|literal| single(literal, is_negated, literal.span));
    if is_negated { any_of(parts) } else { all_of(parts) }
}

fn single(literal: &Literal, is_negated: bool, span: Span) -> Result<Alternatives<'_>, TooLarge> {
    match &literal.kind {
        LiteralKind::Not(inner) => single(inner, !is_negated, span),
        LiteralKind::Any(choices) => {
            let parts = choices.iter().map(|choice| conjunction(choice, is_negated));
            if is_negated { all_of(parts) } else { any_of(parts) }
        }
        _ => Ok(vec![vec![Leaf { literal, is_negated, span }]]),
    }
}

/// What a list of alternatives will come to, known before it is made.
#[derive(Clone, Copy, Default)]
pub struct Size {
    alternatives: usize,
    longest: usize,
    total: usize,
}

impl Size {
    /// Of the one alternative that has no condition.
    pub const EMPTY: Self = Self { alternatives: 1, longest: 0, total: 0 };

    pub fn of<T>(alternatives: &[Vec<T>]) -> Self {
        let lengths = || alternatives.iter().map(Vec::len);
        Self { alternatives: alternatives.len(), longest: lengths().max().unwrap_or(0), total: lengths().sum() }
    }

    fn or(self, other: Self) -> Result<Self, TooLarge> {
        let (alternatives, total) = (self.alternatives + other.alternatives, self.total + other.total);
        Self { alternatives, longest: self.longest.max(other.longest), total }.checked()
    }

    pub fn and(self, other: Self) -> Result<Self, TooLarge> {
        let total = self.total * other.alternatives + other.total * self.alternatives;
        Self { alternatives: self.alternatives * other.alternatives, longest: self.longest + other.longest, total }
            .checked()
    }

    fn checked(self) -> Result<Self, TooLarge> {
        let limits = [
            (self.alternatives, TooLarge(ALTERNATIVES_LIMIT, "alternatives")),
            (self.longest, TooLarge(CONDITIONS_LIMIT, "conditions")),
            (self.total, TooLarge(TOTAL_LIMIT, "conditions in all its alternatives")),
        ];
        limits.into_iter().find(|(size, limit)| *size > limit.0).map_or(Ok(self), |(_, too_large)| Err(too_large))
    }
}

/// Puts each of `choices` after each of `alternatives`.
pub fn multiply<T: Clone>(alternatives: &mut Vec<Vec<T>>, choices: &[Vec<T>]) {
    match choices {
        [only] => alternatives.iter_mut().for_each(|first| first.extend_from_slice(only)),
        _ => {
            let firsts = std::mem::take(alternatives);
            for first in &firsts {
                alternatives.extend(choices.iter().map(|then| [&first[..], then].concat()));
            }
        }
    }
}

fn any_of<'a>(parts: impl Iterator<Item = Result<Alternatives<'a>, TooLarge>>) -> Result<Alternatives<'a>, TooLarge> {
    let (mut result, mut size) = (Vec::new(), Size::default());
    for part in parts {
        let part = part?;
        size = size.or(Size::of(&part))?;
        result.extend(part);
    }
    Ok(result)
}

fn all_of<'a>(parts: impl Iterator<Item = Result<Alternatives<'a>, TooLarge>>) -> Result<Alternatives<'a>, TooLarge> {
    let (mut result, mut size) = (vec![Vec::new()], Size::EMPTY);
    for part in parts {
        let part = part?;
        size = size.and(Size::of(&part))?;
        multiply(&mut result, &part);
    }
    Ok(result)
}

/// The terms of `leaves` and their parts, but not what is inside further aggregates.
pub fn terms<'a>(leaves: &[Leaf<'a>], target: Option<&'a Term>) -> Vec<&'a Term> {
    let mut terms = Vec::from_iter(target);
    for leaf in leaves {
        match &leaf.literal.kind {
            LiteralKind::Atom(atom) => terms.extend(&atom.arguments),
            LiteralKind::Compare(_, left, right) => terms.extend([left, right]),
            _ => {}
        }
    }
    let mut next = 0;
    while let Some(term) = terms.get(next) {
        if let TermKind::Call(_, operands) | TermKind::Record(_, operands) = &term.kind {
            terms.extend(operands);
        }
        next += 1;
    }
    terms
}

/// Whether a term of the leaf can have no value or several, so that turning the test around would not negate it.
pub fn is_partial(leaf: Leaf<'_>) -> bool {
    terms(&[leaf], None).iter().any(|term| match &term.kind {
        TermKind::Aggregate(aggregator, ..) => !matches!(aggregator, Aggregator::Count | Aggregator::Sum),
        TermKind::Call(name, _) => name == "range" || name == "match_group",
        _ => false,
    })
}

/// Whether the leaf has a record with a `_` in it, which stands for many records.
pub fn has_open_record(leaf: Leaf<'_>) -> bool {
    let is_open = |fields: &[Term]| fields.iter().any(|field| matches!(field.kind, TermKind::Wildcard));
    terms(&[leaf], None).iter().any(|term| matches!(&term.kind, TermKind::Record(_, fields) if is_open(fields)))
}
