//! Which classes are containers, by their supertypes.

use rustc_hash::FxHashMap;

use crate::facts::Facts;
use crate::facts::rows::{Inherit, LibraryInherit};
use crate::symbol::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Iterable,
    Collection,
    Map,
    Iterator,
    Stream,
    /// Holds one element, which may have come out of a container: `Optional`, `Map.Entry`, `Reference`.
    Wrapper,
    ListenerList,
    AtomicArray,
}

pub const ROOTS: &[(&str, Family)] = &[
    ("java.lang.Iterable", Family::Iterable),
    ("java.util.Collection", Family::Collection),
    ("java.util.Map", Family::Map),
    ("java.util.Dictionary", Family::Map),
    ("java.util.Iterator", Family::Iterator),
    ("java.util.Enumeration", Family::Iterator),
    ("java.util.Spliterator", Family::Iterator),
    ("java.util.stream.BaseStream", Family::Stream),
    ("java.util.Optional", Family::Wrapper),
    ("java.util.Map$Entry", Family::Wrapper),
    ("java.lang.ref.Reference", Family::Wrapper),
    ("javax.swing.event.EventListenerList", Family::ListenerList),
    ("java.util.concurrent.atomic.AtomicReferenceArray", Family::AtomicArray),
];

pub struct Hierarchy {
    /// A bit for each [`Family`] that a class belongs to.
    families: FxHashMap<Symbol, u16>,
}

impl Hierarchy {
    pub fn of(facts: &Facts) -> Self {
        let mut subclasses = super::grouped(facts, |row: Inherit| Some((row.super_, row.class)));
        for row in facts.rows::<LibraryInherit>() {
            subclasses.0.entry(row.super_).or_default().push(row.class);
        }
        let mut families = FxHashMap::<Symbol, u16>::default();
        let mut pending: Vec<(Symbol, Family)> =
            ROOTS.iter().map(|&(root, family)| (Symbol::intern(root), family)).collect();
        while let Some((class, family)) = pending.pop() {
            let bits = families.entry(class).or_default();
            if *bits & bit(family) == 0 {
                *bits |= bit(family);
                pending.extend(subclasses.of(class).map(|subclass| (subclass, family)));
            }
        }
        Self { families }
    }

    pub fn is(&self, class: Symbol, families: &[Family]) -> bool {
        self.families.get(&class).is_some_and(|bits| families.iter().any(|&family| bits & bit(family) != 0))
    }

    /// A collection or a map. Of the other iterables only `Iterable` itself, as a `Path` is one too.
    pub fn stores(&self, class: Symbol) -> bool {
        self.is(class, &[Family::Collection, Family::Map, Family::ListenerList, Family::AtomicArray])
            || class.as_str() == "java.lang.Iterable"
    }
}

fn bit(family: Family) -> u16 {
    1 << family as u16
}
