//! `rolecall run`.

use crate::support::{Run, Scratch};

const PATHS: &str = concat!(include_str!("../cases/engine/paths.dl"), ".printsize path");

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        reads_and_writes_souffles_files,
        fact_files_from_windows_give_the_same_rows,
        file_parameters_are_followed,
        an_input_relation_can_have_rules_too,
        a_malformed_row_is_a_located_error_and_nothing_is_written,
        is_as_strict_as_souffle,
        brackets_and_escapes_are_read_as_by_souffle,
        every_syntax_error_is_reported,
        a_query_has_exact_numbers_or_an_error,
        what_has_no_value_fails_only_where_the_rest_holds,
        run_keeps_souffles_arithmetic,
        a_relation_that_is_read_only_by_a_constant_is_computed_only_in_part,
        a_runaway_rule_is_stopped_and_named,
        reading_and_writing_keep_to_the_memory_limit,
    ]
}

fn reads_and_writes_souffles_files() {
    let scratch = Scratch::with(&[("p.dl", PATHS), ("in/edge.facts", "b\tc\na\tb\nb\tc\n")]);
    for threads in ["1", "3"] {
        let run = scratch.rolecall(["run", "p.dl", "-F", "in", "-D", "out", "-j", threads]).exits(0);
        assert_eq!((run.stdout.as_str(), scratch.read("out/path.csv").as_str()), ("path\t3\n", "a\tb\na\tc\nb\tc\n"));
    }
    scratch.rolecall(["run", "p.dl", "-Fin", "-D-"]).exits(0).prints("path\nfrom\tto\n===============\na\tb\n");
    scratch.rolecall(["run", "p.dl"]).exits(2).complains("edge.facts").complains("p.dl:2:8");
}

fn fact_files_from_windows_give_the_same_rows() {
    let scratch = Scratch::with(&[("p.dl", PATHS)]);
    let text = "\u{feff}é\tb\r\n\r\nb\tc";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        scratch.write("edge.facts", bytes);
        scratch.rolecall(["run", "p.dl"]).exits(0);
        assert_eq!(scratch.read("path.csv"), "b\tc\né\tb\né\tc\n");
    }
}

fn file_parameters_are_followed() {
    let program = r#".decl r(text: symbol, n: number, f: float)
        .input r(filename="r.csv", rfc4180=true, headers=true, columns="2:0:1")
        .output r(filename="quoted.txt", rfc4180=true, headers=true)
        .output r(IO=stdout, delimiter=" | ")"#;
    let scratch = Scratch::with(&[("p.dl", program), ("r.csv", "n,f,text\n0x10,0.1,\"a,\"\"b\"\"\nc\"\n-2,1e10,a\n")]);
    scratch.rolecall(["run", "p.dl"]).exits(0).prints("a | -2 | 1e+10\n");
    assert_eq!(scratch.read("quoted.txt"), "text,n,f\n\"a\",-2,1e+10\n\"a,\"\"b\"\"\nc\",16,0.100000001\n");
}

fn an_input_relation_can_have_rules_too() {
    let program = ".decl n(x: number)\n.input n\n.output n\nn(x + 1) :- n(x), x < 1.\nn(9).";
    let scratch = Scratch::with(&[("p.dl", program), ("n.facts", "-1\n")]);
    scratch.rolecall(["run", "p.dl"]).exits(0);
    assert_eq!(scratch.read("n.csv"), "-1\n0\n1\n9\n");
}

fn a_malformed_row_is_a_located_error_and_nothing_is_written() {
    let scratch = Scratch::with(&[("p.dl", ".decl r(a: number, b: number)\n.input r\n.output r")]);
    for (rows, place, cause) in
        [("1\t2\n3\tx\n", "r.facts:2:3", "no `number`"), ("1\t2\n\n3 4\n", "r.facts:3:1", "column")]
    {
        scratch.write("r.facts", rows);
        scratch.rolecall(["run", "p.dl"]).exits(2).complains(place).complains(cause);
        assert!(!scratch.path("r.csv").exists());
    }
}

fn brackets_and_escapes_are_read_as_by_souffle() {
    let program = r#".decl r(a: symbol, b: symbol) .input r(delimiter=",") .output r r("\'", "\a\b\f\v")."#;
    let scratch = Scratch::with(&[("p.dl", program), ("r.facts", "[1,[2,3]],x\n[open,y\n")]);
    scratch.rolecall(["run", "p.dl"]).exits(0);
    assert_eq!(scratch.read("r.csv"), "'\t\x07\x08\x0c\x0b\n[1,[2,3]]\tx\n[open\ty\n");
}

fn every_syntax_error_is_reported() {
    let scratch = Scratch::with(&[("p.dl", "a(1,).\nb(2).\n.delc c(x: number)\nd(x) :- b(x) b(x).")]);
    let run = scratch.rolecall(["run", "p.dl"]).exits(2).complains("p.dl:1:5").complains("p.dl:3:1");
    assert_eq!(run.complains("p.dl:4:14").stderr.matches("error[").count(), 3);
}

