//! What parsing and resolving gave last time, in one file for each set of paths.
//!
//! An entry is found by the hash of what it was made from, so it cannot be stale. The file has a
//! checksum and is replaced whole, so it cannot be damaged or half written unnoticed. It is valid for
//! one build of this program only. Whatever goes wrong here, the work is just done again.

mod rows;
mod validity;
mod world;

use std::borrow::Cow;
use std::fs;
use std::hash::Hash;
use std::path::PathBuf;
use std::time::Duration;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

pub use rows::PackedFacts;
pub use validity::{Grounds, Validity};
pub use world::{WORLD_KEY, World};

use super::Inputs;
use crate::classfile::identity_of;
use crate::files;

const MAGIC: &[u8] = b"rolecall facts cache 1\n";
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const SIZE_LIMIT: u64 = 4 << 30;

pub type Key = u128;

pub fn key_of(value: impl Hash) -> Key {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

pub fn packed(value: &impl serde::Serialize) -> Cow<'static, [u8]> {
    postcard::to_stdvec(value).unwrap_or_default().into()
}

/// The stored parts of one source file.
#[derive(Clone, Default)]
pub struct Entry<'a> {
    pub head: Cow<'a, [u8]>,
    pub bodies: Cow<'a, [u8]>,
    pub resolution: Cow<'a, [u8]>,
}

pub struct Cache {
    path: PathBuf,
    header: Vec<u8>,
    stored: Vec<u8>,
}

/// The user may name any folder for the cache, so only these are ever removed: a cache, or the draft of one.
fn is_ours(name: &str) -> bool {
    name.len() == 32 && name.bytes().all(|digit| digit.is_ascii_hexdigit()) || name.starts_with(".rolecall-")
}

impl Cache {
    pub fn open(inputs: &Inputs) -> Option<Self> {
        let paths: Vec<_> = inputs.paths.iter().map(|path| path.canonicalize().ok()).collect();
        let name = format!("{:032x}", key_of((paths, &inputs.include, &inputs.exclude)));
        let path = files::cache_folder().filter(|_| inputs.use_cache)?.join("facts").join(name);
        let build = (env!("CARGO_PKG_VERSION"), identity_of(&std::env::current_exe().ok()?)?);
        let header = [MAGIC, &key_of(build).to_le_bytes()].concat();
        let stored = path.is_file().then(|| fs::read(&path).ok()).flatten().unwrap_or_default();
        Some(Self { path, header, stored })
    }

    pub fn entries(&self) -> FxHashMap<Key, Entry<'_>> {
        self.checked_entries().unwrap_or_default()
    }

    fn checked_entries(&self) -> Option<FxHashMap<Key, Entry<'_>>> {
        let (content, checksum) = self.stored.split_last_chunk()?;
        let mut rest = content.strip_prefix(&self.header[..])?;
        if xxh3_128(content) != Key::from_le_bytes(*checksum) {
            return None;
        }
        let mut entries = FxHashMap::default();
        while let Some((key, after)) = rest.split_first_chunk() {
            rest = after;
            let mut part = || {
                let length = u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?);
                rest.split_off(..length as usize).map(Cow::Borrowed)
            };
            entries.insert(Key::from_le_bytes(*key), Entry { head: part()?, bodies: part()?, resolution: part()? });
        }
        Some(entries)
    }

    /// Replaces what is stored.
    pub fn store<'a>(&self, entries: impl Iterator<Item = &'a (Key, Entry<'a>)>) {
        let written = files::write_atomically(&self.path, |out| {
            let mut hasher = Xxh3::new();
            let mut put = |bytes: &[u8]| {
                hasher.update(bytes);
                out.write_all(bytes)
            };
            put(&self.header)?;
            for (key, entry) in entries {
                put(&key.to_le_bytes())?;
                for part in [&entry.head, &entry.bodies, &entry.resolution] {
                    put(&(part.len() as u64).to_le_bytes())?;
                    put(part)?;
                }
            }
            out.write_all(&hasher.digest128().to_le_bytes())
        });
        if written.is_ok() && self.stored.is_empty() {
            self.evict();
        }
    }

    /// Removes the files that are old, and the oldest of those that are too much together.
    fn evict(&self) {
        let listing = self.path.parent().and_then(|folder| fs::read_dir(folder).ok());
        let others =
            listing.into_iter().flatten().flatten().filter(|entry| is_ours(&entry.file_name().to_string_lossy()));
        let others = others.map(|entry| entry.path()).filter(|path| *path != self.path);
        let mut others: Vec<_> = others.filter_map(|path| Some((identity_of(&path)?, path))).collect();
        others.sort_by_key(|((_, modified), _)| std::cmp::Reverse(*modified));
        let mut total = 0;
        for ((size, modified), path) in others {
            total += size;
            if total > SIZE_LIMIT || modified.elapsed().is_ok_and(|age| age > KEPT_FOR) {
                fs::remove_file(path).ok();
            }
        }
    }
}
