//! Values, blocks and the order of sites.

use std::collections::BTreeSet;

use super::Exported;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        values_pass_through_variables_casts_and_conditionals,
        an_assignment_replaces_what_a_variable_held,
        values_follow_loops_jumps_and_exceptions,
        captured_values_reach_lambdas_and_anonymous_classes,
        a_reference_passes_on_its_parameters,
        elements_of_arrays_and_loops_are_followed,
        initialisers_run_after_the_superclass_constructor,
        each_site_stands_in_its_block,
    ]
}

/// A value in words.
fn describe(facts: &Exported, value: &str) -> String {
    let find = |relation, column: usize| facts.rows(relation).find(|row| row[column] == value);
    let member = |name: &str| name.rsplit('#').next().unwrap().to_owned();
    (find("ParameterValue", 0).map(|row| format!("p{}", row[2])))
        .or_else(|| find("LambdaParameter", 0).map(|row| format!("l{}", row[2])))
        .or_else(|| find("ThisValue", 0).map(|row| format!("{}.this", row[1])))
        .or_else(|| find("Literal", 0).map(|row| row[1].clone()))
        .or_else(|| find("FieldRead", 4).or(find("CallSite", 4)).map(|row| member(&row[1])))
        .or_else(|| find("ElementOf", 0).map(|row| format!("{}[]", describe(facts, &row[1]))))
        .unwrap_or("?".into())
}

/// For each call of `name` in order, the values that `relation` gives it.
fn values(facts: &Exported, relation: &str, name: &str) -> Vec<String> {
    let calls = facts.rows("CallSite").filter(|row| row[1].contains(&format!("#{name}(")));
    let of_site = |site: u32| {
        let rows = facts.rows(relation).filter(|row| row[0] == site.to_string());
        Vec::from_iter(rows.map(|row| describe(facts, row.last().unwrap())).collect::<BTreeSet<_>>()).join("|")
    };
    calls.map(|row| row[4].parse().unwrap()).collect::<BTreeSet<u32>>().into_iter().map(of_site).collect()
}

fn method(body: &str) -> Exported {
    Exported::source(&format!(
        "interface Act {{ void on(A a); }}
         abstract class A {{ A a, b, c; A[] all; abstract void use(Object o); abstract boolean ok(); abstract void go();
           void m(A p, Object q) {{ {body} }} }}"
    ))
}

fn values_pass_through_variables_casts_and_conditionals() {
    let facts = method(
        "A x = (A) q; use(x); use(ok() ? x : a); use(x = b); if (q instanceof A y) use(y);
         use(switch (1) { case 1 -> this; default -> { yield null; } });",
    );
    assert_eq!(values(&facts, "Argument", "use"), ["p1", "a|p1", "b", "p1", "A.this|null"]);
    assert_eq!(Vec::from_iter(facts.rows("Cast").map(|row| describe(&facts, &row[0]))), ["p1"]);
}

fn an_assignment_replaces_what_a_variable_held() {
    let facts =
        method("A x = a; x = b; use(x); if (ok()) x = c; use(x); if (ok()) { x = p; return; } else x = a; use(x);");
    assert_eq!(values(&facts, "Argument", "use"), ["b", "b|c", "a"]);
}

fn values_follow_loops_jumps_and_exceptions() {
    let looping = method(
        "A x = a; out: while (true) { use(x); for (;;) { x = b; if (ok()) continue out; x = c; break out; } } use(x);",
    );
    assert_eq!(values(&looping, "Argument", "use"), ["a|b", "c"]);
    let falling =
        method("A x = a; switch (1) { case 1: x = b; case 2: use(x); x = c; break; default: x = p; } use(x);");
    assert_eq!(values(&falling, "Argument", "use"), ["a|b", "c|p0"]);
    let failing =
        method("A x = a; try { x = b; go(); x = c; } catch (Error e) { use(x); return; } finally { go(); } use(x);");
    assert_eq!(values(&failing, "Argument", "use"), ["a|b|c", "c"]);
}

fn captured_values_reach_lambdas_and_anonymous_classes() {
    let facts =
        method("A x = a; Act act = y -> { x.go(); y.go(); }; new Act() { public void on(A z) { p.go(); go(); } };");
    assert_eq!(values(&facts, "Receiver", "go"), ["a", "l0", "p0", "A.this"]);
    facts.has("EnclosingMethod", "A$1 A#m(A,java.lang.Object)");
    assert_eq!(facts.select("Lambda", &[1, 2]), ["Act Act#on(A)"]);
}

fn a_reference_passes_on_its_parameters() {
    let facts = method("Act unbound = A::go, bound = p::use;");
    assert_eq!(
        [values(&facts, "Receiver", "go"), values(&facts, "Receiver", "use"), values(&facts, "Argument", "use")],
        [["l0"], ["p0"], ["l0"]]
    );
}

fn elements_of_arrays_and_loops_are_followed() {
    let facts = method("for (A x : all) x.go(); all[0].go(); all[1] = p;");
    assert_eq!(values(&facts, "Receiver", "go"), ["all[]", "all[]"]);
    let added = facts.rows("AddsElement").map(|row| [describe(&facts, &row[1]), describe(&facts, &row[2])]);
    assert_eq!(Vec::from_iter(added), [["all", "p0"]]);
}

fn initialisers_run_after_the_superclass_constructor() {
    let facts = Exported::source(
        "class A { int n = first(); A() { this(0); } A(int n) { second(); } A(long n) {} int first() { return 0; } void second() {} }",
    );
    assert_eq!(facts.select("FieldWrite", &[0]), ["A#<init>(int)", "A#<init>(long)"]);
    assert_eq!(facts.calls(), ["1 A#first()", "1 A#second()", "1 A#first()"]);
}

fn each_site_stands_in_its_block() {
    let facts =
        method("if (a == null) synchronized (this) { while (ok()) try { go(); } finally { use(ok() && b.ok()); } }");
    let path = |site: &str| {
        let mut block = &facts.rows("InBlock").find(|row| row[0] == site).expect("each site is in a block")[1];
        let mut kinds = Vec::new();
        while let Some(row) = facts.rows("Block").find(|row| row[0] == *block) {
            kinds.insert(0, row[2].as_str());
            block = &row[1];
        }
        assert!(facts.rows("Body").any(|row| row[1] == *block));
        kinds.join(" ")
    };
    let sites = facts.rows("CallSite").chain(facts.rows("FieldRead")).filter(|row| row[0].contains("#m("));
    let mut sites: Vec<_> =
        sites.map(|row| (row[4].parse::<u32>().unwrap(), format!("{}: {}", row[1], path(&row[4])))).collect();
    sites.sort();
    let expected = [
        "A#a: ",
        "A#ok(): LOOP",
        "A#go(): LOOP try",
        "A#ok(): LOOP finally",
        "A#b: LOOP finally choice branch",
        "A#ok(): LOOP finally choice branch",
        "A#use(java.lang.Object): LOOP finally",
    ];
    assert_eq!(
        Vec::from_iter(sites.into_iter().map(|site| site.1)),
        expected.map(|it| it.replace("LOOP", "choice branch synchronized loop"))
    );
    assert_eq!(Vec::from_iter(facts.rows("NullTest").map(|row| describe(&facts, &row[1]))), ["a"]);
}
