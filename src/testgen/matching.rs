//! Texts that a regular expression of the code matches, which chance would never spell.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::literals::shortened;
use super::test::Input;

const SAMPLES: usize = 16;
/// The most steps for one text.
const STEPS: usize = 2000;
/// What only a regular expression is likely to have.
const SIGNS: [&str; 9] = ["\\d", "\\s", "\\w", "\\.", "]+", "]*", "(?", ".*", ".+"];

/// None if the literal does not read as a regular expression.
pub fn texts_matching(literal: &Input) -> Vec<Input> {
    let Input::Text(pattern) = literal else { return Vec::new() };
    let tree = SIGNS.iter().any(|sign| pattern.contains(sign)).then(|| regex_syntax::parse(pattern).ok()).flatten();
    let mut rng = Rng::with_seed(0);
    let sample = |tree| {
        let (mut text, mut steps) = (String::new(), STEPS);
        spell(tree, &mut rng, &mut text, &mut steps);
        Input::Text(shortened(&text))
    };
    tree.iter().flat_map(|tree| [tree; SAMPLES]).map(sample).collect()
}

fn spell(tree: &Hir, rng: &mut Rng, text: &mut String, steps: &mut usize) {
    *steps = steps.saturating_sub(1);
    match tree.kind() {
        _ if *steps == 0 => {}
        HirKind::Literal(literal) => *text += &String::from_utf8_lossy(&literal.0),
        HirKind::Class(Class::Unicode(class)) => {
            let plain = class.iter().flat_map(|range| range.start().max(' ')..=range.end().min('~'));
            text.extend(rng.choice(Vec::from_iter(plain)).or(class.iter().next().map(|range| range.start())));
        }
        HirKind::Repetition(repeated) => {
            let times = repeated.min.saturating_add(rng.u32(..3)).min(repeated.max.unwrap_or(u32::MAX));
            (0..times.min(STEPS as u32)).for_each(|_| spell(&repeated.sub, rng, text, steps));
        }
        HirKind::Capture(group) => spell(&group.sub, rng, text, steps),
        HirKind::Concat(parts) => parts.iter().for_each(|part| spell(part, rng, text, steps)),
        HirKind::Alternation(choices) => spell(&choices[rng.usize(..choices.len())], rng, text, steps),
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(_) => {}
    }
}
