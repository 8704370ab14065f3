//! From text to [`Module`].

mod build;
mod cursor;
mod preprocess;
mod tokens;

use std::sync::Arc;

use itertools::Itertools;
use lalrpop_util::ParseError;

use self::build::{Item, Unescape};
pub use self::cursor::Cursor;
use self::grammar::ItemsParser;
pub use self::preprocess::Preprocessor;
pub use self::tokens::{DIRECTIVES, LANGUAGE};
use self::tokens::{INVALID, Spanned, Tokens};
use super::ast::{Component, Doc, Goal, Module};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::lexer::{LexError, Token, syntax_error, unescape, unescape_only};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::type_complexity, clippy::ptr_arg, clippy::too_many_arguments)]
    grammar,
    "/datalog.rs"
);

/// Of more errors than this, only the first are shown.
const ERROR_LIMIT: usize = 50;

/// Fails with all errors. The first one's code is `unfinished` where more input could mend it.
pub fn parse(source: &Arc<Source>) -> Result<Module> {
    without_errors(parse_recovering(source))
}

/// As [`parse`], with Soufflé's escapes. In ours, `\b` is left to regular expressions.
pub fn parse_souffle(source: &Arc<Source>) -> Result<Module> {
    without_errors(module(source, |raw| unescape_only(raw, "\"'\\abtnvfr")))
}

/// The items that are well formed, and an error for each of the others.
pub fn parse_recovering(source: &Arc<Source>) -> (Module, Vec<Diagnostic>) {
    module(source, unescape)
}

fn without_errors((module, errors): (Module, Vec<Diagnostic>)) -> Result<Module> {
    Diagnostic::all(errors.into_iter().take(ERROR_LIMIT)).map(|()| module)
}

fn module(source: &Arc<Source>, unescape: Unescape) -> (Module, Vec<Diagnostic>) {
    let tokens = tokens::scan(source);
    let (code, mut items, mut errors) = (&tokens.code, Vec::new(), Vec::new());
    let (mut from, mut kept) = (0, 0);
    while let Err(error) = ItemsParser::new().parse(&mut items, unescape, code[from..].iter().copied().map(Ok)) {
        let offset = match &error {
            ParseError::UnrecognizedToken { token, .. } => token.0,
            ParseError::User { error } => error.span.end as usize,
            _ => source.text.len(),
        };
        errors.push(describe(source, &tokens, error));
        let at = code.partition_point(|token| token.0 < offset);
        let is_between_items = at == from || code[at - 1].1 == Token::Fixed(".");
        if is_between_items {
            // The clause before the error was still waiting for the next token.
            items.truncate(kept);
            ItemsParser::new().parse(&mut items, unescape, code[from..at].iter().copied().map(Ok)).ok();
        }
        let mut rest = at + usize::from(is_between_items)..code.len();
        from = rest.find(|&at| tokens::starts_item(&source.text, code, at)).unwrap_or(code.len());
        kept = items.len();
    }
    let text_of = |line: &str| line[3..].strip_prefix(' ').unwrap_or(&line[3..]).trim_end().to_owned();
    let (header, docs): (Vec<(usize, &str)>, Vec<_>) =
        tokens.docs.iter().partition(|(_, line)| line.starts_with("//!"));
    let header = header.iter().map(|(_, line)| text_of(line)).join("\n");
    let mut module = Module { source: source.clone(), header, ..Module::default() };
    let mut open: Vec<Component> = Vec::new();
    for (start, item) in items {
        // A clause's lines may also stand between its `.variant` and its head.
        let end = if let Item::Clause(clause) = &item { clause.span.start as usize } else { start };
        let previous = code[..code.partition_point(|token| token.0 < start)].last().map_or(0, |token| token.2);
        let lines = &docs[docs.partition_point(|doc| doc.0 < previous)..docs.partition_point(|doc| doc.0 < end)];
        let doc = Doc(lines.iter().map(|(_, line)| text_of(line)).collect());
        let closed = if matches!(item, Item::Close) { open.pop() } else { None };
        let is_inside = !open.is_empty();
        let here = |message: &str| source.error("syntax", Span::new(start, start + 1), message);
        match (item, open.last_mut().map_or(&mut module, |component| &mut component.body)) {
            (Item::Open(head, bases), _) => open.push(Component { head, bases, body: Module::default() }),
            (Item::Close, outer) if closed.is_some() => outer.components.extend(closed),
            (Item::Close, _) => errors.extend(errors.is_empty().then(|| here("unexpected `}`"))),
            (Item::Override(_), _) if !is_inside => errors.push(here("`.override` belongs inside a component")),
            (item, _) if is_inside && !item.fits_in_component() => {
                errors.push(here("this belongs outside a component"))
            }
            (item, inner) => inner.add(doc, item),
        }
    }
    if let Some(Component { head, .. }) = open.pop().filter(|_| errors.is_empty()) {
        errors.push(source.error("unfinished", head.name.span, "this component has no closing `}`"));
    }
    (module, errors)
}

