//! What all commands share, and `query` and `export`.

use std::fs;
use std::process::Stdio;

use crate::support::{Run, Scratch, command, project, rolecall};

const SHOP: &str = "examples/shop/src";

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        a_query_takes_short_names_and_prints_each_format,
        a_name_that_matches_nothing_warns_and_an_ambiguous_one_fails,
        a_path_without_java_is_never_an_empty_success,
        a_mistake_in_a_rule_file_has_a_place_and_a_hint,
        a_users_relation_shadows_a_built_in_one,
        a_rule_file_can_be_the_goal,
        an_export_loads_again_to_the_same_facts,
        a_relation_that_an_export_lacks_is_not_empty,
        an_export_spares_another_tools_manifest,
        the_first_export_format_still_opens,
        a_closed_pipe_is_no_error,
        completions_and_a_man_page_are_made,
        a_format_before_the_command_reaches_one_with_formats_of_its_own,
    ]
}

fn a_query_takes_short_names_and_prints_each_format() {
    let answer = |format| rolecall(["query", "Inherit(c, \"Warehouse\")", SHOP, "--format", format]).exits(0).stdout;
    assert_eq!(answer("csv"), "c\nshop.shipping.MailWarehouse\nshop.shipping.StoreCounter\n");
    assert_eq!(answer("table"), answer("csv"));
    let json: serde_json::Value = serde_json::from_str(&answer("json")).unwrap();
    assert_eq!(json, serde_json::json!([{"c": "shop.shipping.MailWarehouse"}, {"c": "shop.shipping.StoreCounter"}]));
}

fn a_name_that_matches_nothing_warns_and_an_ambiguous_one_fails() {
    rolecall(["query", "Inherit(c, \"Discont\")", SHOP]).exits(0).complains("did you mean `shop.order.Discount`");
    rolecall(["query", "Call(m, \"charge\")", SHOP]).exits(2).complains("shop.payment.PrepaidGateway#charge(");
}

fn a_path_without_java_is_never_an_empty_success() {
    let folder = Scratch::with(&[("empty/notes.txt", "")]);
    folder.rolecall(["query", "Class(c)", "empty"]).exits(2).complains("empty");
    folder.rolecall(["patterns", "missing"]).exits(2).complains("missing");
    folder.rolecall(["patterns"]).exits(2).complains("no PATH");
    folder.rolecall(["missing"]).exits(2).complains("missing");
    folder.rolecall(["pattern", "empty"]).exits(2).complains("'patterns'");
}

fn with_rules(rules: &str) -> Scratch {
    Scratch::with(&[("A.java", "class A {} class B extends A {}"), ("my-rules/state.dl", rules)])
}

fn a_mistake_in_a_rule_file_has_a_place_and_a_hint() {
    let run = with_rules("\nleaf(c) :- Clas(c).").rolecall(["query", "leaf(c)", "A.java", "--rules", "my-rules"]);
    run.exits(2).complains("state.dl:2:12").complains("^^^^").complains("did you mean `Class`");
}

fn a_users_relation_shadows_a_built_in_one() {
    let folder = with_rules("Method(\"mine\").");
    let run = folder.rolecall(["query", "Method(m)", "A.java", "--rules", "my-rules"]);
    assert_eq!(run.exits(0).stdout, "m\nmine\n");
    // A file that only shares its name with a pattern does not take that pattern's place.
    folder.rolecall(["patterns", "A.java", "--rules", "my-rules", "--pattern", "state"]).exits(0);
}

fn a_rule_file_can_be_the_goal() {
    let run = with_rules("leaf(c) :- Class(c), !Inherit(_, c).\n?- leaf(x).").rolecall([
        "query",
        "my-rules/state.dl",
        "A.java",
    ]);
    assert_eq!(run.exits(0).stdout, "x\nB\n");
    with_rules("leaf(1).").rolecall(["query", "my-rules/state.dl", "A.java"]).exits(2).complains("`?-`");
}

