//! Jars, wars and zips.

use zip::CompressionMethod;

use super::{ask, class_file, jar, run, zip_with};
use crate::support::Scratch;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        reads_spring_boot_jars_and_wars,
        takes_the_version_of_a_multi_release_jar_that_the_jdk_would,
        reads_class_versions_of_the_future,
        takes_the_first_of_two_class_files_of_one_class,
        sources_shadow_class_files_which_shadow_the_class_path,
        reads_sources_in_a_zip,
        skips_what_is_damaged_or_over_a_limit,
    ]
}

const OBJECT: &str = "java/lang/Object";

fn reads_spring_boot_jars_and_wars() {
    let scratch = Scratch::with(&[]);
    let library = jar(&[
        ("lib/Base.class", &class_file("lib/Base", "lib/Root")),
        ("lib/Root.class", &class_file("lib/Root", OBJECT)),
    ]);
    let app = class_file("app/Main", "lib/Base");
    let boot = [("BOOT-INF/classes/app/Main.class", &app[..]), ("BOOT-INF/lib/l.jar", &library)];
    scratch.write(
        "boot.jar",
        [&b"#!/bin/sh\nexec java -jar $0\n"[..], &zip_with(CompressionMethod::Stored, &boot)].concat(),
    );
    scratch.write("web.war", jar(&[("WEB-INF/classes/app/Main.class", &app), ("WEB-INF/lib/l.jar", &library)]));
    for archive in ["boot.jar", "web.war"] {
        assert_eq!(ask(&scratch, "Class(c), Inherit+(c, s)", &[archive]), ["app.Main,lib.Base", "app.Main,lib.Root"]);
    }
}

fn takes_the_version_of_a_multi_release_jar_that_the_jdk_would() {
    let [base, nine, ten, later] = ["Base", "Nine", "Ten", "Later"].map(|superclass| class_file("A", superclass));
    let entries = [
        ("META-INF/versions/9/A.class", &nine[..]),
        ("A.class", &base),
        ("META-INF/versions/10/A.class", &ten),
        ("META-INF/versions/11/A.class", &later),
        ("META-INF/MANIFEST.MF", b"Manifest-Version: 1.0\r\nMulti-Release: true\r\n"),
    ];
    let scratch = Scratch::with(&[("jdk/release", "JAVA_VERSION=\"10.0.2\"")]);
    scratch.write("jdk/lib/rt.jar", jar(&[]));
    scratch.write("multi.jar", jar(&entries));
    scratch.write("plain.jar", jar(&entries[..4]));
    assert_eq!(ask(&scratch, "Inherit(_, s)", &["multi.jar", "--jdk", "jdk"]), ["Ten"]);
    assert_eq!(ask(&scratch, "Inherit(_, s)", &["plain.jar", "--jdk", "jdk"]), ["Base"]);
}

fn reads_class_versions_of_the_future() {
    let (scratch, mut class) = (Scratch::with(&[]), class_file("A", "B"));
    class[7] = 200;
    scratch.write("A.class", class);
    assert_eq!(ask(&scratch, "Inherit(c, s)", &["A.class"]), ["A,B"]);
}

fn takes_the_first_of_two_class_files_of_one_class() {
    let scratch = Scratch::with(&[(".gitignore", "*.class")]);
    scratch.write("bin/A.class", class_file("A", "First"));
    scratch.write("out/A.class", class_file("A", "Second"));
    assert_eq!(ask(&scratch, "Inherit(c, s)", &["."]), ["A,First"]);
}

fn sources_shadow_class_files_which_shadow_the_class_path() {
    let scratch = Scratch::with(&[("src/A.java", "class A extends B {}")]);
    let classes = |superclass| ["A", "B", "C"].map(|name| class_file(name, superclass));
    let ([a, b, _], [_, hidden, c], [.., last]) = (classes("C"), classes("OfLibrary"), classes("OfJdk"));
    scratch.write("app.jar", jar(&[("A.class", &a), ("B.class", &b)]));
    scratch.write("lib/one.jar", jar(&[("B.class", &hidden), ("C.class", &c)]));
    scratch
        .write("jdk/jre/lib/rt.jar", jar(&[("C.class", &last), ("OfLibrary.class", &class_file("OfLibrary", "Top"))]));
    let args = ["src", "app.jar", "--classpath", "lib/*", "--jdk", "jdk"];
    assert_eq!(ask(&scratch, "Inherit+(\"A\", s)", &args), ["B", "C", "OfLibrary", "Top"]);
    assert_eq!(ask(&scratch, "Class(c)", &args), ["A", "B"]);
}

fn reads_sources_in_a_zip() {
    let scratch = Scratch::with(&[]);
    scratch.write("src.zip", jar(&[("p/A.java", b"package p;\nclass A {}"), ("__MACOSX/p/._A.java", b"\0\x05")]));
    assert_eq!(ask(&scratch, "Class(c), Location(c, file, line)", &["src.zip"]), ["p.A,p/A.java,2"]);
    assert!(ask(&scratch, "FileProblem(file, _, _, _)", &["src.zip"]).is_empty());
}

fn skips_what_is_damaged_or_over_a_limit() {
    let (scratch, good) = (Scratch::with(&[]), class_file("A", OBJECT));
    let deep = (0..4).fold(jar(&[]), |inner, _| jar(&[("inner.jar", &inner)]));
    let entries =
        [("A.class", &good[..]), ("Cut.class", &good[..20]), ("Bomb.class", &vec![0; 65 << 20]), ("deep.jar", &deep)];
    scratch.write("app.jar", jar(&entries));
    (run(&scratch, &["doctor", "app.jar"]).exits(0).prints("1 class file"))
        .complains("app.jar!/Cut.class: it is not a valid class file")
        .complains("app.jar!/Bomb.class: it expands to more than the limit of 64 MiB")
        .complains("nested deeper than the limit of 3");
}
