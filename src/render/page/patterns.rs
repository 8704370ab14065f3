//! Pattern instances, and what shows each of them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use super::source::{Reference, references};
use super::{Structure, picture};
use crate::behavior::{Outcome, Witness};
use crate::facts::names::{class_of, member_of};
use crate::facts::{Facts, rows};
use crate::patterns::{Instance, Pattern, Player, PlayerKind, Role, Scale};
use crate::render::{self, sequence};
use crate::service::{Census, Search};
use crate::symbol::{Symbol, grouped};

/// Players go by their places in one list, as thousands of instances can share thousands of them.
pub fn patterns(facts: &Facts, Census { patterns, found, .. }: &Census, search: &Search) -> Json {
    let players = found.instances.iter().flat_map(Instance::cast).map(|(_, it)| it).unique_by(|it| it.element);
    let players = players.collect_vec();
    let numbers: FxHashMap<Symbol, usize> = players.iter().map(|it| it.element).zip(0..).collect();
    let spans = facts.rows::<rows::Span>().filter(|row| numbers.contains_key(&row.entity));
    let ends: FxHashMap<_, _> = spans.map(|row| (row.entity, row.last_line)).collect();
    let player = |it: &&Player| {
        let (file, line) = it.place.map_or(("", 0), |place| (place.file.as_str(), place.line));
        json!([it.element, file, line, ends.get(&it.element).unwrap_or(&0), it.is_test()])
    };
    let role = |role: &Role| {
        let players: Json = role.players.iter().map(|it| numbers[&it.element]).collect();
        json!({"name": role.name, "isAnchor": role.is_anchor, "players": players})
    };
    let instance = |it: &Instance| {
        let reasons: Json = it.reasons.iter().map(|it| json!({"weight": it.weight, "sentence": it.sentence})).collect();
        json!({
            "id": it.id, "pattern": it.pattern, "title": render::patterns::title(it), "isTest": it.is_test_code(),
            "confidence": it.confidence().hundredths(), "isWeak": it.is_weak(), "base": it.base.hundredths(),
            "isLogOdds": it.scale == Scale::LogOdds, "reasons": reasons, "variants": it.variants,
            "evidence": it.evidence.name(), "dynamic": it.dynamic.name(),
            "roles": it.roles.iter().filter(|role| !role.players.is_empty()).map(role).collect::<Json>(),
        })
    };
    let searched = search.patterns.iter().filter_map(|typed| Some(&crate::patterns::lookup(patterns, typed).ok()?.id));
    let searched = searched.collect_vec();
    let pattern = |it: &Pattern| {
        let (title, intent) = it.title_and_intent();
        json!({
            "id": it.id, "title": if title.is_empty() { &it.id } else { &title }, "intent": intent, "family": it.family(),
            "isSearched": searched.is_empty() || searched.contains(&&it.id), "relation": it.relation.text,
            "columns": it.columns().map(|role| &role.name.text).collect_vec(), "file": it.source.name,
        })
    };
    json!({
        "patterns": patterns.iter().map(pattern).collect::<Json>(),
        "instances": found.instances.iter().map(instance).collect::<Json>(),
        "players": players.iter().map(player).collect::<Json>(),
        "hidden": found.hidden,
        "region": search.packages.iter().chain(&search.modules).collect_vec(),
        "hasTests": !search.no_tests,
    })
}

/// What the methods of some instances call and use.
pub struct Bodies(FxHashMap<Symbol, Vec<Reference>>);

impl Bodies {
    pub fn of(facts: &Facts, instances: &[Instance]) -> Self {
        let players: FxHashSet<_> = instances.iter().flat_map(Instance::cast).map(|(_, it)| it.element).collect();
        Self(grouped(references(facts).filter(|it| players.contains(&it.user)).map(|it| (it.user, it))))
    }

    /// By file, the lines where a method of the instance uses another player, or makes a call of its behaviour.
    pub fn key_lines(&self, instance: &Instance, census: &Census) -> BTreeMap<&'static str, BTreeSet<u32>> {
        let players = || instance.cast().map(|(_, player)| player);
        let named: FxHashSet<&str> = players().map(|it| it.element.as_str()).collect();
        let methods = players().filter(|it| it.kind() == PlayerKind::Method);
        let signatures: FxHashSet<&str> = methods.map(|it| member_of(it.element.as_str())).collect();
        let is_player = |target: &str| {
            let is_made_or_called = target.contains("#<init>") || signatures.contains(member_of(target));
            named.contains(target) || is_made_or_called && named.contains(class_of(target))
        };
        let uses = players().filter_map(|it| self.0.get(&it.element)).flatten();
        let uses = uses.filter(|it| is_player(it.target.as_str())).map(|it| (it.file, it.line as u32));
        let arrows = witnesses(instance, census).into_iter().flatten().flat_map(|it| &it.arrows);
        let mut lines = BTreeMap::<_, BTreeSet<_>>::new();
        for (file, line) in uses.chain(arrows.filter_map(|arrow| arrow.place)) {
            lines.entry(file.as_str()).or_default().insert(line);
        }
        lines
    }
}

/// In the code, and in the run.
fn witnesses<'a>(instance: &Instance, census: &'a Census) -> [Option<&'a Witness>; 2] {
    [&census.found.outcomes, &census.runs].map(|it| it.get(&instance.id).and_then(Outcome::witness))
}

/// Test classes are drawn only for an instance that is made of them.
pub fn instance(instance: &Instance, census: &Census, structure: &Structure, bodies: &Bodies) -> Json {
    let [sequence, run] = witnesses(instance, census).map(|it| it.map(|it| json!({"svg": sequence::svg(it)})));
    let mut drawn = instance.clone();
    if !drawn.is_test_code() {
        drawn.drop_test_players();
    }
    let key_lines = bodies.key_lines(instance, census);
    json!({"diagram": picture(&structure.diagram(&drawn)), "sequence": sequence, "run": run, "keyLines": key_lines})
}
