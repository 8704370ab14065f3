//! Between offsets in a text and the positions that editors use.

use serde::{Deserialize, Serialize};

/// Both count from 0, and `character` in UTF-16 code units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub fn of(text: &'t str) -> Self {
        Self { text, starts: [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    /// Empty past the end.
    pub fn line(&self, line: usize) -> &'t str {
        self.starts.get(line).and_then(|&start| self.text[start..].split('\n').next()).unwrap_or_default()
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position { line, character: self.text[self.starts[line]..offset].encode_utf16().count() }
    }

    /// A position past the end of its line is that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let mut units = 0;
        let before = self.line(line).chars().take_while(|it| {
            units += it.len_utf16();
            units <= character
        });
        self.starts.get(line).map_or(self.text.len(), |start| start + before.map(char::len_utf8).sum::<usize>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf_16_units() {
        let text = "é\n𝒫⊗x\n";
        let lines = Lines::of(text);
        assert_eq!(lines.position(text.find('x').unwrap()), Position { line: 1, character: 3 });
        for (offset, _) in text.char_indices() {
            assert_eq!(lines.offset(lines.position(offset)), offset);
        }
        let offset = |line, character| lines.offset(Position { line, character });
        assert_eq!([offset(0, 9), offset(1, 1), offset(9, 0)], [2, 3, text.len()]);
    }
}
