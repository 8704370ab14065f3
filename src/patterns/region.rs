//! The packages and modules that a search is kept to.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Instance, Player};
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::{Facts, rows};
use crate::order::Ordered;
use crate::symbol::Symbol;

/// For the packages and for the modules, if any are named: the classes in them.
pub struct Region(Vec<FxHashSet<&'static str>>);

/// Whether `name` is `outer`, or goes on from it after `separator`.
fn is_within(name: &str, outer: &str, separator: char) -> bool {
    name.strip_prefix(outer.trim_end_matches([separator, '*']))
        .is_some_and(|it| it.is_empty() || it.starts_with(separator))
}

fn classes_in(
    noun: &str,
    wanted: &[String],
    separator: char,
    homes: &[(Symbol, Symbol)],
) -> Result<FxHashSet<&'static str>> {
    let mut classes = FxHashSet::default();
    for name in wanted {
        let mut inside = homes.iter().filter(|(_, home)| is_within(home.as_str(), name, separator)).peekable();
        if inside.peek().is_none() {
            let known = homes.iter().map(|(_, home)| home.as_str()).unique().distinct();
            let error = Diagnostic::error("unknown-name", format!("the program has no {noun} `{name}`"));
            return Err(match known.iter().find(|home| home.ends_with(&format!("{separator}{name}"))) {
                Some(whole) => error.suggest_these(&[whole]),
                None => error.suggest(name, known.iter().copied()),
            });
        }
        classes.extend(inside.map(|(class, _)| class.as_str()));
    }
    Ok(classes)
}

impl Region {
    pub fn of(facts: &Facts, packages: &[String], modules: &[String]) -> Result<Self> {
        let mut sets = Vec::new();
        if !packages.is_empty() {
            let homes = facts.rows().map(|row: rows::InPackage| (row.class, row.package)).collect_vec();
            sets.push(classes_in("package", packages, '.', &homes)?);
        }
        if !modules.is_empty() {
            let homes = facts.rows().map(|row: rows::InModule| (row.class, row.module)).collect_vec();
            sets.push(classes_in("module", modules, '/', &homes)?);
        }
        Ok(Self(sets))
    }

    /// An instance is where one of its anchors is. If libraries have them all, it is where any of its players is.
    pub fn holds(&self, instance: &Instance) -> bool {
        let is_inside = |player: &Player| self.0.iter().all(|classes| classes.contains(player.class()));
        match instance.anchors().any(|anchor| anchor.place.is_some()) {
            true => instance.anchors().any(is_inside),
            false => instance.cast().any(|(_, player)| is_inside(player)),
        }
    }
}
