//! The runs of several JVMs as one trace.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::format::MAGIC;
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Order;

/// How much of a file is whole chunks, and whether its run ends there. Only the chunks' lengths are read.
fn whole_part(file: &mut File) -> io::Result<(u64, bool)> {
    let length = file.metadata()?.len();
    let mut chunks = BufReader::with_capacity(64, &mut *file);
    let (mut whole, mut has_ended) = (0, length == 0);
    let mut head = [0; 4];
    while whole + 4 <= length {
        chunks.read_exact(&mut head)?;
        let size = if head == MAGIC[..4] { 4 } else { u32::from_le_bytes(head) };
        if whole + 4 + u64::from(size) > length {
            break;
        }
        chunks.seek_relative(size.into())?;
        (whole, has_ended) = (whole + 4 + u64::from(size), size == 0);
    }
    file.rewind()?;
    Ok((whole, has_ended && whole == length))
}

/// The `.rct` files of a folder, one after another. Each is opened when its turn comes.
pub(super) struct Runs {
    waiting: Vec<PathBuf>,
    current: Option<io::Take<File>>,
    are_whole: bool,
}

impl Runs {
    pub(super) fn in_folder(folder: &Path) -> io::Result<Self> {
        let mut waiting = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        waiting.retain(|path| path.extension().is_some_and(|ending| ending == "rct"));
        waiting.retain(|path| fs::metadata(path).map_or(true, |metadata| metadata.len() > 0));
        waiting.order_by(|left, right| right.cmp(left));
        Ok(Self { waiting, current: None, are_whole: true })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }
}

impl Read for Runs {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.current.as_mut().map_or(Ok(0), |file| file.read(buffer))?;
            let Some(path) = self.waiting.pop_if(|_| count == 0 && !buffer.is_empty()) else { return Ok(count) };
            let mut file = File::open(&path)?;
            let (whole, has_ended) = whole_part(&mut file)?;
            if whole == 0 {
                return Err(io::Error::other(format!("{} is not a binary trace", path.display())));
            }
            self.are_whole &= has_ended;
            // Half a chunk would swallow the start of the next run.
            self.current = Some(file.take(if self.waiting.is_empty() { u64::MAX } else { whole }));
        }
    }
}

/// Adds the runs in `folder` to the trace `out`. Returns whether none of them all is cut.
pub fn append_runs(out: &Path, folder: &Path) -> Result<bool> {
    let append = || {
        let mut runs = Runs::in_folder(folder)?;
        let mut file = File::options().read(true).write(true).open(out)?;
        if !file.metadata()?.is_file() {
            return io::copy(&mut runs, &mut file).map(|_| runs.are_whole);
        }
        let (whole, has_ended) = whole_part(&mut file)?;
        if !runs.is_empty() {
            file.set_len(whole)?;
            file.seek(SeekFrom::End(0))?;
            io::copy(&mut runs, &mut file)?;
        }
        Ok(has_ended && whole > 0 && runs.are_whole)
    };
    append().map_err(|error| Diagnostic::io("write", out, error))
}
