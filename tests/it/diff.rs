//! `rolecall diff`, and rules about two versions.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{Run, Scratch, command, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        comments_order_and_tests_are_no_change,
        renames_and_moves_are_followed,
        a_lost_instance_says_why,
        players_come_and_go,
        cycles_form_grow_and_dissolve,
        the_api_is_compared_as_its_users_see_it,
        a_chart_stops_holding,
        markdown_draws_dependencies_and_keeps_text_as_text,
        a_large_change_fits_a_comment,
        rules_ask_about_both_versions,
        a_revision_has_the_diagrams_of_its_configuration needs Git,
        revisions_are_versions needs Git,
        bad_versions_are_refused needs Git,
        a_library_that_one_version_lacks_is_no_change needs Jdk,
    ]
}

/// The example shop twice, as `before` and `after`.
fn shops() -> Scratch {
    let scratch = Scratch::with(&[]);
    ["before", "after"].iter().for_each(|name| scratch.copy(&project("examples/shop"), name));
    scratch
}

/// Replaces a text in the names and the contents of all files of `after`.
fn replace(scratch: &Scratch, old: &str, new: &str) {
    let files = ignore::Walk::new(scratch.path("after")).flatten().map(ignore::DirEntry::into_path);
    for file in files.filter(|path| path.is_file()).collect::<Vec<_>>() {
        let (text, name) = (fs::read_to_string(&file).unwrap(), file.strip_prefix(scratch.path("")).unwrap());
        fs::remove_file(&file).unwrap();
        scratch.write(&name.to_str().unwrap().replace(old, new), text.replace(old, new));
    }
}

fn compared(scratch: &Scratch) -> Value {
    serde_json::from_str(&scratch.rolecall(["diff", "before", "after", "--format", "json"]).exits(0).stdout).unwrap()
}

/// Each entry of a topic as its change, its text and its notes.
fn entries(diff: &Value, topic: &str) -> Vec<String> {
    let of = |change: &'static str| {
        diff[topic][change].as_array().unwrap().iter().map(move |entry| {
            let notes =
                entry["notes"].as_array().unwrap().iter().map(|note| format!("; {}", note["text"].as_str().unwrap()));
            let mark = if entry["breaking"] == true { "!" } else { "" };
            format!("{change}{mark} {}{}", entry["text"].as_str().unwrap(), notes.collect::<String>()).replace('`', "")
        })
    };
    ["added", "removed", "changed"].into_iter().flat_map(of).collect()
}

fn two(before: &[(&str, &str)], after: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(&[]);
    for (version, files) in [("before", before), ("after", after)] {
        files.iter().for_each(|(name, text)| scratch.write(&format!("{version}/{name}"), text));
    }
    scratch
}

fn comments_order_and_tests_are_no_change() {
    let scratch = shops();
    replace(&scratch, "package ", "// A new header.\n\npackage ");
    scratch
        .write("after/src/test/java/shop/ItemTest.java", "package shop; public class ItemTest { java.sql.Date date; }");
    scratch.rolecall(["diff", "before", "after"]).exits(0).prints("The design did not change.");
    let [one, other] = ["public void a() { new Object() {}; }", "public void b() { new Thread() { int x; }; }"];
    scratch.write("before/src/A.java", format!("public class A {{ {one} {other} }}"));
    scratch.write("after/src/A.java", format!("public class A {{ {other} {one} private int added; }}"));
    scratch.rolecall(["diff", "before", "after"]).exits(0).prints("The design did not change.");
}

fn renames_and_moves_are_followed() {
    let scratch = shops();
    for (old, new) in [("OrderListener", "OrderWatcher"), ("orderPlaced", "placed"), ("shop.payment", "shop.billing")] {
        replace(&scratch, old, new);
    }
    let diff = compared(&scratch);
    for topic in ["patterns", "dependencies", "cycles", "charts"] {
        assert_eq!(entries(&diff, topic), [""; 0]);
    }
    let renames = [
        "changed package shop.payment is now shop.billing",
        "changed shop.order.OrderListener is now shop.order.OrderWatcher",
    ];
    assert_eq!(entries(&diff, "renames"), renames);
    let api = entries(&diff, "api");
    assert!(api.iter().all(|entry| entry.starts_with("changed! ")), "{api:#?}");
    assert!(
        api.contains(&"changed! OrderWatcher#placed(Order); was OrderListener#orderPlaced(Order)".into()),
        "{api:#?}"
    );
}

