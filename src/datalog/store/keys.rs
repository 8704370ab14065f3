//! Numbers the keys of a growing relation.

use crate::relation::Value;

/// A hash table in which eight keys that follow each other share a cache line, as rules mostly visit keys in order.
#[derive(Default)]
pub struct Keys {
    /// A key's hash, and one more than its number; 0 where there is none. At most half are taken.
    slots: Vec<(u32, u32)>,
    cells: Vec<Value>,
    len: usize,
}

/// Asks for memory that will soon be read.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// A key of one cell is its own hash, and so needs no comparing.
#[inline(always)]
fn hash(key: &[Value]) -> u32 {
    key.iter().fold(0, |hash: u32, &cell| (hash ^ (hash >> 15)).wrapping_mul(0x9E37_79B1).wrapping_add(cell))
}

#[inline(always)]
fn home(hash: u32) -> usize {
    let mixed = u64::from(hash >> 3).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed >> 32) << 3 | (u64::from(hash) + (mixed >> 61)) & 7) as usize
}

/// Leads to the next cache line, and in the end to every slot.
const STRIDE: usize = 9;

impl Keys {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn key(&self, number: usize, width: usize) -> &[Value] {
        &self.cells[number * width..][..width]
    }

    pub fn bytes(&self) -> usize {
        6 * self.cells.len() + 8 * self.slots.len()
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &[Value]) {
        prefetch(self.slots.as_ptr().wrapping_add(home(hash(key)) & self.slots.len().wrapping_sub(1)));
    }

    /// The key's number, or the slot where it belongs.
    #[inline(always)]
    fn probe(&self, key: &[Value], hash: u32) -> Result<u32, usize> {
        let (mask, mut at) = (self.slots.len().wrapping_sub(1), home(hash));
        while let Some(&(kept, after @ 1..)) = self.slots.get(at & mask) {
            let cells = || self.key(after as usize - 1, key.len()).iter();
            if kept == hash && (key.len() < 2 || cells().zip(key).all(|(left, right)| left == right)) {
                return Ok(after - 1);
            }
            at += STRIDE;
        }
        Err(at & mask)
    }

    #[inline(always)]
    pub fn find(&self, key: &[Value]) -> Option<u32> {
        self.probe(key, hash(key)).ok()
    }

    #[inline(always)]
    pub fn add(&mut self, key: &[Value]) -> u32 {
        if 2 * self.len >= self.slots.len() {
            self.grow();
        }
        let hash = hash(key);
        self.probe(key, hash).unwrap_or_else(|free| {
            key.iter().for_each(|&cell| self.cells.push(cell));
            self.len += 1;
            self.slots[free] = (hash, self.len as u32);
            self.len as u32 - 1
        })
    }

    #[cold]
    fn grow(&mut self) {
        let mut slots = vec![(0, 0); (2 * self.slots.len()).max(8)];
        let mask = slots.len() - 1;
        for &slot in self.slots.iter().filter(|slot| slot.1 != 0) {
            let mut at = home(slot.0);
            while slots[at & mask].1 != 0 {
                at += STRIDE;
            }
            slots[at & mask] = slot;
        }
        self.slots = slots;
    }

    /// Frees what only [`Self::add`] and [`Self::find`] need.
    pub fn seal(&mut self) {
        self.slots = Vec::new();
    }
}
