//! What the source wrote where an instruction names a field or method, or makes a dynamic call.

use std::rc::Rc;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::classfile::{
    Access, Bodies, ClassFile, Constant, Invoke, Op, Parsed, Reference, erased, malformed, method_descriptor, name_of,
};
use crate::facts::names::PRIMITIVES;
use crate::java::source::Flags;
use crate::java::types::{Consulted, Table, Type};
use crate::symbol::{Symbol, sym};

/// A class file that is analysed.
pub struct Compiled {
    pub class: ClassFile,
    pub bytes: Vec<u8>,
    /// By name; read when another class first calls one.
    pub accessors: OnceLock<FxHashMap<Symbol, Accessor>>,
}

impl Compiled {
    pub fn parse(bytes: Vec<u8>) -> Parsed<Self> {
        Ok(Self { class: ClassFile::parse(&bytes)?, bytes, accessors: OnceLock::new() })
    }
}

/// The analysed class files, which are the table's inputs from `first_input` on.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub table: &'a Table<'a>,
    pub classes: &'a [Compiled],
    pub first_input: usize,
}

/// The first letters of the descriptors of some values.
pub type Letters = SmallVec<[u8; 8]>;

pub fn size_of(letter: u8) -> usize {
    match letter {
        b'V' => 0,
        b'J' | b'D' => 2,
        _ => 1,
    }
}

/// The letters of a method's parameters and of its result.
pub fn letters_of(descriptor: Symbol) -> Parsed<(Letters, u8)> {
    let (mut letters, mut rest) = (Letters::new(), descriptor.as_str().as_bytes().get(1..).unwrap_or_default());
    loop {
        let element = rest.iter().position(|&byte| byte != b'[');
        let end = element.and_then(|at| if rest[at] == b'L' { memchr::memchr(b';', rest) } else { Some(at) });
        match (rest, end) {
            ([b')', result, ..], _) => return Ok((letters, *result)),
            ([letter, ..], Some(end)) => (letters.push(*letter), rest = &rest[end + 1..]).0,
            _ => return malformed("a method's descriptor ends early"),
        }
    }
}

pub struct Use {
    pub reference: Reference,
    /// What it takes from the stack, a receiver included.
    pub operands: Letters,
    pub result: u8,
    pub action: Action,
}

pub enum Action {
    Field {
        field: Option<Symbol>,
        owner: Type,
        has_receiver: bool,
        reads: bool,
        writes: bool,
    },
    Call(Callee),
    /// The instance of an enclosing class.
    Outer(Symbol),
    /// Boxing or unboxing: the result is the operand.
    Same,
    /// Something of the compiler's own, which gives a value that nothing is known of.
    Hidden,
    /// With the types of its operands, and the texts between them.
    Concatenation(Vec<Type>, Vec<Symbol>),
    Lambda(Lambda),
    /// A switch with patterns, and their types.
    TypeSwitch(Vec<Type>),
}

pub struct Callee {
    /// None if a class is missing that may declare it.
    pub method: Option<Symbol>,
    pub name: Symbol,
    pub owner: Type,
    pub has_receiver: bool,
    pub is_super: bool,
    /// Which of the parameters in the descriptor the source has.
    pub written: std::ops::Range<usize>,
    pub is_varargs: bool,
    /// It takes any arguments, all as its one parameter.
    pub is_polymorphic: bool,
}

pub struct Lambda {
    pub interface: Type,
    pub implemented: Option<Symbol>,
    pub parameter_count: usize,
    pub code: LambdaCode,
}

pub enum LambdaCode {
    /// A place among the methods of this class file.
    Body(usize),
    Reference(Callee),
}

/// What an `access$000` does on behalf of a nested class.
#[derive(Clone, Copy)]
pub struct Accessor {
    op: Op,
    reference: Reference,
    /// As `field += value` does.
    also_reads: bool,
}

fn accessors(bodies: &Bodies) -> Parsed<FxHashMap<Symbol, Accessor>> {
    let mut found = FxHashMap::default();
    for body in bodies.methods.iter().filter(|body| body.name.as_str().starts_with("access$")) {
        let ops = bodies.code(body)?.ops;
        let fields = || ops.iter().filter(|op| matches!(op, Op::Field { .. }));
        if let Some(&op @ (Op::Field { index, .. } | Op::Invoke(_, index))) =
            fields().next_back().or_else(|| ops.iter().find(|op| matches!(op, Op::Invoke(..))))
        {
            found.insert(
                body.name,
                Accessor { op, reference: bodies.reference(index)?, also_reads: fields().count() > 1 },
            );
        }
    }
    Ok(found)
}

