//! `patterns`, `roles`, and `rules list`, `show` and `copy`.

use crate::support::{Scratch, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        csv_has_a_row_for_each_role_played,
        json_has_the_sum_behind_a_confidence,
        weak_candidates_need_all,
        output_is_the_same_on_any_number_of_threads,
        unknown_names_get_near_ones,
        a_custom_pattern_shows_up_like_a_built_in_one,
        a_changed_copy_replaces_the_built_in_pattern,
        a_role_that_nothing_plays_is_no_misspelt_name,
        copying_keeps_a_file_that_is_there,
    ]
}

const SHOP: &str = "examples/shop/src";
const ONE: &str = "class One {\n public static final One IT = new One();\n private One() {}\n}";

fn csv_has_a_row_for_each_role_played() {
    let run = Scratch::with(&[("One.java", ONE)]).rolecall(["patterns", ".", "--format", "csv"]).exits(0);
    let rows = regex::Regex::new(r"0\.[5-9]\d").unwrap().replace_all(&run.stdout, "0.65");
    assert_eq!(
        rows.lines().collect::<Vec<_>>(),
        [
            "pattern,instance,role,element,file,line,confidence,evidence,dynamic",
            "singleton,singleton:One,instance,One#IT,One.java,2,0.65,model,not-run",
            "singleton,singleton:One,singleton,One,One.java,1,0.65,model,not-run",
        ]
    );
}

fn json_has_the_sum_behind_a_confidence() {
    let run = rolecall(["patterns", SHOP, "--pattern", "Composite", "--format", "json"]).exits(0);
    let document: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let instance = &document["instances"][0];
    assert_eq!(instance["instance"], "composite:shop.catalog.Bundle:shop.catalog.Item");
    let weights = instance["reasons"].as_array().unwrap().iter().map(|reason| reason["weight"].as_f64().unwrap());
    let sum = instance["base"].as_f64().unwrap() + weights.sum::<f64>();
    assert!((1.0 / (1.0 + (-sum).exp()) - instance["confidence"].as_f64().unwrap()).abs() < 0.01, "{instance}");
}

fn weak_candidates_need_all() {
    let scratch = Scratch::with(&[("Label.java", "enum Label { ONLY }")]);
    assert_eq!(scratch.rolecall(["patterns", "."]).exits(0).stdout, "0 instances. --all adds 1 weak candidate.\n");
    scratch.rolecall(["patterns", ".", "--all", "--details"]).exits(0).prints("(weak)").prints("[mere_label]");
    scratch.rolecall(["roles", "Label", ".", "--all"]).exits(0).prints("Label.java:1");
}

fn output_is_the_same_on_any_number_of_threads() {
    let on = |threads| rolecall(["patterns", SHOP, "--all", "--details", "--no-cache", "-j", threads]).exits(0).stdout;
    assert_eq!(on("1"), on("4"));
}

fn unknown_names_get_near_ones() {
    rolecall(["patterns", SHOP, "--pattern", "obsever"]).exits(2).complains("did you mean `observer`");
    rolecall(["roles", "Bundel", SHOP]).exits(2).complains("Bundle");
    rolecall(["rules", "show", "java.feilds"]).exits(2).complains("did you mean `java.fields`");
}

fn a_custom_pattern_shows_up_like_a_built_in_one() {
    let rules = "//! Marker: an interface with no member.\n.pattern marker_interface(anchor marker, marked*)\n\
                 marker_interface(m, c) :- ClassKind(m, \"interface\"), !Declares(m, _), Inherit(c, m).";
    let scratch = Scratch::with(&[("mine/m.dl", rules), ("src/A.java", "interface M {} class A implements M {}")]);
    scratch.rolecall(["patterns", "src", "--rules", "mine"]).exits(0).prints("marker-interface (1 instance)");
    let run = scratch.rolecall(["roles", "A", "src", "--rules", "mine", "--format", "csv"]).exits(0);
    run.prints("marker-interface,marker-interface:M,marked,A,A.java,1,0.50,structure,not-run");
    scratch.rolecall(["rules", "list", "--rules", "mine"]).exits(0).prints("an interface with no member");
}

fn a_changed_copy_replaces_the_built_in_pattern() {
    let scratch = Scratch::with(&[("src/One.java", ONE)]);
    scratch.rolecall(["rules", "copy", "singleton", "mine"]).exits(0);
    let copy = scratch.read("mine/singleton.dl");
    scratch.write("mine/singleton.dl", &*regex::Regex::new(r"\.odds \S+").unwrap().replace(&copy, ".odds 5"));
    let run = scratch.rolecall(["patterns", "src", "--rules", "mine"]).exits(0);
    run.prints("singleton (1 instance)").prints("confidence 0.99");
}

fn a_role_that_nothing_plays_is_no_misspelt_name() {
    let scratch = Scratch::with(&[("src/One.java", ONE)]);
    scratch.rolecall(["rules", "copy", "proxy", "mine"]).exits(0);
    assert_eq!(scratch.rolecall(["patterns", "src", "--rules", "mine"]).exits(0).stderr, "");
}

fn copying_keeps_a_file_that_is_there() {
    let scratch = Scratch::with(&[("state.dl", "mine")]);
    scratch.rolecall(["rules", "copy", "state"]).exits(2).complains("--force");
    assert_eq!(scratch.read("state.dl"), "mine");
    scratch.rolecall(["rules", "copy", "state", "--force"]).exits(0);
    assert_eq!(scratch.read("state.dl"), scratch.rolecall(["rules", "show", "state"]).exits(0).stdout);
}
