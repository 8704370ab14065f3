//! Slices, and the checks that they have no cycles and are independent.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use toml::Spanned;

use super::{ALLOW_EMPTY, Breach, Judge, ONLY_TESTS, Plan};
use crate::check::config::span_of;
use crate::check::config::tables::{Cycles, Independent, Slices};
use crate::check::report::RuleKind;
use crate::check::selector::Selector;
use crate::check::{Rule, Violation};
use crate::classfile::package_of;
use crate::facts::rows;
use crate::order::Ordered;
use crate::symbol::Symbol;

/// The elements of an annotation that may give a slice its name.
const NAMING_ELEMENTS: [&str; 3] = ["name", "id", "value"];

#[derive(Default)]
pub(super) struct Slice {
    pub classes: Vec<Symbol>,
    /// Of an annotated package: the package, and the annotation's use.
    pub root: Option<(&'static str, Symbol)>,
}

impl<'a> Plan<'a> {
    /// The slices of `classes`, by name. The rule fails if there are fewer than `least`.
    pub(super) fn slices(
        &self,
        written: &Spanned<Slices>,
        classes: &[Symbol],
        least: usize,
        allow_empty: bool,
        rule: &mut Rule,
    ) -> BTreeMap<String, Slice> {
        let mut slices = BTreeMap::<String, Slice>::new();
        match written.get_ref() {
            Slices::Captured(pattern) => {
                for (name, &class) in
                    classes.iter().filter_map(|class| Some((pattern.slice_of(class.as_str())?, class)))
                {
                    slices.entry(name).or_default().classes.push(class);
                }
            }
            Slices::Annotated(annotation) => slices = self.annotated_slices(annotation, classes),
            Slices::JavaModules => {
                let declared = self.program.facts.rows::<rows::JavaModule>();
                let names: FxHashMap<_, _> = declared.map(|row| (row.build_module, row.module)).collect();
                let own = self.program.facts.rows::<rows::InModule>().map(|row| (row.class, row.module));
                let infos = self.program.facts.rows::<rows::PackageInfo>().map(|row| (row.info, row.module));
                let modules: FxHashMap<_, _> = own.chain(infos).collect();
                for (name, &class) in classes.iter().filter_map(|class| Some((names.get(modules.get(class)?)?, class)))
                {
                    slices.entry(name.to_string()).or_default().classes.push(class);
                }
            }
            Slices::Named(named) => {
                let members = self.sort_into(&named.values().map(Vec::as_slice).collect_vec(), classes);
                for ((name, patterns), classes) in named.iter().zip(members) {
                    rule.violations.extend(self.idle(patterns, &classes, allow_empty));
                    slices.insert(name.clone(), Slice { classes, root: None });
                }
            }
        }
        if slices.len() < least && !allow_empty {
            let (text, place) = (&self.config.source.text[written.span()], self.place(span_of(written)));
            rule.violations.push(match (slices.keys().next(), written.get_ref()) {
                (None, Slices::Captured(pattern) | Slices::Annotated(pattern)) => self.selects_nothing(pattern, place),
                (only, _) => {
                    let found = only.map_or("no slice".into(), |only| format!("only the slice {only}"));
                    Violation::unchecked(place, format!("{text} gives {found}, so it checks nothing; {ALLOW_EMPTY}"))
                }
            });
        }
        slices
    }

    /// A class belongs to the nearest package at or above its own that has the annotation, or a class with it.
    fn annotated_slices(&self, annotation: &Selector, classes: &[Symbol]) -> BTreeMap<String, Slice> {
        let uses = self.program.facts.rows::<rows::AnnotationUse>();
        let uses = uses
            .filter(|row| self.packages.contains_key(&row.entity) && self.matcher.names(annotation, row.annotation));
        let in_order = uses.ordered_by_key(|row| row.use_.as_str()).into_iter();
        let roots: FxHashMap<&str, Symbol> = in_order.map(|row| (self.packages[&row.entity], row.use_)).collect();
        let mut by_root = BTreeMap::<&str, Vec<Symbol>>::new();
        for &class in classes {
            let mut above =
                std::iter::successors(Some(self.packages[&class]), |it| it.contains('.').then(|| package_of(it)));
            if let Some(root) = above.find(|package| roots.contains_key(package)) {
                by_root.entry(root).or_default().push(class);
            }
        }
        let mut slices = BTreeMap::<String, Slice>::new();
        for (root, classes) in by_root {
            let only = |element| self.element(roots[root], element).into_iter().exactly_one().ok();
            let name = NAMING_ELEMENTS.into_iter().filter_map(only).find(|name| !name.is_empty()).unwrap_or(root);
            let slice = slices.entry(name.into()).or_default();
            slice.classes.extend(classes);
            slice.root.get_or_insert((root, roots[root]));
        }
        slices
    }

    /// The values that a use of an annotation has for an element.
    pub(super) fn element(&self, annotation_use: Symbol, element: &str) -> Vec<&'static str> {
        let all = self.program.facts.rows::<rows::AnnotationElement>();
        all.filter(|row| row.use_ == annotation_use && row.element.as_str() == element)
            .map(|row| row.value.as_str())
            .collect()
    }

    /// Has the rule look at every use of one slice by another.
    pub(super) fn add_slices(&mut self, rule: &mut Rule, slices: &BTreeMap<String, Slice>, noun: &'static str) {
        rule.checked = (slices.len(), noun);
        slices.iter().for_each(|(name, slice)| self.add_group(rule, name, &slice.classes));
        self.add_boundary(rule, "*", "*");
    }

    pub(super) fn cycles(&mut self, table: &Spanned<Cycles>) {
        let Cycles { name, classes: patterns, depth, slices, severity, allow_empty } = table.get_ref();
        let noun = if slices.is_some() { "slice" } else { "package" };
        let description = format!("No {noun} depends on itself through others");
        let mut rule = self.rule(name.as_deref().unwrap_or("cycles"), description, span_of(table));
        let classes =
            self.own.iter().copied().filter(|&it| patterns.is_empty() || self.matcher.any(patterns, it)).collect_vec();
        rule.violations = self.idle(patterns, &classes, *allow_empty);
        let mut groups = BTreeMap::<String, Slice>::new();
        if let Some(slices) = slices {
            groups = self.slices(slices, &classes, 2, *allow_empty, &mut rule);
        } else if self.own.is_empty() && patterns.is_empty() && !allow_empty {
            rule.violations.push(Violation::unchecked(rule.defined_at.clone(), ONLY_TESTS.into()));
        } else {
            for class in classes {
                let package = self.packages[&class];
                let end = depth.and_then(|depth| package.match_indices('.').nth(depth.get() - 1));
                let package = end.map_or(package, |(end, _)| &package[..end]);
                groups
                    .entry(if package.is_empty() { "(unnamed)" } else { package }.into())
                    .or_default()
                    .classes
                    .push(class);
            }
        }
        self.add_slices(&mut rule, &groups, noun);
        self.checks.push((Rule { kind: RuleKind::Cycles, ..rule }, Judge::Cycles(*severity)));
    }

    pub(super) fn independent(&mut self, table: &'a Independent) {
        let mut rule = self.rule(table.name.get_ref(), "No slice uses another".into(), span_of(&table.name));
        let slices = self.slices(&table.slices, &self.own, 2, table.allow_empty, &mut rule);
        self.add_slices(&mut rule, &slices, "slice");
        let judge = Judge::each(|crossing| {
            Some(Breach::new(format!("the slice {} may not use {}", crossing.group, crossing.other), table.severity))
        });
        self.checks.push((rule, judge));
    }
}
