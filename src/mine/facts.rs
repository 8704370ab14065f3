//! Mined models as the relations of the schema.

use super::Mined;
use crate::relation::Value;
use crate::symbol::Symbol;

/// The cells of each relation.
pub fn tables(mined: &Mined) -> Vec<(&'static str, Vec<Value>)> {
    let text = |text: &str| Symbol::intern(text).id();
    let number = |number: u64| number.min(i32::MAX as u64) as Value;
    let [mut states, mut finals, mut values, mut transitions, mut violations]: [Vec<Value>; 5] = Default::default();
    for model in &mined.models {
        let class = text(model.class);
        for (state, id) in model.states.iter().zip(0..) {
            states.extend([class, id, text(&state.label)]);
            if state.endings > 0 {
                finals.extend([class, id]);
            }
            for (field, value) in model.fields.iter().zip(&state.values) {
                values.extend([class, id, text(field), text(value.name())]);
            }
        }
        for step in &model.transitions {
            let (receiver, method) = (text(model.receiver(step.letter)), text(step.letter.signature));
            transitions.extend([class, step.from as Value, receiver, method, step.to as Value, number(step.count)]);
        }
    }
    for one in &mined.violations {
        let (class, method) = (one.class.id(), one.method.id());
        violations.extend([text(&one.specification), class, method, number(one.event), one.object, number(one.count)]);
    }
    vec![
        ("ModelState", states),
        ("ModelFinal", finals),
        ("ModelValue", values),
        ("ModelTransition", transitions),
        ("PartViolation", violations),
    ]
}
