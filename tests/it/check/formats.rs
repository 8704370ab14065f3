use serde_json::json;

use super::{LEAKY_CORE, app, parsed};
use crate::support::{Run, Scratch};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        junit_has_a_case_for_each_check,
        github_gets_commands,
        gitlab_gets_issues,
        markdown_keeps_text_plain_and_short
    ]
}

/// One failure and one warning, in a file and with a reason that need escapes.
fn project() -> Scratch {
    let config = "[[forbid]]\nname = 'no: <web>'\nfrom = ['app.core']\nto = ['app.web']\nreason = \"100% | *all* @ann\\n&\"\n\
        [[cycles]]\nseverity = 'warning'";
    let scratch = app(config, "");
    scratch.write("src/a,b/Core.java", LEAKY_CORE);
    scratch
}

fn in_format(scratch: &Scratch, format: &str) -> Run {
    scratch.rolecall(["check", "--format", format]).exits(1)
}

fn junit_has_a_case_for_each_check() {
    let scratch = project();
    scratch.rolecall(["check", "--report", "junit=out/report.xml"]).exits(1).prints("FAIL");
    let text = scratch.read("out/report.xml");
    assert_eq!(in_format(&scratch, "junit").stdout, text);
    let document = roxmltree::Document::parse(&text).unwrap();
    let suite = document.root_element().first_element_child().unwrap();
    assert_eq!(["tests", "failures", "errors"].map(|name| suite.attribute(name).unwrap()), ["3", "1", "0"]);
    let cases = suite.children().filter(roxmltree::Node::is_element);
    let cases =
        cases.map(|case| (case.attribute("name").unwrap(), case.first_element_child().map(|it| it.tag_name().name())));
    assert!(cases.eq([("cycles", Some("system-out")), ("no: <web>", Some("failure")), ("readable-files", None)]));
    assert!(text.contains("src/a,b/Core.java:3: Core#run() calls app.web.Page"));
}

fn github_gets_commands() {
    let run = in_format(&project(), "github");
    let lines: Vec<_> = run.stdout.lines().collect();
    let message = "Core#run() calls app.web.Page: 100%25 | *all* @ann%0A&";
    assert_eq!(lines[0], format!("::error file=src/a%2Cb/Core.java,line=3,title=no%3A <web>::{message}"));
    assert!(lines[1].starts_with("::warning file=src/a%2Cb/Core.java,line=3,title=cycles::cut"));
}

fn gitlab_gets_issues() {
    let scratch = project();
    let issues = parsed(&in_format(&scratch, "gitlab"));
    assert_eq!((&issues[0]["check_name"], &issues[0]["severity"]), (&json!("cycles"), &json!("minor")));
    assert_eq!(issues[1]["location"], json!({"path": "src/a,b/Core.java", "lines": {"begin": 3}}));
    assert_eq!(issues[1]["severity"], "major");
    assert_ne!(issues[0]["fingerprint"], issues[1]["fingerprint"]);
    scratch.write("src/a,b/Core.java", format!("\n{LEAKY_CORE}"));
    assert_eq!(parsed(&in_format(&scratch, "gitlab"))[1]["fingerprint"], issues[1]["fingerprint"]);
    assert_eq!(parsed(&scratch.rolecall(["check", "--format", "gitlab", "--update-baseline"]).exits(0)), json!([]));
}

fn markdown_keeps_text_plain_and_short() {
    let scratch = project();
    in_format(&scratch, "markdown")
        .prints("#### ❌ no: &lt;web&gt;: 1 violation")
        .prints(r"| src/a,b/Core.java:3 | Core#run() calls app.web.Page: 100% \| \*all\* @&#8203;ann\\n&amp; |");
    let fields: String = (0..2000).map(|number| format!("app.web.Page p{number};")).collect();
    scratch.write("src/a,b/Core.java", format!("package app.core; public class Core {{ {fields} }}"));
    assert!(in_format(&scratch, "markdown").prints("And 1975 more.").stdout.len() < 65_536);
}
