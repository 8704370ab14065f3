//! `rolecall run`.

use super::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<Outcome> {
    Err(Diagnostic::error("unbuilt", "`run` is not built yet"))
}
