//! The static stage's outcomes, and its witnesses as sequence diagrams.

mod picture;

use itertools::Itertools;
use serde_json::{Value, json};

pub use self::picture::svg;
use super::table::{Grid, row};
use super::{Format, Style, printable, short_name};
use crate::behavior::{Arrow, Lifeline, Outcome, Witness};
use crate::facts::names::member_of;
use crate::patterns::Instance;
use crate::temporal::Property;
use crate::trace::EventKind;

/// An instance, the behaviour that it must show, and what came of the search.
pub struct Checked<'a> {
    pub instance: &'a Instance,
    pub behavior: &'a Property,
    pub outcome: &'a Outcome,
}

impl Checked<'_> {
    fn verdict(&self) -> (&'static str, Option<String>) {
        let cut = if let Outcome::CutShort(cut) = self.outcome { Some(cut.to_string()) } else { None };
        (self.outcome.name().unwrap_or("absent"), cut)
    }
}

fn title(lifeline: &Lifeline) -> String {
    let class = lifeline.class.map_or("outside".into(), |class| short_name(class.as_str()));
    printable(&lifeline.name.as_ref().map_or(class.clone(), |name| format!("{name}: {class}"))).into_owned()
}

fn label(arrow: &Arrow) -> String {
    let member = short_name(member_of(arrow.member.as_str())).replace("<init>", "new");
    printable(&(member + ending(arrow.kind))).into_owned()
}

/// What follows the name of an event's method or field.
pub(super) fn ending(kind: EventKind) -> &'static str {
    match kind {
        EventKind::Call => "",
        EventKind::Return => " returns",
        EventKind::Throw => " throws",
        EventKind::Write => " is written",
        EventKind::Collect => "collected",
    }
}

fn is_reply(arrow: &Arrow) -> bool {
    matches!(arrow.kind, EventKind::Return | EventKind::Throw)
}

fn label_with_events(arrow: &Arrow) -> String {
    if arrow.events.is_empty() {
        label(arrow)
    } else {
        format!("{} «{}»", label(arrow), printable(&arrow.events.join(", ")))
    }
}

/// A line for each arrow, indented by its depth: unlike columns of lifelines, that fits any terminal.
pub fn text(witness: &Witness, style: Style) -> String {
    let mut grid = Grid::new(["message", "event", "at"]);
    for arrow in &witness.arrows {
        let [from, to] = [arrow.from, arrow.to].map(|at| title(&witness.lifelines[at]));
        let ends = if is_reply(arrow) { format!("[{to}] <-- [{from}]") } else { format!("[{from}] --> [{to}]") };
        let place = arrow.place.map_or(String::new(), |(file, line)| format!("{file}:{line}"));
        let message = format!("{}{ends} {}", "| ".repeat(arrow.depth), label(arrow));
        grid.push(row![message, arrow.events.join(", "), place]);
    }
    grid.render(Format::Table, style)
}

/// The title of each lifeline, and the label of each arrow. `escape` writes what a language could take for syntax.
fn escaped(witness: &Witness, escape: fn(u32) -> String) -> (Vec<String>, Vec<String>) {
    let is_plain = |character: char| character.is_alphanumeric() || " (),.:«»".contains(character);
    let safe = |text: String| text.chars().map(|it| if is_plain(it) { it.into() } else { escape(it.into()) }).collect();
    let titles = witness.lifelines.iter().map(title).map(safe).collect();
    (titles, witness.arrows.iter().map(label_with_events).map(safe).collect())
}

pub fn mermaid(witness: &Witness) -> String {
    let (titles, labels) = escaped(witness, |code| format!("#{code};"));
    let lifelines = titles.iter().enumerate().map(|(at, title)| format!("    participant p{at} as {title}\n"));
    let arrows = witness.arrows.iter().zip(labels).map(|(arrow, label)| {
        format!("    p{}{}p{}: {label}\n", arrow.from, if is_reply(arrow) { "-->>" } else { "->>" }, arrow.to)
    });
    format!("sequenceDiagram\n{}", lifelines.chain(arrows).join(""))
}

pub fn plantuml(witness: &Witness) -> String {
    let (titles, labels) = escaped(witness, |code| format!("<U+{code:04X}>"));
    let lifelines = titles.iter().enumerate().map(|(at, title)| format!("participant \"{title}\" as p{at}\n"));
    let arrows = witness.arrows.iter().zip(labels).map(|(arrow, label)| {
        format!("p{} {} p{} : {label}\n", arrow.from, if is_reply(arrow) { "-->" } else { "->" }, arrow.to)
    });
    format!("@startuml\n{}@enduml\n", lifelines.chain(arrows).join(""))
}

pub fn outcomes(all: &[Checked<'_>], format: Format, style: Style) -> String {
    match format {
        Format::Table => all.iter().map(|checked| paragraph(checked, style)).join("\n"),
        Format::Json => format!("{:#}", json!({ "instances": all.iter().map(json).collect::<Value>() })),
        Format::Csv => {
            let mut grid = Grid::new(["pattern", "instance", "behavior", "outcome", "cause"]);
            for checked @ Checked { instance, behavior, .. } in all {
                let (outcome, cause) = checked.verdict();
                grid.push(row![&instance.pattern, &instance.id, &behavior.name, outcome, cause.unwrap_or_default()]);
            }
            grid.render(format, style)
        }
    }
}

fn paragraph(checked: &Checked<'_>, style: Style) -> String {
    let Checked { instance, behavior, outcome } = checked;
    let claim = printable(behavior.claim());
    let body = match outcome {
        Outcome::Shown(witness) => format!("{}: {claim}\n{}", style.good("shown"), text(witness, style)),
        Outcome::CutShort(cut) => {
            format!(
                "{}: {claim}\nthe model is cut short, as {}",
                style.doubtful("not shown, but kept"),
                printable(&cut.to_string())
            )
        }
        Outcome::Absent(lacking) => {
            format!("{}: there is no path on which {}", style.bad("rejected"), printable(lacking))
        }
        Outcome::NoBehavior => String::new(),
    };
    let heading = format!("{}\n", style.bold(&printable(&instance.id)));
    body.lines().fold(heading, |text, line| text + "  " + line + "\n")
}

fn json(checked: &Checked<'_>) -> Value {
    let arrow = |arrow: &Arrow| {
        json!({
            "from": arrow.from, "to": arrow.to, "kind": arrow.kind.name(), "member": arrow.member,
            "depth": arrow.depth, "file": arrow.place.map(|place| place.0), "line": arrow.place.map(|place| place.1),
            "events": arrow.events,
        })
    };
    let witness = checked.outcome.witness().map(|Witness { lifelines, arrows }| {
        let lifelines: Value = lifelines.iter().map(|line| json!({ "name": line.name, "class": line.class })).collect();
        json!({ "lifelines": lifelines, "arrows": arrows.iter().map(arrow).collect::<Value>() })
    });
    let (outcome, cause) = checked.verdict();
    json!({
        "pattern": checked.instance.pattern, "instance": checked.instance.id, "behavior": checked.behavior.name,
        "outcome": outcome, "cause": cause, "witness": witness,
    })
}
