//! Annotations and their values (JVMS 4.7.16 to 4.7.22).

use std::ops::Range;

use super::model::{Annotation, Annotations, ElementValue};
use super::pool::{Attributes, Cursor, Parsed, Pool, malformed};
use super::signature::erased;

const DEPTH_LIMIT: u32 = 200;
const TYPE_ARGUMENT_STEP: u8 = 3;

/// Where a type annotation stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// On the type of a field or a result, outside its type arguments.
    DeclaredType,
    /// The same for a parameter.
    Parameter(u8),
    /// At this offset in the code.
    Code(u16),
    Other,
}

pub fn of_declaration(pool: &Pool, attributes: &Attributes) -> Parsed<Annotations> {
    let mut found = Annotations { is_deprecated: attributes.get("Deprecated").is_some(), ..Annotations::default() };
    for name in ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"] {
        if let Some(mut cursor) = attributes.get(name) {
            found.own.extend(cursor.list(|cursor| read(pool, cursor, 0))?);
        }
    }
    for (position, annotation) in on_types(pool, attributes) {
        let is_own = position == Position::DeclaredType && is_new(&annotation, &found.own);
        if is_own { &mut found.own } else { &mut found.other }.push(annotation);
    }
    Ok(found)
}

/// One that may stand on a declaration and on its type is listed for both.
fn is_new(annotation: &Annotation, known: &[Annotation]) -> bool {
    known.iter().all(|other| other.class != annotation.class)
}

/// `written` are the places of the source's parameters among all `count`.
pub fn on_parameters(
    pool: &Pool,
    attributes: &Attributes,
    written: Range<usize>,
    count: usize,
) -> Parsed<Vec<Vec<Annotation>>> {
    let mut parameters = Vec::<Vec<Annotation>>::new();
    let mut add = |index: usize, annotation: Annotation| {
        parameters.resize(parameters.len().max(index + 1), Vec::new());
        if is_new(&annotation, &parameters[index]) {
            parameters[index].push(annotation);
        }
    };
    for name in ["RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations"] {
        let Some(mut cursor) = attributes.get(name) else { continue };
        // Compilers differ on whether hidden parameters are listed.
        let listed = usize::from(cursor.u8()?);
        let hidden = if listed == count { written.start } else { 0 };
        for index in 0..listed {
            let annotations = cursor.list(|cursor| read(pool, cursor, 0))?;
            annotations.into_iter().filter(|_| index >= hidden).for_each(|it| add(index - hidden, it));
        }
    }
    for (position, annotation) in on_types(pool, attributes) {
        if let Position::Parameter(index) = position {
            add(index.into(), annotation);
        }
    }
    parameters.truncate(written.len());
    Ok(parameters)
}

/// The JVM does not check these, and older tools that rewrite class files spoil them, so a bad table counts as none.
pub fn on_types(pool: &Pool, attributes: &Attributes) -> Vec<(Position, Annotation)> {
    let tables = ["RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations"].map(|name| attributes.get(name));
    let rows = |mut table: Cursor| table.list(|row| Ok((position(row)?, read(pool, row, 0)?))).unwrap_or_default();
    tables.into_iter().flatten().flat_map(rows).collect()
}

/// Reads a target and a path (JVMS 4.7.20).
fn position(cursor: &mut Cursor) -> Parsed<Position> {
    let position = match cursor.u8()? {
        0x13 | 0x14 => Position::DeclaredType,
        0x15 => Position::Other,
        0x16 => Position::Parameter(cursor.u8()?),
        0x00 | 0x01 => cursor.u8().map(|_| Position::Other)?,
        0x10..=0x12 | 0x17 | 0x42 => cursor.u16().map(|_| Position::Other)?,
        0x40 | 0x41 => {
            let starts = cursor.list(|range| Ok((range.u16()?, range.take(4)?).0))?;
            // A variable's range starts after the instruction that gives it its value.
            starts.first().map_or(Position::Other, |start| Position::Code(start.saturating_sub(1)))
        }
        0x43..=0x46 => Position::Code(cursor.u16()?),
        0x47..=0x4b => Position::Code((cursor.u16()?, cursor.u8()?).0),
        _ => return malformed("a type annotation has no known target"),
    };
    let steps = usize::from(cursor.u8()?);
    let is_in_argument = cursor.take(steps * 2)?.iter().step_by(2).any(|&kind| kind == TYPE_ARGUMENT_STEP);
    Ok(if is_in_argument && !matches!(position, Position::Code(_)) { Position::Other } else { position })
}

pub fn default(pool: &Pool, attributes: &Attributes) -> Parsed<Vec<ElementValue>> {
    let mut items = Vec::new();
    if let Some(mut cursor) = attributes.get("AnnotationDefault") {
        read_value(pool, &mut cursor, 0, &mut |item| items.push(item))?;
    }
    Ok(items)
}

fn read(pool: &Pool, cursor: &mut Cursor, depth: u32) -> Parsed<Annotation> {
    let class = erased(&pool.text(cursor.u16()?)?)?;
    let (mut elements, mut written) = (Vec::new(), Vec::new());
    for _ in 0..cursor.u16()? {
        let element = pool.symbol(cursor.u16()?)?;
        written.push(element);
        read_value(pool, cursor, depth, &mut |value| elements.push((element, value)))?;
    }
    Ok(Annotation { class, elements, written })
}

fn read_value(pool: &Pool, cursor: &mut Cursor, depth: u32, found: &mut dyn FnMut(ElementValue)) -> Parsed<()> {
    if depth > DEPTH_LIMIT {
        return malformed("an annotation is nested deeper than the limit of 200");
    }
    match cursor.u8()? {
        b'e' => {
            let class = erased(&pool.text(cursor.u16()?)?)?;
            found(ElementValue::Enum { class, name: pool.symbol(cursor.u16()?)? });
        }
        b'c' => found(ElementValue::Class(erased(&pool.text(cursor.u16()?)?)?)),
        b'@' => found(ElementValue::Annotation(read(pool, cursor, depth + 1)?)),
        b'[' => (0..cursor.u16()?).try_for_each(|_| read_value(pool, cursor, depth + 1, found))?,
        tag => found(ElementValue::Constant(pool.constant(cursor.u16()?, tag)?)),
    }
    Ok(())
}
