//! The gate for CI: a project's charts, boundaries and rules, each as a list of violations.

mod baseline;
mod boundaries;
pub mod class_patterns;
mod config;
mod cycles;
mod declared;
mod excuses;
mod groups;
mod matcher;
mod plantuml;
pub mod proposal;
mod questions;
mod report;
mod selector;
mod spelling;
mod tangles;
mod uses;

pub use baseline::Baseline;
pub use boundaries::boundaries;
pub use config::{Config, FILE_NAME, shown_path};
pub use cycles::{shared_prefix, shortened, tangles_among};
pub use declared::declared;
pub use excuses::Excuses;
pub use matcher::Matcher;
pub use questions::{Question, questions};
pub use report::{Report, Rule, Standing, Violation, of_chart};

use crate::facts::Facts;
use crate::facts::names::Names;
use crate::java::{Dictionary, Inputs, Survey};

/// The code that is checked, and what is known of how it was read.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub facts: &'a Facts,
    pub names: &'a Names,
    pub dictionary: &'a Dictionary,
    pub survey: &'a Survey,
    pub inputs: &'a Inputs,
}
