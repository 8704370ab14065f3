//! The instances of one property, found by any of the sets of objects that its events name.

use hashbrown::hash_map::Entry;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::ast::{MAX_PARAMETERS, Mask, Property, below, level};
use crate::order::Ordered;

/// An object's id. A thread's is counted down from the top.
pub type ObjectId = std::num::NonZeroU32;

type Map<K, V> = hashbrown::HashMap<K, V, FxBuildHasher>;

/// An object for each of some parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tuple(pub [Option<ObjectId>; MAX_PARAMETERS]);

impl std::hash::Hash for Tuple {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        let [a, b, c, d] = self.0.map(|object| object.map_or(0, |object| u64::from(object.get())));
        hasher.write_u64(a | b << 32);
        hasher.write_u64(c | d << 32);
    }
}

impl Tuple {
    pub fn only(self, mask: Mask) -> Self {
        Self(std::array::from_fn(|at| self.0[at].filter(|_| mask & (1 << at) != 0)))
    }

    pub fn mask(self) -> Mask {
        (0..MAX_PARAMETERS).fold(0, |mask, at| mask | Mask::from(self.0[at].is_some()) << at)
    }

    /// `None` if the parameter has another object, or the object another parameter.
    pub fn with(mut self, parameter: usize, object: ObjectId) -> Option<Self> {
        match self.0[parameter] {
            Some(known) => (known == object).then_some(self),
            None if self.0.contains(&Some(object)) => None,
            None => {
                self.0[parameter] = Some(object);
                Some(self)
            }
        }
    }
}

pub type Id = u32;

/// The instances of one level that agree on some objects. Those from `awake` on are asleep: no single
/// event that names just these objects changes their state. So a collection's updates do not visit its old iterators.
#[derive(Default)]
struct Group {
    members: SmallVec<[Id; 2]>,
    awake: u32,
}

/// An instance of level `n` has objects for the first `n` parameters.
pub struct Instances<T> {
    /// For each level, the masks other than its own by which it is searched.
    masks: Vec<Vec<Mask>>,
    stride: usize,
    items: Vec<Option<(Tuple, T)>>,
    /// By instance, then by mask: its place in that group.
    places: Vec<u32>,
    free: Vec<Id>,
    exact: Map<Tuple, Id>,
    groups: Map<(u8, Tuple), Group>,
}

impl<T> Instances<T> {
    pub fn new(property: &Property) -> Self {
        let masks_at = |depth: usize| {
            let events = property.patterns().map(|(_, pattern)| pattern.mask);
            let useful = events.filter(|&mask| level(mask) <= depth || mask & (1 << depth) != 0);
            let masks = useful.chain((0..depth).map(|at| 1 << at)).map(|mask| mask & below(depth));
            masks.filter(|&mask| mask != below(depth)).distinct()
        };
        let masks: Vec<Vec<Mask>> = (0..=property.parameters.len()).map(masks_at).collect();
        let stride = masks.iter().map(Vec::len).max().unwrap_or(0);
        let (exact, groups) = Default::default();
        Self { masks, stride, items: Vec::new(), places: Vec::new(), free: Vec::new(), exact, groups }
    }

    #[inline]
    pub fn find(&self, tuple: Tuple) -> Option<Id> {
        self.exact.get(&tuple).copied()
    }

    #[inline]
    pub fn get(&mut self, id: Id) -> (Tuple, &mut T) {
        let (tuple, item) = self.items[id as usize].as_mut().expect("a removed instance is in no index");
        (*tuple, item)
    }

    pub fn into_items(self) -> impl Iterator<Item = (Tuple, T)> {
        self.items.into_iter().flatten()
    }

    /// Adds to `found` the instances of level `depth` that have the objects of `tuple`.
    #[inline]
    pub fn select(&self, depth: usize, tuple: Tuple, only_awake: bool, found: &mut Vec<Id>) {
        if tuple.mask() == below(depth) {
            found.extend(self.find(tuple));
        } else if let Some(Group { members, awake }) = self.groups.get(&(depth as u8, tuple)) {
            found.extend_from_slice(if only_awake { &members[..*awake as usize] } else { members });
        }
    }

    pub fn insert(&mut self, tuple: Tuple, item: T) -> Id {
        let id = self.free.pop().unwrap_or_else(|| {
            self.items.push(None);
            self.places.resize(self.items.len() * self.stride, 0);
            self.items.len() as Id - 1
        });
        self.items[id as usize] = Some((tuple, item));
        self.exact.insert(tuple, id);
        let depth = level(tuple.mask());
        for (slot, &mask) in self.masks[depth].iter().enumerate() {
            let group = self.groups.entry((depth as u8, tuple.only(mask))).or_default();
            self.places[id as usize * self.stride + slot] = group.members.len() as u32;
            group.members.push(id);
        }
        self.wake(id);
        id
    }

    pub fn remove(&mut self, id: Id) -> (Tuple, T) {
        self.rearrange(id, |_, group, place| {
            let mut swaps = SmallVec::new();
            if place < group.awake {
                group.awake -= 1;
                swaps.push(group.awake);
            }
            swaps.push(group.members.len() as u32 - 1);
            swaps
        });
        let (tuple, item) = self.items[id as usize].take().expect("an instance is removed once");
        let depth = level(tuple.mask());
        for &mask in &self.masks[depth] {
            if let Entry::Occupied(mut group) = self.groups.entry((depth as u8, tuple.only(mask))) {
                group.get_mut().members.pop();
                if group.get().members.is_empty() {
                    group.remove();
                }
            }
        }
        self.exact.remove(&tuple);
        self.free.push(id);
        (tuple, item)
    }

    #[inline]
    pub fn wake(&mut self, id: Id) {
        if self.stride > 0 {
            self.rearrange(id, |_, group, place| {
                let is_asleep = place >= group.awake;
                group.awake += u32::from(is_asleep);
                is_asleep.then(|| group.awake - 1).into_iter().collect()
            });
        }
    }

    pub fn put_to_sleep(&mut self, id: Id, under: Mask) {
        self.rearrange(id, |mask, group, place| {
            let is_awake = mask == under && place < group.awake;
            group.awake -= u32::from(is_awake);
            is_awake.then_some(group.awake).into_iter().collect()
        });
    }

    /// In each of its groups, swaps the instance into the places that `plan` gives, one after the other.
    fn rearrange(&mut self, id: Id, plan: impl Fn(Mask, &mut Group, u32) -> SmallVec<[u32; 2]>) {
        let tuple = self.get(id).0;
        let depth = level(tuple.mask());
        for (slot, &mask) in self.masks[depth].iter().enumerate() {
            let Some(group) = self.groups.get_mut(&(depth as u8, tuple.only(mask))) else { continue };
            let ours = id as usize * self.stride + slot;
            for target in plan(mask, group, self.places[ours]) {
                let theirs = group.members[target as usize] as usize * self.stride + slot;
                group.members.swap(self.places[ours] as usize, target as usize);
                self.places.swap(ours, theirs);
            }
        }
    }
}
