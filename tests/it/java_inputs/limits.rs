//! Inputs that are small on disk and would be huge to follow.

use super::{ask, class_file, jar, run};
use crate::support::Scratch;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        an_archive_that_expands_too_far_is_refused,
        build_files_cannot_multiply,
        a_file_of_too_many_tokens_or_stray_bytes_is_skipped,
        code_with_too_many_values_leaves_its_declarations,
        types_and_views_stay_small,
    ]
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn an_archive_that_expands_too_far_is_refused() {
    let (scratch, zeros) = (Scratch::with(&[]), vec![0; 33 << 20]);
    scratch.write("classes.jar", jar(&[("A.class", &zeros), ("B.class", &zeros)]));
    run(&scratch, &["doctor", "classes.jar"]).exits(2).complains("more than the limit of 50 times its size");
    scratch.write("jars.jar", jar(&[("A.class", &class_file("A", "B")), ("a.jar", &zeros), ("b.jar", &zeros)]));
    run(&scratch, &["doctor", "jars.jar"]).exits(0).complains("b.jar: its archive expands to more than the limit");
}

fn build_files_cannot_multiply() {
    let scratch = Scratch::with(&[
        ("entity/pom.xml", "<!DOCTYPE project [<!ENTITY e 'x'>]><project>&e;</project>"),
        ("entity/A.java", "class A {}"),
        ("script/build.gradle", &format!("x = '{}'\napi 'g:$x:1'", "y".repeat(5000))),
        ("script/B.java", "class B {}"),
    ]);
    let id = |number| format!("<groupId>g</groupId><artifactId>m{number}</artifactId><version>1</version>");
    for number in 0..30 {
        let imports = format!("<dependency>{}<scope>import</scope></dependency>", id(number + 1)).repeat(3);
        let managed = format!("<dependencies>{imports}<dependency>{}</dependency></dependencies>", id(0));
        let long = format!("<properties><x>{}</x></properties>", "y".repeat(5000));
        let needs = "<dependencies><dependency><groupId>${x}</groupId></dependency></dependencies>";
        let rest = format!("{long}{needs}<dependencyManagement>{managed}</dependencyManagement>");
        scratch.write(&format!("m{number}/pom.xml"), format!("<project>{}{rest}</project>", id(number)));
        scratch.write(&format!("m{number}/M.java"), format!("class M{number} {{}}"));
    }
    let report = run(&scratch, &["doctor", "."]).exits(0).prints("32 classes").complains("it declares XML entities");
    report.prints("${x}:").prints("g:$x:1");
}

fn a_file_of_too_many_tokens_or_stray_bytes_is_skipped() {
    let scratch = Scratch::with(&[
        ("A.java", "class A {}"),
        ("Long.java", &format!("class Long {{ int[] all = {{{}}}; }}", "1,".repeat(1_500_000))),
        ("Stray.java", &"# `a` \\b\n".repeat(300)),
    ]);
    (run(&scratch, &["doctor", "."]).exits(0).prints("1 class"))
        .complains("skipped Long.java: it is over the limit of 3 million tokens")
        .complains("skipped Stray.java: it has too many syntax errors to be Java");
}

fn code_with_too_many_values_leaves_its_declarations() {
    let variables = numbered(2100, |number| format!("int v{number} = 0; v{number}++;"));
    let text = format!("class A {{ void m(int n) {{ m(n); {variables} {} }} }}", "while (n > 0) n--;".repeat(2100));
    let scratch = Scratch::with(&[("A.java", &text)]);
    for _with_and_without_the_cache in 0..2 {
        let report = run(&scratch, &["query", "Method(m), !Call(m, _)", "."]).exits(0).prints("A#m(int)");
        report.complains("A.java: its code was not read, as it is over the limit of 4 million values");
    }
}

fn types_and_views_stay_small() {
    let bounds = numbered(40, |number| format!(", T{} extends Pair<T{number}, T{number}>", number + 1));
    let (doubled, wildcards) = (".doubled".repeat(100), ", ?".repeat(40));
    let (filters, tests) =
        (".skip(1)".repeat(400), numbered(3000, |number| format!(" && o instanceof Pair p{number}")));
    let text = format!(
        "class Pair<X, Y> {{ Pair<Pair<X, Y>, Pair<X, Y>> doubled; void end() {{}} }}
         class Wide<T0{bounds}> {{ T40 last; }}
         class A {{ <X> X same(X x) {{ return x; }}
           void fields(Pair<A, A> pair) {{ (true ? pair{doubled} : pair{doubled}).end(); }}
           void captures(Wide<?{wildcards}> wide) {{ same(wide.last).end(); }}
           void bindings(Object o) {{ if (true{tests}) p0.end(); }}
           void views(java.util.List<A> all) {{ all.stream(){filters}; }} }}"
    );
    let scratch = Scratch::with(&[
        ("A.java", &text),
        ("Object.java", "package java.lang; public class Object { @lombok.experimental.Delegate Runnable other; }"),
    ]);
    assert_eq!(ask(&scratch, "Call(m, \"Pair#end()\")", &["."]).len(), 3);
    // Each of the 401 views shows those before it.
    assert_eq!(ask(&scratch, "n = count : { ViewOf(_, _) }", &["."]), [(401 * 402 / 2).to_string()]);
}
