//! One entry of a comparison.

use serde::Serialize;

use crate::datalog::Place;
use crate::named::named;
use crate::symbol::Symbol;

named! {
    /// In the order in which a reviewer should read them.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Topic {
        Charts = "charts",
        Cycles = "cycles",
        Patterns = "patterns",
        Dependencies = "dependencies",
        Libraries = "libraries",
        Endpoints = "endpoints",
        Api = "api",
        Renames = "renames",
    }
}

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Direction {
        Removed = "removed",
        Changed = "changed",
        Added = "added",
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    #[serde(skip)]
    pub direction: Direction,
    #[serde(flatten)]
    pub subject: Subject,
    /// Here and in notes, code stands between backticks.
    #[serde(rename = "text")]
    pub heading: String,
    /// In the later version.
    #[serde(flatten)]
    pub place: Option<Place>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    pub text: String,
    #[serde(flatten)]
    pub place: Option<Place>,
}

/// What changed, by its later name if it has one.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Subject {
    Chart { chart: String },
    Cycle { packages: Vec<&'static str>, joined: Vec<&'static str>, left: Vec<&'static str> },
    Pattern { pattern: String, instance: String, gained: Vec<Cast>, lost: Vec<Cast> },
    Dependency { from: &'static str, to: &'static str, uses: usize, in_cycle: bool },
    Library { from: &'static str, to: &'static str, uses: usize },
    Endpoint { verb: Symbol, path: Symbol, method: Symbol },
    Api { element: Symbol, was: Option<Symbol>, breaking: bool },
    Rename { from: &'static str, to: &'static str },
}

#[derive(Clone, Debug, Serialize)]
pub struct Cast {
    pub role: String,
    pub element: Symbol,
}

impl Change {
    pub(super) fn new(direction: Direction, subject: Subject, heading: String) -> Self {
        Self { direction, subject, heading, place: None, notes: Vec::new() }
    }

    /// Whether code that used the earlier API may no longer compile.
    pub fn is_breaking(&self) -> bool {
        matches!(self.subject, Subject::Api { breaking: true, .. })
    }

    pub fn first_place(&self) -> Option<&Place> {
        self.notes.iter().find_map(|note| note.place.as_ref()).or(self.place.as_ref())
    }

    /// The heading and the notes as one line.
    pub fn sentence(&self) -> String {
        let notes: Vec<_> = self.notes.iter().map(|note| note.text.as_str()).collect();
        if notes.is_empty() { self.heading.clone() } else { format!("{}: {}", self.heading, notes.join("; ")) }
    }
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self { text, place: None }
    }
}

impl Subject {
    pub fn topic(&self) -> Topic {
        match self {
            Self::Chart { .. } => Topic::Charts,
            Self::Cycle { .. } => Topic::Cycles,
            Self::Pattern { .. } => Topic::Patterns,
            Self::Dependency { .. } => Topic::Dependencies,
            Self::Library { .. } => Topic::Libraries,
            Self::Endpoint { .. } => Topic::Endpoints,
            Self::Api { .. } => Topic::Api,
            Self::Rename { .. } => Topic::Renames,
        }
    }

    /// The `subject` and the `other` of a row.
    pub fn cells(&self) -> [String; 2] {
        match self {
            Self::Chart { chart } => [chart.clone(), String::new()],
            Self::Cycle { packages, .. } => [packages.join(" "), String::new()],
            Self::Pattern { pattern, instance, .. } => [instance.clone(), pattern.clone()],
            Self::Dependency { from, to, .. } | Self::Library { from, to, .. } | Self::Rename { from, to } => {
                [from.to_string(), to.to_string()]
            }
            Self::Endpoint { verb, path, method } => [format!("{verb} {path}"), method.to_string()],
            Self::Api { element, was, .. } => [element.to_string(), was.map(|was| was.to_string()).unwrap_or_default()],
        }
    }
}

/// The first few, and how many more there are.
pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    const SHOWN: usize = 5;
    let items = Vec::from_iter(items);
    match items.len() {
        length if length > SHOWN + 1 => format!("{} and {} more", items[..SHOWN].join(", "), length - SHOWN),
        _ => items.join(", "),
    }
}
