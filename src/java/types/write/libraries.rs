//! What the facts say of the library classes and methods that the analysed code mentions.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::super::table::Table;
use super::super::ty::ClassId;
use super::{kind_name, modifiers};
use crate::facts::hierarchy::reachable;
use crate::facts::{Facts, rows};
use crate::symbol::Symbol;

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
        let mut unwritten = methods;
        // Facts have one name for the versions of a class that different modules use.
        for versions in self.with_ancestors(names) {
            let (class, shape) = (self.name(versions[0]), self.shape(versions[0]));
            facts.add(rows::LibraryClass { class, kind: kind_name(shape.kind) });
            modifiers(shape.flags).for_each(|modifier| facts.add(rows::LibraryModifier { entity: class, modifier }));
            let supertypes = versions.iter().flat_map(|&id| self.direct_supertypes(id)).unique();
            supertypes.for_each(|it| facts.add(rows::LibraryInherit { class, super_: self.name(it) }));
            let members = versions.iter().flat_map(|&id| &self.members(id).methods);
            for member in members.filter(|it| called.contains(&*format!("{class}#{}", it.name))) {
                let method = self.method_fact_name(member);
                if unwritten.remove(&method) {
                    let signature = self.signature(member);
                    facts.add(rows::LibraryMethod { class, method, name: member.name, signature });
                    modifiers(member.flags)
                        .for_each(|modifier| facts.add(rows::LibraryModifier { entity: method, modifier }));
                }
            }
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
