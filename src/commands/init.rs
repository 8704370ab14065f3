//! `rolecall init`.

use std::path::PathBuf;

use super::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::{check, files};

/// Write a rolecall.toml for `check` to start from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall init")]
pub struct Args {
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

pub fn run(Args { folder }: Args, console: &Console) -> Result<Outcome> {
    let path = folder.join(check::FILE_NAME);
    if !folder.is_dir() {
        return Err(Diagnostic::io("write into", &folder, "it is no folder"));
    }
    if path.exists() {
        return Err(Diagnostic::io("write", &path, "it exists").help("edit it, or delete it to start anew"));
    }
    files::write_text(&path, check::TEMPLATE)?;
    console.note(&format!("wrote {}; `rolecall check` runs it", check::shown_path(&path)));
    Ok(Outcome::Holds)
}
