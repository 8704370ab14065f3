//! What programs mean.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::{answers, ask, engine};
use crate::datalog::{Engine, FactView, Input, Naming, Origin, PROMPT, Place, RelationInfo, Vocabulary, Written};
use crate::diagnostic::{Diagnostic, Source};
use crate::limits::{Limits, Watch};
use crate::relation::{Column, Kind, Table, Value};
use crate::symbol::Symbol;

fn add(engine: &mut Engine, name: &str, text: &str, origin: Origin) {
    engine.add_module(name, Source::new(name, text), origin).unwrap();
}

fn symbols(texts: &[&str]) -> Table {
    Table::from_cells(
        vec![Column::new("name", Kind::Symbol)],
        texts.iter().map(|text| Symbol::intern(text).id()).collect(),
    )
}

#[test]
fn a_group_has_a_value_only_where_it_matches() {
    let words = r#"w("getName"). w("isOpen"). w("forget")."#;
    assert_eq!(answers(words, r#"w(_w), x = match_group("(get|is)(.*)", _w, 2)"#), "Name; Open");
    assert_eq!(answers(words, r#"w(_w), x = match_group("(get)?(is)?.*", _w, 1)"#), "get");
    assert_eq!(answers(words, r#"w(x), !(match_group("get(.*)", x, 1) = "Name")"#), "forget; isOpen");
    let error = ask(&mut engine(words).unwrap(), r#"w(w), x = match_group("(.*)", w, 2)"#).unwrap_err();
    assert_eq!(error.message(), "the pattern has no group 2");
}

#[test]
fn functions_compute() {
    assert_eq!(
        answers("", "a = 2147483646 + 1, b = -7 / 2, c = -7 % 2, d = 2 ^ 3 ^ 2, e = 4294967294u + 1, f = 1.5 * 3"),
        "2147483647 -3 -1 512 4294967295 4.5"
    );
    assert_eq!(
        answers(
            "",
            r#"a = cat("x", to_string(1)) + "y", b = strlen(a), c = substr("héllo", 1, 3), d = to_number("0x10")"#
        ),
        "x1y 3 él 16"
    );
    assert_eq!(answers("", "x = range(9, 0, -4), x != 5"), "1; 9");
    assert_eq!(answers(r#"w("abc"). w("xabc"). w("b")."#, r#"w(x), (match("a.*", x); !contains("a", x))"#), "abc; b");
}

#[test]
fn aggregates_group_by_what_is_bound_outside_and_hand_out_witnesses() {
    let rules = r#"h("a", 1, 5). h("a", 2, 9). h("b", 3, 9). tallest(who) :- _ = max n : h(_, who, n)."#;
    assert_eq!(
        answers(rules, "h(k, _, _), n = count : h(k, _, _), s = sum v : h(k, _, v), m = mean v : h(k, _, v)"),
        "a 2 14 7; b 1 9 9"
    );
    assert_eq!(answers(rules, "tallest(who)"), "2; 3");
    assert_eq!(answers(rules, r#"n = min v : h("c", _, v)"#), "");
}

#[test]
fn an_inline_relation_is_put_in_place_so_it_need_not_bind_its_columns() {
    let rules = ".decl near(a: number, b: number) inline\nnear(a, b) :- b = a + 1; a = b + 1.\nn(1). n(2). n(5).";
    assert_eq!(answers(rules, "n(a), n(b), near(a, b)"), "1 2; 2 1");
    assert_eq!(answers(rules, "n(a), !near(a, 2), c = count : { n(b), near(a, b) }"), "2 1; 5 0");
}

#[test]
fn a_division_fails_only_on_rows_that_the_rest_of_the_body_allows() {
    let rules = "a(0). a(2). b(1). b(7). b(8).";
    assert_eq!(answers(rules, "a(x), y = 10 / x, b(z), z < x"), "2 5 1");
    assert_eq!(ask(&mut engine(rules).unwrap(), "a(x), y = 10 / x").unwrap_err().message(), "division by zero");
}

#[test]
fn only_what_a_change_reaches_is_computed_again() {
    let rules = "a(x) :- F(x). b(x) :- G(x). c(x) :- a(x), x != \"z\".";
    let mut engine = Engine::new();
    let mut load = |f: &str, g: &str, rules: &str| {
        [("F", f), ("G", g)].iter().for_each(|(name, row)| engine.insert(name, symbols(&[row])).unwrap());
        add(&mut engine, "main", rules, Origin::User);
        engine.start_profile();
        let rows = ask(&mut engine, "b(x); c(x)").unwrap();
        let computed = engine.take_profile().unwrap().rules.into_iter().map(|rule| rule.relation);
        (rows, computed.filter(|name| name != "goal").sorted().join(" "), engine.revision("main").unwrap())
    };
    let (.., first) = load("f", "g", rules);
    assert_eq!(load("f", "g", rules), ("f; g".into(), "".into(), first));
    assert_eq!(load("f", "g", &format!("// Moved.\n{rules}")).1, "");
    let (rows, computed, revision) = load("f", "h", rules);
    assert_eq!((&*rows, &*computed, revision == first), ("f; h", "b", false));
    let (rows, computed, _) = load("f", "h", &rules.replace('z', "f"));
    assert_eq!((&*rows, &*computed), ("h", "c"));
    assert_eq!(load("e", "h", &rules.replace("F(x)", "G(x)")).0, "h");
}

#[test]
fn names_resolve_to_own_rules_then_used_modules_then_facts() {
    let mut engine = Engine::new();
    engine.insert("F", symbols(&["fact"])).unwrap();
    add(&mut engine, "lib.a", ".private hidden\nhidden(\"h\"). seen(x) :- F(x).", Origin::Library);
    add(&mut engine, "broken", "not even syntax", Origin::Library);
    add(&mut engine, "mine", ".use lib.a\nF(\"mine\"). all(x) :- seen(x); F(x); lib.a.hidden(x).", Origin::User);
    assert_eq!(ask(&mut engine, "all(x)").unwrap(), "fact; h; mine");
    assert_eq!(ask(&mut engine, "F(x), facts.F(y)").unwrap(), "mine fact");
    assert_eq!(ask(&mut engine, "seen(x)").unwrap_err().code(), "unknown-relation");
    engine.expose("lib.a");
    engine.insert("F", symbols(&["new"])).unwrap();
    assert_eq!(ask(&mut engine, "seen(x), all(x)").unwrap(), "new");
    engine.remove_module("mine");
    assert_eq!(ask(&mut engine, "F(x)").unwrap(), "new");
}

#[test]
fn facts_that_were_never_inserted_are_an_error_that_can_be_foreseen() {
    let mut engine = Engine::new();
    engine
        .declare(&Source::new(
            "facts",
            ".decl A(a: symbol, b: symbol)\n.decl B(a: symbol, b: symbol)\n.closure A through B",
        ))
        .unwrap();
    engine.set_missing("A", "load a trace");
    let goal = engine.goal(&Source::new("goal", "A+(x, y)")).unwrap();
    assert_eq!(engine.needs(&goal).unwrap(), ["A", "B"]);
    assert!(engine.query(&goal).unwrap_err().to_string().contains("load a trace"));
}

struct Packages;

impl Vocabulary for Packages {
    fn resolve(&self, facts: FactView<'_>, type_name: &str, typed: &str, written: Written) -> Naming {
        let mut names = facts.rows("Class").map(|row| Symbol::from_id(row[0]).as_str());
        match names.find(|name| name.ends_with(typed)) {
            _ if type_name != "ClassName" => Naming::AsTyped,
            Some(name) => Naming::Stored(name.into()),
            None => Naming::Warning(Diagnostic::warning("unknown-name", format!("{typed} {written:?}"))),
        }
    }
    fn locate(&self, _: FactView<'_>, _: &RelationInfo, _: &[Value]) -> Option<Place> {
        None
    }
    fn shorten(&self, _: &str, symbol: Symbol) -> String {
        symbol.to_string()
    }
}

#[test]
fn typed_names_go_through_the_vocabulary_by_the_declared_or_inferred_type() {
    let mut engine = Engine::new();
    engine.declare(&Source::new("facts", ".type ClassName <: symbol\n.decl Class(class: ClassName)")).unwrap();
    engine.insert("Class", symbols(&["p.A", "p.B"])).unwrap();
    engine.set_vocabulary(Arc::new(Packages));
    add(&mut engine, "mine", "allowed(\"A\"). allowed(\"D\"). other(c) :- Class(c), !allowed(c).", Origin::User);
    assert_eq!(ask(&mut engine, r#"other(c), other("B"), c != "A", contains("B", c)"#).unwrap(), "p.B");
    assert_eq!(ask(&mut engine, r#"other("C")"#).unwrap(), "");
    assert_eq!(
        engine.take_warnings().iter().map(Diagnostic::message).collect::<Vec<_>>(),
        ["D InRuleFile", "C InGoalOrAtPrompt"]
    );
}

#[test]
fn the_prompt_tells_rules_from_goals() {
    let mut engine = engine("known(1).").unwrap();
    add(&mut engine, PROMPT, "own(1).", Origin::User);
    let classify = |text| {
        engine
            .classify(&Source::new("line", text))
            .map(|input| matches!(input, Input::Rules))
            .map_err(|error| error.code())
    };
    assert_eq!(["known(2).", "own(2)", "own(x).", "?- own(2)."].map(classify), [Ok(false); 4]);
    assert_eq!(["own(2).", "new(1).", "a(x) :- own(x).", ".decl b(x: number)"].map(classify), [Ok(true); 4]);
    assert_eq!(
        ["a(x) :- own(x)", "own(x),", "own(x) own(y)"].map(classify),
        [Err("unfinished"), Err("unfinished"), Err("syntax")]
    );
}

#[test]
fn a_goal_with_a_constant_derives_little_more_than_its_answers() {
    let rules = "e(x, x + 1) :- x = range(0, 300). left(x, z) :- e(x, z); left(x, y), e(y, z). right(x, z) :- e(x, z); e(x, y), right(y, z).";
    for goal in [
        "e+(x, 200)",
        "e+(100, x)",
        "left(x, 200)",
        "left(100, x)",
        "right(x, 200)",
        "right(100, x)",
        "y = 200, e+(x, y)",
    ] {
        let mut engine = engine(rules).unwrap();
        engine.relation("main", "e").unwrap();
        engine.start_profile();
        assert_eq!(ask(&mut engine, goal).unwrap().split(';').count(), 200, "{goal}");
        let derived: usize = engine.take_profile().unwrap().rules.iter().map(|rule| rule.rows).sum();
        assert!(derived < 4 * 200, "{goal} derives {derived} rows");
    }
}

#[test]
fn limits_and_cancelling_stop_a_runaway_rule_and_the_engine_goes_on() {
    let mut engine = engine("n(0). n(x + 1) :- n(x). s(\"a\"). s(cat(x, x)) :- s(x). small(1).").unwrap();
    engine.set_limits(Limits { timeout: Some(Duration::from_millis(20)), max_memory: None });
    assert_eq!(ask(&mut engine, "n(x)").unwrap_err().message(), "evaluating `n` went over the time limit of 20ms");
    engine.set_limits(Limits { timeout: None, max_memory: Some(1 << 20) });
    assert_eq!(ask(&mut engine, "s(x)").unwrap_err().message(), "evaluating `s` went over the memory limit of 1 MiB");
    assert_eq!(ask(&mut engine, "x = range(0, 99999), y = range(0, 99999)").unwrap_err().code(), "memory");
    engine.set_limits(Limits::default());
    let cancelled = Watch { cancel: Some(Arc::new(true.into())), ..Watch::default() };
    assert_eq!(cancelled.run(|| ask(&mut engine, "n(x)")).unwrap_err().code(), "cancelled");
    assert_eq!(ask(&mut engine, "small(x)").unwrap(), "1");
}

fn with_memory(rules: &str, mebibytes: usize) -> Engine {
    let mut engine = engine(rules).unwrap();
    engine.set_limits(Limits { timeout: None, max_memory: Some(mebibytes << 20) });
    engine
}

#[test]
fn texts_patterns_and_indexes_count_towards_the_memory_limit() {
    let long = "s(\"ab\"). s(cat(x, to_string(strlen(x)), x)) :- s(x), strlen(x) < 20000.";
    let square = "n(x) :- x = range(0, 700). c(a, b) :- n(a), n(b). c(a, b + 1) :- c(a, b), c(b, a), b < 0.";
    for (rules, goal) in [
        (long, "s(x), _i = range(0, 300), strlen(substr(x, _i, -1)) < 0"),
        ("", "i = range(0, 1000), match(cat(\"a*\", to_string(i)), \"b\")"),
        (square, "n = count : c(_, _)"),
    ] {
        assert_eq!(ask(&mut with_memory(rules, 2), goal).unwrap_err().code(), "memory", "{goal}");
    }
}

#[test]
fn deriving_the_same_rows_again_takes_no_memory() {
    let rules = "n(x * 32) :- x = range(0, 6000). m(x) :- i = range(0, 80), n(y), x = y + i - i.";
    assert_eq!(ask(&mut with_memory(rules, 1), "k = count : m(_)").unwrap(), "6000");
}

#[test]
fn whynot_stays_small_where_clauses_multiply() {
    let level = |n: usize| (0..6).map(move |k| format!("r{n}(x) :- r{}(x), x != {k}.\n", n + 1));
    let mut engine = engine(&format!("{}r9(0).", (0..9).flat_map(level).collect::<String>())).unwrap();
    engine.start_profile();
    let goal = engine.goal(&Source::new("goal", "r0(7)")).unwrap();
    assert!(engine.whynot(&goal).unwrap().is_some());
    assert!(engine.take_profile().unwrap().rules.len() < 30_000);
}
