//! The gate for CI: a project's charts, boundaries and rules, each as a list of violations.

mod baseline;
mod boundaries;
mod config;
mod declared;
mod groups;
mod report;
mod selector;
mod tangles;

pub use baseline::{Baseline, Key};
pub use boundaries::boundaries;
pub use config::{Config, FILE_NAME, TEMPLATE, shown_path};
pub use declared::declared;
pub use report::{Report, Rule, Standing, Violation, of_chart, readable_files};
