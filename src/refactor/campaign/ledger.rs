//! The folder of a campaign. Each case is a line that is appended, so an interrupted campaign loses at most one.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::order::groups;
use crate::refactor::engine::{Files, Response, write_files};
use crate::refactor::generate::{Selection, Target};

const SETTINGS: &str = "campaign.json";
const CASES: &str = "cases.jsonl";
const VERSION: u32 = 1;

/// What must stay the same for a campaign to go on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub engine: Vec<String>,
    pub selection: Selection,
    /// The texts of the user's constraints.
    pub constraints: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    #[serde(flatten)]
    settings: Settings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub refactoring: String,
    pub program: String,
    #[serde(flatten)]
    pub target: Target,
    pub stance: Response,
    pub messages: Vec<String>,
    /// None if the engine changed nothing.
    pub finding: Option<Finding>,
    /// The categories of a changed behaviour, or the first compile error with its names left out.
    pub cause: String,
    /// The length of the program's text.
    pub size: usize,
    pub engine_ms: u64,
    pub check_ms: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    ChangedBehavior,
    CompileError,
    NoDifference,
    /// No test could run.
    Untested,
}

/// The cases that an engine got wrong in the same way.
#[derive(Serialize)]
pub struct Bug<'l> {
    pub cases: usize,
    pub smallest: &'l Case,
    pub folder: PathBuf,
}

impl Case {
    pub fn is_bug(&self) -> bool {
        matches!(self.finding, Some(Finding::ChangedBehavior | Finding::CompileError))
    }

    fn bug(&self) -> (Response, Option<Finding>, &str, &str) {
        (self.stance, self.finding, &self.refactoring, &self.cause)
    }

    fn bug_folder(&self) -> PathBuf {
        let words = [&self.refactoring, &self.cause].map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
        let words: Vec<_> = words.into_iter().flatten().filter(|word| !word.is_empty()).take(9).collect();
        let hash = xxhash_rust::xxh3::xxh3_64(self.cause.as_bytes()) as u16;
        Path::new(self.stance.name()).join(format!("{}-{hash:04x}", words.join("-")))
    }
}

pub struct Ledger {
    folder: PathBuf,
    file: File,
    pub cases: Vec<Case>,
}

impl Ledger {
    pub fn open(folder: &Path, settings: &Settings) -> Result<Self> {
        keep_settings(folder, settings)?;
        let path = folder.join(CASES);
        let failed = |error: std::io::Error| Diagnostic::io("open", &path, error);
        let file = File::options().create(true).append(true).open(&path).map_err(failed)?;
        file.try_lock().map_err(|_| Diagnostic::io("open", &path, "another campaign is using it"))?;
        let bytes = fs::read(&path).map_err(failed)?;
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let text = files::decode_data(&bytes[..whole]).map_err(failed)?;
        let case = |(line, number): (&str, usize)| {
            serde_json::from_str(line)
                .map_err(|error| Diagnostic::io("read", &path, format!("line {number} is damaged: {error}")))
        };
        let cases =
            text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).map(case).collect::<Result<_>>()?;
        file.set_len(whole as u64).map_err(failed)?;
        Ok(Self { folder: folder.to_owned(), file, cases })
    }

    /// `example` is kept if the case is the smallest of its bug so far.
    pub fn add(&mut self, case: Case, example: &Files) -> Result<()> {
        if case.is_bug() && self.cases.iter().all(|known| known.bug() != case.bug() || known.size > case.size) {
            write_files(&self.folder.join(case.bug_folder()), example)?;
        }
        let line = serde_json::to_string(&case).expect("a case is plain data") + "\n";
        self.cases.push(case);
        self.file.write_all(line.as_bytes()).map_err(|error| Diagnostic::io("write", &self.folder.join(CASES), error))
    }

    /// Those that the engine passed come first.
    pub fn bugs(&self) -> Vec<Bug<'_>> {
        let by_bug = groups(self.cases.iter().filter(|case| case.is_bug()).map(|case| (case.bug(), case)));
        let bugs = by_bug.into_iter().filter_map(|(_, cases)| {
            let smallest = *cases.iter().min_by_key(|case| case.size)?;
            Some(Bug { cases: cases.len(), smallest, folder: self.folder.join(smallest.bug_folder()) })
        });
        bugs.collect()
    }
}

fn keep_settings(folder: &Path, settings: &Settings) -> Result<()> {
    let path = folder.join(SETTINGS);
    if path.exists() {
        let stored: Stored = serde_json::from_str(&files::read_source(&path)?.text)
            .map_err(|error| Diagnostic::io("read", &path, error))?;
        if stored.version != VERSION {
            return Err(Diagnostic::io(
                "read",
                &path,
                format!("it has format version {}, and this release reads {VERSION}", stored.version),
            ));
        }
        // A larger sample starts with the smaller one.
        let without_size = |it: &Settings| Settings {
            selection: Selection { sample: it.selection.sample.map(|_| 0), ..it.selection },
            ..it.clone()
        };
        if without_size(&stored.settings) != without_size(settings) {
            let message =
                format!("{} holds a campaign with another engine, scope, seed, shard or constraint", folder.display());
            return Err(Diagnostic::error("other-campaign", message)
                .help(format!("repeat the settings in {SETTINGS}, or name another folder")));
        }
    } else if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Diagnostic::io("start a campaign in", folder, "it holds other files"));
    }
    let stored = Stored { format: "rolecall-campaign".into(), version: VERSION, settings: settings.clone() };
    files::write_text(&path, &(serde_json::to_string_pretty(&stored).expect("settings are plain data") + "\n"))
}
