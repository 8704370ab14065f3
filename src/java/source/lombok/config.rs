//! The settings in `lombok.config` files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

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
            let path = folder.join("lombok.config");
            if let Some(source) = path.is_file().then(|| files::read_source(&path).ok()).flatten() {
                config.apply(&source.text);
            }
            self.0.insert(folder.to_owned(), config.clone());
        }
        config
    }
}

impl LombokConfig {
    fn apply(&mut self, text: &str) {
        let settings = Arc::make_mut(&mut self.0);
        let lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
        if lines.clone().any(|line| line.replace([' ', '\t'], "").eq_ignore_ascii_case("config.stopBubbling=true")) {
            settings.clear();
        }
        for line in lines {
            let (key, value) = line.split_once('=').unwrap_or((line.strip_prefix("clear ").unwrap_or_default(), ""));
            let values = settings.entry(key.trim_end_matches(['+', '-']).trim().to_lowercase()).or_default();
            values.retain(|kept| key.ends_with(['+', '-']) && kept != value.trim());
            values.extend((line.contains('=') && !key.ends_with('-')).then(|| value.trim().to_owned()));
        }
    }

    pub(super) fn values(&self, key: &str) -> &[String] {
        self.0.get(&key.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn value(&self, key: &str) -> Option<String> {
        self.values(key).last().cloned()
    }
}
