//! Records in the cells of fact files, and rows as JSON.

use std::fmt::{self, Write};

use serde_json::Value as Json;

use crate::datalog::functions::parse_number;
use crate::datalog::types::Type;
use crate::relation::record::{self, NIL, deeper};
use crate::relation::{Kind, Value};
use crate::symbol::Symbol;

pub fn parse_cell(text: &str, own: &Type) -> Option<Value> {
    match own.kind {
        Kind::Symbol => Some(Symbol::intern(text).id()),
        Kind::Record => {
            let mut rest = text;
            parse_record(&mut rest, own).filter(|_| rest.trim().is_empty())
        }
        kind => kind.parse(text).or_else(|| parse_number(kind, text)),
    }
}

/// Takes `sign` off the start of the text, if it is there.
fn skip(rest: &mut &str, sign: &str) -> Option<()> {
    rest.trim_start().strip_prefix(sign).map(|after| *rest = after)
}

fn parse_record(rest: &mut &str, own: &Type) -> Option<Value> {
    let (name, [open, close]) = if skip(rest, "$").is_some() {
        let name;
        (name, *rest) = rest
            .split_at(rest.find(|next: char| !next.is_alphanumeric() && !"_?.".contains(next)).unwrap_or(rest.len()));
        (name, ["(", ")"])
    } else if own.branch("").is_some() && skip(rest, "nil").is_some() {
        return Some(NIL);
    } else {
        ("", ["[", "]"])
    };
    let (branch, mut fields) = (own.branch(name)?, Vec::new());
    if skip(rest, open).is_none() {
        return (!name.is_empty() && branch.fields.is_empty()).then(|| branch.shape().pack([]).0);
    }
    for (_, field) in &branch.fields {
        if !fields.is_empty() {
            skip(rest, ",")?;
        }
        *rest = rest.trim_start();
        fields.push(match field.kind {
            Kind::Record => deeper(|| parse_record(rest, field))?,
            Kind::Symbol if rest.starts_with('"') => parse_quoted(rest)?,
            _ => {
                let text;
                (text, *rest) = rest.split_at(rest.find(|next| next == ',' || close.starts_with(next))?);
                parse_cell(text, field)?
            }
        });
    }
    skip(rest, close).map(|()| branch.shape().pack(fields).0)
}

fn parse_quoted(rest: &mut &str) -> Option<Value> {
    let (mut characters, mut text) = (rest[1..].chars(), String::new());
    loop {
        text.push(match characters.next()? {
            '"' => break,
            '\\' => characters.next()?,
            plain => plain,
        });
    }
    *rest = characters.as_str();
    Some(Symbol::intern(&text).id())
}

/// With `is_quoted`, as a cell of RFC 4180.
pub fn cell_text(kind: Kind, value: Value, is_quoted: bool) -> String {
    let scalar = |out: &mut dyn Write, kind: Kind, value: Value| match kind {
        Kind::Symbol if is_quoted => {
            write!(out, "\"{}\"", Symbol::from_id(value).as_str().replace('\\', "\\\\").replace('"', "\\\""))
        }
        _ => out.write_str(&cell_text(kind, value, false)),
    };
    let text = match kind {
        Kind::Record => fmt::from_fn(|f| record::write(f, value, &scalar)).to_string(),
        _ if kind.is_float() => with_digits(kind.real(value), if kind.is_wide() { 17 } else { 9 }),
        _ => kind.show(value).to_string(),
    };
    if is_quoted && !kind.is_numeric() { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// As C's `%g` writes it.
fn with_digits(number: f64, digits: i32) -> String {
    let trimmed = |digits: &str| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.to_owned()
    };
    let scientific = format!("{number:.*e}", digits as usize - 1);
    match scientific.split_once('e').map(|(fraction, exponent)| (fraction, exponent.parse::<i32>())) {
        Some((_, Ok(exponent))) if (-4..digits).contains(&exponent) => {
            trimmed(&format!("{number:.*}", (digits - 1 - exponent) as usize))
        }
        Some((fraction, Ok(exponent))) => format!("{}e{exponent:+03}", trimmed(fraction)),
        _ => scientific.to_lowercase(),
    }
}

/// The fields of a row or a record, from an array or an object. Else what is wrong.
pub fn from_json(json: &Json, fields: &[(String, Type)]) -> Result<Vec<Value>, String> {
    let misfit = |json: &Json, wanted: &str| format!("{:.60} is no {wanted}", json.to_string());
    let field = |(place, (name, own)): (usize, &(String, Type))| {
        let given = match json {
            Json::Array(items) if items.len() == fields.len() => Some(&items[place]),
            _ => json.get(name),
        };
        let given =
            given.ok_or_else(|| misfit(json, &format!("list of {} values, or object with `{name}`", fields.len())))?;
        let value = match (given, own.branch("")) {
            (Json::Null, Some(_)) => Some(NIL),
            (_, Some(branch)) => Some(branch.shape().pack(from_json(given, &branch.fields)?).0),
            (Json::String(text), None) if !own.kind.is_numeric() => parse_cell(text, own),
            (Json::Number(number), None) if own.kind.is_numeric() => parse_cell(&number.to_string(), own),
            _ => None,
        };
        value.ok_or_else(|| misfit(given, &format!("`{}`", own.name)))
    };
    fields.iter().enumerate().map(field).collect()
}

/// A value of an algebraic data type is a text, as in a fact file.
pub fn push_json(out: &mut String, values: &[Value], fields: &[(String, Type)], as_object: bool) {
    out.push(if as_object { '{' } else { '[' });
    for (place, (&value, (name, own))) in values.iter().zip(fields).enumerate() {
        *out += if place == 0 { "" } else { ", " };
        if as_object {
            *out += &format!("{}: ", Json::from(name.as_str()));
        }
        match own.branch("").map(|branch| (branch, record::parts(value))) {
            Some((_, None)) => *out += "null",
            Some((branch, Some((_, inner)))) => deeper(|| push_json(out, inner, &branch.fields, as_object)),
            None if own.kind.is_numeric() && own.kind.real(value).is_finite() => {
                *out += &cell_text(own.kind, value, false)
            }
            None => *out += &Json::from(cell_text(own.kind, value, false)).to_string(),
        }
    }
    out.push(if as_object { '}' } else { ']' });
}
