//! Tokens, with each word told apart by its neighbours, so that `count` or `contains` can be a user's name.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::build::aggregator;
use crate::datalog::functions;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::lexer::{Language, Lexer, Token, syntax_error};

pub type Spanned<'s> = (usize, Token<'s>, usize);

/// Terms are walked by recursion, so their operators pile up no higher than this.
const OPERATOR_LIMIT: usize = 400;

pub const DIRECTIVES: &[&str] = &[
    ".decl",
    ".type",
    ".input",
    ".output",
    ".printsize",
    ".limitsize",
    ".comp",
    ".init",
    ".override",
    ".pragma",
    ".plan",
    ".use",
    ".private",
    ".closure",
    ".pattern",
    ".confidence",
    ".odds",
    ".rival",
    ".variant",
    ".evidence",
    ".violation",
    ".number_type",
    ".symbol_type",
];
const OPERATORS: &[&str] = &[
    "+", "-", "*", "/", "%", "^", "lor", "lxor", "land", "lnot", "bor", "bxor", "band", "bnot", "bshl", "bshr", "bshru",
];
const CHOICE_DOMAIN: &str = "choice-domain";
const COMPARISONS: &[&str] = &["=", "!=", "<", "<=", ">", ">="];

pub static LANGUAGE: Language = Language {
    fixed: &[
        "(", ")", "{", "}", "[", "]", ",", ";", ".", ":", ":-", "?-", "<:", "|", "!", "=", "!=", "<", "<=", ">", ">=",
        "+", "-", "*", "/", "%", "^", "?", "$", "@", "#",
    ],
    word_characters: "?",
    special,
};

fn special(rest: &str) -> Option<Result<(Token<'_>, usize), String>> {
    let is_word = |character: char| character.is_alphanumeric() || "_?".contains(character);
    let starts_word = |text: &str| text.starts_with(|first: char| first.is_alphabetic() || first == '_');
    let word_end = |from: usize| rest[from..].find(|next| !is_word(next)).map_or(rest.len(), |length| from + length);
    if rest.starts_with("//!") || (rest.starts_with("///") && !rest.starts_with("////")) {
        let line = &rest[..rest.find('\n').unwrap_or(rest.len())];
        return Some(Ok((Token::Special("doc", line), line.len())));
    }
    let name_end = |from: usize| {
        let mut end = word_end(from);
        while rest[end..].strip_prefix('.').is_some_and(starts_word) {
            end = word_end(end + 1);
        }
        end
    };
    if rest.starts_with(CHOICE_DOMAIN) {
        return Some(Ok((Token::Fixed(CHOICE_DOMAIN), CHOICE_DOMAIN.len())));
    }
    if rest.strip_prefix('$').is_some_and(starts_word) {
        return Some(Ok((Token::Special("branch", &rest[1..name_end(1)]), name_end(1))));
    }
    if starts_word(rest) || rest.starts_with("?(") {
        let end = name_end(0);
        let word = &rest[..end];
        let is_fixed = OPERATORS.contains(&word) || word == "true" || word == "false";
        return Some(Ok((if is_fixed { Token::Fixed(word) } else { Token::Word(word) }, end)));
    }
    if rest.starts_with('.') {
        let word = &rest[..word_end(1)];
        return DIRECTIVES.contains(&word).then_some(Ok((Token::Fixed(word), word.len())));
    }
    let dotted = rest.bytes().take(16).take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
    let address = rest[..dotted].trim_end_matches('.');
    address.parse::<std::net::Ipv4Addr>().is_ok().then_some(Ok((Token::Integer(address), address.len())))
}

/// Stands where no token could be read. No rule of the grammar has it.
pub const INVALID: Token<'_> = Token::Special("invalid", "");

#[derive(Default)]
pub struct Tokens<'s> {
    pub code: Vec<Spanned<'s>>,
    /// Each `///` and `//!` line, after its offset.
    pub docs: Vec<(usize, &'s str)>,
    /// What is wrong at each [`INVALID`], by its offset.
    pub errors: FxHashMap<usize, Diagnostic>,
}

pub fn scan(source: &Arc<Source>) -> Tokens<'_> {
    let (Tokens { mut code, mut docs, mut errors }, text) = (Tokens::default(), &source.text);
    let mut lexer = Lexer::new(&LANGUAGE, text);
    while let Some(token) = lexer.next() {
        match token {
            Ok((start, Token::Special("doc", line), _)) => docs.push((start, line)),
            Ok(token) => code.push(token),
            Err(error) => {
                // The rest of the line is skipped, and all of a comment that is never closed.
                let start = error.span.start as usize;
                let length = text[start..].find('\n').filter(|_| !text[start..].starts_with("/*"));
                let end = length.map_or(text.len(), |length| start + length);
                code.push((start, INVALID, end));
                errors.insert(start, syntax_error(source, error.into()));
                lexer = Lexer::within(&LANGUAGE, text, Span::new(end, text.len()));
            }
        }
    }
    let mut heights = vec![0];
    drop_annotations(&mut code);
    for at in 0..code.len() {
        let (start, token, end) = code[at];
        let mut error = unsupported(source, &code, at)
            .map(|feature| Diagnostic::error("unsupported", format!("Soufflé's {feature} are not supported")));
        match token {
            Token::Word(word) => code[at].1 = classify_word(word, &code, at),
            Token::Fixed("(" | "{" | "[") => heights.push(0),
            Token::Fixed(")" | "}" | "]") if heights.len() > 1 => drop(heights.pop()),
            Token::Fixed("," | ";") => heights.last_mut().into_iter().for_each(|height| *height = 0),
            Token::Fixed(sign) if sign == "!" || sign == ":" || OPERATORS.contains(&sign) => {
                heights.last_mut().into_iter().for_each(|height| *height += 1);
                if heights.iter().sum::<usize>() > OPERATOR_LIMIT {
                    let message = format!("operators nest deeper than the limit of {OPERATOR_LIMIT}");
                    error = Some(Diagnostic::error("too-large", message));
                }
            }
            Token::Fixed(sign) if sign.starts_with('.') => heights = vec![0],
            _ => {}
        }
        if token == Token::Fixed("#") || token == Token::Fixed(".") && source.text[start..].starts_with(".include ") {
            error = Some(
                Diagnostic::error("unsupported", "the preprocessor only reads files").help("put this in a rule file"),
            );
        }
        if let Some(error) = error {
            errors.insert(start, error.at(source, Span::new(start, end), ""));
            code[at].1 = INVALID;
        }
    }
    Tokens { code, docs, errors }
}

