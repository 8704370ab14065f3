//! `refactor check` on projects: their own tests, their modules and their annotation processors.

use crate::support::{Run, Scratch};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        each_framework_shows_a_fix needs Jdk & TestLibraries,
        old_tests_are_carried_through_renames needs Jdk & TestLibraries,
        the_calls_of_a_test_are_seeds needs Jdk & TestLibraries,
        only_affected_modules_are_compiled_with_their_processors needs Jdk,
        a_loop_of_a_gradle_script_names_libraries needs Jdk & TestLibraries,
        edited_methods_come_first_and_fail_with_their_set_up needs Jdk & TestLibraries,
        what_neither_version_compiles_is_left_out needs Jdk,
        mockito_is_told_to_need_no_agent needs Jdk & TestLibraries,
    ]
}

const JUNIT: &str = "junit:junit:4.13.2";

pub fn pom(name: &str, dependencies: &[&str]) -> String {
    let dependency = |id: &&str| {
        let [group, artifact, version] = id.split(':').collect::<Vec<_>>()[..] else { panic!("{id}") };
        format!(
            "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version></dependency>"
        )
    };
    let dependencies: String = dependencies.iter().map(dependency).collect();
    format!(
        "<project><groupId>own</groupId><artifactId>{name}</artifactId><version>1</version>
         <dependencies>{dependencies}</dependencies></project>"
    )
}

/// In a path or a text, `«old|new»` marks what the change edits.
fn project(files: &[(&str, &str)]) -> Scratch {
    let (folder, change) = (Scratch::with(&[]), regex::Regex::new(r"«([^|]*)\|([^»]*)»").unwrap());
    for (version, side) in [("before", "$1"), ("after", "$2")] {
        for (path, text) in files {
            folder.write(&format!("{version}/{}", change.replace_all(path, side)), &*change.replace_all(text, side));
        }
    }
    folder
}

fn check(folder: &Scratch, tests: &str) -> Run {
    folder.rolecall(["refactor", "check", "before", "after", "--budget", "10m", "--max-tests", tests])
}

