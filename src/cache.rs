//! The files of the cache folder: each ends in a checksum, and together they have a bound.
//!
//! A file that is missing or damaged reads as none, and its owner makes it again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};
use std::time::{Duration, SystemTime};

use globset::{GlobBuilder, GlobSet};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::diagnostic::Result;
use crate::files;

pub const CHECKSUM_BYTES: usize = size_of::<u128>();
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const SIZE_LIMIT: u64 = 4 << 30;
/// A file's date is that of its last use, to within this.
const DATE_PRECISION: Duration = Duration::from_secs(3600);

/// The files that this process has read or written, and may still need.
static IN_USE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// The user may name any folder for the cache, so only these are ever removed. `H` stands for 16 hexadecimal digits.
const OURS: [&str; 2] = [
    "{facts,builds}/{HH,H-H.json,.rolecall-*}",
    "jvm/*-H/{base.jar,rolecall.jar,patch-H.jar,patch-H.units,.rolecall-*}",
];

/// The file for `key` in one of the folders of [`OURS`].
pub fn path(folder: &str, key: u128) -> Option<PathBuf> {
    Some(files::cache_folder()?.join(folder).join(format!("{key:032x}")))
}

/// What [`write`] stored, if it is whole. This counts as a use of the file.
pub fn read(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = path.is_file().then(|| fs::read(path).ok())??;
    let (content, checksum) = bytes.split_last_chunk()?;
    if xxh3_128(content) != u128::from_le_bytes(*checksum) {
        return None;
    }
    bytes.truncate(content.len());
    mark_used(path);
    Some(bytes)
}

/// Replaces the file whole. A command's first write also holds the cache to its bound.
pub fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    files::write_atomically(path, |out| {
        let mut summed = Summed { out, hasher: Xxh3::new() };
        content(&mut summed)?;
        summed.out.write_all(&summed.hasher.digest128().to_le_bytes())
    })?;
    mark_used(path);
    static TRIMMED: Once = Once::new();
    let folder = files::cache_folder().map(|folder| absolute(&folder));
    if let Some(folder) = folder.filter(|folder| absolute(path).starts_with(folder)) {
        TRIMMED.call_once(|| trim(&folder));
    }
    Ok(())
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

fn age(metadata: &fs::Metadata) -> Duration {
    metadata.modified().ok().and_then(|used| used.elapsed().ok()).unwrap_or_default()
}

fn mark_used(path: &Path) {
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner).insert(absolute(path));
    if fs::metadata(path).is_ok_and(|metadata| age(&metadata) > DATE_PRECISION) {
        // A cache that cannot be written to is still of use.
        drop(File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now())));
    }
}

struct Summed<'a> {
    out: &'a mut dyn Write,
    hasher: Xxh3,
}

impl Write for Summed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&count| self.hasher.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Removes the files that are long unused, and the least recently used of those that are too much together.
fn trim(folder: &Path) {
    let in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    let mut files = own_files(folder);
    files.sort_by_key(|(_, metadata)| std::cmp::Reverse(metadata.modified().ok()));
    let mut total = 0;
    for (path, metadata) in files {
        total += metadata.len();
        if !in_use.contains(&path) && (total > SIZE_LIMIT || age(&metadata) > KEPT_FOR) {
            // The folder goes with its last file.
            drop(fs::remove_file(&path).and_then(|()| path.parent().map_or(Ok(()), fs::remove_dir)));
        }
    }
}

fn own_files(folder: &Path) -> Vec<(PathBuf, fs::Metadata)> {
    let glob =
        |pattern: &str| GlobBuilder::new(&pattern.replace('H', &"[0-9a-f]".repeat(16))).literal_separator(true).build();
    let ours = GlobSet::new(OURS.map(|pattern| glob(pattern).expect("a valid glob"))).expect("small globs");
    let mut walk = ignore::WalkBuilder::new(folder.join("jvm"));
    walk.add(folder.join("facts")).add(folder.join("builds")).standard_filters(false).max_depth(Some(2));
    let entries = walk.build().flatten();
    let entries = entries.filter(|entry| entry.path().strip_prefix(folder).is_ok_and(|inside| ours.is_match(inside)));
    entries
        .filter_map(|entry| Some((entry.path().to_owned(), entry.metadata().ok().filter(fs::Metadata::is_file)?)))
        .collect()
}
