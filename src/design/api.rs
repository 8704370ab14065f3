//! Public classes and members that came, went or changed, and whether that can break their users.

use rustc_hash::{FxHashMap, FxHashSet};

use super::packages::is_nested_along;
use super::{Change, Design, Direction, Note, Pair, Subject, named};
use crate::facts::names::{member_name, short_name};
use crate::symbol::{Symbol, sorted, sym};
use crate::versions::{MemberMatches, owner};

/// The relations of `rules/design.dl`.
pub struct Api {
    pub entities: FxHashSet<Symbol>,
    pub restating: FxHashSet<Symbol>,
    /// For each entity, its aspects with their values.
    pub promises: FxHashMap<Symbol, Vec<(Symbol, Symbol)>>,
}

/// One version, seen from which the other is the later one.
#[derive(Clone, Copy)]
struct Side<'a> {
    ours: &'a Design,
    theirs: &'a Design,
    matches: &'a MemberMatches,
}

fn is_member(entity: Symbol) -> bool {
    entity.as_str().contains('#')
}

impl Side<'_> {
    fn public_counterpart(self, entity: Symbol) -> Option<Symbol> {
        self.matches.later(entity).iter().copied().find(|other| self.theirs.api.entities.contains(other))
    }

    /// The member that a user gets in the other version by writing the same name on the same class.
    fn namesake(self, member: Symbol) -> Option<Symbol> {
        let (class, name) = (*self.matches.later(owner(member)).first()?, member_name(member.as_str()));
        let rest = format!("#{name}{}", self.matches.later_parameters(member));
        let owners = self.theirs.version.hierarchy.ancestors(class).take(if name == "<init>" { 1 } else { usize::MAX });
        let mut members = owners.filter_map(|owner| Symbol::existing(&format!("{owner}{rest}")));
        members.find(|member| self.theirs.api.entities.contains(member))
    }

    /// Whether the entry of the class around it covers it.
    fn goes_with_its_class(self, entity: Symbol) -> bool {
        let outer = || entity.as_str().rsplit_once('$').and_then(|(outer, _)| Symbol::existing(outer));
        let around = if is_member(entity) { Some(owner(entity)) } else { outer() };
        around.is_some_and(|class| match self.ours.api.entities.contains(&class) {
            true => self.public_counterpart(class).is_none(),
            false => is_member(entity) && self.matches.later(class).is_empty(),
        })
    }

    /// What is promised of `entity` and not of `other`, which is in the other version.
    fn lone_promises(self, entity: Symbol, other: Symbol) -> Vec<(&'static str, &'static str)> {
        let promises = |design: &Design, entity| design.api.promises.get(&entity).cloned().unwrap_or_default();
        let theirs = promises(self.theirs, other);
        let is_kept = |aspect: Symbol, value: Symbol| {
            let value = Symbol::intern(&self.matches.later_type(value.as_str()));
            let is_inherited = aspect == sym!("supertype") && self.theirs.version.hierarchy.is_a(other, value);
            is_inherited || theirs.contains(&(aspect, value))
        };
        let lone = promises(self.ours, entity).into_iter().filter(|&(aspect, value)| !is_kept(aspect, value));
        lone.map(|(aspect, value)| (aspect.as_str(), value.as_str())).collect()
    }
}

