//! The probes at a method's entry, exits and handlers.

use super::texts::Texts;
use super::values::{self, OPENS_CALL, Receiver, TRACK, Values, probe};
use super::{Purpose, Rewriter, is_from_jacoco};
use crate::classfile::{Access, ClassFile, Parsed, malformed};
use crate::jvm::hierarchy::method_name;
use crate::jvm::rewrite::{Assembler, Body, CatchAll, Constants, FrameType, Instruction, MethodInfo, Slot, Splice, op};
use crate::symbol::{Symbol, sym};
use crate::trace::format::{Definition, Marks, Point, Role};

/// The track and the depth.
const PERSISTENT_LOCALS: u16 = 2;
/// A call has at most 255 slots of arguments to put aside.
const MOST_LOCALS: u16 = u16::MAX - 255 - PERSISTENT_LOCALS;

pub(super) struct Prober<'r, 'c, 'p, 'a> {
    pub rewriter: &'r mut Rewriter,
    pub class: &'r ClassFile,
    definition: &'r mut Definition,
    pub code: Assembler<'c, 'p, 'a>,
    /// The method that its calls and writes belong to; none in a helper.
    pub caller: Option<Symbol>,
    track: u16,
    /// The first local that is free for putting values aside, and how many are used.
    pub spare: u16,
    pub spares_used: u16,
}

pub(super) fn add_probes(
    rewriter: &mut Rewriter,
    class: &ClassFile,
    definition: &mut Definition,
    constants: &mut Constants,
    method: &MethodInfo,
    purpose: Purpose,
) -> Parsed<Vec<u8>> {
    let Some(body) = method.body.as_ref().filter(|body| body.locals <= MOST_LOCALS) else {
        return malformed("it has too many locals");
    };
    let is_constructor = method.name == sym!("<init>");
    let super_call = if is_constructor { Some(super_call(constants, body)?) } else { None };
    let caller = match purpose {
        Purpose::Written(written) => Some(method_name(class.name, written.name, &written.erased_parameters)),
        Purpose::Lambda(enclosing) => Some(enclosing),
        Purpose::Helper => None,
    };
    let texts = match purpose {
        Purpose::Written(_) => rewriter.texts(class.name, method.name, method.descriptor),
        _ => Texts::default(),
    };
    let own_start = own_start(constants, body);
    let (track, spare, code) = (body.locals, body.locals + PERSISTENT_LOCALS, Assembler::new(constants));
    let mut prober = Prober { rewriter, class, definition, code, caller, track, spare, spares_used: 0 };
    let mut splice = Splice::new(body);
    prober.enter(method, purpose, texts);
    splice.prologue = prober.code.take();
    prober.mark_handlers(body, &mut splice);
    for (place, instruction) in body.instructions.iter().enumerate().skip(own_start) {
        let line = if caller.is_some() { instruction.line } else { 0 };
        match instruction.opcode() {
            op::IRETURN..=op::RETURN if caller.is_some() => {
                prober.leave(Slot::of_result(method.descriptor.as_str()), texts, true);
            }
            op::PUTSTATIC | op::PUTFIELD => {
                prober.write(instruction, line, super_call.is_some_and(|call| place < call))?;
            }
            op::INVOKEVIRTUAL..=op::INVOKEINTERFACE => {
                let before = prober.call(instruction, line, super_call == Some(place))?;
                splice.before[place].extend(before);
                splice.after[place] = prober.code.take();
            }
            _ => {}
        }
        splice.before[place].extend(prober.code.take());
    }
    if caller.is_some() {
        prober.thrown(true);
        let code = prober.code.op(op::ATHROW).take();
        // The verifier lets no handler cover `super(...)` itself.
        let parts = [
            (0..super_call.unwrap_or(0), true),
            (super_call.map_or(0, |call| call + 1)..body.instructions.len(), false),
        ];
        splice.catch_alls =
            parts.map(|(covers, before_super)| CatchAll { covers, before_super, code: code.clone() }).into();
    }
    (splice.locals, splice.stack) = ((PERSISTENT_LOCALS + prober.spares_used).into(), values::STACK);
    splice.persistent_locals = vec![FrameType::Object(constants.class(TRACK)), FrameType::INT];
    splice.apply(constants, method, body)
}

/// The place of the first instruction that is the program's. JaCoCo starts an interface's initialiser with code that
/// fetches its counters and stores them.
fn own_start(constants: &Constants, body: &Body) -> usize {
    let stores_counters = |instruction: &Instruction| {
        instruction.opcode() == op::PUTSTATIC
            && constants.member(instruction.operand()).is_ok_and(|it| is_from_jacoco(it.name))
    };
    body.instructions.iter().position(stores_counters).map_or(0, |place| place + 1)
}

/// The place of a constructor's `super(...)` or `this(...)`: the one constructor call that no `new` waits for.
fn super_call(constants: &Constants, body: &Body) -> Parsed<usize> {
    let (mut waiting, mut found) = (0, Vec::new());
    for (place, instruction) in body.instructions.iter().enumerate() {
        match instruction.opcode() {
            op::NEW => waiting += 1,
            op::INVOKESPECIAL if constants.member(instruction.operand())?.name == sym!("<init>") => match waiting {
                0 => found.push(place),
                _ => waiting -= 1,
            },
            _ if instruction.stored_reference() == Some(0) => return malformed("it overwrites `this`"),
            _ => {}
        }
    }
    let [call] = found[..] else { return malformed("it does not call exactly one other constructor") };
    let jumps =
        body.instructions.iter().enumerate().flat_map(|(from, it)| it.targets.iter().map(move |&to| (from, to)));
    let mut edges = jumps.chain(body.handlers.iter().map(|handler| (handler.covers.start, handler.target)));
    if edges.any(|(from, to)| (from <= call) != (to <= call)) {
        return malformed("it jumps across its call of another constructor");
    }
    Ok(call)
}

