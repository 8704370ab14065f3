//! Changes to a chart's text that leave its comments and all other statements as they are.

use std::ops::Range;

use crate::codechart::syntax::{self, Statement};
use crate::diagnostic::Span;
use crate::order::Order;

pub struct Splice<'a> {
    text: &'a str,
    statements: &'a [Statement],
    changes: Vec<(Range<usize>, String)>,
}

/// In the order in which they stand in a chart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Declarations,
    Formulas,
    Assignments,
}

fn section(statement: &Statement) -> Section {
    match statement {
        Statement::Declaration { .. } => Section::Declarations,
        Statement::Formula { .. } => Section::Formulas,
        Statement::Assignment { .. } => Section::Assignments,
    }
}

impl<'a> Splice<'a> {
    pub fn new(text: &'a str, statements: &'a [Statement]) -> Self {
        Self { text, statements, changes: Vec::new() }
    }

    /// What stands before `span` on its first line, and after it on its last.
    fn around(&self, span: Span) -> (&'a str, &'a str) {
        let (before, after) = (&self.text[..span.start as usize], &self.text[span.end as usize..]);
        (before.rsplit('\n').next().unwrap_or_default(), after.split_inclusive('\n').next().unwrap_or_default())
    }

    /// Comments inside `span` move before it.
    pub fn replace(&mut self, span: Span, new: &str) {
        let comments: String = syntax::comments(self.text, span).map(|comment| format!("{comment}\n")).collect();
        let ((before, after), mut range) = (self.around(span), span.range());
        if new.is_empty() && after.trim().is_empty() && before.trim().is_empty() {
            range = range.start - before.len()..range.end + after.len();
        } else if new.is_empty() {
            range.end += after.len() - after.trim_start_matches(' ').len();
        }
        self.changes.push((range, comments + new));
    }

    /// Adds a statement after the last of its section, or starts that section.
    pub fn add(&mut self, wanted: Section, statement: &str) {
        let last = self.statements.iter().filter(|it| section(it) <= wanted).max_by_key(|it| section(it));
        let Some(last) = last else {
            let gap = if self.text.trim().is_empty() { "" } else { "\n" };
            let end = if self.text.is_empty() || self.text.ends_with('\n') { "" } else { "\n" };
            return self.changes.push((self.text.len()..self.text.len(), format!("{end}{gap}{statement}\n")));
        };
        let (_, after) = self.around(last.span());
        let ends_line = after.trim().is_empty() || after.trim_start().starts_with("//");
        let at = last.span().end as usize + if ends_line { after.len() } else { 0 };
        let is_first = self.changes.iter().all(|(range, _)| *range != (at..at));
        let end = if is_first && !self.text[..at].ends_with('\n') { "\n" } else { "" };
        let gap = if is_first && section(last) != wanted { "\n" } else { "" };
        self.changes.push((at..at, format!("{end}{gap}{statement}\n")));
    }

    pub fn finish(mut self) -> String {
        self.changes.order_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut done) = (String::new(), 0);
        for (range, new) in &self.changes {
            text += &self.text[done..range.start.max(done)];
            text += new;
            done = done.max(range.end);
        }
        text + &self.text[done..]
    }
}
