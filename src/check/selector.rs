//! Patterns such as `shop.web..` and `..*Controller`, which select classes.

use regex::Regex;
use serde::Deserialize;

use crate::facts::names::without_module;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Selector {
    pub text: String,
    regex: Regex,
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_allowed = |character: char| character.is_alphanumeric() || "_$.*".contains(character);
        let has_loose_dot = text.split("..").any(|run| run.starts_with('.') || run.ends_with('.'));
        if text.is_empty()
            || !text.chars().all(is_allowed)
            || has_loose_dot
            || text.contains("**")
            || text.contains("....")
        {
            return Err(format!(
                "`{text}` is no pattern: write a name, with `..` for any packages and `*` within a word"
            ));
        }
        // People write `Map.Entry` for `Map$Entry`.
        let word = |word: &str| match word.strip_suffix('.').filter(|_| word.starts_with(char::is_uppercase)) {
            Some(class) => regex::escape(class) + "[.$]",
            None => regex::escape(word),
        };
        let run = |run: &str| run.split_inclusive('.').map(word).collect::<String>().replace(r"\*", "[^.]*");
        let runs: Vec<String> = text.split("..").map(run).collect();
        let mut body = runs.join(r"\.(.+\.)?");
        if text.starts_with("..") {
            body.replace_range(..r"\.".len(), "");
        }
        let end = match text.rsplit('.').next() {
            Some("") => "[^.]+",
            // A class with those nested in it; or, for a plain name, the classes of that package.
            Some(last) if last.contains('*') => r"(\$[^.]*)?",
            _ => r"([$.][^.]*)?",
        };
        let regex = Regex::new(&format!("^{body}{end}$")).map_err(|_| format!("the pattern `{text}` is too long"))?;
        Ok(Self { text, regex })
    }
}

impl Selector {
    pub fn matches(&self, class: &str) -> bool {
        self.regex.is_match(without_module(class).trim_end_matches("[]"))
    }

    /// Of two patterns that match, the one that spells out more wins, then the one without wildcards.
    pub fn precision(&self) -> (usize, bool) {
        (self.text.matches(|character| !matches!(character, '.' | '*')).count(), self.stem() == self.text)
    }

    /// What it spells out before its first wildcard.
    pub fn stem(&self) -> &str {
        let run = self.text.split("..").next().unwrap_or_default();
        run.split('*').next().unwrap_or_default().trim_end_matches('.')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_select_whole_words() {
        let classes = ["Top", "a.B", "a.B$C", "a.BC", "a.b.C", "a.b.web.DView", "ab.C", "web.E@m.n"];
        for (pattern, expected) in [
            ("a", "a.B a.B$C a.BC"),
            ("a.*", "a.B a.B$C a.BC"),
            ("a..", "a.B a.B$C a.BC a.b.C a.b.web.DView"),
            ("a.B", "a.B a.B$C"),
            ("a.B.C", "a.B$C"),
            ("..web..", "a.b.web.DView web.E@m.n"),
            ("a..C", "a.b.C"),
            ("..*View", "a.b.web.DView"),
            ("a.*.C", "a.b.C"),
            ("..", &classes.join(" ")),
        ] {
            let selector = Selector::try_from(pattern.to_owned()).unwrap();
            let found: Vec<_> = classes.into_iter().filter(|class| selector.matches(class)).collect();
            assert_eq!(found.join(" "), expected, "{pattern}");
        }
        for pattern in ["", "a.", ".a", "a...", "a/b", "a.**", "a.(*)..", "a b"] {
            assert!(Selector::try_from(pattern.to_owned()).is_err(), "{pattern}");
        }
    }
}
