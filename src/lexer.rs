//! The lexer that our languages share, and the wording of their syntax errors.
//!
//! A grammar names its tokens as `"if" => Token::Fixed("if")` and `Word => Token::Word(<&'s str>)`.

mod recovery;

use std::fmt;
use std::sync::Arc;

use lalrpop_util::ParseError;

pub use self::recovery::{ERROR_LIMIT, Input, Spanned, Tokens};
use crate::diagnostic::{Diagnostic, Source, Span};

/// Syntax trees are walked by recursion, so brackets nest no deeper than this.
const NESTING_LIMIT: usize = 200;
pub const UNCLOSED_COMMENT: &str = "this comment is never closed";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'s> {
    /// A keyword or punctuation of the language.
    Fixed(&'s str),
    Word(&'s str),
    /// Decimal digits, or those of `0x` and `0b`, with any letters that follow them.
    Integer(&'s str),
    Decimal(&'s str),
    /// What stands between double quotes, escapes untouched: see [`unescape`].
    Text(&'s str),
    /// A token that the language's own [`Language::special`] made, by its kind.
    Special(&'static str, &'s str),
}

/// Gives the token at the start of a text and its length, or what is wrong there; `None` leaves it to the lexer.
pub type Special = for<'s> fn(&'s str) -> Option<Result<(Token<'s>, usize), String>>;

pub struct Language {
    /// Keywords and punctuation. The longest match wins, and one that ends in a letter matches only a whole word.
    pub fixed: &'static [&'static str],
    /// Characters that words may hold besides letters, digits and `_`.
    pub word_characters: &'static str,
    /// Tried first at each token, before comments too.
    pub special: Special,
}

pub struct LexError {
    pub span: Span,
    pub message: String,
}

pub struct Lexer<'s> {
    language: &'static Language,
    text: &'s str,
    offset: usize,
    depth: usize,
}

impl Language {
    pub fn tokens(&'static self, text: &'static str) -> Vec<Token<'static>> {
        Lexer::new(self, text).flatten().map(|(_, token, _)| token).collect()
    }
}

impl<'s> Lexer<'s> {
    pub fn new(language: &'static Language, text: &'s str) -> Self {
        Self { language, text, offset: 0, depth: 0 }
    }

    /// Reads only `span` of `text`, with the offsets of the whole.
    pub fn within(language: &'static Language, text: &'s str, span: Span) -> Self {
        Self { language, text: &text[..span.end as usize], offset: span.start as usize, depth: 0 }
    }

    fn is_word_character(&self, character: char) -> bool {
        character.is_alphanumeric() || character == '_' || self.language.word_characters.contains(character)
    }

    /// The token, if it is no comment, and the length of what `rest` starts with.
    fn token_at(&self, rest: &'s str) -> Result<(Option<Token<'s>>, usize), String> {
        if let Some(special) = (self.language.special)(rest) {
            return special.map(|(token, length)| (Some(token), length));
        }
        if rest.starts_with("//") {
            return Ok((None, rest.find('\n').unwrap_or(rest.len())));
        }
        if let Some(comment) = rest.strip_prefix("/*") {
            return Ok((None, comment.find("*/").ok_or(UNCLOSED_COMMENT)? + 4));
        }
        if rest.starts_with('"') {
            let end = closing_quote(rest).ok_or("this text has no closing quote on its line")?;
            return Ok((Some(Token::Text(&rest[1..end])), end + 1));
        }
        if rest.starts_with(|first: char| first.is_ascii_digit()) {
            let (token, length) = number(rest);
            return Ok((Some(token), length));
        }
        let word = rest.find(|character| !self.is_word_character(character)).unwrap_or(rest.len());
        let is_whole = |fixed: &str| {
            !fixed.ends_with(char::is_alphanumeric) || !rest[fixed.len()..].starts_with(|c| self.is_word_character(c))
        };
        let matching = self.language.fixed.iter().filter(|fixed| rest.starts_with(**fixed) && is_whole(fixed));
        match matching.map(|fixed| fixed.len()).max() {
            Some(length) if length >= word => Ok((Some(Token::Fixed(&rest[..length])), length)),
            _ if word > 0 => Ok((Some(Token::Word(&rest[..word])), word)),
            _ => Err(match rest.chars().next().unwrap_or_default() {
                quote @ ('“' | '”' | '‘' | '’' | '\'') => {
                    format!("unexpected `{quote}`: texts stand between plain `\"`")
                }
                other => format!("unexpected character {other:?}"),
            }),
        }
    }

    fn track_nesting(&mut self, token: Option<Token<'s>>) -> Result<(), String> {
        match token {
            Some(Token::Fixed("(" | "[" | "{")) => self.depth += 1,
            Some(Token::Fixed(")" | "]" | "}")) => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        if self.depth > NESTING_LIMIT {
            return Err(format!("brackets nest deeper than the limit of {NESTING_LIMIT}"));
        }
        Ok(())
    }
}

impl<'s> Iterator for Lexer<'s> {
    type Item = Result<(usize, Token<'s>, usize), LexError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let rest = self.text[self.offset..].trim_start();
            let start = self.text.len() - rest.len();
            let first = rest.chars().next()?;
            match self.token_at(rest).and_then(|scanned| self.track_nesting(scanned.0).map(|()| scanned)) {
                Ok((token, length)) => {
                    self.offset = start + length;
                    if let Some(token) = token {
                        return Some(Ok((start, token, self.offset)));
                    }
                }
                Err(message) => {
                    // The rest of the line is skipped, and all of a comment that is never closed.
                    let length = rest.find('\n').filter(|_| message != UNCLOSED_COMMENT).unwrap_or(rest.len());
                    (self.offset, self.depth) = (start + length, 0);
                    return Some(Err(LexError { span: Span::new(start, start + first.len_utf8()), message }));
                }
            }
        }
    }
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at),
            (_, b'\n') => return None,
            (_, b'\\') => drop(bytes.next()),
            _ => {}
        }
    }
}

