//! The probes at calls and field writes.
//!
//! A receiver stays on the stack, and only what lies above it is put aside, so that the message of a
//! `NullPointerException` still names where it came from.

use std::ops::Range;

use super::method::Prober;
use super::values::{self, OPENS_CALL, Receiver, TRACK, Values, probe};
use super::{has_probes, is_from_jacoco, signature_hash};
use crate::classfile::{Access, Parsed, erased, method_descriptor, name_of};
use crate::jvm::hierarchy::method_name;
use crate::jvm::rewrite::{Instruction, Member, Slot, op};
use crate::symbol::{Symbol, sym};
use crate::trace::format::{Marks, Point, Role};

/// Who reports a call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reporter {
    Callee,
    Caller,
    /// It depends on the receiver's class.
    Either,
}

struct Callee {
    /// None for a method that the compiler made.
    name: Option<Symbol>,
    is_public: bool,
    /// The parameters that the source shows; none for all.
    written: Option<Range<usize>>,
    reporter: Reporter,
}

impl Prober<'_, '_, '_, '_> {
    fn callee(&mut self, called: Member, opcode: u8) -> Parsed<Callee> {
        let is_virtual = matches!(opcode, op::INVOKEVIRTUAL | op::INVOKEINTERFACE);
        let Some((class, index)) = self.rewriter.hierarchy.resolve_method(called) else {
            let owner = self.rewriter.hierarchy.class(called.owner).filter(|owner| self.rewriter.traces(owner));
            let is_made = called.name.as_str().contains('$') || called.name == sym!("<init>") && owner.is_some();
            if is_made && owner.is_some() && !is_virtual {
                return Ok(Callee { name: None, is_public: true, written: None, reporter: Reporter::Callee });
            }
            let parameters: Vec<_> =
                method_descriptor(called.descriptor.as_str())?.parameters.iter().map(name_of).collect();
            let name = Some(method_name(called.owner, called.name, &parameters));
            // A class that we cannot find, such as one that is compiled in memory, is rewritten when it is loaded.
            let will_be_traced = self.rewriter.hierarchy.class(called.owner).is_none()
                && self.rewriter.selection.traces(called.owner.as_str(), self.rewriter.hierarchy.is_jdk(called.owner));
            let reporter = match opcode {
                _ if is_virtual => Reporter::Either,
                _ if will_be_traced && (opcode == op::INVOKESTATIC || called.name == sym!("<init>")) => {
                    Reporter::Callee
                }
                _ => Reporter::Caller,
            };
            return Ok(Callee { name, is_public: true, written: None, reporter });
        };
        let method = &class.methods[index];
        let is_fixed =
            !is_virtual || method.access.has(Access::PRIVATE | Access::FINAL) || class.access.has(Access::FINAL);
        let first = usize::from(method.hidden_before);
        Ok(Callee {
            name: Some(method_name(class.name, method.name, &method.erased_parameters)),
            is_public: method.access.has(Access::PUBLIC),
            written: (called.name == sym!("<init>")).then(|| first..first + method.erased_parameters.len()),
            reporter: match self.rewriter.traces(&class) && has_probes(method) {
                _ if !is_fixed => Reporter::Either,
                true => Reporter::Callee,
                false => Reporter::Caller,
            },
        })
    }

    fn spill(&mut self, values: &Values) {
        for &(slot, local) in values.iter().rev() {
            self.code.store(slot, local);
            self.spares_used = self.spares_used.max(local + slot.width() - self.spare);
        }
    }

    fn reload(&mut self, values: &Values) {
        values.iter().for_each(|&(slot, local)| _ = self.code.load(slot, local));
    }

