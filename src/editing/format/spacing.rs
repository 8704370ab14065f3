//! Whether a space stands between two tokens on a line.

use crate::editing::{FileKind, Piece, PieceKind};

pub struct Context<'a> {
    pub kind: FileKind,
    /// The directive that the tokens belong to, if any.
    pub statement: &'a str,
    /// The innermost that is open.
    pub bracket: &'a str,
    pub depth: usize,
    /// Within a trigger or an action of a mapping.
    pub is_in_code: bool,
    /// The token before the left one, and whether the two touch.
    pub earlier: Option<(Piece<'a>, bool)>,
    /// The token after the right one, if the two touch.
    pub touching: &'a str,
    /// What holds where tokens alone cannot tell what a sign means.
    pub was_apart: bool,
}

pub fn space(context: &Context<'_>, left: &Piece<'_>, right: &Piece<'_>) -> bool {
    let is_either = |signs: &[&str]| signs.contains(&left.text) || signs.contains(&right.text);
    match (context.kind, left.text, right.text) {
        (FileKind::Rules, ..) => in_rules(context, left, right),
        (_, "(", _) | (_, _, "," | ")" | ";") | (FileKind::Chart, "{", _) | (FileKind::Chart, _, "}") => false,
        // The parameters of a Java method may be written as its name is stored.
        (FileKind::Chart, ",", _) if context.bracket == "(" && (context.depth > 1 || context.statement == "=") => {
            context.was_apart
        }
        (_, "," | ";", _) => true,
        (FileKind::Chart, _, "(" | "+") => false,
        (FileKind::Chart, ..) => true,
        (FileKind::Specification, "{", "}") => false,
        (FileKind::Specification, ..) if is_either(&["=", ":=", "|", "->", "{", "}"]) || left.text == ":" => true,
        (FileKind::Specification, ")", _) if right.text.starts_with(char::is_alphabetic) => true,
        (FileKind::Mapping, "{", "}") => context.was_apart,
        // Braces in an action belong to its elements.
        (FileKind::Mapping, ..) if is_either(&["{", "}"]) && !context.is_in_code => true,
        (FileKind::Mapping, ..)
            if is_either(&[":=", "->", "<->", "?}"]) || left.text.ends_with("{?") || right.text == "{?" =>
        {
            true
        }
        _ => context.was_apart,
    }
}

fn in_rules(context: &Context<'_>, left: &Piece<'_>, right: &Piece<'_>) -> bool {
    let Context { statement, earlier, touching, was_apart, .. } = *context;
    let is_either = |signs: &[&str]| signs.contains(&left.text) || signs.contains(&right.text);
    let ends_value = |it: &Piece<'_>| it.kind != PieceKind::Fixed || [")", "]", "}", "$"].contains(&it.text);
    let is_aggregate = |it: &Piece<'_>| ["count", "sum", "min", "max", "mean"].contains(&it.text);
    match (left.text, right.text) {
        ("(" | "[" | "!" | "@", _) | (_, "," | ")" | "]" | ".") | ("{", "}") => false,
        ("," | ";", _) | (_, "{") => true,
        (".", _) => was_apart || right.kind == PieceKind::Word && touching == "(" || right.kind == PieceKind::Fixed,
        _ if is_either(&["?"]) || statement == ".plan" => was_apart,
        _ if is_either(&["-"]) && statement == ".variant" => was_apart,
        _ if is_either(&["<", ">"]) && [".comp", ".init"].contains(&statement) => was_apart,
        _ if is_either(&["="]) && [".input", ".output", ".printsize", ".limitsize"].contains(&statement) => was_apart,
        (_, "*") if statement == ".pattern" => false,
        (_, ":") => ![".decl", ".type", ".functor"].contains(&statement),
        // `R+(a, b)` is a closure.
        (_, "+") if left.kind == PieceKind::Word && touching == "(" => was_apart,
        ("+", "(") if !was_apart && earlier.is_some_and(|(it, touches)| it.kind == PieceKind::Word && touches) => false,
        ("-" | "+", _) if earlier.is_some_and(|(it, _)| is_aggregate(&it)) => was_apart,
        ("-" | "+", _) => earlier.is_some_and(|(it, _)| ends_value(&it)),
        (_, "(") if is_aggregate(left) => was_apart,
        (_, "(") => left.kind != PieceKind::Word,
        _ => true,
    }
}
