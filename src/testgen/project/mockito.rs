//! Has Mockito make its mocks by subclassing. Its default attaches an agent to the JVM, which the guards refuse.

use std::path::{Path, PathBuf};

use crate::classfile::Archive;
use crate::diagnostic::Result;
use crate::files;

/// Each kind of plug-in, and the class that needs no agent.
const PLUGINS: [(&str, &str); 2] = [
    ("MockMaker", "org.mockito.internal.creation.bytebuddy.ByteBuddyMockMaker"),
    ("MemberAccessor", "org.mockito.internal.util.reflection.ReflectionMemberAccessor"),
];

/// Writes the settings among the test `classes`, if one of the `libraries` is a Mockito that knows them.
pub fn configure(libraries: &[PathBuf], classes: &Path) -> Result<()> {
    let is_mockito = |jar: &&PathBuf| jar.file_name().is_some_and(|name| name.to_string_lossy().starts_with("mockito"));
    let jars: Vec<_> = libraries.iter().filter(is_mockito).filter_map(|jar| Archive::open(jar, 0).ok()).collect();
    for (kind, class) in PLUGINS {
        if jars.iter().any(|jar| jar.entry_at(&format!("{}.class", class.replace('.', "/"))).is_some()) {
            let path = classes.join(format!("mockito-extensions/org.mockito.plugins.{kind}"));
            files::write_atomically(&path, |out| out.write_all(class.as_bytes()))?;
        }
    }
    Ok(())
}
