//! Reading JSON Lines.

use std::io::{BufRead, Read};

use super::Record;
use super::encode::Encoder;
use super::reader::{Bytes, Piece, unreadable};
use super::writer::CHUNK_BYTES;
use crate::diagnostic::Result;

pub struct Importer {
    name: String,
    bytes: Bytes,
    line: u64,
    encoder: Encoder,
    has_ended: bool,
}

impl Importer {
    pub fn new(name: &str, bytes: Bytes) -> Result<Self> {
        Ok(Self { name: name.to_owned(), bytes, line: 0, encoder: Encoder::default(), has_ended: false })
    }

    pub fn read_piece(&mut self, records: &mut Vec<u8>) -> Result<Piece> {
        let mut line = String::new();
        while self.encoder.out.len() < CHUNK_BYTES {
            line.clear();
            self.line += 1;
            let refuse = |cause: String| unreadable(&self.name, format!("line {}: {cause}", self.line));
            if self.bytes.by_ref().take(1 << 20).read_line(&mut line).map_err(|error| refuse(error.to_string()))? == 0 {
                break;
            }
            if !line.trim().is_empty() {
                let record: Record = serde_json::from_str(&line).map_err(|error| refuse(error.to_string()))?;
                self.encoder.add(&record).map_err(refuse)?;
            }
        }
        std::mem::swap(records, &mut self.encoder.out);
        Ok(match records.is_empty() {
            false => Piece::Records,
            true if self.encoder.is_cut || std::mem::replace(&mut self.has_ended, true) => Piece::Nothing,
            true => Piece::RunEnd,
        })
    }
}
