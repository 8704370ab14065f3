//! The workloads for the engines that need a compiler. They read their inputs from the current folder.

pub mod ascent;
pub mod datafrog;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

pub fn rows(path: &Path) -> impl Iterator<Item = [u32; 3]> + use<> {
    let (mut file, mut line) = (BufReader::new(File::open(path).unwrap()), String::new());
    std::iter::from_fn(move || {
        line.clear();
        (file.read_line(&mut line).unwrap() > 0).then(|| {
            let mut cells = line.trim_end().split('\t').map(|cell| cell.parse().unwrap());
            [(); 3].map(|()| cells.next().unwrap_or(0))
        })
    })
}

fn read<T, C: FromIterator<T>>(relation: &str, tuple: fn([u32; 3]) -> T) -> C {
    rows(format!("{relation}.facts").as_ref()).map(tuple).collect()
}

/// The same for the same rows in any order.
pub fn digest(rows: impl Iterator<Item = [u32; 3]>) -> u64 {
    rows.map(|row| xxhash_rust::xxh3::xxh3_64(row.map(u32::to_le_bytes).as_flattened())).fold(0, u64::wrapping_add)
}

/// Prints the size of each derived relation, or its digest in a run that is not timed.
#[derive(Clone, Copy)]
pub struct Report {
    pub with_digest: bool,
}

impl Report {
    fn of<T: Copy>(self, relation: &str, tuples: &[T], row: fn(T) -> [u32; 3]) {
        let figure = if self.with_digest { digest(tuples.iter().copied().map(row)) } else { tuples.len() as u64 };
        println!("{relation}\t{figure}");
    }
}
