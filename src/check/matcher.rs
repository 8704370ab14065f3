//! Holds class patterns against the classes of a program.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use toml::Spanned;

use super::selector::{By, Selector};
use crate::facts::hierarchy::{Hierarchy, reachable};
use crate::facts::names::{class_of, member_of};
use crate::facts::{Facts, rows};
use crate::java::Dictionary;
use crate::symbol::{Symbol, grouped};

/// Annotations of Spring that carry another, which shows only with its jars. The packages are below `org.springframework`.
const COMPOSED: [(&str, &str); 8] = [
    ("stereotype.Service", "stereotype.Component"),
    ("stereotype.Repository", "stereotype.Component"),
    ("stereotype.Controller", "stereotype.Component"),
    ("context.annotation.Configuration", "stereotype.Component"),
    ("boot.autoconfigure.SpringBootApplication", "context.annotation.Configuration"),
    ("web.bind.annotation.RestController", "stereotype.Controller"),
    ("web.bind.annotation.ControllerAdvice", "stereotype.Component"),
    ("web.bind.annotation.RestControllerAdvice", "web.bind.annotation.ControllerAdvice"),
];

pub struct Matcher<'a> {
    facts: &'a Facts,
    dictionary: &'a Dictionary,
    marks: OnceCell<Marks>,
    /// The analysed classes, and their packages.
    own: OnceCell<[FxHashSet<Symbol>; 2]>,
}

/// What patterns ask of a class besides its name.
struct Marks {
    hierarchy: Hierarchy,
    outer: FxHashMap<Symbol, Symbol>,
    annotations: FxHashMap<Symbol, Vec<Symbol>>,
    values: FxHashMap<Symbol, Vec<rows::AnnotationValue>>,
    /// What a missing class may be that comes by a `*` import, and so has only a simple name.
    full_names: FxHashMap<Symbol, Vec<Symbol>>,
}

fn listed<T>(map: &FxHashMap<Symbol, Vec<T>>, key: Symbol) -> &[T] {
    map.get(&key).map_or(&[], Vec::as_slice)
}

impl<'a> Matcher<'a> {
    pub fn new(facts: &'a Facts, dictionary: &'a Dictionary) -> Self {
        Self { facts, dictionary, marks: OnceCell::new(), own: OnceCell::new() }
    }

    fn marks(&self) -> &Marks {
        self.marks.get_or_init(|| {
            let Self { facts, dictionary, .. } = self;
            let spring = |name| Symbol::intern(&format!("org.springframework.{name}"));
            let annotations = (facts.rows::<rows::Annotation>().map(|row| (row.entity, row.annotation)))
                .chain(facts.rows::<rows::LibraryAnnotation>().map(|row| (row.entity, row.annotation)))
                .chain(COMPOSED.map(|(composed, carried)| (spring(composed), spring(carried))));
            let simple = |class: Symbol| Symbol::intern(class.as_str().rsplit('.').next().unwrap_or_default());
            Marks {
                hierarchy: Hierarchy::of(facts),
                outer: facts.rows::<rows::Nested>().map(|row| (row.class, row.outer)).collect(),
                annotations: grouped(annotations),
                values: grouped(facts.rows::<rows::AnnotationValue>().map(|row| (row.entity, row))),
                full_names: grouped(dictionary.possible_classes().map(|class| (simple(class), class))),
            }
        })
    }

    /// How deep a class is nested in the nearest one that the pattern selects: 0 if that is the class itself.
    fn depth(&self, selector: &Selector, class: Symbol) -> Option<usize> {
        if matches!(selector.by, By::Name | By::Package) {
            return selector.matches(class.as_str()).then_some(0);
        }
        let marks = self.marks();
        reachable([class], |class| marks.outer.get(&class).copied()).position(|class| marks.selects(selector, class))
    }

    pub fn matches(&self, selector: &Selector, class: Symbol) -> bool {
        self.depth(selector, class).is_some()
    }

    /// The same, and for a missing class also by each name that a `*` import may give it.
    pub fn may_match(&self, selector: &Selector, class: Symbol) -> bool {
        let is_unplaced = !class.as_str().contains('.');
        self.matches(selector, class)
            || is_unplaced && listed(&self.marks().full_names, class).iter().any(|&full| self.matches(selector, full))
    }

    /// Whether a class is the annotation or the supertype that a pattern speaks of.
    pub fn names(&self, selector: &Selector, class: Symbol) -> bool {
        self.marks().is_named(selector, class)
    }

    pub fn any(&self, selectors: &[Spanned<Selector>], class: Symbol) -> bool {
        selectors.iter().any(|selector| self.matches(selector.get_ref(), class))
    }

    /// Of the symbols of a violation, the first class or member of the analysed code, and the others.
    /// Patterns see a package as its `package-info`.
    pub fn subject_of(&self, symbols: &[String]) -> Option<(Symbol, Vec<Symbol>)> {
        let [classes, packages] = self.own.get_or_init(|| {
            let rows = || self.facts.rows::<rows::InPackage>();
            [rows().map(|row| row.class).collect(), rows().map(|row| row.package).collect()]
        });
        let entity = |symbol: &String| match Symbol::intern(symbol) {
            package if packages.contains(&package) => Symbol::intern(&format!("{package}.package-info")),
            other => other,
        };
        let is_own = |entity: &Symbol| {
            entity.as_str().ends_with(".package-info") || classes.contains(&Symbol::intern(class_of(entity.as_str())))
        };
        let mut entities: Vec<Symbol> = symbols.iter().map(entity).collect();
        Some((entities.remove(entities.iter().position(is_own)?), entities))
    }

    /// The list of patterns that a class belongs to. A pattern that names the class comes first, then the nearest
    /// annotation or supertype, then the pattern that spells out most, and then the earliest.
    pub fn best(&self, lists: &[&[Spanned<Selector>]], class: Symbol) -> Option<usize> {
        let patterns = lists.iter().enumerate().flat_map(|(at, list)| list.iter().map(move |one| (at, one.get_ref())));
        let matching = patterns.filter_map(|(at, one)| Some((at, one, self.depth(one, class)?)));
        let (by_name, by_mark): (Vec<_>, Vec<_>) = matching.partition(|it| matches!(it.1.by, By::Name | By::Package));
        let by_name = by_name.into_iter().rev().max_by_key(|(_, one, _)| one.precision());
        let by_mark = by_mark.into_iter().min_by_key(|&(.., depth)| depth);
        by_name.filter(|(_, one, _)| one.names_class()).or(by_mark).or(by_name).map(|(at, ..)| at)
    }
}

impl Marks {
    fn names(&self, class: Symbol) -> impl Iterator<Item = Symbol> {
        listed(&self.full_names, class).iter().copied().chain([class])
    }

    fn is_named(&self, selector: &Selector, class: Symbol) -> bool {
        self.names(class).any(|name| selector.matches(name.as_str()))
    }

    fn selects(&self, selector: &Selector, class: Symbol) -> bool {
        let is_named = |class| self.is_named(selector, class);
        let By::Annotation(setting) = &selector.by else { return self.hierarchy.ancestors(class).any(is_named) };
        let annotations = |holder| listed(&self.annotations, holder).iter().copied();
        reachable([class], |holder| annotations(holder).flat_map(|it| self.names(it))).any(|holder| match setting {
            None => annotations(holder).any(is_named),
            Some((element, value)) => listed(&self.values, holder).iter().any(|row| {
                let written = row.value.as_str();
                row.element.as_str() == element
                    && (written == value || member_of(written) == value)
                    && is_named(row.annotation)
            }),
        })
    }
}
