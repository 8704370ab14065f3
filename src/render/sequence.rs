//! The static stage's outcomes, and its witnesses as sequence diagrams.

mod picture;

use itertools::Itertools;
use serde_json::{Value, json};

pub use self::picture::svg;
use super::table::{Cell, Grid};
use super::{Format, Style, printable, short_name};
use crate::behavior::{Arrow, ArrowKind, Lifeline, Outcome, Witness};
use crate::facts::names::member_of;
use crate::patterns::Instance;
use crate::temporal::Property;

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
    let ending = match arrow.kind {
        ArrowKind::Call => "",
        ArrowKind::Return => " returns",
        ArrowKind::Throw => " throws",
        ArrowKind::Write => " is written",
    };
    printable(&(member + ending)).into_owned()
}

fn is_reply(arrow: &Arrow) -> bool {
    matches!(arrow.kind, ArrowKind::Return | ArrowKind::Throw)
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
        grid.push(
            [format!("{}{ends} {}", "| ".repeat(arrow.depth), label(arrow)), arrow.events.join(", "), place]
                .map(Cell::from),
        );
    }
    grid.render(Format::Table, style)
}

/// Writes each character that a diagram language could take for syntax as `escape` does.
fn escaped(text: &str, escape: fn(u32) -> String) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || " (),.:«»".contains(character);
    text.chars()
        .map(|character| if is_plain(character) { character.into() } else { escape(character.into()) })
        .collect()
}

pub fn mermaid(witness: &Witness) -> String {
    let text = |text: &str| escaped(text, |code| format!("#{code};"));
    let lifelines = witness
        .lifelines
        .iter()
        .enumerate()
        .map(|(at, line)| format!("    participant p{at} as {}\n", text(&title(line))));
    let arrows = witness.arrows.iter().map(|arrow| {
        let shaft = if is_reply(arrow) { "-->>" } else { "->>" };
        format!("    p{}{shaft}p{}: {}\n", arrow.from, arrow.to, text(&label_with_events(arrow)))
    });
    ["sequenceDiagram\n".to_owned()].into_iter().chain(lifelines).chain(arrows).collect()
}

pub fn plantuml(witness: &Witness) -> String {
    let text = |text: &str| escaped(text, |code| format!("<U+{code:04X}>"));
    let lifelines = witness
        .lifelines
        .iter()
        .enumerate()
        .map(|(at, line)| format!("participant \"{}\" as p{at}\n", text(&title(line))));
    let arrows = witness.arrows.iter().map(|arrow| {
        let shaft = if is_reply(arrow) { "-->" } else { "->" };
        format!("p{} {shaft} p{} : {}\n", arrow.from, arrow.to, text(&label_with_events(arrow)))
    });
    format!("@startuml\n{}@enduml\n", lifelines.chain(arrows).collect::<String>())
}

pub fn outcomes(all: &[Checked<'_>], format: Format, style: Style) -> String {
    match format {
        Format::Table => all.iter().map(|checked| paragraph(checked, style)).join("\n"),
        Format::Json => format!("{:#}", json!({ "instances": all.iter().map(json).collect::<Value>() })),
        Format::Csv => {
            let mut grid = Grid::new(["pattern", "instance", "behavior", "outcome", "cause"]);
            for checked @ Checked { instance, behavior, .. } in all {
                let (outcome, cause) = checked.verdict();
                grid.push(
                    [&*instance.pattern, &instance.id, &behavior.name, outcome, &cause.unwrap_or_default()]
                        .map(Cell::from),
                );
            }
            grid.render(format, style)
        }
    }
}

fn paragraph(checked: &Checked<'_>, style: Style) -> String {
    let Checked { instance, behavior, outcome } = checked;
    let claim = printable(behavior.sentence.as_ref().unwrap_or(&behavior.name));
    let body = match outcome {
        Outcome::Shown(witness) => format!("{}: {claim}\n{}", style.good("shown"), text(witness, style)),
        Outcome::CutShort(cut) => {
            format!(
                "{}: {claim}\nthe model is cut short, as {}",
                style.doubtful("not shown, but kept"),
                printable(&cut.to_string())
            )
        }
        Outcome::Absent | Outcome::NoBehavior => {
            format!("{}: there is no path on which {claim}", style.bad("rejected"))
        }
    };
    let heading = format!("{}\n", style.bold(&printable(&instance.id)));
    body.lines().fold(heading, |text, line| text + "  " + line + "\n")
}

fn json(checked: &Checked<'_>) -> Value {
    let arrow = |arrow: &Arrow| {
        json!({
            "from": arrow.from, "to": arrow.to, "kind": format!("{:?}", arrow.kind).to_lowercase(), "member": arrow.member,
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
