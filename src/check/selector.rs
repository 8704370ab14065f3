//! Patterns such as `shop.web..`, `..*Controller` and `@shop.Service`, which select classes.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use serde::Deserialize;

use crate::classfile::package_of;
use crate::facts::names::without_module;

/// Words, dots and stars, and brackets around choices of those. Brackets do not nest.
static WELL_FORMED: LazyLock<Regex> = LazyLock::new(|| {
    let run = r"[^\[\]()|]+";
    Regex::new(&format!(r"^({run}|\[{run}(\|{run})+\]|\({run}(\|{run})*\))+$")).expect("the pattern is well formed")
});

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Selector {
    pub text: String,
    pub by: By,
    /// The part that speaks of a name: all of the text, or the annotation or supertype in it.
    pub name: String,
    regex: Regex,
}

/// What of a class has the name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum By {
    Name,
    Package,
    Supertype,
    /// With the element and the value that it must have.
    Annotation(Option<(String, String)>),
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (name, by) = match (text.strip_prefix('@'), text.strip_suffix('+')) {
            (Some(annotation), _) => match annotation.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
                Some((name, setting)) => {
                    let (element, value) = setting.split_once('=').unwrap_or(("value", setting));
                    (name, By::Annotation(Some((element.trim().into(), value.trim().trim_matches('"').into()))))
                }
                None => (annotation, By::Annotation(None)),
            },
            (None, Some(supertype)) => (supertype, By::Supertype),
            (None, None) => (&*text, By::Name),
        };
        let is_simple = by != By::Name && !name.is_empty() && !name.contains('.');
        let name = if is_simple { format!("..{name}") } else { name.into() };
        let body = expression(&name, true).filter(|_| !name.contains('(')).ok_or_else(|| {
            format!("`{text}` is no pattern: write a name, with `..` for any packages and `*` within a word")
        })?;
        let end = match name.rsplit('.').next() {
            Some("") => "[^.]+",
            _ if by != By::Name => "",
            // A class with those nested in it; or, for a plain name, the classes of that package.
            Some(last) if last.contains('*') => r"(\$[^.]*)?",
            _ => r"([$.][^.]*)?",
        };
        Self::new(text, by, name, &(body + end))
    }
}

/// The regular expression for a pattern; none if it is malformed. A final `..` takes the dot after the last package.
fn expression(pattern: &str, has_classes: bool) -> Option<String> {
    let is_allowed = |character: char| character.is_alphanumeric() || "_$.*[]()|".contains(character);
    let has_loose_dot = pattern.split("..").any(|run| run.starts_with('.') || run.ends_with('.'));
    let has_surplus = pattern.replace("(**)", "(*)").contains("**") || pattern.contains("....");
    if !pattern.chars().all(is_allowed) || !WELL_FORMED.is_match(pattern) || has_loose_dot || has_surplus {
        return None;
    }
    // People write `Map.Entry` for `Map$Entry`.
    let word = |word: &str| match word.strip_suffix('.') {
        Some(class) if has_classes && word.starts_with(char::is_uppercase) => regex::escape(class) + "[.$]",
        _ => regex::escape(word),
    };
    let mut runs = pattern.split("..").map(|run| run.split_inclusive('.').map(word).collect::<String>());
    let body = runs.join(r"\.(?:.+\.)?");
    let body = if pattern.starts_with("..") { &body[r"\.".len()..] } else { &body };
    let signs =
        [(r"\*\*", ".+"), (r"\*", "[^.]*"), (r"\[", "(?:"), (r"\]", ")"), (r"\(", "("), (r"\)", ")"), (r"\|", "|")];
    (!pattern.contains("(..)"))
        .then(|| signs.iter().fold(body.into(), |body: String, (from, to)| body.replace(from, to)))
}

impl Selector {
    fn new(text: String, by: By, name: String, expression: &str) -> Result<Self, String> {
        let regex = Regex::new(&format!("^{expression}$")).map_err(|_| format!("the pattern `{text}` is too long"))?;
        Ok(Self { text, by, name, regex })
    }

