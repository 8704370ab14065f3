//! Every class that code names is a dependency: in source and in class files, with the library and without it.

use std::collections::BTreeSet;

use super::{ask, compile};
use crate::support::{Scratch, Tool};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        every_position_counts needs Jdk,
        annotations_agree_in_source_and_class_files needs Jdk,
        packages_and_modules_have_dependencies needs Jdk,
        a_changed_target_reaches_the_record_through_the_cache,
        imports_and_what_they_may_supply_are_facts,
        an_array_counts_as_its_element,
    ]
}

const META: &str = "import java.lang.annotation.*; import static java.lang.annotation.ElementType.*;";
const BASE: &str = "public class Base { public Base() {} public <X> Base(X x) {} public int size; public static int limit; \
    public static final int MAX = 1; public static int next() { return 1; } public static class Row { public static int n; } }";

/// Imports, and the body of a class that uses `lib` in one way. Class files keep these.
const KEPT: &[(&str, &str)] = &[
    ("", "java.util.List<@lib.T String> f;"),
    ("", "String @lib.T [] f;"),
    ("", "java.util.List<? extends java.lang.@lib.T Object> f;"),
    ("", "<@lib.T X> void m() {}"),
    ("", "<X extends @lib.T Object> void m() {}"),
    ("", "void m() throws @lib.T Exception {}"),
    ("", "void m(@lib.T Self this, int i) {}"),
    ("", "void m(String @lib.T ... all) {}"),
    ("", "void m(@lib.D int i) {}"),
    ("", "void m() { class One {} class Two {} @lib.D class Three {} }"),
    ("", "class In implements @lib.T Cloneable {}"),
    ("", "class In { In(@lib.T Self Self.this) {} }"),
    ("", "Object f = new @lib.T Object();"),
    ("", "Object m() { return new int @lib.T [1]; }"),
    ("", "Object m(Object o) { return (@lib.T String) o; }"),
    ("", "boolean m(Object o) { return o instanceof @lib.T String; }"),
    ("", "Object m() { @lib.T String s = toString(); return s; }"),
    ("", "void m() { try { m(); } catch (@lib.T Error e) {} }"),
    ("", "Object m() { return java.util.List.<@lib.T String>of(); }"),
    ("", "java.util.function.Supplier<Object> f = @lib.T Object::new;"),
    ("", "java.util.function.Consumer<String> f = (@lib.T String s) -> {};"),
    ("", "Object m() { java.util.List<lib.Sub> all = null; return all; }"),
    ("", "record R(@lib.C int i) {}"),
    ("", "enum E { @lib.D ONE }"),
    ("", "@interface A { Class<?>[] all() default { lib.Sub[].class }; }"),
    ("", "@base.Of(type = lib.Sub.class) int f;"),
    ("", "@base.Of(modes = lib.Mode.ON) int f;"),
    ("", "@base.Of(nested = @lib.D) int f;"),
    ("", "int m() { return lib.Sub.OWN; }"),
    ("", "int m() { return lib.Sub.Inner.OWN; }"),
    ("", "int m() { return lib.Sub.next(); }"),
    ("", "void m() { lib.Sub.limit = 1; }"),
    ("", "int m() { return lib.DAO.count; }"),
    ("import static lib.Sub.next;", "int m() { return next(); }"),
    ("import static lib.Sub.limit;", "int m() { return limit; }"),
    ("", "lib.Tree<String>.Node f;"),
];
const ONLY_IN_SOURCE: &[(&str, &str)] = &[
    ("", "void m() { @lib.D int i; }"),
    ("", "void m(int[] all) { for (@lib.D int i : all) {} }"),
    ("", "void m() throws Exception { try (@lib.D AutoCloseable c = null) {} }"),
    ("", "boolean m(Object o) { return o instanceof @lib.D String s; }"),
    ("", "Object m() { return new <lib.Sub>base.Base(null); }"),
    ("", "lib.Sub.Row f;"),
    ("", "int m() { return lib.Sub.Row.n; }"),
    ("", "Object m() { return new lib.Sub.Row(); }"),
    ("", "@base.Of(type = lib.Sub.Row.class) int f;"),
    ("", "@base.Of(number = 1 + lib.Sub.MAX) int f;"),
    ("import static lib.Sub.MAX;", "@base.Of(number = MAX) int f;"),
    ("import static lib.Sub.Row;", "Row f;"),
];

