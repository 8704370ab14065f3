//! Classes that come from class files, and those that are missing.

use std::sync::{Arc, OnceLock};

use super::class::{Field, Header, Members, Method, Origin, Shape};
use super::table::{Declarations, Table};
use super::ty::{ClassId, Type, VariableId};
use crate::classfile::{self, Access, ClassFile, ClassType, package_of};
use crate::java::source::{ClassKind, Constant, Flags, Nesting, Primitive};
use crate::symbol::{Symbol, sym};

const SHARED_FLAGS: [(u16, Flags); 6] = [
    (Access::PUBLIC, Flags::PUBLIC),
    (Access::PROTECTED, Flags::PROTECTED),
    (Access::PRIVATE, Flags::PRIVATE),
    (Access::STATIC, Flags::STATIC),
    (Access::FINAL, Flags::FINAL),
    (Access::ABSTRACT, Flags::ABSTRACT),
];
const FIELD_FLAGS: [(u16, Flags); 3] =
    [(Access::VOLATILE, Flags::VOLATILE), (Access::TRANSIENT, Flags::TRANSIENT), (Access::ENUM, Flags::ENUM_CONSTANT)];
const METHOD_FLAGS: [(u16, Flags); 3] =
    [(Access::SYNCHRONIZED, Flags::SYNCHRONIZED), (Access::VARARGS, Flags::VARARGS), (Access::NATIVE, Flags::NATIVE)];

fn flags(access: Access, special: &[(u16, Flags)]) -> Flags {
    SHARED_FLAGS.iter().chain(special).fold(Flags::NONE, |flags, &(bit, flag)| flags | flag.when(access.has(bit)))
}

fn constant(text: &str, ty: &Type) -> Option<Constant> {
    Some(match ty.primitive() {
        None => Constant::Text(text.into()),
        Some(Primitive::Boolean) => Constant::Boolean(text == "true"),
        Some(Primitive::Char) => Constant::Integral(Primitive::Char, u32::from(text.chars().next()?).into()),
        Some(ty @ (Primitive::Float | Primitive::Double)) => Constant::Floating(ty, text.parse().ok()?),
        Some(ty) => Constant::Integral(ty, text.parse().ok()?),
    })
}

/// Turns the types of one class file into the table's.
struct Reader<'t, 'a> {
    table: &'t Table<'a>,
    class: ClassId,
    of_method: &'t [VariableId],
}

impl Table<'_> {
    pub(super) fn class_file(&self, id: ClassId) -> Option<&ClassFile> {
        let class = self.class(id);
        match &class.origin {
            Origin::Compiled => match self.inputs[class.input?].declarations {
                Declarations::Compiled(file) => Some(file),
                Declarations::Source(_) => None,
            },
            Origin::Library(library, file) => {
                file.get_or_init(|| self.classpath.find(*library, class.name.as_str()).map(Box::new)).as_deref()
            }
            _ => None,
        }
    }

    pub(super) fn compiled_shape(&self, id: ClassId) -> Shape {
        let file = self.class_file(id);
        let name = file.map_or(self.name(id), |file| file.name).as_str();
        let last_part = |separators: &[char]| Symbol::intern(name.rsplit(separators).next().unwrap_or(name));
        let mut shape = Shape {
            simple_name: last_part(if file.is_some() { &['.'] } else { &['.', '$'] }),
            package: Symbol::intern(package_of(name)),
            flags: Flags::PUBLIC,
            ..Shape::default()
        };
        let Some(file) = file else { return shape };
        let named = |name: Symbol| self.class_named_by(id, name.as_str());
        shape.flags = flags(file.access, &[]) | Flags::SEALED.when(!file.permitted.is_empty());
        // A damaged file must not make a class its own outer class.
        if let Some(nesting) = file.nesting.as_ref().filter(|nesting| nesting.outer.as_str().len() < name.len()) {
            shape.simple_name = nesting.simple_name.unwrap_or(sym!(""));
            shape.outer = Some(named(nesting.outer));
            shape.nesting = nesting.kind;
        }
        shape.kind = match file.access {
            access if access.has(Access::ANNOTATION) => ClassKind::Annotation,
            access if access.has(Access::INTERFACE) => ClassKind::Interface,
            access if access.has(Access::ENUM) && shape.nesting != Nesting::Anonymous => ClassKind::Enum,
            _ if file.record_components.is_some() => ClassKind::Record,
            _ => ClassKind::Class,
        };
        if shape.nesting == Nesting::Anonymous {
            // Compilers disagree on these, and the language gives it none.
            shape.flags = Flags::NONE;
        }
        shape.member_classes = file.member_classes.iter().map(|&(simple, binary)| (simple, named(binary))).collect();
        self.add_parameters(id, &mut shape, file.type_parameters.iter().map(|parameter| parameter.name));
        shape
    }

    pub(super) fn add_parameters(&self, id: ClassId, shape: &mut Shape, own: impl Iterator<Item = Symbol>) {
        let is_inner = shape.nesting == Nesting::Member && !shape.flags.has(Flags::STATIC);
        let inherited = shape.outer.filter(|_| is_inner).map_or(&[][..], |outer| &self.shape(outer).parameters);
        shape.inherited_parameters = inherited.len();
        shape.parameters = inherited.iter().copied().chain(own.map(|name| self.add_variable(name, id))).collect();
    }

    pub(super) fn compiled_header(&self, class: ClassId) -> Header {
        let Some(file) = self.class_file(class) else {
            return Header { superclass: (class != self.known.object).then(|| self.object()), interfaces: Vec::new() };
        };
        let reader = Reader { table: self, class, of_method: &[] };
        reader.bound(self.shape(class).own_parameters(), &file.type_parameters);
        let superclass = file.superclass.as_ref().filter(|_| !file.access.has(Access::INTERFACE));
        Header {
            superclass: superclass.map(|ty| reader.class_type(ty)),
            interfaces: file.interfaces.iter().map(|ty| reader.class_type(ty)).collect(),
        }
    }

    pub(super) fn compiled_members(&self, class: ClassId) -> Members {
        let Some(file) = self.class_file(class) else { return Members::default() };
        let reader = Reader { table: self, class, of_method: &[] };
        let field = |field: &classfile::Field| {
            let ty = reader.declared(&field.declared, field.erased);
            let constant = OnceLock::from(field.constant.and_then(|text| constant(text.as_str(), &ty)));
            let is_component = file.record_components.as_ref().is_some_and(|names| names.contains(&field.name));
            let flags = flags(field.access, &FIELD_FLAGS) | Flags::IMPLICIT.when(is_component);
            Field { constant, ..Field::new(class, field.name, flags, ty) }
        };
        let methods = file.methods.iter().map(|method| self.compiled_method(class, method)).collect();
        Members::new(file.fields.iter().map(field).collect(), methods)
    }

    fn compiled_method(&self, class: ClassId, method: &classfile::Method) -> Method {
        let variables: Box<[VariableId]> =
            method.type_parameters.iter().map(|it| self.add_variable(it.name, class)).collect();
        let reader = Reader { table: self, class, of_method: &variables };
        reader.bound(&variables, &method.type_parameters);
        let shape = self.shape(class);
        let mut flags = flags(method.access, &METHOD_FLAGS);
        flags |= Flags::DEFAULT
            .when(shape.kind.is_interface() && !flags.has(Flags::ABSTRACT | Flags::STATIC | Flags::PRIVATE));
        let is_of_enums = shape.kind == ClassKind::Enum
            && matches!(
                (method.name.as_str(), &method.erased_parameters[..]),
                ("values", []) | ("valueOf", [_]) if method.erased_parameters.iter().all(|it| *it == sym!("java.lang.String"))
            );
        flags |=
            Flags::IMPLICIT.when(is_of_enums || (shape.nesting == Nesting::Anonymous && method.name == sym!("<init>")));
        let parameters = method.parameters.iter().zip(&method.erased_parameters);
        let parameters = parameters.map(|(ty, &erased)| reader.declared(ty, erased)).collect();
        let result = reader.declared(&method.result, method.erased_result);
        let throws = method.throws.iter().map(|ty| reader.ty(ty)).collect();
        Method { variables, result, throws, ..Method::new(class, method.name, flags, parameters) }
    }

    /// A type in the code of `class`. The type variables of its methods are unknown.
    pub fn compiled_type(&self, class: ClassId, ty: &classfile::Type) -> Type {
        Reader { table: self, class, of_method: &[] }.ty(ty)
    }
}

