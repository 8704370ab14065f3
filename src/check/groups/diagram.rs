//! A component diagram as a rule: each dependency must be drawn.

use itertools::Itertools;

use super::{ALLOW_EMPTY, Breach, Judge, Plan};
use crate::check::Violation;
use crate::check::config::{span_of, tables};
use crate::check::plantuml::Diagram;
use crate::check::report::place_in;

/// The group of the analysed classes that are in no component.
const STRAYS: &str = "(in no component)";
/// The group of the classes in `to` that are in no component.
const OUTSIDE: &str = "(outside the diagram)";

impl<'a> Plan<'a> {
    pub(super) fn diagram(&mut self, table: &'a tables::Diagram, diagram: &Diagram) {
        let Diagram { source, components, arrows, .. } = diagram;
        let description = format!("Each dependency is drawn in {}", table.file.get_ref());
        let mut rule = self.rule(table.name.get_ref(), description, span_of(&table.name));
        rule.checked = (components.len(), "component");
        let members = self.sort_into(&components.iter().map(|it| &it.packages[..]).collect_vec(), &self.known);
        let mut boundaries = 0;
        for (index, (component, classes)) in components.iter().zip(&members).enumerate() {
            for pattern in component.packages.iter().filter(|it| !table.allow_empty && self.is_idle(it, classes)) {
                // A component may stand for a library that nothing uses.
                let is_elsewhere = || self.program.dictionary.any_class(|class| pattern.get_ref().matches(class));
                if pattern.get_ref().stem().is_empty() || !self.is_idle(pattern, &self.known) || !is_elsewhere() {
                    rule.violations.push(self.selects_nothing(pattern.get_ref(), place_in(source, span_of(pattern))));
                }
            }
            self.add_group(&rule, &component.name, classes);
            for (_, other) in
                components.iter().enumerate().filter(|&(at, _)| at != index && !arrows.contains(&(index, at)))
            {
                self.add_boundary(&rule, &component.name, &other.name);
                boundaries += 1;
            }
        }
        if !table.to.is_empty() {
            rule.violations.extend(self.misspelt(table.to.iter().filter(|_| !table.allow_empty)));
            let inside: rustc_hash::FxHashSet<_> = members.iter().flatten().collect();
            let outside =
                self.known.iter().copied().filter(|it| !inside.contains(it) && self.matcher.any(&table.to, *it));
            self.add_group(&rule, OUTSIDE, &outside.collect_vec());
            self.add_group(&rule, STRAYS, &self.own_besides(members.iter().flatten()));
            self.add_boundary(&rule, STRAYS, OUTSIDE);
            for component in components {
                self.add_boundary(&rule, &component.name, OUTSIDE);
                self.add_boundary(&rule, STRAYS, &component.name);
            }
        } else if boundaries == 0 && !table.allow_empty {
            let message =
                format!("the diagram draws every arrow that there can be, so it forbids nothing; {ALLOW_EMPTY}");
            rule.violations.push(Violation::unchecked(rule.defined_at.clone(), message));
        }
        let matcher = self.matcher;
        let judge = Judge::each(move |crossing| {
            let (group, other) = (crossing.group, crossing.other);
            let cause = match (group, other) {
                _ if other != OUTSIDE && !table.to.is_empty() && !matcher.any(&table.to, crossing.target) => {
                    return None;
                }
                (STRAYS, _) => "its class is in no component".into(),
                (_, OUTSIDE) => "that is in no component".into(),
                _ => format!("the diagram has no arrow from {group} to {other}"),
            };
            Some(Breach { is_of_class: group == STRAYS, ..Breach::new(cause, table.severity) })
        });
        self.checks.push((rule, judge));
    }
}
