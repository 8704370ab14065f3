//! Which objects are kept by a static field, and so are meant to live as long as the program.

use rustc_hash::FxHashMap;

use super::ByObject;
use crate::trace::{FieldId, Object};

/// How many holders are followed on the way to a static field.
const MOST_LINKS: usize = 12;

#[derive(Clone, Copy, Default)]
struct Held {
    /// The object that it was last stored in.
    by: Option<Object>,
    in_static: Option<FieldId>,
}

#[derive(Default)]
pub struct Holders {
    held: ByObject<Held>,
    statics: FxHashMap<FieldId, Option<Object>>,
}

impl Holders {
    #[inline]
    pub fn store(&mut self, holder: Object, object: Object) {
        self.held.entry(object).by = Some(holder);
    }

    pub fn store_static(&mut self, field: FieldId, object: Option<Object>) {
        self.statics.insert(field, object);
        object.into_iter().for_each(|object| self.held.entry(object).in_static = Some(field));
    }

    pub fn is_permanent(&self, object: Object) -> bool {
        let held = |object| self.held.get(object).copied().unwrap_or_default();
        let mut chain = std::iter::successors(Some(object), |&object| held(object).by).take(MOST_LINKS);
        chain.any(|object| held(object).in_static.is_some_and(|field| self.statics.get(&field) == Some(&Some(object))))
    }
}
