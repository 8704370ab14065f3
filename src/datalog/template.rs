//! Sentences with `{holes}`, as `///` lines have them.

/// Fills each `{hole}` for which `value` has a text, and leaves the rest as it is. An `a` or `an` before a hole is
/// made to suit what fills it.
pub fn fill(template: &str, mut value: impl FnMut(&str) -> Option<String>) -> String {
    fill_after(template, |hole, before| value(hole).inspect(|filled| suit_article(before, filled)))
}

/// As [`fill`], but a hole with no value reads "some field", in place of any article before it.
pub fn fill_all(template: &str, value: impl Fn(&str) -> Option<String>) -> String {
    fill_after(template, |hole, before| {
        value(hole).inspect(|filled| suit_article(before, filled)).or_else(|| {
            take_word(before, &["a", "an", "another", "the"]);
            Some(format!("some {}", hole.replace('_', " ")))
        })
    })
}

/// `value` may change the text before its hole.
fn fill_after(template: &str, mut value: impl FnMut(&str, &mut String) -> Option<String>) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(hole, rest)| Some((value(hole, &mut text)?, rest))) {
            Some((filled, rest)) => text.extend([&filled, rest]),
            None => text.extend(["{", piece]),
        }
    }
    text
}

/// Takes off the last word and the space after it, if it is one of `words`.
fn take_word<'w>(text: &mut String, words: &[&'w str]) -> Option<&'w str> {
    let last = text.strip_suffix(' ')?.rsplit(' ').next()?;
    let word = words.iter().find(|word| **word == last)?;
    text.truncate(text.len() - word.len() - 1);
    Some(word)
}

fn suit_article(before: &mut String, noun: &str) {
    if noun.starts_with(|first: char| first.is_ascii_alphabetic()) && take_word(before, &["a", "an"]).is_some() {
        before.push_str(if starts_with_vowel_sound(noun) { "an " } else { "a " });
    }
}

/// A guess from the spelling. A capital that no small letter follows is read by its name, as in `XMLParser`.
fn starts_with_vowel_sound(word: &str) -> bool {
    let is_vowel = |letter: u8| b"aeiou".contains(&letter.to_ascii_lowercase());
    match *word.as_bytes() {
        [first @ b'A'..=b'Z', ref rest @ ..] if !rest.first().is_some_and(u8::is_ascii_lowercase) => {
            b"AEFHILMNORSX".contains(&first)
        }
        [b'U' | b'u', _, third, ..] => !is_vowel(third),
        [first, ..] => is_vowel(first),
        [] => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_article_suits_what_fills_the_hole() {
        for phrase in
            ["an Item", "a Bundle", "an XMLParser", "a URL", "a User", "an UndoCommand", "a JButton", "an int"]
        {
            let noun = phrase.split_once(' ').map(|(_, noun)| noun.to_owned());
            assert_eq!(fill("a {x}, is an {x}", |_| noun.clone()), format!("{phrase}, is {phrase}"));
        }
        assert_eq!(fill("via {x} and a {y}", |hole| (hole == "x").then(|| "Item".into())), "via Item and a {y}");
        assert_eq!(fill_all("holds a {field_type}", |_| None), "holds some field type");
    }
}
