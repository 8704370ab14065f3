//! `rolecall completions` and `rolecall man`.

use std::path::{Path, PathBuf};

use super::{CommandLine, Console, Outcome, grammar};
use crate::diagnostic::Result;
use crate::files;

/// Print the script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolecall completions bash > ~/.local/share/bash-completion/completions/rolecall")]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn completions(args: CompletionsArgs, console: &Console) -> Result<Outcome> {
    // The generator panics where it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut grammar::<CommandLine>(), "rolecall", &mut script);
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
        None => console.write(|out| clap_mangen::Man::new(grammar::<CommandLine>()).render(out)),
        Some(folder) => {
            let mut command = grammar::<CommandLine>().disable_help_subcommand(true);
            command.build();
            write_pages(&command, &folder)?;
        }
    }
    Ok(Outcome::Holds)
}

fn write_pages(command: &clap::Command, folder: &Path) -> Result<()> {
    let page = clap_mangen::Man::new(command.clone());
    files::write_output(&folder.join(page.get_filename()), |out| page.render(out))?;
    command.get_subcommands().filter(|inner| !inner.is_hide_set()).try_for_each(|inner| write_pages(inner, folder))
}
