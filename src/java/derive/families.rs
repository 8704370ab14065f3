//! Which classes are containers, by their supertypes.

use rustc_hash::FxHashSet;

use super::groups::Groups;
use crate::facts::Facts;
use crate::facts::hierarchy::reachable;
use crate::facts::rows::{Inherit, LibraryInherit};
use crate::symbol::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// Each container class, with the families that it belongs to.
pub struct Families(FxHashSet<(Symbol, Family)>);

impl Families {
    pub fn of(facts: &Facts) -> Self {
        let own = facts.rows().map(|row: Inherit| (row.super_, row.class));
        let below: Groups<_, _> = own.chain(facts.rows().map(|row: LibraryInherit| (row.super_, row.class))).collect();
        let roots = ROOTS.iter().map(|&(root, family)| (Symbol::intern(root), family));
        Self(reachable(roots, |(class, family)| below.of(class).map(move |subclass| (subclass, family))).collect())
    }

    pub fn is(&self, class: Symbol, families: &[Family]) -> bool {
        families.iter().any(|&family| self.0.contains(&(class, family)))
    }

    /// A collection or a map. Of the other iterables only `Iterable` itself, as a `Path` is one too.
    pub fn stores(&self, class: Symbol) -> bool {
        self.is(class, &[Family::Collection, Family::Map, Family::ListenerList, Family::AtomicArray])
            || class.as_str() == "java.lang.Iterable"
    }
}
