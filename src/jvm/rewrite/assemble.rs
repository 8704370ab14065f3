//! Writing straight-line code.

use super::{Constants, op};

/// How a value is held in a local or on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Int,
    /// A `char` or a `byte`.
    Character,
    Bool,
    Long,
    Float,
    Double,
    Reference,
    Void,
}

impl Slot {
    pub fn of(descriptor: &str) -> Self {
        match descriptor.as_bytes().first() {
            Some(b'L' | b'[') => Self::Reference,
            Some(b'J') => Self::Long,
            Some(b'F') => Self::Float,
            Some(b'D') => Self::Double,
            Some(b'C' | b'B') => Self::Character,
            Some(b'Z') => Self::Bool,
            Some(b'V') => Self::Void,
            _ => Self::Int,
        }
    }

    pub fn of_result(descriptor: &str) -> Self {
        Self::of(descriptor.rsplit(')').next().unwrap_or_default())
    }

    /// The parameters of a method, with the locals that they take from `first` on.
    pub fn of_parameters(descriptor: &str, first: u16) -> Vec<(Self, u16)> {
        let mut next = first;
        let place = |slot: Self| {
            let local = next;
            next = next.saturating_add(slot.width());
            (slot, local)
        };
        parameters(descriptor).map(Self::of).map(place).collect()
    }

    pub fn width(self) -> u16 {
        match self {
            Self::Long | Self::Double => 2,
            Self::Void => 0,
            _ => 1,
        }
    }

    /// How far its `load` and `store` opcodes are from those of an int.
    fn family(self) -> u8 {
        match self {
            Self::Int | Self::Character | Self::Bool | Self::Void => 0,
            Self::Long => 1,
            Self::Float => 2,
            Self::Double => 3,
            Self::Reference => 4,
        }
    }
}

/// The descriptors of a method's parameters.
pub(super) fn parameters(descriptor: &str) -> impl Iterator<Item = &str> {
    let mut rest = descriptor.strip_prefix('(').unwrap_or_default();
    std::iter::from_fn(move || {
        let element = rest.trim_start_matches('[');
        let length = match element.chars().next()? {
            ')' => return None,
            'L' => element.find(';')? + 1,
            other => other.len_utf8(),
        };
        let parameter;
        (parameter, rest) = rest.split_at(rest.len() - element.len() + length);
        Some(parameter)
    })
}

pub struct Assembler<'c, 'p, 'a> {
    pub constants: &'c mut Constants<'p, 'a>,
    code: Vec<u8>,
}

impl<'c, 'p, 'a> Assembler<'c, 'p, 'a> {
    pub fn new(constants: &'c mut Constants<'p, 'a>) -> Self {
        Self { constants, code: Vec::new() }
    }

    /// What was written since the last time.
    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.code)
    }

    pub fn op(&mut self, opcode: u8) -> &mut Self {
        self.code.push(opcode);
        self
    }

    pub fn op_with(&mut self, opcode: u8, operand: u16) -> &mut Self {
        self.op(opcode).code.extend(operand.to_be_bytes());
        self
    }

    pub fn int(&mut self, number: i32) -> &mut Self {
        match i16::try_from(number) {
            Ok(small @ 0..=5) => self.op(op::ICONST_0 + small as u8),
            Ok(short) => self.op_with(op::SIPUSH, short as u16),
            Err(_) => {
                let index = self.constants.integer(number);
                self.op_with(op::LDC_W, index)
            }
        }
    }

    fn local(&mut self, opcode: u8, local: u16) -> &mut Self {
        match u8::try_from(local) {
            Ok(local) => self.op(opcode).op(local),
            Err(_) => self.op(op::WIDE).op_with(opcode, local),
        }
    }

    pub fn load(&mut self, slot: Slot, local: u16) -> &mut Self {
        self.local(op::ILOAD + slot.family(), local)
    }

    pub fn store(&mut self, slot: Slot, local: u16) -> &mut Self {
        self.local(op::ISTORE + slot.family(), local)
    }

    pub fn give_back(&mut self, slot: Slot) -> &mut Self {
        self.op(if slot == Slot::Void { op::RETURN } else { op::IRETURN + slot.family() })
    }

    pub fn duplicate(&mut self, slot: Slot) -> &mut Self {
        self.op(if slot.width() == 2 { op::DUP2 } else { op::DUP })
    }

    /// A field or method instruction.
    pub fn access(&mut self, opcode: u8, owner: &str, name: &str, descriptor: &str) -> &mut Self {
        let index = self.constants.reference(owner, name, descriptor);
        self.op_with(opcode, index)
    }

    /// Pushes the `Class` of a constant. Before Java 5, `ldc` cannot.
    pub fn class(&mut self, index: u16) -> &mut Self {
        if self.constants.version >= 49 {
            return self.op_with(op::LDC_W, index);
        }
        self.int(0).op_with(op::ANEWARRAY, index);
        self.access(op::INVOKEVIRTUAL, "java/lang/Object", "getClass", "()Ljava/lang/Class;");
        self.access(op::INVOKEVIRTUAL, "java/lang/Class", "getComponentType", "()Ljava/lang/Class;")
    }
}
