//! Which classes are traced, and which strings are recorded.

use globset::{Glob, GlobSet};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::symbol::Symbol;

/// The recorder runs on these, or they run where no probe may.
const NEVER: [&str; 15] = [
    "java.lang.Object",
    "java.lang.Class",
    "java.lang.Thread",
    "java.lang.BaseVirtualThread",
    "java.lang.VirtualThread",
    "java.lang.Shutdown",
    "java.lang.ref",
    "java.lang.invoke",
    "java.lang.instrument",
    "sun.instrument",
    "jdk.internal.misc",
    "jdk.internal.vm",
    "jdk.internal.reflect",
    "jdk.internal.event",
    "jdk.jfr",
];

/// An expression becomes a constant of each class that uses it.
const KEEP_LIMIT: usize = 4096;

/// Tools that work inside the program's JVM and are no part of the program. They are traced only if they are named.
const TOOLS: [&str; 4] = ["org.jacoco.agent.rt", "org.mockito", "net.bytebuddy", "org.objenesis"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Selection {
    /// Packages and classes, or the starts of names if they end in `*`.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Whether every class from outside the JDK is included.
    pub class_path: bool,
    /// Methods and fields whose strings are recorded, such as `java.sql.*#execute*`; also through supertypes.
    /// With ` keep REGEX` behind it, only what the expression's groups match is recorded.
    pub strings: Vec<String>,
}

/// `java.util` covers `java.util.zip.CRC32` and not `java.utility.X`; `a.B` covers `a.B$C`.
pub fn covers(prefix: &str, class: &str) -> bool {
    let is_open = prefix.ends_with(['*', '.', '$']);
    class
        .strip_prefix(prefix.trim_end_matches('*'))
        .is_some_and(|rest| is_open || rest.is_empty() || rest.starts_with(['.', '$']))
}

fn is_within(prefix: &str, package: &str) -> bool {
    covers(package, prefix.trim_end_matches('*'))
}

/// The members whose strings are recorded.
pub(super) struct StringMembers {
    globs: GlobSet,
    /// For each glob, the expression that says what to keep; empty for all of the text.
    keeps: Vec<Symbol>,
}

impl StringMembers {
    pub fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    /// What to keep of the strings of a member with these names, each `class#name`. An entry that keeps all of the text wins.
    pub fn keep(&self, names: impl Iterator<Item = String>) -> Option<Symbol> {
        let keeps = names.flat_map(|name| self.globs.matches(name)).map(|index| self.keeps[index]);
        keeps.min_by_key(|keep| !keep.as_str().is_empty())
    }
}

impl Selection {
    pub fn traces(&self, class: &str, is_jdk: bool) -> bool {
        let any = |prefixes: &[String]| prefixes.iter().any(|prefix| covers(prefix, class));
        (self.class_path && !is_jdk || any(&self.include))
            && !any(&self.exclude)
            && TOOLS.iter().all(|tool| !covers(tool, class) || self.include.iter().any(|it| is_within(it, tool)))
            && !(is_jdk && NEVER.iter().any(|prefix| covers(prefix, class)))
    }

    pub(super) fn string_members(&self) -> Result<StringMembers> {
        let wrong = |error: &dyn std::error::Error| Diagnostic::error("usage", format!("--strings: {error}"));
        let (mut globs, mut keeps) = (Vec::new(), Vec::new());
        for entry in &self.strings {
            let (pattern, keep) = entry.split_once(" keep ").unwrap_or((entry, ""));
            let pattern = pattern.split('(').next().unwrap_or_default();
            let pattern = if pattern.contains('#') { pattern.to_owned() } else { format!("{pattern}#*") };
            globs.push(Glob::new(&pattern).map_err(|error| wrong(&error))?);
            if !keep.bytes().all(|byte| matches!(byte, b' '..=b'~')) || keep.len() > KEEP_LIMIT {
                let message =
                    format!("--strings: what follows `keep` must be at most {KEEP_LIMIT} printable ASCII characters");
                return Err(Diagnostic::error("usage", message));
            }
            Regex::new(keep).map_err(|error| wrong(&error))?;
            keeps.push(Symbol::intern(keep));
        }
        Ok(StringMembers { globs: GlobSet::new(globs).map_err(|error| wrong(&error))?, keeps })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_ends_where_a_name_does() {
        for (prefix, class, expected) in [
            ("java.util", "java.util.zip.CRC32", true),
            ("java.util", "java.utility.X", false),
            ("java.util.", "java.util.List", true),
            ("a.B", "a.B$C", true),
            ("a.B", "a.Base", false),
            ("a.B*", "a.Base", true),
        ] {
            assert_eq!(covers(prefix, class), expected, "{prefix} {class}");
        }
    }
}
