//! Runs a body once from top to bottom with vertices for values, to learn what each instruction takes.
//!
//! No fixed point is needed: where paths meet, a slot becomes a vertex with an edge for each path, and
//! a jump backwards adds its edges when it is reached.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::uses::{Use, size_of};
use super::values::{Meaning, Values, Vertex};
use crate::classfile::{Code, Op, Parsed, Reference, malformed};
use crate::symbol::Symbol;

/// One method's or lambda's instructions, with what is known about each.
pub struct Analysed {
    pub code: Code,
    /// For each instruction that names a field or method, or is a dynamic call.
    pub uses: Vec<Option<Rc<Use>>>,
    pub flow: Flow,
}

impl Analysed {
    pub fn op(&self, at: usize) -> Op {
        self.code.ops.get(at).copied().unwrap_or(Op::Nop)
    }

    pub fn reference(&self, at: usize) -> Option<Reference> {
        Some(self.uses.get(at)?.as_ref()?.reference)
    }

    /// Whether the instruction names a field or method called `name`.
    pub fn names(&self, at: usize, name: Symbol) -> bool {
        self.reference(at).is_some_and(|reference| reference.name == name)
    }
}

/// Of local variables times the places where paths meet; real methods stay far below it.
const WORK_LIMIT: usize = 20_000_000;

pub struct Flow {
    /// The vertices that the instructions make follow this one.
    first: Vertex,
    operands: Vec<Vertex>,
    /// Where each instruction's operands start.
    starts: Vec<u32>,
    /// Whether an instruction leaves the stack empty.
    pub empties: Vec<bool>,
    /// The exception that each handler starts with.
    pub caught: FxHashMap<usize, Vertex>,
}

impl Flow {
    pub fn result(&self, at: usize) -> Vertex {
        Vertex(self.first.0 + at as u32)
    }

    /// The instruction that made `vertex`, if a single one of this body did.
    pub fn producer(&self, vertex: Vertex) -> Option<usize> {
        Some(vertex.0.checked_sub(self.first.0)? as usize).filter(|&at| at < self.empties.len())
    }

    /// In the order in which they were pushed.
    pub fn operands(&self, at: usize) -> &[Vertex] {
        &self.operands[self.starts[at] as usize..self.starts[at + 1] as usize]
    }

    /// The instruction that made the operand `index` of the instruction `at`.
    pub fn source(&self, at: usize, index: usize) -> Option<usize> {
        self.producer(*self.operands(at).get(index)?)
    }
}

/// The local variables, and then the stack.
type Frame = Vec<Vertex>;

struct Machine<'m> {
    values: &'m mut Values,
    slots: usize,
    nothing: Vertex,
    frame: Frame,
    /// The frame at each instruction that is jumped to, with the first vertex made for it.
    waiting: Vec<Option<Frame>>,
    /// Which instruction each meeting vertex belongs to, from the vertex `nothing` on.
    owners: Vec<usize>,
    operands: Vec<Vertex>,
    caught: FxHashMap<usize, Vertex>,
}

