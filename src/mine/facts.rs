//! Mined models as the relations of the schema.

use super::Mined;
use crate::facts::{Section, rows};
use crate::relation::Value;
use crate::symbol::Symbol;

pub fn tables(mined: &Mined) -> Vec<(&'static str, Vec<Value>)> {
    let (text, number) = (Symbol::intern, |number: u64| i32::try_from(number).unwrap_or(i32::MAX));
    let mut facts = Section::around::<rows::ModelState>();
    for model in &mined.models {
        let class = text(model.class);
        for (found, state) in model.states.iter().zip(0..) {
            facts.add(rows::ModelState { class, state, label: text(&found.label) });
            if found.is_final {
                facts.add(rows::ModelFinal { class, state });
            }
            for (field, value) in model.fields.iter().zip(&found.values) {
                facts.add(rows::ModelValue { class, state, field: text(field), value: text(&value.name()) });
            }
        }
        for step in &model.transitions {
            let (receiver, method) = (text(model.receiver(step.letter)), text(step.letter.signature));
            let (from, to, count) = (step.from as i32, step.to as i32, number(step.count));
            facts.add(rows::ModelTransition { class, from, receiver, method, to, count });
        }
    }
    for one in &mined.violations {
        let [event, object, count] = [one.event, one.object.into(), one.count].map(number);
        let specification = text(&one.specification);
        facts.add(rows::PartViolation { specification, class: one.class, method: one.method, event, object, count });
    }
    facts.into_tables()
}
