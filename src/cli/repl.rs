//! `rolecall repl`, and the other commands as the prompt runs them.

use super::options::{Global, Subject};
use super::{Console, Outcome, grammar};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::{Limits, Watch};
use crate::render::{Format, Style};
use crate::repl::{self, Ending, Host};
use crate::workspace::Workspace;

/// Commands that have nothing to do with what is loaded.
const NOT_AT_THE_PROMPT: [&str; 5] = ["repl", "run", "completions", "man", "help"];

/// Load Java and open the prompt; piped input is read as a script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 'Inherit(c, \"Component\")' | rolecall repl src")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    // The time limit is that of each statement.
    let loading = Watch { limits: Limits { timeout: None, ..console.global.limits() }, ..Watch::default() };
    let workspace = loading.run(|| args.subject.load_if_any(console))?.into_inner();
    console.end_progress();
    Ok(match repl::run(workspace, console.format(), console)? {
        Ending::Fine => Outcome::Holds,
        Ending::DoesNotHold => Outcome::DoesNotHold,
        Ending::Failed => Outcome::PassedOn(2),
    })
}

impl Host for Console {
    fn print(&self, text: &str) {
        self.print(text);
    }

    fn note(&self, text: &str) {
        self.end_progress();
        self.note(text);
    }

    fn report(&self, diagnostic: &Diagnostic) {
        self.end_progress();
        self.report(diagnostic);
    }

    fn style(&self) -> Style {
        self.style()
    }

    fn commands(&self) -> Vec<(String, String)> {
        let grammar = grammar::grammar();
        let commands = grammar.get_subcommands().filter(|command| !NOT_AT_THE_PROMPT.contains(&command.get_name()));
        commands
            .map(|it| (it.get_name().to_owned(), it.get_about().map(ToString::to_string).unwrap_or_default()))
            .collect()
    }

    fn run(&self, mut words: Vec<String>, format: Format, workspace: &mut Workspace) -> Result<bool> {
        words.insert(0, "rolecall".into());
        let (line, format) = match grammar::parse(&words, format) {
            Ok(parsed) => parsed,
            Err(error) if error.use_stderr() => {
                let text = error.to_string();
                let cause = text.split("\n\nUsage:").next().unwrap_or_default().trim_start_matches("error: ");
                return Err(Diagnostic::error("usage", cause.trim_end()));
            }
            Err(help) => {
                self.print(&help.to_string());
                return Ok(true);
            }
        };
        let (session, typed) = (self.global.clone(), line.global);
        let global = Global {
            jobs: session.jobs,
            jdk: typed.jdk.or(session.jdk),
            no_cache: typed.no_cache || session.no_cache,
            timeout: typed.timeout.or(session.timeout),
            max_memory: typed.max_memory.or(session.max_memory),
        };
        workspace.engine.set_limits(global.limits());
        let console = Console::new(global, format);
        console.replace_session(Some(std::mem::take(workspace)));
        let outcome = super::run(line.command, &console);
        *workspace = console.replace_session(None).expect("a command only borrows it");
        workspace.engine.set_limits(self.global.limits());
        outcome.map(|outcome| matches!(outcome, Outcome::Holds | Outcome::PassedOn(0)))
    }
}
