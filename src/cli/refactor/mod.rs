//! `rolecall refactor`.

use super::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<Outcome> {
    Err(Diagnostic::error("unbuilt", "`refactor` is not built yet"))
}
