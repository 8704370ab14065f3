//! Mistakes in a pattern's directives.

use crate::support::Scratch;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        each_mistake_is_named_at_its_place,
        two_files_cannot_declare_one_pattern,
        a_role_with_one_player_warns_of_more,
        odds_give_a_probability_and_the_weaker_rival_yields,
    ]
}

fn each_mistake_is_named_at_its_place() {
    let good = ".pattern p(anchor a)\np(a) :- Class(a).\n";
    let cases = [
        (".pattern p(a)\np(a) :- Class(a).".to_owned(), "`p` has no anchor", "1:10"),
        (".pattern p(anchor a*)\np(a) :- Class(a).".into(), "exactly one player", "1:19"),
        (".pattern p(anchor a, a)\np(a, a) :- Class(a).".into(), "declared twice", "1:22"),
        (".pattern p(anchor a)\nq(a) :- Class(a).".into(), "no clause defines `p`", "1:10"),
        (".pattern p(anchor a, b)\np(a) :- Class(a).".into(), "write `p(a, b)`", "2:1"),
        (".pattern p(anchor a, b?)\np(a) :- Class(a).".into(), "no clause supplies the role `b`", "1:22"),
        (format!("{good}p.leaf(a, a) :- Class(a)."), "no role `leaf`", "3:1"),
        (format!("{good}.pattern q(anchor a)\nq(a) :- Class(a)."), "one pattern at most", "3:10"),
        (format!("{good}.confidence 1.5"), "from 0 to 1", "3:13"),
        (format!("{good}.odds -11"), "from -10 to 10", "3:7"),
        (format!("{good}.confidence 0.5\n.odds -1"), "both give the base", "3:13"),
        (format!("{good}.rival -0.2 b = state.context"), "`p` has no role `b`", "3:13"),
        (format!("{good}.rival -0.2 a = state"), "a role of another pattern", "3:17"),
        (format!("{good}.rival -0.2 a = stat.context"), "there is no pattern `stat`", "3:17"),
        (format!("{good}.rival -0.2 a = state.contxt"), "did you mean `context`", "3:17"),
        (format!("{good}.evidence +0.001 e(a) :- Class(a)."), "two decimals", "3:11"),
        (format!("{good}.evidence +0.1 p(a) :- Class(a)."), "a name of its own", "3:16"),
        (format!("{good}.evidence +0.1 e(a, b) :- Inherit(a, b)."), "write `e(a)`", "3:16"),
        (format!("{good}.evidence +0.1 e(a) :- Class(a).\n.evidence +0.2 e(a) :- Class(a)."), "another weight", "4:11"),
        (format!("{good}.variant v h(x) :- Class(x)."), "which instances it means", "3:12"),
        (".evidence +0.1 e(a) :- Class(a).".into(), "this file has none", "1:11"),
        (".pattern p(anchor a)\np(n) :- Location(_, _, n).".into(), "holds numbers", "1:10"),
    ];
    let scratch = Scratch::with(&[("A.java", "class A {}")]);
    for (rules, message, place) in cases {
        scratch.write("p.dl", rules);
        let run = scratch.rolecall(["patterns", "A.java", "--rules", "p.dl", "--pattern", "p"]);
        run.exits(2).complains(message).complains(&format!("p.dl:{place}"));
    }
}

fn two_files_cannot_declare_one_pattern() {
    let rules = ".pattern p(anchor a)\np(a) :- Class(a).";
    let scratch = Scratch::with(&[("one.dl", rules), ("two.dl", rules)]);
    scratch.rolecall(["rules", "list", "--rules", "."]).exits(2).complains("one.dl").complains("two.dl");
}

fn a_role_with_one_player_warns_of_more() {
    let rules = ".pattern p(anchor a, b)\np(a, b) :- Inherit(b, a).";
    let scratch = Scratch::with(&[("p.dl", rules), ("A.java", "class A {} class B extends A {} class C extends A {}")]);
    let run = scratch.rolecall(["patterns", "A.java", "--rules", "p.dl", "--pattern", "p"]);
    run.exits(0).complains("`b` has several players in p:A").prints("C");
}

fn odds_give_a_probability_and_the_weaker_rival_yields() {
    let pattern = |name: &str, odds: &str, other: &str| {
        format!(".pattern {name}(anchor a)\n.odds {odds}\n{name}(a) :- Class(a).\n.rival -3 a = {other}.a")
    };
    let (p, q) = (pattern("p", "+2", "q"), pattern("q", "+1", "p"));
    let scratch = Scratch::with(&[("p.dl", &p), ("q.dl", &q), ("A.java", "class A {}")]);
    let only =
        |id| scratch.rolecall(["patterns", "A.java", "--rules", ".", "--pattern", id, "--all", "--details"]).exits(0);
    only("p").prints("a probability of 0.88");
    only("q").prints("explains A too").prints("-2.00  in all").prints("a probability of 0.11");
}
