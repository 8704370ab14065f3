//! What differs between the facts of two versions, once renames and moves are allowed for.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::MemberMatches;
use super::version::{Site, Version, is_method, owner};
use crate::facts::names::{member_name, member_of, parameters};
use crate::facts::rows;
use crate::order::Ordered;
use crate::symbol::{Symbol, sorted};

/// The sites of a pair of methods are aligned only where that takes fewer steps than this.
const ALIGNMENT_LIMIT: usize = 25_000_000;

/// A call or a use of a field that is written alike in both versions, and means something else.
#[derive(Clone, Debug, Serialize)]
pub struct Rebinding {
    pub method_before: Symbol,
    pub method_after: Symbol,
    pub was: Symbol,
    pub now: Symbol,
    /// A call's kind, `read` or `write`.
    pub was_via: Symbol,
    pub now_via: Symbol,
    /// In the later version.
    pub file: Symbol,
    pub line: i32,
}

/// One method overrides or overloads the other in only one version, whose names these are.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MethodRelation {
    pub is_gained: bool,
    pub method: Symbol,
    pub other: Symbol,
}

pub struct Difference {
    pub matches: MemberMatches,
    pub removed: Vec<Symbol>,
    pub added: Vec<Symbol>,
    pub rebindings: Vec<Rebinding>,
    pub overriding: Vec<MethodRelation>,
    pub overloading: Vec<MethodRelation>,
    /// Methods whose code, and constants whose value, differ in more than names; before and after.
    pub changed_bodies: Vec<(Symbol, Symbol)>,
}

impl Difference {
    pub fn between(before: &Version, after: &Version) -> Self {
        let matches = MemberMatches::find(before, after);
        let back = matches.reversed();
        let unmatched = |version: &Version, matches: &MemberMatches| {
            sorted(
                version.classes.iter().copied().chain(version.all_members()).filter(|&it| matches.later(it).is_empty()),
            )
        };
        let both_ways = |pairs: fn(&Version) -> FxHashSet<(Symbol, Symbol)>| {
            let (old, new) = (pairs(before), pairs(after));
            [only_in(&old, &new, &matches, false), only_in(&new, &old, &back, true)].concat()
        };
        let (mut rebindings, mut changed_bodies) = (Vec::new(), Vec::new());
        for &(old, new) in matches.pairs.iter().filter(|(old, _)| old.as_str().contains('#')) {
            let (left, right) = (before.sites(old), after.sites(new));
            let aligned = align(left, right, &matches);
            let code = |version: &Version, member| version.shape(member).map(|shape| shape.code);
            if code(before, old) != code(after, new)
                || aligned.len() < left.len().max(right.len())
                || names_other_types(before, after, &matches, old, new)
            {
                changed_bodies.push((old, new));
            }
            let is_rebound = |(was, now): &(Site, Site)| {
                !matches.are_same(was.target, now.target)
                    || (was.via.as_str() == "super") != (now.via.as_str() == "super")
            };
            rebindings.extend(aligned.into_iter().filter(is_rebound).map(|(was, now)| Rebinding {
                method_before: old,
                method_after: new,
                was: was.target,
                now: now.target,
                was_via: was.via,
                now_via: now.via,
                file: now.file,
                line: now.line,
            }));
        }
        Self {
            removed: unmatched(before, &matches),
            added: unmatched(after, &back),
            overriding: both_ways(overrides),
            overloading: both_ways(overloads),
            rebindings,
            changed_bodies,
            matches,
        }
    }

    /// The methods of one version in which behaviour may have changed, sorted.
    pub fn changed(&self, is_after: bool) -> Vec<Symbol> {
        let side = |(before, after): (Symbol, Symbol)| if is_after { after } else { before };
        let here = |relation: &MethodRelation, method: Symbol| match (relation.is_gained, is_after) {
            (true, false) => self.matches.earlier(method).to_vec(),
            (false, true) => self.matches.later(method).to_vec(),
            _ => vec![method],
        };
        let bodies = self.changed_bodies.iter().copied().map(side);
        let rebound = self.rebindings.iter().map(|it| side((it.method_before, it.method_after)));
        let dispatched = self.overriding.iter().flat_map(|it| [here(it, it.method), here(it, it.other)].concat());
        let unmatched = if is_after { &self.added } else { &self.removed };
        sorted(bodies.chain(rebound).chain(dispatched).chain(unmatched.iter().copied()).filter(|&it| is_method(it)))
    }

    /// What has another name or place, less the members that only went along with their class or a parameter's.
    pub fn renamed(&self) -> Vec<(Symbol, Symbol)> {
        let follows_its_class = |old: Symbol, new: Symbol| {
            old.as_str().contains('#')
                && self.matches.are_same(owner(old), owner(new))
                && new.as_str().ends_with(&format!(
                    "#{}{}",
                    member_name(old.as_str()),
                    self.matches.later_parameters(old)
                ))
        };
        self.matches.pairs.iter().copied().filter(|&(old, new)| old != new && !follows_its_class(old, new)).collect()
    }
}

