//! A stream of text in any encoding, as UTF-8 with a count of its lines.

use std::io::{self, BufRead, ErrorKind, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const CHUNK_BYTES: usize = 1 << 16;
/// The XML reader holds a whole tag, text or comment in memory.
const ITEM_LIMIT_MIB: usize = 16;

pub struct Lines<R> {
    inner: R,
    decoder: Option<Decoder>,
    raw: Vec<u8>,
    text: Vec<u8>,
    position: usize,
    is_finished: bool,
    ended_with_return: bool,
    /// The bytes handed out since [`Lines::mark`].
    item_bytes: usize,
    line: u32,
}

/// By the byte order mark, the zeros of UTF-16, or the XML declaration.
fn encoding_of(start: &[u8]) -> &'static Encoding {
    let declared = || {
        let declaration = String::from_utf8_lossy(start.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?);
        let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
        // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
        Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())
    };
    match start {
        [1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, ..] => UTF_16BE,
        _ => declared().unwrap_or(UTF_8),
    }
}

impl<R: Read> Lines<R> {
    pub fn new(inner: R) -> Self {
        let (raw, text) = (vec![0; CHUNK_BYTES], Vec::new());
        Self {
            inner,
            decoder: None,
            raw,
            text,
            position: 0,
            is_finished: false,
            ended_with_return: false,
            item_bytes: 0,
            line: 1,
        }
    }

    /// The line on which the next item starts.
    pub fn mark(&mut self) -> u32 {
        self.item_bytes = 0;
        self.line
    }

    fn refill(&mut self) -> io::Result<()> {
        let mut length = 0;
        // The first bytes decide the encoding, and a pipe may give them one by one.
        while !self.is_finished
            && (length == 0 || self.decoder.is_none() && length < 200 && !self.raw[..length].contains(&b'>'))
        {
            match self.inner.read(&mut self.raw[length..]) {
                Ok(read) => (length, self.is_finished) = (length + read, read == 0),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        let mut raw = &self.raw[..length];
        let decoder = self.decoder.get_or_insert_with(|| encoding_of(raw).new_decoder());
        self.text.resize(3 * CHUNK_BYTES + 32, 0);
        let (result, read, mut written) =
            decoder.decode_to_utf8_without_replacement(raw, &mut self.text, self.is_finished);
        if let DecoderResult::Malformed(bad, after) = result {
            if decoder.encoding() != UTF_8 {
                return Err(io::Error::other(format!("the text is not valid {}", decoder.encoding().name())));
            }
            // As for every text that we read, what is not UTF-8 is taken as Windows-1252.
            raw = &raw[read.saturating_sub(usize::from(bad + after))..];
            *decoder = WINDOWS_1252.new_decoder_without_bom_handling();
            written += decoder.decode_to_utf8(raw, &mut self.text[written..], self.is_finished).2;
        }
        self.text.truncate(written);
        self.position = 0;
        if self.ended_with_return || memchr::memchr(b'\r', &self.text).is_some() {
            let after_return = &mut self.ended_with_return;
            self.text.retain_mut(|byte| {
                let is_rest_of_pair = std::mem::replace(after_return, *byte == b'\r') && *byte == b'\n';
                *byte = if *byte == b'\r' { b'\n' } else { *byte };
                !is_rest_of_pair
            });
        }
        Ok(())
    }
}

impl<R: Read> BufRead for Lines<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.position == self.text.len() && !self.is_finished {
            if self.item_bytes > ITEM_LIMIT_MIB << 20 {
                return Err(io::Error::other(format!(
                    "a tag or text is longer than the limit of {ITEM_LIMIT_MIB} MiB"
                )));
            }
            self.refill()?;
        }
        Ok(&self.text[self.position..])
    }

    fn consume(&mut self, amount: usize) {
        let lines = memchr::memchr_iter(b'\n', &self.text[self.position..][..amount]).count();
        self.line = self.line.saturating_add(lines as u32);
        self.position += amount;
        self.item_bytes += amount;
    }
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
