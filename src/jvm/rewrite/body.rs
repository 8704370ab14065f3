//! A method's code as a list of instructions, whose jumps and handlers point at places in the list.

use smallvec::SmallVec;

use super::op;
use crate::classfile::{Attributes, Code, CodeAttribute, Cursor, Parsed, Pool, malformed};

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
}

impl<'a> Body<'a> {
    pub(super) fn read(pool: &Pool<'_, 'a>, cursor: Cursor<'a>) -> Parsed<Self> {
        let stack = { cursor }.u16()?;
        let attribute = CodeAttribute::read(pool, cursor)?;
        let code = Code::decode(&attribute)?;
        if code.ops.is_empty() {
            return malformed("a method has no instructions");
        }
        let instruction = |place: usize| {
            let [offset, end] = [place, place + 1].map(|at| usize::from(code.offsets[at]));
            let (bytes, targets) = (&attribute.instructions[offset..end], code.targets(place).collect());
            Instruction { offset, bytes, targets, keys: keys(bytes, offset), line: code.lines[place].into() }
        };
        let handlers =
            code.handlers.iter().map(|it| Handler { covers: it.start..it.end, target: it.target, class: it.class });
        Ok(Self {
            stack,
            locals: attribute.locals,
            instructions: (0..code.ops.len()).map(instruction).collect(),
            handlers: handlers.collect(),
            attributes: attribute.attributes,
        })
    }

    pub(super) fn instruction_at(&self, offset: usize) -> Parsed<usize> {
        let found = self.instructions.binary_search_by_key(&offset, |instruction| instruction.offset);
        found.or_else(|_| malformed("an offset is not that of an instruction"))
    }

    /// For each instruction, whether a jump or an exception leads to it.
    pub fn joins(&self) -> Vec<bool> {
        let mut joins = vec![false; self.instructions.len()];
        let jumps = self.instructions.iter().flat_map(|instruction| &instruction.targets);
        jumps.chain(self.handlers.iter().map(|handler| &handler.target)).for_each(|&target| joins[target] = true);
        joins
    }
}

/// The bytes between a switch's opcode at `offset` and its table.
pub(super) fn padding(offset: usize) -> usize {
    3 - offset % 4
}

/// Those of the instruction in `bytes`, if it is a switch.
fn keys(bytes: &[u8], offset: usize) -> Vec<i32> {
    let words = || bytes[1 + padding(offset)..].as_chunks().0.iter().map(|&word| i32::from_be_bytes(word));
    match bytes[0] {
        // The default, the lowest and the highest key, and a target for each.
        op::TABLESWITCH => words().nth(1).into_iter().flat_map(|low| low..=i32::MAX).take(words().len() - 3).collect(),
        // The default, a count, and pairs of a key and a target.
        op::LOOKUPSWITCH => words().skip(2).step_by(2).collect(),
        _ => Vec::new(),
    }
}
