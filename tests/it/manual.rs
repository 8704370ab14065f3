//! Runs the `console` blocks of the manual: each page in a copy of the project's examples, from top to bottom.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Run, Scratch, Tool, command, project, trial};

struct Step {
    line: usize,
    words: Vec<String>,
    /// What follows a `rolecall> ` prompt goes to the command's input.
    input: String,
    expected: Vec<String>,
    status: i32,
    needs_jdk: bool,
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([project("README.md")]);
    let mut trials = trials![links_lead_somewhere];
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let steps = steps(&fs::read_to_string(&page).unwrap());
        let needs: &[Tool] = if steps.iter().any(|step| step.needs_jdk) { &[Tool::Jdk] } else { &[] };
        if !steps.is_empty() {
            let name = format!("manual::{}", page.file_stem().unwrap().display());
            trials.push(trial(&name, needs, move || run_page(&page, &steps)));
        }
    }
    trials
}

fn steps(page: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut fence = None;
    for (index, line) in page.lines().enumerate() {
        if let Some(tag) = line.strip_prefix("```") {
            fence = fence.is_none().then_some(tag);
        } else if let Some(tag @ ("console" | "console,jdk")) = fence {
            if let Some(typed) = line.strip_prefix("$ ") {
                let (words, needs_jdk) = (words(typed), tag != "console");
                steps.push(Step {
                    line: index + 1,
                    words,
                    input: String::new(),
                    expected: vec![],
                    status: 0,
                    needs_jdk,
                });
                continue;
            }
            let step = steps.last_mut().expect("a block starts with a command");
            if step.words.last().is_some_and(|word| word == "\\") {
                step.words.pop();
                step.words.extend(words(line));
            } else if let Some(typed) = line.strip_prefix("rolecall> ") {
                step.input += &format!("{typed}\n");
            } else if let Some(status) = line.strip_prefix("[exit ").and_then(|rest| rest.strip_suffix(']')) {
                step.status = status.parse().unwrap();
            } else {
                step.expected.push(line.trim_end().to_owned());
            }
        }
    }
    steps
}

fn words(line: &str) -> Vec<String> {
    let word = regex::Regex::new(r#"(?:'[^']*'|"[^"]*"|[^\s'"])+"#).unwrap();
    let quoted = regex::Regex::new(r#"'([^']*)'|"([^"]*)""#).unwrap();
    word.find_iter(line).map(|word| quoted.replace_all(word.as_str(), "$1$2").into_owned()).collect()
}

fn run_page(page: &Path, steps: &[Step]) {
    let scratch = Scratch::with(&[]);
    for folder in ["examples", "rules", "tests/cases"] {
        scratch.copy(&project(folder), folder);
    }
    let mut folder = scratch.path("");
    let no_jdk = regex::Regex::new(r"warning\[no-jdk\].*\n.*\n.*JAVA_HOME\n").unwrap();
    for step in steps {
        let mut program = match step.words[0].as_str() {
            "rolecall" => command(),
            tool @ ("java" | "javac") => Command::new(Tool::Jdk.path().join("bin").join(tool)),
            "cd" => {
                folder.push(&step.words[1]);
                continue;
            }
            other => panic!("{}:{}: cannot run {other}", page.display(), step.line),
        };
        let run = Run::of(program.current_dir(&folder).args(&step.words[1..]), &step.input);
        // Whether a JDK is installed is not what a page is about.
        let remarks = no_jdk.replace_all(&run.stderr, "");
        let output: Vec<&str> = run.stdout.lines().chain(remarks.lines()).collect();
        assert!(
            run.status == Some(step.status) && matches(&step.expected, &output),
            "{}:{}: exit {:?}, and printed:\n{}{}",
            page.display(),
            step.line,
            run.status,
            run.stdout,
            run.stderr
        );
    }
}

/// A line of `...` stands for any lines, and `...` within a line for any text.
fn matches(expected: &[String], output: &[&str]) -> bool {
    let same = |expected: &str, line: &str| {
        let parts: Vec<_> = expected.split("...").map(regex::escape).collect();
        regex::Regex::new(&format!("^{}$", parts.join(".*"))).unwrap().is_match(line.trim_end())
    };
    match expected {
        [] => output.iter().all(|line| line.is_empty()),
        [dots, rest @ ..] if dots.trim() == "..." => {
            (0..=output.len()).any(|skipped| matches(rest, &output[skipped..]))
        }
        [first, rest @ ..] => match output {
            [] => first.is_empty() && matches(rest, output),
            [line, later @ ..] => same(first, line) && matches(rest, later),
        },
    }
}

fn links_lead_somewhere() {
    let link = regex::Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let text = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        text.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> = pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")).collect();
    let readme = fs::read_to_string(project("README.md")).unwrap();
    for page in &pages {
        let name = page.file_name().unwrap().display();
        assert!(readme.contains(&format!("(docs/{name})")), "the README does not list {name}");
    }
    for page in pages.into_iter().chain(["README.md", "ARCHITECTURE.md"].map(project)) {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_heading = |wanted: regex::Match| {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted.as_str())
            };
            assert!(
                target.exists() && found.get(2).is_none_or(has_heading),
                "{} links to {}",
                page.display(),
                &found[0]
            );
        }
    }
}