/// Reads one goal, with or without its `?-` and its final dot.
pub fn parse_goal(source: &Arc<Source>) -> Result<Goal> {
    let (mut tokens, mut items) = (tokens::scan(source), Vec::new());
    let code = &mut tokens.code;
    if !matches!(code.first(), Some((_, Token::Fixed("?-"), _))) {
        code.insert(0, (0, Token::Fixed("?-"), 0));
    }
    let &(_, last, end) = code.last().expect("there is a `?-`");
    let lacks_dot = last != Token::Fixed(".");
    if lacks_dot {
        code.push((end, Token::Fixed("."), end));
    }
    let parsed =
        ItemsParser::new().parse(&mut items, unescape, code.iter().copied().map(Ok)).map_err(|error| match error {
            ParseError::UnrecognizedToken { token: (start, ..), expected } if lacks_dot && start == end => {
                ParseError::UnrecognizedEof { location: end, expected }
            }
            other => other,
        });
    parsed.map_err(|error| describe(source, &tokens, error))?;
    let mut items = items.into_iter();
    match (items.next(), items.next()) {
        (Some((_, Item::Goal(body, span))), None) => Ok(Goal { body, span }),
        (_, second) => {
            let start = second.map_or(0, |(start, _)| start);
            let error = Diagnostic::error("syntax", "a goal ends at its dot").at(source, Span::new(start, end), "");
            Err(error.help("join conditions with `,`"))
        }
    }
}

/// Whether the text has a directive or a `:-`, which no goal has.
pub fn has_rules(source: &Arc<Source>) -> bool {
    let marks_rules = |token: &Spanned<'_>| match token.1 {
        Token::Fixed(sign) => sign == ":-" || (sign.starts_with('.') && (sign.len() > 1 || token.0 == 0)),
        _ => false,
    };
    let code = tokens::scan(source).code;
    code.is_empty() || code.iter().any(marks_rules)
}

