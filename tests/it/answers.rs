//! Ordering, cutting and drawing answers.

use crate::support::{Run, Scratch, command, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        rows_are_sorted_and_cut,
        a_bad_sort_key_is_refused,
        the_prompt_takes_the_same_flags,
        an_answer_is_drawn,
        nodes_read_as_their_place_and_text,
        exports_of_two_versions_do_not_merge,
    ]
}

const SHOP: &str = "examples/shop/src";
const SCORES: &str = r#"(name = "a", n = 9; name = "b", n = 10; name = "c", n = -1; name = "d", n = 10)"#;

fn rows_are_sorted_and_cut() {
    let ask = |flags: &str| {
        rolecall(["query", SCORES, SHOP, "--format", "csv"].into_iter().chain(flags.split(' '))).exits(0).stdout
    };
    assert_eq!(ask("--sort n"), "name,n\nc,-1\na,9\nb,10\nd,10\n");
    assert_eq!(ask("--sort n:desc --limit 3"), "name,n\nb,10\nd,10\na,9\n");
    assert_eq!(ask("--sort n:desc --sort name:desc --limit 1"), "name,n\nd,10\n");
    assert_eq!(ask("--limit 0"), "name,n\n");
    rolecall(["query", SCORES, SHOP, "--limit", "2"]).exits(0).complains("2 of 4 rows");
    rolecall(["query", "Class(\"Bundle\")", SHOP, "--limit", "0"]).exits(0).prints("true");
}

fn a_bad_sort_key_is_refused() {
    rolecall(["query", SCORES, SHOP, "--sort", "size"]).exits(2).complains("no column `size`").complains("`name`, `n`");
    rolecall(["query", SCORES, SHOP, "--sort", "n:down"]).exits(2).complains("COLUMN:desc");
}

fn the_prompt_takes_the_same_flags() {
    let script = format!("{SCORES} --sort n:desc --limit 1\nx = \"a --limit 0\"\n:query {SCORES} --sort n --limit 1");
    let run = Run::of(command().args(["repl", SHOP, "--format", "csv"]), &script).exits(0);
    assert_eq!(run.stdout, "name,n\nb,10\nx\na --limit 0\nname,n\nc,-1\n");
}

fn an_answer_is_drawn() {
    let goal = "Inherit(c, s), s = \"Item\", label = \"<b> & \\\"q\\\"\"";
    let dot =
        rolecall(["query", goal, SHOP, "--format", "dot"]).exits(0).prints("label=\"shop.catalog.Bundle\"").stdout;
    assert_eq!(dot.matches(" -> ").count(), 3, "{dot}");
    let svg = rolecall(["query", goal, SHOP, "--format", "svg"]).exits(0).stdout;
    let document = roxmltree::Document::parse(&svg).unwrap();
    let times = |text| document.descendants().filter(|node| node.is_text() && node.text() == Some(text)).count();
    assert_eq!([times("Item"), times("Bundle"), times("<b> & \"q\"")], [1, 1, 3]);
    rolecall(["query", "Class(c)", SHOP, "--format", "dot"]).exits(2).complains("needs two columns");

    let scratch = Scratch::with(&[("A.java", "class A {} class B extends A {}")]);
    Run::of(command().current_dir(scratch.path("")).args(["repl", "."]), "Inherit(c, s)\n:export tree.dot").exits(0);
    assert!(scratch.read("tree.dot").contains("n0 -> n1"));
}

fn nodes_read_as_their_place_and_text() {
    let source = "class A {\n  void m(int size) {\n    try { n(\"hi\", size); }\n    catch (Exception e) {}\n  }\n  void n(String s, int i) {}\n}";
    let scratch = Scratch::with(&[("A.java", source)]);
    let ask = |goal, flags: &[&str]| scratch.rolecall(["query", goal, "."].iter().chain(flags)).exits(0);
    ask("Block(block, _, \"catch\")", &[]).prints("A.java:4 catch");
    ask("Argument(site, _, value)", &[])
        .prints("A.java:3 n()")
        .prints("A.java:3 literal \"hi\"")
        .prints("A.java:2 parameter 0");
    let number = ask("Block(block, _, \"catch\")", &["--format", "csv"]).stdout;
    assert!(number.lines().nth(1).unwrap().parse::<u32>().is_ok(), "{number}");
    ask("Block(block, _, \"catch\")", &["--format", "csv", "--nodes", "text"]).prints("A.java:4 catch");
}

fn exports_of_two_versions_do_not_merge() {
    let scratch =
        Scratch::with(&[("a/A.java", "class A {}"), ("b/A.java", "class A { int x; }"), ("c/C.java", "class C {}")]);
    for folder in ["a", "b", "c"] {
        scratch.rolecall(["export", folder, "--out", &format!("{folder}-facts")]).exits(0);
    }
    let ask = |one, other| scratch.rolecall(["query", "Class(c)", one, other]);
    ask("a-facts", "b-facts").exits(2).complains("both have the class `A`").complains("--before");
    ask("a", "b-facts").exits(2).complains("both have the class `A`");
    ask("a-facts", "c-facts").exits(0).prints("A\nC").complains("read as one program");
    ask("a-facts", "./a-facts").exits(0);
    scratch
        .rolecall(["query", "AfterField(f), !BeforeField(f)", "b-facts", "--before", "a-facts"])
        .exits(0)
        .prints("A#x");
}
