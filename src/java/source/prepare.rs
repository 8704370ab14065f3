//! The pass before the parser: everything lexical that the grammar gets wrong or is slow at.
//!
//! Comments go and literals shrink to one token, but every line end stays, so a line of the result is the same line
//! of the file. A map from offsets leads back to each literal's text.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr2, memchr3, memmem};
use serde::{Deserialize, Serialize};

use super::outline::Primitive;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub line: u32,
    pub message: String,
}

/// Stands for `\u000a` or `\u000d`, which end a comment but not a line of the file. It is never part of UTF-8.
pub const ESCAPED_LINE_END: u8 = 0xFF;

pub const STRING_TOKEN: &str = "'s'";
const CHARACTER_TOKEN: &str = "'c'";

pub struct Prepared<'a> {
    pub text: String,
    unescaped: Cow<'a, [u8]>,
    /// The offset in `text` of each literal's token, and the range in `unescaped` of the literal with its quotes.
    literals: Vec<(u32, Range<u32>)>,
    /// The offsets in `text` at which comments stood.
    pub comments: Vec<u32>,
    /// How many characters stand outside comments and literals that Java has no use for.
    pub stray_count: usize,
    pub problems: Vec<Problem>,
}

impl<'a> Prepared<'a> {
    pub fn new(source: &'a str) -> Self {
        let unescaped = unescape(source.trim_start_matches('\u{feff}'));
        let mut scanner = Scanner { input: &unescaped, ..Scanner::default() };
        scanner.output.reserve(source.len() / 2);
        scanner.run();
        let Scanner { output, literals, comments, control_count, problems, .. } = scanner;
        let text = String::from_utf8(output).expect("the text is cut only at ASCII bytes");
        let stray_count = control_count + memchr::memchr3_iter(b'#', b'`', b'\\', text.as_bytes()).count();
        Self { text, unescaped, literals, comments, stray_count, problems }
    }

    /// A literal counts once, and an operator once for each of its characters.
    pub fn token_count(&self) -> usize {
        let pieces = self.text.as_bytes().chunk_by(|&one, &next| is_word_byte(one) && is_word_byte(next));
        pieces.filter(|piece| !b" \n'".contains(&piece[0])).count()
    }

    pub fn literal_at(&self, offset: u32) -> Option<&[u8]> {
        let range = &self.literals[self.literals.binary_search_by_key(&offset, |literal| literal.0).ok()?].1;
        Some(&self.unescaped[range.start as usize..range.end as usize])
    }

    /// The width of the blank space at the start of each line of the file.
    pub fn indentations(&self) -> Vec<usize> {
        let text = String::from_utf8_lossy(&self.unescaped).replace("\r\n", "\n");
        let width = |line: &str| {
            let blanks = line.bytes().take_while(|byte| b" \t".contains(byte));
            blanks.fold(0, |width, blank| if blank == b'\t' { width / 8 * 8 + 8 } else { width + 1 })
        };
        text.split(['\n', '\r']).map(width).collect()
    }

    /// Puts `piece` at each of the ascending `offsets`.
    pub fn insert(&mut self, offsets: &[usize], piece: &str) {
        let cuts = || offsets.iter().copied();
        let parts =
            [0].into_iter().chain(cuts()).zip(cuts().chain([self.text.len()])).map(|(from, to)| &self.text[from..to]);
        self.text = parts.collect::<Vec<_>>().join(piece);
        for offset in self.literals.iter_mut().map(|literal| &mut literal.0).chain(&mut self.comments) {
            *offset += (offsets.partition_point(|&cut| cut <= *offset as usize) * piece.len()) as u32;
        }
    }

