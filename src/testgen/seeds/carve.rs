//! Reads the calls that a test makes off its code, without running it.
//!
//! It follows one path, goes round each loop once, and steps into the test's own helpers and lambdas.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Body, Library, Operand};
use super::{Operation, Sequence, Step};
use crate::classfile::{Invoke, Op, method_descriptor, name_of};
use crate::jvm::rewrite::Member;
use crate::symbol::{Symbol, sym};
use crate::testgen::literals::{letter_of, typed};
use crate::testgen::project::TestClass;
use crate::testgen::test::Input;

const DEPTH: usize = 6;
const INSTRUCTIONS: usize = 20_000;
const STEPS: usize = 400;
const ARRAY_LIMIT: i64 = 300;
/// The parts of the JDK with which a test makes its data.
const DATA: [&str; 12] = [
    "java.util.",
    "java.io.",
    "java.math.",
    "java.text.",
    "java.time.",
    "java.nio.charset.",
    "java.nio.ByteBuffer",
    "java.net.URI",
    "java.lang.String",
    "java.lang.Iterable",
    "java.lang.Boolean",
    "java.lang.Object",
];
/// The types of `newarray`, from its 4 on.
const ARRAY_TYPES: [&str; 8] = ["boolean[]", "char[]", "float[]", "double[]", "byte[]", "short[]", "int[]", "long[]"];

/// What a slot of the stack or a local holds. A `long` or `double` has an unknown one after it.
#[derive(Clone, Default, PartialEq)]
enum Value {
    #[default]
    Unknown,
    Known(Input),
    /// The object of the test class.
    This,
    /// An object before its constructor has run, by where it is made.
    Unmade(usize),
    /// A place in `arrays`.
    Array(usize),
}

struct Array {
    class: Symbol,
    items: Vec<Value>,
    /// The step that makes it, once something has used it.
    step: Option<usize>,
}

struct Carver<'c, 's> {
    library: &'c mut Library<'s>,
    class: Symbol,
    steps: Sequence,
    /// Of the test's object, and the static ones of test classes.
    fields: FxHashMap<Symbol, Value>,
    initialised: FxHashSet<Symbol>,
    arrays: Vec<Array>,
    instructions: usize,
}

pub fn carve(library: &mut Library, class: &TestClass, method: Member) -> Sequence {
    let (steps, fields, initialised, arrays) = Default::default();
    let mut carver = Carver { library, class: class.name, steps, fields, initialised, arrays, instructions: 0 };
    for member in class.set_up.iter().chain([&method]) {
        if let Some(body) = carver.library.body(member.owner, member.name, member.descriptor) {
            carver.run(&body, vec![Value::This], 0);
        }
    }
    carver.steps
}

fn size_of(class: Symbol) -> usize {
    match class.as_str() {
        "void" => 0,
        "long" | "double" => 2,
        _ => 1,
    }
}

/// The sizes of the parameters and of the result.
fn sizes(descriptor: Symbol) -> Option<(Vec<usize>, usize)> {
    let signature = method_descriptor(descriptor.as_str()).ok()?;
    let size = |declared| size_of(name_of(declared));
    Some((signature.parameters.iter().map(size).collect(), size(&signature.result)))
}

fn pop(stack: &mut Vec<Value>, slots: usize) -> Option<Vec<Value>> {
    Some(stack.split_off(stack.len().checked_sub(slots)?))
}

fn push(stack: &mut Vec<Value>, value: Value, size: usize) {
    stack.extend([value, Value::Unknown].into_iter().take(size));
}

/// One for each parameter.
fn values(slots: &[Value], sizes: &[usize]) -> Vec<Value> {
    sizes.iter().scan(0, |at, size| Some(slots[std::mem::replace(at, *at + size)].clone())).collect()
}

impl Carver<'_, '_> {
    /// The result; none if the code could not be followed to its end.
    fn run(&mut self, body: &Body, mut locals: Vec<Value>, depth: usize) -> Option<Value> {
        let (mut stack, mut at) = (Vec::new(), 0);
        while depth < DEPTH && self.instructions < INSTRUCTIONS && self.steps.len() < STEPS {
            let (op, operand) = body.get(at)?;
            (at, self.instructions) = (at + 1, self.instructions + 1);
            match (*op, operand) {
                (Op::Return { size }, _) => {
                    return Some(pop(&mut stack, size.into())?.into_iter().next().unwrap_or_default());
                }
                (Op::Goto(target), _) => at = at.max(target as usize),
                (Op::Load { slot, size }, _) => {
                    push(&mut stack, locals.get(usize::from(slot)).cloned().unwrap_or_default(), size.into());
                }
                (Op::Store { slot, size }, _) => {
                    locals.resize(locals.len().max(usize::from(slot) + 1), Value::Unknown);
                    locals[usize::from(slot)] = pop(&mut stack, size.into())?.swap_remove(0);
                }
                (Op::New(_), _) => stack.push(Value::Unmade(at)),
                (Op::Invoke(kind, _), &Operand::Member(member)) => self.invoke(&mut stack, kind, member, depth)?,
                (Op::Field { is_static, is_write, .. }, &Operand::Member(field)) => {
                    self.field(&mut stack, field, is_static, is_write, depth)?;
                }
                (Op::Dynamic(_), _) => self.dynamic(&mut stack, operand, depth)?,
                _ => self.compute(&mut stack, *op, operand)?,
            }
        }
        None
    }

