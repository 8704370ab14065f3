//! The values of literals, and constant expressions (JLS 15.29).

use super::outline::{Binary, Constant, ConstantExpr, Primitive, TypeRef, Unary};
use super::prepare::{ESCAPED_LINE_END, STRING_TOKEN};
use super::tree::{DECLARATION_DEPTH_LIMIT, Field, Kind, Node};
use super::type_refs::{named_type, type_ref};

/// `None` for a name that was masked as a number, and for what is no number at all.
pub fn number(node: Node) -> Option<Constant> {
    let (radix, prefix) = match node.kind() {
        Kind::DecimalIntegerLiteral => (10, 0),
        Kind::HexIntegerLiteral => (16, 2),
        Kind::OctalIntegerLiteral => (8, 1),
        Kind::BinaryIntegerLiteral => (2, 2),
        Kind::DecimalFloatingPointLiteral | Kind::HexFloatingPointLiteral => return Some(floating(node.text())),
        _ => return None,
    };
    let text = Some(node.text()).filter(|text| text.starts_with(|first: char| first.is_ascii_digit()))?;
    let digits = text.get(prefix..)?.chars().filter_map(|digit| digit.to_digit(radix));
    let value = digits.fold(0_i64, |value, digit| value.wrapping_mul(radix.into()).wrapping_add(digit.into()));
    Some(match text.ends_with(['l', 'L']) {
        true => Constant::Integral(Primitive::Long, value),
        false => Constant::Integral(Primitive::Int, i64::from(value as i32)),
    })
}

fn floating(text: &str) -> Constant {
    let ty = if text.ends_with(['f', 'F']) { Primitive::Float } else { Primitive::Double };
    let digits = text.trim_end_matches(['f', 'F', 'd', 'D']).replace('_', "").to_ascii_lowercase();
    let hexadecimal = || {
        let (mantissa, exponent) = digits.strip_prefix("0x")?.split_once('p')?;
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
        let whole = mantissa.chars().filter_map(|c| c.to_digit(16)).fold(0.0, |sum, c| sum * 16.0 + f64::from(c));
        Some(whole * 16_f64.powi(-places) * 2_f64.powi(exponent.parse().ok()?))
    };
    Constant::Floating(ty, hexadecimal().or_else(|| digits.parse().ok()).unwrap_or(f64::NAN))
}

pub fn quoted(node: Node) -> Option<Constant> {
    let bytes = node.literal()?.iter().map(|&byte| if byte == ESCAPED_LINE_END { b'\n' } else { byte });
    let literal = String::from_utf8(bytes.collect()).ok()?;
    let text = match literal.strip_prefix("\"\"\"") {
        Some(block) => unescape(&without_indentation(block.strip_suffix("\"\"\"")?)),
        None => unescape(literal.get(1..literal.len() - 1)?),
    };
    Some(match node.text() {
        STRING_TOKEN => Constant::Text(text.into()),
        _ => Constant::Integral(Primitive::Char, i64::from(u32::from(text.chars().next()?))),
    })
}

