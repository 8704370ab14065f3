//! Writing files whole or not at all, and never over a user's work.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use xxhash_rust::xxh3::xxh3_64;

use super::xml::Element;
use super::{has_extension, read_text};
use crate::diagnostic::{Diagnostic, Result};

const DRAFT_PREFIX: &str = ".rolecall-draft-";

/// What no output replaces, by the file's ending or its whole name.
const PROTECTED: [(&str, &[&str]); 5] = [
    ("a source file", &["java", "kt", "groovy", "scala", "jsp", "aj", "c", "h", "js", "ts", "py", "sql", "proto"]),
    ("compiled code", &["class", "jar", "war", "ear", "aar", "jmod", "zip"]),
    (
        "a build file",
        &[
            "xml",
            "pom",
            "gradle",
            "kts",
            "sbt",
            "bzl",
            "bazel",
            "properties",
            "config",
            "mf",
            "yml",
            "yaml",
            "sh",
            "bat",
            "cmd",
            "BUILD",
            "WORKSPACE",
            "Makefile",
            "mvnw",
            "gradlew",
            ".gitignore",
        ],
    ),
    ("a rule file", &["dl", "chart", "tl", "step", "xsd", "arch", "acme", "toml"]),
    ("a recorded trace", &["rct"]),
];

/// Fails if `path` names a file that an output may not replace. A link is judged by its own name and its target's.
pub fn check_output(path: &Path) -> Result<()> {
    check_output_of_kind(path, "")
}

/// As [`check_output`], for an output that may replace an earlier file with the ending `extension`.
pub fn check_output_of_kind(path: &Path, extension: &str) -> Result<()> {
    let Ok(target) = fs::canonicalize(path) else { return Ok(()) };
    let is_named = |name: &&str| {
        *name != extension && [path, &target].iter().any(|path| has_extension(path, name) || path.ends_with(name))
    };
    let has_content = fs::metadata(&target).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
    match PROTECTED.iter().find(|(_, names)| has_content && names.iter().any(is_named)) {
        Some((kind, _)) if !is_test_report(&target) => {
            Err(refusal(path, format!("it is {kind}")).help("name another file, or delete this one"))
        }
        _ => check_writable(path),
    }
}

/// JUnit XML, which each run of a gate writes anew.
fn is_test_report(path: &Path) -> bool {
    has_extension(path, "xml")
        && read_text(path, None).is_ok_and(|text| Element::parse(&text, 8).is_ok_and(|root| root.name == "testsuites"))
}

/// Fails if `path` is one of the traces that the command reads, or a run in a folder that it reads as one.
pub fn check_not_input<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let Some(target) = fs::canonicalize(path).ok().filter(|target| target.is_file()) else { return Ok(()) };
    let is_run_in = |folder: &Path| target.parent() == Some(folder) && has_extension(&target, "rct");
    if inputs.into_iter().flat_map(fs::canonicalize).any(|input| input == target || is_run_in(&input)) {
        return Err(refusal(path, "this command reads it".into()).help("name another file"));
    }
    Ok(())
}

/// Renaming a draft would replace a write-protected file, as only the folder's permissions count for that.
pub fn check_writable(path: &Path) -> Result<()> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && metadata.permissions().readonly() => {
            Err(refusal(path, "it is write-protected".into()))
        }
        _ => Ok(()),
    }
}

fn refusal(path: &Path, cause: String) -> Diagnostic {
    Diagnostic::error("protected-file", format!("will not replace {}: {cause}", path.display()))
}

/// Writes a result to a place that the user named.
pub fn write_output(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    check_output(path)?;
    write_atomically(path, write)
}

/// As [`write_output`]. A file that holds this very text is left as it is.
pub fn write_text(path: &Path, text: &str) -> Result<()> {
    let is_as_long = fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() == text.len() as u64);
    if is_as_long && fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()) {
        return Ok(());
    }
    write_output(path, |out| out.write_all(text.as_bytes()))
}

