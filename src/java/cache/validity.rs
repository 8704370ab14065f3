//! Whether the stored facts of an unchanged file still hold.
//!
//! A file comes upon a class in three ways: by its name, in the declaration of another class, or in the type of a
//! member that it looks up. So its facts hold if it names no class that has changed or is declared in terms of one,
//! and if the members that it consulted are the same and mention no such class.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Key, key_of};
use crate::facts::names::without_module;
use crate::java::types::{Consulted, Table};
use crate::symbol::Symbol;

/// An input by its file and module, which stay the same while other files come and go.
type InputId = u64;
/// A hash of a simple name. Two that collide only cost time.
type NameId = u32;

/// What the facts of one file rest on.
#[derive(Serialize, Deserialize)]
pub struct CacheDependencies {
    /// The file itself is among them.
    consulted: Vec<InputId>,
    names: Vec<NameId>,
    /// Of the file's place, and of the members of `consulted`.
    stamp: Key,
}

pub struct Validity {
    ids: Vec<InputId>,
    members: FxHashMap<InputId, Key>,
    /// None if no stored facts hold.
    changes: Option<Changes>,
}

struct Changes {
    names: FxHashSet<NameId>,
    /// Those that declare a changed class, or whose members mention one.
    inputs: FxHashSet<InputId>,
}

fn name_id(name: &str) -> NameId {
    xxh3_64(name.as_bytes()) as NameId
}

/// The simple names that may lead to a class. A `$` may part it from an outer class, or be written.
fn spellings(class: Symbol) -> Vec<NameId> {
    let binary_name = without_module(class.as_str());
    let name = binary_name.rsplit('.').next().unwrap_or_default();
    let inner = name.match_indices('$').map(|(at, _)| &name[at + 1..]);
    // A local class in a class file has a number before its name.
    inner.chain([name]).map(|name| name_id(name.trim_start_matches(|digit: char| digit.is_ascii_digit()))).collect()
}

impl Validity {
    /// `changed` is what [`super::World::changes_since`] gave.
    pub fn of(table: &Table, changed: Option<&FxHashSet<Symbol>>) -> Self {
        let inputs = || (0..table.input_count()).into_par_iter();
        let id = |input| key_of((table.input(input).file.as_str(), table.module_of(input).as_str())) as InputId;
        let ids: Vec<InputId> = inputs().map(id).collect();
        let fingerprints: Vec<u64> = inputs().map(|input| table.members_fingerprint(input)).collect();
        let mut members = FxHashMap::<InputId, Key>::default();
        // The class files of one source file share its name.
        for (&id, fingerprint) in ids.iter().zip(fingerprints) {
            members.insert(id, key_of((members.get(&id), fingerprint)));
        }
        let changes = changed.map(|changed| Changes {
            names: changed.iter().flat_map(|&class| spellings(class)).collect(),
            inputs: inputs()
                .filter(|&input| !changed.is_empty() && table.mentions(input, changed))
                .map(|input| ids[input])
                .collect(),
        });
        Self { ids, members, changes }
    }

    fn stamp(&self, table: &Table, input: usize, consulted: &[InputId]) -> Key {
        let members: Vec<_> = consulted.iter().map(|other| self.members.get(other)).collect();
        key_of((self.ids[input], table.input(input).source_set.as_str(), members))
    }

    /// Once the file is resolved.
    pub fn dependencies(&self, table: &Table, input: usize, consulted: &Consulted) -> CacheDependencies {
        let consulted: Vec<_> = consulted.inputs(table).into_iter().chain([input]).map(|it| self.ids[it]).collect();
        let names = table.names_looked_up(input).into_iter().map(|name| name_id(name.as_str())).collect();
        CacheDependencies { stamp: self.stamp(table, input, &consulted), consulted, names }
    }

    pub fn holds(&self, dependencies: &CacheDependencies, table: &Table, input: usize) -> bool {
        self.changes.as_ref().is_some_and(|changes| {
            !dependencies.names.iter().any(|name| changes.names.contains(name))
                && !dependencies.consulted.iter().any(|other| changes.inputs.contains(other))
                && dependencies.stamp == self.stamp(table, input, &dependencies.consulted)
        })
    }
}
