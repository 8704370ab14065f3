//! Whether a class has the method or field that a user names.

use itertools::Itertools;

use super::{Dictionary, Spelling};
use crate::classfile::{Method, package_of};
use crate::facts::hierarchy::reachable;
use crate::facts::names::{Names, Sort, class_of, may_mean, member_name, top_level, without_module};
use crate::facts::rows;
use crate::symbol::{Symbol, sym};

impl Dictionary {
    /// `typed` starts with `owner`, and is none of `names`.
    pub(super) fn member_spelling(&self, names: &Names, typed: &str, owner: &str) -> Spelling {
        let (classes, is_owner) = (self.classes(), may_mean(owner));
        let member = &typed[owner.len() + 1..];
        let owners: Vec<&str> = classes.all().filter(|class| is_owner(class)).collect();
        if owners.is_empty() {
            return match self.class_spelling(owner) {
                Spelling::Wrong(near) => Spelling::Wrong(near.iter().map(|it| format!("{it}#{member}")).collect()),
                other => other,
            };
        }
        let mut known = Names::default();
        let declared = owners.iter().flat_map(|class| self.declaration(class)).flat_map(|(members, _)| members);
        declared.for_each(|member| known.mention(member));
        if !known.matches(typed, Sort::Entity).is_empty() {
            return Spelling::Right;
        }
        if let Some(class) =
            owners.iter().filter(|class| classes.missing.contains(**class) || classes.possible.contains(**class)).min()
        {
            let mut unresolved = self.facts.rows::<rows::Unresolved>().filter(|row| row.kind != sym!("class"));
            let is_used = unresolved.any(|row| row.name.as_str() == member_name(member));
            return if is_used { Spelling::Hidden((*class).into()) } else { Spelling::Unknown };
        }
        // A short name that the code does not use may mean a class of a library that is not at hand.
        let is_meant = |class: &&&str| {
            class.len() == owner.len()
                || package_of(class) == "java.lang"
                || !names.matches(class, Sort::Class).is_empty()
        };
        let is_read = |class: &&&str| !self.unread.contains(top_level(class).rsplit('.').next().unwrap_or_default());
        match owners.iter().filter(is_meant).filter(is_read).min().filter(|it| self.declaration(it).is_some()) {
            Some(class) => Spelling::Wrong(self.near_members(class, member)),
            None => Spelling::Unknown,
        }
    }

    /// The methods and fields that a class declares, and its direct supertypes.
    fn declaration(&self, class: &str) -> Option<(Vec<Symbol>, Vec<Symbol>)> {
        if self.classes().own.contains(class) {
            let is_it = |name: Symbol| without_module(name.as_str()) == class;
            let members = self.facts.rows::<rows::Declares>().filter(|row| is_it(row.class)).map(|row| row.member);
            let above = self.facts.rows::<rows::Inherit>().filter(|row| is_it(row.class)).map(|row| row.super_);
            return Some((members.collect(), above.collect()));
        }
        let file = self.classes().find(class)?;
        let parameters = |method: &Method| method.erased_parameters.iter().join(",");
        let methods = file.methods.iter().map(|it| format!("{class}#{}({})", it.name, parameters(it)));
        let fields = file.fields.iter().map(|field| format!("{class}#{}", field.name));
        let above = file.superclass.iter().chain(&file.interfaces).map(|it| it.name);
        Some((methods.chain(fields).map(|name| Symbol::intern(&name)).collect(), above.collect()))
    }

    /// Inherited members count, since facts name a member by the class that declares it.
    fn near_members(&self, class: &str, member: &str) -> Vec<String> {
        let declaration = |class: Symbol| self.declaration(&without_module(class.as_str())).unwrap_or_default();
        let (mut known, classes) = (Names::default(), reachable([Symbol::intern(class)], |it| declaration(it).1));
        classes.flat_map(|it| declaration(it).0).for_each(|member| known.mention(member));
        let mut near = known.near(&format!("{class}#{member}"), Sort::Entity);
        near.sort_by_key(|name| (member_name(name) != member_name(member), class_of(name) != class));
        near.into_iter().map(String::from).collect()
    }
}
