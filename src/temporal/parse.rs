//! Text to [`Specification`], and the specifications that the binary carries.

use std::path::Path;
use std::sync::Arc;

use super::ast::{Purpose, Specification};
use super::builder::Builder;
use super::names::is_identifier_part;
use super::trackers::TRACKERS;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::lexer::{Language, Spanned, Token, Tokens};
use crate::order::Ordered;
use crate::{embedded, files};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::type_complexity)]
    grammar,
    "/temporal.rs"
);

pub static LANGUAGE: Language =
    Language { fixed: include!(concat!(env!("OUT_DIR"), "/temporal.fixed")), word_characters: "", special: name };

/// A Java name is one token, so that `i.next` holds no keyword and `c.add*` no repetition.
fn name(text: &str) -> Option<Result<(Token<'_>, usize), String>> {
    let mut end = 0;
    loop {
        let (rest, is_first) = (&text[end..], end == 0);
        end += if let Some(quoted) = rest.strip_prefix('`') {
            match quoted.find(['`', '\n']).filter(|&at| quoted[at..].starts_with('`')) {
                Some(length) => length + 2,
                None => return Some(Err("this name has no closing backtick on its line".into())),
            }
        } else if let Some(special) = ["<init>", "<clinit>"].iter().find(|name| !is_first && rest.starts_with(**name)) {
            special.len()
        } else {
            let word = rest.strip_prefix('@').unwrap_or(rest);
            let tail = word.trim_start_matches(|c| is_identifier_part(c) || (c == '*' && !is_first));
            if tail.len() == word.len() || (is_first && word.starts_with(|c: char| c.is_ascii_digit())) {
                return (!is_first).then(|| Err("a name must follow each dot".into()));
            }
            rest.len() - tail.len()
        };
        if !text[end..].starts_with('.') || text[end..].starts_with("..") {
            break;
        }
        end += 1;
    }
    end = text.len() - text[end..].trim_start_matches("[]").len();
    text[..end].contains(['.', '@', '`', '[', '$']).then(|| Ok((Token::Special("name", &text[..end]), end)))
}

/// A property, or a statement in one or in its machine.
fn restart(_: &str, before: Spanned<'_>, rest: &[Spanned<'_>], depth: usize) -> Option<Vec<Token<'static>>> {
    match (rest[0].1, depth) {
        (Token::Fixed("property" | "behavior" | "trigger"), _) => Some(Vec::new()),
        (Token::Fixed("starting" | "event" | "assert" | "never" | "matches" | "machine"), 1) => {
            Some(LANGUAGE.tokens("property p {"))
        }
        (Token::Word(_) | Token::Text(_) | Token::Fixed("initial" | "final"), 2) if before.1 == Token::Fixed(";") => {
            Some(LANGUAGE.tokens("property p { machine {"))
        }
        _ => None,
    }
}

/// Reads a file of properties.
pub fn parse(source: &Arc<Source>) -> Result<Specification> {
    parse_for(source, &[Purpose::Property], "a behaviour belongs beside its pattern's rule; here, write `property`")
}

/// Reads the file beside a pattern's rule.
pub fn parse_behaviors(source: &Arc<Source>) -> Result<Specification> {
    let purposes = [Purpose::Behavior, Purpose::Trigger, Purpose::Sign, Purpose::Rival];
    parse_for(source, &purposes, "a pattern's file holds `behavior` and `trigger` only")
}

fn parse_for(source: &Arc<Source>, purposes: &[Purpose], otherwise: &str) -> Result<Specification> {
    let (properties, builder) = Tokens::scan(&LANGUAGE, source).parse(restart, |input| {
        let mut builder = Builder::new(source);
        Ok((grammar::SpecificationParser::new().parse(&mut builder, input)?, builder))
    })?;
    let strays = properties.iter().filter(|property| !purposes.contains(&property.purpose));
    let strays = strays.map(|stray| source.error("misplaced", stray.span, otherwise));
    Diagnostic::all(builder.into_errors().into_iter().chain(strays))?;
    if !properties.iter().any(|property| property.purpose == purposes[0]) {
        return Err(Diagnostic::error("empty-specification", format!("{} states nothing to check", source.name)));
    }
    Ok(Specification { source: source.clone(), properties })
}

fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
    embedded::by_name("rules/temporal/", ".tl")
}

/// Those that have a text, and those that do not.
pub(super) fn built_in_names() -> Vec<&'static str> {
    built_in().map(|(name, _)| name).chain(TRACKERS.iter().map(|tracker| tracker.name)).distinct()
}

/// Reads the built-in specification of this name, or else the file.
pub fn load(name: &Path) -> Result<Specification> {
    if let Some((name, text)) = built_in().find(|(built_in, _)| name.as_os_str() == *built_in) {
        return parse(&Source::new(format!("rules/temporal/{name}.tl"), text));
    }
    let names = built_in_names();
    let list = |error: Diagnostic| match name.to_str().filter(|name| names.contains(name) || *name == "all") {
        _ if name.exists() => error,
        Some(name) => {
            Diagnostic::error("unsupported", format!("`{name}` has no text in the language of specifications")).help(
                format!("these have one: `{}`", built_in().map(|(name, _)| name).collect::<Vec<_>>().join("`, `")),
            )
        }
        None => error.help(format!("the built-in specifications are `{}`", names.join("`, `"))),
    };
    parse(&files::read_source(name).map_err(list)?)
}
