//! `why` and `whynot` on Java.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        every_leaf_of_a_proof_is_a_fact_with_a_source_line,
        the_failing_condition_comes_with_its_near_rows,
        a_failing_negation_comes_with_the_proof_of_what_it_denies,
        a_head_that_computes_is_no_premise,
        a_proof_opens_with_ten_lines_that_have_places,
        a_chain_keeps_every_link,
    ]
}

fn explain(command: &str, goal: &str, format: &str) -> Run {
    rolecall([command, goal, "examples/shop/src", "--rules", "tests/cases/engine/wrappers.dl", "--format", format])
}

fn every_leaf_of_a_proof_is_a_fact_with_a_source_line() {
    let run = explain("why", r#"wrapper("GatewayWrapper", type)"#, "json").exits(0);
    let proof: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(proof["answers"][0]["values"], json!({"type": "shop.payment.PaymentGateway"}));
    let leaves: Vec<&Value> =
        proof["steps"].as_array().unwrap().iter().filter(|step| step["premises"] == json!([])).collect();
    assert_eq!(leaves.len(), 5);
    for leaf in leaves {
        assert!(leaf["clause"].is_null() && leaf["claim"]["place"]["line"].as_u64().unwrap() > 0, "{leaf}");
    }
}

fn the_failing_condition_comes_with_its_near_rows() {
    explain("whynot", r#"wrapper("AuditedGateway", "Item")"#, "table")
        .exits(0)
        .prints("fails: AuditedGateway extends or implements Item, directly or not")
        .prints("near: AuditedGateway extends or implements GatewayWrapper");
}

fn a_failing_negation_comes_with_the_proof_of_what_it_denies() {
    explain("whynot", r#"!wrapper("GatewayWrapper", _)"#, "table")
        .exits(0)
        .prints("fails: not: GatewayWrapper wraps some type")
        .prints("└─ GatewayWrapper wraps another PaymentGateway  [wrapper, wrappers.dl:2]");
}

fn a_head_that_computes_is_no_premise() {
    let scratch = Scratch::with(&[("n.dl", "n(0).\nn(x + 1) :- n(x), x < 2."), ("A.java", "class A {}")]);
    let explain = |command, goal| scratch.rolecall([command, goal, "A.java", "--rules", "n.dl"]).exits(0);
    assert_eq!(explain("why", "n(1)").stdout, "n(1)  [n.dl:2]\n├─ n(0)  [n.dl:1]\n└─ x < 2, where x is 0\n");
    explain("whynot", "n(9)").prints("fails: n(x + 1) is the missing row, where x is");
}

fn a_proof_opens_with_ten_lines_that_have_places() {
    let why = |flag| rolecall(["why", "observer(\"Checkout\", _, _)", "examples/shop/src", flag]).exits(0).stdout;
    let (folded, full) = (why("--limit=1"), why("--full"));
    let opening: Vec<&str> = folded.lines().take_while(|line| !line.is_empty()).collect();
    assert!((3..=10).contains(&opening.len()) && opening.iter().all(|line| line.contains(".java:")), "{folded}");
    assert!(folded.contains("--full unfolds") && !folded.contains("is itself"), "{folded}");
    assert!(full.lines().count() > 2 * opening.len() && !full.contains("--full"), "{full}");
}

fn a_chain_keeps_every_link() {
    let methods: String = (0..15).map(|n| format!("void m{n}() {{ m{}(); }}\n", n + 1)).collect();
    let scratch = Scratch::with(&[("A.java", &format!("class A {{\n{methods} void m15() {{}} }}"))]);
    let run = scratch.rolecall(["why", "Call+(\"m0\", \"m15\")", "A.java"]).exits(0);
    assert_eq!(run.prints("A.java:16").stdout.lines().count(), 16);
}
