//! Connectors, compared by the documented components that they join.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Comparison, Identity, Kind, Subject, typed};
use crate::discover::architecture::Direction;
use crate::discover::documented::Connector;
use crate::order::groups;

type Ends = BTreeSet<(Identity, Direction)>;

/// The discovered connectors of one type that have the same ends.
struct Group {
    ends: Ends,
    /// They lie within one documented component.
    is_internal: bool,
    subjects: Vec<Subject>,
}

/// What the run made of a documented connector.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Unseen,
    Realised,
    Misplaced,
}

struct Connectors<'c, 'a> {
    comparison: &'c mut Comparison<'a>,
    statuses: Vec<Status>,
    /// For each documented connector, whether each end was seen.
    seen: Vec<Vec<bool>>,
}

pub(super) fn compare(comparison: &mut Comparison) {
    let documented = &comparison.documented.connectors;
    let seen = documented.iter().map(|connector| vec![false; connector.ends.len()]).collect();
    let mut connectors = Connectors { comparison, statuses: vec![Status::Unseen; documented.len()], seen };
    let mut departing = connectors.admit();
    departing.retain(|group| !connectors.report_if_wider(group));
    departing.iter().for_each(|group| connectors.report_unmatched(group));
    (0..documented.len()).for_each(|index| connectors.report_if_missing(index));
}

fn agree(left: Direction, right: Direction) -> bool {
    left == right || left == Direction::Unstated || right == Direction::Unstated
}

impl Connectors<'_, '_> {
    fn fits(&self, (identity, direction): &(Identity, Direction), end: (usize, Direction)) -> bool {
        *identity == Identity::Documented(self.comparison.representative[end.0]) && agree(*direction, end.1)
    }

    /// Those of `ends` that `connector` does not have.
    fn extra(&self, ends: &Ends, connector: &Connector) -> Ends {
        ends.iter().filter(|found| !connector.ends.iter().any(|&end| self.fits(found, end))).cloned().collect()
    }

    fn mark(&mut self, connector: usize, ends: &Ends) {
        self.statuses[connector] = Status::Realised;
        for (index, &end) in self.comparison.documented.connectors[connector].ends.iter().enumerate() {
            self.seen[connector][index] |= ends.iter().any(|found| self.fits(found, end));
        }
    }

