//! Compiling sources in the warm JVM, and getting classes out of a program that does not wholly compile.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use itertools::Itertools;
use regex::Regex;

use super::jvm::Jvm;
use super::sources::JavaFile;
use crate::classfile::Jdk;
use crate::diagnostic::{Diagnostic, Result};
use crate::jvm::wire::{Message, Receive};
use crate::order::Order;
use crate::progress::Progress;

const COMPILE: i32 = 1;
const TIME_LIMIT: Duration = Duration::from_secs(1800);
const ROUNDS: usize = 12;
const HEAP_MIB: usize = 4096;
/// javac recurses once for each `+` of a long text.
const STACK_MIB: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    /// Empty for an error that is in no file.
    pub file: String,
    pub line: u32,
    /// javac's key, such as `compiler.err.cant.resolve`, which has no names in it.
    pub code: String,
    pub message: String,
    /// The file's place in the list, and the error's in the text in UTF-16 units.
    place: Option<(usize, usize)>,
}

/// What a compilation takes besides its files.
#[derive(Clone, Copy)]
pub struct Javac<'a> {
    pub class_path: &'a [PathBuf],
    /// Where annotation processors are looked for; none runs if this is empty.
    pub processor_path: &'a [PathBuf],
    pub options: &'a [&'a str],
    /// The folder for the classes, which is made if need be.
    pub out: &'a Path,
}

impl Jvm {
    /// One with room for a large program's syntax trees.
    pub fn for_compiling(jdk: &Jdk, cache: &Path, progress: &dyn Progress) -> Result<Self> {
        let mut compiler = Self::new(jdk, cache, HEAP_MIB, progress)?;
        compiler.stack_mib = Some(STACK_MIB);
        Ok(compiler)
    }

    /// Writes the classes, and returns the errors. Processors are left out if that gives fewer: one may not work on
    /// this JDK, or its output may be among the files already.
    pub fn compile(&mut self, files: &[JavaFile], javac: Javac) -> Result<Vec<CompileError>> {
        let first = self.compile_once(files, javac);
        let exports = first.as_deref().map(needed_exports).unwrap_or_default();
        if exports.iter().any(|export| !javac.options.contains(&&**export)) {
            let options: Vec<&str> = javac.options.iter().copied().chain(exports.iter().map(String::as_str)).collect();
            return self.compile(files, Javac { options: &options, ..javac });
        }
        if javac.processor_path.is_empty() || first.as_ref().is_ok_and(Vec::is_empty) {
            return first;
        }
        let second = self.compile_once(files, Javac { processor_path: &[], ..javac })?;
        let is_better =
            |first: &Vec<CompileError>| first.len() <= second.len() && first.iter().all(|it| it.place.is_some());
        Ok(first.ok().filter(is_better).unwrap_or(second))
    }

    fn compile_once(&mut self, files: &[JavaFile], javac: Javac) -> Result<Vec<CompileError>> {
        let Javac { class_path, processor_path, options, out } = javac;
        std::fs::create_dir_all(out).map_err(|error| Diagnostic::io("make", out, error))?;
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let absolute =
            |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).display().to_string();
        let mut message = Message::default();
        message.int(COMPILE).text(&absolute(out)).list(class_path, |message, entry| message.text(&absolute(entry)));
        message.list(processor_path, |message, entry| message.text(&absolute(entry)));
        message.list(options, |message, option| message.text(option));
        message.list(files, |message, file| message.text(&absolute(&file.path)).text(&file.text));
        let read_error = |mut answers: &mut dyn Read| {
            let (file, line, offset) = (usize::try_from(answers.int()?).ok(), answers.int()?, answers.int()?);
            Ok(CompileError {
                file: file.and_then(|file| files.get(file)).map(|file| file.name.clone()).unwrap_or_default(),
                line: line.max(0) as u32,
                code: answers.text()?,
                message: answers.text()?,
                place: file.map(|file| (file, offset.max(0) as usize)),
            })
        };
        let errors = self.command(&message, TIME_LIMIT, |mut answers, _| {
            (0..answers.int()?).map(|_| read_error(answers)).collect()
        })?;
        errors.map_err(|cause| Diagnostic::error("jvm", format!("the compiler failed: {cause}")))
    }

    /// Takes out what does not compile, as little as it can, and returns the errors for which it did. A body that
    /// is taken out throws when it is run. Lines keep their numbers.
    pub fn compile_leniently(&mut self, mut files: Vec<JavaFile>, javac: Javac) -> Result<Vec<CompileError>> {
        let mut mended = Vec::new();
        for round in 1.. {
            let mut errors = self.compile(&files, javac)?;
            let broken: Vec<_> = errors.iter().filter_map(|error| error.place).collect();
            if broken.is_empty() {
                mended.append(&mut errors);
                break;
            }
            // A program from before Java 5 may use `assert` and `enum` as names, in files that still parse too.
            if let Some(word) =
                errors.iter().find_map(|it| it.code.strip_prefix("compiler.err.")?.strip_suffix(".as.identifier"))
                && files.iter_mut().map(|file| rename_keyword(file, word)).filter(|&changed| changed).count() > 0
            {
                continue;
            }
            for (index, file) in files.iter_mut().enumerate() {
                let offsets: Vec<usize> = broken.iter().filter(|place| place.0 == index).map(|place| place.1).collect();
                if !offsets.is_empty() {
                    file.text = without_errors(&file.text, &offsets).filter(|_| round < ROUNDS).unwrap_or_default();
                }
            }
            mended.append(&mut errors);
        }
        Ok(mended)
    }
}

