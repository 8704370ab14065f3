//! What the language implies, and the limits that cost facts.

use super::Exported;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        a_loop_on_a_constant_is_endless,
        records_have_the_members_and_calls_that_javac_gives,
        a_receiver_is_no_parameter,
        a_long_condition_keeps_its_first_operand,
        a_limit_that_costs_facts_is_a_problem,
    ]
}

fn a_loop_on_a_constant_is_endless() {
    let facts = Exported::source(
        "class A { static final boolean ON = 1 < 2; boolean on = true;
           interface Act { void run(int i); } interface Get { int get(int i); } interface Make { int make(); }
           void f(Runnable r) {} void f(Make m) {} void g(Get g) {} void g(String s) {} void h(Act a) {}
           void m() { final boolean local = !false;
             f(() -> { while (ON) {} });
             f(() -> { do {} while (local && A.ON); });
             f(() -> { while (on) {} });
             f(() -> { while (ON) { break; } });
             g(i -> { for (; ON;) {} });
           } }",
    );
    let runnable = "A#f(java.lang.Runnable)";
    assert_eq!(facts.calls().join(" "), format!("5 A#f(A$Make) 6 A#f(A$Make) 7 {runnable} 8 {runnable} 9 A#g(A$Get)"));
}

fn records_have_the_members_and_calls_that_javac_gives() {
    let facts = Exported::source(
        "record Day(java.util.Date date) { Day(java.sql.Date d) { this((java.util.Date) d); } boolean equals(Day o) { return true; } }
         record Box(Day day) { Box {} }
         class A { boolean m(Object o) { return o instanceof Box(Day(var date)); } }",
    );
    facts.has("Method", "Day#<init>(java.util.Date)").has("Method", "Day#equals(java.lang.Object)");
    assert_eq!(facts.rows("Constructor").filter(|row| row[0].starts_with("Box")).count(), 1);
    assert_eq!(facts.calls(), ["3 Box#day()", "3 Day#date()"]);
}

fn a_receiver_is_no_parameter() {
    let facts = Exported::source("@interface T {} class A { void m(@T A this, int i) { m(1); } }");
    assert_eq!(facts.calls(), ["1 A#m(int)"]);
}

fn a_long_condition_keeps_its_first_operand() {
    let facts =
        Exported::source(&format!("class A {{ boolean m(boolean b) {{ return b{}; }} }}", " && m(true)".repeat(50)));
    let number = |cell: &String| cell.parse::<u32>().unwrap();
    let mut reached = Vec::from_iter(facts.rows("Condition").map(|row| number(&row[1])).max());
    for _ in 0..4 {
        let operands = facts.rows("Computed").filter(|row| reached.contains(&number(&row[0])));
        reached.extend(Vec::from_iter(operands.map(|row| number(&row[1]))));
    }
    assert!(facts.rows("ParameterValue").all(|row| reached.contains(&number(&row[0]))));
}

fn a_limit_that_costs_facts_is_a_problem() {
    let names = Vec::from_iter((0..500).map(|at| format!("I{at}")));
    let interfaces: String = names.iter().map(|name| format!("interface {name} {{}}")).collect();
    let facts = Exported::files(&[
        ("Wide.java", &format!("class Wide implements {} {{}} {interfaces}", names.join(", "))),
        (
            "Constant.java",
            &format!("class Constant {{ static final int N = {}1{}; }}", "(".repeat(300), ")".repeat(300)),
        ),
    ]);
    assert_eq!(facts.select("FileProblem", &[0]), ["Constant.java", "Wide.java"]);
    facts.run.complains("limit of 200 for a constant");
}
