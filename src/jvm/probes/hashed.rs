//! The fields that a class's hash code depends on. A trace has no reads, so they are found in the code.

use super::lambdas::place_of;
use crate::classfile::{ClassFile, erased};
use crate::facts::hierarchy::reachable;
use crate::jvm::hierarchy::Hierarchy;
use crate::jvm::rewrite::{Constants, MethodInfo, op};
use crate::symbol::{Symbol, sym};
use crate::trace::format::{Marks, Point, Role};

/// A point, at which no event ever is, for each field that `hashCode` reads, itself or through the class's methods.
/// There is none if it stores what it has computed, as it need not read them again.
pub fn points(
    hierarchy: &mut Hierarchy,
    class: &ClassFile,
    constants: &Constants,
    methods: &[MethodInfo],
) -> Vec<Point> {
    let is_hash_code = |method: &MethodInfo| method.name == sym!("hashCode") && method.descriptor == sym!("()I");
    let instructions = |place: usize| methods[place].body.iter().flat_map(|body| &body.instructions);
    let members = |place: usize, opcodes: std::ops::RangeInclusive<u8>| {
        let fitting = instructions(place).filter(move |it| opcodes.contains(&it.opcode()));
        fitting.filter_map(|it| constants.member(it.operand()).ok())
    };
    let callees = |place| {
        members(place, op::INVOKEVIRTUAL..=op::INVOKEINTERFACE).filter_map(|called| place_of(class, methods, called))
    };
    let run: Vec<usize> = reachable(methods.iter().position(is_hash_code), callees).collect();
    let accessed = |opcode| run.iter().flat_map(move |&place| members(place, opcode..=opcode));
    if accessed(op::PUTFIELD).any(|field| field.owner == class.name) {
        return Vec::new();
    }
    let read = accessed(op::GETFIELD).filter(|field| field.owner == class.name);
    let mut fields: Vec<_> = read
        .filter_map(|field| {
            Some((hierarchy.field_declarer(field)?, field.name, erased(field.descriptor.as_str()).ok()?))
        })
        .collect();
    // A record's own `hashCode` is one dynamic call.
    if run.first().is_some_and(|&place| instructions(place).any(|it| it.opcode() == op::INVOKEDYNAMIC)) {
        let is_component = |name| class.record_components.iter().flatten().any(|&component| component == name);
        fields
            .extend(class.fields.iter().filter(|it| is_component(it.name)).map(|it| (class.name, it.name, it.erased)));
    }
    let point = |(declarer, name, type_name): (Symbol, Symbol, Symbol)| Point {
        role: Role::Write,
        member: Some(Symbol::intern(&format!("{declarer}#{name}"))),
        is_public: true,
        has_receiver: true,
        kinds: sym!("L"),
        field_type: Some(type_name),
        caller: None,
        line: 0,
        marks: Marks { is_hashed: true, ..Marks::default() },
    };
    fields.into_iter().map(point).collect()
}
