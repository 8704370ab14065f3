//! What Git tracks or a build compiles is read, in the modules and source sets of that build.

use std::process::Command;

use super::checkouts::pom;
use super::{ask, class_file, run};
use crate::support::{Run, Scratch};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        reads_tracked_files_whatever_their_names needs Git,
        reads_packages_that_are_named_like_output_without_git,
        reads_what_a_maven_build_names,
        reads_what_a_gradle_build_names,
        reads_what_an_ant_build_names,
        tells_tests_by_whole_words,
        tells_the_set_of_a_declared_folder_by_its_name_or_place,
        knows_generated_and_compiled_tests,
        keeps_variants_of_a_class,
        lists_only_the_other_languages_that_count,
        compares_revisions_with_all_that_they_track needs Git & Jdk,
        compares_each_variant_that_changed needs Jdk,
    ]
}

/// A scratch folder in which each of `classes`, such as `src:a.B`, is an empty class below that source folder.
pub fn tree(files: &[(&str, &str)], classes: &[&str]) -> Scratch {
    let scratch = Scratch::with(files);
    for (root, class) in classes.iter().map(|class| class.split_once(':').unwrap()) {
        let (package, name) = class.rsplit_once('.').unwrap();
        scratch.write(
            &format!("{root}/{}.java", class.replace('.', "/")),
            format!("package {package}; class {name} {{}}"),
        );
    }
    scratch
}

fn git(scratch: &Scratch, folder: &str, commands: &[&str]) {
    for command in commands {
        let mut git = Command::new("git");
        git.current_dir(scratch.path(folder)).args(["-c", "user.name=test", "-c", "user.email=test@example.org"]);
        Run::of(git.args(command.split(' ')), "").exits(0);
    }
}

const COMMIT_ALL: [&str; 3] = ["init -q", "add -f .", "commit -qm all"];

fn sets(scratch: &Scratch, path: &str) -> Vec<String> {
    ask(scratch, "InModule(c, _, s)", &[path])
}

fn reads_tracked_files_whatever_their_names() {
    let tracked = ["out:a.Ignored", "build:a.Output", ".tools:a.Hidden", "sub/out:a.Nested", "src/main/java:a.Main"];
    let scratch = tree(&[(".gitignore", "out/"), ("pom.xml", &pom("m", ""))], &tracked);
    scratch.copy(&scratch.path("src/main/java"), "target/classes");
    git(&scratch, "sub", &COMMIT_ALL);
    git(&scratch, "", &COMMIT_ALL);
    for folder in ["out", "build", ".tools"] {
        scratch.write(&format!("{folder}/a/Stale.java"), "package a; class Stale {}");
    }
    assert_eq!(ask(&scratch, "Class(c)", &["."]), ["a.Hidden", "a.Ignored", "a.Main", "a.Nested", "a.Output"]);
    (run(&scratch, &["doctor", ".", "--format=csv"]).exits(0))
        .prints("not-read,target/classes/a/Main.java,1,build output");
}

fn reads_packages_that_are_named_like_output_without_git() {
    let files = [
        (".gitignore", "out/\ndebug/\nOld*"),
        ("plain/.classpath", ""),
        ("lib/out/G.java", "/*\n * package x;\n */ package out; class G {}"),
    ];
    let classes =
        ["src:a.out.A", "plain:bin.B", "m/src/main/java:a.OldC", "m/src/debug/java:a.D", "out:a.E", "plain/bin:a.F"];
    assert_eq!(ask(&tree(&files, &classes), "Class(c)", &["."]), ["a.D", "a.OldC", "a.out.A", "bin.B", "out.G"]);
}

