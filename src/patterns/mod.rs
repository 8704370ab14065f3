//! Design patterns: what a rule file declares about one, the instances that its rules find, and
//! the fixtures that say what it should find.

mod coverage;
mod definition;
mod expectation;
mod family;
mod find;
mod fixture;
mod header;
mod instance;
mod region;
mod rivalry;
mod score;

pub use coverage::Coverage;
pub use definition::{Pattern, catalog, lookup};
pub use family::{Family, families};
pub use find::{Places, instances};
pub use fixture::Fixture;
pub use instance::{Dynamic, Instance, Place, Player, PlayerKind, Reason, Role, Stage};
pub use region::Region;
pub use rivalry::{Rival, yield_to_rivals};
pub use score::{Confidence, Points, Scale};
