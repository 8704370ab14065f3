//! Feeds each parser and decoder seeded mutations of the project's own files. Any error will do; a panic will not.
//!
//! `ROLECALL_FUZZ=SECONDS cargo test --lib fuzz` runs each target that long with a new seed. An input that panics is
//! written to `tests/cases/fuzz/<target>/`, where every later run replays it.

mod targets;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fastrand::Rng;

const QUICK_RUNS: usize = 60;
const SPLINTERS: [&[u8]; 14] = [
    b"\0",
    b"\xff\xff\xff\xff",
    b"\xc3\xa9",
    b"\xf0\x9f\x98\x80",
    b"\"",
    b"\\",
    b"\r",
    b"(",
    b"}",
    b"-",
    b"4294967296",
    b"0",
    b"_",
    b"/*",
];

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn files_below(folders: &[&str], is_wanted: impl Fn(&str) -> bool) -> Vec<Vec<u8>> {
    let walk = |folder: &&str| ignore::WalkBuilder::new(project(folder)).sort_by_file_path(Path::cmp).build().flatten();
    let paths = folders.iter().flat_map(walk).map(ignore::DirEntry::into_path);
    paths
        .filter(|path| path.is_file() && is_wanted(&path.to_string_lossy()))
        .map(|path| fs::read(path).unwrap())
        .collect()
}

/// The project's files whose names end in one of `endings`.
fn samples(endings: &[&str]) -> Vec<Vec<u8>> {
    files_below(&["examples", "rules", "tests/cases"], |path| endings.iter().any(|ending| path.ends_with(ending)))
}

/// A few bytes, or a word, or a longer stretch.
fn stretch(bytes: &[u8], random: &mut Rng) -> std::ops::Range<usize> {
    let start = random.usize(..=bytes.len());
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    match random.u8(..4) {
        0 => start..bytes.len().min(start + random.usize(..3)),
        1 => start..bytes.len().min(start + random.usize(..120)),
        _ => {
            start - bytes[..start].iter().rev().take_while(is_word).count()
                ..start + bytes[start..].iter().take_while(is_word).count()
        }
    }
}

fn mutated(seeds: &[Vec<u8>], random: &mut Rng) -> Vec<u8> {
    let mut bytes = random.choice(seeds).unwrap().clone();
    for _ in 0..=random.u8(..6).saturating_sub(3) {
        let (place, other) = (stretch(&bytes, random), random.choice(seeds).unwrap());
        let new = match random.u8(..8) {
            0 => Vec::new(),
            1 => random.choice(SPLINTERS).unwrap().to_vec(),
            // Binary formats keep their offsets only if the length stays.
            2 | 3 => bytes[place.clone()]
                .iter()
                .map(|&byte| if random.u8(..4) == 0 { random.u8(..) } else { byte })
                .collect(),
            4 => bytes[place.clone()].repeat(random.usize(2..4)),
            5 => other[stretch(other, random)].to_vec(),
            _ => bytes[stretch(&bytes, random)].to_vec(),
        };
        bytes.splice(place, new);
    }
    bytes
}

/// `read` gets the input as a file called `file_name`, and says whether it was accepted.
fn fuzz(target: &str, file_name: &str, seeds: Vec<Vec<u8>>, mut read: impl FnMut(&Path) -> bool) {
    let seconds = std::env::var("ROLECALL_FUZZ").ok().map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let mut random = if seconds.is_some() { Rng::new() } else { Rng::with_seed(1) };
    let (folder, finds, start) = (tempfile::tempdir().unwrap(), format!("tests/cases/fuzz/{target}"), Instant::now());
    let path = folder.path().join(file_name);
    let mut feed = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        catch_unwind(AssertUnwindSafe(|| read(&path))).unwrap_or_else(|_| {
            let kept = project(&finds).join(format!("{:08x}.bin", xxhash_rust::xxh3::xxh3_64(bytes) as u32));
            crate::files::write_atomically(&kept, |out| out.write_all(bytes)).unwrap();
            panic!("{} makes {target} panic", kept.display())
        })
    };
    assert!(seeds.iter().any(|seed| feed(seed)), "{target} accepts none of its seeds");
    files_below(&[&finds], |_| true).iter().for_each(|find| _ = feed(find));
    let (mut runs, mut accepted) = (0, 0);
    while seconds.map_or(runs < QUICK_RUNS, |seconds| start.elapsed() < seconds) {
        accepted += usize::from(feed(&mutated(&seeds, &mut random)));
        runs += 1;
    }
    println!("{target}: {runs} inputs, {accepted} accepted");
}
