//! The commands that the command line and the prompt share. Each turns its flags into requests, and prints the answers.

mod behavior;
mod chart;
mod check;
mod confirm;
mod console;
mod diff;
mod discover;
mod doctor;
mod export;
mod fmt;
pub mod grammar;
mod init;
mod mine;
pub mod options;
pub mod patterns;
pub mod query;
mod refactor;
mod report;
mod resolve;
mod roles;
mod rules;
mod trace;
mod verify;
pub mod why;

pub use console::Console;

use crate::diagnostic::{Result, without_panic};
use crate::service::{Service, Setup};

/// How a command that could do its job ended. One that could not returns a diagnostic, which is exit 2.
pub enum Outcome {
    Holds,
    DoesNotHold,
    /// Too little was checked to tell, as the output has said.
    Inconclusive,
    /// The status of a program that we ran for the user.
    PassedOn(u8),
}

impl Outcome {
    pub fn of(holds: bool) -> Self {
        if holds { Self::Holds } else { Self::DoesNotHold }
    }
}

/// Where a command gets its service.
#[derive(Default)]
pub struct Session<'p> {
    /// That of the prompt which the command was typed at.
    prompt: Option<&'p mut Service>,
    own: Option<Service>,
}

impl<'p> Session<'p> {
    pub fn at_prompt(service: &'p mut Service) -> Self {
        Self { prompt: Some(service), own: None }
    }

    fn is_at_prompt(&self) -> bool {
        self.prompt.is_some()
    }

    /// The prompt's service, unless `setup` names other paths.
    fn service(&mut self, setup: &Setup, console: &Console) -> Result<&mut Service> {
        match self.prompt.as_deref_mut().filter(|_| setup.java.paths.is_empty()) {
            Some(service) => {
                setup.before.iter().try_for_each(|version| service.load_earlier(version, console))?;
                service.add_rules(&setup.rules).map(|_| service)
            }
            None => Ok(self.own.insert(Service::load(setup, console)?)),
        }
    }
}

#[derive(clap::Subcommand)]
pub enum Command {
    Patterns(patterns::Args),
    Roles(roles::Args),
    Query(query::Args),
    Why(why::Args),
    Whynot(why::NotArgs),
    Export(export::Args),
    Doctor(doctor::Args),
    Resolve(resolve::Args),
    Rules(rules::Args),
    Fmt(fmt::Args),
    Verify(verify::Args),
    Chart(chart::Args),
    Init(init::Args),
    Check(check::Args),
    Diff(diff::Args),
    Report(report::Args),
    Trace(trace::Args),
    Confirm(confirm::Args),
    Behavior(behavior::Args),
    Discover(discover::Args),
    Mine(mine::Args),
    Refactor(refactor::Args),
}

impl Command {
    pub fn run(self, session: &mut Session, console: &Console) -> Result<Outcome> {
        match self {
            Self::Patterns(args) => patterns::run(args, session, console),
            Self::Roles(args) => roles::run(args, session, console),
            Self::Query(args) => query::run(args, session, console),
            Self::Why(args) => why::run(args, session, console),
            Self::Whynot(args) => why::run_not(args, session, console),
            Self::Export(args) => export::run(args, session, console),
            Self::Doctor(args) => doctor::run(args, session, console),
            Self::Resolve(args) => resolve::run(args, console),
            Self::Rules(args) => rules::run(args, session, console),
            Self::Fmt(args) => fmt::run(args, console),
            Self::Verify(args) => verify::run(args, session, console),
            Self::Chart(args) => chart::run(args, session, console),
            Self::Init(args) => init::run(args, session, console),
            Self::Check(args) => check::run(args, session, console),
            Self::Diff(args) => diff::run(args, console),
            Self::Report(args) => report::run(args, session, console),
            Self::Trace(args) => trace::run(args, console),
            Self::Confirm(args) => confirm::run(args, session, console),
            Self::Behavior(args) => behavior::run(args, session, console),
            Self::Discover(args) => discover::run(args, session, console),
            Self::Mine(args) => mine::run(args, session, console),
            Self::Refactor(args) => refactor::run(args, console),
        }
    }
}

/// Runs `job` to its end: a panic becomes an error, and so does lost output.
pub fn finishing<T>(console: &Console, job: impl FnOnce() -> Result<T>) -> Result<T> {
    let result = without_panic(job);
    console.end_progress();
    result.and_then(|outcome| console.finish().map(|()| outcome))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let console = Console::new(Default::default(), crate::render::Format::Table);
        assert_eq!(finishing::<()>(&console, || panic!("planted")).unwrap_err().code(), "internal");
    }
}
