//! Design patterns: what a rule file declares about one, and the instances that its rules find.

mod instance;

pub use instance::{Confidence, Dynamic, Instance, Place, Player, PlayerKind, Reason, Role, Stage};
