//! Adds the probes of `java.lang.RolecallBranches` to a class, and keeps the flow graph of each method.

use std::sync::Arc;

use noak::reader::cpool::Item;
use smallvec::SmallVec;

use super::test::Input;
use crate::classfile::{Parsed, Pool};
use crate::jvm::rewrite::{
    Assembler, Body, Constants, Instruction, Member, MethodInfo, Slot, Splice, op, rewrite_class,
};
use crate::symbol::{Symbol, sym};

const BRANCHES: &str = "java/lang/RolecallBranches";
/// The cases of a longer switch get no distances.
const CASE_LIMIT: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProbeKind {
    Line,
    /// A way out of a branch.
    Way,
    /// The operands of `<`, `<=`, `>` or `>=` are equal.
    Boundary,
}

/// A place at which a run reports its branch distance.
#[derive(Clone, Copy)]
pub struct Probe {
    pub number: u32,
    /// The instruction that runs next if the distance is 0.
    pub place: usize,
    pub kind: ProbeKind,
}

impl Probe {
    pub fn is_line(&self) -> bool {
        self.kind == ProbeKind::Line
    }

    /// The entry of a method counts as one.
    pub fn is_branch(&self) -> bool {
        self.kind == ProbeKind::Way || self.is_line() && self.place == 0
    }
}

pub struct Node {
    pub line: u32,
    pub next: SmallVec<[usize; 2]>,
    /// The method or field that it uses, with its opcode.
    pub member: Option<(u8, Member)>,
}

/// A method's code, with a node for each instruction.
pub struct FlowGraph {
    pub class: Symbol,
    pub name: Symbol,
    pub descriptor: Symbol,
    pub nodes: Vec<Node>,
    /// The first instruction that each handler covers, and its own.
    pub handlers: Vec<(usize, usize)>,
    pub probes: Vec<Probe>,
    /// The numbers and strings that it mentions, which are likely to matter as inputs.
    pub literals: Vec<Input>,
}

/// `probes` counts those of all classes.
pub fn instrument(bytes: &[u8], probes: &mut u32) -> Parsed<(Vec<u8>, Vec<FlowGraph>)> {
    let mut flows = Vec::new();
    let probed = rewrite_class(bytes, &mut |constants, methods, _| {
        let edit = |method: &MethodInfo| {
            let Some(body) = &method.body else { return Ok(None) };
            let mut flow = flow(constants, method, body)?;
            let splice = insert_probes(&mut Assembler::new(constants), body, &mut flow, probes);
            // A method that cannot grow gives no guidance, but runs.
            let code = splice.apply(constants, method, body).ok();
            flow.probes.retain(|_| code.is_some());
            flows.push(flow);
            Ok(code)
        };
        methods.iter().map(edit).collect()
    })?;
    Ok((probed, flows))
}

fn flow(constants: &Constants, method: &MethodInfo, body: &Body) -> Parsed<FlowGraph> {
    let (mut nodes, mut literals) = (Vec::new(), Vec::new());
    for (place, instruction) in body.instructions.iter().enumerate() {
        let opcode = instruction.opcode();
        let ends = matches!(opcode, op::GOTO | op::RET..=op::RETURN | op::ATHROW | op::GOTO_W);
        let following = Some(place + 1).filter(|&next| !ends && next < body.instructions.len());
        let next = instruction.targets.iter().copied().chain(following).collect();
        let uses_member = matches!(opcode, op::GETSTATIC..=op::INVOKEINTERFACE);
        let member = uses_member.then(|| constants.member(instruction.operand())).transpose()?;
        nodes.push(Node { line: instruction.line, next, member: member.map(|member| (opcode, member)) });
        literals.extend(literal(constants, instruction));
        literals.extend(instruction.keys.iter().map(|&key| Input::Integer(b'I', key.into())));
    }
    let handlers = body.handlers.iter().map(|handler| (handler.covers.start, handler.target)).collect();
    let (class, name, descriptor) = (constants.pool.class(constants.this_class)?, method.name, method.descriptor);
    Ok(FlowGraph { class, name, descriptor, nodes, handlers, probes: Vec::new(), literals })
}

fn literal(constants: &Constants, instruction: &Instruction) -> Option<Input> {
    match *instruction.bytes {
        [op::BIPUSH, number] => Some(Input::Integer(b'I', (number as i8).into())),
        [op::SIPUSH, ..] => Some(Input::Integer(b'I', (instruction.operand() as i16).into())),
        [op::LDC, index] => constant(constants.pool, index.into()),
        [op::LDC_W | op::LDC2_W, ..] => constant(constants.pool, instruction.operand()),
        _ => None,
    }
}

