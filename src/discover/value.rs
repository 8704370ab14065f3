//! The values that tokens carry.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::named::named;

/// Each value has one form, so that equal values hash alike: a text that spells an integer is an `Integer`,
/// which makes object ids cheap, and so is a whole number. The static type says which was meant.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// XQuery's empty sequence: a missing attribute, or no token.
    #[default]
    Absent,
    Boolean(bool),
    Integer(i64),
    /// Always finite.
    Decimal(f64),
    Text(Rc<str>),
    /// Attributes in the order of their event type. Absent ones at the end may be left off.
    Element(Rc<[Value]>),
}

impl PartialEq for Value {
    /// Most equal texts are one constant of the mapping, and need not be read.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left == right,
            (Self::Text(left), Self::Text(right)) => Rc::ptr_eq(left, right) || left == right,
            (Self::Absent, Self::Absent) => true,
            (Self::Boolean(left), Self::Boolean(right)) => left == right,
            (Self::Decimal(left), Self::Decimal(right)) => left == right,
            (Self::Element(left), Self::Element(right)) => left == right,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Absent => state.write_u8(2),
            Self::Boolean(value) => value.hash(state),
            Self::Integer(value) => value.hash(state),
            Self::Decimal(value) => value.to_bits().hash(state),
            Self::Text(text) => text.hash(state),
            Self::Element(attributes) => attributes.hash(state),
        }
    }
}

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Scalar {
        String = "string",
        Number = "number",
        Boolean = "boolean",
    }
}

impl Scalar {
    /// Reads XML Schema's spelling of a value of this type.
    pub fn read(self, text: &str) -> Option<Value> {
        match (self, text.trim()) {
            (Self::String, _) => Some(Value::text(text)),
            (Self::Number, text) => text.parse().map(Value::Integer).ok().or_else(|| Value::number(text.parse().ok()?)),
            (Self::Boolean, "true" | "1") => Some(Value::Boolean(true)),
            (Self::Boolean, "false" | "0") => Some(Value::Boolean(false)),
            (Self::Boolean, _) => None,
        }
    }
}

impl Value {
    pub fn text(text: &str) -> Self {
        let integer = match text.as_bytes() {
            [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => text.parse().ok(),
            _ => None,
        };
        integer.map_or_else(|| Self::Text(text.into()), Self::Integer)
    }

    /// `None` unless `number` is finite.
    pub fn number(number: f64) -> Option<Self> {
        let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
        number.is_finite().then_some(if is_whole { Self::Integer(number as i64) } else { Self::Decimal(number) })
    }

    #[inline]
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    pub fn as_text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::Absent => Cow::Borrowed(""),
            other => Cow::Owned(other.to_string()),
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Decimal(number) => Some(number),
            _ => None,
        }
    }

    pub fn text_bytes(&self) -> usize {
        self.slots().iter().map(|value| if let Self::Text(text) = value { text.len() } else { 0 }).sum()
    }

    /// The value as a token: an element's attributes, or the value alone.
    #[inline]
    pub fn slots(&self) -> &[Value] {
        match self {
            Self::Element(attributes) => attributes,
            other => std::slice::from_ref(other),
        }
    }
}

#[inline]
pub fn slot(token: &[Value], index: usize) -> &Value {
    token.get(index).unwrap_or(&Value::Absent)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent | Self::Element(_) => Ok(()),
            Self::Boolean(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Decimal(value) => value.fmt(f),
            Self::Text(text) => f.write_str(text),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// As in XQuery, nothing compares with a missing value, not even as unequal.
    #[inline]
    pub fn holds(self, scalar: Scalar, left: &Value, right: &Value) -> bool {
        let order = || match (scalar, left, right) {
            (Scalar::Number, Value::Integer(left), Value::Integer(right)) => left.cmp(right),
            (Scalar::Number, ..) => left.as_number().partial_cmp(&right.as_number()).unwrap_or(Ordering::Equal),
            _ => left.as_text().cmp(&right.as_text()),
        };
        match self {
            _ if left.is_absent() || right.is_absent() => false,
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => order().is_lt(),
            Self::AtMost => order().is_le(),
            Self::Greater => order().is_gt(),
            Self::AtLeast => order().is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Remainder,
}

impl Arithmetic {
    /// `None` on overflow or division by zero.
    pub fn apply(self, left: &Value, right: &Value) -> Option<Value> {
        if let (&Value::Integer(left), &Value::Integer(right)) = (left, right) {
            match self {
                Self::Add => return left.checked_add(right).map(Value::Integer),
                Self::Subtract => return left.checked_sub(right).map(Value::Integer),
                Self::Multiply => return left.checked_mul(right).map(Value::Integer),
                Self::Quotient => return left.checked_div(right).map(Value::Integer),
                Self::Remainder => return left.checked_rem(right).map(Value::Integer),
                Self::Divide => {}
            }
        }
        let (Some(left), Some(right)) = (left.as_number(), right.as_number()) else { return Some(Value::Absent) };
        Value::number(match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Quotient => (left / right).trunc(),
            Self::Remainder => left % right,
        })
    }
}
