//! One line of a trace in JSON Lines or CSV: an event, or what a later event needs to be understood.

use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Value;
use crate::symbol::Symbol;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordKind {
    /// The first line, with the `version`. It may be left out.
    #[default]
    Trace,
    /// Gives a `class` its `supers`, `fields` and `file`.
    Class,
    /// Gives an `object` its `class`, and a string its `text`.
    Object,
    Call,
    Return,
    Throw,
    /// A call that returns at once, with `value` as its result: two events.
    Invoke,
    Write,
    Collect,
    Note,
    /// The run stopped short of its end.
    Cut,
}

/// A value in text: `null`, `true`, `-3`, `0.5`, or `"@7"` for the object with that id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Object(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub event: RecordKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// `main` if it is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread: Option<Symbol>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Symbol>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<Symbol>,
    /// The receiver, or the object that is described, written to or collected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<Datum>,
    /// The class that is described, the class of `object`, or the type of `field`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Symbol>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<Datum>,
    /// The result, the exception, or what is written.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub value: Option<Datum>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caller: Option<Symbol>,
    /// The caller's `this`, where that is not the receiver of the innermost open call.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub from: Option<Datum>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// What is known of the method or the field, such as `untraced`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Symbol>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub supers: Vec<Symbol>,
    /// Each as `name:type`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Symbol>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Symbol>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// Keeps a `null` apart from a missing key.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Datum>, D::Error> {
    Datum::deserialize(deserializer).map(Some)
}

impl Datum {
    pub fn of(value: Value) -> Option<Self> {
        Some(match value {
            Value::Void => return None,
            Value::Null => Self::Null,
            Value::Bool(truth) => Self::Bool(truth),
            Value::Int(number) => Self::Int(number),
            Value::Float(number) => Self::Float(number),
            Value::Object(object) => Self::Object(object.id),
        })
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let datum = match text.strip_prefix('@') {
            Some(id) => id.parse().ok().filter(|&id| id != 0).map(Self::Object),
            None if text.eq_ignore_ascii_case("null") => Some(Self::Null),
            None if text.eq_ignore_ascii_case("true") => Some(Self::Bool(true)),
            None if text.eq_ignore_ascii_case("false") => Some(Self::Bool(false)),
            None => text.parse().map(Self::Int).ok().or_else(|| text.parse().map(Self::Float).ok()),
        };
        datum.ok_or_else(|| format!("`{text}` is not a value: write null, true, false, a number, or an object as @1"))
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Object(id) => write!(f, "@{id}"),
        }
    }
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(truth) => serializer.serialize_bool(truth),
            Self::Int(number) => serializer.serialize_i64(number),
            Self::Float(number) if number.is_finite() => serializer.serialize_f64(number),
            Self::Float(_) | Self::Object(_) => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Datum {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        impl Visitor<'_> for Any {
            type Value = Datum;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("null, a boolean, a number, or an object such as \"@1\"")
            }
            fn visit_unit<E>(self) -> Result<Datum, E> {
                Ok(Datum::Null)
            }
            fn visit_bool<E>(self, truth: bool) -> Result<Datum, E> {
                Ok(Datum::Bool(truth))
            }
            fn visit_i64<E>(self, number: i64) -> Result<Datum, E> {
                Ok(Datum::Int(number))
            }
            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Datum, E> {
                number.try_into().map(Datum::Int).map_err(|_| E::custom(format!("{number} is too large for a long")))
            }
            fn visit_f64<E>(self, number: f64) -> Result<Datum, E> {
                Ok(Datum::Float(number))
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Datum, E> {
                Datum::parse(text).map_err(E::custom)
            }
        }
        deserializer.deserialize_any(Any)
    }
}