/// Writes the text of a rule file over an earlier file of its kind, which the user has allowed.
pub fn replace_rule_file(path: &Path, extension: &str, text: &str) -> Result<()> {
    check_output_of_kind(path, extension)?;
    write_atomically(path, |out| out.write_all(text.as_bytes()))
}

/// Writes the edited text of what [`super::read_source`] read, as UTF-8 with the line ends that the file had.
pub fn rewrite_source(path: &Path, text: &str) -> Result<()> {
    let had_returns = fs::read(path).is_ok_and(|old| old.contains(&b'\r'));
    let text = if had_returns { text.replace('\n', "\r\n") } else { text.into() };
    check_writable(path)?;
    write_atomically(path, |out| out.write_all(text.as_bytes()))
}

/// Writes Java or rules with a checksum in a last comment, by which a later run knows that nobody has edited them.
pub fn write_generated(path: &Path, text: &str) -> Result<()> {
    const MARK: &str = "// rolecall replaces this file until it is edited: ";
    let sealed = |text: &str| format!("{text}{MARK}{:016x}\n", xxh3_64(text.as_bytes()));
    let is_unedited = |old: String| old == text || old.rsplit_once(MARK).is_some_and(|(body, _)| sealed(body) == old);
    if path.is_file() && read_text(path, None).is_ok_and(is_unedited) {
        check_writable(path)
    } else {
        check_output(path)
    }?;
    write_atomically(path, |out| out.write_all(sealed(text).as_bytes()))
}

/// Creates the folder if need be, and replaces `path`, whatever it is, only once `write` has succeeded.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, Box::new(write))
}

/// Not generic, so that it is compiled once.
#[allow(clippy::type_complexity)]
fn replace(path: &Path, write: Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + '_>) -> Result<()> {
    let attempt = || -> io::Result<()> {
        // A link keeps pointing at its file.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            // A pipe or a device must be written to, not replaced.
            return write(&mut File::options().write(true).open(&path)?);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let drafts = Drafts::open(folder)?;
        let draft = drafts.write(write)?;
        if let Some(metadata) = existing {
            fs::set_permissions(&draft, metadata.permissions())?;
        }
        Ok(draft.persist(&path)?)
    };
    attempt().map_err(|error| Diagnostic::io("write", path, error))
}

/// The right to keep half-written files in a folder. Writers share a lock on it, so whoever has the lock alone knows
/// that the drafts there were left by a process that was killed.
pub struct Drafts<'a> {
    folder: &'a Path,
    _lock: Option<File>,
}

impl<'a> Drafts<'a> {
    pub fn open(folder: &'a Path) -> io::Result<Self> {
        // Once for each folder, or writing many files into one would cost their square.
        static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
        fs::create_dir_all(folder)?;
        // Not every file system can lock a folder. There, drafts are never swept.
        let lock = File::open(folder).ok();
        if let Some(lock) = &lock {
            if SWEPT.lock().is_ok_and(|mut swept| swept.insert(folder.to_owned())) && lock.try_lock().is_ok() {
                let is_draft = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX);
                fs::read_dir(folder)?.flatten().filter(is_draft).for_each(|draft| drop(fs::remove_file(draft.path())));
            }
            lock.try_lock_shared().ok();
        }
        Ok(Self { folder, _lock: lock })
    }

    /// The draft is deleted unless it is persisted.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<tempfile::TempPath> {
        let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(self.folder, |at| File::create_new(at))?;
        let (file, path) = draft.into_parts();
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffered)?;
        buffered.flush()?;
        Ok(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_halfway_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.txt");
        write_text(&path, "good").unwrap();
        let halfway = |out: &mut dyn Write| out.write_all(&[0; 1 << 20]).and(Err(io::ErrorKind::StorageFull.into()));
        assert!(write_atomically(&path, halfway).unwrap_err().message().contains("kept.txt"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "good");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