const ONE: &str = "public class One { private static final One IT = new One(); private One() {} private int uses;
    public static One get() { return IT; } public void work() { uses++; } }";

fn a_lost_instance_says_why() {
    let broken = ONE.replace("private static final One IT = new One();", "").replace("return IT", "return new One()");
    let scratch = two(&[("One.java", ONE)], &[("One.java", &broken)]);
    let diff = compared(&scratch);
    let lost = &diff["patterns"]["removed"][0];
    assert_eq!([&lost["pattern"], &lost["instance"]], ["singleton", "singleton:One"]);
    assert!(lost["notes"][0]["text"].as_str().unwrap().starts_with("no longer so: "), "{lost}");
    scratch.rolecall(["diff", "after", "before"]).exits(0).prints("+ singleton One");
    let gone = two(&[("One.java", ONE)], &[("Two.java", "class Two {}")]);
    assert_eq!(entries(&compared(&gone), "patterns"), ["removed singleton One; One is gone"]);
}

fn players_come_and_go() {
    let scratch = shops();
    let voucher = scratch.read("after/src/shop/order/Voucher.java");
    scratch.write("after/src/shop/order/Coupon.java", voucher.replace("Voucher", "Coupon"));
    let changed = entries(&compared(&scratch), "patterns");
    assert!(
        changed.iter().any(|it| it.starts_with("changed strategy") && it.contains("new concrete strategy: Coupon")),
        "{changed:#?}"
    );
    scratch.write("before/src/shop/order/Coupon.java", voucher.replace("Voucher", "Coupon"));
    scratch.write("after/src/shop/order/Coupon.java", "package shop.order; public class Coupon {}");
    let changed = entries(&compared(&scratch), "patterns");
    assert!(changed.iter().any(|it| it.contains("no longer concrete strategy: Coupon; no")), "{changed:#?}");
}

fn packages(edges: &str) -> Vec<(String, String)> {
    let class = |from: char| {
        let uses = edges.split(' ').filter_map(|edge| edge.strip_prefix(from));
        let fields: String = uses.map(|to| format!("x.y.{to}.C {to};")).collect();
        (format!("{from}/C.java"), format!("package x.y.{from}; public class C {{ {fields} }}"))
    };
    "abcd".chars().map(class).collect()
}

fn graphs(before: &str, after: &str) -> Scratch {
    let scratch = Scratch::with(&[]);
    for (version, edges) in [("before", before), ("after", after)] {
        packages(edges).iter().for_each(|(name, text)| scratch.write(&format!("{version}/{name}"), text));
    }
    scratch
}

fn cycles_form_grow_and_dissolve() {
    let formed = compared(&graphs("ab bc cd", "ab bc ca"));
    let cycle = "added ..a, ..b, ..c now depend on each other; new cycle ..c → ..a → ..b → ..c, as C#a uses C";
    assert_eq!(entries(&formed, "cycles"), [cycle]);
    assert_eq!(entries(&formed, "dependencies"), ["added ..c → ..a; C#a uses C", "removed ..c → ..d; C#d used C"]);
    let new = &formed["dependencies"]["added"][0];
    assert_eq!([&new["from"], &new["to"], &new["notes"][0]["file"]], ["x.y.c", "x.y.a", "c/C.java"]);
    let grown = compared(&graphs("ab ba bc", "ab ba bc ca"));
    assert_eq!(grown["cycles"]["changed"][0]["joined"], serde_json::json!(["x.y.c"]));
    assert_eq!(
        entries(&compared(&graphs("ab ba", "ab")), "cycles"),
        ["removed ..a, ..b no longer depend on each other"]
    );
    assert_eq!(entries(&compared(&graphs("ab ba", "ab ba cd")), "cycles"), [""; 0]);
}

