//! Finding files, modules, dependencies and the JDK, and what `doctor` says of them.

use super::{ask, at_home, class_file, jar, run};
use crate::support::{Run, Scratch};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        leaves_out_ignored_files_output_and_resources,
        ignored_generated_sources_only_serve_resolution,
        reads_an_ignored_folder_that_is_named,
        includes_and_excludes_by_globs,
        follows_links_once,
        keeps_two_classes_of_one_name_apart,
        separates_source_roots_with_no_build_file,
        knows_source_sets_and_lets_them_be_overridden,
        finds_maven_dependencies_through_parents_and_imports,
        imports_a_bom_that_is_a_module_of_the_build,
        finds_gradle_dependencies,
        survives_broken_build_files,
        decodes_files_as_people_save_them,
        refuses_paths_with_nothing_to_analyse,
        knows_collections_without_a_jdk,
        doctor_says_what_to_add,
        doctor_names_only_a_dependency_that_fits,
    ]
}

pub fn pom(artifact: &str, rest: &str) -> String {
    format!("<project><groupId>g</groupId><artifactId>{artifact}</artifactId><version>1</version>{rest}</project>")
}

pub fn needs(artifact: &str, rest: &str) -> String {
    format!(
        "<dependencies><dependency><groupId>g</groupId><artifactId>{artifact}</artifactId>{rest}</dependency></dependencies>"
    )
}

/// A jar with the one class `lib.NAME`.
pub fn library(name: &str) -> Vec<u8> {
    jar(&[(&format!("lib/{name}.class"), &class_file(&format!("lib/{name}"), "java/lang/Object"))])
}

pub const LIBRARY_CLASSES: &str = "LibraryClass(c, _), match(\"lib.*\", c)";

fn leaves_out_ignored_files_output_and_resources() {
    let scratch = Scratch::with(&[
        ("pom.xml", &pom("app", "")),
        (".gitignore", "\u{feff}scratch/\r\nOld*.java\r\n!OldButKept.java\r\n"),
        ("src/main/java/build/A.java", "package build; class A {}"),
        ("notes/OldButKept.java", "class OldButKept {}"),
        ("notes/Old.java", "class Old {}"),
        ("src/main/resources/Template.java", "class ${name} {}"),
        ("scratch/B.java", "class B {}"),
        ("target/classes/Copy.java", "class Copy {}"),
        ("target/generated-sources/apt/G.java", "class G {}"),
    ]);
    assert_eq!(
        ask(&scratch, "InModule(c, m, s)", &["."]),
        ["G,app,generated", "OldButKept,app,main", "build.A,app,main"]
    );
    let report = run(&scratch, &["doctor", ".", "--format", "csv"]).exits(0);
    (report.prints("not-read,scratch/B.java,1,.gitignore"))
        .prints("not-read,target/classes/Copy.java,1,build output")
        .prints("not-read,src/main/resources/Template.java,1,resources");
}

fn ignored_generated_sources_only_serve_resolution() {
    let scratch = Scratch::with(&[
        ("build.gradle", ""),
        (".gitignore", "build/"),
        ("src/main/java/A.java", "class A { void f() { G.g(); } }"),
        ("build/generated/sources/G.java", "class G { static void g() {} }"),
    ]);
    assert_eq!(ask(&scratch, "Class(c)", &["."]), ["A"]);
    assert_eq!(ask(&scratch, "Call(\"A#f()\", m)", &["."]), ["G#g()"]);
}

fn reads_an_ignored_folder_that_is_named() {
    let scratch = Scratch::with(&[
        (".git/HEAD", ""),
        (".gitignore", "/vendor/**\n/vendor\nB.java"),
        ("vendor/V.java", "class V {}"),
        ("src/A.java", "class A {}"),
        ("src/B.java", "class B {}"),
    ]);
    assert_eq!(ask(&scratch, "Class(c)", &["vendor", "src", "src/A.java"]), ["A", "V"]);
}

