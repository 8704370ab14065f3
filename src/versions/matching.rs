//! Which class, method and field of one version is which of the other, through renames and moves.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::version::{Version, is_method, is_numbered, owner, simple_name};
use crate::facts::names::{member_name, member_of, parameters, short_name};
use crate::facts::rows;
use crate::order::{Order, Ordered, groups};
use crate::symbol::{Symbol, grouped};

/// The name of a member, or the hash of its code.
type Feature = (&'static str, u64);
/// What more of the new classes have than this does not tell which of them an old one became.
const COMMON_FEATURE: usize = 200;

/// A member that was pushed down has several counterparts, and so has one that was pulled up from several classes.
#[derive(Clone, Default)]
pub struct MemberMatches {
    /// Before and after, in an order that is the same in every run.
    pub pairs: Vec<(Symbol, Symbol)>,
    later: FxHashMap<Symbol, Vec<Symbol>>,
    earlier: FxHashMap<Symbol, Vec<Symbol>>,
}

impl MemberMatches {
    pub fn find(before: &Version, after: &Version) -> Self {
        let mut matches = Self::default();
        matches.match_classes(before, after);
        matches.match_members(before, after);
        matches
    }

    pub fn later(&self, before: Symbol) -> &[Symbol] {
        self.later.get(&before).map_or(&[], Vec::as_slice)
    }

    pub fn earlier(&self, after: Symbol) -> &[Symbol] {
        self.earlier.get(&after).map_or(&[], Vec::as_slice)
    }

    /// What a library declares is its own counterpart.
    pub fn are_same(&self, before: Symbol, after: Symbol) -> bool {
        self.later(before).contains(&after) || before == after && self.later(before).is_empty()
    }

    pub fn reversed(&self) -> Self {
        let pairs = self.pairs.iter().map(|&(before, after)| (after, before)).collect();
        Self { pairs, later: self.earlier.clone(), earlier: self.later.clone() }
    }

    /// The later name of a class, an array type or a primitive.
    pub fn later_type(&self, name: &str) -> String {
        let element = name.trim_end_matches("[]");
        let counterpart = Symbol::existing(element).and_then(|class| self.later(class).first());
        counterpart.map_or_else(|| name.to_owned(), |counterpart| format!("{counterpart}{}", &name[element.len()..]))
    }

    /// A method's parameter list with the later names of its types; empty for a field.
    pub fn later_parameters(&self, member: Symbol) -> String {
        let types: Vec<_> = parameters(member.as_str()).map(|name| self.later_type(name)).collect();
        if is_method(member) { format!("({})", types.join(",")) } else { String::new() }
    }

    fn pair(&mut self, before: Symbol, after: Symbol) {
        self.pairs.push((before, after));
        self.later.entry(before).or_default().push(after);
        self.earlier.entry(after).or_default().push(before);
    }

    fn pair_if_unmatched(&mut self, before: Symbol, after: Symbol) -> bool {
        let are_unmatched = self.later(before).is_empty() && self.earlier(after).is_empty();
        if are_unmatched {
            self.pair(before, after);
        }
        are_unmatched
    }

    fn match_classes(&mut self, before: &Version, after: &Version) {
        let later: FxHashSet<Symbol> = after.classes.iter().copied().collect();
        // Anonymous classes go by their contents alone, as one that is added renumbers the others.
        let is_kept = |class: &&Symbol| {
            later.contains(class) && (!is_numbered(**class) || features(before, **class) == features(after, **class))
        };
        before.classes.iter().filter(is_kept).for_each(|&class| self.pair(class, class));

        // A move to another package, which is most of a large change.
        let by_own_name = |version: &Version, is_unmatched: &dyn Fn(Symbol) -> bool| {
            let classes = version.classes.iter().filter(|&&class| is_unmatched(class) && !is_numbered(class));
            grouped(classes.map(|&class| (Symbol::intern(&short_name(class.as_str())), class)))
        };
        let arrived = by_own_name(after, &|class| self.earlier(class).is_empty());
        let left = by_own_name(before, &|class| self.later(class).is_empty());
        for (name, old) in left.iter().ordered_by_key(|(name, _)| name.as_str()) {
            if let (&[old], Some(&[new])) = (&old[..], arrived.get(name).map(Vec::as_slice)) {
                self.pair(old, new);
            }
        }
        self.match_classes_by_content(before, after);
        self.match_classes_by_users(before, after);
        // What is nested follows its outer class, however its content changed. An outer class sorts before its own.
        for &old in &before.classes {
            let Some((outer, name)) = old.as_str().rsplit_once('$') else { continue };
            let new = Symbol::existing(&format!("{}${name}", self.later_type(outer)));
            new.filter(|new| later.contains(new)).into_iter().for_each(|new| _ = self.pair_if_unmatched(old, new));
        }
    }

    /// A class that was renamed together with its members has the same code, and is named by the same classes.
    fn match_classes_by_users(&mut self, before: &Version, after: &Version) {
        let by_profile = |version: &Version,
                          is_unmatched: &dyn Fn(Symbol) -> bool,
                          later: &dyn Fn(Symbol) -> Option<Symbol>| {
            let uses = version
                .facts
                .rows()
                .filter(|row: &rows::TypeUse| is_unmatched(row.class) && !version.members(row.class).is_empty());
            let users = grouped(uses.filter_map(|row| Some((row.class, later(owner(row.entity))?.as_str()))));
            let profile = |(class, users): (Symbol, Vec<&'static str>)| {
                let code = version.members(class).iter().map(|&member| version.shape(member).map(|shape| shape.code));
                ((users.distinct(), code.ordered_by_key(|&code| code)), class)
            };
            groups(users.into_iter().map(profile))
        };
        let old = by_profile(before, &|class| self.later(class).is_empty(), &|user| self.later(user).first().copied());
        let is_old = |class| !self.earlier(class).is_empty();
        let new = by_profile(after, &|class| !is_old(class), &|user| is_old(user).then_some(user));
        for (profile, old) in &old {
            let new = new.binary_search_by(|it| it.0.cmp(profile)).ok().map(|at| &new[at].1[..]);
            if let (&[old], Some(&[new])) = (&old[..], new) {
                self.pair(old, new);
            }
        }
    }

    fn match_classes_by_content(&mut self, before: &Version, after: &Version) {
        let added = after.classes.iter().filter(|&&class| self.earlier(class).is_empty());
        let added: Vec<_> = added.map(|&class| (class, features(after, class))).collect();
        // A class is compared with those that share a feature or its name.
        let keys = |class: Symbol, features: &FxHashSet<Feature>| {
            let name = if features.is_empty() { "" } else { simple_name(class.as_str()) };
            Vec::from_iter(features.iter().copied().chain([(name, 1)]))
        };
        let mut having = FxHashMap::<Feature, Vec<usize>>::default();
        for (at, (class, features)) in added.iter().enumerate() {
            keys(*class, features).into_iter().for_each(|key| having.entry(key).or_default().push(at));
        }
        let mut candidates = Vec::new();
        for &old in before.classes.iter().filter(|&&class| self.later(class).is_empty()) {
            let own = features(before, old);
            let lists = keys(old, &own).into_iter().filter_map(|key| having.get(&key));
            let others = lists.filter(|list| list.len() <= COMMON_FEATURE).flatten().copied().distinct();
            for (new, theirs) in
                others.into_iter().map(|at| &added[at]).filter(|it| is_numbered(it.0) == is_numbered(old))
            {
                let percent =
                    (200 * own.intersection(theirs).count()).checked_div(own.len() + theirs.len()).unwrap_or(100);
                let keeps_name = !is_numbered(old) && simple_name(old.as_str()) == simple_name(new.as_str());
                if old == *new || percent >= if keeps_name { 30 } else { 60 } {
                    let likeness = strsim::jaro(old.as_str(), new.as_str());
                    candidates.push((Reverse((percent + 50 * usize::from(keeps_name), likeness.to_bits())), old, *new));
                }
            }
        }
        candidates.order_by_key(|candidate| candidate.0);
        candidates.into_iter().for_each(|(_, old, new)| _ = self.pair_if_unmatched(old, new));
    }

    fn match_members(&mut self, before: &Version, after: &Version) {
        let later: FxHashSet<Symbol> = after.all_members().collect();
        let new_owners: FxHashMap<Symbol, Symbol> = self.pairs.iter().copied().collect();
        for member in before.all_members() {
            let Some(new_owner) = new_owners.get(&owner(member)) else { continue };
            let name = format!("{new_owner}#{}{}", member_name(member.as_str()), self.later_parameters(member));
            if let Some(counterpart) = Symbol::existing(&name).filter(|counterpart| later.contains(counterpart)) {
                self.pair(member, counterpart);
            }
        }

        let removed: Vec<Symbol> = before.all_members().filter(|&member| self.later(member).is_empty()).collect();
        let is_new = |&member: &Symbol| self.earlier(member).is_empty();
        let (initialisers, added): (Vec<Symbol>, Vec<Symbol>) =
            after.all_members().filter(is_new).partition(|member| member_name(member.as_str()).starts_with('<'));
        let is_alike = |matches: &Self, old: Symbol, new: Symbol| {
            member_of(new.as_str()).strip_prefix(member_name(new.as_str())) == Some(&matches.later_parameters(old))
                && before.types.get(&old).map(|it| matches.later_type(it.as_str())).as_deref()
                    == after.types.get(&new).map(|it| it.as_str())
        };

        // Moved: the same signature up or down the hierarchy, or with the same code anywhere.
        let by_name = grouped(added.iter().map(|&member| (Symbol::intern(member_name(member.as_str())), member)));
        for &old in &removed {
            for &new in by_name.get(&Symbol::intern(member_name(old.as_str()))).into_iter().flatten() {
                let is_related = new_owners.get(&owner(old)).is_some_and(|&new_owner| {
                    after.hierarchy.is_a(new_owner, owner(new)) || after.hierarchy.is_a(owner(new), new_owner)
                });
                let code = |version: &Version, member| version.shape(member).map(|shape| shape.code);
                if is_alike(self, old, new) && (is_related || code(before, old) == code(after, new)) {
                    self.pair(old, new);
                }
            }
        }

        // Renamed: the same class, types and code, and the same names in that code but for those that came or went.
        let changed_names: FxHashSet<&str> = (removed.iter().chain(&added).map(|member| member_name(member.as_str())))
            .chain(
                self.pairs.iter().filter(|(old, new)| old != new).flat_map(|(old, new)| [old.as_str(), new.as_str()]),
            )
            .collect();
        let by_owner = grouped(added.iter().map(|&member| (owner(member), member)));
        let in_order = |version: &Version, members: Vec<Symbol>| {
            members.ordered_by_key(|member| version.places.get(member).map(|place| place.1))
        };
        for old in in_order(before, removed.clone()) {
            let neighbours =
                new_owners.get(&owner(old)).and_then(|new_owner| by_owner.get(new_owner)).cloned().unwrap_or_default();
            for new in in_order(after, neighbours) {
                let has_same_code = match (before.shape(old), after.shape(new)) {
                    (Some(left), Some(right)) => {
                        let may_be_same =
                            |(left, right): (&Symbol, &Symbol)| left == right || changed_names.contains(left.as_str());
                        left.code == right.code && left.names.iter().zip(&right.names).all(may_be_same)
                    }
                    (left, right) => left.is_none() && right.is_none(),
                };
                if has_same_code && is_alike(self, old, new) && self.pair_if_unmatched(old, new) {
                    break;
                }
            }
        }

        // Given another signature: the one method or constructor of its name that went from its class, and the one that came.
        let by_owner = grouped(added.iter().chain(&initialisers).map(|&member| (owner(member), member)));
        for old in removed.into_iter().filter(|&old| is_method(old)) {
            let neighbours =
                new_owners.get(&owner(old)).and_then(|new_owner| by_owner.get(new_owner)).into_iter().flatten();
            let overloads =
                neighbours.filter(|new| is_method(**new) && member_name(new.as_str()) == member_name(old.as_str()));
            if let [&new] = overloads.filter(|new| self.earlier(**new).is_empty()).collect::<Vec<_>>()[..] {
                self.pair_if_unmatched(old, new);
            }
        }
    }
}

/// The names of a class's members, and their code. Every class has constructors, so those count only by their code.
fn features(version: &Version, class: Symbol) -> FxHashSet<Feature> {
    let members = version.members(class).iter();
    let both = |&member: &Symbol| {
        let name = member_name(member.as_str());
        [(!name.starts_with('<')).then_some((name, 0)), version.shape(member).map(|shape| ("", shape.code))]
    };
    // Anonymous classes have no names, and often differ only in the types and members that they use.
    let exactly = |&member: &Symbol| {
        let shape = version.shape(member).filter(|_| is_numbered(class))?;
        let named = shape.names.iter().chain(&shape.types).filter(|it| !is_numbered(**it)).map(|it| it.as_str());
        Some((member_of(member.as_str()), FxBuildHasher.hash_one(Vec::from_iter(named))))
    };
    let methods = members.clone().filter(|member| !member_name(member.as_str()).starts_with('<'));
    members.flat_map(both).flatten().chain(methods.filter_map(exactly)).collect()
}
