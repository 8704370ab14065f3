//! What a change does to the design: its patterns, dependencies, cycles, API, endpoints and charts.
//!
//! Each version is summed up as a [`Design`]. The earlier one's names are carried through renames and moves before
//! anything is compared, and no line number is ever compared.

mod api;
mod causes;
mod change;
mod charts;
mod cycles;
mod endpoints;
mod packages;
mod patterns;

pub use api::Api;
pub use causes::causes;
pub use change::{Change, Direction, Note, Subject, Topic};
pub use packages::{PackageGraph, Use};
pub use patterns::{Claim, Witness};

use crate::codechart::Verdict;
use crate::datalog::Place;
use crate::diagnostic::Result;
use crate::facts::names::short_name;
use crate::order::Order;
use crate::patterns::Instance;
use crate::symbol::Symbol;
use crate::versions::{MemberMatches, Version, is_numbered};

/// What is compared of one version.
pub struct Design {
    pub version: Version,
    /// Those that `patterns` shows.
    pub instances: Vec<Instance>,
    pub packages: PackageGraph,
    pub api: Api,
    /// The verb, the path and the handler.
    pub endpoints: Vec<[Symbol; 3]>,
}

#[derive(Default)]
pub struct Comparison {
    /// In the order of topics.
    pub changes: Vec<Change>,
    /// The first words of all packages, for which sentences have `..`.
    pub prefix: Option<&'static str>,
    /// The dependencies that did not change, and that lie on a cycle with a new one.
    pub context: Vec<(&'static str, &'static str)>,
    /// The files of either version that were not read in full.
    pub unread: Vec<String>,
}

/// Two versions, and which entity of one is which of the other.
#[derive(Clone, Copy)]
struct Pair<'a> {
    before: &'a Design,
    after: &'a Design,
    matches: &'a MemberMatches,
}

impl Comparison {
    pub fn of(before: &Design, after: &Design, witness: &mut dyn Witness) -> Result<Self> {
        let matches = MemberMatches::find(&before.version, &after.version);
        let (pair, mut comparison) = (Pair { before, after, matches: &matches }, Self::default());
        let moves = packages::Moves::find(pair);
        packages::compare(pair, &moves, &mut comparison);
        comparison.add(patterns::compare(pair, witness)?);
        comparison.add(api::compare(pair));
        comparison.add(endpoints::compare(pair));
        comparison.add(renames(pair, &moves));
        Ok(comparison)
    }

    /// Each version has a verdict on each of its charts, by the chart's name, or the cause why it has none.
    pub fn add_charts(&mut self, before: &[(String, Result<Verdict>)], after: &[(String, Result<Verdict>)]) {
        self.add(charts::compare(before, after));
    }

    fn add(&mut self, changes: Vec<Change>) {
        self.changes.extend(changes);
        self.changes.order_by_key(|change| (change.subject.topic(), change.direction));
    }
}

impl Design {
    fn place(&self, entity: Symbol) -> Option<Place> {
        self.version.places.get(&entity).map(|&(file, line)| Place::new(file, line))
    }
}

/// A class or member in a sentence.
fn named(entity: Symbol) -> String {
    let short = short_name(entity.as_str());
    match short.split_once("#<init>") {
        Some((class, parameters)) => format!("`new {class}{parameters}`"),
        None => format!("`{short}`"),
    }
}

/// The packages and classes that have another name, less those that only went along with what they are in.
fn renames(pair: Pair, moves: &packages::Moves) -> Vec<Change> {
    let change = |from: &'static str, to: &'static str, heading, place| Change {
        place,
        ..Change::new(Direction::Changed, Subject::Rename { from, to }, heading)
    };
    let packages = moves.pairs().map(|(from, to)| change(from, to, format!("package `{from}` is now `{to}`"), None));
    let is_own = |&&(old, new): &&(Symbol, Symbol)| {
        old != new && !old.as_str().contains('#') && !is_numbered(old) && !moves.explains(pair, old, new)
    };
    let class = |&(old, new): &(Symbol, Symbol)| {
        change(old.as_str(), new.as_str(), format!("`{old}` is now `{new}`"), pair.after.place(new))
    };
    packages.chain(pair.matches.pairs.iter().filter(is_own).map(class)).collect()
}
