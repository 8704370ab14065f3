//! Literals, sizes, exceptions, annotations in full and modules, from source and from class files.

use super::{ask, at_home, class_file, compile, jar, run};
use crate::support::{Run, Scratch, Tool, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        source_and_class_files_tell_the_same needs Jdk,
        source_tells_lines_and_remarks,
        libraries_have_packages_results_and_annotations needs Jdk,
        services_are_read_from_folders_and_archives,
        a_changed_default_reaches_cached_files,
        an_older_export_says_what_it_lacks,
    ]
}

const FILES: [&str; 5] =
    ["src/module-info.java", "src/p/package-info.java", "src/p/Tag.java", "src/p/Sample.java", "src/q/Job.java"];

/// Facts with names in place of nodes, as `seen(topic, text)`.
const RULES: &str = r#"
seen("literal", cat(to_string(i), " ", kind, " ", text)) :-
    CallSite(m, _, _, _, s), SimpleName(m, "literals"), Argument(s, i, v), Literal(v, kind), LiteralValue(v, text).
seen("operand", text) :- Computed(_, v), Literal(v, "string"), LiteralValue(v, text).
seen("constant", cat(field, " ", text)) :- ConstantValue(field, text).
seen("complexity", cat(m, " ", to_string(n))) :- Complexity(m, n), !Synthesised(m, _), !Constructor(m), !contains("Point", m).
seen("caught", cat(class, " ", to_string(line))) :- Caught(_, v, class), Block(v, _, "catch"), NodeLocation(v, _, _, line).
seen("exception", cat(class, " ", callee)) :- Caught(_, v, class), Receiver(s, v), CallSite(_, callee, _, _, s).
seen("implicit", cat(kind, " ", to_string(line))) :- ImplicitCall(_, kind, _, _, _, line, _).
seen("parameter", cat(m, " ", to_string(i), " ", a)) :- ParameterAnnotation(m, i, a).
seen("name", cat(m, " ", to_string(i), " ", name)) :- ParameterName(m, i, name), Constructor(m).
seen("argument", cat(to_string(i), " ", g, " ", to_string(p), " ", c)) :- ParameterTypeArgument(m, i, g, p, c), Constructor(m).
seen("package", cat(package, " ", a)) :- PackageAnnotation(package, a).
seen("use", use) :- AnnotationUse(use, _, _, _) ; NestedAnnotation(use, _).
seen("element", cat(use, " ", e, " ", to_string(i), " ", v, " ", origin)) :- AnnotationElement(use, e, i, v, origin).
seen("module", m) :- JavaModule(m, _, _, _).
seen("requires", cat(m, " ", how)) :- ModuleRequire(_, m, how).
seen("exports", cat(package, " ", to)) :- ModuleExport(_, package, to).
seen("opens", cat(package, " ", to)) :- ModuleOpen(_, package, to).
seen("uses", service) :- ModuleUse("shop.core", service).
seen("provides", cat(service, " ", provider)) :- ServiceProvider(service, provider).
seen("no place", kind) :- (Block(n, _, kind) ; Jump(n, kind) ; Literal(n, kind)), !NodeLocation(n, _, _, _).
"#;

fn sample() -> Scratch {
    let scratch = Scratch::with(&[("seen.dl", RULES)]);
    scratch.copy(&project("tests/cases/inputs/complete"), "src");
    scratch
}

fn seen(scratch: &Scratch, path: &str) -> Vec<String> {
    let run = run(scratch, &["query", "seen(topic, text)", path, "--rules", "seen.dl", "--format", "json"]).exits(0);
    let rows: Vec<serde_json::Value> = serde_json::from_str(&run.stdout).unwrap();
    rows.iter().map(|row| format!("{}: {}", row["topic"].as_str().unwrap(), row["text"].as_str().unwrap())).collect()
}

fn source_and_class_files_tell_the_same() {
    let scratch = sample();
    compile(Tool::Jdk, &scratch, &["-g", "-encoding", "UTF-8"], &FILES);
    let (of_source, of_classes) = (seen(&scratch, "src"), seen(&scratch, "out"));
    let only =
        |these: &[String], those: &[String]| Vec::from_iter(these.iter().filter(|it| !those.contains(it)).cloned());
    assert_eq!([only(&of_source, &of_classes), only(&of_classes, &of_source)], [[""; 0]; 2]);
    for row in [
        "literal: 0 boolean true",
        "literal: 1 number 中",
        "literal: 2 number -16",
        "literal: 3 number -9000000000",
        "literal: 4 number 0.1",
        "literal: 5 number 5.0",
        "literal: 6 string a\"é\n",
        "literal: 6 string two\n lines",
        "literal: 7 class java.util.Map$Entry[]",
        "operand: tag ",
        "constant: p.Sample#NAME name",
        "complexity: p.Sample#forks(int,java.lang.String) 11",
        "complexity: p.Sample#catches() 5",
        "caught: java.lang.ClassCastException 49",
        "exception: java.lang.AssertionError java.lang.Throwable#printStackTrace()",
        "implicit: iteration 30",
        "implicit: string 31",
        "parameter: p.Sample$Point#<init>(int,int) 0 p.Tag",
        "parameter: p.Sample$Inner#<init>(long,java.util.Map) 1 p.Tag",
        "name: p.Sample$Inner#<init>(long,java.util.Map) 1 second",
        "argument: 1 java.util.List 0 p.Tag",
        "package: p p.Tag",
        "element: p.Sample@p.Tag value 0 b written",
        "element: p.Sample@p.Tag[1] sizes 1 1 default",
        "element: p.Sample@p.Tag[1].note[0] of 0 int[] written",
        "element: p.Sample@p.Tag.note[0] of 0 java.lang.Object default",
        "requires: java.logging transitive",
        "requires: java.sql static",
        "exports: q java.sql",
        "opens: * ",
        "uses: java.lang.Runnable",
        "provides: java.lang.Runnable q.Job$Other",
    ] {
        assert!(of_source.iter().any(|it| it == row), "no {row:?} in {of_source:#?}");
    }
    for start in ["element: p.Sample@p.Tag sizes", "implicit: iteration 31", "no place"] {
        assert!(!of_source.iter().any(|it| it.starts_with(start)), "{start}");
    }
    assert_eq!(ask(&scratch, "Span(\"Sample#forks\", first, last)", &["out"]), ["36,41"]);
}

