//! The `//!` header of a pattern: a first paragraph with its intent, then sections under `##` headings.

use itertools::Itertools;

use super::Pattern;

impl Pattern {
    /// The first paragraph as a title and an intent, which a colon parts: `Composite: a group ...`.
    pub fn title_and_intent(&self) -> (String, String) {
        let mut lines =
            self.header.lines().map(str::trim).take_while(|line| !line.is_empty() && !line.starts_with('#'));
        let paragraph = lines.join(" ");
        match paragraph.split_once(": ") {
            Some((title, intent)) => (title.to_owned(), intent.to_owned()),
            None => (self.id.clone(), paragraph),
        }
    }

    /// The folder of a built-in pattern, such as `structural`; `custom` for a user's.
    pub fn family(&self) -> &str {
        self.source.name.rsplit('/').nth(1).filter(|_| self.is_built_in).unwrap_or("custom")
    }

    pub fn variant_names(&self) -> Vec<&str> {
        self.variants.iter().map(|variant| variant.name.as_str()).unique().collect()
    }
}
