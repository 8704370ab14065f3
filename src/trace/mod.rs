//! Traces: the events of a run in one global order, their formats, and their facts.
//!
//! There is one decoder: text forms are turned into binary records on the way in.

mod catalog;
mod columns;
mod context;
mod decode;
pub mod demand;
mod encode;
mod event;
mod export;
pub mod facts;
pub mod format;
mod import;
mod origin;
mod reader;
mod record;
mod runs;
mod stacks;
mod summary;
mod tables;

pub use catalog::{Catalog, Class, ClassId, FieldId, Method, MethodId, ThreadId};
pub use context::{Contexts, OpenCall, made_by_test};
pub use event::{Call, Caller, Event, EventKind, Object, Value, What, Write};
pub use export::{Form, export};
pub use origin::{Origin, is_harness, is_mock};
pub use reader::Reader;
pub use record::{Datum, Record, RecordKind};
pub use runs::append_runs;
pub use summary::Summary;

/// The item at `index` of a table by slot, thread, class or member, which grows if it must.
#[inline]
pub fn grown<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    #[cold]
    fn grow<T: Default>(items: &mut Vec<T>, index: usize) {
        items.resize_with(index + 1, T::default);
    }
    if index >= items.len() {
        grow(items, index);
    }
    &mut items[index]
}
