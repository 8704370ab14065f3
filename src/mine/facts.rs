//! Mined models as the relations of the schema.

use super::Mined;
use crate::relation::{Column, Kind, Table, Value};
use crate::symbol::Symbol;

fn table(columns: &[&str]) -> Table {
    let kind = |name| {
        if matches!(name, "state" | "from" | "to" | "count" | "event" | "object") { Kind::Number } else { Kind::Symbol }
    };
    Table::new(columns.iter().map(|&name| Column::new(name, kind(name))).collect())
}

pub fn tables(mined: &Mined) -> Vec<(&'static str, Table)> {
    let text = |text: &str| Symbol::intern(text).id();
    let number = |number: u64| number.min(i32::MAX as u64) as Value;
    let (mut states, mut finals) = (table(&["class", "state", "label"]), table(&["class", "state"]));
    let mut values = table(&["class", "state", "field", "value"]);
    let mut transitions = table(&["class", "from", "receiver", "method", "to", "count"]);
    for model in &mined.models {
        let class = text(model.class);
        for (state, id) in model.states.iter().zip(0..) {
            states.push(&[class, id, text(&state.label)]);
            if state.endings > 0 {
                finals.push(&[class, id]);
            }
            for (field, value) in model.fields.iter().zip(&state.values) {
                values.push(&[class, id, text(field), text(value.name())]);
            }
        }
        for step in &model.transitions {
            let (receiver, method) = (text(model.receiver(step.letter)), text(step.letter.signature));
            transitions.push(&[class, step.from as Value, receiver, method, step.to as Value, number(step.count)]);
        }
    }
    let mut violations = table(&["specification", "class", "method", "event", "object", "count"]);
    for one in &mined.violations {
        violations.push(&[
            text(&one.specification),
            one.class.id(),
            one.method.id(),
            number(one.event),
            one.object,
            number(one.count),
        ]);
    }
    vec![
        ("ModelState", states),
        ("ModelFinal", finals),
        ("ModelValue", values),
        ("ModelTransition", transitions),
        ("PartViolation", violations),
    ]
}