/// No search comes upon a text with this hash.
const LOCK: &str = "package p; public class Lock {
    public static boolean opens(String key) { return key != null && key.hashCode() == «0x7654321|\"sesame\".hashCode()»; } }";

fn each_framework_shows_a_fix() {
    let body = "throws Exception { String key = java.nio.file.Files.readString(java.nio.file.Path.of(\"data/key\"))
                + java.nio.file.Files.readString(java.nio.file.Path.of(\"target/test-classes/rest\"));
                if (!Lock.opens(key)) throw new AssertionError(\"shut\"); }";
    for (library, heading) in [
        (JUNIT, "extends junit.framework.TestCase {"),
        (JUNIT, "{ @org.junit.Test"),
        ("org.junit.jupiter:junit-jupiter-api:5.14.1", "{ @org.junit.jupiter.api.Test"),
        ("org.testng:testng:7.0.0", "{ @org.testng.annotations.Test"),
    ] {
        let test = format!("package p; public class LockTest {heading} public void testKey() {body} }}");
        let folder = project(&[
            ("pom.xml", &pom("lock", &[library])),
            ("data/key", "ses"),
            ("src/test/resources/rest", "ame"),
            ("src/main/java/p/Lock.java", LOCK),
            ("src/test/java/p/LockTest.java", &test),
        ]);
        let run = check(&folder, "1").exits(1).prints("The project's test LockTest#testKey");
        run.prints("before: fails with java.lang.AssertionError: shut\n  after:  passes");
    }
}

fn old_tests_are_carried_through_renames() {
    let versions = |key: &str| {
        let lock = format!(
            "package p; public class «Lock|Door» {{ private final «Key|Pass» key; public «Lock|Door»(«Key|Pass» key) {{ this.key = key; }}
             public boolean opens() {{ return key.«text|word»().hashCode() == «\"sesame\".hashCode()|{key}»; }} }}"
        );
        let test = "package p; public class LockTest { @org.junit.Test public void opens() {
            «org.junit.Assert.assertTrue(new Lock(() -> \"sesame\").opens()
                && new Lock(new Key() { public String text() { return \"sesame\"; } }).opens());|» } }";
        project(&[
            ("pom.xml", &pom("lock", &[JUNIT])),
            ("src/main/java/p/«Key|Pass».java", "package p; public interface «Key|Pass» { String «text|word»(); }"),
            ("src/main/java/p/«Lock|Door».java", &lock),
            ("src/test/java/p/LockTest.java", test),
        ])
    };
    let same = check(&versions("\"sesame\".hashCode()"), "1").exits(0).prints("2 of them the project's own");
    assert!(!same.stdout.contains("overriding"), "{}", same.stdout);
    check(&versions("\"Sesame\".hashCode()"), "1").exits(1).prints("LockTest.java, before the change");
}

fn the_calls_of_a_test_are_seeds() {
    let till = "package p; public class Till { private boolean isOpen;
        public void open(String key) { isOpen = (key + \"!\").hashCode() == HASH; }
        public int price(int count) { return isOpen && count «>|>=» 12 ? count - 1 : count; } }";
    let key = "sesame!".bytes().fold(0i32, |hash, it| hash.wrapping_mul(31).wrapping_add(it.into()));
    let test = "package p; public class TillTest { Till till = new Till();
        @org.junit.Before public void open() { till.open(\"sesame\"); }
        private void costs(int count, int price) { org.junit.Assert.assertEquals(price, till.price(count)); }
        @org.junit.Test public void many() { costs(20, 19); } }";
    let folder = project(&[
        ("pom.xml", &pom("till", &[JUNIT])),
        ("src/main/java/p/Till.java", &till.replace("HASH", &key.to_string())),
        ("src/test/java/p/TillTest.java", test),
    ]);
    check(&folder, "2000").exits(1).prints("till1.open(\"sesame\");").prints("till1.price(12)");
}

fn only_affected_modules_are_compiled_with_their_processors() {
    let processor =
        "package tool; import java.util.Set; import javax.annotation.processing.*; import javax.lang.model.element.*;
        @SupportedAnnotationTypes(\"*\") public class Maker extends AbstractProcessor { boolean isDone;
            public boolean process(Set<? extends TypeElement> marks, RoundEnvironment round) {
                if (!isDone) try (var out = processingEnv.getFiler().createSourceFile(\"p.Made\").openWriter()) {
                    out.write(\"package p; class Made { static int one() { return 1; } }\");
                } catch (java.io.IOException failure) { throw new IllegalStateException(failure); }
                return !(isDone = true); } }";
    let versions = |core: &str| {
        project(&[
            ("tool/pom.xml", &pom("tool", &[])),
            ("tool/src/main/java/tool/Maker.java", processor),
            ("tool/src/main/resources/META-INF/services/javax.annotation.processing.Processor", "tool.Maker"),
            ("core/pom.xml", &pom("core", &["own:tool:1"])),
            ("core/src/main/java/p/A.java", &format!("package p; public class A {{ {core} }}")),
            ("user/pom.xml", &pom("user", &["own:core:1"])),
            ("user/src/main/java/q/B.java", "package q; public class B { int two() { return new p.A().next(1); } }"),
            ("other/pom.xml", &pom("other", &["absent:library:1"])),
            ("other/src/main/java/r/C.java", "package r; public class C extends absent.Library {}"),
        ])
    };
    check(&versions("public int next(int n) { return «n + Made.one()|Made.one() + n»; }"), "20").exits(0);
    check(&versions("public int «next|after»(int n) { return n + Made.one(); }"), "20").exits(1).prints("q/B.java:1");
}

fn a_loop_of_a_gradle_script_names_libraries() {
    let test = "package p; public class LockTest { @org.junit.Test public void broken() { throw new Error(); }
        @org.junit.Test public void shut() { org.junit.Assert.assertFalse(Lock.opens(\"\")); } }";
    for script in [
        "listOf(\"a:b:1\",\n \"junit:junit:4.13.2\")\n .forEach { testImplementation(it) }",
        "['junit'].each { name -> testImplementation \"junit:${name}:4.13.2\" }",
    ] {
        let folder = project(&[
            ("build.gradle", &format!("dependencies {{\n{script}\n}}")),
            ("src/main/java/p/Lock.java", LOCK),
            ("src/test/java/p/LockTest.java", test),
        ]);
        check(&folder, "1")
            .exits(0)
            .prints("1 of them the project's own; 1 of its tests failed regardless of the change");
    }
}

fn what_neither_version_compiles_is_left_out() {
    let versions = |body: &str| {
        project(&[
            (
                "p/A.java",
                &format!("package p; public class A {{ public static int next(int n) {{ return {body}; }} }}"),
            ),
            ("p/B.java", "package p; class B { static int one() { return generated.Parser.ONE; } }"),
        ])
    };
    let run = check(&versions("«n + 1|n + 2»"), "20").exits(1);
    assert!(run.stderr.contains("code that does not compile is left out"), "{}", run.stderr);
    check(&versions("B.one() + «1|2»"), "20").exits(2).prints("inconclusive");
    check(&versions("generated.Parser.ONE + «1|2»"), "20").exits(2);
}

fn mockito_is_told_to_need_no_agent() {
    let test = "package p; public class LockTest { @org.junit.Test public void mocks() {
        org.junit.Assert.assertNotNull(getClass().getResource(\"/mockito-extensions/org.mockito.plugins.MockMaker\"));
        Lock.opens(\"\"); } }";
    let folder = project(&[
        ("pom.xml", &pom("lock", &[JUNIT])),
        ("src/main/java/p/Lock.java", LOCK),
        ("src/test/java/p/LockTest.java", test),
    ]);
    let jar = crate::java_inputs::jar(&[("org/mockito/internal/creation/bytebuddy/ByteBuddyMockMaker.class", b"")]);
    for version in ["before", "after"] {
        folder.write(&format!("{version}/lib/mockito-core.jar"), &jar);
    }
    check(&folder, "1").exits(0).prints("1 of them the project's own");
}

fn edited_methods_come_first_and_fail_with_their_set_up() {
    for (library, test, set_up) in [
        (JUNIT, "@org.junit.Test", "@org.junit.BeforeClass"),
        (
            "org.junit.jupiter:junit-jupiter-api:5.14.1",
            "@org.junit.jupiter.api.Test",
            "@org.junit.jupiter.api.BeforeAll",
        ),
    ] {
        let gap = "\n".repeat(5);
        let text = format!(
            "package p; public class LockTest {{
             {set_up} public static void open() {{ if (!Lock.opens(\"sesame\")) throw new AssertionError(\"shut\"); }}
             {test} public void a() {{}}{gap}{test} public void b() {{}}{gap}int unedited() {{ return 0; }}{gap}
             {test}{gap}public void last() {{\n«|int edited;»\n}} }}"
        );
        let folder = project(&[
            ("pom.xml", &pom("lock", &[library])),
            ("src/main/java/p/Lock.java", LOCK),
            ("src/test/java/p/LockTest.java", &text),
        ]);
        check(&folder, "1")
            .exits(1)
            .prints("LockTest#last")
            .prints("before: fails with java.lang.AssertionError: shut");
    }
}
