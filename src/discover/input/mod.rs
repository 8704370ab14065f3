//! Where a mapping's events come from.

mod attributes;
mod text;
mod trace;
mod xml;

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use itertools::Itertools;

use super::net::{Net, Route};
use crate::diagnostic::{Diagnostic, Result};
use crate::trace::Reader;

/// How far we look for the `<` that XML starts with.
const BLANK_LIMIT: usize = 1 << 16;

pub enum Events {
    Xml { name: String, bytes: Box<dyn Read> },
    Trace(Box<Reader>),
}

impl Events {
    pub fn open(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Ok(Self::Trace(Box::new(Reader::open(path)?)));
        }
        let file = File::open(path).map_err(|error| Diagnostic::io("read", path, error))?;
        Self::new(path.display().to_string(), file)
    }

    /// XML or a trace, told apart by their content. Events are taken as they come, so `input` may be a pipe.
    pub fn new(name: String, mut input: impl Read + Send + 'static) -> Result<Self> {
        let is_blank = |byte: &u8| byte.is_ascii_whitespace() || [0, 0xEF, 0xBB, 0xBF, 0xFE, 0xFF].contains(byte);
        let mut start = Vec::new();
        while start.last().is_none_or(is_blank) && start.len() < BLANK_LIMIT {
            let read = input.by_ref().take(1).read_to_end(&mut start);
            if read.map_err(|error| Diagnostic::io("read", Path::new(&name), error))? == 0 {
                return Err(Diagnostic::error("no-events", format!("{name} is empty")));
            }
        }
        let (is_xml, bytes) = (start.ends_with(b"<"), Cursor::new(start).chain(input));
        Ok(if is_xml {
            Self::Xml { name, bytes: Box::new(bytes) }
        } else {
            Self::Trace(Box::new(Reader::new(name, bytes)?))
        })
    }

    /// Gives the number of events, which is never 0.
    pub(super) fn feed(self, net: &mut Net, warnings: &mut Vec<Diagnostic>) -> Result<u64> {
        let (count, name) = match self {
            Self::Xml { name, bytes } => (xml::feed(&name, bytes, net)?, name),
            Self::Trace(mut reader) => (trace::feed(&mut reader, net, warnings)?, reader.name().to_owned()),
        };
        if count == 0 {
            let mut read = Route::all(net.mapping, net.plan)
                .into_iter()
                .map(|route| format!("`{}`", net.mapping.events[route.event].name));
            let error = Diagnostic::error("no-events", format!("{name} has no event of a type that the mapping reads"));
            return Err(error.help(format!("it reads {}", read.join(", "))));
        }
        Ok(count)
    }
}
