//! Sorts classes into the groups that the built-in checks speak of.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use toml::Spanned;

use super::config::{Cycles, Forbid, Selectors, span_of};
use super::report::{RuleKind, place_in};
use super::selector::Selector;
use super::spelling::{did_you_mean, misspelt_pattern};
use super::{Config, Program, Rule, Violation};
use crate::datalog::Engine;
use crate::diagnostic::Result;
use crate::facts::rows;
use crate::order::groups;
use crate::symbol::{Symbol, sym};

const LAYERS: &str = "layers";
const ALLOW_EMPTY: &str = "`allow-empty = true` allows that";

pub enum Wording<'a> {
    Layers,
    Forbidden(&'a Forbid),
    Cycles,
}

/// The rows of `InGroup` and `Boundary`, and the rules that wait for their crossings.
pub struct Plan<'a> {
    config: &'a Config,
    program: Program<'a>,
    /// The analysed classes that are checked, with their packages.
    own: Vec<(Symbol, &'static str)>,
    /// Those, and all that they use.
    known: Vec<Symbol>,
    pub groups: Vec<rows::InGroup>,
    pub boundaries: Vec<rows::Boundary>,
    pub rules: Vec<(Rule, Wording<'a>)>,
}

fn any_matches(selectors: &Selectors, class: Symbol) -> bool {
    selectors.iter().any(|selector| selector.get_ref().matches(class.as_str()))
}

fn selects_nothing(selector: &Spanned<Selector>, selected: &[Symbol]) -> bool {
    !selected.iter().any(|class| selector.get_ref().matches(class.as_str()))
}

fn listed(selectors: &Selectors) -> String {
    selectors.iter().map(|selector| &*selector.get_ref().text).join(", ")
}

impl<'a> Plan<'a> {
    pub fn new(engine: &mut Engine, config: &'a Config, program: Program<'a>) -> Result<Self> {
        let mut known = FxHashSet::default();
        if !config.layers.is_empty() || !config.forbidden.is_empty() {
            known.extend(engine.relation("checks.dependencies", "used_class")?.rows().map(|row| row[0]));
            known.extend(program.dictionary.possible_classes().map(Symbol::id));
        }
        // A `package-info` is checked as a class of its package.
        let rows = |relation, column: usize| engine.facts().rows(relation).map(move |row| (row[0], row[column]));
        let is_left_out = |&(_, source_set): &(u32, u32)| !config.include_tests && source_set == sym!("test").id();
        let source_sets = rows("InModule", 2).chain(rows("PackageInfo", 3));
        let left_out: FxHashSet<_> = source_sets.filter(is_left_out).map(|row| row.0).collect();
        let packaged = rows("InPackage", 1).chain(rows("PackageInfo", 1)).filter(|row| !left_out.contains(&row.0));
        let own: Vec<_> = packaged.map(|row| (Symbol::from_id(row.0), Symbol::from_id(row.1).as_str())).collect();
        known.extend(own.iter().map(|(class, _)| class.id()));
        let known = known.difference(&left_out).copied().map(Symbol::from_id).collect();
        let (groups, boundaries, rules) = Default::default();
        let mut plan = Self { config, program, own, known, groups, boundaries, rules };
        plan.layers();
        config.forbidden.iter().for_each(|forbid| plan.forbid(forbid));
        config.cycles.iter().for_each(|cycles| plan.cycles(cycles));
        Ok(plan)
    }

    fn add_group(&mut self, check: &str, group: &str, classes: &[Symbol]) {
        let [check, group] = [check, group].map(Symbol::intern);
        self.groups.extend(classes.iter().map(|&class| rows::InGroup { class, check, group }));
    }

    fn add_boundary(&mut self, row: [&str; 3]) {
        let [check, group, other] = row.map(Symbol::intern);
        self.boundaries.push(rows::Boundary { check, group, other });
    }

    /// A failure for each pattern that names what does not exist. A class that exists and is not used is no failure.
    fn misspelt<'s>(&self, selectors: impl Iterator<Item = &'s Spanned<Selector>>) -> Vec<Violation> {
        let failure = |selector: &Spanned<Selector>| {
            let near = misspelt_pattern(selector.get_ref(), self.program)?;
            let hint = did_you_mean(&near).unwrap_or_else(|| ALLOW_EMPTY.into());
            let message = format!("`{}` matches no class that exists; {hint}", selector.get_ref().text);
            Some(Violation::unchecked(place_in(&self.config.source, span_of(selector)), message))
        };
        selectors.filter(|selector| selects_nothing(selector, &self.known)).filter_map(failure).collect()
    }

    /// A failure for each pattern that matches none of `selected`.
    fn empty_selections(&self, selectors: &Selectors, selected: &[Symbol], allow_empty: bool) -> Vec<Violation> {
        let failure = |selector: &Spanned<Selector>| {
            let near = misspelt_pattern(selector.get_ref(), self.program).unwrap_or_default();
            let hint = did_you_mean(&near).unwrap_or_else(|| ALLOW_EMPTY.into());
            let message = format!("`{}` selects no class, so it checks nothing; {hint}", selector.get_ref().text);
            Violation::unchecked(place_in(&self.config.source, span_of(selector)), message)
        };
        selectors.iter().filter(|selector| !allow_empty && selects_nothing(selector, selected)).map(failure).collect()
    }

    fn layers(&mut self) {
        let layers = &self.config.layers;
        let Some(first) = layers.first() else { return };
        let mut members = vec![Vec::new(); layers.len()];
        for &class in &self.known {
            let patterns = layers
                .iter()
                .enumerate()
                .rev()
                .flat_map(|(index, layer)| layer.classes.iter().map(move |one| (index, one.get_ref())));
            if let Some((index, _)) =
                patterns.filter(|(_, one)| one.matches(class.as_str())).max_by_key(|(_, one)| one.precision())
            {
                members[index].push(class);
            }
        }
        let names: Vec<&str> = layers.iter().map(|layer| layer.name.get_ref().as_str()).collect();
        let description = format!("Each layer uses only those that it may: {}", names.join(", "));
        let checked = (members.iter().map(Vec::len).sum(), "class");
        let mut rule =
            Rule::new(LAYERS.into(), description, place_in(&self.config.source, span_of(&first.name)), checked);
        for (index, layer) in layers.iter().enumerate() {
            rule.violations.extend(self.empty_selections(&layer.classes, &members[index], layer.allow_empty));
            self.add_group(LAYERS, names[index], &members[index]);
            let is_allowed = |other: usize| match &layer.may_use {
                Some(allowed) => other == index || allowed.iter().any(|name| name.get_ref() == names[other]),
                None => other >= index,
            };
            (0..layers.len())
                .filter(|&other| !is_allowed(other))
                .for_each(|other| self.add_boundary([LAYERS, names[index], names[other]]));
        }
        self.rules.push((Rule { kind: RuleKind::Dependencies, ..rule }, Wording::Layers));
    }

    fn forbid(&mut self, forbid: &'a Forbid) {
        let Forbid { name, from, to, except_from, except_to, allow_empty, .. } = forbid;
        let is_selected = |class, selectors, except| any_matches(selectors, class) && !any_matches(except, class);
        let users = self.own.iter().map(|own| own.0).filter(|&it| is_selected(it, from, except_from)).collect_vec();
        let used = self.known.iter().copied().filter(|&it| is_selected(it, to, except_to)).collect_vec();
        let description = format!("{} may not use {}", listed(from), listed(to));
        let defined_at = place_in(&self.config.source, span_of(name));
        let mut rule = Rule::new(name.get_ref().clone(), description, defined_at, (users.len(), "class"));
        rule.violations = self.empty_selections(from, &users, *allow_empty);
        rule.violations.extend(self.misspelt(to.iter().chain(except_from).chain(except_to).filter(|_| !allow_empty)));
        self.add_group(&rule.id, "from", &users);
        self.add_group(&rule.id, "to", &used);
        self.add_boundary([&rule.id, "from", "to"]);
        self.rules.push((Rule { kind: RuleKind::Dependencies, ..rule }, Wording::Forbidden(forbid)));
    }

    fn cycles(&mut self, cycles: &Spanned<Cycles>) {
        let Cycles { name, classes, depth, allow_empty } = cycles.get_ref();
        let selected = self.own.iter().filter(|(class, _)| classes.is_empty() || any_matches(classes, *class));
        let packages = groups(selected.clone().map(|&(class, package)| {
            let end = depth.and_then(|depth| package.match_indices('.').nth(depth.get() - 1));
            let package = end.map_or(package, |(end, _)| &package[..end]);
            (if package.is_empty() { "(unnamed)" } else { package }, class)
        }));
        let id = name.clone().unwrap_or_else(|| "cycles".into());
        let defined_at = place_in(&self.config.source, span_of(cycles));
        let description = "No package depends on itself through others".into();
        let mut rule = Rule::new(id, description, defined_at, (packages.len(), "package"));
        rule.violations =
            self.empty_selections(classes, &selected.map(|&(class, _)| class).collect_vec(), *allow_empty);
        if packages.is_empty() && classes.is_empty() && !allow_empty {
            let message = "there is only test code, so nothing was checked; `include-tests = true` checks it";
            rule.violations.push(Violation::unchecked(rule.defined_at.clone(), message.into()));
        }
        packages.iter().for_each(|(package, members)| self.add_group(&rule.id, package, members));
        self.add_boundary([&rule.id, "*", "*"]);
        self.rules.push((Rule { kind: RuleKind::Cycles, ..rule }, Wording::Cycles));
    }
}
