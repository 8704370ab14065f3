//! Macros, and the pieces of text that they work on.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::lexer::quote;

/// Of macros inside the arguments of macros.
const DEPTH_LIMIT: usize = 200;
const VARIABLE_ARGUMENTS: &str = "__VA_ARGS__";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// Spaces, a comment, or a line's end after a backslash.
    Blank,
    Word,
    Other,
    /// Where the text of the macro of this name ends, so that it can be used again.
    EndOfMacro,
}

#[derive(Clone)]
pub struct Piece<'s> {
    pub sort: Sort,
    pub text: Cow<'s, str>,
    pub offset: usize,
}

pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let piece = r#"[ \t\r]+|\\\n|//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|[0-9A-Za-z_]+|\.(?:include|once)(?-u:\b)|##|\.\.\.|(?s:.)"#;
        Regex::new(piece).expect("it is a regular expression")
    });
    let sort = |piece: &str| match piece.as_bytes() {
        [b' ' | b'\t' | b'\r', ..] | b"\\\n" | [b'/', b'/' | b'*', ..] => Sort::Blank,
        [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] => Sort::Word,
        _ => Sort::Other,
    };
    PIECE
        .find_iter(text)
        .map(|it| Piece { sort: sort(it.as_str()), text: it.as_str().into(), offset: it.start() })
        .collect()
}

pub fn spelled(pieces: &[Piece<'_>]) -> String {
    pieces.iter().map(|piece| if piece.text == "\\\n" { "\n" } else { &piece.text }).collect()
}

struct Macro {
    parameters: Option<Vec<String>>,
    text: Vec<Piece<'static>>,
}

#[derive(Default)]
pub struct Macros(FxHashMap<String, Macro>);

/// An offset, and what is wrong there.
type Fault = (usize, String);

struct Expansion<'m> {
    macros: &'m Macros,
    file: &'m str,
    line: usize,
    /// The macros whose text is being read. They stand for themselves.
    active: Vec<String>,
    room: usize,
}

fn is_gap(piece: &Piece<'_>) -> bool {
    piece.sort == Sort::Blank || piece.text == "\n"
}

/// With no gap at either end, and one space for each other gap.
fn on_one_line<'s>(pieces: &[Piece<'s>]) -> Vec<Piece<'s>> {
    let runs = pieces.split(is_gap).filter(|run| !run.is_empty()).collect::<Vec<_>>();
    runs.join(&Piece { sort: Sort::Blank, text: " ".into(), offset: 0 })
}

impl Macros {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn define(&mut self, line: &[Piece<'_>]) -> Result<(), String> {
        let line = on_one_line(line);
        let (name, mut text) =
            line.split_first().filter(|(name, _)| name.sort == Sort::Word).ok_or("expected a name")?;
        let mut parameters = None;
        if text.first().is_some_and(|open| open.text == "(") {
            let close = text.iter().position(|piece| piece.text == ")").ok_or("the parameters have no closing `)`")?;
            let names = text[..close].iter().filter(|piece| piece.sort == Sort::Word || piece.text == "...");
            parameters = Some(names.map(|piece| piece.text.replace("...", VARIABLE_ARGUMENTS)).collect());
            text = &text[close + 1..];
        }
        let text = on_one_line(text).into_iter().map(|piece| Piece { text: piece.text.into_owned().into(), ..piece });
        self.0.insert(name.text.to_string(), Macro { parameters, text: text.collect() });
        Ok(())
    }

    /// `line` is that of the first piece, and `room` the bytes that macros may add.
    pub fn expand<'s>(
        &self,
        pieces: &[Piece<'s>],
        file: &str,
        line: usize,
        room: usize,
    ) -> Result<Vec<Piece<'s>>, Fault> {
        Expansion { macros: self, file, line, active: Vec::new(), room }.run(pieces, 0)
    }
}