/// The options that let code for Java 8 name the JDK's internal packages, as its own build does.
fn needed_exports(errors: &[CompileError]) -> Vec<String> {
    static HIDDEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"package ([\w.]+) is declared in module ([\w.]+), which does not export it")
            .expect("it is well formed")
    });
    let hidden = errors.iter().filter_map(|error| HIDDEN.captures(&error.message));
    hidden.map(|found| format!("--add-exports={}/{}=ALL-UNNAMED", &found[2], &found[1])).unique().collect()
}

/// Tells of the `errors` for which [`Jvm::compile_leniently`] took `what` out.
pub fn left_out(errors: &[CompileError], what: &str) -> Option<Diagnostic> {
    let CompileError { file, line, message, .. } = errors.first()?;
    let (files, first) =
        (errors.iter().map(|error| &error.file).unique().count(), message.split_whitespace().join(" "));
    let message =
        format!("{what} that does not compile is left out of {files} of the files, first at {file}:{line}: {first}");
    let warning = Diagnostic::warning("does-not-compile", message);
    Some(warning.help("fetch its libraries with `rolecall resolve`, or give them with --classpath"))
}

fn rename_keyword(file: &mut JavaFile, word: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w$]+"#)
            .expect("the pattern is well formed")
    });
    let renamed = WORDS.replace_all(&file.text, |found: &regex::Captures| match &found[0] {
        name if name == word => format!("{word}$"),
        other => other.to_owned(),
    });
    let renamed = renamed.into_owned();
    std::mem::replace(&mut file.text, renamed) != file.text
}

const THROW: &str = "{ throw new Error(\"does not compile\"); }";

/// None if an error is in no part that can be taken out.
fn without_errors(text: &str, offsets: &[usize]) -> Option<String> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into()).ok()?;
    let tree = parser.parse(text, None)?;
    let bytes: Vec<usize> =
        text.char_indices().flat_map(|(at, letter)| std::iter::repeat_n(at, letter.len_utf16())).collect();
    let mut cuts = Vec::new();
    for &offset in offsets {
        let offset = *bytes.get(offset)?;
        cuts.push(cut_around(tree.root_node().descendant_for_byte_range(offset, offset + 1)?, text)?);
    }
    cuts.order_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    let (mut mended, mut copied) = (String::new(), 0);
    for (range, replacement) in cuts {
        if range.start >= copied {
            mended.extend([&text[copied..range.start], replacement]);
            mended.extend(text[range.clone()].matches('\n'));
            copied = range.end;
        }
    }
    Some(mended + &text[copied..])
}

fn cut_around(start: tree_sitter::Node, text: &str) -> Option<(Range<usize>, &'static str)> {
    let mut ancestors = std::iter::successors(Some(start), tree_sitter::Node::parent);
    ancestors.find_map(|node| {
        let parent = node.parent().map_or("", |parent| parent.kind());
        let is_whole = !text[node.byte_range()].starts_with(&THROW[..THROW.len() - 2]);
        let replacement = match node.kind() {
            "block" if parent == "method_declaration" && is_whole => THROW,
            "constructor_body" if is_whole => THROW,
            "annotation" | "marker_annotation" | "import_declaration" | "static_initializer" => "",
            "method_declaration" | "constructor_declaration" | "field_declaration" | "constant_declaration" => "",
            "block" | "class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration"
                if parent.ends_with("_body") && parent != "constructor_body" =>
            {
                ""
            }
            _ => return None,
        };
        Some((node.byte_range(), replacement))
    })
}
