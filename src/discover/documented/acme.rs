//! The structure of an Acme system. Families, design rules and representations are passed over.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Statement, Word};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::discover::architecture::Direction;
use crate::lexer::{ERROR_LIMIT, Language, Lexer, Token, syntax_error, unescape};

static LANGUAGE: Language = Language {
    fixed: &["{", "}", "(", ")", "[", "]", "<<", ">>", ";", ":", ",", ".", "="],
    word_characters: "-",
    // Design rules have operators of their own, which are only skipped.
    special: |text| {
        let is_operator = text.starts_with(|c: char| "!|&+*%$@?^~#\\<>/'".contains(c))
            && !["//", "/*", "<<", ">>"].iter().any(|start| text.starts_with(start));
        is_operator.then(|| Ok((Token::Special("operator", &text[..1]), 1)))
    },
};

pub fn is_acme(source: &Source) -> bool {
    let first = Lexer::new(&LANGUAGE, &source.text).next();
    matches!(first, Some(Ok((_, Token::Word(word), _))) if ["system", "family", "style", "import"].contains(&&*word.to_lowercase()))
}

/// What stands before a `;`, or up to the end of a block: the tokens outside braces, and the statements inside.
#[derive(Default)]
struct Clause<'s> {
    head: Vec<(Token<'s>, Span)>,
    body: Vec<Clause<'s>>,
}

impl Clause<'_> {
    fn is(&self, position: usize, keyword: &str) -> bool {
        matches!(self.head.get(position), Some((Token::Word(word), _)) if word.eq_ignore_ascii_case(keyword))
    }

    fn word(&self, position: usize) -> Option<Word> {
        match *self.head.get(position)? {
            (Token::Word(text) | Token::Integer(text), span) => Some(Word { text: text.to_owned(), span }),
            (Token::Text(text), span) => Some(Word { text: unescape(text), span }),
            _ => None,
        }
    }

    fn after(&self, wanted: Token) -> Option<usize> {
        self.head.iter().position(|(token, _)| *token == wanted).map(|position| position + 1)
    }

    /// The first type after `:` or `new`, without its family.
    fn type_name(&self) -> Option<Word> {
        let mut position = self.after(Token::Fixed(":")).or_else(|| self.after(Token::Word("new")))?;
        while self.head.get(position + 1).is_some_and(|(token, _)| *token == Token::Fixed(".")) {
            position += 2;
        }
        self.word(position)
    }

    /// The clauses that declare a `keyword`, alone or in a block such as `Roles { a; b }`, and where their names are.
    fn declarations(&self, keyword: &str, plural: &str) -> Vec<(&Self, usize)> {
        let blocks = self.body.iter().filter(|clause| clause.is(0, plural)).flat_map(|block| &block.body);
        let alone = self.body.iter().filter(|clause| clause.is(0, keyword)).map(|clause| (clause, 1));
        alone.chain(blocks.map(|clause| (clause, 0))).collect()
    }

    /// A property's value, or the items of its set.
    fn property(&self, name: &str) -> Vec<Word> {
        let named = self.declarations("property", "properties").into_iter().filter(|(clause, at)| clause.is(*at, name));
        let values = named.flat_map(|(clause, _)| {
            let items =
                clause.body.iter().flat_map(|set| (0..set.head.len()).filter_map(|position| set.word(position)));
            let is_item = |word: &Word| {
                clause.head.iter().any(|(token, span)| *token == Token::Fixed("=") && span.end <= word.span.start)
            };
            let value = clause.after(Token::Fixed("=")).and_then(|position| clause.word(position));
            value.into_iter().chain(items.filter(is_item))
        });
        values.collect()
    }
}

struct Reader<'s> {
    source: &'s Arc<Source>,
    tokens: std::iter::Peekable<std::iter::Flatten<Lexer<'s>>>,
}

impl<'s> Reader<'s> {
    fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.source.error("syntax", span, message)
    }

    /// Reads up to the `}` that closes `opener`, or to the end of the text.
    fn block(&mut self, opener: Option<Span>) -> Result<Vec<Clause<'s>>> {
        let (mut clauses, mut clause, mut annotation) = (Vec::new(), Clause::default(), None);
        loop {
            let (token, span) = self
                .tokens
                .next()
                .map_or((None, Span::default()), |(start, token, end)| (Some(token), Span::new(start, end)));
            let in_annotation = annotation.is_some();
            match (token, opener) {
                (None | Some(Token::Fixed("}")), _) if let Some(start) = annotation => {
                    return Err(self.error(start, "this `<<` is never closed"));
                }
                (None, Some(opener)) => return Err(self.error(opener, "this brace is never closed")),
                (Some(Token::Fixed("}")), None) => return Err(self.error(span, "this brace closes nothing")),
                (None | Some(Token::Fixed("}")), _) => {
                    clauses.push(clause);
                    clauses.retain(|clause| !clause.head.is_empty());
                    return Ok(clauses);
                }
                (Some(Token::Fixed("{")), _) => {
                    let body = self.block(Some(span))?;
                    clause.body.extend(body.into_iter().filter(|_| !in_annotation));
                    // The `;` after a block may be left out.
                    if !in_annotation
                        && matches!(self.tokens.peek(), Some((_, Token::Word(word), _)) if !word.eq_ignore_ascii_case("extended"))
                    {
                        clauses.push(std::mem::take(&mut clause));
                    }
                }
                (Some(Token::Fixed(bracket @ ("<<" | ">>"))), _) => annotation = (bracket == "<<").then_some(span),
                _ if in_annotation => {}
                (Some(Token::Fixed(";")), _) => clauses.push(std::mem::take(&mut clause)),
                (Some(token), _) => clause.head.push((token, span)),
            }
        }
    }

    fn name(&self, clause: &Clause, position: usize) -> Result<Word> {
        clause.word(position).ok_or_else(|| self.error(clause.head[0].1, "a name must follow"))
    }

    /// The two `element.part` of `a.port to b.role`.
    fn attachment(&self, clause: &Clause, start: usize) -> Result<[(Word, Word); 2]> {
        let is_dot = |position| clause.head.get(position).is_some_and(|(token, _)| *token == Token::Fixed("."));
        let side = |at: usize| clause.word(at).zip(clause.word(at + 2)).filter(|_| is_dot(at + 1));
        match (side(start), side(start + 4)) {
            (Some(left), Some(right)) if clause.is(start + 3, "to") && clause.head.len() == start + 7 => {
                Ok([left, right])
            }
            _ => Err(self.error(clause.head[0].1, "an attachment reads `component.port to connector.role;`")),
        }
    }
}

