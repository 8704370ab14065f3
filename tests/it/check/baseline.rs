use super::{LAYERS, LEAKY_CORE, add_library, app, check, forbidding, pom};
use crate::support::{Scratch, project, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        a_baseline_survives_moved_lines_and_fixes,
        a_frozen_tangle_may_shrink_but_not_grow,
        one_more_use_is_new_however_the_code_is_laid_out,
        local_and_anonymous_classes_go_by_their_method,
        twins_in_two_modules_have_an_entry_each,
        a_count_may_fall_but_not_grow,
        an_entry_follows_a_renamed_member,
        entries_stay_for_what_a_run_did_not_see,
        the_verdict_is_the_same_with_and_without_a_library needs Jdk,
        files_of_the_first_release_still_open,
        a_baseline_of_version_1_freezes_what_it_froze,
    ]
}

const BASELINE: &str = "rolecall-baseline.json";
const TABLE: (&str, &str) = ("src/db/Table.java", "package db; public class Table { public static void wipe() {} }");

fn set_page(scratch: &Scratch, members: &str) {
    scratch.write("src/app/Page.java", format!("package app; import db.Table; class Page {{ {members} }}"));
}

fn frozen_page(members: &str) -> Scratch {
    let scratch = forbidding("db..", &[TABLE]);
    set_page(&scratch, members);
    scratch.rolecall(["check", "--update-baseline"]).exits(0);
    scratch
}

fn a_baseline_survives_moved_lines_and_fixes() {
    let leaky = LEAKY_CORE.replace("\n}", "\n    Object hook = new Object() { app.web.Page page; };\n}");
    let scratch = app(LAYERS, &leaky);
    check(&scratch).exits(1);
    assert!(!scratch.path("rolecall-baseline.json").exists());
    scratch.rolecall(["check", "--update-baseline"]).exits(0).prints("2 frozen");
    let frozen = scratch.read("rolecall-baseline.json");

    scratch
        .write("src/Core.java", leaky.replace("class Core {", "class Core {\n\n    Object first = new Object() {};"));
    check(&scratch).exits(0).prints("2 frozen");
    scratch.rolecall(["check", "--no-baseline"]).exits(1);
    scratch.write("src/Core.java", LEAKY_CORE.replace("\n}", "\n    app.web.Page page;\n}"));
    check(&scratch).exits(1).prints("1 violation,").prints("Core#page");
    scratch.write("src/Core.java", LEAKY_CORE);
    check(&scratch).exits(0).prints("1 baseline entry fixed");
    assert_eq!(scratch.read("rolecall-baseline.json"), frozen);

    scratch.write("src/Core.java", LEAKY_CORE.replace("\n}", "\n    app.web.Page page;\n}"));
    scratch.rolecall(["check", "--prune-baseline"]).exits(1).complains("wrote 1 entry");
    scratch.write("rolecall-baseline.json", "<<<<<<< HEAD");
    check(&scratch).exits(2).complains("is no baseline");
}

fn a_frozen_tangle_may_shrink_but_not_grow() {
    let scratch = Scratch::with(&[("rolecall.toml", "version = 1\n[[cycles]]")]);
    let set = |name: &str, uses: &str| {
        let fields: String = uses.chars().map(|used| format!("{used}.T to_{used};")).collect();
        scratch.write(&format!("{name}/T.java"), format!("package {name}; public class T {{ {fields} }}"));
    };
    [("a", "b"), ("b", "ac"), ("c", "a")].into_iter().for_each(|(name, uses)| set(name, uses));
    scratch.rolecall(["check", "--update-baseline"]).exits(0);
    set("c", "");
    check(&scratch).exits(0);
    set("c", "b");
    check(&scratch).exits(1).prints("new edge in a frozen tangle: cut c → b");
}

