//! Where a discovered architecture departs from the documented one.
//!
//! Each discovered component is taken for a documented one, and connectors are compared by the documented
//! components that they join.

mod connectors;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::architecture::{Architecture, Element};
use super::documented::{Declared, Documented};
use crate::facts::names::short_name;
use crate::named::named;

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Kind {
        Isolated = "isolated",
        Additional = "additional",
        Misplaced = "misplaced",
        Missing = "missing",
    }
}

/// A discovered element, by its place in the architecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Component(usize),
    Connector(usize),
}

impl Subject {
    pub fn element(self, architecture: &Architecture) -> &Element {
        match self {
            Self::Component(index) => &architecture.components[index],
            Self::Connector(index) => &architecture.connectors[index],
        }
    }
}

pub struct Discrepancy {
    pub kind: Kind,
    pub message: String,
    /// All that show it; none for what is missing.
    pub subjects: Vec<Subject>,
    /// The name and line of the documented element that it departs from.
    pub documented: Option<(String, usize)>,
}

impl Discrepancy {
    /// Those of its subjects, or the documented name of what is missing.
    pub fn names<'a>(&'a self, architecture: &'a Architecture) -> Vec<&'a str> {
        let missing = self.documented.iter().filter(|_| self.subjects.is_empty()).map(|(name, _)| &**name);
        self.subjects.iter().map(|subject| &*subject.element(architecture).name).chain(missing).collect()
    }
}

/// A component as the documentation would call it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Documented(usize),
    Undocumented(String),
}

struct Comparison<'a> {
    architecture: &'a Architecture,
    documented: &'a Documented,
    /// For each documented component, the first that cannot be told from it.
    representative: Vec<usize>,
    /// For each discovered component; `None` if it is ignored.
    identities: Vec<Option<Identity>>,
    found: BTreeMap<(Kind, String), Discrepancy>,
}

pub fn compare(architecture: &Architecture, documented: &Documented) -> Vec<Discrepancy> {
    let mut comparison =
        Comparison { architecture, documented, representative: vec![], identities: vec![], found: BTreeMap::new() };
    comparison.identify();
    comparison.components();
    connectors::compare(&mut comparison);
    comparison.found.into_values().collect()
}

fn typed(noun: &str, type_name: &str) -> String {
    if type_name.is_empty() { noun.to_owned() } else { format!("{type_name} {noun}") }
}

impl Comparison<'_> {
    /// By name, then by the first pattern that fits; a component that only has an object's id, by its type.
    fn identify(&mut self) {
        let (documented, discovered) = (&self.documented.components, &self.architecture.components);
        let plain = documented.iter().enumerate().filter(|(_, component)| component.patterns.written().is_empty());
        let by_name: FxHashMap<&str, usize> =
            plain.map(|(index, component)| (&*component.declared.name, index)).collect();
        let with_patterns: Vec<usize> =
            (0..documented.len()).filter(|&index| !documented[index].patterns.written().is_empty()).collect();
        let named = |element: &Element| {
            let class = element.property("class").unwrap_or(&element.name);
            let by_name = [&*element.name, class, &short_name(class)].map(|name| by_name.get(name).copied());
            let by_pattern = with_patterns.iter().copied().filter(|&index| documented[index].patterns.cover(element));
            by_name.into_iter().flatten().chain(by_pattern).find(|&index| documented[index].declared.admits(element))
        };
        let matched: Vec<Option<usize>> = discovered.iter().map(named).collect();
        let taken: FxHashSet<usize> = matched.iter().flatten().copied().collect();
        let anonymous: FxHashSet<&str> =
            discovered.iter().filter(|element| element.is_anonymous()).map(|element| &*element.type_name).collect();

        let mut alike = FxHashMap::default();
        for (index, component) in documented.iter().enumerate() {
            let (type_name, patterns) = (component.declared.type_name.as_deref(), component.patterns.written());
            let goes_by_type = !taken.contains(&index) && type_name.is_some_and(|name| anonymous.contains(name));
            let is_interchangeable = goes_by_type || !patterns.is_empty();
            self.representative.push(if is_interchangeable {
                *alike.entry((type_name, patterns)).or_insert(index)
            } else {
                index
            });
        }
        for (element, matched) in discovered.iter().zip(matched) {
            let by_type =
                || alike.get(&(Some(&*element.type_name), &[][..])).copied().filter(|_| element.is_anonymous());
            let undocumented = || match element.is_anonymous() {
                true => format!("an undocumented {}", typed("component", &element.type_name)),
                false => element.name.to_string(),
            };
            let identity =
                matched.or_else(by_type).map_or_else(|| Identity::Undocumented(undocumented()), Identity::Documented);
            self.identities.push((!self.documented.ignored.cover(element)).then_some(identity));
        }
    }

    fn report(&mut self, kind: Kind, message: String, subjects: &[Subject], declared: Option<&Declared>) {
        let documented = declared
            .map(|declared| (declared.name.clone(), self.documented.source.place_of(declared.span.start as usize).1));
        let new = Discrepancy { kind, message: message.clone(), subjects: Vec::new(), documented };
        self.found.entry((kind, message)).or_insert(new).subjects.extend(subjects);
    }

    fn components(&mut self) {
        let (architecture, documented) = (self.architecture, self.documented);
        let attached: FxHashSet<usize> =
            architecture.attachments.iter().map(|attachment| attachment.component).collect();
        let required = documented.connectors.iter().filter(|connector| !connector.declared.is_optional);
        let connected: FxHashSet<usize> =
            required.flat_map(|connector| &connector.ends).map(|end| self.representative[end.0]).collect();
        let mut present = vec![false; documented.components.len()];
        for (index, element) in architecture.components.iter().enumerate() {
            let (subject, what) = ([Subject::Component(index)], typed("component", &element.type_name));
            let (kind, message, declared) = match (&self.identities[index], attached.contains(&index)) {
                (None, _) => continue,
                (&Some(Identity::Documented(known)), is_attached) => {
                    present[known] = true;
                    if is_attached || !connected.contains(&known) {
                        continue;
                    }
                    let declared = &documented.components[known].declared;
                    (Kind::Isolated, format!("{what} of {} is attached to nothing", declared.name), Some(declared))
                }
                (Some(_), false) => (Kind::Isolated, format!("{what} is undocumented and attached to nothing"), None),
                (Some(_), true) => (Kind::Additional, format!("{what} is not documented"), None),
            };
            self.report(kind, message, &subject, declared);
        }
        for (index, component) in documented.components.iter().enumerate() {
            let declared = &component.declared;
            if !present[self.representative[index]] && !declared.is_optional {
                self.report(Kind::Missing, format!("component {} was not seen", declared.name), &[], Some(declared));
            }
        }
    }
}
