//! Generates tests by search, and runs them in a guarded JVM.
//!
//! A test is data, and is run by reflection: nothing is compiled while searching. The same seed gives the same tests.

mod branches;
mod breeder;
mod catalog;
mod compile;
mod coverage;
mod goals;
mod guards;
mod java;
mod jvm;
mod literals;
mod search;
mod sources;
mod subject;
mod test;

pub use compile::CompileError;
pub use goals::Target;
pub use jvm::{Jvm, Mode, Outcome, Run};
pub use search::{Budget, Effort, Search, Trial};
pub use sources::{JavaFile, runtime_path};
pub use subject::Subject;
pub use test::{Action, Callable, Input, Statement, Test};
