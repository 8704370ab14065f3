//! Text that a grammar alone misreads, deep nesting, and syntax errors.

use super::Exported;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        unicode_escapes_are_translated_first,
        every_line_end_counts_once,
        control_characters_are_ignored,
        enum_and_assert_may_be_names,
        assert_with_parentheses_is_otherwise_a_statement,
        a_name_in_parentheses_before_a_sign_is_no_cast,
        contextual_keywords_may_be_names,
        long_expressions_and_deep_statements_are_read,
        a_file_past_a_limit_is_skipped_by_name,
        a_syntax_error_loses_only_its_statement,
        a_missing_brace_loses_no_member,
        every_truncation_of_a_file_is_survived,
    ]
}

fn unicode_escapes_are_translated_first() {
    let facts = Exported::source(
        r#"class A { void caf\u00e9() {} // ends here \u000a void hidden() {}
           @Deprecated(since = "\\u0041 \uuu0041 \ud83d\ude00 \u005c"") void m() { char c = '\u005c''; café(); } }"#,
    );
    assert_eq!(facts.calls(), ["2 A#café()"]);
    facts.has("Location", "A#hidden() A.java 1");
    assert_eq!(facts.select("AnnotationValue", &[3]), [r#"\u0041 A 😀 ""#]);
}

fn every_line_end_counts_once() {
    for end in ["\n", "\r\n", "\r"] {
        let text = "class A { // one\n/* two\nthree */ String s = \"\"\"\nfour\"\"\";\nvoid m() {\nm(); } }";
        assert_eq!(Exported::source(&text.replace('\n', end)).calls(), ["6 A#m()"]);
    }
}

fn control_characters_are_ignored() {
    let facts = Exported::source("\u{feff}class A { /* \0 */ char c = '\0';\u{c} void m() { m(); } }\u{1a}");
    assert_eq!(facts.calls(), ["1 A#m()"]);
    assert_eq!(facts.rows("FileProblem").count(), 0);
}

fn enum_and_assert_may_be_names() {
    let facts = Exported::source(
        "package org.enum; class A { void assert(boolean b) {} void assert(String s, boolean b) {} A enum() { return this; }
           void m(A assert) { A enum = enum(); if (enum instanceof A) assert(true);
             assert(\"why\", false); enum.assert(true); assert = enum; assert.enum(); } }",
    );
    let expected =
        ["2 enum()", "2 assert(boolean)", "3 assert(java.lang.String,boolean)", "3 assert(boolean)", "3 enum()"];
    assert_eq!(facts.calls(), expected.map(|call| call.replace(' ', " org.enum.A#")));
    assert_eq!(facts.rows("FileProblem").count(), 0);
}

fn assert_with_parentheses_is_otherwise_a_statement() {
    let facts =
        Exported::source("class A { boolean ok() { assert(ok()); assert (ok()) : 1; assert (1) > 0; return true; } }");
    assert_eq!(facts.calls(), ["1 A#ok()", "1 A#ok()"]);
    assert_eq!(facts.unresolved(), [""; 0]);
}

fn a_name_in_parentheses_before_a_sign_is_no_cast() {
    let facts = Exported::source(
        "class A { int b; void m(int n) {} void m(String s) {} void m(Object o) {}
           void n(A a, String s) { m((a.b)-1); m((s) + 2 * 3); m(( a . b ) - 1); } }",
    );
    assert_eq!(facts.calls(), ["2 A#m(int)", "2 A#m(java.lang.String)", "2 A#m(int)"]);
    assert_eq!(facts.rows("FieldRead").count(), 2);
    assert_eq!(facts.rows("Cast").count(), 0);
}

fn contextual_keywords_may_be_names() {
    let facts = Exported::source(
        "package module; class A { A record, when, module, sealed, permits, var; A yield(A _) { return _; } A with;
           void m() { record = this.yield(when); yield(module); var = sealed.permits; record.m(); module.A o = with; } }",
    );
    assert_eq!(facts.calls(), ["2 module.A#yield(module.A)", "2 module.A#yield(module.A)", "2 module.A#m()"]);
    assert_eq!((facts.rows("FileProblem").count(), facts.unresolved().len()), (0, 0));
}

fn long_expressions_and_deep_statements_are_read() {
    let (sum, chain) = (" + f()".repeat(10_000), ".a()".repeat(5_000));
    let (branches, choices) = ("if (n == 0) n = f(); else ".repeat(5_000), "k == 0 ? f() : ".repeat(5_000));
    let (open, close, text) = ("(".repeat(10_000), ")".repeat(10_000), " + \"a\"".repeat(10_000));
    let facts = Exported::source(&format!(
        "abstract class A {{ abstract int f(); abstract A a(); static final String TEXT = \"\"{text};
           int m(int n, int k) {{ n = 0{sum}; this{chain}; {branches} n = {open}f(){close}; return {choices} n; }} }}"
    ));
    assert_eq!(facts.calls().len(), 25_001);
    assert_eq!(facts.rows("FileProblem").count(), 0);
}

fn a_file_past_a_limit_is_skipped_by_name() {
    let deep = format!("class Deep {{ int n = {}1{}; }}", "(".repeat(100_001), ")".repeat(100_001));
    let nested = format!("class Nested {{ {}A{} a; }}", "A<".repeat(300), ">".repeat(300));
    let facts = Exported::files(&[("A.java", "class A {}"), ("Deep.java", &deep), ("Nested.java", &nested)]);
    assert_eq!(facts.select("Class", &[0]), ["A"]);
    facts.has("FileProblem", "Deep.java 1 skipped statements and expressions are nested past the limit of 100000");
    facts.has("FileProblem", "Nested.java 1 skipped classes, types and annotations are nested past the limit of 200");
}

/// `broken` stands on line 3.
fn around(broken: &str) -> Exported {
    Exported::source(&format!(
        "class A {{\n    void first() {{\n        {broken}\n        last();\n    }}\n    void last() {{\n        first();\n    }}\n}}\n"
    ))
}

fn a_syntax_error_loses_only_its_statement() {
    let unbalanced = ["run(1, ;", "run(1));", "int[ n = 1;", "String s = \"open;", "if (true { }"];
    for broken in ["int n = ;", "int n = 1", "# ? !;", "n +;", "foo(a b c);", "List<A a = 1;"].iter().chain(&unbalanced)
    {
        let facts = around(broken);
        assert_eq!(facts.select("Declares", &[1]), ["A#<init>()", "A#first()", "A#last()"], "{broken}");
        assert_eq!(facts.calls(), ["4 A#last()", "7 A#first()"], "{broken}");
        assert_eq!(facts.select("FileProblem", &[0, 1, 2])[0], "A.java 3 syntax", "{broken}");
        facts.run.complains("A.java:3");
    }
}

fn a_missing_brace_loses_no_member() {
    for broken in ["if (true) {", "}", "Runnable r = () -> {"] {
        let facts = around(broken);
        assert_eq!(facts.select("Declares", &[1]), ["A#<init>()", "A#first()", "A#last()"], "{broken}");
        assert_eq!(facts.calls(), ["4 A#last()", "7 A#first()"], "{broken}");
        assert_eq!(facts.select("FileProblem", &[0, 1, 2]), ["A.java 3 syntax"], "{broken}");
    }
}

fn every_truncation_of_a_file_is_survived() {
    let text =
        std::fs::read_to_string(crate::support::project("tests/cases/source/language/p/Inference.java")).unwrap();
    let cuts = (text.find("record").unwrap()..text.len() - 2).step_by(37);
    let files: Vec<(String, String)> = cuts
        .map(|cut| (format!("p{cut}/Inference.java"), text[..cut].replace("package p", &format!("package p{cut}"))))
        .collect();
    let facts = Exported::files(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str()))));
    assert_eq!(facts.select("FileProblem", &[0]).len(), files.len());
    assert_eq!(facts.rows("Class").filter(|row| row[0].ends_with(".Inference")).count(), files.len());
}
