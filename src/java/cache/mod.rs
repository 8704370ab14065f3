//! What parsing and resolving gave last time, in one file for each set of paths.
//!
//! An entry is found by the hash of what it was made from, so it cannot be stale. The file is valid for
//! one build of this program only. Whatever goes wrong here, the work is just done again.

mod rows;
mod validity;
mod world;

use std::borrow::Cow;
use std::hash::Hash;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

pub use rows::PackedFacts;
pub use validity::{CacheDependencies, Validity};
pub use world::{WORLD_KEY, World};

use super::Inputs;
use crate::cache;
use crate::classfile::identity_of;

const MAGIC: &[u8] = b"rolecall facts cache 1\n";

pub type Key = u128;

pub fn key_of(value: impl Hash) -> Key {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

pub fn packed(value: &impl serde::Serialize) -> Cow<'static, [u8]> {
    // The copy has no spare capacity.
    postcard::to_stdvec(value).unwrap_or_default().as_slice().to_vec().into()
}

/// The stored parts of one source file.
#[derive(Clone, Default)]
pub struct Entry<'a> {
    pub key: Key,
    /// Whether it differs from what the cache has.
    pub is_fresh: bool,
    pub head: Cow<'a, [u8]>,
    pub bodies: Cow<'a, [u8]>,
    pub resolution: Cow<'a, [u8]>,
}

pub struct Cache {
    path: PathBuf,
    header: Vec<u8>,
    stored: Vec<u8>,
}

impl Cache {
    pub fn open(inputs: &Inputs) -> Option<Self> {
        let paths = inputs.cached_as.as_ref().unwrap_or(&inputs.paths);
        let paths: Vec<_> = paths.iter().map(|path| path.canonicalize().ok()).collect();
        let key = key_of((paths, &inputs.include, &inputs.exclude, inputs.skips_tests));
        let path = cache::path("facts", key).filter(|_| inputs.use_cache)?;
        let build = (env!("CARGO_PKG_VERSION"), identity_of(&std::env::current_exe().ok()?)?);
        let header = [MAGIC, &key_of(build).to_le_bytes()].concat();
        let stored = cache::read(&path).unwrap_or_default();
        Some(Self { path, header, stored })
    }

    pub fn entries(&self) -> Option<FxHashMap<Key, Entry<'_>>> {
        let mut rest = self.stored.strip_prefix(&self.header[..])?;
        let mut entries = FxHashMap::default();
        while let Some((key, after)) = rest.split_first_chunk() {
            rest = after;
            let mut part = || {
                let length = u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?);
                rest.split_off(..length as usize).map(Cow::Borrowed)
            };
            let key = Key::from_le_bytes(*key);
            entries.insert(key, Entry { key, is_fresh: false, head: part()?, bodies: part()?, resolution: part()? });
        }
        Some(entries)
    }

    /// Replaces what is stored, if any entry is fresh. Each is freed once it is written. The world's comes last.
    pub fn store(&self, entries: Receiver<Entry>) {
        let mut entries = entries.into_iter().peekable();
        let unchanged: Vec<Entry> = entries.peeking_take_while(|entry| !entry.is_fresh).collect();
        if entries.peek().is_none() {
            return;
        }
        drop(cache::write(&self.path, |out| {
            out.write_all(&self.header)?;
            for entry in unchanged.into_iter().chain(entries) {
                out.write_all(&entry.key.to_le_bytes())?;
                for part in [&entry.head, &entry.bodies, &entry.resolution] {
                    out.write_all(&(part.len() as u64).to_le_bytes())?;
                    out.write_all(part)?;
                }
                if entry.key == WORLD_KEY {
                    return Ok(());
                }
            }
            Err(ErrorKind::Interrupted.into())
        }));
    }
}