/// The top-level classes of `app` that use a class of `lib`.
fn users(scratch: &Scratch, paths: &[&str]) -> BTreeSet<String> {
    let goal = r#"checks.dependencies.dependency(class, _, _target, _, _, _), match("lib[.].*", _target)"#;
    let rows = ask(scratch, goal, paths);
    rows.iter().filter_map(|row| Some(row.strip_prefix("app.")?.split(['$', ',']).next()?.to_owned())).collect()
}

fn every_position_counts() {
    let mut files: Vec<(String, String)> = [
        ("base/Base", BASE),
        ("base/Of", "public @interface Of { Class<?> type() default Of.class; lib.Mode[] modes() default {}; int number() default 0; lib.D[] nested() default {}; }"),
        ("lib/T", "@Target({TYPE_USE, TYPE_PARAMETER}) public @interface T {}"),
        ("lib/C", "@Target(RECORD_COMPONENT) public @interface C {}"),
        ("lib/D", "public @interface D {}"),
        ("lib/Mode", "public enum Mode { ON }"),
        ("lib/DAO", "public class DAO { public static int count; }"),
        ("lib/Tree", "public class Tree<X> { public class Node {} }"),
        ("lib/Sub", "public class Sub extends base.Base { public static final int OWN = 2; public interface Inner { int OWN = 3; } }"),
        ("app/Clean", "@base.Of class Clean { base.Base.Row f; int m() { return base.Base.next() + base.Base.MAX; } }"),
    ]
    .map(|(name, text)| (format!("{name}.java"), format!("package {}; {META} {text}", &name[..name.find('/').unwrap()])))
    .into();
    for (at, (imports, body)) in KEPT.iter().chain(ONLY_IN_SOURCE).enumerate() {
        let name = format!("P{at}");
        let text = format!("package app; {imports} class {name} {{ {} }}", body.replace("Self", &name));
        files.push((format!("app/{name}.java"), text));
    }
    let scratch = Scratch::with(&[]);
    files.iter().for_each(|(path, text)| scratch.write(path, text));
    compile(Tool::Jdk, &scratch, &["-g"], &Vec::from_iter(files.iter().map(|file| &*file.0)));
    let first = |count: usize| BTreeSet::from_iter((0..count).map(|at| format!("P{at}")));
    let (all, kept) = (first(KEPT.len() + ONLY_IN_SOURCE.len()), first(KEPT.len()));
    for (paths, wanted) in [
        (&["app", "base", "lib"][..], &all),
        (&["app", "--classpath", "out"], &all),
        (&["app", "base"], &all),
        (&["out"], &kept),
        (&["out/app"], &kept),
    ] {
        let found = users(&scratch, paths);
        assert_eq!(Vec::from_iter(wanted.difference(&found)), [""; 0], "missed in {paths:?}");
        assert!(!found.contains("Clean"), "{paths:?}");
    }
}

