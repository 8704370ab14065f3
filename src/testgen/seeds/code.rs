//! The methods of test classes, with their constants looked up.

use std::rc::Rc;
use std::sync::Arc;

use noak::reader::cpool::Item;
use rustc_hash::FxHashMap;

use crate::classfile::{Code, CodeAttribute, Cursor, Op, Parsed, Pool};
use crate::jvm::rewrite::{Constants, Member, rewrite_class};
use crate::symbol::Symbol;
use crate::testgen::branches::constant;
use crate::testgen::subject::Subject;
use crate::testgen::test::Input;

/// What an instruction names in the constant pool.
#[derive(Clone, Default)]
pub enum Operand {
    #[default]
    None,
    Literal(Input),
    Member(Member),
    Class(Symbol),
    /// With the descriptor of what it takes, as have the next two.
    Lambda(Symbol, Member),
    /// With the text in which U+0001 stands for each value.
    Concatenation(Symbol, Arc<str>),
    Dynamic(Symbol),
}

pub type Body = Rc<[(Op, Operand)]>;
type Methods = FxHashMap<(Symbol, Symbol), Body>;

pub struct Library<'s> {
    pub subject: &'s Subject,
    classes: FxHashMap<Symbol, Methods>,
    /// The strings of the classes that were read.
    pub texts: Vec<Arc<str>>,
}

impl<'s> Library<'s> {
    pub fn new(subject: &'s Subject) -> Self {
        Self { subject, classes: FxHashMap::default(), texts: Vec::new() }
    }

    /// The method that `class` declares or inherits, if that is test code.
    pub fn body(&mut self, class: Symbol, name: Symbol, descriptor: Symbol) -> Option<Body> {
        let ancestry = self.subject.ancestry(class);
        let mut owners = ancestry.iter().map(|it| it.name).filter(|&it| self.subject.is_test(it));
        owners.find_map(|owner| {
            let read = || read(&self.subject.bytes(owner).unwrap_or_default(), &mut self.texts).unwrap_or_default();
            self.classes.entry(owner).or_insert_with(read).get(&(name, descriptor)).cloned()
        })
    }
}

fn read(bytes: &[u8], texts: &mut Vec<Arc<str>>) -> Parsed<Methods> {
    let (class, mut methods) = (noak::reader::Class::new(bytes)?, Methods::default());
    rewrite_class(bytes, &mut |constants, _, attributes| {
        let pool = constants.pool;
        let bootstrap = |cursor: &mut Cursor| cursor.u16().and_then(|_| cursor.list(Cursor::u16));
        let bootstraps = attributes.get("BootstrapMethods").map(|mut it| it.list(bootstrap)).transpose()?;
        for method in class.methods() {
            let method = method?;
            let Some(code) = pool.attributes(method.attributes())?.get("Code") else { continue };
            let ops = Code::decode(&CodeAttribute::read(pool, code)?)?.ops.into_iter();
            let looked_up = |op| (op, operand(constants, bootstraps.as_deref().unwrap_or(&[]), op).unwrap_or_default());
            let key = (pool.symbol(method.name().as_u16())?, pool.symbol(method.descriptor().as_u16())?);
            let body: Body = ops.map(looked_up).collect();
            texts.extend(body.iter().filter_map(|(_, operand)| match operand {
                Operand::Literal(Input::Text(text)) => Some(text.clone()),
                _ => None,
            }));
            methods.insert(key, body);
        }
        Ok(Vec::new())
    })?;
    Ok(methods)
}

fn operand(constants: &Constants, bootstraps: &[Vec<u16>], op: Op) -> Option<Operand> {
    let pool: &Pool = constants.pool;
    Some(match op {
        Op::Constant { index, .. } => {
            Operand::Literal(constant(pool, index).or_else(|| pool.class(index).ok().map(Input::Class))?)
        }
        Op::Field { index, .. } | Op::Invoke(_, index) => Operand::Member(constants.member(index).ok()?),
        Op::New(index) | Op::NewArray(index) => Operand::Class(pool.class(index).ok()?),
        Op::Dynamic(index) => {
            let Item::InvokeDynamic(dynamic) = pool.item(index).ok()? else { return None };
            let (_, descriptor) = pool.name_and_type(dynamic.name_and_type.as_u16()).ok()?;
            let mut arguments = bootstraps.get(usize::from(dynamic.bootstrap_method_attr))?.iter();
            let known = arguments.find_map(|&argument| match (pool.item(argument).ok()?, constant(pool, argument)) {
                (Item::MethodHandle(handle), _) => {
                    Some(Operand::Lambda(descriptor, constants.member(handle.reference.as_u16()).ok()?))
                }
                (_, Some(Input::Text(recipe))) => Some(Operand::Concatenation(descriptor, recipe)),
                _ => None,
            });
            known.unwrap_or(Operand::Dynamic(descriptor))
        }
        _ => return None,
    })
}
