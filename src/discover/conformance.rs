//! Where a discovered architecture departs from the documented one.
//!
//! Each discovered component is taken for a documented one, and connectors are compared by the documented
//! components that they join.

use std::collections::{BTreeMap, BTreeSet};

use super::architecture::{Architecture, Direction, Element};
use super::documented::{Connector, Declared, Documented};
use crate::facts::names::short_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Isolated,
    Additional,
    Misplaced,
    Missing,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Isolated => "isolated",
            Self::Additional => "additional",
            Self::Misplaced => "misplaced",
            Self::Missing => "missing",
        }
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
enum Party {
    Documented(usize),
    Stranger(String),
}

type Ends = BTreeSet<(Party, Direction)>;

struct Comparison<'a> {
    architecture: &'a Architecture,
    documented: &'a Documented,
    /// For each documented component, the first that cannot be told from it.
    representative: Vec<usize>,
    /// For each discovered component; `None` if it is ignored.
    parties: Vec<Option<Party>>,
    /// For each documented connector, whether each end was seen.
    seen: Vec<Vec<bool>>,
    found: BTreeMap<(Kind, String), Discrepancy>,
}

pub fn compare(architecture: &Architecture, documented: &Documented) -> Vec<Discrepancy> {
    let seen = documented.connectors.iter().map(|connector| vec![false; connector.ends.len()]).collect();
    let mut comparison =
        Comparison { architecture, documented, representative: vec![], parties: vec![], seen, found: BTreeMap::new() };
    comparison.identify();
    comparison.components();
    comparison.connectors();
    comparison.found.into_values().collect()
}

fn typed(noun: &str, type_name: &str) -> String {
    if type_name.is_empty() { noun.to_owned() } else { format!("{type_name} {noun}") }
}

fn agree(left: Direction, right: Direction) -> bool {
    left == right || left == Direction::Unstated || right == Direction::Unstated
}