fn reads_what_a_maven_build_names() {
    let add = |goal: &str, folder: &str| {
        let sources = format!("<configuration><sources><source>{folder}</source></sources></configuration>");
        format!("<execution><goals><goal>{goal}</goal></goals>{sources}</execution>")
    };
    let executions = add("add-source", "${basedir}/.extra") + &add("add-test-source", "../checks");
    let plugin = format!("<artifactId>build-helper-maven-plugin</artifactId><executions>{executions}</executions>");
    let core = pom("core", &format!("<build><plugins><plugin>{plugin}</plugin></plugins></build>"));
    let profile = "<profiles><profile><modules><module>build/tools</module></modules></profile></profiles>";
    let files = [
        (".gitignore", "build/"),
        ("pom.xml", &*pom("top", &format!("<modules><module>core</module></modules>{profile}"))),
        ("core/pom.xml", &core),
        ("core/src/it/sample/pom.xml", &pom("sample", "")),
        ("build/tools/pom.xml", &pom("tools", "")),
        ("target/checkout/pom.xml", &pom("copy", "")),
    ];
    let read =
        ["core/.extra:a.A", "checks:a.B", "build/tools/src/main/java:a.C", "core/src/it/sample/src/main/java:a.D"];
    let scratch =
        tree(&files, &[&read[..], &["build/tools/target/x:a.E", "target/checkout/src/main/java:a.F"]].concat());
    assert_eq!(
        ask(&scratch, "InModule(c, m, s)", &["."]),
        ["a.A,core,main", "a.B,core,test", "a.C,tools,main", "a.D,sample,test"]
    );
    assert_eq!(ask(&scratch, "InModule(c, m, s)", &["checks"]), ["a.B,core,test"]);
}

fn reads_what_a_gradle_build_names() {
    let settings = "pluginManagement { includeBuild(\"plugins\") }\ninclude(\n  \":app\",\n  \":old\",\n)\n\
        project(\":old\").projectDir = File(rootDir, \"out/legacy\")";
    let app = "sourceSets {\n  named(\"test\") { java.setSrcDirs(listOf(\"checks\", \"../out/legacy/src/main/java\")) }\n  \
        main { java { srcDir(\"$projectDir/test\") }\n resources.srcDir(\"bin\") }\n}\n\
        testing { suites { register<JvmTestSuite>(\"slow\") } }";
    let root =
        "project(':old') {\n sourceSets.test.java.srcDirs = ['probes']\n compileJava.options.encoding = 'Cp1251' }";
    let files = [("settings.gradle.kts", settings), ("build.gradle", root), ("app/build.gradle.kts", app)];
    let of_app = ["app/checks:a.A", "app/test:a.B", "app/src/slow/java:a.C", "app/bin:a.Resource"];
    let others = [
        "out/legacy/src/main/java:a.D",
        "out/legacy/probes:a.E",
        "buildSrc/src/main/java:a.F",
        "plugins/src/main/java:a.G",
    ];
    let scratch = tree(&files, &[of_app, others].concat());
    scratch.write("out/legacy/src/main/java/H.java", b"class \xc4\xe0 {}");
    let modules = ["a.A,app,test", "a.B,app,main", "a.C,app,test", "a.D,legacy,main", "a.E,legacy,test"];
    let rest = ["a.F,buildSrc,test", "a.G,plugins,test", "Да,legacy,main"];
    assert_eq!(ask(&scratch, "InModule(c, m, s)", &["."]), [&modules[..], &rest].concat());
    assert_eq!(sets(&scratch, "buildSrc"), ["a.F,main"]);
}

fn reads_what_an_ant_build_names() {
    let build = r#"<project><property file="b.properties"/><property name="code" location="build/code"/>
        <target name="compile-and-test"><javac srcdir="${code}" destdir="classes" encoding="Cp1251"/>
        <javac destdir="test-classes"><src path="${code}:${more}"/></javac></target></project>"#;
    let scratch = tree(&[("build.xml", build), ("b.properties", "more = probes")], &["probes:a.B"]);
    scratch.write("build/code/A.java", b"class \xc4\xe0 {}");
    assert_eq!(sets(&scratch, "."), ["a.B,test", "Да,generated"]);
}

fn tells_tests_by_whole_words() {
    let tests =
        ["src/testFixtures/java:t.A", "src/inttest/java:t.B", "src/test/groovy:t.C", "src/test:t.D", "javatests:t.E"];
    let main = ["src/latest/java:m.A", "src/testimony/java:m.B", "src/main/java:m.javatests.C"];
    let scratch = tree(&[("build.gradle", "")], &[&tests[..], &main].concat());
    assert_eq!(ask(&scratch, "InModule(c, _, \"test\")", &["."]), ["t.A", "t.B", "t.C", "t.D", "t.E"]);
    assert_eq!(ask(&scratch, "InModule(c, _, \"main\")", &["."]), ["m.A", "m.B", "m.javatests.C"]);
}

