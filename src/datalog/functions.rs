//! Built-in functions and operators: their names, their types and their values.

use std::ops::RangeInclusive;

use super::ast::Comparison;
use crate::relation::record::Shape;
use crate::relation::{Kind, Value};
use crate::symbol::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Negate,
    BitAnd,
    BitOr,
    BitXor,
    BitNot,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
    Not,
    Min,
    Max,
    Cat,
    Ord,
    Length,
    Substring,
    /// Has no result where the pattern or the group does not match.
    MatchGroup,
    Convert(Kind),
    Cast,
    /// Has a result for each step.
    Range,
    /// These two are written as conditions, and give 1 or 0.
    Match,
    Contains,
    /// `autoinc()`
    Counter,
    /// A record as it is written, by its branch. Checking turns it into one of the next two.
    Record(Symbol),
    Pack(Shape),
    /// Has no result for a record of another shape. The field after the last is 0.
    Field(Shape, usize),
}

/// A set of kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kinds(pub u8);

impl Kinds {
    pub const ANY: Self = Self(0b11111);
    pub const SCALAR: Self = Self(0b1111);
    pub const NUMERIC: Self = Self(0b1110);
    pub const INTEGER: Self = Self(0b0110);

    pub const fn only(kind: Kind) -> Self {
        Self(1 << kind.base() as u8)
    }

    /// The kind to assume comes first.
    pub fn members(self) -> impl Iterator<Item = Kind> {
        let all = [Kind::Number, Kind::Unsigned, Kind::Float, Kind::Symbol, Kind::Record];
        all.into_iter().filter(move |&kind| self.0 & Self::only(kind).0 != 0)
    }
}

