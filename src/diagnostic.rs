//! Errors and warnings that name their place and their cause.

use std::fmt;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// A text in one of our languages, under the name that messages call it by.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Where the text goes on with lines of another file, in order.
    pub parts: Vec<Part>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Part {
    pub offset: usize,
    pub name: String,
    pub first_line: usize,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), parts: Vec::new() })
    }

    /// An error that points at `span`.
    pub fn error(self: &Arc<Self>, code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(self, span, "")
    }

    /// The part that holds the byte at `offset`: its file, its range and its first line.
    fn part_at(&self, offset: usize) -> (&str, Range<usize>, usize) {
        let next = self.parts.partition_point(|part| part.offset <= offset);
        let end = self.parts.get(next).map_or(self.text.len(), |part| part.offset);
        self.parts[..next]
            .last()
            .map_or((&self.name, 0..end, 1), |part| (&part.name, part.offset..end, part.first_line))
    }

    /// The file and the line, counted from 1, that hold the byte at `offset`.
    pub fn place_of(&self, offset: usize) -> (&str, usize) {
        let (name, range, first_line) = self.part_at(offset);
        let before = self.text[range.clone()].bytes().take(offset - range.start);
        (name, first_line + before.filter(|&byte| byte == b'\n').count())
    }

    /// The line and the column of the byte at `offset` as editors count them: from 0, and in UTF-16 code units.
    pub fn position_of(&self, offset: usize) -> [u32; 2] {
        let line = self.text[..self.text.floor_char_boundary(offset)].rsplit('\n').next().unwrap_or_default();
        [self.place_of(offset).1.saturating_sub(1) as u32, line.encode_utf16().count() as u32]
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// An error or a warning. `code` is a stable kebab-case word, such as `unknown-relation`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    is_error: bool,
    code: &'static str,
    message: String,
    labels: Vec<Label>,
    help: Vec<String>,
    /// What may have been meant at the main place.
    suggestions: Vec<String>,
    others: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Label {
    source: Arc<Source>,
    span: Span,
    text: String,
}

impl Diagnostic {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Details { is_error: true, code, message: message.into(), ..Details::default() }))
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::error(code, message).into_warning()
    }

    pub fn into_warning(mut self) -> Self {
        self.0.is_error = false;
        self
    }

    /// A failure to `action` (such as "read") a file or folder.
    pub fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::error("io", format!("cannot {action} {}: {cause}", path.display()))
    }

    /// Points at a place. The first place is the main one; `label` may be empty.
    pub fn at(mut self, source: &Arc<Source>, span: Span, label: impl Into<String>) -> Self {
        self.0.labels.push(Label { source: source.clone(), span, text: label.into() });
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.0.help.push(text.into());
        self
    }

    /// Adds "did you mean" with the candidates nearest to `typed`, if any is near.
    pub fn suggest<'a>(self, typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        self.suggest_these(&nearest(typed, candidates))
    }

    pub fn suggest_these(mut self, near: &[&str]) -> Self {
        self.0.suggestions.extend(near.iter().map(|name| name.to_string()));
        if near.is_empty() { self } else { self.help(format!("did you mean `{}`?", near.join("`, `"))) }
    }

    /// Several errors as one, to be shown in order. `Ok` if there is none.
    pub fn all(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut errors = errors.into_iter();
        let Some(mut first) = errors.next() else { return Ok(()) };
        first.0.others.extend(errors);
        Err(first)
    }

    pub fn code(&self) -> &'static str {
        self.0.code
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn is_error(&self) -> bool {
        self.0.is_error
    }

    /// The label of the main place, and the help.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        let label = self.0.labels.first().map(|label| &label.text).filter(|text| !text.is_empty());
        label.into_iter().chain(&self.0.help).map(String::as_str)
    }

    pub fn suggestions(&self) -> &[String] {
        &self.0.suggestions
    }

    /// It and the errors that came with it.
    pub fn each(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.0.others.iter().flat_map(Self::each)).collect()
    }

    /// Where it points, the main place first.
    pub fn spans(&self) -> impl Iterator<Item = (&Source, Span)> {
        self.0.labels.iter().map(|label| (&*label.source, label.span))
    }

    pub fn render(&self, colour: bool) -> String {
        let Details { is_error, code, message, labels, help, others, .. } = &*self.0;
        let level = if *is_error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(message).id(*code));
        for (index, Label { source, span, text }) in labels.iter().enumerate() {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let start = source.text.floor_char_boundary(span.start as usize);
            let (name, part, first_line) = source.part_at(start);
            let end = source.text.ceil_char_boundary(span.end as usize).clamp(start, part.end);
            let annotation = kind.span(start - part.start..end - part.start).label((!text.is_empty()).then_some(text));
            let snippet = Snippet::source(&source.text[part]).line_start(first_line);
            group = group.element(snippet.path(name).annotation(annotation));
        }
        group = group.elements(help.iter().map(|text| Level::HELP.message(text)));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let rest = others.iter().map(|other| other.render(colour));
        std::iter::once(renderer.render(&[group])).chain(rest).collect::<Vec<_>>().join("\n\n")
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Runs `job`. A panic, which has printed its place by then, becomes an error.
pub fn without_panic<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| {
        let error = Diagnostic::error("internal", "rolecall met a case that it does not handle, and stopped");
        Err(error.help("this is a bug: please report the lines above, with the command and its input"))
    })
}

/// Up to three candidates that `typed` may be a misspelling of, the nearest first.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    nearest_of(typed, &mut candidates.into_iter())
}

fn nearest_of<'a>(typed: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Vec<&'a str> {
    let typed = typed.to_lowercase();
    let allowed = typed.len().div_ceil(3).min(4);
    let near: Vec<(usize, &str)> = candidates
        .filter(|candidate| candidate.len().abs_diff(typed.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .collect();
    crate::order::Ordered::distinct(near).into_iter().take(3).map(|(_, candidate)| candidate).collect()
}
