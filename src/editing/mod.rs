//! What the text of a rule file, chart, specification or mapping says by itself, even while it is half written.

mod format;
mod lines;
mod mentions;
mod pieces;

use std::path::Path;
use std::sync::Arc;

pub use self::format::format;
pub use self::lines::{Lines, Position};
pub use self::mentions::{Mention, Sort, mentions};
pub use self::pieces::{Piece, PieceKind, pieces};
use crate::diagnostic::{Result, Source};
use crate::lexer::{Language, Lexer, Token};
use crate::named::named;
use crate::{codechart, datalog, discover, files, temporal};

named! {
    /// Our languages, by the endings of their files.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum FileKind {
        Rules = "dl",
        Chart = "chart",
        Specification = "tl",
        Mapping = "step",
    }
}

impl FileKind {
    pub fn of(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| files::has_extension(path, kind.name()))
    }

    pub fn language(self) -> &'static Language {
        match self {
            Self::Rules => &datalog::LANGUAGE,
            Self::Chart => &codechart::syntax::LANGUAGE,
            Self::Specification => &temporal::LANGUAGE,
            Self::Mapping => &discover::LANGUAGE,
        }
    }
}

/// A file of properties, or one of a pattern's behaviours, whichever it starts as.
pub fn parse_specification(source: &Arc<Source>) -> Result<temporal::Specification> {
    match Lexer::new(&temporal::LANGUAGE, &source.text).next() {
        Some(Ok((_, Token::Fixed("behavior" | "trigger"), _))) => temporal::parse_behaviors(source),
        _ => temporal::parse(source),
    }
}