fn the_api_is_compared_as_its_users_see_it() {
    let before = "public class A extends B { public int gone() { return 1; } public void hidden() {} public int typed() { return 0; }
        public void pulledUp() {} public void widened(int a) {} public void old() {} public String toString() { return null; }
        public static class Inner { public void m() {} } }";
    let after = "public class A extends B { public int fresh() { return 2; } private void hidden() {} public long typed() { return 0; }
        public void widened(int a, int b) {} @Deprecated public void old() throws IllegalStateException {}
        public int hashCode() { return 0; } private void helper() {} }";
    let scratch = two(
        &[
            ("A.java", before),
            ("B.java", "public class B {}"),
            ("I.java", "public interface I {}"),
            ("M.java", "public @interface M {}"),
        ],
        &[
            ("A.java", after),
            ("B.java", "public class B { public void pulledUp() {} }"),
            ("I.java", "public interface I { void must(); }"),
            ("M.java", "public @interface M { int size() default 0; }"),
        ],
    );
    let expected = [
        "added A#fresh()",
        "added B#pulledUp()",
        "added! I#must(); is abstract, so each implementation must have it",
        "added M#size()",
        "removed! A#gone()",
        "removed! A#hidden(); is no longer public",
        "removed! A$Inner",
        "changed A#old(); is now deprecated",
        "changed! A#typed(); has the type long, and had int",
        "changed! A#widened(int,int); was A#widened(int)",
    ];
    assert_eq!(entries(&compared(&scratch), "api"), expected);
}

fn a_chart_stops_holding() {
    let scratch = shops();
    replace(&scratch, "GatewayWrapper implements PaymentGateway", "GatewayWrapper");
    let charts = entries(&compared(&scratch), "charts");
    assert!(charts.len() == 1 && charts[0].starts_with("removed gateways no longer holds; "), "{charts:#?}");
    scratch.rolecall(["diff", "after", "before"]).exits(0).prints("gateways holds again");
}

fn markdown_draws_dependencies_and_keeps_text_as_text() {
    let scratch = graphs("ab bc cd", "ab bc ca");
    let path = "/`x`<img src=x>@all";
    scratch
        .write("after/W.java", format!("@javax.ws.rs.Path(\"{path}\") class W {{ @javax.ws.rs.GET void m() {{}} }}"));
    let run = scratch.rolecall(["diff", "before", "after", "--format", "markdown"]).exits(0);
    let run = run
        .prints("```mermaid")
        .prints("p2 == new, in a cycle ==> p0")
        .prints("p2 -. removed .-> p3")
        .prints("p0 --> p1");
    let outside_code: String = run.stdout.replace("\\`", "").split('`').step_by(2).collect();
    assert!(
        run.stdout.contains("img") && !outside_code.contains("<img") && !outside_code.contains("@all"),
        "{}",
        run.stdout
    );
}

fn a_large_change_fits_a_comment() {
    let scratch = two(&[("A.java", "class A {}")], &[("A.java", "class A {}")]);
    for number in 0..300 {
        let (name, next) = (format!("{}{number}", "p".repeat(60)), format!("{}{}", "p".repeat(60), (number + 1) % 300));
        scratch.write(
            &format!("after/{name}/C.java"),
            format!("package {name}; public class C {{ public {next}.C next; }}"),
        );
    }
    let comment =
        scratch.rolecall(["diff", "before", "after", "--format", "markdown"]).exits(0).prints("more, which").stdout;
    assert!(comment.len() < 65_536);
}

fn rules_ask_about_both_versions() {
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("examples/orders"), ".");
    let ask =
        |goal| scratch.rolecall(["query", goal, "after", "--before", "before", "--format", "csv"]).exits(0).stdout;
    assert_eq!(ask("AfterCreate(m, \"Taxes\"), !BeforeCreate(m, \"Taxes\")"), "m\norders.service.Taxes#get()\n");
    assert_eq!(ask("BeforeFieldRead(m, \"INSTANCE\", _, _, _)"), "m\norders.service.Taxes#get()\n");
    assert_eq!(
        ask("BeforePlays(c, \"singleton\", _, _), Became(c, _d), !Plays(_d, \"singleton\", _, _)"),
        "c\norders.service.Taxes\n"
    );
    assert_eq!(ask("BeforeEndpoint(v, \"/orders\", _)"), "v\nPOST\n");
    assert_eq!(ask("BodyChanged(_, m), SimpleName(m, \"get\")"), "m\norders.service.Taxes#get()\n");
    assert_eq!(ask("DesignChange(\"dependencies\", \"added\", a, b, _, _, _)"), "a,b\norders.domain,orders.web\n");
    let sites = scratch.rolecall(["query", "BeforeFieldRead(_, \"INSTANCE\", _, _, s)", "after", "--before", "before"]);
    sites.exits(0).prints("Taxes.java:10 INSTANCE");
    for goal in ["BeforeCall(a, b)", "Became(a, b)"] {
        scratch.rolecall(["query", goal, "after"]).exits(2).complains("--before");
    }
    scratch.write(
        "gate.dl",
        ".violation compatible(element) over Class\ncompatible(element) :- BreakingChange(element, _).",
    );
    let check = |before| scratch.rolecall(["check", "after", "--rules", "gate.dl", "--before", before]);
    check("before").exits(1).prints("show(long)");
    check("after").exits(0);
}

