//! The facts of compiled bodies: the same sites, values and blocks as source gives, without what the
//! compiler added.
//!
//! A body goes through four passes: [`frames`] finds which values each instruction takes,
//! [`artefacts`] marks what the source did not say, [`regions`] rebuilds the statements that hold
//! others, and [`sites`] writes the rows.

mod artefacts;
mod calls;
mod copies;
mod frames;
mod regions;
mod sites;
mod uses;
mod values;

use std::cell::LazyCell;

use super::source::{ClassKind, Flags};
use super::types::{Consulted, Field, Place, Writer};
use crate::classfile::{Access, Bodies, ClassFile, Parsed};
use crate::facts::Facts;
use crate::symbol::{Symbol, sym};
use sites::{MethodWriter, span_of};
use uses::Linker;
pub use uses::{Compiled, Program};

impl Program<'_> {
    /// Writes all facts of `classes[index]`. A body that cannot be read costs only its own facts; the
    /// first such cause is returned.
    pub fn write(self, index: usize, facts: &mut Facts) -> Result<(), String> {
        let (table, input, compiled) = (self.table, self.first_input + index, &self.classes[index]);
        table.write_compiled(input, facts);
        let Some(class) = table.classes_of(input).next() else { return Ok(()) };
        let consulted = Consulted::default();
        let outcome = Bodies::read(&compiled.bytes, |bodies| {
            let mut linker = Linker::new(self, input, &compiled.class, bodies);
            let (mut outcome, mut lines) = (Ok(()), Vec::new());
            let mut remaining = bodies.methods.iter();
            for (method, declared) in table.members(class).methods.iter().zip(&compiled.class.methods) {
                let is_of_enums = table.shape(class).kind == ClassKind::Enum && method.flags.has(Flags::IMPLICIT);
                if declared.access.has(Access::ABSTRACT | Access::NATIVE) || is_of_enums && !method.is_constructor() {
                    continue;
                }
                let found = remaining.find(|body| (body.name, body.descriptor) == (declared.name, declared.descriptor));
                let Some(body) = found else { break };
                let name = table.method_fact_name(method);
                let written = MethodWriter::write(
                    Writer { table, input, facts, consulted: &consulted },
                    &mut linker,
                    name,
                    declared,
                    body,
                );
                let written = written.map(|span| lines.extend(span.into_iter().flatten()));
                outcome = outcome.and(written.map_err(|cause| format!("the body of {name} was not read: {}", cause.0)));
            }
            let mut writer = Writer { table, input, facts, consulted: &consulted };
            writer.span(table.name(class), span_of(lines.into_iter()));
            write_constant_uses(&mut writer, table.name(class), &compiled.class, bodies)?;
            Ok(outcome)
        });
        outcome.map_err(|error| error.to_string())?
    }
}

/// A constant's value is copied to where it is used, and only its class is left as a trace.
fn write_constant_uses(writer: &mut Writer, entity: Symbol, file: &ClassFile, bodies: &Bodies) -> Parsed<()> {
    let table = writer.table;
    let supertypes = || file.superclass.iter().chain(&file.interfaces).map(|it| it.name);
    let is_declared =
        |name| file.name == name || supertypes().any(|it| it == name) || file.services().any(|it| it == name);
    let in_descriptors = LazyCell::new(|| bodies.pool.classes_in_descriptors());
    let is_constant = |field: &Field| !field.flags.has(Flags::PRIVATE) && table.constant(field).is_some();
    for unused in bodies.unused_classes(file.name)?.into_iter().filter(|unused| !is_declared(unused.name)) {
        let Some(class) = table.linked_type(writer.input, unused.name).class() else { continue };
        let has_other_cause = || in_descriptors.contains(unused.name.as_str().replace('.', "/").as_bytes());
        let gave_constant = match table.is_missing(class) {
            true => !has_other_cause(),
            false => table.members(class).fields.iter().any(is_constant) && !(unused.is_nested && has_other_cause()),
        };
        if gave_constant {
            writer.class_use(Place { entity, line: 0 }, class, sym!("constant"));
        }
    }
    Ok(())
}
