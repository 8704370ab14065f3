//! The inputs that mutation starts from, which are all the project's own.

use std::fs;
use std::path::{Path, PathBuf};

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn files_below(folders: &[&str]) -> Vec<PathBuf> {
    let walk = |folder: &&str| ignore::WalkBuilder::new(project(folder)).sort_by_file_path(Path::cmp).build().flatten();
    folders.iter().flat_map(walk).map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// The project's files whose names end in one of `endings`.
pub fn samples(endings: &[&str]) -> Vec<Vec<u8>> {
    let is_wanted = |path: &PathBuf| endings.iter().any(|ending| path.to_string_lossy().ends_with(ending));
    let paths = files_below(&["examples", "rules", "tests/cases"]).into_iter().filter(is_wanted);
    paths.map(|path| fs::read(path).unwrap()).collect()
}

pub fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|&text| text.into()).collect()
}

const CLASS_MAGIC: &[u8] = b"\xca\xfe\xba\xbe";

/// The least class that there can be, and those that `tests/fuzz` compiled; each with its nested classes after it.
pub fn class_families() -> Vec<Vec<u8>> {
    let least =
        b"\0\0\0\x34\0\x05\x01\0\x01A\x07\0\x01\x01\0\x10java/lang/Object\x07\0\x03\0\x21\0\x02\0\x04\0\0\0\0\0\0\0\0";
    let mut families = std::collections::BTreeMap::from([(String::new(), [CLASS_MAGIC, least].concat())]);
    let compiled = std::env::var("ROLECALL_FUZZ_CLASSES").map(|folder| files_below(&[&folder])).unwrap_or_default();
    for path in compiled {
        let outer = path.with_extension("").to_string_lossy().split('$').next().unwrap().to_owned();
        families.entry(outer).or_default().extend(fs::read(path).unwrap());
    }
    families.into_values().collect()
}

/// The class files that stand one after another in `family`.
pub fn classes_of(family: &[u8]) -> Vec<&[u8]> {
    let starts: Vec<_> = memchr::memmem::find_iter(family, CLASS_MAGIC).chain([family.len()]).collect();
    starts.windows(2).map(|pair| &family[pair[0]..pair[1]]).collect()
}
