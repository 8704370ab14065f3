//! Resolves the bodies of one source file and writes its facts.

use super::source::Bodies;
use super::types::{Consulted, Table, Writer};
use crate::facts::Facts;

/// Returns the inputs on whose members the facts depend.
pub fn write_source(table: &Table, input: usize, _bodies: &Bodies, facts: &mut Facts) -> Vec<usize> {
    let consulted = Consulted::default();
    let mut writer = Writer { table, input, facts, consulted: &consulted };
    for (class, declaration) in table.classes_of(input).zip(&table.outline(input).classes) {
        writer.source_class(class, declaration);
    }
    consulted.inputs(table)
}
