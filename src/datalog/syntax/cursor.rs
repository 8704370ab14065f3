//! What stands around a place in a text that may be half written.

use std::sync::Arc;

use itertools::Itertools;

use super::tokens::{self, DIRECTIVES};
use crate::diagnostic::Source;
use crate::lexer::Token;

pub struct Cursor<'s> {
    pub is_in_comment: bool,
    /// Inside quotes, what stands between the first one and the cursor.
    pub open_text: Option<&'s str>,
    /// Inside an atom, its relation and the number of the column, from 0.
    pub argument: Option<(&'s str, usize)>,
    /// Those of the clause, so far.
    pub variables: Vec<&'s str>,
}

impl<'s> Cursor<'s> {
    pub fn at(source: &'s Arc<Source>, offset: usize) -> Self {
        let (text, code) = (&source.text, tokens::scan(source).code);
        let before = &code[..code.partition_point(|token| token.0 < offset)];
        let (last_start, last_end) = before.last().map_or((0, 0), |token| (token.0, token.2));
        let is_unclosed = before.last().is_some_and(|token| token.1 == tokens::INVALID);
        let is_inside = offset < last_end || offset == last_end && is_unclosed;
        let open_text = text[last_start..offset].strip_prefix('"').filter(|_| is_inside);
        let gap = &text[last_end.min(offset)..offset];
        let is_in_comment =
            gap.rsplit('\n').next().is_some_and(|it| it.contains("//")) || gap.rfind("/*") > gap.rfind("*/");

        let ends_item =
            |token: &Token<'_>| matches!(token, Token::Fixed(sign) if *sign == "." || DIRECTIVES.contains(sign));
        let item = &before[before.iter().rposition(|token| ends_item(&token.1)).map_or(0, |at| at + 1)..];
        let (mut open, mut name) = (Vec::<Option<(&str, usize)>>::new(), None);
        for (_, token, _) in item {
            match *token {
                Token::Special("relation" | "closure", relation) => name = Some(relation),
                Token::Fixed("(" | "{" | "[") => open.push(name.take().map(|name| (name, 0))),
                Token::Fixed(")" | "}" | "]") => drop(open.pop()),
                Token::Fixed(",") => open.last_mut().into_iter().flatten().for_each(|(_, column)| *column += 1),
                _ => {}
            }
        }
        let words = item.iter().filter_map(|token| if let Token::Word(word) = token.1 { Some(word) } else { None });
        let variables = words.filter(|word| *word != "_").unique().collect();
        Self { is_in_comment, open_text, argument: open.pop().flatten(), variables }
    }
}
