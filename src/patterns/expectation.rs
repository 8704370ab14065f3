//! What a fixture's comments expect: `class Box { // $ composite variant:collection`.

use std::sync::Arc;

use super::{Pattern, lookup};
use crate::diagnostic::{Diagnostic, Result, Source, Span};

const MARK: &str = "// $";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// Something on the line plays the role.
    Plays,
    /// It does so only among the weak candidates.
    Weak,
    /// It should, and is known not to.
    Missed,
    /// It should not, and is known to.
    Spurious,
    /// It is part of an instance of the variant.
    Variant,
    /// Only that the pattern is checked: nothing unmarked may be reported for it.
    No,
}

const PREFIXES: [(&str, Claim); 5] = [
    ("weak", Claim::Weak),
    ("missed", Claim::Missed),
    ("spurious", Claim::Spurious),
    ("variant", Claim::Variant),
    ("no", Claim::No),
];

#[derive(Clone, Debug)]
pub struct Expectation {
    pub claim: Claim,
    pub pattern: String,
    /// A role or a variant; empty for [`Claim::No`].
    pub name: String,
    pub line: u32,
    pub span: Span,
}

pub struct Reader<'a> {
    pub source: &'a Arc<Source>,
    pub patterns: &'a [Pattern],
    /// The pattern of the names that do not say theirs.
    pub subject: Option<&'a Pattern>,
}

impl Reader<'_> {
    /// The expectations in the line of this number, which stands at `span`.
    pub fn read(&self, line: u32, span: Span) -> Result<Vec<Expectation>> {
        let text = &self.source.text[span.range()];
        let Some((_, words)) = text.rsplit_once(MARK).filter(|(_, words)| words.starts_with([' ', '\t'])) else {
            return Ok(Vec::new());
        };
        let mut start = span.end as usize - words.len();
        let mut expectations = Vec::new();
        for word in words.split([' ', '\t', ',']) {
            let span = Span::new(start, start + word.len());
            start += word.len() + 1;
            if !word.is_empty() {
                let (claim, pattern, name) = self.parse_word(word).map_err(|error| error.at(self.source, span, ""))?;
                let (pattern, name) = (pattern.id.clone(), name.to_owned());
                expectations.push(Expectation { claim, pattern, name, line, span });
            }
        }
        Ok(expectations)
    }

    fn parse_word<'w>(&self, word: &'w str) -> Result<(Claim, &Pattern, &'w str)> {
        let error = |message: String| Diagnostic::error("bad-expectation", message);
        let (claim, rest) = match word.split_once(':') {
            None => (Claim::Plays, word),
            Some((typed, rest)) => match PREFIXES.iter().find(|(prefix, _)| *prefix == typed) {
                Some(&(_, claim)) => (claim, rest),
                None => {
                    let help = "write `weak:`, `missed:`, `spurious:`, `variant:` or `no:`";
                    return Err(error(format!("`{typed}:` means nothing here")).help(help));
                }
            },
        };
        if claim == Claim::No {
            return Ok((claim, lookup(self.patterns, rest)?, ""));
        }
        let (pattern, name) = match (rest.split_once('.'), self.subject) {
            (Some((pattern, name)), _) => (lookup(self.patterns, pattern)?, name),
            (None, Some(pattern)) => (pattern, rest),
            (None, None) => {
                let help = format!("write `PATTERN.{rest}`, or name the file or its folder after the pattern");
                return Err(error(format!("it is not clear which pattern `{rest}` belongs to")).help(help));
            }
        };
        let (sort, known) = match claim {
            Claim::Variant => ("variant", pattern.variant_names()),
            _ => ("role", pattern.roles.iter().map(|role| role.name.text.as_str()).collect()),
        };
        if !known.contains(&name) {
            return Err(error(format!("`{}` has no {sort} `{name}`", pattern.id)).suggest(name, known));
        }
        Ok((claim, pattern, name))
    }
}
