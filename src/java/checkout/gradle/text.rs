//! The text of a Gradle script, in Groovy or Kotlin: its blocks and its variables.

use std::ops::Range;
use std::path::Path;

use regex::Captures;
use rustc_hash::FxHashMap;

use crate::java::checkout::conventions::text_of;
use crate::java::checkout::properties::Properties;

/// Gradle lets `my-core` be written `myCore` and `my.core`.
pub fn simplified(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A variable whose text is longer than this is not expanded.
const VALUE_LIMIT: usize = 512;
/// The most turns of a loop that are written out.
const LOOP_LIMIT: usize = 100;

pattern!(COMMENT, r#"("[^"\n]*"|'[^'\n]*')|//[^\n]*|/\*(?s:.*?)\*/"#);
pattern!(BRACE, r#""[^"\n]*"|'[^'\n]*'|[{};\n]"#);
pattern!(QUOTED, r#"["']([^"'\n]+)["']"#);
pattern!(
    ASSIGNMENT,
    r#"([A-Za-z_][0-9A-Za-z_]*)(?:["']\]|:[ \t]*String)?(?:[ \t]*[=:]|[ \t]+by extra\()[ \t]*["']([^"'\n]*)["']"#
);
pattern!(
    VARIABLE,
    r#"\$\{(?:[A-Za-z]+\.)*(?:property\(["'])?(\w+)(?:["']\))?\}|\$(?:(?:rootProject|project|ext|versions)\.)*(\w+)"#
);
pattern!(BARE_VALUE, r"\b(group|name|version)([ \t]*[=:][ \t]*)([A-Za-z_][\w.]*)");
pattern!(APPENDED, r#"["'][ \t]*\+[ \t]*([A-Za-z_][\w.]*)"#);
pattern!(
    LOOP,
    r"(?:(?:listOf|setOf|arrayOf)\(([^()]*)\)|\[([^\[\]]*)\])\s*\.(?:forEach|each)\s*\{(?:\s*(\w+)\s*->)?((?:[^{}]|\{[^{}]*\})*)\}"
);
pattern!(NAME, r#"\$\{(\w+)\}|\$(\w+)|[\w.:-]+"#);

/// The first of the scripts that `folder` has, without comments.
pub fn read(folder: &Path, names: &[&str]) -> String {
    let text = names.iter().find_map(|name| text_of(&folder.join(name))).unwrap_or_default();
    COMMENT.replace_all(&text, "$1").into_owned()
}

/// With each loop over a list of strings written out.
pub fn unrolled(script: &str) -> String {
    let unroll = |found: &Captures| {
        let parameter = found.get(3).map_or("it", |name| name.as_str());
        let body = |item: &str| {
            let fill = |name: &Captures| match name.get(1).or(name.get(2)) {
                Some(inside) if inside.as_str() == parameter => item.to_owned(),
                None if &name[0] == parameter => format!("\"{item}\""),
                _ => name[0].to_owned(),
            };
            format!("\n{}\n", NAME.replace_all(&found[4], fill))
        };
        let items = quoted(found.get(1).or(found.get(2)).map_or("", |list| list.as_str()));
        let bodies: String = items.take(LOOP_LIMIT).filter(|_| found[4].len() <= VALUE_LIMIT).map(body).collect();
        if bodies.is_empty() { found[0].to_owned() } else { bodies }
    };
    LOOP.replace_all(script, unroll).into_owned()
}

pub fn quoted(text: &str) -> impl Iterator<Item = &str> {
    QUOTED.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()))
}

pub fn assignments(text: &str) -> impl Iterator<Item = (String, String)> {
    ASSIGNMENT.captures_iter(text).map(|found| (found[1].to_owned(), found[2].to_owned()))
}

/// `header { ... }`
pub struct Block<'a> {
    pub header: &'a str,
    /// From the start of the header to the end of the closing brace.
    pub range: Range<usize>,
}

/// Outer blocks come before those inside them.
pub fn blocks(text: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut open, mut start) = (Vec::<Block>::new(), Vec::new(), 0);
    for token in BRACE.find_iter(text).filter(|token| token.len() == 1) {
        if token.as_str() == "{" {
            open.push(blocks.len());
            blocks.push(Block { header: text[start..token.start()].trim(), range: start..text.len() });
        } else if token.as_str() == "}"
            && let Some(block) = open.pop()
        {
            blocks[block].range.end = token.end();
        }
        start = token.end();
    }
    blocks
}

/// The variables that are set to plain text.
#[derive(Clone, Default)]
pub struct Variables(FxHashMap<String, String>);

impl Variables {
    /// Adds those of the project in `folder`.
    pub fn add(&mut self, folder: &Path, script: &str) {
        self.0.extend(Properties::in_file(&folder.join("gradle.properties")).0);
        self.0.extend(assignments(script));
    }

    pub fn set_path(&mut self, name: &str, path: &Path) {
        self.0.insert(name.to_owned(), path.to_string_lossy().into_owned());
    }

    /// The value of a string, or of a variable's name.
    pub fn text_of(&self, value: &str) -> Option<String> {
        quoted(value).next().map(|text| self.expand(text)).or_else(|| self.0.get(value.rsplit('.').next()?).cloned())
    }

    /// Fills in `"$name"`, `"text" + name` and `version: name`.
    pub fn expand(&self, text: &str) -> String {
        let replace = |found: &Captures, name: &str, with: &dyn Fn(&str) -> String| {
            let value = self.0.get(name.rsplit('.').next().unwrap_or(name)).filter(|value| value.len() <= VALUE_LIMIT);
            value.map_or_else(|| found[0].to_owned(), |value| with(value))
        };
        let text = VARIABLE.replace_all(text, |found: &Captures| {
            replace(found, found.get(1).or(found.get(2)).map_or("", |name| name.as_str()), &str::to_owned)
        });
        let text = APPENDED.replace_all(&text, |found: &Captures| replace(found, &found[1], &|it| format!("{it}'")));
        let quote = |found: &Captures| replace(found, &found[3], &|it| format!("{}{}'{it}'", &found[1], &found[2]));
        BARE_VALUE.replace_all(&text, quote).into_owned()
    }
}
