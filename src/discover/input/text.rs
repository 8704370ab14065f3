//! A stream of text with a count of its lines.

use std::io::{self, BufRead, BufReader, Read};

use crate::files::TextStream;

/// The XML reader holds a whole tag, text or comment in memory.
const ITEM_LIMIT_MIB: usize = 16;

pub struct Lines<R> {
    pub text: TextStream<BufReader<R>>,
    follows_return: bool,
    /// The bytes handed out since [`Lines::mark`].
    item_bytes: usize,
    line: u32,
}

impl<R: Read> Lines<R> {
    pub fn new(inner: R) -> Self {
        let text = TextStream::new(BufReader::with_capacity(1 << 16, inner));
        Self { text, follows_return: false, item_bytes: 0, line: 1 }
    }

    /// The line on which the next item starts.
    pub fn mark(&mut self) -> u32 {
        self.item_bytes = 0;
        self.line
    }
}

impl<R: Read> BufRead for Lines<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.item_bytes > ITEM_LIMIT_MIB << 20 {
            return Err(io::Error::other(format!("a tag or text is longer than the limit of {ITEM_LIMIT_MIB} MiB")));
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        if amount == 0 {
            return;
        }
        let passed = self.text.fill_buf().map_or(&[][..], |text| &text[..amount]);
        let follows_return = |at: usize| at.checked_sub(1).map_or(self.follows_return, |at| passed[at] == b'\r');
        let ends = memchr::memchr2_iter(b'\n', b'\r', passed).filter(|&at| passed[at] == b'\r' || !follows_return(at));
        self.line = self.line.saturating_add(ends.count() as u32);
        self.follows_return = passed.ends_with(b"\r");
        self.item_bytes += amount;
        self.text.consume(amount);
    }
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
