//! Neither the cache nor the number of threads changes a fact.

use std::fs;

use super::{at_home, class_file, files_in, jar};
use crate::support::{Run, Scratch, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        edits_reach_the_files_that_depend_on_them,
        a_class_that_changes_reaches_files_that_do_not_name_it,
        only_old_caches_are_removed,
        a_damaged_or_contested_cache_is_harmless,
        threads_change_nothing
    ]
}

/// Every exported table, nodes included.
fn facts(scratch: &Scratch, name: &str, options: &[&str]) -> String {
    let mut command = at_home(scratch);
    command.env("ROLECALL_CACHE", scratch.path("cache")).args(["export", "src", "--out", name]).args(options);
    Run::of(&mut command, "").exits(0);
    let tables =
        files_in(&scratch.path(name)).into_iter().filter(|path| path.extension().is_some_and(|it| it == "csv"));
    tables.map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn shop() -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("examples/shop/src"), "src");
    scratch
}

fn edits_reach_the_files_that_depend_on_them() {
    let scratch = Scratch::with(&[
        (
            "src/User.java",
            "class User { @Tag(Base.N) void f(Sub s, Late l) { s.take(1); l.toString(); Math.abs(1); } }",
        ),
        ("src/Tag.java", "@interface Tag { int value(); }"),
        ("src/Sub.java", "class Sub extends Base {}"),
    ]);
    let library = jar(&[("Late.class", &class_file("Late", "java/lang/Object"))]);
    let edits: [(&str, &[u8], &str); 9] = [
        ("src/Base.java", b"class Base { static final int N = 1; void take(long x) {} }", "Base#take(long)"),
        ("src/Base.java", b"class Base { static final int N = 1; void take(int  x) {} }", "Base#take(int)"),
        ("src/Base.java", b"class Base { static final int N = 7; void take(int  x) {} }", "Tag,value,7"),
        ("src/Sub.java", b"class Sub extends Base { void take(int x) {} }", "Sub#take(int),User.java"),
        (
            "src/Tag.java",
            b"@interface Tag { int value(); } class Math { static void abs(int x) {} }",
            ",Math#abs(int),U",
        ),
        ("src/Tag.java", b"@interface Tag { int value(); }", "java.lang.Math#abs(int),User.java"),
        ("src/Tag.java", b"@interface Tag { int value(); } class Unnamed extends Sub {}", "Unnamed,Sub"),
        ("src/late.jar", &library, "java.lang.Object#toString(),User.java"),
        ("src/Late.java", b"class Late { public String toString() { return null; } }", "Late#toString(),User.java"),
    ];
    for (file, content, expected) in edits {
        scratch.write(file, content);
        let cached = facts(&scratch, "cached", &[]);
        assert!(cached.contains(expected), "no {expected} after writing {file}");
        assert_eq!(cached, facts(&scratch, "fresh", &["--no-cache"]));
    }
}

fn a_class_that_changes_reaches_files_that_do_not_name_it() {
    let user = |name: &str, argument: &str| {
        format!(
            "class {name} {{ void take(Object o) {{}} void take(Top t) {{}} void f(Maker m) {{ take({argument}); }} }}"
        )
    };
    let scratch = Scratch::with(&[
        ("src/Top.java", "class Top {}"),
        ("src/Low.java", "class Low extends Middle {}"),
        ("src/Box.java", "abstract class Box implements java.util.function.Supplier<Low> {}"),
        ("src/Maker.java", "class Maker { Low low; } "),
        ("src/ByField.java", &user("ByField", "m.low")),
        ("src/ByArgument.java", &user("ByArgument", "((Box) null).get()")),
    ]);
    let library = jar(&[("Compiled.class", &class_file("Compiled", "Middle"))]);
    let by_library = user("ByLibrary", "(Compiled) null");
    let edits: [(&str, &[u8], usize); 8] = [
        ("src/Middle.java", b"class Middle {}", 0),
        ("src/Middle.java", b"class Middle extends Top {}", 2),
        ("src/Middle.java", b"", 0),
        ("src/Another.java", b"class Middle extends Top {}", 2),
        ("src/compiled.jar", &library, 2),
        ("src/ByLibrary.java", by_library.as_bytes(), 3),
        ("src/Another.java", b"class Middle {}", 0),
        ("src/A.java", b"class Middle extends Top {}", 3),
    ];
    for (file, content, calls) in edits {
        scratch.write(file, content);
        assert_eq!(facts(&scratch, "cached", &[]), facts(&scratch, "fresh", &["--no-cache"]), "after {file}");
        assert_eq!(scratch.read("cached/Call.csv").matches("#take(Top)").count(), calls, "after {file}");
    }
}

fn only_old_caches_are_removed() {
    let (old, other) = (format!("cache/facts/{}", "0".repeat(32)), "cache/facts/notes.txt");
    let scratch = Scratch::with(&[("src/A.java", "class A {}"), (&old, ""), (other, "")]);
    for path in [&old, other] {
        fs::File::options().write(true).open(scratch.path(path)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    facts(&scratch, "facts", &[]);
    assert!(!scratch.path(&old).exists() && scratch.path(other).exists());
}

fn a_damaged_or_contested_cache_is_harmless() {
    let scratch = shop();
    let expected = facts(&scratch, "fresh", &["--no-cache"]);
    assert!(!scratch.path("cache").exists());
    std::thread::scope(|scope| {
        for name in ["one", "two", "three"] {
            scope.spawn(|| assert_eq!(facts(&scratch, name, &[]), expected));
        }
    });
    let [file] = &files_in(&scratch.path("cache/facts"))[..] else { panic!("expected one cache file") };
    let (sound, written) = (fs::read(file).unwrap(), fs::metadata(file).unwrap().modified().unwrap());
    assert_eq!(facts(&scratch, "warm", &[]), expected);
    assert_eq!(fs::metadata(file).unwrap().modified().unwrap(), written, "a warm run worked a file out again");
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for damaged in [&flipped[..], &sound[..sound.len() / 2], b"rolecall facts cache 0\n"] {
        fs::write(file, damaged).unwrap();
        assert_eq!(facts(&scratch, "mended", &[]), expected);
    }
}

fn threads_change_nothing() {
    let scratch = shop();
    assert_eq!(facts(&scratch, "one", &["--no-cache", "-j", "1"]), facts(&scratch, "five", &["--no-cache", "-j", "5"]));
}
