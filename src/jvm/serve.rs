//! The process that rewrites classes for one JVM's agent, through its standard input and output.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::hierarchy::Hierarchy;
use super::probes::{Rewriter, mocks};
use super::rewrite::with_lambdas_for_references;
use super::selection::{Selection, covers};
use super::support::{Support, require_jdk, units_of};
use super::wire::{Message, Receive};
use super::{origins, signals};
use crate::classfile::{ClassFile, path_of_url};
use crate::diagnostic::{Diagnostic, Result};
use crate::progress::Progress;
use crate::trace::Origin;

/// What the JVMs of one recording share.
#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    pub selection: Selection,
    /// The JDK that the options were made with.
    pub jdk: PathBuf,
    pub cache: PathBuf,
    pub patch: Option<PathBuf>,
    /// Where each JVM's run goes, in a file of its own.
    pub runs: PathBuf,
    /// The file that the first JVM writes to instead.
    pub first_run: Option<PathBuf>,
}

impl Settings {
    /// The first JVM takes number 0, and leaves that file empty if it has another place.
    fn claim_run(&self) -> io::Result<PathBuf> {
        fs::create_dir_all(&self.runs)?;
        let mut number = 0;
        loop {
            let path = self.runs.join(format!("{number:05}.rct"));
            match File::create_new(&path) {
                Ok(_) => return Ok(self.first_run.clone().filter(|_| number == 0).unwrap_or(path)),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(error),
            }
        }
    }
}

fn broken(error: io::Error) -> Diagnostic {
    Diagnostic::error("io", format!("cannot talk to the JVM: {error}"))
}

/// Returns when the JVM has ended.
pub fn serve(settings: &Path, mut input: impl Read, mut output: impl Write, progress: &dyn Progress) -> Result<()> {
    signals::outlive_signals();
    let session = settings.parent().unwrap_or(settings);
    let text = fs::read(settings).map_err(|error| Diagnostic::io("read", settings, error))?;
    let settings: Settings = serde_json::from_slice(&text).map_err(|error| Diagnostic::io("read", settings, error))?;
    // Only `trace record` waits for its JVMs.
    let _announced = settings.first_run.as_ref().map(|_| signals::announce_jvm(session));
    let jdk = require_jdk(Some(input.text().map_err(broken)?.as_ref()))?;
    let mut rewriter = Rewriter::new(Hierarchy::new(&jdk)?, settings.selection.clone())?;
    let (class_path, module_path) = (input.text().map_err(broken)?, input.text().map_err(broken)?);
    // An empty class path is the current folder.
    std::env::split_paths(&class_path).for_each(|entry| rewriter.hierarchy.add_root(&Path::new(".").join(entry)));
    for entry in std::env::split_paths(&module_path).filter(|entry| entry.exists()) {
        let inside = fs::read_dir(&entry).into_iter().flatten().flatten().map(|inner| inner.path());
        inside.chain([entry]).for_each(|root| rewriter.hierarchy.add_root(&root));
    }

    let mut greeting = Message::default();
    let run = settings.claim_run().map_err(|error| Diagnostic::io("write in", &settings.runs, error))?;
    greeting.text(&run.to_string_lossy());
    if let Some(patch) = &settings.patch {
        let table = units_of(patch)?;
        let mut table = &table[..];
        rewriter.next_point = table.int().map_err(|error| Diagnostic::io("read", patch, error))? as u32;
        greeting.count(0).raw(table);
    } else {
        let support = Support::prepare(&require_jdk(Some(&settings.jdk))?, &settings.cache, progress)?;
        greeting.list(&support.base_classes()?, |greeting, (_, bytes)| greeting.bytes(bytes)).count(0);
    }
    let mut send = |message: Message| output.write_all(&message.0).and_then(|()| output.flush());
    send(greeting).map_err(broken)?;

    let mut unused = settings.selection.include.clone();
    if settings.patch.is_some() {
        let names = rewriter.hierarchy.jdk.names();
        unused.retain(|prefix| !names.iter().any(|name| covers(prefix, name)));
    }
    let mut roots = FxHashMap::default();
    while let Ok((url, bytes)) = input.text().and_then(|url| Ok((url, input.part()?))) {
        let root = *roots.entry(url).or_insert_with_key(|url| {
            let path = url.starts_with("file:").then(|| path_of_url(url))?;
            rewriter.hierarchy.add_root(&path);
            Some(origins::of_root(&path))
        });
        if send(answer(&mut rewriter, &bytes, root, &mut unused, progress)).is_err() {
            break;
        }
    }
    for prefix in unused {
        progress
            .warn(Diagnostic::warning("untraced", format!("`--include {prefix}` matched no class that was loaded")));
    }
    Ok(())
}

/// An empty class in the answer leaves the class as it is.
fn answer(
    rewriter: &mut Rewriter,
    bytes: &[u8],
    root: Option<Origin>,
    unused: &mut Vec<String>,
    progress: &dyn Progress,
) -> Message {
    let mut answer = Message::default();
    let warn = |text: String| progress.warn(Diagnostic::warning("untraced", text));
    let mut rewrite = || {
        let class = ClassFile::parse(bytes).map_err(|cause| format!("a class runs untraced: {cause}"))?;
        let name = class.name;
        unused.retain(|prefix| !covers(prefix, name.as_str()));
        // A proxy only hands its calls on, and its caller reports them.
        let is_proxy = class.superclass.as_ref().is_some_and(|it| it.name.as_str() == "java.lang.reflect.Proxy");
        let changed = rewriter.traces(&class).then(|| with_lambdas_for_references(bytes).ok().flatten()).flatten();
        let rewritten =
            if is_proxy { Ok(None) } else { rewriter.rewrite_from(class, changed.as_deref().unwrap_or(bytes), root) };
        if let Some(rewritten) = rewritten.map_err(|cause| format!("{name} runs untraced: {}", cause.0))? {
            rewritten.warnings.into_iter().for_each(warn);
            answer.bytes(&rewritten.bytes).int(1).raw(&rewritten.unit);
        } else if name.as_str() == mocks::INTERCEPTOR {
            let bytes = mocks::report_intercepted_calls(bytes);
            answer.bytes(&bytes.map_err(|cause| format!("calls on mocks may be missing: {}", cause.0))?).int(0);
        }
        Ok(())
    };
    rewrite().unwrap_or_else(warn);
    if answer.0.is_empty() {
        answer.bytes(&[]);
    }
    answer
}
