//! Which library each module takes a class from, and where the JDK comes first.

use std::process::Command;

use super::archives::{OBJECT, jar_of};
use super::checkouts::{needs, pom};
use super::{ask, class_file, compile, jar, run};
use crate::support::{Run, Scratch, Tool};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        a_module_does_not_see_the_libraries_of_an_unrelated_one,
        a_declared_library_comes_before_an_unrelated_module needs Jdk,
        a_module_takes_the_nearest_jar_of_the_tree,
        follows_the_class_path_of_a_manifest,
        the_jdk_of_java_8_wins_over_every_library,
        each_module_has_its_own_version_of_a_library needs Jdk,
        the_jdk_wins_in_the_packages_that_it_exports needs Jdk,
        reads_a_zipped_runtime_and_refuses_one_with_shared_strings needs Jdk,
    ]
}

fn using(artifacts: &[(&str, u32)]) -> String {
    let each = artifacts.iter().map(|(artifact, version)| needs(artifact, &format!("<version>{version}</version>")));
    each.collect::<String>().replace("</dependencies><dependencies>", "")
}

fn publish(scratch: &Scratch, artifact: &str, version: u32, jar: Vec<u8>) {
    scratch.write(&format!("home/.m2/repository/g/{artifact}/{version}/{artifact}-{version}.jar"), jar);
}

/// A jar of the one class `lib.NAME`, compiled against those before it.
fn compiled(scratch: &Scratch, name: &str, rest: &str) -> Vec<u8> {
    let file = format!("{name}.java");
    scratch.write(&file, format!("package lib; public class {name} {rest}"));
    compile(Tool::Jdk, scratch, &["-cp", "out"], &[&file]);
    let class = format!("lib/{name}.class");
    jar(&[(&class, &std::fs::read(scratch.path(&format!("out/{class}"))).unwrap())])
}

fn each_module_has_its_own_version_of_a_library() {
    let old = "public class Old { public static lib.Base pass(lib.Base b) { new lib.Sub().say(\"\"); return b; } }";
    let new = "class New { void f(lib.Sub sub) { sub.say(\"\"); Old.pass(sub).added(); } }";
    let scratch = Scratch::with(&[
        ("work/old/pom.xml", &pom("old", &using(&[("base", 1), ("sub", 1)]))),
        ("work/old/Old.java", old),
        ("work/new/pom.xml", &pom("new", &using(&[("old", 1), ("base", 2)]))),
        ("work/new/New.java", new),
    ]);
    publish(&scratch, "base", 1, compiled(&scratch, "Base", "{ public void say(Object o) {} }"));
    publish(&scratch, "sub", 1, compiled(&scratch, "Sub", "extends Base {}"));
    publish(&scratch, "base", 2, compiled(&scratch, "Base", "{ public void say(String s) {} public void added() {} }"));
    let calls = || ask(&scratch, "Call(_m, c), Declares(by, _m), !match(\".*<init>.*\", c)", &["work"]);
    let (of_one, of_two) = ("lib.Base#say(java.lang.Object)", "lib.Base#say(java.lang.String)");
    let of_new = ["Old#pass(lib.Base),New".to_owned(), "lib.Base#added(),New".to_owned()];
    assert_eq!(calls(), [&of_new[..], &[format!("{of_one},Old"), format!("{of_two},New")]].concat());
    assert_eq!(ask(&scratch, "LibraryMethod(_, m, \"say\", _)", &["work"]), [of_one, of_two]);

    // The same jars and modules, so only the class paths tell the cache of the change.
    scratch.write("work/old/pom.xml", pom("old", &using(&[("base", 2), ("sub", 1)])));
    scratch.write("work/new/pom.xml", pom("new", &using(&[("old", 1), ("base", 1)])));
    assert_eq!(calls(), [of_new[0].clone(), format!("{of_one},New"), format!("{of_two},Old")]);
}

fn a_module_does_not_see_the_libraries_of_an_unrelated_one() {
    let class = |name: &str| format!("import a.*; import b.*; class {name} extends List {{}}");
    let tested = needs("a", "<version>1</version><scope>test</scope>");
    let scratch = Scratch::with(&[
        ("work/one/pom.xml", &pom("one", &tested)),
        ("work/one/One.java", &class("One")),
        ("work/two/pom.xml", &pom("two", &using(&[("one", 1), ("b", 1)]))),
        ("work/two/Two.java", &class("Two")),
        ("work/three/pom.xml", &pom("three", &using(&[("two", 1)]))),
        ("work/three/Three.java", &class("Three")),
    ]);
    publish(&scratch, "a", 1, jar_of("a/List", OBJECT, ""));
    publish(&scratch, "b", 1, jar_of("b/List", OBJECT, ""));
    assert_eq!(ask(&scratch, "Inherit(c, s)", &["work"]), ["One,a.List", "Three,b.List", "Two,b.List"]);
}

