//! Making up numbers and strings, and changing them a little or a lot.

use fastrand::Rng;

use super::test::Input;
use crate::facts::names::PRIMITIVES;
use crate::symbol::Symbol;

const WORDS: [&str; 6] = ["", "a", "b", "1", "name", "two words"];
const TEXT_LIMIT: usize = 600;
/// Texts that code often forgets.
const ODD_TEXTS: [&str; 8] = [" ", "\n", "\r\n", "\t", "-", "0", "A", "\u{e9}"];

/// The letter of a primitive type or its box.
pub fn letter_of(type_name: Symbol) -> Option<u8> {
    PRIMITIVES.iter().find(|it| it.1 == type_name.as_str() || it.2 == type_name.as_str()).map(|it| it.0)
}

/// Of any size, each power of two as likely as another.
fn magnitude(rng: &mut Rng, bits: u32) -> i64 {
    let bits = rng.u32(..bits);
    let size = (1 << bits) + (rng.i64(0..) & ((1 << bits) - 1));
    if rng.bool() { size } else { -size }
}

fn width(letter: u8) -> u32 {
    match letter {
        b'B' | b'C' => 7,
        b'S' => 15,
        b'J' => 62,
        _ => 31,
    }
}

pub(super) fn typed(letter: u8, number: i64) -> Input {
    match letter {
        b'F' | b'D' => Input::Float(letter, number as f64),
        b'Z' => Input::Integer(letter, number & 1),
        b'B' => Input::Integer(letter, (number as i8).into()),
        b'S' => Input::Integer(letter, (number as i16).into()),
        b'C' => Input::Integer(letter, (number as u16).into()),
        b'I' => Input::Integer(letter, (number as i32).into()),
        _ => Input::Integer(letter, number),
    }
}

/// `known` are the literals of the code that the search aims at.
pub fn number(rng: &mut Rng, letter: u8, known: &[Input]) -> Input {
    match (rng.choice(known), rng.u8(..20)) {
        (Some(&Input::Integer(_, number)), 0..5) => typed(letter, number.wrapping_add([0, 0, 1, -1][rng.usize(..4)])),
        (Some(&Input::Float(_, number)), 0..5) if b"FD".contains(&letter) => Input::Float(letter, number),
        _ if letter == b'C' => typed(letter, rng.i64(32..127)),
        (_, 5) => typed(letter, magnitude(rng, width(letter))),
        (_, 10) => {
            let most = if letter == b'J' { i64::MAX } else { (1 << width(letter)) - 1 };
            typed(letter, [most, most, -most - 1, -1, -1][rng.usize(..5)])
        }
        (_, 6..10) => typed(letter, rng.i64(-10..100)),
        _ => typed(letter, rng.i64(0..5)),
    }
}

pub fn text(rng: &mut Rng, known: &[Input]) -> Input {
    match rng.choice(known) {
        Some(Input::Text(text)) if text.len() <= TEXT_LIMIT && rng.bool() => Input::Text(text.clone()),
        // Code that reads a text letter by letter has the letters as numbers.
        Some(Input::Integer(_, 32..127)) if rng.bool() => {
            let letter = |_| match rng.choice(known) {
                Some(&Input::Integer(_, code @ 32..127)) => char::from(code as u8),
                _ => 'a',
            };
            Input::Text((0..3).map(letter).collect::<String>().into())
        }
        _ => Input::Text(WORDS[rng.usize(..WORDS.len())].into()),
    }
}

pub fn shortened(text: &str) -> std::sync::Arc<str> {
    text.chars().take(TEXT_LIMIT).collect::<String>().into()
}

/// A piece of a text that the code or its tests know, or a letter that the code compares with.
fn fragment(rng: &mut Rng, known: &[Input]) -> Vec<char> {
    match rng.choice(known).filter(|_| rng.u8(..6) != 0) {
        Some(Input::Text(text)) => {
            let letters: Vec<char> = text.chars().collect();
            let start = if rng.bool() { 0 } else { rng.usize(..=letters.len()) };
            let length = if rng.bool() { letters.len() } else { rng.usize(1..5) };
            letters.into_iter().skip(start).take(length).collect()
        }
        Some(&Input::Integer(_, code @ 9..127)) => vec![char::from(code as u8)],
        _ => ODD_TEXTS[rng.usize(..ODD_TEXTS.len())].chars().collect(),
    }
}

/// Keeps most of a text, so that a parser which accepted it is likely to get as far again.
fn spliced(rng: &mut Rng, text: &str, known: &[Input]) -> Input {
    let mut letters: Vec<char> = text.chars().collect();
    let start = [0, letters.len(), rng.usize(..=letters.len()), rng.usize(..=letters.len())][rng.usize(..4)];
    let end = if rng.u8(..4) == 0 { letters.len() } else { letters.len().min(start + rng.usize(1..6)) };
    let (range, put) = match rng.u8(..8) {
        0..3 => (start..start, fragment(rng, known)),
        3 | 4 => (start..end, fragment(rng, known)),
        5 => (start..start, letters[start..end].to_vec()),
        6 => (0..0, letters[start..end].iter().flat_map(|letter| letter.to_uppercase()).collect()),
        _ => (start..end, Vec::new()),
    };
    letters.splice(range, put);
    Input::Text(shortened(&String::from_iter(letters)))
}

/// None for what is not a number or a string.
pub fn mutated(rng: &mut Rng, input: &Input, known: &[Input]) -> Option<Input> {
    Some(match *input {
        Input::Text(ref text) if rng.bool() => spliced(rng, text, known),
        Input::Integer(letter, _) if letter != b'Z' && rng.u8(..6) == 0 => number(rng, letter, known),
        Input::Integer(b'Z', truth) => Input::Integer(b'Z', 1 - truth),
        Input::Integer(letter, number) => {
            // Steps up to the number's own size are those that close in on a value.
            let own = 65 - number.unsigned_abs().leading_zeros();
            let bits = if rng.u8(..4) == 0 { width(letter) } else { own.clamp(3, width(letter)) };
            typed(letter, number.wrapping_add(magnitude(rng, bits)))
        }
        Input::Float(letter, number) if rng.u8(..8) == 0 => Input::Float(letter, (number * 4.0).round() / 4.0),
        Input::Float(letter, number) => Input::Float(letter, number + magnitude(rng, 40) as f64 / f64::from(1 << 16)),
        Input::Text(ref text) => {
            let mut letters: Vec<char> = text.chars().collect();
            let place = rng.usize(..=letters.len());
            match letters.get_mut(place) {
                Some(letter) if rng.u8(..4) != 0 => {
                    *letter = char::from((*letter as i64 + magnitude(rng, 6)).clamp(32, 126) as u8);
                }
                Some(_) if rng.bool() => _ = letters.remove(place),
                _ => letters.insert(place, rng.char(' '..='~')),
            }
            Input::Text(letters.into_iter().take(TEXT_LIMIT).collect::<String>().into())
        }
        Input::Null | Input::Variable(_) | Input::Class(_) => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_are_made_of_the_letters_that_the_code_knows() {
        let (rng, known) = (&mut Rng::with_seed(1), [b'<', b'>'].map(|letter| Input::Integer(b'I', letter.into())));
        assert!((0..200).any(|_| text(rng, &known) == Input::Text("<><".into())));
    }
}
