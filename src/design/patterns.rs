//! Pattern instances that were gained, lost, or cast differently.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{Cast, listed};
use super::{Change, Design, Direction, Note, Pair, Subject, named};
use crate::diagnostic::Result;
use crate::patterns::Instance;
use crate::symbol::Symbol;
use crate::versions::MemberMatches;

/// Each cause takes further queries, so a change that loses more than this says of the rest only that they are lost.
const CAUSES_SOUGHT: usize = 100;

/// An instance, or a player in it, by the names of one version.
pub struct Claim<'a> {
    pub anchors: &'a [Symbol],
    pub player: Option<(&'a str, Symbol)>,
}

/// Knows both versions, and says why one lacks what the other has.
pub trait Witness {
    /// The candidate with these anchors in the earlier or the later version, which is too weak to be shown.
    fn candidate(&mut self, is_earlier: bool, pattern: &str, anchors: &[Symbol]) -> Result<Option<Instance>>;
    /// The conditions that made `was` hold in the earlier version, and that fail for `now` in the later one.
    fn failing_conditions(&mut self, pattern: &str, was: Claim, now: Claim) -> Result<Vec<Note>>;
}

fn anchors(instance: &Instance) -> Vec<Symbol> {
    instance.anchors().map(|player| player.element).collect()
}

/// What an entity is in the other version. That of a library is itself, and one that is gone has none.
fn counterpart(entity: Symbol, own: &Design, matches: &MemberMatches) -> Option<Symbol> {
    matches.later(entity).first().copied().or(own.place(entity).is_none().then_some(entity))
}

fn counterparts(instance: &Instance, own: &Design, matches: &MemberMatches) -> Option<Vec<Symbol>> {
    instance.anchors().map(|player| counterpart(player.element, own, matches)).collect()
}

/// The players of `ours` whose counterparts do not have their role in `theirs`.
fn only_in(ours: &Instance, theirs: &Instance, matches: &MemberMatches) -> Vec<Cast> {
    let cast: FxHashSet<_> = theirs.cast().map(|(role, player)| (&role.name, player.element)).collect();
    let is_kept = |role, player| match matches.later(player) {
        [] => cast.contains(&(role, player)),
        others => others.iter().any(|&other| cast.contains(&(role, other))),
    };
    let lone = ours.cast().filter(|(role, player)| !is_kept(&role.name, player.element));
    lone.map(|(role, player)| Cast { role: role.name.clone(), element: player.element }).collect()
}

/// A note for each role, with its players.
fn by_role<'a>(lead: &'a str, cast: &'a [Cast]) -> impl Iterator<Item = Note> + 'a {
    cast.chunk_by(|left, right| left.role == right.role).map(move |players| {
        let names = listed(players.iter().map(|player| named(player.element)));
        format!("{lead}{}: {names}", players[0].role.replace('_', " ")).into()
    })
}

fn entry(direction: Direction, instance: &Instance, gained: Vec<Cast>, lost: Vec<Cast>) -> Change {
    let heading = format!("{} {}", instance.pattern, anchors(instance).into_iter().map(named).join(", "));
    let (pattern, instance) = (instance.pattern.clone(), instance.id.clone());
    Change::new(direction, Subject::Pattern { pattern, instance, gained, lost }, heading)
}

fn whole_cast(instance: &Instance) -> Vec<Cast> {
    let others = instance.cast().filter(|(role, _)| !role.is_anchor);
    others.map(|(role, player)| Cast { role: role.name.clone(), element: player.element }).collect()
}

/// How the confidence crossed the line at which an instance is shown.
fn shift(old: &Instance, new: &Instance) -> Vec<Note> {
    let is_rise = new.confidence() > old.confidence();
    let lone = |ours: &Instance, theirs: &Instance, is_for: bool, lead: &str| {
        let reasons = ours.reasons.iter().filter(|it| it.weight != 0 && (it.weight > 0) == is_for);
        let reasons = reasons.filter(|reason| theirs.reasons.iter().all(|other| other.name != reason.name));
        Vec::from_iter(reasons.map(|reason| Note::from(format!("{lead}: {}", reason.sentence))))
    };
    let way = if is_rise { "rose" } else { "fell" };
    let summary = format!("its confidence {way} from {} to {}", old.confidence(), new.confidence());
    [vec![summary.into()], lone(old, new, !is_rise, "no longer so"), lone(new, old, is_rise, "now so")].concat()
}

pub(super) fn compare(pair: Pair, witness: &mut dyn Witness) -> Result<Vec<Change>> {
    let (Pair { before, after, matches }, back) = (pair, pair.matches.reversed());
    let mut unmatched: FxHashMap<_, _> = after.instances.iter().map(|it| ((&*it.pattern, anchors(it)), it)).collect();
    let (mut changes, mut causes_left) = (Vec::new(), 0..CAUSES_SOUGHT);
    for old in &before.instances {
        let (was, now) = (anchors(old), counterparts(old, before, matches));
        let place = now.iter().flatten().find_map(|&anchor| after.place(anchor));
        let Some(new) = now.clone().and_then(|now| unmatched.remove(&(&*old.pattern, now))) else {
            let notes = match now {
                None => {
                    let gone = anchors(old).into_iter().filter(|&it| counterpart(it, before, matches).is_none());
                    gone.map(|anchor| format!("{} is gone", named(anchor)).into()).collect()
                }
                Some(_) if causes_left.next().is_none() => Vec::new(),
                Some(now) => match witness.candidate(false, &old.pattern, &now)? {
                    Some(weak) => shift(old, &weak),
                    None => {
                        let [was, now] = [&was, &now].map(|anchors| Claim { anchors, player: None });
                        witness.failing_conditions(&old.pattern, was, now)?
                    }
                },
            };
            changes.push(Change { place, notes, ..entry(Direction::Removed, old, Vec::new(), whole_cast(old)) });
            continue;
        };
        let (gained, lost) = (only_in(new, old, &back), only_in(old, new, matches));
        let mut notes = Vec::from_iter(by_role("new ", &gained));
        let (gone, left): (Vec<_>, Vec<_>) =
            lost.iter().cloned().partition(|player| counterpart(player.element, before, matches).is_none());
        notes.extend(by_role("deleted ", &gone));
        for players in left.chunk_by(|left, right| left.role == right.role) {
            notes.extend(by_role("no longer ", players));
            if let ([Cast { role, element }], Some(_)) = (players, causes_left.next()) {
                let (now, later) = (anchors(new), counterpart(*element, before, matches).unwrap_or(*element));
                let claim = |anchors, element| Claim { anchors, player: Some((role, element)) };
                notes.extend(witness.failing_conditions(&new.pattern, claim(&was, *element), claim(&now, later))?);
            }
        }
        if !notes.is_empty() {
            changes.push(Change { place, notes, ..entry(Direction::Changed, new, gained, lost) });
        }
    }
    for new in after.instances.iter().filter(|it| unmatched.contains_key(&(&*it.pattern, anchors(it)))) {
        let (cast, place) = (whole_cast(new), anchors(new).into_iter().find_map(|anchor| after.place(anchor)));
        let weak =
            counterparts(new, after, &back).map(|was| witness.candidate(true, &new.pattern, &was)).transpose()?;
        let mut notes = weak.flatten().map_or_else(Vec::new, |weak| shift(&weak, new));
        let classes: Vec<_> = cast.iter().filter(|it| !it.element.as_str().contains('#')).cloned().collect();
        notes.extend(by_role("", if classes.is_empty() { &cast } else { &classes }));
        changes.push(Change { place, notes, ..entry(Direction::Added, new, cast, Vec::new()) });
    }
    Ok(changes)
}
