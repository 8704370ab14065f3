//! The tokens of one place: a multiset, with indexes that list tokens from the oldest on.

use std::rc::Rc;

use crate::discover::architecture::Origin;
use crate::discover::table::{Key, Table};
use crate::discover::value::{Value, slot};
use crate::lookup::{self, Lookup};
use crate::trace::grown;

#[derive(Default)]
struct Token {
    /// Equal tokens are kept once.
    count: u64,
    origins: Option<Rc<[Origin]>>,
    /// Its hash in `by_value`, if it is there.
    listed_as: Option<u32>,
}

/// The tokens of one key form a ring.
#[derive(Clone, Copy, Default)]
struct Link {
    key: Key,
    previous: u32,
    next: u32,
}

/// Of most keys only a hash is kept: whoever looks a token up tests the trigger on it anyway.
#[derive(Clone, Default)]
struct Index {
    oldest: Table,
    links: Vec<Link>,
}

pub struct Store {
    /// The attributes of each token, `width` of them.
    cells: Vec<Value>,
    width: usize,
    tokens: Vec<Token>,
    free: Vec<u32>,
    /// The tokens that were not the first of their key in the first index. Most are, and need no second table.
    by_value: Lookup,
    indexes: Vec<Index>,
}

impl Store {
    pub fn new(width: usize, indexes: usize) -> Self {
        let (cells, tokens, free, by_value) = Default::default();
        Self { cells, width, tokens, free, by_value, indexes: vec![Index::default(); indexes] }
    }

    #[inline]
    pub fn values(&self, id: u32) -> &[Value] {
        &self.cells[id as usize * self.width..][..self.width]
    }

    pub fn count(&self, id: u32) -> u64 {
        self.tokens[id as usize].count
    }

    pub fn origins(&self, id: u32) -> &[Origin] {
        self.tokens[id as usize].origins.as_deref().unwrap_or_default()
    }

    /// A link is read only when the token after it is asked for.
    #[inline]
    pub fn find(&self, index: usize, key: Key) -> impl Iterator<Item = u32> {
        let Index { oldest, links } = &self.indexes[index];
        let (first, mut last) = (oldest.find(key, |_| true), None);
        std::iter::from_fn(move || {
            let next = last.map_or(first, |id: u32| Some(links[id as usize].next).filter(|&next| Some(next) != first));
            last = next.or(last);
            next
        })
    }

    /// `keys` has the token's key in each index, of which there is one at least.
    pub fn insert(&mut self, values: &[Value], origins: impl FnOnce() -> Rc<[Origin]>, keys: &[Key]) {
        let width = self.width;
        let padded = || (0..width).map(|at| slot(values, at));
        let mut listed_as = None;
        if let Some(oldest) = self.indexes[0].oldest.find(keys[0], |_| true) {
            let hash = padded().fold(0, |hash, value| lookup::hash((hash, value)));
            let is_equal = |id: u32| self.values(id).iter().eq(padded());
            if let Some(id) = Some(oldest).filter(|&id| is_equal(id)).or_else(|| self.by_value.find(hash, is_equal)) {
                self.tokens[id as usize].count += 1;
                return;
            }
            listed_as = Some(hash);
        }
        let id = self.free.pop().unwrap_or(self.tokens.len() as u32);
        *grown(&mut self.tokens, id as usize) = Token { count: 1, origins: Some(origins()), listed_as };
        match self.cells.get_mut(id as usize * self.width..).filter(|cells| !cells.is_empty()) {
            Some(cells) => cells[..values.len()].clone_from_slice(values),
            None => self.cells.extend(padded().cloned()),
        }
        if let Some(hash) = listed_as {
            self.by_value.insert(hash, id);
        }
        self.indexes.iter_mut().zip(keys).for_each(|(index, &key)| index.add(key, id));
    }

    pub fn take_one(&mut self, id: u32) {
        let token = &mut self.tokens[id as usize];
        token.count -= 1;
        if token.count > 0 {
            return;
        }
        if let Some(hash) = std::mem::take(token).listed_as {
            self.by_value.remove(hash, id);
        }
        self.cells[id as usize * self.width..][..self.width].fill(Value::Absent);
        self.free.push(id);
        self.indexes.iter_mut().for_each(|index| index.remove(id));
    }
}

impl Index {
    fn add(&mut self, key: Key, id: u32) {
        let Some(next) = self.oldest.find(key, |_| true) else {
            *grown(&mut self.links, id as usize) = Link { key, previous: id, next: id };
            return self.oldest.insert(key, id);
        };
        let previous = std::mem::replace(&mut self.links[next as usize].previous, id);
        self.links[previous as usize].next = id;
        *grown(&mut self.links, id as usize) = Link { key, previous, next };
    }

    fn remove(&mut self, id: u32) {
        let Link { key, previous, next } = self.links[id as usize];
        if next == id {
            return self.oldest.remove(key, id);
        }
        self.links[previous as usize].next = next;
        self.links[next as usize].previous = previous;
        if self.oldest.find(key, |_| true) == Some(id) {
            self.oldest.remove(key, id);
            self.oldest.insert(key, next);
        }
    }
}
