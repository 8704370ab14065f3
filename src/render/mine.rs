//! Mined models as tables, JSON, pictures and specifications.

mod saved;

use itertools::Itertools;
pub use saved::specification;
use serde_json::json;

use super::graph::{Graph, Line, Node, Shape};
use super::table::{Cell, Grid, row};
use super::{Format, Style, count, printable, short_name};
use crate::mine::{DroppedMonitor, Lapse, Letter, Mined, Model, State, Transition, Violation};
use crate::order::{Order, groups};

/// An edge of a picture lists so many calls, the most frequent ones.
const CALLS_DRAWN: usize = 8;
/// Beyond so many, the classes without a protocol are only counted.
const CLASSES_NAMED: usize = 12;

fn call(letter: Letter) -> String {
    let signature = short_name(&format!("#{}", letter.signature))[1..].to_owned();
    letter.related.map_or(signature.clone(), |related| format!("{}.{signature}", short_name(related)))
}

/// Tables and pictures have the calls that were seen.
fn is_shown(model: &Model, step: &Transition) -> bool {
    step.count > 0 && !model.is_idle(step)
}

/// For a model that allows more than was seen, what it does not allow.
fn bans(model: &Model) -> Vec<String> {
    if !model.is_generalised {
        return Vec::new();
    }
    let name = |letter| call(letter).split('(').next().unwrap_or_default().to_owned();
    let line = |state: usize| {
        let allowed: Vec<String> =
            model.transitions[model.leaving(state)].iter().map(|step| name(step.letter)).collect();
        let spelled = |letter| if allowed.contains(&name(letter)) { call(letter) } else { name(letter) };
        let calls = model.forbidden(state).into_iter().map(spelled).dedup().join(", ");
        (!calls.is_empty()).then(|| format!("not allowed in {state}: {calls}"))
    };
    (1..model.states.len()).filter_map(line).collect()
}

fn model_text(model: &Model, style: Style) -> String {
    let mut states = Grid::new(["state", "final", "fields"]);
    for (id, state) in model.states.iter().enumerate() {
        states.push(row![id, if state.is_final { "yes" } else { "" }, &state.label]);
    }
    let mut transitions = Grid::new(["from", "call", "to", "count"]);
    for step in model.transitions.iter().filter(|step| is_shown(model, step)) {
        transitions.push(row![step.from, call(step.letter), step.to, step.count]);
    }
    let [states, transitions] = [states, transitions].map(|grid| grid.render(Format::Table, style));
    format!(
        "{}, from {}\n\n{states}\n{transitions}\n{}",
        style.bold(&printable(model.class)),
        count(model.objects() as usize, "object"),
        remarks(model),
    )
}

fn lapse_text(dropped: &DroppedMonitor) -> String {
    match &dropped.lapse {
        Lapse::Shared { method, caller, line } => {
            let caller = caller.map_or("other code".to_owned(), |caller| short_name(caller.as_str()));
            let line = if *line == 0 { String::new() } else { format!(" at line {line}") };
            format!("the part is shared: {caller} calls its {}{line}", short_name(method.as_str()))
        }
        Lapse::Violated { specification } => format!("the part breaks `{specification}`"),
        Lapse::UsedBeforeStored => "the part is used before it is stored, and `--monitor fresh` is set".to_owned(),
        Lapse::NotSeenConstructed => {
            "its specification starts at a constructor, and that call is not in the trace".to_owned()
        }
        Lapse::Cyclic { class } => {
            format!("the part is a {}, which holds this class in its turn", short_name(class.as_str()))
        }
    }
}

/// What the tables leave out, and why.
fn remarks(model: &Model) -> String {
    let getters = model.getters.iter().map(|&letter| call(letter)).join(", ");
    let mut lines = bans(model);
    lines.extend((!getters.is_empty()).then(|| format!("getters, allowed in every state: {getters}")));
    for (omission, fields) in groups(model.omitted.iter().map(|(field, omission)| (*omission, field))) {
        lines.push(format!("no states from {}: {}", fields.iter().join(", "), omission.name()));
    }
    for dropped in &model.dropped {
        let times = count(dropped.count as usize, "time");
        lines.push(format!("monitor of {} dropped {times}: {}", dropped.field, lapse_text(dropped)));
    }
    lines
        .iter()
        .map(|line| printable(line).to_string() + "\n")
        .chain((!lines.is_empty()).then(|| "\n".to_owned()))
        .collect()
}

/// With `is_brief`, the models without a protocol are only named, if there are others.
fn models_text(models: &[Model], is_brief: bool, style: Style) -> String {
    let is_brief = is_brief && models.iter().any(Model::has_protocol);
    let (shown, plain): (Vec<&Model>, Vec<&Model>) = models.iter().partition(|model| !is_brief || model.has_protocol());
    let mut text: String = shown.into_iter().map(|model| model_text(model, style)).collect();
    if !plain.is_empty() {
        let names = match plain.len() {
            ..=CLASSES_NAMED => plain.iter().map(|model| short_name(model.class)).join(", "),
            many => format!("{many} other classes"),
        };
        text += &format!("any order of calls will do for {}; `--class` shows one\n", printable(&names));
    }
    text
}