impl Comparison<'_> {
    /// By name, then by the first pattern that fits; a component that only has an object's id, by its type.
    fn identify(&mut self) {
        let (documented, discovered) = (&self.documented.components, &self.architecture.components);
        let plain = documented.iter().enumerate().filter(|(_, component)| component.patterns.written().is_empty());
        let by_name: BTreeMap<&str, usize> =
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
        let taken: BTreeSet<usize> = matched.iter().flatten().copied().collect();
        let anonymous: BTreeSet<&str> =
            discovered.iter().filter(|element| element.is_anonymous()).map(|element| &*element.type_name).collect();

        let mut alike = BTreeMap::new();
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
            let stranger = || match element.is_anonymous() {
                true => format!("an undocumented {}", typed("component", &element.type_name)),
                false => element.name.to_string(),
            };
            let party = matched.or_else(by_type).map_or_else(|| Party::Stranger(stranger()), Party::Documented);
            self.parties.push((!self.documented.ignored.cover(element)).then_some(party));
        }
    }

    fn report(&mut self, kind: Kind, message: String, subjects: &[Subject], declared: Option<&Declared>) {
        let documented = declared
            .map(|declared| (declared.name.clone(), self.documented.source.line_of(declared.span.start as usize)));
        let new = Discrepancy { kind, message: message.clone(), subjects: Vec::new(), documented };
        self.found.entry((kind, message)).or_insert(new).subjects.extend(subjects);
    }

    fn components(&mut self) {
        let (architecture, documented) = (self.architecture, self.documented);
        let attached: BTreeSet<usize> =
            architecture.attachments.iter().map(|attachment| attachment.component).collect();
        let required = documented.connectors.iter().filter(|connector| !connector.declared.is_optional);
        let connected: BTreeSet<usize> =
            required.flat_map(|connector| &connector.ends).map(|end| self.representative[end.0]).collect();
        let mut present = vec![false; documented.components.len()];
        for (index, element) in architecture.components.iter().enumerate() {
            let (subject, what) = ([Subject::Component(index)], typed("component", &element.type_name));
            match (self.parties[index].clone(), attached.contains(&index)) {
                (None, _) => {}
                (Some(Party::Documented(known)), is_attached) => {
                    present[known] = true;
                    let declared = &documented.components[known].declared;
                    if !is_attached && connected.contains(&known) {
                        self.report(
                            Kind::Isolated,
                            format!("{what} of {} is attached to nothing", declared.name),
                            &subject,
                            Some(declared),
                        );
                    }
                }
                (Some(_), false) => self.report(
                    Kind::Isolated,
                    format!("{what} is undocumented and attached to nothing"),
                    &subject,
                    None,
                ),
                (Some(_), true) => self.report(Kind::Additional, format!("{what} is not documented"), &subject, None),
            }
        }
        for (index, component) in documented.components.iter().enumerate() {
            let declared = &component.declared;
            if !present[self.representative[index]] && !declared.is_optional {
                self.report(Kind::Missing, format!("component {} was not seen", declared.name), &[], Some(declared));
            }
        }
    }

    fn fits(&self, (party, direction): &(Party, Direction), end: (usize, Direction)) -> bool {
        *party == Party::Documented(self.representative[end.0]) && agree(*direction, end.1)
    }

    /// Those of `ends` that `connector` does not have.
    fn extra(&self, ends: &Ends, connector: &Connector) -> Ends {
        ends.iter().filter(|found| !connector.ends.iter().any(|&end| self.fits(found, end))).cloned().collect()
    }

    fn mark(&mut self, connector: usize, ends: &Ends) {
        for (index, &end) in self.documented.connectors[connector].ends.iter().enumerate() {
            self.seen[connector][index] |= ends.iter().any(|found| self.fits(found, end));
        }
    }

    fn describe<'e>(&self, ends: impl IntoIterator<Item = &'e (Party, Direction)>) -> String {
        let mut sides: BTreeMap<Direction, Vec<&str>> = BTreeMap::new();
        for (party, direction) in ends {
            sides.entry(*direction).or_default().push(match party {
                Party::Documented(index) => &self.documented.components[*index].declared.name,
                Party::Stranger(name) => name,
            });
        }
        let phrases = sides.iter().map(|(direction, names)| match direction {
            Direction::Source => format!("from {}", names.join(" and ")),
            Direction::Sink => format!("to {}", names.join(" and ")),
            Direction::Unstated => {
                format!("{} {}", if names.len() == 1 { "with" } else { "between" }, names.join(" and "))
            }
        });
        phrases.collect::<Vec<_>>().join(" ")
    }

    fn describe_documented(&self, connector: usize, is_wanted: impl Fn(usize) -> bool) -> String {
        let ends = self.documented.connectors[connector].ends.iter().enumerate().filter(|(index, _)| is_wanted(*index));
        self.describe(&ends.map(|(_, end)| (Party::Documented(end.0), end.1)).collect::<Ends>())
    }

    /// The discovered connectors, grouped by their type and ends.
    fn groups(&self) -> BTreeMap<(&str, Ends, bool), Vec<Subject>> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, element) in self.architecture.connectors.iter().enumerate() {
            let all: Vec<_> = self
                .architecture
                .ends(index)
                .map(|(end, direction)| Some((self.parties[end].clone()?, direction)))
                .collect();
            let kept: Vec<_> = all.iter().flatten().cloned().collect();
            let goes_with_ignored = kept.len() < all.len() && kept.len() < 2;
            let is_internal = kept.len() > 1
                && kept.iter().all(|end| end.0 == kept[0].0)
                && matches!(kept[0].0, Party::Documented(_));
            if !goes_with_ignored && !self.documented.ignored.cover(element) {
                groups
                    .entry((&*element.type_name, kept.into_iter().collect(), is_internal))
                    .or_default()
                    .push(Subject::Connector(index));
            }
        }
        groups
    }

    fn connectors(&mut self) {
        let (architecture, documented) = (self.architecture, &self.documented.connectors);
        let groups: Vec<_> =
            self.groups().into_iter().map(|((_, ends, is_internal), subjects)| (ends, is_internal, subjects)).collect();
        let (mut departing, mut realised) = (Vec::new(), vec![false; documented.len()]);
        for (ends, is_internal, subjects) in groups {
            let element = subjects[0].element(architecture);
            let mut conforms = is_internal;
            for (index, connector) in
                documented.iter().enumerate().filter(|(_, connector)| connector.declared.admits(element))
            {
                if self.extra(&ends, connector).is_empty()
                    && ends.is_empty() == connector.ends.is_empty()
                    && (!is_internal || self.spans(&ends, connector))
                {
                    self.mark(index, &ends);
                    (conforms, realised[index]) = (true, true);
                }
            }
            match (conforms, ends.is_empty()) {
                (true, _) => {}
                (false, true) => self.report(
                    Kind::Isolated,
                    format!("{} is attached to nothing", typed("connector", &element.type_name)),
                    &subjects,
                    None,
                ),
                (false, false) => departing.push((ends, subjects)),
            }
        }
        // One that shares two ends with a documented connector is that connector, with more ends.
        departing.retain(|(ends, subjects)| {
            let Some((index, extra)) =
                self.nearest(ends, subjects, |_| true).filter(|(_, extra)| ends.len() - extra.len() > 1)
            else {
                return true;
            };
            self.mark(index, ends);
            realised[index] = true;
            let declared = &documented[index].declared;
            self.report(
                Kind::Additional,
                format!("connector {} also runs {}", declared.name, self.describe(&extra)),
                subjects,
                Some(declared),
            );
            false
        });
        let mut explained = vec![false; documented.len()];
        for (ends, subjects) in departing {
            let what = format!(
                "{} {}",
                typed("connector", &subjects[0].element(architecture).type_name),
                self.describe(&ends)
            );
            match self.nearest(&ends, &subjects, |index| !realised[index] && !documented[index].declared.is_optional) {
                Some((index, _)) => {
                    explained[index] = true;
                    let (declared, instead) = (&documented[index].declared, self.describe_documented(index, |_| true));
                    self.report(
                        Kind::Misplaced,
                        format!("{what}, where {} runs {instead}", declared.name),
                        &subjects,
                        Some(declared),
                    );
                }
                None => self.report(Kind::Additional, format!("{what} is not documented"), &subjects, None),
            }
        }
        for (index, Connector { declared, ends }) in documented.iter().enumerate() {
            let is_lacking =
                |end: usize| !self.seen[index][end] && !self.documented.components[ends[end].0].declared.is_optional;
            let has_optional_end = ends.iter().any(|end| self.documented.components[end.0].declared.is_optional);
            let message = match realised[index] {
                _ if declared.is_optional || explained[index] => continue,
                true if (0..ends.len()).any(is_lacking) => format!(
                    "connector {} was not seen to run {}",
                    declared.name,
                    self.describe_documented(index, is_lacking)
                ),
                false if !(has_optional_end && ends.len() == 2) => {
                    format!("connector {} {} was not seen", declared.name, self.describe_documented(index, |_| true))
                        .replace("  ", " ")
                }
                _ => continue,
            };
            self.report(Kind::Missing, message, &[], Some(declared));
        }
    }

    /// Whether `ends` take up two ends of `connector`, and not one of them twice.
    fn spans(&self, ends: &Ends, connector: &Connector) -> bool {
        connector.ends.iter().filter(|&&end| ends.iter().any(|found| self.fits(found, end))).count() > 1
    }

    /// The documented connector of the right type that has most of these ends, or else their components the other
    /// way round; and the ends that it lacks.
    fn nearest(&self, ends: &Ends, subjects: &[Subject], is_free: impl Fn(usize) -> bool) -> Option<(usize, Ends)> {
        let element = subjects[0].element(self.architecture);
        let undirected: Ends = ends.iter().map(|(party, _)| (party.clone(), Direction::Unstated)).collect();
        let candidates = self
            .documented
            .connectors
            .iter()
            .enumerate()
            .filter(|(index, connector)| is_free(*index) && connector.declared.admits(element));
        let near = candidates
            .map(|(index, connector)| (index, self.extra(ends, connector), self.extra(&undirected, connector).len()));
        let near = near.filter(|(_, extra, strangers)| extra.len() < ends.len() || *strangers == 0);
        near.min_by_key(|(_, extra, strangers)| (*strangers, extra.len())).map(|(index, extra, _)| (index, extra))
    }
}