pub enum Signature {
    /// The operands and the result are all of one of these kinds.
    Uniform(Kinds),
    /// The last operand's kinds go for any further ones.
    Fixed(&'static [Kinds], Kind),
}

const MANY: usize = usize::MAX;

const NAMES: &[(&str, RangeInclusive<usize>, Function)] = &[
    ("+", 2..=2, Function::Add),
    ("-", 2..=2, Function::Subtract),
    ("-", 1..=1, Function::Negate),
    ("*", 2..=2, Function::Multiply),
    ("/", 2..=2, Function::Divide),
    ("%", 2..=2, Function::Remainder),
    ("^", 2..=2, Function::Power),
    ("band", 2..=2, Function::BitAnd),
    ("bor", 2..=2, Function::BitOr),
    ("bxor", 2..=2, Function::BitXor),
    ("bnot", 1..=1, Function::BitNot),
    ("bshl", 2..=2, Function::ShiftLeft),
    ("bshr", 2..=2, Function::ShiftRight),
    ("bshru", 2..=2, Function::ShiftRightUnsigned),
    ("land", 2..=2, Function::And),
    ("lor", 2..=2, Function::Or),
    ("lxor", 2..=2, Function::Xor),
    ("lnot", 1..=1, Function::Not),
    ("min", 2..=MANY, Function::Min),
    ("max", 2..=MANY, Function::Max),
    ("cat", 1..=MANY, Function::Cat),
    ("ord", 1..=1, Function::Ord),
    ("strlen", 1..=1, Function::Length),
    ("substr", 3..=3, Function::Substring),
    ("match_group", 3..=3, Function::MatchGroup),
    ("to_number", 1..=1, Function::Convert(Kind::Number)),
    ("to_unsigned", 1..=1, Function::Convert(Kind::Unsigned)),
    ("to_float", 1..=1, Function::Convert(Kind::Float)),
    ("to_string", 1..=1, Function::Convert(Kind::Symbol)),
    ("as", 2..=2, Function::Cast),
    ("range", 2..=3, Function::Range),
    ("autoinc", 0..=0, Function::Counter),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    NAMES.iter().map(|entry| entry.0)
}

/// The numbers of operands that go with each function of this name.
pub fn named(name: &str) -> impl Iterator<Item = (RangeInclusive<usize>, Function)> {
    NAMES.iter().filter(move |entry| entry.0 == name).map(|entry| (entry.1.clone(), entry.2))
}

pub fn named_condition(name: &str) -> Option<Function> {
    let conditions = [("match", Function::Match), ("contains", Function::Contains)];
    conditions.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

impl Function {
    pub fn signature(self) -> Signature {
        const TEXT: Kinds = Kinds::only(Kind::Symbol);
        const NUMBER: Kinds = Kinds::only(Kind::Number);
        match self {
            Self::Subtract | Self::Multiply | Self::Divide | Self::Power | Self::Negate | Self::Range => {
                Signature::Uniform(Kinds::NUMERIC)
            }
            Self::Add | Self::Min | Self::Max => Signature::Uniform(Kinds::SCALAR),
            Self::Cast => Signature::Uniform(Kinds::ANY),
            Self::Cat => Signature::Fixed(&[TEXT], Kind::Symbol),
            Self::Ord | Self::Counter => Signature::Fixed(&[Kinds::ANY], Kind::Number),
            Self::Length | Self::Match | Self::Contains => Signature::Fixed(&[TEXT], Kind::Number),
            Self::Substring => Signature::Fixed(&[TEXT, NUMBER], Kind::Symbol),
            Self::MatchGroup => Signature::Fixed(&[TEXT, TEXT, NUMBER], Kind::Symbol),
            Self::Convert(Kind::Symbol) => Signature::Fixed(&[Kinds::ANY], Kind::Symbol),
            Self::Convert(kind) => Signature::Fixed(&[Kinds::SCALAR], kind),
            _ => Signature::Uniform(Kinds::INTEGER),
        }
    }

    /// The value in Soufflé of a function of numbers, all of `kind`; none for a division by zero. One operand goes in twice.
    #[inline]
    pub fn calculate(self, kind: Kind, left: Value, right: Value) -> Option<Value> {
        let is_signed = kind.base() == Kind::Number;
        macro_rules! whole {
            ($left:expr, $right:expr, $unsigned:ty, $signed:ty) => {{
                let (left, right): ($unsigned, $unsigned) = ($left, $right);
                let (signed_left, signed_right) = (left as $signed, right as $signed);
                match self {
                    Self::Add => left.wrapping_add(right),
                    Self::Subtract => left.wrapping_sub(right),
                    Self::Multiply => left.wrapping_mul(right),
                    Self::Negate => left.wrapping_neg(),
                    Self::Divide | Self::Remainder if right == 0 => return None,
                    Self::Divide if is_signed => signed_left.wrapping_div(signed_right) as $unsigned,
                    Self::Divide => left / right,
                    Self::Remainder if is_signed => signed_left.wrapping_rem(signed_right) as $unsigned,
                    Self::Remainder => left % right,
                    Self::Power if is_signed && signed_right < 0 => {
                        (signed_left as f64).powf(signed_right as f64) as $signed as $unsigned
                    }
                    Self::Power => left.wrapping_pow(right as _),
                    Self::BitAnd => left & right,
                    Self::BitOr => left | right,
                    Self::BitXor => left ^ right,
                    Self::BitNot => !left,
                    Self::ShiftLeft => left.wrapping_shl(right as _),
                    Self::ShiftRight if is_signed => signed_left.wrapping_shr(right as _) as $unsigned,
                    Self::ShiftRight | Self::ShiftRightUnsigned => left.wrapping_shr(right as _),
                    Self::And => (left != 0 && right != 0).into(),
                    Self::Or => (left != 0 || right != 0).into(),
                    Self::Xor => ((left != 0) != (right != 0)).into(),
                    Self::Not => (left == 0).into(),
                    _ => unreachable!("{self:?} is no function of numbers"),
                }
            }};
        }
        Some(match self {
            Self::Min => std::cmp::min_by(left, right, |&left, &right| kind.compare(left, right)),
            Self::Max => std::cmp::max_by(left, right, |&left, &right| kind.compare(left, right)),
            Self::Cast | Self::Ord => left,
            _ if kind.is_float() => kind.of_real(self.calculate_float(kind.real(left), kind.real(right))),
            _ if kind.is_wide() => Kind::of_bits(whole!(Kind::bits(left), Kind::bits(right), u64, i64)),
            _ => whole!(left, right, u32, i32),
        })
    }

    /// Whether `result`, which [`Self::calculate`] gave, is the true value.
    #[inline]
    pub fn is_exact(self, kind: Kind, left: Value, right: Value, result: Value) -> bool {
        if kind == Kind::Float {
            return f32::from_bits(result).is_finite();
        }
        let [left, right, result] = [left, right, result].map(|value| kind.whole(value) as i64);
        match self {
            Self::Add => left + right == result,
            Self::Subtract => left - right == result,
            Self::Multiply => left.checked_mul(right) == Some(result),
            Self::Divide => left / right == result,
            Self::Negate => -left == result,
            Self::Power if right < 0 => left != 0,
            Self::Power => left.checked_pow(right as u32) == Some(result),
            Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned => (0..32).contains(&right),
            _ => true,
        }
    }

    fn calculate_float(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Power => left.powf(right),
            Self::Negate => -left,
            _ => unreachable!("{self:?} takes no floats"),
        }
    }
}

impl Comparison {
    #[inline]
    pub fn holds(self, kind: Kind, left: Value, right: Value) -> bool {
        let order = match (kind, self) {
            (Kind::Float | Kind::Float64, _) => kind.real(left).partial_cmp(&kind.real(right)),
            (_, Self::Equal | Self::NotEqual) => Some(left.cmp(&right)),
            _ => Some(kind.compare(left, right)),
        };
        order.map_or(self == Self::NotEqual, |order| match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        })
    }

