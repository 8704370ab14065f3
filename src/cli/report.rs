//! `rolecall report`.

use super::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<Outcome> {
    Err(Diagnostic::error("unbuilt", "`report` is not built yet"))
}
