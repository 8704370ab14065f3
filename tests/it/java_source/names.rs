//! The faults that resolvers are known for, and what happens where a class is missing.

use super::Exported;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        a_supertype_is_not_the_classes_own_nested_type,
        a_private_nested_type_of_the_superclass_hides_nothing,
        an_inherited_nested_type_is_named_through_a_subtype,
        an_unknown_type_is_not_put_in_the_package_despite_wildcards,
        an_import_of_a_missing_type_beats_the_package,
        a_wildcard_import_prefers_the_analysed_class,
        lambda_parameters_pass_through_nested_generic_calls,
        an_overload_that_hangs_on_an_unknown_type_is_unresolved,
        known_types_still_choose_among_overloads,
        a_missing_superclass_leaves_its_calls_unresolved,
        a_missing_class_is_itself_wherever_it_is_named,
        one_name_in_two_modules_is_two_classes,
        circular_declarations_end,
        types_that_double_at_each_call_end,
    ]
}

fn a_supertype_is_not_the_classes_own_nested_type() {
    let facts = Exported::source("interface Node {} class A implements Node { interface Node {} Node next; }");
    assert_eq!(facts.select("Inherit", &[0, 1]), ["A Node"]);
    facts.has("FieldType", "A#next A$Node");
}

fn a_private_nested_type_of_the_superclass_hides_nothing() {
    Exported::source(
        "class Base { private class Part {} } class A { class Part {} class B extends Base { Part part; } }",
    )
    .has("FieldType", "A$B#part A$Part");
}

fn an_inherited_nested_type_is_named_through_a_subtype() {
    Exported::source("class A extends Sub.Entry {} class Sub implements Base {} interface Base { class Entry {} }")
        .has("Inherit", "A Base$Entry");
}

fn an_unknown_type_is_not_put_in_the_package_despite_wildcards() {
    let facts =
        Exported::source("package p; import org.absent.*; class A extends Widget { org.other.Map.Entry entry; }");
    assert_eq!(facts.select("Inherit", &[0, 1]), ["p.A Widget"]);
    assert_eq!(facts.unresolved(), ["call <init>", "class Widget", "class org.other.Map$Entry"]);
}

fn an_import_of_a_missing_type_beats_the_package() {
    let facts = Exported::files(&[
        ("p/A.java", "package p; import org.absent.Widget; class A { void m(Widget widget) { widget.draw(); } }"),
        ("p/Widget.java", "package p; class Widget { void draw() {} }"),
    ]);
    facts.has("Method", "p.A#m(org.absent.Widget)");
    assert_eq!(facts.calls(), [""; 0]);
    assert_eq!(facts.unresolved(), ["call draw", "class org.absent.Widget"]);
}

fn a_wildcard_import_prefers_the_analysed_class() {
    Exported::files(&[
        ("A.java", "import java.util.*; import old.*; import old.Sub.*; import static old.Kinds.*; class A { Record r; List l; Kind k; }"),
        ("old/Record.java", "package old; public class Record { public static class Kind {} }"),
        ("old/List.java", "package old; public class List {}"),
        ("old/Sub.java", "package old; public class Sub extends Record {}"),
        ("old/Kinds.java", "package old; public class Kinds { public enum Kind {} }"),
    ])
    .has("FieldType", "A#r old.Record")
    .has("FieldType", "A#l old.List")
    .has("FieldType", "A#k old.Kinds$Kind");
}

fn lambda_parameters_pass_through_nested_generic_calls() {
    let facts = Exported::source(
        "interface Fn<T, R> { R of(T t); } class Cat { Dog dog() { return null; } } class Dog { void bark() {} }
         abstract class Box<T> { abstract <R> Box<R> then(Box<Fn<? super T, R>> step); abstract T get(); }
         abstract class A { abstract <X> Box<X> box(X x); abstract <P, Q> Fn<P, Q> fn(Fn<P, Q> f);
           void m(Box<Cat> cats) { cats.then(box(fn(cat -> cat.dog()))).get().bark(); } }",
    );
    assert!(facts.calls().contains(&"4 Cat#dog()".into()) && facts.calls().contains(&"4 Dog#bark()".into()));
    assert_eq!(facts.unresolved(), [""; 0]);
}

