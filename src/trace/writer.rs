//! Writing a trace in the binary format.

use std::io::{self, Write};

use super::Record;
use super::encode::Encoder;
use super::format::{MAGIC, VERSION};

pub(super) const CHUNK_BYTES: usize = 1 << 16;

pub struct Writer<W> {
    out: W,
    encoder: Encoder,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        write_header(&mut out)?;
        Ok(Self { out, encoder: Encoder::default() })
    }

    /// Fails for a record that makes no sense, such as the end of a call that is not open.
    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        self.encoder.add(record).map_err(io::Error::other)?;
        if self.encoder.out.len() >= CHUNK_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.encoder.out.is_empty() {
            write_chunk(&mut self.out, &self.encoder.out)?;
            self.encoder.out.clear();
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.flush()?;
        if !self.encoder.is_cut {
            write_chunk(&mut self.out, &[])?;
        }
        Ok(self.out)
    }
}

pub(super) fn write_header(out: &mut dyn Write) -> io::Result<()> {
    out.write_all(MAGIC)?;
    out.write_all(&[VERSION])
}

/// An empty chunk ends a run.
pub(super) fn write_chunk(out: &mut dyn Write, records: &[u8]) -> io::Result<()> {
    out.write_all(&(records.len() as u32).to_le_bytes())?;
    out.write_all(records)
}
