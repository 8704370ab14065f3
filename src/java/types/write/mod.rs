//! The facts about declarations, written from the table for classes from source and from class files alike.

mod annotations;
mod libraries;
mod mentions;
mod modules;
mod sites;
mod uses;

use std::sync::LazyLock;

use super::class::{Field, Method};
use super::hierarchy::{ANCESTOR_LIMIT, Consulted};
use super::scope::Scope;
use super::table::Table;
use super::ty::ClassId;
use crate::classfile::{Annotations, ClassFile};
use crate::facts::{Facts, rows};
use crate::java::source::{ClassDecl, ClassKind, Flags, Nesting, dotted, is_info};
use crate::symbol::{Symbol, sym};

/// What an annotation on an entity stands on.
#[derive(Clone, Copy)]
pub enum Target {
    Declaration,
    Parameter(i32),
    Package(Symbol),
    Library,
}

/// Writes the facts of one input.
pub struct Writer<'w> {
    pub table: &'w Table<'w>,
    pub input: usize,
    pub facts: &'w mut Facts,
    pub consulted: &'w Consulted,
}

/// A declaration or a method body, and a line in it.
#[derive(Clone, Copy)]
pub struct Place {
    pub entity: Symbol,
    pub line: u32,
}

fn modifiers(flags: Flags) -> impl Iterator<Item = Symbol> {
    static WORDS: LazyLock<[Symbol; 12]> = LazyLock::new(|| Flags::MODIFIERS.map(Symbol::intern));
    flags.modifiers().map(|bit| WORDS[bit])
}

fn kind_name(kind: ClassKind) -> Symbol {
    match kind {
        ClassKind::Class => sym!("class"),
        ClassKind::Interface => sym!("interface"),
        ClassKind::Enum => sym!("enum"),
        ClassKind::Record => sym!("record"),
        ClassKind::Annotation => sym!("annotation"),
    }
}

impl Table<'_> {
    /// The declarations of an input that is a class file.
    pub fn write_compiled(&self, input: usize, facts: &mut Facts) {
        let mut writer = Writer { table: self, input, facts, consulted: &Consulted::default() };
        for (class, file) in self.classes_of(input).filter_map(|class| Some((class, self.class_file(class)?))) {
            writer.compiled_class(class, file);
        }
    }

    /// The supertypes that facts name: all but `Object`.
    fn direct_supertypes(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        self.header(class).supertypes().filter_map(|ty| ty.class()).filter(|&supertype| supertype != self.known.object)
    }
}

