//! Which classes are traced, and which strings are recorded.

use globset::{Glob, GlobSet};
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};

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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Selection {
    /// Packages and classes, or the starts of names if they end in `*`.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Whether every class from outside the JDK is included.
    pub class_path: bool,
    /// Methods and fields whose strings are recorded, such as `java.sql.*#execute*`; also through supertypes.
    pub strings: Vec<String>,
}

/// `java.util` covers `java.util.zip.CRC32` and not `java.utility.X`; `a.B` covers `a.B$C`.
pub fn covers(prefix: &str, class: &str) -> bool {
    let is_open = prefix.ends_with(['*', '.', '$']);
    class
        .strip_prefix(prefix.trim_end_matches('*'))
        .is_some_and(|rest| is_open || rest.is_empty() || rest.starts_with(['.', '$']))
}

impl Selection {
    pub fn traces(&self, class: &str, is_jdk: bool) -> bool {
        let any = |prefixes: &[String]| prefixes.iter().any(|prefix| covers(prefix, class));
        (self.class_path && !is_jdk || any(&self.include))
            && !any(&self.exclude)
            && !(is_jdk && NEVER.iter().any(|prefix| covers(prefix, class)))
    }

    /// Matches `class#name`.
    pub(super) fn string_members(&self) -> Result<GlobSet> {
        let glob = |pattern: &String| {
            let pattern = pattern.split('(').next().unwrap_or_default();
            Glob::new(&if pattern.contains('#') { pattern.to_owned() } else { format!("{pattern}#*") })
        };
        let globs = self.strings.iter().map(glob).collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        globs.map_err(|error| Diagnostic::error("usage", format!("--strings: {error}")))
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
