//! Writes the rows of one method, and of the lambdas in it, in the order of its instructions.

use itertools::Itertools;

use super::artefacts::{Fold, Folding};
use super::frames::{self, Analysed};
use super::regions::{self, Regions};
use super::uses::{Linker, letters_of, size_of};
use super::values::{Link, Meaning, Values, Vertex};
use crate::classfile::{self, Access, Body, Constant, Mention, Op, Parsed, erased, malformed};
use crate::facts::{Node, rows};
use crate::java::types::{Place, Type, Writer};
use crate::java::values::ValueBudget;
use crate::symbol::{Symbol, sym};

const LAMBDA_DEPTH_LIMIT: usize = 64;
/// Of the values in a method and all its lambdas.
const SIZE_LIMIT: usize = 20_000_000;

pub struct MethodWriter<'w, 'l> {
    pub writer: Writer<'w>,
    pub linker: &'w mut Linker<'l>,
    pub values: Values,
    pub method: Symbol,
    statements: i32,
    /// How many times the flow of control forks.
    decisions: usize,
    /// The first and last line of its code.
    span: Option<[u32; 2]>,
    depth: usize,
}

/// One instruction in its surroundings.
#[derive(Clone, Copy)]
pub struct Step<'s> {
    pub body: &'s Analysed,
    pub folds: &'s [Fold],
    pub at: usize,
    pub block: Node,
}

impl<'s> Step<'s> {
    pub fn operands(self) -> &'s [Vertex] {
        self.body.flow.operands(self.at)
    }

    pub fn result(self) -> Vertex {
        self.body.flow.result(self.at)
    }

    pub fn line(self) -> i32 {
        self.body.code.lines[self.at].into()
    }
}

impl<'w, 'l> MethodWriter<'w, 'l> {
    /// Gives the lines of its code.
    pub fn write(
        writer: Writer<'w>,
        linker: &'w mut Linker<'l>,
        method: Symbol,
        declared: &classfile::Method,
        body: &Body<'l>,
    ) -> Parsed<Option<[u32; 2]>> {
        let (values, statements, decisions, span, depth) = Default::default();
        let mut this = Self { writer, linker, values, method, statements, decisions, span, depth };
        this.values.line = declared.line;
        let class = this.linker.class;
        let own = (!declared.access.has(Access::STATIC)).then(|| Meaning::This(this.linker.name_in_facts(class.name)));
        let outer = class.nesting.as_ref().filter(|_| declared.hidden_before == 1).map(|nesting| nesting.outer);
        let outer = outer.map(|outer| Meaning::This(this.linker.name_in_facts(outer)));
        let hidden = std::iter::repeat_n(outer.unwrap_or(Meaning::Unknown), declared.hidden_before.into());
        let written = (0..declared.parameters.len() as i32).map(|index| Meaning::Parameter(method, index));
        let parameters: Vec<Vertex> =
            own.into_iter().chain(hidden).chain(written).map(|it| this.values.add(it)).collect();
        let block = this.writer.node(this.place(declared.line as i32));
        let outcome = this.body(body, &parameters, block, Link::Returned);
        this.writer.facts.add(rows::Body { method, block, statements: this.statements });
        this.writer.facts.add(rows::Complexity { method, cyclomatic: 1 + this.decisions as i32 });
        this.writer.span(method, this.span);
        if declared.parameter_names.is_empty() && outcome.is_ok() {
            let names = this.linker.bodies.parameter_names(body, declared).unwrap_or_default();
            this.writer.parameter_names(method, names);
        }
        if !this.values.write(method, &mut this.writer) {
            this.writer.problem(declared.line, &ValueBudget::message(method.as_str()));
        }
        outcome.map(|()| this.span)
    }

