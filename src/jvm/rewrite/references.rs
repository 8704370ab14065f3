//! Turns method references such as `in::close` into lambdas, whose calls can have probes.
//!
//! The JVM's own class for a reference is hidden, so a call that it makes into the JDK is seen by nobody. That would
//! make a stream look unclosed. Only the methods that release something are treated so, as a lambda shows in stack traces.

use std::ops::Range;

use noak::reader::cpool::Item;

use super::assemble::parameters;
use super::class::{Constants, constant_offsets, method_offsets};
use super::{Assembler, Body, Slot, op};
use crate::classfile::{Access, Cursor, Parsed, Pool};

const RELEASING: [&str; 9] =
    ["close", "unlock", "release", "cancel", "shutdown", "shutdownNow", "remove", "clear", "lock"];
/// The kinds of method handles.
const VIRTUAL: u8 = 5;
const STATIC: u8 = 6;
const INTERFACE: u8 = 9;

/// The uses of one entry of `BootstrapMethods`: what each captures, and its line.
type Uses = Vec<(Option<String>, u32)>;

/// `None` if the class has no such reference.
pub fn with_lambdas_for_references(bytes: &[u8]) -> Parsed<Option<Vec<u8>>> {
    let raw = noak::reader::Class::new(bytes)?;
    let pool = Pool::new(raw.pool(), bytes)?;
    let Some(mut table) = pool.attributes(raw.attributes())?.get("BootstrapMethods") else { return Ok(None) };
    let offset = |cursor: &Cursor| cursor.0.as_ptr().addr() - bytes.as_ptr().addr();
    let entries = table.list(|row| Ok((offset(row), row.u16()?, row.list(|argument| argument.u16())?)))?;
    let (count, pool_end) = constant_offsets(bytes).map(|(offsets, end)| (offsets.len(), end))?;
    let mut constants = Constants::new(&pool, bytes, raw.this_class().as_u16(), count);
    let handle = |constants: &Constants, index| match pool.item(index) {
        Ok(Item::MethodHandle(it)) => {
            Some((it.kind, it.reference.as_u16(), constants.member(it.reference.as_u16()).ok()?))
        }
        _ => None,
    };
    let mut wanted = Vec::new();
    for (entry, (start, bootstrap, arguments)) in entries.iter().enumerate() {
        use noak::reader::cpool::MethodKind::{InvokeInterface, InvokeVirtual};
        if handle(&constants, *bootstrap).is_some_and(|(.., it)| it.name.as_str() == "metafactory")
            && let Some((kind @ (InvokeVirtual | InvokeInterface), reference, target)) =
                arguments.get(1).and_then(|&index| handle(&constants, index))
            && target.owner.as_str().starts_with("java.")
            && RELEASING.contains(&target.name.as_str())
        {
            wanted.push((entry, start + 6, if kind == InvokeVirtual { VIRTUAL } else { INTERFACE }, reference, target));
        }
    }
    if wanted.is_empty() {
        return Ok(None);
    }
    let mut uses = vec![Uses::new(); entries.len()];
    for method in raw.methods() {
        let Some(code) = pool.attributes(method?.attributes())?.get("Code") else { continue };
        for instruction in Body::read(&pool, code)?.instructions.iter().filter(|it| it.opcode() == op::INVOKEDYNAMIC) {
            if let Item::InvokeDynamic(dynamic) = pool.item(instruction.operand())?
                && let Some(uses) = uses.get_mut(usize::from(dynamic.bootstrap_method_attr))
            {
                let descriptor = pool.name_and_type(dynamic.name_and_type.as_u16())?.1;
                uses.push((parameters(descriptor.as_str()).next().map(str::to_owned), instruction.line));
            }
        }
    }

    let is_interface = Access(Cursor(&bytes[pool_end..]).u16()?).has(Access::INTERFACE);
    let (methods, Range { start: methods_start, end }) = method_offsets(bytes, pool_end)?;
    let mut method_count = methods.len() as u16;
    let (mut patched, mut added) = (bytes.to_vec(), Vec::new());
    for (entry, place, kind, reference, target) in wanted {
        // A lambda's parameter must have exactly the type that is captured.
        let [(captured, line), others @ ..] = &uses[entry][..] else { continue };
        if others.iter().any(|other| other.0 != *captured) {
            continue;
        }
        let receiver = captured.clone().unwrap_or_else(|| format!("L{};", target.owner.as_str().replace('.', "/")));
        let (name, descriptor) =
            (format!("lambda$rolecall${entry}"), format!("({receiver}{}", &target.descriptor.as_str()[1..]));
        if !descriptor.is_ascii() {
            continue;
        }
        added.extend(forwarder(&mut constants, (&name, &descriptor), (kind, reference), *line));
        patched[place..place + 2]
            .copy_from_slice(&constants.own_handle(STATIC, is_interface, &name, &descriptor).to_be_bytes());
        method_count = method_count.wrapping_add(1);
    }
    let head = constants.head(bytes, pool_end)?;
    let methods = [&method_count.to_be_bytes(), &patched[methods_start + 2..end], &added[..]].concat();
    Ok(Some([&head, &patched[pool_end..methods_start], &methods, &patched[end..]].concat()))
}

/// A static method that hands its arguments to `reference`, and returns the result.
fn forwarder(
    constants: &mut Constants,
    (name, descriptor): (&str, &str),
    (kind, reference): (u8, u16),
    line: u32,
) -> Vec<u8> {
    let slots = Slot::of_parameters(descriptor, 0);
    let width: u16 = slots.iter().map(|(slot, _)| slot.width()).sum();
    let mut code = Assembler::new(constants);
    slots.iter().for_each(|&(slot, local)| _ = code.load(slot, local));
    match kind {
        VIRTUAL => code.op_with(op::INVOKEVIRTUAL, reference),
        _ => code.op_with(op::INVOKEINTERFACE, reference).op(width as u8).op(0),
    };
    let code = code.give_back(Slot::of_result(descriptor)).take();
    let words = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
    let sized = |content: &[u8]| [&(content.len() as u32).to_be_bytes(), content].concat();
    let lines = [words(&[0, 1, constants.text("LineNumberTable")]), sized(&words(&[1, 0, line as u16]))].concat();
    let body = [words(&[width + 2, width]), sized(&code), lines].concat();
    let access = Access::PRIVATE | Access::STATIC | Access::SYNTHETIC;
    [words(&[access, constants.text(name), constants.text(descriptor), 1, constants.text("Code")]), sized(&body)]
        .concat()
}
