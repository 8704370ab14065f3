//! One HTML page that works offline. It carries its data as JSON, and draws only what is looked at.

mod diagram;
mod excerpt;
mod exhibit;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use self::diagram::Structure;
use super::{Format, Style, escape_xml, sequence};
use crate::behavior::Outcome;
use crate::limits;
use crate::patterns::{Instance, Pattern, Player, Role};
use crate::service::{Overview, Service};
use crate::symbol::Symbol;

pub struct Report<'a> {
    pub title: &'a str,
    pub service: &'a Service,
    pub overview: &'a Overview,
    /// The names of those that found the architecture.
    pub mappings: &'a str,
    pub shows_source: bool,
}

/// An instance as `page.js` reads it.
#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    summary: Value,
    roles: Vec<RolePlayers<'a>>,
}

#[derive(Serialize)]
struct RolePlayers<'a> {
    name: &'a str,
    /// Places in the page's one list of players, as thousands of instances can share thousands of players.
    players: Vec<u32>,
}

#[derive(Serialize)]
struct Data<'a> {
    #[serde(flatten)]
    summary: Value,
    instances: Vec<Entry<'a>>,
}

impl Report<'_> {
    pub fn html(&self) -> String {
        // No `<` is left, so no text can end the script element.
        let data = serde_json::to_string(&self.data()).expect("every key is a text").replace('<', "\\u003c");
        format!(
            include_str!("page.html"),
            title = escape_xml(self.title),
            style = include_str!("page.css"),
            data = data,
            script = include_str!("page.js"),
        )
    }

    fn entry<'a>(
        instance: &'a Instance,
        outcomes: [&BTreeMap<String, Outcome>; 2],
        structure: &Structure,
        numbers: &FxHashMap<Symbol, u32>,
    ) -> Entry<'a> {
        let [sequence, run] = outcomes.map(|it| it.get(&instance.id).and_then(Outcome::witness).map(sequence::svg));
        limits::checkpoint();
        let reasons = instance.reasons.iter().map(|it| json!({"weight": it.weight, "sentence": it.sentence}));
        let summary = json!({
            "id": instance.id,
            "pattern": instance.pattern,
            "title": super::patterns::title(instance),
            "confidence": instance.confidence().hundredths(),
            "base": instance.base.hundredths(),
            "weak": instance.is_weak(),
            "reasons": reasons.collect::<Vec<_>>(),
            "variants": instance.variants,
            "evidence": instance.evidence.name(),
            "dynamic": instance.dynamic.name(),
            "diagram": structure.diagram(instance).svg().ok(),
            "sequence": sequence,
            "run": run,
        });
        let cast = |role: &'a Role| RolePlayers {
            name: &role.name,
            players: role.players.iter().map(|player| numbers[&player.element]).collect(),
        };
        Entry { summary, roles: instance.roles.iter().filter(|role| !role.players.is_empty()).map(cast).collect() }
    }

    fn data(&self) -> Data<'_> {
        let (mut players, mut numbers) = (Vec::new(), FxHashMap::default());
        for (_, player) in self.overview.found.instances.iter().flat_map(Instance::cast) {
            numbers.entry(player.element).or_insert_with(|| {
                players.push(*player);
                players.len() as u32 - 1
            });
        }
        let player =
            |player: &Player| json!({"element": player.element, "place": player.place.map(|it| (it.file, it.line))});
        let pattern = |pattern: &Pattern| {
            let (title, intent) = pattern.title_and_intent();
            json!({"id": pattern.id, "title": title, "intent": intent, "family": pattern.family()})
        };
        let summary = json!({
            "title": self.title,
            "version": env!("CARGO_PKG_VERSION"),
            "classes": self.service.survey().classes,
            "files": self.service.survey().source_files + self.service.survey().class_files,
            "resolved": self.service.survey().share_resolved(),
            "problems": self.service.survey().problems.len(),
            "doctor": super::doctor::survey(self.service.survey(), self.service.provenance(), Format::Table, Style::PLAIN),
            "patterns": self.overview.patterns.iter().map(pattern).collect::<Vec<_>>(),
            "players": players.iter().map(player).collect::<Vec<_>>(),
            "excerpts": excerpt::of(players.iter().copied().filter(|_| self.shows_source), self.service.provenance()),
            "exhibits": exhibit::all(self.overview, self.mappings),
        });
        let structure = Structure::of(self.service.facts());
        let Overview { found, runs, .. } = self.overview;
        let entry = |instance| Self::entry(instance, [&found.outcomes, runs], &structure, &numbers);
        Data { summary, instances: found.instances.par_iter().map(entry).collect() }
    }
}
