//! The page with its answers in it, which works offline.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde_json::{Map, Value as Json, json};

use super::patterns::Bodies;
use super::{Structure, chart, patterns, problems, program, run};
use crate::limits;
use crate::patterns::{Instance, PlayerKind};
use crate::render::chart::verdict_json;
use crate::service::{Overview, Search};

/// How many of a player's first lines `web/source/excerpt.js` shows at most.
const METHOD_LINES: u32 = 14;
const HEAD_LINES: u32 = 4;

pub struct Report<'a> {
    pub title: &'a str,
    pub overview: &'a Overview,
    pub search: &'a Search,
    /// The names of those that found the architecture.
    pub mappings: &'a [String],
    pub shows_source: bool,
}

impl Report<'_> {
    pub fn html(&self) -> String {
        let answers = Json::Object(self.answers());
        // The same report must have the same bytes, and no text of the program can know the hash of them all.
        let nonce = format!("{:032x}", xxhash_rust::xxh3::xxh3_128(answers.to_string().as_bytes()));
        super::html(self.title, &nonce, Some(&answers))
    }

    /// By the name of a request, and after a `/` its argument.
    fn answers(&self) -> Map<String, Json> {
        let Overview { snapshot, census, charts, mined, architecture } = self.overview;
        let (facts, instances) = (&snapshot.facts, &census.found.instances);
        let chart = |(drawn, verdict): &(_, Result<_, _>)| {
            let (verdict, error) = (verdict.as_ref().ok().map(verdict_json), verdict.as_ref().err());
            json!({"drawing": chart::drawing(drawn), "name": drawn.name, "verdict": verdict, "problems": problems(error)})
        };
        let mappings = Vec::from_iter(architecture.as_ref().map(|_| self.mappings.join(", ")));
        let state = json!({
            "title": self.title, "folder": "", "revisions": {"program": 1, "patterns": 1, "files": 1, "trace": 1},
            "activity": null, "problems": [], "isStale": false, "trace": mined.as_ref().map(|_| ""), "mappings": mappings,
        });
        let mut answers = Map::from_iter([
            ("state".into(), state),
            ("program".into(), program::program(snapshot)),
            ("patterns".into(), patterns::patterns(facts, census, self.search)),
            ("charts".into(), charts.iter().map(chart).collect()),
        ]);
        answers.extend(mined.iter().map(|it| ("protocols".into(), run::protocols(it))));
        answers.extend(architecture.iter().map(|it| (format!("architecture/{}", mappings[0]), run::architecture(it))));
        let (structure, bodies) = (Structure::of(facts), Bodies::of(facts, instances));
        let instance = |it: &Instance| {
            limits::checkpoint();
            (format!("instance/{}", it.id), patterns::instance(it, census, &structure, &bodies))
        };
        answers.extend(instances.par_iter().map(instance).collect::<Vec<_>>());
        if self.shows_source {
            answers.extend(self.excerpts(&bodies));
        }
        answers
    }

    /// Of each file only the lines that the views quote. The others are null.
    fn excerpts(&self, bodies: &Bodies) -> Vec<(String, Json)> {
        let Overview { snapshot, census, charts, .. } = self.overview;
        let mut wanted = BTreeMap::<&str, BTreeSet<u32>>::new();
        let mut want = |file, first: u32, length: u32| wanted.entry(file).or_default().extend(first..first + length);
        let mut seen = rustc_hash::FxHashSet::default();
        for instance in &census.found.instances {
            for (_, player) in instance.cast().filter(|(_, it)| seen.insert(it.element)) {
                let length = if player.kind() == PlayerKind::Method { METHOD_LINES } else { HEAD_LINES };
                player.place.inspect(|place| want(place.file.as_str(), place.line, length));
            }
            for (file, lines) in bodies.key_lines(instance, census) {
                lines.into_iter().for_each(|line| want(file, line.saturating_sub(1), 3));
            }
        }
        let judgements = charts.iter().filter_map(|(_, verdict)| verdict.as_ref().ok()).flat_map(|it| &it.judgements);
        for place in judgements.flat_map(|it| &it.findings).filter_map(|finding| finding.place.as_ref()) {
            want(&place.file, place.line, HEAD_LINES);
        }
        let excerpt = |(file, wanted): (&str, BTreeSet<u32>)| {
            let text = snapshot.provenance.source(file)?.text().ok()?;
            let lines = (1..=*wanted.last()?).zip(text.lines()).map(|(at, line)| wanted.contains(&at).then_some(line));
            let mut source = super::source::plain("");
            source["lines"] = lines.collect();
            Some((format!("source/{file}"), source))
        };
        wanted.into_par_iter().filter_map(excerpt).collect()
    }
}