fn includes_and_excludes_by_globs() {
    let files = [("a/A.java", "class A {}"), ("a/old/B.java", "class B {}"), ("c/CTest.java", "class CTest {}")];
    let scratch = Scratch::with(&files);
    assert_eq!(ask(&scratch, "Class(c)", &[".", "--exclude", "old", "--exclude", "*Test.java"]), ["A"]);
    assert_eq!(ask(&scratch, "Class(c)", &[".", "--include", "a/**"]), ["A", "B"]);
    run(&scratch, &["doctor", ".", "--exclude", "old"]).exits(0).prints("--exclude old      1  a/old/B.java");
    run(&scratch, &["doctor", ".", "--include", "z"]).exits(2).complains("--include left out 3 of the files");
    run(&scratch, &["doctor", ".", "--exclude", "a{"]).exits(2).complains("`a{` is not a glob");
}

fn follows_links_once() {
    let scratch = Scratch::with(&[("src/ä b/A.java", "class A {}"), ("elsewhere/B.java", "class B {}")]);
    #[cfg(unix)]
    for (target, link) in
        [("..", "src/ä b/loop"), ("ä b", "src/again"), ("../elsewhere", "src/out"), (".", "elsewhere/self")]
    {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
    }
    let files = ask(&scratch, "Class(c), Location(c, file, _)", &["src"]);
    assert_eq!(files, ["A,ä b/A.java", "B,out/B.java"][..if cfg!(unix) { 2 } else { 1 }]);
}

fn keeps_two_classes_of_one_name_apart() {
    let scratch = Scratch::with(&[
        ("one/pom.xml", &pom("one", "")),
        ("one/src/main/java/p/Base.java", "package p; public class Base {}"),
        ("two/pom.xml", &pom("two", "")),
        ("two/src/main/java/p/Base.java", "package p; public class Base {}"),
        ("between/pom.xml", &pom("between", &needs("two", ""))),
        ("between/src/main/java/Between.java", "class Between {}"),
        ("app/pom.xml", &pom("app", &needs("between", ""))),
        ("app/src/main/java/App.java", "class App extends p.Base {}"),
    ]);
    assert_eq!(ask(&scratch, "Class(c)", &["."]), ["App", "Between", "p.Base@one", "p.Base@two"]);
    assert_eq!(ask(&scratch, "Inherit(c, s)", &["."]), ["App,p.Base@two"]);
    let files = ask(&scratch, "Class(c), Location(c, file, _)", &["one", "two"]);
    assert_eq!(files, ["p.Base@one,one/src/main/java/p/Base.java", "p.Base@two,two/src/main/java/p/Base.java"]);
}

fn separates_source_roots_with_no_build_file() {
    let scratch = Scratch::with(&[
        ("first/src/p/Main.java", "package p; class Main {}"),
        ("second/src/p/Main.java", "package p; class Main {}"),
        ("second/src/p/Sub.java", "package p; class Sub extends Main {}"),
        ("second/src/p/Twin.java", "package p; class Sub {}"),
    ]);
    assert_eq!(ask(&scratch, "Inherit(c, s)", &["."]), ["p.Sub,p.Main@second/src"]);
    assert_eq!(ask(&scratch, "Location(\"p.Sub\", file, _)", &["."]), ["second/src/p/Sub.java"]);
    run(&scratch, &["doctor", "."]).exits(0).complains("p.Sub is already declared in second/src/p/Sub.java");
}

fn knows_source_sets_and_lets_them_be_overridden() {
    let scratch = Scratch::with(&[
        ("m/pom.xml", &pom("m", "<build><testSourceDirectory>${basedir}/checks</testSourceDirectory></build>")),
        ("m/src/main/java/test/A.java", "package test; class A {}"),
        ("m/checks/B.java", "class B {}"),
        ("settings.gradle", ""),
        ("g/src/main/java/C.java", "class C {}"),
        ("g/src/integrationTest/java/D.java", "class D {}"),
        ("g/src/jmh/java/E.java", "class E {}"),
    ]);
    assert_eq!(
        ask(&scratch, "InModule(c, m, s)", &["."]),
        ["B,m,test", "C,g,main", "D,g,test", "E,g,test", "test.A,m,main"]
    );
    assert_eq!(ask(&scratch, "InModule(c, m, s)", &["g/src/integrationTest/java"]), ["D,g,test"]);
    assert_eq!(ask(&scratch, "InModule(c, _, \"generated\")", &[".", "--source-set", "generated=C.java"]), ["C"]);
    run(&scratch, &["doctor", ".", "--source-set", "other=x"]).exits(2).complains("is not SET=GLOB");
}

