//! One table of classes, fed by sources and class files alike, and the facts about their declarations.
//!
//! A library class is read, and any class's members are typed, only when someone asks. Ids depend on which thread
//! asked first, so nothing is ever ordered by them.

mod annotations;
mod class;
mod compiled;
pub mod constants;
mod declared;
mod delegates;
mod file_scope;
mod fingerprint;
mod hierarchy;
mod imports;
mod linking;
mod lookup;
mod methods;
mod scope;
mod table;
mod ty;
mod write;

pub use class::{Delegate, Field, Method};
pub use hierarchy::Consulted;
pub use scope::{Qualifier, Scope};
pub use table::{Declarations, Input, Module, Table};
pub use ty::{Capture, ClassId, Type};
pub use write::{Place, Writer};
