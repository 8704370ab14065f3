//! The architecture as it is documented, in our short form or in Acme.

mod acme;

use std::sync::Arc;

use itertools::Itertools;
use regex::RegexSet;
use rustc_hash::FxHashMap;

use super::architecture::{Direction, Element};
pub use crate::datalog::ast::Name as Word;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::lexer::{ERROR_LIMIT, Language, Spanned, Token, Tokens};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    documented
);

static LANGUAGE: Language = Language {
    fixed: include!(concat!(env!("OUT_DIR"), "/documented.fixed")),
    word_characters: ".$-",
    special: |_| None,
};

fn restart(_: &str, _: Spanned<'_>, rest: &[Spanned<'_>], _: usize) -> Option<Vec<Token<'static>>> {
    matches!(rest[0].1, Token::Fixed("component" | "connector" | "optional" | "ignore")).then(Vec::new)
}

pub enum Statement {
    Component { name: Word, type_name: Option<Word>, patterns: Vec<Word>, is_optional: bool },
    Connector { name: Word, type_name: Option<Word>, ends: Vec<(Word, Direction)>, is_optional: bool },
    Ignore(Vec<Word>),
}

pub struct Declared {
    pub name: String,
    pub type_name: Option<String>,
    pub span: Span,
    /// A run need not show it.
    pub is_optional: bool,
}

impl Declared {
    pub fn admits(&self, element: &Element) -> bool {
        self.type_name.as_ref().is_none_or(|name| **name == *element.type_name)
    }
}

pub struct Component {
    pub declared: Declared,
    pub patterns: Patterns,
}

pub struct Connector {
    pub declared: Declared,
    pub ends: Vec<(usize, Direction)>,
}

/// Texts in which `*` stands for anything.
pub struct Patterns(RegexSet);

impl Patterns {
    fn new(source: &Arc<Source>, words: &[Word]) -> Result<Self> {
        let translate = |word: &Word| format!("(?s)^{}$", word.text.split('*').map(regex::escape).join(".*"));
        let too_large = |_| source.error("limit", words[0].span, "these patterns are too large");
        RegexSet::new(words.iter().map(translate)).map(Self).map_err(too_large)
    }

    pub fn written(&self) -> &[String] {
        self.0.patterns()
    }

    /// Patterns apply to an element's name and to its `class` property.
    pub fn cover(&self, element: &Element) -> bool {
        self.0.is_match(&element.name) || element.property("class").is_some_and(|class| self.0.is_match(class))
    }
}

pub struct Documented {
    pub source: Arc<Source>,
    pub components: Vec<Component>,
    pub connectors: Vec<Connector>,
    pub ignored: Patterns,
}

impl Documented {
    pub fn parse(source: Arc<Source>) -> Result<Self> {
        let statements = if acme::is_acme(&source) {
            acme::read(&source)?
        } else {
            Tokens::scan(&LANGUAGE, &source).parse(restart, |input| documented::StatementsParser::new().parse(input))?
        };
        let declare = |name: Word, type_name: Option<Word>, is_optional| Declared {
            name: name.text,
            type_name: type_name.map(|word| word.text),
            span: name.span,
            is_optional,
        };
        let (mut components, mut unresolved, mut ignored) = (Vec::new(), Vec::new(), Vec::new());
        for statement in statements {
            match statement {
                Statement::Component { name, type_name, patterns, is_optional } => {
                    let patterns = Patterns::new(&source, &patterns)?;
                    components.push(Component { declared: declare(name, type_name, is_optional), patterns });
                }
                Statement::Connector { name, type_name, ends, is_optional } => {
                    unresolved.push((declare(name, type_name, is_optional), ends))
                }
                Statement::Ignore(patterns) => ignored.extend(patterns),
            }
        }
        if components.is_empty() && unresolved.is_empty() {
            return Err(Diagnostic::error("empty", format!("{} documents no component and no connector", source.name)));
        }
        let mut errors = Vec::new();
        let mut index = |all: Vec<&Declared>| {
            let mut by_name = FxHashMap::default();
            for (index, Declared { name, span, .. }) in all.into_iter().enumerate() {
                if by_name.insert(name.clone(), index).is_some() {
                    errors.push(source.error("duplicate", *span, format!("`{name}` is documented twice")));
                }
            }
            by_name
        };
        let by_name = index(components.iter().map(|component| &component.declared).collect());
        index(unresolved.iter().map(|(declared, _)| declared).collect());
        let ends = unresolved.iter().flat_map(|(_, ends)| ends);
        for (end, _) in ends.filter(|(end, _)| !by_name.contains_key(&end.text)).take(ERROR_LIMIT) {
            let error =
                source.error("unknown-component", end.span, format!("no component `{}` is documented", end.text));
            errors.push(error.suggest(&end.text, by_name.keys().map(String::as_str)));
        }
        Diagnostic::all(errors.into_iter().take(ERROR_LIMIT))?;
        let resolve = |(end, direction): (Word, Direction)| (by_name[&end.text], direction);
        let connector =
            |(declared, ends): (_, Vec<_>)| Connector { declared, ends: ends.into_iter().map(resolve).collect() };
        let (connectors, ignored) =
            (unresolved.into_iter().map(connector).collect(), Patterns::new(&source, &ignored)?);
        Ok(Self { source, components, connectors, ignored })
    }
}
