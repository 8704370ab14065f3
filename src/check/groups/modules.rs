//! Modules: slices that say which others they use, and which of their classes others may use.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::slices::Slice;
use super::{Breach, Judge, Plan};
use crate::check::config::span_of;
use crate::check::config::tables::{Modules, Slices, TextOr};
use crate::check::selector::Selector;
use crate::check::spelling::did_you_mean;
use crate::check::{Rule, Violation};
use crate::classfile::package_of;
use crate::diagnostic::{Span, nearest};
use crate::facts::hierarchy::reachable;
use crate::facts::names::without_module;
use crate::facts::rows;
use crate::symbol::{Symbol, sym};

type Found = BTreeMap<String, Slice>;
/// Whether a module, the first, may use a class of the second.
type Exposure<'a> = Box<dyn Fn(&str, &str, Symbol) -> bool + 'a>;

impl<'a> Plan<'a> {
    pub(super) fn modules(&mut self, table: &'a Modules) {
        let description = "Each module uses only those that it may, through what they expose".into();
        let mut rule = self.rule(table.name.get_ref(), description, span_of(&table.name));
        let modules = self.slices(&table.slices, &self.own, 2, table.allow_empty, &mut rule);
        let allowed = self.allowed(table, &modules, &mut rule);
        let exposure = self.exposure(table, &modules, &mut rule);
        self.add_slices(&mut rule, &modules, "module");
        let judge = Judge::each(move |crossing| {
            let (group, other) = (crossing.group, crossing.other);
            let cause = if allowed.as_ref().is_some_and(|allowed| !allowed.contains(&(group.into(), other.into()))) {
                format!("the module {group} may not use {other}")
            } else if exposure.as_ref().is_some_and(|exposes| !exposes(group, other, crossing.target)) {
                format!("the module {other} does not expose it")
            } else {
                return None;
            };
            Some(Breach::new(cause, table.severity))
        });
        self.checks.push((rule, judge));
    }

    /// The pairs of a module and one that it may use; none if all may.
    fn allowed(&self, table: &Modules, modules: &Found, rule: &mut Rule) -> Option<BTreeSet<(String, String)>> {
        let Some(written) = &table.may_use else {
            return matches!(table.slices.get_ref(), Slices::JavaModules).then(|| self.read_modules(modules));
        };
        let mut named = |typed: &str, whose: &str, span: Span| {
            let is_at = |(_, slice): &(_, &Slice)| {
                slice.root.is_some_and(|(root, _)| root == typed || root.ends_with(&format!(".{typed}")))
            };
            let found = modules.get_key_value(typed).or_else(|| modules.iter().filter(is_at).exactly_one().ok());
            if found.is_none() && !table.allow_empty {
                let hint = did_you_mean(&nearest(typed, modules.keys().map(String::as_str)));
                let hint = hint.unwrap_or_else(|| format!("there are `{}`", modules.keys().join("`, `")));
                let message = format!("no module is named `{typed}`{whose}; {hint}");
                rule.violations.push(Violation::unchecked(self.place(span), message));
            }
            found.map(|(name, _)| name.clone())
        };
        let mut pairs = BTreeSet::new();
        match written.get_ref() {
            TextOr::Other(lists) => {
                for (module, others) in lists {
                    let module = named(module.get_ref(), "", span_of(module));
                    pairs.extend(
                        others.iter().filter_map(|it| module.clone().zip(named(it.get_ref(), "", span_of(it)))),
                    );
                }
            }
            TextOr::Text(element) => {
                for (module, value) in self.declared_values(modules, element) {
                    let other = named(value, &format!(", which {module} lists"), span_of(written));
                    pairs.extend(other.map(|other| (module.clone(), other)));
                }
                rule.violations.extend(self.unknown_element(table, modules, element, span_of(written)));
            }
        }
        Some(pairs)
    }

    /// By `requires`, and on through each `requires transitive`.
    fn read_modules(&self, modules: &Found) -> BTreeSet<(String, String)> {
        let required = |module: Symbol, modifier: Symbol| {
            let all = self.program.facts.rows::<rows::ModuleRequire>();
            all.filter(move |row| (row.module, row.modifier) == (module, modifier)).map(|row| row.required)
        };
        let read = |name: &String| {
            let all = reachable(required(Symbol::intern(name), sym!("")), |it| required(it, sym!("transitive")));
            all.map(|other| (name.clone(), other.to_string())).collect_vec()
        };
        modules.keys().flat_map(read).collect()
    }

    /// None if all is exposed.
    fn exposure(&self, table: &'a Modules, modules: &Found, rule: &mut Rule) -> Option<Exposure<'a>> {
        let matcher = self.matcher;
        let Some(written) = &table.exposes else {
            let exports = self.program.facts.rows::<rows::ModuleExport>();
            let exports: FxHashSet<_> = exports.map(|row| [row.module, row.package, row.to]).collect();
            let is_exported = move |user: &str, module: &str, class: Symbol| {
                let class = without_module(class.as_str());
                ["", user].into_iter().any(|to| exports.contains(&[module, package_of(&class), to].map(Symbol::intern)))
            };
            return matches!(table.slices.get_ref(), Slices::JavaModules)
                .then(|| Box::new(is_exported) as Exposure<'a>);
        };
        match written.get_ref() {
            TextOr::Other(patterns) => {
                rule.violations.extend(self.idle(patterns, &self.own, table.allow_empty));
                Some(Box::new(move |_, _, class| matcher.any(patterns, class)))
            }
            TextOr::Text(element) => {
                let mut packages = BTreeMap::<String, Vec<Selector>>::new();
                for (module, value) in self.declared_values(modules, element) {
                    match Selector::of_packages(value) {
                        Ok(pattern) => packages.entry(module.clone()).or_default().push(pattern),
                        Err(cause) => {
                            let message = format!("in the module {module}, {cause}");
                            rule.violations.push(Violation::unchecked(self.place(span_of(written)), message));
                        }
                    }
                }
                rule.violations.extend(self.unknown_element(table, modules, element, span_of(written)));
                Some(Box::new(move |_, module, class| {
                    packages.get(module).into_iter().flatten().any(|pattern| pattern.matches(class.as_str()))
                }))
            }
        }
    }

    /// Each module, with each value that its annotation has for the element.
    fn declared_values<'m>(&self, modules: &'m Found, element: &str) -> Vec<(&'m String, &'static str)> {
        let roots = modules.iter().filter_map(|(name, slice)| Some((name, slice.root?.1)));
        roots.flat_map(|(name, id)| self.element(id, element).into_iter().map(move |value| (name, value))).collect()
    }

    fn unknown_element(&self, table: &Modules, modules: &Found, element: &str, span: Span) -> Option<Violation> {
        let is_unset = !table.allow_empty && !modules.is_empty() && self.declared_values(modules, element).is_empty();
        let message = format!("no module's annotation has a value for `{element}`; {}", super::ALLOW_EMPTY);
        is_unset.then(|| Violation::unchecked(self.place(span), message))
    }
}
