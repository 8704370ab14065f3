//! From the bytes of a class file to its declarations.

use std::ops::Range;

use noak::reader::cpool::Item;

use super::model::{Access, Annotations, ClassFile, Enclosure, Field, Method, Nesting, Type, package_of};
use super::pool::{Attributes, CodeAttribute, Parsed, Pool};
use super::signature::{self, name_of, plain_class};
use super::{annotation, module};
use crate::symbol::{Symbol, sym};

const MANDATED: u16 = 0x8000;

impl ClassFile {
    /// Any version is read: attributes that we do not know are passed over.
    pub fn parse(bytes: &[u8]) -> Parsed<Self> {
        let raw = noak::reader::Class::new(bytes)?;
        let pool = Pool::new(raw.pool(), bytes)?;
        let attributes = pool.attributes(raw.attributes())?;
        let name = pool.class(raw.this_class().as_u16())?;
        let interfaces = raw.interfaces().into_iter().map(|index| Ok(plain_class(pool.class(index?.as_u16())?)));
        let components = record_components(&pool, &attributes)?;
        let permitted = attributes.get("PermittedSubclasses").map(|mut table| table.list(|row| pool.class(row.u16()?)));
        let mut class = Self {
            name,
            // 0x20 on a class is ACC_SUPER, not `synchronized`.
            access: access(raw.access_flags().bits() & !Access::SYNCHRONIZED, &attributes),
            superclass: raw.super_class().map(|index| pool.class(index.as_u16())).transpose()?.map(plain_class),
            interfaces: interfaces.collect::<Parsed<_>>()?,
            annotations: annotation::of_declaration(&pool, &attributes)?,
            record_components: components.as_ref().map(|all| all.iter().map(|component| component.0).collect()),
            permitted: permitted.transpose()?.unwrap_or_default(),
            module: attributes.get("Module").map(|table| module::read(&pool, table)).transpose()?,
            file: source_file(name, &pool, &attributes)?,
            ..Self::default()
        };
        if let Some((parameters, mut supertypes)) = generic(&pool, &attributes, signature::class)
            && supertypes.len() == class.interfaces.len() + 1
        {
            class.superclass = Some(supertypes.remove(0));
            (class.type_parameters, class.interfaces) = (parameters, supertypes);
        }
        class.read_nesting(&pool, &attributes)?;

        let mut captures = Captures::default();
        for field in raw.fields() {
            let field = field?;
            let attributes = pool.attributes(field.attributes())?;
            let (name, access) =
                (pool.symbol(field.name().as_u16())?, access(field.access_flags().bits(), &attributes));
            if access.has(Access::SYNTHETIC) {
                captures.outer |= name.as_str().starts_with("this$");
                captures.locals += usize::from(name.as_str().starts_with("val$"));
            } else {
                let descriptor = pool.text(field.descriptor().as_u16())?;
                class.fields.push(read_field(&pool, &attributes, name, access, &descriptor)?);
            }
        }
        for (name, Annotations { own, other, .. }) in components.into_iter().flatten() {
            if let Some(field) = class.fields.iter_mut().find(|field| field.name == name) {
                field.annotations.other.extend(own.into_iter().chain(other));
            }
        }
        for method in raw.methods() {
            let method = method?;
            let attributes = pool.attributes(method.attributes())?;
            let access = access(method.access_flags().bits(), &attributes);
            if !access.has(Access::SYNTHETIC | Access::BRIDGE) && !only_enables_assertions(&pool, &attributes, access) {
                let (name, descriptor) =
                    (pool.symbol(method.name().as_u16())?, pool.symbol(method.descriptor().as_u16())?);
                let method = class.read_method(&pool, &attributes, (name, descriptor), access, captures)?;
                class.methods.push(method);
            }
        }
        Ok(class)
    }

    fn read_nesting(&mut self, pool: &Pool, attributes: &Attributes) -> Parsed<()> {
        let Some(mut table) = attributes.get("InnerClasses") else { return Ok(()) };
        for [inner, outer, name, flags] in table.list(|row| Ok([row.u16()?, row.u16()?, row.u16()?, row.u16()?]))? {
            let inner = pool.class(inner)?;
            let outer = (outer != 0).then(|| pool.class(outer)).transpose()?;
            let simple_name = (name != 0).then(|| pool.symbol(name)).transpose()?.filter(|name| *name != sym!(""));
            if inner != self.name {
                self.member_classes.extend(simple_name.filter(|_| outer == Some(self.name)).map(|name| (name, inner)));
                continue;
            }
            self.access = Access(flags | self.access.0 & Access::SYNTHETIC);
            let kind = match (simple_name, outer) {
                (None, _) => Nesting::Anonymous,
                (_, None) => Nesting::Local,
                _ => Nesting::Member,
            };
            let (outer, method) = match attributes.get("EnclosingMethod") {
                Some(mut enclosing) => {
                    let (class, method) = (pool.class(enclosing.u16()?)?, enclosing.u16()?);
                    (Some(class), (method != 0).then(|| pool.name_and_type(method)).transpose()?)
                }
                // Before Java 5 only the name tells where a local class stands.
                None => {
                    (outer.or_else(|| inner.as_str().rsplit_once('$').map(|(outer, _)| Symbol::intern(outer))), None)
                }
            };
            self.nesting =
                outer.filter(|outer| *outer != inner).map(|outer| Enclosure { kind, outer, simple_name, method });
        }
        Ok(())
    }

