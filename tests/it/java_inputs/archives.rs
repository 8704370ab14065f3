//! Jars, wars and zips.

use zip::CompressionMethod;

use super::{ask, class_file, jar, run, zip_with};
use crate::support::Scratch;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        reads_spring_boot_jars_and_wars,
        leaves_out_the_launcher_of_spring_boot,
        reads_the_modules_that_an_ear_lists,
        finds_the_modules_of_an_ear_with_no_descriptor,
        reports_what_is_wrong_with_an_ear,
        takes_the_version_of_a_multi_release_jar_that_the_jdk_would,
        reads_class_versions_of_the_future,
        takes_the_first_of_two_class_files_of_one_class,
        sources_shadow_class_files_which_shadow_the_class_path,
        reads_sources_in_a_zip,
        skips_what_is_damaged_or_over_a_limit,
    ]
}

pub const OBJECT: &str = "java/lang/Object";
const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// A jar with one empty class.
pub fn jar_of(class: &str, superclass: &str, manifest: &str) -> Vec<u8> {
    jar(&[(MANIFEST, manifest.as_bytes()), (&format!("{class}.class"), &class_file(class, superclass))])
}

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

fn leaves_out_the_launcher_of_spring_boot() {
    let (scratch, app) = (Scratch::with(&[]), class_file("app/Main", OBJECT));
    let launcher = class_file("org/springframework/boot/loader/Launcher", OBJECT);
    let launcher = ("org/springframework/boot/loader/Launcher.class", &launcher[..]);
    for (root, more) in
        [("BOOT-INF/classes/", ""), ("WEB-INF/classes/", ""), ("", ""), ("own/", "Spring-Boot-Classes: own/\n")]
    {
        let manifest = format!("Start-Class: app.Main\n{more}");
        let entries = [(MANIFEST, manifest.as_bytes()), launcher, (&format!("{root}app/Main.class"), &app)];
        scratch.write("app.jar", [&b"#!/bin/sh\n"[..], &jar(&entries)].concat());
        assert_eq!(ask(&scratch, "Class(c)", &["app.jar"]), ["app.Main"], "{root}");
    }
    scratch.write("loader.jar", jar(&[launcher]));
    assert_eq!(ask(&scratch, "Class(c)", &["loader.jar"]), ["org.springframework.boot.loader.Launcher"]);
}

fn reads_the_modules_that_an_ear_lists() {
    let war = |name: &str, version| {
        let page = class_file(name, "Base");
        jar(&[(&format!("WEB-INF/classes/{name}.class"), &page), ("WEB-INF/lib/b.jar", &jar_of("Base", version, ""))])
    };
    let descriptor = "<application><module><ejb>ejb/beans.jar</ejb></module><module><connector>a.rar</connector></module>\
        <module><web><web-uri>one.war</web-uri></web></module><module><web><web-uri>two.war</web-uri></web></module>\
        <library-directory>shared</library-directory></application>";
    let entries = [
        ("META-INF/application.xml", descriptor.as_bytes()),
        ("ejb/beans.jar", &jar_of("Bean", "Tool", "Class-Path: ../tool.jar\n")),
        ("a.rar", &jar(&[("adapter.jar", &jar_of("Adapter", "Base", ""))])),
        ("one.war", &war("One", "Old")),
        ("two.war", &war("Two", "New")),
        ("tool.jar", &jar_of("Tool", "Shared", "")),
        ("shared/s.jar", &jar_of("Shared", OBJECT, "")),
    ];
    let scratch = Scratch::with(&[]);
    scratch.write("app.ear", jar(&entries));
    let modules = ["Adapter,adapter", "Bean,beans", "One,one", "Two,two"];
    assert_eq!(ask(&scratch, "InModule(c, m, _)", &["app.ear"]), modules);
    assert_eq!(ask(&scratch, "LibraryInherit(c, s)", &["app.ear"]), ["Base,New", "Base,Old", "Tool,Shared"]);
    assert_eq!(ask(&scratch, "LibraryClass(c, _), c = \"Shared\"", &["app.ear"]), ["Shared"]);
}

fn finds_the_modules_of_an_ear_with_no_descriptor() {
    let page = class_file("Page", "Bean");
    let war = jar(&[(MANIFEST, b"Class-Path: beans.jar tool.jar\n"), ("WEB-INF/classes/Page.class", &page)]);
    let beans = jar(&[("META-INF/ejb-jar.xml", b""), ("Bean.class", &class_file("Bean", "Shared"))]);
    let [plain, tool, shared] = ["Plain", "Tool", "Shared"].map(|name| jar_of(name, OBJECT, ""));
    let entries = [
        ("web.war", &war[..]),
        ("beans.jar", &beans),
        ("plain.jar", &plain),
        ("tool.jar", &tool),
        ("lib/s.jar", &shared),
    ];
    let scratch = Scratch::with(&[]);
    scratch.write("app.ear", jar(&entries));
    assert_eq!(ask(&scratch, "Class(c)", &["app.ear"]), ["Bean", "Page", "Plain"]);
    assert_eq!(ask(&scratch, "Inherit(c, s), LibraryClass(s, _)", &["app.ear"]), ["Bean,Shared"]);
}

fn reports_what_is_wrong_with_an_ear() {
    let (scratch, beans) = (Scratch::with(&[]), jar_of("Bean", OBJECT, ""));
    let ear = |descriptor: &str| jar(&[("META-INF/application.xml", descriptor.as_bytes()), ("a.jar", &beans)]);
    scratch.write(
        "short.ear",
        ear("<application><module><ejb>a.jar</ejb></module><module><ejb>b.jar</ejb></module></application>"),
    );
    run(&scratch, &["doctor", "short.ear"]).exits(0).complains("b.jar: META-INF/application.xml lists it");
    scratch.write("broken.ear", ear("<application>"));
    run(&scratch, &["doctor", "broken.ear"]).exits(2).complains("META-INF/application.xml");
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
    let ([a, b, _], [_, hidden, c]) = (classes("C"), classes("OfLibrary"));
    scratch.write("app.jar", jar(&[("A.class", &a), ("B.class", &b)]));
    scratch.write("lib/one.jar", jar(&[("B.class", &hidden), ("C.class", &c)]));
    scratch.write("jdk/jre/lib/rt.jar", jar(&[("OfLibrary.class", &class_file("OfLibrary", "Top"))]));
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
