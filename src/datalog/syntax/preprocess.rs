//! `.include`, and the C preprocessor as Soufflé's programs use it. Every line keeps its file and its number.

mod condition;
mod macros;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::macros::{Macros, Piece, Sort, pieces, spelled};
use crate::diagnostic::{Diagnostic, Part, Result, Source, Span};

const DEPTH_LIMIT: usize = 200;
const LIMIT_MIB: usize = 64;

pub type Reader<'a> = &'a dyn Fn(&Path) -> Result<Arc<Source>>;

pub struct Preprocessor<'a> {
    read: Reader<'a>,
    /// Where included files are looked for, after the folder of the file that includes them.
    folders: &'a [PathBuf],
    macros: Macros,
    /// The files that have had their `.once`.
    seen: FxHashSet<PathBuf>,
    output: Source,
}

/// An `#if` that is open.
struct Branching {
    span: Span,
    is_on: bool,
    was_taken: bool,
}

/// One file on its way through.
struct File<'s> {
    source: &'s Arc<Source>,
    depth: usize,
    line: usize,
    open: Vec<Branching>,
}

impl<'a> Preprocessor<'a> {
    pub fn new(read: Reader<'a>, folders: &'a [PathBuf]) -> Self {
        Self { read, folders, macros: Macros::default(), seen: FxHashSet::default(), output: Source::default() }
    }

    /// `definition` is `NAME` or `NAME=TEXT`.
    pub fn define(&mut self, definition: &str) -> Result<()> {
        let (name, text) = definition.split_once('=').unwrap_or((definition, "1"));
        let outcome = self.macros.define(&pieces(&format!("{name} {text}")));
        outcome.map_err(|cause| Diagnostic::error("usage", format!("`{definition}` defines no macro: {cause}")))
    }

    pub fn run(mut self, source: Arc<Source>) -> Result<Arc<Source>> {
        let marks = ["#", ".include", ".once", "__"].into_iter().chain(self.macros.names());
        if !{ marks }.any(|mark| source.text.contains(mark)) {
            return Ok(source);
        }
        self.output.name.clone_from(&source.name);
        self.file(&source, 0)?;
        Ok(if self.output.text == source.text { source } else { Arc::new(self.output) })
    }

    fn resume(&mut self, file: &File<'_>) {
        let (offset, name) = (self.output.text.len(), file.source.name.clone());
        self.output.parts.push(Part { offset, name, first_line: file.line });
    }

    fn file(&mut self, source: &Arc<Source>, depth: usize) -> Result<()> {
        let (mut file, all) = (File { source, depth, line: 1, open: Vec::new() }, pieces(&source.text));
        self.resume(&file);
        let mut at = 0;
        while at < all.len() {
            let first =
                all[at..].iter().position(|piece| piece.sort != Sort::Blank).map_or(all.len(), |skipped| at + skipped);
            let is_directive = is_directive(&all, first);
            // Text goes on to the next directive, as the arguments of a macro may span lines.
            let ends =
                |&next: &usize| if is_directive { all[next].text == "\n" } else { self::is_directive(&all, next) };
            let end = match all.get(first).map(|piece| piece.text.as_ref()) {
                Some(".include") => {
                    (first + 1..all.len()).find(|&next| all[next].sort != Sort::Blank).map(|name| name + 1)
                }
                Some(".once") => Some(first + 1),
                _ => (first..all.len()).find(ends),
            };
            let (part, is_on) = (&all[at..end.unwrap_or(all.len())], file.open.iter().all(|it| it.is_on));
            let lines = part.iter().map(|piece| piece.text.matches('\n').count()).sum::<usize>();
            if is_directive || !is_on {
                self.output.text.extend(std::iter::repeat_n('\n', lines));
            } else {
                self.text(&file, part)?;
            }
            file.line += lines;
            if is_directive && !self.directive(&mut file, &part[first - at..])? {
                return Ok(());
            }
            at += part.len();
        }
        file.open.pop().map_or(Ok(()), |open| Err(source.error("syntax", open.span, "this has no `#endif`")))
    }

