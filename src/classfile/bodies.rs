//! The code of a class file, the compiler's own methods included, and the constants that it refers to.

use noak::reader::cpool::{self, Item, MethodKind};

use super::annotation::{self, Position};
use super::code::{Code, Invoke};
use super::model::{Access, Annotation, Method};
use super::parse::access;
use super::pool::{CodeAttribute, Cursor, Parsed, Pool, malformed};
use crate::symbol::Symbol;

/// A field or method as an instruction names it. `owner` may only have inherited it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub owner: Symbol,
    pub name: Symbol,
    pub descriptor: Symbol,
}

pub struct Body<'a> {
    pub name: Symbol,
    pub descriptor: Symbol,
    pub access: Access,
    pub(super) code: Cursor<'a>,
    /// The type annotations of a lambda's parameters, which no declaration holds.
    pub(super) annotations: Vec<(Position, Annotation)>,
}

/// An `invokedynamic`.
pub struct Dynamic {
    pub bootstrap: Reference,
    /// Indexes into the pool.
    pub arguments: Vec<u16>,
    pub name: Symbol,
    pub descriptor: Symbol,
}

pub struct Bodies<'p, 'a> {
    pub pool: Pool<'p, 'a>,
    /// 52 is Java 8.
    pub version: u16,
    pub methods: Vec<Body<'a>>,
    /// Each method handle with its arguments.
    bootstraps: Vec<(u16, Vec<u16>)>,
    /// The classes that attributes list as thrown, permitted, enclosing or of the same nest.
    pub(super) listed: Vec<u16>,
    /// Each with its outer class, or 0.
    pub(super) inner_classes: Vec<[u16; 2]>,
}