pub struct Linker<'l> {
    program: Program<'l>,
    input: usize,
    pub class: &'l ClassFile,
    pub bodies: &'l Bodies<'l, 'l>,
    known: FxHashMap<Op, Rc<Use>>,
}

impl<'l> Linker<'l> {
    pub fn new(program: Program<'l>, input: usize, class: &'l ClassFile, bodies: &'l Bodies<'l, 'l>) -> Self {
        Self { program, input, class, bodies, known: FxHashMap::default() }
    }

    pub fn type_of(&self, name: Symbol) -> Type {
        self.program.table.linked_type(self.input, name)
    }

    pub fn name_in_facts(&self, class: Symbol) -> Symbol {
        self.program.table.declared_name(&self.type_of(class))
    }

    /// The analysed class file of this name.
    pub fn compiled(&self, class: Symbol) -> Option<&'l Compiled> {
        let input = self.program.table.input_of(self.type_of(class).class()?)?;
        self.program.classes.get(input.checked_sub(self.program.first_input)?)
    }

    pub fn use_at(&mut self, op: Op) -> Parsed<Option<Rc<Use>>> {
        let (Op::Field { index, .. } | Op::Invoke(_, index) | Op::Dynamic(index)) = op else { return Ok(None) };
        if let Some(known) = self.known.get(&op) {
            return Ok(Some(known.clone()));
        }
        let found = Rc::new(if let Op::Dynamic(_) = op {
            self.dynamic(index)?
        } else {
            self.member(op, self.bodies.reference(index)?)?
        });
        self.known.insert(op, found.clone());
        Ok(Some(found))
    }

    fn member(&self, op: Op, reference: Reference) -> Parsed<Use> {
        let letter = reference.descriptor.as_str().bytes().next().unwrap_or(b'V');
        let (mut operands, result) = match op {
            Op::Field { is_write: true, .. } => (Letters::from_slice(&[letter]), b'V'),
            Op::Field { .. } => (Letters::new(), letter),
            _ => letters_of(reference.descriptor)?,
        };
        let is_static = matches!(op, Op::Field { is_static: true, .. } | Op::Invoke(Invoke::Static, _));
        if !is_static {
            operands.insert(0, b'L');
        }
        let action = match self.accessor(reference).filter(|_| is_static) {
            Some(accessor) => self.action(accessor.op, accessor.reference, accessor.also_reads, reference.owner)?,
            None => self.action(op, reference, false, self.class.name)?,
        };
        Ok(Use { reference, operands, result, action })
    }

    fn accessor(&self, reference: Reference) -> Option<Accessor> {
        let compiled = reference.name.as_str().starts_with("access$").then(|| self.compiled(reference.owner))??;
        let read = || Bodies::read(&compiled.bytes, accessors).unwrap_or_default();
        compiled.accessors.get_or_init(read).get(&reference.name).copied()
    }

    /// `host` is the class that holds the instruction.
    fn action(&self, op: Op, reference: Reference, also_reads: bool, host: Symbol) -> Parsed<Action> {
        let name = reference.name.as_str();
        Ok(match op {
            Op::Field { is_static, is_write, .. } => match self.program.table.linked_field(self.input, reference) {
                None if name.starts_with("this$") && !is_write => {
                    Action::Outer(self.name_in_facts(erased(reference.descriptor.as_str())?))
                }
                None if name.contains('$') => Action::Hidden,
                field => {
                    let owner = self.type_of(reference.owner);
                    Action::Field {
                        field,
                        owner,
                        has_receiver: !is_static,
                        reads: !is_write || also_reads,
                        writes: is_write,
                    }
                }
            },
            _ if is_boxing(reference) => Action::Same,
            Op::Invoke(invoke, _) => match self.callee(invoke, reference, host)? {
                Callee { method: None, .. } if name.contains('$') => Action::Hidden,
                callee => Action::Call(callee),
            },
            _ => Action::Hidden,
        })
    }

    fn callee(&self, invoke: Invoke, reference: Reference, host: Symbol) -> Parsed<Callee> {
        let table = self.program.table;
        let mut callee = Callee {
            method: None,
            name: reference.name,
            owner: self.type_of(reference.owner),
            has_receiver: invoke != Invoke::Static,
            is_super: invoke == Invoke::Special && reference.owner != host,
            written: 0..usize::MAX,
            is_varargs: false,
            is_polymorphic: false,
        };
        if let Some((method, hidden)) = table.linked_method(self.input, reference) {
            callee.method = Some(table.method_fact_name(method));
            callee.is_polymorphic = table.takes_anything(method);
            callee.is_varargs = method.flags.has(Flags::VARARGS) && !callee.is_polymorphic;
            callee.written =
                if callee.is_polymorphic { callee.written } else { hidden..hidden + method.parameters.len() };
        } else if reference.name == sym!("<init>") && !reference.owner.as_str().contains('$') {
            // Nobody inherits a constructor, so this names it even if its class is missing.
            let parameters = method_descriptor(reference.descriptor.as_str())?.parameters;
            let parameters = parameters.iter().map(|ty| self.name_in_facts(name_of(ty))).join(",");
            let class = self.name_in_facts(reference.owner);
            callee.method = Some(Symbol::intern(&format!("{class}#<init>({parameters})")));
        }
        Ok(callee)
    }

    fn dynamic(&self, index: u16) -> Parsed<Use> {
        let site = self.bodies.dynamic(index)?;
        let (operands, result) = letters_of(site.descriptor)?;
        let action = match (site.bootstrap.owner.as_str(), &site.arguments[..]) {
            ("java.lang.invoke.StringConcatFactory", recipe) => self.concatenation(site.descriptor, recipe)?,
            ("java.lang.invoke.LambdaMetafactory", &[erased_type, handle, ..]) => {
                Action::Lambda(self.lambda(site.descriptor, erased_type, handle)?)
            }
            ("java.lang.runtime.SwitchBootstraps", labels) => {
                let classes = labels.iter().filter_map(|&label| match self.bodies.constant(label) {
                    Ok(Constant::Class(class)) => Some(self.type_of(class)),
                    _ => None,
                });
                Action::TypeSwitch(classes.collect())
            }
            _ => Action::Hidden,
        };
        Ok(Use { reference: Reference { name: site.name, ..site.bootstrap }, operands, result, action })
    }

    /// In the first of `recipe`, `\1` marks the place of an operand, and `\2` that of a later text.
    fn concatenation(&self, descriptor: Symbol, recipe: &[u16]) -> Parsed<Action> {
        let operands = method_descriptor(descriptor.as_str())?.parameters;
        let mut texts = recipe.iter().filter_map(|&index| match self.bodies.constant(index) {
            Ok(Constant::Text(text)) => Some(text),
            _ => None,
        });
        let between = texts.next().unwrap_or_default().as_str().split(['\u{1}', '\u{2}']).filter(|it| !it.is_empty());
        let types = operands.iter().map(|ty| self.type_of(name_of(ty))).collect();
        Ok(Action::Concatenation(types, between.map(Symbol::intern).chain(texts).collect()))
    }

    fn lambda(&self, descriptor: Symbol, erased_type: u16, handle: u16) -> Parsed<Lambda> {
        let table = self.program.table;
        let Constant::MethodType(erased_type) = self.bodies.constant(erased_type)? else {
            return malformed("a lambda has no method type");
        };
        let interface = self.type_of(name_of(&method_descriptor(descriptor.as_str())?.result));
        let implemented = interface.class().and_then(|class| table.functional_method(class, &Consulted::default()));
        let (invoke, target) = self.bodies.handle(handle)?;
        let own = self.bodies.methods.iter().position(|body| {
            (self.class.name, body.name, body.descriptor) == (target.owner, target.name, target.descriptor)
                && body.access.has(Access::SYNTHETIC)
        });
        Ok(Lambda {
            interface,
            implemented: implemented.map(|method| table.method_fact_name(method)),
            parameter_count: letters_of(erased_type)?.0.len(),
            code: match own {
                Some(body) => LambdaCode::Body(body),
                None => LambdaCode::Reference(self.callee(invoke, target, self.class.name)?),
            },
        })
    }
}

fn is_boxing(Reference { owner, name, descriptor }: Reference) -> bool {
    let (name, descriptor) = (name.as_str(), descriptor.as_str());
    (name == "valueOf" || name.ends_with("Value"))
        && PRIMITIVES.iter().any(|&(_, primitive, wrapper)| {
            let boxes = name == "valueOf" && descriptor.as_bytes().get(2) == Some(&b')');
            wrapper == owner.as_str() && (boxes || name.strip_suffix("Value") == Some(primitive))
        })
}
