//! A chart as it was written.

use std::sync::Arc;

use super::Predicate;
pub use crate::datalog::ast::Name;
use crate::diagnostic::{Result, Source, Span};
use crate::facts::names::Sort;
use crate::lexer::{self, Language, Lexer, Spanned, Token, Tokens};

lalrpop_util::lalrpop_mod!(grammar, "/codechart.rs");

pub static LANGUAGE: Language = Language {
    fixed: include!(concat!(env!("OUT_DIR"), "/codechart.fixed")),
    // A Java name is one word.
    word_characters: ".$#@[]<>-",
    special: |_| None,
};

pub enum Statement {
    Declaration { variables: Vec<Name>, domain: DomainName, span: Span },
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

impl Statement {
    pub fn span(&self) -> Span {
        match self {
            Self::Declaration { span, .. } | Self::Formula { span, .. } => *span,
            Self::Assignment { variable, value } => Span { end: value.span().end, ..variable.span },
        }
    }

    /// Each place where it names a variable.
    pub fn variables(&self) -> Vec<&Name> {
        match self {
            Self::Declaration { variables, .. } => variables.iter().collect(),
            Self::Assignment { variable, .. } => vec![variable],
            Self::Formula { head, arguments, .. } => {
                let takes_relation = Predicate::NAMED.iter().any(|named| named.0 == head.text);
                let operands = arguments.iter().skip(takes_relation.into()).flat_map(|argument| match argument {
                    Argument::Plain(one) => vec![one],
                    Argument::Superimposed(signature, class) => vec![signature, class],
                    Argument::Closure(_) => Vec::new(),
                });
                operands.filter_map(|it| if let Expression::Word(name) = it { Some(name) } else { None }).collect()
            }
        }
    }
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

/// The comments between the tokens of `span`.
pub fn comments(text: &str, span: Span) -> impl Iterator<Item = &str> {
    let tokens: Vec<_> = Lexer::within(&LANGUAGE, text, span).flatten().collect();
    (1..tokens.len()).map(move |at| text[tokens[at - 1].2..tokens[at].0].trim()).filter(|gap| !gap.is_empty())
}

/// The variables of a text that need not be well formed.
pub fn declared_variables(text: &str) -> Vec<(&str, Sort)> {
    let tokens: Vec<Token<'_>> = Lexer::new(&LANGUAGE, text).flatten().map(|token| token.1).collect();
    let mut declared = Vec::new();
    for at in (0..tokens.len()).filter(|&at| matches!(tokens[at], Token::Fixed("in" | "∈"))) {
        let sort = match tokens[at + 1..].iter().find(|it| !matches!(it, Token::Word("P" | "𝒫") | Token::Fixed("(")))
        {
            Some(Token::Word("Signature")) => Sort::Signature,
            Some(Token::Word("Method")) => Sort::Method,
            _ => Sort::Class,
        };
        for pair in tokens[..at].rchunks(2) {
            declared.extend(if let [.., Token::Word(name)] = *pair { Some((name, sort)) } else { None });
            if pair[0] != Token::Fixed(",") {
                break;
            }
        }
    }
    declared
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