    /// What the parser reads: `text`, with the words that it would misread overwritten in place.
    pub fn masked(&self) -> Vec<u8> {
        let text = self.text.as_bytes();
        let mut masked = text.to_vec();
        for at in words(text, "enum").filter(|&at| !declares_enum(&text[at + "enum".len()..])) {
            masked[at] = b'$';
        }
        for at in words(text, "assert").filter(|&at| may_be_named_assert(&text[..at], &text[at + "assert".len()..])) {
            masked[at] = b'$';
        }
        // The grammar takes these for names, but not at the start of a qualified type or of a variable's declaration.
        for word in ["module", "open", "record", "sealed", "when", "with"] {
            let is_type = |&at: &usize| {
                text.get(at + word.len()) == Some(&b'.') || declares_variable(&text[..at], &text[at + word.len()..])
            };
            words(text, word).filter(is_type).for_each(|at| masked[at] = b'$');
        }
        // `(a.b) - 1` would be read as a cast. As a number the name cannot be a type, and lowering reads it back.
        for sign in memchr::memchr2_iter(b'+', b'-', text) {
            if let Some(name) = parenthesised_name(&text[..sign]).filter(|_| text.get(sign + 1) != Some(&b'>')) {
                masked[name].fill(b'1');
            }
        }
        masked
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn words<'t>(text: &'t [u8], word: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_word = move |at: usize| text.get(at).copied().is_some_and(is_word_byte);
    memmem::find_iter(text, word).filter(move |&at| !is_word(at.wrapping_sub(1)) && !is_word(at + word.len()))
}

fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    text.split_at(text.iter().take_while(|&&byte| is_word_byte(byte)).count())
}

fn declares_enum(after: &[u8]) -> bool {
    let (name, rest) = split_word(after);
    !name.is_empty() && (rest.trim_ascii_start().starts_with(b"{") || split_word(rest).0 == b"implements")
}

/// Whether the word between the two is the type in `{ word name = `.
fn declares_variable(before: &[u8], after: &[u8]) -> bool {
    let (name, rest) = split_word(after);
    matches!(before.trim_ascii_end().last(), Some(b';' | b'{' | b'}' | b'('))
        && !name.is_empty()
        && matches!(rest.trim_ascii_start().first(), Some(b'=' | b';' | b',' | b':'))
}

/// `assert(x);` is read as a call. The resolver takes it for an assertion unless a method has that name.
fn may_be_named_assert(before: &[u8], after: &[u8]) -> bool {
    let before = before.trim_ascii_end();
    let previous_word = &before[before.len() - before.iter().rev().take_while(|&&byte| is_word_byte(byte)).count()..];
    let starts_statement = matches!(before.last(), Some(b';' | b'{' | b'}' | b')' | b':'));
    if !starts_statement && previous_word != b"else" && previous_word != b"do" {
        return true;
    }
    let after = after.trim_ascii_start();
    match after {
        [b'(', ..] => {
            let mut depth = 0;
            let close = after.iter().take_while(|&&byte| byte != b';').position(|&byte| {
                depth += i32::from(byte == b'(') - i32::from(byte == b')');
                depth == 0
            });
            close.is_some_and(|close| after[close + 1..].trim_ascii_start().starts_with(b";"))
        }
        [b'.', next, ..] => !next.is_ascii_digit(),
        [b'=' | b'[' | b';' | b')' | b',', ..] => true,
        _ => false,
    }
}

/// The range of the name, if `text` ends in a dotted name between parentheses.
fn parenthesised_name(text: &[u8]) -> Option<Range<usize>> {
    let inside = text.trim_ascii_end().strip_suffix(b")")?.trim_ascii_end();
    let length = inside.iter().rev().take_while(|&&byte| is_word_byte(byte) || b". ".contains(&byte)).count();
    let start = inside.len() - inside[inside.len() - length..].trim_ascii_start().len();
    let is_name = |part: &str| {
        part.starts_with(|first: char| !first.is_ascii_digit())
            && !part.contains(' ')
            && Primitive::named(part).is_none()
            && !matches!(part, "this" | "super" | "class" | "null" | "true" | "false")
    };
    let name = std::str::from_utf8(&inside[start..]).ok()?;
    (inside[..start].trim_ascii_end().ends_with(b"(") && name.split('.').map(str::trim_ascii).all(is_name))
        .then_some(start..inside.len())
}

/// Translates `\u` escapes (JLS 3.3).
fn unescape(source: &str) -> Cow<'_, [u8]> {
    let bytes = source.as_bytes();
    let (mut output, mut copied) = (Vec::new(), 0);
    for at in memmem::find_iter(bytes, b"\\u") {
        let is_escaped = at < copied || bytes[copied..at].iter().rev().take_while(|&&b| b == b'\\').count() % 2 == 1;
        let Some((unit, mut end)) = code_unit(bytes, at).filter(|_| !is_escaped) else { continue };
        output.extend_from_slice(&bytes[copied..at]);
        let low = code_unit(bytes, end).filter(|low| (0xD800..0xDC00).contains(&unit) && low.0 >> 10 == 0x37);
        end = low.map_or(end, |low| low.1);
        match char::decode_utf16([unit].into_iter().chain(low.map(|low| low.0))).next().and_then(Result::ok) {
            Some('\n' | '\r') => output.push(ESCAPED_LINE_END),
            other => output.extend(other.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut [0; 4]).bytes()),
        }
        copied = end;
    }
    if copied == 0 {
        return Cow::Borrowed(bytes);
    }
    output.extend_from_slice(&bytes[copied..]);
    Cow::Owned(output)
}

