mod architectures;
mod baseline;
mod excuses;
mod formats;
mod init;
mod questions;
mod recipes;
mod sarif;
mod spelling;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, Scratch, Tool, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let own = trials![
        a_pinned_instance_fails_on_the_line_that_breaks_it,
        layers_and_forbidden_dependencies_name_each_use,
        a_tangle_comes_with_its_lightest_cut,
        any_rule_can_declare_violations,
        a_mistake_in_a_violation_is_located_and_never_green,
        an_empty_selection_fails_unless_it_opts_out,
        unreadable_files_fail_unless_allowed,
        test_code_is_left_out_unless_asked_for,
        mistakes_in_the_configuration_name_their_line,
        a_cycle_needs_one_class_path,
        files_of_other_languages_are_counted,
    ];
    let of_checks =
        [own, architectures::trials(), questions::trials(), spelling::trials(), excuses::trials(), baseline::trials()];
    of_checks
        .into_iter()
        .chain([sarif::trials(), formats::trials(), init::trials(), recipes::trials()])
        .flatten()
        .collect()
}

const LAYERS: &str = "
[[layer]]
name = 'web'
classes = ['app.web..']
[[layer]]
name = 'core'
classes = ['app..']
";
const SOUND_CORE: &str = "package app.core;\npublic class Core {\n    public void run() {}\n}";
const LEAKY_CORE: &str = "package app.core;\npublic class Core {\n    public void run() { new app.web.Page(); }\n}";

fn app(config: &str, core: &str) -> Scratch {
    Scratch::with(&[
        ("rolecall.toml", &format!("version = 1\n{config}")),
        (
            "src/Page.java",
            "package app.web;\npublic class Page {\n    app.core.Core core;\n    app.core.Core spare;\n}",
        ),
        ("src/Core.java", core),
    ])
}

/// A project with a public class for each text such as `a.b: class C {}`.
fn classes(config: &str, code: &[&str]) -> Scratch {
    let scratch = Scratch::with(&[("rolecall.toml", &format!("version = 1\n{config}"))]);
    let heading = regex::Regex::new(r"(?:class|@?interface) (\w+)").unwrap();
    for (package, text) in code.iter().map(|code| code.split_once(": ").unwrap()) {
        let file = format!("{}/{}.java", package.replace('.', "/"), &heading.captures(text).unwrap()[1]);
        scratch.write(&file, format!("package {package}; {}", heading.replace(text, "public $0")));
    }
    scratch
}

fn check(scratch: &Scratch) -> Run {
    scratch.rolecall(["check"])
}

fn parsed(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

/// A project in which `app` may not use these classes.
fn forbidding(to: &str, files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(files);
    let config = format!("version = 1\nsources = ['src']\n[[forbid]]\nname = 'ban'\nfrom = ['app..']\nto = ['{to}']");
    scratch.write("rolecall.toml", config);
    scratch
}

/// Compiles a small library of the package `store` into the folder `classes`.
fn add_library(scratch: &Scratch) {
    let classes = [
        ("Base", "{ public static void start() {} }"),
        ("Client", "extends Base { public static Session open() { return null; } }"),
        ("Session", "{ public Session begin() { return this; } public void close() {} public void flush() {} }"),
    ];
    let mut javac = Command::new(Tool::Jdk.path().join("bin/javac"));
    for (name, rest) in classes {
        scratch.write(&format!("store/{name}.java"), format!("package store; public class {name} {rest}"));
        javac.arg(scratch.path(&format!("store/{name}.java")));
    }
    Run::of(javac.arg("-d").arg(scratch.path("classes")), "").exits(0);
}

fn pom(name: &str, dependency: Option<&str>) -> String {
    let id = |name| format!("<groupId>g</groupId><artifactId>{name}</artifactId><version>1</version>");
    let dependency = dependency.map(|name| format!("<dependency>{}</dependency>", id(name))).unwrap_or_default();
    format!("<project>{}<dependencies>{dependency}</dependencies></project>", id(name))
}

fn a_pinned_instance_fails_on_the_line_that_breaks_it() {
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("examples/shop"), "shop");
    scratch
        .rolecall(["patterns", "shop/src", "--format", "csv"])
        .prints("composite:shop.catalog.Bundle:shop.catalog.Item");
    let instance = "composite:shop.catalog.Bundle:shop.catalog.Item";
    scratch.rolecall(["chart", "pin", instance, "shop/src", "--out", "shop/charts/pinned.chart"]).exits(0);
    scratch.rolecall(["check", "shop"]).exits(0).prints("ok    chart:pinned");

    let path = "shop/src/shop/catalog/Bundle.java";
    let broken = scratch.read(path).replace("sum += part.price();", "sum += 100;");
    let line = 1 + broken.lines().position(|line| line.contains("long price()")).unwrap();
    scratch.write(path, broken);
    let expected = format!("{path}:{line}: Bundle#price() does not forward to Item#price()");
    scratch.rolecall(["check", "shop"]).exits(1).prints("FAIL  chart:pinned: 1 violation").prints(&expected);
}