fn one_more_use_is_new_however_the_code_is_laid_out() {
    let scratch = frozen_page("void f() { Table a = new Table(); Table.wipe(); }");
    set_page(&scratch, "void f() {\nTable a =\nnew Table();\nTable\n.wipe(); }");
    check(&scratch).exits(0);
    set_page(&scratch, "void f() { Table a = new Table(); Table.wipe(); Table.wipe(); }");
    check(&scratch).exits(1).prints("now 4 times, and 3 in the baseline");
    scratch.rolecall(["check", "--prune-baseline"]).exits(1);
    set_page(&scratch, "void f() { Table.wipe(); }");
    scratch.rolecall(["check", "--prune-baseline"]).exits(0);
    set_page(&scratch, "void f() { Table.wipe(); Runnable later = () -> Table.wipe(); }");
    check(&scratch).exits(1);
}

fn local_and_anonymous_classes_go_by_their_method() {
    for class in ["new Object() { void run() { BODY } };", "class Job { class Step { void run() { BODY } } }"] {
        let [clean, dirty] = ["", "Table.wipe();"].map(|body| class.replace("BODY", body));
        let scratch = frozen_page(&format!("void old() {{ {dirty} }}"));
        for (added, old, status) in [(&clean, &dirty, 0), (&dirty, &dirty, 1), (&dirty, &clean, 1)] {
            set_page(&scratch, &format!("void added() {{ {added} }} void old() {{ {old} }}"));
            check(&scratch).exits(status);
        }
    }
}

fn an_entry_follows_a_renamed_member() {
    let members = "Table kept; void once() { Table.wipe(); } void twice() { Table.wipe(); Table.wipe(); }\
        void later(int delay) { new Object() { Table inner; }; }";
    let scratch = frozen_page(members);
    for (changed, status) in [
        (members.replace("once", "z").replace("twice", "a").replace("kept", "held").replace("later", "soon"), 0),
        (members.replace("once()", "once(int times)"), 0),
        (members.replace("once()", "other(int times)"), 1),
        (members.replace("once() {", "once() {} void other() {"), 1),
        (members.replace("once() {", "a() { Table.wipe(); } void b() {"), 1),
        (members.replace("once() {", "other() { Table.wipe();"), 1),
    ] {
        set_page(&scratch, &changed);
        scratch.rolecall(["check", "--strict"]).exits(status);
    }
    set_page(&scratch, &members.replace("once", "other"));
    scratch.rolecall(["check", "--prune-baseline"]).exits(0).complains("wrote 4 entries");
    assert!(scratch.read(BASELINE).contains("other()"));
}

fn twins_in_two_modules_have_an_entry_each() {
    let scratch = forbidding("java.sql..", &[]);
    let set = |module: &str, field: &str| {
        scratch.write(&format!("src/{module}/pom.xml"), pom(module, None));
        scratch.write(
            &format!("src/{module}/src/main/java/app/Page.java"),
            format!("package app; class Page {{ {field} }}"),
        );
    };
    set("one", "java.sql.Blob blob;");
    scratch.rolecall(["check", "--update-baseline"]).exits(0);
    set("two", "");
    scratch.rolecall(["check", "--prune-baseline"]).exits(0);
    scratch.rolecall(["check", "src/two", "--prune-baseline"]).exits(0);
    check(&scratch).exits(0);
    set("one", "");
    set("two", "java.sql.Blob blob;");
    check(&scratch).exits(1).prints("src/two/");
    scratch.rolecall(["check", "src/two"]).exits(1);
}

fn a_count_may_fall_but_not_grow() {
    let rules = ".violation wide(c, n)\nwide(c, n) :- Class(c), n = count : { Declares(c, f), Field(f) }, n > 1.\n\
        .violation placed(f, at)\nplaced(f, at) :- Field(f), SimpleName(f, \"a\"), Location(f, _, at).";
    let scratch = Scratch::with(&[("rolecall.toml", "version = 1\nrules = ['house.dl']"), ("house.dl", rules)]);
    scratch.write("A.java", "class A { int a, b, c; }");
    scratch.rolecall(["check", "--update-baseline"]).exits(0);
    scratch.write("A.java", "\n\nclass A { int a, b; }");
    check(&scratch).exits(0);
    scratch.write("A.java", "class A { int a, b, c, d; }");
    check(&scratch).exits(1).prints("wide(A, 4) (the baseline has 3)");
}

