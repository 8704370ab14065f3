//! CSV that a spreadsheet can open safely, and CSV as a spreadsheet saves it.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use csv::StringRecord;
use itertools::Itertools;
use smallvec::SmallVec;

use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::relation::{Column, Kind, Table};
use crate::symbol::Symbol;

const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\'', '\t', '\r'];
/// How many title rows may stand above the header.
const TITLE_ROWS: usize = 8;

/// A spreadsheet that splits at semicolons or tabs does not see our quotes, and may start a cell after one of these.
const SEPARATORS: [char; 4] = [';', '\t', '\n', '\r'];
/// Shows as nothing, and starts no formula.
const WORD_JOINER: char = '\u{2060}';

/// Keeps a spreadsheet from running a text, or a part of it, as a formula.
pub fn guard(text: &str) -> Cow<'_, str> {
    let guarded: Cow<str> = if text.starts_with(FORMULA_STARTS) { format!("'{text}").into() } else { text.into() };
    let is_risky = |part: &str| part.trim_start_matches('"').starts_with(['=', '+', '-', '@', WORD_JOINER]);
    after_separators(guarded, |part| if is_risky(part) { format!("{WORD_JOINER}{part}").into() } else { part.into() })
}

pub fn unguard(cell: &str) -> Cow<'_, str> {
    let text = cell.strip_prefix('\'').filter(|text| text.starts_with(FORMULA_STARTS)).unwrap_or(cell);
    after_separators(text.into(), |part| part.strip_prefix(WORD_JOINER).unwrap_or(part).into())
}

fn after_separators(text: Cow<'_, str>, change: impl Fn(&str) -> Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains(SEPARATORS) {
        return text;
    }
    let mut parts = text.split_inclusive(SEPARATORS);
    parts.next().map(Cow::from).into_iter().chain(parts.map(change)).collect::<String>().into()
}

/// Writes one record, quoted only where needed. Text cells must have been through [`guard`].
pub fn write_row<C: AsRef<str>>(out: &mut dyn Write, cells: impl ExactSizeIterator<Item = C>) -> io::Result<()> {
    let is_alone = cells.len() == 1;
    let mut line = String::with_capacity(256);
    for (index, cell) in cells.enumerate() {
        let cell = cell.as_ref();
        line.extend((index > 0).then_some(','));
        if cell.bytes().any(|byte| matches!(byte, b',' | b';' | b'\t' | b'"' | b'\n' | b'\r'))
            || is_alone && cell.is_empty()
        {
            line.extend(["\"", &cell.replace('"', "\"\""), "\""]);
        } else {
            line.push_str(cell);
        }
    }
    line.push('\n');
    out.write_all(line.as_bytes())
}

pub fn write_table(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    write_row(out, table.columns().iter().map(|column| guard(&column.name)))?;
    table.rows().try_for_each(|row| {
        let cells = table.columns().iter().zip(row).map(|(column, &value)| match column.kind {
            Kind::Symbol => guard(Symbol::from_id(value).as_str()),
            kind => kind.show(value).to_string().into(),
        });
        write_row(out, cells)
    })
}

pub fn read_table(path: &Path, columns: Vec<Column>) -> Result<Table> {
    let mut cells = Vec::new();
    read(path, &columns.iter().map(|column| &*column.name).collect::<Vec<_>>(), |row| {
        for (Column { name, kind }, text) in columns.iter().zip(row) {
            let value = kind.parse(if *kind == Kind::Symbol { text } else { text.trim() });
            cells.push(value.ok_or_else(|| format!("`{name}` must be a number, and is {text:?}"))?);
        }
        Ok(())
    })?;
    Ok(Table::from_cells(columns, cells))
}

