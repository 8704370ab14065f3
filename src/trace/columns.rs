//! A record as a row of CSV. The columns are the keys of JSON Lines, and lists are separated by spaces.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use itertools::Itertools;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::{Datum, Record, RecordKind};
use crate::facts::sheet;
use crate::symbol::Symbol;

pub const HEADER: [&str; 17] = [
    "event", "thread", "method", "field", "object", "class", "args", "value", "caller", "from", "line", "flags",
    "supers", "fields", "file", "text", "version",
];

pub fn named(cell: &str) -> Option<&'static str> {
    HEADER.into_iter().find(|name| name.eq_ignore_ascii_case(cell.trim()))
}

pub fn write(out: &mut dyn Write, record: &Record) -> io::Result<()> {
    fn cell<T: Display>(items: impl IntoIterator<Item = T>) -> String {
        let text = items.into_iter().map(|item| item.to_string()).join(" ");
        if text.starts_with('-') && text.parse::<f64>().is_ok() { text } else { sheet::guard(&text).into_owned() }
    }
    let cells: [String; HEADER.len()] = [
        format!("{:?}", record.event).to_lowercase(),
        cell(record.thread),
        cell(record.method),
        cell(record.field),
        cell(record.object),
        cell(record.class),
        cell(&record.args),
        cell(record.value),
        cell(record.caller),
        cell(record.from),
        cell(record.line),
        cell(&record.flags),
        cell(&record.supers),
        cell(&record.fields),
        cell(record.file),
        // An empty cell is no text at all.
        record.text.as_ref().map_or_else(String::new, |text| if text.is_empty() { "'".into() } else { cell([text]) }),
        cell(record.version),
    ];
    sheet::write_row(out, cells.iter())
}

/// `names` has the column of each cell.
pub fn read<'c>(names: &[Option<&str>], cells: impl ExactSizeIterator<Item = Cow<'c, str>>) -> Result<Record, String> {
    let width = names.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let count = cells.len();
    let uneven = || format!("this row has {count} cells, and the header {width}");
    if count < width {
        return Err(uneven());
    }
    let (mut record, mut event) = (Record::default(), None);
    for (place, raw) in cells.enumerate().filter(|(_, raw)| !raw.is_empty()) {
        let name = names.get(place).copied().flatten();
        if name == Some("text") {
            record.text = Some(if raw == "'" { String::new() } else { sheet::unguard(&raw).into_owned() });
            continue;
        }
        let text = &*sheet::unguard(raw.trim());
        let symbol = || Some(Symbol::intern(text));
        let symbols = || text.split_whitespace().map(Symbol::intern).collect();
        // Data frames write a column of whole numbers so if it has gaps.
        let number = || {
            text.strip_suffix(".0")
                .unwrap_or(text)
                .parse()
                .map(Some)
                .map_err(|_| format!("`{text}` is not a whole number"))
        };
        match name.unwrap_or_default() {
            _ if text.is_empty() => {}
            "event" => {
                let kind = RecordKind::deserialize(StrDeserializer::<Error>::new(&text.to_lowercase()));
                event = Some(kind.map_err(|error| error.to_string().replace("variant", "event"))?);
            }
            "thread" => record.thread = symbol(),
            "method" => record.method = symbol(),
            "field" => record.field = symbol(),
            "object" => record.object = Some(Datum::parse(text)?),
            "class" => record.class = symbol(),
            "args" => record.args = text.split_whitespace().map(Datum::parse).collect::<Result<_, _>>()?,
            "value" => record.value = Some(Datum::parse(text)?),
            "caller" => record.caller = symbol(),
            "from" => record.from = Some(Datum::parse(text)?),
            "line" => record.line = number()?,
            "flags" => record.flags = symbols(),
            "supers" => record.supers = symbols(),
            "fields" => record.fields = symbols(),
            "file" => record.file = symbol(),
            "version" => record.version = number()?,
            _ => return Err(uneven()),
        }
    }
    Ok(Record { event: event.ok_or("this row has no `event`")?, ..record })
}
