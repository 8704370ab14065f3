//! Annotations and their values (JVMS 4.7.16).

use super::model::Annotation;
use super::pool::{Attributes, Cursor, Parsed, Pool, malformed};
use super::signature::erased;
use crate::symbol::Symbol;

const DEPTH_LIMIT: u32 = 64;

pub fn on_declaration(pool: &Pool, attributes: &Attributes) -> Parsed<Vec<Annotation>> {
    let mut annotations = Vec::new();
    for name in ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"] {
        if let Some(mut cursor) = attributes.get(name) {
            annotations.extend(cursor.list(|cursor| read(pool, cursor, 0))?);
        }
    }
    Ok(annotations)
}

pub fn on_parameters(pool: &Pool, attributes: &Attributes) -> Parsed<Vec<Annotation>> {
    let mut annotations = Vec::new();
    for name in ["RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations"] {
        if let Some(mut cursor) = attributes.get(name) {
            for _ in 0..cursor.u8()? {
                annotations.extend(cursor.list(|cursor| read(pool, cursor, 0))?);
            }
        }
    }
    Ok(annotations)
}

fn read(pool: &Pool, cursor: &mut Cursor, depth: u32) -> Parsed<Annotation> {
    let class = erased(&pool.text(cursor.u16()?)?)?;
    let mut values = Vec::new();
    for _ in 0..cursor.u16()? {
        let element = pool.symbol(cursor.u16()?)?;
        read_value(pool, cursor, depth, &mut |value| values.push((element, value)))?;
    }
    Ok(Annotation { class, values })
}

fn read_value(pool: &Pool, cursor: &mut Cursor, depth: u32, found: &mut dyn FnMut(Symbol)) -> Parsed<()> {
    if depth > DEPTH_LIMIT {
        return malformed("an annotation is nested deeper than the limit of 64");
    }
    match cursor.u8()? {
        b'e' => {
            let class = erased(&pool.text(cursor.u16()?)?)?;
            found(Symbol::intern(&format!("{class}#{}", pool.text(cursor.u16()?)?)));
        }
        b'c' => found(erased(&pool.text(cursor.u16()?)?)?),
        b'@' => found(read(pool, cursor, depth + 1)?.class),
        b'[' => (0..cursor.u16()?).try_for_each(|_| read_value(pool, cursor, depth + 1, found))?,
        tag => found(pool.constant(cursor.u16()?, tag)?),
    }
    Ok(())
}
