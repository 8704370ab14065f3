//! Lines from a terminal, with editing and history, or from a pipe.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::complete::Completions;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;

pub enum Line {
    Text(String),
    Interrupted,
    End,
}

pub enum Lines {
    Terminal { editor: Box<Editor<Completions, FileHistory>>, history: Option<PathBuf> },
    Pipe(Box<dyn BufRead>),
}

fn unreadable(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("io", format!("cannot read the input: {cause}"))
}

impl Lines {
    pub fn open() -> Result<Self> {
        if !io::stdin().is_terminal() {
            return Self::pipe().map_err(unreadable);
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

    /// Lines are taken as they come, so that another program can hold a dialogue; only UTF-16 is read whole.
    fn pipe() -> io::Result<Self> {
        let mut stdin = io::stdin().lock();
        if !matches!(stdin.fill_buf()?, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..] | [_, 0, ..]) {
            return Ok(Self::Pipe(Box::new(stdin)));
        }
        let mut bytes = Vec::new();
        stdin.read_to_end(&mut bytes)?;
        Ok(Self::Pipe(Box::new(io::Cursor::new(files::decode(bytes)))))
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
            Self::Pipe(pipe) => {
                let mut bytes = Vec::new();
                Ok(match pipe.read_until(b'\n', &mut bytes).map_err(unreadable)? {
                    0 => Line::End,
                    _ => Line::Text(files::decode(bytes).trim_end().replace('\r', "\n")),
                })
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
