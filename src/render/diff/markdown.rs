//! A comparison as a comment on a pull request. GitHub and GitLab both draw its Mermaid diagram.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{NO_CHANGE, remarks, sections, tally, title};
use crate::check::shortened;
use crate::datalog::Place;
use crate::design::{Change, Comparison, Direction, Subject, Topic};
use crate::order::Ordered;
use crate::render::{escape_markdown, printable};

/// GitHub refuses a comment of more than 65,536 characters, and there are eight sections and a diagram.
const SECTION_BYTES: usize = 7000;
const ENTRIES_SHOWN: usize = 40;
/// A section with more entries is folded.
const ENTRIES_OPEN: usize = 10;
/// A diagram with more arrows cannot be read in a comment.
const ARROWS_DRAWN: usize = 30;

/// What stands between backticks stays code, and the rest becomes plain text.
fn inline(text: &str) -> String {
    let text = printable(text);
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return escape_markdown(&text);
    }
    text.split('`')
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 { format!("`{part}`") } else { escape_markdown(part) })
        .collect()
}

/// The folders of a file repeat its package, so its name is enough.
fn located(text: &str, place: Option<&Place>) -> String {
    let short =
        |place: &Place| Place { file: place.file.rsplit('/').next().unwrap_or_default().into(), line: place.line };
    inline(text)
        + &place
            .map(|place| format!(" <sub>{}</sub>", escape_markdown(&printable(&short(place).to_string()))))
            .unwrap_or_default()
}

fn entry(change: &Change) -> String {
    let word = match (change.subject.topic(), change.direction) {
        (Topic::Charts | Topic::Cycles | Topic::Renames, _) => "",
        (Topic::Patterns, Direction::Removed) => "Lost: ",
        (_, Direction::Added) => "New: ",
        (_, Direction::Removed) => "Removed: ",
        (_, Direction::Changed) => "Changed: ",
    };
    let lead = format!("- {}{word}", if change.is_breaking() { "**Breaking.** " } else { "" });
    let link = match change.subject.topic() {
        Topic::Api => Some(" "),
        Topic::Dependencies | Topic::Libraries => Some(": "),
        _ => None,
    };
    match (&change.notes[..], link) {
        ([note], Some(link)) => {
            let place = note.place.as_ref().or(change.place.as_ref());
            format!("{lead}{}{link}{}\n", inline(&change.heading), located(&note.text, place))
        }
        (notes, _) => {
            let notes = notes.iter().map(|note| format!("  - {}\n", located(&note.text, note.place.as_ref())));
            format!("{lead}{}\n{}", located(&change.heading, change.place.as_ref()), notes.format(""))
        }
    }
}

fn entries(changes: &[Change]) -> String {
    let (mut text, mut shown) = (String::new(), 0);
    for entry in
        changes.iter().ordered_by_key(|change| !change.is_breaking()).into_iter().take(ENTRIES_SHOWN).map(entry)
    {
        if text.len() + entry.len() > SECTION_BYTES {
            break;
        }
        (text, shown) = (text + &entry, shown + 1);
    }
    text.extend(
        (shown < changes.len()).then(|| format!("- and {} more, which `rolecall diff` lists\n", changes.len() - shown)),
    );
    text
}

/// The dependencies that changed, and the old ones with which new ones form a cycle.
fn diagram(comparison: &Comparison) -> String {
    let changed = comparison.changes.iter().filter_map(|change| match change.subject {
        Subject::Dependency { from, to, in_cycle, .. } => Some((from, to, Some(change.direction), in_cycle)),
        _ => None,
    });
    let changed = changed.ordered_by_key(|&(.., direction, in_cycle)| (direction != Some(Direction::Added), !in_cycle));
    let all = changed.len();
    let context = comparison.context.iter().map(|&(from, to)| (from, to, None, true));
    let arrows = changed.into_iter().chain(context).take(ARROWS_DRAWN).collect_vec();
    let packages = Vec::from_iter(BTreeSet::from_iter(arrows.iter().flat_map(|it| [it.0, it.1])));
    let mut text = "```mermaid\nflowchart LR\n".to_owned();
    for (at, package) in packages.iter().enumerate() {
        let name = if package.is_empty() { "unnamed".into() } else { shortened(package, comparison.prefix) };
        let escaped = name
            .chars()
            .map(|it| if it.is_alphanumeric() || it == '.' { it.to_string() } else { format!("#{};", it as u32) });
        text += &format!("  p{at}[\"{}\"]\n", escaped.format(""));
    }
    for (at, &(from, to, direction, in_cycle)) in arrows.iter().enumerate() {
        let (arrow, colour) = match direction {
            Some(Direction::Added) if in_cycle => ("== new, in a cycle ==>", "#cf222e"),
            Some(Direction::Added) => ("== new ==>", "#1a7f37"),
            Some(_) => ("-. removed .->", "#8c959f"),
            None => ("-->", "#8c959f"),
        };
        let [from, to] = [from, to].map(|package| packages.partition_point(|known| *known < package));
        text += &format!("  p{from} {arrow} p{to}\n  linkStyle {at} stroke:{colour}\n");
    }
    text += "```\n\n";
    text.extend(
        (all > ARROWS_DRAWN).then(|| format!("The diagram has {ARROWS_DRAWN} of {all} changed dependencies.\n\n")),
    );
    text
}

pub fn markdown(comparison: &Comparison) -> String {
    let mut text = "## Design changes\n\n".to_owned();
    text.extend(comparison.changes.is_empty().then(|| format!("{NO_CHANGE}\n\n")));
    if sections(comparison).count() > 2 {
        let rows = sections(comparison).map(|(topic, changes)| format!("| {} | {} |\n", title(topic), tally(changes)));
        text += &format!("| Of | Changes |\n|---|---|\n{}\n", rows.format(""));
    }
    for (topic, changes) in sections(comparison) {
        text += &format!("### {}\n\n", title(topic));
        text.extend((topic == Topic::Dependencies).then(|| diagram(comparison)));
        text += &match changes.len() > ENTRIES_OPEN {
            true => format!("<details><summary>{}</summary>\n\n{}\n</details>\n\n", tally(changes), entries(changes)),
            false => entries(changes) + "\n",
        };
    }
    text.extend(remarks(comparison).iter().map(|remark| inline(remark) + "\n\n"));
    text.trim_end().to_owned()
}
