//! Taking one source file through parsing and resolution, by way of the cache if there is one.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::cache::{Entry, Grounds, Key, PackedFacts, Validity, key_of, packed};
use super::checkout::Item;
use super::source::{self, Bodies, LombokConfig, Outline, Problem};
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

/// What is needed only to resolve a file.
pub struct Rest<'a> {
    key: Key,
    /// None if the file came from the cache.
    bodies: Option<Bodies>,
    stored: Option<Entry<'a>>,
}

pub fn load<'a>(
    item: &Item,
    encoding: Option<&'static Encoding>,
    lombok: &LombokConfig,
    cached: Option<&FxHashMap<Key, Entry<'a>>>,
) -> Result<(Head, Rest<'a>), Problem> {
    let bytes = item.read().map_err(|message| Problem { line: 0, message })?;
    let key = cached.map_or(0, |_| key_of((item.file.as_str(), encoding, lombok, &bytes)));
    if let Some(entry) = cached.and_then(|entries| entries.get(&key))
        && let Ok(head) = postcard::from_bytes(&entry.head)
    {
        return Ok((head, Rest { key, bodies: None, stored: Some(entry.clone()) }));
    }
    let text = files::decode(&bytes, encoding).map_err(|error| Problem { line: 0, message: error.to_string() })?;
    let name = item.file.as_str().rsplit('/').next().unwrap_or_default();
    let unit = source::parse(&text, name.rsplit_once('.').map_or(name, |(stem, _)| stem), lombok)?;
    let head = Head { outline: unit.outline, problems: unit.problems, lines: count_lines(text.as_bytes()) };
    let stored = cached.map(|_| Entry { head: packed(&head), bodies: packed(&unit.bodies), ..Entry::default() });
    Ok((head, Rest { key, bodies: Some(unit.bodies), stored }))
}

fn count_lines(text: &[u8]) -> usize {
    let ends = |end| memchr::memchr_iter(end, text).count();
    ends(b'\n').max(ends(b'\r')) + usize::from(!matches!(text.last(), None | Some(b'\n' | b'\r')))
}

pub struct Resolved<'a> {
    pub facts: Facts,
    pub stored: Option<(Key, Entry<'a>)>,
    /// Whether `stored` differs from what the cache has.
    pub is_fresh: bool,
}

impl<'a> Rest<'a> {
    fn keep(self, facts: Facts) -> Resolved<'a> {
        Resolved { facts, is_fresh: self.bodies.is_some(), stored: self.stored.map(|entry| (self.key, entry)) }
    }

    pub fn resolve(mut self, table: &Table, input: usize, validity: &Validity) -> Resolved<'a> {
        if table.input(input).is_library {
            // Facts from a time when it was analysed would not hold in the world that is stored now.
            self.stored.iter_mut().for_each(|entry| entry.resolution = Default::default());
            return self.keep(Facts::default());
        }
        if let Some(facts) = self.stored_facts(table, input, validity) {
            return self.keep(facts);
        }
        let Self { key, bodies, mut stored } = self;
        let bodies = bodies.or_else(|| postcard::from_bytes(&stored.as_ref()?.bodies).ok());
        let bodies = bodies.expect("this build wrote the cache, and its checksum holds");
        let consulted = Consulted::default();
        let facts = super::resolve::facts_of(table, input, &bodies, &consulted);
        if let Some(entry) = &mut stored {
            entry.resolution = packed(&(validity.grounds(table, input, &consulted), PackedFacts::of(&facts)));
        }
        Resolved { facts, stored: stored.map(|entry| (key, entry)), is_fresh: true }
    }

    fn stored_facts(&self, table: &Table, input: usize, validity: &Validity) -> Option<Facts> {
        let (grounds, rest) = postcard::take_from_bytes::<Grounds>(&self.stored.as_ref()?.resolution).ok()?;
        validity.holds(&grounds, table, input).then(|| postcard::from_bytes(rest).ok().map(PackedFacts::unpack))?
    }
}
