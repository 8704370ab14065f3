//! One run reports every error of a file, each at its place.

use crate::support::{Scratch, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![in_charts, in_specifications, in_mappings, in_documented_architectures, in_acme, in_constraints]
}

/// Runs `command`, in which `FILE` has `text`, and holds the places of its errors to `expected`, each `line:column`.
#[track_caller]
fn assert_errors(command: &str, text: &str, expected: &str) {
    let scratch = Scratch::with(&[("FILE", text), ("src/A.java", "class A {}")]);
    scratch.write("events.xml", std::fs::read_to_string(project("examples/chat/events.xml")).unwrap());
    scratch.write("trace.csv", "event,method,object\ninvoke,A#f(),@1\n");
    let errors = scratch.rolecall(command.split(' ')).exits(2).stderr;
    let places: Vec<_> = errors.lines().filter_map(|line| line.trim().strip_prefix("--> FILE:")).collect();
    assert_eq!(places.join(" "), expected, "\n{errors}");
}

fn in_charts() {
    let command = "verify FILE src";
    assert_errors(command, "a, b in Class\nInherit(a b)\nAbstract(a)\nc in ?\nMember(a,, b)\n", "2:11 4:6 5:10");
    assert_errors(command, "a in Class\nInherits(a, a)\nAbstract(b)\n", "2:1 3:10");
}

fn in_specifications() {
    let command = "trace check FILE trace.csv";
    let text = "property a(x) {
event e = x.f(;
event g = x.g();
assert e until;
}
property b(x) {
event e = x.f();
machine {
initial s;
s -> : e;
s -> t e;
}
}
property (x) { assert true; }";
    assert_errors(command, text, "2:15 4:15 10:6 11:8 14:10");
    assert_errors(command, "property a(x) { assert e; }\nproperty b(x) { assert y.f(); }", "1:24 2:24");
}

fn in_mappings() {
    let command = "discover FILE events.xml";
    let text = "rule A {
input { init $e }
trigger {? $e/@id = ?}
action {? let $x = 1 ?}
}
composition C {
rule B { input { init $e; } trigger {? $e[1] ?}
}
}
rule D { output }";
    assert_errors(command, text, "2:17 3:21 4:18 7:42 10:17");
    assert_errors(command, "rule A { input { no $e; } }\nrule B { input { none $e; } }\nA.$e -> B.$e", "1:18 2:18");
}

const DOCUMENTED: &str = "discover client-server events.xml --documented FILE";

fn in_documented_architectures() {
    assert_errors(DOCUMENTED, "component : T\ncomponent B\nconnector C from\nignore ,\n", "1:11 4:1 4:8");
    assert_errors(DOCUMENTED, "component A\ncomponent A\nconnector C from X to Y\n", "2:11 3:18 3:23");
}

fn in_acme() {
    let text = "System S = {\nComponnt a;\nComponent;\nAttachment a to b;\nAttachment a.p to c.r;\n}";
    assert_errors(DOCUMENTED, text, "2:1 3:1 4:1 5:19");
}

fn in_constraints() {
    let text = "accept(p) :- GeneratedClass(p _, _).\nreject(0).\nreject(p) :- , .\n";
    assert_errors("refactor generate --sample 1 --constraint FILE", text, "1:31 3:14");
}