impl Expansion<'_> {
    fn run<'s>(&mut self, pieces: &[Piece<'s>], depth: usize) -> Result<Vec<Piece<'s>>, Fault> {
        let (mut waiting, mut done): (Vec<_>, _) = (pieces.iter().rev().cloned().collect(), Vec::new());
        while let Some(piece) = waiting.pop() {
            let (name, offset) = (piece.text.as_ref(), piece.offset);
            let other = |text: String| Piece { sort: Sort::Other, text: text.into(), offset };
            match self.macros.0.get(name).filter(|_| piece.sort == Sort::Word) {
                _ if piece.sort == Sort::EndOfMacro => drop(self.active.pop()),
                None if name == "__LINE__" => done.push(other(self.line.to_string())),
                None if name == "__FILE__" => done.push(other(quote(self.file))),
                Some(_) if self.active.iter().any(|active| active == name) => done.push(other(name.into())),
                Some(found) if found.parameters.is_none() || is_called(&waiting) => {
                    let (arguments, lines) =
                        self.arguments(found, &mut waiting).map_err(|cause| (offset, format!("`{name}` {cause}")))?;
                    let text = self.substitute(found, &arguments, depth + 1, offset)?;
                    // The lines that the arguments took come after the text, so that later lines keep their numbers.
                    waiting.extend(std::iter::repeat_n(other("\n".into()), lines));
                    waiting.push(Piece { sort: Sort::EndOfMacro, text: "".into(), offset });
                    waiting.extend(text.into_iter().rev().map(|piece| Piece { offset, ..piece }));
                    self.active.push(name.into());
                }
                _ => {
                    self.line += name.matches('\n').count();
                    done.push(piece);
                }
            }
        }
        Ok(done)
    }

    /// Takes them off `waiting`, and says how many lines they span.
    fn arguments<'s>(
        &mut self,
        called: &Macro,
        waiting: &mut Vec<Piece<'s>>,
    ) -> Result<(Vec<Vec<Piece<'s>>>, usize), String> {
        let Some(parameters) = &called.parameters else { return Ok((Vec::new(), 0)) };
        let takes_rest = parameters.last().is_some_and(|last| last == VARIABLE_ARGUMENTS);
        let (mut arguments, mut depth, mut lines) = (vec![Vec::new()], 0, 0);
        loop {
            let piece = waiting.pop().ok_or("has no closing `)`")?;
            lines += piece.text.matches('\n').count();
            depth += i32::from(piece.text == "(") - i32::from(piece.text == ")");
            match (piece.text.as_ref(), depth) {
                _ if piece.sort == Sort::EndOfMacro => drop(self.active.pop()),
                (")", 0) => break,
                ("(", 1) | (_, 0) => {}
                (",", 1) if !takes_rest || arguments.len() < parameters.len() => arguments.push(Vec::new()),
                _ => arguments.last_mut().expect("there is one").push(piece),
            }
        }
        let mut arguments: Vec<_> = arguments.iter().map(|argument| on_one_line(argument)).collect();
        if takes_rest && arguments.len() + 1 == parameters.len() || parameters.is_empty() && arguments[0].is_empty() {
            arguments.resize(parameters.len(), Vec::new());
        }
        let (given, wanted) = (arguments.len(), parameters.len());
        if given == wanted {
            Ok((arguments, lines))
        } else {
            Err(format!("is given {given} arguments, for {wanted} parameters"))
        }
    }

    fn substitute<'s>(
        &mut self,
        called: &Macro,
        arguments: &[Vec<Piece<'s>>],
        depth: usize,
        offset: usize,
    ) -> Result<Vec<Piece<'s>>, Fault> {
        let too_large = || (offset, "this expands past the limit on the size and the depth of macros".to_owned());
        let argument =
            |piece: &Piece<'_>| Some(&arguments[called.parameters.as_ref()?.iter().position(|it| *it == piece.text)?]);
        let neighbour = |others: &mut dyn Iterator<Item = &Piece<'_>>, sign: &str| {
            others.filter(|piece| piece.sort != Sort::Blank).take(1).any(|piece| piece.text == sign)
        };
        let mut text: Vec<Piece<'s>> = Vec::new();
        for (at, piece) in called.text.iter().enumerate() {
            let follows = |sign| neighbour(&mut called.text[..at].iter().rev(), sign);
            let is_pasted = follows("##") || neighbour(&mut called.text[at + 1..].iter(), "##");
            let mut next = match argument(piece) {
                _ if piece.text == "##"
                    || piece.text == "#" && called.parameters.is_some()
                    || piece.sort == Sort::Blank && is_pasted =>
                {
                    continue;
                }
                Some(given) if follows("#") => {
                    vec![Piece { sort: Sort::Other, text: quote(&spelled(given)).into(), offset }]
                }
                Some(given) if is_pasted => given.clone(),
                Some(_) if depth > DEPTH_LIMIT => return Err(too_large()),
                Some(given) => self.run(given, depth)?,
                None => vec![piece.clone()],
            };
            let size = next.iter().map(|piece| size_of::<Piece<'_>>() / 8 + piece.text.len()).sum();
            self.room = self.room.checked_sub(size).ok_or_else(too_large)?;
            if let Some(last) =
                text.last_mut().filter(|last| follows("##") && !next.is_empty() && last.sort != Sort::Blank)
            {
                last.text.to_mut().push_str(&next.remove(0).text);
            }
            text.extend(next);
        }
        Ok(text)
    }
}

fn is_called(waiting: &[Piece<'_>]) -> bool {
    waiting.iter().rfind(|piece| !is_gap(piece) && piece.sort != Sort::EndOfMacro).is_some_and(|next| next.text == "(")
}