    fn text(&mut self, file: &File<'_>, part: &[Piece<'_>]) -> Result<()> {
        let room = (LIMIT_MIB << 20).saturating_sub(self.output.text.len());
        let expanded = self.macros.expand(part, &file.source.name, file.line, room);
        let expanded =
            expanded.map_err(|(offset, cause)| file.source.error("macro", Span::new(offset, offset + 1), cause))?;
        self.output.text += &spelled(&expanded);
        Ok(())
    }

    /// False if the rest of the file is to be left out.
    fn directive(&mut self, file: &mut File<'_>, line: &[Piece<'_>]) -> Result<bool> {
        let (source, last) = (file.source, &line[line.len() - 1]);
        let span = Span::new(line[0].offset, last.offset + last.text.len());
        let refuse = |cause: String| source.error("syntax", span, cause);
        let mut words = line.iter().enumerate().filter(|(_, piece)| piece.sort != Sort::Blank && piece.text != "#");
        let Some((place, name)) = words.next() else { return Ok(true) };
        let (rest, next) = (&line[place + 1..], words.next().map_or("", |(_, piece)| &piece.text));
        let is_on = |open: &[Branching]| open.iter().all(|it| it.is_on);
        let holds = |name: &str, macros: &Macros| match name {
            "ifdef" | "ifndef" => Ok(macros.has(next) == (name == "ifdef")),
            "else" => Ok(true),
            _ => condition::holds(rest, macros).map_err(refuse),
        };
        match name.text.as_ref() {
            name @ ("if" | "ifdef" | "ifndef") => {
                let is_reached = is_on(&file.open);
                let is_on = is_reached && holds(name, &self.macros)?;
                file.open.push(Branching { span, is_on, was_taken: is_on || !is_reached });
            }
            name @ ("elif" | "else") => {
                let open = file.open.last_mut().ok_or_else(|| refuse("this has no `#if`".into()))?;
                open.is_on = !open.was_taken && holds(name, &self.macros)?;
                open.was_taken |= open.is_on;
            }
            "endif" => _ = file.open.pop().ok_or_else(|| refuse("this has no `#if`".into()))?,
            _ if !is_on(&file.open) => {}
            "define" => self.macros.define(rest).map_err(refuse)?,
            "undef" => self.macros.remove(next),
            "include" | ".include" => self.include(file, spelled(rest).trim(), span)?,
            ".once" | "pragma" if next == "once" || name.text == ".once" => {
                return Ok(self.seen.insert(Path::new(&source.name).canonicalize().unwrap_or_default()));
            }
            "error" => return Err(source.error("macro", span, spelled(rest).trim())),
            "pragma" | "line" | "warning" => {}
            other => return Err(refuse(format!("unknown directive `#{other}`"))),
        }
        Ok(true)
    }

    fn include(&mut self, file: &File<'_>, written: &str, span: Span) -> Result<()> {
        let refuse = |code, cause: String| file.source.error(code, span, cause);
        let name = written.strip_prefix(['"', '<']).and_then(|rest| Some(rest.split_once(['"', '>'])?.0));
        let name = name.ok_or_else(|| refuse("syntax", "expected a file's name in quotes".into()))?;
        if file.depth >= DEPTH_LIMIT || self.output.parts.len() + self.output.text.len() > LIMIT_MIB << 20 {
            let error =
                refuse("too-large", format!("includes pass the limit of {DEPTH_LIMIT} levels or {LIMIT_MIB} MiB"));
            return Err(error.help("a file that starts with `.once` is read only once"));
        }
        crate::limits::check()?;
        let folders =
            Path::new(&file.source.name).parent().into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        let path = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
        let path = path
            .ok_or_else(|| refuse("io", format!("there is no file {name} beside this one, or in a folder of `-I`")))?;
        let included = (self.read)(&path).map_err(|error| error.at(file.source, span, ""))?;
        self.output.text.push('\n');
        self.file(&included, file.depth + 1)?;
        self.output.text.push('\n');
        self.resume(file);
        Ok(())
    }
}

fn is_directive(all: &[Piece<'_>], at: usize) -> bool {
    let starts_line =
        || all[..at].iter().rfind(|piece| piece.sort != Sort::Blank).is_none_or(|piece| piece.text == "\n");
    all.get(at)
        .is_some_and(|piece| matches!(piece.text.as_ref(), ".include" | ".once") || piece.text == "#" && starts_line())
}