fn annotations_agree_in_source_and_class_files() {
    let text = format!(
        r#"{META}
        @Repeatable(Roles.class) @interface Role {{ String value(); }}
        @interface Roles {{ Role[] value(); }}
        @interface Menu {{ Role[] value(); }}
        @Target(METHOD) @interface Shown {{}}
        @Target(FIELD) @interface Stored {{}}
        @Target(TYPE_USE) @interface Null {{}}
        record R(@Shown @Stored int a, @Null String b, @Shown int c) {{ public int c() {{ return c; }} }}
        class A {{
            @Role("x") @Role("y") int repeated;
            @Roles(@Role("z")) int wrapped;
            @Menu(@Role("m")) int nested;
            String @Null [] array;
            java.util.List<@Null String> argument;
        }}"#
    );
    let scratch = Scratch::with(&[("src/A.java", &text)]);
    compile(Tool::Jdk, &scratch, &[], &["src/A.java"]);
    for path in ["src", "out"] {
        assert_eq!(
            ask(&scratch, "Declares(_, member), Annotation(member, annotation)", &[path]).join(" "),
            "A#array,Null A#nested,Menu A#repeated,Role A#repeated,Roles A#wrapped,Role A#wrapped,Roles \
             R#a,Stored R#a(),Shown R#b,Null R#b(),Null"
        );
        assert_eq!(
            ask(&scratch, r#"Field(field), AnnotationValue(field, _, "value", value)"#, &[path]).join(" "),
            "A#nested,Role A#repeated,Role A#repeated,x A#repeated,y A#wrapped,Role A#wrapped,z"
        );
    }
}

fn packages_and_modules_have_dependencies() {
    let files = [
        ("src/module-info.java", "import b.Impl; module m { provides a.Shape with Impl; }"),
        ("src/a/package-info.java", "@Mark package a; import b.Mark;"),
        ("src/a/Shape.java", "package a; public sealed interface Shape permits b.Impl {}"),
        ("src/b/Mark.java", "package b; public @interface Mark {}"),
        ("src/b/Impl.java", "package b; public final class Impl implements a.Shape {}"),
    ];
    let scratch = Scratch::with(&files);
    compile(Tool::Jdk, &scratch, &[], &files.map(|file| file.0));
    for path in ["src", "out"] {
        let goal = r#"checks.dependencies.dependency(class, _, target, usage, _, _), match("b[.].*", target)"#;
        assert_eq!(
            ask(&scratch, goal, &[path]),
            ["a.Shape,b.Impl,permits", "a.package-info,b.Mark,annotation", "module-info,b.Impl,service"]
        );
        assert_eq!(ask(&scratch, "InPackage(class, _)", &[path]), ["a.Shape", "b.Impl", "b.Mark"]);
        assert_eq!(ask(&scratch, "PackageInfo(info, package, _, _)", &[path]), ["a.package-info,a"]);
    }
}

fn a_changed_target_reaches_the_record_through_the_cache() {
    let scratch = Scratch::with(&[("src/R.java", "record R(@Mark int a) {}")]);
    for (target, member) in [("FIELD", "R#a"), ("METHOD", "R#a()")] {
        scratch.write("src/Mark.java", format!("{META} @Target({target}) @interface Mark {{}}"));
        assert_eq!(ask(&scratch, r#"Annotation(member, "Mark")"#, &["src"]), [member]);
    }
}

fn imports_and_what_they_may_supply_are_facts() {
    let text = "import a.B;\nimport c.*;\nimport static d.E.f;\nimport static g.H.*;\n@Mark(SIZE) class A {}";
    let scratch = Scratch::with(&[("A.java", text)]);
    assert_eq!(
        ask(&scratch, "Import(_, line, kind, name)", &["."]),
        ["1,single,a.B", "2,on-demand,c", "3,static,d.E.f", "4,static-on-demand,g.H"]
    );
    assert_eq!(ask(&scratch, r#"Unresolved("A", kind, name, _, 5, _)"#, &["."]), ["class,Mark", "field,SIZE"]);
}

fn an_array_counts_as_its_element() {
    let text = "class B { static B[][] all; } class A { void m(byte[][] bytes) { bytes.clone(); B.all.clone(); } }";
    let goal = r#"checks.dependencies.dependency("A", _, target, "call", _, _), target != "java.lang.Object""#;
    assert_eq!(ask(&Scratch::with(&[("A.java", text)]), goal, &["."]), ["B"]);
}
