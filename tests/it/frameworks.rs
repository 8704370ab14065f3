//! Spring, Jakarta and Guice, with none of their jars. Each fixture says in comments what is true of its lines.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{Scratch, project, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![spring, jakarta, guice, lombok_constructors_inject, beans_of_tests_stay_out_of_the_main_code]
}

/// `// serves: GET /a; GET /b` stands for the rows `said(line, "serves", ...)`.
const SAID: &str = r#"
.decl said(line: number, kind: symbol, text: symbol)
said(line, "serves", cat(verb, " ", path)) :- Endpoint(verb, path, method), Location(method, _, line).
said(line, "gets", other) :- Injects(class, other), Location(class, _, line), !match(".*Event", other).
said(line, "calls", callee) :- MayCall(method, callee), Method(callee), !Constructor(callee), Location(method, _, line),
    match("app.(By|Till|Sender|Editor).*", method).
said(line, "scheduled", "yes") :- scheduled(method), Location(method, _, line).
said(line, "bypasses", name) :- transactional_self_call(_, callee, _, line), SimpleName(callee, name).
said(line, "exposes", class) :- entity_in_endpoint(method, class), Location(method, _, line).
"#;

fn assert_as_marked(framework: &str) {
    let (folder, scratch) =
        (project(&format!("tests/cases/frameworks/{framework}")), Scratch::with(&[("said.dl", SAID)]));
    let source = fs::read_to_string(folder.join("App.java")).unwrap();
    let mut expected = BTreeSet::new();
    for (index, line) in source.lines().enumerate() {
        for (kind, texts) in line.split(" // ").skip(1).filter_map(|mark| mark.split_once(": ")) {
            expected.extend(texts.split("; ").map(|text| format!("{},{kind},{text}", index + 1).replace("app.", "")));
        }
    }
    scratch.copy(&folder, "src");
    let run = scratch.rolecall(["query", "said(l, k, t)", "src", "--rules", "said.dl", "--format", "csv"]).exits(0);
    let found: BTreeSet<String> = run.stdout.lines().skip(1).map(|row| row.replace("app.", "")).collect();
    assert!(expected.len() > 10);
    let (missed, wrong) = (Vec::from_iter(expected.difference(&found)), Vec::from_iter(found.difference(&expected)));
    assert!(missed.is_empty() && wrong.is_empty(), "missed: {missed:#?}\nwrong: {wrong:#?}");
}

fn spring() {
    assert_as_marked("spring");
    let reached = rolecall(["query", "endpoint_reaches(v, p, _, name)", "examples/orders/before", "--format", "csv"]);
    assert_eq!(reached.exits(0).stdout, "v,p,name\nGET,/orders/{id},findById\nPOST,/orders,save\n");
}

fn jakarta() {
    assert_as_marked("jakarta");
}

fn guice() {
    assert_as_marked("guice");
}

const PAY: &str = "import org.springframework.stereotype.Component;
    interface Pay {} @Component class Card implements Pay {}";

fn injects(files: &[(&str, &str)]) -> String {
    Scratch::with(files).rolecall(["query", "Injects(a, b)", ".", "--format", "csv"]).exits(0).stdout
}

fn lombok_constructors_inject() {
    let users = "import lombok.RequiredArgsConstructor; import javax.inject.Inject;
        import org.springframework.stereotype.Component;
        @Component class Cash implements Pay {}
        @Component @RequiredArgsConstructor class Shop { private final Pay cash; private Card notInjected; }
        @RequiredArgsConstructor(onConstructor = @__(@Inject)) class Stall { private final Card card; }
        @RequiredArgsConstructor class Plain { private final Card card; }";
    assert_eq!(injects(&[("Pay.java", PAY), ("Shop.java", users)]), "a,b\nShop,Cash\nStall,Card\n");
}

fn beans_of_tests_stay_out_of_the_main_code() {
    let shop = "@org.springframework.stereotype.Service class Shop { Shop(Pay pay) {} }";
    let fake = "@org.springframework.stereotype.Component @org.springframework.context.annotation.Primary
        class Fake implements Pay {}";
    let files = [("src/main/java/Pay.java", PAY), ("src/main/java/Shop.java", shop), ("src/test/java/Fake.java", fake)];
    assert_eq!(injects(&files), "a,b\nShop,Card\n");
}
