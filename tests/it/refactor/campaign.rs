use std::fs;

use crate::support::{Run, Scratch, Tool, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![jdt_passes_a_pull_up_that_changes_behaviour needs Jdk25 & Jdtls, any_command_is_an_engine_and_a_campaign_resumes needs Jdk]
}

fn json(run: Run) -> serde_json::Value {
    serde_json::from_str(&run.stdout).unwrap()
}

fn jdt_passes_a_pull_up_that_changes_behaviour() {
    let calls_super = "accept(p) :- GeneratedUse(p, m, _, \"super\"), GeneratedMethod(p, _, m, _, _, _, \"public\").";
    let (folder, jdk) = (Scratch::with(&[("super.dl", calls_super)]), Tool::Jdk25.path());
    let campaign = |flags: &str| {
        let words =
            format!("refactor campaign --packages 2 --classes 3 --fields 2 --methods 3 --format json {flags} --jdk");
        json(folder.rolecall(words.split(' ').chain([jdk.to_str().unwrap()])).exits(1))
    };
    let found = campaign("--out jdt --sample 16 --constraint super.dl");
    let tallies = found["refactorings"].as_array().unwrap();
    assert!(tallies.len() == 9 && tallies.iter().all(|it| it["passed"].as_u64() > it["failed"].as_u64()), "{found:#}");
    let is_it = |bug: &&serde_json::Value| {
        bug["smallest"]["stance"] == "passed" && bug["smallest"]["cause"] == "super or this rebound"
    };
    let bug = found["bugs"].as_array().unwrap().iter().find(is_it).unwrap_or_else(|| panic!("{found:#}"));
    assert!(
        folder.read(&format!("{}/test/before/RefactoringTest.java", bug["folder"].as_str().unwrap())).contains("main")
    );
}

/// It reads every `super` as `this`, and refuses a program that has none.
const ENGINE: &str = r#"
import java.nio.file.*;
class Engine {
    public static void main(String[] args) throws Exception {
        Path file = Path.of(args[0], System.getenv("ROLECALL_ELEMENT").split("[#]")[0].replace('.', '/') + ".java");
        String text = Files.readString(file);
        Files.writeString(file, text.replace("super.", "this."));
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