    fn compute(&mut self, stack: &mut Vec<Value>, op: Op, operand: &Operand) -> Option<()> {
        let number = |letter, number: i64| Value::Known(typed(letter, number));
        let (takes, value, size) = match (op, operand) {
            (Op::Null, _) => (0, Value::Known(Input::Null), 1),
            (Op::Int(value), _) => (0, number(b'I', value.into()), 1),
            (Op::Number { size, value, is_floating }, _) => {
                (0, number(if !is_floating { b'J' } else { b"FD"[usize::from(size) - 1] }, value.into()), size)
            }
            (Op::Constant { size, .. }, Operand::Literal(literal)) => (0, Value::Known(literal.clone()), size),
            (Op::Constant { size, .. }, _) => (0, Value::Unknown, size),
            (Op::NewPrimitiveArray(kind), _) => {
                let class = Symbol::intern(ARRAY_TYPES.get(usize::from(kind).checked_sub(4)?)?);
                (1, self.array(class, stack.last()?, number(b'I', 0)), 1)
            }
            (Op::NewArray(_), Operand::Class(class)) => {
                (1, self.array(Symbol::intern(&format!("{class}[]")), stack.last()?, Value::Known(Input::Null)), 1)
            }
            (Op::ArrayStore { size }, _) => {
                let taken = pop(stack, 2 + usize::from(size))?;
                self.item(&taken).into_iter().for_each(|item| *item = taken[2].clone());
                return Some(());
            }
            (Op::ArrayLoad { size }, _) => {
                let taken = pop(stack, 2)?;
                (0, self.item(&taken).cloned().unwrap_or_default(), size)
            }
            (Op::Dup { size, skip }, _) => {
                let (top, under) = (pop(stack, size.into())?, pop(stack, skip.into())?);
                stack.extend([top.clone(), under, top].concat());
                return Some(());
            }
            (Op::Compute { takes, size } | Op::Convert { takes, size }, _) => (takes, Value::Unknown, size),
            (Op::ArrayLength | Op::InstanceOf(_), _) => (1, Value::Unknown, 1),
            (Op::NewArrays { dimensions, .. }, _) => (dimensions, Value::Unknown, 1),
            (Op::Pop { size: takes } | Op::If { takes, .. }, _) => (takes, Value::Unknown, 0),
            (Op::Switch(_) | Op::Lock | Op::Unlock | Op::Throw, _) => (1, Value::Unknown, 0),
            (Op::Nop | Op::Increment { .. } | Op::Cast(_), _) => return Some(()),
            _ => return None,
        };
        pop(stack, takes.into())?;
        push(stack, value, size.into());
        Some(())
    }

    fn array(&mut self, class: Symbol, length: &Value, item: Value) -> Value {
        let &Value::Known(Input::Integer(_, length @ 0..=ARRAY_LIMIT)) = length else { return Value::Unknown };
        self.arrays.push(Array { class, items: vec![item; length as usize], step: None });
        Value::Array(self.arrays.len() - 1)
    }

    /// `slots` start with an array and an index.
    fn item(&mut self, slots: &[Value]) -> Option<&mut Value> {
        let [Value::Array(array), Value::Known(Input::Integer(_, index)), ..] = *slots else { return None };
        self.arrays[array].items.get_mut(usize::try_from(index).ok()?)
    }

    fn input(&mut self, value: &Value) -> Option<Input> {
        match *value {
            Value::Known(ref input) => Some(input.clone()),
            Value::Array(array) => {
                if self.arrays[array].step.is_none() {
                    // They are taken, as an array may hold itself.
                    let items = std::mem::take(&mut self.arrays[array].items);
                    self.step(Operation::Array(self.arrays[array].class), &items);
                    self.arrays[array] = Array { items, step: Some(self.steps.len() - 1), ..self.arrays[array] };
                }
                self.arrays[array].step.map(Input::Variable)
            }
            _ => None,
        }
    }

    fn step(&mut self, operation: Operation, values: &[Value]) -> Value {
        let inputs = values.iter().map(|value| self.input(value)).collect();
        self.steps.push(Step { operation, inputs });
        Value::Known(Input::Variable(self.steps.len() - 1))
    }

