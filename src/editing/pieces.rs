//! All of a text but its white space: tokens, comments, and what the preprocessor reads.

use super::FileKind;
use crate::diagnostic::Span;
use crate::lexer::{Lexer, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    Word,
    /// A keyword or a sign.
    Fixed,
    Number,
    Text,
    Comment,
    /// A whole `#include` or the like.
    Directive,
    /// The rest of a line on which no token can be read.
    Unreadable,
}

#[derive(Clone, Copy, Debug)]
pub struct Piece<'t> {
    pub kind: PieceKind,
    pub text: &'t str,
    pub start: usize,
}

impl Piece<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Span {
        Span::new(self.start, self.end())
    }
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// A backslash or an open comment carries it on to the next line.
fn directive_length(text: &str) -> usize {
    let goes_on = |so_far: &str| so_far.ends_with('\\') || so_far.rfind("/*") > so_far.rfind("*/");
    let mut ends = text.match_indices('\n').map(|(at, _)| at);
    ends.find(|&end| !goes_on(&text[..end])).unwrap_or(text.len())
}

pub fn pieces(kind: FileKind, text: &str) -> Vec<Piece<'_>> {
    let mut found = Vec::<Piece<'_>>::new();
    loop {
        let done = found.last().map_or(0, Piece::end);
        let rest = text[done..].trim_start();
        let start = text.len() - rest.len();
        let starts_line = done == 0 || text[done..start].contains('\n');
        let is_directive = starts_line && ["#", ".include ", ".once"].iter().any(|mark| rest.starts_with(mark));
        let (piece, length) = match rest.strip_prefix("/*").map(|comment| comment.find("*/")) {
            _ if rest.is_empty() => return found,
            _ if rest.starts_with("//") => (PieceKind::Comment, line_length(rest)),
            _ if is_directive && kind == FileKind::Rules => (PieceKind::Directive, directive_length(rest)),
            Some(Some(length)) => (PieceKind::Comment, length + 4),
            Some(None) => (PieceKind::Unreadable, rest.len()),
            None => match Lexer::new(kind.language(), rest).next() {
                Some(Ok((_, token, length))) => (kind_of(token), length),
                _ => (PieceKind::Unreadable, line_length(rest)),
            },
        };
        found.push(Piece { kind: piece, text: rest[..length].trim_end(), start });
    }
}

fn kind_of(token: Token<'_>) -> PieceKind {
    match token {
        Token::Special("comment", _) => PieceKind::Comment,
        Token::Text(_) | Token::Special("text", _) => PieceKind::Text,
        Token::Fixed(_) | Token::Special("import" | "trigger" | "action" | "end", _) => PieceKind::Fixed,
        Token::Integer(_) | Token::Decimal(_) => PieceKind::Number,
        Token::Word(_) | Token::Special(..) => PieceKind::Word,
    }
}
