//! `rolecall lsp`.

use crate::commands::options::Sources;
use crate::commands::{Console, Outcome};
use crate::diagnostic::Result;

/// Serve an editor: a language server on stdin and stdout
///
/// With no PATH, the project is the folder that the editor has open, as its rolecall.toml describes it.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall lsp")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    /// Some editors add this to every server's command
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    crate::lsp::serve(args.sources.setup(console)).map(Outcome::of)
}
