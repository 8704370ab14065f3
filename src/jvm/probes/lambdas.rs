//! What the methods that a compiler makes stand for.

use noak::reader::cpool::Item;

use crate::classfile::{Access, Attributes, ClassFile, Parsed};
use crate::jvm::hierarchy::method_name;
use crate::jvm::rewrite::{Constants, Member, MethodInfo, op};
use crate::symbol::Symbol;

pub fn place_of(class: &ClassFile, methods: &[MethodInfo], member: Member) -> Option<usize> {
    let same = |method: &MethodInfo| method.name == member.name && method.descriptor == member.descriptor;
    methods.iter().position(same).filter(|_| member.owner == class.name)
}

/// For each method that is a lambda's body, the written method that holds the lambda.
pub fn enclosing_methods(
    class: &ClassFile,
    constants: &Constants,
    methods: &[MethodInfo],
    attributes: &Attributes,
) -> Parsed<Vec<Option<Symbol>>> {
    let mut enclosing = vec![None; methods.len()];
    let Some(mut table) = attributes.get("BootstrapMethods") else { return Ok(enclosing) };
    let bootstraps = table.list(|row| row.u16().and_then(|_| row.list(|argument| argument.u16())))?;
    let written = methods.iter().enumerate().rev().filter_map(|(place, method)| {
        let written = class.method(method.name, method.descriptor)?;
        Some((place, method_name(class.name, written.name, &written.erased_parameters)))
    });
    let mut pending: Vec<(usize, Symbol)> = written.collect();
    while let Some((place, name)) = pending.pop() {
        let instructions = methods[place].body.iter().flat_map(|body| &body.instructions);
        for instruction in instructions.filter(|instruction| instruction.opcode() == op::INVOKEDYNAMIC) {
            let Item::InvokeDynamic(dynamic) = constants.pool.item(instruction.operand())? else { continue };
            for &argument in bootstraps.get(usize::from(dynamic.bootstrap_method_attr)).into_iter().flatten() {
                if let Item::MethodHandle(handle) = constants.pool.item(argument)?
                    && let Some(body) = place_of(class, methods, constants.member(handle.reference.as_u16())?)
                    && methods[body].access.has(Access::SYNTHETIC)
                    && enclosing[body].is_none()
                {
                    enclosing[body] = Some(name);
                    pending.push((body, name));
                }
            }
        }
    }
    Ok(enclosing)
}

/// The method of the same class that a bridge calls.
pub fn bridged(class: &ClassFile, constants: &Constants, methods: &[MethodInfo], bridge: &MethodInfo) -> Option<usize> {
    let is_call = |opcode| matches!(opcode, op::INVOKEVIRTUAL..=op::INVOKEINTERFACE);
    let mut calls = bridge.body.as_ref()?.instructions.iter().filter(|instruction| is_call(instruction.opcode()));
    calls.find_map(|call| place_of(class, methods, constants.member(call.operand()).ok()?))
}
