//! Taking one source file through parsing and resolution, by way of the cache if there is one.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::cache::{CacheDependencies, Entry, Key, PackedFacts, Validity, key_of, packed};
use super::checkout::{Checkout, Item};
use super::source::{self, Bodies, LombokConfig, LombokConfigs, Outline, Problem};
use super::types::{Consulted, Table};
use crate::diagnostic::Result;
use crate::facts::Facts;
use crate::files::{self, Encoding};

/// What is needed of every file, changed or not.
#[derive(Serialize, Deserialize)]
pub struct Head {
    pub outline: Outline,
    pub problems: Vec<Problem>,
    pub lines: usize,
}

/// A source file, with what decides how it is read.
pub struct Source<'a> {
    item: &'a Item,
    encoding: Option<&'static Encoding>,
    lombok: LombokConfig,
    unsaved: Option<String>,
}

#[derive(Clone, Copy)]
pub struct SourceKeys {
    /// Of the file's bytes, and of how they are read.
    text: Key,
    /// Of what parsing made of them.
    parsed: Key,
}

pub type Cached<'a> = FxHashMap<Key, Entry<'a>>;
type Loaded<'a> = Result<(Head, Entry<'a>), Problem>;

pub fn sources(checkout: &Checkout) -> Vec<Source<'_>> {
    let mut configs = LombokConfigs::default();
    let source = |item| {
        let lombok = Item::path(item).map(|path| configs.for_source(path)).unwrap_or_default();
        let unsaved = item.path().and_then(|path| checkout.unsaved.get(path));
        let encoding = if unsaved.is_some() { Some(encoding_rs::UTF_8) } else { checkout.encodings[item.module] };
        Source { item, encoding, lombok, unsaved }
    };
    checkout.sources.iter().map(source).collect()
}

impl Source<'_> {
    fn read(&self) -> (Key, Result<Vec<u8>, String>) {
        let bytes = self.unsaved.clone().map_or_else(|| self.item.read(), |text| Ok(text.into_bytes()));
        (key_of((self.item.file.as_str(), self.encoding, &self.lombok, &bytes)), bytes)
    }

    pub fn load<'a>(&self, cached: Option<&Cached<'a>>) -> (SourceKeys, Loaded<'a>) {
        let (key, bytes) = self.read();
        let stored = cached.and_then(|entries| entries.get(&key));
        let stored = stored.and_then(|entry| Some((postcard::from_bytes(&entry.head).ok()?, entry.clone())));
        let loaded = stored.map_or_else(|| self.parse(key, bytes), Ok);
        let parsed = match &loaded {
            Ok((_, entry)) => key_of((&entry.head, &entry.bodies)),
            Err(problem) => key_of((problem.line, &problem.message)),
        };
        (SourceKeys { text: key, parsed }, loaded)
    }

    pub fn parses_as(&self, before: SourceKeys) -> bool {
        self.read().0 == before.text || self.load(None).0.parsed == before.parsed
    }

    fn parse(&self, key: Key, bytes: Result<Vec<u8>, String>) -> Loaded<'static> {
        let text = bytes.and_then(|bytes| files::decode(&bytes, self.encoding).map_err(|error| error.to_string()));
        let text = text.map_err(|message| Problem { line: 0, message })?;
        let name = self.item.file.as_str().rsplit('/').next().unwrap_or_default();
        let unit = source::parse(&text, name.rsplit_once('.').map_or(name, |(stem, _)| stem), &self.lombok)?;
        let head = Head { outline: unit.outline, problems: unit.problems, lines: count_lines(text.as_bytes()) };
        // The bodies wait packed, in a fraction of their size.
        let entry =
            Entry { key, is_fresh: true, head: packed(&head), bodies: packed(&unit.bodies), ..Entry::default() };
        Ok((head, entry))
    }
}

fn count_lines(text: &[u8]) -> usize {
    let ends = |end| memchr::memchr_iter(end, text).count();
    ends(b'\n').max(ends(b'\r')) + usize::from(!matches!(text.last(), None | Some(b'\n' | b'\r')))
}

impl Entry<'_> {
    /// `validity` is None without a cache.
    pub fn resolve(&mut self, table: &Table, input: usize, validity: Option<&Validity>) -> Facts {
        if table.input(input).is_library {
            // Facts from a time when it was analysed would not hold in the world that is stored now.
            self.resolution = Default::default();
            return Facts::default();
        }
        if let Some(facts) = validity.and_then(|validity| self.stored_facts(table, input, validity)) {
            return facts;
        }
        let bodies: Bodies = postcard::from_bytes(&self.bodies).expect("this build packed them");
        let consulted = Consulted::default();
        let facts = super::resolve::facts_of(table, input, &bodies, &consulted);
        if let Some(validity) = validity {
            self.resolution = packed(&(validity.dependencies(table, input, &consulted), PackedFacts::of(&facts)));
        }
        self.is_fresh = true;
        facts
    }

    fn stored_facts(&self, table: &Table, input: usize, validity: &Validity) -> Option<Facts> {
        let (dependencies, rest) = postcard::take_from_bytes::<CacheDependencies>(&self.resolution).ok()?;
        validity.holds(&dependencies, table, input).then(|| postcard::from_bytes(rest).ok().map(PackedFacts::unpack))?
    }
}
