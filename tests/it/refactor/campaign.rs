use std::fs;

use crate::support::{Run, Scratch, Tool, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        jdt_applies_each_refactoring needs Jdk25 & Jdtls,
        jdt_passes_a_pull_up_that_changes_behaviour needs Jdk25 & Jdtls,
        any_command_is_an_engine_and_a_campaign_resumes needs Jdk,
    ]
}

fn json(run: Run) -> serde_json::Value {
    serde_json::from_str(&run.stdout).unwrap()
}

/// A method that calls `super`, in a class that overrides what it calls.
const CALLS_SUPER: &str = r#"
target(p, method, parent) :-
    GeneratedUse(p, method, callee, "super"), GeneratedOverride(p, own, callee), own != method, GeneratedAncestor(p, class, parent, 1),
    GeneratedMethod(p, class, method, _, _, _, _), GeneratedMethod(p, class, own, _, _, _, _)."#;

fn against_jdt(folder: &Scratch, flags: &str) -> Run {
    let (words, jdk) =
        (format!("refactor campaign --out jdt --methods 3 --format json {flags} --jdk"), Tool::Jdk25.path());
    folder.rolecall(words.split(' ').chain([jdk.to_str().unwrap()]))
}

fn jdt_applies_each_refactoring() {
    let found = json(against_jdt(&Scratch::with(&[]), "--classes 3 --fields 2 --sample 8"));
    let tallies = found["refactorings"].as_array().unwrap();
    assert!(tallies.len() == 9 && tallies.iter().all(|it| it["passed"] != 0 && it["untested"] == 0), "{found:#}");
}

fn jdt_passes_a_pull_up_that_changes_behaviour() {
    let folder = Scratch::with(&[("super.dl", CALLS_SUPER)]);
    let found =
        json(against_jdt(&folder, "--refactoring pull-up-method --fields 0 --sample 6 --constraint super.dl").exits(1));
    let is_it = |bug: &&serde_json::Value| {
        bug["smallest"]["stance"] == "passed" && bug["smallest"]["cause"] == "super or this rebound"
    };
    let bug = found["bugs"].as_array().unwrap().iter().find(is_it).unwrap_or_else(|| panic!("{found:#}"));
    assert!(
        folder.read(&format!("{}/test/before/RefactoringTest.java", bug["folder"].as_str().unwrap())).contains("main")
    );
}

/// It adds 1 to what a class returns, and refuses one that does not use `super`.
const ENGINE: &str = r#"
import java.nio.file.*;
class Engine {
    public static void main(String[] args) throws Exception {
        Path file = Path.of(args[0], System.getenv("ROLECALL_ELEMENT").split("[#]")[0].replace('.', '/') + ".java");
        String text = Files.readString(file);
        Files.writeString(file, text.replace("return ", "return 1 + "));
        System.exit(text.contains("super.") ? 0 : 1);
    }
}"#;

fn any_command_is_an_engine_and_a_campaign_resumes() {
    let folder = Scratch::with(&[("Engine.java", ENGINE)]);
    let tool = |name: &str| Tool::Jdk.path().join("bin").join(name);
    Run::of(std::process::Command::new(tool("javac")).arg(folder.path("Engine.java")), "").exits(0);
    let (java, kept) = (tool("java"), project("tests/cases/formats/v1/campaign"));
    folder.copy(&kept, "run");
    folder.write(
        "run/campaign.json",
        folder.read("run/campaign.json").replace("\"java\"", &format!("{:?}", java.to_str().unwrap())),
    );
    folder.write("run/cases.jsonl", folder.read("run/cases.jsonl") + "{\"cut off");
    let campaign = |flags: &str| {
        let words = format!(
            "refactor campaign --out run --refactoring pull-up-method --methods 3 --fields 0 --format json {flags} --"
        );
        folder.rolecall(words.split(' ').chain([java.to_str().unwrap(), "-cp", ".", "Engine"]))
    };
    let found = json(campaign("--sample 40").exits(1));
    let tally = &found["refactorings"][0];
    assert!(tally["programs"] == 40 && tally["refused"] != 0 && tally["passed_wrongly"] != 0, "{found:#}");
    assert!(folder.read("run/cases.jsonl").starts_with(&fs::read_to_string(kept.join("cases.jsonl")).unwrap()));
    campaign("--sample 40 --seed 2").exits(2).complains("another engine, scope, seed");
}
