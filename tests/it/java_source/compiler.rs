//! Classes, supertypes, members, overriding, calls, fields and lambdas, against javac's own.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use super::Exported;
use crate::support::{Run, Tool, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        agrees_on_the_language needs Jdk,
        agrees_on_the_example needs Jdk,
        agrees_on_java_25 needs Jdk25,
    ]
}

fn agrees_on_the_language() {
    compare("tests/cases/source/language", &Tool::Jdk.path());
}

fn agrees_on_the_example() {
    compare("examples/shop/src", &Tool::Jdk.path());
}

fn agrees_on_java_25() {
    compare("tests/cases/source/java25", &Tool::Jdk25.path());
}

/// The rows that `JavacFacts` would print.
fn comparable(facts: &Exported) -> BTreeSet<String> {
    let file = |path: &str| path.rsplit('/').next().unwrap().to_owned();
    let mut rows = BTreeSet::new();
    for relation in ["Class", "Inherit", "Member", "Override"] {
        rows.extend(facts.rows(relation).map(|row| format!("{relation}\t{}", row.join("\t"))));
    }
    rows.extend(facts.rows("CallSite").map(|row| {
        format!("Call\t{}\t{}\t{}", file(&row[2]), if row[1].contains("<init>") { "0" } else { &row[3] }, row[1])
    }));
    let accesses = facts.rows("FieldRead").chain(facts.rows("FieldWrite"));
    rows.extend(accesses.map(|row| format!("Field\t{}\t{}\t{}", file(&row[2]), row[3], row[1])));
    rows.extend(facts.rows("Lambda").map(|row| format!("Lambda\t{}\t{}", file(&row[3]), row[1])));
    rows
}

fn compare(folder: &str, jdk: &Path) {
    let mut java = Command::new(jdk.join("bin").join("java"));
    java.arg("-XX:TieredStopAtLevel=1").arg(project("tests/cases/source/oracle/JavacFacts.java")).arg(project(folder));
    let expected: BTreeSet<String> = Run::of(&mut java, "").exits(0).stdout.lines().map(str::to_owned).collect();
    assert!(expected.iter().any(|row| row.starts_with("Call")));

    let facts = Exported::folder(&project(folder), &["--jdk".as_ref(), jdk.as_os_str()]);
    assert_eq!(facts.unresolved(), [""; 0]);
    assert_eq!(facts.select("FileProblem", &[0, 1, 3]), [""; 0]);
    let actual = comparable(&facts);
    // javac's trees do not name the field that an initialiser sets, a static initialiser, or a resource's `close`.
    let is_implied = |row: &str| row.starts_with("Field") || row.ends_with("#<clinit>()") || row.ends_with("#close()");
    let missed: Vec<_> = expected.difference(&actual).collect();
    let extra: Vec<_> = actual.difference(&expected).filter(|row| !is_implied(row)).collect();
    assert!(missed.is_empty() && extra.is_empty(), "only javac has {missed:#?}\nonly rolecall has {extra:#?}");
}
