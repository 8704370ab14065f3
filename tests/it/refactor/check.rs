use std::process::Command;

use crate::support::{Run, Scratch, Tool, project, rolecall, trial};

/// Each case is one file, in which `«old|new»` marks what the refactoring changed, under a first line that states the verdict.
pub fn trials() -> Vec<libtest_mimic::Trial> {
    let mut trials = trials![
        a_saved_test_compiles_and_shows_the_difference needs Jdk,
        a_saved_test_shows_what_became_of_an_argument needs Jdk,
        a_saved_test_leads_to_a_difference_deep_in_a_result needs Jdk,
        what_could_not_be_compared_is_told needs Jdk,
        resources_are_on_the_class_path needs Jdk,
        git_revisions_are_versions needs Jdk,
        an_unexplained_group_becomes_a_rule needs Jdk,
        checking_nothing_is_an_error needs Jdk,
        a_missing_version_is_named,
    ];
    for entry in std::fs::read_dir(project("tests/cases/refactorings")).unwrap() {
        let name = entry.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        trials.push(trial(&format!("refactor::check::{name}"), &[Tool::Jdk], move || has_its_verdict(&name)));
    }
    trials
}

fn case(name: &str) -> String {
    std::fs::read_to_string(project(&format!("tests/cases/refactorings/{name}.txt"))).unwrap()
}

/// A line that starts with `package` starts a file.
fn versions(text: &str) -> Scratch {
    let (folder, change) = (Scratch::with(&[]), regex::Regex::new(r"«([^|]*)\|([^»]*)»").unwrap());
    let named = regex::Regex::new(r"(?s)^(\w+);.*?(?:class|interface|enum|record) (\w+)").unwrap();
    for (version, side) in [("before", "$1"), ("after", "$2")] {
        for file in change.replace_all(text, side).split("\npackage ").skip(1) {
            let names = named.captures(file).unwrap();
            folder.write(&format!("{version}/{}/{}.java", &names[1], &names[2]), format!("package {file}"));
        }
    }
    folder
}

fn check(folder: &Scratch, flags: &[&str]) -> Run {
    folder
        .rolecall([&["refactor", "check", "before", "after", "--max-tests", "1000", "--budget", "5m"], flags].concat())
}

fn has_its_verdict(name: &str) {
    let text = case(name);
    let expected = text.lines().next().unwrap().trim_start_matches("// ");
    let status =
        ["no difference", "unsafe", "inconclusive"].iter().position(|word| expected.starts_with(word)).unwrap();
    let run = check(&versions(&text), &[]).exits(status as i32);
    assert_eq!(run.stdout.lines().next(), Some(expected), "\n{}", run.stdout);
}

/// What the saved test prints on each version.
fn run_saved_test(folder: &Scratch) -> [String; 2] {
    check(folder, &["--save-tests", "saved"]).exits(1);
    ["before", "after"].map(|version| {
        let tool = |name: &str| Command::new(Tool::Jdk.path().join("bin").join(name));
        let test = format!("saved/{version}/RefactoringTest.java");
        Run::of(tool("javac").current_dir(folder.path("")).args(["-d", version, "-sourcepath", version, &test]), "")
            .exits(0);
        Run::of(tool("java").current_dir(folder.path("")).args(["-cp", version, "p.RefactoringTest"]), "")
            .exits(0)
            .stdout
    })
}

fn a_saved_test_compiles_and_shows_the_difference() {
    let folder = versions(&case("boundary-moved"));
    let [before, after] = run_saved_test(&folder);
    assert_ne!(before, after);
    assert_eq!(folder.read("saved/before/RefactoringTest.java").matches("4711").count(), 1);
}

fn a_saved_test_shows_what_became_of_an_argument() {
    let folder = versions("\npackage p; public class A { public static void mark(int[] all) { all[0] = «7|8»; } }");
    let [before, after] = run_saved_test(&folder);
    assert!(before.starts_with("[7") && after.starts_with("[8"), "{before} {after}");
}

fn a_saved_test_leads_to_a_difference_deep_in_a_result() {
    let [before, after] = run_saved_test(&versions(&case("deep-in-a-result")));
    assert!(before.lines().any(|line| line == "2") && after.lines().any(|line| line == "3"), "{before} {after}");
}

fn what_could_not_be_compared_is_told() {
    let folder = versions(
        "\npackage p; public class A {
            public static long now() { return «|1 + »System.nanoTime(); }
            public static int spin() { for (int i = «0|1»; ; i++) {} }
            public static int twice(int n) { return «n * 2|2 * n»; } }",
    );
    let run = folder.rolecall("refactor check before after --max-tests 6".split(' ')).exits(2);
    run.prints("changed methods that no test ran")
        .prints("more did not finish")
        .prints("differ from run to run (1)\n  A#now()");
}

fn resources_are_on_the_class_path() {
    let class = |key| {
        format!(
            "package p; public class A {{ public static String name() {{
                     return java.util.ResourceBundle.getBundle(\"p.names\").getString(\"{key}\"); }} }}"
        )
    };
    let folder = Scratch::with(&[]);
    for (version, key) in [("before", "one"), ("after", "other")] {
        folder.write(&format!("{version}/src/main/java/p/A.java"), class(key));
        folder.write(&format!("{version}/src/main/resources/p/names.properties"), "one=Ada\nother=Grace");
    }
    check(&folder, &[]).exits(1).prints("returns \"Ada\"").prints("returns \"Grace\"");
}

fn git_revisions_are_versions() {
    let folder = versions(&case("private-overload-captures"));
    let git = |arguments: &str| {
        let words = format!("-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false {arguments}");
        Run::of(Command::new("git").current_dir(folder.path("repository")).args(words.split(' ')), "").exits(0).stdout
    };
    for version in ["before", "after"] {
        folder.copy(&folder.path(version), "repository/src");
        for arguments in ["init -q", "add .", "commit -qm change"] {
            git(arguments);
        }
    }
    let mut command = crate::support::command();
    command.current_dir(folder.path("repository/src")).args(["refactor", "check", "HEAD~1", "HEAD"]);
    Run::of(&mut command, "").exits(1).prints("overloading enabled");
    assert_eq!(git("status --porcelain"), "");
}

fn an_unexplained_group_becomes_a_rule() {
    let folder = versions(&case("superclass-swapped"));
    check(&folder, &["--save-tests", "saved"]).exits(1).prints("unexplained: Inherit gained");
    let rule = folder.read("saved/category.dl");
    let name = rule.split('"').nth(1).unwrap();
    folder.write("mine.dl", rule.replace(name, "another supertype"));
    let json = check(&folder, &["--categories", "mine.dl", "--format", "json"]).exits(1).stdout;
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["categories"],
        serde_json::json!(["another supertype"])
    );
}

fn checking_nothing_is_an_error() {
    check(&versions("\npackage p; public interface I { int «m|k»(); }"), &[]).exits(2).complains("no test could run");
    let endless = "\npackage p; public class A { private A() {} static int m() { for (int i = «0|1»; ; i++) {} } }";
    versions(endless)
        .rolecall("refactor check before after --max-tests 4".split(' '))
        .exits(2)
        .prints("inconclusive: no test ran 1 changed method");
    check(&versions("\npackage p; public class A extends Missing {}"), &[]).exits(2).complains("--classpath");
}

fn a_missing_version_is_named() {
    rolecall(["refactor", "check", "no-such-folder", "examples"]).exits(2).complains("no-such-folder is neither");
}