fn files_of(folder: &Scratch, export: &str) -> Vec<(String, String)> {
    let names =
        fs::read_dir(folder.path(export)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut files: Vec<_> = names.map(|name| (name.clone(), folder.read(&format!("{export}/{name}")))).collect();
    files.sort();
    files
}

fn an_export_loads_again_to_the_same_facts() {
    let folder = Scratch::with(&[("src/A.java", "@interface T { String value(); } @T(\"=1+1,\\\"\\n\") class A {}")]);
    folder.copy(&project(SHOP), "src");
    folder.rolecall(["export", "src", "--out", "one", "-j", "1"]).exits(0);
    folder.rolecall(["export", "one", "--out", "two"]).exits(0);
    folder.rolecall(["export", "src", "--out", "three", "-j", "3", "--no-cache"]).exits(0);
    assert!(folder.read("one/AnnotationValue.csv").contains("A,T,value,\"'=1+1,\"\"\n\"\n"));
    assert_eq!(files_of(&folder, "one"), files_of(&folder, "two"));
    assert_eq!(files_of(&folder, "one"), files_of(&folder, "three"));
    let patterns = |path| folder.rolecall(["patterns", path, "--format", "csv"]).exits(0).stdout;
    assert_eq!(patterns("one"), patterns("src"));
}

fn a_relation_that_an_export_lacks_is_not_empty() {
    let folder = with_rules("");
    folder.rolecall(["export", "A.java", "--out", "facts"]).exits(0);
    fs::remove_file(folder.path("facts/Inherit.csv")).unwrap();
    folder.rolecall(["query", "Class(c)", "facts"]).exits(0).prints("B");
    folder.rolecall(["query", "Class(c), !Inherit(c, _)", "facts"]).exits(2).complains("facts lacks it");
    folder.write("facts/Class.csv", "class\nA\n");
    folder.rolecall(["query", "Class(c)", "facts"]).exits(0).complains("was exported with 2");
    folder.write("facts/Jump.csv", "site,kind\n2000000000,return\n");
    folder.rolecall(["patterns", "facts"]).exits(2).complains("Jump.csv: 2000000000 is no site");
    folder.write("facts/manifest.json", r#"{"format": "rolecall-facts", "version": 99}"#);
    folder.rolecall(["query", "Class(c)", "facts"]).exits(2).complains("format version 99");
}

fn an_export_spares_another_tools_manifest() {
    let folder = with_rules("");
    folder.write("web/manifest.json", "{}");
    folder.rolecall(["export", "A.java", "--out", "web"]).exits(2).complains("no export wrote its manifest.json");
    assert_eq!(folder.read("web/manifest.json"), "{}");
}

fn the_first_export_format_still_opens() {
    let run = rolecall(["patterns", "tests/cases/formats/v1/facts", "--format", "csv"]).exits(0);
    assert_eq!(run.prints("composite,Group,Shape.java").stderr, "");
}

fn a_closed_pipe_is_no_error() {
    let mut query = command();
    query.args(["query", "Method(a), Method(b)", SHOP]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut query = query.spawn().unwrap();
    drop(query.stdout.take());
    let output = query.wait_with_output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"), "{output:?}");
}

fn completions_and_a_man_page_are_made() {
    rolecall(["completions", "bash"]).exits(0).prints("--classpath");
    rolecall(["man"]).exits(0).prints(".TH rolecall");
    let folder = Scratch::with(&[]);
    folder.rolecall(["man", "--out", "man1"]).exits(0);
    assert!(folder.read("man1/rolecall-trace-check.1").contains("temporal specification"));
}

fn a_format_before_the_command_reaches_one_with_formats_of_its_own() {
    let trace = "examples/protocol/buffered.jsonl";
    let json = rolecall(["mine", trace, "--format", "json"]).exits(0).stdout;
    assert_eq!(rolecall(["--format", "json", "mine", trace]).exits(0).stdout, json);
    assert_eq!(Run::of(command().arg("repl"), &format!(":format json\n:mine {trace}")).exits(0).stdout, json);
    rolecall(["--format", "json", "mine", trace, "--format", "dot"]).exits(0).prints("digraph");
}
