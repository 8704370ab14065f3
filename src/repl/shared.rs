//! The commands that the prompt shares with the command line, and their flags.

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::commands::options::Global;
use crate::commands::query::Rows;
use crate::commands::{Command, Console, Outcome, Session, finishing, grammar};
use crate::diagnostic::{Diagnostic, Result};
use crate::service::{Selection, Service};

#[derive(clap::Parser)]
#[command(name = "rolecall", no_binary_name = true, disable_help_subcommand = true, max_term_width = 100)]
struct Typed {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

/// Their names, and a line on each.
pub fn commands() -> Vec<(String, String)> {
    let about = |command: &clap::Command| command.get_about().map(ToString::to_string).unwrap_or_default();
    grammar::grammar::<Typed>().get_subcommands().map(|it| (it.get_name().to_owned(), about(it))).collect()
}

fn usage(error: &clap::Error) -> Diagnostic {
    let text = error.to_string();
    let cause = text.split("\n\nUsage:").next().unwrap_or_default().trim_start_matches("error: ");
    Diagnostic::error("usage", cause.trim_end())
}

#[derive(clap::Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct AfterGoal {
    #[command(flatten)]
    rows: Rows,
}

/// A goal, and the `--sort` and `--limit` that follow it.
pub fn split_selection(text: &str) -> Result<(&str, Selection)> {
    let starts = ["--sort", "--limit"].into_iter().flat_map(|flag| text.match_indices(flag)).map(|(at, _)| at);
    let is_flag = |&at: &usize| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        line.ends_with(' ') && !line.contains("//") && !text[at..].contains(['"', ')'])
    };
    let (goal, flags) = text.split_at(starts.filter(is_flag).min().unwrap_or(text.len()));
    let parsed: AfterGoal = clap::Parser::try_parse_from(flags.split_whitespace()).map_err(|error| usage(&error))?;
    Ok((goal, parsed.rows.into()))
}

/// A command, with a console that has its own flags.
pub struct SharedLine {
    pub command: Command,
    console: Console,
}

impl SharedLine {
    /// None if the flags ask for help, which is then printed.
    pub fn parse(name: &str, flags: &[String], prompt: &Console) -> Result<Option<Self>> {
        let words: Vec<OsString> = [name.into()].into_iter().chain(flags.iter().map(Into::into)).collect();
        match grammar::parse(&words, prompt.format) {
            Ok((Typed { command, global }, format)) => {
                Ok(Some(Self { command, console: Console::new(global.over(&prompt.global), format) }))
            }
            Err(error) if error.use_stderr() => Err(usage(&error)),
            Err(help) => {
                prompt.print(&help.to_string());
                Ok(None)
            }
        }
    }

    pub fn run(self, service: &mut Service, cancel: &Arc<AtomicBool>) -> Result<Outcome> {
        let Self { command, console } = self;
        let run = |service: &mut Service| command.run(&mut Session::at_prompt(service), &console);
        finishing(&console, || service.within(console.global.limits(), cancel, run))
    }
}