    fn read_method<'a>(
        &self,
        pool: &Pool<'_, 'a>,
        attributes: &Attributes<'a>,
        (name, descriptor): (Symbol, Symbol),
        access: Access,
        captures: Captures,
    ) -> Parsed<Method> {
        let mut plain = signature::method(descriptor.as_str())?;
        let generic = generic(pool, attributes, signature::method);
        let code = attributes.get("Code").map(|cursor| CodeAttribute::read(pool, cursor)).transpose()?;
        let (mut hidden_before, count) = (0, plain.parameters.len());
        if name == sym!("<init>") {
            let is_local = self.nesting.as_ref().is_some_and(|it| it.kind != Nesting::Member);
            let written = is_local.then(|| written_parameters(&plain.parameters, attributes, code.as_ref())).flatten();
            let written = written.unwrap_or(0..count);
            let after = captures.locals.max(count - written.end).min(count);
            hidden_before =
                self.hidden_before(&plain.parameters, attributes, captures).max(written.start).min(count - after);
            // The generic signature of a local class's constructor has only the written parameters.
            if let Some(generic) = generic.as_ref().filter(|generic| generic.parameters.len() + after + 1 == count) {
                hidden_before = count - after - generic.parameters.len();
            }
            plain.parameters.truncate(count - after);
            plain.parameters.drain(..hidden_before);
        }
        let written = hidden_before..hidden_before + plain.parameters.len();
        let (erased_parameters, erased_result) =
            (plain.parameters.iter().map(name_of).collect(), name_of(&plain.result));
        let mut declared =
            generic.filter(|generic| generic.parameters.len() == plain.parameters.len()).unwrap_or(plain);
        if let Some(mut exceptions) = attributes.get("Exceptions").filter(|_| declared.throws.is_empty()) {
            declared.throws = exceptions.list(|row| Ok(Type::Class(plain_class(pool.class(row.u16()?)?))))?;
        }
        // Newer compilers make the constructor of an enum constant's body private; the language gives it no modifier.
        let is_of_anonymous =
            name == sym!("<init>") && self.nesting.as_ref().is_some_and(|it| it.kind == Nesting::Anonymous);
        Ok(Method {
            name,
            access: if is_of_anonymous { Access(access.0 & !Access::PRIVATE) } else { access },
            descriptor,
            type_parameters: declared.type_parameters,
            parameters: declared.parameters,
            erased_parameters,
            hidden_before: hidden_before as u8,
            result: declared.result,
            erased_result,
            throws: declared.throws,
            annotations: annotation::of_declaration(pool, attributes)?,
            parameter_annotations: annotation::on_parameters(pool, attributes, written.clone(), count)?,
            parameter_names: parameter_names(pool, attributes, written).unwrap_or_default(),
            default: annotation::default(pool, attributes)?,
            line: code.and_then(|code| code.lines().next()).map_or(0, |(_, line)| line.into()),
        })
    }

    /// How many of a constructor's first parameters the compiler added.
    fn hidden_before(&self, parameters: &[Type], attributes: &Attributes, captures: Captures) -> usize {
        if self.access.has(Access::ENUM) {
            return 2;
        }
        let Some(nesting) = &self.nesting else { return 0 };
        if parameters.first().is_none_or(|first| !matches!(first, Type::Class(_))) || self.record_components.is_some() {
            return 0;
        }
        let takes_outer = name_of(&parameters[0]) == nesting.outer;
        if nesting.kind == Nesting::Member {
            return usize::from(takes_outer && !self.access.has(Access::STATIC));
        }
        // Since Java 18 an outer instance that is never used has a parameter but no field.
        let marked = attributes.get("MethodParameters").is_some_and(|mut table| {
            table.take(3).and_then(|_| table.u16()).is_ok_and(|flags| flags & (MANDATED | Access::SYNTHETIC) != 0)
        });
        usize::from(captures.outer || takes_outer && marked)
    }
}

/// The hidden fields of a nested class, each of which its constructors take a parameter for.
#[derive(Clone, Copy, Default)]
struct Captures {
    outer: bool,
    locals: usize,
}