fn an_overload_that_hangs_on_an_unknown_type_is_unresolved() {
    let facts = Exported::source(
        "import org.absent.Thing; interface I {} final class F {}
         class A { void one(I i) {} void two(I i) {} void two(Object o) {} void three(F f) {} void three(Object o) {}
           void m(Thing thing) {
             one(thing.get());
             two(thing.get());
             two(thing);
             three(thing);
         } }",
    );
    assert_eq!(facts.calls(), ["4 A#one(I)", "7 A#three(java.lang.Object)"]);
    assert_eq!(facts.select("Unresolved", &[2, 4]), ["get 4", "get 5", "org.absent.Thing 3", "two 5", "two 6"]);
}

fn known_types_still_choose_among_overloads() {
    let facts = Exported::source(
        "import org.absent.*; interface Mine extends Theirs {}
         class A { void on(Theirs t) {} void on(Mine m) {} void put(Object k, int v) {} void put(Object k, long v) {}
           void show(Object o) {} void show(int n) {}
           void m(Theirs theirs, Mine mine) { on(theirs); on(mine); put(theirs.key(), 1); show(theirs.key()); } }",
    );
    assert_eq!(facts.calls(), ["4 A#on(Theirs)", "4 A#on(Mine)", "4 A#put(java.lang.Object,int)"]);
    assert_eq!(facts.unresolved(), ["call key", "call show", "class Theirs"]);
}

fn a_missing_superclass_leaves_its_calls_unresolved() {
    let facts = Exported::source(
        "class A extends org.absent.Base { void own(int n) {}
           void m() { own(1); own(\"text\"); toString(); inherited(count); } }",
    );
    assert_eq!(facts.calls(), ["2 A#own(int)"]);
    let expected =
        ["call <init>", "call inherited", "call own", "call toString", "class org.absent.Base", "field count"];
    assert_eq!(facts.unresolved(), expected);
    let site = &facts.rows("Unresolved").find(|row| row[2] == "inherited").unwrap()[5];
    for relation in ["Receiver", "Argument", "InBlock"] {
        assert!(facts.rows(relation).any(|row| row[0] == *site), "no {relation}");
    }
}

fn a_missing_class_is_itself_wherever_it_is_named() {
    let facts = Exported::files(&[
        ("I.java", "import org.absent.Event; interface I { void on(Event event); void on(String text); }"),
        (
            "A.java",
            "import org.absent.*; abstract class A implements I { public void on(Event e) { I i = this; i.on(e); } }",
        ),
    ]);
    facts.has("Override", "A#on(Event) I#on(org.absent.Event)");
    assert_eq!(facts.calls(), ["1 I#on(org.absent.Event)"]);
}

fn one_name_in_two_modules_is_two_classes() {
    let pom = |name| format!("<project><groupId>g</groupId><artifactId>{name}</artifactId></project>");
    let app = "package p; class App { void run() { new Object() {}; } }";
    let facts = Exported::files(&[
        ("one/pom.xml", &pom("one")),
        ("one/src/main/java/p/App.java", app),
        ("one/src/main/java/p/First.java", "package p; class First extends App {}"),
        ("two/pom.xml", &pom("two")),
        ("two/src/main/java/p/App.java", app),
        ("two/src/main/java/p/Second.java", "package p; class Second { void m(App app) { app.run(); } }"),
    ]);
    assert_eq!(
        facts.select("Class", &[0]),
        ["p.App$1@one", "p.App$1@two", "p.App@one", "p.App@two", "p.First", "p.Second"]
    );
    facts.has("Inherit", "p.First p.App@one");
    assert_eq!(facts.calls(), ["1 p.App@two#run()"]);
}

fn circular_declarations_end() {
    let facts = Exported::source(
        "class A extends B { void m() { n(); x = X; } } class B extends A { void n() {} } class C extends C.D {}
         class E<T extends U, U extends T> { static final int X = Y, Y = X + X; void m(T t) { t.m(); } }
         interface N<Z> {} class Wide<X> implements N<N<? super Wide<Wide<X>>>> {
           void take(N<? super Wide<String>> n) {} void take(int n) {} void m(Wide<String> wide) { take(wide); } }",
    );
    assert_eq!(facts.calls(), ["1 B#n()", "4 Wide#take(N)"]);
}

fn types_that_double_at_each_call_end() {
    let chain = ".twice()".repeat(100);
    let nest = format!("{}this{}", "pair(".repeat(100), ")".repeat(100));
    let facts = Exported::source(&format!(
        "abstract class A<T, U> {{ abstract A<A<T, U>, A<T, U>> twice(); abstract <X> A<X, X> pair(X x);
           void m() {{ this{chain}.m(); {nest}.m(); }} }}"
    ));
    assert_eq!(facts.calls().len(), 202);
}
