//! Expressions other than calls.

use smallvec::SmallVec;

use super::super::attribution::{Callee, Target};
use super::Emitter;
use super::values::{Link, Value};
use crate::facts::rows;
use crate::java::source::{
    Binary, Constant, Expr, ExprId, Flags, LocalId, NewArray, Pattern, Primitive, TypeRef, Unary, deeper,
};
use crate::java::types::{Field, Type, constants};
use crate::symbol::{Symbol, sym};

/// A condition with more operands than this is one operand of the later conditions in its tree of operators. To list
/// them all for each `&&` would take the square of their number.
const FLAT_CONDITION: usize = 16;

/// The values at the leaves of a tree of operators, as far as it is evaluated.
#[derive(Default)]
struct Operands {
    leaves: SmallVec<[Value; 4]>,
    /// The same, with long conditions as one value each.
    tested: SmallVec<[Value; 4]>,
}

impl Operands {
    fn push(&mut self, value: Value) {
        self.leaves.push(value);
        self.tested.push(value);
    }
}

/// What can be read and assigned, once the expressions within it are evaluated.
#[derive(Clone, Copy)]
enum Variable {
    Local(LocalId),
    Field {
        /// Its name in facts; or, if it could not be resolved, its simple name.
        field: Result<Symbol, Symbol>,
        receiver: Value,
        line: u32,
    },
    Element {
        array: Value,
    },
    Length {
        array: Value,
    },
    /// A type or a package.
    None,
}

impl<'e> Emitter<'e> {
    pub fn expression(&mut self, id: ExprId) -> Value {
        if self.is_over_limit() { Value::None } else { deeper(|| self.evaluate(id)) }
    }

    fn evaluate(&mut self, id: ExprId) -> Value {
        let target = &self.found[id];
        match self.bodies[id] {
            Expr::Null => self.literal(sym!("null"), None, None),
            Expr::Boolean(value) => {
                self.literal(sym!("boolean"), Some(if value { sym!("true") } else { sym!("false") }), None)
            }
            Expr::Text { text, line } => self.literal(sym!("string"), Some(text), Some(line)),
            Expr::Number { .. } => self.number(id, None),
            Expr::ClassLiteral(ref written) => {
                let ty = self.written_type(id, written, sym!("class-literal"));
                self.literal(sym!("class"), ty.and_then(|ty| self.writer.table.type_name(ty)), written.line())
            }
            Expr::Name { .. } | Expr::Select { .. } | Expr::Index { .. } => {
                let variable = self.variable(id);
                self.read(variable)
            }
            Expr::This { .. } | Expr::Super { .. } => target.this().map_or(Value::None, |class| self.this(class)),
            Expr::Type(ref written) => {
                self.written_type(
                    id,
                    written,
                    if matches!(**written, TypeRef::Array(_)) { sym!("array") } else { sym!("type-argument") },
                );
                Value::None
            }
            Expr::Call(ref call) => self.call(id, call),
            Expr::ConstructorCall(ref call) => self.constructor_call(id, call),
            Expr::New(ref new) => self.instantiation(id, new),
            Expr::Reference(ref call) => self.reference(id, call),
            Expr::Lambda(ref lambda) => self.lambda(id, lambda),
            Expr::NewArray(ref array) => self.new_array(id, array),
            Expr::Unary { operator, operand } if matches!(self.bodies[operand], Expr::Number { .. }) => {
                self.number(operand, Some(operator))
            }
            Expr::Unary { .. } | Expr::Binary { .. } | Expr::Logical { .. } | Expr::InstanceOf { .. } => {
                let mut operands = Operands::default();
                self.operands(id, &mut operands);
                self.computed(&operands.leaves)
            }
            Expr::Assign { target, value } => {
                let (variable, value) = (self.variable(target), self.expression(value));
                self.write(variable, value);
                value
            }
            Expr::Update { target, operand } => {
                let variable = self.variable(target);
                let mut operands = Operands::default();
                operands.push(self.read(variable));
                operand.into_iter().for_each(|operand| self.operands(operand, &mut operands));
                let value = self.computed(&operands.leaves);
                self.write(variable, value);
                value
            }
            Expr::Conditional { condition, then, otherwise } => {
                let condition = self.expression(condition);
                let [then, otherwise] =
                    self.choice(condition, None, |this| this.expression(then), |this| this.expression(otherwise));
                self.flow.either(then, otherwise)
            }
            Expr::Cast { ref ty, operand } => {
                let value = self.expression(operand);
                if let Some(ty) = self.written_type(id, ty, sym!("cast")) {
                    self.cast(value, ty);
                }
                value
            }
            Expr::Switch(ref switch) => self.switch(switch, true),
            Expr::Broken(ref parts) => {
                let parts: Vec<Value> = parts.0.iter().map(|&part| self.expression(part)).collect();
                self.computed(&parts)
            }
        }
    }