/// Whether parsing can go on at this token after an error: it follows a final dot, is a directive, or starts a line
/// where no clause goes on.
pub fn starts_item(text: &str, code: &[Spanned<'_>], at: usize) -> bool {
    let ((start, token, _), before) = (code[at], fixed(code, at - 1));
    match token {
        _ if before == "." && code[at - 1].2 < start => token != Token::Fixed(".plan"),
        Token::Fixed(sign) => sign == "?-" || sign != ".plan" && DIRECTIVES.contains(&sign),
        Token::Special("relation", _) => text[..start].ends_with('\n') && matches!(before, "" | ")" | "}"),
        _ => false,
    }
}

fn fixed<'s>(code: &[Spanned<'s>], at: usize) -> &'s str {
    match code.get(at) {
        Some(&(_, Token::Fixed(sign), _)) => sign,
        _ => "",
    }
}

fn nesting(sign: &str) -> i32 {
    i32::from(matches!(sign, "(" | "{" | "[")) - i32::from(matches!(sign, ")" | "}" | "]"))
}

/// `@[...]` and `@![...]` are for other tools.
fn drop_annotations(code: &mut Vec<Spanned<'_>>) {
    let (mut at, mut kept) = (0, 0);
    while at < code.len() {
        let open = at + 1 + usize::from(fixed(code, at + 1) == "!");
        let mut depth = 0;
        let closes = |&next: &usize| {
            depth += nesting(fixed(code, next));
            depth == 0
        };
        match (fixed(code, at) == "@" && fixed(code, open) == "[").then(|| (open..code.len()).find(closes)) {
            Some(Some(close)) => at = close + 1,
            Some(None) => (code[kept], kept, at) = (code[at], kept + 1, code.len()),
            None => (code[kept], kept, at) = (code[at], kept + 1, at + 1),
        }
    }
    code.truncate(kept);
}

/// The signs from `from` on that stand outside further brackets, up to the bracket that closes around them.
fn signs_on_level<'s>(code: &[Spanned<'s>], from: usize) -> impl Iterator<Item = &'s str> {
    let signs = (from..code.len()).map(|at| fixed(code, at)).scan(0, |depth, sign| {
        *depth += nesting(sign);
        (*depth >= 0).then_some(if *depth == 0 && nesting(sign) == 0 { sign } else { "" })
    });
    signs.take(50 * OPERATOR_LIMIT).filter(|sign| !sign.is_empty())
}

fn classify_word<'s>(word: &'s str, code: &[Spanned<'s>], at: usize) -> Token<'s> {
    let (before, after) = (fixed(code, at.wrapping_sub(1)), fixed(code, at + 1));
    let next_sign = |from| signs_on_level(code, from).find(|sign| !OPERATORS.contains(sign));
    let starts_value = matches!(after, "" | ":" | "(" | "-" | "bnot" | "lnot");
    let is_attribute =
        after == ":" && fixed(code, at + 2).is_empty() && matches!(fixed(code, at + 3), "," | ")" | "]" | "}");
    let kind = if aggregator(word).is_some() && starts_value && !is_attribute && next_sign(at + 1) == Some(":") {
        "aggregate"
    } else if after == "(" {
        let subsumes = || before == "<=" && signs_on_level(code, at).next() == Some(":-");
        let mut earlier = (0..at).rev().map(|before| fixed(code, before)).filter(|sign| !matches!(*sign, "" | ","));
        let mut follows_instance = || [">", "<", "=", ".init"].iter().all(|sign| earlier.next() == Some(sign));
        let is_operand =
            (OPERATORS.contains(&before) || COMPARISONS.contains(&before)) && !subsumes() && !follows_instance();
        if is_operand || functions::named(word).next().is_some() { "function" } else { "relation" }
    } else if after == "+" && fixed(code, at + 2) == "(" && next_sign(at + 3) == Some(",") {
        "closure"
    } else {
        return Token::Word(word);
    };
    Token::Special(kind, word)
}

fn unsupported(source: &Source, code: &[Spanned<'_>], at: usize) -> Option<&'static str> {
    let (start, token, _) = code[at];
    let starts = |word: &str| source.text[start..].starts_with(word);
    Some(match token {
        Token::Fixed("@") => "functors, which are written in C++,",
        Token::Fixed(".") if starts(".functor ") => "functors, which are written in C++,",
        Token::Fixed(".") if starts(".lattice ") => "lattices, which need functors in C++,",
        Token::Word("debug_delta" | "recursive_iteration_cnt") if fixed(code, at + 1) == "(" => {
            "views of its own rounds"
        }
        _ => return None,
    })
}
