//! The classes and fields that the user named, matched as the traces bring them up.

use rustc_hash::FxHashSet;

use super::Options;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::{Names, Sort, class_of, member_name};
use crate::symbol::Symbol;
use crate::trace::{Catalog, Class, ClassId, Origin};

/// What a model's alphabet takes in unless the user says otherwise.
const RELATED: [&str; 2] = ["java.util.Iterator", "java.util.Enumeration"];

fn matches_class(typed: &str, class: &str) -> bool {
    let mut names = Names::default();
    names.mention(Symbol::intern(class));
    !names.matches(typed, Sort::Class).is_empty()
}

/// The class, if one is given, and the name in `count`, `Buffer#count` or `a.Buffer.count`.
fn split(typed: &str) -> (Option<&str>, &str) {
    typed.rsplit_once(['#', '.']).map_or((None, typed), |(class, name)| (Some(class), name))
}

pub struct Selection<'o> {
    options: &'o Options,
    classes: Names,
    fields: FxHashSet<&'static str>,
    matched_fields: FxHashSet<&'o str>,
}

impl<'o> Selection<'o> {
    pub fn new(options: &'o Options) -> Self {
        Self { options, classes: Names::default(), fields: FxHashSet::default(), matched_fields: FxHashSet::default() }
    }

    /// Whether it is mined without being named: it is the project's main code, or one of the JDK's that was recorded.
    pub fn is_usual(&self, class: &Class, is_traced: bool) -> bool {
        is_traced && (self.options.all_classes || matches!(class.origin, Origin::Main | Origin::Jdk))
    }

    pub fn wants(&self, class: &Class, is_traced: bool) -> bool {
        match &self.options.classes[..] {
            [] => self.is_usual(class, is_traced),
            named => named.iter().any(|typed| matches_class(typed, class.name.as_str())),
        }
    }

    /// Whether `--field` speaks of the class with this ancestry.
    pub fn has_chosen_fields(&self, ancestry: impl Iterator<Item = Symbol>) -> bool {
        let ancestry: Vec<Symbol> = ancestry.collect();
        let is_meant = |owner| ancestry.iter().any(|class| matches_class(owner, class.as_str()));
        self.options.fields.iter().any(|typed| split(typed).0.is_none_or(is_meant))
    }

    pub fn related_type(&self, catalog: &Catalog, class: ClassId) -> Option<Symbol> {
        let ancestry: Vec<Symbol> = catalog.ancestor_names(class).collect();
        let usual = RELATED.into_iter().filter(|_| !self.options.without_related);
        let mut wanted = self.options.related.iter().map(String::as_str).chain(usual);
        wanted.find_map(|typed| ancestry.iter().copied().find(|class| matches_class(typed, class.as_str())))
    }

    /// Whether `field` is part of the state of `class`. A choice with a class in it leaves other classes alone.
    pub fn keeps(&mut self, class: Symbol, field: Symbol, ancestry: &[Symbol]) -> bool {
        self.fields.insert(member_name(field.as_str()));
        let mut is_among = |choices: &'o [String]| {
            let mut is_found = false;
            for typed in choices {
                let (owner, name) = split(typed);
                let is_owner =
                    |owner| matches_class(owner, class.as_str()) || matches_class(owner, class_of(field.as_str()));
                if name == member_name(field.as_str()) && owner.is_none_or(is_owner) {
                    self.matched_fields.insert(typed);
                    is_found = true;
                }
            }
            is_found
        };
        let (is_chosen, is_ignored) = (is_among(&self.options.fields), is_among(&self.options.ignored_fields));
        !is_ignored && (is_chosen || !self.has_chosen_fields(ancestry.iter().copied()))
    }

    pub fn note_classes(&mut self, catalog: &Catalog) {
        catalog.classes.iter().for_each(|class| self.classes.mention(class.name));
    }

    /// The classes that were named, once all traces are read. Fails for a name that means nothing, or too much.
    pub fn resolve(&self) -> Result<Vec<Symbol>> {
        let resolve = |typed: &String| self.classes.resolve(typed, Sort::Class);
        self.options.related.iter().try_for_each(|typed| resolve(typed).map(drop))?;
        self.options.classes.iter().map(resolve).collect()
    }

    pub fn check_fields(&self) -> Result<()> {
        let named = self.options.fields.iter().chain(&self.options.ignored_fields);
        let unmatched = named.filter(|typed| !self.matched_fields.contains(typed.as_str()));
        Diagnostic::all(unmatched.map(|typed| {
            Diagnostic::error("unknown-name", format!("no mined class has a field `{typed}`"))
                .suggest(split(typed).1, self.fields.iter().copied())
        }))
    }
}
