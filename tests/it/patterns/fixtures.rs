//! The rules against their fixtures, and the runner that compares them.

use std::collections::BTreeSet;
use std::fs;

use regex::{Captures, Regex};

use crate::support::{Scratch, project, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        examples_in_headers_hold,
        fixtures_hold_and_every_clause_fires needs Jdk,
        renaming_keeps_the_candidates needs Jdk,
        a_wrong_expectation_fails_at_its_place,
        known_misses_and_false_hits_are_asserted,
        a_fixture_that_checks_nothing_is_refused,
        an_idle_clause_fails_coverage,
    ]
}

fn examples_in_headers_hold() {
    rolecall(["rules", "test"]).exits(0).complains("46 of 46 fixtures passed");
}

fn fixtures_hold_and_every_clause_fires() {
    let list = rolecall(["rules", "list", "--format", "csv"]).exits(0).stdout;
    let ids = list.lines().skip(1).map(|line| line.split(',').next().unwrap());
    rolecall(["rules", "test", "--coverage", "tests/cases/patterns"].into_iter().chain(ids)).exits(0);
}

/// Every candidate, as its pattern and the places of its anchors.
fn candidates(scratch: &Scratch, folder: &str) -> Vec<String> {
    let output = scratch.rolecall(["patterns", folder, "--all", "--format", "json"]).exits(0).stdout;
    let document: serde_json::Value = serde_json::from_str(&output).unwrap();
    let describe = |instance: &serde_json::Value| {
        let anchors = instance["roles"].as_array().unwrap().iter().filter(|role| role["anchor"] == true);
        let places = anchors.map(|role| format!(" {}:{}", role["players"][0]["file"], role["players"][0]["line"]));
        format!("{}{}", instance["pattern"], places.collect::<String>())
    };
    let mut candidates: Vec<_> = document["instances"].as_array().unwrap().iter().map(describe).collect();
    candidates.sort();
    candidates
}

fn renaming_keeps_the_candidates() {
    let scratch = Scratch::with(&[]);
    let mut files = Vec::new();
    let paths = fs::read_dir(project("tests/cases/patterns")).unwrap().map(|entry| entry.unwrap().path());
    for (index, path) in paths.filter(|path| path.is_file()).enumerate() {
        let text = format!("package p{index}; {}", fs::read_to_string(path).unwrap());
        scratch.write(&format!("before/p{index}/F.java"), &text);
        files.push((index, text));
    }
    let word = Regex::new(r"[A-Za-z_]\w*").unwrap();
    let mut renamed = 0;
    for (index, text) in files {
        // A name that a library fixes, by being overridden or called, cannot change.
        let goal = "SimpleName(_, name), !LibraryMethod(_, _, name, _)";
        let run = scratch.rolecall(["query", goal, &format!("before/p{index}"), "--format", "csv"]).exits(0);
        let names: BTreeSet<_> = run.stdout.lines().skip(1).collect();
        let rename = |found: &Captures| match names.iter().position(|name| *name == &found[0]) {
            Some(number) => format!("q{number}"),
            None => found[0].to_owned(),
        };
        renamed += names.len();
        scratch.write(&format!("after/p{index}/F.java"), &*word.replace_all(&text, rename));
    }
    let before = candidates(&scratch, "before");
    assert!(renamed > 300 && before.len() > 100, "{renamed} names, {} candidates", before.len());
    assert_eq!(before, candidates(&scratch, "after"));
}

const ONE: &str = "class One { public static final One IT = new One(); private One() {} }";

fn test_singleton(java: &str) -> crate::support::Run {
    Scratch::with(&[("singleton.java", java)]).rolecall(["rules", "test", "singleton.java"])
}

fn a_wrong_expectation_fails_at_its_place() {
    test_singleton(&format!("{ONE} // $ singleton\r\n")).exits(0);
    test_singleton(ONE).exits(1).prints("failed").complains("One is reported as `singleton`");
    let run = test_singleton("\nclass Many {} // $ singleton").exits(1);
    run.complains("nothing on this line is found").complains("singleton.java:2:20");
    test_singleton(&format!("{ONE} // $ weak:singleton")).exits(1).complains("should be weak");
    test_singleton(&format!("{ONE} // $ singleton variant:lazy")).exits(1).complains("the variant `lazy`");
    test_singleton("class A {} // $ singelton").exits(2).complains("did you mean `singleton`");
    test_singleton("class A {} // $ maybe:singleton").exits(2).complains("`maybe:` means nothing");
    test_singleton("class A { void f( }").exits(1).complains("this is not Java");
}

fn known_misses_and_false_hits_are_asserted() {
    test_singleton(&format!("{ONE} // $ spurious:singleton\nclass Many {{}} // $ missed:singleton")).exits(0);
    test_singleton(&format!("{ONE} // $ missed:singleton")).exits(1).complains("no longer missed");
    test_singleton("class Many {} // $ spurious:singleton").exits(1).complains("no longer reported");
}

fn a_fixture_that_checks_nothing_is_refused() {
    let scratch = Scratch::with(&[("A.java", "class A {}"), ("plain.dl", "big(c) :- Class(c)."), ("empty/x.txt", "")]);
    scratch.rolecall(["rules", "test", "A.java"]).exits(2).complains("expects nothing");
    scratch.rolecall(["rules", "test", "plain.dl"]).exits(2).complains("nothing to test");
    scratch.rolecall(["rules", "test", "empty"]).exits(2).complains("has no `.dl` or `.java` file");
    scratch.rolecall(["rules", "test", "gone.java"]).exits(2).complains("gone.java");
}

fn an_idle_clause_fails_coverage() {
    let rules =
        ".pattern marker(anchor marker)\nmarker(c) :- Abstract(c), Class(c).\nmarker(c) :- ClassKind(c, \"enum\").";
    let scratch = Scratch::with(&[("marker.dl", rules), ("A.java", "interface A {} // $ marker")]);
    scratch.rolecall(["rules", "test", "."]).exits(0);
    scratch.rolecall(["rules", "test", ".", "--coverage"]).exits(1).complains("marker.dl:3:1");
}
