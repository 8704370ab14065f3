//! The source lines of the players.

use rayon::prelude::*;

use crate::java::Provenance;
use crate::order::groups;
use crate::patterns::{Player, PlayerKind};

const METHOD_LINES: usize = 14;
const LINE_LENGTH: usize = 200;

/// For each player in a source file, its lines from that of its name on.
pub fn of(players: impl Iterator<Item = Player>, provenance: &Provenance) -> serde_json::Value {
    let placed = players.filter_map(|player| Some((player.place.filter(|place| place.line > 0)?, player)));
    let by_file = groups(placed.map(|(place, player)| (place.file.as_str(), (place.line as usize, player))));
    let in_file = |(file, players): (&str, Vec<(usize, Player)>)| {
        let source = provenance.source(file)?.text().ok()?;
        let lines: Vec<&str> = source.lines().collect();
        let excerpt = |(line, it): (usize, Player)| Some((it.element.as_str(), cut(lines.get(line - 1..)?, it.kind())));
        Some(players.into_iter().filter_map(excerpt).collect::<Vec<_>>())
    };
    let excerpts: Vec<_> = by_file.into_par_iter().filter_map(in_file).collect();
    excerpts.into_iter().flatten().collect()
}

/// A method to its closing brace, and anything else to the end of its head. Braces in strings may mislead it, harmlessly.
fn cut(lines: &[&str], kind: PlayerKind) -> Vec<String> {
    let indent = lines.first().map_or("", |first| &first[..first.len() - first.trim_start().len()]);
    let (mut excerpt, mut depth) = (Vec::new(), 0);
    for line in lines.iter().take(METHOD_LINES) {
        excerpt.push(line.strip_prefix(indent).unwrap_or(line).trim_end().chars().take(LINE_LENGTH).collect());
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        if line.contains(['{', '}', ';']) && (depth <= 0 || kind != PlayerKind::Method) {
            return excerpt;
        }
    }
    excerpt.push("…".into());
    excerpt
}