fn layers_and_forbidden_dependencies_name_each_use() {
    check(&app(LAYERS, SOUND_CORE)).exits(0).prints("ok    layers: 2 classes checked");
    check(&app(LAYERS, LEAKY_CORE))
        .exits(1)
        .prints("src/Core.java:3: Core#run() calls app.web.Page: the layer core may not use web");
    let strict = LAYERS.replace("name = 'web'", "name = 'web'\nmay-use = []");
    check(&app(&strict, SOUND_CORE)).exits(1).prints("src/Page.java:4: Page#spare is of type app.core.Core");

    let forbid = "[[forbid]]\nname = 'plain'\nfrom = ['app.core']\nto = ['org.lib..', 'java.lang.System']\nreason = 'keep it plain'";
    let core = "package app.core;\nimport org.lib.Missing;\npublic class Core {\n  Missing one;\n  Object out = System.out;\n  \
        void make() { new Missing(); }\n  void ask() { Missing.help(); }\n}";
    check(&app(forbid, core))
        .exits(1)
        .prints("src/Core.java:4: Core#one is of type org.lib.Missing: keep it plain")
        .prints("src/Core.java:5: Core#<init>() reads a field of java.lang.System")
        .prints("src/Core.java:6: ")
        .prints("src/Core.java:7: ");
    check(&app(forbid, "package app.core; import org.lib.*; public class Core { Wild one; }"))
        .exits(1)
        .prints("Core#one is of type org.lib.Wild");
    check(&app(forbid, "package app.core; import org.lib.*; public class Core {}")).exits(0);
    check(&app(&format!("{forbid}\nexcept-to = ['org..', '..System']"), core)).exits(0);
}

fn a_tangle_comes_with_its_lightest_cut() {
    check(&app("[[cycles]]", SOUND_CORE)).exits(0).prints("2 packages checked");
    check(&app("[[cycles]]\ndepth = 1", LEAKY_CORE)).exits(0);
    let scratch = app("[[cycles]]", LEAKY_CORE);
    check(&scratch)
        .exits(1)
        .prints("a tangle of 2 packages: app.core, app.web")
        .prints("src/Core.java:3: cut app.core → app.web");
    let deep = Scratch::with(&[
        ("rolecall.toml", "version = 1\n[[cycles]]"),
        ("A.java", "package org.shop; public class A { org.shop.web.ui.B b; }"),
        ("B.java", "package org.shop.web.ui; public class B { org.shop.A one, two; }"),
    ]);
    check(&deep)
        .prints("org.shop, org.shop.web.ui")
        .prints("cut ..shop → ..web.ui, which closes ..shop → ..web.ui → ..shop");
    let edges = json!([
        {"from": "app.core", "to": "app.web", "uses": 1, "cut": true, "frozen": false},
        {"from": "app.web", "to": "app.core", "uses": 2, "cut": false, "frozen": false},
    ]);
    assert_eq!(parsed(&scratch.rolecall(["check", "--format", "json"]))["rules"][0]["tangles"][0]["edges"], edges);
}