    /// A pattern for the names of packages, as ArchUnit has them. It may capture, with `(*)` and `(**)`.
    pub fn of_packages(text: &str) -> Result<Self, String> {
        let body = expression(text, false).ok_or_else(|| {
            format!("`{text}` is no pattern for packages: write a name, with `..` for any packages and `*` for one")
        })?;
        Self::new(text.into(), By::Package, text.into(), &(body + if text.ends_with("..") { "" } else { r"\." }))
    }

    /// The same, for the packages that it groups.
    pub fn of_slices(text: &str) -> Result<Self, String> {
        let selector = Self::of_packages(text)?;
        let lacks = || format!("`{text}` captures nothing: put `(*)` where the name of a slice stands");
        (selector.regex.captures_len() > 1).then_some(selector).ok_or_else(lacks)
    }

    /// Whether a class has the name, or is in the package. For an annotation or a supertype, whether it is that one.
    pub fn matches(&self, class: &str) -> bool {
        let class = without_module(class);
        match self.by {
            By::Package => self.regex.is_match(with_dot(&class)),
            _ => self.regex.is_match(class.trim_end_matches("[]")),
        }
    }

    /// What it captures of a class's package, joined by dots.
    pub fn slice_of(&self, class: &str) -> Option<String> {
        let class = without_module(class);
        Some(self.regex.captures(with_dot(&class))?.iter().skip(1).flatten().map(|part| part.as_str()).join("."))
    }

    /// Its text, with another name in it.
    pub fn renamed(&self, name: &str) -> String {
        match self.text.contains(&self.name) {
            true => self.text.replacen(&self.name, name, 1),
            false => self.text.replacen(self.name.trim_start_matches('.'), name.trim_start_matches('.'), 1),
        }
    }

    /// Of two patterns that match, the one that spells out more wins, then the one without wildcards.
    pub fn precision(&self) -> (usize, bool) {
        (self.name.matches(|character| !".*[]()|".contains(character)).count(), self.stem() == self.name)
    }

    /// What it spells out before its first wildcard.
    pub fn stem(&self) -> &str {
        let run = self.name.split("..").next().unwrap_or_default();
        run.split(['*', '[', '(']).next().unwrap_or_default().trim_end_matches('.')
    }

    /// Whether it spells out the whole name of one class.
    pub fn names_class(&self) -> bool {
        self.by != By::Package
            && self.stem() == self.name
            && self.name.split('.').any(|word| word.starts_with(char::is_uppercase))
    }
}

/// A class's package and the dot after it.
fn with_dot(class: &str) -> &str {
    &class[..class.find('.').map_or(0, |_| package_of(class).len() + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLASSES: [&str; 8] = ["Top", "a.B", "a.B$C", "a.BC", "a.b.C", "a.b.web.DView", "ab.C", "web.E@m.n"];

    #[test]
    fn patterns_select_whole_words() {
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
            ("[ab|a.b].C", "a.b.C ab.C"),
            ("a.B+", "a.B"),
            ("@C(x = 1)", "a.b.C ab.C"),
            ("..", &CLASSES.join(" ")),
        ] {
            let selector = Selector::try_from(pattern.to_owned()).unwrap();
            let found: Vec<_> = CLASSES.into_iter().filter(|class| selector.matches(class)).collect();
            assert_eq!(found.join(" "), expected, "{pattern}");
        }
        for pattern in ["", "a.", ".a", "a...", "a/b", "a.**", "a.(*)..", "a b", "@", "+", "@a.B+", "a|b", "[a]", "@A("]
        {
            assert!(Selector::try_from(pattern.to_owned()).is_err(), "{pattern}");
        }
    }

    #[test]
    fn slices_capture_packages_and_never_classes() {
        for (pattern, expected) in [
            ("a.(*)..", "b b"),
            ("a.(*)", "b"),
            ("a.(**)", "b b.web"),
            ("(*)..", "a a a a a ab web"),
            ("..(b).(*)..", "b.web"),
            ("..(web|ab)", "web ab web"),
        ] {
            let selector = Selector::of_slices(pattern).unwrap();
            assert_eq!(CLASSES.iter().filter_map(|class| selector.slice_of(class)).join(" "), expected, "{pattern}");
        }
        for pattern in ["a..", "a.(*", "a.()", "a(..)", "a.((*))", "a.(***)"] {
            assert!(Selector::of_slices(pattern).is_err(), "{pattern}");
        }
    }
}