fn entries_stay_for_what_a_run_did_not_see() {
    let store =
        ("src/app/core/Store.java", "package app.core; public class Store { java.sql.Blob b; app.web.Page p; }");
    let page = ("src/app/web/Page.java", "package app.web; public class Page { java.sql.Blob b; app.core.Store s; }");
    let rule = ("extra.dl", ".violation named(f) over Class\nnamed(f) :- SimpleName(f, \"b\").");
    let scratch = forbidding("java.sql..", &[store, page, rule]);
    let config = format!("allow-unreadable = ['**']\n{}\n[[cycles]]", scratch.read("rolecall.toml"));
    scratch.write("rolecall.toml", config);
    scratch.rolecall(["check", "--rules", "extra.dl", "--update-baseline"]).exits(0).complains("wrote 6 entries");
    let whole = scratch.read(BASELINE);
    let keeps_all = |narrowing: &str| {
        for flag in ["--prune-baseline", "--update-baseline"] {
            scratch
                .rolecall(["check", flag].into_iter().chain(narrowing.split_whitespace()))
                .exits(0)
                .prints("kept for");
            assert_eq!(scratch.read(BASELINE), whole, "{narrowing} {flag}");
        }
    };
    keeps_all("");
    for narrowing in ["src/app/web", "--include Page.java", "--exclude core"] {
        keeps_all(&format!("--rules extra.dl {narrowing}"));
    }
    scratch.write(store.0, "package app.core; public clas Store");
    keeps_all("--rules extra.dl");

    scratch.write(store.0, store.1);
    scratch.write(page.0, page.1.replace("java.sql.Blob b;", ""));
    scratch.rolecall(["check", "src/app/web", "--prune-baseline"]).exits(0).complains("wrote 5 entries");
    std::fs::remove_file(scratch.path(store.0)).unwrap();
    scratch.write(page.0, "package app.web; class Page { Gone gone; }");
    scratch.rolecall(["check", "--rules", "extra.dl", "--prune-baseline"]).exits(0).complains("wrote 0 entries");
}

fn the_verdict_is_the_same_with_and_without_a_library() {
    let scratch = forbidding("store..", &[]);
    add_library(&scratch);
    let class_paths: [&[&str]; 2] = [&[], &["--classpath", "classes"]];
    let run =
        |class_path: &[&str], flag: Option<&str>| scratch.rolecall(["check"].iter().chain(class_path).chain(&flag));
    for imports in ["import store.Client; import store.Session;", "import store.*;"] {
        let code = format!(
            "package app; {imports} class Page extends Client {{\nvoid a() {{ Client.start(); }}\nvoid b() {{ start(); }}\n\
             void c(Session one) {{ Session two = Client.open(); two.begin().close(); /* more */ }} }}"
        );
        for (written_with, checked_with) in [(class_paths[0], class_paths[1]), (class_paths[1], class_paths[0])] {
            scratch.write(BASELINE, r#"{"version": 2, "violations": []}"#);
            scratch.write("src/Page.java", &code);
            run(written_with, Some("--update-baseline")).exits(0);
            run(checked_with, None).exits(0);
            run(checked_with, Some("--prune-baseline")).exits(0);
            run(written_with, None).exits(0);
            scratch.write("src/Page.java", code.replace("/* more */", "one.flush();"));
            run(class_paths[1], None).exits(1);
        }
    }
}

fn files_of_the_first_release_still_open() {
    rolecall(["check", "tests/cases/formats/v1/check"])
        .exits(0)
        .prints("chart:design")
        .prints("1 frozen")
        .prints("2 frozen");
}

fn a_baseline_of_version_1_freezes_what_it_froze() {
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("tests/cases/formats/v1/baseline"), ".");
    check(&scratch).exits(0);
    let page = scratch.read("app/Page.java");
    let grown = page.replace("Table.wipe();", "Table.wipe(); Table.wipe();");
    scratch.write("app/Page.java", &grown);
    check(&scratch).exits(0);

    scratch.write("app/Page.java", page);
    scratch.rolecall(["check", "--prune-baseline"]).exits(0);
    assert!(scratch.read(BASELINE).contains("\"version\": 2"));
    scratch.write("app/Page.java", grown);
    check(&scratch).exits(1);
}
