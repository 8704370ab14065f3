//! Our model checker against SPIN, on random programs and random formulas.

use std::process::Command;

use fastrand::Rng;

use super::outcomes;
use crate::support::{Run, Scratch, Tool};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![the_checker_agrees_with_spin needs Spin]
}

const PROGRAMS: usize = 6;
const FORMULAS: usize = 16;

fn statement(rng: &mut Rng, depth: usize, may_call_helper: bool) -> String {
    let block =
        |rng: &mut Rng| (0..rng.usize(1..3)).map(|_| statement(rng, depth - 1, may_call_helper)).collect::<String>();
    match if depth == 0 { rng.u8(4..10) } else { rng.u8(..8) } {
        0 | 1 => format!("if (x) {{ {} }} else {{ {} }} ", block(rng), block(rng)),
        2 => format!("while (x) {{ {} }} ", block(rng)),
        3 => format!("if (x) {{ {} return; }} ", block(rng)),
        4 if may_call_helper => "help(); ".into(),
        _ => format!("{}(); ", rng.choice(['a', 'b', 'c']).unwrap()),
    }
}

/// SPIN takes long over a formula with many `next`, so only small ones get one.
fn formula(rng: &mut Rng, depth: usize, may_look_next: &mut bool) -> String {
    let operators =
        ["not", "always", "eventually", "next", "and", "and", "and", "or", "implies", "until", "until", "unless"];
    let operator = *rng.choice(&operators).unwrap();
    if depth == 0 || (operator == "next" && !std::mem::take(may_look_next)) {
        return rng.choice(["a", "b", "c", "not a", "not b", "ends", "deep"]).unwrap().into();
    }
    let mut operand = || formula(rng, depth - 1, may_look_next);
    match operator {
        "not" | "always" | "eventually" | "next" => format!("({operator} {})", operand()),
        _ => format!("({} {operator} {})", operand(), operand()),
    }
}

fn the_checker_agrees_with_spin() {
    let (scratch, rng) = (Scratch::with(&[]), &mut Rng::with_seed(7));
    for program in 0..PROGRAMS {
        let mut body = |may_call_helper| (0..2).map(|_| statement(rng, 2, may_call_helper)).collect::<String>();
        let (run, help) = (body(true), body(false));
        let steps = "private void a() {} private void b() {} private void c() {}";
        let class = format!(
            "class P{program} {{ boolean x; {steps} void run() {{ {run} }} private void help() {{ {help} }} }}"
        );
        scratch.write(&format!("src/P{program}.java"), class);
    }
    for at in 0..FORMULAS {
        scratch.write(&format!("rules/f{at}.dl"), format!(".pattern f{at}(anchor host)\nf{at}(host) :- Class(host)."));
        let events = "event a = @host.a(); event b = @host.b(); event c = @host.c(); \
                      event ends = @host.run() returns _; event deep = @host.c() within _.help();";
        let formula = formula(rng, 2 + at % 2, &mut (at % 2 == 0));
        scratch.write(&format!("rules/f{at}.tl"), format!("behavior shows {{ {events} assert {formula}; }}"));
    }
    let ids = (0..FORMULAS).map(|at| format!("f{at}")).collect::<Vec<_>>().join(",");
    let behavior = |flags: &[&str]| {
        scratch.rolecall([&["behavior", "src", "--rules", "rules", "--pattern", &ids], flags].concat())
    };
    let ours = outcomes(behavior(&["--format", "json"]));
    behavior(&["--format", "promela", "--out", "models"]).exits(0);

    let tool = |program: &std::path::Path, args: &[&str]| {
        Run::of(Command::new(program).args(args).current_dir(scratch.path("")), "").exits(0)
    };
    let (mut shown, mut claims) = (0, String::new());
    for program in 0..PROGRAMS {
        // The formulas share their events, so one compiled model serves them all.
        let export = |at| scratch.read(&format!("models/f{at}-P{program}.pml"));
        let parts = |at| {
            export(at)
                .split_once("\nbool")
                .unwrap()
                .1
                .split_once("ltl never_shown")
                .map(|(model, claim)| (model.to_owned(), claim.to_owned()))
                .unwrap()
        };
        let mut text = format!("bool{}", parts(0).0);
        for at in 0..FORMULAS {
            assert_eq!(parts(at).0, parts(0).0);
            if program == 0 {
                text += &format!("ltl f{at}{}", parts(at).1);
            }
        }
        if program > 0 {
            // What SPIN made of the formulas the first time, which is most of its work.
            text += &claims;
        }
        scratch.write("all.pml", text);
        tool(&Tool::Spin.path(), &["-a", "all.pml"]);
        if program == 0 {
            claims = scratch.read("_spin_nvr.tmp");
        }
        tool("cc".as_ref(), &["-w", "-DNOREDUCE", "-o", "pan", "pan.c"]);
        for at in 0..FORMULAS {
            let report = tool(&scratch.path("pan"), &["-a", "-w14", "-n", "-N", &format!("f{at}")]).stdout;
            assert!(report.contains("errors: ") && !report.contains("too small"), "{report}");
            let theirs = if report.contains("errors: 0") { "absent" } else { "shown" };
            let case = format!(
                "{}\n{}",
                scratch.read(&format!("src/P{program}.java")),
                scratch.read(&format!("rules/f{at}.tl"))
            );
            assert_eq!(ours[&format!("f{at}:P{program}")], theirs, "{case}");
            shown += usize::from(theirs == "shown");
        }
    }
    let cases = PROGRAMS * FORMULAS;
    assert!((cases / 6..cases * 5 / 6).contains(&shown), "{shown} of {cases} were shown");
}
