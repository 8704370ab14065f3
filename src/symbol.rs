//! Interned text, shared by the extractors and the engine.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::lookup::Lookup;

/// A text that lives as long as the process. Equal texts are the same symbol.
///
/// Ids are dense, but depend on which thread came first: whatever reaches the user is ordered by
/// [`Symbol::as_str`], which is why there is no `Ord`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

const SHARDS: usize = 64;
const CHUNK_BYTES: usize = 32 * 1024;

#[derive(Default)]
struct Shard {
    ids: Lookup,
    free: &'static mut [u8],
}

static TEXTS: LazyLock<boxcar::Vec<&'static str>> = LazyLock::new(boxcar::Vec::new);
static TABLE: LazyLock<[Mutex<Shard>; SHARDS]> = LazyLock::new(|| std::array::from_fn(|_| Mutex::default()));

fn shard_of(text: &str) -> (MutexGuard<'static, Shard>, u32) {
    let hash = FxBuildHasher.hash_one(text);
    let shard = &TABLE[(hash >> 32) as usize % SHARDS];
    (shard.lock().unwrap_or_else(PoisonError::into_inner), hash as u32)
}

impl Shard {
    fn find(&self, hash: u32, text: &str) -> Option<Symbol> {
        self.ids.find(hash, |id| Symbol(id).as_str() == text).map(Symbol)
    }

    fn keep(&mut self, text: &str) -> &'static str {
        if self.free.len() < text.len() {
            self.free = vec![0; CHUNK_BYTES.max(text.len())].leak();
        }
        let (kept, rest) = std::mem::take(&mut self.free).split_at_mut(text.len());
        self.free = rest;
        kept.copy_from_slice(text.as_bytes());
        std::str::from_utf8(kept).expect("the bytes are those of a str")
    }
}

impl Symbol {
    pub fn intern(text: &str) -> Self {
        let (mut shard, hash) = shard_of(text);
        shard.find(hash, text).unwrap_or_else(|| {
            let symbol = Self(TEXTS.push(shard.keep(text)) as u32);
            shard.ids.insert(hash, symbol.0);
            symbol
        })
    }

    /// The symbol of `text`, if anything has interned it.
    pub fn existing(text: &str) -> Option<Self> {
        let (shard, hash) = shard_of(text);
        shard.find(hash, text)
    }

    pub fn as_str(self) -> &'static str {
        TEXTS[self.0 as usize]
    }

    pub fn id(self) -> u32 {
        self.0
    }

    /// `id` must come from [`Symbol::id`].
    pub fn from_id(id: u32) -> Self {
        Self(id)
    }
}

/// The distinct symbols, in the order of their texts.
pub fn sorted(symbols: impl IntoIterator<Item = Symbol>) -> Vec<Symbol> {
    // Not generic, so that the sort is compiled once.
    fn sort(mut symbols: Vec<Symbol>) -> Vec<Symbol> {
        symbols.sort_unstable_by_key(|symbol| symbol.as_str());
        symbols.dedup();
        symbols
    }
    sort(symbols.into_iter().collect())
}

/// The values of each symbol, in the order in which they come.
pub fn grouped<T>(pairs: impl IntoIterator<Item = (Symbol, T)>) -> rustc_hash::FxHashMap<Symbol, Vec<T>> {
    itertools::Itertools::into_group_map_with_hasher(pairs.into_iter(), rustc_hash::FxBuildHasher)
}

/// The symbol of a string literal, interned once.
macro_rules! sym {
    ($text:literal) => {{
        static SYMBOL: std::sync::OnceLock<$crate::symbol::Symbol> = std::sync::OnceLock::new();
        *SYMBOL.get_or_init(|| $crate::symbol::Symbol::intern($text))
    }};
}
pub(crate) use sym;

/// The empty text.
impl Default for Symbol {
    fn default() -> Self {
        sym!("")
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Interning;
        impl serde::de::Visitor<'_> for Interning {
            type Value = Symbol;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }
            fn visit_str<E>(self, text: &str) -> Result<Symbol, E> {
                Ok(Symbol::intern(text))
            }
        }
        deserializer.deserialize_str(Interning)
    }
}
