//! The `${properties}` of Maven and Ant, and the files that set them.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::conventions::text_of;

/// Of properties that name properties.
const DEPTH_LIMIT: usize = 32;
/// A property is not expanded if the text would grow longer than this.
const LENGTH_LIMIT: usize = 1024;

#[derive(Clone, Default)]
pub struct Properties(pub FxHashMap<String, String>);

impl Properties {
    /// The `name=value` lines of a `.properties` file, if it is there.
    pub fn in_file(path: &Path) -> Self {
        let text = text_of(path).unwrap_or_default();
        let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', '!']));
        let pairs = lines.filter_map(|line| line.split_once(['=', ':']));
        Self(pairs.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())).collect())
    }

    pub fn expand(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..DEPTH_LIMIT {
            let Some((before, (name, after))) =
                text.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
            else {
                break;
            };
            match self.0.get(name).filter(|value| text.len() + value.len() < LENGTH_LIMIT) {
                Some(value) => text = format!("{before}{value}{after}"),
                None => break,
            }
        }
        text
    }
}
