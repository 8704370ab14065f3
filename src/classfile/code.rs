//! The instructions of a method, reduced to what they do with values and with control.
//!
//! Sizes count slots of the operand stack, of which a `long` or `double` takes two. Jumps name
//! instructions by their place in the list, and constants stay indexes into the pool.

use super::pool::{CodeAttribute, Cursor, Parsed, malformed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Invoke {
    Virtual,
    Special,
    Static,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Nop,
    Null,
    Int(i16),
    /// A `long`, `float` or `double` that has an instruction of its own.
    Number {
        size: u8,
        value: u8,
        is_floating: bool,
    },
    Constant {
        index: u16,
        size: u8,
    },
    Load {
        slot: u16,
        size: u8,
    },
    Store {
        slot: u16,
        size: u8,
    },
    Increment {
        slot: u16,
    },
    ArrayLoad {
        size: u8,
    },
    ArrayStore {
        size: u8,
    },
    ArrayLength,
    Pop {
        size: u8,
    },
    /// Copies the top `size` slots to below the `skip` slots under them.
    Dup {
        size: u8,
        skip: u8,
    },
    Swap,
    Compute {
        takes: u8,
        size: u8,
    },
    Convert {
        takes: u8,
        size: u8,
    },
    If {
        takes: u8,
        tests_null: bool,
        target: u32,
    },
    Goto(u32),
    /// The `jsr` of compilers before Java 6, and its `ret`.
    Subroutine(u32),
    EndSubroutine,
    /// A place in [`Code::switches`].
    Switch(u32),
    Return {
        size: u8,
    },
    Throw,
    Field {
        index: u16,
        is_static: bool,
        is_write: bool,
    },
    Invoke(Invoke, u16),
    Dynamic(u16),
    New(u16),
    /// With the descriptor of its element.
    NewPrimitiveArray(u8),
    /// With the class of its element.
    NewArray(u16),
    /// With its own class.
    NewArrays {
        index: u16,
        dimensions: u8,
    },
    Cast(u16),
    InstanceOf(u16),
    Lock,
    Unlock,
}

impl Op {
    /// Whether control can go on to the next instruction.
    pub fn falls_through(self) -> bool {
        !matches!(self, Self::Goto(_) | Self::Switch(_) | Self::Return { .. } | Self::Throw | Self::EndSubroutine)
    }

    pub fn target(self) -> Option<usize> {
        match self {
            Self::If { target, .. } | Self::Goto(target) | Self::Subroutine(target) => Some(target as usize),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Handler {
    pub start: usize,
    pub end: usize,
    pub target: usize,
    /// 0 for anything thrown.
    pub class: u16,
}

/// A local variable that the source named.
pub struct Variable {
    pub start: usize,
    pub slot: u16,
    pub name: u16,
    pub descriptor: u16,
}

pub struct Code {
    pub ops: Vec<Op>,
    /// Where each of `ops` starts, and then the length of the code.
    pub offsets: Vec<u16>,
    /// One for each of `ops`; 0 where the class file does not say.
    pub lines: Vec<u16>,
    /// The targets of each switch, its default first.
    pub switches: Vec<Vec<usize>>,
    pub handlers: Vec<Handler>,
    pub slots: usize,
    /// None without debugging information.
    pub variables: Option<Vec<Variable>>,
}

impl Code {
    pub fn decode(attribute: &CodeAttribute) -> Parsed<Self> {
        let bytes = attribute.instructions;
        if bytes.len() > usize::from(u16::MAX) {
            return malformed("a method is longer than 65,535 bytes");
        }
        let (mut ops, mut switches) = (Vec::with_capacity(bytes.len() / 2), Vec::new());
        let mut places = vec![u32::MAX; bytes.len() + 1];
        let (mut cursor, mut offsets) = (Cursor(bytes), Vec::with_capacity(ops.capacity()));
        while !cursor.0.is_empty() {
            let offset = bytes.len() - cursor.0.len();
            places[offset] = ops.len() as u32;
            offsets.push(offset as u16);
            ops.push(decode(&mut cursor, offset as u32, &mut switches)?);
        }
        places[bytes.len()] = ops.len() as u32;
        offsets.push(bytes.len() as u16);
        let boundary =
            |offset: usize| places.get(offset).filter(|&&place| place != u32::MAX).map(|&place| place as usize);
        let count = ops.len();
        let place = |offset| {
            boundary(offset)
                .filter(|&place| place < count)
                .map_or_else(|| malformed("a jump misses its instruction"), Ok)
        };
        for op in &mut ops {
            if let Op::If { target, .. } | Op::Goto(target) | Op::Subroutine(target) = op {
                *target = place(*target as usize)? as u32;
            }
        }
        for target in switches.iter_mut().flatten() {
            *target = place(*target)?;
        }
        let handlers = attribute.handlers.chunks(8).map(Cursor).map(|mut row| {
            let (start, end) = (place(row.u16()?.into())?, boundary(row.u16()?.into()).unwrap_or(count));
            Ok(Handler { start, end, target: place(row.u16()?.into())?, class: row.u16()? })
        });
        let mut lines = vec![0; count + 1];
        attribute.lines().for_each(|(offset, line)| lines[boundary(offset.into()).unwrap_or(count)] = line);
        lines.pop();
        (1..count).for_each(|at| lines[at] = if lines[at] == 0 { lines[at - 1] } else { lines[at] });
        let variable = |row: &mut Cursor| {
            let [start, _length, name, descriptor, slot] = [row.u16()?, row.u16()?, row.u16()?, row.u16()?, row.u16()?];
            Ok(Variable { start: boundary(start.into()).unwrap_or(count), slot, name, descriptor })
        };
        let variables =
            attribute.attributes.get("LocalVariableTable").map(|mut table| table.list(variable)).transpose()?;
        Ok(Self {
            ops,
            offsets,
            lines,
            switches,
            handlers: handlers.collect::<Parsed<_>>()?,
            slots: attribute.locals.into(),
            variables,
        })
    }

    /// Where the instruction `at` can jump to.
    pub fn targets(&self, at: usize) -> impl Iterator<Item = usize> {
        let cases = if let Op::Switch(table) = self.ops[at] { &self.switches[table as usize][..] } else { &[] };
        self.ops[at].target().into_iter().chain(cases.iter().copied())
    }
}

/// The size of the type at this place in the order int, long, float, double, and then the rest.
fn size(place: u8) -> u8 {
    if place == 1 || place == 3 { 2 } else { 1 }
}

/// JVMS chapter 6. Targets are still offsets.
fn decode(cursor: &mut Cursor, offset: u32, switches: &mut Vec<Vec<usize>>) -> Parsed<Op> {
    let near =
        |cursor: &mut Cursor| Ok::<_, super::Malformed>(offset.wrapping_add_signed((cursor.u16()? as i16).into()));
    let far = |cursor: &mut Cursor| cursor.u32().map(|distance| offset.wrapping_add(distance));
    let opcode = cursor.u8()?;
    Ok(match opcode {
        0 => Op::Nop,
        1 => Op::Null,
        2..=8 => Op::Int(i16::from(opcode) - 3),
        9 | 10 => Op::Number { size: 2, value: opcode - 9, is_floating: false },
        11..=13 => Op::Number { size: 1, value: opcode - 11, is_floating: true },
        14 | 15 => Op::Number { size: 2, value: opcode - 14, is_floating: true },
        16 => Op::Int((cursor.u8()? as i8).into()),
        17 => Op::Int(cursor.u16()? as i16),
        18 => Op::Constant { index: cursor.u8()?.into(), size: 1 },
        19 | 20 => Op::Constant { index: cursor.u16()?, size: opcode - 18 },
        21..=25 => Op::Load { slot: cursor.u8()?.into(), size: size(opcode - 21) },
        26..=45 => Op::Load { slot: ((opcode - 26) % 4).into(), size: size((opcode - 26) / 4) },
        46..=53 => Op::ArrayLoad { size: size(opcode - 46) },
        54..=58 => Op::Store { slot: cursor.u8()?.into(), size: size(opcode - 54) },
        59..=78 => Op::Store { slot: ((opcode - 59) % 4).into(), size: size((opcode - 59) / 4) },
        79..=86 => Op::ArrayStore { size: size(opcode - 79) },
        87 | 88 => Op::Pop { size: opcode - 86 },
        89..=94 => Op::Dup { size: 1 + (opcode - 89) / 3, skip: (opcode - 89) % 3 },
        95 => Op::Swap,
        96..=115 | 126..=131 => Op::Compute { takes: 2 * size(opcode % 2), size: size(opcode % 2) },
        116..=119 => Op::Compute { takes: size(opcode % 2), size: size(opcode % 2) },
        120..=125 => Op::Compute { takes: size(opcode % 2) + 1, size: size(opcode % 2) },
        132 => Op::Increment { slot: cursor.take(2)?[0].into() },
        133..=147 => {
            let size_after = if matches!(opcode, 133 | 135 | 138 | 140 | 141 | 143) { 2 } else { 1 };
            Op::Convert { takes: size((opcode - 133) / 3), size: size_after }
        }
        148 | 151 | 152 => Op::Compute { takes: 4, size: 1 },
        149 | 150 => Op::Compute { takes: 2, size: 1 },
        153..=158 => Op::If { takes: 1, tests_null: false, target: near(cursor)? },
        159..=166 => Op::If { takes: 2, tests_null: false, target: near(cursor)? },
        167 => Op::Goto(near(cursor)?),
        168 => Op::Subroutine(near(cursor)?),
        169 => cursor.u8().map(|_| Op::EndSubroutine)?,
        170 | 171 => {
            cursor.take(3 - offset as usize % 4)?;
            let (default, first) = (far(cursor)?, cursor.u32()?);
            let (count, key_size) =
                if opcode == 170 { (cursor.u32()?.wrapping_sub(first).wrapping_add(1), 0) } else { (first, 4) };
            let cases = (0..count).map(|_| cursor.take(key_size).and_then(|_| far(cursor)));
            switches.push(
                [Ok(default)].into_iter().chain(cases).map(|target| Ok(target? as usize)).collect::<Parsed<_>>()?,
            );
            Op::Switch(switches.len() as u32 - 1)
        }
        172..=176 => Op::Return { size: size(opcode - 172) },
        177 => Op::Return { size: 0 },
        178..=181 => Op::Field { index: cursor.u16()?, is_static: opcode < 180, is_write: opcode % 2 == 1 },
        182 => Op::Invoke(Invoke::Virtual, cursor.u16()?),
        183 => Op::Invoke(Invoke::Special, cursor.u16()?),
        184 => Op::Invoke(Invoke::Static, cursor.u16()?),
        185 => Op::Invoke(Invoke::Virtual, (cursor.u32()? >> 16) as u16),
        186 => Op::Dynamic((cursor.u32()? >> 16) as u16),
        187 => Op::New(cursor.u16()?),
        188 => match b"ZCFDBSIJ".get(usize::from(cursor.u8()?.wrapping_sub(4))) {
            Some(&element) => Op::NewPrimitiveArray(element),
            None => return malformed("an array has an unknown kind of element"),
        },
        189 => Op::NewArray(cursor.u16()?),
        190 => Op::ArrayLength,
        191 => Op::Throw,
        192 => Op::Cast(cursor.u16()?),
        193 => Op::InstanceOf(cursor.u16()?),
        194 => Op::Lock,
        195 => Op::Unlock,
        196 => match (cursor.u8()?, cursor.u16()?) {
            (widened @ 21..=25, slot) => Op::Load { slot, size: size(widened - 21) },
            (widened @ 54..=58, slot) => Op::Store { slot, size: size(widened - 54) },
            (132, slot) => cursor.u16().map(|_| Op::Increment { slot })?,
            (169, _) => Op::EndSubroutine,
            _ => return malformed("an instruction cannot be widened"),
        },
        197 => Op::NewArrays { index: cursor.u16()?, dimensions: cursor.u8()? },
        198 | 199 => Op::If { takes: 1, tests_null: true, target: near(cursor)? },
        200 => Op::Goto(far(cursor)?),
        201 => Op::Subroutine(far(cursor)?),
        _ => return malformed("an instruction is not known"),
    })
}