    /// Returns the code to go before the call, and leaves in the assembler the code to go after it.
    pub(super) fn call(&mut self, instruction: &Instruction, line: u32, is_super_call: bool) -> Parsed<Vec<u8>> {
        let called = self.code.constants.member(instruction.operand())?;
        if called.owner == sym!("java.lang.RolecallBranches") || is_from_jacoco(called.name) {
            return Ok(Vec::new());
        }
        let callee = self.callee(called, instruction.opcode())?;
        let is_constructor = called.name == sym!("<init>");
        let has_receiver = instruction.opcode() != op::INVOKESTATIC;
        let arguments = Slot::of_parameters(called.descriptor.as_str(), self.spare);
        let texts = self.rewriter.texts(called.owner, called.name, called.descriptor);
        let values = &texts.values(callee.written.map_or(&arguments[..], |written| &arguments[written]));
        let (member, is_public, kinds, caller) = (callee.name, callee.is_public, values::kinds(values), self.caller);
        let point = Point {
            role: Role::Call,
            member,
            is_public,
            has_receiver,
            kinds,
            field_type: None,
            caller,
            line,
            marks: Marks::default(),
        };
        let is_reported = callee.reporter != Reporter::Callee;
        if is_super_call && called.owner == sym!("java.lang.Object") {
            // Every object has this constructor, and it does nothing.
        } else if is_reported {
            self.spill(&arguments);
            self.texts(values, texts.keep);
            let receiver = self.push_receiver(called, has_receiver, is_super_call);
            let point = self.add_point(point);
            values::push(&mut self.code, values, point, OPENS_CALL | receiver as u32);
            self.push_track_and_depth(false);
            if callee.reporter == Reporter::Either {
                probe(self.code.int(signature_hash(called.name, called.descriptor)), "dispatch", "VTII", 'V');
            } else {
                probe(&mut self.code, "event", "VTI", 'V');
            }
            self.reload(&arguments);
        } else if caller.is_some() {
            let site = self.add_point(point) as i32 + 1;
            self.push_track();
            self.code.int(if is_super_call { -site } else { site }).access(op::PUTFIELD, TRACK, "site", "I");
        }
        let before = self.code.take();
        if is_super_call || is_constructor && is_reported {
            if is_super_call {
                self.code.load(Slot::Reference, 0);
            }
            self.push_track_and_depth(false);
            probe(&mut self.code, "built", "OTI", 'V');
        } else if is_reported {
            self.leave(Slot::of_result(called.descriptor.as_str()), texts, false);
        }
        Ok(before)
    }

    fn push_receiver(&mut self, called: Member, has_receiver: bool, is_super_call: bool) -> Receiver {
        if is_super_call || !has_receiver {
            self.code.op(op::ACONST_NULL);
            return if is_super_call { Receiver::UnderConstruction } else { Receiver::Absent };
        }
        self.code.op(op::DUP);
        if called.name != sym!("<init>") {
            return Receiver::Given;
        }
        // The copy is for the probe after the call.
        self.code.class(called.owner_index);
        Receiver::New
    }

    pub(super) fn write(&mut self, instruction: &Instruction, line: u32, is_before_super: bool) -> Parsed<()> {
        let field = self.code.constants.member(instruction.operand())?;
        let declarer = match self.rewriter.hierarchy.field_declarer(field) {
            Some(declarer) => declarer,
            // The compiler's own, such as `this$0`.
            None if field.owner == self.class.name && field.name.as_str().contains('$') => return Ok(()),
            None => field.owner,
        };
        let texts = self.rewriter.texts(declarer, field.name, field.descriptor);
        let value = [(texts.slot(Slot::of(field.descriptor.as_str())), self.spare)];
        let has_receiver = instruction.opcode() == op::PUTFIELD;
        if !has_receiver && declarer != self.class.name {
            // The class's initialiser may write the field too, and must do so first.
            let pop = if value[0].0.width() == 2 { op::POP2 } else { op::POP };
            self.code.op_with(op::GETSTATIC, instruction.operand()).op(pop);
        }
        self.spill(&value);
        self.texts(&value, texts.keep);
        let receiver =
            self.push_receiver(field, has_receiver, has_receiver && is_before_super && field.owner == self.class.name);
        let point = self.add_point(Point {
            role: Role::Write,
            member: Some(Symbol::intern(&format!("{declarer}#{}", field.name))),
            is_public: true,
            has_receiver,
            kinds: values::kinds(&value),
            field_type: Some(erased(field.descriptor.as_str())?),
            caller: self.caller,
            line,
            marks: Marks::default(),
        });
        values::push(&mut self.code, &value, point, receiver as u32);
        self.push_track_and_depth(false);
        probe(&mut self.code, "event", "VTI", 'V');
        self.reload(&value);
        Ok(())
    }
}