const SYSTEM_PARTS: &[&str] = &[
    "component",
    "components",
    "connector",
    "connectors",
    "attachment",
    "attachments",
    "property",
    "properties",
    "group",
    "rule",
    "invariant",
    "heuristic",
    "design",
    "analysis",
    "representation",
    "view",
    "type",
    "port",
    "role",
];

pub fn read(source: &Arc<Source>) -> Result<Vec<Statement>> {
    let unreadable = Lexer::new(&LANGUAGE, &source.text).filter_map(Result::err);
    Diagnostic::all(unreadable.take(ERROR_LIMIT).map(|error| syntax_error(source, error.into())))?;
    let mut reader = Reader { source, tokens: Lexer::new(&LANGUAGE, &source.text).flatten().peekable() };
    let top = reader.block(None)?;
    let system = match top.iter().filter(|clause| clause.is(0, "system")).collect::<Vec<_>>()[..] {
        [system] => system,
        [] => return Err(Diagnostic::error("syntax", format!("{} declares no `System`", source.name))),
        [_, second, ..] => return Err(reader.error(second.head[0].1, "a documented architecture is one `System`")),
    };
    let mut errors = Vec::new();
    for stray in system.body.iter().filter(|clause| !SYSTEM_PARTS.iter().any(|keyword| clause.is(0, keyword))) {
        let (token, span) = stray.head[0];
        let error = reader.error(span, format!("`{token}` starts no part of a system"));
        errors.push(error.suggest(&token.to_string(), SYSTEM_PARTS.iter().copied()));
    }
    let is_optional = |clause: &Clause| clause.property("optional").iter().any(|value| value.text == "true");
    let declarations = |keyword, plural| {
        system.declarations(keyword, plural).into_iter().filter(|(clause, at)| !clause.is(*at, "type"))
    };

    let mut statements = vec![Statement::Ignore(system.property("ignore"))];
    for (clause, at) in declarations("component", "components") {
        let Ok(name) = reader.name(clause, at).map_err(|error| errors.push(error)) else { continue };
        let (type_name, patterns) = (clause.type_name(), clause.property("matches"));
        statements.push(Statement::Component { name, type_name, patterns, is_optional: is_optional(clause) });
    }
    let mut connectors = FxHashMap::default();
    for (clause, at) in declarations("connector", "connectors") {
        let Ok(name) = reader.name(clause, at).map_err(|error| errors.push(error)) else { continue };
        let direction = |role: &Clause| Direction::named(role.property("direction").first().map(|value| &*value.text));
        let roles = clause.declarations("role", "roles").into_iter();
        let directions: FxHashMap<_, _> =
            roles.filter_map(|(role, at)| Some((role.word(at)?.text, direction(role)))).collect();
        connectors.insert(name.text.clone(), (statements.len(), directions));
        statements.push(Statement::Connector {
            name,
            type_name: clause.type_name(),
            ends: Vec::new(),
            is_optional: is_optional(clause),
        });
    }
    for (clause, at) in declarations("attachment", "attachments") {
        let Ok([left, right]) = reader.attachment(clause, at).map_err(|error| errors.push(error)) else { continue };
        let ((component, _), (connector, role)) =
            if connectors.contains_key(&right.0.text) || !connectors.contains_key(&left.0.text) {
                (left, right)
            } else {
                (right, left)
            };
        let Some((position, directions)) = connectors.get(&connector.text) else {
            let error = reader.error(connector.span, format!("no connector `{}` is documented", connector.text));
            errors.push(error.suggest(&connector.text, connectors.keys().map(String::as_str)));
            continue;
        };
        if let Statement::Connector { ends, .. } = &mut statements[*position] {
            ends.push((component, directions.get(&role.text).copied().unwrap_or(Direction::Unstated)));
        }
    }
    Diagnostic::all(errors.into_iter().take(ERROR_LIMIT)).map(|()| statements)
}