fn tells_the_set_of_a_declared_folder_by_its_name_or_place() {
    let script = "val slowTest by sourceSets.creating { java.srcDir(\"slow\") }\n\
        sourceSets.create(\"functional\") { java.srcDir(\"src/test/functional\") }\n\
        sourceSets.create(\"extra\") { java.srcDir(\"extra\") }";
    let scratch = tree(&[("build.gradle.kts", script)], &["slow:a.A", "src/test/functional:a.B", "extra:a.C"]);
    assert_eq!(sets(&scratch, "."), ["a.A,test", "a.B,test", "a.C,main"]);
}

fn knows_generated_and_compiled_tests() {
    let classes = [
        "target/generated-test-sources/x:a.A",
        "build/generated/sources/apt/java/test:a.B",
        "target/generated-sources/x:test.C",
    ];
    let scratch = tree(&[("pom.xml", &pom("m", ""))], &classes);
    assert_eq!(sets(&scratch, "."), ["a.A,test", "a.B,test", "test.C,generated"]);
    let outputs = [
        ("target/classes", "main"),
        ("target/test-classes", "test"),
        ("build/classes/java/main", "main"),
        ("build/classes/java/intTest", "test"),
    ];
    for (folder, set) in outputs {
        scratch.write(&format!("{folder}/test/D.class"), class_file("test/D", "java/lang/Object"));
        assert_eq!(sets(&scratch, folder), [format!("test.D,{set}")], "{folder}");
    }
}

fn keeps_variants_of_a_class() {
    let classes = ["src/main/java:a.Clock", "src/main/java11:a.Clock", "src/free/java:a.Bill", "src/paid/java:a.Bill"];
    let user = ("src/paid/java/a/Gold.java", "package a; class Gold extends Bill { Clock clock; }");
    let scratch = tree(&[("pom.xml", &pom("m", "")), user], &classes);
    assert_eq!(
        ask(&scratch, "Class(c)", &["."]),
        ["a.Bill@m", "a.Bill@m/paid", "a.Clock@m", "a.Clock@m/java11", "a.Gold"]
    );
    assert_eq!(ask(&scratch, "Inherit(c, s)", &["."]), ["a.Gold,a.Bill@m/paid"]);
    run(&scratch, &["doctor", "."]).exits(0).prints("Skipped     nothing");
}

fn lists_only_the_other_languages_that_count() {
    let files = [(".gitignore", "out/"), ("src/main/kotlin/out/A.kt", ""), ("old/B.scala", ""), ("out/C.groovy", "")];
    let scratch = tree(&files, &["src/main/java:a.A"]);
    let report = run(&scratch, &["doctor", ".", "--exclude=old", "--format=csv"]).exits(0).stdout;
    let unread: Vec<_> = report.lines().filter(|line| line.starts_with("not-read")).collect();
    assert_eq!(unread, ["not-read,src/main/kotlin/out/A.kt,1,Kotlin"]);
}

fn compares_revisions_with_all_that_they_track() {
    let parent = "<parent><groupId>g</groupId><artifactId>top</artifactId><version>1</version></parent>";
    let price = |value: u32| format!("public class Price {{ public int net() {{ return {value} + Tax.RATE; }} }}");
    let scratch = Scratch::with(&[
        ("pom.xml", &pom("top", "<build><testSourceDirectory>checks</testSourceDirectory></build>")),
        ("core/pom.xml", &pom("core", parent)),
        ("core/.gitignore", "out/"),
        ("core/checks/Probe.java", "class Probe extends org.absent.TestCase {}"),
        ("core/out/Price.java", &price(1)),
        ("core/sub/Tax.java", "class Tax { static int RATE = 1; }"),
    ]);
    git(&scratch, "core/sub", &COMMIT_ALL);
    git(&scratch, "", &COMMIT_ALL);
    scratch.write("core/out/Price.java", price(2));
    let mut check = super::at_home(&scratch);
    Run::of(check.current_dir(scratch.path("core")).args(["refactor", "check", "HEAD", "."]), "")
        .exits(1)
        .prints("net()");
}

fn compares_each_variant_that_changed() {
    let clock = |value: u32| format!("public class Clock {{ public int now() {{ return {value}; }} }}");
    let scratch = Scratch::with(&[("old/pom.xml", &pom("m", "")), ("old/src/main/java/Clock.java", &clock(8))]);
    scratch.write("old/src/main/java11/Clock.java", clock(11));
    scratch.copy(&scratch.path("old"), "new");
    scratch.write("new/src/main/java11/Clock.java", clock(12));
    run(&scratch, &["refactor", "check", "old", "new", "--max-tests=50"]).exits(1).prints("now()");
}