/// Gives `take` each row's cells, unguarded and in the order of `headers`; its complaint gains the file and line.
///
/// The encoding, the line ends, the separator, title rows, blank rows, other columns, and the case and
/// order of the headers make no difference.
pub fn read(path: &Path, headers: &[&str], mut take: impl FnMut(&[&str]) -> Result<(), String>) -> Result<()> {
    let text = std::fs::read(path).and_then(|bytes| files::decode_data(&bytes));
    let text = text.map_err(|error| Diagnostic::io("read", path, error))?;
    let error_at = |offset: u64, message: String| {
        let start = text.len() - text[offset as usize..].trim_start_matches(['\r', '\n']).len();
        let line = 1 + text[..start].replace("\r\n", "\n").matches(['\r', '\n']).count();
        Diagnostic::error("bad-table", format!("{}:{line}: {message}", path.display()))
    };
    // An exact header wins over an earlier row in another case, which is then a title: `Class` above `class`.
    let is_exact = |row: &StringRecord| row.iter().eq(headers.iter().copied());
    let could_be = |row: &StringRecord| headers.iter().all(|header| row.iter().any(|cell| is_named(cell, header)));
    let Some(found) = Header::find(&text, &is_exact).or_else(|| Header::find(&text, &could_be)) else {
        let found = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let found: String = found.chars().take(120).collect();
        return Err(error_at(0, format!("expected the header `{}`, found {found:?}", headers.join(","))));
    };
    let (header, mut record) = (&found.cells, StringRecord::new());
    let place_of = |name: &&str| {
        let place = header.iter().positions(|cell| is_named(cell, name)).exactly_one();
        place.map_err(|_| error_at(offset_of(header), format!("the header has `{name}` twice")))
    };
    let places: Vec<usize> = headers.iter().map(place_of).try_collect()?;
    let width = header.iter().positions(|name| !is_blank(name)).last().map_or(0, |last| last + 1);
    let mut reader =
        found.rows(text.as_bytes(), csv::Terminator::CRLF).map_err(|error| Diagnostic::io("read", path, error))?;
    while reader.read_record(&mut record).map_err(|error| Diagnostic::io("read", path, error))? {
        let offset = offset_of(&record);
        if record.iter().all(is_blank) {
            continue;
        }
        if record.len() < width || !record.iter().skip(width).all(is_blank) {
            return Err(error_at(offset, format!("this row has {} cells, and the header {width}", record.len())));
        }
        let raw = &text[offset as usize..reader.position().byte() as usize];
        if reader.position().byte() as usize == text.len() && raw.matches('"').count() % 2 == 1 {
            return Err(error_at(offset, "a quote in this row is never closed".into()));
        }
        let cells: SmallVec<[Cow<str>; 16]> = places.iter().map(|&place| unguard(&record[place])).collect();
        let row: SmallVec<[&str; 16]> = cells.iter().map(Cow::as_ref).collect();
        if row.iter().zip(headers).all(|(cell, header)| cell == header) && headers.len() > 1 {
            return Err(error_at(offset, "the header stands here a second time".into()));
        }
        take(&row).map_err(|message| error_at(offset, message))?;
    }
    Ok(())
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

fn offset_of(record: &StringRecord) -> u64 {
    record.position().map_or(0, csv::Position::byte)
}

fn is_named(cell: &str, header: &str) -> bool {
    cell.trim().replace([' ', '-'], "_").eq_ignore_ascii_case(header)
}

/// The row that names a table's columns.
pub struct Header {
    pub cells: StringRecord,
    separator: u8,
}

impl Header {
    /// Looks for it among the first rows of `text`, with each separator that spreadsheets write.
    pub fn find(text: &str, is_header: &dyn Fn(&StringRecord) -> bool) -> Option<Self> {
        b",;\t|".iter().find_map(|&separator| {
            let rows = dialect(separator).from_reader(text.as_bytes()).into_records();
            let cells = rows.take(TITLE_ROWS + 1).map_while(Result::ok).find(is_header)?;
            Some(Self { cells, separator })
        })
    }

    /// A reader of `table` that stands below the header.
    pub fn rows<R: io::Read>(&self, table: R, terminator: csv::Terminator) -> csv::Result<csv::Reader<R>> {
        // Whoever padded the header padded the cells; otherwise spaces are part of the text.
        let trim = if self.cells.iter().any(|name| name != name.trim()) { csv::Trim::All } else { csv::Trim::None };
        let mut reader = dialect(self.separator).terminator(terminator).trim(trim).from_reader(table);
        let is_header = |row: &StringRecord| row.iter().map(str::trim).eq(self.cells.iter().map(str::trim));
        reader.records().find(|row| row.as_ref().map_or(true, is_header)).transpose()?;
        Ok(reader)
    }
}

fn dialect(separator: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn load(bytes: &[u8]) -> Result<Table> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        read_table(file.path(), vec![Column::new("name", Kind::Symbol), Column::new("line", Kind::Number)])
    }

    #[test]
    fn a_spreadsheets_habits_change_nothing() {
        let clean = load("name,line\né,-1\n'=x,2\n".as_bytes()).unwrap();
        assert_eq!(clean.row(1), [Symbol::intern("=x").id(), 2]);
        let utf16: Vec<u8> = "\u{feff}name\tline\r\né\t-1\r\n=x\t2".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [
            "\u{feff}name,line\r\né,-1\r\n\r\n,\r\n'=x,2\r\n".as_bytes(),
            "sep=;\nMy facts;\nLINE;Name;note\n-1;é;\n2;=x;odd\n".as_bytes(),
            "name , line,\né , -1,\n=x , 2,\n".as_bytes(),
            b"name,line\r\xe9,-1\r'=x,2",
            &utf16,
        ] {
            assert_eq!(load(saved).unwrap(), clean, "{}", String::from_utf8_lossy(saved));
        }
    }

    #[test]
    fn damage_is_named_with_its_line() {
        for (text, message) in [
            ("", ":1: expected the header `name,line`"),
            ("a,1\n", ":1: expected the header `name,line`, found \"a,1\""),
            ("name,line,Name\n", ":1: the header has `name` twice"),
            ("name,line\r\na,1\r\nb\r\n", ":3: this row has 1 cells"),
            ("name,line\na,1,2\n", ":2: this row has 3 cells"),
            ("name,line\n\na,one\n", ":3: `line` must be a number"),
            ("line,name\n1,\"a\n2,b\n", ":2: a quote in this row is never closed"),
            ("name,line\na,1\nname,line\n", ":3: the header stands here a second time"),
        ] {
            let error = load(text.as_bytes()).unwrap_err();
            assert!(error.message().contains(message), "{text:?} gave {error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn any_text_comes_back(texts in prop::collection::vec("[-=+@'\",;\t\r\n aé\u{feff}\u{2060}]{0,5}", 0..5)) {
            let mut table = load(b"name,line").unwrap();
            texts.iter().for_each(|text| table.push(&[Symbol::intern(text).id(), 7]));
            let mut bytes = Vec::new();
            write_table(&mut bytes, &table).unwrap();
            prop_assert_eq!(load(&bytes).unwrap(), table);
        }
    }
}
