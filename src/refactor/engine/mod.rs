//! The refactoring engines that a campaign tests.

mod command;
mod jdt;
mod lsp;

use std::collections::BTreeMap;
use std::path::Path;

pub use command::CommandEngine;
pub use jdt::Jdt;
use serde::{Deserialize, Serialize};

use super::generate::Target;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::named::named;

/// The texts of a program, by their paths with `/`.
pub type Files = BTreeMap<String, String>;

named! {
    /// What the engine itself made of a case.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Response {
        Passed = "passed",
        /// It made the change, and said that something may be wrong.
        Warned = "warned",
        Refused = "refused",
        /// It crashed, or did not answer in time.
        Failed = "failed",
    }
}

#[derive(Debug, Deserialize)]
pub struct Applied {
    pub stance: Response,
    pub messages: Vec<String>,
    pub files: Files,
}

impl Applied {
    fn failed(message: String) -> Self {
        Self { stance: Response::Failed, messages: vec![message], files: Files::new() }
    }
}

pub trait Engine: Send {
    /// An error ends the campaign; what goes wrong in one case is [`Response::Failed`].
    fn apply(&mut self, refactoring: &str, target: &Target, files: &Files) -> Result<Applied>;
}

/// Makes `folder` hold these files and no others.
pub fn write_files(folder: &Path, files: &Files) -> Result<()> {
    if folder.exists() {
        std::fs::remove_dir_all(folder).map_err(|error| Diagnostic::io("empty", folder, error))?;
    }
    std::fs::create_dir_all(folder).map_err(|error| Diagnostic::io("make", folder, error))?;
    files.iter().try_for_each(|(path, text)| files::write_text(&folder.join(path), text))
}
