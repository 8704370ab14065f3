//! The names that a text defines and uses.

mod mapping;
mod rules;
mod specification;

use std::sync::Arc;

use super::{FileKind, Piece, PieceKind, pieces};
use crate::codechart::syntax::{self, Statement};
use crate::diagnostic::{Source, Span};
use crate::order::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Relation,
    Variable,
    Type,
    Module,
    Event,
    State,
    /// A property, or a rule or composition of a mapping.
    Unit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub name: String,
    pub span: Span,
    pub sort: Sort,
    /// Where the name means this. None for the whole file, and for rules beyond it.
    pub scope: Option<Span>,
    /// If it defines the name: all of the definition.
    pub defines: Option<Span>,
}

impl Mention {
    fn new(name: &str, span: Span, sort: Sort) -> Self {
        Self { name: name.into(), span, sort, scope: None, defines: None }
    }

    fn within(self, scope: Span) -> Self {
        Self { scope: Some(scope), ..self }
    }

    fn defining(self, whole: Span) -> Self {
        Self { defines: Some(whole), ..self }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (&self.name, self.sort, self.scope) == (&other.name, other.sort, other.scope)
    }
}

/// In the order of the text. A statement with a syntax error may have none.
pub fn mentions(kind: FileKind, source: &Arc<Source>) -> Vec<Mention> {
    let all = pieces(kind, &source.text);
    let mut found = match kind {
        FileKind::Rules => rules::mentions(source, &all),
        FileKind::Chart => of_chart(source, &all),
        FileKind::Specification => specification::mentions(&all),
        FileKind::Mapping => mapping::mentions(&all),
    };
    found.order_by_key(|it| (it.span.start, it.defines.is_none()));
    found.dedup_by_key(|it| it.span.start);
    found
}

fn of_chart(source: &Arc<Source>, all: &[Piece<'_>]) -> Vec<Mention> {
    let mut found = Vec::new();
    for statement in syntax::parse(source).unwrap_or_default() {
        let whole = matches!(statement, Statement::Declaration { .. }).then(|| statement.span());
        let names = statement.variables().into_iter().filter(|it| syntax::is_variable_name(&it.text));
        found.extend(names.map(|it| Mention { defines: whole, ..Mention::new(&it.text, it.span, Sort::Variable) }));
    }
    for piece in all {
        let placed = piece.text.strip_prefix("//@ ").and_then(|rest| rest.split_once(" ="));
        let is_relation = crate::codechart::RELATIONS.iter().any(|it| it.name == piece.text && !it.bodies.is_empty());
        found.extend(placed.map(|(name, _)| part_of(piece, 4, name, Sort::Variable)));
        found.extend(is_relation.then(|| Mention::new(piece.text, piece.span(), Sort::Relation)));
    }
    found
}

fn part_of(piece: &Piece<'_>, at: usize, name: &str, sort: Sort) -> Mention {
    Mention::new(name, Span::new(piece.start + at, piece.start + at + name.len()), sort)
}

/// The `{holes}` of the `///` lines that stand right before `offset`, as variables of `scope`.
fn holes<'a>(all: &'a [Piece<'_>], offset: usize, scope: Span) -> impl Iterator<Item = Mention> + 'a {
    let before = all[..all.partition_point(|it| it.start < offset)].iter().rev();
    let lines = before.take_while(|it| it.kind == PieceKind::Comment).filter(|it| it.text.starts_with("///"));
    lines.flat_map(move |line| {
        line.text.match_indices('{').filter_map(move |(at, _)| {
            Some(part_of(line, at + 1, line.text[at + 1..].split_once('}')?.0, Sort::Variable).within(scope))
        })
    })
}

/// The place of the `}` that closes the first `{` from `start` on, or else the last place.
fn block_end(code: &[Piece<'_>], start: usize) -> usize {
    let mut depth = 0;
    let closes = |it: &Piece<'_>| {
        depth += i32::from(it.text == "{") - i32::from(it.text == "}");
        depth <= 0 && it.text == "}"
    };
    code[start..].iter().position(closes).map_or(code.len() - 1, |length| start + length)
}

fn without_comments<'t>(all: &[Piece<'t>]) -> Vec<Piece<'t>> {
    all.iter().copied().filter(|it| it.kind != PieceKind::Comment).collect()
}