fn violation_text(violation: &Violation) -> String {
    let Violation { specification, state, object, event, trace, .. } = violation;
    let owner = violation.owner.map(|owner| format!(", held by a {},", short_name(owner.as_str()))).unwrap_or_default();
    let caller = violation.caller.map(|caller| format!(" from {}", short_name(caller.as_str()))).unwrap_or_default();
    let line = if violation.line == 0 { String::new() } else { format!(" at line {}", violation.line) };
    let more = if violation.count == 1 { String::new() } else { format!(", and {} more like it", violation.count - 1) };
    let (class, method) = (short_name(violation.class.as_str()), short_name(violation.method.as_str()));
    format!(
        "{class}@{object}{owner} breaks `{specification}` in the state `{state}` by {method}{caller}{line} (event {event} of {trace}{more})"
    )
}

/// A line for each way in which subcomponents broke their specifications.
pub fn violations(mined: &Mined, style: Style) -> String {
    let line = |one| format!("{} {}\n", style.doubtful("violation:"), printable(&violation_text(one)));
    mined.violations.iter().map(line).collect()
}

fn evaluation(mined: &Mined) -> Grid {
    let mut grid = Grid::new(["class", "baseline_states", "states", "walks", "rejected_percent"]);
    for (model, result) in mined.models.iter().zip(&mined.evaluations) {
        let rejected = Cell::Number(format!("{:.2}", 100.0 * result.rejected));
        grid.push(row![model.class, result.baseline_states, model.states.len(), result.walks, rejected]);
    }
    grid
}

/// The models, or if they were evaluated, the evaluation.
pub fn table(mined: &Mined, is_brief: bool, style: Style) -> String {
    let body = match mined.evaluations[..] {
        [] => models_text(&mined.models, is_brief, style),
        _ => evaluation(mined).render(Format::Table, style) + "\n",
    };
    let (models, events) = (count(mined.models.len(), "model"), count(mined.events as usize, "event"));
    format!("{body}{}{models} from {events}\n", violations(mined, style))
}

/// A row for each transition, or if the models were evaluated, for each class.
pub fn csv(mined: &Mined) -> String {
    let mut grid =
        Grid::new(["class", "from", "from_label", "receiver", "method", "to", "to_label", "to_final", "count"]);
    for model in &mined.models {
        for step in &model.transitions {
            let (from, to) = (&model.states[step.from], &model.states[step.to]);
            let call = row![model.class, step.from, &from.label, model.receiver(step.letter), step.letter.signature];
            grid.push(call.into_iter().chain(row![step.to, &to.label, to.is_final, step.count]));
        }
    }
    if mined.evaluations.is_empty() { grid } else { evaluation(mined) }.render(Format::Csv, Style::PLAIN)
}

pub fn json(mined: &Mined) -> String {
    let model = |(index, model): (usize, &Model)| {
        let states = model.states.iter().enumerate().map(|(id, state)| {
            let fields: serde_json::Value =
                model.fields.iter().zip(state.values.iter().map(|value| value.name())).collect();
            json!({"id": id, "label": state.label, "initial": id == 0, "final": state.is_final, "fields": fields})
        });
        let transitions = model.transitions.iter().map(|step| {
            json!({"from": step.from, "to": step.to, "receiver": model.receiver(step.letter), "method": step.letter.signature, "count": step.count})
        });
        let (states, transitions): (Vec<_>, Vec<_>) = (states.collect(), transitions.collect());
        let mut described =
            json!({"class": model.class, "objects": model.objects(), "states": states, "transitions": transitions});
        let omitted = model.omitted.iter().map(|(field, omission)| json!({"field": field, "reason": omission.name()}));
        let dropped =
            model.dropped.iter().map(|it| json!({"field": it.field, "reason": lapse_text(it), "count": it.count}));
        described["getters"] = model.getters.iter().map(|letter| letter.signature).collect();
        described["omitted_fields"] = omitted.collect();
        described["dropped_monitors"] = dropped.collect();
        if let Some(result) = mined.evaluations.get(index) {
            described["evaluation"] =
                json!({"baseline_states": result.baseline_states, "walks": result.walks, "rejected": result.rejected});
        }
        described
    };
    let models: Vec<_> = mined.models.iter().enumerate().map(model).collect();
    format!("{:#}", json!({"models": models, "violations": mined.violations, "events": mined.events}))
}

/// The models side by side. Each starts at a box with its class, and final states have a double border.
pub fn graph(models: &[Model]) -> Graph {
    let mut graph = Graph::new(match models {
        [only] => only.class,
        _ => "Mined models",
    });
    for model in models {
        let node = |(id, state): (usize, &State)| match id {
            0 => Node { filled: true, ..Node::new(Shape::Box, short_name(model.class)) },
            _ => Node {
                caption: id.to_string(),
                double_border: state.is_final,
                ..Node::new(Shape::Rounded, state.label.replace(", ", "\n"))
            },
        };
        let nodes: Vec<_> = model.states.iter().enumerate().map(|state| graph.node(node(state))).collect();
        for ((from, to), mut steps) in groups(
            model.transitions.iter().filter(|step| is_shown(model, step)).map(|step| ((step.from, step.to), step)),
        ) {
            steps.order_by_key(|step| std::cmp::Reverse(step.count));
            let mut lines: Vec<String> =
                steps.iter().take(CALLS_DRAWN).map(|step| format!("{} ×{}", call(step.letter), step.count)).collect();
            lines.extend((steps.len() > CALLS_DRAWN).then(|| format!("and {} more", steps.len() - CALLS_DRAWN)));
            graph.edge(nodes[from], nodes[to], lines.join("\n"), Line::default());
        }
    }
    graph
}
