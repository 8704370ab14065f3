//! Reading a trace in any of its forms, one event at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::time::Duration;

use super::decode::Decoder;
use super::format::{CHUNK_LIMIT, Damage, MAGIC, VERSION};
use super::import::Importer;
use super::runs::Runs;
use super::{Catalog, Event};
use crate::diagnostic::{Diagnostic, Result};

pub(super) type Bytes = Box<dyn BufRead + Send>;

/// What a source of records gave.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Piece {
    RunStart,
    Records,
    /// The source ended inside these records.
    LastRecords,
    RunEnd,
    Nothing,
}

enum Records {
    Binary(Bytes),
    Text(Box<Importer>),
}

/// Streams the events of a binary, JSON Lines or CSV trace, told apart by their content.
/// Its memory follows the live objects and the open calls, not the trace's length.
///
/// `while let Some(event) = reader.next_event()? { ... }`, then show [`Reader::warnings`].
pub struct Reader {
    name: String,
    records: Records,
    decoder: Decoder,
    piece: Piece,
    in_run: bool,
    cut: bool,
    stops_with_run: bool,
}

impl Reader {
    /// A file, or a folder with a file for each run.
    pub fn open(path: &Path) -> Result<Self> {
        if path.is_dir() {
            let runs = Runs::in_folder(path).map_err(|error| Diagnostic::io("read", path, error))?;
            if runs.is_empty() {
                return Err(unreadable(&path.display().to_string(), "it is a folder with no .rct file"));
            }
            return Self::new(path.display().to_string(), runs);
        }
        let file = File::open(path).map_err(|error| Diagnostic::io("read", path, error))?;
        Self::new(path.display().to_string(), file)
    }

    /// As [`Self::open`], and `-` is standard input. For those who read a trace once.
    pub fn open_or_stdin(path: &Path) -> Result<Self> {
        if path.as_os_str() == "-" { Self::new("stdin", io::stdin()) } else { Self::open(path) }
    }

    /// Reads a file that is being written, waiting at its end for as long as `is_growing` says so.
    pub fn follow(path: &Path, is_growing: impl FnMut() -> bool + Send + 'static) -> Result<Self> {
        let file = File::open(path).map_err(|error| Diagnostic::io("read", path, error))?;
        Self::new(path.display().to_string(), Growing { file, is_growing })
    }

    /// Reads a file that is being written until its first run ends.
    pub fn follow_run(path: &Path) -> Result<Self> {
        Ok(Self { stops_with_run: true, ..Self::follow(path, || true)? })
    }

    /// `name` is what messages call the trace.
    pub fn new(name: impl Into<String>, mut input: impl Read + Send + 'static) -> Result<Self> {
        let name = name.into();
        let mut start = Vec::new();
        input.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start).map_err(|error| unreadable(&name, error))?;
        if start.is_empty() {
            return Err(unreadable(&name, "it is empty"));
        }
        let is_binary = MAGIC.starts_with(&start);
        let bytes: Bytes = Box::new(BufReader::new(io::Cursor::new(start).chain(input)));
        let records =
            if is_binary { Records::Binary(bytes) } else { Records::Text(Box::new(Importer::new(&name, bytes)?)) };
        Ok(Self {
            name,
            records,
            decoder: Decoder::default(),
            piece: Piece::RunStart,
            in_run: true,
            cut: false,
            stops_with_run: false,
        })
    }

    #[inline]
    pub fn next_event(&mut self) -> Result<Option<Event<'_>>> {
        let step = self.decoder.advance();
        Ok((step == Ok(true) || self.read_on(step)?).then(|| self.decoder.event()))
    }

    #[cold]
    fn read_on(&mut self, mut step: Result<bool, Damage>) -> Result<bool> {
        crate::limits::check()?;
        loop {
            match step {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(Damage::Short) if self.piece == Piece::LastRecords => {}
                Err(Damage::Short) => return Err(self.damaged("a record runs over the end of its chunk")),
                Err(Damage::Bad(cause)) => return Err(self.damaged(cause)),
            }
            let input = &mut self.decoder.input;
            input.bytes.clear();
            input.at = 0;
            let is_first = self.piece == Piece::RunStart;
            if self.piece != Piece::Nothing {
                self.piece = match &mut self.records {
                    Records::Binary(bytes) => read_piece(bytes, &mut input.bytes).map_err(|error| {
                        unreadable(&self.name, format!("after event {}, {error}", self.decoder.count))
                    })?,
                    Records::Text(importer) => importer.read_piece(&mut input.bytes)?,
                };
            }
            match self.piece {
                Piece::RunStart => {
                    self.cut |= self.in_run && !is_first;
                    self.in_run = true;
                    self.decoder.start_run();
                }
                Piece::Records | Piece::LastRecords => self.in_run = true,
                Piece::RunEnd if self.stops_with_run => (self.in_run, self.piece) = (false, Piece::Nothing),
                Piece::RunEnd => self.in_run = false,
                Piece::Nothing => {
                    self.cut |= self.in_run;
                    return Ok(false);
                }
            }
            step = self.decoder.advance();
        }
    }

    fn damaged(&self, cause: &str) -> Diagnostic {
        unreadable(&self.name, format!("it is damaged after event {}: {cause}", self.decoder.count))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn catalog(&self) -> &Catalog {
        &self.decoder.tables.catalog
    }

    pub fn events_read(&self) -> u64 {
        self.decoder.count
    }

    /// The most objects that were ever seen and not yet collected, which is what a reader's memory follows.
    pub fn most_alive(&self) -> u32 {
        self.decoder.tables.most_alive()
    }

    /// Whether a run stops short of its end. Known once all events are read.
    pub fn is_cut(&self) -> bool {
        self.cut
    }

    /// What whoever relies on the trace should know, once all events are read.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if let [first, rest @ ..] = &self.catalog().notes[..] {
            let more = if rest.is_empty() { String::new() } else { format!(" (and {} more notes)", rest.len()) };
            warnings.push(Diagnostic::warning("trace-incomplete", format!("{}: {first}{more}", self.name)));
        }
        if self.cut {
            let message = format!("{} is cut short; its {} whole events were read", self.name, self.decoder.count);
            let help = "the program was killed, halted or is still running, or the disk was full";
            warnings.push(Diagnostic::warning("trace-cut", message).help(help));
        }
        warnings
    }
}

