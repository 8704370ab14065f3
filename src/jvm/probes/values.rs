//! Handing an event's values to a probe.

use crate::jvm::rewrite::{Assembler, Slot, op};
use crate::symbol::Symbol;
use crate::trace::format::tag;

pub const TRACK: &str = "java/lang/RolecallTrack";
/// The most that any probe adds to the stack.
pub const STACK: usize = 14;

const DIRECT_REFERENCES: usize = 3;
const DIRECT_NUMBERS: usize = 2;
const T_LONG: u8 = 11;

// The low bits of a probe's code, as `RolecallRecorder` unpacks them.
pub const OPENS_CALL: u32 = 0x80;
const IN_ARRAYS: u32 = 0x40;

/// What a probe gets in the receiver's place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Receiver {
    Absent = 0,
    Given = 0x10,
    /// The class of an object that is about to be built.
    New = 0x20,
    /// Nothing; the receiver is the object that the thread is building.
    UnderConstruction = 0x30,
}

/// Values and the locals that hold them.
pub type Values = [(Slot, u16)];

pub fn kinds(values: &Values) -> Symbol {
    let letter = |&(slot, _): &(Slot, u16)| match slot {
        Slot::Reference => 'L',
        Slot::Bool => 'Z',
        Slot::Float | Slot::Double => 'D',
        Slot::Int | Slot::Character | Slot::Long | Slot::Void => 'J',
    };
    Symbol::intern(&values.iter().map(letter).collect::<String>())
}

pub fn return_tag(slot: Slot) -> i32 {
    (match slot {
        Slot::Bool => tag::RETURN_BOOL,
        Slot::Float | Slot::Double => tag::RETURN_FLOAT,
        _ => tag::RETURN_INT,
    }) as i32
}

/// Turns the primitive on the stack into a long: a character into its sign.
pub fn widen(code: &mut Assembler, slot: Slot) {
    match slot {
        Slot::Int | Slot::Bool => _ = code.op(op::I2L),
        Slot::Character => _ = code.op(op::I2L).op(op::LCONST_0).op(op::LCMP).op(op::I2L),
        Slot::Float | Slot::Double => {
            if slot == Slot::Float {
                code.op(op::F2D);
            }
            code.access(op::INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J");
        }
        _ => {}
    }
}

/// Pushes three references, two longs and the code. More values than that go in two arrays.
pub fn push(code: &mut Assembler, values: &Values, point: u32, flags: u32) {
    let (references, numbers): (Vec<_>, Vec<_>) = values.iter().partition(|(slot, _)| *slot == Slot::Reference);
    let load = |code: &mut Assembler, &(slot, local): &(Slot, u16)| widen(code.load(slot, local), slot);
    let shape = if references.len() <= DIRECT_REFERENCES && numbers.len() <= DIRECT_NUMBERS {
        for (values, room, filler) in
            [(&references, DIRECT_REFERENCES, op::ACONST_NULL), (&numbers, DIRECT_NUMBERS, op::LCONST_0)]
        {
            values.iter().for_each(|value| load(code, value));
            (values.len()..room).for_each(|_| _ = code.op(filler));
        }
        (references.len() | numbers.len() << 2) as u32
    } else {
        let object = code.constants.class("java/lang/Object");
        for (values, store) in [(&references, op::AASTORE), (&numbers, op::LASTORE)] {
            code.int(values.len() as i32);
            if store == op::AASTORE {
                code.op_with(op::ANEWARRAY, object)
            } else {
                code.op(op::NEWARRAY).op(T_LONG)
            };
            for (index, value) in values.iter().enumerate() {
                load(code.op(op::DUP).int(index as i32), value);
                code.op(store);
            }
        }
        code.op(op::ACONST_NULL).op(op::LCONST_0).op(op::LCONST_0);
        IN_ARRAYS
    };
    code.int((point << 8 | flags | shape) as i32);
}

/// Calls a probe. In its descriptor, `V` stands for what [`push`] pushes behind a receiver, `O` for an object and `T`
/// for the track.
pub fn probe(code: &mut Assembler, name: &str, parameters: &str, result: char) {
    let mut descriptor = String::from("(");
    for letter in parameters.replace('V', "OOOOJJI").chars() {
        match letter {
            'O' => descriptor.push_str("Ljava/lang/Object;"),
            'T' => descriptor.extend(["L", TRACK, ";"]),
            primitive => descriptor.push(primitive),
        }
    }
    descriptor.extend([')', result]);
    code.access(op::INVOKESTATIC, TRACK, name, &descriptor);
}