/// The type with an erased name such as `int[]`.
pub(super) fn type_named(name: &str, class_named: impl FnOnce(&str) -> ClassId) -> Type {
    let element = name.trim_end_matches("[]");
    let ty = Primitive::named(element).map_or_else(|| Type::plain(class_named(element)), Type::Primitive);
    (0..(name.len() - element.len()) / 2).fold(ty, |element, _| element.array())
}

impl Reader<'_, '_> {
    fn bound(&self, variables: &[VariableId], parameters: &[classfile::TypeParameter]) {
        let bounds = parameters.iter().map(|parameter| parameter.bounds.iter().map(|bound| self.ty(bound)).collect());
        self.table.set_bounds(variables, bounds);
    }

    /// A local class may use the type variables of a method that its class file does not describe.
    fn declared(&self, ty: &classfile::Type, erased: Symbol) -> Type {
        let ty = self.ty(ty);
        let is_unknown =
            std::iter::successors(Some(&ty), |ty| ty.parts().first().filter(|_| matches!(ty, Type::Array(_))))
                .any(|ty| matches!(ty, Type::Unknown));
        if is_unknown { type_named(erased.as_str(), |name| self.table.class_named_by(self.class, name)) } else { ty }
    }

    fn ty(&self, ty: &classfile::Type) -> Type {
        match ty {
            classfile::Type::Primitive(name) => Primitive::named(name.as_str()).map_or(Type::Unknown, Type::Primitive),
            classfile::Type::Class(class) => self.class_type(class),
            classfile::Type::Array(element) => self.ty(element).array(),
            classfile::Type::Variable(name) => {
                let declared = self.of_method.iter().chain(self.table.shape(self.class).parameters.iter().rev());
                declared
                    .copied()
                    .find(|&it| self.table.variable(it).name == *name)
                    .map_or(Type::Unknown, Type::Variable)
            }
            classfile::Type::Wildcard => Type::Wildcard,
            classfile::Type::Extends(bound) => Type::Extends(Arc::new(self.ty(bound))),
            classfile::Type::Super(bound) => Type::Super(Arc::new(self.ty(bound))),
        }
    }

    fn class_type(&self, ty: &ClassType) -> Type {
        let mut arguments = Vec::new();
        for level in std::iter::successors(Some(ty), |level| level.outer.as_deref()) {
            arguments.splice(..0, level.arguments.iter().map(|argument| self.ty(argument)));
        }
        let class = self.table.class_named_by(self.class, ty.name.as_str());
        Type::Class(class, (!arguments.is_empty()).then(|| arguments.into()))
    }
}