fn a_declared_library_comes_before_an_unrelated_module() {
    let scratch = Scratch::with(&[
        ("work/fork/pom.xml", &pom("fork", "")),
        ("work/fork/Log.java", "public class Log { public String toString() { return \"\"; } }"),
        ("work/app/pom.xml", &pom("app", &using(&[("log", 1)]))),
        ("work/app/App.java", "class App { void f(Log log) { log.toString(); } }"),
    ]);
    publish(&scratch, "log", 1, jar_of("Log", OBJECT, ""));
    assert_eq!(ask(&scratch, "Call(\"App#f(Log)\", m)", &["work"]), ["java.lang.Object#toString()"]);
}

fn a_module_takes_the_nearest_jar_of_the_tree() {
    let scratch = Scratch::with(&[]);
    for name in ["One", "Two"] {
        scratch.write(&format!("{name}/build.gradle"), "");
        scratch.write(&format!("{name}/{name}.java"), format!("class {name} {{ void {name}() {{}} }}"));
        scratch
            .write(&format!("{name}/Use{name}.java"), format!("class Use{name} {{ void f(Lib l) {{ l.{name}(); }} }}"));
        scratch.write(&format!("{name}/libs/lib.jar"), jar_of("Lib", name, ""));
    }
    assert_eq!(
        ask(&scratch, "Call(m, c), SimpleName(m, \"f\")", &["."]),
        ["UseOne#f(Lib),One#One()", "UseTwo#f(Lib),Two#Two()"]
    );
}

fn follows_the_class_path_of_a_manifest() {
    let scratch = Scratch::with(&[("src/A.java", "class A extends B {}")]);
    let folded = "class-path: absent.jar ../my%20li\r\n b/c.jar\r\n  classes/\r\n\r\nName: x\r\nClass-Path: f.jar\r\n";
    scratch.write("dist/b.jar", jar_of("B", "C", folded));
    scratch.write("my lib/c.jar", jar_of("C", "D", "Class-Path: ../dist/b.jar ./c.jar e.jar"));
    scratch.write("dist/classes/D.class", class_file("D", "E"));
    scratch.write("my lib/e.jar", jar_of("E", "F", ""));
    scratch.write("dist/f.jar", jar_of("F", "OfAnotherSection", ""));
    scratch.write("later.jar", jar_of("E", "Shadowed", ""));
    let args = ["src", "--classpath", "dist/b.jar", "--classpath", "later.jar"];
    assert_eq!(ask(&scratch, "Inherit+(\"A\", s)", &args), ["B", "C", "D", "E", "F"]);
    assert_eq!(ask(&scratch, "Inherit+(\"B\", s)", &["dist/b.jar"]), ["C", "D", "E", "F"]);
    run(&scratch, &["doctor", "dist/b.jar"]).exits(0).prints("Skipped     nothing");
}

fn the_jdk_of_java_8_wins_over_every_library() {
    let scratch = Scratch::with(&[("src/A.java", "class A extends B {}")]);
    scratch.write("jdk/jre/lib/rt.jar", jar_of("B", "C", ""));
    scratch.write("jdk/jre/lib/ext/more.jar", jar_of("C", "D", ""));
    scratch.write("src/old.jar", jar(&[("B.class", &class_file("B", "Old")), ("D.class", &class_file("D", "E"))]));
    assert_eq!(ask(&scratch, "Inherit+(\"A\", s)", &["src", "--jdk", "jdk"]), ["B", "C", "D", "E"]);
}

fn the_jdk_wins_in_the_packages_that_it_exports() {
    let scratch = Scratch::with(&[("A.java", "class A { org.xml.sax.InputSource a; sun.nio.cs.UTF_8 b; }")]);
    scratch.write("exported.jar", jar_of("org/xml/sax/InputSource", "Copy", ""));
    scratch.write("concealed.jar", jar_of("sun/nio/cs/UTF_8", "Copy", ""));
    assert_eq!(ask(&scratch, "LibraryInherit(c, \"Copy\")", &["."]), ["sun.nio.cs.UTF_8"]);
}

fn reads_a_zipped_runtime_and_refuses_one_with_shared_strings() {
    let scratch = Scratch::with(&[("A.java", "class A { int f(java.util.List<A> all) { return all.size(); } }")]);
    for level in ["1", "2"] {
        let mut jlink = Command::new(Tool::Jdk.path().join("bin").join("jlink"));
        jlink.args(["--add-modules", "java.base", &format!("--compress={level}:filter=/java.base/java/util/List*")]);
        Run::of(jlink.arg("--output").arg(scratch.path(level)), "").exits(0);
    }
    let calls = ask(&scratch, "Call(\"A#f(java.util.List)\", m)", &["A.java", "--jdk", "2"]);
    assert_eq!(calls, ["java.util.List#size()"]);
    run(&scratch, &["doctor", "A.java", "--jdk", "1"]).exits(2).complains("--compress=1");
}