/// The value and the end of the escape at `at`.
fn code_unit(bytes: &[u8], at: usize) -> Option<(u16, usize)> {
    let start = at + 2 + bytes[at..].strip_prefix(b"\\u")?.iter().take_while(|&&byte| byte == b'u').count();
    let digits = bytes.get(start..start + 4)?;
    let unit = digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))?;
    Some((unit, start + 4))
}

#[derive(Default)]
struct Scanner<'a> {
    input: &'a [u8],
    at: usize,
    lines_ended: u32,
    control_count: usize,
    output: Vec<u8>,
    literals: Vec<(u32, Range<u32>)>,
    comments: Vec<u32>,
    problems: Vec<Problem>,
}

impl Scanner<'_> {
    fn run(&mut self) {
        while let Some(&byte) = self.input.get(self.at) {
            let rest = &self.input[self.at..];
            match byte {
                b'\n' | b'\r' => self.skip(1),
                b' ' | b'\t' | 0x0B | 0x0C | 0x1A | ESCAPED_LINE_END => {
                    self.at += 1;
                    self.separate();
                }
                // Java ignores these within a name.
                0..b' ' | 0x7F => {
                    self.at += 1;
                    // Some editors pad a file with NULs.
                    self.control_count += usize::from(byte != 0);
                }
                b'/' if rest.starts_with(b"//") => {
                    self.comments.push(self.output.len() as u32);
                    self.at += memchr3(b'\n', b'\r', ESCAPED_LINE_END, rest).unwrap_or(rest.len());
                }
                b'/' if rest.starts_with(b"/*") => {
                    self.comments.push(self.output.len() as u32);
                    let length = memmem::find(&rest[2..], b"*/").map(|end| end + 4);
                    let length = self.closed(length, rest.len(), "comment");
                    self.skip(length);
                    self.separate();
                }
                b'"' | b'\'' => self.literal(),
                _ => {
                    self.output.push(byte);
                    self.at += 1;
                }
            }
        }
    }

    fn separate(&mut self) {
        if !matches!(self.output.last(), Some(b' ' | b'\n')) {
            self.output.push(b' ');
        }
    }

    /// Drops `length` bytes but for their line ends.
    fn skip(&mut self, length: usize) {
        let end = self.at + length;
        while let Some(found) = memchr2(b'\n', b'\r', &self.input[self.at..end]) {
            self.at += found + 1;
            if !self.input[self.at - 1..].starts_with(b"\r\n") {
                self.output.push(b'\n');
                self.lines_ended += 1;
            }
        }
        self.at = end;
    }

    fn closed(&mut self, length: Option<usize>, otherwise: usize, what: &str) -> usize {
        length.unwrap_or_else(|| {
            self.problems.push(Problem { line: self.lines_ended + 1, message: format!("this {what} is not closed") });
            otherwise
        })
    }

    fn literal(&mut self) {
        let rest = &self.input[self.at..];
        let quote = &rest[..if rest.starts_with(b"\"\"\"") { 3 } else { 1 }];
        let ends_line = |at: usize| rest.get(at).is_none_or(|byte| quote.len() == 1 && matches!(byte, b'\n' | b'\r'));
        let mut end = quote.len();
        while !ends_line(end) && !rest[end..].starts_with(quote) {
            end += if rest[end] == b'\\' && !ends_line(end + 1) { 2 } else { 1 };
        }
        let is_closed = !ends_line(end);
        let length = self.closed(is_closed.then_some(end + quote.len()), end, "literal");
        if is_closed {
            self.literals.push((self.output.len() as u32, self.at as u32..(self.at + length) as u32));
        }
        self.output.extend(if quote == b"'" { CHARACTER_TOKEN } else { STRING_TOKEN }.bytes());
        self.skip(length);
    }
}
