//! Fact files.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use flate2::read::MultiGzDecoder;
use itertools::Itertools;
use rayon::prelude::*;

use super::files::{Channel, File, Form};
use super::values::{from_json, parse_cell};
use crate::datalog::types::Type;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::files::decode_owned_data;
use crate::lexer::quote;
use crate::relation::{Column, Kind, Table, Value};
use crate::symbol::Symbol;

/// Threads read pieces of about this many bytes.
const PIECE_BYTES: usize = 1 << 18;

const GZIP: &[u8] = &[0x1f, 0x8b];

struct Reader<'a> {
    text: &'a str,
    file: &'a File,
    columns: &'a [Column],
    fields: &'a [(String, Type)],
    interning: Interning,
}

/// The order in which new texts get their numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Interning {
    /// The values of one column then lie close together, so that sets of them share words.
    ByColumn,
    /// As `ord` shows it in Soufflé.
    ByRow,
}

#[derive(Default)]
struct Piece {
    cells: Vec<Value>,
    rows: usize,
    /// The first cell that no column takes.
    surplus: Option<Range<usize>>,
}

struct RowError(Range<usize>, String);

fn content(channel: &Channel, max_bytes: usize) -> Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), (max_bytes as u64).saturating_add(1));
    let outcome = match channel {
        Channel::Path(path) => std::fs::File::open(path).and_then(|file| {
            bytes.try_reserve_exact(file.metadata()?.len().min(limit) as usize)?;
            file.take(limit).read_to_end(&mut bytes)
        }),
        Channel::Stream => std::io::stdin().take(limit).read_to_end(&mut bytes),
    };
    let outcome = outcome.and_then(|length| match bytes.starts_with(GZIP) {
        true => MultiGzDecoder::new(&std::mem::take(&mut bytes)[..]).take(limit).read_to_end(&mut bytes),
        false => Ok(length),
    });
    match outcome {
        Ok(length) if length <= max_bytes => Ok(bytes),
        Ok(_) => Err(Diagnostic::io("read", name(channel), "it is over the memory limit")
            .help("`--max-memory` sets the limit; 0 lifts it")),
        Err(error) => {
            Err(Diagnostic::io("read", name(channel), error).help("`-F DIR` names the folder of the fact files"))
        }
    }
}

fn name(channel: &Channel) -> &Path {
    if let Channel::Path(path) = channel { path } else { Path::new("stdin") }
}

/// The rows, and perhaps a warning.
pub fn table(
    program: &Arc<Source>,
    file: &File,
    fields: &[(String, Type)],
    max_bytes: usize,
    interning: Interning,
) -> Result<(Table, Option<Diagnostic>)> {
    let refuse = |error: Diagnostic| error.at(program, file.span, "");
    let columns: Vec<Column> = fields.iter().map(|(name, own)| Column::new(name, own.kind)).collect();
    let bytes = content(&file.channel, max_bytes).map_err(refuse)?;
    if let Some(listed) = file.columns.as_ref().filter(|listed| listed.len() != columns.len()) {
        let message = format!("`columns` lists {}, for a relation of {}", listed.len(), columns.len());
        return Err(refuse(Diagnostic::error("directive", message)));
    }
    let unreadable = |error| refuse(Diagnostic::io("read", name(&file.channel), error));
    let mut text = decode_owned_data(bytes).map_err(unreadable)?;
    if file.form != Form::Delimited {
        let misfit = |cause: String| {
            refuse(Diagnostic::error("bad-fact", format!("in {}: {cause}", name(&file.channel).display())))
        };
        let (rows, mut table) = (serde_json::from_str::<Vec<serde_json::Value>>(&text), Table::new(columns));
        for (row, number) in rows.map_err(|error| misfit(error.to_string()))?.iter().zip(1..) {
            table.push(&from_json(row, fields).map_err(|cause| misfit(format!("row {number}: {cause}")))?);
        }
        return Ok((table, None));
    }
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") };
    }
    let reader = Reader { text: &text, file, columns: &columns, fields, interning };
    let locate = |diagnostic: Diagnostic, at: Range<usize>| {
        // Only the line is kept, as the file may be huge.
        let start = text[..at.start].rfind('\n').map_or(0, |end| end + 1);
        let end = text[at.start..].find('\n').map_or(text.len(), |length| at.start + length);
        let before = text[..start].matches('\n').count();
        let line = Source::new(name(&file.channel).display().to_string(), "\n".repeat(before) + &text[start..end]);
        diagnostic.at(&line, Span::new(before + at.start - start, before + at.end.min(end) - start), "")
    };
    let pieces: Vec<_> = reader.split().into_par_iter().map(|range| reader.piece(range)).collect();
    let pieces = pieces.into_iter().collect::<Result<Vec<Piece>, RowError>>();
    let pieces = pieces.map_err(|RowError(at, message)| {
        let help = format!(
            "cells are split at {}; `.input R(delimiter=\",\", headers=true)` changes how a file is read",
            quote(&file.delimiter)
        );
        locate(Diagnostic::error("bad-fact", message), at).help(help)
    })?;
    let surplus = pieces.iter().find_map(|piece| piece.surplus.clone());
    let warning = surplus
        .map(|at| locate(Diagnostic::warning("bad-fact", "cells beyond the relation's columns are ignored"), at));
    drop(text);
    let (rows, mut cells) = (pieces.iter().map(|piece| piece.rows).sum::<usize>(), Vec::new());
    cells.reserve_exact(rows * columns.len());
    pieces.into_iter().for_each(|piece| cells.extend(piece.cells));
    let mut table = Table::from_cells(columns.clone(), cells);
    if columns.is_empty() && rows > 0 {
        table.push(&[]);
    }
    Ok((table, warning))
}

