//! Each mistake gets its code, its place and a hint.

use super::engine;

#[track_caller]
fn refuses(rules: &str, code: &str, parts: &[&str]) {
    let Err(error) = engine(rules) else { panic!("accepted: {rules}") };
    assert_eq!(error.code(), code, "{error}");
    parts.iter().for_each(|part| assert!(error.to_string().contains(part), "no `{part}` in\n{error}"));
}

#[test]
fn names_and_arities() {
    refuses("edge(1, 2).\np(x) :- egde(x, _).", "unknown-relation", &["main.dl:2:9", "did you mean `edge`"]);
    refuses("edge(a, b) :- a = 1, b = 2.\np(x) :- edge(x).", "arity", &["main.dl:2:9", "it is `edge(a, b)`"]);
    refuses("a(1). p(x) :- a+(x, _).", "arity", &["two columns"]);
    refuses("p(x) :- x = strlne(\"a\").", "unknown-function", &["did you mean `strlen`"]);
    refuses(".use nothing", "unknown-module", &["main.dl:1:6"]);
    refuses(".delc a(x: number)", "syntax", &["did you mean `.decl`"]);
    refuses("a(1)\nb(2).", "syntax", &["main.dl:2:1", "missing"]);
}

#[test]
fn types() {
    refuses(
        "a(1). b(\"x\").\np(x) :- a(x), b(x).",
        "type",
        &["main.dl:2:17", "`x` is a number, but a symbol is needed"],
    );
    let declared = "/// A letter\n.type A <: symbol\n.type B <: symbol\n.decl a(x: A)\n.decl b(x: B)\n";
    refuses(&format!("{declared}p(x) :- a(x), b(x)."), "type", &["both the types `A` and `B`", "`A`: A letter"]);
    refuses(&format!("{declared}a(x) :- b(x)."), "type", &["as(x, A)"]);
    refuses(".type A = B\n.type B = A", "type", &["defined by itself"]);
    refuses(".decl a(x: number)\na(2147483648).", "type", &["main.dl:2:3"]);
}

#[test]
fn variables_that_nothing_binds() {
    refuses("a(1).\np(x, other) :- a(x), a(ohter).", "unbound-variable", &["main.dl:2:6", "did you mean `ohter`"]);
    refuses("a(1).\np(x) :- a(x), !a(y).", "unbound-variable", &["`y`", "a negation binds nothing"]);
    refuses("a(1).\np(x) :- x = y + 1.", "unbound-variable", &["variable `y`"]);
    refuses("a(1, 2).\np(x, n) :- n = count : a(x, _).", "unbound-variable", &["bound only inside"]);
    refuses("p(_).", "unbound-variable", &["`_`"]);
}

#[test]
fn negation_and_aggregates_in_a_cycle() {
    refuses(
        "n(1).\na(x) :- n(x), !b(x).\nb(x) :- c(x).\nc(x) :- a(x).",
        "unstratified",
        &["main.dl:2:15", "a -> b -> c -> a"],
    );
    refuses("a(n) :- n = count : a(_).", "unstratified", &["an aggregate", "a -> a"]);
}

#[test]
fn features_of_souffle_that_are_missing_are_named() {
    for (rules, feature) in
        [(".lattice T<> {}", "lattices"), ("a(@f(1)).", "functors"), (".functor f(x: number): number", "functors")]
    {
        refuses(rules, "unsupported", &[feature]);
    }
}

#[test]
fn input_that_is_too_large_is_refused_and_a_long_chain_of_rules_is_not() {
    refuses(&format!("p(x) :- x = 1{}.", " + 1".repeat(100_000)), "too-large", &["limit"]);
    refuses(&format!("a(1). p(1) :- {}a(1).", "!".repeat(100_000)), "too-large", &["limit"]);
    refuses(&format!("a(1). p(1) :- a(1){}.", ", (a(1); a(2))".repeat(40)), "too-large", &["alternatives"]);
    refuses(&format!("a(1). p(x) :- a(x){}.", ", x <= x".repeat(2000)), "too-large", &["2000 conditions"]);
    refuses(&format!("a(1). p(n) :- n = count : {{ a(x){} }}.", ", a(x)".repeat(2000)), "too-large", &["conditions"]);
    let wide = format!("a(1). p(1) :- {}a(1){}.", "(a(1); a(2)), ".repeat(12), ", a(1)".repeat(100));
    refuses(&wide, "too-large", &["in all its alternatives"]);
    let chain: String = (0..3000).map(|link| format!("r{}(x) :- r{link}(x).\n", link + 1)).collect();
    assert_eq!(super::answers(&format!("r0(1).\n{chain}"), "r3000(x)"), "1");
}
