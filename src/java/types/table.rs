//! The table itself: its classes, and what they are called in facts.

use std::sync::{OnceLock, RwLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::class::{Class, Field, Header, Members, Method, Origin, Shape, Variable};
use super::file_scope::FileScope;
use super::ty::{ClassId, Type, VariableId};
use crate::classfile::{ClassFile, ClassPath};
use crate::facts::names::primitive_name;
use crate::java::source::{Outline, Primitive};
use crate::symbol::Symbol;

#[derive(Clone, Copy)]
pub enum Declarations<'a> {
    Source(&'a Outline),
    Compiled(&'a ClassFile),
}

/// A source file or a class file.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub declarations: Declarations<'a>,
    pub file: Symbol,
    /// A place in the list of modules.
    pub module: usize,
    pub source_set: Symbol,
    /// It serves resolution only, as the class path does.
    pub is_library: bool,
}

pub struct Module {
    pub name: Symbol,
    /// Where a name that several modules declare is looked for after this one, nearest first.
    pub dependencies: Vec<usize>,
    /// A build says what it depends on.
    pub is_of_build: bool,
}

/// The classes that the language itself refers to.
#[derive(Default)]
pub struct Known {
    pub object: ClassId,
    pub string: ClassId,
    pub class: ClassId,
    pub iterable: ClassId,
    pub cloneable: ClassId,
    pub serializable: ClassId,
    /// In the order of [`Primitive::ALL`].
    pub boxes: [ClassId; 9],
}

pub struct Table<'a> {
    pub(super) inputs: &'a [Input<'a>],
    pub(super) modules: &'a [Module],
    pub(super) classpath: &'a ClassPath,
    pub(super) classes: boxcar::Vec<Class>,
    pub(super) variables: boxcar::Vec<Variable>,
    /// For each input.
    pub(super) files: Vec<FileScope>,
    /// The inputs' classes by binary name.
    pub(super) declared: FxHashMap<&'static str, SmallVec<[ClassId; 1]>>,
    /// All other names, each as the JDK's class or as a missing one. Libraries have versions of these.
    pub(super) external: RwLock<FxHashMap<&'static str, ClassId>>,
    pub known: Known,
}

