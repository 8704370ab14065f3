//! The conditions of `#if` and `#elif`.

use super::macros::{Macros, Piece, Sort, spelled};
use crate::datalog::functions::parse_integer;

const LENGTH_LIMIT: usize = 4096;

/// Each with its precedence. A longer sign comes before one that starts it.
const OPERATORS: [(&str, u8); 18] = [
    ("||", 1),
    ("&&", 2),
    ("==", 6),
    ("!=", 6),
    ("<=", 7),
    (">=", 7),
    ("<<", 8),
    (">>", 8),
    ("|", 3),
    ("^", 4),
    ("&", 5),
    ("<", 7),
    (">", 7),
    ("+", 9),
    ("-", 9),
    ("*", 10),
    ("/", 10),
    ("%", 10),
];
const UNARY: u8 = 11;

pub fn holds(line: &[Piece<'_>], macros: &Macros) -> Result<bool, String> {
    let number = |value: bool| Piece { sort: Sort::Other, text: format!(" {} ", u8::from(value)).into(), offset: 0 };
    let (mut pieces, mut decided) = (line.iter().filter(|piece| piece.sort != Sort::Blank), Vec::new());
    while let Some(piece) = pieces.next() {
        let name = (piece.text == "defined").then(|| match pieces.next() {
            Some(open) if open.text == "(" => {
                pieces.next().filter(|_| pieces.next().is_some_and(|close| close.text == ")"))
            }
            name => name,
        });
        decided.push(match name {
            Some(name) => number(macros.has(&name.ok_or("`defined` needs a name")?.text)),
            None => piece.clone(),
        });
    }
    let expanded = macros.expand(&decided, "", 0, LENGTH_LIMIT).map_err(|(_, cause)| cause)?;
    // As in C, a name that is no macro is 0.
    let text =
        spelled(&Vec::from_iter(expanded.into_iter().map(|it| if it.sort == Sort::Word { number(false) } else { it })));
    let mut rest = text.as_str();
    let value = (text.len() <= LENGTH_LIMIT).then(|| value(&mut rest, 0)).flatten().filter(|_| rest.trim().is_empty());
    value.map(|value| value != 0).ok_or_else(|| "this is no condition on whole numbers".into())
}

/// Reads an operand, and the operators after it that bind more tightly than `precedence`.
fn value(rest: &mut &str, precedence: u8) -> Option<i64> {
    *rest = rest.trim_start();
    let length = rest.find(|next: char| !next.is_ascii_alphanumeric()).unwrap_or(rest.len()).max(1);
    let first;
    (first, *rest) = rest.split_at_checked(length)?;
    let mut left = match first {
        "!" => i64::from(value(rest, UNARY)? == 0),
        "~" => !value(rest, UNARY)?,
        "-" => value(rest, UNARY)?.wrapping_neg(),
        "+" => value(rest, UNARY)?,
        "(" => {
            let inner = value(rest, 0)?;
            *rest = rest.trim_start().strip_prefix(')')?;
            inner
        }
        digits => parse_integer(digits.trim_end_matches(['u', 'U', 'l', 'L']))? as i64,
    };
    while let Some((sign, own)) =
        OPERATORS.into_iter().find(|it| rest.trim_start().starts_with(it.0)).filter(|it| it.1 > precedence)
    {
        *rest = &rest.trim_start()[sign.len()..];
        let right = value(rest, own)?;
        left = match sign {
            "||" => (left != 0 || right != 0).into(),
            "&&" => (left != 0 && right != 0).into(),
            "==" => (left == right).into(),
            "!=" => (left != right).into(),
            "<=" => (left <= right).into(),
            ">=" => (left >= right).into(),
            "<" => (left < right).into(),
            ">" => (left > right).into(),
            "<<" => left.wrapping_shl(right as u32),
            ">>" => left.wrapping_shr(right as u32),
            "|" => left | right,
            "^" => left ^ right,
            "&" => left & right,
            "+" => left.wrapping_add(right),
            "-" => left.wrapping_sub(right),
            "*" => left.wrapping_mul(right),
            "/" => left.checked_div(right)?,
            _ => left.checked_rem(right)?,
        };
    }
    Some(left)
}