    fn is_worth_calling(&self, class: Symbol) -> bool {
        let (subject, name) = (self.library.subject, class.as_str());
        let is_data = DATA.iter().any(|start| name.starts_with(start)) && !name.starts_with("java.util.concurrent");
        subject.owns(class) || subject.is_test(class) || is_data
    }

    fn field(
        &mut self,
        stack: &mut Vec<Value>,
        field: Member,
        is_static: bool,
        is_write: bool,
        depth: usize,
    ) -> Option<()> {
        let size = if matches!(field.descriptor.as_str(), "J" | "D") { 2 } else { 1 };
        let written = pop(stack, if is_write { size } else { 0 })?;
        let is_of_test =
            if is_static { self.library.subject.is_test(field.owner) } else { stack.pop()? == Value::This };
        if is_of_test && is_static && self.initialised.insert(field.owner) {
            for class in self.library.subject.ancestry(field.owner) {
                let body = self.library.body(class.name, sym!("<clinit>"), sym!("()V"));
                let is_new = class.name == field.owner || self.initialised.insert(class.name);
                body.filter(|_| is_new).and_then(|body| self.run(&body, Vec::new(), depth));
            }
        }
        let value = match written.into_iter().next() {
            Some(value) => {
                self.fields.extend(is_of_test.then_some((field.name, value)));
                return Some(());
            }
            None if is_of_test => self.fields.get(&field.name).cloned().unwrap_or_default(),
            None if is_static && self.is_worth_calling(field.owner) => self.step(Operation::Use(field), &[]),
            None => Value::Unknown,
        };
        push(stack, value, size);
        Some(())
    }

    fn invoke(&mut self, stack: &mut Vec<Value>, kind: Invoke, member: Member, depth: usize) -> Option<()> {
        let (mut sizes, size) = sizes(member.descriptor)?;
        sizes.splice(..0, (kind != Invoke::Static).then_some(1));
        let slots = pop(stack, sizes.iter().sum())?;
        let values = values(&slots, &sizes);
        let is_own = kind == Invoke::Static || values[0] == Value::This;
        let class = if kind == Invoke::Virtual { self.class } else { member.owner };
        let helper = is_own.then(|| self.library.body(class, member.name, member.descriptor)).flatten();
        let boxed = letter_of(member.owner).filter(|_| member.name == sym!("valueOf"));
        let result = match (helper, &values[..], boxed) {
            (Some(body), ..) => self.run(&body, slots, depth + 1).unwrap_or_default(),
            (_, &[Value::Known(Input::Integer(_, number))], Some(letter)) => Value::Known(typed(letter, number)),
            (_, [value @ Value::Known(Input::Float(..))], Some(_)) => value.clone(),
            (_, [unmade @ Value::Unmade(_), arguments @ ..], _) => {
                let is_worth = self.is_worth_calling(member.owner);
                let made = if is_worth { self.step(Operation::Use(member), arguments) } else { Value::Unknown };
                stack.iter_mut().filter(|slot| *slot == unmade).for_each(|slot| *slot = made.clone());
                Value::Unknown
            }
            (_, [Value::This, ..], _) if kind != Invoke::Static => Value::Unknown,
            // Only the program's own objects are worth making up.
            (_, [Value::Unknown, ..], _) if !self.library.subject.owns(member.owner) => Value::Unknown,
            _ if self.is_worth_calling(member.owner) => self.step(Operation::Use(member), &values),
            _ => Value::Unknown,
        };
        push(stack, result, size);
        Some(())
    }

    fn dynamic(&mut self, stack: &mut Vec<Value>, operand: &Operand, depth: usize) -> Option<()> {
        let (&Operand::Lambda(descriptor, _) | &Operand::Concatenation(descriptor, _) | &Operand::Dynamic(descriptor)) =
            operand
        else {
            return None;
        };
        let (sizes, size) = sizes(descriptor)?;
        let slots = pop(stack, sizes.iter().sum())?;
        let mut result = Value::Unknown;
        if let Operand::Concatenation(_, recipe) = operand {
            result = concatenated(recipe, &values(&slots, &sizes));
        } else if let &Operand::Lambda(_, Member { owner, name, descriptor, .. }) = operand
            && let Some(body) = self.library.body(owner, name, descriptor)
        {
            self.run(&body, slots, depth + 1);
        }
        push(stack, result, size);
        Some(())
    }
}

/// A part that is not known is a letter.
fn concatenated(recipe: &str, values: &[Value]) -> Value {
    let parts = values.iter().map(|value| match value {
        Value::Known(Input::Text(text)) => text.to_string(),
        Value::Known(Input::Integer(_, number)) => number.to_string(),
        _ => "a".into(),
    });
    let text: String = itertools::interleave(recipe.split('\u{1}').map(String::from), parts).collect();
    Value::Known(Input::Text(text.into()))
}
