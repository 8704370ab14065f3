//! What the bits of a cell mean.

use std::cmp::Ordering;
use std::fmt;

use super::{interned, record};
use crate::symbol::Symbol;

/// One cell: the id of a symbol or a record, or the bits of a number. Its column's [`Kind`] says which.
pub type Value = u32;

/// Marks a number of 64 bits that is interned. One below this is its own cell.
const INTERNED: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Symbol,
    Number,
    Unsigned,
    Float,
    Record,
    /// These stand for the three kinds of number where words have 64 bits.
    Number64,
    Unsigned64,
    Float64,
}

impl Kind {
    pub const ALL: [Self; 8] = {
        use Kind::*;
        [Symbol, Number, Unsigned, Float, Record, Number64, Unsigned64, Float64]
    };

    /// The kind that it is where words have 32 bits.
    pub const fn base(self) -> Self {
        if self.is_wide() { Self::ALL[self as usize - 4] } else { self }
    }

    pub fn widened(self) -> Self {
        if self.is_numeric() { Self::ALL[self.base() as usize + 4] } else { self }
    }

    pub const fn is_wide(self) -> bool {
        self as u8 > Self::Record as u8
    }

    pub fn is_numeric(self) -> bool {
        !matches!(self, Self::Symbol | Self::Record)
    }

    pub fn is_float(self) -> bool {
        self.base() == Self::Float
    }

    /// The bits of a wide number.
    pub fn bits(value: Value) -> u64 {
        let halves = |cells: &[u32]| u64::from(cells[0]) << 32 | u64::from(cells[1]);
        if value < INTERNED { value.into() } else { halves(interned::get(value - INTERNED)) }
    }

    pub fn of_bits(bits: u64) -> Value {
        if bits < INTERNED.into() {
            bits as u32
        } else {
            INTERNED + interned::intern(&[(bits >> 32) as u32, bits as u32]).0
        }
    }

    /// The value of a whole number.
    #[inline]
    pub fn whole(self, value: Value) -> i128 {
        match self {
            Self::Number => (value as i32).into(),
            Self::Number64 => (Self::bits(value) as i64).into(),
            Self::Unsigned64 => Self::bits(value).into(),
            _ => value.into(),
        }
    }

    /// The value of a number of any kind.
    pub fn real(self, value: Value) -> f64 {
        match self {
            Self::Float => f32::from_bits(value).into(),
            Self::Float64 => f64::from_bits(Self::bits(value)),
            Self::Number => (value as i32).into(),
            _ => self.whole(value) as f64,
        }
    }

    /// Wraps around.
    pub fn of_whole(self, number: i128) -> Value {
        match self {
            Self::Float | Self::Float64 => self.of_real(number as f64),
            _ if self.is_wide() => Self::of_bits(number as u64),
            _ => number as u32,
        }
    }

    pub fn of_real(self, number: f64) -> Value {
        match self {
            Self::Float => (number as f32).to_bits(),
            Self::Float64 => Self::of_bits(number.to_bits()),
            _ => self.of_whole(number as i128),
        }
    }

    /// None if the number is out of range.
    pub fn checked(self, number: i128) -> Option<Value> {
        Some(self.of_whole(number)).filter(|&value| self.is_float() || self.whole(value) == number)
    }

    /// The order that users see: symbols by their text, numbers by their size, records by their fields.
    pub fn compare(self, left: Value, right: Value) -> Ordering {
        match self {
            _ if left == right => Ordering::Equal,
            Self::Symbol => Symbol::from_id(left).as_str().cmp(Symbol::from_id(right).as_str()),
            Self::Number => (left as i32).cmp(&(right as i32)),
            Self::Unsigned => left.cmp(&right),
            Self::Float | Self::Float64 => self.real(left).total_cmp(&self.real(right)),
            Self::Number64 | Self::Unsigned64 => self.whole(left).cmp(&self.whole(right)),
            Self::Record => record::compare(left, right),
        }
    }

    pub fn show(self, value: Value) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, value))
    }

    fn write(self, out: &mut dyn fmt::Write, value: Value) -> fmt::Result {
        match self {
            Self::Symbol => out.write_str(Symbol::from_id(value).as_str()),
            Self::Number => write!(out, "{}", value as i32),
            Self::Float => write!(out, "{}", f32::from_bits(value)),
            Self::Float64 => write!(out, "{}", self.real(value)),
            Self::Record => record::write(out, value, &|out, kind, field| kind.write(out, field)),
            _ => write!(out, "{}", self.whole(value)),
        }
    }

    /// None for a record too, which only its type can read.
    pub fn parse(self, text: &str) -> Option<Value> {
        match self {
            Self::Symbol => Some(Symbol::intern(text).id()),
            Self::Number => text.parse::<i32>().ok().map(|number| number as u32),
            Self::Float => text.parse().ok().map(f32::to_bits),
            Self::Float64 => text.parse().ok().map(|number| self.of_real(number)),
            Self::Record => None,
            _ => self.checked(text.parse().ok()?),
        }
    }
}
