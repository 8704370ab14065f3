//! What changed in a design, for a terminal and for programs.

mod markdown;

use itertools::Itertools;
pub use markdown::markdown;
use serde_json::{Map, Value as Json, json};

use super::table::{Grid, row};
use super::{Format, Style, count, printable};
use crate::datalog::Place;
use crate::design::{Change, Comparison, Direction, Topic};

const NO_CHANGE: &str = "The design did not change.";

fn title(topic: Topic) -> &'static str {
    match topic {
        Topic::Charts => "Charts",
        Topic::Cycles => "Cycles",
        Topic::Patterns => "Patterns",
        Topic::Dependencies => "Dependencies between packages",
        Topic::Libraries => "Dependencies on libraries",
        Topic::Endpoints => "Endpoints",
        Topic::Api => "Public API",
        Topic::Renames => "Renames and moves",
    }
}

fn sections(comparison: &Comparison) -> impl Iterator<Item = (Topic, &[Change])> {
    let chunks = comparison.changes.chunk_by(|left, right| left.subject.topic() == right.subject.topic());
    chunks.map(|changes| (changes[0].subject.topic(), changes))
}

/// Such as "2 added, 1 removed (1 breaking)".
fn tally(changes: &[Change]) -> String {
    let of = |direction: Direction| {
        let number = changes.iter().filter(|change| change.direction == direction).count();
        (number > 0).then(|| format!("{number} {}", direction.name()))
    };
    let all = Direction::ALL.into_iter().filter_map(of).join(", ");
    let breaking = changes.iter().filter(|change| change.is_breaking()).count();
    if breaking > 0 { format!("{all}; {breaking} breaking") } else { all }
}

/// What a reader must know to read the entries.
fn remarks(comparison: &Comparison) -> Vec<String> {
    let names_packages =
        sections(comparison).any(|(topic, _)| [Topic::Cycles, Topic::Dependencies, Topic::Libraries].contains(&topic));
    let prefix = comparison.prefix.filter(|_| names_packages).map(|prefix| format!("`..` stands for `{prefix}`."));
    let unread = comparison.unread.first().map(|file| {
        format!(
            "{} could not be read in full, such as `{file}`, so changes may be wrong or missing.",
            count(comparison.unread.len(), "file")
        )
    });
    prefix.into_iter().chain(unread).collect()
}

pub fn text(comparison: &Comparison, style: Style) -> String {
    let plain = |text: &str| printable(&text.replace('`', "")).into_owned();
    let line = |text: String, place: &Option<Place>| match place {
        Some(place) => format!("{text}  {}\n", style.dim(&printable(&place.to_string()))),
        None => text + "\n",
    };
    let mut parts = Vec::new();
    for (topic, changes) in sections(comparison) {
        let mut part = format!("{}: {}\n", style.bold(title(topic)), tally(changes));
        for change in changes {
            let sign = match change.direction {
                Direction::Added => style.good("+"),
                Direction::Removed => style.bad("-"),
                Direction::Changed => style.doubtful("~"),
            };
            let mark = if change.is_breaking() { format!(" {}", style.bad("(breaking)")) } else { String::new() };
            part += &line(format!("  {sign} {}{mark}", plain(&change.heading)), &change.place);
            part.extend(change.notes.iter().map(|note| line(format!("      {}", plain(&note.text)), &note.place)));
        }
        parts.push(part);
    }
    parts.extend(parts.is_empty().then(|| format!("{NO_CHANGE}\n")));
    parts.extend(remarks(comparison).iter().map(|remark| style.dim(&plain(remark)) + "\n"));
    parts.join("\n")
}

/// The rows of `DesignChange`.
pub fn csv(comparison: &Comparison) -> String {
    let mut grid = Grid::new(["topic", "change", "subject", "other", "sentence", "file", "line"]);
    for change in &comparison.changes {
        let ([subject, other], place) = (change.subject.cells(), change.first_place());
        let (file, line) = place.map_or(("", 0), |place| (&place.file, place.line));
        grid.push(row![
            change.subject.topic().name(),
            change.direction.name(),
            subject,
            other,
            change.sentence(),
            file,
            line
        ]);
    }
    grid.render(Format::Csv, Style::PLAIN)
}

/// The sections of [`text`].
pub fn for_page(comparison: &Comparison) -> Json {
    let section = |(topic, changes): (Topic, &[Change])| {
        let signed: Json = changes.iter().map(|it| json!({"direction": it.direction.name(), "entry": it})).collect();
        json!({"title": title(topic), "tally": tally(changes), "changes": signed})
    };
    json!({"sections": sections(comparison).map(section).collect::<Json>(), "remarks": remarks(comparison)})
}

pub fn json(comparison: &Comparison) -> String {
    let section = |topic: Topic| {
        let of = |direction: Direction| {
            let changes =
                comparison.changes.iter().filter(|it| it.subject.topic() == topic && it.direction == direction);
            (direction.name().to_owned(), json!(changes.collect_vec()))
        };
        (topic.name().to_owned(), Json::Object(Direction::ALL.into_iter().map(of).collect()))
    };
    format!("{:#}", Json::Object(Topic::ALL.into_iter().map(section).collect::<Map<_, _>>()))
}
