//! One HTML page that works offline. It carries its data as JSON, and draws only what is looked at.

mod diagram;
mod excerpt;
pub mod exhibit;

use std::collections::BTreeMap;

pub use exhibit::Exhibit;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Format, Style, escape_xml, sequence};
use crate::behavior::Witness;
use crate::facts::Facts;
use crate::java::{Provenance, Survey};
use crate::patterns::{Instance, Pattern, Player, Role};

pub struct Report<'a> {
    pub title: &'a str,
    pub facts: &'a Facts,
    pub survey: &'a Survey,
    pub provenance: &'a Provenance,
    pub patterns: &'a [Pattern],
    pub instances: &'a [Instance],
    /// By the ids of instances, what shows their behaviour in the code.
    pub witnesses: BTreeMap<String, Witness>,
    /// And what shows it in a recorded run.
    pub runs: BTreeMap<String, Witness>,
    pub exhibits: Vec<Exhibit>,
    pub shows_source: bool,
}

impl Report<'_> {
    pub fn html(&self) -> String {
        // No `<` is left, so no text can end the script element.
        let data = self.data().to_string().replace('<', "\\u003c");
        format!(
            include_str!("page.html"),
            title = escape_xml(self.title),
            style = include_str!("page.css"),
            data = data,
            script = include_str!("page.js"),
        )
    }

    fn data(&self) -> Value {
        let structure = diagram::Structure::of(self.facts);
        let instance = |instance: &Instance| {
            let player = |player: &Player| json!({"element": player.element, "place": player.place.map(|it| (it.file, it.line))});
            let role = |role: &Role| json!({"name": role.name, "players": role.players.iter().map(player).collect::<Vec<_>>()});
            let reasons = instance.reasons.iter().map(|it| json!({"weight": it.weight, "sentence": it.sentence}));
            json!({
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
                "roles": instance.roles.iter().filter(|role| !role.players.is_empty()).map(role).collect::<Vec<_>>(),
                "diagram": structure.diagram(instance).svg().ok(),
                "sequence": self.witnesses.get(&instance.id).map(sequence::svg),
                "run": self.runs.get(&instance.id).map(sequence::svg),
            })
        };
        let pattern = |pattern: &Pattern| {
            let (title, intent) = pattern.title_and_intent();
            json!({"id": pattern.id, "title": title, "intent": intent, "family": pattern.family()})
        };
        let players =
            self.instances.iter().filter(|_| self.shows_source).flat_map(|it| it.cast().map(|(_, player)| *player));
        json!({
            "title": self.title,
            "version": env!("CARGO_PKG_VERSION"),
            "classes": self.survey.classes,
            "files": self.survey.source_files + self.survey.class_files,
            "resolved": self.survey.share_resolved(),
            "problems": self.survey.problems.len(),
            "doctor": super::doctor::survey(self.survey, self.provenance, Format::Table, Style::PLAIN),
            "patterns": self.patterns.iter().map(pattern).collect::<Vec<_>>(),
            "instances": self.instances.par_iter().map(instance).collect::<Vec<_>>(),
            "excerpts": excerpt::of(players, self.provenance),
            "exhibits": self.exhibits,
        })
    }
}
