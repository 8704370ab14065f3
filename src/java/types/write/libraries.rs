//! What the facts say of the library classes and methods that the analysed code mentions.

use rustc_hash::FxHashSet;

use super::super::class::ClassId;
use super::super::table::Table;
use super::{kind_name, modifiers};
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
        let mentioned =
            names.into_iter().filter_map(|name| self.find_class(None, name)).filter(|&it| self.is_library(it));
        let ancestors = mentioned.flat_map(|class| &self.ancestry(class).types).map(|ancestor| ancestor.0);
        let mut classes = Vec::from_iter(ancestors.filter(|&class| self.is_library(class)).collect::<FxHashSet<_>>());
        classes.sort_unstable_by_key(|&class| self.name(class).as_str());
        let called: FxHashSet<&str> =
            methods.iter().filter_map(|method| Some(method.as_str().split_once('(')?.0)).collect();
        for id in classes {
            let (class, shape) = (self.name(id), self.shape(id));
            facts.add(rows::LibraryClass { class, kind: kind_name(shape.kind) });
            modifiers(shape.flags).for_each(|modifier| facts.add(rows::LibraryModifier { entity: class, modifier }));
            self.direct_supertypes(id).for_each(|it| facts.add(rows::LibraryInherit { class, super_: self.name(it) }));
            for member in self.members(id).methods.iter().filter(|it| called.contains(&*format!("{class}#{}", it.name)))
            {
                let method = self.method_fact_name(member);
                if methods.contains(&method) {
                    facts.add(rows::LibraryMethod {
                        class,
                        method,
                        name: member.name,
                        signature: self.signature(member),
                    });
                    modifiers(member.flags)
                        .for_each(|modifier| facts.add(rows::LibraryModifier { entity: method, modifier }));
                }
            }
        }
    }

    fn is_library(&self, class: ClassId) -> bool {
        !self.is_missing(class) && self.class(class).input.is_none_or(|input| self.inputs[input].is_library)
    }
}