/// JLS 3.10.6.
fn without_indentation(block: &str) -> String {
    let block = block.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<&str> = block.split('\n').skip(1).collect();
    let significant = lines.iter().enumerate().filter(|(at, line)| at + 1 == lines.len() || !line.trim().is_empty());
    let indentation = significant.map(|(_, line)| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
    lines.iter().map(|line| line.get(indentation..).unwrap_or_default().trim_end()).collect::<Vec<_>>().join("\n")
}

fn unescape(text: &str) -> String {
    if !text.contains('\\') {
        return text.to_owned();
    }
    let mut letters = text.chars().peekable();
    let mut result = String::with_capacity(text.len());
    while let Some(letter) = letters.next() {
        result.push(match (letter == '\\').then(|| letters.next()).flatten() {
            None => letter,
            Some('\n') => continue,
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('s') => ' ',
            Some('t') => '\t',
            Some(first @ '0'..='7') => {
                let more = std::iter::from_fn(|| letters.next_if(|digit| digit.is_digit(8)));
                let digits = [first].into_iter().chain(more.take(if first <= '3' { 2 } else { 1 }));
                char::from(digits.fold(0, |value, digit| value * 8 + (digit as u8 - b'0')))
            }
            Some(other) => other,
        });
    }
    result
}

pub fn unary_operator(node: Node) -> Unary {
    match node.text().bytes().next() {
        Some(b'!') => Unary::Not,
        Some(b'-') => Unary::Minus,
        Some(b'~') => Unary::Complement,
        _ => Unary::Plus,
    }
}

/// `&&` and `||` give what they give for constants.
pub fn binary_operator(text: &str) -> Option<Binary> {
    Some(match text {
        "+" => Binary::Add,
        "-" => Binary::Subtract,
        "*" => Binary::Multiply,
        "/" => Binary::Divide,
        "%" => Binary::Remainder,
        "<<" => Binary::ShiftLeft,
        ">>" => Binary::ShiftRight,
        ">>>" => Binary::ShiftRightUnsigned,
        "&" | "&&" => Binary::And,
        "|" | "||" => Binary::Or,
        "^" => Binary::Xor,
        "==" => Binary::Equal,
        "!=" => Binary::NotEqual,
        "<" => Binary::Less,
        "<=" => Binary::LessOrEqual,
        ">" => Binary::Greater,
        ">=" => Binary::GreaterOrEqual,
        _ => return None,
    })
}

/// `None` unless `node` has the form of a constant. Whether its names are constants is found out later.
pub fn constant(node: Node) -> Option<ConstantExpr> {
    constant_within(node, DECLARATION_DEPTH_LIMIT)
}

fn constant_within(node: Node, depth: usize) -> Option<ConstantExpr> {
    let Some(depth) = depth.checked_sub(1) else {
        node.report_omission(format!("this is nested past the limit of {DECLARATION_DEPTH_LIMIT} for a constant"));
        return None;
    };
    let part = |node: Node, field| constant_within(node.field(field)?, depth);
    Some(match node.kind() {
        Kind::True | Kind::False => ConstantExpr::Value(Constant::Boolean(node.kind() == Kind::True)),
        Kind::CharacterLiteral => ConstantExpr::Value(quoted(node)?),
        Kind::ParenthesizedExpression => constant_within(node.first()?, depth)?,
        Kind::Identifier | Kind::FieldAccess => ConstantExpr::Name(named_type(node)?),
        Kind::UnaryExpression => ConstantExpr::Unary(unary_operator(node), Box::new(part(node, Field::Operand)?)),
        Kind::CastExpression => match type_ref(node.field(Field::Type)) {
            TypeRef::Primitive(ty) => ConstantExpr::Cast(ty, Box::new(part(node, Field::Value)?)),
            TypeRef::Named(named) if named.name.as_str() == "String" => part(node, Field::Value)?,
            _ => return None,
        },
        Kind::TernaryExpression => {
            let (condition, then) = (part(node, Field::Condition)?, part(node, Field::Consequence)?);
            ConstantExpr::Conditional(Box::new([condition, then, part(node, Field::Alternative)?]))
        }
        Kind::BinaryExpression => {
            let (mut first, mut rest) = (node, Vec::new());
            while first.kind() == Kind::BinaryExpression {
                let (left, right) = (first.field(Field::Left)?, first.field(Field::Right)?);
                rest.push((binary_operator(left.text_until(right))?, constant_within(right, depth)?));
                first = left;
            }
            rest.reverse();
            ConstantExpr::Chain(Box::new(constant_within(first, depth)?), rest)
        }
        Kind::DecimalIntegerLiteral if number(node).is_none() => ConstantExpr::Name(named_type(node)?),
        _ => ConstantExpr::Value(number(node)?),
    })
}