fn git(scratch: &Scratch, arguments: &str) -> String {
    let words = format!("-c user.name=t -c user.email=t@example.org -c commit.gpgsign=false {arguments}");
    Run::of(Command::new("git").current_dir(scratch.path("")).args(words.split(' ')), "").exits(0).stdout
}

/// Two commits of a module in `core`, and an edit that is not committed.
fn repository() -> Scratch {
    let scratch = Scratch::with(&[("README", "")]);
    git(&scratch, "init -q");
    for members in ["", "public int one;", "public int one; public long two;"] {
        git(&scratch, "add -A");
        git(&scratch, "commit -qm next");
        scratch.write("core/src/main/java/a/A.java", format!("package a; public class A {{ {members} }}"));
    }
    scratch
}

fn revisions_are_versions() {
    let scratch = repository();
    let status = git(&scratch, "status --porcelain");
    let added = |folder: &str, versions: [&str; 2]| {
        let run =
            Run::of(command().current_dir(scratch.path(folder)).args(["diff", "--format", "json"]).args(versions), "");
        entries(&serde_json::from_str(&run.exits(0).stdout).unwrap(), "api")
    };
    assert_eq!(added("", ["HEAD~1", "HEAD"]), ["added A#one"]);
    assert_eq!(added("core/src/main/java", ["HEAD", "."]), ["added A#two"]);
    assert_eq!(added("", ["HEAD~1:core/src", "HEAD:core/src"]), ["added A#one"]);
    assert_eq!(git(&scratch, "status --porcelain"), status);
    scratch.write("other/B.java", "public class B {}");
    git(&scratch, "add other");
    git(&scratch, "commit -qm other");
    assert_eq!(added("", ["HEAD", "core"]), ["added A#two"]);
    scratch.rolecall(["query", "Field(f), !BeforeField(f)", "core", "--before", "HEAD"]).exits(0).prints("a.A#two");
}

fn a_revision_has_the_diagrams_of_its_configuration() {
    let scratch = repository();
    scratch.write("rolecall.toml", "version = 1\n[[diagram]]\nname = 'd'\nfile = 'core/src/test/resources/d.puml'");
    scratch.write("core/src/test/resources/d.puml", "[A] <<a>>");
    git(&scratch, "add --all");
    git(&scratch, "commit -qm diagram");
    scratch.rolecall(["diff", "HEAD~1", "HEAD"]).exits(0).prints("A#two");
}

fn bad_versions_are_refused() {
    let scratch = repository();
    let refused = |before: &str, cause: &str| scratch.rolecall(["diff", before, "."]).exits(2).complains(cause);
    refused("HEAD~9", "HEAD~9 is neither a folder nor a Git revision");
    refused("HEAD~1..HEAD", "no range");
    refused("HEAD:README", "it names a file");
    refused("HEAD~2", "HEAD~2 has no Java");
    scratch.rolecall(["diff", "HEAD"]).exits(2).complains("two versions");
    scratch
        .rolecall(["query", "Class(c)", "core", "--before", "HEAD~2"])
        .exits(2)
        .complains("HEAD~2 does not have core");
    Scratch::with(&[("A.java", "class A {}")]).rolecall(["diff", "main", "."]).exits(2).complains("main is neither");
}

fn a_library_that_one_version_lacks_is_no_change() {
    let user = "package a; import lib.*; public class A { public Tool tool() { return null; } }";
    let scratch = two(&[("src/a/A.java", user)], &[("src/a/A.java", user)]);
    scratch.write("lib/Tool.java", "package lib; public class Tool {}");
    fs::create_dir(scratch.path("before/lib")).unwrap();
    for line in ["javac lib/Tool.java", "jar cf before/lib/tool.jar lib/Tool.class"] {
        let (tool, arguments) = line.split_once(' ').unwrap();
        let mut tool = Command::new(crate::support::Tool::Jdk.path().join("bin").join(tool));
        Run::of(tool.current_dir(scratch.path("")).args(arguments.split(' ')), "").exits(0);
    }
    for versions in [["before", "after"], ["after", "before"]] {
        scratch.rolecall(["diff"].into_iter().chain(versions)).exits(0).prints("The design did not change.");
    }
}