pub(super) fn constant(pool: &Pool, index: u16) -> Option<Input> {
    Some(match pool.item(index).ok()? {
        Item::Integer(number) => Input::Integer(b'I', number.value.into()),
        Item::Long(number) => Input::Integer(b'J', number.value),
        Item::Float(number) => Input::Float(b'F', number.value.into()),
        Item::Double(number) => Input::Float(b'D', number.value),
        Item::String(text) => Input::Text(Arc::from(pool.text(text.string.as_u16()).ok()?)),
        _ => return None,
    })
}

/// The operands of a comparison whose result an `if` is about to test, as their slot and descriptor.
fn operands(instruction: &Instruction, node: &Node) -> Option<(Slot, &'static str)> {
    let is_equals =
        |member: &Member| member.name == sym!("equals") && member.descriptor == sym!("(Ljava/lang/Object;)Z");
    match (instruction.opcode(), node.member) {
        (op::LCMP, _) => Some((Slot::Long, "J")),
        (op::FCMPL | op::FCMPG, _) => Some((Slot::Float, "F")),
        (op::DCMPL | op::DCMPG, _) => Some((Slot::Double, "D")),
        (op::INVOKEVIRTUAL, Some((_, member))) if is_equals(&member) => Some((Slot::Reference, "Ljava/lang/Object;")),
        _ => None,
    }
}

fn insert_probes(code: &mut Assembler, body: &Body, flow: &mut FlowGraph, count: &mut u32) -> Splice {
    let mut splice = Splice { stack: 4, locals: 2, ..Splice::new(body) };
    let joins = body.joins();
    let mut probe = |place: usize, kind: ProbeKind| {
        flow.probes.push(Probe { number: *count, place, kind });
        *count += 1;
        *count as i32 - 1
    };
    let call =
        |code: &mut Assembler, name, descriptor: &str| _ = code.access(op::INVOKESTATIC, BRANCHES, name, descriptor);
    let mut is_measured = false;
    for (place, instruction) in body.instructions.iter().enumerate() {
        // A probe that throws in a handler that covers itself would be run again for ever.
        let covers_itself = body.handlers.iter().any(|it| it.covers.contains(&place) && it.covers.contains(&it.target));
        let starts_line = place == 0 || body.instructions[place - 1].line != instruction.line;
        if (starts_line || joins[place]) && !covers_itself {
            call(code.int(probe(place, ProbeKind::Line)), "line", "(I)V");
        }
        let opcode = instruction.opcode();
        let follows_measure = std::mem::take(&mut is_measured) && !joins[place];
        let comparison = match opcode {
            op::IFEQ..=op::IFLE if follows_measure => Some((&[op::DUP][..], op::IFEQ, "compared", "(III)V")),
            op::IFEQ..=op::IFLE => Some((&[op::DUP, op::ICONST_0][..], op::IFEQ, "compare", "(IIII)V")),
            op::IF_ICMPEQ..=op::IF_ICMPLE => Some((&[op::DUP2][..], op::IF_ICMPEQ, "compare", "(IIII)V")),
            op::IF_ACMPEQ | op::IF_ACMPNE => Some((&[op::DUP2][..], op::IF_ACMPEQ, "compare", OF_OBJECTS)),
            op::IFNULL | op::IFNONNULL => Some((&[op::DUP, op::ACONST_NULL][..], op::IFNULL, "compare", OF_OBJECTS)),
            _ => None,
        };
        if let Some((copies, first, name, descriptor)) = comparison {
            copies.iter().for_each(|&copy| _ = code.op(copy));
            call(
                code.int((opcode - first).into()).int(probe(instruction.targets[0], ProbeKind::Way)),
                name,
                descriptor,
            );
            probe((place + 1).min(body.instructions.len() - 1), ProbeKind::Way);
            if opcode - first > 1 {
                probe(place, ProbeKind::Boundary);
            }
        } else if let Some((slot, operand)) = operands(instruction, &flow.nodes[place]) {
            code.store(slot, body.locals).duplicate(slot).load(slot, body.locals);
            call(code, "measure", &format!("({operand}{operand})V"));
            code.load(slot, body.locals);
            is_measured = true;
        } else if instruction.keys.len() <= CASE_LIMIT {
            for (&key, &target) in instruction.keys.iter().zip(instruction.targets.iter().skip(1)) {
                call(code.op(op::DUP).int(key).int(probe(target, ProbeKind::Way)), "select", "(III)V");
            }
        }
        splice.before[place] = code.take();
    }
    splice
}

const OF_OBJECTS: &str = "(Ljava/lang/Object;Ljava/lang/Object;II)V";