fn is_as_strict_as_souffle() {
    for (program, cause) in [
        ("a(1).", "not declared"),
        (".type A <: symbol\n.decl a(x: A)\n.decl s(x: symbol)\na(x) :- s(x).", "as(x, A)"),
        (".decl e(a: number, b: number)\ne(a, b) :- e+(a, b).", "not part of Soufflé's language"),
        (".decl a(x: number) inline\n.output a", "cannot be `inline`"),
        (".decl a(x: number)\na(x) :- a(x), a(x). .plan 0:(1)", "each atom"),
        (".decl a(x: number) btree brie", "`btree` already"),
    ] {
        Scratch::with(&[("p.dl", program)]).rolecall(["run", "p.dl"]).exits(2).complains(cause);
    }
}

fn query(goal: &str) -> Run {
    let rules = "n(0). n(2). n(2147483647). wide(x) :- x = range(0, 50000). size(2, 7).";
    let scratch = Scratch::with(&[("A.java", "class A {}"), ("n.dl", rules)]);
    scratch.rolecall(["query", goal, "A.java", "--rules", "n.dl", "--format", "csv"])
}

fn a_query_has_exact_numbers_or_an_error() {
    for (goal, cause) in [
        ("c = count : { wide(_), wide(_) }", "2500000000 does not fit in a `number`"),
        ("s = sum x : n(x)", "2147483649 does not fit"),
        ("n(x), y = x + 1", "2147483647 + 1 does not fit"),
        ("y = 65536 * 65536", "65536 * 65536 does not fit"),
        ("y = 2 ^ 31", "2 ^ 31 does not fit"),
        ("y = -2147483648 / -1", "does not fit"),
        ("y = 0u - 1", "does not fit in an `unsigned`"),
        ("y = to_unsigned(-1)", "-1 does not fit"),
        ("y = to_number(3000000000.0)", "does not fit"),
        ("y = 1 bshl 32", "not by 32"),
        ("y = 0.0 / 0.0", "division by zero"),
        ("y = 0 ^ -1", "division by zero"),
        ("y = (-1.0) ^ 0.5", "no finite `float`"),
        ("y = to_float(\"NaN\")", "is no `float`"),
        ("!match(\"a)(b\", \"a\")", "is no regular expression"),
    ] {
        query(goal).exits(2).complains(cause);
    }
}

fn what_has_no_value_fails_only_where_the_rest_holds() {
    for (goal, rows) in [
        ("n(x), y = x + 1, size(x, _)", "x,y\n2,3\n"),
        ("n(x), x < 9, y = 10 / x, x + 1 != 1", "x,y\n2,5\n"),
        ("n(x), n(y), x - -2 = y, x < 9", "x,y\n0,2\n"),
        ("s = sum x : { n(_y), x = range(-1, 2) }, m = mean x : n(x), m > 700000000", "s,m\n0,715827900\n"),
        ("n(x), x < 9, !(max s : size(x, s) > 5)", "x\n0\n"),
        ("n(x), x < 9, !(x = range(1, 4))", "x\n0\n"),
    ] {
        assert_eq!(query(goal).exits(0).stdout, rows, "{goal}");
    }
}

fn run_keeps_souffles_arithmetic() {
    let program = ".decl r(a: number, s: number, f: float)\n.output r
        r(2147483647 + 1, s, 1.0 / 0.0) :- s = sum x : { x = range(0, 100000) }.";
    let scratch = Scratch::with(&[("p.dl", program)]);
    scratch.rolecall(["run", "p.dl"]).exits(0);
    assert_eq!(scratch.read("r.csv"), "-2147483648\t704982704\tinf\n");
}

fn a_relation_that_is_read_only_by_a_constant_is_computed_only_in_part() {
    let program = ".decl p(x: number, y: number)\np(x, x + 1) :- x = range(0, 500).\np(x, z) :- p(x, y), p(y, z).
        .decl q(y: number)\nq(y) :- p(490, y).\n.printsize q";
    let run = Scratch::with(&[("p.dl", program)])
        .rolecall(["run", "p.dl", "--profile", "--format", "json"])
        .exits(0)
        .prints("q\t10");
    let profile: serde_json::Value = serde_json::from_str(&run.stderr).unwrap();
    assert!(profile["rows"].as_u64().unwrap() < 200, "{profile}");
    assert!(profile["rules"][0]["plan"].is_array());
}

fn a_runaway_rule_is_stopped_and_named() {
    let scratch = Scratch::with(&[("p.dl", ".decl n(x: number)\n.output n\nn(0).\nn(x + 1) :- n(x).")]);
    scratch
        .rolecall(["run", "p.dl", "--timeout", "100ms"])
        .exits(2)
        .complains("`n` went over the time limit")
        .complains("p.dl:4:1");
}

fn reading_and_writing_keep_to_the_memory_limit() {
    let square = ".decl c(a: number, b: number)\nc(a, b) :- a = range(0, 400), b = range(0, 400).\n";
    let scratch = Scratch::with(&[("c.facts", &"1\t2\n".repeat(300_000))]);
    for (directive, status, complaint) in
        [(".printsize c", 0, ""), (".output c", 2, "memory limit of 1 MiB"), (".input c", 2, "over the memory limit")]
    {
        scratch.write("p.dl", format!("{square}{directive}"));
        scratch.rolecall(["run", "p.dl", "--max-memory", "1M"]).exits(status).complains(complaint);
    }
}
