//! Records, and the values of algebraic data types. Each knows its own shape, so it can be shown and ordered with no type.

use std::cmp::Ordering;
use std::fmt;

use smallvec::SmallVec;

use super::{Kind, Value, interned};
use crate::symbol::Symbol;

pub const NIL: Value = 0;

/// A branch's name, or the empty text for a plain record, and the kinds of the fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape(u32);

impl Shape {
    pub fn new(branch: Symbol, kinds: impl IntoIterator<Item = Kind>) -> Self {
        let cells: Vec<u32> = [branch.id()].into_iter().chain(kinds.into_iter().map(|kind| kind as u32)).collect();
        Self(interned::intern(&cells).0)
    }

    pub fn branch(self) -> &'static str {
        Symbol::from_id(interned::get(self.0)[0]).as_str()
    }

    fn kinds(self) -> impl Iterator<Item = Kind> {
        interned::get(self.0)[1..].iter().map(|&kind| Kind::ALL[kind as usize])
    }

    /// The record with these fields, and whether it is new.
    pub fn pack(self, fields: impl IntoIterator<Item = Value>) -> (Value, bool) {
        interned::intern(&[self.0].into_iter().chain(fields).collect::<SmallVec<[u32; 8]>>())
    }

    /// None if the record has another shape.
    pub fn unpack(self, record: Value) -> Option<&'static [Value]> {
        parts(record).filter(|(shape, _)| *shape == self).map(|(_, fields)| fields)
    }
}

/// None for `nil`.
pub fn parts(record: Value) -> Option<(Shape, &'static [Value])> {
    interned::get(record).split_first().map(|(&shape, fields)| (Shape(shape), fields))
}

/// A list is as deep as it is long.
pub fn deeper<T>(job: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, job)
}

pub fn compare(left: Value, right: Value) -> Ordering {
    let (Some((shape, ours)), Some((other, theirs))) = (parts(left), parts(right)) else {
        return (left != NIL).cmp(&(right != NIL));
    };
    if shape != other {
        return shape.branch().cmp(other.branch()).then_with(|| shape.kinds().cmp(other.kinds()));
    }
    let mut fields = shape.kinds().zip(ours.iter().zip(theirs));
    let first = fields.find(|(_, (left, right))| left != right);
    first.map_or(Ordering::Equal, |(kind, (&left, &right))| deeper(|| kind.compare(left, right)))
}

/// As Soufflé writes it. `scalar` writes a field that is no record.
pub fn write(
    out: &mut dyn fmt::Write,
    record: Value,
    scalar: &dyn Fn(&mut dyn fmt::Write, Kind, Value) -> fmt::Result,
) -> fmt::Result {
    let Some((shape, fields)) = parts(record) else { return out.write_str("nil") };
    match shape.branch() {
        "" => out.write_str("[")?,
        branch if fields.is_empty() => return write!(out, "${branch}"),
        branch => write!(out, "${branch}(")?,
    }
    for (place, (kind, &field)) in shape.kinds().zip(fields).enumerate() {
        out.write_str(if place == 0 { "" } else { ", " })?;
        if kind == Kind::Record { deeper(|| write(out, field, scalar)) } else { scalar(out, kind, field) }?;
    }
    out.write_str(if shape.branch().is_empty() { "]" } else { ")" })
}