fn number(text: &str) -> (Token<'_>, usize) {
    let end_of = |from: usize, part: fn(&u8) -> bool| from + text.bytes().skip(from).take_while(part).count();
    let whole = end_of(0, u8::is_ascii_alphanumeric);
    if text[whole..].starts_with('.') && end_of(0, u8::is_ascii_digit) == whole {
        let end = end_of(whole + 1, u8::is_ascii_digit);
        if end > whole + 1 {
            return (Token::Decimal(&text[..end]), end);
        }
    }
    (Token::Integer(&text[..whole]), whole)
}

/// Reads `\"`, `\\`, `\n`, `\r` and `\t`. Any other backslash stays, as regular expressions need theirs.
pub fn unescape(raw: &str) -> String {
    unescape_only(raw, "\"\\nrt")
}

/// Reads those of C's escapes whose letters are in `known`.
pub fn unescape_only(raw: &str, known: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut characters = raw.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|next| character == '\\' && known.contains(*next));
        // The control characters from 7 on, in order.
        let control = escaped.and_then(|letter| "abtnvfr".find(letter)).map(|place| char::from(7 + place as u8));
        text.push(control.or(escaped).unwrap_or(character));
    }
    text
}

/// The literal, quotes included, that [`unescape`] reads as `text`.
pub fn quote(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t"))
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Fixed(text) | Self::Word(text) | Self::Integer(text) | Self::Decimal(text) => f.write_str(text),
            Self::Special(_, text) => f.write_str(text.lines().next().unwrap_or_default()),
        }
    }
}

/// The code is `unfinished` where more input could mend it, else `syntax`.
pub fn syntax_error(source: &Arc<Source>, error: ParseError<usize, Token<'_>, LexError>) -> Diagnostic {
    let (code, message, span, expected) = match error {
        ParseError::User { error } => ("syntax", error.message, error.span, vec![]),
        ParseError::InvalidToken { location } => ("syntax", "unreadable".into(), Span::new(location, location), vec![]),
        ParseError::UnrecognizedEof { location, expected } => {
            ("unfinished", "the text ends too early".into(), Span::new(location, location), expected)
        }
        ParseError::UnrecognizedToken { token: (start, token, end), expected } => {
            ("syntax", format!("unexpected `{token}`"), Span::new(start, end), expected)
        }
        ParseError::ExtraToken { token: (start, token, end) } => {
            ("syntax", format!("unexpected `{token}`"), Span::new(start, end), vec![])
        }
    };
    let describe = |terminal: &String| match terminal.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(fixed) => format!("`{}`", unescape(fixed)),
        None => terminal.to_lowercase(),
    };
    let label = match expected.iter().map(describe).collect::<Vec<_>>().as_slice() {
        [only] => format!("expected {only}"),
        [most @ .., last] if most.len() < 8 => format!("expected {} or {last}", most.join(", ")),
        _ => String::new(),
    };
    Diagnostic::error(code, message).at(source, span, label)
}
