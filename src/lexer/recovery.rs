//! Parsing that goes on after an error, so that one run reports them all.

use std::sync::Arc;

use lalrpop_util::ParseError;
use rustc_hash::FxHashMap;

use super::{Language, LexError, Lexer, Token, syntax_error};
use crate::diagnostic::{Diagnostic, Result, Source};

/// Of more errors than this, only the first are shown.
pub const ERROR_LIMIT: usize = 50;
/// Stands where no token could be read. No grammar has it.
pub const INVALID: Token<'_> = Token::Special("invalid", "");

pub type Spanned<'s> = (usize, Token<'s>, usize);
pub type SyntaxError<'s> = ParseError<usize, Token<'s>, LexError>;
/// What a generated parser reads. With one type for all callers, each parser is compiled once.
pub type Input<'i, 's> = &'i mut dyn Iterator<Item = Result<Spanned<'s>, LexError>>;
/// Says whether parsing can go on at the first of the tokens, given the one before and how many braces stand around
/// it. If so, it gives the tokens that lead the parser to such a place, which at the top level are none.
pub type Restart = fn(&str, Spanned<'_>, &[Spanned<'_>], usize) -> Option<Vec<Token<'static>>>;

pub struct Tokens<'s> {
    source: &'s Arc<Source>,
    pub code: Vec<Spanned<'s>>,
    /// What is wrong at each [`INVALID`], by its offset.
    pub errors: FxHashMap<usize, Diagnostic>,
}

impl<'s> Tokens<'s> {
    pub fn scan(language: &'static Language, source: &'s Arc<Source>) -> Self {
        let mut errors = FxHashMap::default();
        let mut invalid = |error: LexError| {
            let place = error.span.range();
            errors.insert(place.start, syntax_error(source, error.into()));
            (place.start, INVALID, place.end)
        };
        let code = Lexer::new(language, &source.text).map(|token| token.unwrap_or_else(&mut invalid)).collect();
        Self { source, code, errors }
    }

    pub fn describe(&self, error: SyntaxError<'_>) -> Diagnostic {
        match error {
            ParseError::UnrecognizedToken { token: (start, INVALID, _), .. } => self.errors[&start].clone(),
            other => syntax_error(self.source, other),
        }
    }

    /// What `parse` makes of the tokens, or all their errors.
    pub fn parse<T>(
        &self,
        restart: Restart,
        mut parse: impl FnMut(Input<'_, 's>) -> Result<T, SyntaxError<'s>>,
    ) -> Result<T> {
        let mut parsed = None;
        let errors = self.recover(restart, &mut |input| parse(input).map(|result| parsed = Some(result)));
        Diagnostic::all(errors.into_iter().take(ERROR_LIMIT).map(|error| self.describe(error)))?;
        Ok(parsed.expect("a parser gives a result or an error"))
    }

    /// Runs `parse` from the start, and again from the first place after each error where it can `restart`.
    pub fn recover(
        &self,
        restart: Restart,
        parse: &mut dyn FnMut(Input<'_, 's>) -> Result<(), SyntaxError<'s>>,
    ) -> Vec<SyntaxError<'s>> {
        let (code, text) = (&self.code, &self.source.text);
        let (mut errors, mut from, mut lead_in, mut depths) = (Vec::new(), 0, Vec::new(), None);
        loop {
            let offset = code.get(from).map_or(0, |token| token.0);
            let lead = lead_in.into_iter().map(|token| (offset, token, offset));
            let Err(error) = parse(&mut lead.chain(code[from..].iter().copied()).map(Ok)) else { return errors };
            let offset = match &error {
                ParseError::UnrecognizedToken { token, .. } => token.0,
                ParseError::User { error } => error.span.end as usize,
                _ => text.len(),
            };
            errors.push(error);
            let depths = depths.get_or_insert_with(|| brace_depths(code));
            let mut rest = code.partition_point(|token| token.0 < offset).max(from + 1)..code.len();
            match rest.find_map(|at| Some((at, restart(text, code[at - 1], &code[at..], depths[at])?))) {
                Some(place) => (from, lead_in) = place,
                None => return errors,
            }
        }
    }
}

/// How many braces stand around each token. They are counted from the end, as the text before a restart is in error.
fn brace_depths(code: &[Spanned<'_>]) -> Vec<usize> {
    let mut depths = vec![0_usize; code.len() + 1];
    for (at, (_, token, _)) in code.iter().enumerate().rev() {
        let change = isize::from(*token == Token::Fixed("}")) - isize::from(*token == Token::Fixed("{"));
        depths[at] = depths[at + 1].saturating_add_signed(change);
    }
    depths
}
