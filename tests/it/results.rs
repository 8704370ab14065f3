//! What the commands print is there as relations too.

use std::collections::BTreeSet;

use crate::support::{Run, Scratch, command, project, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        plays_has_the_rows_of_patterns,
        weak_candidates_have_a_confidence_and_play_nothing,
        a_check_can_forbid_a_pattern,
        a_misspelt_pattern_fails_its_check,
        why_goes_through_a_result_to_the_source,
        chart_verdicts_and_violations_can_be_asked_for,
        a_result_cannot_feed_itself,
        results_follow_rules_that_are_loaded_later,
        run_verdicts_need_a_run,
    ]
}

const SHOP: &str = "examples/shop/src";
const ONE: &str = "public class One { private static final One IT = new One(); private One() {}
    public static One get() { return IT; } public void work() {} }";
const WEAK: &str = "public class Weak { static Weak kept = new Weak(); static Weak more() { return new Weak(); } }";
const NO_SINGLETON: &str = "/// {class} is a Singleton
.violation no_singleton(class)
no_singleton(class) :- Plays(class, \"singleton\", \"singleton\", _).";

fn cells(run: Run, columns: &[&str]) -> BTreeSet<Vec<String>> {
    let text = run.exits(0).stdout;
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers().unwrap().clone();
    let places: Vec<_> = columns.iter().map(|name| header.iter().position(|own| own == *name).unwrap()).collect();
    reader.records().map(Result::unwrap).map(|row| places.iter().map(|&at| row[at].to_owned()).collect()).collect()
}

fn plays_has_the_rows_of_patterns() {
    let columns = ["element", "role", "pattern", "instance"];
    let printed = cells(rolecall(["patterns", SHOP, "--format", "csv"]), &columns);
    let asked =
        cells(rolecall(["query", "Plays(element, role, pattern, instance)", SHOP, "--format", "csv"]), &columns);
    assert!(printed.len() > 50);
    assert_eq!(asked, printed);
}

fn weak_candidates_have_a_confidence_and_play_nothing() {
    let scratch = Scratch::with(&[("src/One.java", ONE), ("src/Weak.java", WEAK)]);
    let ask = |goal| scratch.rolecall(["query", goal, "src", "--format", "csv"]).exits(0).stdout;
    assert_eq!(ask("Confidence(i, _percent), _percent < 50"), "i\nsingleton:Weak\n");
    assert_eq!(ask("Plays(c, \"singleton\", _, _)"), "c\nOne\n");
    scratch.rolecall(["whynot", "Plays(\"Weak\", _, _, _)", "src"]).exits(0).prints(">= 50");
}

fn a_check_can_forbid_a_pattern() {
    let scratch = Scratch::with(&[("src/Weak.java", WEAK), ("gate.dl", NO_SINGLETON)]);
    scratch.rolecall(["check", "src", "--rules", "gate.dl"]).exits(0);
    scratch.write("src/One.java", ONE);
    scratch.rolecall(["check", "src", "--rules", "gate.dl"]).exits(1).prints("One.java:1").prints("One is a Singleton");
}

fn a_misspelt_pattern_fails_its_check() {
    let rule = NO_SINGLETON.replace("\"singleton\", _", "\"singelton\", _");
    let scratch = Scratch::with(&[("src/One.java", ONE), ("gate.dl", &rule)]);
    scratch.rolecall(["check", "src", "--rules", "gate.dl"]).exits(1).prints("did you mean `singleton`?");
}

fn why_goes_through_a_result_to_the_source() {
    let why = rolecall(["why", "Plays(\"Product\", \"leaf\", \"composite\", _)", SHOP, "--full"]).exits(0);
    why.prints("has a confidence of").prints("points, as").prints("[composite.leaf").prints("Product.java:");
}

fn chart_verdicts_and_violations_can_be_asked_for() {
    let scratch = Scratch::with(&[("src/One.java", ONE), ("gate.dl", NO_SINGLETON)]);
    scratch.write("rolecall.toml", "version = 1\nrules = [\"gate.dl\"]");
    let goal = "Violation(check, subject, _, standing, file, line)";
    let found = scratch.rolecall(["query", goal, "src", "--format", "csv"]).exits(0);
    assert_eq!(found.stdout, "check,subject,standing,file,line\nno_singleton,One,new,One.java,1\n");
    scratch
        .rolecall(["why", goal, "src", "--full"])
        .exits(0)
        .prints("One is a Singleton")
        .prints("its constructors are private");

    scratch.copy(&project("examples/shop"), "shop");
    let verdicts = || scratch.rolecall(["query", "ChartVerdict(c, v)", "shop/src", "--format", "csv"]).exits(0).stdout;
    assert_eq!(verdicts(), "c,v\ngateways,holds\n");
    let wrapper = "shop/src/shop/payment/GatewayWrapper.java";
    scratch.write(wrapper, scratch.read(wrapper).replace("implements PaymentGateway", ""));
    assert_eq!(verdicts(), "c,v\ngateways,fails\n");
    scratch.rolecall(["why", "ChartVerdict(_, \"fails\")", "shop/src"]).exits(0).prints("GatewayWrapper.java:");
}

fn a_result_cannot_feed_itself() {
    let pattern = ".pattern star(anchor star)\nstar(class) :- Plays(class, _, _, _).";
    let check = ".violation again(check)\nagain(check) :- Violation(check, _, _, _, _, _).";
    let scratch = Scratch::with(&[("src/One.java", ONE), ("star.dl", pattern), ("again.dl", check)]);
    scratch.rolecall(["patterns", "src", "--rules", "star.dl"]).exits(2).complains("circular-result");
    scratch.rolecall(["check", "src", "--rules", "again.dl"]).exits(2).complains("circular-result");
}

fn results_follow_rules_that_are_loaded_later() {
    let pattern = ".pattern any(anchor class)\nany(class) :- Class(class).";
    let scratch = Scratch::with(&[("src/One.java", ONE), ("any.dl", pattern)]);
    let script = "Plays(_, _, p, _)\n:load any.dl\nPlays(_, _, p, _)\n";
    let run = Run::of(command().current_dir(scratch.path("")).args(["src", "--format", "csv"]), script).exits(0);
    assert_eq!(run.stdout, "p\nsingleton\np\nany\nsingleton\n");
}

fn run_verdicts_need_a_run() {
    rolecall(["query", "RunVerdict(i, v)", SHOP]).exits(2).complains("--trace");
    let goal = "RunVerdict(i, v), Candidate(_, _, \"observer\", i)";
    rolecall(["query", goal, SHOP, "--trace", "examples/protocol/buffered.jsonl"]).exits(0).prints("not-exercised");
}
