//! What the facts say of the library classes and methods that the analysed code mentions.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::super::class::Method;
use super::super::hierarchy::Consulted;
use super::super::table::Table;
use super::super::ty::ClassId;
use super::{Target, Writer, kind_name, modifiers};
use crate::classfile::Annotations;
use crate::facts::hierarchy::reachable;
use crate::facts::{Facts, rows};
use crate::java::source::ClassKind;
use crate::symbol::{Symbol, sym};

impl Table<'_> {
    /// Call it once, when `facts` holds those of every input.
    pub fn write_libraries(&self, facts: &mut Facts) {
        let mut methods: FxHashSet<Symbol> = facts.rows::<rows::CallSite>().map(|row| row.callee).collect();
        methods.extend(facts.rows::<rows::Override>().map(|row| row.overridden));
        methods.extend(facts.rows::<rows::Lambda>().map(|row| row.implemented));
        let mut fields: FxHashSet<Symbol> = facts.rows::<rows::FieldRead>().map(|row| row.field).collect();
        fields.extend(facts.rows::<rows::FieldWrite>().map(|row| row.field));
        let mut names: FxHashSet<Symbol> = facts.rows::<rows::TypeUse>().map(|row| row.class).collect();
        names.extend(facts.rows::<rows::Inherit>().map(|row| row.super_));
        names.extend(facts.rows::<rows::ReceiverType>().map(|row| row.class));
        names.extend(facts.rows::<rows::Lambda>().map(|row| row.interface));

        let owners = methods.iter().chain(&fields).filter_map(|member| Some(member.as_str().split_once('#')?.0));
        let names: FxHashSet<&str> =
            names.iter().map(|name| name.as_str().trim_end_matches("[]")).chain(owners).collect();
        let called: FxHashSet<&str> =
            methods.iter().filter_map(|method| Some(method.as_str().split_once('(')?.0)).collect();
        let classes = self.with_ancestors(names);
        let mut writer = Writer { table: self, input: 0, facts, consulted: &Consulted::default() };
        // Facts have one name for the versions of a class that different modules use.
        for versions in &classes {
            writer.library_class(versions);
            let class = self.name(versions[0]);
            for &id in versions {
                let (members, file) = (self.members(id), self.class_file(id));
                for (at, member) in members.methods.iter().enumerate() {
                    if called.contains(&*format!("{class}#{}", member.name))
                        && methods.remove(&self.method_fact_name(member))
                    {
                        writer.library_method(member, file.map(|file| &file.methods[at].annotations));
                    }
                }
                for (at, member) in members.fields.iter().enumerate() {
                    if let Some(field) =
                        Symbol::existing(&format!("{class}#{}", member.name)).filter(|it| fields.remove(it))
                    {
                        writer.constant(member);
                        writer.library_annotations(field, file.map(|file| &file.fields[at].annotations));
                    }
                }
            }
        }
        let is_annotation =
            |&class: &ClassId| self.is_library(class) && self.shape(class).kind == ClassKind::Annotation;
        let above = |class| self.annotations_of(class).into_iter().map(|it| it.class).filter(is_annotation);
        for class in reachable(classes.iter().map(|versions| versions[0]).filter(is_annotation), above) {
            writer.annotate(self.name(class), Target::Library, &self.annotations_of(class));
        }
    }

    /// The versions of each library class that is among `names` or above one of them, sorted by name.
    fn with_ancestors(&self, names: FxHashSet<&'static str>) -> Vec<Vec<ClassId>> {
        let versions = |name| Vec::from_iter(self.versions_named(name).into_iter().filter(|&it| self.is_library(it)));
        let above = |name| versions(name).into_iter().flat_map(|it| &self.ancestry(it).types);
        let all = reachable(names, |name| above(name).map(|it| self.name(it.0).as_str()));
        all.sorted_unstable().map(versions).filter(|versions| !versions.is_empty()).collect()
    }

    fn is_library(&self, class: ClassId) -> bool {
        !self.is_missing(class) && self.class(class).input.is_none_or(|input| self.inputs[input].is_library)
    }
}

impl Writer<'_> {
    fn library_class(&mut self, versions: &[ClassId]) {
        let table = self.table;
        let (class, shape) = (table.name(versions[0]), table.shape(versions[0]));
        self.facts.add(rows::LibraryClass { class, kind: kind_name(shape.kind) });
        self.facts.add(rows::LibraryPackage { class, package: shape.package });
        modifiers(shape.flags).for_each(|modifier| self.facts.add(rows::LibraryModifier { entity: class, modifier }));
        let supertypes = versions.iter().flat_map(|&id| table.direct_supertypes(id)).unique();
        supertypes.for_each(|it| self.facts.add(rows::LibraryInherit { class, super_: table.name(it) }));
        self.library_annotations(class, table.class_file(versions[0]).map(|file| &file.annotations));
    }

    fn library_method(&mut self, member: &Method, annotations: Option<&Annotations>) {
        let table = self.table;
        let (class, method, signature) =
            (table.name(member.owner), table.method_fact_name(member), table.signature(member));
        self.facts.add(rows::LibraryMethod { class, method, name: member.name, signature });
        modifiers(member.flags).for_each(|modifier| self.facts.add(rows::LibraryModifier { entity: method, modifier }));
        if !member.is_constructor() {
            self.facts.add(rows::LibraryReturnType { method, class: table.declared_name(&member.result) });
        }
        self.library_annotations(method, annotations);
    }

    fn library_annotations(&mut self, entity: Symbol, annotations: Option<&Annotations>) {
        let Some(Annotations { own, is_deprecated, .. }) = annotations else { return };
        for annotation in own.iter().map(|it| it.class).chain(is_deprecated.then_some(sym!("java.lang.Deprecated"))) {
            self.facts.add(rows::LibraryAnnotation { entity, annotation });
        }
    }
}
