//! Reading JSON Lines and CSV, as programs write them and as people and spreadsheets save them.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use super::encode::Encoder;
use super::format::CHUNK_BYTES;
use super::reader::{Bytes, Piece, unreadable};
use super::{Record, RecordKind, columns};
use crate::diagnostic::Result;
use crate::facts::sheet::Header;
use crate::files;

const LINE_LIMIT: u64 = 1 << 20;

enum Rows {
    /// With the line that was read last.
    Json(Bytes, Vec<u8>),
    /// With the row that was read last, and the column of each cell.
    Csv(Box<csv::Reader<Limited>>, csv::StringRecord, Vec<Option<&'static str>>),
}

pub struct Importer {
    name: String,
    rows: Rows,
    line: u64,
    encoder: Encoder,
    has_ended: bool,
}

/// Ends every line in LF, and refuses a row that is too long, as one with an open quote is.
struct Limited {
    bytes: Bytes,
    /// The bytes since the last row of CSV. Lines of JSON are measured as they are read.
    since_row: Option<u64>,
    has_only_cr: bool,
    /// The last byte so far that is no white space, and whether there are no more.
    last: u8,
    is_at_end: bool,
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.since_row > Some(LINE_LIMIT) {
            return Err(io::Error::other("a row is over the limit of 1 MiB"));
        }
        let count = self.bytes.read(buffer)?;
        self.since_row = self.since_row.map(|before| before + count as u64);
        (self.last, self.is_at_end) = (*buffer[..count].trim_ascii_end().last().unwrap_or(&self.last), count == 0);
        if self.has_only_cr {
            buffer[..count].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        Ok(count)
    }
}

/// The text as UTF-8, and a copy of its start.
fn plain_text(bytes: Bytes) -> io::Result<(Limited, String)> {
    let (mut bytes, mut start) = (files::TextStream::new(bytes), Vec::new());
    bytes.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut start)?;
    let has_only_cr = !start.contains(&b'\n');
    let shown = String::from_utf8_lossy(&start).replace("\r\n", "\n").replace('\r', "\n");
    let bytes = Box::new(Cursor::new(start).chain(bytes));
    Ok((Limited { bytes, since_row: None, has_only_cr, last: 0, is_at_end: false }, shown))
}

fn csv_rows(text: Limited, start: &str) -> Result<Rows, String> {
    let names_in = |row: &csv::StringRecord| row.iter().map(columns::named).collect::<Vec<_>>();
    let is_header = |row: &csv::StringRecord| {
        let names = names_in(row);
        names.contains(&Some("event")) && names.iter().flatten().count() > 1
    };
    let header = Header::find(start, &is_header)
        .ok_or("it is not a binary trace, JSON Lines, or CSV with a header such as `event,method,object`")?;
    let names = names_in(&header.cells);
    for (place, (cell, name)) in header.cells.iter().map(str::trim).zip(&names).enumerate() {
        if name.is_none() && !cell.is_empty() {
            return Err(format!("`{cell}` is not a column; they are {}", columns::HEADER.join(", ")));
        } else if name.is_some() && names[..place].contains(name) {
            return Err(format!("the header has `{cell}` twice"));
        }
    }
    let reader = header.rows(text, csv::Terminator::Any(b'\n')).map_err(|error| error.to_string())?;
    Ok(Rows::Csv(Box::new(reader), header.cells, names))
}

impl Importer {
    pub fn new(name: &str, bytes: Bytes) -> Result<Self> {
        let (text, start) = plain_text(bytes).map_err(|error| unreadable(name, error))?;
        let rows = if start.trim_start().starts_with('{') {
            Rows::Json(if text.has_only_cr { Box::new(BufReader::new(text)) } else { text.bytes }, Vec::new())
        } else {
            csv_rows(text, &start).map_err(|cause| unreadable(name, cause))?
        };
        let line = if let Rows::Csv(reader, ..) = &rows { reader.position().line() - 1 } else { 0 };
        let encoder = Encoder::default();
        Ok(Self { name: name.to_owned(), rows, line, encoder, has_ended: false })
    }

    pub fn read_piece(&mut self, records: &mut Vec<u8>) -> Result<Piece> {
        while self.encoder.out.len() < CHUNK_BYTES {
            let added =
                self.next_record().and_then(|record| record.map(|record| self.encoder.add(&record)).transpose());
            if added.map_err(|cause| unreadable(&self.name, format!("line {}: {cause}", self.line)))?.is_none() {
                break;
            }
        }
        std::mem::swap(records, &mut self.encoder.out);
        Ok(match records.is_empty() {
            false => Piece::Records,
            true if self.encoder.is_cut || std::mem::replace(&mut self.has_ended, true) => Piece::Nothing,
            true => Piece::RunEnd,
        })
    }

    fn next_record(&mut self) -> Result<Option<Record>, String> {
        match &mut self.rows {
            Rows::Json(bytes, line) => next_json(bytes, line, &mut self.line),
            Rows::Csv(reader, row, names) => next_csv(reader, row, names, &mut self.line),
        }
    }
}

fn next_json(bytes: &mut Bytes, line: &mut Vec<u8>, number: &mut u64) -> Result<Option<Record>, String> {
    line.clear();
    while line.trim_ascii().is_empty() {
        line.clear();
        *number += 1;
        match bytes.take(LINE_LIMIT).read_until(b'\n', line).map_err(|error| error.to_string())? as u64 {
            0 => return Ok(None),
            LINE_LIMIT => return Err("it is over the limit of 1 MiB".into()),
            _ => {}
        }
    }
    match serde_json::from_slice(line) {
        Ok(record) => Ok(Some(record)),
        Err(error) if error.is_eof() && !line.ends_with(b"\n") && *number > 1 => {
            Ok(Some(Record { event: RecordKind::Cut, ..Record::default() }))
        }
        Err(error) if error.is_eof() => Err("the record is not whole; each must be on one line".into()),
        Err(error) => Err(error
            .to_string()
            .replace(" at line 1 column ", ", at column ")
            .replace("unknown variant", "unknown event")),
    }
}

fn next_csv(
    reader: &mut csv::Reader<Limited>,
    row: &mut csv::StringRecord,
    names: &[Option<&str>],
    number: &mut u64,
) -> Result<Option<Record>, String> {
    loop {
        *number += 1;
        reader.get_mut().since_row = Some(0);
        if !reader.read_record(row).map_err(|error| error.to_string())? {
            return Ok(None);
        }
        let has_lines = || row.iter().next_back().is_some_and(|cell| cell.trim_ascii().contains('\n'));
        if reader.get_ref().is_at_end && reader.get_ref().last != b'"' && has_lines() {
            return Err("a quote in this row is never closed".into());
        }
        // The row's own position is before the blank lines above it.
        *number = (reader.position().line() - 1).max(*number);
        if row.iter().any(|cell| !cell.trim_ascii().is_empty()) {
            let cells = (0..row.len()).map(|place| {
                Cow::from(row[place].strip_suffix('\r').filter(|_| place + 1 == row.len()).unwrap_or(&row[place]))
            });
            return columns::read(names, cells).map(Some);
        }
    }
}