impl Prober<'_, '_, '_, '_> {
    pub fn add_point(&mut self, point: Point) -> u32 {
        self.definition.points.push(point);
        self.definition.first_point + self.definition.points.len() as u32 - 1
    }

    pub fn push_track(&mut self) {
        self.code.load(Slot::Reference, self.track);
    }

    /// With the method's own depth, or that of its caller.
    pub fn push_track_and_depth(&mut self, of_caller: bool) {
        self.push_track();
        self.code.load(Slot::Int, self.track + 1);
        if of_caller {
            self.code.int(1).op(op::ISUB);
        }
    }

    /// Records what `keep` says of the strings among the values.
    pub fn texts(&mut self, values: &Values, keep: Option<Symbol>) {
        let Some(keep) = keep else { return };
        for &(slot, local) in values.iter().filter(|(slot, _)| *slot == Slot::Reference) {
            self.code.load(slot, local);
            self.text(keep);
        }
    }

    fn text(&mut self, keep: Symbol) {
        let keep = self.code.constants.string(keep.as_str());
        self.code.op_with(op::LDC_W, keep);
        self.push_track();
        probe(&mut self.code, "text", "OOT", 'V');
    }

    fn enter(&mut self, method: &MethodInfo, purpose: Purpose, texts: Texts) {
        self.code
            .access(op::INVOKESTATIC, TRACK, "current", &format!("()L{TRACK};"))
            .store(Slot::Reference, self.track);
        let has_receiver = !method.access.has(Access::STATIC) && method.name != sym!("<clinit>");
        let parameters = Slot::of_parameters(method.descriptor.as_str(), has_receiver.into());
        let (role, values) = match purpose {
            Purpose::Written(written) => {
                (Role::Entry, &parameters[written.hidden_before.into()..][..written.erased_parameters.len()])
            }
            Purpose::Lambda(_) => (Role::Lambda, &[][..]),
            Purpose::Helper => {
                self.code.int(self.definition.first_point as i32);
                self.push_track();
                probe(&mut self.code, "resume", "IT", 'I');
                self.code.store(Slot::Int, self.track + 1);
                return;
            }
        };
        let values = &texts.values(values);
        self.texts(values, texts.keep);
        let receiver = if method.name == sym!("<init>") {
            let class = self.code.constants.this_class;
            self.code.class(class);
            Receiver::New
        } else if has_receiver {
            self.code.load(Slot::Reference, 0);
            Receiver::Given
        } else {
            self.code.op(op::ACONST_NULL);
            Receiver::Absent
        };
        let point = self.add_point(Point {
            role,
            member: self.caller,
            is_public: role == Role::Lambda || method.access.has(Access::PUBLIC),
            has_receiver,
            kinds: values::kinds(values),
            field_type: None,
            caller: None,
            line: 0,
            marks: Marks::default(),
        });
        values::push(&mut self.code, values, point, OPENS_CALL | receiver as u32);
        self.push_track();
        probe(&mut self.code, "enter", "VT", 'I');
        self.code.store(Slot::Int, self.track + 1);
    }

    /// Reports the result on the stack: the method's own, or that of a call that it made.
    pub fn leave(&mut self, result: Slot, texts: Texts, is_own: bool) {
        let result = texts.slot(result);
        if let Some(keep) = texts.keep.filter(|_| result == Slot::Reference) {
            self.code.duplicate(result);
            self.text(keep);
        }
        let parameters = match result {
            Slot::Void => "TI",
            Slot::Reference => {
                self.code.duplicate(result);
                "OTI"
            }
            _ => {
                values::widen(self.code.duplicate(result), result);
                self.code.int(values::return_tag(result));
                "JITI"
            }
        };
        self.push_track_and_depth(is_own);
        probe(&mut self.code, "leave", parameters, 'V');
    }

    fn thrown(&mut self, leaves: bool) {
        self.code.op(op::DUP);
        self.push_track_and_depth(leaves);
        probe(&mut self.code, "thrown", "OTI", 'V');
    }

    /// Each handler ends the calls that its exception came out of.
    fn mark_handlers(&mut self, body: &Body, splice: &mut Splice) {
        let joins = body.joins();
        for target in body.handlers.iter().map(|handler| handler.target) {
            let covering =
                body.handlers.iter().find(|handler| handler.target == target && handler.covers.contains(&target));
            let Some(covering) = covering else {
                self.thrown(false);
                splice.before[target] = self.code.take();
                continue;
            };
            // A probe that overflowed the stack in a handler that covers itself would be run again for ever.
            let end = covering.covers.end;
            if let Some(local) = body.instructions[target].stored_reference()
                && joins.get(target + 1..=end).is_some_and(|joins| !joins.contains(&true))
                && body.instructions[target + 1..end].iter().all(|it| it.stored_reference().is_none())
            {
                self.code.load(Slot::Reference, local);
                self.push_track_and_depth(false);
                probe(&mut self.code, "thrown", "OTI", 'V');
                splice.before[end] = self.code.take();
            }
        }
    }
}