/// Whether a cast, a type test or a `catch` names another class, which the shape of the code leaves out.
fn names_other_types(before: &Version, after: &Version, matches: &MemberMatches, old: Symbol, new: Symbol) -> bool {
    let Some((left, right)) = before.shape(old).zip(after.shape(new)) else { return false };
    left.types.iter().zip(&right.types).any(|(left, right)| matches.later_type(left.as_str()) != right.as_str())
}

/// The pairs of `ours` whose counterparts are not among `theirs`.
fn only_in(
    ours: &FxHashSet<(Symbol, Symbol)>,
    theirs: &FxHashSet<(Symbol, Symbol)>,
    matches: &MemberMatches,
    is_gained: bool,
) -> Vec<MethodRelation> {
    let there =
        |method: Symbol| if matches.later(method).is_empty() { vec![method] } else { matches.later(method).to_vec() };
    let is_kept = |method, other| {
        there(method).iter().any(|&method| there(other).iter().any(|&other| theirs.contains(&(method, other))))
    };
    let lost = ours.iter().filter(|&&(method, other)| !is_kept(method, other));
    let lost = lost.ordered_by_key(|(method, other)| (method.as_str(), other.as_str()));
    lost.into_iter().map(|&(method, other)| MethodRelation { is_gained, method, other }).collect()
}

/// Test classes are not matched, so what they override says nothing of the change.
fn overrides(version: &Version) -> FxHashSet<(Symbol, Symbol)> {
    version
        .overrides
        .iter()
        .copied()
        .filter(|&(method, _)| version.classes.binary_search_by_key(&owner(method).as_str(), |it| it.as_str()).is_ok())
        .collect()
}

fn arity(method: Symbol) -> usize {
    parameters(method.as_str()).count()
}

/// Methods of one name and arity, where the class of the first declares or inherits the second.
fn overloads(version: &Version) -> FxHashSet<(Symbol, Symbol)> {
    let constructors: FxHashSet<_> = version.facts.rows().map(|row: rows::Constructor| row.method).collect();
    let mut pairs = FxHashSet::default();
    for &class in &version.classes {
        let is_inherited = |it: Symbol| owner(it) == class || !constructors.contains(&it);
        let visible = version.visible_members(class).filter(|&it| is_method(it) && is_inherited(it));
        for overloads in visible.into_group_map_by(|it| member_name(it.as_str())).values() {
            for (&method, &other) in overloads.iter().cartesian_product(overloads) {
                let signature = |method: Symbol| member_of(method.as_str());
                if owner(method) == class && signature(method) != signature(other) && arity(method) == arity(other) {
                    pairs.insert((method, other));
                }
            }
        }
    }
    pairs
}

/// The longest run of sites that are written with the same names, or with names that were renamed.
fn align(left: &[Site], right: &[Site], matches: &MemberMatches) -> Vec<(Site, Site)> {
    let is_alike = |was: &Site, now: &Site| {
        let name = |member: Symbol| member_name(member.as_str());
        let is_same_kind = if is_method(was.target) { is_method(now.target) } else { was.via == now.via };
        // A constructor is written as its class.
        let is_same_class = name(now.target) != "<init>" || matches.are_same(owner(was.target), owner(now.target));
        let mut spellings = std::iter::once(&was.target).chain(matches.later(was.target));
        let takes_any_number = |method: Symbol| method.as_str().ends_with("[])");
        let is_same_call = arity(was.target) == arity(now.target)
            || takes_any_number(was.target)
            || takes_any_number(now.target)
            || matches.are_same(was.target, now.target);
        is_same_kind && is_same_class && is_same_call && spellings.any(|&spelling| name(spelling) == name(now.target))
    };
    let start = left.iter().zip(right).take_while(|(was, now)| is_alike(was, now)).count();
    let mut aligned: Vec<_> = left.iter().copied().zip(right.iter().copied()).take(start).collect();
    let (left, right) = (&left[start..], &right[start..]);
    if left.is_empty() || right.is_empty() || left.len() * right.len() > ALIGNMENT_LIMIT {
        return aligned;
    }
    let mut longest = vec![vec![0u16; right.len() + 1]; left.len() + 1];
    for (i, j) in (0..left.len()).rev().cartesian_product((0..right.len()).rev()) {
        longest[i][j] = if is_alike(&left[i], &right[j]) {
            longest[i + 1][j + 1] + 1
        } else {
            longest[i + 1][j].max(longest[i][j + 1])
        };
    }
    let (mut i, mut j) = (0, 0);
    while i < left.len() && j < right.len() {
        if is_alike(&left[i], &right[j]) {
            aligned.push((left[i], right[j]));
            (i, j) = (i + 1, j + 1);
        } else if longest[i + 1][j] >= longest[i][j + 1] {
            i += 1;
        } else {
            j += 1;
        }
    }
    aligned
}
