//! The roles that the classes of a Java file play.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::documents::{Document, Shared, line_start, uri_of};
use crate::diagnostic::Result;
use crate::editing::Lines;
use crate::facts::names::{member_name, short_name};
use crate::patterns::{Instance, Player, PlayerKind, Role};
use crate::progress::Quiet;
use crate::render::{self, Format, Style, escape_markdown};
use crate::service::{Explanation, Service};
use crate::symbol::Symbol;

pub const SHOW_PLAYERS: &str = "rolecall.showPlayers";
const LENSES_OF_A_CLASS: usize = 5;
const INSTANCES_IN_A_HOVER: usize = 3;
const PLAYERS_OF_A_ROLE: usize = 6;

pub struct Roles<'a> {
    pub service: &'a mut Service,
    /// The surest first.
    pub instances: &'a [Instance],
}

type Part<'a> = (&'a Instance, &'a Role, &'a Player);

impl<'a> Roles<'a> {
    fn parts_in(&self, document: &Document) -> Vec<Part<'a>> {
        let sources =
            self.service.provenance().sources.iter().filter(|it| it.path.file_name() == document.path.file_name());
        let file =
            { sources }.find(|it| it.path.canonicalize().is_ok_and(|path| path == document.path)).map(|it| it.file);
        let parts = self.instances.iter().flat_map(|it| it.cast().map(move |(role, player)| (it, role, player)));
        parts.filter(|(.., player)| player.place.is_some_and(|place| Some(place.file) == file)).collect()
    }

    fn titles(&self) -> BTreeMap<String, String> {
        let title = |it: crate::patterns::Pattern| {
            let title = Some(it.title_and_intent().0).filter(|title| !title.is_empty());
            (it.id.clone(), title.unwrap_or(it.id))
        };
        self.service.patterns().unwrap_or_default().into_iter().map(title).collect()
    }

    fn uri_and_line(&self, player: &Player) -> Option<(String, u32)> {
        let place = player.place?;
        Some((uri_of(self.service.provenance().path_of(place.file.as_str())?), place.line))
    }

    pub fn lenses(&self, document: &Document) -> Json {
        let (titles, mut lenses) = (self.titles(), Vec::new());
        let classes = self.parts_in(document).into_iter().filter(|(.., player)| player.kind() == PlayerKind::Class);
        for (line, parts) in crate::order::groups(classes.map(|part| (part.2.place.map_or(0, |it| it.line), part))) {
            let labelled = parts.iter().map(|(it, role, _)| (format!("{}: {}", titles[&it.pattern], spaced(role)), it));
            let labelled = labelled.collect_vec();
            for (label, instance) in labelled.iter().unique_by(|(label, _)| label).take(LENSES_OF_A_CLASS) {
                let times = labelled.iter().filter(|(other, _)| other == label).count();
                let title = if times > 1 { format!("{label} ({times})") } else { label.clone() };
                let command = json!({"title": title, "command": SHOW_PLAYERS, "arguments": [instance.id]});
                lenses.push(json!({"range": line_start(line), "command": command}));
            }
        }
        lenses.into()
    }

    /// For the name of a class or member that the file declares. The text may be newer than its lines in the facts.
    pub fn hover(&mut self, document: &Document, offset: usize) -> Result<Json> {
        let (text, is_in_name) = (&document.source.text, |it: char| it.is_alphanumeric() || "_$".contains(it));
        let start = text[..offset].trim_end_matches(is_in_name).len();
        let word = text[start..].split(|it| !is_in_name(it)).next().unwrap_or_default();
        let line = Lines::of(text).position(offset).line as u32 + 1;
        let is_named = |element: Symbol| match element.as_str().contains('#') {
            true => member_name(element.as_str()) == word,
            false => short_name(element.as_str()).rsplit('$').next() == Some(word),
        };
        let mut parts = self.parts_in(document);
        let distance = |it: &Player| it.place.map_or(u32::MAX, |place| place.line.abs_diff(line));
        let named = parts.iter().map(|part| part.2).filter(|it| is_named(it.element)).min_by_key(|it| distance(it));
        let Some(&player) = named.filter(|it| it.kind() == PlayerKind::Class || distance(it) == 0) else {
            return Ok(Json::Null);
        };
        parts.retain(|part| part.2.element == player.element);
        let mut sections = Vec::new();
        for &(instance, role, _) in parts.iter().take(INSTANCES_IN_A_HOVER) {
            sections.push(self.section(instance, role, &player)?);
        }
        let more = parts.len() - sections.len();
        sections.extend((more > 0).then(|| format!("and {} more; `rolecall roles` lists them", more)));
        Ok(json!({"contents": {"kind": "markdown", "value": sections.join("\n\n---\n\n")}}))
    }

    fn section(&mut self, instance: &Instance, role: &Role, player: &Player) -> Result<String> {
        let linked = |it: &Player| {
            let name = escape_markdown(&short_name(it.element.as_str()));
            self.uri_and_line(it).map_or(name.clone(), |(uri, line)| format!("[{name}]({uri}#L{line})"))
        };
        let cast = instance.roles.iter().filter(|it| !it.players.is_empty()).map(|it| {
            let more = it.players.len().saturating_sub(PLAYERS_OF_A_ROLE);
            let names = it.players.iter().take(PLAYERS_OF_A_ROLE).map(linked);
            format!("- {}: {}", spaced(it), names.chain((more > 0).then(|| format!("and {more} more"))).join(", "))
        });
        let (cast, title) = ({ cast }.join("\n"), escape_markdown(&self.titles()[&instance.pattern]));
        let (goal, explanation) = self.service.why_plays(instance, &role.name, player.element, &Quiet::default())?;
        let Explanation::Holds(proofs, _) = explanation else { return Ok(cast) };
        let proof = render::explain::proofs(&goal, &proofs, false, Format::Table, Style::PLAIN);
        let proof = proof.split("\n\n").next().unwrap_or_default().replace("```", "'''");
        Ok(format!(
            "**{title}: {}**, confidence {}\n\n{cast}\n\n```\n{proof}\n```",
            spaced(role),
            instance.confidence()
        ))
    }

    /// Lets the user choose a player of an instance. The dispatcher takes the editor there.
    pub fn offer_players(&self, id: &str, shared: &Shared) {
        let Some(instance) = self.instances.iter().find(|it| it.id == id) else { return };
        let some = instance
            .roles
            .iter()
            .flat_map(|role| role.players.iter().take(PLAYERS_OF_A_ROLE).map(move |it| (role, it)));
        let choice = |(role, player): (&Role, &Player)| {
            let (uri, line) = self.uri_and_line(player)?;
            let title = format!("{}: {}", spaced(role), short_name(player.element.as_str()));
            Some((title, json!({"uri": uri, "range": line_start(line)})))
        };
        let choices = some.filter_map(choice).collect_vec();
        let actions: Json = choices.iter().map(|(title, _)| json!({"title": title})).collect();
        let message =
            format!("Go to a player of {}: {}", self.titles()[&instance.pattern], render::patterns::title(instance));
        let mut state = shared.state();
        let id =
            shared.client.ask("window/showMessageRequest", json!({"type": 3, "message": message, "actions": actions}));
        state.choice = Some((id, choices.into_iter().collect()));
    }
}

fn spaced(role: &Role) -> String {
    role.name.replace('_', " ")
}
