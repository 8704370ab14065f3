//! The texts that the editor has open, and what else the dispatcher and the worker share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lsp_server::RequestId;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value as Json, json};

use super::client::Client;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::editing::{FileKind, Lines};

const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Clone)]
pub struct Document {
    /// As the editor spells it.
    pub uri: String,
    pub path: PathBuf,
    /// None for Java, and for what is not ours.
    pub kind: Option<FileKind>,
    /// With LF at the end of each line, which moves no position.
    pub source: Arc<Source>,
    pub has_returns: bool,
    /// The rows of the rules and goals that were counted, by where each starts.
    pub counts: BTreeMap<u32, usize>,
}

pub struct Shared {
    pub client: Client,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    pub documents: BTreeMap<PathBuf, Document>,
    /// Setting one cancels that request.
    pub requests: BTreeMap<RequestId, Arc<AtomicBool>>,
    /// The requests to count rows. An edit cancels them, as their answers would be out of date.
    pub counts: Vec<RequestId>,
    /// What the worker does unasked, if it does.
    pub chore: Option<Chore>,
    /// The question that the user was last asked, with the place that each answer leads to.
    pub choice: Option<(RequestId, BTreeMap<String, Json>)>,
}

pub struct Chore {
    pub cancel: Arc<AtomicBool>,
    /// It gives way to any request, and is taken up again later.
    pub yields: bool,
}

impl Shared {
    pub fn new(client: Client) -> Self {
        Self { client, state: Mutex::default() }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn document(&self, uri: &Json) -> Option<Document> {
        self.state().documents.get(&path_of(uri.as_str()?)?).cloned()
    }
}

impl Document {
    pub fn new(uri: &str, text: &str) -> Option<Self> {
        let path = path_of(uri)?;
        // A space in the place of a byte order mark moves no position either.
        let plain = text.strip_prefix('\u{feff}').map_or_else(|| text.into(), |rest| format!(" {rest}"));
        let source = Source::new(path.display().to_string(), plain.replace("\r\n", "\n").replace('\r', "\n"));
        let (kind, has_returns) = (FileKind::of(&path), text.contains("\r\n"));
        Some(Self { uri: uri.into(), path, kind, source, has_returns, counts: BTreeMap::new() })
    }

    pub fn is_java(&self) -> bool {
        crate::files::has_extension(&self.path, "java")
    }

    /// Of the position of a request.
    pub fn offset(&self, params: &Json) -> Result<usize> {
        let position = serde_json::from_value(params["position"].clone());
        let position = position.map_err(|error| Diagnostic::error("bad-request", format!("no position: {error}")))?;
        Ok(Lines::of(&self.source.text).offset(position))
    }
}

pub fn range(lines: &Lines<'_>, span: Span) -> Json {
    json!({"start": lines.position(span.start as usize), "end": lines.position(span.end as usize)})
}

/// The start of a line that counts from 1.
pub fn line_start(line: u32) -> Json {
    let start = json!({"line": line.saturating_sub(1), "character": 0});
    json!({"start": start, "end": start})
}

/// With its links followed, so that a file has one name. None for what is no file.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let written = uri.strip_prefix("file:")?;
    let path = percent_decode_str(written.strip_prefix("//").unwrap_or(written)).decode_utf8().ok()?;
    let path = Path::new(if cfg!(windows) { path.trim_start_matches('/') } else { &path });
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    Some(path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into()))
}

pub fn uri_of(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_default().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), NOT_IN_PATH))
}
