//! Tells, without resolving anything, that an extraction would give the same facts again.

use rayon::prelude::*;

use super::Inputs;
use super::cache::{Key, key_of};
use super::checkout::{Checkout, Item};
use super::units::{self, SourceKeys};
use crate::classfile::{ClassPath, identity_of};
use crate::diagnostic::Result;
use crate::progress::Progress;

/// Hashes of all that an extraction read.
pub struct Fingerprint {
    pub(super) layout: Key,
    pub(super) libraries: Key,
    /// For each of the checkout's items, those that could not be read too.
    pub(super) sources: Vec<SourceKeys>,
    pub(super) classes: Vec<Key>,
}

/// Of which files there are, where they belong, and what was noticed while finding them.
pub fn layout_key(checkout: &Checkout) -> Key {
    let item = |it: &Item| key_of((it.to_string(), it.path(), it.module, it.source_set, it.is_library));
    let items: Vec<Key> = checkout.sources.iter().chain(&checkout.classes).map(item).collect();
    let modules: Vec<_> = checkout.modules.iter().map(|module| (module.build, &module.dependencies)).collect();
    key_of((
        items,
        modules,
        checkout.module_names(),
        format!("{:?}", (&checkout.survey, &checkout.provenance, &checkout.providers)),
    ))
}

/// Of the JDK and the class path.
pub fn libraries_key(checkout: &Checkout, class_path: &ClassPath) -> Key {
    let jdk = checkout.provenance.jdk.as_ref().map(|jdk| (&jdk.home, &jdk.version, identity_of(&jdk.class_store())));
    key_of((class_path.fingerprint(), jdk))
}

impl Fingerprint {
    /// Whether `inputs` still give the same facts. A source that was edited is parsed, as it may parse the same.
    pub fn is_current(&self, inputs: &Inputs, progress: &dyn Progress) -> Result<bool> {
        progress.stage("Looking for changes", 0);
        let mut checkout = Checkout::of(inputs)?;
        if layout_key(&checkout) != self.layout {
            return Ok(false);
        }
        let class_path = checkout.class_path()?;
        Ok(libraries_key(&checkout, &class_path) == self.libraries
            && checkout.classes.par_iter().zip(&self.classes).all(|(item, &key)| key_of(item.read()) == key)
            && units::sources(&checkout).par_iter().zip(&self.sources).all(|(source, &keys)| source.parses_as(keys)))
    }
}
