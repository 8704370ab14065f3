//! The rows of calls, field accesses and lambdas.

use super::artefacts::Fold;
use super::sites::{MethodWriter, Step};
use super::uses::{Action, Callee, Lambda, LambdaCode, Use};
use super::values::{Link, Meaning, Vertex};
use crate::classfile::{Nesting, Op, Parsed, method_descriptor, name_of};
use crate::facts::names::class_of;
use crate::facts::{Node, rows};
use crate::java::types::Type;
use crate::symbol::{Symbol, sym};

impl MethodWriter<'_, '_> {
    pub fn use_member(&mut self, step: Step) -> Parsed<()> {
        let Some(used) = step.body.uses[step.at].as_deref() else { return Ok(()) };
        let (operands, result) = (step.operands(), step.result());
        match &used.action {
            Action::Field { .. } => self.field(step, used),
            Action::Call(callee) => self.call(step, used, callee),
            Action::Lambda(lambda) => self.lambda(step, lambda)?,
            Action::Outer(class) => self.values.define(result, Meaning::This(*class), &[]),
            Action::Same => self.values.define(result, Meaning::OneOf, operands),
            Action::Hidden => self.values.define(result, Meaning::Unknown, &[]),
            Action::Concatenation(types, texts) => {
                let literals = texts.iter().map(|&text| self.values.add(Meaning::Literal(sym!("string"), Some(text))));
                let parts: Vec<Vertex> = literals.chain(operands.iter().copied()).collect();
                self.values.define(result, Meaning::Computed, &parts);
                let string = Type::plain(self.writer.table.known.string);
                for (&operand, ty) in
                    operands.iter().zip(types).filter(|it| it.1.primitive().is_none() && *it.1 != string)
                {
                    let link = self.writer.implicit_call(step.line() as u32, sym!("string"), ty);
                    self.values.link(link, operand);
                }
            }
            Action::TypeSwitch(types) => {
                let tested = &operands[..operands.len().min(1)];
                tested.iter().for_each(|&value| types.iter().for_each(|ty| self.type_test(step, ty, value)));
                self.values.define(result, Meaning::OneOf, tested);
            }
        }
        Ok(())
    }

    /// A call that the compiler wrote for a `for` or a concatenation.
    pub fn implicit_call(&mut self, step: Step) {
        let Some((called, &operand)) = step.body.reference(step.at).zip(step.operands().last()) else { return };
        let (kind, ty) = match called.name.as_str() {
            "iterator" => (sym!("iteration"), self.linker.type_of(called.owner)),
            "valueOf" | "append" if called.descriptor.as_str().starts_with("(Ljava/lang/Object;)") => {
                (sym!("string"), self.writer.table.object())
            }
            _ => return,
        };
        let link = self.writer.implicit_call(step.line() as u32, kind, &ty);
        self.values.link(link, operand);
    }

    fn report_missing(&mut self, step: Step, owner: &Type) {
        owner.class().into_iter().for_each(|class| self.writer.report_if_missing(self.place(step.line()), class));
    }

    /// Notes the class that an instruction names, if that only inherits `member`.
    fn qualifier(&mut self, step: Step, owner: &Type, member: Option<Symbol>) {
        let table = self.writer.table;
        if let Some(class) = owner.class()
            && member.is_none_or(|member| class_of(member.as_str()) != table.name(class).as_str())
            && !table.is_missing(class)
            && table.input_of(class) != Some(self.writer.input)
        {
            self.writer.class_use(self.place(step.line()), class, sym!("qualifier"));
        }
    }

    fn field(&mut self, step: Step, used: &Use) {
        let Action::Field { field, ref owner, has_receiver, reads, writes } = used.action else { return };
        let (place, operands) = (self.place(step.line()), step.operands());
        self.report_missing(step, owner);
        self.qualifier(step, owner, field);
        for is_write in reads.then_some(false).into_iter().chain(writes.then_some(true)) {
            let site = self.writer.access(place, step.block, field.ok_or(used.reference.name), is_write);
            let (receiver, stored) = operands.split_at(usize::from(has_receiver).min(operands.len()));
            receiver.iter().for_each(|&value| self.values.link(Link::Receiver(site), value));
            match (is_write, reads) {
                (false, _) => self.values.define(step.result(), Meaning::Node(site), &[]),
                (true, true) => {
                    let updated = self.values.add(Meaning::Computed);
                    self.values.define(updated, Meaning::Computed, &[stored, &[step.result()]].concat());
                    self.values.link(Link::Stored(site), updated);
                }
                (true, false) => {
                    let letter = used.operands.last().copied().unwrap_or(b'L');
                    stored.iter().for_each(|&value| self.values.link_as(Link::Stored(site), value, letter));
                    self.values.define(step.result(), Meaning::OneOf, stored);
                }
            }
        }
    }

