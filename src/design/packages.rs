//! Dependencies between packages and on libraries.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::cycles::Cycles;
use super::{Change, Comparison, Direction, Note, Pair, Subject, named};
use crate::check::{self, Program};
use crate::classfile;
use crate::datalog::Place;
use crate::facts::names::{class_of, without_module};
use crate::facts::rows;
use crate::symbol::Symbol;

pub(super) type Package = &'static str;
pub(super) type Edge = (Package, Package);

/// Nearly every class uses these, so they say nothing of a design.
const EVERYDAY: [&str; 7] = ["java.lang", "java.util", "java.io", "java.nio", "java.math", "java.text", "java.time"];

#[derive(Clone, Copy)]
pub struct Use {
    pub member: Symbol,
    pub target: Symbol,
    pub file: Symbol,
    pub line: i32,
}

pub struct PackageGraph {
    packages: BTreeSet<Package>,
    /// The first use behind each edge, and how many there are.
    pub(super) edges: BTreeMap<Edge, (Use, usize)>,
    libraries: BTreeMap<Edge, (Use, usize)>,
    /// The edges within each set of packages that all reach each other.
    pub(super) tangles: Vec<Vec<Edge>>,
}

fn package_of(entity: Symbol) -> Package {
    let class = class_of(entity.as_str());
    classfile::package_of(class.split_once('@').map_or(class, |(name, _)| name))
}

/// `org.springframework.web` and `jakarta.persistence`, for any package below them.
fn library_of(package: Package) -> Package {
    let is_domain = package.split('.').next().is_some_and(|word| word.len() <= 3);
    package.match_indices('.').nth(if is_domain { 2 } else { 1 }).map_or(package, |(end, _)| &package[..end])
}

impl PackageGraph {
    pub fn of(uses: impl Iterator<Item = Use>, program: Program) -> Self {
        let main = program.facts.rows::<rows::InModule>().filter(|row| row.source_set.as_str() != "test");
        let packages: BTreeSet<_> = main.map(|row| package_of(row.class)).collect();
        let own: FxHashSet<_> = program.facts.rows::<rows::Class>().map(|row| row.class).collect();
        let (mut edges, mut libraries, mut crossings) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for one in uses.filter(|one| one.member.as_str() != "module-info") {
            let (from, to) = (package_of(one.member), package_of(one.target));
            // A missing class with a simple name is in some package that is not known.
            let (graph, to) = match packages.contains(to) {
                _ if from == to || to.is_empty() && !own.contains(&one.target) => continue,
                true => {
                    crossings.push((one.member.as_str(), one.target.as_str(), (from, to)));
                    (&mut edges, to)
                }
                false if EVERYDAY.contains(&library_of(to)) => continue,
                false => (&mut libraries, library_of(to)),
            };
            let (first, count): &mut (Use, usize) = graph.entry((from, to)).or_insert((one, 0));
            let rank = |it: &Use| (it.file.as_str(), it.line, it.member.as_str(), it.target.as_str());
            (*first, *count) = (std::cmp::min_by_key(*first, one, rank), *count + 1);
        }
        Self { packages, edges, libraries, tangles: check::tangles_among(&crossings, program) }
    }
}

/// The packages that are gone, each with the new one to which most of its classes went.
pub(super) struct Moves(BTreeMap<Package, Package>);

impl Moves {
    pub fn find(Pair { before, after, matches }: Pair) -> Self {
        let (old, new) = (&before.packages.packages, &after.packages.packages);
        let classes = before.version.classes.iter().filter(|class| !new.contains(package_of(**class)));
        let sizes = classes.clone().counts_by(|&class| package_of(class));
        let ways = classes.filter_map(|&class| Some((package_of(class), package_of(*matches.later(class).first()?))));
        let most = ways.counts().into_iter().filter(|((from, to), count)| !old.contains(to) && 2 * count > sizes[from]);
        Self(most.map(|(way, _)| way).collect())
    }

    pub fn pairs(&self) -> impl Iterator<Item = Edge> {
        self.0.iter().map(|(&from, &to)| (from, to))
    }

