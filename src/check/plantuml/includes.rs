//! Puts the files that a diagram includes in their places. Every line keeps its file and its number.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::{compiled, span_in, without_prose};
use crate::diagnostic::{Diagnostic, Part, Result, Source};
use crate::files::Unsaved;

static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| compiled(r#"(?m)^[ \t]*!include(?:_once|_many|sub)?[ \t]+"?([^"\r\n]*[^"\s]).*"#));

#[derive(Default)]
struct Whole {
    source: Source,
    /// A file adds nothing the second time, so each is read once.
    seen: BTreeSet<PathBuf>,
    warnings: Vec<Diagnostic>,
}

/// The whole text, and a warning for each included file that is not there.
pub fn read(path: &Path, unsaved: &Unsaved) -> Result<(Arc<Source>, Vec<Diagnostic>)> {
    let mut whole = Whole { seen: path.canonicalize().into_iter().collect(), ..Whole::default() };
    whole.add(path, unsaved)?;
    Ok((Arc::new(Source { name: path.display().to_string(), ..whole.source }), whole.warnings))
}

impl Whole {
    fn add(&mut self, path: &Path, unsaved: &Unsaved) -> Result<()> {
        let (source, mut copied) = (unsaved.read_source(path)?, 0);
        for line in INCLUDE.captures_iter(&without_prose(&source.text)) {
            let (Some(name), end) = (line.get(1), line.get_match().end()) else { continue };
            // PlantUML's own library and those on the web have icons and styles.
            if name.as_str().starts_with('<') || name.as_str().contains("://") {
                continue;
            }
            let (file, section) = name.as_str().split_once('!').unwrap_or((name.as_str(), ""));
            let (file, span) = (path.parent().unwrap_or(path).join(file), span_in(0, name));
            let Ok(identity) = file.canonicalize() else {
                let missing = source.error("bad-diagram", span, "there is no such file, so nothing in it counts");
                self.warnings.push(missing.into_warning());
                continue;
            };
            if !section.is_empty() {
                return Err(source.error("bad-diagram", span, "only a whole file can be included"));
            }
            if self.seen.insert(identity) {
                self.copy(&source, std::mem::replace(&mut copied, end)..end);
                self.add(&file, unsaved).map_err(|error| error.at(&source, span, ""))?;
            }
        }
        self.copy(&source, copied..source.text.len());
        Ok(())
    }

    fn copy(&mut self, from: &Source, range: Range<usize>) {
        let Source { text, parts, .. } = &mut self.source;
        parts.push(Part { offset: text.len(), name: from.name.clone(), first_line: from.place_of(range.start).1 });
        *text += &from.text[range];
        text.push('\n');
    }
}
