//! Stack map frames, read into their full form and written back as briefly as they allow.

use super::assemble::{Slot, parameters};
use super::{Body, Constants, MethodInfo};
use crate::classfile::{Access, Cursor, Parsed, malformed};

/// A type as the verifier knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameType {
    /// By its tag: one of the constants below, a float, a long, a double or null.
    Plain(u8),
    /// By the index of its class.
    Object(u16),
    /// By the place of its `new`.
    Uninitialized(usize),
}

impl FrameType {
    pub const TOP: Self = Self::Plain(0);
    pub const INT: Self = Self::Plain(1);
    pub const UNINITIALIZED_THIS: Self = Self::Plain(6);

    fn width(self) -> usize {
        if matches!(self, Self::Plain(3 | 4)) { 2 } else { 1 }
    }
}

#[derive(Clone)]
pub struct Frame {
    pub place: usize,
    pub locals: Vec<FrameType>,
    pub stack: Vec<FrameType>,
}

impl Frame {
    /// Puts `more` into the locals from `first` on.
    pub fn lengthen(&mut self, first: usize, more: &[FrameType]) {
        if !more.is_empty() {
            let used: usize = self.locals.iter().map(|local| local.width()).sum();
            self.locals.extend(std::iter::repeat_n(FrameType::TOP, first.saturating_sub(used)));
            self.locals.extend(more);
        }
    }
}

fn entry_locals(constants: &mut Constants, method: &MethodInfo) -> Vec<FrameType> {
    let mut locals = Vec::new();
    if !method.access.has(Access::STATIC) {
        let is_uninitialized = method.name.as_str() == "<init>";
        locals.push(if is_uninitialized {
            FrameType::UNINITIALIZED_THIS
        } else {
            FrameType::Object(constants.this_class)
        });
    }
    locals.extend(parameters(method.descriptor.as_str()).map(|descriptor| match Slot::of(descriptor) {
        Slot::Int | Slot::Character | Slot::Bool | Slot::Void => FrameType::INT,
        Slot::Float => FrameType::Plain(2),
        Slot::Double => FrameType::Plain(3),
        Slot::Long => FrameType::Plain(4),
        Slot::Reference => {
            let class = descriptor.strip_prefix('L').and_then(|name| name.strip_suffix(';'));
            FrameType::Object(constants.class(class.unwrap_or(descriptor)))
        }
    }));
    locals
}

pub fn read(constants: &mut Constants, method: &MethodInfo, body: &Body) -> Parsed<Vec<Frame>> {
    let Some(mut table) = body.attributes.get("StackMapTable") else { return Ok(Vec::new()) };
    let verified = |cursor: &mut Cursor| {
        Ok(match cursor.u8()? {
            7 => FrameType::Object(cursor.u16()?),
            8 => FrameType::Uninitialized(body.instruction_at(cursor.u16()?.into())?),
            tag => FrameType::Plain(tag),
        })
    };
    let mut locals = entry_locals(constants, method);
    let mut next_offset = 0;
    table.list(|cursor| {
        let tag = cursor.u8()?;
        let offset = next_offset + usize::from(if tag < 128 { u16::from(tag % 64) } else { cursor.u16()? });
        next_offset = offset + 1;
        let mut stack = Vec::new();
        match tag {
            0..64 | 251 => {}
            64..128 | 247 => stack.push(verified(cursor)?),
            248..=250 => locals.truncate(locals.len().saturating_sub(usize::from(251 - tag))),
            252..=254 => (251..tag).try_for_each(|_| verified(cursor).map(|local| locals.push(local)))?,
            255 => (locals, stack) = (cursor.list(verified)?, cursor.list(verified)?),
            _ => return malformed("a stack map frame is of no known kind"),
        }
        Ok(Frame { place: body.instruction_at(offset)?, locals: locals.clone(), stack })
    })
}

/// Each frame's `place` must be an offset by now; `offset_of` gives those of the `new` instructions.
pub fn write(frames: &[Frame], offset_of: impl Fn(usize) -> usize) -> Vec<u8> {
    let number = |out: &mut Vec<u8>, number: usize| out.extend((number as u16).to_be_bytes());
    let types = |out: &mut Vec<u8>, types: &[FrameType]| {
        for &verified in types {
            match verified {
                FrameType::Plain(tag) => out.push(tag),
                FrameType::Object(class) => out.extend([7].into_iter().chain(class.to_be_bytes())),
                FrameType::Uninitialized(place) => {
                    out.extend([8].into_iter().chain((offset_of(place) as u16).to_be_bytes()))
                }
            }
        }
    };
    let mut out = Vec::new();
    number(&mut out, frames.len());
    let mut previous: Option<&Frame> = None;
    for frame in frames {
        let is_brief = frame.stack.len() < 2 && previous.is_some_and(|previous| previous.locals == frame.locals);
        out.push(if is_brief { [251, 247][frame.stack.len()] } else { 255 });
        number(&mut out, frame.place - previous.map_or(0, |previous| previous.place + 1));
        if !is_brief {
            number(&mut out, frame.locals.len());
            types(&mut out, &frame.locals);
            number(&mut out, frame.stack.len());
        }
        types(&mut out, &frame.stack);
        previous = Some(frame);
    }
    out
}