fn describe(source: &Arc<Source>, tokens: &Tokens<'_>, error: ParseError<usize, Token<'_>, LexError>) -> Diagnostic {
    let ParseError::UnrecognizedToken { token: (start, token, _), expected } = &error else {
        return syntax_error(source, error);
    };
    if *token == INVALID {
        return tokens.errors[start].clone();
    }
    let rest = &source.text[*start..];
    let word = &rest[..rest.find(|next: char| next != '.' && !next.is_alphanumeric()).unwrap_or(rest.len())];
    if *token == Token::Fixed(".") && word.len() > 1 {
        let error = Diagnostic::error("syntax", format!("unknown directive `{word}`"));
        return error.at(source, Span::new(*start, start + word.len()), "").suggest(word, DIRECTIVES.iter().copied());
    }
    let could_end = expected.iter().any(|terminal| terminal == "\".\"");
    let hint = match token {
        Token::Special("function", name) => format!("`{name}` is a built-in function, so no relation has its name"),
        Token::Special("relation", _) if could_end => "is a `,` or a final `.` missing before this?".into(),
        Token::Fixed(":-") if could_end => "does the clause before this one lack its final `.`?".into(),
        Token::Fixed("=") if source.text[..*start].ends_with('=') => "equality is written `=`".into(),
        _ => return syntax_error(source, error),
    };
    syntax_error(source, error).help(hint)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::datalog::ast::{LiteralKind, TermKind};

    fn module(text: &str) -> Module {
        parse(&Source::new("test.dl", text)).unwrap_or_else(|error| panic!("{error}"))
    }

    #[test]
    fn reads_a_pattern_with_its_directives_and_docs() {
        let module = module(
            "//! Intent\n.use java.fields\n.pattern p(anchor a, b*, c*?, d?)\n.confidence 0.5\n\
             /// {a} holds\n/// More.\n.variant by-field\np(a, b) :- Inherit+(a, b).\n\
             .evidence -0.2\n/// weak\nq(a) :- p(a, _).\n.violation v(file, line) over p?\n.closure A through B\n",
        );
        assert_eq!((module.header.as_str(), module.uses[0].text.as_str()), ("Intent", "java.fields"));
        let roles =
            module.patterns[0].roles.iter().map(|r| (r.name.text.as_str(), r.is_anchor, r.is_set, r.is_optional));
        let expected =
            [("a", true, false, false), ("b", false, true, false), ("c", false, true, true), ("d", false, false, true)];
        assert_eq!(roles.collect::<Vec<_>>(), expected);
        let [first, second] = &module.clauses[..] else { panic!("two clauses") };
        assert_eq!((first.doc.sentence(), first.doc.details().as_str()), (Some("{a} holds"), "More."));
        assert_eq!(first.variant.as_ref().unwrap().text, "by-field");
        assert!(matches!(&first.body[0].kind, LiteralKind::Atom(atom) if atom.is_closure));
        assert_eq!((second.doc.sentence(), second.evidence.unwrap().value), (Some("weak"), -0.2));
        assert!(module.violations[0].may_be_empty);
        assert_eq!(module.violations[0].over.as_ref().unwrap().text, "p");
    }

    #[test]
    fn the_names_of_aggregates_can_be_variables_and_columns() {
        let module =
            module(".decl r(count: number, max: number)\nr(count, max) :- count = count : s(_), max = max(1, x+(2)).");
        let LiteralKind::Compare(_, left, right) = &module.clauses[0].body[0].kind else { panic!("a comparison") };
        assert!(matches!((&left.kind, &right.kind), (TermKind::Variable(_), TermKind::Aggregate(..))));
    }

    #[test]
    fn each_faulty_item_gives_one_error_and_the_others_are_kept() {
        let text = "a(1).\nb(x) :- a(x) a(y), a(z).\nc(2)\nd(3).\n.decl e(x number)\nf(\"open).\ng(@1).\nh(4). i(9999999999z). j(5). ) k(6).\nl(7).";
        let (module, errors) = parse_recovering(&Source::new("t", text));
        let places = errors
            .iter()
            .map(|error| error.to_string().split_whitespace().find(|word| word.starts_with("t:")).unwrap().to_owned());
        assert_eq!(places.format(" ").to_string(), "t:2:14 t:4:1 t:5:11 t:6:3 t:7:3 t:8:9 t:8:29");
        assert_eq!(module.clauses.iter().map(|clause| &clause.heads[0].relation.text).join(" "), "a d h j l");
    }

    #[test]
    fn input_that_stops_early_is_unfinished() {
        for text in ["a(x) :- b(x)", "a(x) :-", ".decl a(x:"] {
            assert_eq!(parse(&Source::new("", text)).unwrap_err().code(), "unfinished", "{text}");
        }
        assert_eq!(parse_goal(&Source::new("", "a(x),")).unwrap_err().code(), "unfinished");
        for text in ["a(x), b(x)", "?- a(x), b(x).", "a(x), b(x)."] {
            assert_eq!(parse_goal(&Source::new("", text)).unwrap().body.len(), 2, "{text}");
        }
    }
}
