//! What is remembered of the names in one input.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::ty::{ClassId, Type};
use crate::symbol::Symbol;

/// By the class in whose body the name stands, or none for the top level.
pub type Meanings = FxHashMap<(Option<ClassId>, Symbol), Option<Type>>;

pub(super) struct FileScope {
    classes: Range<u32>,
    meanings: Mutex<Meanings>,
    /// Each simple name that has been looked up as a class, wherever it stood.
    looked_up: Mutex<FxHashSet<Symbol>>,
    pub packages_of_modules: OnceLock<Vec<Symbol>>,
    /// The class of each static import, with the member's name unless it is on demand.
    pub static_imports: OnceLock<Vec<(ClassId, Option<Symbol>)>>,
}

impl FileScope {
    pub fn new(classes: Range<u32>) -> Self {
        let (meanings, looked_up, packages_of_modules, static_imports) = Default::default();
        Self { classes, meanings, looked_up, packages_of_modules, static_imports }
    }

    pub fn classes(&self) -> impl Iterator<Item = ClassId> + use<> {
        self.classes.clone().map(ClassId::at)
    }

    pub fn meanings(&self) -> MutexGuard<'_, Meanings> {
        self.meanings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn looked_up(&self) -> MutexGuard<'_, FxHashSet<Symbol>> {
        self.looked_up.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn remembered(
        &self,
        class: Option<ClassId>,
        name: Symbol,
        find: impl FnOnce() -> Option<Type>,
    ) -> Option<Type> {
        if let Some(meaning) = self.meanings().get(&(class, name)) {
            return meaning.clone();
        }
        let meaning = find();
        self.meanings().insert((class, name), meaning.clone());
        meaning
    }

    /// Drops what was found while some supertypes were not yet known.
    pub fn forget(&self) {
        *self.meanings() = Meanings::default();
    }
}
