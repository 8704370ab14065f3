//! Rows under headers, as an aligned table, CSV or JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::{Format, Style, printable};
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
        if kind == Kind::Symbol { Symbol::from_id(value).into() } else { Self::number(kind.show(value)) }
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

/// Rows are shown in the order in which they were pushed.
#[derive(Clone, Debug)]
pub struct Grid {
    headers: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Grid {
    pub fn new<H: Into<String>>(headers: impl IntoIterator<Item = H>) -> Self {
        Self { headers: headers.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// The first `limit` rows of `table`. One with no columns answers whether its goal holds.
    pub fn of(table: &Table, limit: usize) -> Self {
        if table.columns().is_empty() {
            return Self { headers: vec!["holds".into()], rows: vec![vec![Cell::number(!table.is_empty())]] };
        }
        let mut grid = Self::new(table.columns().iter().map(|column| &column.name));
        for row in table.rows().take(limit) {
            grid.push(table.columns().iter().zip(row).map(|(column, &value)| Cell::of(column.kind, value)));
        }
        grid
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
        debug_assert_eq!(self.rows.last().map(Vec::len), Some(self.headers.len()));
    }

    pub fn render(&self, format: Format, style: Style) -> String {
        let mut bytes = Vec::new();
        self.write(&mut bytes, format, style).expect("memory takes every write");
        String::from_utf8(bytes).expect("only text was written")
    }

    pub fn write(&self, out: &mut dyn Write, format: Format, style: Style) -> io::Result<()> {
        match format {
            Format::Table => self.write_aligned(out, style),
            Format::Csv => self.write_csv(out),
            Format::Json => self.write_json(out),
        }
    }

    fn write_aligned(&self, out: &mut dyn Write, style: Style) -> io::Result<()> {
        let mut widths: Vec<usize> = self.headers.iter().map(|header| header.width()).collect();
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = printable(cell.text()).width().max(*width);
            }
        }
        let is_numeric = |column: usize| self.rows.iter().all(|row| matches!(row[column], Cell::Number(_)));
        let to_the_right: Vec<bool> = (0..widths.len()).map(is_numeric).collect();
        let line = |texts: &mut dyn Iterator<Item = &str>| {
            let mut line = String::new();
            for ((text, width), &to_the_right) in texts.map(printable).zip(&widths).zip(&to_the_right) {
                let padding = " ".repeat(width.saturating_sub(text.width()));
                line.extend(if to_the_right { [&padding, &*text, "  "] } else { [&*text, &padding, "  "] });
            }
            line.trim_end().to_owned()
        };
        writeln!(out, "{}", style.bold(&line(&mut self.headers.iter().map(String::as_str))))?;
        self.rows.iter().try_for_each(|row| writeln!(out, "{}", line(&mut row.iter().map(Cell::text))))
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        sheet::write_row(out, self.headers.iter().map(|header| sheet::guard(header)))?;
        self.rows.iter().try_for_each(|row| {
            let cells = row.iter().map(|cell| match cell {
                Cell::Text(text) => sheet::guard(text),
                Cell::Number(digits) => digits.into(),
            });
            sheet::write_row(out, cells)
        })
    }

    /// An array with an object for each row.
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let quoted = serde_json::to_string::<str>;
        write!(out, "[")?;
        for (index, row) in self.rows.iter().enumerate() {
            write!(out, "{}\n  {{", if index == 0 { "" } else { "," })?;
            for (column, (header, cell)) in self.headers.iter().zip(row).enumerate() {
                write!(out, "{}{}: ", if column == 0 { "" } else { ", " }, quoted(header)?)?;
                match cell {
                    // JSON has no word for an infinite float or one that is not a number.
                    Cell::Number(digits) if digits.parse().map_or(true, f64::is_finite) => write!(out, "{digits}")?,
                    _ => write!(out, "{}", quoted(cell.text())?)?,
                }
            }
            write!(out, "}}")?;
        }
        writeln!(out, "{}]", if self.rows.is_empty() { "" } else { "\n" })
    }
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
