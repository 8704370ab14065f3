//! Which of the project's own `AutoCloseable` objects are resources by themselves.

use rustc_hash::FxHashMap;

use crate::trace::{Catalog, ClassId, Object, Origin};

/// Whoever is one of these, or holds one, only passes `close` on. It is judged by what it holds.
const CARRIERS: [&str; 6] = [
    "java.io.InputStream",
    "java.io.OutputStream",
    "java.lang.Appendable",
    "java.lang.Readable",
    "java.util.concurrent.ExecutorService",
    "java.util.stream.BaseStream",
];
const CLOSEABLE: [&str; 2] = ["java.lang.AutoCloseable", "java.io.Closeable"];

/// What the objects of one class were seen to do.
#[derive(Clone, Copy, Default)]
pub struct Habits {
    pub made: u64,
    pub closed: u64,
    /// Some `close` has done something.
    pub has_effect: bool,
    pub is_wrapper: bool,
}

#[derive(Default)]
pub struct Closeables(FxHashMap<ClassId, Habits>);

pub fn is_own_closeable(catalog: &Catalog, class: ClassId) -> bool {
    catalog[class].origin == Origin::Main && catalog.is_among(class, &CLOSEABLE) && !catalog.is_among(class, &CARRIERS)
}

/// Whether an object that is given one of this class, or keeps one, wraps it.
pub fn is_content(catalog: &Catalog, class: ClassId) -> bool {
    catalog.is_among(class, &CARRIERS) || catalog[class].origin != Origin::Main && catalog.is_among(class, &CLOSEABLE)
}

impl Closeables {
    pub fn of(&mut self, object: Object) -> &mut Habits {
        self.0.entry(object.class).or_default()
    }

    /// Whether it is wrong to leave an object of the class open. Tests that mostly do so know better.
    pub fn must_be_closed(&self, class: ClassId, is_in_test: bool) -> bool {
        let habits = self.0.get(&class).copied().unwrap_or_default();
        let left_open = habits.made.saturating_sub(habits.closed);
        let is_usual = is_in_test && left_open > habits.closed.max(1);
        !habits.is_wrapper && !is_usual && (habits.has_effect || habits.closed == 0)
    }
}
