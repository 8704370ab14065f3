//! Numbers by keys, most of which are the ids of objects.

use super::value::Value;
use crate::lookup::Lookup;
use crate::trace::grown;

const PAGE: usize = 64;
/// Larger ids are hashed, which bounds the list of pages.
const ID_LIMIT: u32 = 1 << 26;

/// An id itself, or a hash that is no id.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Key(u32);

impl Key {
    #[inline]
    pub fn of_id(value: &Value) -> Option<Self> {
        let &Value::Integer(id) = value else { return None };
        u32::try_from(id).ok().filter(|&id| id < ID_LIMIT).map(Self)
    }

    #[inline]
    pub fn of_hash(hash: u32) -> Self {
        Self(hash | ID_LIMIT)
    }

    #[inline]
    fn place(self) -> Option<(usize, usize)> {
        (self.0 < ID_LIMIT).then_some((self.0 as usize / PAGE, self.0 as usize % PAGE))
    }
}

/// Objects that are made together are used together. So an id is its own place, where hashing would scatter them
/// beyond the processor's cache. An id has one number, and a hash may have several.
#[derive(Clone, Default)]
pub struct Table {
    /// Each number plus one. An empty page is dropped.
    pages: Vec<Option<Box<[u32; PAGE]>>>,
    hashed: Lookup,
}

impl Table {
    /// `is_wanted` is asked only where the key is a hash.
    #[inline]
    pub fn find(&self, key: Key, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        match key.place() {
            Some((page, at)) => self.pages.get(page)?.as_ref()?[at].checked_sub(1),
            None => self.hashed.find(key.0, is_wanted),
        }
    }

    pub fn insert(&mut self, key: Key, number: u32) {
        match key.place() {
            Some((page, at)) => {
                grown(&mut self.pages, page).get_or_insert_with(|| Box::new([0; PAGE]))[at] = number + 1
            }
            None => self.hashed.insert(key.0, number),
        }
    }

    pub fn remove(&mut self, key: Key, number: u32) {
        let Some((page, at)) = key.place() else { return self.hashed.remove(key.0, number) };
        let Some(page) = self.pages.get_mut(page) else { return };
        page.iter_mut().filter(|page| page[at] == number + 1).for_each(|page| page[at] = 0);
        page.take_if(|page| page.iter().fold(0, |any, number| any | number) == 0);
    }
}
