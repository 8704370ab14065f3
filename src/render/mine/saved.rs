//! Mined models as specifications, for `trace check` and for mining the next class up.

use crate::lexer::quote;
use crate::mine::{Letter, Model};
use crate::order::{Ordered, groups};
use crate::render::{count, printable, short_name};
use crate::temporal::{spell_class, spell_method};

/// States go by their labels unless one is longer than this.
const NAME_LIMIT: usize = 44;
const WIDTH: usize = 100;

/// A list that breaks before its separators.
fn wrapped(start: String, items: impl IntoIterator<Item = String>, separator: &str) -> String {
    let (mut text, mut line_start) = (start, 0);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 && text.len() - line_start + item.len() > WIDTH {
            line_start = text.len();
            text += "\n           ";
        }
        text += &format!("{} {item}", if index == 0 { "" } else { separator });
    }
    text
}

fn property(model: &Model, name: &str) -> String {
    let has_short_labels = model.states.iter().all(|state| state.label.len() <= NAME_LIMIT);
    let state = |id: usize| if has_short_labels { quote(&model.states[id].label) } else { format!("s{id}") };
    let constructors = model.transitions[model.leaving(0)].iter().map(|step| step.letter).distinct();
    let spelled = |letter: Letter| spell_method(&format!("#{}", letter.signature));
    let call = |letter: Letter| match constructors.iter().position(|&known| known == letter) {
        Some(index) => format!("new{}", index + 1),
        None => format!("{}.{}", if letter.related.is_some() { "related" } else { "it" }, spelled(letter)),
    };

    let mut lines = vec![
        format!("// From {}.", count(model.objects() as usize, "object")),
        "/// {it} is called in an order that the mined runs never showed".into(),
    ];
    let mut heading = format!("property {name}(\n    it: {}", spell_class(model.class));
    if !model.subclasses.is_empty() {
        heading += &wrapped("\n        except".into(), model.subclasses.iter().map(|class| spell_class(class)), " |");
    }
    let related = model.related_results.iter().map(|(_, related)| *related).distinct();
    if !related.is_empty() {
        heading += &wrapped(",\n    any related:".into(), related.iter().map(|class| spell_class(class)), " |");
    }
    lines.push(heading + "\n) from outside {");
    for &letter in &constructors {
        lines.push(format!("    starting event {} = it.{} returns _;", call(letter), spelled(letter)));
    }
    let mut edges = Vec::new();
    if !related.is_empty() {
        let methods = model.related_results.iter().map(|(signature, _)| *signature).distinct();
        let patterns =
            methods.into_iter().map(|signature| call(Letter { related: None, signature }) + " returns related");
        lines.push(wrapped("    event hands_out =".into(), patterns, " |") + ";");
        edges.extend((1..model.states.len()).map(|id| ((id, id), "hands_out".to_owned())));
    }
    lines.push("\n    machine {".into());
    for (id, described) in model.states.iter().enumerate().filter(|_| !has_short_labels) {
        lines.push(format!("        // s{id}: {}", printable(&described.label)));
    }
    lines.push(format!("        initial {};", state(0)));
    let finals = (0..model.states.len()).filter(|&id| model.states[id].is_final);
    lines.push(wrapped("        final".into(), finals.map(state), ",") + ";\n");
    // A getter that never leads anywhere need not be listed, and then it is not checked.
    let moving = model.transitions.iter().filter(|step| step.from != step.to).map(|step| step.letter).distinct();
    let listed = model.transitions.iter().filter(|step| !model.is_idle(step) || moving.contains(&step.letter));
    edges.extend(listed.map(|step| ((step.from, step.to), call(step.letter))));
    for ((from, to), calls) in groups(edges) {
        lines.push(wrapped(format!("        {} -> {}:", state(from), state(to)), calls.distinct(), " |") + ";");
    }
    lines.join("\n") + "\n    }\n}\n"
}

pub fn specification(models: &[Model]) -> String {
    let mut text =
        "//! Mined by `rolecall mine`. A call that is listed in some state is a violation where it is not.\n"
            .to_owned();
    let mut names = rustc_hash::FxHashSet::default();
    for model in models {
        let simple: String =
            short_name(model.class).chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        let numbered = (1..)
            .map(|number| if number == 1 { format!("mined_{simple}") } else { format!("mined_{simple}_{number}") });
        let name = numbered.into_iter().find(|name| names.insert(name.clone())).unwrap_or_default();
        text += &format!("\n{}", property(model, &name));
    }
    text
}