    fn call_site(&mut self, step: Step, callee: &Callee, kind: Symbol) -> Node {
        self.report_missing(step, &callee.owner);
        if !callee.has_receiver {
            self.qualifier(step, &callee.owner, callee.method);
        }
        let (site, has_type) = (self.writer.site(step.block), callee.has_receiver && callee.name != sym!("<init>"));
        let receiver = has_type.then(|| self.writer.table.declared_name(&callee.owner));
        self.writer.call(self.place(step.line()), site, callee.method.ok_or(callee.name), kind, receiver);
        site
    }

    fn call(&mut self, step: Step, used: &Use, callee: &Callee) {
        let (receiver, arguments) = step.operands().split_at(usize::from(callee.has_receiver).min(used.operands.len()));
        let created = step.body.flow.source(step.at, 0).filter(|&at| matches!(step.body.op(at), Op::New(_)));
        let kind = match (callee.name == sym!("<init>"), callee.is_super) {
            (true, _) if created.is_some() => sym!("new"),
            (true, true) => sym!("super-constructor"),
            (true, false) => sym!("this-constructor"),
            (false, true) => sym!("super"),
            (false, false) if callee.has_receiver => sym!("instance"),
            (false, false) => sym!("static"),
        };
        let site = self.call_site(step, callee, kind);
        if kind == sym!("new") {
            receiver.iter().for_each(|&object| self.values.define(object, Meaning::Node(site), &[]));
            self.enclose(used.reference.owner);
        } else {
            receiver.iter().for_each(|&value| self.values.link(Link::Receiver(site), value));
            self.values.define(step.result(), Meaning::Node(site), &[]);
        }
        let written =
            arguments.iter().zip(&used.operands[receiver.len()..]).take(callee.written.end).skip(callee.written.start);
        for ((&value, &letter), index) in written.zip(0..) {
            let link = Link::Argument(site, if callee.is_polymorphic { 0 } else { index });
            match step.body.flow.producer(value).filter(|&array| step.folds[array] == Fold::VariableArgument) {
                Some(array) => self.variable_arguments(step, array, link),
                None => self.values.link_as(link, value, letter),
            }
        }
    }

    fn variable_arguments(&mut self, step: Step, array: usize, link: Link) {
        let flow = &step.body.flow;
        let stores = (array + 1..step.at)
            .filter(|&at| step.folds[at] == Fold::VariableArgument && flow.source(at, 0) == Some(array));
        stores.filter_map(|store| flow.operands(store).get(2)).for_each(|&value| self.values.link(link, value));
    }

    /// The class file of an anonymous class names no method if it is in an initialiser, and a
    /// compiler's method if it is in a lambda.
    fn enclose(&mut self, created: Symbol) {
        let nesting =
            created.as_str().contains('$').then(|| self.linker.compiled(created)?.class.nesting.as_ref()).flatten();
        if let Some(nesting) = nesting.filter(|it| it.kind == Nesting::Anonymous && it.outer == self.linker.class.name)
            && nesting.method.is_none_or(|(name, descriptor)| self.linker.class.method(name, descriptor).is_none())
        {
            self.writer
                .facts
                .add(rows::EnclosingMethod { class: self.linker.name_in_facts(created), method: self.method });
        }
    }

    fn lambda(&mut self, step: Step, lambda: &Lambda) -> Parsed<()> {
        let value = match &lambda.code {
            LambdaCode::Reference(callee) => self.call_site(step, callee, sym!("reference")),
            LambdaCode::Body(_) => self.writer.block(self.place(step.line()), step.block, sym!("lambda")),
        };
        self.values.define(step.result(), Meaning::Node(value), &[]);
        self.report_missing(step, &lambda.interface);
        let target = lambda.implemented.map(|method| (self.writer.table.declared_name(&lambda.interface), method));
        let parameters = self.writer.lambda(self.place(step.line()), value, target, lambda.parameter_count);
        let mut given: Vec<Vertex> = step.operands().to_vec();
        given.extend(parameters.into_iter().map(|parameter| self.values.add(Meaning::Node(parameter))));
        match &lambda.code {
            LambdaCode::Body(body) => {
                let body = &self.linker.bodies.methods[*body];
                // What it captures comes before its parameters.
                let parameters = method_descriptor(body.descriptor.as_str())?.parameters;
                for ty in parameters.iter().rev().take(lambda.parameter_count) {
                    self.writer.linked_use(self.place(step.line()), name_of(ty), sym!("local"));
                }
                self.body(body, &given, value, Link::LambdaResult(value))?
            }
            LambdaCode::Reference(callee) => {
                let mut given = given.into_iter();
                let receiver = (callee.has_receiver && callee.name != sym!("<init>")).then(|| given.next()).flatten();
                receiver.into_iter().for_each(|receiver| self.values.link(Link::Receiver(value), receiver));
                given.zip(0..).for_each(|(argument, index)| self.values.link(Link::Argument(value, index), argument));
            }
        }
        Ok(())
    }
}
