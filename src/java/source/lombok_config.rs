//! The settings in `lombok.config` files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flags::Flags;
use crate::files;

/// The settings that hold in one folder. Keys are in lower case; most have one value.
#[derive(Clone, Debug, Default, Hash)]
pub struct LombokConfig(Arc<BTreeMap<String, Vec<String>>>);

/// Reads each folder's file once.
#[derive(Default)]
pub struct LombokConfigs(FxHashMap<PathBuf, LombokConfig>);

impl LombokConfigs {
    pub fn for_source(&mut self, file: &Path) -> LombokConfig {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        let unseen: Vec<&Path> = file.ancestors().skip(1).take_while(|folder| !self.0.contains_key(*folder)).collect();
        let mut config = file.ancestors().nth(1 + unseen.len()).map(|seen| self.0[seen].clone()).unwrap_or_default();
        for folder in unseen.into_iter().rev() {
            config.apply(&lines_of(&folder.join("lombok.config"), &mut FxHashSet::default()));
            self.0.insert(folder.to_owned(), config.clone());
        }
        config
    }
}

/// The lines of a file, after those of the files that it imports.
fn lines_of(path: &Path, seen: &mut FxHashSet<PathBuf>) -> Vec<String> {
    let is_new = path.is_file() && path.canonicalize().is_ok_and(|real| seen.insert(real));
    let Some(text) = is_new.then(|| files::read_text(path, None).ok()).flatten() else { return Vec::new() };
    let mut lines = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        match line.strip_prefix("import ") {
            Some(imported) => lines.extend(lines_of(&path.with_file_name("").join(imported.trim()), seen)),
            None => lines.push(line.to_owned()),
        }
    }
    lines
}

impl LombokConfig {
    fn apply(&mut self, lines: &[String]) {
        if lines.iter().any(|line| line.replace([' ', '\t'], "").eq_ignore_ascii_case("config.stopBubbling=true")) {
            *self = Self::default();
        }
        for line in lines {
            let (key, value) = line.split_once('=').unwrap_or((line.strip_prefix("clear ").unwrap_or_default(), ""));
            let name = key.trim_end_matches(['+', '-']).trim().to_lowercase();
            let values = Arc::make_mut(&mut self.0).entry(name).or_default();
            values.retain(|kept| key.ends_with(['+', '-']) && kept != value.trim());
            values.extend((line.contains('=') && !key.ends_with('-')).then(|| value.trim().to_owned()));
        }
    }

    pub(super) fn values(&self, key: &str) -> &[String] {
        if self.0.is_empty() { &[] } else { self.0.get(&key.to_lowercase()).map_or(&[], Vec::as_slice) }
    }

    pub(super) fn value(&self, key: &str) -> Option<&str> {
        self.values(key).last().map(String::as_str)
    }

    pub(super) fn switch(&self, key: &str) -> Option<bool> {
        self.value(key).map(|value| value.eq_ignore_ascii_case("true"))
    }

    pub(super) fn is_set(&self, key: &str) -> bool {
        self.switch(key) == Some(true)
    }

    /// The modifiers that it gives the fields of every class.
    pub(super) fn field_defaults(&self) -> Flags {
        Flags::PRIVATE.when(self.is_set("lombok.fieldDefaults.defaultPrivate"))
            | Flags::FINAL.when(self.is_set("lombok.fieldDefaults.defaultFinal"))
    }
}