fn source_tells_lines_and_remarks() {
    let scratch = sample();
    let goal = "Span(e, first, last), SimpleName(e, _name), match(\"Sample|NAME|forks|Point\", _name)";
    assert_eq!(
        ask(&scratch, goal, &["src"]),
        [
            "p.Sample,6,54",
            "p.Sample#NAME,9,9",
            "\"p.Sample#forks(int,java.lang.String)\",35,42",
            "p.Sample$Point,12,12"
        ]
    );
    let goal = "NodeLocation(_block, _, _, line), EmptyCatch(_block, remark)";
    assert_eq!(ask(&scratch, goal, &["src"]), ["49,", "50,comment", "51,named"]);
    run(&scratch, &["query", "EmptyCatch(block, \"\")", "src"]).exits(0).prints("p/Sample.java:49 catch");

    scratch
        .write("other/A.java", "import x.Paths; @interface At { String value(); } @At(Paths.API + \"/a\") class A {}");
    let values = ask(&scratch, "AnnotationElement(_, \"value\", 0, value, origin)", &["other"]);
    assert_eq!(values, ["{x.Paths#API}/a,unresolved"]);
}

fn libraries_have_packages_results_and_annotations() {
    let library = "package lib; @interface Root {} @Root @interface Route { String verb(); }
        @Route(verb = \"GET\") public @interface Get { /** @deprecated */ int OLD = 7; }";
    let user = "@lib.Get class A { int f() { return lib.Get.OLD + new java.util.Date().getYear(); } }";
    let scratch = Scratch::with(&[("lib/Get.java", library), ("src/A.java", user)]);
    compile(Tool::Jdk, &scratch, &[], &["lib/Get.java"]);
    let ask = |goal| ask(&scratch, goal, &["src", "--classpath", "out"]);
    assert_eq!(
        ask("LibraryAnnotation(e, a), match(\"lib.*|.*getYear.*\", e)"),
        [
            "java.util.Date#getYear(),java.lang.Deprecated",
            "lib.Get,lib.Route",
            "lib.Get#OLD,java.lang.Deprecated",
            "lib.Route,lib.Root"
        ]
    );
    assert_eq!(ask("AnnotationUse(_u, \"lib.Get\", -1, _), AnnotationElement(_u, e, _, v, _)"), ["verb,GET"]);
    let goal = "LibraryPackage(\"Date\", p), LibraryReturnType(\"Date#getYear\", r), ConstantValue(\"lib.Get#OLD\", n)";
    assert_eq!(ask(goal), ["java.util,int,7"]);
}

fn services_are_read_from_folders_and_archives() {
    let list = "\u{feff}# a comment\r\na.B # the first\r\n\r\n  a.B$C";
    let scratch = Scratch::with(&[
        ("app/src/main/java/A.java", "class A {}"),
        ("app/src/main/resources/META-INF/services/a.Service", list),
        ("app/target/classes/META-INF/services/a.Service", "a.Stale"),
    ]);
    let class = class_file("A", "java/lang/Object");
    scratch.write("app.jar", jar(&[("A.class", &class), ("META-INF/services/a.Service", list.as_bytes())]));
    for path in ["app", "app.jar"] {
        assert_eq!(ask(&scratch, "ServiceProvider(s, p)", &[path]), ["a.Service,a.B", "a.Service,a.B$C"]);
    }
}

fn a_changed_default_reaches_cached_files() {
    let scratch = Scratch::with(&[
        ("src/A.java", "@Outer class A {}"),
        ("src/Outer.java", "@interface Outer { Inner inner() default @Inner; }"),
        ("src/Inner.java", "@interface Inner { int size() default Sizes.N; }"),
    ]);
    for size in ["1", "2"] {
        scratch.write("src/Sizes.java", format!("interface Sizes {{ int N = {size}; }}"));
        let mut command = at_home(&scratch);
        command.env("ROLECALL_CACHE", scratch.path("cache"));
        command.args(["query", "AnnotationElement(_, \"size\", _, n, _)", "src", "--format", "csv"]);
        assert_eq!(Run::of(&mut command, "").exits(0).stdout, format!("n\n{size}\n"));
    }
}

fn an_older_export_says_what_it_lacks() {
    let (scratch, folder) = (Scratch::with(&[]), project("tests/cases/formats/v1/facts"));
    let refused = run(&scratch, &["query", "Span(e, a, b)", folder.to_str().unwrap()]).exits(2);
    assert!(
        refused.stderr.contains("`Span`") && refused.stderr.contains("export the sources again"),
        "{}",
        refused.stderr
    );
    assert!(!ask(&scratch, "Class(c)", &[folder.to_str().unwrap()]).is_empty());
}