    pub fn is_order(self) -> bool {
        !matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }

    /// With its sides swapped.
    pub fn mirrored(self) -> Self {
        [Self::Equal, Self::NotEqual, Self::Greater, Self::GreaterOrEqual, Self::Less, Self::LessOrEqual][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["=", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

/// Whether `kind` can hold the number, but for rounding.
pub fn fits(kind: Kind, number: f64) -> bool {
    let narrowed = kind.real(kind.of_real(number));
    if kind.is_float() { narrowed.is_finite() } else { narrowed == number.trunc() }
}

pub fn out_of_range(kind: Kind) -> &'static str {
    match kind {
        Kind::Number => "does not fit in a `number`, which goes from -2147483648 to 2147483647",
        Kind::Unsigned => "does not fit in an `unsigned`, which goes from 0 to 4294967295",
        _ => "is no finite `float`",
    }
}

/// Why a function of numbers has no exact value.
#[cold]
pub fn error_for(function: Function, kind: Kind, left: Value, right: Value) -> String {
    let sign = NAMES.iter().find(|entry| entry.2 == function).map_or("", |entry| entry.0);
    let (is_zero, shown) = (|value| kind.real(value) == 0.0, |value| kind.show(value));
    match function {
        Function::Divide | Function::Remainder if is_zero(right) => "division by zero".into(),
        Function::Power if is_zero(left) => "division by zero".into(),
        Function::ShiftLeft | Function::ShiftRight | Function::ShiftRightUnsigned => {
            format!("a shift goes by 0 to 31 bits, not by {}", shown(right))
        }
        Function::Negate => format!("-({}) {}", shown(left), out_of_range(kind)),
        _ => format!("{} {sign} {} {}", shown(left), shown(right), out_of_range(kind)),
    }
}

/// Decimal, `0x` or `0b` digits, or an IPv4 address.
pub fn parse_integer(text: &str) -> Option<i128> {
    if let Ok(address) = text.parse::<std::net::Ipv4Addr>() {
        return Some(address.to_bits().into());
    }
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (text, 10),
    };
    i128::from_str_radix(digits, radix).ok()
}

/// A number of `kind` from its text. Integers may have a sign, and `0x` or `0b`.
pub fn parse_number(kind: Kind, text: &str) -> Option<Value> {
    let text = text.trim();
    if kind.is_float() {
        return kind.parse(text);
    }
    let magnitude = |digits: &str| parse_integer(digits).filter(|_| !digits.contains(['+', '-']));
    let number = match text.strip_prefix('-') {
        Some(digits) => -magnitude(digits)?,
        None => magnitude(text.strip_prefix('+').unwrap_or(text))?,
    };
    kind.checked(number)
}

/// `to_string`, with a float's six decimals as in Soufflé.
pub fn to_text(kind: Kind, value: Value) -> String {
    if kind.is_float() { format!("{:.6}", kind.real(value)) } else { kind.show(value).to_string() }
}

/// Counts bytes, as Soufflé does, but never cuts a character. None if `start` is outside the text.
pub fn substring(text: Symbol, start: i128, length: i128) -> Option<&'static str> {
    let text = text.as_str();
    let start = usize::try_from(start).ok().filter(|&start| start <= text.len())?;
    let end = usize::try_from(length).map_or(text.len(), |length| start + length);
    Some(&text[text.floor_char_boundary(start)..text.floor_char_boundary(end)])
}
