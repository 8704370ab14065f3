//! Reading the texts that people save, and writing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::diagnostic::{Diagnostic, Result, Source};

const SOURCE_LIMIT_MIB: u64 = 64;

/// Decodes by the byte order mark, else as UTF-16 or UTF-8 where the bytes are that, else as Windows-1252.
pub fn decode(bytes: Vec<u8>) -> String {
    let by_zeros = match bytes[..] {
        [1..=127, 0, _, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, 0, _, ..] => Some(UTF_16BE),
        _ => None,
    };
    match Encoding::for_bom(&bytes).map(|(encoding, _)| encoding).or(by_zeros) {
        Some(encoding) => encoding.decode(&bytes).0.into_owned(),
        None => String::from_utf8(bytes).unwrap_or_else(|error| WINDOWS_1252.decode(error.as_bytes()).0.into_owned()),
    }
}

/// Reads a rule file, chart, specification or configuration. Every line ends in LF afterwards.
pub fn read_source(path: &Path) -> Result<Arc<Source>> {
    let limit = SOURCE_LIMIT_MIB << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Diagnostic::io("read", path, error))?;
    if bytes.len() as u64 > limit {
        return Err(Diagnostic::io("read", path, format!("it is over the limit of {SOURCE_LIMIT_MIB} MiB")));
    }
    Ok(Source::new(path.display().to_string(), decode(bytes).replace("\r\n", "\n").replace('\r', "\n")))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The file `path` itself, or the files below the folder that have the extension, sorted; there must be one.
pub fn with_extension(path: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    let mut walk = ignore::WalkBuilder::new(path);
    for entry in walk.standard_filters(false).hidden(true).follow_links(true).sort_by_file_path(Path::cmp).build() {
        let file = entry.map_err(|error| Diagnostic::io("read", path, error))?.into_path();
        if has_extension(&file, extension) && !file.is_dir() {
            found.push(file);
        }
    }
    if found.is_empty() {
        return Err(Diagnostic::error("no-files", format!("{} holds no `.{extension}` file", path.display())));
    }
    Ok(found)
}

/// Creates the folder if need be, and replaces `path` only once `write` has succeeded.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || -> io::Result<()> {
        // A link keeps pointing at its file.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            // A pipe or a device must be written to, not replaced.
            return write(&mut File::options().write(true).open(&path)?);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new().prefix(".rolecall-").make_in(folder, |at| File::create_new(at))?;
        let mut buffered = BufWriter::with_capacity(1 << 16, draft.as_file_mut());
        write(&mut buffered)?;
        buffered.flush()?;
        drop(buffered);
        if let Some(metadata) = existing {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.persist(&path)?;
        Ok(())
    };
    attempt().map_err(|error| Diagnostic::io("write", path, error))
}

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    write_atomically(path, |out| out.write_all(text.as_bytes()))
}

/// Where caches live: `ROLECALL_CACHE`, else the user's cache folder.
pub fn cache_folder() -> Option<PathBuf> {
    std::env::var_os("ROLECALL_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("rolecall")))
}

/// Fails unless the project's file at `path` holds `text`; with `ROLECALL_BLESS` set, writes it instead.
#[cfg(test)]
pub fn assert_generated(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if fs::read_to_string(&file).ok().as_deref() != Some(text) {
        assert!(
            std::env::var_os("ROLECALL_BLESS").is_some(),
            "{path} is out of date: ROLECALL_BLESS=1 cargo test generated"
        );
        write_text(&file, text).unwrap();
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
