//! What the resolution of every file depends on. The stored facts all hold in the stored world.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Entry, Key, key_of};
use crate::classfile::identity_of;
use crate::java::checkout::Checkout;
use crate::java::types::{ClassId, Table};
use crate::symbol::Symbol;

/// Its entry stands among those of the files.
pub const WORLD_KEY: Key = 0;
/// With more new classes than this, searching all files for their names does not pay.
const ADDITION_LIMIT: usize = 32;

#[derive(Serialize, Deserialize)]
pub struct World {
    /// The files, the modules, the libraries and the JDK.
    surroundings: Key,
    hierarchy: u64,
    classes: FxHashSet<Symbol>,
    /// The classes that some stored fact may have looked for in vain.
    missing: FxHashSet<Symbol>,
}

fn declared(checkout: &Checkout, table: &Table) -> Vec<ClassId> {
    (0..checkout.sources.len() + checkout.classes.len()).flat_map(|input| table.classes_of(input)).collect()
}

impl World {
    pub fn of(checkout: &Checkout, table: &Table, module_names: &[Symbol]) -> Self {
        let items = checkout.sources.iter().chain(&checkout.classes);
        let places: Vec<_> =
            items.map(|item| (item.file.as_str(), item.module, item.source_set, item.is_library)).collect();
        let modules: Vec<_> = module_names.iter().map(|name| name.as_str()).collect();
        let jdk =
            checkout.provenance.jdk.as_ref().map(|jdk| (&jdk.home, &jdk.version, identity_of(&jdk.class_store())));
        Self {
            surroundings: key_of((checkout.class_path.fingerprint(), jdk, places, modules)),
            hierarchy: table.hierarchy_fingerprint(|_| true),
            classes: declared(checkout, table).into_iter().map(|class| table.name(class)).collect(),
            missing: FxHashSet::default(),
        }
    }

    /// Whether what held in the stored world holds in this one: if nothing has changed, or only classes
    /// were added that hide no other, that nothing missed and that no unchanged file names.
    pub fn continues(
        &mut self,
        stored: &Entry,
        checkout: &Checkout,
        table: &Table,
        is_named: impl Fn(&str) -> bool,
    ) -> bool {
        let Ok(before) = postcard::from_bytes::<Self>(&stored.head) else { return false };
        let is_old = |class: ClassId| before.classes.contains(&table.name(class));
        let added: Vec<ClassId> = declared(checkout, table).into_iter().filter(|&class| !is_old(class)).collect();
        let is_harmless = |&class: &ClassId| {
            let name = table.name(class);
            !before.missing.contains(&name)
                && !checkout.class_path.contains(name.as_str())
                && !is_named(table.shape(class).simple_name.as_str())
        };
        let holds = self.surroundings == before.surroundings
            && added.len() <= ADDITION_LIMIT
            && table.hierarchy_fingerprint(is_old) == before.hierarchy
            && added.iter().all(is_harmless);
        if holds {
            self.missing = before.missing;
        }
        holds
    }

    /// Once all files are resolved.
    pub fn into_entry(mut self, table: &Table) -> Entry<'static> {
        self.missing.extend(table.missing_classes());
        Entry { head: super::packed(&self), ..Entry::default() }
    }
}
