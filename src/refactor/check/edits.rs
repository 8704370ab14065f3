//! Which lines of the changed methods a change edits, so that a search can aim at them in a long method.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::symbol::Symbol;
use crate::testgen::JavaFile;

/// By the names of files.
pub type EditedLines = FxHashMap<Symbol, Vec<u32>>;

/// Each line of code with the next, and their numbers.
fn pairs(text: &str) -> impl Iterator<Item = ((&str, u32), (&str, u32))> {
    let is_code =
        |(line, _): &(&str, u32)| !line.is_empty() && !["//", "/*", "*"].iter().any(|it| line.starts_with(it));
    text.lines().map(str::trim).zip(1..).filter(is_code).tuple_windows()
}

/// Two lines count if no edited file of the other version has them in a row. So those around a deletion do too.
pub fn edited_lines(here: &[Vec<JavaFile>], there: &[Vec<JavaFile>]) -> EditedLines {
    let [ours, theirs] = [here, there].map(|it| FxHashSet::from_iter(it.iter().flatten().map(|file| &*file.text)));
    let known: FxHashSet<_> =
        theirs.difference(&ours).flat_map(|text| pairs(text)).map(|(first, second)| (first.0, second.0)).collect();
    let lines = |file: &JavaFile| {
        let new = pairs(&file.text).filter(|(first, second)| !known.contains(&(first.0, second.0)));
        (Symbol::intern(&file.name), new.flat_map(|(first, second)| [first.1, second.1]).dedup().collect())
    };
    here.iter().flatten().filter(|file| !theirs.contains(&*file.text)).map(lines).collect()
}