/// Which of a constructor's parameters its source has, if the class file says so. A captured variable that only the
/// constructor uses may have no field to tell of it.
fn written_parameters(
    parameters: &[Type],
    attributes: &Attributes,
    code: Option<&CodeAttribute>,
) -> Option<Range<usize>> {
    let by_flags = || {
        let rows = attributes.get("MethodParameters")?.0.get(1..)?.as_chunks().0.iter();
        let flags = rows.map(|&[_, _, high, low]| u16::from_be_bytes([high, low]));
        Some(flags.map(|flags| flags & Access::SYNTHETIC == 0).collect())
            .filter(|all: &Vec<bool>| all.len() == parameters.len())
    };
    let by_names = || {
        let rows = code?.attributes.get("LocalVariableTable")?.0.get(2..)?.as_chunks::<10>().0;
        let is_named = |slot: usize| {
            rows.iter().any(|row| row[..2] == [0, 0] && usize::from(u16::from_be_bytes([row[8], row[9]])) == slot)
        };
        let size = |ty: &Type| if matches!(name_of(ty).as_str(), "long" | "double") { 2 } else { 1 };
        let slots = parameters.iter().scan(1, |next, ty| Some(std::mem::replace(next, *next + size(ty))));
        is_named(0).then(|| slots.map(is_named).collect())
    };
    let is_written: Vec<bool> = by_flags().or_else(by_names)?;
    let end = is_written.iter().rposition(|&it| it).map_or(is_written.len(), |last| last + 1);
    Some(is_written.iter().position(|&it| it).unwrap_or(end)..end)
}

fn parameter_names(pool: &Pool, attributes: &Attributes, written: Range<usize>) -> Option<Vec<Symbol>> {
    let rows = attributes.get("MethodParameters")?.0.get(1..)?.as_chunks().0.get(written)?;
    rows.iter().map(|&[high, low, _, _]| pool.symbol(u16::from_be_bytes([high, low])).ok()).collect()
}

/// Before Java 5, `synthetic` was an attribute and not a flag.
pub(super) fn access(flags: u16, attributes: &Attributes) -> Access {
    Access(flags | attributes.get("Synthetic").map_or(0, |_| Access::SYNTHETIC))
}

/// Whether this is a static initialiser that the compiler wrote for the sake of `assert` alone.
fn only_enables_assertions<'a>(pool: &Pool<'_, 'a>, attributes: &Attributes<'a>, access: Access) -> bool {
    let code = attributes.get("Code").filter(|_| access.0 == Access::STATIC);
    let Some(Ok(code)) = code.map(|cursor| CodeAttribute::read(pool, cursor)) else { return false };
    // A class sets the flag after asking its `Class`; an interface reads that of a helper class.
    let (&[0x12, _, 0xb6, _, _, 0x9a, 0, 7, 4, 0xa7, 0, 4, 3, 0xb3, high, low, 0xb1]
    | &[0x13, _, _, 0xb6, _, _, 0x9a, 0, 7, 4, 0xa7, 0, 4, 3, 0xb3, high, low, 0xb1]
    | &[0xb2, high, low, 0x99, 0, 3, 0xb1]) = code.instructions
    else {
        return false;
    };
    let Ok(Item::FieldRef(field)) = pool.item(u16::from_be_bytes([high, low])) else { return false };
    pool.name_and_type(field.name_and_type.as_u16()).is_ok_and(|(name, _)| name == sym!("$assertionsDisabled"))
}

/// The JVM does not check generic signatures and obfuscators spoil them, so a bad one counts as none.
fn generic<T>(pool: &Pool, attributes: &Attributes, read: impl Fn(&str) -> Parsed<T>) -> Option<T> {
    read(&pool.text(attributes.get("Signature")?.u16().ok()?).ok()?).ok()
}

fn read_field(pool: &Pool, attributes: &Attributes, name: Symbol, access: Access, descriptor: &str) -> Parsed<Field> {
    let plain = signature::field(descriptor)?;
    let constant =
        attributes.get("ConstantValue").map(|mut value| pool.constant(value.u16()?, descriptor.as_bytes()[0]));
    Ok(Field {
        name,
        access,
        erased: name_of(&plain),
        declared: generic(pool, attributes, signature::field).unwrap_or(plain),
        constant: constant.transpose()?,
        annotations: annotation::of_declaration(pool, attributes)?,
    })
}

fn record_components<'a>(
    pool: &Pool<'_, 'a>,
    attributes: &Attributes<'a>,
) -> Parsed<Option<Vec<(Symbol, Annotations)>>> {
    let Some(mut record) = attributes.get("Record") else { return Ok(None) };
    let components = record.list(|component| {
        let (name, _descriptor) = (pool.symbol(component.u16()?)?, component.u16()?);
        Ok((name, annotation::of_declaration(pool, &pool.nested_attributes(component)?)?))
    });
    components.map(Some)
}

fn source_file(class: Symbol, pool: &Pool, attributes: &Attributes) -> Parsed<Symbol> {
    let Some(mut attribute) = attributes.get("SourceFile") else {
        return Ok(Symbol::intern(&format!("{}.class", class.as_str().replace('.', "/"))));
    };
    let name = pool.text(attribute.u16()?)?;
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let folders = package_of(class.as_str()).replace('.', "/");
    Ok(Symbol::intern(&if folders.is_empty() { name.to_owned() } else { format!("{folders}/{name}") }))
}
