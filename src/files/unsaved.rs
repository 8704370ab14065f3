//! An editor's unsaved texts, which are read in place of their files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Result, Source};

/// Its clones share the texts.
#[derive(Clone, Debug, Default)]
pub struct Unsaved(Arc<RwLock<FxHashMap<PathBuf, String>>>);

impl Unsaved {
    /// With no text, the file counts again.
    pub fn set(&self, path: &Path, text: Option<&str>) -> Result<()> {
        let path = path.canonicalize().map_err(|error| Diagnostic::io("find", path, error))?;
        let mut texts = self.0.write().unwrap_or_else(PoisonError::into_inner);
        match text {
            Some(text) => texts.insert(path, text.replace("\r\n", "\n").replace('\r', "\n")),
            None => texts.remove(&path),
        };
        Ok(())
    }

    pub fn get(&self, path: &Path) -> Option<String> {
        let texts = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if texts.is_empty() { None } else { texts.get(&path.canonicalize().ok()?).cloned() }
    }

    /// As [`super::read_source`].
    pub fn read_source(&self, path: &Path) -> Result<Arc<Source>> {
        self.get(path)
            .map_or_else(|| super::read_source(path), |text| Ok(Source::new(path.display().to_string(), text)))
    }
}
