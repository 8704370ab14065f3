//! Whether two runs of one test differ in anything but names.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::facts::names::member_name;
use crate::order::Ordered;
use crate::symbol::Symbol;
use crate::testgen::{Input, Outcome, Run, Test};
use crate::versions::{is_numbered, simple_name};

/// One thing in which two runs differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Disagreement {
    /// Counted from 1; none for what is printed.
    pub statement: Option<usize>,
    /// `result`, `state`, `stdout`, `stderr`, `files`, or `test` for one of the project's.
    pub aspect: &'static str,
    /// For a state inside the statement's value, the steps of the view that lead there.
    #[serde(skip)]
    pub path: String,
    pub before: String,
    pub after: String,
}

/// Reads a name and the one that it was changed to as the same word, and the versions' folders as one.
#[derive(Default)]
pub struct RenamedWords {
    words: FxHashMap<&'static str, &'static str>,
    /// For a name of either version, the other's.
    others: FxHashMap<&'static str, &'static str>,
    /// Where the files of either version are, the longest first.
    folders: Vec<String>,
}

impl RenamedWords {
    pub fn new(renamed: &[(Symbol, Symbol)], folders: &[PathBuf]) -> Self {
        let folders = folders.iter().filter_map(|folder| Some(folder.canonicalize().ok()?.to_str()?.to_owned()));
        let folders = folders.flat_map(|folder| [folder.replace(' ', "%20"), folder]);
        let mut renamed_words = Self { folders: folders.ordered_by_key(|it| Reverse(it.len())), ..Self::default() };
        for &(old, new) in renamed {
            let is_named = !is_numbered(old);
            let [old, new] = [old, new].map(Symbol::as_str);
            if old.contains('#') {
                renamed_words.join(member_name(old), member_name(new));
                continue;
            }
            // Whole names are tried before their parts, so that a class may move to a package of another depth.
            renamed_words.join(old, new);
            // That of an anonymous class is a number.
            if is_named {
                renamed_words.join(simple_name(old), simple_name(new));
            }
        }
        renamed_words
    }

    fn join(&mut self, left: &'static str, right: &'static str) {
        let [kept, dropped] = [left, right].map(|word| self.words.get(word).copied().unwrap_or(word));
        self.words.values_mut().filter(|word| **word == dropped).for_each(|word| *word = kept);
        self.words.extend([(left, kept), (right, kept)]);
        self.others.extend([(left, right), (right, left)].into_iter().filter(|_| left != right));
    }

    /// Whether the text has a name, and the one that it was changed to as well.
    pub fn has_both_names(&self, text: &str) -> bool {
        let words: FxHashSet<&str> = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        self.words.iter().any(|(word, same)| word != same && words.contains(word) && words.contains(same))
    }

    /// Whether a failure is that of looking up a renamed constant of an enum by its name.
    pub fn is_failed_lookup(&self, failure: &str) -> bool {
        let mut words = failure.split(|letter| !is_in_word(letter));
        ["enum constant", "Failed to convert String"].iter().any(|it| failure.contains(it))
            && words.any(|word| self.others.contains_key(word))
    }

    /// The test with the other version's name for each text that is a renamed name; none if it has no such text.
    pub fn swapped(&self, test: &Test) -> Option<Test> {
        let mut swapped = test.clone();
        for input in swapped.statements.iter_mut().flat_map(|it| &mut it.inputs) {
            if let Input::Text(text) = input
                && let Some(&other) = self.others.get(&**text)
            {
                *text = other.into();
            }
        }
        (swapped != *test).then_some(swapped)
    }

