//! The known names that differ from an unknown one by a slip of the hand.
//!
//! Real libraries have names as near as `org.json` and `org.bson`, or `lang` and `lang3`. So a name of someone
//! else's needs better evidence than one among the project's own packages.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Dictionary;
use crate::facts::names::is_jdk;

pub(super) const SUGGESTIONS: usize = 3;
const JOINTS: [char; 3] = ['.', '$', '*'];

/// Whether two words differ by case, or by one letter (two in a long word), and not just by a number.
pub fn is_slip(typed: &str, known: &str) -> bool {
    let letters = |word: &str| word.replace(|character: char| character.is_ascii_digit(), "");
    let allowed = if typed.len() >= 9 { 2 } else { 1 };
    typed.len().abs_diff(known.len()) <= allowed
        && strsim::osa_distance(&typed.to_lowercase(), &known.to_lowercase()) <= allowed
        && letters(typed) != letters(known)
}

/// Letters that are swapped, doubled or in the wrong case make no other real word.
fn has_same_letters(typed: &str, known: &str) -> bool {
    let letters = |word: &str| word.to_lowercase().chars().collect::<BTreeSet<_>>();
    letters(typed) == letters(known)
}

fn is_likely_slip(typed: &str, known: &str) -> bool {
    // Libraries have both `JoinColumn` and `JoinColumns`.
    let is_plural = typed.starts_with(char::is_uppercase) && typed.trim_end_matches('s') == known.trim_end_matches('s');
    !is_plural && (has_same_letters(typed, known) || typed.len().min(known.len()) >= 5)
}

/// A word, and its starts and ends at capital letters: `OrderDao` has `Order` and `Dao`.
fn parts(word: &str) -> impl Iterator<Item = &str> {
    let cuts = word.match_indices(char::is_uppercase).map(|(cut, _)| cut).filter(|&cut| cut > 0);
    cuts.flat_map(|cut| [&word[..cut], &word[cut..]]).chain([word])
}

impl Dictionary {
    /// The ways to mend one word of a name or pattern so that it selects a class. `selection` reads such a text.
    pub fn corrections<S: Fn(&str) -> bool>(&self, typed: &str, selection: impl Fn(&str) -> Option<S>) -> Vec<String> {
        let classes = self.classes();
        // A name that starts with no package is near something in any large library.
        let is_anchored = typed.starts_with(char::is_lowercase) && typed.contains('.');
        let is_common =
            |class: &&str| is_anchored || class.strip_prefix("java.lang.").is_some_and(|it| !it.contains('.'));
        let at_hand = classes.at_hand.iter().map(String::as_str).filter(is_common);
        let pool: Vec<&str> = classes.named_by_the_code().chain(at_hand).collect();
        let mut known: FxHashSet<&str> = pool.iter().flat_map(|class| class.split(JOINTS)).collect();
        if typed.contains('*') {
            known = known.into_iter().flat_map(parts).collect();
        }
        let stem = typed.split("..").next().unwrap_or_default().split('*').next().unwrap_or_default();
        let (mut found, mut start) = (BTreeSet::new(), 0);
        for word in typed.split(JOINTS) {
            let end = start + word.len();
            for other in known.iter().filter(|other| !word.is_empty() && !other.is_empty() && is_slip(word, other)) {
                let corrected = [&typed[..start], other, &typed[end..]].concat();
                let Some(selects) = selection(&corrected) else { continue };
                // `javafx` is no slip for `javax`.
                let is_likely =
                    is_likely_slip(word, other) && (start > 0 || !is_jdk(&corrected) || has_same_letters(word, other));
                let is_ours = is_anchored && end <= stem.len() && classes.own.iter().any(|class| selects(class));
                if is_ours || is_likely && pool.iter().any(|class| selects(class)) {
                    found.insert((strsim::osa_distance(word, other), corrected));
                }
            }
            start = end + 1;
        }
        found.into_iter().take(SUGGESTIONS).map(|(_, corrected)| corrected).collect()
    }
}