fn finds_maven_dependencies_through_parents_and_imports() {
    let managed = |inner: String| format!("<dependencyManagement>{inner}</dependencyManagement>");
    let import = managed(needs("bom", "<version>${bom}</version><scope>import</scope>"));
    let parent = "<parent><groupId>g</groupId><artifactId>top</artifactId><version>1</version></parent>";
    let scratch = Scratch::with(&[
        ("work/pom.xml", &pom("top", &format!("<properties><bom>1</bom></properties>{import}"))),
        ("work/app/pom.xml", &pom("app", &format!("{parent}{}", needs("direct", "")))),
        ("work/app/src/main/java/A.java", "class A { lib.Direct a; lib.Passed b; lib.Tested c; }"),
        ("home/.m2/repository/g/bom/1/bom-1.pom", &pom("bom", &managed(needs("direct", "<version>1</version>")))),
        (
            "home/.m2/repository/g/direct/1/direct-1.pom",
            &pom("direct", &needs("passed", "<version>${project.version}</version>")),
        ),
        (
            "home/.m2/repository/g/passed/1/passed-1.pom",
            &pom("passed", &needs("tested", "<version>1</version><scope>test</scope>")),
        ),
    ]);
    for name in ["Direct", "Passed", "Tested"] {
        scratch.write(&format!("home/.m2/repository/g/{0}/1/{0}-1.jar", name.to_lowercase()), library(name));
    }
    assert_eq!(ask(&scratch, LIBRARY_CLASSES, &["work"]), ["lib.Direct", "lib.Passed"]);
    assert_eq!(ask(&scratch, LIBRARY_CLASSES, &["work/app/src/main/java"]), ["lib.Direct", "lib.Passed"]);
}

fn imports_a_bom_that_is_a_module_of_the_build() {
    let managed = |inner: String| format!("<dependencyManagement>{inner}</dependencyManagement>");
    let import = managed(needs("bom", "<version>1</version><scope>import</scope>"));
    let modules = "<name>Laugst&oslash;l &amp; co</name><modules><module>app</module><module>bom</module></modules>";
    let scratch = Scratch::with(&[
        ("work/pom.xml", &pom("top", modules)),
        ("work/bom/pom.xml", &pom("bom", &managed(needs("direct", "<version>1</version>")))),
        ("work/app/pom.xml", &pom("app", &format!("{import}{}", needs("direct", "")))),
        ("work/app/src/main/java/A.java", "class A { lib.Direct a; }"),
    ]);
    scratch.write("home/.m2/repository/g/direct/1/direct-1.jar", library("Direct"));
    assert_eq!(ask(&scratch, LIBRARY_CLASSES, &["work"]), ["lib.Direct"]);
}

fn finds_gradle_dependencies() {
    let script = "dependencies {\n  implementation(\"g:a:$aVersion\")\n  api libs.my.b\n  \
        testImplementation group: 'g', name: 'c', version: '1'\n  // api 'g:d:1'\n  api 'g:absent:2'\n}";
    let catalogue = "[versions]\nb = '1'\n[libraries]\nmy-b = { module = 'g:b', version.ref = 'b' }";
    let scratch = Scratch::with(&[
        ("work/settings.gradle", "include 'app'"),
        ("work/gradle.properties", "aVersion = 1"),
        ("work/gradle/libs.versions.toml", catalogue),
        ("work/app/build.gradle", script),
        ("work/app/src/main/java/App.java", "class App { lib.A a; lib.B b; lib.C c; lib.D d; lib.E e; }"),
    ]);
    for name in ["A", "B", "C", "D"] {
        scratch.write(
            &format!("home/.gradle/caches/modules-2/files-2.1/g/{0}/1/f00/{0}-1.jar", name.to_lowercase()),
            library(name),
        );
    }
    scratch.write("work/libs/e.jar", library("E"));
    assert_eq!(ask(&scratch, LIBRARY_CLASSES, &["work"]), ["lib.A", "lib.B", "lib.C", "lib.E"]);
    run(&scratch, &["doctor", "work"]).exits(0).prints("g:absent:2");
}

