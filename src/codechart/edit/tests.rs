use serde_json::{Value, json};

use super::*;
use crate::codechart::built_in;

fn edited(text: &str, edits: Value) -> Result<String> {
    edit(text, &serde_json::from_value::<Vec<Edit>>(edits).unwrap())
}

fn formulas(text: &str) -> Vec<String> {
    let chart = Chart::parse("drawn", Source::new("drawn", text)).unwrap();
    chart.formulas.iter().map(|formula| chart.text(formula.claim)).sorted().collect()
}

#[test]
fn each_built_in_chart_can_be_drawn_anew_from_its_picture() {
    for chart in built_in().unwrap() {
        let mut text = String::new();
        let shape = |term: Term| term.variables().map(|it| &chart.variables[it].name).collect_vec();
        for variable in &chart.variables {
            let domain = variable.domain.to_string();
            text = edited(&text, json!([{"edit": "declare", "name": variable.name, "domain": domain}])).unwrap();
        }
        // A bare `Method` gives way to what is said of its term later, so those come last.
        let is_bare = |claim: &Claim| matches!(claim, Claim::Relation { relation, .. } if relation.name == "Method");
        for claim in chart.formulas.iter().map(|formula| formula.claim).sorted_by_key(is_bare) {
            let Claim::Relation { predicate, relation, is_closure, .. } = claim else { continue };
            let shapes = claim.terms().map(shape).collect_vec();
            text = edited(&text, json!([{"edit": "relate", "relation": relation.name, "shapes": shapes}])).unwrap();
            let restate = json!([{
                "edit": "restate", "formula": formulas(&text).len(), "relation": relation.name,
                "isClosure": is_closure, "isIsomorphic": predicate == Predicate::Isomorphic, "isReversed": false,
            }]);
            text = edited(&text, restate).unwrap();
        }
        assert_eq!(formulas(&text), formulas(&chart.source.text), "{}", chart.name);

        let name = &chart.variables[0].name;
        let there_and_back = json!([
            {"edit": "rename", "variable": name, "name": "other"}, {"edit": "rename", "variable": "other", "name": name},
        ]);
        assert_eq!(edited(&chart.source.text, there_and_back).unwrap(), chart.source.text);
    }
}

const CHART: &str = "\
//! Mine.

a, b in Class // two
op ∈ Signature

// The call.
Call(op * a, /* back */ op * b)
Inherit(a, b)

a = A

//@ a = 1, 2
";

#[test]
fn an_edit_touches_only_its_own_statements() {
    let after = |edit: Value| edited(CHART, json!([edit])).unwrap();
    assert_eq!(
        after(json!({"edit": "declare", "name": "H", "domain": "Hierarchy"})),
        CHART.replace("Signature\n", "Signature\nH ∈ Hierarchy\n")
    );
    assert_eq!(
        after(json!({"edit": "remove", "shape": ["a"]})),
        "//! Mine.\n\nb ∈ Class // two\nop ∈ Signature\n\n// The call.\n/* back */\nMethod(op ⊗ b)\n"
    );
    assert_eq!(
        after(json!({"edit": "assign", "variable": "b", "names": ["p.B"]})),
        CHART.replace("a = A\n", "a = A\nb = p.B\n")
    );
    assert_eq!(
        after(json!({"edit": "place", "layout": {"a": [1, 2], "b": [-3, 4]}})),
        format!("{CHART}//@ b = -3, 4\n")
    );
    let as_set = after(json!({"edit": "redeclare", "variable": "a", "domain": "P(Class)"}));
    assert!(as_set.contains("b ∈ Class\na ∈ P(Class) // two") && as_set.contains("TOTAL(Inherit, a, b)"), "{as_set}");
    assert!(after(json!({"edit": "rename", "variable": "a", "name": "z"})).ends_with("z = A\n\n//@ z = 1, 2\n"));
}

#[test]
fn an_edit_that_would_break_the_chart_is_refused() {
    let code = |edit: Value| edited(CHART, json!([edit])).unwrap_err().code();
    assert_eq!(code(json!({"edit": "relate", "relation": "Call", "shapes": [["a"], ["b"]]})), "wrong-sort");
    assert_eq!(code(json!({"edit": "rename", "variable": "a", "name": "b"})), "declared-twice");
    assert_eq!(code(json!({"edit": "rename", "variable": "a", "name": "x, y"})), "syntax");
    assert_eq!(code(json!({"edit": "retract", "formula": 1})), "unknown-shape");
}
