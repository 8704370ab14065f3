//! Turning bytes into text, for every reader.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Decoder;
pub use encoding_rs::Encoding;

use crate::diagnostic::{Diagnostic, Result, Source};

const LIMIT_MIB: u64 = 64;
/// The detector takes a country as a hint. With this one, Windows-1252 wins where a few bytes are all the evidence.
const WESTERN: &[u8] = b"fr";

/// Takes Java's names too: `Cp1252`, `ISO8859_1`, `MS932`.
pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
    let lower = label.to_ascii_lowercase();
    let spellings = [lower.replace('_', "-"), lower.replace("ms", "windows-"), lower.replace(['-', '_'], ""), lower];
    let known = spellings.iter().find_map(|spelling| Encoding::for_label_no_replacement(spelling.as_bytes()));
    known.ok_or_else(|| {
        Diagnostic::error("unknown-encoding", format!("the encoding `{label}` is not known"))
            .help("use a name such as UTF-8, UTF-16LE, ISO-8859-1, windows-1252, Shift_JIS or GBK")
    })
}

/// A byte order mark decides, then the declared encoding, then the detector.
pub fn decode(bytes: &[u8], declared: Option<&'static Encoding>) -> io::Result<String> {
    let encoding = declared.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(Some(WESTERN), Utf8Detection::Allow)
    });
    let text = encoding.decode(bytes).0;
    if text.chars().take(2).any(|character| character == '\0') {
        return Err(io::Error::other("it is not text, or it is UTF-16 with no byte order mark; save it as UTF-8"));
    }
    Ok(text.into_owned())
}

/// For rules and data, where one misread character changes an answer: refuses a text that mixes two encodings.
pub fn decode_data(bytes: &[u8]) -> io::Result<String> {
    let text = decode(bytes, None)?;
    let mut lines = bytes.split(|&byte| byte == b'\n').zip(text.split('\n'));
    let is_garbled = |(saved, read): (&[u8], &str)| str::from_utf8(saved).is_ok_and(|saved| saved != read);
    match str::from_utf8(bytes) {
        Err(_) if Encoding::for_bom(bytes).is_none() && lines.any(is_garbled) => {
            let stray = bytes.split(|&byte| byte == b'\n').find(|line| str::from_utf8(line).is_err());
            let shown: String =
                String::from_utf8_lossy(stray.unwrap_or_default().trim_ascii()).chars().take(80).collect();
            Err(io::Error::other(format!(
                "it mixes UTF-8 with another encoding, in the line `{shown}`; save it as UTF-8"
            )))
        }
        _ => Ok(text),
    }
}

/// As [`decode_data`], with no copy of a large text that is plain UTF-8.
pub fn decode_owned_data(bytes: Vec<u8>) -> io::Result<String> {
    match String::from_utf8(bytes) {
        Ok(text) if !text.chars().take(2).any(|first| matches!(first, '\0' | '\u{feff}')) => Ok(text),
        Ok(text) => decode_data(text.as_bytes()),
        Err(error) => decode_data(error.as_bytes()),
    }
}

fn read_with(path: &Path, decode: impl FnOnce(&[u8]) -> io::Result<String>) -> Result<String> {
    let read = || {
        let mut bytes = Vec::new();
        if File::open(path)?.take((LIMIT_MIB << 20) + 1).read_to_end(&mut bytes)? as u64 > LIMIT_MIB << 20 {
            return Err(io::Error::other(format!("it is over the limit of {LIMIT_MIB} MiB")));
        }
        Ok(decode(&bytes)?.replace("\r\n", "\n").replace('\r', "\n"))
    };
    read().map_err(|error| Diagnostic::io("read", path, error))
}

/// Reads a source or build file of the analysed project. Every line ends in LF afterwards.
pub fn read_text(path: &Path, declared: Option<&'static Encoding>) -> Result<String> {
    read_with(path, |bytes| decode(bytes, declared))
}

/// Reads a rule file, chart, specification or configuration. Every line ends in LF afterwards.
pub fn read_source(path: &Path) -> Result<Arc<Source>> {
    Ok(Source::new(path.display().to_string(), read_with(path, decode_data)?))
}

/// A stream of text as UTF-8. It is decoded piece by piece as it comes, so a pipe can hold a dialogue.
pub struct TextStream<R> {
    inner: R,
    /// Once the stream has named its encoding.
    decoder: Option<Decoder>,
    piece: Vec<u8>,
    text: String,
    position: usize,
}

impl<R: BufRead> TextStream<R> {
    pub fn new(inner: R) -> Self {
        Self { inner, decoder: None, piece: Vec::new(), text: String::new(), position: 0 }
    }

    /// For a text whose ASCII start names its encoding, as XML's does. A byte order mark wins.
    pub fn declare(&mut self, encoding: &'static Encoding) -> io::Result<()> {
        if self.decoder.is_some() {
            return Ok(());
        }
        // What could be read byte by byte is not UTF-16, whatever it says.
        self.decoder = Some(encoding.output_encoding().new_decoder());
        self.decode_piece()
    }

    /// Stops where no character can be cut: after ASCII, but not after a digit, which GB18030 has inside characters.
    fn read_piece(&mut self) -> io::Result<()> {
        self.piece.clear();
        loop {
            let length = self.inner.fill_buf().inspect(|bytes| self.piece.extend(*bytes))?.len();
            self.inner.consume(length);
            let is_whole = self.piece.last().is_some_and(|last| last.is_ascii() && !last.is_ascii_digit());
            if length == 0 || is_whole || self.decoder.is_some() || self.piece.len() as u64 > LIMIT_MIB << 20 {
                return Ok(());
            }
        }
    }

    fn decode_piece(&mut self) -> io::Result<()> {
        self.decoder = self.decoder.take().or_else(|| Some(Encoding::for_bom(&self.piece)?.0.new_decoder()));
        let Some(decoder) = &mut self.decoder else { return decode_data(&self.piece).map(|text| self.text = text) };
        self.text = String::with_capacity(decoder.max_utf8_buffer_length(self.piece.len()).unwrap_or_default());
        let (.., is_malformed) = decoder.decode_to_string(&self.piece, &mut self.text, false);
        if is_malformed {
            return Err(io::Error::other(format!("the text is not valid {}", decoder.encoding().name())));
        }
        Ok(())
    }
}

impl<R: BufRead> BufRead for TextStream<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.position == self.text.len() {
            self.read_piece()?;
            if self.piece.is_empty() {
                break;
            }
            self.decode_piece()?;
            self.position = 0;
        }
        Ok(&self.text.as_bytes()[self.position..])
    }

    fn consume(&mut self, amount: usize) {
        self.position += amount;
    }
}

impl<R: BufRead> Read for TextStream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
