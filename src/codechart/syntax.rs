//! A chart as it was written.

use std::sync::Arc;

pub use crate::datalog::ast::Name;
use crate::diagnostic::{Result, Source, Span};
use crate::lexer::{self, Language, Lexer, Spanned, Token, Tokens};

lalrpop_util::lalrpop_mod!(grammar, "/codechart.rs");

static LANGUAGE: Language = Language {
    fixed: include!(concat!(env!("OUT_DIR"), "/codechart.fixed")),
    // A Java name is one word.
    word_characters: ".$#@[]<>-",
    special: |_| None,
};

pub enum Statement {
    Declaration { variables: Vec<Name>, domain: DomainName },
    Formula { head: Name, is_closure: bool, arguments: Vec<Argument>, span: Span },
    Assignment { variable: Name, value: Expression },
}

/// `P(P(Class))` has two `powers`.
pub struct DomainName {
    pub powers: Vec<Name>,
    pub base: Name,
}

pub enum Argument {
    Plain(Expression),
    Closure(Name),
    Superimposed(Expression, Expression),
}

#[derive(Clone, Debug)]
pub enum Expression {
    Word(Name),
    /// Quoted, or with parameters.
    Constant(Name),
    Set(Vec<Expression>, Span),
    /// `subclasses of Shape`
    Selection {
        what: Name,
        class: Name,
    },
}

impl Expression {
    pub fn span(&self) -> Span {
        match self {
            Self::Word(name) | Self::Constant(name) => name.span,
            Self::Set(_, span) => *span,
            Self::Selection { what, class } => Span { end: class.span.end, ..what.span },
        }
    }
}

impl Argument {
    pub fn span(&self) -> Span {
        match self {
            Self::Plain(expression) => expression.span(),
            Self::Closure(name) => name.span,
            Self::Superimposed(left, right) => Span { end: right.span().end, ..left.span() },
        }
    }
}

pub fn parse(source: &Arc<Source>) -> Result<Vec<Statement>> {
    Tokens::scan(&LANGUAGE, source).parse(restart, |input| grammar::StatementsParser::new().parse(input))
}

/// A word at the start of a line, where no list or formula goes on.
fn restart(text: &str, before: Spanned<'_>, rest: &[Spanned<'_>], depth: usize) -> Option<Vec<Token<'static>>> {
    let goes_on = matches!(before.1, Token::Fixed(sign) if sign != ")" && sign != "}");
    let starts_line = text[before.2..rest[0].0].contains('\n');
    (matches!(rest[0].1, Token::Word(_)) && starts_line && !goes_on && depth == 0).then(Vec::new)
}

pub fn is_variable_name(word: &str) -> bool {
    word.chars().all(|character| character.is_alphanumeric() || character == '_')
}

/// A Java name as an assignment must spell it.
pub fn spell(name: &str) -> String {
    let is_plain = |word: &str| matches!(Lexer::new(&LANGUAGE, word).next(), Some(Ok((0, Token::Word(_), end))) if end == word.len());
    let mut words = name.split(['(', ',', ')']).filter(|word| !word.is_empty());
    if words.all(is_plain) { name.into() } else { lexer::quote(name) }
}
