//! Whether two runs of one test differ in anything but names.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::classfile::package_of;
use crate::facts::names::member_name;
use crate::symbol::Symbol;
use crate::testgen::{Outcome, Run};

/// The first thing in which two runs differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Disagreement {
    /// Counted from 1; none for what is printed.
    pub statement: Option<usize>,
    /// `result`, `state`, `stdout` or `stderr`.
    pub aspect: &'static str,
    pub before: String,
    pub after: String,
}

/// Reads a name and the one that it was changed to as the same word.
#[derive(Default)]
pub struct Spelling {
    words: FxHashMap<&'static str, &'static str>,
}

impl Spelling {
    pub fn new(renamed: &[(Symbol, Symbol)]) -> Self {
        let mut spelling = Self::default();
        for &(old, new) in renamed {
            let [old, new] = [old, new].map(Symbol::as_str);
            if old.contains('#') {
                spelling.join(member_name(old), member_name(new));
                continue;
            }
            // Whole names are tried before their parts, so that a class may move to a package of another depth.
            spelling.join(old, new);
            let simple =
                |class: &'static str| class[package_of(class).len()..].rsplit(['.', '$']).next().unwrap_or(class);
            spelling.join(simple(old), simple(new));
        }
        spelling
    }

    fn join(&mut self, left: &'static str, right: &'static str) {
        let [kept, dropped] = [left, right].map(|word| self.words.get(word).copied().unwrap_or(word));
        self.words.values_mut().filter(|word| **word == dropped).for_each(|word| *word = kept);
        self.words.extend([(left, kept), (right, kept)]);
    }

    fn plain(&self, text: &str) -> String {
        static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w$]+(\.[\w$]+)*").expect("it is well formed"));
        let word = |word: &str| self.words.get(word).map(|word| word.to_string());
        let name = |name: &Captures| {
            word(&name[0]).unwrap_or_else(|| {
                name[0].split('.').map(|part| word(part).unwrap_or(part.into())).collect::<Vec<_>>().join(".")
            })
        };
        // The frames of a stack trace have line numbers, and methods that may have been extracted or inlined.
        let lines = text.split_inclusive('\n').filter(|line| {
            !line.starts_with('\t') || !["at ", "... "].iter().any(|it| line.trim_start().starts_with(it))
        });
        NAME.replace_all(&lines.collect::<String>(), name).into_owned()
    }

    /// Nothing counts from a statement on that one version could not run, or that neither finished.
    pub fn disagreement(&self, before: &Run, after: &Run) -> Option<Disagreement> {
        let compare = |statement: Option<usize>, aspect, before: &str, after: &str| {
            let differs = before != after && self.plain(before) != self.plain(after);
            differs.then(|| Disagreement { statement, aspect, before: before.into(), after: after.into() })
        };
        for (outcomes, number) in before.outcomes.iter().zip(&after.outcomes).zip(1..) {
            match outcomes {
                (Outcome::Missing, _) | (_, Outcome::Missing) | (Outcome::Spent, Outcome::Spent) => return None,
                (before, after) => {
                    if let Some(found) = compare(Some(number), "result", &describe(before), &describe(after)) {
                        return Some(found);
                    }
                }
            }
        }
        let mut states = before.states.iter().zip(&after.states).zip(1..);
        (compare(None, "stdout", &before.stdout, &after.stdout))
            .or_else(|| compare(None, "stderr", &before.stderr, &after.stderr))
            .or_else(|| states.find_map(|((before, after), number)| compare(Some(number), "state", before, after)))
    }
}

fn describe(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Returned(value) => format!("returns {value}"),
        Outcome::Threw(class) => format!("throws {class}"),
        Outcome::Exited(status) => format!("exits with {status}"),
        Outcome::Spent => "does not finish".into(),
        Outcome::Missing => "cannot run".into(),
    }
}
