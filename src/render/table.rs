//! Rows under headers, as an aligned table, CSV or JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::{Format, Style, printable, written};
use crate::facts::sheet;
use crate::relation::{Kind, Table, Value};
use crate::symbol::Symbol;

#[derive(Clone, Debug)]
pub enum Cell {
    Text(Cow<'static, str>),
    /// Bare in JSON, never guarded in CSV, and set to the right in a table.
    Number(String),
}

impl Cell {
    pub fn number(number: impl ToString) -> Self {
        Self::Number(number.to_string())
    }

    fn of(kind: Kind, value: Value) -> Self {
        match kind {
            Kind::Symbol => Symbol::from_id(value).into(),
            Kind::Record => kind.show(value).to_string().into(),
            _ => Self::number(kind.show(value)),
        }
    }

    fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Number(digits) => digits,
        }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Symbol> for Cell {
    fn from(symbol: Symbol) -> Self {
        Self::Text(symbol.as_str().into())
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

macro_rules! bare_cells {
    ($($type:ty),*) => {$(
        impl From<$type> for Cell {
            fn from(number: $type) -> Self {
                Self::number(number)
            }
        }
    )*};
}
bare_cells!(bool, u32, u64, usize);

/// The cells of a row, from texts and numbers.
macro_rules! row {
    ($($value:expr),* $(,)?) => { [$($crate::render::table::Cell::from($value)),*] };
}
pub(crate) use row;

/// Rows are shown in the order in which they were pushed.
#[derive(Clone, Debug)]
pub struct Grid {
    headers: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

/// The first `limit` rows of an answer, which are made as they are written. One with no columns says whether its goal
/// holds.
pub fn write_answers(out: &mut dyn Write, table: &Table, limit: usize, format: Format, style: Style) -> io::Result<()> {
    if table.columns().is_empty() {
        return Grid { headers: vec!["holds".into()], rows: vec![vec![Cell::number(!table.is_empty())]] }
            .write(out, format, style);
    }
    let headers: Vec<_> = table.columns().iter().map(|column| column.name.clone()).collect();
    let cells = |row: &[Value]| -> Vec<_> {
        table.columns().iter().zip(row).map(|(column, &value)| Cell::of(column.kind, value)).collect()
    };
    write(out, &headers, table.rows().take(limit).map(cells), format, style)
}

/// Rows that can be gone through more than once.
pub trait Rows: Iterator<Item: AsRef<[Cell]>> + Clone {}
impl<R: Iterator<Item: AsRef<[Cell]>> + Clone> Rows for R {}

impl Grid {
    pub fn new<H: Into<String>>(headers: impl IntoIterator<Item = H>) -> Self {
        Self { headers: headers.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
        debug_assert_eq!(self.rows.last().map(Vec::len), Some(self.headers.len()));
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn render(&self, format: Format, style: Style) -> String {
        written(|out| self.write(out, format, style))
    }

    pub fn write(&self, out: &mut dyn Write, format: Format, style: Style) -> io::Result<()> {
        write(out, &self.headers, self.rows.iter(), format, style)
    }
}

pub fn write(out: &mut dyn Write, headers: &[String], rows: impl Rows, format: Format, style: Style) -> io::Result<()> {
    let rows = rows.inspect(|_| crate::limits::checkpoint());
    match format {
        Format::Table => write_aligned(out, headers, rows, style),
        Format::Csv => write_csv(out, headers, rows),
        Format::Json => write_json(out, headers, rows),
    }
}

/// A cell's text as it is printed, and its width.
fn shown(text: &str) -> (Cow<'_, str>, usize) {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return (text.into(), text.len());
    }
    let text = printable(text);
    let width = text.width();
    (text, width)
}

fn write_aligned(out: &mut dyn Write, headers: &[String], mut rows: impl Rows, style: Style) -> io::Result<()> {
    let mut widths: Vec<usize> = headers.iter().map(|header| header.width()).collect();
    let mut to_the_right = vec![true; headers.len()];
    for row in rows.clone() {
        for ((width, to_the_right), cell) in widths.iter_mut().zip(&mut to_the_right).zip(row.as_ref()) {
            *width = shown(cell.text()).1.max(*width);
            *to_the_right &= matches!(cell, Cell::Number(_));
        }
    }
    let blank = " ".repeat(widths.iter().copied().max().unwrap_or(0));
    let line = |texts: &mut dyn Iterator<Item = &str>| {
        let mut line = String::with_capacity(128);
        for (((text, taken), width), &to_the_right) in texts.map(shown).zip(&widths).zip(&to_the_right) {
            let padding = &blank[..width.saturating_sub(taken)];
            line.extend(if to_the_right { [padding, &*text, "  "] } else { [&*text, padding, "  "] });
        }
        line.truncate(line.trim_end().len());
        line
    };
    writeln!(out, "{}", style.bold(&line(&mut headers.iter().map(String::as_str))))?;
    rows.try_for_each(|row| writeln!(out, "{}", line(&mut row.as_ref().iter().map(Cell::text))))
}

fn write_csv(out: &mut dyn Write, headers: &[String], mut rows: impl Rows) -> io::Result<()> {
    sheet::write_row(out, headers.iter().map(|header| sheet::guard(header)))?;
    rows.try_for_each(|row| {
        let cells = row.as_ref().iter().map(|cell| match cell {
            Cell::Text(text) => sheet::guard(text),
            Cell::Number(digits) => digits.into(),
        });
        sheet::write_row(out, cells)
    })
}

/// An array with an object for each row.
fn write_json(out: &mut dyn Write, headers: &[String], rows: impl Rows) -> io::Result<()> {
    let keys = headers.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    let mut is_empty = true;
    write!(out, "[")?;
    for row in rows {
        write!(out, "{}\n  {{", if std::mem::take(&mut is_empty) { "" } else { "," })?;
        for (column, (key, cell)) in keys.iter().zip(row.as_ref()).enumerate() {
            write!(out, "{}{key}: ", if column == 0 { "" } else { ", " })?;
            match cell {
                // JSON has no word for an infinite float or one that is not a number.
                Cell::Number(digits) if digits.parse().map_or(true, f64::is_finite) => write!(out, "{digits}")?,
                _ => serde_json::to_writer(&mut *out, cell.text())?,
            }
        }
        write!(out, "}}")?;
    }
    writeln!(out, "{}]", if is_empty { "" } else { "\n" })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(format: Format) -> String {
        let mut grid = Grid::new(["name", "n"]);
        grid.push(["=1+1".into(), Cell::number(-12)]);
        grid.push(["a,\"é\"\u{1b}".into(), Cell::number(f32::NAN)]);
        grid.render(format, Style::PLAIN)
    }

    #[test]
    fn text_stays_text_in_every_format() {
        assert_eq!(sample(Format::Table), "name           n\n=1+1         -12\na,\"é\"\\u{1b}  NaN\n");
        assert_eq!(sample(Format::Csv), "name,n\n'=1+1,-12\n\"a,\"\"é\"\"\u{1b}\",NaN\n");
        let parsed: serde_json::Value = serde_json::from_str(&sample(Format::Json)).unwrap();
        assert_eq!(parsed, serde_json::json!([{"name": "=1+1", "n": -12}, {"name": "a,\"é\"\u{1b}", "n": "NaN"}]));
    }
}