    /// A sign before a number is a part of the literal.
    fn number(&mut self, id: ExprId, sign: Option<Unary>) -> Value {
        let Expr::Number { ty, value, line } = self.bodies[id] else { return Value::None };
        let number = match ty {
            Primitive::Float | Primitive::Double => Constant::Floating(ty, f64::from_bits(value as u64)),
            _ => Constant::Integral(ty, value),
        };
        let number = sign.into_iter().try_fold(number, |number, sign| constants::unary(sign, number));
        self.literal(sym!("number"), number.map(|number| Symbol::intern(&number.to_string())), Some(line))
    }

    /// Evaluates an operand on which the language may make a call of this kind.
    pub fn implicit_receiver(&mut self, id: ExprId, kind: Symbol) -> Value {
        let value = self.expression(id);
        if let Some(ty) = self.found.implicit_receivers.get(&id) {
            let line = self.frame().line;
            let link = self.writer.implicit_call(line, kind, ty);
            self.link(value, link);
        }
        value
    }

    fn written_type(&mut self, id: ExprId, written: &TypeRef, usage: Symbol) -> Option<&'e Type> {
        let Target::Type(ty) = &self.found[id] else { return None };
        self.type_use(written, ty, usage);
        Some(ty)
    }

    fn cast(&mut self, value: Value, ty: &Type) {
        if let Some(class) = self.writer.table.type_name(ty).filter(|_| ty.primitive().is_none()) {
            self.link(value, Link::Cast(class));
        }
    }

    fn computed(&mut self, operands: &[Value]) -> Value {
        let result = self.node();
        for same in operands.chunk_by(|a, b| a == b) {
            self.link(same[0], Link::Operand(result));
        }
        Value::Node(result)
    }

    /// Evaluates a tree of operators, and collects the values at its leaves.
    fn operands(&mut self, id: ExprId, leaves: &mut Operands) {
        deeper(|| match self.bodies[id] {
            Expr::Unary { operand, .. } if !matches!(self.bodies[operand], Expr::Number { .. }) => {
                self.operands(operand, leaves)
            }
            Expr::Binary { operator: Binary::Equal | Binary::NotEqual, left, right }
                if [left, right].iter().any(|&side| matches!(self.bodies[side], Expr::Null)) =>
            {
                for side in [left, right] {
                    let value = self.expression(side);
                    leaves.push(value);
                    if !matches!(self.bodies[side], Expr::Null) {
                        self.link(value, Link::NullTest);
                    }
                }
            }
            Expr::Logical { guards_effect: true, left, right, .. } => {
                let first = leaves.tested.len();
                self.operands(left, leaves);
                let condition = match leaves.tested[first..] {
                    [only] => only,
                    ref several => self.computed(several),
                };
                if leaves.tested.len() - first > FLAT_CONDITION {
                    leaves.tested.truncate(first);
                    leaves.tested.push(condition);
                }
                self.choice(condition, None, |this| this.operands(right, leaves), |_| ());
            }
            Expr::Binary { left, right, .. } | Expr::Logical { left, right, .. } => {
                self.frame().decisions += i32::from(matches!(self.bodies[id], Expr::Logical { .. }));
                self.operands(left, leaves);
                self.operands(right, leaves);
            }
            Expr::InstanceOf { operand, ref pattern } => {
                let value = self.expression(operand);
                self.pattern(pattern, value);
                leaves.push(value);
            }
            _ => leaves.push(self.implicit_receiver(id, sym!("string"))),
        })
    }

    pub fn pattern(&mut self, pattern: &Pattern, value: Value) {
        let (local, ty) = (&self.bodies[pattern.variable], &self.found[pattern.variable].ty);
        self.type_use(&local.ty, ty, sym!("instanceof"));
        if let Some(class) = self.writer.table.type_name(ty).filter(|_| !matches!(local.ty, TypeRef::Inferred)) {
            self.link(value, Link::TypeTest(class));
            if local.name != sym!("") {
                self.cast(value, ty);
            }
        }
        self.declare(pattern.variable, value);
        for component in &pattern.components {
            let part = match self.found.accessors.get(&component.variable) {
                Some(&accessor) => {
                    let callee = Callee::new(Some(accessor), ty.clone());
                    let part = self.implied_call(&callee, accessor.name, local.ty.line().unwrap_or(0), value);
                    let table = self.writer.table;
                    if let (Value::Node(site), Some(field)) = (part, table.members(accessor.owner).field(accessor.name))
                    {
                        self.link(value, Link::Component(site, table.field_fact_name(field)));
                    }
                    part
                }
                None => self.computed(&[value]),
            };
            self.pattern(component, part);
        }
    }

    fn new_array(&mut self, id: ExprId, array: &NewArray) -> Value {
        for &length in &array.lengths {
            self.expression(length);
        }
        let ty = self.written_type(id, &array.ty, sym!("array"));
        let value = self.node();
        if let Some(class) = ty.and_then(|ty| self.writer.table.type_name(ty)) {
            self.writer.facts.add(rows::NewArray { value, class });
        }
        let mut previous = Value::None;
        for &item in &array.items {
            let item = self.expression(item);
            if std::mem::replace(&mut previous, item) != item {
                self.link(item, Link::AddedTo(value));
            }
        }
        Value::Node(value)
    }

    fn variable(&mut self, id: ExprId) -> Variable {
        let (name, line, receiver) = match self.bodies[id] {
            Expr::Name { name, line } => (name, self.place(line).line, Value::None),
            Expr::Select { target, name, line } if !matches!(self.found[id], Target::Type(_)) => {
                (name, line, self.expression(target))
            }
            Expr::Select { mut target, name, line } => {
                while let Expr::Select { target: outer, line, .. } = self.bodies[target] {
                    self.qualifier(target, line);
                    target = outer;
                }
                (name, line, Value::None)
            }
            Expr::Index { array, index } => {
                let array = self.expression(array);
                self.expression(index);
                return Variable::Element { array };
            }
            _ => {
                self.expression(id);
                return Variable::None;
            }
        };
        self.qualifier(id, line);
        match self.found[id] {
            Target::Local(local) => Variable::Local(local),
            Target::Field { field, this } => {
                let receiver = match this {
                    _ if field.flags.has(Flags::STATIC) => Value::None,
                    Some(class) => self.this(class),
                    None => receiver,
                };
                Variable::Field { field: Ok(self.writer.table.field_fact_name(field)), receiver, line }
            }
            Target::UnresolvedField => Variable::Field { field: Err(name), receiver, line },
            Target::ArrayLength => Variable::Length { array: receiver },
            Target::Type(Type::Class(class, _)) => {
                let place = self.place(line);
                self.writer.report_if_missing(place, class);
                Variable::None
            }
            _ => Variable::None,
        }
    }

    fn qualifier(&mut self, id: ExprId, line: u32) {
        self.found.qualifiers.get(&id).into_iter().for_each(|&class| self.qualifier_use(class, line));
    }

    fn read(&mut self, variable: Variable) -> Value {
        match variable {
            Variable::Local(local) => self.flow.read(local),
            Variable::Field { field, receiver, line } => self.access(field, receiver, None, line),
            Variable::Element { array } => self.element_of(array),
            Variable::Length { array } => self.computed(&[array]),
            Variable::None => Value::None,
        }
    }

    fn write(&mut self, variable: Variable, value: Value) {
        match variable {
            Variable::Local(local) => self.flow.assign(local, value),
            Variable::Field { field, receiver, line } => _ = self.access(field, receiver, Some(value), line),
            Variable::Element { array } => self.link(array, Link::Added(value)),
            Variable::Length { .. } | Variable::None => {}
        }
    }

    pub fn element_of(&mut self, container: Value) -> Value {
        let element = self.node();
        self.link(container, Link::ContainerOf(element));
        Value::Node(element)
    }

    /// Writes `stored` to the field, or else reads it.
    fn access(&mut self, field: Result<Symbol, Symbol>, receiver: Value, stored: Option<Value>, line: u32) -> Value {
        let (place, block) = (self.place(line), self.frame().block);
        let site = self.writer.access(place, block, field, stored.is_some());
        self.link(receiver, Link::Receiver(site));
        self.link(stored.unwrap_or_default(), Link::Stored(site));
        Value::Node(site)
    }

    pub fn read_field(&mut self, field: &Field, receiver: Value, line: u32) -> Value {
        self.access(Ok(self.writer.table.field_fact_name(field)), receiver, None, line)
    }

    pub fn write_field(&mut self, field: &Field, receiver: Value, value: Value, line: u32) {
        self.access(Ok(self.writer.table.field_fact_name(field)), receiver, Some(value), line);
    }
}
