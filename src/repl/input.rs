//! Lines from a terminal, with editing and history, or from a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::complete::Completions;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;

const LINE_LIMIT: u64 = 64 << 20;

pub enum Line {
    Text(String),
    Interrupted,
    End,
}

pub enum Lines {
    Terminal {
        editor: Box<Editor<Completions, FileHistory>>,
        history: Option<PathBuf>,
    },
    /// What is read up to an LF may hold several lines that end in CR.
    Pipe {
        pipe: Box<dyn BufRead>,
        read_ahead: VecDeque<String>,
    },
}

fn unreadable(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("io", format!("cannot read the input: {cause}"))
}

impl Lines {
    pub fn open() -> Result<Self> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe {
                pipe: Box::new(files::TextStream::new(io::stdin().lock())),
                read_ahead: VecDeque::new(),
            });
        }
        let config =
            Config::builder().completion_type(CompletionType::List).max_history_size(2000).map_err(unreadable)?;
        let mut editor = Box::new(Editor::with_config(config.build()).map_err(unreadable)?);
        let folder = files::cache_folder().filter(|folder| std::fs::create_dir_all(folder).is_ok());
        let history = folder.map(|folder| folder.join("history"));
        // The prompt works as well without its history.
        drop(history.as_ref().map(|history| editor.load_history(history)));
        Ok(Self::Terminal { editor, history })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Terminal { .. })
    }

    pub fn read(&mut self, is_continued: bool) -> Result<Line> {
        match self {
            Self::Terminal { editor, .. } => {
                match editor.readline(if is_continued { "      ... " } else { "rolecall> " }) {
                    Ok(text) => Ok(Line::Text(text)),
                    Err(ReadlineError::Interrupted) => Ok(Line::Interrupted),
                    Err(ReadlineError::Eof) => Ok(Line::End),
                    Err(error) => Err(unreadable(error)),
                }
            }
            Self::Pipe { pipe, read_ahead } => {
                let mut line = String::new();
                if read_ahead.is_empty() && pipe.take(LINE_LIMIT).read_line(&mut line).map_err(unreadable)? > 0 {
                    if line.len() as u64 == LINE_LIMIT {
                        return Err(unreadable(format!("a line is over the limit of {} MiB", LINE_LIMIT >> 20)));
                    }
                    read_ahead.extend(line.trim_end().split('\r').map(str::to_owned));
                }
                Ok(read_ahead.pop_front().map_or(Line::End, Line::Text))
            }
        }
    }

    pub fn remember(&mut self, entry: &str) {
        if let Self::Terminal { editor, history } = self {
            drop(editor.add_history_entry(entry));
            drop(history.as_ref().map(|history| editor.append_history(history)));
        }
    }

    pub fn learn(&mut self, completions: impl FnOnce() -> Completions) {
        if let Self::Terminal { editor, .. } = self {
            editor.set_helper(Some(completions()));
        }
    }
}
