//! Checkouts, class files, the cache, and the facts that are derived from others.

mod archives;
mod builds;
mod bytecode;
mod cache;
mod checkouts;
mod class_path;
mod complete;
mod dependencies;
mod derived;
mod layouts;
mod limits;

use std::io::{Cursor, Write};
use std::path::Path;
use std::process::Command;

use zip::CompressionMethod;

use crate::support::{Run, Scratch, Tool, command};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let suites = [
        archives::trials(),
        builds::trials(),
        bytecode::trials(),
        cache::trials(),
        checkouts::trials(),
        class_path::trials(),
        complete::trials(),
        dependencies::trials(),
        derived::trials(),
        layouts::trials(),
        limits::trials(),
    ];
    suites.into_iter().flatten().collect()
}

/// The binary, in a folder that is its home too, so that it sees no real Maven or Gradle cache.
fn at_home(scratch: &Scratch) -> Command {
    let mut command = command();
    command.current_dir(scratch.path("")).env_remove("GRADLE_USER_HOME");
    command.env("HOME", scratch.path("home")).env("USERPROFILE", scratch.path("home"));
    command
}

fn run(scratch: &Scratch, args: &[&str]) -> Run {
    Run::of(at_home(scratch).args(args), "")
}

/// The rows that answer `goal`, as CSV lines.
#[track_caller]
fn ask(scratch: &Scratch, goal: &str, args: &[&str]) -> Vec<String> {
    let run = run(scratch, &[&["query", goal, "--format", "csv"], args].concat()).exits(0);
    run.stdout.lines().skip(1).map(str::to_owned).collect()
}

/// Compiles `files` of the scratch folder into its folder `out`.
fn compile(jdk: Tool, scratch: &Scratch, options: &[&str], files: &[&str]) {
    let mut javac = Command::new(jdk.path().join("bin").join("javac"));
    javac.current_dir(scratch.path("")).args(["-J-XX:TieredStopAtLevel=1", "-nowarn", "-d", "out"]);
    Run::of(javac.args(options).args(files), "").exits(0);
}

fn zip_with(method: CompressionMethod, entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn jar(entries: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(CompressionMethod::Deflated, entries)
}

/// The class file of an empty public class. Names have slashes.
fn class_file(name: &str, superclass: &str) -> Vec<u8> {
    let text = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
    let header = [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 52, 0, 5, 7, 0, 3, 7, 0, 4];
    [&header[..], &text(name), &text(superclass), &[0, 0x21, 0, 1, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0]].concat()
}

fn files_in(folder: &Path) -> Vec<std::path::PathBuf> {
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}
