//! The classes that compiled code names other than in its instructions.

use rustc_hash::FxHashSet;

use super::annotation::{self, Position};
use super::bodies::{Bodies, Body};
use super::model::{Access, Annotation, Type};
use super::pool::{CodeAttribute, Parsed};
use super::signature;
use crate::symbol::Symbol;

pub enum Mention {
    Annotation(Annotation),
    /// The type of a local variable, if it is generic.
    Local(Type),
}

/// A class in the constant pool that no instruction names.
pub struct Unused {
    pub name: Symbol,
    /// If so, the compiler lists it among the inner classes whether it is used or not.
    pub is_nested: bool,
}

impl<'a> Bodies<'_, 'a> {
    /// Each with its line, or 0.
    pub fn mentions(&self, body: &Body<'a>) -> Parsed<Vec<(u16, Mention)>> {
        let (pool, code) = (&self.pool, CodeAttribute::read(&self.pool, body.code)?);
        let is_lambda = body.access.has(Access::SYNTHETIC);
        let mut annotations = annotation::on_types(pool, &code.attributes);
        annotations.extend_from_slice(&body.annotations);
        let offset = |position| if let Position::Code(offset) = position { offset } else { 0 };
        let mut found: Vec<_> =
            annotations.into_iter().map(|(position, it)| (offset(position), Mention::Annotation(it))).collect();
        for mut table in code.attributes.all("LocalVariableTypeTable") {
            let rows = table.list(|row| Ok([row.u16()?, row.u16()?, row.u16()?, row.u16()?, row.u16()?]))?;
            for [start, _, _, generic, _] in rows.into_iter().filter(|row| row[0] > 0 || is_lambda) {
                let ty = pool.text(generic).and_then(|text| signature::field(&text));
                found.extend(ty.ok().map(|ty| (start.saturating_sub(1), Mention::Local(ty))));
            }
        }
        if !found.is_empty() {
            let mut lines: Vec<(u16, u16)> = code.lines().collect();
            lines.sort_unstable();
            for (place, _) in &mut found {
                *place = lines[..lines.partition_point(|entry| entry.0 <= *place)].last().map_or(0, |entry| entry.1);
            }
        }
        Ok(found)
    }

    /// Call it once all code is read. It leaves out the classes that are listed for how classes are nested, sealed or
    /// thrown. Since Java 9, those whose constants were copied into the class `own` are among the rest.
    pub fn unused_classes(&self, own: Symbol) -> Parsed<Vec<Unused>> {
        let unread: Vec<u16> = self.pool.unread_classes().collect();
        let (mut listed, mut nested) = (FxHashSet::from_iter(self.listed.iter().copied()), FxHashSet::default());
        for &[inner, outer] in &self.inner_classes {
            listed.insert(outer);
            if outer == 0 || self.pool.class(outer)? == own { &mut listed } else { &mut nested }.insert(inner);
        }
        let unused = |index| Some(Unused { name: self.pool.class(index).ok()?, is_nested: nested.contains(&index) });
        Ok(unread.into_iter().filter(|index| !listed.contains(index)).filter_map(unused).collect())
    }
}
