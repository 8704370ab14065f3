//! Class files give the facts that their sources give.

use std::collections::BTreeSet;
use std::fs;

use super::{ask, compile, files_in, jar, run};
use crate::support::{Scratch, Tool, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        as_compiled_for_java_8 needs Jdk,
        as_compiled_for_java_17_with_debugging_information needs Jdk,
        as_compiled_for_java_25 needs Jdk25,
        as_compiled_by_eclipse needs Jdk,
        damaged_class_files_cause_no_panic needs Jdk,
        no_value_is_left_out needs Jdk,
    ]
}

const FILES: [&str; 2] = ["src/p/Features.java", "src/p/Shapes.java"];
const SAME_RELATIONS: &str = "Class Inherit Member Call Forward Create Return Produce Aggregate FieldElement Override \
    Nested EnclosingMethod Modifier Parameter Annotation AnnotationValue TypeArgument Abstract";

fn compiled(jdk: Tool, options: &[&str], folders: &[&str]) -> Scratch {
    let scratch = Scratch::with(&[]);
    folders.iter().for_each(|folder| scratch.copy(&project("tests/cases/inputs").join(folder), "src"));
    compile(jdk, &scratch, options, &FILES[..folders.len()]);
    scratch
}

fn assert_same_facts(scratch: &Scratch, classes: &str) {
    let rules = project("tests/cases/inputs/described.dl");
    let [of_source, of_classes] = ["src", classes].map(|path| {
        run(scratch, &["export", path, "--out", &format!("{path}-facts")]).exits(0);
        let described = ask(scratch, "described(a, b, c, d)", &[path, "--rules", rules.to_str().unwrap()]);
        let mut rows: BTreeSet<String> = described.into_iter().collect();
        for relation in SAME_RELATIONS.split(' ') {
            rows.extend(
                scratch.read(&format!("{path}-facts/{relation}.csv")).lines().map(|row| format!("{relation} {row}")),
            );
        }
        // An enum with constant bodies is sealed only since Java 17.
        rows.remove("Modifier p.Features$Colour,sealed");
        // Each resource is compiled to a `try` of its own.
        rows.retain(|row| !row.contains("#resources(") || !row.contains("stands in"));
        rows
    });
    assert!(of_source.contains("p.Features#each(),p.Features#each(),stands in,body/loop"), "{of_source:#?}");
    let only = |these: &BTreeSet<String>, those| these.difference(those).cloned().collect::<Vec<_>>().join("\n");
    assert!(
        of_source == of_classes,
        "source only:\n{}\nclass files only:\n{}",
        only(&of_source, &of_classes),
        only(&of_classes, &of_source)
    );
}

fn as_compiled_for_java_8() {
    let scratch = compiled(Tool::Jdk, &["--release", "8"], &["classic"]);
    assert_same_facts(&scratch, "out");
    assert_eq!(
        ask(&scratch, "TypeUse(_, class, \"constant\", _, _), !contains(\"annotation\", class)", &["out"]),
        ["java.lang.Thread", "p.Features$Colour"]
    );
}

fn as_compiled_for_java_17_with_debugging_information() {
    assert_same_facts(&compiled(Tool::Jdk, &["--release", "17", "-g"], &["classic", "modern"]), "out");
}

fn as_compiled_for_java_25() {
    assert_same_facts(&compiled(Tool::Jdk25, &[], &["classic", "modern"]), "out");
}

fn as_compiled_by_eclipse() {
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("tests/cases/inputs/eclipse"), "src");
    scratch.copy(&project("tests/cases/inputs/eclipse.jar"), "eclipse.jar");
    assert_same_facts(&scratch, "eclipse.jar");
}

fn damaged_class_files_cause_no_panic() {
    let scratch = compiled(Tool::Jdk, &["--release", "8", "-g"], &["classic"]);
    let classes: Vec<Vec<u8>> = files_in(&scratch.path("out/p")).iter().map(|path| fs::read(path).unwrap()).collect();
    let largest = classes.iter().max_by_key(|bytes| bytes.len()).unwrap();
    let (mut random, count) = (fastrand::Rng::with_seed(3), 400);
    let mut archives = Vec::new();
    for index in 0..count {
        let mut bytes = if random.bool() { largest } else { &classes[random.usize(..classes.len())] }.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(8..bytes.len());
            bytes[at] = if random.bool() { random.u8(..) } else { bytes[at].wrapping_add(1) };
        }
        // An archive is a module, so no copy of a class shadows another.
        archives.push(format!("{index}.jar"));
        scratch.write(&archives[index], jar(&[("A.class", &bytes)]));
    }
    run(
        &scratch,
        &["doctor", "--format=csv"].into_iter().chain(archives.iter().map(String::as_str)).collect::<Vec<_>>(),
    )
    .exits(0)
    .prints("not a valid class file")
    .prints("was not read");
}

fn no_value_is_left_out() {
    let choices: String = (0..300).map(|at| format!("if (n == {at}) made = new A();")).collect();
    let text = format!("class A {{ A make(int n) {{ A made = new A(); {choices} return made; }} }}");
    let scratch = Scratch::with(&[("src/A.java", &text)]);
    compile(Tool::Jdk, &scratch, &[], &["src/A.java"]);
    for path in ["src", "out"] {
        assert_eq!(ask(&scratch, "n = count : { Returned(_, _) }", &[path]), ["301"]);
    }
}
