//! The interactive prompt.

mod commands;
mod complete;
mod input;
mod prompt_rules;
mod shared;
mod words;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use input::{Line, Lines};
use prompt_rules::PromptRules;

use crate::commands::{Console, Outcome, finishing};
use crate::datalog::{Goal, Input};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::render::table::write_answers;
use crate::render::{Format, count};
use crate::service::{Answer, Selection, Service};

const ROWS_SHOWN: usize = 40;

/// The worst that happened to a piped script. At a terminal, mistakes are part of the work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Fine,
    DoesNotHold,
    Failed,
}

/// What the prompt keeps between statements, besides the service.
struct Prompt {
    console: Console,
    cancel: Arc<AtomicBool>,
    rules: PromptRules,
    /// What `:save` has written, and so may replace.
    saved: Vec<String>,
    last_answer: Option<Answer>,
    rows_shown: usize,
    shows_time: bool,
    ending: Ending,
    is_over: bool,
}

pub fn run(service: &mut Service, console: &Console) -> Result<Outcome> {
    let mut lines = Lines::open()?;
    let cancel = Arc::new(AtomicBool::new(false));
    let mut prompt = Prompt {
        console: Console::new(console.global.clone(), console.format()),
        cancel: cancel.clone(),
        rules: PromptRules::default(),
        saved: Vec::new(),
        last_answer: None,
        rows_shown: ROWS_SHOWN,
        shows_time: false,
        ending: Ending::Fine,
        is_over: false,
    };
    if lines.is_terminal() {
        cancel_on_interrupt(cancel.clone());
        console.note(&format!("{}\nType a query or a rule; :help says more.", commands::loaded(service)));
    }
    let files = service.rule_files().to_vec();
    prompt.attempt(service, |prompt, service| prompt.answer_goals_in(&files, service));

    let mut pending = String::new();
    let mut may_know_new_names = true;
    while !prompt.is_over {
        if std::mem::take(&mut may_know_new_names) {
            lines.learn(|| complete::Completions::of(service));
        }
        let line = lines.read(!pending.is_empty())?;
        // A blank line, a command or the end shows what an unfinished statement lacks.
        let is_continued = matches!(&line, Line::Text(text) if !text.trim().is_empty() && !is_command(text));
        if matches!(line, Line::Interrupted) || !is_continued && is_only_comments(&pending) {
            pending.clear();
        } else if !is_continued {
            let source = Source::new("prompt", std::mem::take(&mut pending));
            prompt.attempt(service, |prompt, service| prompt.statement(&source, service));
        }
        cancel.store(false, Ordering::Relaxed);
        match line {
            Line::End => break,
            Line::Text(text) if is_command(&text) || pending.is_empty() && is_bare_command(&text) => {
                lines.remember(&text);
                prompt.attempt(service, |prompt, service| prompt.command(text.trim().trim_start_matches(':'), service));
                may_know_new_names = true;
            }
            Line::Text(text) if is_continued => {
                pending += if pending.is_empty() { "" } else { "\n" };
                pending += &text;
                let source = Source::new("prompt", pending.clone());
                let input = service.classify(&source);
                if !is_only_comments(&pending) && !input.as_ref().is_err_and(|error| error.code() == "unfinished") {
                    may_know_new_names = matches!(input, Ok(Input::Rules));
                    lines.remember(&std::mem::take(&mut pending));
                    prompt.attempt(service, |prompt, service| prompt.statement(&source, service));
                }
            }
            _ => {}
        }
    }
    Ok(match prompt.ending {
        Ending::Failed if !lines.is_terminal() => Outcome::PassedOn(2),
        ending => Outcome::of(ending == Ending::Fine || lines.is_terminal()),
    })
}

fn is_command(line: &str) -> bool {
    line.trim_start().strip_prefix(':').is_some_and(|rest| !rest.starts_with('-'))
}

/// What people try first, and could not be a goal.
fn is_bare_command(line: &str) -> bool {
    matches!(line.trim(), "help" | "quit" | "exit")
}

fn hint_at_colon(error: Diagnostic, text: &str) -> Diagnostic {
    let (word, _) = words::first(text);
    if commands::names().iter().any(|name| name == word) {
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

impl Prompt {
    fn attempt(&mut self, service: &mut Service, step: impl FnOnce(&mut Self, &mut Service) -> Result<()>) {
        let (start, was_timed) = (Instant::now(), self.shows_time);
        let (console, cancel) = (Console::new(self.console.global.clone(), Format::Table), self.cancel.clone());
        let result = finishing(&console, || service.within(console.global.limits(), &cancel, |it| step(self, it)));
        cancel.store(false, Ordering::Relaxed);
        self.console.end_progress();
        service.pass_on_warnings(&console);
        if let Err(error) = result.and_then(|()| self.console.finish()) {
            console.report(&error);
            self.ending = Ending::Failed;
        }
        if was_timed && self.shows_time {
            console.note(&format!("took {:.3} s", start.elapsed().as_secs_f64()));
        }
    }

    fn statement(&mut self, source: &Arc<Source>, service: &mut Service) -> Result<()> {
        let (text, selection) = shared::split_selection(&source.text)?;
        let source = &Source::new(&source.name, text);
        let goals = match service.classify(source).map_err(|error| hint_at_colon(error, &source.text))? {
            Input::Goal => vec![service.goal(source, &self.console)?],
            Input::Rules => self.rules.add(source, service, &self.console)?,
        };
        selection.check(&goals)?;
        goals.iter().try_for_each(|goal| self.answer(goal, &selection, service))
    }

    fn answer(&mut self, goal: &Goal, selection: &Selection, service: &mut Service) -> Result<()> {
        let (console, answer) = (&self.console, selection.apply(goal, service.query(goal, &self.console)?));
        let shown = self.print(&answer, selection.limit.unwrap_or(self.rows_shown), service);
        if console.format == Format::Table && !goal.columns.is_empty() {
            let rows = count(answer.total, "row");
            let summary = match shown {
                _ if shown < answer.rows.len() => {
                    format!("{shown} of {rows}; :limit shows more, :export FILE saves all")
                }
                _ if shown < answer.total => format!("{shown} of {rows}"),
                _ => rows,
            };
            console.print(&console.style().dim(&format!("({summary})")));
        }
        self.last_answer = Some(answer);
        Ok(())
    }

    /// A table has at most `limit` rows. Says how many were printed.
    fn print(&self, answer: &Answer, limit: usize, service: &Service) -> usize {
        let (console, is_table) = (&self.console, self.console.format == Format::Table);
        let words = (is_table && answer.has_nodes()).then(|| service.in_words(answer, limit));
        let (rows, limit) = (words.as_ref().unwrap_or(&answer.rows), if is_table { limit } else { usize::MAX });
        console.write(|out| write_answers(out, rows, limit, console.format, console.style()));
        rows.len().min(limit)
    }
}
