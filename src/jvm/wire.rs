//! What goes through the pipes to and from a JVM; `jvm/runtime/rolecall/Channel.java` is the other end.

use std::io::{self, Read};

/// No message has a longer part, so a longer one means that something else wrote to the pipe.
const PART_LIMIT: usize = 1 << 28;

#[derive(Default)]
pub struct Message(pub Vec<u8>);

impl Message {
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn int(&mut self, number: i32) -> &mut Self {
        self.raw(&number.to_be_bytes())
    }

    pub fn count(&mut self, count: usize) -> &mut Self {
        self.int(count as i32)
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.count(bytes.len()).raw(bytes)
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    pub fn list<T>(
        &mut self,
        items: &[T],
        mut item: impl for<'m> FnMut(&'m mut Self, &T) -> &'m mut Self,
    ) -> &mut Self {
        items.iter().fold(self.count(items.len()), |message, each| item(message, each))
    }
}

pub trait Receive: Read {
    fn int(&mut self) -> io::Result<i32> {
        let mut bytes = [0; 4];
        self.read_exact(&mut bytes).map(|()| i32::from_be_bytes(bytes))
    }

    fn part(&mut self) -> io::Result<Vec<u8>> {
        let length = usize::try_from(self.int()?).ok().filter(|&length| length <= PART_LIMIT);
        let mut bytes = vec![0; length.ok_or(io::ErrorKind::InvalidData)?];
        self.read_exact(&mut bytes).map(|()| bytes)
    }

    fn text(&mut self) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.part()?).into_owned())
    }
}

impl<R: Read> Receive for R {}
