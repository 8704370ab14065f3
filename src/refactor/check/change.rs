//! Where a change is in each version, and what leads there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::EditedLines;
use super::translation::Translation;
use crate::datalog::Engine;
use crate::diagnostic::Result;
use crate::facts::RELATIONS;
use crate::facts::names::{member_name, member_of};
use crate::symbol::{Symbol, grouped, sorted, sym};
use crate::testgen::{Subject, is_internal};
use crate::versions::{Difference, Site, Version, owner};

pub const MAIN: &str = "main(java.lang.String[])";
/// Of the methods at one distance from the change, a search starts from at most so many.
const CALLERS: usize = 200;

/// For each method, those that may call it.
pub struct Callers(FxHashMap<Symbol, Vec<Symbol>>);

impl Callers {
    /// A call of a method counts as one of all that override it.
    pub fn by_declaration(version: &Version) -> Self {
        Self(grouped(version.calls().map(|(caller, callee)| (callee, caller)).chain(version.overrides.iter().copied())))
    }

    /// By `MayCall`, which follows lambdas and callbacks and knows which overrider runs.
    pub fn by_flow(version: &Version, engine: &mut Engine) -> Result<Self> {
        for (layout, cells) in RELATIONS.iter().zip(&version.facts.tables) {
            engine.insert_cells(layout.name, cells.clone())?;
        }
        let calls = engine.relation("java.callgraph", "MayCall")?;
        Ok(Self(grouped(calls.rows().map(|row| (Symbol::from_id(row[1]), Symbol::from_id(row[0]))))))
    }

    pub fn of(&self, method: Symbol) -> &[Symbol] {
        self.0.get(&method).map_or(&[], Vec::as_slice)
    }

    /// `methods`, those that call them, those that call these, and so on; each once.
    pub fn layers(&self, methods: &[Symbol]) -> impl Iterator<Item = Vec<Symbol>> {
        let mut seen: FxHashSet<Symbol> = methods.iter().copied().collect();
        std::iter::successors(Some(methods.to_vec()), move |layer| {
            let callers = layer.iter().flat_map(|&method| self.of(method)).copied();
            Some(sorted(callers.filter(|&caller| seen.insert(caller)))).filter(|layer| !layer.is_empty())
        })
    }

    pub fn ways_into(&self, methods: &[Symbol]) -> Vec<Vec<Symbol>> {
        self.layers(methods).skip(1).map(|layer| layer.into_iter().take(CALLERS).collect()).collect()
    }
}

/// Each array has the earlier version first.
pub struct Change {
    /// The methods with code in which behaviour may have changed, sorted.
    pub changed: [Vec<Symbol>; 2],
    /// Those that only have another name or place.
    pub moved: [Vec<Symbol>; 2],
    /// The changed methods that a client of both versions may come to.
    pub reachable: [Vec<Symbol>; 2],
    /// Whether a client can come to the change other than by `main`.
    pub has_public_way: bool,
    pub callers: [Callers; 2],
    pub edited: [EditedLines; 2],
}

/// Whether a client in another package may use it, if only from a subclass.
pub fn is_public(version: &Version, class: Symbol, member: Symbol) -> bool {
    let is_open = |entity| version.is(entity, sym!("public")) || version.is(entity, sym!("protected"));
    let outers = class.as_str().match_indices('$').filter_map(|(at, _)| Symbol::existing(&class.as_str()[..at]));
    is_open(member) && is_open(class) && outers.into_iter().all(is_open) && !is_internal(class.as_str())
}

impl Change {
    pub fn is_edited(&self, side: usize, site: &Site) -> bool {
        self.edited[side].get(&site.file).is_some_and(|lines| lines.contains(&(site.line as u32)))
    }

    pub fn of(
        translations: &[Translation; 2],
        subjects: [&Subject; 2],
        difference: &Difference,
        edited: [EditedLines; 2],
    ) -> Self {
        let versions = [translations[0].from, translations[1].from];
        let with_code =
            |side: usize, methods: Vec<Symbol>| sorted(methods.into_iter().filter(|&it| subjects[side].has_code(it)));
        let changed = [0, 1].map(|side| with_code(side, difference.changed(side == 1)));
        let moved = [0, 1].map(|side| {
            let moved = difference.renamed().into_iter().map(|pair| <[_; 2]>::from(pair)[side]);
            with_code(side, moved.filter(|method| !changed[side].contains(method)).collect())
        });
        let callers = versions.map(Callers::by_declaration);
        let is_api = |side: usize, method: Symbol| is_public(versions[side], owner(method), method);
        let is_unmatched = |side: usize, method: Symbol| translations[side].matches.later(method).is_empty();
        // Public methods that go while others come may be the same ones, renamed and edited at once.
        let is_replaced =
            [0, 1].iter().all(|&side| changed[side].iter().any(|&it| is_api(side, it) && is_unmatched(side, it)));
        let reachable = [0, 1].map(|side| {
            let is_common = |class| !translations[side].matches.later(class).is_empty();
            let is_entry = |&method: &Symbol| {
                let is_called_back =
                    || callers[side].of(method).iter().any(|it| !versions[side].places.contains_key(it));
                is_api(side, method)
                    && versions[side].shape(method).is_some()
                    && (is_replaced || !is_unmatched(side, method))
                    || is_common(owner(method))
                        && (member_name(method.as_str()) == "<clinit>"
                            || translations[side].can_call(method)
                            || is_called_back())
            };
            let leads_there = |&method: &Symbol| callers[side].layers(&[method]).flatten().any(|it| is_entry(&it));
            changed[side].iter().copied().filter(leads_there).collect()
        });
        let is_for_clients = |method: Symbol| {
            is_public(versions[0], owner(method), method)
                && member_of(method.as_str()) != MAIN
                && subjects[0].has_code(method)
        };
        let has_public_way = callers[0].layers(&changed[0]).flatten().any(is_for_clients);

        Self { changed, moved, reachable, has_public_way, callers, edited }
    }
}