/// `parameters` has a vertex for each slot that they take.
pub fn simulate(code: &Code, uses: &[Option<Rc<Use>>], parameters: &[Vertex], values: &mut Values) -> Parsed<Flow> {
    let count = code.ops.len();
    let (mut is_header, mut is_assigned, mut meetings) = (vec![false; count], vec![false; code.slots], 0);
    for (at, op) in code.ops.iter().enumerate() {
        for target in code.targets(at) {
            is_header[target] |= target <= at;
            meetings += 1;
        }
        if let Op::Load { slot, .. } | Op::Store { slot, .. } | Op::Increment { slot } = *op {
            let Some(is_assigned) = is_assigned.get_mut(usize::from(slot)) else {
                return malformed("a local variable is missing");
            };
            *is_assigned |= !matches!(op, Op::Load { .. });
        }
    }
    if (meetings + code.handlers.len()) * code.slots + code.handlers.len() * count > WORK_LIMIT {
        return malformed("its variables, jumps and handlers are over the limit of 20 million combinations");
    }
    let first = values.add_many(Meaning::OneOf, count);
    let nothing = values.add(Meaning::OneOf);
    let frame = parameters.iter().copied().chain(std::iter::repeat(nothing)).take(code.slots).collect();
    let waiting = vec![None; count];
    let (owners, operands, caught) = Default::default();
    let mut machine = Machine { values, slots: code.slots, nothing, frame, waiting, owners, operands, caught };
    let (mut starts, mut empties) = (Vec::with_capacity(count + 1), Vec::with_capacity(count));
    for (at, &op) in code.ops.iter().enumerate() {
        machine.enter(at, at == 0 || code.ops[at - 1].falls_through(), is_header[at].then_some(&is_assigned));
        for handler in code.handlers.iter().filter(|handler| handler.start == at && handler.target > at) {
            machine.throw_to(handler.target);
        }
        starts.push(machine.operands.len() as u32);
        let result = Vertex(first.0 + at as u32);
        machine.step(op, uses[at].as_deref(), result);
        empties.push(machine.frame.len() == code.slots);
        if let Op::Store { slot, .. } | Op::Increment { slot } = op {
            for handler in code.handlers.iter().filter(|it| (it.start..it.end).contains(&at) && it.target > at) {
                machine.meet(handler.target, slot.into(), machine.frame[usize::from(slot)]);
            }
        }
        code.targets(at).for_each(|target| machine.jump_to(target, target <= at));
        if let Op::Subroutine(_) = op {
            machine.pop(1);
        }
    }
    starts.push(machine.operands.len() as u32);
    Ok(Flow { first, operands: machine.operands, starts, empties, caught: machine.caught })
}