    /// `result` is the row for what it returns.
    pub fn body(&mut self, body: &Body<'l>, parameters: &[Vertex], block: Node, result: Link) -> Parsed<()> {
        if self.depth > LAMBDA_DEPTH_LIMIT || self.values.size() > SIZE_LIMIT {
            return malformed("its lambdas are over the limit of 64 levels or 20 million values");
        }
        let (letters, result_letter) = letters_of(body.descriptor)?;
        let letters = (!body.access.has(Access::STATIC)).then_some(b'L').into_iter().chain(letters);
        let unknown = self.values.add(Meaning::Unknown);
        let given = parameters.iter().copied().chain(std::iter::repeat(unknown));
        let slots: Vec<Vertex> =
            given.zip(letters).flat_map(|(vertex, letter)| std::iter::repeat_n(vertex, size_of(letter))).collect();
        let code = self.linker.bodies.code(body)?;
        let uses = code.ops.iter().map(|&op| self.linker.use_at(op)).collect::<Parsed<Vec<_>>>()?;
        let flow = frames::simulate(&code, &uses, &slots, &mut self.values)?;
        self.mentions(body)?;
        let body = Analysed { code, uses, flow };
        let folds = Folding::of(&body, self.linker.bodies).folds;
        let regions = regions::find(&body, &folds);
        self.decisions += regions.decisions(&body, &folds);
        let lines = body.code.lines.iter().filter(|&&line| line > 0).map(|&line| u32::from(line));
        self.span = span_of(lines.chain(self.span.into_iter().flatten()));

        let mut order: Vec<usize> = (1..regions.list.len()).collect();
        order.sort_by_key(|&region| regions.list[region].range.start);
        let (mut order, mut blocks) = (order.into_iter().peekable(), vec![block; regions.list.len()]);
        self.depth += 1;
        for at in 0..=folds.len() {
            while let Some(region) = order.next_if(|&region| regions.list[region].range.start <= at) {
                blocks[region] = self.open(&body, &regions, region, blocks[regions.list[region].parent])?;
            }
            if let Some(&region) = regions.owners.get(at) {
                let step = Step { body: &body, folds: &folds, at, block: blocks[region] };
                self.instruction(step, &regions, (result, result_letter))?;
            }
        }
        self.depth -= 1;
        for (tests, one) in &regions.booleans {
            let operands: Vec<Vertex> = tests.iter().flat_map(|&test| body.flow.operands(test)).copied().collect();
            self.values.line = body.code.lines[*one].into();
            self.values.define(body.flow.result(*one), Meaning::Computed, &operands);
            self.values.define(body.flow.result(one + 2), Meaning::OneOf, &[]);
        }
        self.declared_types(&body, &folds)
    }

    fn open(&mut self, body: &Analysed, regions: &Regions, region: usize, parent: Node) -> Parsed<Node> {
        let region = &regions.list[region];
        let first = region.tests.first().filter(|_| region.kind == sym!("choice")).unwrap_or(&region.range.start);
        self.values.line = body.code.lines.get(*first).map_or(self.values.line, |&line| line.into());
        let block = self.writer.block(self.place(self.values.line as i32), parent, region.kind);
        if region.kind == sym!("catch") {
            self.caught(body, region.range.start, block)?;
        }
        let is_expression = || region.tests.last().is_some_and(|&test| !body.flow.empties[test]);
        let is_part = [sym!("branch"), sym!("catch"), sym!("finally")].contains(&region.kind);
        let gives_value = region.kind == sym!("choice") && !region.range.is_empty() && {
            let last = region.range.end - 1;
            body.op(last).falls_through() && !body.flow.empties[last]
        };
        self.statements += i32::from(!is_part && !is_expression() && !gives_value);
        let operands: Vec<Vertex> = region.tests.iter().flat_map(|&test| body.flow.operands(test)).copied().collect();
        match region.tests[..] {
            [] => {}
            [only] if matches!(body.op(only), Op::Switch(_) | Op::If { takes: 1, tests_null: false, .. }) => {
                self.values.link(Link::Condition(block), operands[0]);
            }
            _ => {
                let whole = self.values.add(Meaning::Computed);
                self.values.define(whole, Meaning::Computed, &operands);
                self.values.link(Link::Condition(block), whole);
            }
        }
        Ok(block)
    }

    /// The block stands for the exception.
    fn caught(&mut self, body: &Analysed, start: usize, value: Node) -> Parsed<()> {
        body.flow.caught.get(&start).iter().for_each(|&&caught| self.values.define(caught, Meaning::Node(value), &[]));
        for handler in body.code.handlers.iter().filter(|handler| handler.target == start && handler.class != 0) {
            let class = self.writer.table.declared_name(&self.type_at(handler.class)?);
            self.writer.facts.add(rows::Caught { method: self.method, value, class });
        }
        Ok(())
    }

    pub fn place(&self, line: i32) -> Place {
        Place { entity: self.method, line: line as u32 }
    }

