//! Abstract values as small numbers. Every field's default value is 0, so a new object is all zeros.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::model::Abstract;
use crate::symbol::Symbol;
use crate::trace::Value;

pub type Code = u32;

/// A code for each field of an object, without the zeros at the end.
pub type Codes = SmallVec<[Code; 8]>;

pub const NOT_NULL: Code = 1;
const POSITIVE: Code = 2;
const NEGATIVE: Code = 3;
const NOT_A_NUMBER: Code = 4;
pub const TRUE: Code = 5;
/// From here on, codes are places among the constants of enums that a class's objects have held.
pub const FIRST_CONSTANT: Code = 6;
/// From here on, codes are the states of monitors.
pub const FIRST_MONITORED: Code = 256;
/// From here on, each is a mined class and one of its states.
pub const FIRST_OF_PARTS: Code = 1 << 16;
pub const MOST_PART_STATES: usize = 1 << 15;

pub fn is_of_spec(code: Code) -> bool {
    (FIRST_MONITORED..FIRST_OF_PARTS).contains(&code)
}

/// "Not null" for what does not fit.
#[inline]
pub fn of_part(builder: u32, state: u32) -> Code {
    if builder < u16::MAX.into() && state < FIRST_OF_PARTS { (builder + 1) << 16 | state } else { NOT_NULL }
}

pub fn part_of(code: Code) -> Option<(u32, u32)> {
    Some(((code >> 16).checked_sub(1)?, code & 0xffff))
}

#[inline]
pub fn of(value: Value) -> Code {
    let sign = match value {
        Value::Void | Value::Null | Value::Bool(false) => return 0,
        Value::Object(_) => return NOT_NULL,
        Value::Bool(true) => return TRUE,
        Value::Int(number) => Some(number.cmp(&0)),
        Value::Float(number) => number.partial_cmp(&0.0),
    };
    match sign {
        Some(Ordering::Equal) => 0,
        Some(Ordering::Greater) => POSITIVE,
        Some(Ordering::Less) => NEGATIVE,
        None => NOT_A_NUMBER,
    }
}

/// Whether that changed anything.
#[inline]
pub fn set(codes: &mut Codes, field: usize, code: Code) -> bool {
    if codes.get(field).copied().unwrap_or(0) == code {
        return false;
    }
    while codes.len() <= field {
        codes.push(0);
    }
    codes[field] = code;
    while codes.last() == Some(&0) {
        codes.pop();
    }
    true
}

/// `others` are the codes that the field has elsewhere, which tell its type where a trace does not.
pub fn meaning(
    code: Code,
    type_name: &str,
    mut others: impl Iterator<Item = Code>,
    constants: &[Symbol],
    monitored: impl Fn(Code) -> Option<String>,
) -> Abstract {
    match code {
        NOT_NULL => Abstract::NotNull,
        POSITIVE => Abstract::Positive,
        NEGATIVE => Abstract::Negative,
        NOT_A_NUMBER => Abstract::NotANumber,
        TRUE => Abstract::True,
        FIRST_CONSTANT..FIRST_MONITORED => Abstract::Constant(constants[(code - FIRST_CONSTANT) as usize].as_str()),
        FIRST_MONITORED.. => monitored(code).map_or(Abstract::NotNull, Abstract::Monitored),
        0 => match (others.find(|&other| other != 0), type_name) {
            (Some(TRUE), _) | (None, "boolean") => Abstract::False,
            (Some(POSITIVE..TRUE), _) | (None, "byte" | "char" | "short" | "int" | "long" | "float" | "double") => {
                Abstract::Zero
            }
            _ => Abstract::Null,
        },
    }
}
