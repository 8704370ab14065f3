//! What the resolution of every file depends on. The stored facts all hold in the stored world.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Entry, Key, key_of};
use crate::facts::names::without_module;
use crate::java::types::Table;
use crate::symbol::Symbol;

/// Its entry stands among those of the files.
pub const WORLD_KEY: Key = 0;

#[derive(Serialize, Deserialize)]
pub struct World {
    /// The modules, the libraries and the JDK.
    surroundings: Key,
    /// The fingerprint of each class that the inputs declare.
    classes: FxHashMap<Symbol, u64>,
    /// The binary names that libraries or the language brought up. No file's facts say that they rest on these.
    named_outside: FxHashSet<Symbol>,
}

fn binary_name(class: Symbol) -> Symbol {
    Symbol::intern(&without_module(class.as_str()))
}

impl World {
    pub fn of(libraries: Key, table: &Table) -> Self {
        Self {
            surroundings: key_of((libraries, table.modules_fingerprint())),
            classes: table.class_fingerprints(),
            named_outside: FxHashSet::default(),
        }
    }

    /// The classes that have come, gone or changed since the stored world, and those that are declared in terms of
    /// them. None if any file's facts may have changed.
    pub fn changes_since(&mut self, stored: &Entry, table: &Table) -> Option<FxHashSet<Symbol>> {
        let before =
            postcard::from_bytes::<Self>(&stored.head).ok().filter(|it| it.surroundings == self.surroundings)?;
        let names = self.classes.keys().chain(before.classes.keys());
        let changed = names.filter(|name| self.classes.get(name) != before.classes.get(name)).copied().collect();
        let changed = table.with_dependents(changed);
        if changed.iter().any(|&class| before.named_outside.contains(&binary_name(class))) {
            return None;
        }
        self.named_outside = before.named_outside;
        Some(changed)
    }

    /// Once all files are resolved.
    pub fn into_entry(mut self, table: &Table) -> Entry<'static> {
        self.named_outside.extend(table.named_outside().map(binary_name));
        Entry { key: WORLD_KEY, head: super::packed(&self), ..Entry::default() }
    }
}