    /// Writes the use of a type, and gives its name.
    fn mention(&mut self, step: Step, ty: &Type, usage: Symbol) -> Symbol {
        self.writer.type_use(self.place(step.line()), ty, usage);
        self.writer.table.declared_name(ty)
    }

    fn type_at(&self, index: u16) -> Parsed<Type> {
        Ok(self.linker.type_of(self.linker.bodies.pool.class(index)?))
    }

    pub fn type_test(&mut self, step: Step, ty: &Type, value: Vertex) {
        let class = self.mention(step, ty, sym!("instanceof"));
        self.values.link(Link::TypeTest(class), value);
    }

    fn instruction(&mut self, step: Step, regions: &Regions, (result, letter): (Link, u8)) -> Parsed<()> {
        let (op, operands, made) = (step.body.op(step.at), step.operands(), step.result());
        let last_operand = &operands[operands.len().saturating_sub(1)..];
        let (is_last, place) = (step.at + 1 == step.folds.len(), self.place(step.line()));
        self.values.line = place.line;
        if matches!(step.folds[step.at], Fold::Operand | Fold::Computed) {
            self.implicit_call(step);
        }
        if step.folds[step.at] == Fold::Operand && step.body.names(step.at, sym!("ordinal")) {
            // The cases of a switch name constants of this enum.
            let class = step.body.reference(step.at).map(|reference| self.linker.type_of(reference.owner));
            class.iter().for_each(|class| _ = self.mention(step, class, sym!("constant")));
        }
        match (step.folds[step.at], op) {
            (Fold::Nothing | Fold::VariableArgument, _) => return Ok(()),
            (Fold::Operand, _) | (_, Op::Convert { .. }) => self.values.define(made, Meaning::OneOf, last_operand),
            (Fold::Computed, _) => self.concatenated(step),
            (Fold::Element, _) | (_, Op::ArrayLoad { .. }) => {
                let element = self.writer.node(place);
                self.values.define(made, Meaning::Node(element), &[]);
                operands.iter().take(1).for_each(|&container| self.values.link(Link::ContainerOf(element), container));
            }
            (_, Op::Field { .. } | Op::Invoke(..) | Op::Dynamic(_)) => self.use_member(step)?,
            (_, Op::Null) => self.values.define(made, Meaning::Literal(sym!("null"), None), &[]),
            (_, Op::Int(number)) => self.values.define(made, Meaning::Int(number.into()), &[]),
            (_, Op::Number { value, is_floating, .. }) => {
                let text = Symbol::intern(&format!("{value}{}", if is_floating { ".0" } else { "" }));
                self.values.define(made, Meaning::Literal(sym!("number"), Some(text)), &[]);
            }
            (_, Op::Constant { index, .. }) => self.constant(step, index)?,
            (_, Op::Compute { .. } | Op::Increment { .. } | Op::ArrayLength) => {
                self.values.define(made, Meaning::Computed, operands)
            }
            (_, Op::ArrayStore { .. }) => self.values.link(Link::Added(operands[2]), operands[0]),
            (_, Op::NewArray(index)) => self.new_array(step, &self.type_at(index)?.array()),
            (_, Op::NewArrays { index, .. }) => self.new_array(step, &self.type_at(index)?),
            (_, Op::NewPrimitiveArray(element)) => {
                self.new_array(step, &self.linker.type_of(erased(&format!("[{}", char::from(element)))?));
            }
            (_, Op::Cast(index)) => {
                let class = self.mention(step, &self.type_at(index)?, sym!("cast"));
                self.values.link(Link::Cast(class), operands[0]);
                self.values.define(made, Meaning::OneOf, operands);
            }
            (_, Op::InstanceOf(index)) => {
                self.type_test(step, &self.type_at(index)?, operands[0]);
                self.values.define(made, Meaning::Computed, operands);
            }
            (_, Op::If { tests_null: true, .. }) => self.values.link(Link::NullTest, operands[0]),
            (_, Op::Goto(target)) if regions.breaks(step.at, target as usize) => {
                self.writer.jump(place, step.block, sym!("break"))
            }
            (_, Op::Return { size: 0 }) if is_last => return Ok(()),
            (_, Op::Return { .. }) => {
                operands.iter().for_each(|&value| self.values.link_as(result, value, letter));
                self.writer.jump(place, step.block, sym!("return"));
            }
            (_, Op::Throw) => {
                self.values.link(Link::Thrown, operands[0]);
                self.writer.jump(place, step.block, sym!("throw"));
            }
            _ => {}
        }
        self.statements += i32::from(self.ends_statement(step));
        Ok(())
    }