fn survives_broken_build_files() {
    let own_parent = "<parent><artifactId>a</artifactId><relativePath>.</relativePath></parent>";
    let growing = "<properties><x>${x}${x}</x></properties>";
    let scratch = Scratch::with(&[
        ("a/pom.xml", &pom("a", &format!("{own_parent}{growing}{}", needs("b${x}", "")))),
        ("a/A.java", "class A {}"),
        ("b/pom.xml", "<project><oops></project>"),
        ("b/B.java", "class B {}"),
        ("c/pom.xml", &"<a>".repeat(100_000)),
        ("c/C.java", "class C {}"),
    ]);
    run(&scratch, &["doctor", "."]).exits(0).prints("3 classes").complains("pom.xml").complains("limit of 200");
}

fn decodes_files_as_people_save_them() {
    let scratch = Scratch::with(&[(
        "maven/pom.xml",
        &pom("m", "<properties><project.build.sourceEncoding>Cp1251</project.build.sourceEncoding></properties>"),
    )]);
    let wide: Vec<u8> = "\u{feff}class Wïde {}".encode_utf16().flat_map(u16::to_be_bytes).collect();
    scratch.write("guessed/A.java", wide);
    scratch.write("guessed/B.java", b"class Caf\xe9 {}");
    scratch.write("guessed/C.java", "\u{feff}class Märked {}");
    scratch.write("maven/D.java", b"class \xc4\xe0 {}");
    assert_eq!(ask(&scratch, "Class(c)", &["."]), ["Café", "Märked", "Wïde", "Да"]);
    assert_eq!(ask(&scratch, "Class(c)", &["guessed", "--encoding", "ISO8859_7"]), ["Cafι", "Märked", "Wïde"]);
    run(&scratch, &["doctor", ".", "--encoding", "klingon"]).exits(2).complains("`klingon` is not known");
}

fn refuses_paths_with_nothing_to_analyse() {
    let scratch = Scratch::with(&[("src/A.java", "class A {}"), ("docs/notes.txt", ""), ("bad.jar", "not a zip")]);
    run(&scratch, &["doctor", "src", "absent"]).exits(2).complains("absent");
    run(&scratch, &["doctor", "src", "docs"]).exits(2).complains("found no Java in docs");
    run(&scratch, &["doctor", "bad.jar"]).exits(2).complains("not a readable archive");
    run(&scratch, &["doctor", "src", "--classpath", "absent.jar"]).exits(2).complains("absent.jar");
    run(&scratch, &["doctor", "src", "--jdk", "docs"]).exits(2).complains("docs is not a JDK");
    std::fs::File::create(scratch.path("src/Huge.java")).unwrap().set_len(65 << 20).unwrap();
    run(&scratch, &["doctor", "src"]).exits(0).complains("skipped Huge.java: it is over the limit of 64 MiB");
}

fn knows_collections_without_a_jdk() {
    let text = "import java.util.*; class A { List<A> all = new ArrayList<>(); void f() { all.forEach(a -> a.f()); } }";
    let scratch = Scratch::with(&[("A.java", text)]);
    let mut command = at_home(&scratch);
    command.env_remove("JAVA_HOME").env("PATH", "").args([
        "query",
        "Aggregate(a, _), Forward(m, _)",
        ".",
        "--format=csv",
    ]);
    let run = Run::of(&mut command, "").exits(0).prints("A,A#f()").complains("found no JDK");
    assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
}

fn doctor_says_what_to_add() {
    let text = "import org.acme.Widget;\nclass A { Widget w; Helper h; void f() { w.spin(); f(); } }";
    let scratch = Scratch::with(&[("A.java", text), ("Helper.kt", ""), ("B.java", "class B {\n void f( }")]);
    (run(&scratch, &["doctor", "."]).exits(0).prints("2 source files"))
        .prints("add the jar with org.acme to --classpath")
        .prints("it is Kotlin (Helper.kt)")
        .prints("B.java:2");
    run(&scratch, &["doctor", ".", "--format", "csv"]).exits(0).prints("calls,unresolved,1,");
}

fn doctor_names_only_a_dependency_that_fits() {
    let script = "api 'org.acme:acme-web'\napi 'org.acme:acme-beans'\napi 'io.other.reactor:other-reactor:1'";
    let text = "class A { org.acme.beans.Bean bean; reactor.core.Flux flux; }";
    let scratch = Scratch::with(&[("build.gradle", script), ("A.java", text)]);
    (run(&scratch, &["doctor", "."]).exits(0).prints("`rolecall resolve PATH` fetches"))
        .prints("org.acme.beans to --classpath; it may come with org.acme:acme-beans\n")
        .prints("reactor.core to --classpath\n");
}