    fn plain(&self, text: &str) -> String {
        static IDENTITY: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u:\b@[0-9a-f]{5,8}\b)").expect("it is well formed"));
        let text = self.folders.iter().fold(without_frames(text).collect(), |text: String, it| text.replace(it, ""));
        let text = IDENTITY.replace_all(&text, "@");
        if self.words.is_empty() {
            return text.into_owned();
        }
        let mut plain = String::with_capacity(text.len());
        let is_in_name = |letter| is_in_word(letter) || letter == '.';
        for piece in text.split_inclusive(|letter| !is_in_name(letter)) {
            let name = piece.trim_end_matches(|letter| !is_in_word(letter));
            match self.words.get(name) {
                Some(word) => plain += word,
                None => {
                    let parts = name.split('.').map(|part| self.words.get(part).map_or(part, |word| word));
                    plain.extend(Itertools::intersperse(parts, "."));
                }
            }
            plain += &piece[name.len()..];
        }
        plain
    }

    /// In the order in which they happen. Nothing counts after a statement that a version could not run or finish.
    pub fn disagreements(&self, before: &Run, after: &Run) -> Vec<Disagreement> {
        let compare = |statement: Option<usize>, aspect, before: &str, after: &str| {
            let differs =
                before != after && self.plain(before) != self.plain(after) && !only_gains_a_name(before, after);
            differs.then(|| Disagreement {
                statement,
                aspect,
                path: String::new(),
                before: before.into(),
                after: after.into(),
            })
        };
        let mut found = Vec::new();
        for ((before, after), number) in before.outcomes.iter().zip(&after.outcomes).zip(1..) {
            if [before, after].contains(&&Outcome::Missing) {
                return found;
            } else if is_accident(before) && is_accident(after) {
                continue;
            }
            found.extend(compare(Some(number), "result", &describe(before), &describe(after)));
            if [before, after].contains(&&Outcome::OutOfFuel) {
                return found;
            }
        }
        for (stream, before, after) in [
            ("stdout", &before.stdout, &after.stdout),
            ("stderr", &before.stderr, &after.stderr),
            ("files", &before.files, &after.files),
        ] {
            let Some(whole) = compare(None, stream, before, after) else { continue };
            found.push(whole);
            // A line with the time in it must not hide the other lines.
            let lines = |text| without_frames(text).collect::<Vec<_>>();
            let (before, after) = (lines(before), lines(after));
            if before.len() == after.len() {
                found.extend(
                    before.iter().zip(after).filter_map(|(before, after)| compare(None, stream, before, after)),
                );
            }
        }
        // An exception has a message here only if the code made it itself.
        let is_told = |run: &Run, at: usize| !is_accident(&run.outcomes[at]) && !run.states[at].is_empty();
        for at in (0..before.states.len()).filter(|&at| is_told(before, at) && is_told(after, at)) {
            found.extend(compare(Some(at + 1), "state", &before.states[at], &after.states[at]));
        }
        if before.views != after.views {
            let later: FxHashMap<_, _> = after.views.iter().map(|(path, value)| (path, value)).collect();
            found.extend(before.views.iter().filter_map(|(path, value)| {
                let (statement, steps) = path.split_once(' ')?;
                let found = compare(Some(statement.parse::<usize>().ok()? + 1), "state", value, later.get(path)?)?;
                Some(Disagreement { path: steps.into(), ..found })
            }));
        }
        found
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// An object whose class no client could name may be of a public class in the other version.
fn only_gains_a_name(one: &str, other: &str) -> bool {
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(returns )?a [\w$]+(\.[\w$]+)*$").expect("it is well formed"));
    let is_nameless = |text: &str| text.trim_start_matches("returns ") == "an object";
    is_nameless(one) && NAMED.is_match(other) || is_nameless(other) && NAMED.is_match(one)
}

/// Whether it is an exception that code runs into, and does not choose.
pub fn is_accident(outcome: &Outcome) -> bool {
    const ENDINGS: [&str; 5] = [
        "NullPointerException",
        "IndexOutOfBoundsException",
        "ClassCastException",
        "NegativeArraySizeException",
        "ArrayStoreException",
    ];
    matches!(outcome, Outcome::Threw(class) if class.starts_with("java.lang.") && ENDINGS.iter().any(|it| class.ends_with(it)))
}

/// The frames of a stack trace have line numbers, and methods that may have been extracted or inlined.
fn without_frames(text: &str) -> impl Iterator<Item = &str> {
    let is_frame =
        |line: &str| line.starts_with('\t') && ["at ", "... "].iter().any(|it| line.trim_start().starts_with(it));
    text.split_inclusive('\n').filter(move |line| !is_frame(line))
}

fn describe(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Returned(value) => format!("returns {value}"),
        Outcome::Threw(class) => format!("throws {class}"),
        Outcome::Exited(status) => format!("exits with {status}"),
        Outcome::OutOfFuel => "does not finish".into(),
        Outcome::Missing => "cannot run".into(),
    }
}
