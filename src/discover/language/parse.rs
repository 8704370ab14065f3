//! DiscoSTEP's own tokens, and the calls of its parser.

use std::sync::Arc;

use super::syntax::{Expression, Item, Unit};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::lexer::{Input, Language, Lexer, Spanned, Token, Tokens, UNCLOSED_COMMENT, syntax_error};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    discostep
);

pub static LANGUAGE: Language =
    Language { fixed: include!(concat!(env!("OUT_DIR"), "/discostep.fixed")), word_characters: "", special };

const UNSUPPORTED_CLAUSES: &[&str] = &["for", "some", "every", "where", "typeswitch", "switch", "declare"];

type Scanned<'s> = Option<Result<(Token<'s>, usize), String>>;

fn special(text: &str) -> Scanned<'_> {
    let token = |kind, length| Some(Ok((Token::Special(kind, &text[..length]), length)));
    let unsupported = |what: &str| Some(Err(format!("{what} outside the part of XQuery that mappings can use")));
    match text.as_bytes() {
        [b'?' | b'$', b'}', ..] => token("end", 2),
        [b'$', ..] => token("variable", 1 + length_of(&text[1..], |c| c.is_alphanumeric() || c == '_')),
        [b'(', b':', ..] => {
            text[2..].find(":)").map_or(Some(Err(UNCLOSED_COMMENT.into())), |end| token("comment", end + 4))
        }
        [b'"' | b'\'', ..] => {
            literal_length(text).map_or(Some(Err("this text has no closing quote".into())), |end| token("text", end))
        }
        [b'[', ..] => unsupported("predicates in `[ ]` are"),
        [b'/', next, ..] if !b"@>/*".contains(next) => unsupported("paths other than `$event/@attribute` are"),
        _ if text.starts_with(char::is_alphabetic) => {
            let prefix = if text.starts_with("fn:") || text.starts_with("xs:") { 3 } else { 0 };
            let name = &text[..prefix + length_of(&text[prefix..], |c| c.is_alphanumeric() || "_-".contains(c))];
            let after = text[name.len()..].trim_start();
            let opener = after.strip_prefix('=').unwrap_or(after).trim_start();
            match name {
                "import" if after.starts_with(['<', '"']) => Some(import(text, after)),
                "trigger" | "action" if opener.starts_with("{?") || opener.starts_with("{$") && is_block(opener) => {
                    token(if name == "trigger" { "trigger" } else { "action" }, text.len() - opener.len() + 2)
                }
                "trigger" | "action" if after.starts_with('{') => {
                    Some(Err(format!("the {name} stands between `{{?` and `?}}`, or `{{$` and `$}}`")))
                }
                _ if UNSUPPORTED_CLAUSES.contains(&name)
                    && !text[name.len()..].starts_with('=')
                    && after.starts_with(['$', '(']) =>
                {
                    unsupported(&format!("`{name}` is"))
                }
                _ if name.contains(['-', ':']) => Some(Ok((Token::Word(name), name.len()))),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Tells `action={$ let .. $}` from an attribute that is called `action`, as in `action={$verb}`.
fn is_block(opener: &str) -> bool {
    opener.find('}').is_none_or(|end| opener[..end].ends_with('$') || opener[2..end].contains(['{', ':']))
}

fn length_of(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|character| !belongs(character)).unwrap_or(text.len())
}

fn import<'s>(text: &'s str, name: &'s str) -> Result<(Token<'s>, usize), String> {
    let end = name[1..].find(['>', '"', '\n']).filter(|&end| !name[1 + end..].starts_with('\n'));
    let end = 1 + end.ok_or("the name of the imported file is never closed")?;
    Ok((Token::Special("import", &name[1..end]), text.len() - name.len() + end + 1))
}

/// The length of a quoted text. A doubled quote does not end it, nor does one in a hole: `"{concat($a, "-")}"`.
fn literal_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        at += match *bytes.get(at)? {
            byte if (byte == bytes[0] || byte == b'{') && bytes.get(at + 1) == Some(&byte) => 2,
            byte if byte == bytes[0] => return Some(at + 1),
            b'{' if looks_like_code(&text[at + 1..]) => hole_length(&text[at..]).unwrap_or(1),
            _ => 1,
        };
    }
}

fn looks_like_code(text: &str) -> bool {
    text.trim_start().starts_with(|first: char| first.is_alphabetic() || "$(".contains(first))
}

/// The length of the `{ }` that `text` starts with, if it ends within a few lines' worth of bytes.
pub fn hole_length(text: &str) -> Option<usize> {
    let (mut depth, mut quote) = (0, None);
    for (at, byte) in text.bytes().take(4096).enumerate() {
        match (quote, byte) {
            (Some(open), _) => quote = quote.filter(|_| open != byte),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'{') => depth += 1,
            (None, b'}') if depth == 1 => return Some(at + 1),
            (None, b'}') => depth -= 1,
            _ => {}
        }
    }
    None
}

fn is_comment(token: &Spanned<'_>) -> bool {
    matches!(token.1, Token::Special("comment", _))
}

/// A rule or a composition, or a rule's trigger or action.
fn restart(_: &str, _: Spanned<'_>, rest: &[Spanned<'_>], depth: usize) -> Option<Vec<Token<'static>>> {
    let compositions = |depth| LANGUAGE.tokens("composition c {").repeat(depth);
    match rest {
        [(_, Token::Fixed("rule" | "composition"), _), _, (_, Token::Fixed("{"), _), ..] => Some(compositions(depth)),
        [(_, Token::Special("trigger" | "action", _), _), ..] => {
            Some([compositions(depth.checked_sub(1)?), LANGUAGE.tokens("rule r {")].concat())
        }
        _ => None,
    }
}

pub fn mapping(source: &Arc<Source>) -> Result<Vec<Item>> {
    let mut tokens = Tokens::scan(&LANGUAGE, source);
    tokens.code.retain(|token| !is_comment(token));
    match tokens.parse(restart, |input| discostep::UnitParser::new().parse(input))? {
        Unit::Mapping(items) => Ok(items),
        Unit::Hole(_) => unreachable!("only `hole` makes the token that starts one"),
    }
}

pub fn hole(source: &Arc<Source>, span: Span) -> Result<Expression> {
    let start = Ok((span.start as usize, Token::Special("hole", ""), span.start as usize));
    let code = Lexer::within(&LANGUAGE, &source.text, span).filter(|token| !token.as_ref().is_ok_and(is_comment));
    let input: Input = &mut std::iter::once(start).chain(code);
    match discostep::UnitParser::new().parse(input).map_err(|error| syntax_error(source, error))? {
        Unit::Hole(expression) => Ok(expression),
        Unit::Mapping(_) => unreachable!("the first token starts a hole"),
    }
}

/// The text that a stretch of a literal stands for: doubled quotes are single, and XML's entities are read.
pub fn literal(source: &Arc<Source>, span: Span, quote: &str) -> Result<String> {
    let text = source.text[span.range()].replace(&quote.repeat(2), quote);
    let error = |_| Diagnostic::error("syntax", "this text has an `&` that starts no entity");
    let unescaped = quick_xml::escape::unescape(&text).map_err(error);
    unescaped.map(String::from).map_err(|error| error.at(source, span, "write it as `&amp;`"))
}

/// The text of the literal at `span`, which includes its quotes.
pub fn quoted(source: &Arc<Source>, span: Span) -> Result<String> {
    literal(source, Span { start: span.start + 1, end: span.end - 1 }, &source.text[span.range()][..1])
}