impl<'a> Table<'a> {
    pub fn new(inputs: &'a [Input<'a>], modules: &'a [Module], classpath: &'a ClassPath) -> Self {
        let (classes, variables, files, declared, external, known) = Default::default();
        let mut table = Self { inputs, modules, classpath, classes, variables, files, declared, external, known };
        table.enter_inputs();
        let named = |name: &str| table.class_named(None, name);
        table.known = Known {
            object: named("java.lang.Object"),
            string: named("java.lang.String"),
            class: named("java.lang.Class"),
            iterable: named("java.lang.Iterable"),
            cloneable: named("java.lang.Cloneable"),
            serializable: named("java.io.Serializable"),
            boxes: Primitive::ALL.map(|primitive| named(primitive.box_name())),
        };
        // Headers can depend on each other in circles, so one thread resolves them, in a fixed order.
        for (input, file) in inputs.iter().zip(&table.files) {
            if let Declarations::Source(outline) = input.declarations {
                table.shape_source_classes(&outline.classes, file, outline.package);
            }
        }
        for class in table.files.iter().flat_map(FileScope::classes) {
            table.header(class);
        }
        table.files.iter().for_each(FileScope::forget);
        table
    }

    fn enter_inputs(&mut self) {
        let names = |input: &Input<'a>| -> Vec<(Symbol, Origin)> {
            match input.declarations {
                Declarations::Source(outline) => {
                    outline.classes.iter().map(|it| it.binary_name).zip((0..).map(Origin::Source)).collect()
                }
                Declarations::Compiled(file) => vec![(file.name, Origin::Compiled)],
            }
        };
        // The one module that declares each name, or none where there are several.
        let mut owners = FxHashMap::<Symbol, Option<usize>>::default();
        for input in self.inputs.iter().filter(|input| !input.is_library) {
            for (name, _) in names(input) {
                owners.entry(name).or_insert(Some(input.module)).take_if(|owner| *owner != input.module);
            }
        }
        for (index, input) in self.inputs.iter().enumerate() {
            let first = self.classes.count() as u32;
            for (binary_name, origin) in names(input) {
                let name = match owners.get(&binary_name) {
                    Some(None) => Symbol::intern(&format!("{binary_name}@{}", self.modules[input.module].name)),
                    _ => binary_name,
                };
                let class = self.add_class(name, origin, Some(index));
                self.declared.entry(binary_name.as_str()).or_default().push(class);
            }
            self.files.push(FileScope::new(first..self.classes.count() as u32));
        }
    }

    pub(super) fn add_class(&self, name: Symbol, origin: Origin, input: Option<usize>) -> ClassId {
        ClassId::at(self.classes.push(Class::new(name, origin, input)) as u32)
    }

    pub(super) fn add_variable(&self, name: Symbol, owner: ClassId) -> VariableId {
        VariableId(self.variables.push(Variable { name, owner, bound: OnceLock::new() }) as u32)
    }

    pub(super) fn class(&self, id: ClassId) -> &Class {
        let class = &self.classes[id.index as usize];
        let Some(view) = usize::from(id.version).checked_sub(1) else { return class };
        let version = class.versions.get().and_then(|versions| versions[view].get()?.as_deref());
        version.expect("a version is entered before it has an id")
    }

    pub(super) fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }

    pub fn is_missing(&self, class: ClassId) -> bool {
        matches!(self.class(class).origin, Origin::Missing)
    }

    pub fn input(&self, index: usize) -> &Input<'a> {
        &self.inputs[index]
    }

    pub fn input_count(&self) -> usize {
        self.inputs.len()
    }

    /// The name of an input's module.
    pub fn module_of(&self, input: usize) -> Symbol {
        self.modules[self.inputs[input].module].name
    }

    /// The classes of an input, in the order of its outline.
    pub fn classes_of(&self, input: usize) -> impl Iterator<Item = ClassId> {
        self.files[input].classes()
    }

    pub fn shape(&self, class: ClassId) -> &Shape {
        self.class(class).shape.get_or_init(|| self.compiled_shape(class))
    }

    pub fn header(&self, id: ClassId) -> &Header {
        static NOT_YET: Header = Header { superclass: None, interfaces: Vec::new() };
        let class = self.class(id);
        match class.origin {
            Origin::Source(at) if class.header.get().is_none() => {
                self.resolve_header(id, self.declaration(id, at), None)
            }
            Origin::Source(_) | Origin::Local(_) => {}
            _ => return class.header.get_or_init(|| self.compiled_header(id)),
        }
        class.header.get().unwrap_or(&NOT_YET)
    }

    pub fn members(&self, id: ClassId) -> &Members {
        static NOT_YET: OnceLock<Members> = OnceLock::new();
        let class = self.class(id);
        match class.origin {
            Origin::Source(at) => class.members.get_or_init(|| self.source_members(id, self.declaration(id, at), None)),
            Origin::Local(_) => class.members.get().unwrap_or_else(|| NOT_YET.get_or_init(Members::default)),
            _ => class.members.get_or_init(|| self.compiled_members(id)),
        }
    }

    pub fn object(&self) -> Type {
        Type::plain(self.known.object)
    }

    pub fn boxed(&self, primitive: Primitive) -> Type {
        Type::plain(self.known.boxes[primitive as usize])
    }

    pub fn name(&self, class: ClassId) -> Symbol {
        self.class(class).name
    }

    /// The name of a type's erasure. None for an unknown type and for that of `null`.
    pub fn type_name(&self, ty: &Type) -> Option<Symbol> {
        match self.erasure(ty) {
            Type::Class(class, _) => Some(self.name(class)),
            Type::Primitive(primitive) => Some(primitive_name(primitive as usize)),
            Type::Array(element) => Some(Symbol::intern(&format!("{}[]", self.type_name(&element)?))),
            _ => None,
        }
    }

    /// For a type in a declaration, which is unknown only after a syntax error.
    pub fn declared_name(&self, ty: &Type) -> Symbol {
        self.type_name(ty).unwrap_or_else(|| self.name(self.known.object))
    }

    pub fn field_fact_name(&self, field: &Field) -> Symbol {
        *field.fact_name.get_or_init(|| Symbol::intern(&format!("{}#{}", self.name(field.owner), field.name)))
    }

    pub fn method_fact_name(&self, method: &Method) -> Symbol {
        *method.fact_name.get_or_init(|| {
            let parameters = method.parameters.iter().map(|ty| self.declared_name(ty)).format(",");
            Symbol::intern(&format!("{}#{}({parameters})", self.name(method.owner), method.name))
        })
    }

    pub fn signature(&self, method: &Method) -> Symbol {
        Symbol::intern(&self.method_fact_name(method).as_str()[self.name(method.owner).as_str().len() + 1..])
    }
}
