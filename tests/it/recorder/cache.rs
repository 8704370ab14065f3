//! The cache heals, and keeps to its bound.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use libtest_mimic::Trial;

use super::{java, recorder};
use crate::support::{self, Run, Scratch, Tool};

pub fn trials() -> Vec<Trial> {
    trials![damaged_files_are_made_again needs Jdk, what_is_unused_or_too_much_goes_and_nothing_else]
}

fn damaged_files_are_made_again() {
    let scratch = Scratch::with(&[]);
    let record = || {
        let mut command = recorder(&scratch, "--include java.util.ArrayList,app", &java(Tool::Jdk, "app.Tour values"));
        Run::of(command.env("ROLECALL_CACHE", scratch.path("cache")), "").exits(0);
        scratch.rolecall(["trace", "show", "run.rct"]).exits(0).prints(".values()");
    };
    record();
    let listing = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let jars: Vec<_> = listing(scratch.path("cache/jvm")).flat_map(listing).collect();
    assert_eq!(jars.len(), 3);
    let damages: [fn(&mut Vec<u8>); 2] = [Vec::clear, |bytes| bytes[2000] ^= 1];
    for damage in damages {
        let damaged = jars.iter().map(|jar| {
            let mut bytes = fs::read(jar).unwrap();
            damage(&mut bytes);
            fs::write(jar, &bytes).map(|()| (jar, bytes)).unwrap()
        });
        let damaged: Vec<_> = damaged.collect();
        record();
        assert!(damaged.iter().all(|(jar, bytes)| fs::read(jar).unwrap() != *bytes));
    }
}

fn what_is_unused_or_too_much_goes_and_nothing_else() {
    let scratch = Scratch::with(&[("src/A.java", "class A {}")]);
    let files = [
        ("jvm/17-H/patch-H.jar", 1, 365, false),
        ("jvm/17-H/base.jar", 1, 1, true),
        ("jvm/17-H/mine.jar", 1, 365, true),
        ("jvm/21-H/patch-H.jar", 5 << 30, 2, false),
        ("builds/H-H.json", 1, 40, false),
        ("facts/.rolecall-draft", 1, 40, false),
        ("facts/notes.txt", 1, 365, true),
        ("HH", 1, 365, true),
    ];
    let path = |name: &str| format!("cache/{}", name.replace('H', "0123456789abcdef"));
    for (name, size, days, _) in files {
        scratch.write(&path(name), "");
        let file = File::options().write(true).open(scratch.path(&path(name))).unwrap();
        file.set_len(size)
            .and_then(|()| file.set_modified(SystemTime::now() - Duration::from_hours(24 * days)))
            .unwrap();
    }
    let mut query = support::command();
    query.env("ROLECALL_CACHE", scratch.path("cache")).args(["query", "Class(c)"]).arg(scratch.path("src"));
    Run::of(&mut query, "").exits(0);
    for (name, _, _, stays) in files {
        assert_eq!(scratch.path(&path(name)).exists(), stays, "{name}");
    }
}
