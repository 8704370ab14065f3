//! The interactive prompt.

mod commands;
mod complete;
mod input;
mod prompt_rules;
mod words;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use input::{Line, Lines};
use prompt_rules::PromptRules;

use crate::datalog::{Goal, Input};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::Watch;
use crate::progress::Progress;
use crate::relation::Table;
use crate::render::table::write_answers;
use crate::render::{Format, Style, count, written};
use crate::workspace::Workspace;

const ROWS_SHOWN: usize = 40;

/// The terminal, and the commands of the command line, which work at the prompt too.
pub trait Host: Progress {
    fn print(&self, text: &str);
    fn note(&self, text: &str);
    fn report(&self, diagnostic: &Diagnostic);
    fn style(&self) -> Style;
    /// Their names, and a line on each.
    fn commands(&self) -> Vec<(String, String)>;
    /// Runs one on `workspace`, and says whether what it checked holds.
    fn run(&self, words: Vec<String>, format: Format, workspace: &mut Workspace) -> Result<bool>;
}

/// The worst that happened to a piped script. At a terminal, mistakes are part of the work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Fine,
    DoesNotHold,
    Failed,
}

struct Session<'h> {
    host: &'h dyn Host,
    workspace: Workspace,
    cancel: Arc<AtomicBool>,
    rules: PromptRules,
    /// What `:save` has written, and so may replace.
    saved: Vec<String>,
    last_answers: Option<Table>,
    format: Format,
    rows_shown: usize,
    shows_time: bool,
    ending: Ending,
    is_over: bool,
}

pub fn run(workspace: Workspace, format: Format, host: &dyn Host) -> Result<Ending> {
    let mut lines = Lines::open()?;
    let cancel = Arc::new(AtomicBool::new(false));
    let mut session = Session {
        host,
        workspace,
        cancel: cancel.clone(),
        rules: PromptRules::default(),
        saved: Vec::new(),
        last_answers: None,
        format,
        rows_shown: ROWS_SHOWN,
        shows_time: false,
        ending: Ending::Fine,
        is_over: false,
    };
    if lines.is_terminal() {
        cancel_on_interrupt(cancel.clone());
        host.note(&format!("{}\nType a query or a rule; :help says more.", session.loaded()));
    }
    let files = session.workspace.rule_files.clone();
    session.attempt(|session| session.answer_goals_in(&files));

    let mut pending = String::new();
    let mut may_know_new_names = true;
    while !session.is_over {
        if std::mem::take(&mut may_know_new_names) {
            lines.learn(|| complete::Completions::of(&mut session.workspace, host));
        }
        let line = lines.read(!pending.is_empty())?;
        // A blank line, a command or the end shows what an unfinished statement lacks.
        let is_continued = matches!(&line, Line::Text(text) if !text.trim().is_empty() && !is_command(text));
        if matches!(line, Line::Interrupted) || !is_continued && is_only_comments(&pending) {
            pending.clear();
        } else if !is_continued {
            session.attempt(|session| session.statement(&Source::new("prompt", std::mem::take(&mut pending))));
        }
        cancel.store(false, Ordering::Relaxed);
        match line {
            Line::End => break,
            Line::Text(text) if is_command(&text) || pending.is_empty() && is_bare_command(&text) => {
                lines.remember(&text);
                session.attempt(|session| session.command(text.trim().trim_start_matches(':')));
                may_know_new_names = true;
            }
            Line::Text(text) if is_continued => {
                pending += if pending.is_empty() { "" } else { "\n" };
                pending += &text;
                let source = Source::new("prompt", pending.clone());
                let input = session.workspace.engine.classify(&source);
                if !is_only_comments(&pending) && !input.as_ref().is_err_and(|error| error.code() == "unfinished") {
                    may_know_new_names = matches!(input, Ok(Input::Rules));
                    lines.remember(&std::mem::take(&mut pending));
                    session.attempt(|session| session.statement(&source));
                }
            }
            _ => {}
        }
    }
    Ok(if lines.is_terminal() { Ending::Fine } else { session.ending })
}

fn is_command(line: &str) -> bool {
    line.trim_start().strip_prefix(':').is_some_and(|rest| !rest.starts_with('-'))
}

/// What people try first, and could not be a goal.
fn is_bare_command(line: &str) -> bool {
    matches!(line.trim(), "help" | "quit" | "exit")
}

fn hint_at_colon(error: Diagnostic, text: &str, host: &dyn Host) -> Diagnostic {
    let (word, _) = words::first(text);
    if commands::names(host).iter().any(|name| name == word) {
        return error.help(format!("commands start with a colon: `:{word}`"));
    }
    error
}

fn is_only_comments(text: &str) -> bool {
    text.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with("//"))
}

/// Ctrl-C stops the running statement. If that is slow to end, a second one leaves the program.
fn cancel_on_interrupt(cancel: Arc<AtomicBool>) {
    const INTERRUPTED: i32 = 130;
    // Where the handler cannot be set, Ctrl-C keeps its usual meaning.
    drop(ctrlc::set_handler(move || {
        if cancel.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
    }));
}

impl Session<'_> {
    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) {
        let (start, was_timed) = (Instant::now(), self.shows_time);
        let watch = Watch { limits: self.workspace.setup.limits, cancel: Some(self.cancel.clone()), on_overrun: None };
        let result = watch.run(|| step(self));
        self.cancel.store(false, Ordering::Relaxed);
        let host = self.host;
        self.workspace.pass_on_warnings(host);
        if let Err(error) = result {
            host.report(&error);
            self.ending = Ending::Failed;
        }
        if was_timed && self.shows_time {
            host.note(&format!("took {:.3} s", start.elapsed().as_secs_f64()));
        }
    }

    fn statement(&mut self, source: &Arc<Source>) -> Result<()> {
        let Self { host, workspace, rules, .. } = self;
        let goals =
            match workspace.engine.classify(source).map_err(|error| hint_at_colon(error, &source.text, *host))? {
                Input::Goal => vec![workspace.goal(source, *host)?],
                Input::Rules => rules.add(source, workspace, *host)?,
            };
        goals.iter().try_for_each(|goal| self.answer(goal))
    }

    fn answer(&mut self, goal: &Goal) -> Result<()> {
        let host = self.host;
        let answers = self.workspace.query(goal, host)?;
        let limit = if self.format == Format::Table { self.rows_shown } else { usize::MAX };
        host.print(&written(|out| write_answers(out, &answers, limit, self.format, host.style())));
        if self.format == Format::Table && !answers.columns().is_empty() {
            let rows = count(answers.len(), "row");
            let cut = format!("{limit} of {rows}; :limit shows more, :export FILE saves all");
            host.print(&host.style().dim(&format!("({})", if answers.len() > limit { cut } else { rows })));
        }
        self.last_answers = Some(answers);
        Ok(())
    }
}