impl<'a> Bodies<'_, 'a> {
    pub fn read<T>(bytes: &'a [u8], with: impl FnOnce(&Bodies<'_, 'a>) -> Parsed<T>) -> Parsed<T> {
        let raw = noak::reader::Class::new(bytes)?;
        let pool = Pool::new(raw.pool(), bytes)?;
        let (mut methods, mut listed) = (Vec::new(), Vec::new());
        for method in raw.methods() {
            let method = method?;
            let attributes = pool.attributes(method.attributes())?;
            if let Some(mut table) = attributes.get("Exceptions") {
                listed.extend(table.list(Cursor::u16)?);
            }
            if let Some(code) = attributes.get("Code") {
                let (name, descriptor) =
                    (pool.symbol(method.name().as_u16())?, pool.symbol(method.descriptor().as_u16())?);
                let access = access(method.access_flags().bits(), &attributes);
                let annotations =
                    if access.has(Access::SYNTHETIC) { annotation::on_types(&pool, &attributes) } else { Vec::new() };
                methods.push(Body { name, descriptor, access, code, annotations });
            }
        }
        let attributes = pool.attributes(raw.attributes())?;
        for mut class in ["NestHost", "EnclosingMethod"].iter().filter_map(|name| attributes.get(name)) {
            listed.push(class.u16()?);
        }
        for mut table in ["NestMembers", "PermittedSubclasses"].iter().filter_map(|name| attributes.get(name)) {
            listed.extend(table.list(Cursor::u16)?);
        }
        let inner_class = |row: &mut Cursor| Ok(([row.u16()?, row.u16()?], row.take(4)?).0);
        let inner_classes = attributes.get("InnerClasses").map(|mut table| table.list(inner_class)).transpose()?;
        let bootstrap = |row: &mut Cursor| Ok((row.u16()?, row.list(Cursor::u16)?));
        let bootstraps = attributes.get("BootstrapMethods").map(|mut table| table.list(bootstrap)).transpose()?;
        with(&Bodies {
            pool,
            version: raw.version().major,
            methods,
            bootstraps: bootstraps.unwrap_or_default(),
            listed,
            inner_classes: inner_classes.unwrap_or_default(),
        })
    }

    pub fn code(&self, body: &Body<'a>) -> Parsed<Code> {
        let mut code = Code::decode(&CodeAttribute::read(&self.pool, body.code)?)?;
        // Some compilers list their own variables too, such as the `i$` of a loop.
        let is_written = |name| self.pool.text(name).is_ok_and(|name| !name.contains('$'));
        code.variables.iter_mut().for_each(|variables| variables.retain(|variable| is_written(variable.name)));
        Ok(code)
    }

    /// From the debugging information of the method's code.
    pub fn parameter_names(&self, body: &Body<'a>, method: &Method) -> Option<Vec<Symbol>> {
        let mut table = CodeAttribute::read(&self.pool, body.code).ok()?.attributes.get("LocalVariableTable")?;
        let rows = table.list(|row| Ok([row.u16()?, row.u16()?, row.u16()?, row.u16()?, row.u16()?])).ok()?;
        // Each hidden parameter before them takes one slot.
        let mut slot = u16::from(!body.access.has(Access::STATIC)) + u16::from(method.hidden_before);
        let name = |class: &Symbol| {
            let [_, _, name, ..] = rows.iter().find(|&&[start, .., own]| start == 0 && own == slot)?;
            slot = slot.checked_add(if matches!(class.as_str(), "long" | "double") { 2 } else { 1 })?;
            self.pool.symbol(*name).ok()
        };
        method.erased_parameters.iter().map(name).collect()
    }

    pub fn reference(&self, index: u16) -> Parsed<Reference> {
        let (Item::FieldRef(cpool::FieldRef { class, name_and_type })
        | Item::MethodRef(cpool::MethodRef { class, name_and_type })
        | Item::InterfaceMethodRef(cpool::InterfaceMethodRef { class, name_and_type })) = self.pool.item(index)?
        else {
            return malformed("a constant is not the field or method that it should be");
        };
        let (name, descriptor) = self.pool.name_and_type(name_and_type.as_u16())?;
        Ok(Reference { owner: self.pool.class(class.as_u16())?, name, descriptor })
    }

    /// The method that a method handle calls, and how.
    pub fn handle(&self, index: u16) -> Parsed<(Invoke, Reference)> {
        let Item::MethodHandle(handle) = self.pool.item(index)? else { return malformed("a method handle is missing") };
        let invoke = match handle.kind {
            MethodKind::InvokeStatic => Invoke::Static,
            MethodKind::InvokeSpecial | MethodKind::NewInvokeSpecial => Invoke::Special,
            _ => Invoke::Virtual,
        };
        Ok((invoke, self.reference(handle.reference.as_u16())?))
    }

    pub fn dynamic(&self, index: u16) -> Parsed<Dynamic> {
        let Item::InvokeDynamic(site) = self.pool.item(index)? else { return malformed("a dynamic call is missing") };
        let Some((handle, arguments)) = self.bootstraps.get(usize::from(site.bootstrap_method_attr)) else {
            return malformed("a bootstrap method is missing");
        };
        let (name, descriptor) = self.pool.name_and_type(site.name_and_type.as_u16())?;
        Ok(Dynamic { bootstrap: self.handle(*handle)?.1, arguments: arguments.clone(), name, descriptor })
    }

    pub fn constant(&self, index: u16) -> Parsed<Constant> {
        Ok(match self.pool.item(index)? {
            Item::Class(_) => Constant::Class(self.pool.class(index)?),
            Item::String(_) => Constant::Text(self.pool.constant(index, b's')?),
            Item::Integer(_) | Item::Long(_) | Item::Float(_) | Item::Double(_) => {
                Constant::Number(self.pool.constant(index, b'I')?)
            }
            Item::MethodType(method) => Constant::MethodType(self.pool.symbol(method.descriptor.as_u16())?),
            _ => Constant::Other,
        })
    }
}

#[derive(Clone, Copy)]
pub enum Constant {
    /// As text.
    Number(Symbol),
    Text(Symbol),
    Class(Symbol),
    /// With its descriptor.
    MethodType(Symbol),
    Other,
}
