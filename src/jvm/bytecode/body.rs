//! A method's code as a list of instructions, whose jumps and handlers point at places in the list.

use smallvec::SmallVec;

use super::op;
use crate::classfile::{Attributes, CodeAttribute, Cursor, Parsed, Pool, malformed};

pub struct Instruction<'a> {
    pub offset: usize,
    pub bytes: &'a [u8],
    /// Where it may jump to; a switch's default comes first.
    pub targets: SmallVec<[usize; 1]>,
    /// A switch's keys, one for each target after the default.
    pub keys: Vec<i32>,
    pub line: u32,
}

impl Instruction<'_> {
    pub fn opcode(&self) -> u8 {
        self.bytes[0]
    }

    /// The constant that it names.
    pub fn operand(&self) -> u16 {
        u16::from_be_bytes([self.bytes[1], self.bytes[2]])
    }

    /// The local that it stores a reference in.
    pub fn stored_reference(&self) -> Option<u16> {
        match *self.bytes {
            [op::ASTORE, local] => Some(local.into()),
            [opcode @ op::ASTORE_0..=op::ASTORE_3] => Some((opcode - op::ASTORE_0).into()),
            [op::WIDE, op::ASTORE, high, low] => Some(u16::from_be_bytes([high, low])),
            _ => None,
        }
    }
}

pub struct Handler {
    pub covers: std::ops::Range<usize>,
    pub target: usize,
    pub class: u16,
}

pub struct Body<'a> {
    pub stack: u16,
    pub locals: u16,
    pub instructions: Vec<Instruction<'a>>,
    pub handlers: Vec<Handler>,
    pub(super) attributes: Attributes<'a>,
    length: usize,
}

impl<'a> Body<'a> {
    pub(super) fn read(pool: &Pool<'_, 'a>, cursor: Cursor<'a>) -> Parsed<Self> {
        let stack = { cursor }.u16()?;
        let code = CodeAttribute::read(pool, cursor)?;
        let mut lines: Vec<(u16, u16)> = code.lines().collect();
        lines.sort_by_key(|&(offset, _)| offset);
        let mut instructions = Vec::new();
        let mut offset = 0;
        while offset < code.instructions.len() {
            let mut instruction = decode(code.instructions, offset)?;
            let started = lines.partition_point(|&(start, _)| usize::from(start) <= offset);
            instruction.line = lines[..started].last().map_or(0, |&(_, line)| line.into());
            offset += instruction.bytes.len();
            instructions.push(instruction);
        }
        if instructions.is_empty() {
            return malformed("a method has no instructions");
        }
        let mut body = Self {
            stack,
            locals: code.locals,
            instructions,
            handlers: vec![],
            attributes: code.attributes,
            length: offset,
        };
        for index in 0..body.instructions.len() {
            let targets = body.instructions[index].targets.iter().map(|&offset| body.instruction_at(offset));
            body.instructions[index].targets = targets.collect::<Parsed<_>>()?;
        }
        for row in code.handlers.chunks(8) {
            let mut row = Cursor(row);
            let covers = body.place_of(row.u16()?.into())?..body.place_of(row.u16()?.into())?;
            body.handlers.push(Handler { covers, target: body.instruction_at(row.u16()?.into())?, class: row.u16()? });
        }
        Ok(body)
    }

    pub(super) fn instruction_at(&self, offset: usize) -> Parsed<usize> {
        let found = self.instructions.binary_search_by_key(&offset, |instruction| instruction.offset);
        found.or_else(|_| malformed("an offset is not that of an instruction"))
    }

    /// As [`Self::instruction_at`], but the end of the code is a place too.
    pub(super) fn place_of(&self, offset: usize) -> Parsed<usize> {
        if offset == self.length { Ok(self.instructions.len()) } else { self.instruction_at(offset) }
    }

    /// For each instruction, whether a jump or an exception leads to it.
    pub fn joins(&self) -> Vec<bool> {
        let mut joins = vec![false; self.instructions.len()];
        let jumps = self.instructions.iter().flat_map(|instruction| &instruction.targets);
        jumps.chain(self.handlers.iter().map(|handler| &handler.target)).for_each(|&target| joins[target] = true);
        joins
    }
}

/// Its targets are still offsets.
fn decode(code: &[u8], offset: usize) -> Parsed<Instruction<'_>> {
    let mut cursor = Cursor(&code[offset..]);
    let opcode = cursor.u8()?;
    let (mut targets, mut keys) = (SmallVec::new(), Vec::new());
    let mut jump = |distance: i32| targets.push(offset.wrapping_add_signed(distance as isize));
    match opcode {
        op::IFEQ..=op::JSR | op::IFNULL | op::IFNONNULL => jump((cursor.u16()? as i16).into()),
        op::GOTO_W | op::JSR_W => jump(cursor.u32()? as i32),
        op::TABLESWITCH | op::LOOKUPSWITCH => {
            cursor.take(3 - offset % 4)?;
            jump(cursor.u32()? as i32);
            if opcode == op::TABLESWITCH {
                for key in cursor.u32()? as i32..=cursor.u32()? as i32 {
                    keys.push(key);
                    jump(cursor.u32()? as i32);
                }
            } else {
                for _ in 0..cursor.u32()? {
                    keys.push(cursor.u32()? as i32);
                    jump(cursor.u32()? as i32);
                }
            }
        }
        op::WIDE => {
            let operands = if cursor.u8()? == op::IINC { 4 } else { 2 };
            cursor.take(operands)?;
        }
        _ => {
            let Some(length) = op::length(opcode) else { return malformed("an opcode is unknown") };
            cursor.take(length - 1)?;
        }
    }
    Ok(Instruction { offset, bytes: &code[offset..code.len() - cursor.0.len()], targets, keys, line: 0 })
}