impl Machine<'_> {
    /// `assigned` is given at the head of a loop, where those slots may get values that are not made yet.
    fn enter(&mut self, at: usize, is_fallen_into: bool, assigned: Option<&Vec<bool>>) {
        if self.waiting[at].is_some() && is_fallen_into {
            self.jump_to(at, false);
        }
        match self.waiting[at].take() {
            Some(frame) => self.frame = frame,
            None if is_fallen_into => {}
            None => self.frame.truncate(self.slots),
        }
        if let Some(assigned) = assigned {
            for slot in (0..self.slots).filter(|&slot| assigned[slot]) {
                self.frame[slot] = self.meeting(at, self.frame[slot]);
            }
            self.waiting[at] = Some(self.frame.clone());
        }
    }

    fn meeting(&mut self, at: usize, first: Vertex) -> Vertex {
        let vertex = self.values.add(Meaning::OneOf);
        self.owners.resize((vertex.0 - self.nothing.0) as usize, usize::MAX);
        self.owners.push(at);
        self.values.connect(vertex, first);
        vertex
    }

    fn belongs_to(&self, vertex: Vertex, at: usize) -> bool {
        vertex.0.checked_sub(self.nothing.0).and_then(|index| self.owners.get(index as usize)) == Some(&at)
    }

    /// Lets `slot` hold `arriving` too at the instruction `at`, which lies ahead.
    fn meet(&mut self, at: usize, slot: usize, arriving: Vertex) {
        let Some(&present) = self.waiting[at].as_ref().and_then(|frame| frame.get(slot)) else { return };
        if present != arriving {
            let joint = if self.belongs_to(present, at) { present } else { self.meeting(at, present) };
            self.values.connect(joint, arriving);
            self.waiting[at].iter_mut().for_each(|frame| frame[slot] = joint);
        }
    }

    fn jump_to(&mut self, target: usize, is_backward: bool) {
        match &self.waiting[target] {
            None => self.waiting[target] = Some(self.frame.clone()),
            Some(header) if is_backward => {
                for (&joint, &arriving) in header.iter().zip(&self.frame) {
                    if self.belongs_to(joint, target) {
                        self.values.connect(joint, arriving);
                    }
                }
            }
            Some(_) => (0..self.frame.len()).for_each(|slot| self.meet(target, slot, self.frame[slot])),
        }
    }

    fn throw_to(&mut self, handler: usize) {
        if self.waiting[handler].is_none() {
            let caught = self.values.add(Meaning::Unknown);
            self.caught.insert(handler, caught);
            self.waiting[handler] = Some([&self.frame[..self.slots], &[caught]].concat());
        }
        (0..self.slots).for_each(|slot| self.meet(handler, slot, self.frame[slot]));
    }

    /// Gives the value that fills the top `size` slots. Code that no path reaches may find none.
    fn pop(&mut self, size: usize) -> Vertex {
        let start = self.frame.len().saturating_sub(size).max(self.slots);
        let value = self.frame.get(start).copied().unwrap_or(self.nothing);
        self.frame.truncate(start);
        value
    }

    fn push(&mut self, value: Vertex, size: usize) {
        self.frame.extend(std::iter::repeat_n(value, size));
    }

    /// Pops an operand of each size.
    fn take(&mut self, sizes: impl DoubleEndedIterator<Item = usize>) {
        let start = self.operands.len();
        for size in sizes.rev() {
            let value = self.pop(size);
            self.operands.push(value);
        }
        self.operands[start..].reverse();
    }

    fn step(&mut self, op: Op, used: Option<&Use>, result: Vertex) {
        if let Some(used) = used {
            self.take(used.operands.iter().map(|&letter| size_of(letter)));
            return self.push(result, size_of(used.result));
        }
        let (takes, size): (&[u8], u8) = match op {
            Op::Load { slot, size } => return self.push(self.frame[usize::from(slot)], size.into()),
            Op::Store { slot, size } => return self.frame[usize::from(slot)] = self.pop(size.into()),
            Op::Increment { slot } => {
                return self.operands.push(std::mem::replace(&mut self.frame[usize::from(slot)], result));
            }
            Op::Dup { size, skip } => return self.duplicate(size.into(), skip.into()),
            Op::Swap => {
                self.duplicate(1, 1);
                return self.frame.truncate(self.frame.len().saturating_sub(1).max(self.slots));
            }
            Op::NewArrays { dimensions, .. } => {
                self.pop(dimensions.into());
                (&[], 1)
            }
            Op::Null | Op::Int(_) | Op::New(_) | Op::Subroutine(_) => (&[], 1),
            Op::Number { size, .. } | Op::Constant { size, .. } => (&[], size),
            Op::ArrayLoad { size } => (&[1, 1], size),
            Op::ArrayStore { size } => (&[1, 1, size], 0),
            Op::ArrayLength | Op::NewPrimitiveArray(_) | Op::NewArray(_) | Op::Cast(_) | Op::InstanceOf(_) => (&[1], 1),
            Op::Pop { size } | Op::Return { size: size @ 1.. } => (&[size], 0),
            Op::Compute { takes: 1, size } => (&[1], size),
            Op::Compute { takes: 2, size: 2 } => (&[2], 2),
            Op::Compute { takes, size } => (&[takes.div_ceil(2), takes / 2], size),
            Op::Convert { takes, size } => (&[takes], size),
            Op::If { takes: 2, .. } => (&[1, 1], 0),
            Op::If { .. } | Op::Switch(_) | Op::Throw | Op::Lock | Op::Unlock => (&[1], 0),
            _ => (&[], 0),
        };
        self.take(takes.iter().map(|&size| size.into()));
        self.push(result, size.into());
    }

    fn duplicate(&mut self, size: usize, skip: usize) {
        if let Some(below) = self.frame.len().checked_sub(size + skip).filter(|&below| below >= self.slots) {
            self.frame.extend_from_within(below + skip..);
            self.frame[below..].rotate_right(size);
        }
    }
}