    fn later(&self, package: Package) -> Package {
        self.0.get(package).copied().unwrap_or(package)
    }

    /// Whether a class has another name only because its package or its outer class has.
    pub fn explains(&self, pair: Pair, old: Symbol, new: Symbol) -> bool {
        let own_name = |class: Symbol| {
            without_module(class.as_str())[package_of(class).len()..].trim_start_matches('.').to_owned()
        };
        is_nested_along(pair, old, new)
            || self.later(package_of(old)) == package_of(new) && own_name(old) == own_name(new)
    }
}

/// Whether a nested class has another name only because its outer class has.
pub(super) fn is_nested_along(pair: Pair, old: Symbol, new: Symbol) -> bool {
    let parts = old.as_str().rsplit_once('$').zip(new.as_str().rsplit_once('$'));
    parts.is_some_and(|(old, new)| old.1 == new.1 && pair.matches.later_type(old.0) == new.0)
}

/// Writes packages without the words that they all start with.
#[derive(Clone, Copy)]
pub(super) struct Speller(Option<&'static str>);

impl Speller {
    pub fn package(self, package: &str) -> String {
        if package.is_empty() {
            "the unnamed package".into()
        } else {
            format!("`{}`", check::shortened(package, self.0))
        }
    }

    pub fn path(self, packages: &[Package]) -> String {
        packages.iter().map(|package| self.package(package)).join(" → ")
    }
}

pub(super) fn witness(&(first, count): &(Use, usize), direction: Direction) -> Note {
    let is_new = direction == Direction::Added;
    let (member, target) = (named(first.member), named(first.target));
    let more = match count - 1 {
        0 => String::new(),
        1 => ", and 1 more use".into(),
        others => format!(", and {others} more uses"),
    };
    let text = format!("{member} {} {target}{more}", if is_new { "uses" } else { "used" });
    Note { text, place: is_new.then(|| Place::new(first.file, first.line)) }
}

pub(super) fn compare(pair: Pair, moves: &Moves, comparison: &mut Comparison) {
    let (before, after) = (&pair.before.packages, &pair.after.packages);
    comparison.prefix = check::shared_prefix(&Vec::from_iter(before.packages.union(&after.packages).copied()));
    let speller = Speller(comparison.prefix);
    let carried = |&(from, to): &Edge| (moves.later(from), moves.later(to));
    let tangled = |graph: &PackageGraph| BTreeSet::from_iter(graph.tangles.concat());
    let (was_tangled, is_tangled) = (tangled(before), tangled(after));
    let mut changes = Vec::new();
    for (old, new, is_library) in [(&before.edges, &after.edges, false), (&before.libraries, &after.libraries, true)] {
        let known: BTreeSet<Edge> = old.keys().map(carried).collect();
        let is_lost = |edge: &Edge| !new.contains_key(&carried(edge));
        let removed = old.iter().filter(|it| is_lost(it.0)).map(|it| (it, Direction::Removed, &was_tangled));
        let added = new.iter().filter(|it| !known.contains(it.0)).map(|it| (it, Direction::Added, &is_tangled));
        for ((&(from, to), uses), direction, tangled) in removed.chain(added) {
            let subject = match is_library {
                true => Subject::Library { from, to, uses: uses.1 },
                false => Subject::Dependency { from, to, uses: uses.1, in_cycle: tangled.contains(&(from, to)) },
            };
            let heading = speller.path(&[from, to]);
            changes.push(Change { notes: vec![witness(uses, direction)], ..Change::new(direction, subject, heading) });
        }
    }
    let old_tangles: Vec<Vec<Edge>> = before.tangles.iter().map(|it| it.iter().map(carried).collect()).collect();
    let known = before.edges.keys().map(carried).collect();
    let mut cycles = Cycles { after, known, speller, context: BTreeSet::new() };
    changes.extend(cycles.compare(&old_tangles));
    comparison.context = Vec::from_iter(cycles.context);
    comparison.add(changes);
}
