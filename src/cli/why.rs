//! `rolecall why` and `rolecall whynot`.

use super::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {}
#[derive(clap::Args)]
pub struct NotArgs {}

pub fn run(_: Args, _: &Console) -> Result<Outcome> {
    Err(Diagnostic::error("unbuilt", "`why` is not built yet"))
}
pub fn run_not(_: NotArgs, _: &Console) -> Result<Outcome> {
    Err(Diagnostic::error("unbuilt", "`why` is not built yet"))
}
