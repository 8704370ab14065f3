//! The parameters of `.input` and `.output`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::datalog::ast::{Direction, IoDirective, Module};
use crate::diagnostic::{Diagnostic, Result, Source, Span};

const PARAMETERS: &[&str] = &["IO", "filename", "delimiter", "headers", "rfc4180", "columns", "compress", "format"];

pub enum Channel {
    Path(PathBuf),
    /// Stdin or stdout.
    Stream,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Delimited,
    /// A row or a record is an array.
    JsonLists,
    JsonObjects,
}

pub struct File {
    pub direction: Direction,
    pub channel: Channel,
    pub form: Form,
    /// An input is unpacked if it starts as gzip does, whatever this says.
    pub is_compressed: bool,
    pub delimiter: String,
    pub has_header: bool,
    /// Cells may stand in quotes, as in RFC 4180.
    pub is_quoted: bool,
    /// For each of the relation's columns, the file's.
    pub columns: Option<Vec<usize>>,
    /// The relation's name in the directive.
    pub span: Span,
}

/// The directives, then the old qualifiers of declarations that mean the same.
pub fn io_directives(module: &Module) -> Vec<IoDirective> {
    let mut io_directives = module.io_directives.clone();
    io_directives.retain(|directive| directive.direction != Direction::LimitSize);
    for declaration in &module.declarations {
        for (word, direction) in
            [("input", Direction::Input), ("output", Direction::Output), ("printsize", Direction::PrintSize)]
        {
            if declaration.qualifiers.iter().any(|qualifier| qualifier.text == word) {
                io_directives.push(IoDirective {
                    direction,
                    relation: declaration.name.clone(),
                    parameters: Vec::new(),
                });
            }
        }
    }
    io_directives
}

impl File {
    pub fn new(
        source: &Arc<Source>,
        directive: &IoDirective,
        folder: &Path,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let IoDirective { direction, ref relation, ref parameters } = *directive;
        let is_input = direction == Direction::Input;
        let is_json = parameters.iter().any(|(key, value)| key.text == "IO" && value.starts_with("json"));
        let (mut name, mut is_compressed, mut form) =
            (None, false, if is_json { Form::JsonLists } else { Form::Delimited });
        let (mut is_stream, mut delimiter, mut columns) = (!is_input && folder == Path::new("-"), None, None);
        let (mut has_header, mut is_quoted) = (is_stream, false);
        for (key, value) in parameters {
            let refuse = |code, message: String| Diagnostic::error(code, message).at(source, key.span, "");
            let no_flag = |_| refuse("directive", format!("`{}` is `true` or `false`, not `{value}`", key.text));
            let flag = || value.parse().map_err(no_flag);
            match (key.text.as_str(), value.as_str()) {
                ("IO", "file" | "jsonfile") | ("format", "list") => {}
                ("IO", "json") => is_stream = true,
                ("format", "object") if is_json => form = Form::JsonObjects,
                ("compress", _) => is_compressed = flag()?,
                ("IO", "sqlite") => return Err(refuse("unsupported", "SQLite is not supported; use a file".into())),
                ("IO", stream) if stream == if is_input { "stdin" } else { "stdout" } => is_stream = true,
                ("IO" | "format", _) => {
                    return Err(refuse("unsupported", format!("`{}={value}` is not supported here", key.text)));
                }
                ("filename" | "delimiter", "") => {
                    return Err(refuse("directive", format!("the {} is empty", key.text)));
                }
                ("filename", _) => name = Some(value.clone()),
                ("delimiter", _) => delimiter = Some(value.clone()),
                ("headers", _) => has_header = flag()?,
                ("rfc4180", _) => is_quoted = flag()?,
                ("columns", _) => {
                    let numbers = value.split(':').map(|number| number.trim().parse()).collect::<Result<_, _>>();
                    columns = Some(
                        numbers.map_err(|_| refuse("directive", "`columns` lists numbers, such as \"0:2\"".into()))?,
                    );
                }
                (unknown, _) => {
                    let warning = Diagnostic::warning("directive", format!("the parameter `{unknown}` is ignored"));
                    warnings.push(warning.at(source, key.span, "").suggest(unknown, PARAMETERS.iter().copied()));
                }
            }
        }
        let delimiter = delimiter.unwrap_or_else(|| if is_quoted { "," } else { "\t" }.into());
        if is_quoted && delimiter.contains('"') {
            let error = Diagnostic::error("directive", "with `rfc4180`, a quote cannot be in the delimiter");
            return Err(error.at(source, relation.span, ""));
        }
        let ending = match (is_json, is_input) {
            (true, _) => "json",
            (false, true) => "facts",
            (false, false) if is_compressed => "csv.gz",
            (false, false) => "csv",
        };
        let name = name.unwrap_or_else(|| format!("{}.{ending}", relation.text));
        let channel = if is_stream { Channel::Stream } else { Channel::Path(folder.join(name)) };
        Ok(Self {
            direction,
            channel,
            form,
            is_compressed,
            delimiter,
            has_header,
            is_quoted,
            columns,
            span: relation.span,
        })
    }
}
