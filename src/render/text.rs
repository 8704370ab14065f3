//! Colour, short names, counts and escapes, which every renderer needs.

use std::borrow::Cow;
use std::io::{self, Write};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Whether text for a terminal may carry colour.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub colour: bool,
}

impl Style {
    pub const PLAIN: Self = Self { colour: false };

    fn paint(self, code: u8, text: &str) -> String {
        if self.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }

    pub fn bold(self, text: &str) -> String {
        self.paint(1, text)
    }

    pub fn dim(self, text: &str) -> String {
        self.paint(2, text)
    }

    pub fn bad(self, text: &str) -> String {
        self.paint(31, text)
    }

    pub fn good(self, text: &str) -> String {
        self.paint(32, text)
    }

    pub fn doubtful(self, text: &str) -> String {
        self.paint(33, text)
    }
}

/// What `write` writes, as a text.
pub fn written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("memory takes every write");
    String::from_utf8(bytes).expect("only text was written")
}

/// `1 class`, `2 classes`, `3 dependencies`.
pub fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ies"),
        None if noun.ends_with(['s', 'x']) || noun.ends_with("ch") => format!("{number} {noun}es"),
        None => format!("{number} {noun}s"),
    }
}

/// As many of `names` as `width` columns hold, and how many more there are. One that is too long loses its end.
pub fn fit(names: &[String], width: usize) -> String {
    let more =
        |shown: usize| if shown < names.len() { format!(" and {} more", names.len() - shown) } else { "".into() };
    let mut used = 0;
    let fits = |&(index, name): &(usize, &String)| {
        used += name.width() + if index > 0 { 2 } else { 0 };
        used + more(index + 1).len() <= width
    };
    match (names.iter().enumerate().take_while(fits).count(), names.first()) {
        (0, Some(first)) => {
            let mut left = width.saturating_sub(more(1).len() + 1);
            let kept =
                first.chars().take_while(|c| left.checked_sub(c.width().unwrap_or(0)).map(|n| left = n).is_some());
            kept.chain(['…']).collect::<String>() + &more(1)
        }
        (shown, _) => names[..shown].join(", ") + &more(shown),
    }
}

/// Joins pieces, each with its width, by spaces. Later lines are indented further than the first.
pub fn wrap(pieces: Vec<(usize, String)>, indent: usize, width: usize) -> Vec<String> {
    let (mut lines, mut used) = (Vec::<String>::new(), 0);
    for (columns, piece) in pieces {
        match lines.last_mut().filter(|_| used + 1 + columns <= width) {
            Some(line) => {
                *line += &format!(" {piece}");
                used += 1 + columns;
            }
            None => {
                let indent = if lines.is_empty() { indent } else { 3 * indent };
                lines.push(" ".repeat(indent) + &piece);
                used = indent + columns;
            }
        }
    }
    lines
}

/// Spells out control characters, which would otherwise drive the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    text.chars().map(|c| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() }).collect()
}

/// Makes `text` safe between tags and in quoted attributes of XML, SVG and HTML.
pub fn escape_xml(text: &str) -> String {
    // XML 1.0 cannot hold these, even as references.
    let is_illegal = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace(is_illegal, "\u{fffd}")).into_owned()
}

/// Makes `text` plain text on one line of GitHub's or GitLab's Markdown, in a table too. It mentions nobody.
pub fn escape_markdown(text: &str) -> String {
    let characters: Vec<char> = printable(text).chars().collect();
    let is_letter =
        |index: Option<usize>| index.and_then(|at| characters.get(at)).is_some_and(|it| it.is_alphanumeric());
    let escaped = characters.iter().enumerate().map(|(at, character)| match character {
        '_' if is_letter(at.checked_sub(1)) && is_letter(Some(at + 1)) => "_".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{character}"),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '@' => "@&#8203;".into(),
        _ => character.to_string(),
    });
    escaped.collect()
}
