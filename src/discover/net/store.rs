//! The tokens of one place: a multiset, with indexes that list tokens from the oldest on.

use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::discover::architecture::Origin;
use crate::discover::value::Value;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Token {
    pub value: Value,
    /// Equal tokens are kept once.
    pub count: u64,
    pub origins: Option<Rc<[Origin]>>,
}

#[derive(Clone, Copy, Default)]
struct Link {
    key: u64,
    previous: u32,
    next: u32,
}

/// Only the hash of a key is kept: whoever looks a token up tests the trigger on it anyway.
#[derive(Clone, Default)]
struct Index {
    /// The first and the last token of each key.
    ends: FxHashMap<u64, (u32, u32)>,
    links: Vec<Link>,
}

pub struct Store {
    tokens: Vec<Token>,
    free: Vec<u32>,
    by_value: HashTable<(u32, u32)>,
    indexes: Vec<Index>,
}

/// Half of a hash is kept beside each token's number, so that growing the table reads no token.
fn half_hash(value: &Value) -> u32 {
    FxBuildHasher.hash_one(value) as u32
}

fn spread(half: u32) -> u64 {
    u64::from(half).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Store {
    pub fn new(indexes: usize) -> Self {
        Self {
            tokens: Vec::new(),
            free: Vec::new(),
            by_value: HashTable::new(),
            indexes: vec![Index::default(); indexes],
        }
    }

    pub fn token(&self, id: u32) -> &Token {
        &self.tokens[id as usize]
    }

    #[inline]
    pub fn find(&self, index: usize, key: u64) -> impl Iterator<Item = u32> {
        let index = &self.indexes[index];
        let mut last = None;
        std::iter::from_fn(move || {
            let id = last.map_or_else(
                || index.ends.get(&key).map_or(NONE, |ends| ends.0),
                |id: u32| index.links[id as usize].next,
            );
            last = Some(id).filter(|&id| id != NONE);
            last
        })
    }

    /// `keys` has the token's key in each index.
    pub fn insert(&mut self, value: Value, origins: Rc<[Origin]>, keys: &[u64]) {
        let half = half_hash(&value);
        let tokens = &mut self.tokens;
        if let Some(&(_, id)) =
            self.by_value.find(spread(half), |&(kept, id)| kept == half && tokens[id as usize].value == value)
        {
            tokens[id as usize].count += 1;
            return;
        }
        let id = self.free.pop().unwrap_or_else(|| {
            tokens.push(Token::default());
            tokens.len() as u32 - 1
        });
        tokens[id as usize] = Token { value, count: 1, origins: Some(origins) };
        self.by_value.insert_unique(spread(half), (half, id), |entry| spread(entry.0));
        for (index, &key) in self.indexes.iter_mut().zip(keys) {
            index.links.resize(tokens.len(), Link::default());
            let previous = std::mem::replace(&mut index.ends.entry(key).or_insert((id, NONE)).1, id);
            if previous != NONE {
                index.links[previous as usize].next = id;
            }
            index.links[id as usize] = Link { key, previous, next: NONE };
        }
    }

    pub fn take_one(&mut self, id: u32) {
        let token = &mut self.tokens[id as usize];
        token.count -= 1;
        if token.count > 0 {
            return;
        }
        let half = half_hash(&std::mem::take(token).value);
        if let Ok(entry) = self.by_value.find_entry(spread(half), |entry| entry.1 == id) {
            entry.remove();
        }
        self.free.push(id);
        for Index { ends, links } in &mut self.indexes {
            match links[id as usize] {
                Link { key, previous: NONE, next: NONE } => {
                    ends.remove(&key);
                    // A table that was once full makes every miss slow, and most look-ups miss.
                    if ends.len() < ends.capacity() / 8 && ends.capacity() > 256 {
                        ends.shrink_to(2 * ends.len());
                    }
                }
                Link { key, previous, next } => {
                    let ends = ends.get_mut(&key).expect("a linked token's key is listed");
                    *(if previous == NONE { &mut ends.0 } else { &mut links[previous as usize].next }) = next;
                    *(if next == NONE { &mut ends.1 } else { &mut links[next as usize].previous }) = previous;
                }
            }
        }
    }
}