    fn ends_statement(&self, Step { body, at, .. }: Step) -> bool {
        match body.op(at) {
            _ if !body.flow.empties[at] => false,
            Op::Store { .. } => !body.code.handlers.iter().any(|handler| handler.target == at),
            // A lambda that is an expression has a `return` too, and most calls of `super()` are implied.
            Op::Return { .. } => self.depth == 1,
            Op::Invoke(..) | Op::Field { .. } => {
                let is_implied = body.names(at, sym!("<init>")) && body.flow.operands(at).len() == 1;
                !is_implied
                    && !body.uses[at].as_ref().is_some_and(|used| matches!(used.action, super::uses::Action::Hidden))
            }
            op => matches!(op, Op::Pop { .. } | Op::Increment { .. } | Op::ArrayStore { .. } | Op::Throw),
        }
    }

    /// A step of a `StringBuilder` that stands for `+`. All operands gather on the new builder's vertex.
    fn concatenated(&mut self, step: Step) {
        let Some((&builder, parts)) = step.operands().split_first() else { return };
        let mut first = builder;
        while let Some(link) = step.body.flow.producer(first).filter(|&link| step.folds[link] == Fold::Computed) {
            first = step.body.flow.operands(link)[0];
        }
        self.values.define(first, Meaning::Computed, parts);
        self.values.define(step.result(), Meaning::OneOf, &[first]);
    }

    fn constant(&mut self, step: Step, index: u16) -> Parsed<()> {
        let meaning = match self.linker.bodies.constant(index)? {
            Constant::Number(text) => {
                text.as_str().parse().map_or(Meaning::Literal(sym!("number"), Some(text)), Meaning::Int)
            }
            Constant::Text(text) => Meaning::Literal(sym!("string"), Some(text)),
            Constant::Class(class) => {
                let name = self.mention(step, &self.linker.type_of(class), sym!("class-literal"));
                Meaning::Literal(sym!("class"), Some(name))
            }
            Constant::MethodType(_) | Constant::Other => Meaning::Unknown,
        };
        self.values.define(step.result(), meaning, &[]);
        Ok(())
    }

    fn new_array(&mut self, step: Step, ty: &Type) {
        let (class, value) = (self.mention(step, ty, sym!("array")), self.writer.node(self.place(step.line())));
        self.writer.facts.add(rows::NewArray { value, class });
        self.values.define(step.result(), Meaning::Node(value), &[]);
    }

    fn mentions(&mut self, body: &Body<'l>) -> Parsed<()> {
        let table = self.writer.table;
        for (line, mention) in self.linker.bodies.mentions(body)? {
            let place = self.place(line.into());
            match mention {
                Mention::Annotation(annotation) => self.writer.compiled_annotation_uses(place, [&annotation]),
                Mention::Local(ty) => {
                    for class in table.classes_of(self.writer.input) {
                        self.writer.type_use(place, &table.compiled_type(class, &ty), sym!("local"));
                    }
                }
            }
        }
        Ok(())
    }

    /// The types of caught exceptions and, with debugging information, of local variables.
    fn declared_types(&mut self, body: &Analysed, folds: &[Fold]) -> Parsed<()> {
        let line = |at: usize| i32::from(body.code.lines.get(at).copied().unwrap_or(0));
        for handler in body.code.handlers.iter().filter(|it| it.class != 0 && folds[it.target] != Fold::Nothing) {
            self.writer.type_use(self.place(line(handler.target)), &self.type_at(handler.class)?, sym!("catch"));
        }
        let is_caught = |start: usize| body.code.handlers.iter().any(|handler| handler.target + 1 == start);
        for variable in body.code.variables.iter().flatten().filter(|it| it.start > 0 && !is_caught(it.start)) {
            let ty = self.linker.type_of(erased(&self.linker.bodies.pool.text(variable.descriptor)?)?);
            self.writer.type_use(self.place(line(variable.start - 1)), &ty, sym!("local"));
        }
        Ok(())
    }
}

/// The first and the last of `lines`.
pub fn span_of(lines: impl Iterator<Item = u32>) -> Option<[u32; 2]> {
    lines.minmax().into_option().map(Into::into)
}
