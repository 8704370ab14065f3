use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use crate::support::{Run, Scratch, Tool, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        javac_accepts_every_program_of_a_sample needs Jdk,
        the_count_is_that_of_trying_every_text needs Jdk,
        a_scope_too_large_to_count_is_refused,
        shards_split_the_programs,
        a_constraint_chooses_programs_and_targets,
    ]
}

type Files = BTreeMap<String, String>;

fn generate(args: &str) -> Run {
    rolecall(format!("refactor generate {args}").split(' ')).exits(0)
}

fn programs(args: &str) -> Vec<Files> {
    let mut json: serde_json::Value = serde_json::from_str(&generate(&format!("{args} --format json")).stdout).unwrap();
    json["programs"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .map(|it| serde_json::from_value(it["files"].take()).unwrap())
        .collect()
}

/// The places of the programs that javac refuses. Each gets packages of its own, so that one run judges all.
fn refused(programs: &[Files]) -> BTreeSet<usize> {
    let folder = Scratch::with(&[]);
    let mut list = String::new();
    for (index, program) in programs.iter().enumerate() {
        for (path, text) in program {
            let own = |word: &str| format!("{word} n{index}.");
            folder.write(
                &format!("n{index}/{path}"),
                text.replace("package ", &own("package")).replace("import ", &own("import")),
            );
            list += &format!("n{index}/{path}\n");
        }
    }
    folder.write("files", list);
    let mut javac = Command::new(Tool::Jdk.path().join("bin/javac"));
    javac.args([
        "-J-XX:TieredStopAtLevel=1",
        "-Xmaxerrs",
        "10000000",
        "-XDshould-stop.ifError=FLOW",
        "-XDshould-stop.ifNoError=FLOW",
    ]);
    let run = Run::of(javac.arg("@files").current_dir(folder.path("")), "");
    let places = regex::Regex::new(r"(?m)^n(\d+)\W.*: error").unwrap();
    let refused: BTreeSet<usize> = places.captures_iter(&run.stderr).map(|found| found[1].parse().unwrap()).collect();
    assert_eq!(run.status == Some(0), refused.is_empty(), "{}", run.stderr);
    refused
}

fn javac_accepts_every_program_of_a_sample() {
    let size = std::env::var("ROLECALL_SAMPLE").unwrap_or("1000".into());
    let sample = programs(&format!("--packages 2 --classes 4 --fields 3 --methods 5 --sample {size}"));
    assert_eq!(sample.iter().collect::<BTreeSet<_>>().len().to_string(), size);
    assert_eq!(refused(&sample).first().map(|&index| &sample[index]), None);
}

/// Every text with one or two classes and up to one method, well formed or not.
fn texts() -> Vec<Files> {
    let mut methods = vec![String::new()];
    for head in ["private ", "", "protected ", "public "]
        .map(|access| ["int", "long"].map(|result| format!("{access}{result}")))
        .concat()
    {
        let vias = ["", "this.", "super.", "new X().", "new Y()."];
        let values =
            [vec!["1".to_owned()], vias.map(|via| ["m()", "m(0)"].map(|call| format!("{via}{call}"))).concat()]
                .concat();
        for parameter in ["", "int a", "long a"] {
            methods.extend(values.iter().map(|value| format!("{head} m({parameter}) {{ return {value}; }}")));
        }
    }
    let class = |package: &str, import: &str, name: &str, parent: &str, body: &str| {
        (
            format!("{package}/{name}.java"),
            format!("package {package}; {import} public class {name} {parent} {{ {body} }}"),
        )
    };
    let mut texts = Vec::new();
    for method in &methods {
        texts.push(Files::from([class("p", "", "X", "", method)]));
        for (other, (x_parent, y_parent)) in
            ["p", "q"].map(|it| [("", ""), ("extends Y", ""), ("", "extends X")].map(|parents| (it, parents))).concat()
        {
            let first = class("p", &format!("import {other}.Y;"), "X", x_parent, method);
            // The method is always in X, so only a program without one can come twice.
            if !method.is_empty() || y_parent.is_empty() {
                texts.push(Files::from([first, class(other, "import p.X;", "Y", y_parent, "")]));
            }
        }
    }
    texts
}

fn the_count_is_that_of_trying_every_text() {
    let texts = texts();
    let well_formed = texts.len() - refused(&texts).len();
    assert!(well_formed < texts.len() / 2);
    assert_eq!(generate("--packages 2 --classes 2 --fields 0 --methods 1 --count").stdout, format!("{well_formed}\n"));
}

fn a_scope_too_large_to_count_is_refused() {
    rolecall("refactor generate --classes 4 --methods 5 --count".split(' ')).exits(2).complains("too many to count");
}

fn shards_split_the_programs() {
    for selection in ["--classes 2 --fields 1 --methods 0", "--sample 30 --seed 5"] {
        let mut whole = programs(selection);
        let mut parts = [1, 2, 3].map(|part| programs(&format!("{selection} --shard {part}/3"))).concat();
        whole.sort();
        parts.sort();
        assert!(whole.len() >= 30 && whole == parts);
    }
}

fn a_constraint_chooses_programs_and_targets() {
    let rule = "accept(p) :- GeneratedUse(p, _, _, \"super\").";
    let folder = Scratch::with(&[("super.dl", rule), ("idle.dl", "helper(1).")]);
    let generate = |file| {
        folder.rolecall(
            format!("refactor generate --refactoring pull-up-method --sample 5 --format json --constraint {file}")
                .split(' '),
        )
    };
    let json: serde_json::Value = serde_json::from_str(&generate("super.dl").exits(0).stdout).unwrap();
    assert_eq!(json["programs"].as_array().unwrap().len(), 5);
    for program in json["programs"].as_array().unwrap() {
        assert!(
            program["files"].to_string().contains("super.") && program["targets"][0]["element"].is_string(),
            "{program}"
        );
    }
    generate("idle.dl").exits(2).complains("idle.dl: it constrains nothing");
}
