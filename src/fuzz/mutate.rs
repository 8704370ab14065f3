//! Changes that keep words whole, so that most results get past a lexer.

use fastrand::Rng;

const SPLINTERS: [&[u8]; 14] = [
    b"\0",
    b"\xff\xff\xff\xff",
    b"\xc3\xa9",
    b"\xf0\x9f\x98\x80",
    b"\"",
    b"\\",
    b"\r",
    b"(",
    b"}",
    b"-",
    b"4294967296",
    b"0",
    b"_",
    b"/*",
];

/// A few bytes, or a word, or a longer stretch.
fn stretch(bytes: &[u8], random: &mut Rng) -> std::ops::Range<usize> {
    let start = random.usize(..=bytes.len());
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    match random.u8(..4) {
        0 => start..bytes.len().min(start + random.usize(..3)),
        1 => start..bytes.len().min(start + random.usize(..120)),
        _ => {
            start - bytes[..start].iter().rev().take_while(is_word).count()
                ..start + bytes[start..].iter().take_while(is_word).count()
        }
    }
}

pub fn mutated(bytes: &[u8], seeds: &[Vec<u8>], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=random.u8(..6).saturating_sub(3) {
        let (place, other) = (stretch(&bytes, random), random.choice(seeds).unwrap());
        let new = match random.u8(..8) {
            0 => Vec::new(),
            1 => random.choice(SPLINTERS).unwrap().to_vec(),
            // Binary formats keep their offsets only if the length stays.
            2 | 3 => bytes[place.clone()]
                .iter()
                .map(|&byte| if random.u8(..4) == 0 { random.u8(..) } else { byte })
                .collect(),
            4 => bytes[place.clone()].repeat(random.usize(2..4)),
            5 => other[stretch(other, random)].to_vec(),
            _ => bytes[stretch(&bytes, random)].to_vec(),
        };
        bytes.splice(place, new);
    }
    bytes
}