impl Writer<'_> {
    pub fn file(&self) -> Symbol {
        self.table.input(self.input).file
    }

    /// Says that a limit has cost facts of this input.
    pub fn problem(&mut self, line: u32, message: &str) {
        let (file, message) = (self.file(), Symbol::intern(message));
        self.facts.add(rows::FileProblem { file, line: line as i32, kind: sym!("syntax"), message });
    }

    pub fn imports(&mut self) {
        for import in self.table.outline(self.input).imports.iter().filter(|import| import.line > 0) {
            let [kind, name] = [import.kind.name(), &dotted(&import.path)].map(Symbol::intern);
            self.facts.add(rows::Import { file: self.file(), line: import.line as i32, kind, name });
        }
    }

    pub fn source_class(&mut self, class: ClassId, declaration: &ClassDecl) {
        let (table, entity) = (self.table, self.table.name(class));
        let (header, scope, members) = (table.header_of(class), table.scope_of(class), table.members(class));
        self.mentions(entity, header, &declaration.mentions);
        let Some(place) = self.class(class, declaration.line) else {
            let place = Place { entity, line: declaration.line };
            if let Some(package) = self.described_package(class) {
                self.source_annotations(place, header, package, &declaration.annotations, None);
            }
            return;
        };
        self.span(entity, declaration.span);
        self.source_annotations(place, header, Target::Declaration, &declaration.annotations, None);
        // Only a record's components give annotations to members that the language supplies.
        let component = |flags: Flags, target| flags.has(Flags::IMPLICIT).then_some(target);
        for (field, written) in members.fields.iter().zip(&declaration.fields) {
            let place = self.field(field, written.line);
            self.mentions(place.entity, scope, &written.mentions);
            self.span(place.entity, written.span);
            self.source_annotations(
                place,
                scope,
                Target::Declaration,
                &written.annotations,
                component(field.flags, sym!("FIELD")),
            );
            if let Some(initialiser) = written.constant.as_ref().filter(|_| table.constant(field).is_some()) {
                self.constant_uses(place.entity, scope, initialiser);
            }
        }
        for (at, method) in members.methods.iter().enumerate() {
            let written = declaration.methods.get(at);
            let line = written.map(|it| it.line).or(method.delegate.map(|(delegate, _)| delegate.line(declaration)));
            let place = self.method(method, line.unwrap_or(declaration.line));
            let Some(written) = written else { continue };
            let locals = table.named_variables(&method.variables);
            self.mentions(place.entity, Scope { locals: &locals, ..scope }, &written.mentions);
            self.span(place.entity, written.span);
            self.source_annotations(
                place,
                scope,
                Target::Declaration,
                &written.annotations,
                component(method.flags, sym!("METHOD")),
            );
            self.parameter_names(place.entity, written.parameters.iter().map(|parameter| parameter.name));
            let of_record =
                (declaration.kind == ClassKind::Record && method.is_constructor()).then_some(sym!("PARAMETER"));
            for (parameter, index) in written.parameters.iter().zip(0..) {
                self.source_annotations(place, scope, Target::Parameter(index), &parameter.annotations, of_record);
            }
            written.default.iter().for_each(|value| self.value_uses(place.entity, scope, value));
        }
    }

    fn compiled_class(&mut self, class: ClassId, file: &ClassFile) {
        let (table, members) = (self.table, self.table.members(class));
        let Some(place) = self.class(class, 0) else {
            let place = Place { entity: table.name(class), line: 0 };
            file.module.iter().for_each(|module| self.module(module));
            file.services().for_each(|service| self.linked_use(place, service, sym!("service")));
            return match self.described_package(class) {
                Some(package) => self.compiled_annotations(place, class, package, &file.annotations.own),
                None => self.compiled_annotation_uses(place, &file.annotations.own),
            };
        };
        let annotate = |this: &mut Self, place, annotations: &Annotations| {
            this.compiled_annotations(place, class, Target::Declaration, &annotations.own);
            this.compiled_annotation_uses(place, &annotations.other);
        };
        annotate(self, place, &file.annotations);
        // The compiler seals an enum whose constants have bodies.
        if table.shape(class).kind != ClassKind::Enum {
            file.permitted.iter().for_each(|&subclass| self.linked_use(place, subclass, sym!("permits")));
        }
        for (field, compiled) in members.fields.iter().zip(&file.fields) {
            let place = self.field(field, 0);
            annotate(self, place, &compiled.annotations);
        }
        for (method, compiled) in members.methods.iter().zip(&file.methods) {
            let place = self.method(method, compiled.line);
            annotate(self, place, &compiled.annotations);
            self.parameter_names(place.entity, compiled.parameter_names.iter().copied());
            for (annotations, index) in compiled.parameter_annotations.iter().zip(0..) {
                self.compiled_annotations(place, class, Target::Parameter(index), annotations);
            }
            compiled.default.iter().for_each(|value| self.compiled_value_uses(place, value));
        }
        let enclosing = || {
            let (outer, wanted) = (table.shape(class).outer?, file.nesting.as_ref()?.method?);
            let at = table.class_file(outer)?.methods.iter().position(|it| (it.name, it.descriptor) == wanted)?;
            Some(table.method_fact_name(&table.members(outer).methods[at]))
        };
        if let Some(method) = enclosing() {
            self.facts.add(rows::EnclosingMethod { class: place.entity, method });
        }
    }

    fn described_package(&self, class: ClassId) -> Option<Target> {
        let shape = self.table.shape(class);
        (shape.simple_name == sym!("package-info")).then_some(Target::Package(shape.package))
    }

    pub fn span(&mut self, entity: Symbol, lines: Option<[u32; 2]>) {
        if let Some([first, last]) = lines {
            self.facts.add(rows::Span { entity, first_line: first as i32, last_line: last as i32 });
        }
    }

    pub fn parameter_names(&mut self, method: Symbol, names: impl IntoIterator<Item = Symbol>) {
        names
            .into_iter()
            .zip(0..)
            .for_each(|(name, index)| self.facts.add(rows::ParameterName { method, index, name }));
    }

    fn constant(&mut self, member: &Field) {
        if let Some(constant) = self.table.constant(member) {
            let (field, text) = (self.table.field_fact_name(member), Symbol::intern(&constant.to_string()));
            self.facts.add(rows::ConstantValue { field, text });
        }
    }

    fn entity(&mut self, place: Place, name: Symbol, flags: Flags) {
        let Place { entity, line } = place;
        self.facts.add(rows::Location { entity, file: self.file(), line: line as i32 });
        if name != sym!("") {
            self.facts.add(rows::SimpleName { entity, name });
        }
        modifiers(flags).for_each(|modifier| self.facts.add(rows::Modifier { entity, modifier }));
        if flags.has(Flags::ABSTRACT) {
            self.facts.add(rows::Abstract { entity });
        }
        if flags.has(Flags::SYNTHESISED) {
            let origin = if flags.has(Flags::LOMBOK) { sym!("lombok") } else { sym!("language") };
            self.facts.add(rows::Synthesised { entity, origin });
        }
    }

    /// None for what describes a package or a module.
    fn class(&mut self, id: ClassId, line: u32) -> Option<Place> {
        let (table, shape, input) = (self.table, self.table.shape(id), self.table.input(self.input));
        let class = table.name(id);
        let place = Place { entity: class, line };
        self.consulted.note(id);
        let (package, module, source_set) = (shape.package, table.module_of(self.input), input.source_set);
        if is_info(shape.simple_name) {
            if shape.simple_name == sym!("package-info") {
                self.facts.add(rows::PackageInfo { info: class, package, module, source_set });
            }
            return None;
        }
        self.entity(place, shape.simple_name, shape.flags);
        self.facts.add(rows::Class { class });
        self.facts.add(rows::ClassKind { class, kind: kind_name(shape.kind) });
        self.facts.add(rows::InPackage { class, package });
        self.facts.add(rows::InModule { class, module, source_set });
        if let Some(outer) = shape.outer {
            let nesting = match shape.nesting {
                Nesting::Local => sym!("local"),
                Nesting::Anonymous => sym!("anonymous"),
                Nesting::Member | Nesting::TopLevel => sym!("member"),
            };
            self.facts.add(rows::Nested { class, outer: table.name(outer), nesting });
        }
        table.direct_supertypes(id).for_each(|it| self.facts.add(rows::Inherit { class, super_: table.name(it) }));
        for supertype in table.header(id).supertypes().filter(|ty| ty.class() != Some(table.known.object)) {
            self.declared_type(place, supertype, sym!("supertype"));
        }
        self.bounds(place, shape.own_parameters());
        if table.ancestry(id).types.len() >= ANCESTOR_LIMIT {
            self.problem(
                line,
                &format!("{class} reaches the limit of {ANCESTOR_LIMIT} supertypes, and more are not seen"),
            );
        }
        Some(place)
    }

    fn field(&mut self, member: &Field, line: u32) -> Place {
        let table = self.table;
        let (class, field, ty) =
            (table.name(member.owner), table.field_fact_name(member), table.declared_name(&member.ty));
        let place = Place { entity: field, line };
        self.entity(place, member.name, member.flags);
        self.facts.add(rows::Field { field });
        self.facts.add(rows::Declares { class, member: field });
        self.facts.add(rows::Member { class, member: ty });
        self.facts.add(rows::FieldType { field, class: ty });
        if member.flags.has(Flags::ENUM_CONSTANT) {
            self.facts.add(rows::EnumConstant { field });
        }
        self.declared_type(place, &member.ty, sym!("field"));
        self.constant(member);
        place
    }

    pub fn method(&mut self, member: &Method, line: u32) -> Place {
        let table = self.table;
        let (class, method, signature) =
            (table.name(member.owner), table.method_fact_name(member), table.signature(member));
        let place = Place { entity: method, line };
        self.entity(place, member.name, member.flags);
        self.facts.add(rows::Method { method });
        self.facts.add(rows::Declares { class, member: method });
        self.facts.add(rows::Member { class, member: method });
        self.facts.add(rows::Signature { signature });
        self.facts.add(rows::SignatureOf { signature, method });
        for (parameter, index) in member.parameters.iter().zip(0..) {
            self.facts.add(rows::Parameter { method, index, class: table.declared_name(parameter) });
            self.type_use(place, parameter, sym!("parameter"));
            table.type_arguments(parameter, &mut |generic, position, class| {
                self.facts.add(rows::ParameterTypeArgument { method, index, generic, position, class });
            });
        }
        for thrown in &member.throws {
            self.facts.add(rows::Throws { method, class: table.declared_name(thrown) });
            self.type_use(place, thrown, sym!("throws"));
        }
        self.bounds(place, &member.variables);
        if member.is_constructor() {
            self.facts.add(rows::Constructor { method });
        } else if member.name != sym!("<clinit>") {
            self.facts.add(rows::ReturnType { method, class: table.declared_name(&member.result) });
            self.declared_type(place, &member.result, sym!("result"));
            self.inheritance(member, method);
        }
        place
    }

    fn inheritance(&mut self, member: &Method, method: Symbol) {
        let table = self.table;
        let is_of_interface = table.shape(member.owner).kind.is_interface();
        if member.flags.has(Flags::PRIVATE) || (member.is_static() && is_of_interface) {
            return;
        }
        self.facts.add(rows::Inheritable { method });
        for other in table.methods(member.owner, member.name, self.consulted) {
            let is_overridable = !other.is_static() && (!is_of_interface || other.flags.has(Flags::PUBLIC));
            if other.owner != member.owner && is_overridable && table.have_same_signature(member.owner, member, other) {
                self.facts.add(rows::Override { method, overridden: table.method_fact_name(other) });
            }
        }
    }
}
