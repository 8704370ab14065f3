use serde_json::{Value, json};

use super::{LEAKY_CORE, app, forbidding, parsed};
use crate::support::{Run, Scratch, command};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        sarif_has_rules_results_and_steady_fingerprints,
        each_result_has_its_own_fingerprint,
        paths_start_at_the_top_of_the_repository,
    ]
}

fn results(scratch: &Scratch, folder: &str, pointer: &str) -> Vec<String> {
    let run = Run::of(command().current_dir(scratch.path(folder)).args(["check", "--format", "sarif"]), "").exits(1);
    let log = parsed(&run);
    let results = log["runs"][0]["results"].as_array().unwrap().iter();
    results.map(|result| result.pointer(pointer).unwrap().as_str().unwrap().to_owned()).collect()
}

fn sarif_has_rules_results_and_steady_fingerprints() {
    let scratch = app("[[forbid]]\nname = 'no-web'\nfrom = ['app.core']\nto = ['app.web']\nreason = '{0}'", "");
    scratch.write("src/my core/Core.java", LEAKY_CORE);
    let log = parsed(&scratch.rolecall(["check", "--format", "sarif"]).exits(1));
    assert_eq!(log["version"], "2.1.0");
    let (driver, result) = (&log["runs"][0]["tool"]["driver"], &log["runs"][0]["results"][0]);
    assert_eq!(driver["name"], "rolecall");
    assert_eq!(driver["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"], "no-web");
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("no-web"), &json!("error")));
    assert_eq!(result["message"]["text"], "Core#run() calls app.web.Page: {{0}}");
    let file = json!({"uri": "src/my%20core/Core.java", "uriBaseId": "%SRCROOT%"});
    assert_eq!(
        result["locations"],
        json!([{"physicalLocation": {"artifactLocation": file, "region": {"startLine": 3}}}])
    );

    scratch.write("src/my core/Core.java", format!("\n{LEAKY_CORE}"));
    scratch.rolecall(["check", "--sarif", "out.sarif"]).exits(1).prints("FAIL");
    let moved: Value = serde_json::from_str(&scratch.read("out.sarif")).unwrap();
    assert!(result["partialFingerprints"]["symbols/v1"].is_string());
    assert_eq!(moved["runs"][0]["results"][0]["partialFingerprints"], result["partialFingerprints"]);
}

fn each_result_has_its_own_fingerprint() {
    let code = "package app;\nclass A { void f(java.sql.Blob blob) throws Exception {\nblob.free();\nblob.free(); } }";
    let scratch = forbidding("java.sql..", &[("src/A.java", code), ("src/Draft.java", "class Draft { ( }")]);
    let fingerprints = || results(&scratch, "", "/partialFingerprints/primaryLocationLineHash");
    let before = fingerprints();
    assert_eq!((before.len(), std::collections::BTreeSet::from_iter(&before).len()), (4, 4));
    scratch.write("src/A.java", format!("\n\n{code}"));
    assert_eq!(fingerprints(), before);
}

fn paths_start_at_the_top_of_the_repository() {
    let inner = forbidding("java.sql..", &[("src/A.java", "package app; class A { java.sql.Blob blob; }")]);
    let scratch = Scratch::with(&[("my shop/ci/run", "")]);
    scratch.copy(&inner.path(""), "my shop");
    let files = |folder| results(&scratch, folder, "/locations/0/physicalLocation/artifactLocation/uri");
    assert_eq!(files("my shop/ci"), ["src/A.java"]);
    // In a worktree and in a submodule, `.git` is a file.
    scratch.write(".git", "gitdir: elsewhere");
    scratch.write("my shop/src/.git", "gitdir: elsewhere");
    for folder in ["my shop", "my shop/ci"] {
        assert_eq!(files(folder), ["my%20shop/src/A.java"]);
    }
}