pub(super) fn unreadable(name: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("bad-trace", format!("cannot read the trace {name}: {cause}"))
}

/// Reads a run's header, or a chunk into the empty `records`.
pub(super) fn read_piece(input: &mut dyn Read, records: &mut Vec<u8>) -> io::Result<Piece> {
    let mut word = |input: &mut dyn Read| -> io::Result<Result<[u8; 4], Piece>> {
        input.take(4).read_to_end(records)?;
        let short = if records.is_empty() { Piece::Nothing } else { Piece::LastRecords };
        let word = records[..].try_into().map_err(|_| short);
        records.clear();
        Ok(word)
    };
    let head = match word(input)? {
        Ok(head) => head,
        Err(piece) => return Ok(piece),
    };
    if head == MAGIC[..4] {
        return match word(input)? {
            Err(_) => Ok(Piece::LastRecords),
            Ok(rest) if rest[..3] != MAGIC[4..] => Err(io::Error::other("a run's header is damaged")),
            Ok([.., VERSION]) => Ok(Piece::RunStart),
            Ok([.., version]) => Err(io::Error::other(format!(
                "it is in version {version} of the format, and this rolecall reads version {VERSION}"
            ))),
        };
    }
    let length = u32::from_le_bytes(head) as usize;
    if length > CHUNK_LIMIT {
        return Err(io::Error::other("it is damaged: a chunk is over the limit of 16 MiB"));
    }
    records.reserve(length);
    input.take(length as u64).read_to_end(records)?;
    Ok(match length {
        0 => Piece::RunEnd,
        _ if records.len() == length => Piece::Records,
        _ => Piece::LastRecords,
    })
}

struct Growing<F> {
    file: File,
    is_growing: F,
}

impl<F: FnMut() -> bool> Read for Growing<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.file.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            if !(self.is_growing)() {
                // The last bytes may have come in between.
                return self.file.read(buffer);
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trace::{Form, What, export};

    fn reader(text: String) -> Reader {
        Reader::new("t", io::Cursor::new(text)).unwrap()
    }

    #[test]
    fn an_object_is_collected_only_after_the_calls_that_have_it() {
        let rows = "event,thread,method,object,args
            call,a,A#f(A),@1,@2
            call,b,A#g(),@1,
            collect,,,@1,
            collect,,,@2,
            return,a,,,
            collect,,,@3,
            return,b,,,
            collect,,,@4,";
        let (mut reader, mut seen) = (reader(rows.into()), Vec::new());
        while let Some(event) = reader.next_event().unwrap() {
            seen.push(if let What::Collect(object) = event.what {
                object.id.to_string()
            } else {
                event.kind().name().into()
            });
        }
        assert_eq!(seen.join(" "), "call call return 2 3 return 1 4");
        assert_eq!(reader.most_alive(), 3);
    }

    #[test]
    fn a_long_chain_of_supertypes_is_exported() {
        let classes: String = (0..20_000).map(|at| format!("class,C{at},C{},\n", at + 1)).collect();
        let (text, mut out) = (format!("event,class,supers,method\n{classes}invoke,,,C0#f()\n"), Vec::new());
        export(&mut reader(text), Form::JsonLines, &mut out).unwrap().unwrap();
        let out = String::from_utf8(out).unwrap();
        assert_eq!(out.lines().nth(1), Some(r#"{"event":"class","class":"C19999","supers":["C20000"]}"#));
    }

    #[test]
    fn no_damage_to_a_byte_makes_a_reader_panic() {
        let sample = include_bytes!("../../tests/cases/formats/v1/trace.rct");
        let mut rng = fastrand::Rng::with_seed(1);
        let mut refused = 0;
        for _ in 0..400 {
            let mut bytes = sample.to_vec();
            // The events are at the end, behind the definitions.
            let place = if rng.bool() { rng.usize(..bytes.len()) } else { bytes.len() - 1 - rng.usize(..1000) };
            bytes[place] = rng.u8(..);
            let read =
                Reader::new("t", io::Cursor::new(bytes)).and_then(|mut it| export(&mut it, Form::Csv, &mut io::sink()));
            refused += usize::from(read.is_err());
        }
        assert!(refused > 40, "{refused}");
    }
}
