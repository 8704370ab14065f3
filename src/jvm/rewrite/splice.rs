//! Laying out a method's code again, with more code between its instructions.

use std::ops::Range;

use super::body::padding;
use super::frames::{self, Frame};
use super::{Body, Constants, FrameType, Instruction, MethodInfo, op};
use crate::classfile::{Cursor, Parsed, malformed};

const TOO_LONG: &str = "its code would be too long";
/// Frames are required from Java 7 on, and read from Java 6 on.
const FIRST_WITH_FRAMES: u16 = 50;

/// A handler of every exception that the method's own handlers let through.
pub struct CatchAll {
    pub covers: Range<usize>,
    /// Whether it covers a constructor's code before `super(...)`.
    pub before_super: bool,
    /// Finds the exception on the stack, and must end by throwing.
    pub code: Vec<u8>,
}

/// What to add to a method.
pub struct Splice {
    /// Runs once, before anything else.
    pub prologue: Vec<u8>,
    /// For each instruction; jumps to the instruction run it too.
    pub before: Vec<Vec<u8>>,
    /// For each instruction; runs when it falls through.
    pub after: Vec<Vec<u8>>,
    pub catch_alls: Vec<CatchAll>,
    /// The types of the first new locals, which the prologue sets and which last throughout.
    pub persistent_locals: Vec<FrameType>,
    /// How many new locals are used, and how much more stack.
    pub locals: usize,
    pub stack: usize,
}

/// The new offsets of each instruction, and of the end.
struct Layout {
    /// Of the code before it.
    starts: Vec<usize>,
    own: Vec<usize>,
}

fn is_switch(instruction: &Instruction) -> bool {
    matches!(instruction.opcode(), op::TABLESWITCH | op::LOOKUPSWITCH)
}

fn short(number: usize) -> Parsed<[u8; 2]> {
    u16::try_from(number).map_or_else(|_| malformed(TOO_LONG), |number| Ok(number.to_be_bytes()))
}

impl Splice {
    pub fn new(body: &Body) -> Self {
        let nothing = vec![Vec::new(); body.instructions.len()];
        let (before, after) = (nothing.clone(), nothing);
        Self { prologue: vec![], before, after, catch_alls: vec![], persistent_locals: vec![], locals: 0, stack: 0 }
    }

    /// The content of the new `Code` attribute.
    pub fn apply(&self, constants: &mut Constants, method: &MethodInfo, body: &Body) -> Parsed<Vec<u8>> {
        let layout = self.lay_out(body);
        let mut code = self.prologue.clone();
        for (place, instruction) in body.instructions.iter().enumerate() {
            code.extend(&self.before[place]);
            write_instruction(&mut code, instruction, &layout)?;
            code.extend(&self.after[place]);
        }
        let mut handlers: Vec<[usize; 4]> = Vec::new();
        for handler in &body.handlers {
            let [start, end, target] =
                [handler.covers.start, handler.covers.end, handler.target].map(|at| layout.starts[at]);
            handlers.push([start, end, target, handler.class.into()]);
        }
        let mut frames = frames::read(constants, method, body)?;
        frames.iter_mut().for_each(|frame| frame.place = layout.starts[frame.place]);
        for catch_all in self.catch_alls.iter().filter(|catch_all| !catch_all.covers.is_empty()) {
            handlers.push([layout.starts[catch_all.covers.start], layout.starts[catch_all.covers.end], code.len(), 0]);
            let locals = if catch_all.before_super { vec![FrameType::UNINITIALIZED_THIS] } else { vec![] };
            let stack = vec![FrameType::Object(constants.class("java/lang/Throwable"))];
            frames.push(Frame { place: code.len(), locals, stack });
            code.extend(&catch_all.code);
        }
        frames.iter_mut().for_each(|frame| frame.lengthen(body.locals.into(), &self.persistent_locals));

        let mut attributes = debug_tables(body, &layout)?;
        if constants.version >= FIRST_WITH_FRAMES && !frames.is_empty() {
            attributes.push(("StackMapTable", frames::write(&frames, |place| layout.own[place])));
        }
        let sizes = [usize::from(body.stack) + self.stack, usize::from(body.locals) + self.locals, 0, code.len()];
        let mut out = sizes.into_iter().map(short).collect::<Parsed<Vec<_>>>()?.concat();
        out.extend(code);
        for number in [handlers.len()].into_iter().chain(handlers.concat()).chain([attributes.len()]) {
            out.extend(short(number)?);
        }
        for (name, content) in attributes {
            out.extend(constants.text(name).to_be_bytes());
            out.extend((content.len() as u32).to_be_bytes());
            out.extend(content);
        }
        Ok(out)
    }

    fn lay_out(&self, body: &Body) -> Layout {
        let mut layout = Layout { starts: Vec::new(), own: Vec::new() };
        let mut offset = self.prologue.len();
        for (place, instruction) in body.instructions.iter().enumerate() {
            layout.starts.push(offset);
            offset += self.before[place].len();
            layout.own.push(offset);
            if is_switch(instruction) {
                offset = offset + padding(offset) + instruction.bytes.len() - padding(instruction.offset);
            } else {
                offset += instruction.bytes.len();
            }
            offset += self.after[place].len();
        }
        layout.starts.push(offset);
        layout
    }
}

fn write_instruction(code: &mut Vec<u8>, instruction: &Instruction, layout: &Layout) -> Parsed<()> {
    let offset = code.len();
    let mut distances = instruction.targets.iter().map(|&target| layout.starts[target] as i32 - offset as i32);
    let Some(first) = distances.next() else {
        code.extend(instruction.bytes);
        return Ok(());
    };
    code.push(instruction.opcode());
    if is_switch(instruction) {
        code.resize(code.len() + padding(offset), 0);
        code.extend(first.to_be_bytes());
        let is_table = instruction.opcode() == op::TABLESWITCH;
        code.extend(&instruction.bytes[5 + padding(instruction.offset)..][..if is_table { 8 } else { 4 }]);
        for (key, distance) in instruction.keys.iter().zip(distances) {
            code.extend(key.to_be_bytes().into_iter().filter(|_| !is_table));
            code.extend(distance.to_be_bytes());
        }
    } else if instruction.bytes.len() == 5 {
        code.extend(first.to_be_bytes());
    } else {
        code.extend(i16::try_from(first).or_else(|_| malformed(TOO_LONG))?.to_be_bytes());
    }
    Ok(())
}

/// The lines and the names of locals, which stack traces and exception messages show.
fn debug_tables(body: &Body, layout: &Layout) -> Parsed<Vec<(&'static str, Vec<u8>)>> {
    // The JVM lets an entry point into an instruction.
    let moved = |offset: u16| {
        let place = body.instructions.partition_point(|instruction| instruction.offset < offset.into());
        if offset == 0 { 0 } else { layout.starts[place] }
    };
    let mut tables = Vec::new();
    for name in ["LineNumberTable", "LocalVariableTable", "LocalVariableTypeTable"] {
        for mut table in body.attributes.all(name) {
            let rows = table.list(|row: &mut Cursor| {
                let start = row.u16()?;
                if name == "LineNumberTable" {
                    return Ok([&short(moved(start))?, row.take(2)?].concat());
                }
                let length = moved(start.saturating_add(row.u16()?)) - moved(start);
                Ok([&short(moved(start))?, &short(length)?, row.take(6)?].concat())
            })?;
            tables.push((name, [short(rows.len())?.to_vec(), rows.concat()].concat()));
        }
    }
    Ok(tables)
}