const RULES: &str = "
/// {caller} creates a page
.violation creates_page(caller, file, line)
creates_page(caller, file, line) :- CallSite(caller, callee, file, line, _), Declares(\"Page\", callee).

/// {site} makes one
.violation makes(site)
makes(site) :- CallKind(site, \"new\").

/// {field} is a spare
.violation spare(field) over Field
spare(field) :- Field(field), SimpleName(field, \"spare\").
";

fn any_rule_can_declare_violations() {
    let scratch = app("rules = ['house.dl']", LEAKY_CORE);
    scratch.write("house.dl", RULES);
    check(&scratch)
        .exits(1)
        .prints("src/Core.java:3: Core#run() creates a page")
        .prints("src/Core.java:3: `new Page()` makes one")
        .prints("src/Page.java:4: Page#spare is a spare");
    std::fs::remove_file(scratch.path("rolecall.toml")).unwrap();
    scratch.rolecall(["check", "src"]).exits(2).complains("rolecall init");
    scratch
        .rolecall(["check", "src", "--rules", "house.dl", "--format", "csv"])
        .exits(1)
        .prints("spare,new,src/Page.java,4,");
}

fn a_mistake_in_a_violation_is_located_and_never_green() {
    let scratch = app("rules = ['house.dl']", SOUND_CORE);
    for (directive, place) in [("odd(c, file, line)", "1:19"), ("od(c)", "1:12"), ("odd(c) over Clas", "1:24")] {
        scratch.write("house.dl", format!(".violation {directive}\nodd(c) :- Class(c)."));
        check(&scratch).exits(2).complains(&format!("house.dl:{place}"));
    }
    let bad =
        ".violation odd(c)\nodd(c) :- Class(c), match(\"*Page\", c).\n.violation no(c)\nno(c) :- Class(c), false.";
    scratch.write("house.dl", bad);
    check(&scratch).exits(2).complains("is no regular expression").complains("house.dl:2:21");
}

fn an_empty_selection_fails_unless_it_opts_out() {
    let misspelt = LAYERS.replace("app.web..", "app.wep..");
    let scratch = app(&misspelt, SOUND_CORE);
    check(&scratch)
        .exits(1)
        .prints("rolecall.toml:5: `app.wep..` selects no class")
        .prints("did you mean `app.web..`?");
    scratch.rolecall(["check", "--update-baseline"]).exits(1);
    assert!(!scratch.path("rolecall-baseline.json").exists());
    check(&app(&misspelt.replace("name = 'web'", "name = 'web'\nallow-empty = true"), SOUND_CORE)).exits(0);
    check(&app("[[forbid]]\nname = 'x'\nfrom = ['gone..']\nto = ['app..']", SOUND_CORE))
        .exits(1)
        .prints("`gone..` selects no");
    check(&app("[[forbid]]\nname = 'x'\nfrom = ['app.core']\nto = ['app.wep']", SOUND_CORE))
        .exits(1)
        .prints("did you mean `app.web`?");
    check(&app("", SOUND_CORE)).exits(2).complains("nothing-to-check");

    let scratch = app("rules = ['house.dl']", SOUND_CORE);
    for (over, atom, status) in [
        ("", "ClassKind(c, \"enum\")", 1),
        ("", "Member(c, \"Core\")", 0),
        ("over Throws", "Class(c)", 1),
        ("over Throws?", "ClassKind(c, \"enum\")", 0),
    ] {
        scratch.write("house.dl", format!(".violation odd(c) {over}\nodd(c) :- {atom}, Abstract(c)."));
        check(&scratch).exits(status).prints(if status == 0 {
            "ok    odd"
        } else {
            "is empty, so nothing was checked"
        });
    }
}

fn unreadable_files_fail_unless_allowed() {
    for (config, status) in [("", 1), ("allow-unreadable = ['**/Draft.java']", 0)] {
        let scratch = app(&format!("{config}\n[[cycles]]"), SOUND_CORE);
        scratch.write("src/Draft.java", "package app.core;\nclass Draft { void f( }");
        assert_eq!(check(&scratch).exits(status).stdout.contains("src/Draft.java:2: not read in full"), status == 1);
    }
}

fn test_code_is_left_out_unless_asked_for() {
    for (config, status) in [("", 0), ("include-tests = true", 1)] {
        let scratch = app(&format!("{config}\n{LAYERS}"), SOUND_CORE);
        scratch
            .write("src/test/java/app/core/CoreTest.java", "package app.core; class CoreTest { app.web.Page page; }");
        check(&scratch).exits(status);
    }
}

fn mistakes_in_the_configuration_name_their_line() {
    for (config, complaint) in [
        ("chart = ['a']", "unknown field `chart`"),
        ("charts = ['gone']", "gone does not exist"),
        ("sources = 'src'", "expected a sequence"),
        ("cycles = [{ classes = ['app/web'] }]", "is no pattern"),
        (
            "layer = [{ name = 'a', classes = ['a'], may-use = ['bb'] }, { name = 'b', classes = ['b'] }]",
            "did you mean `b`",
        ),
        ("forbid = [{ name = 'a', from = ['app..'], to = [] }]", "each need a pattern"),
    ] {
        check(&app(config, SOUND_CORE)).exits(2).complains(complaint).complains("rolecall.toml:2:");
    }
    let scratch = app("charts = ['open.chart']", SOUND_CORE);
    scratch.write("open.chart", "c in Class");
    check(&scratch).exits(2).complains("leaves `c` without a value");
    scratch.write("rolecall.toml", "version = 2\nnovelty = true");
    check(&scratch).exits(2).complains("reads version 1");
}

fn a_cycle_needs_one_class_path() {
    let scratch = Scratch::with(&[
        ("rolecall.toml", "version = 1\n[[cycles]]"),
        ("one/pom.xml", &pom("one", None)),
        ("one/src/main/java/a/A.java", "package a; public class A { b.B b; }"),
        ("one/src/main/java/b/B.java", "package b; public class B {}"),
        ("two/pom.xml", &pom("two", None)),
        ("two/src/main/java/a/C.java", "package a; public class C {}"),
        ("two/src/main/java/b/D.java", "package b; public class D { a.C c; }"),
    ]);
    check(&scratch).exits(0);
    scratch.write("two/pom.xml", pom("two", Some("one")));
    check(&scratch).exits(1).prints("a tangle of 2 packages: a, b");
}

fn files_of_other_languages_are_counted() {
    let scratch = app("[[cycles]]", SOUND_CORE);
    ["src/A.kt", "src/B.kt", "src/C.scala"].iter().for_each(|file| scratch.write(file, "package app.core"));
    scratch.write("src/test/kotlin/ATest.kt", "package app.core");
    let counted = "2 Kotlin files, 1 Scala file not checked";
    check(&scratch).exits(0).prints(counted);
    scratch.rolecall(["check", "--format", "sarif"]).prints(counted);
    scratch.rolecall(["check", "--format", "csv"]).complains(counted);
    let unread = json!([{"language": "Kotlin", "files": 2}, {"language": "Scala", "files": 1}]);
    assert_eq!(parsed(&scratch.rolecall(["check", "--format", "json"]))["unread"], unread);
    scratch.write("rolecall.toml", format!("include-tests = true\n{}", scratch.read("rolecall.toml")));
    check(&scratch).prints("3 Kotlin files");
}