impl<'a> Reader<'a> {
    fn line_end(&self, from: usize) -> usize {
        let rest = self.text.as_bytes().get(from..).unwrap_or_default();
        memchr::memchr(b'\n', rest).map_or(self.text.len(), |length| from + length)
    }

    fn split(&self) -> Vec<Range<usize>> {
        let (mut start, mut ranges) = (if self.file.has_header { self.line_end(0) + 1 } else { 0 }, Vec::new());
        while start < self.text.len() {
            // A quoted cell may have line ends in it.
            let end = if self.file.is_quoted { self.text.len() } else { self.line_end(start + PIECE_BYTES) };
            ranges.push(start..self.text.len().min(end + 1));
            start = end + 1;
        }
        ranges
    }

    #[inline]
    fn cell_end(&self, from: usize) -> usize {
        let (bytes, delimiter) = (self.text.as_bytes(), self.file.delimiter.as_bytes());
        let ends_at = |&at: &usize| {
            bytes[at] == b'\n'
                || (bytes[at] == delimiter[0] && (delimiter.len() == 1 || bytes[at..].starts_with(delimiter)))
        };
        let ends = (from..bytes.len()).filter(ends_at).chain([bytes.len()]);
        // As in Soufflé, a comma in square brackets ends no cell. A bracket that is never closed is plain text.
        let is_branch = self.fields.iter().any(|it| it.1.kind == Kind::Record)
            && self.text[from..].trim_start_matches(' ').starts_with('$');
        let (mut counted, mut depth, [open, close]) = (from, 0, if is_branch { *b"()" } else { *b"[]" });
        let is_outside = |&end: &usize| {
            let part = bytes[std::mem::replace(&mut counted, end)..end].iter();
            depth += part.map(|&byte| i32::from(byte == open) - i32::from(byte == close)).sum::<i32>();
            depth <= 0
        };
        let in_line = ends.clone().take_while_inclusive(|&end| bytes.get(end) != Some(&b'\n'));
        let outside = (!self.file.is_quoted && delimiter.contains(&b',')).then(|| { in_line }.find(is_outside));
        outside.flatten().or_else(|| { ends }.next()).unwrap_or(from)
    }

    /// The text of the cell that starts at `from`, and where it ends.
    #[inline]
    fn cell(&self, from: usize) -> Result<(Cow<'a, str>, usize), RowError> {
        if !(self.file.is_quoted && self.text[from..].starts_with('"')) {
            let end = self.cell_end(from);
            return Ok((Cow::Borrowed(&self.text[from..end]), end));
        }
        let mut end = from;
        while self.text[end..].starts_with('"') {
            let length = self.text[end + 1..]
                .find('"')
                .ok_or_else(|| RowError(from..from + 1, "this quote is never closed".into()))?;
            end += length + 2;
        }
        if self.cell_end(end) != end {
            return Err(RowError(end..self.cell_end(end), "a cell goes on after its closing quote".into()));
        }
        Ok((Cow::Owned(self.text[from + 1..end - 1].replace("\"\"", "\"")), end))
    }

