use super::{add_library, check, forbidding};
use crate::support::Scratch;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        a_pattern_for_what_does_not_exist_fails needs Jdk,
        a_constant_that_no_fact_can_have_fails needs Jdk,
        a_member_of_a_missing_library_cannot_be_checked,
    ]
}

const FILES: [(&str, &str); 2] = [
    ("src/Page.java", "package app.web; class Page { org.hibernate.Session one; void show() { one.close(); } }"),
    ("src/Table.java", "package app.db; public class Table { int rows; class Row {} void wipe() {} } class UserDao {}"),
];

fn a_pattern_for_what_does_not_exist_fails() {
    let library = Scratch::with(&[]);
    add_library(&library);
    let classes = library.path("classes");
    let run = |to| forbidding(to, &FILES).rolecall(["check", "--classpath", classes.to_str().unwrap()]);
    for (to, meant) in [
        ("app.db.Tabel", "app.db.Table"),
        ("app.web.Table", "app.db.Table"),
        ("app.bd..", "app.db.."),
        ("app", "app.."),
        ("Table", "..Table"),
        ("..*Daoo", "..*Dao"),
        ("java.sqll..", "java.sql.."),
        ("java.util.Vektor", "java.util.Vector"),
        ("javax.swign..", "javax.swing.."),
        ("store.Sesion", "store.Session"),
        ("org.hibernat..", "org.hibernate.."),
    ] {
        run(to)
            .exits(1)
            .prints(&format!("rolecall.toml:6: `{to}` matches no class that exists; did you mean `{meant}`"));
    }
    for unused in [
        "app.db.Table.Row",
        "app.legacy..",
        "java.sql..",
        "javafx..",
        "javax.inject..",
        "javax.annotation.Nullable",
        "store.Client",
        "org.hibernate.Query",
        "..*Controller",
    ] {
        run(unused).exits(0);
    }
}

fn with_rule(scratch: &Scratch, body: &str) -> crate::support::Run {
    scratch.write("rolecall.toml", "version = 1\nsources = ['src']\nrules = ['house.dl']");
    scratch.write("house.dl", format!(".use checks.dependencies\n.violation odd(x) over Class\nodd(x) :- {body}."));
    check(scratch)
}

fn a_constant_that_no_fact_can_have_fails() {
    let scratch = Scratch::with(&FILES);
    for (body, meant) in [
        (r#"Call(x, "java.lang.System#exit()")"#, "java.lang.System#exit(int)"),
        (r#"Call(x, "System.exti")"#, "java.lang.System#exit(int)"),
        (r#"Call(x, "java.lang.Sytem#gc()")"#, "java.lang.System#gc()"),
        (r#"Call(x, "java.util.ArrayList#stream()")"#, "java.util.Collection#stream()"),
        (r#"Call(x, "Table#wiep()")"#, "app.db.Table#wipe()"),
        (r#"Call(x, m), LibraryMethod("java.lang.System", m, "exitt", _)"#, "java.lang.System#exit(int)"),
        (r#"FieldRead(x, "java.lang.System#uot", _, _, _)"#, "java.lang.System#out"),
        (r#"FieldRead(x, "app.db.Table#row", _, _, _)"#, "app.db.Table#rows"),
        (r#"helper(x). helper(x) :- Annotation(x, "Deprecatd")"#, "Deprecated"),
        (r#"Modifier(x, m), m = "Public""#, "public"),
        (r#"Modifier(x, m), banned(m). banned("statik")"#, "static"),
        (r#"LibraryClass(x, "interfaec")"#, "interface"),
        (r#"dependency(x, _, _, "calls", _, _)"#, "call"),
        (r#"InModule(x, _, "tests")"#, "test"),
        (r#"InPackage(x, "app.wbe")"#, "app.web"),
    ] {
        with_rule(&scratch, body).exits(1).prints("house.dl:3: ").prints(&format!("did you mean `{meant}`"));
    }
    for unused in [
        r#"Call(x, "java.lang.System#gc()")"#,
        r#"Call(x, "Thread.sleep")"#,
        r#"Annotation(x, "java.lang.Deprecated")"#,
        r#"Modifier(x, "native")"#,
        r#"InPackage(x, "app.legacy")"#,
        r#"SimpleName(x, "finalize")"#,
        r#"Class(x), mode("strict"). mode("lenient")"#,
    ] {
        assert!(!with_rule(&scratch, unused).exits(0).stderr.contains("unknown-name"), "{unused}");
    }
}

fn a_member_of_a_missing_library_cannot_be_checked() {
    let scratch = Scratch::with(&FILES);
    with_rule(&scratch, r#"Call(x, "org.hibernate.Session#close()")"#)
        .exits(1)
        .prints("library of `org.hibernate.Session` is missing");
    with_rule(&scratch, r#"Call(x, "org.hibernate.Session#flush()")"#).exits(0);
    with_rule(&scratch, r#"Annotation(x, "jakarta.inject.Inject")"#).exits(0);
    scratch.write("src/Job.java", "package app.web; import jakarta.inject.*; class Job { @Inject Page page; }");
    with_rule(&scratch, r#"Annotation(x, "jakarta.inject.Inject")"#).exits(1).prints("cannot be seen");
}
