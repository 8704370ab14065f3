//! Compiled code with its names set apart, so that a rename changes no shape and any other edit does.

use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use noak::reader::cpool::Item;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use crate::classfile::{Access, ClassFile, Cursor, Parsed};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::jvm::method_name;
use crate::jvm::rewrite::{Constants, MethodInfo, op, rewrite_class};
use crate::symbol::Symbol;
use crate::versions::{Shape, Shapes};

pub fn shapes_in(folders: &[PathBuf]) -> Result<Shapes> {
    let paths: Vec<_> = folders
        .iter()
        .flat_map(|folder| files::below(folder))
        .filter(|path| files::has_extension(path, "class"))
        .collect();
    let of_file = |path: &PathBuf| {
        let bytes = std::fs::read(path).map_err(|error| Diagnostic::io("read", path, error))?;
        shapes_of(&bytes).map_err(|error| Diagnostic::io("read", path, error))
    };
    Ok(paths.par_iter().map(of_file).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn shapes_of(bytes: &[u8]) -> Parsed<Shapes> {
    let class = ClassFile::parse(bytes)?;
    let mut shapes = Shapes::default();
    for (field, value) in class.fields.iter().filter_map(|field| Some((field.name, field.constant?))) {
        let code = xxhash_rust::xxh3::xxh3_64(value.as_str().as_bytes());
        shapes.insert(Symbol::intern(&format!("{}#{field}", class.name)), Shape { code, ..Shape::default() });
    }
    rewrite_class(bytes, &mut |constants, methods, attributes| {
        let bootstrap = |cursor: &mut Cursor| Ok([vec![cursor.u16()?], cursor.list(Cursor::u16)?].concat());
        let bootstraps =
            attributes.get("BootstrapMethods").map(|mut table| table.list(bootstrap)).transpose()?.unwrap_or_default();
        for method in methods.iter().filter(|method| method.body.is_some()) {
            let Some(declared) = class.method(method.name, method.descriptor) else { continue };
            let (hash, shape, open) = Default::default();
            let mut reader = Reader { constants, methods, bootstraps: &bootstraps, hash, shape, open };
            reader.method(method)?;
            let name = method_name(class.name, method.name, &declared.erased_parameters);
            shapes.insert(name, Shape { code: reader.hash.finish(), ..reader.shape });
        }
        Ok(Vec::new())
    })?;
    Ok(shapes)
}

struct Reader<'r, 'p, 'a, 'm> {
    constants: &'r Constants<'p, 'a>,
    methods: &'r [MethodInfo<'m>],
    bootstraps: &'r [Vec<u16>],
    hash: Xxh3,
    shape: Shape,
    /// The methods being read, as a lambda may mention the one that it stands in.
    open: Vec<Symbol>,
}

impl Reader<'_, '_, '_, '_> {
    fn method(&mut self, method: &MethodInfo<'_>) -> Parsed<()> {
        let Some(body) = method.body.as_ref().filter(|_| !self.open.contains(&method.name)) else { return Ok(()) };
        self.open.push(method.name);
        method.access.has(Access::SYNCHRONIZED).hash(&mut self.hash);
        for instruction in &body.instructions {
            match instruction.opcode() {
                op::LDC => self.constant(instruction.bytes[1].into())?,
                // How a method is invoked, and how far a constant is, follow from the declarations.
                op::LDC_W | op::LDC2_W | op::INVOKEVIRTUAL..=op::INVOKEDYNAMIC => {
                    self.constant(instruction.operand())?
                }
                op::GETSTATIC..=op::PUTFIELD
                | op::NEW
                | op::ANEWARRAY
                | op::CHECKCAST
                | op::INSTANCEOF
                | op::MULTIANEWARRAY => {
                    instruction.opcode().hash(&mut self.hash);
                    self.constant(instruction.operand())?;
                }
                _ if instruction.targets.is_empty() => instruction.bytes.hash(&mut self.hash),
                opcode => (opcode, &instruction.targets, &instruction.keys).hash(&mut self.hash),
            }
        }
        for handler in &body.handlers {
            (&handler.covers, handler.target).hash(&mut self.hash);
            if handler.class != 0 {
                self.constant(handler.class)?;
            }
        }
        self.open.pop();
        Ok(())
    }

    fn constant(&mut self, index: u16) -> Parsed<()> {
        let (pool, methods) = (self.constants.pool, self.methods);
        let item = pool.item(index)?;
        match item {
            Item::Class(_) => self.shape.types.push(pool.class(index)?),
            Item::FieldRef(_) | Item::MethodRef(_) | Item::InterfaceMethodRef(_) => {
                let member = self.constants.member(index)?;
                let is_lambda = |it: &&MethodInfo| {
                    it.name == member.name && it.access.has(Access::SYNTHETIC) && !it.access.has(Access::BRIDGE)
                };
                match methods.iter().find(is_lambda) {
                    Some(lambda) => self.method(lambda)?,
                    None => self.shape.names.push(member.name),
                }
            }
            Item::MethodHandle(handle) => self.constant(handle.reference.as_u16())?,
            Item::InvokeDynamic(dynamic) => {
                let bootstrap = self.bootstraps.get(usize::from(dynamic.bootstrap_method_attr));
                bootstrap.into_iter().flatten().try_for_each(|&argument| self.constant(argument))?;
            }
            Item::MethodType(_) | Item::Dynamic(_) => {}
            _ => pool.constant(index, 0)?.as_str().hash(&mut self.hash),
        }
        // A class may turn into an interface with no change to the code that calls it.
        if !matches!(item, Item::MethodRef(_) | Item::InterfaceMethodRef(_)) {
            std::mem::discriminant(item).hash(&mut self.hash);
        }
        Ok(())
    }
}
