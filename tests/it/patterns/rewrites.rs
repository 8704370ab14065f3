//! A pattern is what the code does, so its instances survive refactorings, alone and in pairs.
//! `REWRITE_PAIRS=200` tries every pair, and `REWRITE_KEEP=DIR` keeps the programs.

mod refactorings;
mod syntax;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use regex::{Captures, Regex};

use self::refactorings::ALL;
use self::syntax::{Program, is_field_of};
use crate::support::{Run, Scratch, Tool, project, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![instances_survive_rewrites needs Jdk]
}

const SEED: u64 = 19;
const RENAME: &str = "rename_everything";

struct Case {
    pattern: String,
    steps: Vec<&'static str>,
    java: String,
}

/// The `Match` example of each pattern, and its longer example in `tests/cases/rewrites`.
fn examples() -> Vec<(String, String)> {
    let list = rolecall(["rules", "list", "--format", "csv"]).exits(0).stdout;
    let both = |line: &str| {
        let id = line.split(',').next().unwrap();
        let rules = rolecall(["rules", "show", id]).exits(0).stdout;
        let short = rules.split("```").nth(1).unwrap().trim_start_matches("java").replace("//!", "");
        let long = fs::read_to_string(project(&format!("tests/cases/rewrites/{id}.java"))).unwrap();
        [(id.to_owned(), short), (id.to_owned(), long)]
    };
    list.lines().skip(1).flat_map(both).collect()
}

/// The ids that are shown for the packages `c0`, `c1` and so on.
fn shown(scratch: &Scratch, folder: &str) -> BTreeSet<String> {
    let output = scratch.rolecall(["patterns", folder, "--format", "csv"]).exits(0).stdout;
    output.lines().skip(1).map(|line| line.split(',').nth(1).unwrap().to_owned()).collect()
}

fn write(scratch: &Scratch, folder: &str, index: usize, java: &str) {
    scratch.write(&format!("{folder}/c{index}/Example.java"), format!("package c{index}; {java}"));
}

/// None if a step finds nothing to change.
fn rewritten(java: &str, steps: &[&str], anchors: &[&str]) -> Option<String> {
    steps.iter().try_fold(java.to_owned(), |java, step| {
        let Some((_, refactoring)) = ALL.iter().find(|(name, _)| name == step) else { return Some(java) };
        let program = Program::parse(&java);
        Some(refactoring(&program, anchors)).filter(|edits| !edits.is_empty()).map(|edits| program.apply(edits))
    })
}

/// Gives what `java` declares a meaningless name in `text`, but for the names that a library fixes.
fn renamed(text: &str, java: &str, fixed: &BTreeSet<&str>) -> String {
    let program = Program::parse(java);
    let declared = program.all("identifier").into_iter().filter(|word| {
        is_field_of(*word, "name")
            && !matches!(word.parent().unwrap().kind(), "method_invocation" | "scoped_identifier")
    });
    let names: Vec<_> = declared.map(|word| program.text(word)).filter(|name| !fixed.contains(name)).collect();
    let rename = |found: &Captures| {
        names.iter().position(|name| *name == &found[0]).map_or(found[0].into(), |at| format!("Q{at}"))
    };
    Regex::new(r"java\.[\w.]+|System\.out|\.length\b|[A-Za-z_]\w*").unwrap().replace_all(text, rename).into_owned()
}

fn instances_survive_rewrites() {
    let (scratch, examples) = (Scratch::with(&[]), examples());
    examples.iter().enumerate().for_each(|(index, (_, java))| write(&scratch, "before", index, java));
    let before = shown(&scratch, "before");

    let pairs = std::env::var("REWRITE_PAIRS").map_or(3, |count| count.parse().unwrap());
    let (mut random, mut cases) = (fastrand::Rng::with_seed(SEED), Vec::new());
    let names = || ALL.iter().map(|(name, _)| *name);
    for (index, (pattern, java)) in examples.iter().enumerate() {
        let own = format!("{pattern}:c{index}.");
        let ids: Vec<_> =
            before.iter().filter(|id| id.starts_with(&own)).map(|id| id.replace(&format!("c{index}."), "")).collect();
        assert!(!ids.is_empty(), "no {pattern} is shown in\n{java}");
        let anchors: Vec<_> = ids.iter().flat_map(|id| id.split([':', '$'])).collect();
        let case = |steps: Vec<&'static str>| {
            Some(Case { pattern: pattern.clone(), java: rewritten(java, &steps, &anchors)?, steps })
        };
        let mut in_pairs: Vec<_> = names()
            .flat_map(|one| names().chain([RENAME]).filter(move |it| *it != one).map(move |it| vec![one, it]))
            .collect();
        random.shuffle(&mut in_pairs);
        let alone = names().chain([RENAME]).filter_map(|name| case(vec![name]));
        cases.extend(alone.chain(in_pairs.into_iter().filter_map(case).take(pairs)).map(|case| (case, ids.clone())));
    }

    let goal = "LibraryMethod(_, _, name, _)";
    cases.iter().enumerate().for_each(|(index, (case, _))| write(&scratch, "after", index, &case.java));
    let fixed = scratch.rolecall(["query", goal, "after", "--format", "csv"]).exits(0).stdout;
    let fixed: BTreeSet<_> = fixed.lines().collect();
    for (index, (case, ids)) in cases.iter_mut().enumerate().filter(|(_, (case, _))| case.steps.contains(&RENAME)) {
        for id in ids {
            *id = format!("{}{}", case.pattern, renamed(&id[case.pattern.len()..], &case.java, &fixed));
        }
        case.java = renamed(&case.java, &case.java, &fixed);
        write(&scratch, "after", index, &case.java);
    }
    if let Ok(folder) = std::env::var("REWRITE_KEEP") {
        Run::of(Command::new("cp").arg("-r").arg(scratch.path("after")).arg(folder), "").exits(0);
    }
    let files = (0..cases.len()).map(|index| scratch.path(&format!("after/c{index}/Example.java")));
    Run::of(Command::new(Tool::Jdk.path().join("bin/javac")).arg("-d").arg(scratch.path("classes")).args(files), "")
        .exits(0);

    let after = shown(&scratch, "after");
    let is_lost = |(index, (_, ids)): &(usize, &(Case, Vec<String>))| {
        let package = format!("c{index}.");
        let own: Vec<_> =
            after.iter().filter(|id| id.contains(&format!(":{package}"))).map(|id| id.replace(&package, "")).collect();
        ids.iter().any(|id| !own.contains(id))
    };
    let describe =
        |(index, (case, _)): (usize, &(Case, _))| format!("c{index} {}: {}", case.pattern, case.steps.join(", "));
    let lost: Vec<_> = cases.iter().enumerate().filter(is_lost).map(describe).collect();
    println!("{} of {} are lost\n{}", lost.len(), cases.len(), lost.join("\n"));
    assert!(cases.len() > 300 && lost.len() * 50 <= cases.len(), "over 2% of {} are lost: {lost:#?}", cases.len());
}