/// Each difference in a sentence, with whether it can break a user.
fn differences(lost: &[(&str, &str)], gained: &[(&str, &str)]) -> Vec<(String, bool)> {
    let values = |promises: &[(&str, &str)], wanted: &str| {
        let names = promises.iter().filter(|it| it.0 == wanted).map(|it| format!("`{}`", short_name(it.1)));
        names.collect::<Vec<_>>().join(", ")
    };
    let of_loss = |&(aspect, value): &(&str, &str)| match (aspect, short_name(value).as_str()) {
        ("modifier", "protected") => Some(("is now `public`".into(), false)),
        ("modifier", modifier) => Some((format!("is no longer `{modifier}`"), modifier == "static")),
        ("supertype", class) => Some((format!("is no longer a kind of `{class}`"), true)),
        ("throws", class) => Some((format!("no longer throws `{class}`"), true)),
        ("deprecated", _) => Some(("is no longer deprecated".into(), false)),
        ("type", class) => Some((format!("has the type {}, and had `{class}`", values(gained, "type")), true)),
        ("kind", kind) => Some((format!("is declared as {}, and was as `{kind}`", values(gained, "kind")), true)),
        _ => None,
    };
    let of_gain = |&(aspect, value): &(&str, &str)| match (aspect, short_name(value)) {
        ("modifier", modifier) => Some((format!("is now `{modifier}`"), true)),
        ("supertype", class) => Some((format!("is now a kind of `{class}`"), false)),
        ("throws", class) => Some((format!("now throws `{class}`"), true)),
        ("deprecated", _) => Some(("is now deprecated".into(), false)),
        _ => None,
    };
    let mut found: Vec<_> = lost.iter().filter_map(of_loss).chain(gained.iter().filter_map(of_gain)).collect();
    let [old, new] = [lost, gained].map(|promises| values(promises, "type-argument"));
    // A raw type and its generic form stand in for each other.
    if !old.is_empty() && !new.is_empty() && values(lost, "type").is_empty() {
        found.push((format!("has the type argument {new}, and had {old}"), true));
    }
    found
}

pub(super) fn compare(pair: Pair) -> Vec<Change> {
    let (Pair { before, after, matches }, back) = (pair, pair.matches.reversed());
    let forward = Side { ours: before, theirs: after, matches };
    let backward = Side { ours: after, theirs: before, matches: &back };
    let (mut changes, mut accounted) = (Vec::new(), FxHashSet::default());
    let mut add = |direction, element: Symbol, was: Option<Symbol>, notes: Vec<(String, bool)>| {
        let breaking = direction == Direction::Removed || notes.iter().any(|note| note.1);
        let heading = if is_member(element) { named(element) } else { format!("`{element}`") };
        let (place, notes) = (after.place(element), notes.into_iter().map(|note| Note::from(note.0)).collect());
        changes.push(Change {
            place,
            notes,
            ..Change::new(direction, Subject::Api { element, was, breaking }, heading)
        });
    };
    for old in sorted(before.api.entities.iter().copied()) {
        let namesake = is_member(old).then(|| forward.namesake(old)).flatten();
        let is_restating = before.api.restating.contains(&old);
        let Some(new) = namesake.or_else(|| forward.public_counterpart(old)) else {
            if !is_restating && !forward.goes_with_its_class(old) {
                let hidden = matches.later(old).contains(&old).then(|| ("is no longer public".to_owned(), true));
                add(Direction::Removed, old, None, Vec::from_iter(hidden));
            }
            continue;
        };
        // What a class now inherits is new to the class that declares it.
        let is_inherited = namesake.is_some() && !matches.are_same(owner(old), owner(new));
        if is_inherited || !accounted.insert(new) || is_restating && after.api.restating.contains(&new) {
            continue;
        }
        let mut notes = differences(&forward.lone_promises(old, new), &backward.lone_promises(new, old));
        let has_new_name =
            if is_member(old) { namesake.is_none() } else { old != new && !is_nested_along(pair, old, new) };
        if has_new_name {
            notes
                .insert(0, (if is_member(old) { format!("was {}", named(old)) } else { format!("was `{old}`") }, true));
        }
        if !notes.is_empty() {
            add(Direction::Changed, new, has_new_name.then_some(old), notes);
        }
    }
    for new in sorted(after.api.entities.difference(&accounted).copied()) {
        let is_known = after.api.restating.contains(&new) || is_member(new) && backward.namesake(new).is_some();
        if !is_known && !backward.goes_with_its_class(new) {
            let opened = matches.earlier(new).contains(&new).then(|| ("is now public".to_owned(), false));
            let has = |entity, promise| after.api.promises.get(&entity).is_some_and(|it| it.contains(&promise));
            let is_demand = is_member(new)
                && has(new, (sym!("modifier"), sym!("abstract")))
                && !has(owner(new), (sym!("kind"), sym!("annotation")));
            let demand = is_demand.then(|| ("is abstract, so each implementation must have it".to_owned(), true));
            add(Direction::Added, new, None, opened.into_iter().chain(demand).collect());
        }
    }
    changes
}
