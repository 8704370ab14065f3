//! Feeds each parser and decoder mutations of the project's own files. Any error will do; a panic will not.
//!
//! As a test, a target replays the finds in `tests/cases/fuzz/<target>/` and tries a few seeded mutations.
//! `tests/fuzz` runs the same targets under libFuzzer.

#[cfg(feature = "libfuzzer")]
mod guided;
mod mutate;
mod seeds;
mod targets;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use fastrand::Rng;

const QUICK_RUNS: usize = 40;

/// `read` gets the input as a file called `file_name`, and says whether it was accepted.
fn fuzz(target: &str, file_name: &str, seeds: Vec<Vec<u8>>, mut read: impl FnMut(&Path) -> bool + 'static) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file_name);
    let mut feed = move |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        read(&path)
    };
    #[cfg(feature = "libfuzzer")]
    if let Some(work) = std::env::var_os("ROLECALL_FUZZ") {
        return guided::run(Path::new(&work), seeds, Box::new(feed));
    }
    assert!(seeds.iter().any(|seed| feed(seed)), "{target} accepts none of its seeds");
    let mut survives = |bytes: &[u8]| catch_unwind(AssertUnwindSafe(|| feed(bytes))).is_ok();
    for find in seeds::files_below(&[&format!("tests/cases/fuzz/{target}")]) {
        assert!(survives(&fs::read(&find).unwrap()), "{} panics", find.display());
    }
    let mut random = Rng::with_seed(1);
    for _ in 0..QUICK_RUNS {
        let input = mutate::mutated(random.choice(&seeds).unwrap(), &seeds, &mut random);
        assert!(survives(&input), "this panics: b\"{}\"", input.escape_ascii());
    }
}
