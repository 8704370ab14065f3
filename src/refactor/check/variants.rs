//! A build may have several versions of a class, of which only one can be compiled at a time.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::java::{self, Extraction, SourceSet};
use crate::progress::Quiet;

type Texts = Vec<Option<Vec<u8>>>;

#[derive(Default)]
pub struct Variants {
    /// The source folder whose classes replace the usual ones.
    chosen: Option<PathBuf>,
    /// For each variant's source folder: its files' texts, in each version that has it.
    seen: BTreeMap<PathBuf, Vec<Texts>>,
}

impl Variants {
    pub fn choosing(root: PathBuf) -> Self {
        Self { chosen: Some(root), ..Self::default() }
    }

    /// Reads `folder` with one version of each class.
    pub fn extract(&mut self, folder: &Path, inputs: &java::Inputs) -> Result<Extraction> {
        let mut inputs = java::Inputs { paths: vec![folder.to_owned()], ..inputs.clone() };
        let all = java::extract(&inputs, &Quiet::default())?;
        if all.survey.variants.is_empty() {
            return Ok(all);
        }
        let top = folder.canonicalize().unwrap_or_default();
        for variant in &all.survey.variants {
            let root = variant.root.strip_prefix(&top).unwrap_or(&variant.root);
            let unwanted = if self.chosen.as_deref() == Some(root) { &variant.replaces } else { &variant.files };
            inputs.exclude.extend(unwanted.iter().map(|file| format!("/{}", globset::escape(file.as_str()))));
            if variant.source_set != SourceSet::Test {
                let texts = variant.files.iter().map(|file| fs::read(folder.join(file.as_str())).ok());
                self.seen.entry(root.to_owned()).or_default().push(texts.collect());
            }
        }
        java::extract(&inputs, &Quiet::default())
    }

    /// The source folders that differ between the two versions that were read.
    pub fn changed(self) -> Vec<PathBuf> {
        let differs = |texts: &[Texts]| !matches!(texts, [before, after] if before == after);
        self.seen.into_iter().filter(|(_, texts)| differs(texts)).map(|(root, _)| root).collect()
    }
}
