//! Two versions of a program: which class or member of one is which of the other, and what differs between them.
//!
//! Facts are enough, so nothing is compiled or run. A caller that has class files can give more exact [`Shapes`].

mod difference;
mod matching;
pub mod revision;
mod tables;
mod version;

pub use difference::{Difference, MethodRelation, Rebinding};
pub use matching::MemberMatches;
pub use version::{Shape, Shapes, Site, Version, is_method, is_numbered, owner, simple_name};