    fn describe<'e>(&self, ends: impl IntoIterator<Item = &'e (Identity, Direction)>) -> String {
        let sides = groups(ends.into_iter().map(|(identity, direction)| match identity {
            Identity::Documented(index) => (*direction, &*self.comparison.documented.components[*index].declared.name),
            Identity::Undocumented(name) => (*direction, &**name),
        }));
        let mut phrases = sides.iter().map(|(direction, names)| match direction {
            Direction::Source => format!("from {}", names.join(" and ")),
            Direction::Sink => format!("to {}", names.join(" and ")),
            Direction::Unstated => {
                format!("{} {}", if names.len() == 1 { "with" } else { "between" }, names.join(" and "))
            }
        });
        phrases.join(" ")
    }

    fn describe_documented(&self, connector: usize, is_wanted: impl Fn(usize) -> bool) -> String {
        let all = &self.comparison.documented.connectors[connector].ends;
        let ends = all.iter().enumerate().filter(|(index, _)| is_wanted(*index));
        self.describe(&ends.map(|(_, end)| (Identity::Documented(end.0), end.1)).collect::<Ends>())
    }

    fn groups(&self) -> Vec<Group> {
        let Comparison { architecture, documented, identities, .. } = &*self.comparison;
        let mut keyed: Vec<((&str, Ends, bool), Subject)> = Vec::new();
        for (index, element) in architecture.connectors.iter().enumerate() {
            let identity = |(end, direction): (usize, Direction)| Some((identities[end].clone()?, direction));
            let kept: Vec<_> = architecture.ends(index).filter_map(identity).collect();
            let goes_with_ignored = kept.len() < architecture.attachments_of(index).len() && kept.len() < 2;
            let is_internal = kept.len() > 1
                && kept.iter().all(|end| end.0 == kept[0].0)
                && matches!(kept[0].0, Identity::Documented(_));
            if !goes_with_ignored && !documented.ignored.cover(element) {
                let key = (&*element.type_name, kept.into_iter().collect(), is_internal);
                keyed.push((key, Subject::Connector(index)));
            }
        }
        groups(keyed)
            .into_iter()
            .map(|((_, ends, is_internal), subjects)| Group { ends, is_internal, subjects })
            .collect()
    }

    /// Marks what the documented connectors allow, and gives the groups that none does.
    fn admit(&mut self) -> Vec<Group> {
        let (architecture, documented) = (self.comparison.architecture, self.comparison.documented);
        let mut departing = Vec::new();
        for group in self.groups() {
            let element = group.subjects[0].element(architecture);
            let mut conforms = group.is_internal;
            for (index, connector) in documented.connectors.iter().enumerate() {
                if connector.declared.admits(element)
                    && self.extra(&group.ends, connector).is_empty()
                    && group.ends.is_empty() == connector.ends.is_empty()
                    && (!group.is_internal || self.spans(&group.ends, connector))
                {
                    self.mark(index, &group.ends);
                    conforms = true;
                }
            }
            if !conforms && group.ends.is_empty() {
                let message = format!("{} is attached to nothing", typed("connector", &element.type_name));
                self.comparison.report(Kind::Isolated, message, &group.subjects, None);
            } else if !conforms {
                departing.push(group);
            }
        }
        departing
    }

    /// A group that shares two ends with a documented connector is that connector, with more ends.
    fn report_if_wider(&mut self, group: &Group) -> bool {
        let shares_two = |(_, extra): &(usize, Ends)| group.ends.len() - extra.len() > 1;
        let Some((index, extra)) = self.nearest(group, |_| true).filter(shares_two) else { return false };
        self.mark(index, &group.ends);
        let declared = &self.comparison.documented.connectors[index].declared;
        let message = format!("connector {} also runs {}", declared.name, self.describe(&extra));
        self.comparison.report(Kind::Additional, message, &group.subjects, Some(declared));
        true
    }

    /// It stands in the place of a documented connector that was not seen, or else it is additional.
    fn report_unmatched(&mut self, group: &Group) {
        let documented = &self.comparison.documented.connectors;
        let type_name = &group.subjects[0].element(self.comparison.architecture).type_name;
        let what = format!("{} {}", typed("connector", type_name), self.describe(&group.ends));
        let is_missing =
            |index: usize| self.statuses[index] != Status::Realised && !documented[index].declared.is_optional;
        let Some((index, _)) = self.nearest(group, is_missing) else {
            return self.comparison.report(
                Kind::Additional,
                format!("{what} is not documented"),
                &group.subjects,
                None,
            );
        };
        self.statuses[index] = Status::Misplaced;
        let (declared, instead) = (&documented[index].declared, self.describe_documented(index, |_| true));
        let message = format!("{what}, where {} runs {instead}", declared.name);
        self.comparison.report(Kind::Misplaced, message, &group.subjects, Some(declared));
    }

    fn report_if_missing(&mut self, index: usize) {
        let documented = self.comparison.documented;
        let Connector { declared, ends } = &documented.connectors[index];
        let is_optional = |end: usize| documented.components[ends[end].0].declared.is_optional;
        let is_lacking = |end: usize| !self.seen[index][end] && !is_optional(end);
        let message = match self.statuses[index] {
            _ if declared.is_optional => return,
            Status::Realised if (0..ends.len()).any(is_lacking) => {
                format!(
                    "connector {} was not seen to run {}",
                    declared.name,
                    self.describe_documented(index, is_lacking)
                )
            }
            Status::Unseen if !(ends.len() == 2 && (0..2).any(is_optional)) => {
                let named = format!("{} {}", declared.name, self.describe_documented(index, |_| true));
                format!("connector {} was not seen", named.trim_end())
            }
            _ => return,
        };
        self.comparison.report(Kind::Missing, message, &[], Some(declared));
    }

    /// Whether `ends` take up two ends of `connector`, and not one of them twice.
    fn spans(&self, ends: &Ends, connector: &Connector) -> bool {
        connector.ends.iter().filter(|&&end| ends.iter().any(|found| self.fits(found, end))).count() > 1
    }

    /// The documented connector of the right type that has most of these ends, or else their components the other
    /// way round; and the ends that it lacks.
    fn nearest(&self, Group { ends, subjects, .. }: &Group, is_free: impl Fn(usize) -> bool) -> Option<(usize, Ends)> {
        let element = subjects[0].element(self.comparison.architecture);
        let undirected: Ends = ends.iter().map(|(identity, _)| (identity.clone(), Direction::Unstated)).collect();
        let documented = self.comparison.documented.connectors.iter().enumerate();
        let candidates = documented.filter(|(index, connector)| is_free(*index) && connector.declared.admits(element));
        let near = candidates
            .map(|(index, connector)| (index, self.extra(ends, connector), self.extra(&undirected, connector).len()));
        let near = near.filter(|(_, extra, undocumented)| extra.len() < ends.len() || *undocumented == 0);
        near.min_by_key(|(_, extra, undocumented)| (*undocumented, extra.len())).map(|(index, extra, _)| (index, extra))
    }
}
