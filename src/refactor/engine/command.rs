//! Any command that rewrites a folder, as an engine.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::{Applied, Engine, Files, Response, write_files};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::refactor::generate::Target;

const REFUSED: i32 = 1;
const WARNED: i32 = 3;

pub struct CommandEngine {
    /// The program and its arguments, to which the folder is added.
    pub words: Vec<OsString>,
    pub time_limit: Duration,
    pub scratch: PathBuf,
}

impl Engine for CommandEngine {
    fn apply(&mut self, refactoring: &str, target: &Target, files: &Files) -> Result<Applied> {
        let (folder, log) = (self.scratch.join("program"), self.scratch.join("log"));
        write_files(&folder, files)?;
        let program = Path::new(&self.words[0]);
        let run = || {
            let output = File::create(&log)?;
            let mut child = (Command::new(program).args(&self.words[1..]).arg(&folder))
                .env("ROLECALL_REFACTORING", refactoring)
                .env("ROLECALL_ELEMENT", &target.element)
                .env("ROLECALL_ARGUMENT", &target.argument)
                .stdin(Stdio::null())
                .stdout(output.try_clone()?)
                .stderr(output)
                .spawn()?;
            let start = Instant::now();
            while child.try_wait()?.is_none() {
                if start.elapsed() > self.time_limit {
                    return child.kill().and_then(|()| child.wait()).map(|_| None);
                }
                std::thread::sleep(Duration::from_millis(2));
            }
            child.wait().map(Some)
        };
        let Some(status) = run().map_err(|error| Diagnostic::io("run", program, error))? else {
            return Ok(Applied::failed(format!("no answer within {:?}", self.time_limit)));
        };
        let mut messages: Vec<String> = files::read_source(&log)?.text.lines().take(20).map(str::to_owned).collect();
        let stance = match status.code() {
            Some(0) => Response::Passed,
            Some(REFUSED) => Response::Refused,
            Some(WARNED) => Response::Warned,
            _ => {
                messages.insert(0, status.to_string());
                Response::Failed
            }
        };
        Ok(Applied { stance, messages, files: read_files(&folder)? })
    }
}

fn read_files(folder: &Path) -> Result<Files> {
    let read = |path: PathBuf| {
        let parts = path.iter().skip(folder.iter().count()).map(|part| part.to_string_lossy());
        Ok((parts.collect::<Vec<_>>().join("/"), files::read_source(&path)?.text.clone()))
    };
    files::below(folder).into_iter().filter(|path| files::has_extension(path, "java")).map(read).collect()
}