    /// Reads a row that has just its cells, each a text or a few digits, and gives the start of the next.
    ///
    /// The cell of a text that is left for later has the place of that text in `texts`.
    #[inline]
    fn plain_row(&self, mut at: usize, texts: &mut Vec<&'a str>, cells: &mut Vec<Value>) -> Option<usize> {
        let (bytes, delimiter, start) = (self.text.as_bytes(), self.file.delimiter.as_bytes()[0], at);
        for (place, column) in self.columns.iter().enumerate() {
            let (mut end, mut value) = (at, 0);
            match column.kind {
                Kind::Symbol => {
                    end +=
                        memchr::memchr3(delimiter, b'\n', if delimiter == b',' { b'[' } else { b'\n' }, &bytes[at..])?;
                }
                Kind::Number | Kind::Unsigned | Kind::Number64 | Kind::Unsigned64 => {
                    while let Some(digit @ b'0'..=b'9') = bytes.get(end).filter(|_| end < at + 9) {
                        (end, value) = (end + 1, 10 * value + Value::from(digit - b'0'));
                    }
                }
                _ => return None,
            }
            if end == at || *bytes.get(end)? != if place + 1 == self.columns.len() { b'\n' } else { delimiter } {
                return None;
            }
            if column.kind == Kind::Symbol {
                value = texts.len() as Value;
                texts.push(&self.text[at..end]);
            }
            cells.push(value);
            at = end + 1;
        }
        (at > start).then_some(at)
    }

    fn piece(&self, range: Range<usize>) -> Result<Piece, RowError> {
        let (mut piece, mut row, mut at) = (Piece::default(), Vec::new(), range.start);
        let takes_blank_lines = self.columns.len() < 2 && self.columns.iter().all(|column| column.kind == Kind::Symbol);
        // The rows from `waiting` on are plain ones, whose texts have no numbers yet.
        let (mut texts, mut waiting) = (Vec::new(), 0);
        let is_plain = !self.file.is_quoted && self.file.columns.is_none() && self.file.delimiter.len() == 1;
        while at < range.end {
            let (start, filled) = (at, piece.cells.len());
            if is_plain && let Some(next) = self.plain_row(at, &mut texts, &mut piece.cells) {
                (at, piece.rows) = (next, piece.rows + 1);
                continue;
            }
            piece.cells.truncate(filled);
            self.intern(&std::mem::take(&mut texts), &mut piece.cells[waiting..]);
            waiting = filled;
            row.clear();
            loop {
                let (text, end) = self.cell(at)?;
                row.push((text, at..end));
                let is_last = self.text.as_bytes().get(end).is_none_or(|&byte| byte == b'\n');
                at = end + if is_last { 1 } else { self.file.delimiter.len() };
                if is_last {
                    break;
                }
            }
            if !takes_blank_lines && matches!(&row[..], [(only, _)] if only.trim().is_empty()) {
                continue;
            }
            for (place, column) in self.columns.iter().enumerate() {
                let missing =
                    || RowError(start..at - 1, format!("this row has no cell for the column `{}`", column.name));
                let (text, range) =
                    row.get(self.file.columns.as_ref().map_or(place, |listed| listed[place])).ok_or_else(missing)?;
                let (name, own) = &self.fields[place];
                let wanted = if own.kind == Kind::Record { own.name } else { Type::name_of(own.kind) };
                let (value, cause) =
                    (parse_cell(text, own), || format!("this is no `{wanted}`, as the column `{name}` needs"));
                let unfit = || RowError(range.clone(), cause());
                piece.cells.push(value.ok_or_else(unfit)?);
            }
            if piece.surplus.is_none() && self.file.columns.is_none() {
                piece.surplus = row.get(self.columns.len().max(1)).map(|cell| cell.1.clone());
            }
            (piece.rows, waiting) = (piece.rows + 1, piece.cells.len());
        }
        self.intern(&texts, &mut piece.cells[waiting..]);
        Ok(piece)
    }

    /// Turns places in `texts` into symbols. A column often repeats its last text, which then need not be looked up.
    fn intern(&self, texts: &[&str], cells: &mut [Value]) {
        let (width, mut last) = (self.columns.len(), ("\n", 0));
        let columns = self.columns.iter().positions(|column| column.kind == Kind::Symbol).collect_vec();
        let batch = if self.interning == Interning::ByRow { width } else { cells.len() };
        for rows in cells.chunks_mut(batch.max(1)) {
            for &column in &columns {
                for cell in rows[column..].iter_mut().step_by(width) {
                    let text = texts[*cell as usize];
                    if last.0 != text {
                        last = (text, Symbol::intern(text).id());
                    }
                    *cell = last.1;
                }
            }
        }
    }
}
