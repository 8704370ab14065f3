//! `rolecall completions` and `rolecall man`.

use std::path::PathBuf;

use super::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Result};

/// Print the script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall completions bash > ~/.local/share/bash-completion/completions/rolecall")]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn completions(args: CompletionsArgs, console: &Console) -> Result<Outcome> {
    // The generator panics where it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::grammar(), "rolecall", &mut script);
    console.write(|out| out.write_all(&script));
    Ok(Outcome::Holds)
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall man --out ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write it to this folder, with a page for each command
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn man(args: ManArgs, console: &Console) -> Result<Outcome> {
    match args.out {
        None => console.write(|out| clap_mangen::Man::new(super::grammar()).render(out)),
        Some(folder) => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(super::grammar(), &folder))
            .map_err(|error| Diagnostic::io("write to", &folder, error))?,
    }
    Ok(Outcome::Holds)
}
